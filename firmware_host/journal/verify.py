"""Checks a journal from its first entry to its last."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry, local_time
from firmware_host.journal.format import NO_HASH, Damaged, chain
from firmware_host.journal.reader import Reader
from firmware_host.plurals import counted


class Verified(Struct, frozen=True, omit_defaults=True):
    entries: int
    coups: int
    head: str
    notes: tuple[str, ...] = ()
    """Each restore, and the archive that came before, for people."""

    @property
    def summary(self) -> str:
        return f"{counted(self.entries, 'entry', 'entries')}, {counted(self.coups, 'coup')}"


class _Series(Struct):
    """The real coups so far, or the practice ones."""

    last: Coup | None = None
    numbered_to: int = 0
    count: int = 0

    def add(self, coup: Coup) -> str | None:
        """Returns what is wrong with it, if anything."""
        try:
            if coup.judged() != coup:
                return "does not follow from its number or cards under its rules"
        except ValueError as error:
            return f"cannot be judged: {error}"
        last = self.last
        if coup.revision > 1:
            if not last or coup.coup > last.coup:
                return "corrects a coup that was never played"
            self.last = coup if coup.coup == last.coup else last
            return None
        if coup.coup != self.numbered_to + 1:
            return f"follows coup {self.numbered_to}"
        if coup.prison_before != (last.prison if last and not coup.settled else {}):
            return "does not begin with the prison that the coup before left"
        self.last, self.numbered_to, self.count = coup, coup.coup, self.count + 1
        return None


def verify(
    journal: Reader, *, kept_head: str | None = None, advance: Callable[[], None] = lambda: None
) -> Verified:
    """Raise a `Problem` at the first thing wrong. `kept_head` must be the hash of some entry."""
    # Read first: a running daemon only appends, so all up to here stays as it is.
    checkpoint = journal.checkpoint()
    count = checkpoint.entry if checkpoint else 0
    head, real, practice = NO_HASH, _Series(), _Series()
    found, breaks = kept_head is None, list[Entry]()
    for number, (stored, kind, coup, body, digest) in enumerate(islice(journal.rows(), count), 1):
        if stored != number:
            raise Damaged(journal.path, f"entry {number} is missing")
        if not isinstance(body, bytes) or digest != (head := chain(head, body)):
            raise Damaged(journal.path, f"entry {number} does not match its hash")
        entry = journal.decode(body, Entry)
        if (entry.entry, entry.kind.encode(), entry.filed_under) != (number, kind, coup):
            raise Damaged(journal.path, f"entry {number} is filed under the wrong kind or coup")
        if entry.coup and (flaw := (practice if entry.coup.practice else real).add(entry.coup)):
            raise Damaged(journal.path, f"coup {entry.coup.coup}, in entry {number}, {flaw}")
        if entry.restore or entry.archive:
            breaks.append(entry)
        if gap := entry.restore and entry.restore.gap:
            if not real.numbered_to + 1 == gap[0] <= gap[1]:
                raise Damaged(journal.path, f"the gap in entry {number} does not follow its coups")
            real.numbered_to = gap[1]
        found = found or head.hex() == kept_head
        advance()

    if checkpoint and (checkpoint.table.real or checkpoint.table).last != real.last:
        raise Damaged(journal.path, "its checkpoint does not hold its last coup")
    if (verdict := journal.query("PRAGMA integrity_check(1)")[0][0]) != b"ok":
        raise Damaged(journal.path, verdict.decode(errors="replace"))
    if not found:
        raise Problem(
            f"No entry of {journal.path} has the hash {kept_head}. {_why_not(kept_head, breaks)}"
        )
    return Verified(count, real.count, head.hex(), tuple(map(_note, breaks)))


def _note(entry: Entry) -> str:
    return f"Entry {entry.entry}, {local_time(entry.time)}: {entry.text}"


def _why_not(kept_head: str | None, breaks: list[Entry]) -> str:
    for entry in breaks:
        if entry.archive and entry.archive.head == kept_head:
            return f"It is the head of the journal before this one. {_note(entry)}"
        if entry.restore and kept_head in entry.restore.lost_heads:
            return f"It is on record as that of an entry lost in a restore. {_note(entry)}"
    if breaks:
        return f"It may be from before the journal was restored or begun anew. {_note(breaks[-1])}"
    return (
        "Unless it was mistyped, this is another journal, or it has been rewritten or cut short "
        "since."
    )
