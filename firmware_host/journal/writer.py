"""The one connection that writes."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from firmware_host.errors import Problem
from firmware_host.journal.entries import Checkpoint, Entry
from firmware_host.journal.format import FILE_NAME, LOG_NAME, NO_HASH, SCHEMA, chain, is_blank


class Writer:
    """Connects when it is first used, and afresh after a failure, so a mended disk is noticed."""

    def __init__(self, folder: Path, *, durable: bool = True) -> None:
        self._path = folder / FILE_NAME
        self._log = folder / LOG_NAME
        self._opened = (0, 0)
        self._durable = durable
        self._connection: sqlite3.Connection | None = None
        self._head = (0, NO_HASH)

    def append(self, entries: Sequence[Entry], checkpoint: Checkpoint) -> None:
        """Commit them together. After a `Problem` it is safe to send the same entries again."""
        try:
            self._commit(self._connection or self._connect(), entries, checkpoint)
            # SQLite would go on committing to files that have lost their names.
            if self._files() != self._opened:
                raise FileNotFoundError("it was removed or replaced while the table was running")
        except (sqlite3.Error, OSError) as error:
            self._disconnect()
            raise Problem(f"{self._path} cannot be written ({error})") from error

    def _commit(
        self, connection: sqlite3.Connection, entries: Sequence[Entry], checkpoint: Checkpoint
    ) -> None:
        number, head = self._head
        if number > checkpoint.entry:
            raise Problem(f"{self._path} was replaced by another while the table was running")
        rows = []
        for entry in entries:
            if entry.entry <= number:
                continue  # a commit that was reported as failed may have landed after all
            if entry.entry != number + 1:
                raise Problem(f"{self._path} was removed or replaced while the table was running")
            body = msgspec.json.encode(entry)
            number, head = entry.entry, chain(head, body)
            rows.append((number, entry.kind, entry.filed_under, body.decode(), head))
        state = msgspec.json.encode(checkpoint)

        connection.execute("BEGIN IMMEDIATE")
        connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
        connection.execute(
            "REPLACE INTO checkpoint VALUES (1, ?, ?)", (state.decode(), chain(head, state))
        )
        connection.execute("COMMIT")
        self._head = (number, head)

    def _connect(self) -> sqlite3.Connection:
        connection = self._connection = sqlite3.connect(self._path, isolation_level=None)
        blank = is_blank(connection, self._path)
        connection.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'OFF'}")
        connection.execute("PRAGMA journal_mode = WAL")
        # Entries are never read back here, so a large cache would only make the daemon grow.
        connection.execute("PRAGMA cache_size = 32")
        if blank:
            connection.executescript(SCHEMA)
        last = connection.execute("SELECT entry, hash FROM entries ORDER BY entry DESC LIMIT 1")
        self._head = last.fetchone() or (0, NO_HASH)
        last.close()
        self._opened = self._files()
        return connection

    def _files(self) -> tuple[int, int]:
        return self._path.stat().st_ino, self._log.stat().st_ino

    def fold_log(self) -> None:
        """Leave the journal as one plain file."""
        try:
            self._connect().execute("PRAGMA journal_mode = DELETE")
        except (sqlite3.Error, OSError) as error:
            raise Problem(f"{self._path} is in use ({error}). Stop what is reading it.") from error
        finally:
            self._disconnect()

    def close(self) -> None:
        if self._connection:
            # A closed file in WAL mode cannot be opened by a reader who has no right to write.
            with suppress(sqlite3.Error):
                self._connection.execute("PRAGMA busy_timeout = 500")
                self._connection.execute("PRAGMA journal_mode = DELETE")
        self._disconnect()

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(sqlite3.Error):
                connection.close()
