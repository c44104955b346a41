"""The coups that a correction reaches. The shell looks them up, since the core reads no disk."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from msgspec.structs import replace

from firmware_host.controller.inputs import CommandInput
from firmware_host.coup.commands import Command
from firmware_host.coup.corrections import REACH
from firmware_host.coup.record import Coup


class Past(Protocol):
    def last_coup(self) -> int: ...

    def coups(self, first: int = 1) -> Iterator[Coup]: ...


def needs_history(command: Command) -> bool:
    return command.command == "correct"


def history_for(command: Command, past: Past) -> tuple[Coup, ...]:
    return tuple(islice(past.coups(command.coup or past.last_coup() or 1), REACH))


def with_history(line: CommandInput, past: Past) -> CommandInput:
    return replace(line, history=history_for(line, past)) if needs_history(line) else line
