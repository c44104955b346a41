"""`tapis log`."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from firmware_host.books.spreadsheets import csv_line
from firmware_host.cli.history import entry_line
from firmware_host.cli.options import config_path, json_flag, print_json
from firmware_host.cli.selection import WHEN, csv_flag, stamp_of
from firmware_host.cli.source import name_damage, open_source, refuse_config
from firmware_host.coup.commands import COMMANDS
from firmware_host.journal.entries import Kind, local_time
from firmware_host.journal.reader import Reader
from firmware_host.monitor.listing import Wanted, bundle_lines, journal_lines
from firmware_host.monitor.log import COLUMNS, LogLine
from firmware_host.replay.bundle_format import has_manifest, open_bundle

FOLLOW_SECONDS = 0.5

_KINDS = get_args(Kind)


@click.command()
@click.option("--last", type=click.IntRange(1, 10**9), metavar="N", help="Only the last N.")
@click.option("--since", type=WHEN, metavar="WHEN", help="From '2026-03-01 21:00', or 2h ago: 2h.")
@click.option("--until", type=WHEN, metavar="WHEN", help="Before then. Both are in local time.")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(dict.fromkeys((*_KINDS, *COMMANDS)), case_sensitive=False),
    multiple=True,
    metavar="KIND",
    help=f"One of {', '.join(_KINDS)}; or a command, such as bank or new-shoe. It may be repeated.",
)
@click.option("--code", metavar="CODE", help="Only this fault, such as wheel-port.")
@click.option("--by", metavar="NAME", help="Only what this person did.")
@click.option("-f", "--follow", is_flag=True, help="Go on with new entries, until Ctrl-C.")
@csv_flag
@json_flag
@click.option(
    "--from",
    "archive",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Read a backup or a bundle, with no configuration.",
)
@config_path
def log(
    last: int | None,
    since: datetime | None,
    until: datetime | None,
    kinds: Sequence[str],
    code: str | None,
    by: str | None,
    follow: bool,
    as_csv: bool,
    as_json: bool,
    archive: Path | None,
    config_path: Path,
) -> None:
    """List the journal: faults, commands, starts and changes."""
    if as_csv and as_json:
        raise click.UsageError("Give only one of --csv and --json.")
    if follow and (archive or until):
        raise click.UsageError("--follow goes with neither --from nor --until.")
    wanted = Wanted(stamp_of(since) or "", stamp_of(until) or "~", frozenset(kinds), by, code, last)
    show = print_json if as_json else _print_row if as_csv else _print_line

    def print_all(lines: Iterable[LogLine]) -> None:
        if as_csv:
            sys.stdout.write(csv_line(COLUMNS))
        if not sum(show(line) is None for line in lines) and not (as_csv or as_json or follow):
            click.echo("No entries.")

    if archive and has_manifest(archive):
        refuse_config("bundle")
        with open_bundle(archive) as bundle:
            print_all(bundle_lines(list(bundle.entries()), wanted))
        return
    with open_source(config_path, [archive] if archive else []) as source:
        with Reader(source.config.state_dir) as journal:
            head = journal.head()
            print_all(journal_lines(journal, wanted, 1, head[0]))
            name_damage(journal, fatal=not follow)
        if follow:
            with suppress(KeyboardInterrupt):
                _follow(source.config.state_dir, head, replace(wanted, last=None), show)


def _follow(
    folder: Path, head: tuple[int, bytes], wanted: Wanted, show: Callable[[LogLine], None]
) -> None:
    while True:
        sys.stdout.flush()
        time.sleep(FOLLOW_SECONDS)
        # A reader that stayed open would keep the daemon from folding its log at a stop.
        with Reader(folder) as journal:
            (last, digest), head = head, journal.head()
            if last and not journal.holds(last, digest.hex()):
                click.echo("The journal has been replaced. This is the new one.", err=True)
                last = 0
            new = list(journal_lines(journal, wanted, last + 1, head[0])) if head[0] > last else []
        for line in new:
            show(line)


def _print_line(line: LogLine) -> None:
    coup = f"coup {line.coup_number}" if line.coup_number else ""
    sys.stdout.write(f"{line.entry:>7}  {coup:<10}  {entry_line(line)}\n")  # echo would flush each


def _print_row(line: LogLine) -> None:
    cells = {"local_time": local_time(line.time)}
    sys.stdout.write(csv_line(cells.get(name) or getattr(line, name) for name in COLUMNS))
