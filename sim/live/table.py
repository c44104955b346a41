"""A whole table: the real daemon, with simulated devices at the other end of its wires."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from math import inf
from pathlib import Path
from random import Random
from select import select
from tempfile import TemporaryDirectory
from time import monotonic
from typing import TypeVar

import msgspec

from firmware_host.client.control import Connection, NotRunning, give
from firmware_host.client.protocol import Watch
from firmware_host.config import Config
from firmware_host.controller.status import Status
from firmware_host.coup.commands import Command, Reply
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.reader import Reader
from firmware_host.rules.house import Game
from hardware.camera.driver import CameraDriver, require_libraries
from sim import rules
from sim.bench.parts import check_playable
from sim.bench.wheels import Optical, wheel_kind
from sim.circuits import as_simulated
from sim.lamps import seconds_without_pi
from sim.live.cables import Pty
from sim.live.child import Child, LineReader
from sim.live.dealer import Dealer
from sim.live.keypad import LiveKeypad
from sim.live.scene import Scene
from sim.live.setup import install
from sim.live.wheels import ManualWheel, OpticalWheel, SerialWheel, Wheel
from sim.shoe import reader_for

Boards = tuple[frozenset[str], ...]
Table = TypeVar("Table", bound="LiveTable")

TICK = 0.01
SETTLING = 1.2
"""Seconds in which a wheel sends two lines at its own pace."""
TIMEOUT = 60.0
RECENT = 40


class LiveTable:
    """Nothing moves except in `turn`, which `pause` and `until` call."""

    def __init__(
        self, config: Config, folder: Path, seed: int, speed: float, cleanup: ExitStack
    ) -> None:
        self.folder, self.cleanup = folder, cleanup
        self.config_path = folder / "table.toml"
        self._seed, self._speed = seed, speed
        config = self._install(config)
        self.config: Config = config
        self.game: Game = config.table.game
        self.status: Status | None = None
        self.boards: Boards = ()
        self.recent: tuple[Coup, ...] = ()
        self.on_lamps: Callable[[Boards], None] = lambda _: None
        self.chores: list[Callable[[], None]] = []
        """Each is called on every turn."""

        self._daemon: Child | None = None
        self._watch: tuple[Connection, LineReader] | None = None
        self._dark_at = inf
        """When the lamps lose the frame that they had at a power cut."""
        self._levels: dict[int, int] = {}
        self.cables: dict[str, Pty] = {
            device: cleanup.enter_context(closing(Pty(folder / device)))
            for device in self._cabled()
        }
        self._make_devices()
        self.chores.append(self._turn_devices)
        cleanup.callback(self._shut_down)

    def _install(self, config: Config) -> Config:
        config = install(config, self.config_path)
        if isinstance(config.shoe, CameraDriver):
            require_libraries()
            from sim.camera.live_cards import teach_pack  # OpenCV is an extra

            teach_pack(config.state_dir)
        return config

    def _cabled(self) -> list[str]:
        devices = self.config.connected_devices().items()
        return [name for name, driver in devices if not isinstance(driver, CameraDriver)]

    def _make_devices(self) -> None:
        seed, cable = self._seed, self.cables.get("keypad")
        self.wheel = self._make_wheel(self.config, Random(f"wheel {seed}"))
        self.dealer = self._make_dealer(self.config, Random(f"shoe {seed}"))
        self.keypad = LiveKeypad(cable, Random(f"keypad {seed}"), self._speed) if cable else None
        self._devices = [self.wheel, self.dealer, self.keypad]

    def _turn_devices(self) -> None:
        for device in filter(None, self._devices):
            device.turn()

    def _make_wheel(self, config: Config, rng: Random) -> Wheel | None:
        if (settings := config.wheel) is None:
            return None
        if isinstance(settings, CameraDriver):
            require_libraries()
            from sim.camera.live import FilmedWheel  # OpenCV is an extra

            filmed = FilmedWheel(self.folder / "wheel", config.roulette.pockets, rng)
            return self.cleanup.enter_context(closing(filmed))
        check_playable(config, "wheel")
        model = wheel_kind(settings)(settings, config.roulette.pockets, rng, bare_line=True)
        if model.sender and "wheel" in self.cables:
            return SerialWheel(self.cables["wheel"], rng, self._speed, model.sender)
        if isinstance(model, Optical):
            return OpticalWheel(model.rotor, self.drive)
        return ManualWheel(self._speed)

    def _make_dealer(self, config: Config, rng: Random) -> Dealer | None:
        if config.shoe is None:
            return None
        if isinstance(config.shoe, CameraDriver):
            require_libraries()
            from sim.camera.live_cards import FilmedShoe  # OpenCV is an extra

            filmed = FilmedShoe(self.folder / "shoe", Random(rng.random()))
            self.cleanup.callback(filmed.close)
            return Dealer(None, filmed, config.cards.packs, rng)
        check_playable(config, "shoe")
        return Dealer(self.cables.get("shoe"), reader_for(config.shoe), config.cards.packs, rng)

    def replace_lamp(self, typed: str) -> str:
        """Kill a lamp, and put a spare under its square. Returns what to tell the user."""
        raise Problem("Only a table that is started with --new has spare lamps.")

    @property
    def lit(self) -> frozenset[str]:
        return frozenset().union(*self.boards)

    @property
    def powered(self) -> bool:
        return self._daemon is not None

    def power_on(self) -> None:
        self._daemon = Child(self.folder, "run", str(self.config_path))
        for pin, level in list(self._levels.items()):
            self.drive(pin, level, monotonic())

    def cut_power(self) -> None:
        if self._daemon:
            self._daemon.kill()
        self._hang_up()
        self._daemon = self.status = None
        lamps = self.config.lamps
        self._dark_at = monotonic() + (seconds_without_pi(as_simulated(lamps)) if lamps else 0)
        self._go_dark_if_due()

    def _go_dark_if_due(self) -> None:
        if monotonic() >= self._dark_at:
            self.boards, self._dark_at = (), inf

    def _shut_down(self) -> None:
        if self._daemon:
            self._daemon.stop()
        self.cut_power()

    def drive(self, pin: int, level: int, at: float) -> None:
        self._levels[pin] = level
        if self._daemon:
            self._daemon.tell(msgspec.json.encode((pin, level, at)))

    def give(self, command: Command) -> Reply:
        return give(self.config.state_dir, command)

    def turn(self, wait: float = TICK) -> None:
        lamps = self._daemon.output if self._daemon else None
        statuses = self._watch[1] if self._watch else None
        select([feed for feed in (lamps, statuses) if feed], [], [], max(wait, 0))
        self._go_dark_if_due()
        for line in lamps.lines() if lamps else ():
            self.boards, self._dark_at = msgspec.json.decode(line, type=Boards), inf
            self.on_lamps(self.boards)
        for line in statuses.lines() if statuses else ():
            self._hear(msgspec.json.decode(line, type=Status))
        if self._daemon:
            self._daemon.check()
            if not statuses or statuses.ended:
                self._connect()
        for chore in self.chores:
            chore()

    def pause(self, seconds: float) -> None:
        end = monotonic() + seconds
        while (left := end - monotonic()) > 0:
            self.turn(min(left, TICK))

    def until(self, condition: Callable[[], object], awaited: str) -> None:
        waited = 0.0
        while not condition():
            if waited > TIMEOUT:
                raise Problem(f"After {TIMEOUT:g} s, the simulator still waits for {awaited}.")
            began = monotonic()
            self.turn()
            waited += min(monotonic() - began, 1)  # time spent suspended is not the table's fault

    def _hang_up(self) -> None:
        if self._watch:
            self._watch[0].close()
        self._watch = None

    def _connect(self) -> None:
        self._hang_up()
        with suppress(NotRunning):
            connection = Connection(self.config.state_dir)
            self._watch = connection, LineReader(connection.file.fileno())
            connection.ask(Watch())

    def _hear(self, status: Status) -> None:
        before, self.status, self.game = self.status, status, status.game
        if before is None and self.keypad:
            self.keypad.connected()
        # A correction may change an older coup than the last, so any entry counts.
        if before is None or before.entries != status.entries:
            with Reader(self.config.state_dir) as journal:
                self.recent = tuple(journal.recent(RECENT))

    def scene(self, note: str, hints: tuple[str, ...]) -> Scene:
        noir, rouge = rules.rows(self.dealer.cards if self.dealer else ())
        lamps = self.config.lamps
        return Scene(
            game=self.game,
            pockets=self.config.roulette.pockets,
            cloth=self.config.cloth,
            lit=self.lit,
            boards=self.boards or (frozenset(),) * (lamps.boards if lamps else 0),
            status=self.status,
            recent=tuple(coup for coup in self.recent if coup.game == self.game),
            ball=self.wheel.ball() if self.wheel else None,
            noir=tuple(noir),
            rouge=tuple(rouge),
            note=note,
            hints=hints,
        )


@contextmanager
def running(make: Callable[[Path, ExitStack], Table]) -> Iterator[Table]:
    """A running table in a folder of its own, of which nothing is left afterwards."""
    with TemporaryDirectory(prefix="tapis-") as folder, ExitStack() as cleanup:
        table = make(Path(folder), cleanup)
        table.power_on()
        table.until(lambda: table.status, "the daemon to start")
        yield table


@contextmanager
def live_table(config: Config, seed: int, speed: float = 1) -> Iterator[LiveTable]:
    with running(lambda folder, cleanup: LiveTable(config, folder, seed, speed, cleanup)) as table:
        if speed > 1 and config.wheel and config.wheel.never_silent:
            # As the first thing on the port, a hurried spin would be taken for a backlog.
            table.pause(SETTLING)
        yield table
