"""The controller: inputs in, effects out. It has no I/O, no thread and no clock."""

import logging
from collections.abc import Callable
from functools import partial
from math import inf
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from firmware_host.config import Config
from firmware_host.controller import handlers
from firmware_host.controller.active_faults import ActiveFaults
from firmware_host.controller.effects import Answer, Effect, Send
from firmware_host.controller.inputs import (
    Clock,
    CommandInput,
    Disk,
    Event,
    Input,
    Link,
    Note,
    Reload,
    StaffChange,
    Stall,
    Start,
    Stop,
)
from firmware_host.controller.save_queue import SaveQueue
from firmware_host.controller.sensors import Sensors, link_fault
from firmware_host.controller.state import State
from firmware_host.controller.transaction import Setup, Transaction
from firmware_host.coup.commands import CommandName, Reply
from firmware_host.coup.game_change import with_configured_game
from firmware_host.coup.table import TIMERS, new_table
from firmware_host.coup.unattended import timed
from firmware_host.coup.view import View
from firmware_host.journal.entries import Checkpoint
from hardware.readings import Reading

LONG_GAP = 60.0
"""After so long with no input, a replay stops following a decoder that does nothing but poll."""
RESTART_SECONDS = 1.0
"""A decoder that has raised is not woken sooner, lest it raise for ever at one instant."""

_timers_of = attrgetter(*TIMERS)

log = logging.getLogger(__name__)


class Controller:
    def __init__(
        self, config: Config, checkpoint: Checkpoint | None = None, now: float = 0
    ) -> None:
        saved = checkpoint or Checkpoint(entry=0, table=new_table(config.table.game))
        if saved.table.new and not saved.version:  # it was begun by "staff" or "archive"
            saved = replace(saved, table=new_table(config.table.game))
        self._setup = Setup(config)
        self._sensors = Sensors(config, saved.bookmark)
        house = self._setup.house
        table = saved.table.after_restart(now, relight=config.table.relight)
        state = State(
            table=timed(with_configured_game(table, house), house, now),
            saves=SaveQueue(saved),
            faults=ActiveFaults(journalled=saved.faults),
            now=now,
        )
        self._set_state(state)
        self._input_at = now
        self.changes = 0
        """Rises whenever the status may have changed."""
        self.on_readings: Callable[[str, list[Reading]], list[Reading]] = lambda _, heard: heard
        """Is shown all that a device says, and returns what to act on."""

    @property
    def config(self) -> Config:
        return self._setup.config

    @property
    def state(self) -> State:
        """A frozen value, which only `handle` and `expire` replace."""
        return self._state

    def view(self) -> View:
        return self._state.view(self._setup.house)

    def commands(self) -> tuple[CommandName, ...]:
        return self._setup.commands(self._state)

    def by_hand(self) -> bool:
        return self._setup.by_hand(self._state)

    def gauges(self) -> dict[str, dict[str, float]]:
        return self._sensors.gauges()

    def snapshot(self) -> tuple[State, dict[str, Any]]:
        """The state and the decoders' memories: all that `restore` needs to carry on from here."""
        return self._state, self._sensors.memories()

    def restore(self, state: State, memories: dict[str, Any]) -> None:
        self._sensors.restore(memories)
        self._set_state(state)
        self._input_at = state.now

    def _set_state(self, state: State) -> None:
        timers = *_timers_of(state.table), state.saves.deadline, state.blink.due, state.wink.due
        self._state = state
        # Worked out once, since the deadline is asked for at every edge of a sensor.
        self._timer_due: float = min(filter(None, timers), default=inf)

    def next_deadline(self) -> float:
        """When to send a `Tick`, if nothing else comes first."""
        return max(min(self._sensors.deadline, self._timer_due), self._state.now)

    def handle(self, line: Input) -> list[Effect]:
        """Act on the deadlines that have passed, in order, and then on the input."""
        effects: list[Effect] = []
        while self.next_deadline() <= line.t:
            effects += self.expire(line.t)
        # What fell due during a stall happens at its end, which is when the lamps show it.
        now = self._input_at = max(
            line.until if isinstance(line, Stall) else line.t, self._state.now
        )
        if device := self._sensors.device_of(line):
            return effects + self._read(
                device, now, lambda: self._sensors.read(device, line, now), line
            )
        return effects + self._step(now, lambda tx: _dispatch(tx, line), line)

    def hear(self, device: str, readings: list[Reading], now: float) -> list[Effect]:
        """Act on readings, as if the device's decoder had given them."""
        return self._read(device, now, lambda: readings)

    def expire(self, next_input: float) -> list[Effect]:
        """Act on the next deadline alone."""
        now = self.next_deadline()
        device = self._sensors.device_due(now)
        if device is None:
            return self._step(now, handlers.on_timer)
        effects = self._read(device, now, lambda: self._sensors.expire(device, now))
        if now - self._input_at > LONG_GAP and all(isinstance(effect, Send) for effect in effects):
            self._sensors.postpone(device, next_input)
        return effects

    def _read(
        self,
        device: str,
        now: float,
        decode: Callable[[], list[Reading]],
        line: Input | None = None,
        act: Callable[[Transaction, str, Reading], None] = handlers.on_reading,
    ) -> list[Effect]:
        try:
            if readings := decode():
                readings = self.on_readings(device, readings)
        except Exception as error:
            return self._adopt(self._recover(now, error, line, device), changed=True)
        if not readings:  # as for most lines and edges
            self._state = replace(self._state, now=now)
            return []

        def work(tx: Transaction) -> None:
            for reading in readings:
                act(tx, device, reading)

        return self._step(now, work, line, device)

    def _step(
        self,
        now: float,
        work: Callable[[Transaction], None],
        line: Input | None = None,
        device: str | None = None,
    ) -> list[Effect]:
        """A step happens whole or not at all: nothing takes effect until all is worked out."""
        tx = Transaction(self._setup, self._state, now)
        try:
            work(tx)
            if changed := tx.has_changes:
                tx.finish(self._sensors.bookmark)
        except Exception as error:
            tx, changed = self._recover(now, error, line, device), True
        return self._adopt(tx, changed=changed)

    def _adopt(self, tx: Transaction, *, changed: bool) -> list[Effect]:
        now = tx.state.now
        self._setup = tx.setup
        self._set_state(tx.state)
        self.changes += changed
        if misread := tx.misread:
            correct = partial(self._sensors.corrected, *misread, now)
            return tx.effects + self._read("wheel", now, correct, act=handlers.on_corrected)
        return tx.effects

    def _recover(
        self, now: float, error: Exception, line: Input | None, device: str | None
    ) -> Transaction:
        """Go back to the old state, and hold. An error in this too ends the daemon, lamps out."""
        if "internal" not in self._state.faults:
            log.exception("an internal error; the table holds")
        tx = Transaction(self._setup, self._state, now)
        if device:
            self._sensors.restart(device, now)
            self._sensors.postpone(device, now + RESTART_SECONDS)
        handlers.on_error(tx, device, f"{error!r}, reading the {device}" if device else repr(error))
        # The disk and the ports report only once, so what they said must not be lost.
        match line:
            case Disk():
                handlers.on_disk(tx, line.error)
            case Link():
                handlers.on_reading(tx, line.device, link_fault(line))
            case CommandInput() | StaffChange() | Event() if line.ticket is not None:
                reply = Reply(False, f"An internal error, and the command was not taken: {error}")
                tx.effects.append(Answer(line.ticket, reply))
        tx.finish(self._sensors.bookmark)
        return tx


def _dispatch(tx: Transaction, line: Input) -> None:
    match line:
        case Disk():
            handlers.on_disk(tx, line.error)
        case CommandInput():
            handlers.on_command(tx, line.as_command(), line.ticket, line.found())
        case StaffChange():
            handlers.on_staff_change(tx, line)
        case Event():
            handlers.on_event(tx, line)
        case Note():
            tx.write("remark", line.text, code=line.code)
        case Clock():
            handlers.on_clock(tx, line)
        case Reload():
            handlers.on_reload(tx, line)
        case Stall():
            tx.fire("stalled")
        case Start():
            handlers.on_start(tx, line.by)
        case Stop():
            handlers.on_stop(tx)
