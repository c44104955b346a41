"""Finds the rotor's angle from the colours of the numbers. No digit is read.

There are two witnesses. The pattern of red and black gives the angle, and the green zero must be
where that puts it. On a double-zero wheel, half a turn exchanges red and black, so the pattern also
tells the two zeros apart.
"""

from statistics import median
from typing import NamedTuple

import numpy as np

from hardware.camera.reader import Image
from hardware.camera.wheel.unrolling import CELL
from hardware.wheel.pockets import Pocket

RED = frozenset("1 3 5 7 9 12 14 16 18 19 21 23 25 27 30 32 34 36".split())  # noqa: SIM905

LEAST_FIT = 0.5
"""The correlation of the colours with the pattern, below which this is not the marked wheel."""
WORST_SKEW = 0.22
"""In pockets. A camera that has shifted sees one side of the wheel early, and the other late."""
DARK = 15
"""A mean level of grey at which the colours may still fit, though the light has failed."""
LEAST_CONTRAST = 0.03
"""Between red and black, in the measure of `_redness`."""


class Pose(NamedTuple):
    column: float
    """Where the zero is on the strip."""
    fits: bool
    """The pattern is there, and where the marks say."""
    zero_seen: bool
    clear: Image
    """For each pocket, whether its number shows the right colour, and so is not hidden."""


class RotorFinder:
    def __init__(self, order: tuple[Pocket, ...]) -> None:
        self._signs = np.array([(name in RED) * 2 - 1 if int(name) else 0 for name in order])
        self._pattern = np.roll(np.repeat(self._signs, CELL), -CELL // 2).astype(np.float32)
        self._spectrum = np.conj(np.fft.rfft(self._pattern))
        self._columns = len(self._pattern)
        self._middles = np.arange(len(order))[:, None] * CELL + np.arange(-CELL // 3, CELL // 3 + 1)
        self._zeros = zeros = self._signs == 0
        self._rivals = np.roll(zeros, 2) | np.roll(zeros, -2)
        self._by_zero = zeros | np.roll(zeros, 1) | np.roll(zeros, -1)
        self._steps = np.trunc((self._signs - np.roll(self._signs, -1)) / 2)
        self._round = np.exp(2j * np.pi * np.arange(len(order)) / len(order))

    def find(self, numbers: Image) -> Pose:
        redness = _redness(numbers)
        # Each column is weighed against its neighbours, so uneven light makes no difference.
        swing = redness - smoothed(redness, 2 * CELL)
        contrast = smoothed(np.abs(swing), 4 * CELL)
        level = np.clip(swing / np.maximum(contrast, LEAST_CONTRAST), -1, 1)
        fit = np.fft.irfft(np.fft.rfft(level) * self._spectrum, self._columns) / self._columns
        best = int(fit.argmax())
        cells = (self._middles + best) % self._columns
        agreement = level[cells].mean(axis=1) * self._signs

        # Green has less red than black has, and this must hold for the zeros and no other.
        by_pocket = redness[cells].mean(axis=1)
        red, black = (median(by_pocket[self._signs == sign].tolist()) for sign in (1, -1))
        is_green = by_pocket < black - max(0.2 * (red - black), LEAST_CONTRAST)
        zero_seen = bool(is_green[self._zeros].any() and not is_green[self._rivals].any())

        fits = fit[best] >= LEAST_FIT and self._skew(level, cells) <= WORST_SKEW
        fits = fits and numbers.mean() > DARK
        # Beside green, black looks red. There it is weighed against the whole ring instead.
        as_painted = (by_pocket > (red + black) / 2) == (self._signs > 0)
        clear = np.where(self._by_zero, as_painted, agreement > 0.25)
        clear[self._zeros] = is_green[self._zeros]
        return Pose(best + _vertex(fit, best) - 0.5, bool(fits), zero_seen, clear)

    def _skew(self, level: Image, cells: Image) -> float:
        """Where red meets black, the colour at the edge says which way the edge has moved."""
        edges = level[(cells + CELL // 2) % self._columns].mean(axis=1)
        moved = edges * self._steps * cells.shape[1] / (2 * CELL)
        return float(2 * abs((moved * self._round).mean()))


def smoothed(ring: Image, width: int) -> Image:
    """The running mean of values that go round in a circle."""
    sums = np.concatenate([ring[-width // 2 - 1 :], ring, ring[: width // 2]]).cumsum()
    means: Image = (sums[width:] - sums[:-width])[: len(ring)] / width
    return means


def _redness(numbers: Image) -> Image:
    """For each column: above 0 for red, about 0 for black and for the digits, below for green."""
    blue, green, red = numbers.mean(axis=0).T
    brightness = smoothed(blue + green + red, 2 * CELL)
    redness: Image = (red - green) / (brightness + 30)
    return redness


def _vertex(values: Image, peak: int) -> float:
    """How far the top of a peak lies from its highest sample."""
    before, top, after = values[peak - 1], values[peak], values[(peak + 1) % len(values)]
    return float((before - after) / min(2 * (before - 2 * top + after), -1e-9))
