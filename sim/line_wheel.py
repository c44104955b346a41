"""A plain wheel under a reader that sends a line of text for each event."""

from math import inf
from typing import Any

from firmware_host.errors import BadInput
from sim.wheel import Mishap, Pace, Spin


class LineWheel:
    """It speaks the protocol that needs no patterns, and is silent between events."""

    def __init__(self, settings: Any) -> None:
        if settings.number:
            raise BadInput(
                "The simulated reader sends SPIN, NMB and a bare number. "
                "Take the patterns out of [wheel], or replay a capture of the real reader."
            )
        self._ahead: list[tuple[float, str]] = []

    def spin(
        self, now: float, pocket: str, pace: Pace | None = None, mishap: Mishap | None = None
    ) -> Spin:
        pace = pace or Pace()
        slowing, rest = now + pace.track, now + pace.track + pace.slow
        self._ahead = [*(event for event in self._ahead if event[0] <= now), (now, "SPIN")]
        if mishap == "lost-ball":
            self._ahead.append((slowing, "NMB"))
            return Spin(now, slowing, rest, rest, None)
        if mishap:
            self._ahead.append((slowing, "VOID"))
            return Spin(now, None, slowing, slowing + pace.result, None)
        self._ahead += [(slowing, "NMB"), (rest, pocket)]
        return Spin(now, slowing, rest, rest + pace.result, pocket)

    def due(self) -> float:
        return self._ahead[0][0] if self._ahead else inf

    def read(self, now: float) -> bytes:
        data = b""
        while self.due() <= now:
            data += f"{self._ahead.pop(0)[1]}\r\n".encode()
        return data

    def write(self, data: bytes, now: float) -> None:
        """It does not listen."""
