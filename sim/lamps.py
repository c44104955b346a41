"""Stands in for the Pi's header, and works out from its frames and pins which lamps are lit."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from hardware.board import OnEdge, Switch, Transfer
from hardware.lamps.driver import LampDriver
from hardware.settings import InputPin
from sim.counterparts import counterpart


class Circuit:
    """What a lamp driver's pins and frames lead to, from the moment that it has power."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings
        self.stride = len(settings.outputs or ())
        """The outputs of one board."""

    def transfer(self, frame: bytes) -> bytes:
        return bytes(len(frame))

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        """The outputs that are on, given the level of each pin that is claimed."""
        raise NotImplementedError


class Transistors(Circuit):
    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        on = int(self.settings.active == "high")
        return [output for output, pin in enumerate(self.settings.pins) if levels.get(pin) == on]


class Chain(Circuit):
    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.stride = (self.stride + 7) // 8 * 8
        self._chips = b"\xa5" * (self.stride * settings.boards // 8)  # they power up at random

    def transfer(self, frame: bytes) -> bytes:
        """Push bytes through the chain, whose far end comes first, and latch it."""
        pushed = self._chips + frame
        echo, self._chips = pushed[: len(frame)], pushed[len(frame) :]
        return echo if self.settings.loopback else bytes(len(frame))

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        # /OE is pulled high, so the outputs are off until something drives it low.
        if (gate := self.settings.enable_pin) is not None and levels.get(gate) != 0:
            return ()
        chips = enumerate(reversed(self._chips))
        return [8 * chip + q for chip, byte in chips if byte for q in range(8) if byte >> q & 1]


class Apa102Strip(Circuit):
    _on: Collection[int] = ()

    def transfer(self, frame: bytes) -> bytes:
        """After four zeros, each pixel takes four bytes: 111 and a brightness, then its colour."""
        if frame[:4] == bytes(4):
            settings, on, at = self.settings, set(), 4
            for output, name in enumerate(settings.outputs * settings.boards):
                for _ in range(settings.lamp_pixels.get(name, settings.pixels)):
                    if frame[at + 1 : at + 4].strip(b"\0") and frame[at] > 0b11100000:
                        on.add(output)
                    at += 4
            self._on = on
        return bytes(len(frame))

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        return self._on


CIRCUITS: dict[str, type[Circuit]] = {
    "shift-register": Chain,
    "direct": Transistors,
    "apa102": Apa102Strip,
}


class LampBoard:
    """A `Board` that is wired as `wiring` says. It keeps only what is lit now.

    `on_change` is called whenever a lamp has changed, even for an instant.
    """

    label = "simulated"

    def __init__(
        self, wiring: LampDriver | None, on_change: Callable[[], None] = lambda: None
    ) -> None:
        self._wiring, self._on_change = wiring, on_change
        self._names = (wiring.outputs or ()) if wiring else ()
        self._count = wiring.boards if wiring else 0
        self.boards: tuple[frozenset[str], ...] = (frozenset(),) * self._count
        """The names that are lit on each board."""
        self.levels: dict[int, int] = {}
        """The electrical level of each pin that is claimed."""
        self._watchers: dict[int, OnEdge] = {}
        self.power_up()

    @property
    def lit(self) -> frozenset[str]:
        """The names that are lit on any board."""
        return frozenset().union(*self.boards)

    def power_up(self) -> None:
        """After a power cut no pin is claimed, and shift registers hold anything at all."""
        self._watchers.clear()
        self.levels.clear()
        self._circuit = self._wiring and counterpart(CIRCUITS, self._wiring)(self._wiring)
        self._update()

    def spi(self, rate: int) -> Transfer:
        def transfer(frame: bytes) -> bytes:
            assert self._circuit
            echo = self._circuit.transfer(frame)
            self._update()
            return echo

        return transfer

    def output(self, pin: int, *, active_high: bool = True) -> Switch:
        def switch(on: bool) -> None:
            level = int(on == active_high)
            if self.levels.get(pin) != level:
                self.levels[pin] = level
                self._update()

        switch(False)
        return switch

    def watch(self, sensor: InputPin, on_edge: OnEdge) -> int:
        self._watchers[sensor.pin] = on_edge
        return self.levels.setdefault(sensor.pin, int(sensor.active == "low"))

    def drive(self, pin: int, level: int, now: float) -> None:
        """Move an input, as a button or a sensor does."""
        self.levels[pin] = level
        if pin in self._watchers:
            self._watchers[pin](pin, level, now)

    def close(self) -> None:
        self._watchers.clear()
        for pin in list(self.levels):
            del self.levels[pin]
            self._update()

    def _update(self) -> None:
        if self._circuit:
            boards = self._named(self._circuit.lit(self.levels), self._circuit.stride)
            if boards != self.boards:
                self.boards = boards
                self._on_change()

    def _named(self, outputs: Iterable[int], stride: int) -> tuple[frozenset[str], ...]:
        boards: list[list[str]] = [[] for _ in range(self._count)]
        for output in outputs:
            board, place = divmod(output, stride)
            if place < len(self._names) and self._names[place]:
                boards[board].append(self._names[place])
        return tuple(map(frozenset, boards))
