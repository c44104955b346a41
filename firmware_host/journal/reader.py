"""Reads a journal, whether or not its daemon is running, and with no need of write access."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Checkpoint, Entry, Kind
from firmware_host.journal.format import (
    FILE_NAME,
    LOG_NAME,
    NO_HASH,
    SCHEMA,
    Damaged,
    chain,
    is_blank,
)

# A long reading goes a page at a time, so that it holds neither memory nor a lock.
PAGE = 200
LARGEST_NUMBER = 2**63 - 1

_PLAINLY = "mode=ro"
_RESCUES = {
    # The daemon died while changing the file's mode, and only a writer can undo that.
    "SQLITE_READONLY_ROLLBACK": "mode=rw",
    # The disk is too full for the index of the log, so SQLite must build it in memory.
    "SQLITE_IOERR_SHMSIZE": "mode=ro&readonly_shm=1",
}

Record = TypeVar("Record")


def _holds_data(path: Path) -> bool:
    try:
        return path.stat().st_size > 0
    except FileNotFoundError:
        return False


class Reader:
    """A journal that has yet to be begun reads as an empty one. Keep none open while idle."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        with self._explained():
            # SQLite would take this for a new database, and delete the log.
            if _holds_data(folder / LOG_NAME) and not _holds_data(self.path):
                raise Damaged(self.path, "it is empty or missing, though its -wal file is not")
            connection = self._connect() if self.path.exists() else None
            self.begun = connection is not None
            if connection is None:
                connection = sqlite3.connect(":memory:")
                connection.executescript(SCHEMA)
        connection.text_factory = bytes
        self._connection = connection

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def _connect(self, how: str = _PLAINLY) -> sqlite3.Connection | None:
        connection = sqlite3.connect(f"{self.path.absolute().as_uri()}?{how}", uri=True)
        try:
            if not is_blank(connection, self.path):
                return connection
        except (sqlite3.Error, Problem) as error:
            connection.close()
            rescue = _RESCUES.get(getattr(error, "sqlite_errorname", ""))
            if rescue and how == _PLAINLY:
                return self._connect(rescue)
            raise
        connection.close()
        return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                raise Damaged(self.path, error) from error
            fix = "Check the disk, and try again."
            if not os.access(self.path, os.R_OK):
                fix = "Join the group that owns it, or use sudo."
            raise Problem(f"{self.path} cannot be read ({error}). {fix}") from error

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(sql, values).fetchall()

    def decode(self, body: bytes, kind: type[Record]) -> Record:
        try:
            return msgspec.json.decode(body, type=kind)
        except (msgspec.MsgspecError, TypeError, ValueError) as error:
            raise Damaged(self.path, f"a record cannot be read ({error})") from error

    def checkpoint(self) -> Checkpoint | None:
        """The state to start from, once it is known to belong to the last entry."""
        [(body, seal, number, head)] = self.query(
            "SELECT (SELECT body FROM checkpoint), (SELECT hash FROM checkpoint),"
            " (SELECT max(entry) FROM entries),"
            " (SELECT hash FROM entries ORDER BY entry DESC LIMIT 1)"
        )
        if body is None and number is None:
            return None
        if not isinstance(body, bytes) or not isinstance(head, bytes) or seal != chain(head, body):
            raise Damaged(self.path, f"its checkpoint does not belong to its last entry, {number}")
        return self.decode(body, Checkpoint)

    def head(self) -> tuple[int, bytes]:
        """The number and the hash of the last entry."""
        rows = self.query("SELECT entry, hash FROM entries ORDER BY entry DESC LIMIT 1")
        return rows[0] if rows else (0, NO_HASH)

    def rows(self, after: int = 0) -> Iterator[tuple[int, bytes, int | None, bytes, bytes]]:
        """The entries as they are stored: number, kind, coup, body and hash."""
        sql = "SELECT * FROM entries WHERE entry > ? ORDER BY entry LIMIT ?"
        while page := self.query(sql, after, PAGE):
            yield from page
            after = page[-1][0]

    def entries(self, after: int = 0, kinds: tuple[Kind, ...] = ()) -> Iterator[Entry]:
        wanted = {kind.encode() for kind in kinds}
        for _, kind, _, body, _ in self.rows(after):
            if not wanted or kind in wanted:
                yield self.decode(body, Entry)

    def entries_back(self, kind: Kind) -> Iterator[Entry]:
        """Those of one kind, the latest first."""
        sql = "SELECT entry, body FROM entries WHERE entry < ? AND kind = ? ORDER BY 1 DESC LIMIT ?"
        before = LARGEST_NUMBER
        while page := self.query(sql, before, kind, PAGE):
            yield from (self.decode(body, Entry) for _, body in page)
            before = page[-1][0]

    def last_coup(self) -> int:
        """Its number, which is also how many there are."""
        [(number,)] = self.query("SELECT max(coup) FROM entries WHERE coup IS NOT NULL")
        return number or 0

    def coups(self, first: int = 1) -> Iterator[Coup]:
        """Each coup's last revision, oldest first."""
        # With max(), SQLite takes the other columns from the row that has the maximum.
        sql = (
            "SELECT coup, body, max(entry) FROM entries WHERE coup >= ?"
            " GROUP BY coup ORDER BY coup LIMIT ?"
        )
        first = min(max(first, 1), LARGEST_NUMBER)
        while page := self.query(sql, first, PAGE):
            yield from filter(None, (self.decode(body, Entry).coup for _, body, _ in page))
            first = page[-1][0] + 1

    def recent(self, count: int) -> list[Coup]:
        """The last coups, oldest first."""
        return list(self.coups(self.last_coup() - count + 1))

    def coup(self, number: int) -> Coup:
        coup = next(self.coups(number), None)
        if coup is None or coup.coup != number:
            last = self.last_coup()
            held = f"It holds coups 1 to {last}." if last else "It holds none yet."
            raise Problem(f"The journal has no coup {number}. {held}")
        return coup

    def timeline(self, number: int) -> Iterator[Entry]:
        """Everything from the close of the coup before to this one's, and then its corrections."""
        self.coup(number)
        revisions = "SELECT entry FROM entries WHERE coup = ? ORDER BY entry"
        before = self.query(revisions, number - 1)
        closed, *corrected = (entry for (entry,) in self.query(revisions, number))
        for entry in self.entries(before[0][0] if before else 0):
            yield entry
            if entry.entry >= closed:
                break
        for revision in corrected:
            yield next(self.entries(revision - 1))

    def copy_to(self, folder: Path) -> None:
        """Write a consistent copy, as one plain file."""
        with self._explained(), closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
