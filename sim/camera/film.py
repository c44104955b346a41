"""Drawn films: of one spin, and of a pale stain that must not be taken for a ball."""

from collections.abc import Iterator
from itertools import count
from math import inf, tau
from random import Random
from typing import Literal

from sim.camera import mishaps
from sim.camera.mishaps import Image
from sim.camera.throw import Throw
from sim.camera.wheel import RESTING, SEAT, DrawnWheel, Spot

Mishap = Literal["glare", "hand", "blur", "knock"]


class SpinFilm:
    def __init__(
        self, wheel: DrawnWheel, pocket: str, rng: Random, mishap: Mishap | None = None
    ) -> None:
        self._wheel, self._rng, self._mishap = wheel, rng, mishap
        self._start, self._speed = rng.random(), rng.choice([-1, 1]) * rng.uniform(9, 35) / 60
        self._throw = Throw(wheel, pocket, rng, track=0.3, against=self._speed)
        self.rest = self._throw.rest
        # The mishap's place, direction, size and time.
        self._where = wheel.pixel(Spot(rng.random(), SEAT, RESTING))
        self._angle, self._size = rng.uniform(0, tau), rng.uniform(0.3, 1.5) * wheel.pocket_pixels
        self._begins, self._ends = rng.uniform(-1, self.rest + 1), inf

    def frames(self, rate: float = 15) -> Iterator[tuple[Image, float]]:
        """Each with its time. They never end."""
        for frame in count():
            time = frame / rate
            rotor = self._start + self._speed * time
            image = self._wheel.draw(rotor, *self._balls(time, rotor))
            yield mishaps.grain(self._spoilt(image, time), self._rng), time

    def _balls(self, time: float, rotor: float) -> list[Spot]:
        return [self._throw.spot(time, rotor)]

    def _spoilt(self, image: Image, time: float) -> Image:
        if not self._begins <= time < self._ends:
            return image
        match self._mishap:
            case "glare":
                return mishaps.glare(image, self._where, self._size)
            case "hand":
                # It sways, and for a moment keeps pace with the rotor.
                sway = (abs(time % 2 - 1) - 0.5) * 6 * self._wheel.pocket_pixels
                tip = self._where[0] + sway, self._where[1]
                return mishaps.hand(image, tip, self._angle, self._size)
            case "blur":
                return mishaps.blur(image, self._size / 4)
            case "knock":
                shift = self._size * 1j ** (4 * self._angle / tau)
                return mishaps.knock(image, (shift.real, shift.imag))
        return image


class StainFilm(SpinFilm):
    """No ball comes to rest. One may bounce and fly off, and the mishap uncovers the stain."""

    def __init__(
        self, wheel: DrawnWheel, pocket: str, rng: Random, mishap: Mishap | None = None
    ) -> None:
        stained = wheel.stained(pocket, rng.uniform(0.6, 1.1))
        super().__init__(stained, rng.choice(wheel.order), rng, mishap)
        self._ball_leaves = rng.choice([0, self.rest])
        uncovered = rng.uniform(0, 1)
        turns = self._start + self._speed * uncovered + wheel.turns_of(pocket)
        self._where = wheel.pixel(Spot(turns, SEAT, RESTING))
        self._begins, self._ends = rng.choice([0, uncovered / 2]), rng.choice([uncovered, inf])

    def _balls(self, time: float, rotor: float) -> list[Spot]:
        return super()._balls(time, rotor) if time < self._ball_leaves else []
