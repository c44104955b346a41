"""The Pi: a shell round the real controller, as the daemon is, but with no thread and no clock."""

from collections.abc import Callable, Sequence
from math import inf
from operator import le
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from firmware_host.books.dry_run import try_correction
from firmware_host.books.lookups import looked_up, needs_journal
from firmware_host.client.control import COMMAND_SECONDS
from firmware_host.config import Config
from firmware_host.controller.core import Controller
from firmware_host.controller.effects import Answer, Outlets, Save, Send, Show
from firmware_host.controller.inputs import (
    CommandInput,
    Disk,
    Input,
    Link,
    Stall,
    Start,
    Stop,
    Tick,
)
from firmware_host.coup.commands import Command, Reply
from firmware_host.daemon.clock import local_clock
from firmware_host.daemon.lamp_output import LampOutput
from firmware_host.daemon.loop import STALL_SECONDS, UPKEEP_SECONDS
from firmware_host.daemon.requests import LATE
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader
from firmware_host.journal.writer import Writer
from sim.bench.hang import Hang
from sim.bench.recorder import Recorder
from sim.bench.trace import Boards, Trace
from sim.circuits import as_simulated
from sim.lamps import LampBoard

Frame = Boards

DISK_SECONDS = 0.005
GROUP = 50
"""How many saves share one transaction, for speed. All are written before any is read."""

FIRST_EVENING = 1_772_395_200.0
"""1 March 2026 at 20:00 UTC. The bench's wall clock starts here, so that runs are all alike."""


class Watcher:
    """Hears of each save and each change of the lamps, as it happens."""

    watched_seconds = 10.0
    """The effects' frames are slow to draw, so they are drawn only in so much of a wait's end."""

    def saved(self, entries: Sequence[Entry]) -> None:
        """These are in the journal. The controller has yet to hear so."""

    def shown(self, lit: frozenset[str], frames: list[Frame]) -> None:
        """The table meant to light `lit`, and the boards went through `frames`."""

    def drawn(self, frames: list[Frame]) -> None:
        """The effects have drawn a frame, in which the boards went through `frames`."""

    def started(self, frames: list[Frame]) -> None:
        """The lamps' driver has been opened, and nothing is meant to be lit."""

    def changed(self, boards: Frame) -> None:
        """The lamps now show this, whatever the cause."""


class Host:
    """Its methods take the bench's time. The controller's own clock starts at 0 at each boot."""

    def __init__(
        self, config: Config, folder: Path, clock: Callable[[], float], send: Callable[[Send], None]
    ) -> None:
        self.controller: Controller | None = None
        """None while the power is off."""
        self.watcher = Watcher()
        self.trace = Trace(clock)
        self._frames: list[Frame] = []
        self.board = LampBoard(None, self._on_frame, clock=clock, on_pin=self.trace.set_pin)
        self.recorder = Recorder()
        self.disk_seconds = DISK_SECONDS
        self.disk_full = False
        self.saving: Save | None = None
        self.lost_entries = False
        """The power last went with something unsaved."""
        self.reply: Reply | None = None
        """The answer to the last command, once it has come."""
        self.epoch = FIRST_EVENING
        self.unwatched_until = 0.0
        self._folder = folder
        self.config, self._now = config, clock
        self._outlets = Outlets(show=self._show, save=self._save, answer=self._answer, send=send)
        self._lamps: LampOutput | None = None
        self._lit: frozenset[str] = frozenset()
        self._links: list[str | None] = []
        """What the lamps have reported of themselves, and the controller has yet to hear."""
        self._hang: Hang | None = None
        self._writer = Writer(folder, durable=False)
        self._unwritten: list[Save] = []
        self._booted = self._uptime = 0.0
        self._upkeeps = 0
        self._saved_at = self._deadline = self._upkeep_at = inf

    def boot(self, now: float) -> None:
        lamps = self.config.lamps and as_simulated(self.config.lamps)
        self.board.power_up(lamps)
        self.look_at_lamps()
        held = self.board.boards
        self._frames.clear()
        self._lamps = LampOutput(lamps, self.board, self._links.append)
        self._upkeeps = 0
        self._upkeep(now)
        # Only lamps that come on now are judged, and not those that were held from before.
        self._frames = [frame for frame in self._frames if not all(map(le, frame, held))]
        self.watcher.started(self._take_frames())
        with self.journal() as journal:
            self.controller = Controller(self.config, journal.checkpoint())
        self._booted, self._uptime = now, 0.0
        self.recorder.begin(self.controller)
        self.hear(now, local_clock, self.epoch + now)
        self.hear(now, Start)

    def stop(self, now: float) -> None:
        """As on SIGTERM. A hung table does not act on that, and is killed."""
        if self._lamps and not self._hang:
            lamps, self._lamps = self._lamps, None
            lamps.close()
            self.hear(now, Stop)
            while self.saving:
                self._finish_save(now)
        self.cut_power(now)

    def cut_power(self, now: float) -> None:
        """A save that is more than half done has landed, though the controller never hears so."""
        if self.saving and self._saved_at - now < self.disk_seconds / 2:
            self._commit(self.saving)
        if self.controller:
            self.lost_entries = bool(self.controller.state.saves.unsaved)
        self.close()
        self._lit = frozenset()
        self.board.close()
        self.look_at_lamps()

    def hang(self, now: float, seconds: float) -> None:
        if self._hang:
            self._hang.until = max(self._hang.until, now + seconds)
        elif self.controller:
            self._hang = Hang(self._clock(now), now + seconds)
            self._deadline = self._upkeep_at = inf

    def look_at_lamps(self) -> None:
        """Record any change. With no [lamps], the screen counts as one board."""
        boards = self.board.boards or (self._lit,)
        if boards != self.trace.boards:
            self.trace.set_lamps(boards)
            self.watcher.changed(boards)

    def close(self) -> None:
        self.controller = self.saving = self._lamps = self._hang = None
        self._saved_at = self._deadline = self._upkeep_at = inf
        self._links.clear()
        self._write()
        self._writer.close()

    def journal(self) -> Reader:
        self._write()
        return Reader(self._folder)

    def due(self) -> float:
        loop_due = self._hang.until if self._hang else self._frame_due()
        tick_due = self._deadline + self._booted
        return min(tick_due, self._saved_at, self._upkeep_at, loop_due, self.board.dark_at)

    def work(self, now: float) -> None:
        """Do the one thing that is due."""
        if self._deadline + self._booted <= now:
            self._uptime = max(self._uptime, self._deadline)  # whatever the sum was rounded to
            self.hear(now, Tick)
        elif self._saved_at <= now:
            self._finish_save(now)
        elif self._upkeep_at <= now:
            self._upkeep(now)
            self._hear_lamps(now)
        elif self._frame_due() <= now:
            self._draw_frame(now)
        elif self._hang and self._hang.until <= now:
            self._wake(self._hang, now)
        else:
            self.board.time_out()
            self.look_at_lamps()

    def try_out(self, correction: Command) -> Reply:
        """Work a correction out without saving it, as --dry-run does."""
        self._write()
        table = replace(self.config.table, state_dir=str(self._folder))
        return try_correction(replace(self.config, table=table), correction)

    def order(self, now: float, command: Command) -> None:
        self.reply = None
        if self._hang and self._hang.until > now + COMMAND_SECONDS:
            self.reply = Reply(False, LATE, "late")
            return
        order = CommandInput.of(command, self._clock(now), ticket=0)
        if needs_journal(command) and self.controller:
            with self.journal() as journal:
                order = looked_up(order, journal, self.controller.state, self.config)
        self._feed(order, now)

    def hear(self, now: float, kind: Callable[..., Input], *fields: Any) -> None:
        """Feed the controller an input of this kind, if it has power."""
        self._feed(kind(self._clock(now), *fields), now)

    def _clock(self, now: float) -> float:
        if now - self._booted > self._uptime:
            self._uptime = now - self._booted
        return self._uptime

    def _feed(self, line: Input, now: float) -> None:
        controller = self.controller
        if controller is None:
            return
        if self._hang:
            self._hang.keep(line)
            return
        self.recorder.record(line, controller)
        changes = controller.changes
        effects = controller.handle(line)
        self._deadline = controller.next_deadline()
        if not effects and controller.changes == changes:  # as for most lines and edges
            return
        self._outlets.carry_out(effects)
        if self._lamps:
            self._lamps.follow(controller, now)  # the phase may have changed alone
            self.look_at_lamps()
        self._hear_lamps(now)

    def _wake(self, hang: Hang, now: float) -> None:
        self._hang, self._upkeep_at = None, now
        woke = self._clock(now)
        if woke - hang.since >= STALL_SECONDS:
            self._feed(Stall(hang.since, woke), now)
        for line in hang.hand_over(woke):
            self._feed(line, now)
        self.hear(now, Tick)

    def _upkeep(self, now: float) -> None:
        """The lamps' share of the daemon's own upkeep."""
        assert self._lamps
        self._upkeep_at = now + UPKEEP_SECONDS if self.config.lamps else inf
        self._upkeeps += 1
        self._lamps.beat()
        if self._upkeeps % 2 == 0:
            self._lamps.refresh()
        self.look_at_lamps()

    def _save(self, save: Save) -> None:
        self.saving, self._saved_at = save, self._now() + self.disk_seconds

    def _answer(self, answer: Answer) -> None:
        self.reply = answer.reply

    def _show(self, show: Show) -> None:
        if self._lamps and self.controller:
            self._lit = lit = show.lit
            self._lamps.follow(self.controller, self._now())
            self.look_at_lamps()
            self.watcher.shown(lit, self._take_frames())

    def _frame_due(self) -> float:
        """When the effects' next frame is drawn."""
        if self._hang or not self._lamps or not self.watcher.watched_seconds:
            return inf
        return max(self._lamps.due(), self.unwatched_until)

    def _draw_frame(self, now: float) -> None:
        assert self._lamps
        self._lamps.advance(now)
        self.look_at_lamps()
        self.watcher.drawn(self._take_frames())
        self._hear_lamps(now)

    def _hear_lamps(self, now: float) -> None:
        while self._links:
            self.hear(now, Link, "lamps", self._links.pop(0))

    def _on_frame(self) -> None:
        self._frames.append(self.board.boards)

    def _take_frames(self) -> list[Frame]:
        frames, self._frames = self._frames, []
        return [*frames, self.board.boards]

    def _finish_save(self, now: float) -> None:
        assert self.saving
        save, self.saving, self._saved_at = self.saving, None, inf
        self.hear(now, Disk, self._commit(save))

    def _commit(self, save: Save) -> str | None:
        """Returns the error, if the disk refuses it."""
        if self.disk_full:
            return "the journal cannot be written (database or disk is full)"
        self._unwritten.append(save)
        if len(self._unwritten) >= GROUP:
            self._write()
        self.watcher.saved(save.entries)
        return None

    def _write(self) -> None:
        saves, self._unwritten = self._unwritten, []
        if saves:
            entries = [entry for save in saves for entry in save.entries]
            try:
                self._writer.append(entries, saves[-1].checkpoint)
            except Problem as problem:
                raise Problem(f"{problem}. Make room, or set TMPDIR to another disk.") from None
