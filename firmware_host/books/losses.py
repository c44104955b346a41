"""Restores, gaps and damage may each have taken figures away, until a manager says otherwise."""

import re
from collections.abc import Iterable, Iterator

from firmware_host.books.dating import DatedJournal
from firmware_host.coup.commands import Command, Refused
from firmware_host.journal.entries import Entry

_SPAN = re.compile(r"([0-9]{1,12})(?:-([0-9]{1,12}))?")


def is_loss(entry: Entry) -> bool:
    return entry.restore is not None or entry.kind == "damaged"


def vouched_for(command: Command | None) -> range:
    """The entries that a `vouch` names, as 57 or 57-60. It is empty for anything else."""
    if command and command.command == "vouch" and (span := _SPAN.fullmatch(str(command.value))):
        return range(int(span[1]), int(span[2] or span[1]) + 1)
    return range(0)


def check_vouch(command: Command, journal: DatedJournal) -> None:
    """Only what is lost already may be vouched for, so later damage needs another look."""
    if not (numbers := vouched_for(command)):
        raise Refused('"vouch" needs the entries that "tapis report" names, such as 57 or 57-60.')
    for number in numbers:
        if not (0 < number <= journal.head and is_loss(journal.journal.entry(number))):
            raise Refused(
                f"Entry {number} is no restore, gap or damage. "
                '"tapis report" names those that leave a win unknown.'
            )


def runs(losses: Iterable[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """The first and the last of each run of damaged entries. A restore or a gap stands alone."""
    run: list[Entry] = []
    for entry in losses:
        if run and (entry.restore or run[-1].restore or entry.entry != run[-1].entry + 1):
            yield run[0], run[-1]
            run = []
        run.append(entry)
    if run:
        yield run[0], run[-1]
