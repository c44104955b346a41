"""Stands in for the Pi's header, and works out from its frames and pins which lamps are lit."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import product
from math import inf

from hardware.board import OnEdge, Switch, Transfer
from hardware.lamps.driver import LampDriver
from hardware.settings import InputPin
from sim.circuits import Circuit, circuit_for

ALIVE_SECONDS = 2.2
"""For how long the build guide's monostable lets the lamps shine, after each rise of its pin."""


class LampBoard:
    """A `Board` that is wired as `wiring` says. It keeps only what is lit now.

    `on_change` is called whenever a lamp has changed, even for an instant. Given a `clock`, lamps
    with a `heartbeat_pin` have the monostable, and its owner calls `time_out` at `dark_at`.
    """

    label = "simulated"

    def __init__(
        self,
        wiring: LampDriver | None,
        on_change: Callable[[], None] = lambda: None,
        *,
        clock: Callable[[], float] | None = None,
        on_pin: Callable[[int, int], None] = lambda pin, level: None,
    ) -> None:
        self._on_change, self._on_pin, self._clock = on_change, on_pin, clock
        self.broken: dict[int, bool] = {}
        """Outputs that stay on, or off, whatever they are sent."""
        self.levels: dict[int, int] = {}
        """The electrical level of each pin that is claimed."""
        self.last_spi = b""
        self._off_levels: dict[int, int] = {}
        """Where its resistor pulls each output, once the Pi lets it go."""
        self._watchers: dict[int, OnEdge] = {}
        self._rewire(wiring)
        self.power_up(wiring)

    def power_up(self, wiring: LampDriver | None) -> None:
        """Start the Pi. Lamps that are wired as before still have what they were last sent."""
        self.close()
        if wiring != self._wiring:
            self._rewire(wiring)
        if self._circuit:
            self._circuit.power_up()
        self._update()

    def _rewire(self, wiring: LampDriver | None) -> None:
        self._wiring = wiring
        self._circuit: Circuit | None = circuit_for(wiring) if wiring else None
        self._heartbeat_pin = wiring.heartbeat_pin if wiring and self._clock else None
        self._alive = self._heartbeat_pin is None
        self._alive_until = self._held_until = self.dark_at = inf
        self.boards: tuple[frozenset[str], ...] = (frozenset(),) * (wiring.boards if wiring else 0)
        """The names that are lit on each board."""
        self._outputs: list[int] | None = None
        """Those from which `boards` was worked out."""
        self.places: dict[int, tuple[int, str]] = {}
        """By output, the board, from 0, and the name of the lamp that is wired to it."""
        if not (wiring and self._circuit):
            return
        stride = self._circuit.stride
        moves = {
            spare: (spare // stride, name)
            for name, spares in wiring.moved.items()
            for spare in ([spares] if isinstance(spares, int) else spares)
        }
        unwired = Counter(moves.values())  # each move takes the wire off one lamp's old output
        for board, (place, name) in product(range(wiring.boards), enumerate(wiring.outputs or ())):
            if name and unwired[board, name]:
                unwired[board, name] -= 1
            elif name and name != "edge":  # which is no lamp of the game
                self.places[board * stride + place] = board, name
        self.places |= moves

    def break_outputs(self, broken: dict[int, bool]) -> None:
        self.broken, self._outputs = broken, None
        self._update()

    @property
    def lit(self) -> frozenset[str]:
        """The names that are lit on any board."""
        return frozenset().union(*self.boards)

    def cut(self, after: int | None) -> None:
        """Let the data reach only so many chips or pixels, or with None, all of them again."""
        if self._circuit:
            self._circuit.cut = after

    def time_out(self) -> None:
        """The heartbeat, or the stream of frames, has stopped for too long."""
        assert self._circuit
        if self._alive_until <= self._held_until:
            self._alive = False
            self._set_timers(inf, self._held_until)
        else:
            self._set_timers(self._alive_until, inf)
        self._circuit.go_dark()
        self._update()

    def _set_timers(self, alive_until: float, held_until: float) -> None:
        self._alive_until, self._held_until = alive_until, held_until
        self.dark_at = min(alive_until, held_until)

    def spi(self, rate: int) -> Transfer:
        assert self._circuit
        self._circuit.rate = rate

        def transfer(frame: bytes) -> bytes:
            self.last_spi = bytes(frame)
            return self._transfer(frame)

        return transfer

    def udp(self, host: str, port: int) -> Transfer:
        return self._transfer

    def _transfer(self, frame: bytes) -> bytes:
        assert self._circuit
        echo = self._circuit.transfer(frame)
        if not self._alive:
            self._circuit.go_dark()
        if self._clock:
            self._set_timers(self._alive_until, self._clock() + self._circuit.hold_seconds)
        self._update()
        return echo

    def output(self, pin: int, *, active_high: bool = True) -> Switch:
        def switch(on: bool) -> None:
            level = int(on == active_high)
            if self.levels.get(pin) != level:
                self.levels[pin] = level
                self._on_pin(pin, level)
                self._beat(level) if pin == self._heartbeat_pin else self._update()

        self._off_levels[pin] = int(not active_high)
        switch(False)
        return switch

    def _beat(self, level: int) -> None:
        if level and self._clock:
            self._set_timers(self._clock() + ALIVE_SECONDS, self._held_until)
            if not self._alive:
                self._alive = True
                self._update()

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
            if pin in self._off_levels:
                self._on_pin(pin, self._off_levels.pop(pin))
            self._update()

    def _update(self) -> None:
        outputs = [*self._circuit.lit(self.levels)] if self._circuit and self._alive else []
        if outputs != self._outputs:  # most frames are the daemon's refresh
            self._outputs = outputs
            if (boards := self._named(outputs)) != self.boards:
                self.boards = boards
                self._on_change()

    def _named(self, outputs: Iterable[int]) -> tuple[frozenset[str], ...]:
        if broken := self.broken:
            outputs = [output for output in (*outputs, *broken) if broken.get(output, True)]
        boards: list[list[str]] = [[] for _ in self.boards]
        for board, name in filter(None, map(self.places.get, outputs)):
            boards[board].append(name)
        return tuple(map(frozenset, boards))


def seconds_without_pi(wiring: LampDriver) -> float:
    """For how long these lamps stay lit, at most, once the Pi alone has lost power."""
    held = circuit_for(wiring).seconds_without_pi()
    return held if wiring.heartbeat_pin is None else min(held, ALIVE_SECONDS)
