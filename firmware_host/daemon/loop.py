"""The daemon: one loop that turns the world into inputs, and effects back into the world."""

import logging
import os
import time
from bisect import bisect_left
from contextlib import ExitStack
from pathlib import Path
from selectors import DefaultSelector
from time import monotonic

from firmware_host import __version__
from firmware_host.config import Config
from firmware_host.controller.capture import encode_line
from firmware_host.controller.core import Controller
from firmware_host.controller.effects import Outlets, Save, Show
from firmware_host.controller.inputs import (
    Disk,
    Input,
    Link,
    Reload,
    Stall,
    Start,
    Stop,
    Tick,
)
from firmware_host.controller.reporting import status_of
from firmware_host.controller.status import LATENCY_BOUNDS, Service, Status
from firmware_host.coup.faults import Fault
from firmware_host.daemon.backups import AutomaticBackups
from firmware_host.daemon.call_queue import CallQueue
from firmware_host.daemon.clock import ClockWatch
from firmware_host.daemon.health import Health
from firmware_host.daemon.journal_writer import TIMEOUT, JournalWriter
from firmware_host.daemon.lamp_output import LampOutput
from firmware_host.daemon.notify import notify
from firmware_host.daemon.recorder import Recorder
from firmware_host.daemon.recovery import recover
from firmware_host.daemon.reloading import Reloader, Restart
from firmware_host.daemon.requests import RequestHandler
from firmware_host.daemon.sources import Sources
from firmware_host.journal.entries import timestamp
from hardware.board import Board
from hardware.errors import DeviceError
from hardware.faults import Hazard

UPKEEP_SECONDS = 0.5
STALL_SECONDS = 3.0
"""The loop turns twice a second, so after such a gap it has been frozen."""

log = logging.getLogger(__name__)


class Daemon:
    def __init__(
        self,
        start: Restart,
        config_path: Path | None,
        board: Board,
        cleanup: ExitStack,
        wired: Config,
    ) -> None:
        config = self._config = start.config
        self._board = board
        self._selector = cleanup.enter_context(DefaultSelector())
        self.calls = CallQueue(self._selector)
        # The lamps go dark first, so that nothing stale stays lit if the journal is refused.
        self._lamps = LampOutput(wired.lamps, board, self._on_lamps)
        cleanup.callback(self._lamps.close)

        self._controller = Controller(config, recover(config.state_dir), monotonic())
        self._writer = JournalWriter(config.state_dir, self.calls.post, self._on_disk)
        cleanup.callback(self._writer.close)
        self._backups = None
        if config_path:
            self._backups = AutomaticBackups(config, config_path)
            cleanup.callback(self._backups.close)
        self._recorder = Recorder(config, self._controller)
        cleanup.callback(self._recorder.close)
        self.reloader = Reloader(config_path, self._controller, self.calls, self._feed)
        self.reloader.refused = start.refused
        self._requests = RequestHandler(
            self._controller,
            self._selector,
            self._lamps,
            self._writer,
            self.calls,
            self.reloader,
            self._feed,
            self._status,
        )
        cleanup.callback(self._requests.server.close)
        self._sources = Sources(wired, self._selector, self.calls, self._feed)
        self._outlets = Outlets(
            show=self._show, save=self._save, answer=self._requests.answer, send=self._sources.send
        )
        self._service = Service(
            version=__version__,
            pid=os.getpid(),
            started=timestamp(time.time()),
            gpio=board.label or None,
            levels=self._sources.levels,
            latency_counts=[0] * (len(LATENCY_BOUNDS) + 1),
        )
        self._health = Health()
        self.clock = ClockWatch(self.calls, self._feed, sure=start.clock_is_sure)
        self._ready = False
        self._upkeep_at = self._caused_at = self._awake_at = monotonic()
        self._upkeeps = self._published = self._logged = 0

    def start(self, by: str | None = None) -> None:
        self.clock.check(self._controller.state)
        self._feed(Start(monotonic(), by))
        if loss := self._controller.state.table.loss:
            log.warning("journal-behind: %s", loss.text)  # since nothing is saved to tell of it
        for refusal in self._sources.watch_pins(self._board).values():
            raise DeviceError(refusal)
        self._sources.open_ports()

    def turn(self) -> None:
        self._wait(min(self._controller.next_deadline(), self._upkeep_at, self._lamps.due()))
        now = monotonic()
        self._note_stall(now)
        if self._controller.next_deadline() <= now:
            self._feed(Tick(now))
        if now >= self._upkeep_at:
            self._upkeep(now)
        elif now >= self._lamps.due():  # never two frames in a row, ahead of an input
            self._lamps.advance(now)
        if not self._ready and self._sources.tried:
            self._ready = True
            log.info("%s is ready", self._config.table.name)
            notify("READY=1")
        # The screens would compete with the writer for the processor. They hear within a second.
        saves = self._controller.state.saves
        lamps_first = saves.saving and saves.has_unsaved_coup
        if self._published != self._controller.changes and not lamps_first:
            self._publish()

    def stop(self) -> None:
        self._lamps.close()
        self._sources.close()
        self._feed(Stop(monotonic()))
        until = monotonic() + TIMEOUT
        while self._controller.state.saves.saving and monotonic() < until:
            self._wait(until)
        if unsaved := self._controller.state.saves.unsaved:
            log.error("%d entries could not be saved, and none was lit", len(unsaved))

    def on_hazards(self, hazards: list[Hazard]) -> None:
        """Any thread may call this."""
        self.calls.post(lambda: self._lamps.set_hazards(hazards))

    def _wait(self, until: float) -> None:
        for key, _ in self._selector.select(max(until - monotonic(), 0)):
            key.data()

    def _upkeep(self, now: float) -> None:
        self._upkeep_at = now + UPKEEP_SECONDS
        self._upkeeps += 1
        self._lamps.beat()
        self._requests.server.check()
        self._sources.check()
        if self._upkeeps % 2 == 0:
            self._lamps.refresh()  # so that a glitch on the wires heals
            self.clock.check(self._controller.state)
            if note := self._health.check_voltage(monotonic()):
                self._feed(note)
            self._recorder.flush_if_due(now)
            self._publish()
        notify("WATCHDOG=1")

    def _publish(self) -> None:
        self._published = self._controller.changes
        self._requests.publish()

    def _status(self) -> Status:
        warnings = []
        if self._recorder.error:
            warnings.append(Fault("recorder", self._recorder.error))
        if self._backups:
            warnings += self._backups.warnings()
        if self._service.gpio == "mock":
            warnings.append(Fault("mock-pins", "the pins are not real"))
        self._service.restart_waits = self.reloader.restart is not None
        self._service.refused = self.reloader.refused
        self._service.clock = round(monotonic(), 3)
        return status_of(self._controller, self._service, warnings)

    def _on_lamps(self, error: str | None) -> None:
        self.calls.post(lambda: self._feed(Link(monotonic(), "lamps", error)))

    def _on_disk(self, error: str | None) -> None:
        now = monotonic()
        slow = None if error else self._health.saved(now)
        self._feed(Disk(now, error))
        if slow:
            self._feed(slow)
        if self._backups:
            self._backups.saved(self._controller.state.saves.saved.entry)

    def _note_stall(self, now: float) -> None:
        asleep_at, self._awake_at = self._awake_at, max(now, self._awake_at)
        if now - asleep_at >= STALL_SECONDS:
            self._feed(Stall(asleep_at, now))

    def _feed(self, line: Input) -> None:
        self._note_stall(line.t)
        ends_coup = isinstance(line, Disk) and self._controller.state.saves.has_unsaved_coup
        effects = self._controller.handle(line)
        self._requests.end_test_if_open()
        if isinstance(line, Reload):
            self._lamps.adjust(line.applied_to_lamps)
        if effects and not isinstance(line, Disk):
            self._caused_at = line.t
        self._outlets.carry_out(effects)
        self._lamps.follow(self._controller, monotonic())  # the phase may have changed alone

        recorded = encode_line(line)
        self._requests.relay(recorded)
        self._recorder.record(recorded)
        if ends_coup:
            self._recorder.flush()  # so that a kill leaves no coup without its recording

    def _show(self, _: Show) -> None:
        self._lamps.follow(self._controller, monotonic())
        seconds = monotonic() - self._caused_at
        self._service.latency_counts[bisect_left(LATENCY_BOUNDS, seconds)] += 1
        self._service.latency_sum += seconds

    def _save(self, save: Save) -> None:
        self._writer.save(save)
        self._health.saving(save, monotonic())
        self._log(save)
        if self._backups:
            self._backups.saving(save)

    def _log(self, save: Save) -> None:
        """Faults go to the system's log too, since the journal may be the thing at fault."""
        for entry in save.entries:
            if entry.code and entry.entry > self._logged:
                log.warning("%s: %s", entry.code, entry.text)
        self._logged = save.checkpoint.entry
