"""Has a backup made whenever the books change or the day turns, and never holds up the loop."""

import logging
import os
import sys
import time
from contextlib import suppress
from math import inf
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from typing import Literal

import msgspec

from firmware_host.books.gaming_day import gaming_date
from firmware_host.config import Config
from firmware_host.controller.effects import Save
from firmware_host.coup.faults import Fault
from firmware_host.files.mounts import same_disk
from firmware_host.journal.entries import Entry

FOLDER_NAME = "backups"
PATTERN = "tapis-backup-*.zip"

LOOK_SECONDS = 2.0
START_SECONDS = 5.0
"""How long after a start to wait before looking for a missed backup."""
RETRY_SECONDS = 600.0
LONGEST_SECONDS = 3600.0
STOP_SECONDS = 10.0

_CHANGE_THE_BOOKS = ("close", "bank", "vouch", "correct", "clock")

log = logging.getLogger(__name__)


def own_backup_folder(config: Config) -> Path:
    return config.state_dir / FOLDER_NAME


def backup_folder(config: Config) -> Path:
    named = config.backup and config.backup.folder
    return Path(named) if named else own_backup_folder(config)


def calls_for_backup(entry: Entry) -> bool:
    """Whether it ends a sitting, or changes what a sheet says of one."""
    command = entry.command
    return bool(command and command.command in _CHANGE_THE_BOOKS and not entry.practice)


class AutomaticBackups:
    """A thread watches the folder, whose disk may hang, and a process does the heavy work.

    That process judges from the journal and the folder whether a backup is due, so one that a power
    cut has prevented is made at the next start. If a named folder fails, the table's own is used.
    """

    def __init__(self, config: Config, config_path: Path) -> None:
        self._error: str | None = None
        self._damage = ""
        self._on_card = False
        self._folder, self._own = backup_folder(config), own_backup_folder(config)
        self._day_starts = config.table.day_starts
        self._settings = msgspec.json.encode(Config(table=config.table))
        # With -P, no module is taken from the folder in which the daemon was started.
        self._command = [sys.executable, "-P", "-m", "firmware_host.backup.automatic"]
        self._command.append(str(config_path.absolute()))
        self._awaited: int | None = None
        """An entry that calls for a backup, once it is saved."""

        self._requests: SimpleQueue[Literal["back up", "stop"]] = SimpleQueue()
        self._process: Popen[bytes] | None = None
        self._thread = Thread(target=self._work, daemon=True)

    def warnings(self) -> list[Fault]:
        details = {
            "backup": self._error,
            "backup-on-card": self._on_card and f"{self._folder} is on the journal's own disk",
            "journal-damaged": self._damage,
        }
        return [Fault(code, detail) for code, detail in details.items() if detail]

    def saving(self, save: Save) -> None:
        if any(map(calls_for_backup, save.entries)):
            self._awaited = save.checkpoint.entry

    def saved(self, entry: int) -> None:
        # Not before the first save, which needs the journal to itself.
        if not self._thread.ident:
            self._thread.start()
        if self._awaited is not None and entry >= self._awaited:
            self._awaited = None
            self._requests.put("back up")

    def close(self) -> None:
        """A table is often switched off as soon as it is closed, so its backup is waited for."""
        self._requests.put("stop")
        if self._thread.ident:
            self._thread.join(STOP_SECONDS)
        if self._process:
            self._process.terminate()

    def _work(self) -> None:
        day = gaming_date(time.time(), self._day_starts)
        try_at = fall_back_at = time.monotonic() + START_SECONDS
        while True:
            if unusable := _why_unusable(self._folder):
                self._report(unusable)
                try_at = 0  # a disk that has come back may be a different one, so check at once
            elif time.monotonic() >= try_at:
                self._report(self._back_up(self._folder))
                try_at = time.monotonic() + RETRY_SECONDS if self._error else inf
            if time.monotonic() >= fall_back_at:
                fall_back_at = inf
                if self._error and self._folder != self._own and not _why_unusable(self._own):
                    self._back_up(self._own)
            self._on_card = _has_backups_on_disk_of(self._folder, self._own.parent)

            request = None
            with suppress(Empty):
                request = self._requests.get(timeout=LOOK_SECONDS)
            if request == "stop":
                return
            today = gaming_date(time.time(), self._day_starts)
            if request or today != day:
                day, try_at, fall_back_at = today, 0, 0

    def _back_up(self, folder: Path) -> str | None:
        """Why it failed, if it did."""
        try:
            with Popen([*self._command, folder], stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
                self._process = process
                try:
                    made, said = process.communicate(self._settings, LONGEST_SECONDS)
                except TimeoutExpired:
                    process.terminate()
                    self._report(f"{folder} does not answer")
                    return self._error
        except OSError as error:
            return f"it cannot be started ({error.strerror})"
        if process.returncode:
            last = said.decode(errors="replace").strip().rpartition("\n")[2]
            return last.rstrip(".") or "it was interrupted"
        if made:
            path, _, self._damage = made.decode(errors="replace").strip().partition("\n")
            log.info("Backed up to %s", path)
        return None

    def _report(self, error: str | None) -> None:
        if error and error != self._error:
            log.warning("backup: %s", error)
        self._error = error


def _why_unusable(folder: Path) -> str | None:
    """Its parents are never made, since they may be a disk that is not mounted."""
    with suppress(OSError):
        folder.mkdir(mode=0o750)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path's own can raise)
        return f"there is no folder {folder}"
    return None if os.access(folder, os.W_OK | os.X_OK) else f"{folder} cannot be written"


def _has_backups_on_disk_of(folder: Path, state_dir: Path) -> bool:
    with suppress(OSError):
        return same_disk(folder, state_dir) and any(folder.glob(PATTERN))
    return False
