"""The daemon's process: its signals, and its restarts for new settings."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from time import monotonic

from msgspec.structs import replace

from firmware_host.client.protocol import PAUSE_FILE
from firmware_host.client.state_folder import own_folder
from firmware_host.config import Config
from firmware_host.daemon.lamp_output import HazardWatch
from firmware_host.daemon.loop import Daemon
from firmware_host.daemon.notify import notify
from firmware_host.daemon.reloading import Restart
from firmware_host.files.locks import is_locked
from hardware.board import Board
from hardware.lamps.lock import lock_lamps
from hardware.no_board import NoBoard
from hardware.pi import PiBoard

PAUSE_SECONDS = 0.1

log = logging.getLogger(__name__)

Simulation = Callable[[Config], tuple[Board, Config]]
"""Gives the simulator's board for a table, and the drivers to open in place of the table's."""


def run(
    config: Config, config_path: Path | None = None, simulation: Simulation | None = None
) -> None:
    """Drive the table until SIGTERM or SIGINT. `config_path` is the file to back up and reload.

    A restart for new settings happens within the process, so it needs no service manager.
    """
    stop: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda received, _: stop.append(received))
    start: Restart | None = Restart(config)
    pause = config.state_dir / PAUSE_FILE
    while start and not stop:
        with own_folder(config.state_dir):
            while start and not (stop or is_locked(pause)):
                start = _run_once(start, config_path, simulation, stop)
        while start and not stop and is_locked(pause):
            notify("WATCHDOG=1")
            time.sleep(PAUSE_SECONDS)


def _run_once(
    start: Restart, config_path: Path | None, simulation: Simulation | None, stop: list[int]
) -> Restart | None:
    """Gives the start that is to follow, if any."""
    with ExitStack() as cleanup:
        try:
            daemon = _started(start, config_path, simulation, cleanup)
        except Exception as error:
            if not start.fall_back:
                raise
            log.warning("the table goes on with its old settings: %s", error)
            refused = f"The table could not start: {error}"
            return Restart(start.fall_back, refused=refused, clock_is_sure=start.clock_is_sure)
        while not (stop or daemon.reloader.restart_is_due(monotonic())):
            daemon.turn()
        notify("STOPPING=1" if stop else "WATCHDOG=1")
        daemon.stop()
        restart = daemon.reloader.restart
        return restart and replace(restart, clock_is_sure=daemon.clock.is_sure)


def _started(
    start: Restart, config_path: Path | None, simulation: Simulation | None, cleanup: ExitStack
) -> Daemon:
    config = wired = start.config
    if simulation:
        board, wired = simulation(config)
    else:
        board = PiBoard() if config.claims() else NoBoard()
        cleanup.enter_context(lock_lamps(config.lamps, board))
    cleanup.callback(board.close)
    daemon = Daemon(start, config_path, board, cleanup, wired)
    if config.lamps and not simulation:
        cleanup.callback(HazardWatch(config.lamps, daemon.on_hazards).close)
    signal.set_wakeup_fd(daemon.calls.wakeup_fd, warn_on_full_buffer=False)
    signal.signal(signal.SIGHUP, lambda *_: daemon.calls.post(daemon.reloader.reload))
    daemon.start(start.by)
    return daemon
