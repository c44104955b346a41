"""Checks a journal from its first entry to its last."""

from collections.abc import Callable
from itertools import islice

from msgspec import Struct

from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.format import NO_HASH, Damaged, chain
from firmware_host.journal.reader import Reader


class Verified(Struct, frozen=True):
    entries: int
    coups: int
    head: str


def verify(
    journal: Reader, *, kept_head: str | None = None, advance: Callable[[], None] = lambda: None
) -> Verified:
    """Raise a `Problem` at the first thing wrong. `kept_head` must be the hash of some entry."""
    # Read first: a running daemon only appends, so all up to here stays as it is.
    checkpoint = journal.checkpoint()
    count = checkpoint.entry if checkpoint else 0
    head, last = NO_HASH, None
    found = kept_head is None
    for number, (stored, kind, coup, body, digest) in enumerate(islice(journal.rows(), count), 1):
        if stored != number:
            raise Damaged(journal.path, f"entry {number} is missing")
        if not isinstance(body, bytes) or digest != (head := chain(head, body)):
            raise Damaged(journal.path, f"entry {number} does not match its hash")
        entry = journal.decode(body, Entry)
        if (entry.entry, entry.kind.encode(), entry.coup and entry.coup.coup) != (
            number,
            kind,
            coup,
        ):
            raise Damaged(journal.path, f"entry {number} is filed under the wrong kind or coup")
        if entry.coup:
            if flaw := _flaw(entry.coup, last):
                raise Damaged(journal.path, f"coup {entry.coup.coup}, in entry {number}, {flaw}")
            if last is None or entry.coup.coup >= last.coup:
                last = entry.coup
        found = found or head.hex() == kept_head
        advance()

    if checkpoint and checkpoint.table.last != last:
        raise Damaged(journal.path, "its checkpoint does not hold its last coup")
    if (verdict := journal.query("PRAGMA integrity_check(1)")[0][0]) != b"ok":
        raise Damaged(journal.path, verdict.decode())
    if not found:
        raise Problem(
            f"No entry of {journal.path} has the hash {kept_head}. Unless it was mistyped, "
            "this is another journal, or it has been rewritten or cut short since."
        )
    return Verified(count, last.coup if last else 0, head.hex())


def _flaw(coup: Coup, last: Coup | None) -> str | None:
    try:
        if coup.judged() != coup:
            return "does not follow from its number or cards under its rules"
    except ValueError as error:
        return f"cannot be judged: {error}"
    before = last.coup if last else 0
    if coup.revision > 1:
        return None if coup.coup <= before else "corrects a coup that was never played"
    if coup.coup != before + 1:
        return f"follows coup {before}"
    if coup.prison_before != (last.prison if last and not coup.settled else {}):
        return "does not begin with the prison that the coup before left"
    return None
