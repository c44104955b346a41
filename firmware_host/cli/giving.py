"""What the croupier's commands have in common."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from firmware_host.cli.options import config_path, json_flag, print_json, printable
from firmware_host.config import load_config
from firmware_host.coup.commands import Command, CommandName
from firmware_host.daemon.client import give
from firmware_host.errors import BadInput, Problem

Declaration = Callable[..., None]


def table_command(name: CommandName) -> Callable[[Declaration], click.Command]:
    """Make a command out of a docstring and arguments that are named as the fields of `Command`."""

    def make(declaration: Declaration) -> click.Command:
        @click.command(name)
        @config_path
        @json_flag
        @click.option("--by", metavar="NAME", help="Who gives it, for the journal.")
        @click.option("--reason", metavar="TEXT", help="Why, for the journal.")
        @click.option("--token", help="From a status: refuse if the table has moved on since.")
        @wraps(declaration)
        def send(config_path: Path, as_json: bool, **fields: Any) -> None:
            if isinstance(fields.get("value"), tuple):
                fields["value"] = " ".join(fields["value"])
            reply = give(load_config(config_path).state_dir, _command(name, fields))
            if as_json:
                print_json(reply)
            if not reply.ok:
                raise Problem(printable(reply.message))
            if not as_json:
                click.echo(printable(reply.message))

        return send

    return make


def _command(name: CommandName, fields: dict[str, Any]) -> Command:
    try:
        return msgspec.json.decode(msgspec.json.encode({"command": name, **fields}), type=Command)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise BadInput(f"That cannot be sent: {error}.") from None
