"""Listens to the wheel: cuts its bytes into lines, and watches over the link and its health."""

from math import inf

from msgspec import Struct, field
from msgspec.structs import replace

from hardware.decoder import Bookmark, Decoder
from hardware.lines import Lines
from hardware.readings import FaultCleared, FaultRaised, Launched, Number, Poll, Reading, SameSpin
from hardware.wheel.cammegh.protocol import BROKEN, POLL, BareLine, FaultLine, StatusLine, parse
from hardware.wheel.cammegh.tracker import SpinTracker

SILENCE = 3.0
NOISY_GAPS = 2
"""A cable that spoils so many stretches of one spin could also spoil two lines in the same way."""


class Memory(Struct):
    tracker: SpinTracker = field(name="follower")  # as recordings store it
    lines: Lines = field(default_factory=Lines)
    heard_at: float | None = None
    opened_at: float | None = None
    noise: bool = False
    """Bytes have come since the last good status line."""

    spoilt: bool = False
    """Some of them were unreadable."""

    gaps: int = 0
    """How many times unreadable lines have come between good ones, since the launch."""

    silent: bool = False
    broken: bool = False
    faulty: bool = False
    """The wheel has sent a fault number, and has not withdrawn it or played on."""

    polled_at: float | None = None
    good_lines: int = 0
    errors: int = 0


class Cammegh(Decoder[Memory]):
    def __init__(self, pockets: int, poll_seconds: float = 0) -> None:
        self.memory = Memory(SpinTracker(pockets))
        self._poll_seconds = poll_seconds

    def feed(self, data: bytes, now: float) -> list[Reading]:
        memory = self.memory
        memory.noise = True
        readings: list[Reading] = []
        for text in memory.lines.feed(data):
            line = parse(text)
            if line is None:
                memory.errors += 1
                memory.gaps += not memory.spoilt
                memory.spoilt = True
                continue
            memory.good_lines += 1
            if isinstance(line, StatusLine):
                readings += self._status(line, now)
            elif isinstance(line, BareLine):
                memory.tracker.votes.bare = line.pocket
            elif isinstance(line, FaultLine):
                fault = FaultRaised("wheel-fault", f"the wheel reports {line}")
                memory.faulty = bool(line.number)
                readings.append(fault if line.number else FaultCleared(fault.code))
        return readings

    def _status(self, line: StatusLine, now: float) -> list[Reading]:
        memory = self.memory
        if memory.heard_at is not None and now >= memory.heard_at + SILENCE:
            memory.tracker.end_silence(now)
        memory.heard_at, memory.spoilt = now, False
        readings = self._clear_silence()

        before = memory.tracker.last
        broken = bool(line.warnings & BROKEN)
        if broken != memory.broken and before and broken == bool(before.warnings & BROKEN):
            memory.broken = broken
            fault = FaultRaised("wheel-sensor", "the wheel warns of its sensors, motor or encoder")
            readings.append(fault if broken else FaultCleared(fault.code))

        readings += map(self._doubted_if_noisy, memory.tracker.update(line, now))
        if readings and Launched() in readings:
            # The wheel need not withdraw a fault, but if it plays on, the fault is over.
            memory.faulty, memory.gaps = False, 0
            readings.append(FaultCleared("wheel-fault"))
        if memory.faulty:  # it might not see the next launch
            return [reading for reading in readings if not isinstance(reading, SameSpin)]
        return readings

    def _doubted_if_noisy(self, reading: Reading) -> Reading:
        if isinstance(reading, Number) and not reading.doubt and self.memory.gaps >= NOISY_GAPS:
            return replace(reading, doubt="the wheel's cable was noisy during the spin")
        return reading

    def interrupt(self) -> None:
        self.memory.lines.drop()
        self.memory.tracker.after_gap = True

    def reconnect(self, now: float) -> list[Reading]:
        """Restart the silence timer, since the wheel could not be heard while its port was gone."""
        self.memory.opened_at = now
        self.memory.tracker.open(now)
        return self._clear_silence()

    def _clear_silence(self) -> list[Reading]:
        memory = self.memory
        was_silent, memory.silent, memory.noise = memory.silent, False, False
        return [FaultCleared("wheel-silent"), FaultCleared("wheel-garbled")] if was_silent else []

    def deadline(self) -> float:
        silence = self._silence_due()
        return min(silence, self._poll_due()) if self._poll_seconds else silence

    def _silence_due(self) -> float:
        memory = self.memory
        if memory.heard_at is None:
            return -inf  # the silence is timed from the first chance to look at the clock
        return inf if memory.silent else max(memory.heard_at, memory.opened_at or 0) + SILENCE

    def _poll_due(self) -> float:
        polled_at = self.memory.polled_at
        return -inf if polled_at is None else polled_at + self._poll_seconds

    def expire(self, now: float) -> list[Reading]:
        memory = self.memory
        readings: list[Reading] = []
        if memory.heard_at is None:
            memory.heard_at = now
            memory.tracker.open(now)
        if self._poll_seconds and now >= self._poll_due():
            memory.polled_at = now
            readings.append(Poll(POLL))
        if now >= self._silence_due():
            memory.silent = True
            if memory.noise:
                readings.append(FaultRaised("wheel-garbled", f"no readable line for {SILENCE:g} s"))
            else:
                readings.append(FaultRaised("wheel-silent", f"nothing heard for {SILENCE:g} s"))
        return readings

    def gauges(self) -> dict[str, float]:
        memory, last = self.memory, self.memory.tracker.last
        counts: dict[str, float] = {"lines": memory.good_lines, "errors": memory.errors}
        if last and not memory.silent:
            counts |= {"rpm": last.rpm, "state": last.state, "warnings": last.warnings}
        return counts

    def bookmark(self) -> Bookmark | None:
        return self.memory.tracker.bookmark()

    def resume(self, bookmark: Bookmark) -> None:
        if bookmark.learnt is None:  # or else another kind of wheel left it
            self.memory.tracker.resume(bookmark)
