"""`tapis history`."""

import csv
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

import click

from firmware_host.backup.source import Source
from firmware_host.cli.options import json_flag, print_json, printable
from firmware_host.cli.progress import progress
from firmware_host.cli.source import with_source
from firmware_host.coup.record import Coup
from firmware_host.games.rules import GAMES
from firmware_host.journal.entries import Entry, local_time, timestamp
from firmware_host.journal.reader import PAGE, Reader

WHEN = click.DateTime(["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"])
COLUMNS = (
    "coup", "time", "game", "status", "source", "number", "noir", "rouge", "winners", "call",
    "prison", "reason", "by", "revision", "corrected_by", "correction_reason",
)  # fmt: skip


@click.command()
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N.")
@click.option("--since", type=WHEN, metavar="WHEN", help="From 2026-03-01, or '2026-03-01 21:00'.")
@click.option("--until", type=WHEN, metavar="WHEN", help="Before then. Both are in local time.")
@click.option("--game", type=click.Choice(GAMES))
@click.option("--status", type=click.Choice(["decided", "void"]))
@click.option("--source", type=click.Choice(["sensor", "manual"]))
@click.option("--corrected", is_flag=True, help="Only those that have been corrected.")
@click.option("--coup", type=int, metavar="N", help="Everything that happened in one coup.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
@json_flag
@with_source
def history(
    books: Source,
    last: int | None,
    since: datetime | None,
    until: datetime | None,
    corrected: bool,
    coup: int | None,
    as_csv: bool,
    as_json: bool,
    **fields: str | None,
) -> None:
    """List the closed coups as they now stand, oldest first."""
    if as_csv and (as_json or coup is not None):
        raise click.UsageError("--csv goes with neither --json nor --coup.")
    start = _stamp(since) if since else ""
    end = _stamp(until) if until else "~"
    wanted = {name: value for name, value in fields.items() if value}

    def matches(it: Coup) -> bool:
        return (
            start <= it.time < end
            and (it.revision > 1 or not corrected)
            and all(getattr(it, name) == value for name, value in wanted.items())
        )

    with Reader(books.config.state_dir) as journal:
        if coup is not None:
            for entry in journal.timeline(coup):
                print_json(entry) if as_json else click.echo(_entry_line(entry))
            return
        coups = _latest(journal, matches, last) if last else filter(matches, _all(journal))
        _print_csv(coups) if as_csv else print_coups(coups, as_json=as_json)


def _stamp(when: datetime) -> str:
    if not 1970 <= when.year < 9999:
        raise click.UsageError(f"Give a year from 1970 on, and not {when.year}.")
    return timestamp(when.timestamp())


def _all(journal: Reader) -> Iterator[Coup]:
    with progress("Reading", journal.last_coup(), wanted=not sys.stdout.isatty()) as advance:
        for coup in journal.coups():
            yield coup
            advance()


def _latest(journal: Reader, matches: Callable[[Coup], bool], count: int) -> Iterable[Coup]:
    """Works back from the end, so that the length of the journal does not matter."""
    found: deque[Coup] = deque()
    end = journal.last_coup()
    while end > 0 and len(found) < count:
        page = zip(range(min(end, PAGE)), journal.coups(end - PAGE + 1), strict=False)
        found.extendleft(reversed([coup for _, coup in page if matches(coup)]))
        end -= PAGE
    return list(found)[-count:]


def print_coups(coups: Iterable[Coup], *, as_json: bool) -> None:
    none = True
    for coup in coups:
        none = False
        print_json(coup) if as_json else click.echo(_coup_line(coup))
    if none and not as_json:
        click.echo("No coups.")


def _coup_line(coup: Coup) -> str:
    notes = [
        " / ".join(" ".join(row) for row in (coup.noir, coup.rouge) if row),
        f"prison: {_prison(coup)}" if coup.prison else "",
        "by hand" if coup.source == "manual" else "",
        "corrected" if coup.correction else "",
    ]
    noted = "".join(f"  [{note}]" for note in notes if note)
    return printable(f"{coup.coup:>6}  {local_time(coup.time)}  {coup.summary()}{noted}")


def _entry_line(entry: Entry) -> str:
    text = f"{entry.code}: {entry.text}" if entry.code else entry.text
    if signed := entry.command or (entry.coup and entry.coup.correction):
        text += f", by {signed.by}" if signed.by else ""
        text += f" ({signed.reason})" if signed.reason else ""
    return printable(f"{local_time(entry.time)}  {entry.kind:<13} {entry.phase:<12}  {text}")


def _prison(coup: Coup) -> str:
    return ", ".join(f"{chance} {level}" for chance, level in coup.prison.items())


def _print_csv(coups: Iterable[Coup]) -> None:
    table = csv.writer(sys.stdout)
    table.writerow(COLUMNS)
    for coup in coups:
        derived = {
            "prison": _prison(coup),
            "corrected_by": coup.correction and coup.correction.by,
            "correction_reason": coup.correction and coup.correction.reason,
        }
        table.writerow(_cell(derived.get(name, getattr(coup, name, None))) for name in COLUMNS)


def _cell(value: object) -> str:
    """A spreadsheet would run text that begins like a formula, and would read 00 as 0."""
    text = " ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    # Where the list separator is a semicolon, a spreadsheet would begin a new cell at one.
    text = printable(text).replace(";", ",")
    return f"'{text}" if text == "00" or text.lstrip().startswith(tuple("=+-@")) else text
