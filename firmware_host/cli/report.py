"""`tapis report`."""

from datetime import datetime

import click

from firmware_host.backup.source import Source
from firmware_host.cli.options import json_flag, print_json, print_labelled
from firmware_host.cli.source import with_source
from firmware_host.journal.day import Day, day_of
from firmware_host.journal.entries import local_time
from firmware_host.journal.reader import Reader


@click.command()
@click.option("--date", type=click.DateTime(["%Y-%m-%d"]), help="When it opened. Default: latest.")
@json_flag
@with_source
def report(source: Source, date: datetime | None, as_json: bool) -> None:
    """Sum up a day, from opening to closing."""
    config = source.config
    with Reader(config.state_dir) as journal:
        day = day_of(journal, date.date() if date else None)
    if as_json:
        print_json(day)
        return
    pace = f"{day.coups_an_hour} coups an hour over {day.hours_open} h"
    faults = ", ".join(f"{code} {count}" for code, count in day.faults.items())
    print_labelled(
        [
            ("Table", config.table.name),
            ("Opened", local_time(day.opened)),
            ("Closed", local_time(day.closed) if day.closed else "not yet"),
            ("Coups", f"{day.coups}: {day.decided} decided, {day.void} void"),
            ("Pace", pace if day.hours_open else "too soon to tell"),
            ("By hand", str(day.by_hand)),
            ("Corrected", str(day.corrections)),
            ("Faults", faults or "none"),
            ("Bank", _bank(day, config.limits.currency)),
        ]
    )


def _bank(day: Day, currency: str) -> str:
    if day.bank_opened is None:
        return 'not counted (give --bank to "open" and "close")'
    said = f"opened with {day.bank_opened:,}"
    if day.bank_closed is not None:
        said += f", closed with {day.bank_closed:,}"
    if day.gain is not None:
        said += f": a {'loss' if day.gain < 0 else 'gain'} of {abs(day.gain):,}"
    said = f"{said} {currency}".strip()
    if day.gain is not None and day.bank_closed != day.bank_opened + day.gain:
        said += ", summed over the sittings that were counted at both ends"
    return said
