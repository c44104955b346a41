"""A gaming day, from its first opening to its last closing, which may come after midnight."""

from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, islice

from msgspec import Struct

from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader


class Day(Struct, kw_only=True):
    opened: str
    closed: str | None = None
    hours_open: float = 0.0
    coups: int = 0
    coups_an_hour: float | None = None
    decided: int = 0
    void: int = 0
    by_hand: int = 0
    corrections: int = 0
    """Those made during the day, to any coup."""

    faults: dict[str, int] = {}
    bank_opened: Decimal | None = None
    bank_closed: Decimal | None = None
    gain: Decimal | None = None
    """The bank's, over each stretch that was counted at both ends. A loss is negative."""


def day_of(journal: Reader, wanted: date | None) -> Day:
    """The day that opened on a date, in local time, or else the latest."""
    entries = _entries_of(journal, wanted)
    first = next(entries)
    day = Day(opened=first.time)
    faults: Counter[str] = Counter()
    numbers = range(0)
    opening: Entry | None = first
    counted: Decimal | None = None
    for entry in chain([first], entries):
        if _is(entry, "open"):
            opening, day.closed, day.bank_closed = entry, None, None
            counted = _bank(entry) if counted is None else counted
            day.bank_opened = counted if day.bank_opened is None else day.bank_opened
        elif _is(entry, "close") and opening:
            day.hours_open += _hours(opening, entry)
            opening, day.closed, day.bank_closed = None, entry.time, _bank(entry)
            if day.bank_closed is not None and counted is not None:
                day.gain, counted = (day.gain or 0) + day.bank_closed - counted, None
        elif entry.kind == "fault" and entry.code:
            faults[entry.code] += 1
        elif entry.coup and entry.coup.revision == 1:
            numbers = range(numbers.start or entry.coup.coup, entry.coup.coup + 1)
        day.corrections += _is(entry, "correct")
    if opening:
        day.hours_open += _hours(opening, entry)

    for coup in islice(journal.coups(numbers.start), len(numbers)):
        day.coups += 1
        day.decided += coup.status == "decided"
        day.void += coup.status == "void"
        day.by_hand += coup.source == "manual"
    day.faults = dict(faults.most_common())
    day.coups_an_hour = round(day.coups / day.hours_open, 1) if day.hours_open else None
    day.hours_open = round(day.hours_open, 2)
    return day


def _entries_of(journal: Reader, wanted: date | None) -> Iterator[Entry]:
    # A new journal begins with the table open, so its first entry is an opening too.
    opens = (entry for entry in journal.entries_back("command") if _is(entry, "open"))
    openings: list[int] = []
    for opening in chain(opens, islice(journal.entries(), 1)):
        opened = datetime.fromisoformat(opening.time).astimezone().date()
        wanted = wanted or opened
        if opened == wanted:
            openings.append(opening.entry)
        elif openings:
            break
    if not openings:
        when = f"on {wanted}" if wanted else "yet"
        raise Problem(f'The table was not opened {when}. "tapis history" lists its coups.')
    for entry in journal.entries(openings[-1] - 1):
        yield entry
        if entry.entry > openings[0] and _is(entry, "close"):
            return


def _is(entry: Entry, command: str) -> bool:
    return entry.command is not None and entry.command.command == command


def _bank(entry: Entry) -> Decimal | None:
    value = entry.command and entry.command.value
    return None if value is None else Decimal(str(value))


def _hours(start: Entry, end: Entry) -> float:
    """Never negative, though the clock may have stepped back."""
    span = datetime.fromisoformat(end.time) - datetime.fromisoformat(start.time)
    return max(span.total_seconds() / 3600, 0)
