"""Journals a restore, and numbers on past the coups that it has lost."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from firmware_host.client.notes import write_at_rest
from firmware_host.controller.messages import prison_text
from firmware_host.coup.bank import figure_kind
from firmware_host.coup.books import out_of_practice
from firmware_host.coup.loss import between_coups, numbered_on
from firmware_host.daemon.recovery import recover
from firmware_host.errors import BadInput, Problem
from firmware_host.journal.entries import Checkpoint, Restore, coup_range
from firmware_host.journal.format import FILE_NAME
from firmware_host.journal.reader import Reader
from firmware_host.journal.witness import read_witness

_MOST_NAMED = 20


class Declaration(Struct, frozen=True, kw_only=True):
    """What the manager says of a restore."""

    last_coup: int | None = None
    head: str | None = None
    """Both are from the paper sheet."""

    with_staff: bool = False
    """Everyone in the backup is still on the staff."""

    by: str | None = None
    reason: str | None = None


class Questions(Struct, frozen=True):
    """How to ask the manager what the state folder cannot tell."""

    last_coup: Callable[[int], int]
    """Is given the backup's last coup, and returns the last that was played."""

    still_on_staff: Callable[[str], bool]


class Replaced(Struct):
    """What is known of the journal that is there before the restore, by itself or its witness."""

    state_dir: Path
    holds_play: bool
    """It has coups, or cannot be read."""

    origins: set[str | None] = set()
    heads: set[str] = set()
    checkpoint: Checkpoint | None = None


def examine(state_dir: Path) -> Replaced:
    found = Replaced(state_dir, holds_play=(state_dir / FILE_NAME).exists())
    if witness := read_witness(state_dir):
        found.origins, found.heads = {witness.origin}, {witness.head}
        found.checkpoint = witness.checkpoint
    with suppress(Problem), Reader(state_dir) as journal:
        found.holds_play = bool(journal.last_coup())
        if journal.head()[0]:
            found.origins.add(journal.hash_of(1))
            found.heads.add(journal.head()[1].hex())
        latest = filter(None, (found.checkpoint, recover(state_dir)))
        found.checkpoint = max(latest, key=lambda state: (state.coups, state.entry), default=None)
    return found


def last_coup_played(
    held: int, known: Checkpoint | None, declared: Declaration, questions: Questions | None
) -> int:
    """`held` is the backup's last coup, and `known` is the same table's latest state."""
    least = max(held, known.coups if known else 0)
    if declared.last_coup is None:
        if known:
            return least
        if questions:
            return questions.last_coup(held)
        raise BadInput(
            f"The backup ends at coup {held}, and nothing here says whether play went on. "
            f"Give --last-coup with the last number on the paper sheet, or {held} if none followed."
        )
    if declared.last_coup < least:
        which = "backup" if least == held else "table's own journal"
        raise BadInput(
            f"The {which} goes on to coup {least}, so --last-coup cannot be {declared.last_coup}."
        )
    return declared.last_coup


def _lost_from_books(state_dir: Path, end: int, head: str) -> str:
    """The figures and corrections that this journal has after the backup's last entry, `end`."""
    given: dict[int, str] = {}
    with suppress(Problem), Reader(state_dir) as journal:
        if not journal.holds(end, head):
            return ""
        for entry in journal.entries(end, ("command", "remark")):
            if entry.withdraws:
                given.pop(entry.withdraws, None)
            command = None if entry.practice else entry.command
            is_booked = command and (figure_kind(command) or command.command == "correct")
            if command and is_booked and command.value is not None:
                given[entry.entry] = f'"{entry.text}"'
    named, more = [*given.values()][:_MOST_NAMED], len(given) - _MOST_NAMED
    return ", ".join(named) + f" and {more} more" * (more > 0)


def journal_restore(
    folder: Path,
    backup: str,
    declared: Declaration,
    replaced: Replaced | None,
    questions: Questions | None,
) -> list[str]:
    """Add the entry to the backup's journal, which is in `folder`. Returns notes for the person.

    `replaced` is given only if it is the same table's.
    """
    checkpoint, known = recover(folder), replaced.checkpoint if replaced else None
    assert checkpoint
    held, table = checkpoint.coups, out_of_practice(checkpoint.table)
    last = last_coup_played(held, known, declared, questions)

    text, gap = f"Restored from {backup}, which ends at coup {held}", None
    if last > held:
        gap = held + 1, last
        text += f". {coup_range(*gap).capitalize()} {'are' if last > held + 1 else 'is'} lost"
    # A correction or a settling since the backup outdates its result and its prison too.
    later = out_of_practice(known.table) if known else table
    outdated = gap or table.loss or (later.last, later.prison) != (table.last, table.prison)
    if outdated:
        moved_on = replace(numbered_on(table, last), croupier=None)
        checkpoint = replace(checkpoint, table=moved_on, bookmark=None)
    elif table.phase == "result" and known and known.table.moves != checkpoint.table.moves:
        checkpoint = replace(checkpoint, table=between_coups(table))
    with Reader(folder) as journal:
        end, head = journal.head()
    heads = {declared.head, *(replaced.heads if replaced else ())} - {head.hex()}
    if lost := replaced and _lost_from_books(replaced.state_dir, end, head.hex()):
        text += f". Lost from the books, unless given again: {lost}"
    restore = Restore(backup=backup, gap=gap, lost_heads=tuple(sorted(filter(None, heads))))
    signed = {"by": declared.by, "reason": declared.reason}
    write_at_rest(folder, checkpoint, "restore", text, restore=restore, **signed)

    notes = [f"Entry {checkpoint.entry + 1}: {text}. The next coup is {last + 1}."]
    notes.append(
        "The win is not known until you have given any figures that are lost, "
        f'and then "tapis vouch {checkpoint.entry + 1}".'
    )
    if outdated:
        notes.append("The prison is empty, and nobody is on duty. A card game needs a new shoe.")
    if outdated and later.prison and known and known.coups == last:
        notes.append(f"Settle the prison by hand: it held {prison_text(later.prison)}.")
    return notes
