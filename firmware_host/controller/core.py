"""The controller: inputs in, effects out. It has no I/O, no thread and no clock."""

import logging
from hashlib import sha256
from math import inf
from typing import Any

import msgspec
from msgspec import Struct, field

from firmware_host import __version__
from firmware_host.config.schema import Config, device_for
from firmware_host.controller import messages
from firmware_host.controller.active_faults import ActiveFaults
from firmware_host.controller.effects import Answer, Effect, Send, Show
from firmware_host.controller.inputs import (
    Clock,
    CommandInput,
    Disk,
    Edge,
    Input,
    Link,
    ShoeBytes,
    Start,
    Stop,
    WheelBytes,
)
from firmware_host.controller.save_queue import HUNG_SECONDS, SaveQueue
from firmware_host.controller.sensors import Sensors
from firmware_host.coup.commands import Command, CommandName, Refused, Reply
from firmware_host.coup.machine import TRIGGERS, Sequences
from firmware_host.coup.record import Coup
from firmware_host.coup.step import Step
from firmware_host.coup.table import Table
from firmware_host.coup.view import View
from firmware_host.errors import Problem
from firmware_host.journal.entries import Checkpoint, Entry, Kind, timestamp
from hardware.decoder import Decoder
from hardware.readings import FaultCleared, FaultRaised, Poll, Pressed, Reading, Remark

log = logging.getLogger(__name__)


class Memory(Struct, kw_only=True):
    """With the decoders' memories, all that is needed to carry on from this instant."""

    table: Table
    # Recordings store these two under the names on the right.
    saves: SaveQueue = field(name="ledger")
    faults: ActiveFaults = field(name="troubles")
    now: float = 0.0
    epoch: float = 0.0
    """The wall clock's reading when the monotonic one was at zero."""


class Controller:
    def __init__(self, config: Config, checkpoint: Checkpoint | None = None) -> None:
        saved = checkpoint or Checkpoint(
            entry=0, table=Table(phase="betting", game=config.table.game)
        )
        self.config = config
        self.house = config.house()
        self.sensors = Sensors(config, saved.bookmark)
        self.memory = Memory(
            # A deadline from before the restart was set by a clock that has since been reset.
            table=msgspec.structs.replace(saved.table, deadline=None),
            saves=SaveQueue(saved),
            faults=ActiveFaults(journalled=saved.faults),
        )
        self.lit: frozenset[str] | None = None
        self.changes = 0
        """Rises whenever the status may have changed."""
        self._fingerprint = sha256(msgspec.json.encode(config)).hexdigest()[:16]
        self._sequences = Sequences()
        self._effects: list[Effect] = []
        self._stirred = False
        self._due: float | None = None

    def handle(self, line: Input) -> list[Effect]:
        self._effects = []
        while (due := self.next_deadline()) <= line.t:
            self._take(None, due)
        self._take(line, max(line.t, self.memory.now))
        return self._effects

    def next_deadline(self) -> float:
        """When to send a `Tick`, if nothing else comes first."""
        memory = self.memory
        if self._due is None:
            timers = memory.table.deadline or inf, memory.saves.deadline or inf
            self._due = min(self.sensors.deadline(), *timers)
        return max(self._due, memory.now)

    def view(self) -> View:
        memory = self.memory
        faults = memory.faults.faults(device_for(memory.table.game))
        return View(memory.table, memory.saves.saved.table, self.house, faults)

    def commands(self) -> tuple[CommandName, ...]:
        """The commands that fit now."""
        table = self.memory.table
        retry: tuple[CommandName, ...] = ("confirm",) if "disk" in self.memory.faults else ()
        if self.view().awaits_disk:
            return retry
        fitting = self._sequences[table.game].commands(table, self.house)
        return tuple(dict.fromkeys(fitting + retry))

    def _take(self, line: Input | None, now: float) -> None:
        self.memory.now, self._due = now, None
        try:
            self._expire() if line is None else self._dispatch(line)
        except Exception as error:
            log.exception("an internal error; the table holds")
            self._survive(error, line)
        if self._stirred:
            self._conclude()

    def _dispatch(self, line: Input) -> None:
        memory, decoders = self.memory, self.sensors.decoders
        match line:
            case WheelBytes() | ShoeBytes():
                device = "wheel" if isinstance(line, WheelBytes) else "shoe"
                if decoder := decoders.get(device):
                    self.hear(device, decoder.feed(line.bytes.encode("latin-1"), memory.now))
            case Edge():
                if device := self.sensors.device_on_pin.get(line.pin, ""):
                    take = decoders[device].start if line.initial else decoders[device].edge
                    self.hear(device, take(line.pin, line.level, line.at or memory.now))
            case Disk():
                self._disk(line.error)
            case CommandInput():
                self._obey(line.as_command(), line.ticket, line.history)
            case Link():
                self._link(line)
            case Clock():
                memory.epoch = line.wall - line.t
            case Start():
                self._start()
            case Stop():
                memory.saves.hurry()
                self._write("stop", "Stopped")

    def _expire(self) -> None:
        memory = self.memory
        for device, decoder in self.sensors.decoders.items():
            if decoder.deadline() <= memory.now:
                self.hear(device, decoder.expire(memory.now))
        if (memory.table.deadline or inf) <= memory.now:
            memory.table = msgspec.structs.replace(memory.table, deadline=None)
            self._fire("timeout")
        if (memory.saves.deadline or inf) <= memory.now:
            memory.saves.deadline = None
            self._stirred = True
            if memory.saves.saving:
                self._disk_fails(f"the disk has not answered for {HUNG_SECONDS:g} s")

    def _start(self) -> None:
        saved = self.memory.saves.saved
        self._write("start", "Started")
        if saved.version != __version__:
            self._write("version", f"Tapis {__version__}")
        if saved.configuration != self._fingerprint:
            settings = msgspec.to_builtins(self.config)
            self._write("configuration", f"Configuration {self._fingerprint}", settings=settings)
        self._fire("restart")
        if saved.table.game not in self.house.games:
            reason = "the device of the game before is gone"
            self._obey(Command(command="game", value=self.config.table.game, reason=reason))

    def hear(self, device: str, readings: list[Reading]) -> None:
        """Every reading passes here, so this is where the diagnostics listen in."""
        for reading in readings:
            in_play = device == device_for(self.memory.table.game)
            if type(reading) not in TRIGGERS:
                self._note(device, reading, in_play=in_play)
            elif in_play:
                self._fire(TRIGGERS[type(reading)], reading)

    def _note(self, device: str, reading: Reading, *, in_play: bool) -> None:
        """A reading that is not about the ball or a card."""
        troubles = self.memory.faults
        match reading:
            case Poll():
                self._effects.append(Send(device, reading.request))
            case Pressed():
                self._obey(msgspec.convert({"command": reading.button, "by": "button"}, Command))
            case FaultRaised() if troubles.begin(device, reading.code, reading.detail):
                self._stirred = True
                if in_play:
                    self._fire("sensor-lost")
            case FaultCleared():
                self._stirred |= troubles.mend(reading.code)
            case Remark() if in_play and troubles.may_remark(self.memory.now):
                self._write("remark", reading.text)

    def _link(self, link: Link) -> None:
        code = "lamps-output" if link.device == "lamps" else f"{link.device}-port"
        decoder = self.sensors.decoders.get(link.device) or Decoder()
        if link.error:
            decoder.interrupt()
            self.hear(link.device, [FaultRaised(code, link.error)])
        else:
            self.hear(link.device, [FaultCleared(code), *decoder.reconnect(self.memory.now)])

    def _disk(self, error: str | None) -> None:
        saves = self.memory.saves
        self._stirred = True
        if error:
            saves.failed(self.memory.now)
            self._disk_fails(error)
        else:
            self._effects += saves.succeeded()
            self.memory.faults.mend("disk")

    def _disk_fails(self, error: str) -> None:
        self._effects += self.memory.saves.apologise(error)
        self.memory.faults.begin("disk", "disk", error)

    def _obey(
        self, command: Command, ticket: int | None = None, history: tuple[Coup, ...] = ()
    ) -> None:
        saves = self.memory.saves
        try:
            closed = self._carry_out(command, history)
        except Problem as problem:
            if ticket is not None:
                self._effects.append(Answer(ticket, Reply(False, str(problem))))
            return
        saves.hurry()
        if ticket is not None:
            table = self.memory.table
            reply = Reply(True, messages.outcome(View(table, table, self.house, ()), closed))
            saves.waiting.append((saves.last_entry, Answer(ticket, reply)))
            if saves.is_hung:
                self._effects += saves.apologise("the disk does not answer")

    def _carry_out(self, command: Command, history: tuple[Coup, ...]) -> list[Coup]:
        table, view = self.memory.table, self.view()
        if not table.accepts(command):
            raise Refused("The table has moved on since that was sent. Look again, and repeat it.")
        if command.command == "correct":
            history = self.memory.saves.with_unsaved(history, command.coup or table.coups)
        step = None if view.awaits_disk else self._fire(command.command, command, history)
        if step:
            return step.closed
        if command.command == "confirm" and "disk" in self.memory.faults:
            self._write("command", "confirm", command=command)
            return []
        raise Refused(messages.refusal(command, view, self.commands()))

    def _fire(
        self, trigger: str, event: Command | Reading | None = None, history: tuple[Coup, ...] = ()
    ) -> Step | None:
        memory, before = self.memory, self.memory.table
        time = timestamp(memory.epoch + memory.now)
        step = Step(
            table=before, house=self.house, event=event, now=memory.now, time=time, history=history
        )
        if not self._sequences[before.game].fire(trigger, step):
            return None
        command = event if isinstance(event, Command) else None
        if not command and step.table.same_as(before):
            memory.table = step.table
            return step

        step.change(moves=before.moves + 1)
        memory.table = step.table
        self._write(
            "command" if command else "event", messages.describe(trigger, step), command=command
        )
        for coup in step.closed:
            self._write("coup", f"Coup {coup.coup}. {coup.summary()}", coup=coup)
            memory.faults.mend("internal")
        return step

    def _survive(self, error: Exception, line: Input | None) -> None:
        # A decoder may have been left halfway, with a deadline that would never move.
        self.sensors = Sensors(self.config, self.sensors.bookmark())
        if not self._fire("error"):
            self.hear("tapis", [FaultRaised("internal", f"{type(error).__name__}: {error}")])
        if isinstance(line, CommandInput) and line.ticket is not None:
            reply = Reply(False, f"An internal error, and the command was not taken: {error}")
            self._effects.append(Answer(line.ticket, reply))

    def _write(self, kind: Kind, text: str, **details: Any) -> None:
        memory = self.memory
        entry = Entry(
            entry=memory.saves.last_entry + 1,
            time=timestamp(memory.epoch + memory.now),
            kind=kind,
            text=text,
            phase=memory.table.phase,
            **details,
        )
        memory.saves.unsaved.append(entry)
        self._stirred = True

    def _conclude(self) -> None:
        """Bring the lamps and then the journal into line with what has just changed."""
        memory, view = self.memory, self.view()
        if (lit := view.lit()) != self.lit:
            self.lit = lit
            self._effects.append(Show(lit))
        if self.house.result_seconds and view.result and memory.table.deadline is None:
            self._fire("lit")
        for kind, fault in memory.faults.news(view.faults()):
            self._write(kind, fault.detail, code=fault.code)
        if memory.saves.is_due:
            self._effects.append(memory.saves.save(self._checkpoint(), memory.now))
        self._stirred = False
        self.changes += 1

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(
            entry=self.memory.saves.last_entry,
            table=self.memory.table,
            bookmark=self.sensors.bookmark(),
            version=__version__,
            configuration=self._fingerprint,
            faults=self.memory.faults.journalled,
        )
