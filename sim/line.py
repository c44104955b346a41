"""A serial cable from a simulated device, and all that goes wrong on one."""

from collections.abc import Callable
from itertools import pairwise
from math import inf
from random import Random
from typing import Literal, Protocol

Damage = Literal["noise", "flip", "tear"]

LONGEST_BACKLOG = 4096
"""Bytes. Like a port's buffer, a full backlog loses what comes next."""


class Device(Protocol):
    """A device has no clock. It is told the time, which never goes back."""

    def due(self) -> float:
        """When it next has something to send."""

    def read(self, now: float) -> bytes:
        """All that it has sent up to now."""

    def write(self, data: bytes, now: float) -> None:
        """Hear from the table."""


class Line:
    """A device as the table hears it. With no fault, that is the device itself."""

    def __init__(self, device: Device, rng: Random) -> None:
        self.plugged = True
        self.on_damage: Callable[[bytes], None] = lambda message: None
        """Is given each message that was spoilt, as it then is."""
        self.recurring: Damage | None = None
        """A kind of damage that is done to half of the messages, at random."""
        self.speed = 1.0
        """The device's baud rate, as a multiple of the port's."""
        self._device, self._rng = device, rng
        self._damage: list[tuple[Damage, int | None, int | None]] = []
        self._silent_until = self._held_until = -inf
        self._backlog = b""

    def damage(self, kind: Damage, byte: int | None = None, bit: int | None = None) -> None:
        """Spoil the next message, at a given place or at random. Calls queue up, one a message.

        `noise` puts stray bytes in, `flip` inverts one bit, and `tear` loses the rest.
        """
        self._damage.append((kind, byte, bit))

    def silence(self, until: float) -> None:
        """Lose all that is sent, with no sign at the port."""
        self._silent_until = max(self._silent_until, until)

    def backlog(self, until: float) -> None:
        """Hold back all that is sent, and then deliver it in one burst."""
        self._held_until = max(self._held_until, until)

    def release(self) -> None:
        self._held_until = -inf

    def due(self) -> float:
        due = self._device.due()
        return min(due, self._held_until) if self._backlog else due

    def read(self, now: float) -> bytes:
        data = self._device.read(now)
        if data and self.recurring and self._rng.random() < 0.5:
            self.damage(self.recurring)
        if data and self._damage:
            data = self._spoil(data, *self._damage.pop(0))
            self.on_damage(data)
        if self.speed != 1:
            data = misheard(data, self.speed)
        if not self.plugged:
            self._backlog = b""
            return b""
        if now < self._silent_until:
            data = b""
        if now < self._held_until:
            self._backlog = (self._backlog + data)[:LONGEST_BACKLOG]
            return b""
        data, self._backlog = self._backlog + data, b""
        return data

    def write(self, data: bytes, now: float) -> None:
        if self.plugged and self.speed == 1:
            self._device.write(data, now)

    def _spoil(self, data: bytes, kind: Damage, byte: int | None, bit: int | None) -> bytes:
        rng = self._rng
        at = rng.randrange(len(data)) if byte is None else min(byte, len(data) - 1)
        if kind == "tear":
            return data[:at]
        if kind == "noise":
            return data[:at] + rng.randbytes(rng.randint(1, 12)) + data[at:]
        flipped = data[at] ^ 1 << (rng.randrange(8) if bit is None else bit)
        return data[:at] + bytes([flipped]) + data[at + 1 :]


def misheard(data: bytes, speed: float) -> bytes:
    """What a UART makes of 8N1 bytes that are sent at `speed` times its own rate."""
    levels = [bit for byte in data for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]

    def level(at: float) -> int:
        return levels[int(at)] if at < len(levels) else 1

    heard, ready = bytearray(), 0.0
    for edge, (before, after) in enumerate(pairwise([1, *levels])):
        if before > after and edge >= ready:  # which it takes for a start bit
            heard.append(sum(level(edge + (n + 1.5) * speed) << n for n in range(8)))
            ready = edge + 9.5 * speed
    return bytes(heard)
