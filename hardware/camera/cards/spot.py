"""The marked spot: what lies on it, and whether it has been seen empty since the last card."""

from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from hardware.camera.cards.likeness import SIZE, ink_of
from hardware.camera.cards.outline import Array, Outline, find_outlines, square_up
from hardware.camera.cards.settings import Corners, clockwise
from hardware.camera.reader import Image
from hardware.errors import DeviceError

EMPTY_FRAMES = 3
STILL = 0.03
"""A card that has moved less than this share of its width is at rest."""
GRID = 32
"""The cloth is judged on so many squares each way."""
DARK = 20


def crop_spot(image: Image, spot: Corners | None) -> Image:
    if not spot:
        return image
    height, width = image.shape[:2]
    corners = clockwise(spot)
    if any(x > width or y > height for x, y in corners):
        raise DeviceError(
            f"The spot lies outside the picture, which is {width} by {height}. "
            "Mark it again, or correct spot or size in [shoe]."
        )
    across = round(max(dist(*corners[:2]), dist(*corners[2:])))
    down = round(max(dist(*corners[1:3]), dist(corners[3], corners[0])))
    target = np.array([[0, 0], [across, 0], [across, down], [0, down]], np.float32)
    warp = cv2.getPerspectiveTransform(np.array(corners, np.float32), target)
    return cv2.warpPerspective(image, warp, (across, down), borderMode=cv2.BORDER_REPLICATE)


class View(NamedTuple):
    """The card-shaped things in one picture of the spot."""

    picture: Image
    whole: list[Outline]
    cut: list[Outline]
    """Those that run out of the picture."""

    @property
    def only(self) -> Outline | None:
        return self.whole[0] if len(self.whole) == 1 else None

    @property
    def filling(self) -> Outline | None:
        """In a picture that was cropped closely, the card runs up to the edges."""
        height, width = self.picture.shape[:2]
        return next(
            (one for one in self.cut if one.width * one.length > width * height * 0.7), None
        )

    @property
    def frame(self) -> Outline:
        """The picture's own edge."""
        height, width = self.picture.shape[:2]
        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
        outline = Outline(corners, 1.0, 1.0, 4)
        return outline.turned() if width > height else outline

    def card_shape(self) -> Outline | None:
        """Part of a card has straight sides, unlike a chip or an arm, and print, unlike a cuff."""
        parts = (one for one in self.cut if one.cut_sides <= 2 and one.least_seen > 0.7)
        return self.whole[0] if self.whole else next(filter(self.is_printed, parts), None)

    def is_printed(self, outline: Outline) -> bool:
        ink = ink_of(square_up(self.picture, outline, SIZE))[8:-8, 8:-8].max(axis=2)
        return bool((ink > 0.35).mean() > 0.003)


def look_at(picture: Image) -> View:
    outlines = find_outlines(picture)
    whole = [outline for outline in outlines if not outline.cut_sides]
    widest = max((outline.width for outline in whole), default=0.0)
    whole = [outline for outline in whole if outline.width > widest / 2]
    return View(picture, whole, [outline for outline in outlines if outline.cut_sides])


class Watch:
    """Follows the spot from frame to frame.

    A card has gone only when cloth is seen where it lay. One that a hand hides is still there.
    """

    def __init__(self) -> None:
        self.shape: Outline | None = None
        """The card-shaped thing in the last frame."""
        self.rested = 0.0
        """For how many seconds that has been still."""
        self.hidden = 0.0
        """For how many seconds neither cloth nor a card has been seen."""
        self._lay: Outline | None = None
        self._lay_at = 0.0
        self._seen_at: float | None = None
        self._cloths: dict[str, Array] = {}
        """Its colour when the spot was last empty, and round the last card."""
        self._empty_frames = 0

    @property
    def is_empty(self) -> bool:
        return self._empty_frames >= EMPTY_FRAMES

    def see(self, view: View, now: float) -> None:
        squares = cv2.resize(view.picture, (GRID, GRID), interpolation=cv2.INTER_AREA)
        self.shape = view.card_shape()
        if self.shape:
            self._see_card(self.shape, squares, _cover(self.shape, view.picture, 1.3), now)
        else:
            place = (
                _cover(self._lay, view.picture, 1.0) if self._lay else np.ones((GRID, GRID), bool)
            )
            self._empty_frames = self._empty_frames + 1 if self._is_cloth(squares[place]) else 0
            if self.is_empty:
                self._lay, self._cloths["empty"] = None, np.median(squares[place], axis=0)
        # Until a card has been seen on it, a black picture is more likely a lens cap than cloth.
        is_lit = "around" in self._cloths or squares.mean(axis=(0, 1)).max() > DARK
        if self.shape or (self._empty_frames and is_lit) or self._seen_at is None:
            self._seen_at = now
        self.hidden = now - self._seen_at

    def _see_card(self, shape: Outline, squares: Image, near: Array, now: float) -> None:
        self._empty_frames = 0
        if not self._lay or shape.distance_to(self._lay) > STILL:
            self._lay, self._lay_at = shape, now
        self.rested = now - self._lay_at
        around = squares[~near]
        if len(around) > GRID and _share_like(around, cloth := np.median(around, axis=0)) > 0.8:
            self._cloths["around"] = cloth

    def _is_cloth(self, squares: Array) -> bool:
        """A chip or a gleam may cover part of it."""
        if not len(squares):
            return True
        if any(_share_like(squares, cloth) > 0.7 for cloth in self._cloths.values()):
            return True
        # With no card to hide, any plain surface is the cloth, perhaps in a new light.
        colour = np.median(squares, axis=0)
        is_lit = colour.max() > DARK or not self._cloths
        return bool(not self._lay and is_lit and _share_like(squares, colour) > 0.6)


def _cover(outline: Outline, picture: Image, growth: float) -> Array:
    """The squares of the grid that are under an outline."""
    corners = outline.middle + (outline.corners - outline.middle) * growth
    on_grid = np.round(corners * GRID / picture.shape[1::-1] - 0.5).astype(np.int32)
    return cv2.fillConvexPoly(np.zeros((GRID, GRID), np.uint8), on_grid, 1) > 0


def _share_like(squares: Array, colour: Array) -> float:
    """Those that have this colour, or would have in a little more or less light."""
    light = np.clip((squares.sum(axis=1) + 1) / (colour.sum() + 1), 0.6, 1.6)
    gaps = np.abs(squares - light[:, None] * colour).max(axis=1)
    return float((gaps < 8 + 0.12 * colour.max()).mean())
