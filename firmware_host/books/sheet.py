"""A table's sheet for a span of gaming days."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby, takewhile

from msgspec import Struct
from msgspec.structs import replace

from firmware_host.books import win
from firmware_host.books.dating import DatedJournal
from firmware_host.books.finding import latest_sittings, sittings_around
from firmware_host.books.gaming_day import time_in
from firmware_host.books.selection import EVERY_COUP, Selection
from firmware_host.books.sittings import Figure
from firmware_host.books.win import Counted, Lack
from firmware_host.config import Config
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader


class NotOpened(Problem):
    pass


class SittingLine(Struct, frozen=True, kw_only=True):
    day: date
    opened: str
    closed: str | None
    from_turn: bool
    to_turn: bool
    first_coup: int | None
    last_coup: int | None
    opening: Decimal | None
    closing: Decimal | None


class Totals(Struct, kw_only=True):
    """What adds up over days and over tables."""

    coups: int = 0
    decided: int = 0
    void: int = 0
    by_hand: int = 0
    unattended: int = 0
    corrections: int = 0
    """Those made in the span, to any coup."""

    fills: Decimal = Decimal(0)
    credits: Decimal = Decimal(0)
    drop: Decimal = Decimal(0)
    win: Decimal | None = None
    """The bank's. A loss is negative."""


class Doubt(Struct, frozen=True):
    """From this entry until the table next started, nothing vouched for the clock."""

    entry: int
    time: str


class Period(Totals, kw_only=True):
    first_day: date
    last_day: date
    zone: str
    currency: str
    opened: str
    closed: str | None
    hours_open: float
    coups_an_hour: float | None = None
    faults: dict[str, int]
    practice_coups: int
    """How many practice coups were left out of the other figures."""

    croupiers: dict[str, int] = {}
    clock_doubts: list[Doubt]
    opening: Decimal | None = None
    """The count from which the win is reckoned."""

    bank_closed: Decimal | None = None
    between_sittings: Decimal = Decimal(0)
    lacks: list[Lack] = []
    missing: list[str] = []
    """`lacks`, as sentences."""


class Sheet(Period, kw_only=True):
    """As `tapis report --json` gives it. It may gain keys, and may never lose one."""

    table: str
    day_starts: str
    selection: Selection
    days: list[Period]
    sittings: list[SittingLine]
    figures: list[Figure]
    corrected: list[Coup]
    restores: list[Entry]
    vouched: list[Entry]
    damage: list[str]
    """All damage met while reading, even beyond these days: it may have held an amendment."""

    entries: int
    head: str


def latest_day(config: Config, *, practice: bool = False) -> date | None:
    with Reader(config.state_dir) as journal:
        sittings = latest_sittings(DatedJournal(journal, config), practice=practice).all
    return sittings[-1].day if sittings else None


def recent_days(config: Config, count: int) -> list[Period]:
    """The days of play among the last `count`, the latest first."""
    last = latest_day(config)
    return sheet_of(config, last - timedelta(count - 1), last).days[::-1] if last else []


def sheet_of(
    config: Config,
    first: date | None = None,
    last: date | None = None,
    selection: Selection = EVERY_COUP,
) -> Sheet:
    """The days from `first` to `last`, both included. With one, that day; with none, the latest."""
    first = first or last or latest_day(config, practice=selection.practice)
    if first is None:
        raise _not_opened(None, None, selection)
    last = last or first
    with Reader(config.state_dir) as journal:
        dated = DatedJournal(journal, config)
        found = sittings_around(dated, first, last, practice=selection.practice)
        counted = [each for each in win.with_counts(found.all) if first <= each.sitting.day <= last]
        if not counted:
            raise _not_opened(first, last, selection)
        counted.sort(key=lambda each: each.sitting.day)  # in case the clock went back
        days, corrected = [], list[Coup]()
        for day, group in groupby(counted, lambda each: each.sitting.day):
            win.mark_breaks(win.banked(of_day := list(group)))
            days.append(_period(of_day, found.left_out[day], selection))
            for coup in _coups(journal, of_day, selection):
                _count(coup, days[-1])
                corrected += [coup] * (coup.revision > 1)
            _set_pace(days[-1], of_day, selection)
        damage = journal.damage

    whole = _period(counted, sum(day.practice_coups for day in days), selection)
    for name in ("coups", "decided", "void", "by_hand", "unattended"):
        setattr(whole, name, sum(getattr(day, name) for day in days))
    whole.croupiers = dict(sum((Counter(day.croupiers) for day in days), Counter()))
    _set_pace(whole, counted, selection)
    shown = [] if selection.is_partial else counted
    losses = {entry.entry: entry for each in counted for entry in each.sitting.losses}.values()
    vouched = {entry.entry: entry for each in counted for entry in each.sitting.vouchings}.values()
    terms = counted[-1].sitting.terms
    return Sheet(
        **{name: getattr(whole, name) for name in Period.__struct_fields__},
        table=terms.table,
        day_starts=terms.day_starts,
        selection=selection,
        days=days,
        sittings=[*map(_line, shown)],
        figures=[figure for each in shown for figure in each.sitting.figures],
        corrected=corrected,
        restores=[replace(entry, terms=None) for entry in losses if entry.restore],
        vouched=[replace(entry, terms=None) for entry in vouched],
        damage=damage,
        entries=dated.head,
        head=dated.head_hash.hex(),
    )


def coups_on(sheet: Sheet, journal: Reader) -> Iterator[Coup]:
    for line in sheet.sittings:
        yield from _between(journal, line.first_coup, line.last_coup, sheet.selection.practice)


def _not_opened(first: date | None, last: date | None, selection: Selection) -> NotOpened:
    when = "yet" if first is None else f"on {first}" if first == last else "on those days"
    purpose = " for practice" * selection.practice
    return NotOpened(f'The table was not opened{purpose} {when}. "tapis history" lists its coups.')


def _period(counted: Sequence[Counted], practice_coups: int, selection: Selection) -> Period:
    """A period's times, faults and bank figures. The caller adds the counts of coups."""
    sittings = [each.sitting for each in counted]
    first, last = sittings[0], sittings[-1]
    labels = {sitting.day: sitting.terms.currency for sitting in sittings}.values()
    doubts = dict[int, Entry]()
    for sitting in sittings:
        doubts = sitting.doubts | doubts
    period = Period(
        first_day=first.day,
        last_day=last.day,
        zone=last.terms.zone,
        currency=", ".join(dict.fromkeys(filter(None, labels))),
        opened=first.opened,
        closed=last.closed,
        hours_open=round(_hours(counted), 2),
        faults=dict(sum((sitting.faults for sitting in sittings), Counter()).most_common()),
        corrections=sum(sitting.corrections for sitting in sittings),
        practice_coups=practice_coups,
        clock_doubts=[Doubt(entry.entry, entry.time) for _, entry in sorted(doubts.items())],
    )
    # The bank is not counted when the croupier or the shoe changes.
    if selection == EVERY_COUP:
        period.lacks, counted = win.lacks(counted), win.banked(counted)
        period.opening, period.bank_closed = counted[0].opening, counted[-1].closing
        period.fills, period.credits = win.total(counted, "fill"), win.total(counted, "credit")
        period.drop = win.total(counted, "drop")
        period.between_sittings = win.between_sittings(counted)
        period.win = None if period.lacks else win.win_of(counted)
        period.missing = [_explained(lack, period.zone) for lack in period.lacks]
    return period


def _explained(lack: Lack, zone: str) -> str:
    time = lack.time and f"{time_in(zone, lack.time):%Y-%m-%d %H:%M:%S}"
    vouch = f'Give any that is missing, and then "tapis vouch {lack.entries}".'
    match lack.what:
        case "not-closed":
            return "There is no closing count yet."
        case "turn":
            return (
                f"The bank was not counted when the day turned, at {time}. "
                "A report over both days needs no such count."
            )
        case "damaged":
            what = f"Entries {lack.entries} are" if lack.last_entry else f"Entry {lack.entry} is"
            return f"{what} damaged, and may have held a figure. {vouch}"
        case "lost" if lack.entry:
            return f"Figures may have been lost before entry {lack.entry}, at {time}. {vouch}"
        case "lost":
            return 'The journal has lost its end. "tapis status" says what to do.'
        case "currency":
            return f"The currency changed on {lack.day}, so the days cannot be summed."
    entry = f" (entry {lack.entry})" if lack.entry else ""
    return f"There is no {lack.what} count for {time}{entry}."


def _hours(counted: Iterable[Counted]) -> float:
    return sum(each.sitting.seconds for each in counted) / 3600


def _set_pace(period: Period, counted: Iterable[Counted], selection: Selection) -> None:
    if (hours := _hours(counted)) and not selection.is_partial:
        period.coups_an_hour = round(period.coups / hours, 1)


def _coups(journal: Reader, counted: Iterable[Counted], selection: Selection) -> Iterator[Coup]:
    for sitting in (each.sitting for each in counted):
        coups = _between(journal, sitting.first_coup, sitting.last_coup, selection.practice)
        yield from filter(selection.matches, coups)


def _between(
    journal: Reader, first: int | None, last: int | None, practice: bool
) -> Iterator[Coup]:
    if first and last:
        yield from takewhile(
            lambda coup: coup.coup <= last, journal.coups(first, practice=practice)
        )


def _count(coup: Coup, period: Period) -> None:
    period.coups += 1
    period.decided += coup.status == "decided"
    period.void += coup.status == "void"
    period.unattended += coup.unattended
    period.by_hand += coup.source == "manual"
    if coup.croupier:
        period.croupiers[coup.croupier] = period.croupiers.get(coup.croupier, 0) + 1


def _line(counted: Counted) -> SittingLine:
    sitting = counted.sitting
    return SittingLine(
        day=sitting.day,
        opened=sitting.opened,
        closed=sitting.closed,
        from_turn=sitting.from_turn,
        to_turn=sitting.to_turn,
        first_coup=sitting.first_coup or None,
        last_coup=sitting.last_coup or None,
        opening=counted.opening,
        closing=counted.closing,
    )
