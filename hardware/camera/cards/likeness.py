"""Compares a squared-up card with every card of a pack, one small patch at a time.

Each patch may slide a little to find its best fit, which allows for printing that is off centre
and for a card that is bent. Each is judged by correlation, which allows for uneven light.
"""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hardware.camera.cards.outline import Array

CELL = 12
"""In pixels. A patch is two cells by two, so neighbouring patches overlap by half."""
COLUMNS, ROWS = 10, 14
SIZE = (COLUMNS * CELL, ROWS * CELL)
SLIDE = 4
BLUR = 1.0
STRIDE = 2
"""After the blur, every second pixel each way says as much as all of them."""
SAMPLES = (2 * CELL // STRIDE) ** 2
"""In a patch."""
GRAIN = 0.06
"""Less ink than this is noise or shade. Over all an ace's paper, it would outweigh the pip."""
FAINT = SAMPLES * 0.05**2
"""The variance of a patch that is as good as blank, so that noise on paper matches paper."""


def ink_of(face: Array) -> Array:
    """How much of the paper's blue, green and red the ink takes away, from 0 to 1."""
    card = cv2.resize(face, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
    coarse = cv2.resize(card, (SIZE[0] // 4, SIZE[1] // 4), interpolation=cv2.INTER_AREA)
    paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8))
    paper = cv2.resize(cv2.blur(paper, (3, 3)), SIZE)
    return np.asarray(np.clip(1 - card / np.maximum(paper, 8), 0, 1) * _INSIDE)


def shapes_of(ink: Array, blur: float = BLUR) -> Array:
    """Red and black ink both take away green."""
    green = cv2.GaussianBlur(np.ascontiguousarray(ink[..., 1]), (0, 0), blur)
    return np.asarray(np.maximum(green - GRAIN, 0))


class Gallery:
    """The cards that another is compared with."""

    def __init__(self, inks: Sequence[Array]) -> None:
        # Turning these once is cheaper than turning each card that is seen.
        ways = [shapes_of(ink)[::way, ::way] for ink in inks for way in (1, -1)]
        self._cells = np.stack([_cells(shapes, 0)[:, :, 0] for shapes in ways], axis=-1)
        self._sums, self._spreads = _moments(self._cells.swapaxes(2, 3))

    def misfits(self, ink: Array) -> Array:
        """By card, way up, row and column of patches: 0 for the same, and 1 for nothing alike.

        The rows and columns are those of `ink`, whichever way up it is taken to be.
        """
        cells = _cells(shapes_of(ink), SLIDE)
        sums, spreads = _moments(cells)
        # A row at a time, which keeps the products in the processor's cache.
        rows = (row[1:] + row[:-1] for row in map(np.matmul, cells, self._cells))
        best = np.empty_like(self._sums)
        for row, (upper, lower) in enumerate(pairwise(rows)):
            together = upper + lower
            together -= np.einsum("cs,ck->csk", sums[row], self._sums[row]) - FAINT
            together /= spreads[row, ..., None]
            best[row] = together.max(axis=1)
        misfits = np.maximum(1 - best / self._spreads, 0)
        return np.asarray(misfits.transpose(2, 0, 1).reshape(-1, 2, ROWS - 1, COLUMNS - 1))


def _cells(shapes: Array, slide: int) -> Array:
    """By row, column and slide: the samples of each cell."""
    reach = 2 * slide + 1
    slid = sliding_window_view(np.pad(shapes, slide), (CELL, CELL))[..., ::STRIDE, ::STRIDE]
    slid = sliding_window_view(slid, (reach, reach), axis=(0, 1))[::CELL, ::CELL]
    return slid.transpose(0, 1, 4, 5, 2, 3).reshape(ROWS, COLUMNS, reach**2, -1)


def _moments(cells: Array) -> tuple[Array, Array]:
    """Each patch's sum and spread, scaled for a correlation. The last axis holds the samples."""
    sums = _patches(np.einsum("...i->...", cells)) / SAMPLES**0.5
    squares = _patches(np.einsum("...i,...i->...", cells, cells))
    return sums, np.sqrt(squares - sums**2 + FAINT)


def _patches(cells: Array) -> Array:
    pairs = cells[1:] + cells[:-1]
    return np.asarray(pairs[:, 1:] + pairs[:, :-1])


def _inside(margin: int = 3, radius: int = 6) -> Array:
    """Leaves out the card's edge and its round corners, where the cloth shows."""
    core = np.zeros(SIZE[::-1], np.uint8)
    inset = margin + radius
    core[inset:-inset, inset:-inset] = 1
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1, 2 * radius + 1))
    return cv2.dilate(core, disc).astype(np.float32)[..., None]


_INSIDE = _inside()
