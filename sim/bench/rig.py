"""The Pi and the devices, wired together, and the one loop that moves their time on."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from math import inf
from pathlib import Path
from random import Random

from firmware_host.config import Config
from firmware_host.controller.effects import Send
from firmware_host.controller.inputs import BYTES_FROM, Edge, Link
from sim import rotor
from sim.bench.host import Host
from sim.bench.wheels import BenchWheel, wheel_kind
from sim.keyboards import Keypad
from sim.line import Line
from sim.shoe import Shoe, reader_for
from sim.wheel import Pace, Spin

UNPLUGGED = "the adapter is unplugged"
_NO_EDGE = (inf, 0, 0)


class Rig:
    def __init__(self, config: Config, folder: Path, seed: int | str, *, bare_line: bool) -> None:
        self.now = 0.0
        self.rng = rng = Random(seed)
        self.lines: dict[str, Line] = {}
        self.wheel: BenchWheel | None = None
        if config.wheel:
            kind = wheel_kind(config.wheel)
            self.wheel = kind(config.wheel, config.roulette.pockets, rng, bare_line=bare_line)
        self.shoe = Shoe(config.cards.packs, rng)
        self.reader = reader_for(config.shoe) if config.shoe else None
        self.keypad = Keypad() if config.keypad else None
        wheel = self.wheel.sender if self.wheel else None
        for device, sender in (("wheel", wheel), ("shoe", self.reader), ("keypad", self.keypad)):
            if sender and device in config.connected_devices():
                self.lines[device] = Line(sender, rng)

        self.host = Host(config, folder, lambda: self.now, self._write)
        self.muted = False
        """Nothing that the devices send is heard."""
        self._bauds = {device: _baud(config, device) for device in self.lines}
        self._sockets = {device: device for device in self.lines}
        """The port that each device is plugged into. Those of a swap are each other's."""
        self._levels: dict[int, int] = {}
        self._jammed: dict[int, int] = {}
        self._agenda: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self.play(iter(()))
        self.configure(config)

    def configure(self, config: Config) -> None:
        """Change the table's settings for its next boot. The devices stay as they are."""
        self.host.config = config
        idle = {each.pin: int(each.active == "low") for each in config.inputs()}
        self._levels = idle | self._levels
        self._match_speeds()

    def set_baud(self, device: str, baud: int) -> None:
        self._bauds[device] = baud
        self._match_speeds()

    def swap_cables(self) -> None:
        self._sockets |= {"wheel": self._sockets["shoe"], "shoe": self._sockets["wheel"]}
        self._match_speeds()

    def _match_speeds(self) -> None:
        for device, line in self.lines.items():
            sent, heard = self._bauds[device], _baud(self.host.config, self._sockets[device])
            line.speed = sent / heard if sent and heard else 1.0

    def boot(self) -> None:
        self.host.boot(self.now)
        for pin in self._levels:
            self.host.trace.set_pin(pin, self._level(pin))
            self.host.hear(self.now, Edge, pin, self._level(pin), None, True)
        for device, line in self.lines.items():
            self.plug(device, line.plugged)

    def plug(self, device: str, plugged: bool) -> None:
        self.lines[device].plugged = plugged
        self.host.hear(self.now, Link, self._sockets[device], None if plugged else UNPLUGGED)

    def deliver(self, device: str, data: bytes) -> None:
        self.host.hear(self.now, BYTES_FROM[device], data.decode("latin-1"))

    def drive(self, pin: int, level: int) -> None:
        self._levels[pin] = level
        if pin not in self._jammed:
            self.host.trace.set_pin(pin, level)
            self.host.hear(self.now, Edge, pin, level)

    def jam(self, pin: int, level: int | None) -> None:
        """Hold a pin at one level whatever drives it, or with None, let it go."""
        before = self._level(pin)
        if level is None:
            self._jammed.pop(pin, None)
        else:
            self._jammed[pin] = level
        if self._level(pin) != before:
            self.host.trace.set_pin(pin, self._level(pin))
            self.host.hear(self.now, Edge, pin, self._level(pin))

    def play(self, edges: Iterator[rotor.Edge]) -> None:
        """Drive the pins as these say, in place of any that have yet to come."""
        self._edges, self._edge = edges, next(edges, _NO_EDGE)

    def throw(self, pocket: str, mishap: str | None, pace: Pace) -> Spin:
        assert self.wheel
        return self.wheel.throw(self, pocket, mishap, pace)

    def at(self, time: float, action: Callable[[], object]) -> None:
        heappush(self._agenda, (time, next(self._order), action))

    def run(self, until: float, done: Callable[[], object] | None = None) -> bool:
        """Let time pass up to `until`, or until `done`, and say whether it is done."""
        host, agenda, lines = self.host, self._agenda, self.lines.items()
        host.unwatched_until = until - host.watcher.watched_seconds
        while not (done and done()):
            due, speaker = host.due(), None
            for device, line in lines:
                if (speaks := line.due()) < due:
                    due, speaker = speaks, device
            planned = agenda[0][0] if agenda else inf
            time, pin, level = self._edge
            if time < due and time < planned and time <= until:
                self.now, self._edge = time, next(self._edges, _NO_EDGE)
                self.drive(pin, level)
                continue
            if due > until and planned > until:
                self.now = max(self.now, until)
                return False
            self.now = max(self.now, min(due, planned))
            if planned < due:
                heappop(agenda)[2]()
            elif speaker is None:
                host.work(self.now)
            elif (data := self.lines[speaker].read(self.now)) and not self.muted:
                self.deliver(self._sockets[speaker], data)
        return True

    def _level(self, pin: int) -> int:
        return self._jammed.get(pin, self._levels[pin])

    def _write(self, send: Send) -> None:
        self.lines[self._sockets[send.device]].write(send.data, self.now)


def _baud(config: Config, device: str) -> int | None:
    return getattr(getattr(config, device), "baud", None)
