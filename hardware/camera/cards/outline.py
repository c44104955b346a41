"""Finds the outlines of cards in a picture, and squares a card up."""

from cmath import phase
from collections.abc import Iterator
from itertools import combinations, pairwise
from math import degrees
from statistics import fmean
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.camera.reader import Image

Array = NDArray[Any]

WORKING_SIDE = 400
"""A larger picture is shrunk to this before its outlines are looked for."""
NARROWEST = 30
"""In pixels of the shrunken picture."""
PLAIN = 24
"""A picture whose levels differ by less than this holds no card."""
LONGEST = 2.1
"""A card is about 1.4 times as long as it is wide. A slanted view changes that either way."""


class Outline(NamedTuple):
    corners: Array
    """Clockwise, with a short side first."""
    seen: float
    """The share of its edge that was seen. A thumb hides some."""
    least_seen: float
    """Of any one side."""
    cut_sides: int
    """How many of its sides are only the picture's own edge."""

    @property
    def width(self) -> float:
        return float(_sides(self.corners)[::2].mean())

    @property
    def length(self) -> float:
        return float(_sides(self.corners)[1::2].mean())

    @property
    def middle(self) -> Array:
        return np.asarray(self.corners.mean(axis=0))

    def holds(self, point: Array) -> bool:
        return cv2.pointPolygonTest(self.corners, (float(point[0]), float(point[1])), False) > 0

    def turned(self) -> "Outline":
        return self._replace(corners=np.roll(self.corners, 1, axis=0))

    def distance_to(self, other: "Outline") -> float:
        """How far its corners are from another's, at most, in widths of the card."""
        gaps = np.linalg.norm(self.corners[:, None] - other.corners, axis=2)
        return float(gaps.min(axis=1).max()) / self.width


class _Edge(NamedTuple):
    """A straight part of a contour, which may be in several pieces. A place is x + iy."""

    points: Array
    middle: complex
    direction: complex
    length: float


def find_outlines(picture: Image) -> list[Outline]:
    """Each pale thing with a card's shape. Those that lie whole in the picture come first."""
    scale = min(1.0, WORKING_SIDE / max(picture.shape[:2]))
    small = shrink(picture, scale)
    height, width = small.shape[:2]
    found = [
        outline
        for mask in _pale_masks(small)
        for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        if cv2.contourArea(contour, oriented=True) < -(NARROWEST**2)  # a hole's is positive
        and (outline := _fit_outline(contour[:, 0].astype(np.float32), width, height))
        and (outline.cut_sides or _stands_out(small, outline))
    ]
    distinct: list[Outline] = []
    for outline in sorted(found, key=lambda one: (one.cut_sides, -one.seen * one.width)):
        alike = (other for other in distinct if bool(other.cut_sides) == bool(outline.cut_sides))
        if not any(other.holds(outline.middle) or outline.holds(other.middle) for other in alike):
            distinct.append(outline)
    stretch = np.array([picture.shape[1] / width, picture.shape[0] / height], np.float32)
    return [one._replace(corners=(one.corners + 0.5) * stretch - 0.5) for one in distinct]


def square_up(picture: Image, outline: Outline, size: tuple[int, int]) -> Image:
    """The card alone, as if seen from straight above. It may be upside down."""
    width, height = size
    scale = min(1.0, 1.5 * width / outline.width)  # a warp that shrinks much would skip pixels
    target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5
    warp = cv2.getPerspectiveTransform((outline.corners + 0.5) * scale - 0.5, target)
    return cv2.warpPerspective(shrink(picture, scale), warp, size, borderMode=cv2.BORDER_REPLICATE)


def shrink(picture: Image, scale: float) -> Image:
    if scale >= 1:
        return picture
    height, width = picture.shape[:2]
    size = max(1, round(width * scale)), max(1, round(height * scale))
    while (half := picture.shape[1] // 2) > size[0] and picture.shape[0] > 1:
        picture = cv2.resize(picture, (half, picture.shape[0] // 2))  # averages as well, and sooner
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA)


def _pale_masks(picture: Image) -> Iterator[Array]:
    """Several guesses at which pixels are paper, since no one level suits every light."""
    blue, green, red = cv2.split(cv2.GaussianBlur(picture, (3, 3), 0))
    # Cloth and skin are dark in at least one colour, and paper in none.
    paleness = cv2.min(cv2.min(blue, green), red)
    if np.ptp(paleness[::4, ::4]) < PLAIN:
        return  # bare cloth, as in most frames
    level, mask = cv2.threshold(paleness, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    yield mask
    dark, light = np.percentile(paleness[::4, ::4], (5, 99))
    for other in ((dark + level) / 2, (level + light) / 2, light * 0.92):
        yield cv2.threshold(paleness, other, 255, cv2.THRESH_BINARY)[1]
    # A court card may have little bare paper, but none of it has the cloth's colour.
    rim = np.concatenate([picture[0], picture[-1], picture[:, 0], picture[:, -1]])
    cloth = np.median(rim, axis=0)
    yield cv2.bitwise_not(cv2.inRange(picture, cloth * 0.6 - 15, cloth * 1.4 + 15))
    # Under glare or shadow only the edge itself tells paper from cloth.
    edges = cv2.dilate(cv2.Canny(paleness, 20, 60), np.ones((3, 3), np.uint8))
    _, regions, stats, _ = cv2.connectedComponentsWithStats(cv2.bitwise_not(edges), connectivity=4)
    left, top, across, down = stats[:, :4].T
    height, width = paleness.shape
    enclosed = (left > 0) & (top > 0) & (left + across < width) & (top + down < height)
    enclosed[0] = False
    yield cv2.dilate(enclosed.astype(np.uint8)[regions], np.ones((3, 3), np.uint8))


def _stands_out(picture: Image, outline: Outline) -> bool:
    """A box that is printed on the cloth has a card's shape, but is the same on both sides."""
    steps = np.linspace(0.1, 0.9, 12)[:, None, None]
    edge = outline.corners * (1 - steps) + np.roll(outline.corners, 1, axis=0) * steps
    inside, outside = (
        cv2.remap(picture, ring.astype(np.float32), None, cv2.INTER_NEAREST)
        for ring in (outline.middle + (edge - outline.middle) * scale for scale in (0.86, 1.14))
    )
    return bool((cv2.absdiff(inside, outside).max(axis=2) > PLAIN / 2).mean() > 0.4)


def _fit_outline(contour: Array, width: int, height: int) -> Outline | None:
    """Four straight edges make a card, whatever a hand adds to its contour or takes from it."""
    edges = sorted(_straight_edges(contour[::-1]), key=lambda edge: -edge.length)[:6]
    edges.sort(key=lambda edge: phase(edge.direction))
    fits = filter(None, (_enclose(four, width, height) for four in combinations(edges, 4)))
    return max(fits, key=lambda outline: outline.seen * outline.width, default=None)


def _straight_edges(contour: Array) -> list[_Edge]:
    slack = max(1.5, len(contour) / 400)
    bends = cv2.approxPolyDP(contour, slack, closed=True)[:, 0]
    points = contour @ (1, 1j)
    places = np.sort((points == (bends @ (1, 1j))[:, None]).argmax(axis=1)).tolist()
    spans = pairwise([*places, places[0] + len(points)])
    twice_round = np.tile(contour, (2, 1))
    edges: list[_Edge] = []
    for start, end in sorted(spans, key=lambda span: span[0] - span[1])[:16]:
        if end - start < NARROWEST / 4:
            break
        piece = twice_round[start:end]
        first, last = complex(*piece[0]), complex(*piece[-1])
        run = last - first
        for index, edge in enumerate(edges):
            aside = max(abs(((tip - edge.middle) / edge.direction).imag) for tip in (first, last))
            if (run / edge.direction).real > 0.98 * abs(run) and aside < 2 * slack:
                edges[index] = _edge(np.vstack([edge.points, piece]), run, edge.length + abs(run))
                break
        else:
            edges.append(_edge(piece, run, abs(run)))
    return edges


def _edge(points: Array, run: complex, length: float) -> _Edge:
    across, down, x, y = cv2.fitLine(points, cv2.DIST_L2, 0, 0.01, 0.01)[:, 0].tolist()
    direction = complex(across, down)
    if (run / direction).real <= 0:
        direction = -direction
    # A contour runs through the last pale pixels, and the true edge is half a pixel further out.
    return _Edge(points, complex(x, y) - 0.5j * direction, direction, length)


def _enclose(edges: tuple[_Edge, ...], width: int, height: int) -> Outline | None:
    pairs = list(pairwise((edges[-1], *edges)))
    if not all(50 < degrees(phase(edge.direction / last.direction)) < 130 for last, edge in pairs):
        return None
    corners = [_meeting(*pair) for pair in pairs]
    sides = [
        ((end - start) / edge.direction).real
        for edge, (start, end) in zip(edges, pairwise([*corners, corners[0]]), strict=True)
    ]
    if min(sides) < NARROWEST:
        return None
    # An edge that runs on past the corners is something else's.
    seen = [
        min(edge.length, side) / max(edge.length, side)
        for edge, side in zip(edges, sides, strict=True)
    ]
    cut = sum(
        not (0.5 < edge.middle.real < width - 1.5 and 0.5 < edge.middle.imag < height - 1.5)
        for edge in edges
    )
    first, second = sum(sides[::2]), sum(sides[1::2])
    has_shape = cut or max(first, second) < LONGEST * min(first, second)
    if min(seen) < 0.25 or fmean(seen) < 0.65 or not has_shape:
        return None
    if first > second:
        corners = [*corners[1:], corners[0]]
    places = np.array([(corner.real, corner.imag) for corner in corners], np.float32)
    return Outline(places, fmean(seen), min(seen), cut)


def _meeting(one: _Edge, other: _Edge) -> complex:
    aside = ((other.middle - one.middle) / other.direction).imag
    return one.middle + one.direction * aside / (one.direction / other.direction).imag


def _sides(corners: Array) -> Array:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))
