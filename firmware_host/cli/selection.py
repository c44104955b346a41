"""The options by which commands choose coups and times."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import wraps
from typing import Any

import click

from firmware_host.books.selection import Selection
from firmware_host.journal.entries import timestamp

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


class _When(click.DateTime):
    """A local time, the last that a clock showed, such as 17:14, or a time ago, such as 2h."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if ago := re.fullmatch(r"([0-9]{1,4}) ?([smhd])", str(value)):
            return datetime.now().astimezone() - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        if clock := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", str(value)):
            now = datetime.now()
            today = now.replace(hour=int(clock[1]), minute=int(clock[2]), second=0, microsecond=0)
            return today - timedelta(days=today > now)
        when = super().convert(value, param, ctx)
        if not 1970 <= when.year < 9999:
            self.fail(f"Give a year from 1970 on, and not {when.year}.", param, ctx)
        return when


_TIMES = ("", " %H:%M", " %H:%M:%S", "T%H:%M", "T%H:%M:%S", "T%H:%M:%S%z", "T%H:%M:%S.%f%z")
WHEN = _When([f"%Y-%m-%d{time}" for time in _TIMES])

croupier_option = click.option("--croupier", metavar="NAME", help="Only this croupier's coups.")
csv_flag = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")


def with_selection(command: Callable[..., None]) -> Callable[..., None]:
    @croupier_option
    @click.option("--shoe", type=click.IntRange(min=1), metavar="N", help="Only this shoe's coups.")
    @click.option("--practice", is_flag=True, help="The practice coups, in place of the real ones.")
    @wraps(command)
    def selecting(croupier: str | None, shoe: int | None, practice: bool, **options: Any) -> None:
        command(selection=Selection(croupier=croupier, shoe=shoe, practice=practice), **options)

    return selecting


def stamp_of(when: datetime | None) -> str | None:
    return timestamp(when.timestamp()) if when else None
