"""A camera as a driver: its lines, its process, and its settings."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from selectors import DefaultSelector
from threading import Event

import cv2
import numpy as np
import pytest

from firmware_host.config.loading import parse_config
from firmware_host.errors import BadInput
from hardware.camera.capture import module_command, open_camera, webcam_controls
from hardware.camera.cards.settings import CardCameraSettings
from hardware.camera.pictures import picture_hash
from hardware.camera.process import Narrator
from hardware.camera.reader import Frame, Sighting
from hardware.camera.stream import shared_at, stream_frames
from hardware.camera.wheel.settings import WheelCameraSettings
from hardware.driver import Site
from hardware.errors import DeviceError
from hardware.port import Port
from hardware.readings import Drawn, FaultCleared, FaultRaised, MovedOn, Number, SameSpin
from sim.contract import DecoderContract

HASH = "0123456789abcdef" * 2


class TestWheel(DecoderContract):
    driver = WheelCameraSettings()
    samples = (
        (
            [b"watching\n", f"number 17 {HASH}\n".encode(), b"same 17\n", b"empty\n"],
            [Number("17", picture=HASH), SameSpin("17"), MovedOn(None, 0)],
        ),
    )


class TestCards(DecoderContract):
    driver = CardCameraSettings()
    samples = (
        ([f"card QH {HASH}\n".encode(), b"unread\n"], [Drawn("QH", picture=HASH), Drawn(None)]),
    )


def test_a_fault_stands_until_the_camera_watches_again():
    decoder = WheelCameraSettings().decoder(37)
    assert [fault.code for fault in decoder.feed(b"fault knocked\n" * 2, 1)] == ["camera-knocked"]
    raised, cleared = decoder.expire(decoder.deadline())
    assert (type(raised), raised.code) == (FaultRaised, "camera-frozen")
    assert cleared == FaultCleared("camera-knocked")
    assert decoder.feed(b"watching\nnumber 00\n", 9) == [FaultCleared("camera-frozen")]


class Scripted:
    trouble = None

    def see(self, frame):
        return [Sighting("number", "17", frame.image)]


def test_a_reading_is_said_before_its_picture_is_kept():
    events = []
    Narrator(Scripted(), events.append, events.append).see(Frame(np.ones((9, 9, 3), np.uint8), 0))
    _, line, jpeg = events
    assert line == f"number 17 {picture_hash(jpeg)}\n".encode()


def test_frames_that_never_change_are_a_fault_and_give_no_reading():
    lines = []
    narrator = Narrator(Scripted(), lines.append)
    for now in 0, 3:
        lines.clear()
        narrator.see(Frame(np.ones((9, 9, 3), np.uint8), now))
    assert lines == [b"fault frozen\n"]


def settings(table=None, **wheel):
    return {"table": {"game": "roulette", **(table or {})}, "wheel": {"driver": "camera", **wheel}}


def test_a_camera_must_be_confirmed(tmp_path):
    assert parse_config(settings(device="pi"), tmp_path).wheel.device == "pi"
    with pytest.raises(BadInput, match="only proposes"):
        parse_config(settings({"confirm": False}), tmp_path)


def test_the_daemon_imports_neither_library():
    program = (
        "import sys, firmware_host.daemon.process, hardware.drivers as d; d.built_in();"
        "sys.exit('cv2' in sys.modules or 'numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_process_gives_way_shares_its_frames_and_ends(tmp_path):
    film = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (64, 48))
    film.write(np.full((48, 64, 3), 99, np.uint8))
    film.release()
    site = Site(str(tmp_path), 37)
    with closing(WheelCameraSettings(device=str(tmp_path / "a.avi")).connect_at(site)) as camera:
        assert camera.read().startswith(b"fault unset\n")
        process = Path(f"/proc/{camera._process.pid}")
        assert os.getpriority(os.PRIO_PROCESS, camera._process.pid) >= 10
        assert (process / "oom_score_adj").read_text() == "800\n"
        assert str(512 << 20) in (process / "limits").read_text()
        assert next(stream_frames(shared_at(site, "wheel"))).image.shape == (48, 64, 3)
        camera._input.close()  # as when the daemon is killed
        assert camera._process.wait(5)


@pytest.mark.parametrize(
    ("name", "why"), [("absent", "There is no camera at"), ("text", "no picture or film")]
)
def test_a_camera_that_cannot_be_had_says_why(tmp_path, name, why):
    (tmp_path / "text").write_text("no film")
    with pytest.raises(DeviceError, match=why):
        WheelCameraSettings(device=str(tmp_path / name)).connect_at(Site(str(tmp_path), 37))


def test_a_camera_may_take_longer_to_open_than_a_serial_port(monkeypatch):
    now, links, opened = [0.0], [], Event()
    monkeypatch.setattr("hardware.port.monotonic", lambda: now[0])
    monkeypatch.setattr(WheelCameraSettings, "connect", lambda _: opened.wait(9))
    with DefaultSelector() as selector:
        port = Port(WheelCameraSettings(), selector, len, links.append)
        now[0] = 40
        port.check()
        assert (port.tried, links) == (True, [])  # the table starts without it
        now[0] = 90
        port.check()
        assert links == ["pi is slow to open. Unplug it, and plug it in."]
        port.close()
        opened.set()


FIXED = WheelCameraSettings(size=(128, 120), focus=2.5, exposure_ms=4, white_balance=3100)


def test_a_webcam_is_taken_off_automatic_before_each_value_is_set():
    assert webcam_controls(FIXED)[-6:] == [
        (cv2.CAP_PROP_AUTOFOCUS, 0),
        (cv2.CAP_PROP_FOCUS, 2.5),
        (cv2.CAP_PROP_AUTO_EXPOSURE, 1),
        (cv2.CAP_PROP_EXPOSURE, 40),
        (cv2.CAP_PROP_AUTO_WB, 0),
        (cv2.CAP_PROP_WB_TEMPERATURE, 3100),
    ]


def test_a_camera_module_is_read_through_its_program(tmp_path, monkeypatch):
    assert "--lens-position 2.5 --shutter 4000 --awb tungsten" in " ".join(module_command(FIXED))
    (tmp_path / "red").write_bytes(bytes([76] * 15360 + [85] * 3840 + [255] * 3840))
    program = tmp_path / "rpicam-vid"
    program.write_text(f"#!/bin/sh\n/bin/cat {tmp_path}/red\necho timed out >&2\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    frames = open_camera(FIXED)
    frame = next(frames)
    assert frame.time <= time.monotonic()
    assert np.allclose(frame.image, (0, 0, 255), atol=2)
    with pytest.raises(DeviceError, match="timed out"):
        next(frames)
