"""Reads a journal, whether or not its daemon is running, and with no need of write access."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property
from itertools import groupby, islice, pairwise
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from firmware_host.coup.record import Coup, former_of
from firmware_host.errors import Problem
from firmware_host.files.durable import sync
from firmware_host.journal.checking import (
    LARGEST_NUMBER,
    LINKED,
    PAGE,
    CheckedEntries,
    Linked,
    StateLost,
)
from firmware_host.journal.entries import Entry, coup_range, filed_under
from firmware_host.journal.format import FILE_NAME, error_name

PAGES_AT_ONCE = 512
"""A copy is flushed every 2 MiB, so that a result's own write never queues behind more."""


class Gap(NamedTuple):
    """Coups that an entry declares lost."""

    entry: int
    text: str
    first: int
    last: int


class Reader(CheckedEntries):
    """A journal that has yet to be begun reads as an empty one. Keep none open while idle.

    A damaged coup is left out of a listing and named in `damage`. Asking for it is a `Problem`.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.gaps: set[Gap] = set()
        """The declared gaps that this reader has met."""

    @property
    def damage(self) -> list[str]:
        return [*super().damage, *filter(None, [self.shortfall()])]

    def shortfall(self) -> str | None:
        """What the witness file shows to be missing from the journal, as a sentence."""
        if not self.witness or not self.is_behind:
            return None
        held, played = self.last_coup(), self.witness.checkpoint.coups
        if held < played:
            return f"The journal lacks {coup_range(held + 1, played)}"
        last, seen = self.head()[0], self.witness.checkpoint.entry
        if last < seen:
            return f"The journal lacks its entries after {last}, which went on to {seen}"
        return f"The journal is not the one that this table last wrote, up to coup {played}"

    def absence(self) -> Problem:
        """The error to raise when a command needs a journal, and there is none."""
        why = "Check state_dir in [table]."
        if shortfall := self.shortfall():
            why = f'{shortfall}. Put it back, or give "tapis restore" a backup.'
        return Problem(f"There is no journal in {self.path.parent}. {why}")

    def in_practice(self) -> bool:
        checkpoint = self.checkpoint()
        return checkpoint is not None and checkpoint.table.practice

    def last_coup(self, *, practice: bool = False) -> int:
        """The last coup's number.

        That is also how many there are, unless a gap has been declared.
        """
        return next((number for number, _ in self._filed(LARGEST_NUMBER, -1, practice)), 0)

    def coups(self, first: int = 1, *, practice: bool = False) -> Iterator[Coup]:
        """Each coup's last revision, oldest first."""
        return self._coups(min(max(first, 1), LARGEST_NUMBER), 1, practice)

    def coups_back(self, last: int = LARGEST_NUMBER, *, practice: bool = False) -> Iterator[Coup]:
        """The same, the latest first."""
        return self._coups(last, -1, practice)

    def _coups(self, start: int, step: int, practice: bool) -> Iterator[Coup]:
        for number, rows in self._filed(start, step, practice):
            coup = self._checked(rows[-1]).coup
            if coup and coup.coup == number:
                if len(coup.former) != coup.revision - 1:
                    earlier = (self._checked(row).coup for row in rows)
                    coup = replace(coup, former=former_of(filter(None, earlier)))
                yield coup

    def _filed(self, start: int, step: int, practice: bool) -> Iterator[tuple[int, list[Linked]]]:
        """Each coup's number and rows, by the index, which is checked against the rows it names."""
        rising = (step > 0) != practice
        sign, order = (">=", "ASC") if rising else ("<=", "DESC")
        # There is no bound at the far end, where a damaged key would end the reading in silence.
        sql = (
            f"SELECT i.coup, {LINKED} FROM entries AS i LEFT JOIN entries AS e ON e.entry = i.entry"
            f" WHERE i.coup {sign} ? ORDER BY i.coup {order}, i.entry {order} LIMIT ?"
        )
        size, top = 4, self._last_number
        while start > 0:
            page = self.query(sql, filed_under(start, practice=practice), size)
            if not _is_in_order(page, rising) and self.salvage("its index is wrong"):
                continue
            coups = [
                (-key if practice else key, sorted(row[1:] for row in rows))
                for key, rows in groupby(page, itemgetter(0))
            ]
            is_last = len(page) < size or coups[-1][0] <= 0
            end = (top if rising else 1) if is_last else coups[-1][0]
            span = (start, end) if rising else (end, min(start, top))
            if not practice and not self._has_every_number(coups, *span):
                continue
            # A full page may end among a coup's revisions, so the next begins with that coup.
            yield from (coup for coup in coups[: None if is_last else -1] if coup[0] > 0)
            if is_last:
                return
            start, size = coups[-1][0], size * 2 if len(coups) == 1 else min(size * 8, PAGE)

    @cached_property
    def _last_number(self) -> int:
        """The last number used, by the checkpoint, against which the index is checked."""
        with suppress(StateLost):
            if checkpoint := self.checkpoint():
                return checkpoint.coups
        return 0

    def _has_every_number(self, coups: list[tuple[int, list[Linked]]], low: int, high: int) -> bool:
        """Names each hole that no gap accounts for. False if the page is to be read again."""
        begins = {number: rows[0][0] for number, rows in coups if low <= number <= high}
        for before, after in pairwise([low - 1, *sorted(begins), high + 1]):
            missing, entry = after - 1, begins.get(after, LARGEST_NUMBER)
            while missing > before and (gap := self.gap_at(missing, entry)):
                missing = gap.first - 1
            if missing > before:
                if self.salvage("its index lacks some coups"):
                    return False
                self._other_damage.add(f"The journal lacks {coup_range(before + 1, missing)}")
        return True

    def gap_at(self, coup: int, before: int = LARGEST_NUMBER) -> Gap | None:
        """The gap that holds a coup, if one was declared before that entry."""
        for entry in self.search(("restore", "gap"), last=before, backwards=True):
            if (gap := entry.restore and entry.restore.gap) and gap[0] <= coup:
                if coup > gap[1]:
                    return None
                self.gaps.add(found := Gap(entry.entry, entry.text, *gap))
                return found
        return None

    def revisions(self, number: int, *, practice: bool = False) -> list[Coup]:
        """A coup as it was first recorded, and after each correction. Money is paid on these."""
        if shortfall := self.shortfall():
            raise Problem(f'{shortfall}. "tapis status" says what to do.')
        rows = self._rows_of(number, practice)
        return [self._coup_in(row, number) for row in rows]

    def entries_of(self, number: int, *, practice: bool = False) -> list[int]:
        """The numbers of the entries that hold a coup's revisions."""
        return [row[0] for row in self._rows_of(number, practice)]

    def _rows_of(self, number: int, practice: bool) -> list[Linked]:
        found, rows = next(self._filed(min(number, LARGEST_NUMBER), 1, practice), (0, []))
        return rows if found == number else []

    def _coup_in(self, row: Linked, number: int) -> Coup:
        entry = self._checked(row)
        if not entry.coup or entry.coup.coup != number:
            raise Problem(
                f"Coup {number} is damaged in {self.path}. {entry.text}. "
                'Read it from an earlier backup, with "tapis history --from".'
            )
        return entry.coup

    def recent(self, count: int, *, practice: bool = False) -> list[Coup]:
        """The last coups, oldest first."""
        return [*islice(self.coups_back(practice=practice), count)][::-1]

    def coup(self, number: int, *, practice: bool = False) -> Coup:
        if rows := self._rows_of(number, practice):
            self._coup_in(rows[-1], number)
            return next(self.coups(number, practice=practice))
        last = self.last_coup(practice=practice)
        held = f"It holds coups 1 to {last}." if last else "It holds none yet."
        if shortfall := self.shortfall():
            held = f"{shortfall}."
        elif not practice and (gap := self.gap_at(number)):
            held = f"It is in the gap of entry {gap.entry}: {gap.text}."
        elif 0 < number < last:
            held = 'It has been lost to damage, which "tapis verify" names.'
        raise Problem(f"The journal has no {'practice ' * practice}coup {number}. {held}")

    def timeline(self, number: int, *, practice: bool = False) -> Iterator[Entry]:
        """All from the close of the coup before to this one's, then take-backs and corrections."""
        if not (entries := self.entries_of(number, practice=practice)):
            self.coup(number, practice=practice)  # which says why there is none
        closed, *corrected = entries
        earlier = self._filed(number - 1, -1, practice)
        before, after = next(((coup, rows[0][0]) for coup, rows in earlier), (0, 0))
        if not practice and before < number - 1 and (gap := self.gap_at(number - 1, closed)):
            after = gap.entry - 1
        for entry in self.entries(after):
            if entry.practice == practice and not entry.taken_back:
                yield entry
            if entry.entry >= closed:
                break
        until = self.next_close(number, practice=practice)
        since = self.search((), '"taken_back":', first=closed + 1, last=until)
        taken_back = (each for each in since if each.taken_back and each.practice == practice)
        later = {entry.entry: entry for entry in (*taken_back, *map(self.entry, corrected))}
        yield from (later[at] for at in sorted(later))

    def next_close(self, number: int, *, practice: bool = False) -> int:
        """The entry that closed the coup after this one, or else a number beyond every entry."""
        later = self._filed(number + 1, 1, practice)
        return next((rows[0][0] for _, rows in later), LARGEST_NUMBER)

    def copy_to(self, folder: Path) -> None:
        """Write a consistent copy, as one plain file. Raises `OSError` if there is no room."""

        def flush(_status: int, pages_left: int, _pages: int) -> None:
            if pages_left:
                with suppress(OSError):
                    sync(folder / FILE_NAME)

        def copy(source: sqlite3.Connection) -> sqlite3.Error | None:
            # One snapshot for every step, or each new entry would start the copy again.
            source.execute("BEGIN")
            try:
                source.execute("SELECT 1 FROM entries LIMIT 1").fetchall()
                return copy_snapshot(source)
            finally:
                source.rollback()

        def copy_snapshot(source: sqlite3.Connection) -> sqlite3.Error | None:
            try:
                with closing(sqlite3.connect(folder / FILE_NAME)) as target:
                    target.execute("PRAGMA synchronous = OFF")
                    source.backup(target, pages=PAGES_AT_ONCE, progress=flush)
                    target.execute("PRAGMA writable_schema = ON")  # it may be damaged
                    target.execute("PRAGMA journal_mode = DELETE")
            except sqlite3.OperationalError as error:
                return error  # which is no fault of the journal's
            return None

        if error := self._file.run(copy):
            number = errno.ENOSPC if error_name(error) == "SQLITE_FULL" else errno.EIO
            raise OSError(number, os.strerror(number), str(folder)) from error


def _is_in_order(page: list[tuple[int, int, bytes, int | None]], rising: bool) -> bool:
    """Whether each key of the index is its row's own, and comes once and in turn."""
    if any(key != coup or not isinstance(key, int) for key, _, _, coup, *_ in page):
        return False
    keys = [row[:2] for row in page]
    return keys == sorted(set(keys), reverse=not rising)
