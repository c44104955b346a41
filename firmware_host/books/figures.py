"""Finds where the figure of a `bank` command would go, and which figure it would replace."""

from datetime import date

from msgspec.structs import replace

from firmware_host.books.dating import DatedJournal
from firmware_host.books.finding import latest_sittings, sittings_around
from firmware_host.books.gaming_day import wall_of
from firmware_host.books.sittings import Sitting
from firmware_host.coup.bank import COUNTS, FIGURE_NAMES, MOVES, Given, amount_of, figure_kind
from firmware_host.coup.commands import Command, Refused
from firmware_host.journal.entries import Entry

REPEAT_SECONDS = 600
"""The same figure again so soon is more likely a repeated step than a second slip."""


def place_figure(command: Command, journal: DatedJournal, upcoming: Entry) -> Given:
    """`upcoming` is the entry that the command is about to have."""
    if command.amend:
        return _amended(command.amend, journal)
    upcoming = journal.dated(upcoming)
    if command.day:
        day = _parse_day(command.day)
        sittings = sittings_around(journal, day, day)
    else:
        sittings = latest_sittings(journal)
    if sittings.read_to == journal.head:
        sittings.pass_time(upcoming)
    sitting = sittings.sitting_for(command, upcoming)
    if command.day and not sitting:
        raise Refused(
            f"The table was not opened on {command.day}. "
            "A gaming day has the date on which it began."
        )
    if not sitting:
        if command.kind not in MOVES:
            raise Refused('The table has not been opened yet. Give "tapis open --bank AMOUNT".')
        return Given(in_break=True)
    if command.kind == "opening" and not command.day and sittings.awaits_opening(upcoming):
        raise Refused(
            'The table is closed. Give today\'s count with "tapis open --bank AMOUNT", '
            f"or that of the last day with --day {sitting.day}."
        )
    if command.kind not in COUNTS and not (command.reason or "").strip():
        _refuse_repeat(command, sitting, upcoming.time)
    return _in_sitting(command, sitting)


def _refuse_repeat(command: Command, sitting: Sitting, time: str) -> None:
    for figure in sitting.figures:
        is_recent = abs(wall_of(time) - wall_of(figure.time)) < REPEAT_SECONDS
        if is_recent and (figure.kind, figure.amount) == (command.kind, amount_of(command)):
            raise Refused(
                f"Entry {figure.entry} has just recorded a {FIGURE_NAMES[figure.kind]} of "
                f"{figure.amount:,}. If this is another one, give a reason, such as its slip."
            )


def _parse_day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Refused(f"{text} is no date. Give one such as 2026-03-01.") from None


def _in_sitting(command: Command, sitting: Sitting) -> Given:
    given = Given(day=sitting.day.isoformat())
    if command.day:
        end = max(sitting.began_in, sitting.played_to, sitting.closed_in or 0)
        given = replace(given, sitting=sitting.began_in if command.kind == "opening" else end)
    if command.kind in COUNTS and (count := sitting.figure(command.kind)):
        last = (count, *count.amendments)[-1]
        return replace(given, entry=last.entry, kind=count.kind, amount=count.amount)
    is_counted = sitting.count("closing") is not None and not command.day
    return replace(given, in_break=command.kind in MOVES and is_counted)


def _amended(number: int, journal: DatedJournal) -> Given:
    if number > journal.head:
        return Given()
    entry = journal.journal.entry(number)
    if damaged := _damaged_original(entry, journal):
        raise Refused(
            f"Entry {damaged.entry} is damaged, so nothing tells which figure it was. "
            "Give the figure again with its --day, and then vouch for the sheet."
        )
    later = journal.journal.search(("remark",), '"withdraws":', first=number)
    is_withdrawn = any(each.withdraws == number for each in later)
    kind = entry.command and figure_kind(entry.command)
    if not entry.command or not kind or entry.practice or is_withdrawn:
        return Given()
    return Given(number, kind, amount_of(entry.command))


def _damaged_original(entry: Entry, journal: DatedJournal) -> Entry | None:
    """An amendment names the entry before it, and counts only if that leads back to a figure."""
    while entry.command and entry.command.command == "bank" and entry.command.amend:
        entry = journal.journal.entry(entry.command.amend)
    return entry if entry.kind == "damaged" else None
