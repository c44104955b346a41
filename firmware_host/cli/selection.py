"""The options by which `history`, `report` and `bias` choose coups."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from firmware_host.books.selection import Selection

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
