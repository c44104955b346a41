"""Says each card that is passed over the spot, once."""

from collections import Counter
from dataclasses import dataclass, field

from hardware.camera.cards.outline import Outline, shrink
from hardware.camera.cards.pack import Pack
from hardware.camera.cards.settings import COVERED_SECONDS, Corners
from hardware.camera.cards.spot import View, Watch, crop_spot, look_at
from hardware.camera.protocol import Trouble
from hardware.camera.reader import Frame, Image, Sighting
from hardware.shoe.cards import Card

AGREEING_FRAMES = 3
REST_SECONDS = 0.4
"""Part of a card that is still for this long was meant for the spot, and was not just passing."""
PATIENCE_SECONDS = 2.0
"""A card that has rested unread for this long is reported without waiting for it to go."""
MOST_ASTRAY = 3
"""After so many cards in a row that rest across the spot's edge, the camera has been knocked."""
PICTURE_SIDE = 320


@dataclass
class _Visit:
    """From a card's coming until the spot is seen empty."""

    picture: Image
    is_doubted: bool
    """It may have been counted already."""
    votes: Counter[Card] = field(default_factory=Counter)
    whole_frames: int = 0
    rested: float = 0.0
    said: Sighting | None = None


class CardReader:
    def __init__(self, pack: Pack, spot: Corners | None) -> None:
        self._pack, self._spot = pack, spot
        self._watch = Watch()
        self._visit: _Visit | None = None
        self._was_empty = False
        """Ever. A card that lies there from the start may have been read before a restart."""
        self._last: tuple[Card, Outline] | None = None
        self._astray = 0

    @property
    def trouble(self) -> Trouble | None:
        if self._watch.hidden > COVERED_SECONDS:
            return "covered"
        return "knocked" if self._astray >= MOST_ASTRAY else None

    def crop(self, image: Image) -> Image:
        return crop_spot(image, self._spot)

    def read_still(self, image: Image) -> Card | None:
        view = look_at(self.crop(image))
        if len(view.whole) > 1:
            return None
        outlines = [*filter(None, (view.only, view.filling))] or [view.frame]
        return next(filter(None, (self._pack.read(view.picture, one) for one in outlines)), None)

    def see(self, frame: Frame) -> list[Sighting]:
        view = look_at(self.crop(frame.image))
        self._watch.see(view, frame.time)
        if self._watch.is_empty:
            sighting = self._end_visit()
        elif self._watch.shape:
            self._visit = self._visit or _Visit(view.picture, is_doubted=not self._was_empty)
            sighting = self._see_card(self._visit, view)
        else:
            sighting = None
        return [sighting] if sighting else []

    def _see_card(self, visit: _Visit, view: View) -> Sighting | None:
        if visit.said and visit.said.word == "unread":
            return None
        if view.whole:
            visit.whole_frames, self._astray = visit.whole_frames + 1, 0
        if self._watch.rested >= visit.rested:
            visit.rested, visit.picture = self._watch.rested, view.picture
        if view.only and (card := self._pack.read(view.picture, view.only)):
            visit.votes[card] += 1
            if visit.votes[card] == AGREEING_FRAMES:
                return self._agreed(visit, card, view.only, view.picture)
            if visit.said and visit.said.value == card:
                self._last = card, view.only
            return None
        is_crowded = len(view.whole) > 1 and self._watch.rested >= REST_SECONDS
        if is_crowded or (not visit.said and self._watch.rested >= PATIENCE_SECONDS):
            return _say(visit, None, view.picture)
        return None

    def _agreed(self, visit: _Visit, card: Card, outline: Outline, picture: Image) -> Sighting:
        """A second card with no empty spot between is unread, and so is one that may be the last.

        The same card in the very same place was probably under a sleeve of the cloth's colour.
        """
        last, self._last = self._last, (card, outline)
        is_unmoved = last and last[0] == card and outline.distance_to(last[1]) < 0.015
        is_sure = len(visit.votes) == 1 and not visit.is_doubted and not is_unmoved
        return _say(visit, card if is_sure else None, picture)

    def _end_visit(self) -> Sighting | None:
        visit, self._visit, self._was_empty = self._visit, None, True
        if not visit or not (
            visit.whole_frames >= 2 or visit.votes or visit.rested >= REST_SECONDS
        ):
            return None
        if not visit.whole_frames:
            self._astray += 1
        return None if visit.said else _say(visit, None, visit.picture)


def _say(visit: _Visit, card: Card | None, picture: Image) -> Sighting:
    small = shrink(picture, PICTURE_SIDE / max(picture.shape[:2]))
    visit.said = Sighting("card" if card else "unread", card, small)
    return visit.said
