"""`tapis history`."""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice

import click

from firmware_host.backup.source import Source
from firmware_host.books.selection import Selection
from firmware_host.books.spreadsheets import coups_csv, former_results
from firmware_host.cli.options import json_flag, print_json, printable
from firmware_host.cli.progress import progress
from firmware_host.cli.selection import WHEN, csv_flag, stamp_of, with_selection
from firmware_host.cli.source import with_source
from firmware_host.controller.messages import prison_text
from firmware_host.coup.record import Coup
from firmware_host.games.rules import GAMES
from firmware_host.journal.entries import Entry, local_time
from firmware_host.journal.reader import Reader


@click.command()
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N.")
@click.option("--since", type=WHEN, metavar="WHEN", help="From 2026-03-01, or '2026-03-01 21:00'.")
@click.option("--until", type=WHEN, metavar="WHEN", help="Before then. Both are in local time.")
@click.option("--game", type=click.Choice(GAMES))
@click.option("--status", type=click.Choice(["decided", "void"]))
@click.option("--source", type=click.Choice(["sensor", "manual"]))
@click.option("--corrected", is_flag=True, help="Only those that have been corrected.")
@click.option("--coup", type=int, metavar="N", help="Everything that happened in one coup.")
@with_selection
@csv_flag
@json_flag
@with_source
def history(
    books: Source,
    last: int | None,
    since: datetime | None,
    until: datetime | None,
    corrected: bool,
    coup: int | None,
    selection: Selection,
    as_csv: bool,
    as_json: bool,
    **fields: str | None,
) -> None:
    """List the closed coups as they now stand, oldest first."""
    if as_csv and (as_json or coup is not None):
        raise click.UsageError("--csv goes with neither --json nor --coup.")
    start = stamp_of(since) or ""
    end = stamp_of(until) or "~"
    wanted = {name: value for name, value in fields.items() if value}

    def matches(it: Coup) -> bool:
        return (
            start <= it.time < end
            and (it.revision > 1 or not corrected)
            and selection.matches(it)
            and all(getattr(it, name) == value for name, value in wanted.items())
        )

    with Reader(books.config.state_dir) as journal:
        if coup is not None:
            for entry in journal.timeline(coup, practice=selection.practice):
                print_json(entry) if as_json else click.echo(entry_line(entry))
            return
        coups: Iterable[Coup] = filter(matches, _all(journal, selection.practice))
        if last:
            latest = filter(matches, journal.coups_back(practice=selection.practice))
            coups = reversed([*islice(latest, last)])
        if as_csv:
            sys.stdout.writelines(coups_csv(coups, books.config.table.name))
        else:
            print_coups(coups, as_json=as_json)


def _all(journal: Reader, practice: bool) -> Iterator[Coup]:
    count = journal.last_coup(practice=practice)
    with progress("Reading", count, wanted=not sys.stdout.isatty()) as advance:
        for coup in journal.coups(practice=practice):
            yield coup
            advance()


def print_coups(coups: Iterable[Coup], *, as_json: bool) -> None:
    none = True
    for coup in coups:
        none = False
        print_json(coup) if as_json else click.echo(coup_line(coup))
    if none and not as_json:
        click.echo("No coups.")


def coup_line(coup: Coup) -> str:
    notes = [
        " / ".join(" ".join(row) for row in (coup.noir, coup.rouge) if row),
        f"prison: {prison_text(coup.prison)}" if coup.prison else "",
        "by hand" if coup.source == "manual" else "",
        f"shoe {coup.shoe}" if coup.shoe else "",
        coup.croupier,
        "practice" * coup.practice,
        *former_results(coup),
    ]
    noted = "".join(f"  [{note}]" for note in notes if note)
    return printable(f"{coup.coup:>6}  {local_time(coup.time)}  {coup.summary()}{noted}")


def entry_line(entry: Entry) -> str:
    text = f"{entry.code}: {entry.text}" if entry.code else entry.text
    signed = entry.command or (entry.coup and entry.coup.correction) or entry
    text += f", by {signed.by}" if signed.by else ""
    text += f" ({signed.reason})" if signed.reason else ""
    return printable(f"{local_time(entry.time)}  {entry.kind:<13} {entry.phase:<12}  {text}")
