"""A shoe of shuffled cards, and the readers that report each card drawn."""

from abc import ABC, abstractmethod
from bisect import insort
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial, reduce
from math import inf
from operator import xor
from random import Random
from typing import Any, Literal

from firmware_host.errors import BadInput
from hardware.driver import ShoeDriver
from hardware.keyboard.events import EventWriter
from hardware.simulated import SimulatedShoe
from sim.camera_lines import CardCameraLines
from sim.keyboards import dropping, typed_by_scanner
from sim.rules import is_complete
from sim.sender import Sender, no_device

Misread = Literal["repeated", "double", "missed", "unread", "no-read-byte"]
"""A card that is scanned again at once, again as if it were another, never, or illegibly. The last
is a failed read that is only a control byte."""

Framing = Literal["cr", "crlf", "tab", "stx-etx", "aim", "none"]
"""What a scanner puts round each code."""

_FRAMES: dict[Framing, str] = {
    "cr": "{}\r",
    "crlf": "{}\r\n",
    "tab": "{}\t",
    "stx-etx": "\x02{}\x03",
    "aim": "]C0{}\r",
    "none": "{}",
}
_NAK = "\x15"

RANKS, SUITS = "A23456789TJQK", "SHCD"
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)


class Shoe:
    def __init__(self, packs: int, rng: Random) -> None:
        self._packs, self._rng = packs, rng
        self.shuffle()

    def __len__(self) -> int:
        return len(self._cards)

    def shuffle(self) -> None:
        self._cards = list(PACK * self._packs)
        self._rng.shuffle(self._cards)

    def draw(self, card: str | None = None) -> str:
        """The top card, or the one named. That is given even if the shoe has no more of it."""
        if card is None:
            if not self._cards:
                raise BadInput('The shoe is empty. Give "new-shoe" before dealing again.')
            return self._cards.pop()
        if card in self._cards:
            self._cards.remove(card)
        return card

    def draw_coup(self, *first: str) -> list[str]:
        """Cards until both rows are complete, or the shoe is empty."""
        cards = [*first] or [self.draw()]
        while self._cards and not is_complete(cards):
            cards.append(self._cards.pop())
        return cards


class Reader(ABC):
    """Told of each card as it is drawn, and asked for the bytes that are due."""

    card_seconds = 1.2
    """The time to leave between cards, so that all that is said of one comes before the next."""

    def __init__(self) -> None:
        self._queue: list[tuple[float, bytes]] = []

    @abstractmethod
    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        """A card passes the reader."""

    def due(self) -> float:
        return self._queue[0][0] if self._queue else inf

    def read(self, now: float) -> bytes:
        data = b""
        while self._queue and self._queue[0][0] <= now:
            data += self._queue.pop(0)[1]
        return data

    def write(self, data: bytes, now: float) -> None:  # noqa: B027
        """No built-in reader listens."""

    def _encode(self, text: str) -> bytes:
        return text.encode()

    def _send(self, text: str, time: float) -> None:
        insort(self._queue, (time, self._encode(text)), key=lambda message: message[0])


class Scanner(Reader):
    """Reads bar codes: the four digits of studio cards, or else `codes`, a card for each code."""

    def __init__(
        self, codes: Mapping[str, str] | None = None, repeat_seconds: float = 0.25
    ) -> None:
        super().__init__()
        studio = {f"{SUITS.index(c[1]) + 1}{RANKS.index(c[0]) + 1:02}0": c for c in PACK}
        self._codes = {card: code for code, card in (codes or studio).items()}
        self._repeat_seconds = repeat_seconds
        self.card_seconds = 2 * repeat_seconds + 0.4
        self.framing: Framing = "cr"
        self._resend_after = 0.0

    def resend_after(self, seconds: float) -> None:
        """Send every code a second time, so long after the first. At 0, send it once."""
        self._resend_after = seconds
        self.card_seconds = 2 * self._repeat_seconds + 0.4 + seconds

    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        # A card that the table of codes leaves out bears a code all the same, which nobody knows.
        code = self._codes.get(card, "NOREAD")
        code = {"unread": "NOREAD", "no-read-byte": _NAK}.get(misread or "", code)
        delays = {
            "missed": (),
            "repeated": (0, self._repeat_seconds * 0.3, self._repeat_seconds * 0.6),
            "double": (0, self._repeat_seconds + 0.1),
        }.get(misread or "", (0, self._resend_after) if self._resend_after else (0,))
        for delay in delays:
            self._send(_FRAMES[self.framing].format(code), now + delay)


class TypingScanner(Scanner):
    """A scanner in its keyboard mode. A card is `unread` because the kernel drops a key."""

    _drops = False

    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        self._drops = misread == "unread"
        super().show(card, now, None if self._drops else misread)

    def _encode(self, text: str) -> bytes:
        events = typed_by_scanner(text)
        return EventWriter().write(dropping(events) if self._drops else events)


class NoReader(Reader):
    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        """Only the croupier sees it."""


class BeeTek(Reader):
    """It senses the card as it leaves, so it never repeats one that lingers."""

    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        if misread == "unread":
            self._send("[Game]<Game>\r\n", now)
            self._send("[GameAlarm]<Alarm:E3 Card Not Read>\r\n", now + 0.1)
        elif misread == "no-read-byte":
            self._send(f"{_NAK}\r\n", now)
        elif misread != "missed":
            for delay in (0, 0.35) if misread == "double" else (0,):
                self._send(f"[Manual Burn Cards]<Card:{card}>\r\n", now + delay)


class RfidReader(Reader):
    """An RDM6300. Each copy of a card has its own tag, and they come up in turn.

    It has no word for a failed read, so that is a flipped bit, which only the checksum shows.
    """

    card_seconds = 1.3

    def __init__(self, codes: Mapping[str, str] | None) -> None:
        super().__init__()
        self._tags: dict[str, tuple[str, ...]] = {}
        for tag, card in (codes or {}).items():
            self._tags[card] = (*self._tags.get(card, ()), tag)
        self._shown: Counter[str] = Counter()

    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        # A card that the table of codes leaves out bears a tag all the same, which nobody knows.
        tags = self._tags.get(card) or (f"FF{self._shown.total():08X}",)
        tag = tags[self._shown[card] % len(tags)]
        self._shown[card] += 1
        heard = int(tag, 16) ^ (misread in ("unread", "no-read-byte"))
        frame = f"\x02{heard:010X}{reduce(xor, bytes.fromhex(tag)):02X}\x03"
        beats = {
            "missed": (),
            "repeated": range(8),
            "double": (0, 1, 2, 9, 10, 11),  # it drops out, and comes back
        }.get(misread or "", range(3))
        for beat in beats:
            self._send(frame, now + 0.065 * beat)


class OutsideReader(Sender, Reader):
    """The reader that an outside driver supplies. If it supplies none, the port is silent."""

    _device: SimulatedShoe

    def __init__(self, settings: ShoeDriver, device: SimulatedShoe | None = None) -> None:
        super().__init__(device or settings.simulated() or SimulatedShoe())
        self._repeat_seconds = getattr(settings, "repeat_ms", 0) / 1000
        self.card_seconds = max(2 * self._repeat_seconds + 0.4, Reader.card_seconds)

    def show(self, card: str, now: float, misread: Misread | None = None) -> None:
        """Only a driver with the setting `repeat_ms` is sent a card that is `repeated`."""
        read = None if misread in ("unread", "no-read-byte") else card
        delays = {
            "missed": (),
            "repeated": (0, self._repeat_seconds / 2) if self._repeat_seconds else (0,),
            "double": (0, self._repeat_seconds + 0.1),
        }.get(misread or "", (0,))
        for delay in delays:
            self.plan(now + delay, partial(self._device.drawn, read))


class CardCamera(OutsideReader):
    def __init__(self, settings: ShoeDriver) -> None:
        self.lines = CardCameraLines()
        super().__init__(settings, self.lines)


READERS: dict[str, Callable[[Any], Reader]] = {
    "barcode": lambda settings: Scanner(settings.codes, settings.repeat_ms / 1000),
    "beetek": lambda _: BeeTek(),
    "rdm6300": lambda settings: RfidReader(settings.codes),
    "keyboard": lambda settings: TypingScanner(settings.codes, settings.repeat_ms / 1000),
    "camera": CardCamera,
    "manual": lambda _: NoReader(),
}


def reader_for(settings: ShoeDriver) -> Reader:
    """The reader that a loaded configuration describes."""
    return READERS.get(settings.driver, OutsideReader)(settings)


def cannot_deal(settings: ShoeDriver) -> str | None:
    """If this shoe cannot be simulated, the message that says why."""
    return None if settings.driver in READERS or settings.simulated() else no_device(settings)
