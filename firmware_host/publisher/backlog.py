"""The entries that the broker has yet to acknowledge, read from the journal a page at a time."""

import logging
from collections import deque
from contextlib import suppress
from itertools import islice
from pathlib import Path
from time import time

from firmware_host.journal.entries import Entry
from firmware_host.journal.format import FILE_NAME, LOG_NAME, Damaged, chain
from firmware_host.journal.reader import PAGE, Reader
from firmware_host.publisher.cursor import BEGINNING, Cursor, Position
from firmware_host.publisher.messages import Report, fault_event

SETTLING_SECONDS = 2.0
_PUBLISHED = {b"coup", b"fault", b"mended"}

log = logging.getLogger(__name__)


class Backlog:
    def __init__(self, folder: Path, table: str, cursor: Cursor) -> None:
        self.waiting: deque[Report] = deque()
        self._folder, self._table, self._cursor = folder, table, cursor
        self._read = cursor.last

    def acknowledge(self) -> None:
        """The broker has the first of those that are waiting."""
        report = self.waiting.popleft()
        self._cursor.move(Position(report.entry, report.hash))

    def file_stamps(self) -> list[object]:
        """A value that changes when the journal may have. Opening it to look could mean a write."""
        file_stamps: list[object] = []
        for name in (FILE_NAME, LOG_NAME):
            with suppress(OSError):
                file = (self._folder / name).stat()
                # A commit is written a little before it can be read, so each gets a second look.
                file_stamps += file.st_ino, file.st_mtime, time() - file.st_mtime > SETTLING_SECONDS
        return file_stamps

    def refill(self) -> bool:
        """Read on, unless some are still waiting, and say whether there may be more.

        After a `Problem`, the sound entries before the damage are waiting.
        """
        if self.waiting:
            return True
        with Reader(self._folder) as journal:
            head, _ = journal.head()
            if head and not _holds(journal, self._read):
                self._rewind(journal)
            for number, kind, _, body, digest in islice(journal.rows(self._read.entry), PAGE):
                before = bytes.fromhex(self._read.hash)
                if not isinstance(body, bytes) or digest != chain(before, body):
                    raise Damaged(
                        journal.path, f"entry {self._read.entry + 1} is missing or altered"
                    )
                position = Position(number, digest.hex())
                if kind in _PUBLISHED:
                    self.waiting.append(self._report(journal.decode(body, Entry), position))
                self._read = position
        return 0 < head != self._read.entry

    def _report(self, entry: Entry, position: Position) -> Report:
        return Report(
            table=self._table,
            entry=position.entry,
            hash=position.hash,
            previous=(self.waiting[-1] if self.waiting else self._cursor.last).entry,
            time=entry.time,
            coup=entry.coup,
            fault=fault_event(entry),
        )

    def _rewind(self, journal: Reader) -> None:
        shared = next(
            position for position in self._cursor.positions() if _holds(journal, position)
        )
        log.warning(
            "%s has been restored or replaced: it lacks entry %d as that was read. "
            "Publishing goes back to entry %d.",
            journal.path,
            self._read.entry,
            shared.entry + 1,
        )
        self._cursor.move(shared)
        self._read = shared


def _holds(journal: Reader, position: Position) -> bool:
    return position == BEGINNING or journal.holds(position.entry, position.hash)
