"""Any pocket reader that sends a line of text for each event, such as an Arduino."""

import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct, field

from hardware.decoder import Decoder
from hardware.driver import Observation, WheelDriver
from hardware.faults import Finding
from hardware.lines import LONGEST_LINE, Lines
from hardware.readings import Disputed, Launched, NoNumber, NoSpin, Number, Reading, Slowing
from hardware.serial_port import SerialDriver
from hardware.wheel.patterns import check_pattern
from hardware.wheel.pockets import WHEELS

FRAGMENT_SECONDS = 1.0
"""A line that pauses for longer was torn, and must not join the next."""
REPEAT_SECONDS = 2.0
"""A reader may say the same again and again. Within this time, it is one event."""
SILENCE_SECONDS, BACKLOG_SECONDS = 3.0, 0.1
"""Lines that come so close together, after so long a silence, were held up on their way."""

_PLAIN = {"launched": "(?i)SPIN", "slowing": "(?i)NMB", "no_spin": "(?i)VOID", "number": r"(\d+)"}
_LEGIBLE = re.compile(rb"[\t -~]*")

Pattern = Annotated[str, Meta(min_length=1, max_length=200)] | None


class LinesSettings(SerialDriver, WheelDriver, frozen=True, kw_only=True, tag="lines"):
    title = "a reader that sends lines of text"

    serial: str = ""
    launched: Pattern = None
    slowing: Pattern = None
    no_spin: Pattern = None
    number: Pattern = None

    def __post_init__(self) -> None:
        number = self.patterns().get("number")
        if number is None or number.groups != 1:
            raise ValueError(r"number needs a pattern with one group, such as 'WIN=(\d+)'")

    def patterns(self) -> dict[str, re.Pattern[str]]:
        given = {name: pattern for name in _PLAIN if (pattern := getattr(self, name))}
        return {name: check_pattern(name, pattern) for name, pattern in (given or _PLAIN).items()}

    def decoder(self, pockets: int) -> "LineReader":
        return LineReader(self.patterns(), pockets)

    def remedy(self, *, silent: bool) -> str:
        return 'Check the reader\'s power, its cable and "baud", and watch "tapis monitor".'

    def check(self, heard: Observation) -> Iterator[Finding]:
        lines, reader = Lines().feed(heard.data), self.decoder(heard.pockets)
        if lines and _LEGIBLE.fullmatch(lines[-1]) and not any(map(reader.event_in, lines)):
            fix = "If a spin's lines match none either, mend the patterns in [wheel]."
            yield Finding("wheel", "warn", f"No pattern matches {lines[-1].decode()!r}.", fix)


class Memory(Struct):
    lines: Lines = field(default_factory=Lines)
    heard_at: float = 0.0
    backlog_until: float = 0.0
    last: tuple[str, str] = ("", "")
    """The last event, and its number if it had one."""
    last_at: float = 0.0
    seen_launch: bool = False
    """The last event belongs to a spin whose launch was seen, with nothing lost since."""
    doubt: str | None = None
    good: int = 0
    errors: int = 0


class LineReader(Decoder[Memory]):
    def __init__(self, patterns: dict[str, re.Pattern[str]], pockets: int) -> None:
        self.memory = Memory()
        self._patterns, self._pockets = patterns, WHEELS[pockets]

    def feed(self, data: bytes, now: float) -> list[Reading]:
        memory = self.memory
        if now - memory.heard_at > FRAGMENT_SECONDS and memory.lines.drop().strip():
            self._lose_line()
        if data:
            if now - memory.heard_at >= SILENCE_SECONDS:
                memory.backlog_until = now + BACKLOG_SECONDS
            memory.heard_at = now
        readings: list[Reading] = []
        for line in memory.lines.feed(data):
            if event := self.event_in(line):
                memory.good += 1
                readings += self._take(event, now)
            elif len(line) >= LONGEST_LINE or not _LEGIBLE.fullmatch(line):
                self._lose_line()
        return readings

    def event_in(self, line: bytes) -> tuple[str, str] | None:
        """Which pattern the line matches, and the number in it."""
        if len(line) >= LONGEST_LINE:
            return None  # only its end was kept
        text = line.decode("latin-1")
        for name, pattern in self._patterns.items():
            if match := pattern.fullmatch(text) or pattern.fullmatch(text.strip(" \t")):
                return name, (match[1] or "").strip() if name == "number" else ""
        return None

    def interrupt(self) -> None:
        memory = self.memory
        memory.lines.drop()
        memory.last, memory.seen_launch = ("", ""), False
        memory.doubt = "the reader's port was lost during the spin"

    def reconnect(self, now: float) -> list[Reading]:
        self.memory.heard_at = now
        return []

    def gauges(self) -> dict[str, float]:
        return {"lines": self.memory.good, "errors": self.memory.errors}

    def _lose_line(self) -> None:
        self.memory.errors += 1
        self.memory.seen_launch = False
        self.memory.doubt = "a line from the reader could not be read"

    def _take(self, event: tuple[str, str], now: float) -> list[Reading]:
        memory, (name, text) = self.memory, event
        last, at_once = memory.last, now - memory.last_at <= REPEAT_SECONDS
        memory.last, memory.last_at = event, now
        # A reader that tells of launches would have told of one before a second, equal number.
        if event == last and (at_once or (name == "number" and memory.seen_launch)):
            return []
        if name == "launched":
            memory.seen_launch, memory.doubt = True, None
            return [Launched()]
        if name == "slowing":
            return [Slowing()]
        doubt, memory.doubt = memory.doubt, None
        if at_once and now < memory.backlog_until:
            doubt = doubt or "the reader's lines came late, so the spin may be an old one"
        if name == "no_spin":
            return [NoSpin("The reader called the spin off")]
        pocket = text if text == "00" else text[:-1].lstrip("0") + text[-1:]
        if pocket not in self._pockets:
            code = "wrong-wheel" if pocket == "00" else "no-number"
            return [NoNumber(code, f"the reader says {text!a}, which this wheel does not have")]
        return [Disputed(pocket) if last[0] == "number" and at_once else Number(pocket, doubt)]
