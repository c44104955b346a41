"""Reads a wheel from frames: the rotor's angle first, and then what lies in the pockets."""

import numpy as np

from hardware.camera.protocol import Trouble
from hardware.camera.reader import Frame, Image, Sighting
from hardware.camera.wheel.gleams import Gleams
from hardware.camera.wheel.marks import Rings
from hardware.camera.wheel.pockets import find_patches, most_held, oddness
from hardware.camera.wheel.rotor import Pose, RotorFinder
from hardware.camera.wheel.settings import BLIND_SECONDS
from hardware.camera.wheel.stay import Moment
from hardware.camera.wheel.still import resting_ball
from hardware.camera.wheel.tracker import Event, Tracker, View
from hardware.camera.wheel.unrolling import CELL, Unroller
from hardware.wheel.pockets import Pocket

RECOVERY_SECONDS = 1.0
MOST_HIDDEN = 3
"""The turret may hide so many numbers, the zero among them, and that is no fault."""
LEAST_DETAIL = 6.0
"""In levels of grey, along the ring of numbers. With less, the camera sees nothing at all."""


class WheelReader:
    def __init__(self, rings: Rings) -> None:
        self.trouble: Trouble | None = None
        self._rings, self._finder = rings, RotorFinder(rings.order)
        self._unroller: Unroller | None = None
        self._seen_at: float | None = None
        self._blind_for = 0.0
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._tracker = Tracker(len(self._rings.order))
        self._gleams = Gleams()
        self._last: Moment | None = None
        self._zeroless_since: float | None = None

    def see(self, frame: Frame) -> list[Sighting]:
        numbers, pockets = self._unroller_for(frame.image).strips(frame.image)
        pose = self._finder.find(numbers)
        if self._last and not 0 <= frame.time - self._last.time <= BLIND_SECONDS:
            self._start_afresh()
        self._check_health(pose, numbers, frame.time)
        if self.trouble or not pose.fits:
            return []
        if not pose.zero_seen:
            return self._miss_zero(frame)
        self._zeroless_since = None
        self._last = now = self._moment(pose, frame.time)
        odd = oddness(pockets)
        patches = find_patches(self._gleams.taken_from(odd.to_both), pose)
        self._gleams.learn(odd.to_both, now.turns)
        events = self._tracker.follow(View(now, patches, most_held(pockets, odd, pose)))
        return [self._sighting(event, frame.image, now) for event in events]

    def read_still(self, image: Image) -> Pocket | None:
        numbers, pockets = self._unroller_for(image).strips(image)
        pose = self._finder.find(numbers)
        if not (pose.fits and pose.zero_seen):
            return None
        odd = oddness(pockets).to_both
        ball = resting_ball(pockets, odd, pose, find_patches(odd, pose))
        return self._rings.order[ball.place] if ball else None

    def pose(self, image: Image) -> Pose:
        return self._finder.find(self._unroller_for(image).strips(image)[0])

    def crop(self, image: Image) -> Image:
        return self._unroller_for(image).crop(image)

    def corner(self, image: Image) -> tuple[int, int]:
        """Where the crop's top left lies in the picture."""
        return self._unroller_for(image).corner

    def _unroller_for(self, image: Image) -> Unroller:
        if not self._unroller or self._unroller.shape != image.shape:
            self._unroller = Unroller(self._rings, image.shape)
        return self._unroller

    def _check_health(self, pose: Pose, numbers: Image, time: float) -> None:
        """A knocked camera may still fit now and then, so bad frames are weighed against good."""
        seconds = 0.0 if self._seen_at is None else min(max(time - self._seen_at, 0), 0.5)
        self._seen_at = time
        only_zero_hidden = (~pose.clear).sum() <= MOST_HIDDEN
        is_good = pose.fits and (pose.zero_seen or only_zero_hidden)
        self._blind_for = min(
            max(self._blind_for + (-1 if is_good else 1) * seconds, 0), BLIND_SECONDS
        )
        if self._blind_for == BLIND_SECONDS:
            grey = numbers.mean(axis=(0, 2))
            self.trouble = "covered" if grey.std() < LEAST_DETAIL else "knocked"
        elif self.trouble and self._blind_for < BLIND_SECONDS - RECOVERY_SECONDS:
            self.trouble, self._blind_for = None, 0.0
            self._start_afresh()

    def _miss_zero(self, frame: Frame) -> list[Sighting]:
        if self._zeroless_since is None:
            self._zeroless_since = frame.time
        if frame.time - self._zeroless_since <= BLIND_SECONDS:
            return []
        self._zeroless_since = np.inf  # it is said once
        return [Sighting("unsure", "no-zero", self.crop(frame.image))]

    def _moment(self, pose: Pose, time: float) -> Moment:
        turns = pose.column / (CELL * len(self._rings.order))
        if not self._last:
            return Moment(time, turns, 0)
        return Moment(time, turns + round(self._last.turns - turns), self._last.frame + 1)

    def _sighting(self, event: Event, image: Image, now: Moment) -> Sighting:
        order = self._rings.order
        match event.word:
            case "number":
                turns = now.turns + event.place / len(order)
                picture = self._unroller_for(image).close_up(image, turns)
                return Sighting("number", order[event.place], picture)
            case "unsure":
                return Sighting("unsure", event.doubt, self.crop(image))
            case "same":
                return Sighting("same", order[event.place])
        return Sighting(event.word)
