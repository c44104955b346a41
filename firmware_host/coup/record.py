"""A closed coup: self-contained, so that it can be judged again years later."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from firmware_host.rules.house import Game, Rules
from firmware_host.rules.points import total
from firmware_host.rules.prison import Prison
from hardware.shoe.cards import Card
from hardware.wheel.pockets import Pocket


class Correction(Struct, frozen=True, kw_only=True, omit_defaults=True):
    coup: int
    """The coup that was put right: this one, or an earlier one whose prison carried into it."""

    time: str
    by: str | None = None
    reason: str | None = None


class Seen(Struct, frozen=True, omit_defaults=True):
    """What a camera made of one ball or card."""

    read: Pocket | Card | None = None
    """None if it was unsure."""

    picture: str | None = None
    """The hash that names the picture's file."""


class Former(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A coup as it stood until a correction."""

    revision: int
    status: Literal["decided", "void"]
    number: Pocket | None = None
    noir: tuple[Card, ...] | None = None
    rouge: tuple[Card, ...] | None = None
    call: str
    prison: Prison
    correction: Correction

    def result(self) -> str:
        return _result(self)


class Coup(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """This is stored. It may gain fields with defaults, and may never lose or change one."""

    coup: int
    game: Game
    status: Literal["decided", "void"]
    source: Literal["sensor", "manual"]
    number: Pocket | None = None
    noir: tuple[Card, ...] | None = None
    rouge: tuple[Card, ...] | None = None
    winners: tuple[str, ...]
    call: str
    prison: Prison
    time: str

    reason: str | None = None
    proposed: Pocket | None = None
    """The sensor's number, where it did not stand."""

    unplaced: tuple[Card | None, ...] = ()
    """The cards of a void coup that were in neither row."""

    by: str | None = None
    released: tuple[str, ...] = ()
    taken: tuple[str, ...] = ()
    prison_before: Prison
    settled: bool = False
    """The prison was settled since the coup before, so nothing carried over."""

    rules: Rules
    wheel: str | None = None
    revision: int
    correction: Correction | None = None
    former: tuple[Former, ...] = ()
    """Oldest first."""

    croupier: str | None = None
    shoe: int | None = None
    practice: bool = False
    """Practice coups are numbered apart from the real ones."""

    seen: tuple[Seen, ...] = ()
    """In the order in which they came. A correction leaves them as they are."""

    unattended: bool = False
    """It was played with no croupier, and with nothing staked."""

    wrong_game: bool = False
    """It was played while the table was set for the other game, and closed as void."""

    def as_former(self, correction: Correction) -> Former:
        kept = (name for name in Former.__struct_fields__ if name != "correction")
        return Former(correction=correction, **{name: getattr(self, name) for name in kept})

    def revising(self, old: "Coup", correction: Correction) -> "Coup":
        """This coup, as the next revision of `old`."""
        former = (*old.former, old.as_former(correction))
        return replace(self, revision=old.revision + 1, correction=correction, former=former)

    def name(self) -> str:
        return f"{'Practice coup' if self.practice else 'Coup'} {self.coup}"

    def result(self) -> str:
        return _result(self)

    def summary(self) -> str:
        """In a line, for people."""
        if self.status == "void":
            return f"Void: {self.reason}"
        return f"{self.result()}: {self.call}"


def former_of(revisions: Iterable[Coup]) -> tuple[Former, ...]:
    """The first release kept a coup's former results only as its earlier revisions."""
    pairs = pairwise(revisions)
    return tuple(old.as_former(new.correction) for old, new in pairs if new.correction)


def _result(coup: Coup | Former) -> str:
    """The number, the totals of the rows, or "void"."""
    if coup.status == "void":
        return "void"
    return coup.number or f"{total(coup.noir or ())} to {total(coup.rouge or ())}"
