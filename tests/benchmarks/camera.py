"""The wheel's camera against its targets.

    python -m tests.benchmarks.camera [FOLDER] [--spins 5000] [--stains 200] [--seed 0]

FOLDER holds real pictures, in folders named wheel-*. Each has a labels.json, with `taps` (the marks
of its `numbers` and `pockets`) and `files`, which gives each file's `number` or null. A film's
entry has its own `taps` and `rest_from_frame`. Files named frame_N.jpg are one film.
"""

import argparse
import json
from collections import Counter, defaultdict
from itertools import starmap, takewhile
from math import tau
from pathlib import Path
from random import Random
from statistics import median
from time import process_time
from typing import get_args

import cv2
import numpy as np

from hardware.camera.files import film_frames, is_picture, load_picture
from hardware.camera.reader import Frame
from hardware.camera.wheel.marks import fit_marks
from hardware.camera.wheel.reader import WheelReader
from hardware.camera.wheel.unrolling import CELL
from sim.camera import mishaps
from sim.camera.film import Mishap, SpinFilm, StainFilm
from sim.camera.wheel import DrawnWheel, Look

NUMBERED_RATE = 22.85
FILMS_A_WHEEL = 20


def numbers(rings, frames):
    reader = WheelReader(rings)
    seen = ((sighting, frame.time) for frame in frames for sighting in reader.see(frame))
    return ((sighting.value, time) for sighting, time in seen if sighting.word == "number")


def real_pictures(folder):
    """Stills as (rings, image, number), and films as (name, rings, frames, number, rest)."""
    stills, films = [], []
    for path in sorted(folder.glob("wheel-*/labels.json")):
        labels, numbered, rests = json.loads(path.read_text()), [], []
        for name, label in sorted(labels["files"].items()):
            file, number = path.parent / name, label["number"] and str(label["number"])
            if not (taps := label.get("taps") or labels.get("taps")):
                print(f"No marks, so left out: {path.parent.name}/{name}")
                continue
            rings = fit_marks(taps["numbers"], taps["pockets"], 37)
            if not is_picture(file):
                frames, rest = list(film_frames(file)), label["rest_from_frame"]
                films.append((name, rings, frames, number, frames[rest].time))
                stills += [(rings, frame.image, number) for frame in frames[rest:]]
                stills += [(rings, frame.image, None) for frame in frames[:rest]]
                continue
            stills.append((rings, image := load_picture(file), number))
            if name.startswith("frame_"):
                numbered.append(Frame(image, int(file.stem[6:]) / NUMBERED_RATE))
                rests += [(number, numbered[-1].time)] if number else []
        if rests:
            films.append((path.parent.name, rings, numbered, *rests[0]))
    return stills, films


def verdict(answers, number):
    return "wrong" if set(answers) - {number, None} else "right" if any(answers) else "unsure"


def painter(rings, rng):
    """Paints a thumb or glare on one place in the ring of pockets."""
    at, size = rings.pockets.at(rng.random()), rings.pockets.scale * tau / 37
    if rng.random() < 0.5:
        radius = size * rng.uniform(0.25, 1.5)
        return lambda image: mishaps.glare(image, at, radius)
    angle, width = rng.uniform(0, tau), size * rng.uniform(0.6, 1.5)
    return lambda image: mishaps.hand(image, at, angle, width)


def stained(rings, frames, rng):
    """The film with a ball-like spot that goes round in one pocket, from some frame on."""
    reader, place, first = WheelReader(rings), rng.randrange(37), rng.randrange(len(frames) // 2)
    yield from frames[:first]
    for image, time in frames[first:]:
        turns = (reader.pose(image).column / CELL + place) / 37
        middle, radius = np.int32(rings.pockets.at(turns)), round(rings.pockets.scale / 18)
        yield Frame(cv2.circle(image.copy(), middle.tolist(), radius, (205, 225, 235), -1), time)


def turned(rings, frames, places):
    """The film with its ring of pockets turned against its numbers."""
    corners = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    pixels = np.float32([rings.pockets.project(*corner) for corner in corners])
    to_plane = cv2.getPerspectiveTransform(pixels, np.float32(corners))
    turn = np.vstack([cv2.getRotationMatrix2D((0, 0), -places * 360 / 37, 1), [0, 0, 1]])
    mask = np.zeros(frames[0].image.shape[:2], np.uint8)
    cv2.fillConvexPoly(mask, np.int32([rings.numbers.at(n / 90, 0.9) for n in range(90)]), 1)
    for image, time in frames:
        moved = cv2.warpPerspective(
            image, np.linalg.inv(to_plane) @ turn @ to_plane, mask.shape[::-1]
        )
        yield Frame(cv2.copyTo(moved, mask, image.copy()), time)


def measure_real(folder):
    stills, films = real_pictures(folder)
    rng, plain, painted = Random(0), Counter(), Counter()
    for rings, image, number in stills:
        reader = WheelReader(rings)
        plain[verdict([reader.read_still(image)], number), "ball" if number else "none"] += 1
        for _ in range(10):
            painted[verdict([reader.read_still(painter(rings, rng)(image))], number)] += 1
    print(f"Stills: {dict(plain)}\nStills with a thumb or glare: {dict(painted)}")
    for name, rings, frames, number, rest in films:
        began, said = process_time(), list(numbers(rings, frames))
        each = (process_time() - began) / len(frames) * 1000
        delays = [(value, round(time - rest, 2)) for value, time in said]
        print(f"{name}: {number} was read as {delays}, at {each:.1f} ms a frame")
        painted = Counter()
        for paint in (painter(rings, rng) for _ in range(40)):
            said = numbers(rings, (Frame(paint(image), time) for image, time in frames))
            painted[verdict([value for value, _ in said], number)] += 1
        print(f"  with a thumb or glare: {dict(painted)}")
        said = (numbers(rings, stained(rings, frames, rng)) for _ in range(20))
        results = Counter(verdict([value for value, _ in each], number) for each in said)
        print(f"  with a stain that shows at any time: {dict(results)}")
        if abs(complex(*rings.numbers.terms[6:])) < 0.1:  # from overhead
            results, delays = Counter(), []
            for places in range(37):
                said = list(numbers(rings, turned(rings, frames, places)))
                moved_to = rings.order[(rings.order.index(number) + places) % 37]
                results[verdict([value for value, _ in said], moved_to)] += 1
                delays += [time - rest for _, time in said]
            print(f"  with its pockets turned: {dict(results)}, within {max(delays):.2f} s")


def any_wheel(rng):
    """With its marks, which are each up to a pixel out. Marks that are refused are made again."""
    look = Look(
        size=(320, 300),
        tilt=rng.uniform(0, 45),
        roll=rng.uniform(0, 360),
        floors=rng.choice(["painted", "steel", "brass"]),
        ball=rng.choice([(205, 230, 240), (240, 240, 240), (170, 210, 225)]),
        light=rng.uniform(0.6, 1.1),
        shade=rng.uniform(0, 0.4),
    )
    wheel = DrawnWheel(rng.choice([37, 38]), look)
    while True:
        tapped = [
            {name: tuple(value + rng.uniform(-1, 1) for value in at) for name, at in marks.items()}
            for marks in wheel.marks().values()
        ]
        try:
            return wheel, fit_marks(*tapped, len(wheel.order))
        except ValueError:
            continue


def drawn_films(kind, count, rng):
    """Each as its mishap, its pocket, the wheel's rings and the film."""
    for index in range(count):
        if index % FILMS_A_WHEEL == 0:
            wheel, rings = any_wheel(rng)
        pocket, mishap = rng.choice(wheel.order), rng.choice([None, None, *get_args(Mishap)])
        yield mishap or "clean", pocket, rings, kind(wheel, pocket, Random(rng.random()), mishap)


def first_number(rings, film):
    frames = takewhile(lambda frame: frame[1] < film.rest + 3.5, film.frames())
    return next(numbers(rings, starmap(Frame, frames)), (None, None))


def measure_drawn(spins, seed):
    results, delays = defaultdict(Counter), []
    for mishap, pocket, rings, film in drawn_films(SpinFilm, spins, Random(seed)):
        answer, time = first_number(rings, film)
        results[mishap][verdict([answer], pocket)] += 1
        delays += [time - film.rest] if answer else []
    for mishap, counts in results.items():
        print(f"Drawn, {mishap}: {dict(counts)}")
    print(f"The median reading came {median(delays):.2f} s after the ball's rest")


def measure_stains(stains, seed):
    films = drawn_films(StainFilm, stains, Random(seed))
    results = Counter(verdict(first_number(rings, film)[:1], None) for *_, rings, film in films)
    print(f"Drawn, with a stain and no ball at rest: {dict(results)}")


def measure_speed():
    for size in (640, 480), (1920, 1080):
        wheel = DrawnWheel(37, Look(size))
        film = SpinFilm(wheel, "17", Random(0)).frames()
        frames = [Frame(*next(film)) for _ in range(60)]
        began = process_time()
        list(numbers(fit_marks(*wheel.marks().values(), 37), frames))
        print(f"{size[0]} by {size[1]}: {(process_time() - began) / 60 * 1000:.1f} ms a frame")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--spins", type=int, default=5000)
    parser.add_argument("--stains", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.folder:
        measure_real(options.folder)
    if options.spins:
        measure_speed()
        measure_drawn(options.spins, options.seed)
    if options.stains:
        measure_stains(options.stains, options.seed)
    print(f"{process_time():.0f} s of CPU")
