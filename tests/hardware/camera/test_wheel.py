"""The wheel's reader, on drawn pictures."""

import json
import subprocess
import sys
from functools import cache, partial
from itertools import islice
from random import Random

import cv2
import numpy as np
import pytest

from hardware.camera.controls import fixed_settings
from hardware.camera.reader import Frame
from hardware.camera.wheel.marks import fit_marks
from hardware.camera.wheel.reader import WheelReader
from hardware.errors import DeviceError
from sim.camera import mishaps
from sim.camera.film import SpinFilm, StainFilm
from sim.camera.wheel import RESTING, SEAT, DrawnWheel, Look, Spot

RATE = 10


@cache
def drawn(pockets=37, tilt=20):
    return DrawnWheel(pockets, Look((320, 300), tilt))


class Scene:
    """A turning wheel in front of a reader. Each verb returns what the reader said."""

    def __init__(self, pockets=37, speed=0.3):
        self.wheel, self.speed = drawn(pockets), speed
        self.reader = WheelReader(fit_marks(*self.wheel.marks().values(), pockets))
        self.time = self.rotor = 0.0

    def spot(self, pocket, offset=0.0):
        turns = self.wheel.turns_of(pocket) + offset / len(self.wheel.order)
        return Spot(self.rotor + turns, SEAT, RESTING)

    def show(self, seconds, *pockets, offset=0.0, spoil=lambda image: image):
        said = []
        for _ in range(round(seconds * RATE)):
            self.time, self.rotor = self.time + 1 / RATE, self.rotor + self.speed / RATE
            image = self.wheel.draw(self.rotor, *(self.spot(each, offset) for each in pockets))
            said += self.reader.see(Frame(spoil(image), self.time))
        return [" ".join(filter(None, sighting[:2])) for sighting in said]

    def land(self, *pockets, seconds=2.2, **more):
        said = self.show(0.5) + self.show(0.2, pockets[0], offset=2)
        return said + self.show(seconds, *pockets, **more)


@pytest.mark.parametrize(
    ("pockets", "pocket"), [(37, "17"), (37, "0"), (37, "3"), (38, "0"), (38, "00"), (38, "2")]
)
def test_a_ball_that_arrives_and_stays_is_read(pockets, pocket):
    assert Scene(pockets).land(pocket) == [f"number {pocket}"]


def test_a_ball_that_sits_for_a_second_and_hops_on_is_read_where_it_ends():
    scene = Scene()
    assert scene.land("17", seconds=1.2) + scene.show(2.2, "34") == ["number 34"]


def test_a_ball_is_borne_out_until_its_pocket_is_seen_empty():
    scene = Scene()
    assert scene.land("17", seconds=4.5) == ["number 17", "same 17"]
    scene.speed = 0

    def cover(image):
        middle = np.int32(scene.wheel.pixel(scene.spot("17"))).tolist()
        return cv2.circle(image, middle, 11, (40, 40, 40), -1)

    assert scene.show(3, "17", spoil=cover) == []
    assert scene.show(1, "17") == ["same 17"]
    assert scene.show(1.2) == ["empty"]


def test_a_mark_on_the_rotor_is_no_number_even_if_it_comes_into_view():
    assert Scene().show(2.5, "17") == ["unsure no-arrival"]
    scene = Scene()
    assert scene.show(1) + scene.show(2.5, "17") == ["unsure no-arrival"]


def test_a_pocket_beside_glare_is_not_taken_for_empty():
    scene = Scene()
    assert scene.land("17") == ["number 17"]
    scene.speed = 0
    beside = scene.wheel.pixel(scene.spot("17", 2))
    said = scene.show(3, "17", spoil=lambda image: mishaps.glare(image, beside, 6))
    assert "empty" not in said


def test_a_glint_elsewhere_is_no_arrival():
    scene = Scene()
    assert scene.show(0.5) + scene.show(0.2, "20") + scene.show(2.5, "17") == ["unsure no-arrival"]


def test_a_stain_does_not_inherit_the_arrival_of_a_ball_that_has_left():
    scene = Scene()
    said = scene.land("17", seconds=0.6) + scene.show(0.2)
    said += scene.show(0.5, spoil=np.zeros_like)
    assert said + scene.show(2.5, "17") == ["unsure no-arrival"]


def test_a_stain_that_was_seen_before_is_no_ball_though_one_bounces_into_its_pocket():
    scene = Scene()
    said = scene.show(1, "17") + scene.show(0.5) + scene.show(0.2, "17", offset=2)
    assert said + scene.show(2.5, "17") == ["unsure no-arrival"]


def test_a_ball_that_leaps_five_pockets_is_followed():
    scene = Scene()
    assert scene.show(0.5) + scene.show(0.2, "17", offset=5) + scene.show(2.2, "17") == [
        "number 17"
    ]


def test_a_stain_is_no_ball_though_one_bounces_past_it():
    scene = Scene()
    said = scene.show(0.5) + scene.show(0.1, "17")
    for pocket in "6", "27", "13":
        said += scene.show(0.1, "17", pocket)
    assert said + scene.show(2.5, "17") == ["unsure no-arrival"]


@pytest.mark.parametrize("seed", [1, 3])
def test_a_stain_that_glare_uncovers_is_no_ball(seed):
    reader, film = Scene().reader, StainFilm(drawn(), "17", Random(seed), "glare")
    said = [seen[:2] for frame in islice(film.frames(), 60) for seen in reader.see(Frame(*frame))]
    assert said == [("unsure", "no-arrival")]


def test_a_stain_that_a_finger_uncovers_is_no_ball():
    scene, said = Scene(), []
    for offset in 0, 0, 0, 1, 1, 1, 2, 2, 2, 3:
        tip = scene.wheel.pixel(scene.spot("17", offset))
        said += scene.show(0.1, "17", spoil=partial(mishaps.hand, tip=tip, from_angle=0, width=8))
    assert said + scene.show(2.5, "17") == ["unsure no-arrival"]


def test_it_says_why_it_cannot_read():
    assert Scene().land("17", "22") == ["unsure two-balls"]
    assert Scene(speed=0).land("17", seconds=6.5) == ["unsure rotor-stopped"]
    assert Scene().land("17", seconds=6.5, offset=0.4) == ["unsure between-pockets"]


def test_without_its_green_zeros_a_wheel_is_not_guessed_at():
    def greenless(image):
        return np.minimum(image, image[..., 2:])

    scene = Scene(38)
    assert scene.show(0.5, spoil=greenless) + scene.show(0.2, "5", spoil=greenless) == []
    assert scene.show(5, "17", spoil=greenless) == ["unsure no-zero"]


def test_a_gleam_is_no_ball_and_hides_none():
    scene = Scene()
    lamp = scene.wheel.pixel(scene.spot("5"))

    def gleam(image):
        return mishaps.glare(image, lamp, 4)

    assert scene.show(2.5, spoil=gleam) == []
    assert scene.land("17", spoil=gleam) == ["number 17"]


@pytest.mark.parametrize(
    ("spoil", "trouble"),
    [
        (lambda image: mishaps.knock(image, (9, 0)), "knocked"),
        (np.zeros_like, "covered"),
        (lambda image: image // 20, "covered"),
    ],
)
def test_a_fault_stands_while_it_cannot_see_and_then_it_vouches_for_nothing(spoil, trouble):
    scene = Scene()
    scene.land("17")
    assert scene.show(9, "17", spoil=spoil) == []
    assert scene.reader.trouble == trouble
    assert scene.show(3.5, "17") == ["unsure no-arrival"]
    assert scene.reader.trouble is None


def test_a_lone_picture_is_read_only_if_it_looks_like_one_ball():
    scene = Scene()
    wheel, read, ball = scene.wheel, scene.reader.read_still, scene.spot("17")
    assert read(wheel.draw(0, ball)) == "17"
    assert read(wheel.draw(0, ball, scene.spot("5"))) is None
    assert read(mishaps.glare(wheel.draw(0), wheel.pixel(ball), 4)) is None
    assert read(mishaps.hand(wheel.draw(0), wheel.pixel(ball), 3.5, 7)) is None


def test_a_picture_shows_nothing_round_the_wheel():
    scene = Scene()
    crop = scene.reader.crop(np.full((300, 320, 3), 255, np.uint8))
    assert max(crop.shape) < 230
    assert not crop[:20, :20].any()


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda numbers, seats: numbers.pop("0"), "five or more"),
        (lambda numbers, seats: numbers.update({"00": (1, 1)}), "not on a wheel of 37"),
        (lambda numbers, seats: numbers.update({"4": numbers.pop("0")}), "fit no wheel"),
        (lambda numbers, seats: seats.update({"34": seats.pop("17")}), "away from its number"),
        (lambda numbers, seats: numbers.update(dict.fromkeys(numbers, (5, 5))), "fit no wheel"),
        (lambda numbers, seats: seats.update(numbers), "away from its number"),
    ],
)
def test_marks_that_fit_no_wheel_are_refused(change, why):
    marks = drawn().marks().values()
    change(*marks)
    with pytest.raises(ValueError, match=why):
        fit_marks(*marks, 37)


def test_marks_from_a_larger_picture_are_refused():
    with pytest.raises(DeviceError, match="outside this picture of 160 by 120"):
        Scene().reader.crop(np.zeros((120, 160, 3), np.uint8))


def test_the_command_reads_each_file_and_names_those_that_it_cannot(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    marks = "\n".join(
        f"{setting}.{name} = {list(at)}"
        for setting, ring in drawn().marks().items()
        for name, at in ring.items()
    )
    (tmp_path / "t.toml").write_text(f'[table]\ngame="roulette"\n[wheel]\ndriver="camera"\n{marks}')
    film = cv2.VideoWriter("a 100%.avi", cv2.VideoWriter.fourcc(*"MJPG"), 15, (320, 300))
    for image, _ in islice(SpinFilm(drawn(), "26", Random(2)).frames(), 70):
        film.write(image)
    film.release()
    cv2.imwrite("empty.png", drawn().draw(0))
    cv2.imwrite("small.png", drawn().draw(0)[:99])
    (tmp_path / "huge.pgm").write_bytes(b"P5 9000 9000 255 " + bytes(99))
    (tmp_path / "torn.mp4").write_bytes(bytes(99))
    files = ["a 100%.avi", "huge.pgm", "torn.mp4", "absent.png", "small.png", "empty.png"]
    result = subprocess.run(  # in a new process, where OpenCV has yet to read its limits
        [sys.executable, "-m", "firmware_host.cli", "camera", *files, "--json", "-c", "t.toml"],
        capture_output=True,
        text=True,
    )
    assert [json.loads(line) for line in result.stdout.splitlines()] == [
        {"file": "a 100%.avi", "number": "26"},
        {"file": "empty.png", "number": None},
    ]
    assert result.returncode == 2
    for why in "huge.pgm has more than 25 million", "torn.mp4 is no picture", "absent.png is not":
        assert why in result.stderr
    assert "small.png: The marks put part of the wheel outside" in result.stderr


def test_a_camera_module_says_what_it_has_chosen(tmp_path, monkeypatch):
    said = {"ExposureTime": 4500, "LensPosition": 1.254, "ColourTemperature": 0}
    (tmp_path / "rpicam-still").write_text(f"#!/bin/sh\necho '{json.dumps(said)}'")
    (tmp_path / "rpicam-still").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert fixed_settings("pi") == {"focus": 1.25, "exposure_ms": 4.5}
