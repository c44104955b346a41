"""Finds the sittings of some days, by reading as little of a long journal as will do."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice, pairwise

from firmware_host.books.dating import DatedJournal
from firmware_host.books.sittings import Sitting, Sittings
from firmware_host.journal.entries import TERMS_EVERY, Entry, Kind

_SAMPLES = 256
_FIRST_LOOK = 1000
"""How many entries before those wanted are read. It is multiplied until that proves enough."""


def latest_sittings(journal: DatedJournal, *, practice: bool = False) -> Sittings:
    """The end of the journal, from far enough back to hold the last sitting whole."""
    end, look = journal.head, _FIRST_LOOK
    if practice:
        last = journal.journal.last_coup(practice=True)
        end = journal.journal.entries_of(last, practice=True)[0] if last else 0
    while True:
        sittings, after = Sittings(practice=practice), max(end - look, 0)
        sittings.withdrawn = _withdrawn(_late_entries(journal, after, journal.head))
        for entry in islice(journal.entries(after), end - after):
            sittings.take(entry)
        if not after or (sittings.all and not sittings.all[-1].is_partial):
            return sittings
        look *= 4


def sittings_around(
    journal: DatedJournal, first: date, last: date, *, practice: bool = False
) -> Sittings:
    """Those of the days from `first` to `last`, and the neighbours that bear on their counts."""
    if not (stretches := list(_stretches_touching(journal, first, last))):
        return Sittings(practice=practice)
    look, late, scanned_after = _FIRST_LOOK, list[Entry](), journal.head
    while True:
        sittings, after = Sittings(practice=practice), max(stretches[0][0] - look, 0)
        late, scanned_after = _late_entries(journal, after, scanned_after) + late, after
        sittings.withdrawn = _withdrawn(late)
        for entry in journal.entries(after):
            sittings.take(entry)
            if entry.entry > stretches[-1][1] and _has_passed(sittings.all, last):
                break
        if not after or _reaches_back(sittings.all, first, last):
            break
        look *= 4
    sittings.finish()
    if sittings.all and sittings.read_to == journal.head:
        sittings.all[-1].is_cut_short = journal.journal.is_behind
    for entry in late:
        command = entry.command
        if command and command.command == "vouch":
            sittings.take_vouching(journal.dated(entry))
        elif entry.entry > sittings.read_to and command and (command.amend or command.day):
            sittings.take_figure(journal.dated(entry))
    return sittings


def _late_entries(journal: DatedJournal, after: int, last: int) -> list[Entry]:
    """The entries that amend, withdraw, add or vouch for the figures of an earlier day."""
    marks = '"amend":', '"day":', '"withdraws":', '"command":"vouch"'
    kinds: tuple[Kind, ...] = "command", "remark"
    return [*journal.journal.search(kinds, *marks, first=after + 1, last=last)]


def _withdrawn(entries: Sequence[Entry]) -> set[int]:
    return {entry.withdraws for entry in entries if entry.withdraws}


def _has_passed(sittings: Sequence[Sitting], last: date) -> bool:
    """Whether reading has gone past the day `last`.

    A sitting that began at the turn of the day may lend its count to the day before, so it must be
    read to its end.
    """
    return any(
        sitting.day > last and (sitting.closed is not None or not sitting.from_turn)
        for sitting in sittings[-2:]
    )


def _reaches_back(sittings: Sequence[Sitting], first: date, last: date) -> bool:
    """Whether reading began early enough to find the first wanted day's opening count."""
    at = next((at for at, sitting in enumerate(sittings) if first <= sitting.day <= last), None)
    if at is None:
        return True
    while sittings[at].from_turn:
        at -= 1
        if not sittings[at].is_quiet:
            break
    return sittings[0].day != sittings[at].day


def _stretches_touching(
    journal: DatedJournal, first: date, last: date
) -> Iterator[tuple[int, int]]:
    """The ranges of entries that may be of these days.

    The journal is sampled, since a wrong clock would mislead a bisection.
    """
    head = journal.head
    if head <= _FIRST_LOOK:
        yield 1, head
        return
    # These are the entries that carry their own terms.
    step = TERMS_EVERY * (head // (_SAMPLES * TERMS_EVERY) + 1)
    days = [(number, journal.day_at(number)) for number in (*range(1, head, step), head)]
    # The last stretch has no end, since the day may have turned on the table after its last entry.
    for (start, one), (end, other) in pairwise([*days, (head, date.max)]):
        if min(one, other) <= last and first <= max(one, other):
            yield start, end
