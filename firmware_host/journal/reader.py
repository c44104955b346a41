"""Reads a journal, whether or not its daemon is running, and with no need of write access."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from firmware_host.coup.record import Coup, former_of
from firmware_host.errors import Problem
from firmware_host.journal.entries import Checkpoint, Entry, Kind, filed_under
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
        except (sqlite3.Error, UnicodeDecodeError, Problem) as error:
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
        except UnicodeDecodeError as error:  # SQLite's message quotes what it could not parse
            raise Damaged(self.path, "its list of tables cannot be read") from error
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

    def in_practice(self) -> bool:
        checkpoint = self.checkpoint()
        return checkpoint is not None and checkpoint.table.practice

    def head(self) -> tuple[int, bytes]:
        """The number and the hash of the last entry."""
        rows = self.query("SELECT entry, hash FROM entries ORDER BY entry DESC LIMIT 1")
        return rows[0] if rows else (0, NO_HASH)

    def holds(self, entry: int, digest: str) -> bool:
        """Whether that entry has this hash, in hex, and so all before it is the same too."""
        rows = self.query("SELECT lower(hex(hash)) FROM entries WHERE entry = ?", entry)
        return rows == [(digest.encode(),)]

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

    def entry(self, number: int) -> Entry:
        rows = self.query("SELECT body FROM entries WHERE entry = ?", number)
        if not rows:
            raise Damaged(self.path, f"entry {number} is missing")
        return self.decode(rows[0][0], Entry)

    def amendments(self, after: int, last: int) -> Iterator[Entry]:
        """Of the bank's figures. A quotation mark that was typed is stored escaped."""
        sql = (
            "SELECT body FROM entries WHERE entry > ? AND entry <= ? AND kind = 'command'"
            " AND instr(body, '\"amend\":') ORDER BY entry"
        )
        return (self.decode(body, Entry) for (body,) in self.query(sql, after, last))

    def last_coup(self, *, practice: bool = False) -> int:
        """Its number. That is also how many there are, unless a restore has declared a gap."""
        last = "-min(coup)" if practice else "max(coup)"
        [(number,)] = self.query(f"SELECT {last} FROM entries WHERE coup IS NOT NULL")
        return max(number or 0, 0)

    def coups(self, first: int = 1, *, practice: bool = False) -> Iterator[Coup]:
        """Each coup's last revision, oldest first."""
        return self._coups(min(max(first, 1), LARGEST_NUMBER - 1), LARGEST_NUMBER, practice)

    def coups_back(self, last: int = LARGEST_NUMBER, *, practice: bool = False) -> Iterator[Coup]:
        """The same, the latest first."""
        return self._coups(last, 0, practice)

    def _coups(self, first: int, last: int, practice: bool) -> Iterator[Coup]:
        start, end = filed_under(first, practice=practice), filed_under(last, practice=practice)
        step, order = (1, "ASC") if start <= end else (-1, "DESC")
        # With max(), SQLite takes the other columns from the row that has the maximum.
        sql = (
            "SELECT coup, body, max(entry) FROM entries WHERE coup BETWEEN ? AND ?"
            f" GROUP BY coup ORDER BY coup {order} LIMIT ?"
        )
        while page := self.query(sql, *(start, end)[::step], PAGE):
            for _, body, _ in page:
                if coup := self.decode(body, Entry).coup:
                    yield coup if len(coup.former) == coup.revision - 1 else self._completed(coup)
            start = page[-1][0] + step

    def _completed(self, coup: Coup) -> Coup:
        return replace(coup, former=former_of(self.revisions(coup.coup)[: coup.revision]))

    def revisions(self, number: int, *, practice: bool = False) -> list[Coup]:
        """A coup as it was first recorded, and after each correction."""
        entries = map(self.entry, self.entries_of(number, practice=practice))
        return [entry.coup for entry in entries if entry.coup]

    def entries_of(self, number: int, *, practice: bool = False) -> list[int]:
        """Those that hold a coup's revisions."""
        sql = "SELECT entry FROM entries WHERE coup = ? ORDER BY entry"
        return [entry for (entry,) in self.query(sql, filed_under(number, practice=practice))]

    def recent(self, count: int, *, practice: bool = False) -> list[Coup]:
        """The last coups, oldest first."""
        return [*islice(self.coups_back(practice=practice), count)][::-1]

    def coup(self, number: int, *, practice: bool = False) -> Coup:
        coup = next(self.coups(number, practice=practice), None)
        if coup and coup.coup == number:
            return coup
        last = self.last_coup(practice=practice)
        held = f"It holds coups 1 to {last}." if last else "It holds none yet."
        if 0 < number < last:
            held = "It is in the gap that a restore declared."
        raise Problem(f"The journal has no {'practice ' * practice}coup {number}. {held}")

    def timeline(self, number: int, *, practice: bool = False) -> Iterator[Entry]:
        """Everything from the close of the coup before to this one's, and then its corrections."""
        self.coup(number, practice=practice)
        closed, *corrected = self.entries_of(number, practice=practice)
        earlier = next(self._coups(number - 1, 0, practice), None)
        after = self.entries_of(earlier.coup, practice=practice)[0] if earlier else 0
        for entry in self.entries(after):
            if entry.practice == practice:
                yield entry
            if entry.entry >= closed:
                break
        yield from map(self.entry, corrected)

    def copy_to(self, folder: Path) -> None:
        """Write a consistent copy, as one plain file."""
        with self._explained(), closing(sqlite3.connect(folder / FILE_NAME)) as copy:
            self._connection.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
