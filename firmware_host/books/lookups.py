"""Looks up what a command needs from the journal. The shell does so, as the core reads no disk."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from msgspec.structs import asdict, replace

from firmware_host.books.dating import DatedJournal, parse_time
from firmware_host.books.figures import place_figure
from firmware_host.books.losses import check_vouch
from firmware_host.config import Config
from firmware_host.controller.inputs import CommandInput
from firmware_host.controller.state import State
from firmware_host.coup.bank import COUNTS
from firmware_host.coup.commands import COMMANDS, Command, Refused
from firmware_host.coup.corrections import REACH
from firmware_host.coup.found import NOTHING, Found
from firmware_host.coup.record import Coup
from firmware_host.errors import BadInput
from firmware_host.journal.entries import Entry, timestamp
from firmware_host.journal.reader import Reader


class Past(Protocol):
    def last_coup(self, *, practice: bool) -> int: ...

    def coups(self, first: int, *, practice: bool) -> Iterator[Coup]: ...


def needs_journal(command: Command) -> bool:
    return COMMANDS[command.command].needs is not None


def needs_every_save(command: Command) -> bool:
    """Whether the command revises what it looks up, and so must wait for all earlier saves."""
    return COMMANDS[command.command].needs == "coups" or command.kind in COUNTS


def looked_up(line: CommandInput, past: Past, state: State, config: Config) -> CommandInput:
    """The command, with what it needs from the journal.

    A replay can look up only coups. Its recorded lines already hold anything else that was found.
    """
    needs = COMMANDS[line.command].needs
    if needs == "coups":
        found = find_coups(line, past, practice=state.table.practice)
    elif needs and isinstance(past, Reader):
        find = {"figure": _find_figure, "loss": _find_loss, "time": _find_time}[needs]
        try:
            found = find(line, DatedJournal(past, config), replace(state, now=line.t))
        except (Refused, BadInput) as refusal:
            found = Found(refusal=str(refusal))
    else:
        return line
    return replace(line, **asdict(found))


def find_coups(command: Command, past: Past, *, practice: bool) -> Found:
    first = command.coup or past.last_coup(practice=practice) or 1
    return Found(history=tuple(islice(past.coups(first, practice=practice), REACH)))


def _find_figure(command: Command, journal: DatedJournal, state: State) -> Found:
    if state.table.practice:
        return NOTHING
    upcoming = Entry(
        entry=journal.head + 1,
        time=timestamp(state.wall),
        kind="command",
        text="",
        phase=state.table.phase,
    )
    return Found(given=place_figure(command, journal, upcoming))


def _find_loss(command: Command, journal: DatedJournal, _: State) -> Found:
    check_vouch(command, journal)
    return NOTHING


def _find_time(command: Command, journal: DatedJournal, state: State) -> Found:
    clock = state.clock
    if not command.amend:
        if not clock.doubted_from:
            raise Refused(
                "The network or a clock with a battery vouches for the time. If it is wrong even "
                'so, set the machine\'s own clock, with "sudo timedatectl".'
            )
        return Found(skew=parse_time(command.value, clock.zone) - state.epoch - state.now)
    if command.amend > journal.head or not (
        set_by := journal.skew_for(command.amend, command.value)
    ):
        raise Refused(f'The clock was not in doubt at entry {command.amend}. See "tapis report".')
    doubted_from, skew = set_by
    return Found(skew=skew) if doubted_from == clock.doubted_from else NOTHING
