"""A subcommand for each of the table's commands. The daemon decides what each one does."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from firmware_host.books.dry_run import try_correction
from firmware_host.cli.options import (
    by_option,
    config_path,
    json_flag,
    print_json,
    reason_option,
    usable_config,
)
from firmware_host.client.control import give
from firmware_host.config import Config
from firmware_host.coup.bank import FIGURE_NAMES
from firmware_host.coup.commands import COMMANDS, Argument, Command, Definition, Reply
from firmware_host.errors import BadInput, Problem
from firmware_host.games import GAMES
from firmware_host.text import printable


def _day(text: str) -> str:
    return f"{click.DateTime(['%Y-%m-%d'])(text):%F}"


# Each is named as the field of `Command` that it fills.
PARAMETERS: dict[Argument, list[Callable[[Any], Any]]] = {
    "bank": [
        click.option("--bank", "value", metavar="AMOUNT", help="The table's bank, for the report.")
    ],
    "ball-or-card": [click.argument("value")],
    "card": [click.argument("value", metavar="CARD")],
    "position": [click.argument("position", type=click.IntRange(min=1))],
    "gap": [click.argument("position", type=click.IntRange(min=1))],
    "count": [click.argument("value", metavar="[COUNT]", type=click.IntRange(min=0), default=1)],
    "game": [
        click.argument("value", type=click.Choice(GAMES, case_sensitive=False)),
        click.option("--settled", is_flag=True, help="The stakes in prison have been settled."),
    ],
    "coup": [click.argument("coup", type=click.IntRange(min=1))],
    "result": [
        click.argument("value", nargs=-1, required=True),
        click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing."),
    ],
    "figure": [
        click.argument("kind", type=click.Choice(FIGURE_NAMES, case_sensitive=False)),
        click.argument("value", metavar="AMOUNT"),
        click.option(
            "--amend", type=click.IntRange(min=1), metavar="ENTRY", help="The figure to put right."
        ),
        click.option("--day", type=_day, metavar="DATE", help="Its gaming day, if not the latest."),
        click.option("--empty", is_flag=True, help="The count really was 0, so do not cancel it."),
    ],
    "entries": [click.argument("value", metavar="ENTRY")],
    "time": [
        click.argument("value", metavar="TIME", nargs=-1, required=True),
        click.option(
            "--entry",
            "amend",
            type=click.IntRange(min=1),
            metavar="N",
            help="The time of that entry, and not of now.",
        ),
    ],
    "name": [click.argument("value", metavar="[NAME]", required=False)],
    "on-or-off": [click.argument("value", type=click.Choice(["on", "off"], case_sensitive=False))],
    "limits": [click.argument("value", metavar="LIMIT...", nargs=-1, required=True)],
}


def _subcommand(name: str, definition: Definition) -> click.Command:
    @click.command(name, help=f"{definition.help}\n\n{definition.more_help}")
    @config_path
    @json_flag
    @by_option
    @reason_option
    @click.option("--subject", help="From a status: refuse if that part of the table has changed.")
    def send(config_path: Path, as_json: bool, dry_run: bool = False, **fields: Any) -> None:
        if isinstance(fields.get("value"), tuple):
            fields["value"] = " ".join(fields["value"])
        config, command = usable_config(config_path), _command(name, fields)
        reply = _try(config, command) if dry_run else give(config.state_dir, command)
        if as_json:
            print_json(reply)
        if not reply.ok:
            raise Problem(printable(reply.message))
        if not as_json:
            click.echo(printable(reply.message))

    for argument in definition.arguments:
        for add_parameter in PARAMETERS[argument]:
            add_parameter(send)
    return send


def _try(config: Config, command: Command) -> Reply:
    reply = try_correction(config, command)
    return Reply(True, f"Dry run, so nothing is changed. {reply.message}") if reply.ok else reply


def _command(name: str, fields: dict[str, Any]) -> Command:
    try:
        return msgspec.json.decode(msgspec.json.encode({"command": name, **fields}), type=Command)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise BadInput(f"That cannot be sent: {error}.") from None


SUBCOMMANDS = [_subcommand(name, definition) for name, definition in COMMANDS.items()]
