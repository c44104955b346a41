"""The bench's verbs. These are offered as stable, and docs/bench.md describes each."""

from collections.abc import Callable, Iterable
from datetime import datetime
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self, TypeVar, get_args

from msgspec.structs import astuple

from firmware_host.config import Config
from firmware_host.config.drivers import import_drivers
from firmware_host.controller.reporting import status_of
from firmware_host.controller.status import Status
from firmware_host.coup.commands import COMMANDS, Command, Reply
from firmware_host.coup.record import Coup
from firmware_host.coup.table import PHASES
from firmware_host.daemon.clock import local_clock
from firmware_host.errors import BadInput, Problem
from firmware_host.journal.entries import timestamp
from firmware_host.replay.recordings import Window
from firmware_host.rules.notation import parse_card, parse_pocket
from sim import rules
from sim.bench import parts, playback
from sim.bench.expectations import Expectation, Unmet, names
from sim.bench.host import DISK_SECONDS
from sim.bench.parts import Device, Jam, check
from sim.bench.rig import Rig
from sim.bench.tables import (
    Sections,
    configure,
    converted,
    example_or_path,
    reconfigured,
    settings_of,
)
from sim.bench.timeline import Timeline, in_order
from sim.bench.trace import LampChange
from sim.bench.wheels import Cammegh, Optical
from sim.keyboards import Habit, Keypad
from sim.line import Damage, Line
from sim.shoe import Framing, Misread, Scanner
from sim.wheel import CammeghWheel, Pace, Spin

TIMEOUT = 300.0
"""Seconds for which a phase or an answer is awaited."""

TO_NOTICE = 2.5
"""Seconds in which any wheel says twice that a spin is over."""

_Kind = TypeVar("_Kind")


class _Given(Command, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A command in which a misspelt detail is a mistake."""


class _Answer(Reply, frozen=True):
    def __bool__(self) -> bool:
        """So that `assert table.give(...)` fails if the command is refused."""
        return self.ok


class Bench:
    """A table with a new journal, switched on. Time passes only in the verbs that take it."""

    def __init__(
        self,
        base: str | Path | Config = "roulette",
        /,
        *,
        seed: int | str = 0,
        bare_line: bool = True,
        **changes: Sections | None,
    ) -> None:
        import_drivers(changes)  # the caller's own program names them
        self.config = configure(settings_of(example_or_path(base)), changes, Path.cwd())
        self._folder = TemporaryDirectory(prefix="tapis-bench-")
        self.rig = rig = Rig(self.config, Path(self._folder.name), seed, bare_line=bare_line)
        """Internal: the soak reaches through it."""
        self._host = rig.host
        self._timeline = rig.host.watcher = Timeline(lambda: rig.now)
        self._pins = parts.pins(self.config)
        self._spin = Spin(-inf, None, -inf, -inf, None)
        rig.boot()
        self.wait(1.25)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._host.close()
        self._folder.cleanup()

    # What there is to see

    @property
    def now(self) -> float:
        return self.rig.now

    @property
    def boards(self) -> tuple[frozenset[str], ...]:
        """The lamps that are lit on each board. With no [lamps], the screen counts as one."""
        return self._host.trace.boards

    @property
    def lit(self) -> frozenset[str]:
        return frozenset().union(*self.boards)

    @property
    def frames(self) -> list[LampChange]:
        """The latest changes of the lamps, oldest first: each a time, and the names then lit."""
        return list(self._host.trace.frames)

    @property
    def pins(self) -> dict[int, int]:
        """The level of each input and output, by its BCM number. SPI's are in `spi`."""
        return dict(sorted(self._host.trace.levels.items()))

    @property
    def spi(self) -> bytes:
        """The bytes of the last transfer, if there has been one."""
        return self._host.board.last_spi

    @property
    def status(self) -> Status:
        if self._host.controller is None:
            raise Problem("The table has no power, and so no status. Restore it first.")
        return status_of(self._host.controller)

    def history(self) -> list[Coup]:
        with self._host.journal() as journal:
            return list(journal.coups())

    def timeline(self) -> str:
        return str(self._timeline)

    def save_capture(self, path: Path | str) -> None:
        self._host.recorder.save(Path(path))

    def save_vcd(self, path: Path | str) -> None:
        """Write the pins and the lamps over time, for PulseView or GTKWave."""
        self._host.trace.save_vcd(Path(path), in_order(parts.visible(self.config)))

    def expect(self, **expected: Any) -> None:
        """Raise `Unmet`, an AssertionError, unless all of this is so."""
        __tracebackhide__ = True
        expectation = Expectation.of(expected)
        unmet = [
            *expectation.of_lamps(self.boards, parts.visible(self.config)),
            *expectation.of_status(self.status if self._host.controller else None),
        ]
        if unmet:
            raise Unmet("\n".join(unmet), self.timeline())

    # Play

    def wait(self, seconds: float) -> None:
        self.rig.run(self.now + _checked(seconds))

    def wait_for(self, phase: str, timeout: float = TIMEOUT) -> None:
        __tracebackhide__ = True
        check(phase, PHASES, "phase")
        if not self.rig.run(self.now + _checked(timeout), lambda: self._phase() == phase):
            what = f'expected the phase "{phase}" within {timeout:g} s, saw "{self._phase()}"'
            raise Unmet(what, self.timeline())

    def later(self, seconds: float, action: Callable[[], object]) -> None:
        """Have something happen in the middle of a later verb. It must itself take no time."""
        self.rig.at(self.now + _checked(seconds), action)

    def launch(self, pocket: str | int | None = None, *, mishap: str | None = None) -> str:
        """Once the last spin is over, throw the ball, and return the pocket it is bound for."""
        parts.check_playable(self.config, "wheel")
        if mishap:
            check(mishap, parts.mishaps(self.config), "mishap")
        count = self.config.roulette.pockets
        chosen = self.rig.rng.choice(rules.pockets(count)) if pocket in (None, "any") else pocket
        pocket = parse_pocket(str(chosen), count)
        self.rig.run(self._spin.end + TO_NOTICE)
        self._timeline.note(f"a ball is thrown for {pocket}" + (f": {mishap}" if mishap else ""))
        self._spin = self.rig.throw(pocket, mishap, Pace(result=3))
        return pocket

    def spin(self, pocket: str | int | None = None, *, mishap: str | None = None) -> str:
        """Launch, and wait until the ball is at rest and the table has had its say."""
        pocket = self.launch(pocket, mishap=mishap)
        over = self._spin.end + TO_NOTICE
        self.rig.run(self._spin.rest if self._spin.pocket else over)
        self.rig.run(over, lambda: self._phase() not in ("spinning", "no-more-bets"))
        self.wait(4 * DISK_SECONDS)  # for the saves that follow
        return pocket

    def deal(
        self, cards: str | Iterable[str] | None = None, *, misread: Misread | None = None
    ) -> list[str]:
        """Draw these cards, or else a whole coup as the shoe has it, and return them."""
        parts.check_playable(self.config, "shoe")
        if misread:
            check(misread, get_args(Misread), "misread")
        reader, shoe = self.rig.reader, self.rig.shoe
        assert reader
        if cards is None or cards == "any":
            drawn = shoe.draw_coup()
        else:
            named = names(cards if isinstance(cards, str) else tuple(cards))
            drawn = [shoe.draw(card) for card in list(map(parse_card, named))]
        for card in drawn:
            self._timeline.note(f"{card} is drawn" + (f": {misread}" if misread else ""))
            reader.show(card, self.now, misread)
            self.wait(reader.card_seconds)
        return drawn

    def give(self, command: str, value: str | int | None = None, **details: Any) -> Reply:
        """Give a command, with the keywords of the command line. A refusal is false."""
        check(command, COMMANDS, "command")
        bank, dry_run = details.pop("bank", None), details.pop("dry_run", False)
        if "entry" in details:
            details["amend"] = details.pop("entry")
        if bank is not None:
            if "bank" not in COMMANDS[command].arguments or value is not None:
                raise BadInput('only "open" and "close" take a "bank", in place of a "value".')
            value = str(bank)
        if dry_run and command != "correct":
            raise BadInput('only "correct" has a dry run. Take "dry_run" out.')
        order = converted({"command": command, "value": value, **details}, _Given, "command")
        host = self._host
        if dry_run:
            return _Answer(*astuple(host.try_out(order)))
        self._timeline.note(
            f"the croupier gives {command}" + ("" if value is None else f" {value}")
        )
        host.order(self.now, order)
        self.rig.run(self.now + TIMEOUT, lambda: host.reply is not None or not host.controller)
        reply = _Answer(*astuple(host.reply or Reply(False, "The table did not answer.")))
        if command == "new-shoe" and reply:
            self.rig.shoe.shuffle()
        return reply

    def press(self, button: str, *, seconds: float | None = None, bounces: int = 0) -> None:
        """Press and let go, for as long as the button needs unless told otherwise."""
        check(button, self.config.buttons, "button")
        wire = self._pins[button]
        held = _checked((2.0 if button == "void" else 0.1) if seconds is None else seconds)
        self._timeline.note(f"{button} is pressed")
        for down, stays in ((True, held), (False, 0.2)):
            level = int(down == (wire.active == "high"))
            for flip in range(2 * bounces):
                self.rig.drive(wire.pin, level ^ flip % 2)
                self.wait(0.0005)
            self.rig.drive(wire.pin, level)
            self.wait(stays)
        if button == "new-shoe":
            self.rig.shoe.shuffle()

    def type_keys(self, keys: str, *, seconds: float | None = None) -> None:
        """Press these keys of the keypad in turn, each for `seconds`. = is Enter, < Backspace."""
        keypad = self._simulated(self.rig.keypad, Keypad, "keypad", f"is given {keys}")
        self.rig.run(keypad.type(keys, self.now, 0.08 if seconds is None else _checked(seconds)))

    def play(
        self,
        capture: Path | str,
        *,
        since: datetime | str | None = None,
        until: datetime | str | None = None,
        coup: int | None = None,
        commands: bool = True,
    ) -> None:
        """Hear a capture or a bundle, or a stretch of one, in place of the bench's own devices."""
        self._timeline.note(f"{Path(capture).name} is played")
        window = Window(_stamp(since) if since else "", _stamp(until) if until else "~", coup)
        playback.play(self.rig, Path(capture), window, commands=commands)

    # Faults. None of these takes any time.

    def unplug(self, device: Device) -> None:
        self._line(device, "is unplugged")
        self.rig.plug(device, False)

    def plug(self, device: Device) -> None:
        self._line(device, "is plugged in")
        self.rig.plug(device, True)

    def silence(self, device: Device, seconds: float) -> None:
        self._line(device, f"goes unheard for {seconds:g} s").silence(self.now + _checked(seconds))

    def backlog(self, device: Device, seconds: float) -> None:
        self._line(device, f"is held back for {seconds:g} s").backlog(self.now + _checked(seconds))

    def damage(
        self, device: Device, kind: Damage, *, byte: int | None = None, bit: int | None = None
    ) -> None:
        check(kind, get_args(Damage), "kind of damage")
        self._line(device, f"has its next message spoilt: {kind}").damage(kind, byte, bit)

    def send(self, device: Device, data: bytes) -> None:
        """Put these bytes at the table's port, as if the device had sent them."""
        self._line(device, f"sends {data!r}")
        self.rig.deliver(device, data)

    def jam(self, part: str, how: Jam = "stuck") -> None:
        """Make a sensor or a button stay on, or if `dead`, stay off."""
        check(part, self._pins, "sensor or button")
        check(how, get_args(Jam), "way to jam")
        self._timeline.note(f"{part} is {how}")
        wire = self._pins[part]
        self.rig.jam(wire.pin, int((how == "stuck") == (wire.active == "high")))

    def break_lamp(self, lamp: str | int, how: Jam = "dead", *, board: int = 1) -> None:
        """Make the output that a lamp is on stay off, or if `stuck`, on."""
        check(str(lamp), parts.lamps(self.config), "lamp")
        check(how, get_args(Jam), "way to break")
        lamps = self._host.board
        check(str(board), [str(number + 1) for number in range(len(lamps.boards))], "board")
        self._timeline.note(f"lamp {lamp} is {how}")
        outputs = (at for at, place in lamps.places.items() if place == (board - 1, str(lamp)))
        lamps.break_outputs(lamps.broken | dict.fromkeys(outputs, how == "stuck"))
        self._host.look_at_lamps()

    def cut_chain(self, after: int) -> None:
        """Cut the lamps' data after so many chips or pixels. The rest keep what they show."""
        parts.check_cut(self.config, after)
        self._timeline.note(f"the lamps' chain is cut after {after}")
        self._host.board.cut(after)

    def hang(self, seconds: float) -> None:
        """Have the Pi stand still, with its pins as they are, and then carry on."""
        self._timeline.note(f"the Pi hangs for {_checked(seconds):g} s")
        self._host.hang(self.now, seconds)

    def set_baud(self, device: Device, baud: int) -> None:
        """Have the device talk at this speed, whatever the table is set to."""
        check(device, parts.with_baud(self.config), "serial device")
        if not 300 <= baud <= 4_000_000:
            raise BadInput(f"{baud} is no baud rate. Give one such as 9600.")
        self._timeline.note(f"the {device} talks at {baud} baud")
        self.rig.set_baud(device, baud)

    def swap_cables(self) -> None:
        """Exchange the wheel's plug and the shoe's, or put them back."""
        for device in ("wheel", "shoe"):
            check(device, parts.with_baud(self.config), "serial device")
        self._timeline.note("the wheel's cable and the shoe's are swapped")
        self.rig.swap_cables()

    def mend(self, part: str) -> None:
        """Free a sensor or a button, mend the lamps, or make the disk quick and roomy again."""
        check(part, parts.mendable(self.config), "part")
        self._timeline.note(f"{part} is mended")
        if part == "disk":
            self._host.disk_full, self._host.disk_seconds = False, DISK_SECONDS
        elif part == "lamps":
            self._host.board.break_outputs({})
            self._host.board.cut(None)
            self._host.look_at_lamps()
        else:
            self.rig.jam(self._pins[part].pin, None)

    def reuse_counter(self) -> None:
        """Have a Cammegh wheel give its next spin the counter of its last result."""
        self._simulated(self.rig.wheel, Cammegh, "counter", "comes round").sender.reuse_counter()

    def slip_magnet(self, degrees: float) -> None:
        """From the next spin on, have the magnet so far clockwise of its place. 0 puts it back."""
        if not -360 <= degrees <= 360:
            raise BadInput(f"{degrees} is no angle. Give degrees, from -360 to 360.")
        event = f"is {degrees:g} degrees out"
        self._simulated(self.rig.wheel, Optical, "magnet", event).rotor.slip = degrees

    def frame_scans(self, framing: Framing) -> None:
        """Change what the scanner puts round each code."""
        check(framing, get_args(Framing), "framing")
        event = f"frames its codes: {framing}"
        self._simulated(self.rig.reader, Scanner, "scanner", event).framing = framing

    def repeat_scans(self, seconds: float) -> None:
        """Have the scanner send each code again after so long. 0 stops that."""
        event = f"repeats after {_checked(seconds):g} s"
        self._simulated(self.rig.reader, Scanner, "scanner", event).resend_after(seconds)

    def keypad_habit(self, habit: Habit) -> None:
        """Change which keys the keypad sends for its digits."""
        check(habit, get_args(Habit), "habit")
        self._simulated(self.rig.keypad, Keypad, "keypad", f"sends its keys: {habit}").habit = habit

    def slow_disk(self, seconds: float) -> None:
        self._timeline.note(f"the disk takes {seconds:g} s to save")
        self._host.disk_seconds = _checked(seconds)

    def fill_disk(self) -> None:
        self._timeline.note("the disk is full")
        self._host.disk_full = True

    def step_clock(self, seconds: float) -> None:
        self._timeline.note(f"the wall clock steps by {seconds:g} s")
        self._host.epoch = min(max(self._host.epoch + seconds, 0), 1e10)
        self._host.hear(self.now, local_clock, self._host.epoch + self.now)

    def cut_power(self, part: str = "table") -> None:
        if wheel := self._switch(part, "loses power"):
            wheel.power_off(self.now)
        else:
            self._host.cut_power(self.now)

    def restore_power(self, part: str = "table") -> None:
        if wheel := self._switch(part, "has power"):
            if not wheel.powered:
                wheel.power_on(self.now)
        elif self._host.controller is None:
            self.rig.boot()

    def restart(self, **changes: Sections | None) -> None:
        """Stop the table cleanly, and start it again, with any changes to its settings."""
        self.config = reconfigured(self.config, changes) if changes else self.config
        self._timeline.note("the table is restarted" + " with new settings" * bool(changes))
        self._host.stop(self.now)
        self.rig.configure(self.config)
        self._pins = parts.pins(self.config)
        self.rig.boot()

    def _line(self, device: str, event: str) -> Line:
        check(device, self.rig.lines, "serial device")
        self._timeline.note(f"the {device} {event}")
        return self.rig.lines[device]

    def _simulated(self, device: object, kind: type[_Kind], part: str, event: str) -> _Kind:
        if not isinstance(device, kind):
            raise BadInput(f"this table has no {part}. Choose a table whose driver has one.")
        self._timeline.note(f"the {part} {event}")
        return device

    def _switch(self, part: str, event: str) -> CammeghWheel | None:
        check(part, parts.powered(self.config), "power switch for")
        self._timeline.note(f"the {part} {event}")
        wheel = self.rig.wheel and self.rig.wheel.sender
        return wheel if part == "wheel" and isinstance(wheel, CammeghWheel) else None

    def _phase(self) -> str:
        return self._host.controller.view().phase if self._host.controller else "off"


def _checked(seconds: float) -> float:
    if not 0 <= seconds < inf:
        raise BadInput(f"{seconds} is no length of time. Give seconds, from 0 up.")
    return seconds


def _stamp(when: datetime | str) -> str:
    try:
        moment = datetime.fromisoformat(when) if isinstance(when, str) else when
        return timestamp(moment.timestamp())
    except (ValueError, OverflowError):
        raise BadInput(f'"{when}" is no time. Give one such as 2026-03-01T21:00:00Z.') from None
