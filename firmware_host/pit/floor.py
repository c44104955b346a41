"""Every table: takes their messages, stores what must be kept, and gives the pages a view."""

import logging
import sqlite3
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from firmware_host.pit.copy import Copy
from firmware_host.pit.messages import (
    Message,
    SentEntry,
    SentPresence,
    SentStatus,
    Skipped,
    SkipReason,
    read_message,
)
from firmware_host.pit.table import DAY, Row, Table

MOST_TABLES = 2000
REFRESH_SECONDS = 1.0
"""How often every row is made again, since alerts come and go with time."""

log = logging.getLogger(__name__)


class Delivery(NamedTuple):
    topic: str
    payload: bytes
    retained: bool = False


class Trouble(Struct, frozen=True):
    part: str
    """Either "broker" or "disk"."""

    message: str


class View(Struct, frozen=True):
    """Never changed, so that another thread may read it."""

    rows: dict[int, Row]
    skipped: dict[SkipReason, int]
    trouble: Trouble | None


class Floor:
    def __init__(self, connection: sqlite3.Connection, skipped: Counter[SkipReason]) -> None:
        """After an error of SQLite's, it may be ahead of the file, and must be made anew."""
        self._connection, self._skipped = connection, skipped
        self._tables: dict[tuple[str, str], Table] = {}
        self._changed: set[Table] = set()
        self._rows: dict[int, Row] = {}
        self._refreshed = 0.0
        self._shared: set[str] = set()
        for row in connection.execute("SELECT key, topic, id, name, heard FROM tables").fetchall():
            self._enter(Table(*row))

    def take(self, deliveries: Iterable[Delivery], now: float) -> None:
        """On return, they are on the disk."""
        grown: set[Table] = set()
        with self._connection:
            for delivery in deliveries:
                try:
                    self._take(delivery, now, grown)
                except Skipped as skip:
                    self._skipped[skip.reason] += 1
                    # Ever more seldom, so that a flood does not fill the log.
                    if self._skipped[skip.reason].bit_count() == 1:
                        log.warning(
                            'A message on "%.200s" is skipped: %.200s.', delivery.topic, skip
                        )
        for table in grown:
            table.read(self._copy(table))

    def lose_broker(self) -> None:
        for table in self._tables.values():
            table.presence = None
        self._refreshed = 0.0

    def view(self, now: float, trouble: Trouble | None = None) -> View:
        if abs(now - self._refreshed) >= REFRESH_SECONDS:
            self._refreshed, self._changed = now, set(self._tables.values())
            names = Counter(it.name for it in self._changed if _is_current(it, now))
            self._shared = {name for name, count in names.items() if count > 1}
        rows = dict(self._rows)
        for table in self._changed:
            shares_name = table.name in self._shared and _is_current(table, now)
            row = table.row(now, connected=not trouble, shares_name=shares_name)
            if row != rows.get(table.key):  # the pages are sent only the rows that are new objects
                rows[table.key] = row
        self._rows, self._changed = rows, set()
        return View(rows, dict(self._skipped), trouble)

    def _take(self, delivery: Delivery, now: float, grown: set[Table]) -> None:
        topic, _, level = delivery.topic.rpartition("/")
        sent = read_message(level, delivery.payload)
        table = self._tables.get((topic, sent.id)) or self._newcomer(topic, sent, now)
        self._changed.add(table)
        if not delivery.retained:
            table.heard = now
        if isinstance(sent, SentStatus):
            table.take_status(sent, now)
            # Of two tables on one topic, the broker retains the presence of only one.
            if not (table.presence or delivery.retained):
                table.presence = SentPresence(table=sent.table, state="online")
        elif isinstance(sent, SentPresence):
            table.presence = sent
        elif isinstance(sent, SentEntry) and self._copy(table).add(sent, delivery.payload, now):
            grown.add(table)
        # Statuses are most of the messages, and need not each cost a write.
        if sent.table != table.name or not isinstance(sent, SentStatus):
            table.name = sent.table
            self._save(table)

    def _newcomer(self, topic: str, sent: Message, now: float) -> Table:
        if table := self._tables.get((topic, "")):
            if isinstance(sent, SentPresence) and sent.state == "offline" and not table.online:
                return table  # it says nothing of which journal it has, and changes nothing
            if self._continues(table, sent):
                table.id = sent.id
                self._tables[topic, sent.id] = self._tables.pop((topic, ""))
                self._save(table)
                return table
        if len(self._tables) >= MOST_TABLES:
            raise Skipped("too-many-tables", f"the pit has {MOST_TABLES} tables already")
        added = self._connection.execute(
            "INSERT INTO tables VALUES (NULL, ?, ?, ?, ?)", (topic, sent.id, sent.table, now)
        )
        assert added.lastrowid
        self._refreshed = 0.0  # it may share a name
        return self._enter(Table(added.lastrowid, topic, sent.id, sent.table, now))

    def _continues(self, table: Table, sent: Message) -> bool:
        """Whether this is the table that had no identity, now upgraded."""
        copy = self._copy(table)
        if isinstance(sent, SentEntry):
            return copy.holds(sent) or (not table.online and sent.previous == copy.head())
        if isinstance(sent, SentStatus):
            held = [(coup.coup, coup.time) for coup in copy.coups(1)]
            return not table.online and held == [(it.coup, it.time) for it in (sent.last,) if it]
        return False

    def _enter(self, table: Table) -> Table:
        table.read(self._copy(table))
        self._tables[table.topic, table.id] = table
        return table

    def _save(self, table: Table) -> None:
        self._connection.execute(
            "UPDATE tables SET id = ?, name = ?, heard = ? WHERE key = ?",
            (table.id, table.name, table.heard, table.key),
        )

    def _copy(self, table: Table) -> Copy:
        return Copy(self._connection, table.key)


def _is_current(table: Table, now: float) -> bool:
    """One that has been silent for a day has been replaced, and its name is free."""
    return table.online or now - table.heard < DAY
