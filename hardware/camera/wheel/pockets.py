"""Looks into each pocket. A ball is a pale, round patch that the pockets beside it do not have."""

from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from hardware.camera.reader import Image
from hardware.camera.wheel.rotor import Pose, smoothed
from hardware.camera.wheel.unrolling import CELL, POCKET_ROWS

FULL, FAINT = 0.2, 0.13
"""A patch that is paler than FULL may be a ball. A pocket with none above FAINT may be empty."""

_CORE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_PLAY = np.ones((3, 3), np.uint8)
_GREY = np.full(3, 1 / 3)
_MARGIN = 3 * CELL
_EDGE_ROWS = 3
_STEPS = np.arange(-CELL // 2, CELL // 2 + 1)


class Patch(NamedTuple):
    place: int
    """Of its pocket, clockwise from the zero."""
    offset: float
    """Clockwise from the middle of the pocket, in pockets."""
    depth: float
    """Inwards from where a ball was marked, in pockets."""
    strength: float
    column: int
    row: int


def paleness(pockets: Image) -> Image:
    """Low for red, black and green alike, and lower for brass than for ivory."""
    pale: Image = np.minimum((pockets[..., 0] + pockets[..., 1]) / 2, pockets[..., 2])
    return pale


class Oddness(NamedTuple):
    """How much paler each spot is than the same spot of the two pockets on each side."""

    to_both: Image
    """This finds a ball, and passes over glare that spans several pockets."""
    to_either: Image
    """Glare on one side hides a ball from the first measure, but not from this."""


def oddness(pockets: Image) -> Oddness:
    pale = paleness(pockets)
    wide = cv2.copyMakeBorder(pale, 0, 0, _MARGIN, _MARGIN, cv2.BORDER_WRAP)
    # Opening wipes out what is thinner than a ball: frets, rims and their glints.
    solid = cv2.GaussianBlur(cv2.morphologyEx(wide, cv2.MORPH_OPEN, _CORE), (0, 0), 1.0)
    sample = pale[::2, ::3].ravel()
    white = np.partition(sample, top := len(sample) * 99 // 100)[top]

    def shifted(steps: int) -> Image:
        return solid[:, _MARGIN + steps * CELL :][:, : pale.shape[1]]

    def above(usual: Image) -> Image:
        odd: Image = np.maximum(shifted(0) - usual, 0) / ((usual + white) / 2 + 20)
        return odd

    before, after = (
        cv2.dilate(np.maximum(shifted(side), shifted(2 * side)), _PLAY) for side in (-1, 1)
    )
    return Oddness(above(np.maximum(before, after)), above(np.minimum(before, after)))


def find_patches(odd: Image, pose: Pose) -> list[Patch]:
    """The strongest first."""
    inner = odd[_EDGE_ROWS:-_EDGE_ROWS]
    best = inner.max(axis=0)
    cells = _cells(pose)
    patches = []
    for cell in cells[best[cells].max(axis=1) >= FULL]:
        column = int(cell[best[cell].argmax()])
        around = best[(column + _STEPS) % len(best)]
        if around.max() > best[column]:
            continue  # the edge of a patch in the next pocket
        middle = (column + _centre(around, _STEPS) - pose.column) / CELL
        row = int(inner[:, column].argmax()) + _EDGE_ROWS
        rows = np.clip(row + _STEPS, 0, POCKET_ROWS - 1)
        depth = (_centre(odd[rows, column], rows) - POCKET_ROWS // 2) / CELL
        place, strength = round(middle), float(best[column])
        patches.append(Patch(place % len(cells), middle - place, depth, strength, column, row))
    return sorted(patches, key=lambda patch: -patch.strength)


def most_held(pockets: Image, odd: Oddness, pose: Pose) -> Image:
    """For each pocket, the strength of the palest thing that it may hold: any, if it is hidden."""
    cells = _cells(pose)
    to_both, to_either = (one[_EDGE_ROWS:-_EDGE_ROWS].max(axis=0)[cells].max(axis=1) for one in odd)
    # What hides a pocket also hides its number, or else the frets on either side of it.
    profile = pockets[POCKET_ROWS // 3 : -POCKET_ROWS // 3].mean(axis=0) @ _GREY
    detail = np.abs(profile - smoothed(profile, CELL))[cells].mean(axis=1)
    seen = pose.clear & (detail >= 0.3 * median(detail.tolist()))
    is_plain = (to_both < FAINT) & seen & np.roll(seen, 1) & np.roll(seen, -1)
    return np.where(is_plain, to_either, np.inf)


def _cells(pose: Pose) -> Image:
    """The columns of each pocket."""
    columns = len(pose.clear) * CELL
    cells: Image = np.arange(columns).reshape(-1, CELL) + round(pose.column + 0.5) - CELL // 2
    return cells % columns


def _centre(values: Image, positions: Image) -> float:
    weights = np.maximum(values - values.max() / 2, 0)
    return float(weights @ positions / weights.sum())
