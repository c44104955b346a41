"""Draws playing cards, and what a camera sees of one on the cloth."""

from functools import cache
from math import cos, radians, sin
from typing import Any

import cv2
import numpy as np

from sim.camera.mishaps import Image

Colour = tuple[int, int, int]

WIDTH, HEIGHT = 250, 350
FRAME_SIZE = (640, 480)
SPOT = ((170.0, 80.0), (470.0, 80.0), (470.0, 400.0), (170.0, 400.0))
MIDDLE = (320.0, 240.0)

CLOTH: Colour = (58, 104, 28)
PAPER: Colour = (232, 238, 240)
INKS: dict[str, Colour] = dict.fromkeys("SC", (34, 30, 30)) | dict.fromkeys("HD", (44, 36, 200))
ROBES: tuple[Colour, ...] = ((150, 70, 30), (40, 170, 220), (44, 36, 200), (34, 30, 30), PAPER)
FRENCH = {"A": "1", "J": "V", "Q": "D", "K": "R"}

_FOUR = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_FOUR, (-1, 0), (1, 0)]
_EIGHT = [*_FOUR, *((x, y / 3) for x, y in _FOUR)]
PIPS: dict[str, list[Any]] = {
    "A": [(0, 0)],
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _FOUR,
    "5": [*_FOUR, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "T": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@cache
def draw_face(card: str, *, french: bool = False) -> Image:
    """A card such as "QH", or "back". A French one has its own letters, in all four corners."""
    face: Image = np.full((HEIGHT, WIDTH, 3), PAPER, np.uint8)
    if card == "back":
        face[16:-16, 16:-16] = ROBES[0]
        face[16:-16:12, 16:-16] = face[16:-16, 16:-16:12] = PAPER
        return face
    rank, suit = card[0], card[1]
    index = (FRENCH if french else {}).get(rank, rank.replace("T", "10"))
    for _ in range(2):
        if rank not in PIPS:
            _draw_court(face, card)
        for x in (24, WIDTH - 24) if french else (24,):
            _draw_index(face, index, suit, x)
        face = cv2.rotate(face, cv2.ROTATE_180)
    for x, y in PIPS.get(rank, ()):
        place = WIDTH / 2 + 48 * x, HEIGHT / 2 + 110 * y
        _draw_pip(face, suit, place, -23 if y > 0 else 23)
    return face


def draw_cloth() -> Image:
    """The empty table, with a stitched line round the spot."""
    frame = np.full((*FRAME_SIZE[::-1], 3), CLOTH, np.uint8)
    (left, top), _, (right, bottom), _ = np.array(SPOT, int).tolist()
    cv2.rectangle(frame, (left - 6, top - 6), (right + 6, bottom + 6), (70, 150, 170), 2)
    return frame


def lay_card(
    frame: Image,
    face: Image,
    place: tuple[float, float] = MIDDLE,
    degrees: float = 0,
    width: float = 130,
) -> Image:
    """A new frame, with the card's middle at `place`."""
    size = round(width), round(width * HEIGHT / WIDTH)
    layers = cv2.resize(np.dstack([face, _card_shape()]), size, interpolation=cv2.INTER_AREA)
    c, s = cos(radians(degrees)), sin(radians(degrees))
    turn = np.array([[c, -s], [s, c]])
    move = np.column_stack([turn, place - turn @ size / 2])
    laid = cv2.warpAffine(layers, move, frame.shape[1::-1], borderValue=(*PAPER, 0))
    cover = laid[..., 3].astype(np.float32) / 255
    return cv2.blendLinear(np.ascontiguousarray(laid[..., :3]), frame, cover, 1 - cover)


def lay_chip(frame: Image, place: tuple[int, int], colour: Colour = PAPER) -> Image:
    frame = cv2.circle(frame.copy(), place, 40, colour, -1, cv2.LINE_AA)
    return cv2.circle(frame, place, 26, ROBES[0], 4, cv2.LINE_AA)


@cache
def _card_shape(radius: int = 13) -> Image:
    shape = np.zeros((HEIGHT, WIDTH), np.uint8)
    shape[radius:-radius, radius:-radius] = 255
    return cv2.dilate(shape, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))


def _draw_index(face: Image, index: str, suit: str, x: int) -> None:
    letters = np.zeros((120, 200), np.uint8)
    cv2.putText(letters, index, (10, 90), cv2.FONT_HERSHEY_SIMPLEX, 2.5, 255, 7, cv2.LINE_AA)
    left, top, width, height = cv2.boundingRect(letters)
    size = min(width * 36 // height, 28), 36
    box = letters[top : top + height, left : left + width]
    cover = cv2.resize(box, size, interpolation=cv2.INTER_AREA)[..., None] / 255
    under = face[16:52, x - size[0] // 2 :][:, : size[0]]
    under[:] = under * (1 - cover) + cover * INKS[suit]
    _draw_pip(face, suit, (x, 72), 13)


def _draw_pip(face: Image, suit: str, place: tuple[float, float], radius: float) -> None:
    """A negative radius turns it upside down."""
    turn = np.linspace(0, 2 * np.pi, 48)
    ring = np.column_stack([np.sin(turn), np.cos(turn)])
    dip = 13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    heart = np.column_stack([0.9 * np.sin(turn) ** 3, -dip / 15 - 0.15])
    stem = np.array([(0, 0), (0.3, 1), (-0.3, 1)])
    leaves = [ring * 0.42 + leaf for leaf in ((0, -0.58), (-0.52, 0.2), (0.52, 0.2))]
    parts = {
        "H": [heart],
        "D": [np.array([(0, -1), (0.75, 0), (0, 1), (-0.75, 0)])],
        "S": [heart * (0.95, -0.8) - (0, 0.2), stem],
        "C": [*leaves, ring * 0.2, stem],
    }
    for part in parts[suit]:
        points = np.round((part * radius + place) * 16).astype(np.int32)
        cv2.fillPoly(face, [points], INKS[suit], cv2.LINE_AA, shift=4)


def _draw_court(face: Image, card: str) -> None:
    """The upper half of a figure, in robes that are this card's own."""
    rng = np.random.default_rng(list(card.encode()))
    cv2.rectangle(face, (48, 36), (WIDTH - 49, HEIGHT - 37), ROBES[0], 2)
    for _ in range(24):
        fold = rng.integers((52, 110), (WIDTH - 52, HEIGHT // 2), (3, 2), np.int32)
        cv2.fillPoly(face, [fold], ROBES[rng.integers(len(ROBES))], cv2.LINE_AA)
    head = int(rng.integers(130, 160))
    cv2.circle(face, (head, 88), 20, ROBES[3], 2, cv2.LINE_AA)
    cv2.rectangle(face, (head - 22, 46), (head + 22, 68), ROBES["JQK".index(card[0])], -1)
    _draw_pip(face, card[1], (78, 68), 21)
