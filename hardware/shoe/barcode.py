"""A scanner of bar codes or tags, which sends each code as a line."""

from math import inf
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from hardware.decoder import Decoder
from hardware.driver import ShoeDriver
from hardware.lines import Lines
from hardware.readings import Drawn, Reading
from hardware.serial_port import SerialDriver
from hardware.shoe.cards import Card
from hardware.shoe.codes import STUDIO_CODES, tabulate

FRAGMENT_SECONDS = 0.2
"""Longer than any pause within a scan, and shorter than a croupier takes to draw a card."""

_WRAPPING = b" \t\x02\x03"  # some scanners put a code between STX and ETX
_LONGEST_GLITCH = 2
_MOST_IN_VIEW = 8


class BarcodeSettings(SerialDriver, ShoeDriver, frozen=True, kw_only=True, tag="barcode"):
    title = "a bar-code scanner"

    repeat_ms: Annotated[int, Meta(ge=0, le=5000)] = 250
    codes: str | dict[str, str] | None = None

    def __post_init__(self) -> None:
        if self.codes in ("", {}):
            raise ValueError('"codes" is empty. Name a CSV file, or leave it out.')
        if isinstance(self.codes, dict):
            self._table()

    def decoder(self) -> Decoder[Any]:
        return Barcode(self._table(), self.repeat_ms / 1000)

    def remedy(self, *, silent: bool) -> str:
        return 'Clean the reader. If no card is read, check "driver", "baud" and "codes" in [shoe].'

    def _table(self) -> dict[str, Card]:
        if self.codes is None:
            return STUDIO_CODES
        assert isinstance(self.codes, dict), "loading a configuration reads the file"
        return tabulate(("codes", code, card) for code, card in self.codes.items())


class Scans(Struct):
    line: Lines = field(default_factory=Lines)
    heard: float = 0.0
    interrupted: bool = False
    in_view: dict[str, float] = {}
    """What was lately scanned, and when it was last seen."""
    good: int = 0
    errors: int = 0


class Barcode(Decoder[Scans]):
    """Says `Drawn` once for each card, however often and however badly it is scanned."""

    def __init__(self, codes: dict[str, Card], repeat_seconds: float) -> None:
        self.memory = Scans()
        self._codes = codes
        self._lengths = set(map(len, codes))
        self._repeat_seconds = repeat_seconds

    def feed(self, data: bytes, now: float) -> list[Reading]:
        memory = self.memory
        readings = self._give_up() if memory.interrupted else self.expire(now)
        if data:
            memory.heard = now
        for line in memory.line.feed(data):
            readings += self._scan(line, now, ended=True)
        return readings

    def interrupt(self) -> None:
        self.memory.interrupted = True

    def deadline(self) -> float:
        return self.memory.heard + FRAGMENT_SECONDS if self.memory.line.pending else inf

    def expire(self, now: float) -> list[Reading]:
        return self._give_up() if now >= self.deadline() else []

    def gauges(self) -> dict[str, float]:
        return {"lines": self.memory.good, "errors": self.memory.errors}

    def _give_up(self) -> list[Reading]:
        self.memory.interrupted = False
        return self._scan(self.memory.line.drop(), self.memory.heard, ended=False)

    def _scan(self, line: bytes, now: float, *, ended: bool) -> list[Reading]:
        code = line.strip(_WRAPPING).upper().decode("latin-1")
        if not code:
            return []
        # Without its terminator, even a known code may be only the start of another.
        card = self._codes.get(code) if ended else None
        if card:
            self.memory.good += 1
        else:
            self.memory.errors += 1
            if len(code) <= _LONGEST_GLITCH and not any(map(_is_legible, code)):
                return []  # such as a plug makes
        return [Drawn(card)] if self._comes_into_view(code, now) else []

    def _comes_into_view(self, code: str, now: float) -> bool:
        recent = list(self.memory.in_view.items())[-_MOST_IN_VIEW:]
        in_view = {seen: at for seen, at in recent if now - at < self._repeat_seconds}
        same = [seen for seen in in_view if self._same_card(seen, code)]
        # A whole code takes the place of its scraps, which could be those of the next card too.
        name = code if self._is_whole(code) or not same else same[-1]
        self.memory.in_view = {seen: at for seen, at in in_view.items() if seen not in same[-1:]}
        self.memory.in_view[name] = now
        return not same

    def _same_card(self, one: str, other: str) -> bool:
        """Whether two scans, close in time, are of one card."""
        if self._is_whole(one) and self._is_whole(other):
            return one == other
        both_unread = one not in self._codes and other not in self._codes
        return both_unread or one in other or other in one

    def _is_whole(self, code: str) -> bool:
        return len(code) in self._lengths and _is_legible(code)


def _is_legible(text: str) -> bool:
    return text.isascii() and text.isprintable()
