"""The one form of command, for buttons, the socket, the web, captures and scenarios."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from firmware_host.errors import Problem

CommandName = Literal[
    "open", "close", "no-more-bets", "next", "confirm", "enter", "void",
    "insert", "replace", "remove", "keep", "discard", "new-shoe", "burn",
    "settle", "correct", "game",
]  # fmt: skip
COMMANDS: tuple[CommandName, ...] = get_args(CommandName)

Text = Annotated[str, Meta(max_length=500)]


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True):
    command: CommandName
    value: Text | int | None = None
    """A number, a card, a game, a count of cards or the bank, as the command requires."""

    position: int | None = None
    """Which card of the coup, counting from 1 in the order drawn."""

    coup: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    settled: bool = False
    by: Text | None = None
    reason: Text | None = None
    token: Text | None = None
    """From the status that the sender was looking at. If the table has moved on, it is refused."""


class Reply(Struct, frozen=True):
    ok: bool
    message: str


class Refused(Problem):
    """The command changed nothing."""
