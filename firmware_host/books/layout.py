"""A sheet as titled tables of text, which the terminal and the printed page both show."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from msgspec import Struct

from firmware_host.books.gaming_day import time_in
from firmware_host.books.house import HouseSheet
from firmware_host.books.sheet import Period, Sheet, SittingLine, Totals
from firmware_host.books.sittings import Figure
from firmware_host.coup.bank import FIGURE_NAMES
from firmware_host.coup.record import Coup, Former
from firmware_host.journal.entries import Entry

Row = tuple[str, ...]


class Section(Struct, frozen=True):
    title: str
    heading: Row
    rows: Sequence[Row]
    figures: Sequence[int] = ()
    """The columns that line up on the right."""

    total: Row = ()
    notes: Sequence[str] = ()


class Money(Struct, frozen=True):
    """Writes all of a sheet's amounts with as many decimals."""

    places: int

    @classmethod
    def of(cls, *sheets: Sheet) -> "Money":
        figures = [figure for sheet in sheets for figure in sheet.figures]
        amounts = [figure.amount for figure in figures]
        amounts += [change.was for figure in figures for change in figure.amendments]
        counts = [(line.opening, line.closing) for sheet in sheets for line in sheet.sittings]
        amounts += filter(None, chain(*counts))
        return cls(2 if any(amount % 1 for amount in amounts) else 0)

    def __call__(self, amount: Decimal | None) -> str:
        return "-" if amount is None else f"{amount:,.{self.places}f}"


def span_text(sheet: Period | HouseSheet) -> str:
    first, last = sheet.first_day, sheet.last_day
    return str(first) if first == last else f"{first} to {last}"


def _time(stamp: str, zone: str) -> str:
    """With its zone, since an hour comes twice when the clocks go back."""
    return f"{time_in(zone, stamp):%Y-%m-%d %H:%M %Z}"


def facts(sheet: Sheet) -> Iterator[tuple[str, str]]:
    selection = sheet.selection
    yield "Table", sheet.table
    yield "Day" if len(sheet.days) == 1 else "Days", f"{span_text(sheet)}, from {sheet.day_starts}"
    only = [
        *["practice"] * selection.practice,
        *[f"croupier {selection.croupier}"] * (selection.croupier is not None),
        *[f"shoe {selection.shoe}"] * (selection.shoe is not None),
    ]
    if only:
        yield "Only", ", ".join(only)
    yield "Opened", _time(sheet.opened, sheet.zone)
    yield "Closed", _time(sheet.closed, sheet.zone) if sheet.closed else "not yet"
    yield "Coups", f"{sheet.coups}: {sheet.decided} decided, {sheet.void} void"
    if not selection.is_partial:
        pace = f"{sheet.coups_an_hour} coups an hour over {sheet.hours_open} h"
        yield "Pace", pace if sheet.hours_open else "too soon to tell"
    yield "By hand", str(sheet.by_hand)
    if sheet.unattended:
        yield "Unattended", f"{sheet.unattended}, with nothing staked"
    yield "Corrected", str(sheet.corrections)
    yield "Faults", _counts(sheet.faults) or "none"
    if sheet.croupiers:
        yield "Croupiers", _counts(sheet.croupiers)
    if sheet.practice_coups:
        yield "Practice", f"{sheet.practice_coups} left out"
    for doubt in sheet.clock_doubts:
        then = f"entry {doubt.entry}, {_time(doubt.time, sheet.zone)}"
        mend = f'tapis clock "DATE TIME" --entry {doubt.entry}'
        yield "Clock", f"It may have been wrong at {then}. Give the true time with: {mend}"
    for damage in sheet.damage:
        yield "Damage", damage


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def bank(sheet: Sheet) -> Section | None:
    if sheet.selection.is_partial or sheet.selection.practice:
        return None
    money = Money.of(sheet)
    rows: list[Row] = [
        ("", "Closing count", money(sheet.bank_closed)),
        ("+", "Credits", money(sheet.credits)),
        ("+", "Drop", money(sheet.drop)),
        ("-", "Opening count", money(sheet.opening)),
        ("-", "Fills", money(sheet.fills)),
    ]
    if moved := sheet.between_sittings:
        sign, verb = ("-", "Added") if moved > 0 else ("+", "Taken out")
        rows.append((sign, f"{verb} between sittings", money(abs(moved))))
    is_loss = sheet.win is not None and sheet.win < 0
    win = "not known" if sheet.win is None else money(sheet.win)
    total = ("=", "Win (a loss)" if is_loss else "Win", win)
    return Section(_in_currency("Bank", sheet.currency), (), rows, [2], total, sheet.missing)


def _in_currency(title: str, currency: str) -> str:
    return f"{title} ({currency})" if currency else title


def details(sheet: Sheet) -> list[Section]:
    money, zone = Money.of(sheet), sheet.zone
    days = [_totals(span_text(day), day, money) for day in sheet.days if len(sheet.days) > 1]
    sections = (
        Section("Days", ("Day", *_TOTALS), days, range(1, 7)),
        Section(
            "Sittings",
            ("Opened", "Closed", "Coups", "Opening", "Closing"),
            [_sitting(line, money, zone) for line in sheet.sittings],
            [3, 4],
        ),
        Section(
            "Figures",
            ("Entry", "Time", "Figure", "Amount", "By", "Note"),
            [row for figure in sheet.figures for row in _figure(figure, money, zone)],
            [0, 3],
        ),
        Section(
            "Corrected coups",
            ("Coup", "Time", "Change", "By", "Why"),
            [row for coup in sheet.corrected for row in _corrections(coup, zone)],
            [0],
        ),
        Section(
            "Restores and gaps",
            ("Entry", "Time", "What", "By", "Why"),
            [_loss(entry, zone) for entry in (*sheet.restores, *sheet.vouched)],
            [0],
        ),
    )
    return [section for section in sections if section.rows]


def house_totals(house: HouseSheet) -> Section:
    money = Money.of(*house.tables)
    notes = [f"{sheet.table}: {why}" for sheet in house.tables for why in sheet.missing]
    notes += [
        f"{sheet.table} was restored from a backup." for sheet in house.tables if sheet.restores
    ]
    notes += [
        f"{sheet.table}: nothing vouched for its clock, so its dates may be wrong."
        for sheet in house.tables
        if sheet.clock_doubts
    ]
    notes += [f"{name} was not opened, as far as its backup goes." for name in house.not_opened]
    return Section(
        _in_currency(f"All tables, {span_text(house)}", house.currency),
        ("Table", *_TOTALS),
        [_totals(sheet.table, sheet, money) for sheet in house.tables],
        range(1, 7),
        _totals("Total", house, money),
        notes,
    )


_TOTALS = ("Coups", "Void", "Fills", "Credits", "Drop", "Win")


def _totals(name: str, of: Totals, money: Money) -> Row:
    return name, str(of.coups), str(of.void), *map(money, (of.fills, of.credits, of.drop, of.win))


def _sitting(line: SittingLine, money: Money, zone: str) -> Row:
    coups = " to ".join(map(str, dict.fromkeys((line.first_coup, line.last_coup))))
    return (
        _time(line.opened, zone) + " (turn)" * line.from_turn,
        _time(line.closed, zone) + " (turn)" * line.to_turn if line.closed else "not yet",
        coups if line.first_coup else "none",
        money(line.opening),
        money(line.closing),
    )


def _figure(figure: Figure, money: Money, zone: str) -> Iterator[Row]:
    """Each amount that it has had. The last one stands."""
    name, changes = FIGURE_NAMES[figure.kind].capitalize(), figure.amendments
    name += ", in the break" * figure.in_break
    amounts = [*(change.was for change in changes), figure.amount]
    for given, amount, following in zip([figure, *changes], amounts, [*changes, None], strict=True):
        shown = "cancelled" if figure.cancelled else money(amount)
        note = [given.reason, f"amended in entry {following.entry}" if following else None]
        yield (
            str(given.entry),
            _time(given.time, zone),
            name if given is figure else f"{name}, amended",
            f"was {money(amount)}" if following else shown,
            given.by or "",
            "; ".join(filter(None, note)),
        )


def _loss(entry: Entry, zone: str) -> Row:
    """A restore or a gap, or the `vouch` that followed."""
    vouch = entry.command
    text = f"No figure is missing at entry {vouch.value}" if vouch else entry.text
    signed = vouch or entry
    return str(entry.entry), _time(entry.time, zone), text, signed.by or "", signed.reason or ""


def _corrections(coup: Coup, zone: str) -> Iterator[Row]:
    later: list[Former | Coup] = [*coup.former[1:], coup]
    for old, new in zip(coup.former, later, strict=False):
        why = old.correction
        change = f"was {old.result()}, now {new.result()}"
        if why.coup != coup.coup:
            change = f"its prison, after coup {why.coup}"
        yield str(coup.coup), _time(why.time, zone), change, why.by or "", why.reason or ""
