"""A wheel as a camera sees it, in perspective.

Lengths are in radii of the ring of numbers, and heights are above that ring. Angles are in turns,
clockwise from above. The pockets lie lower, so a low camera sees parallax and cannot see into all.
"""

from copy import copy
from math import cos, radians, sin, tau
from typing import Literal, NamedTuple

import cv2
import numpy as np

from sim.camera.mishaps import Image, Point

ORDERS = {
    37: "0-32-15-19-4-21-2-25-17-34-6-27-13-36-11-30-8-23-10-5-24-16-33-1-20-14-31-9-22-18-29-7-"
    "28-12-35-3-26",
    38: "0-28-9-26-30-11-7-20-32-17-5-22-34-15-3-24-36-13-1-00-27-10-25-29-12-8-19-31-18-6-21-33-"
    "16-4-23-35-14-2",
}

CONE, LIP, ROTOR, TRACK, BOWL = 0.7, 0.9, 1.1, 1.42, 1.55
SEAT, FLOOR, BALL = 0.8, -0.07, 0.052
"""A ball lies at the radius SEAT, on a floor at that height."""
RESTING = FLOOR + BALL

_DISTANCE = 5.0
_COLUMNS, _ROWS = 32, 190
"""Of the rotor's paint: columns to a pocket, and rows to a unit of radius."""
_RED, _BLACK, _GREEN = (35, 30, 190), (28, 26, 26), (70, 135, 20)
_WOOD, _CLOTH, _STEEL, _BRASS = (30, 55, 105), (50, 85, 25), (190, 190, 190), (70, 160, 200)
_FLOORS = {"steel": (105, 112, 118), "brass": (45, 135, 165)}


class Look(NamedTuple):
    size: tuple[int, int] = (640, 480)
    tilt: float = 15.0
    """Degrees from overhead."""
    roll: float = 0.0
    floors: Literal["painted", "steel", "brass"] = "painted"
    ball: tuple[int, int, int] = (205, 230, 240)
    light: float = 1.0
    shade: float = 0.2
    """How much darker the left of the picture is than the right."""


class Spot(NamedTuple):
    turns: float
    radius: float
    height: float


class DrawnWheel:
    def __init__(self, pockets: int = 37, look: Look = Look()) -> None:  # noqa: B008
        self.order, self.look = ORDERS[pockets].split("-"), look
        tilt, roll = radians(look.tilt), radians(look.roll)
        self._eye = _DISTANCE * np.array([0, -sin(tilt), cos(tilt)])
        east, south = np.array([1.0, 0, 0]), np.array([0, -cos(tilt), -sin(tilt)])
        across, down = cos(roll) * east + sin(roll) * south, cos(roll) * south - sin(roll) * east
        self._axes = np.array([across, down, -self._eye / _DISTANCE])
        self._focal = min(look.size) * _DISTANCE / (2 * BOWL)
        self.pocket_pixels = self._focal / _DISTANCE * SEAT * tau / pockets
        self._paint = self._painted()
        self._trace_rays()

    def pixel(self, spot: Spot) -> Point:
        across, down, ahead = self._axes @ (_position(spot) - self._eye)
        width, height = self.look.size
        return (
            float(width / 2 + self._focal * across / ahead),
            float(height / 2 + self._focal * down / ahead),
        )

    def turns_of(self, pocket: str) -> float:
        """From the zero."""
        return self.order.index(pocket) / len(self.order)

    def marks(self) -> dict[str, dict[str, Point]]:
        """The settings that a careful owner would give."""
        names = self.order[::8]
        return {
            setting: {name: self.pixel(Spot(self.turns_of(name), *ring)) for name in names}
            for setting, ring in (("number_marks", (1, 0)), ("pocket_marks", (SEAT, RESTING)))
        }

    def draw(self, rotor: float, *balls: Spot) -> Image:
        """`rotor` is the angle of the zero."""
        shift = -rotor % 1 * self._paint.shape[1] + _COLUMNS / 2
        turned = cv2.remap(
            self._paint, self._columns + shift, self._rows, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP
        )
        image = self._bowl.copy()
        cv2.copyTo(turned, self._on_rotor, image[self._box])
        for ball in balls:
            self._draw_ball(image, ball)
        self._draw_turret(image)
        return cv2.multiply(image, self._light, scale=1 / 128)

    def stained(self, pocket: str, size: float = 1.0) -> "DrawnWheel":
        """The same wheel, with a ball-coloured spot in a pocket. `size` is in ball widths."""
        wheel = copy(self)
        wheel._paint = self._paint.copy()
        middle = (self.order.index(pocket) + 0.5) * _COLUMNS, (ROTOR - SEAT) * _ROWS
        radii = size * BALL * self._paint.shape[1] / (SEAT * tau), size * BALL * _ROWS
        cv2.ellipse(wheel._paint, (middle, [2 * r for r in radii], 0), self.look.ball, -1)
        return wheel

    def _painted(self) -> Image:
        """The rotor, unrolled. Row 0 is its outer edge."""

        def row(radius: float) -> int:
            return round((ROTOR - radius) * _ROWS)

        paint = np.full((row(0) + 2, len(self.order) * _COLUMNS, 3), _WOOD, np.uint8)
        for place, name in enumerate(self.order):
            cell, number = paint[:, place * _COLUMNS :][:, :_COLUMNS], int(name)
            is_red = number % 2 == (number < 11 or 18 < number < 29)
            colour = _GREEN if not number else _RED if is_red else _BLACK
            cell[: row(LIP)] = colour
            cell[row(LIP) : row(CONE)] = _FLOORS.get(self.look.floors, colour)
            cell[row(LIP) : row(CONE), :2] = cell[row(LIP) : row(CONE), -2:] = _STEEL
            at = place * _COLUMNS + _COLUMNS // 2 - 6 * len(name), row(0.965)
            cv2.putText(paint, name, at, cv2.FONT_HERSHEY_SIMPLEX, 0.6, (235,) * 3, 2, cv2.LINE_AA)
        for radius in ROTOR - 0.01, LIP, CONE:
            paint[row(radius) - 1 : row(radius) + 2] = _STEEL
        return cv2.GaussianBlur(paint, (0, 0), 0.35 * _COLUMNS / self.pocket_pixels)

    def _trace_rays(self) -> None:
        """Find, once, which point of the wheel each pixel shows."""
        width, height = self.look.size
        y, x = np.mgrid[:height, :width]
        rays = (
            np.dstack([x - width / 2, y - height / 2, np.full(x.shape, self._focal)]) @ self._axes
        )

        def meeting(level: float) -> Image:
            hit = self._eye + rays * ((level - self._eye[2]) / rays[..., 2:])
            where: Image = hit[..., 1] + 1j * hit[..., 0]
            return where

        top, floor = meeting(0), meeting(FLOOR)
        sunk = (abs(top) < LIP) & (abs(top) > CONE)
        radius = np.where(sunk, abs(floor).clip(CONE + 0.02, LIP - 0.02), abs(top))
        turns = np.angle(np.where(sunk, floor, top)) / tau
        left, up, across, down = cv2.boundingRect((radius < ROTOR).astype(np.uint8))
        self._box = box = np.s_[up : up + down, left : left + across]
        self._on_rotor = (radius[box] < ROTOR).astype(np.uint8)
        self._columns = (turns[box] * self._paint.shape[1] - 0.5).astype(np.float32)
        self._rows = ((ROTOR - radius[box]) * _ROWS).clip(0).astype(np.float32)
        self._bowl = np.full((height, width, 3), _CLOTH, np.uint8)
        self._bowl[radius < BOWL] = 20, 35, 70
        self._bowl[radius < TRACK + BALL] = _WOOD
        light = 128 * self.look.light * (1 - self.look.shade * (1 - x / width))
        self._light = np.dstack([light] * 3).astype(np.uint8)

    def _draw_ball(self, image: Image, ball: Spot) -> None:
        x, y = self.pixel(ball)
        radius = self._focal * BALL / float(np.linalg.norm(_position(ball) - self._eye))
        for size, brightness in (1.1, 0.25), (0.95, 0.8), (0.7, 1.0):
            colour = [brightness * level for level in self.look.ball]
            middle = round(x * 16), round(y * 16)
            cv2.circle(image, middle, round(size * radius * 16), colour, -1, cv2.LINE_AA, 4)

    def _draw_turret(self, image: Image) -> None:
        foot, head = (np.rint(self.pixel(Spot(0, 0, top))).astype(int).tolist() for top in (0, 0.9))
        cv2.line(image, foot, head, _BRASS, round(1.5 * self.pocket_pixels), cv2.LINE_AA)


def _position(spot: Spot) -> Image:
    angle = spot.turns * tau
    return np.array([spot.radius * sin(angle), spot.radius * cos(angle), spot.height])
