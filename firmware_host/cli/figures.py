"""What `tapis odds` and `tapis pay` both print."""

from collections.abc import Container, Sequence

import click
import msgspec

from firmware_host.games.rules import Rules


def describe(rules: Rules) -> str:
    """The game, with the settings that bear on money."""
    settings = msgspec.to_builtins(rules.roulette or rules.cards)
    shown = (f"{name} {it}" for name, it in settings.items() if name not in ("close_bets", "burn"))
    return f"{rules.game}: {', '.join(shown)}"


def print_columns(rows: Sequence[Sequence[str]], figures: Container[int] = range(1, 99)) -> None:
    """The columns of `figures` line up on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.rjust(widths[at]) if at in figures else cell.ljust(widths[at])
            for at, cell in enumerate(row)
        )
        click.echo("  ".join(cells).rstrip())
