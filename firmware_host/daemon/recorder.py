"""The flight recorder: every input, in files that each replay by themselves.

Lines are gathered in memory, and written in batches on a thread of their own with no fsync. That
spares the SD card and the loop, at the price of the last few seconds in a power cut.
"""

import logging
import os
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from firmware_host.config import Config
from firmware_host.controller.capture import encode_line, header_of
from firmware_host.controller.core import Controller
from firmware_host.files.durable import give_to_owner

FOLDER_NAME = "recordings"
BATCH_SECONDS = 10.0
BATCH_BYTES = 1 << 16
FILES_TO_THE_CAP = 16
MOST_FILES = 500
# If the disk hangs, recording stops rather than memory filling.
MOST_BATCHES = 32
RESERVE = 32 << 20
"""Bytes of the disk that are left to the journal, or an eighth of a smaller disk."""

log = logging.getLogger(__name__)


def recordings(state_dir: Path) -> list[Path]:
    """Oldest first. They are numbered, since the clock may have stepped between two of them."""
    return sorted((state_dir / FOLDER_NAME).glob("[0-9]" * 8 + ".jsonl"))


def _has_reserve(state_dir: Path) -> bool:
    disk = os.statvfs(state_dir)
    return disk.f_bavail * disk.f_frsize >= min(RESERVE, disk.f_blocks * disk.f_frsize // 8)


def give_up_space(state_dir: Path) -> bool:
    """Delete the oldest recordings until the journal has its reserve, and say whether any went."""
    deleted = False
    with suppress(OSError):
        for file in recordings(state_dir):
            if _has_reserve(state_dir):
                break
            file.unlink(missing_ok=True)
            deleted = True
    return deleted


class Recorder:
    def __init__(self, config: Config, controller: Controller) -> None:
        self.error: str | None = None
        self._controller = controller
        self._state_dir = config.state_dir
        self._cap = config.recorder.megabytes << 20
        self._batch = bytearray()
        self._file_size = 0
        self._batch_began = 0.0
        self._opens_file = False
        self._broken = False
        """Lines were lost, so nothing more may be added to the present file."""
        self._batches: SimpleQueue[tuple[bool, bytearray] | None] = SimpleQueue()
        self._thread = Thread(target=self._work, daemon=True)
        self._thread.start()
        self._begin_file()

    def record(self, line: bytes) -> None:
        """Add an input that the controller has just handled."""
        self._batch += line
        self._file_size += len(line)
        if self._file_size >= self._cap // FILES_TO_THE_CAP:
            self.flush()
            self._begin_file()
        elif len(self._batch) >= BATCH_BYTES:
            self.flush()

    def flush_if_due(self, now: float) -> None:
        if now - self._batch_began >= BATCH_SECONDS:
            self._batch_began = now
            self.flush()

    def flush(self) -> None:
        if self._batches.qsize() >= MOST_BATCHES:
            self._broken = True
        elif self._batch and (self._opens_file or not self._broken):
            self._batches.put((self._opens_file, self._batch))
        self._batch, self._opens_file = bytearray(), False
        if self._broken:
            self._begin_file()

    def close(self) -> None:
        self.flush()
        self._batches.put(None)
        self._thread.join(2)

    def _begin_file(self) -> None:
        self._batch = bytearray(encode_line(header_of(self._controller)))
        self._file_size, self._opens_file, self._broken = 0, True, False

    def _work(self) -> None:
        path = None
        while batch := self._batches.get():
            opens_file, data = batch
            try:
                if not _has_reserve(self._state_dir):
                    give_up_space(self._state_dir)
                    if not _has_reserve(self._state_dir):
                        raise OSError("the disk is nearly full, and the rest is for the journal")
                if opens_file:
                    path = self._make_room(len(data))
                if path:
                    # One that has been deleted is not made again, since it would have no header.
                    with path.open("xb" if opens_file else "r+b") as file:
                        file.seek(0, os.SEEK_END)
                        file.write(data)
                    self.error = None
            except OSError as error:
                if self.error is None:
                    log.warning("the flight recorder cannot write: %s", error)
                path, self.error, self._broken = None, str(error), True

    def _make_room(self, header_size: int) -> Path:
        """Delete the oldest files until a whole new one fits, and name it."""
        folder = self._state_dir / FOLDER_NAME
        folder.mkdir(exist_ok=True)
        # Whatever the umask, since a card table's recordings show what is left in the shoe.
        give_to_owner(folder, self._state_dir, 0o750)
        files = recordings(self._state_dir)
        total = header_size + self._cap // FILES_TO_THE_CAP
        for kept, file in enumerate(reversed(files), start=1):
            total += file.stat().st_size
            if total > self._cap or kept >= MOST_FILES:
                file.unlink()
        return folder / f"{int(files[-1].stem) + 1 if files else 1:08}.jsonl"
