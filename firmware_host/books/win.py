"""A table's win: closing + credits + drop - opening - fills."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from firmware_host.books.losses import runs
from firmware_host.books.sittings import Sitting
from firmware_host.coup.commands import FigureKind


class Counted(Struct):
    """A sitting, with the counts that stand for it."""

    sitting: Sitting
    opening: Decimal | None
    closing: Decimal | None


class Lack(Struct, frozen=True):
    """One reason why the win is not known."""

    what: Literal["opening", "closing", "not-closed", "turn", "damaged", "lost", "currency"]
    day: date
    time: str | None = None
    entry: int | None = None
    last_entry: int | None = None
    """Where a run of damaged entries ends."""

    @property
    def entries(self) -> str:
        """As `vouch` takes them."""
        return f"{self.entry}-{self.last_entry}" if self.last_entry else str(self.entry)


def with_counts(sittings: Iterable[Sitting]) -> list[Counted]:
    """The chips stay on the table at the turn of the day, so one count serves both sides of it."""
    counted = [Counted(each, each.count("opening"), each.count("closing")) for each in sittings]
    for before, after in pairwise(counted):
        if before.sitting.to_turn:
            if before.closing is None:
                is_same = after.opening is None and before.sitting.is_quiet
                before.closing = before.opening if is_same else after.opening
            if after.opening is None:
                after.opening = before.closing
    return counted


def banked(counted: Sequence[Counted]) -> Sequence[Counted]:
    return [each for each in counted if each.sitting.had_bank] or counted


def mark_breaks(day: Sequence[Counted]) -> None:
    """Mark the fills and credits made between a closing count and an opening one.

    They are no part of the win. With no count to open the next sitting, they stay part of it.
    """
    sittings = [each.sitting for each in day]
    for sitting, after in zip(sittings, [*sittings[1:], None], strict=True):
        runs_on = after is not None and after.count("opening") is None
        for move in sitting.moves:
            is_after = sitting.follows_closing_count(move) and not runs_on
            move.in_break = is_after or sitting.precedes_opening_count(move)


def total(counted: Iterable[Counted], kind: FigureKind) -> Decimal:
    figures = (figure for each in counted for figure in each.sitting.figures if not figure.in_break)
    return sum((figure.amount for figure in figures if figure.kind == kind), Decimal(0))


def lacks(counted: Sequence[Counted]) -> list[Lack]:
    """A loss counts in any sitting, since it may be why the sitting seems to have had no bank."""
    with_bank = banked(counted)
    return [*dict.fromkeys(_missing_counts(with_bank)), *_losses(counted), *_changes(with_bank)]


def _missing_counts(counted: Sequence[Counted]) -> Iterator[Lack]:
    """Within a day, a break needs no count. Nor does a turn of the day with the table open."""
    for before, this, after in zip([None, *counted], counted, [*counted[1:], None], strict=False):
        sitting, day = this.sitting, this.sitting.day
        if this.opening is None and not _runs_on(before, this):
            yield Lack(
                "turn" if sitting.from_turn else "opening", day, sitting.opened, sitting.opened_in
            )
        if this.closing is not None or _runs_on(this, after):
            continue
        if sitting.to_turn and sitting.closed:
            yield Lack("turn", day, sitting.closed)
        elif sitting.closed:
            yield Lack("closing", day, sitting.closed, sitting.closed_in)
        else:
            yield Lack("not-closed", day)


def _runs_on(before: Counted | None, after: Counted | None) -> bool:
    if not before or not after:
        return False
    return before.sitting.to_turn or before.sitting.day == after.sitting.day


def _losses(counted: Sequence[Counted]) -> Iterator[Lack]:
    """Each may have taken a figure with it. One that touches two sittings is named once."""
    named: set[int] = set()
    for sitting in (each.sitting for each in counted):
        for first, last in runs(loss for loss in sitting.open_losses if loss.entry not in named):
            if first.restore:
                yield Lack("lost", sitting.day, first.time, first.entry)
            else:
                last_entry = None if last is first else last.entry
                yield Lack("damaged", sitting.day, None, first.entry, last_entry)
        named |= {loss.entry for loss in sitting.losses}
        if sitting.is_cut_short:
            yield Lack("lost", sitting.day)


def _changes(counted: Sequence[Counted]) -> Iterator[Lack]:
    """Two currencies cannot be summed."""
    labels = {each.sitting.day: each.sitting.terms.currency for each in counted}
    labelled = [(day, label) for day, label in labels.items() if label]
    for (_, old), (day, new) in pairwise(labelled):
        if new != old:
            yield Lack("currency", day)


def between_sittings(counted: Sequence[Counted]) -> Decimal:
    """What was added to the bank while it was closed, by the counts. It is no part of the win."""
    ends = ((before.closing, after.opening) for before, after in pairwise(counted))
    return sum((new - old for old, new in ends if old is not None and new is not None), Decimal(0))


def win_of(counted: Sequence[Counted]) -> Decimal | None:
    opening, closing = counted[0].opening, counted[-1].closing
    if opening is None or closing is None:
        return None
    moved = total(counted, "credit") + total(counted, "drop") - total(counted, "fill")
    return closing - opening - between_sittings(counted) + moved
