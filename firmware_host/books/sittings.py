"""Reads the journal as sittings: each from an opening to a closing, or to the turn of the day."""

from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from math import inf
from typing import Any

from msgspec import Struct, field

from firmware_host.books.dating import day_of
from firmware_host.books.gaming_day import day_begins, wall_of
from firmware_host.books.losses import is_loss, vouched_for
from firmware_host.coup.bank import COUNTS, MOVES, amount_of, figure_kind
from firmware_host.coup.commands import Command, FigureKind
from firmware_host.journal.entries import Entry, Terms, timestamp

CLOSING_SECONDS = 3600
"""For so long after a close, chips that are moved before the count are part of the closing."""

_WRITTEN_AT_REST = ("staff", "archive", "restore", "gap", "damaged")
"""Kinds of entry that may be written with the table stopped, so do not show that it was open."""


class Signed(Struct, kw_only=True):
    entry: int
    time: str
    amount: Decimal
    by: str | None
    reason: str | None


class Amendment(Signed, kw_only=True):
    was: Decimal


class Figure(Signed, kw_only=True):
    """Its amount is as it now stands."""

    kind: FigureKind
    amendments: list[Amendment] = []
    cancelled: bool = False
    """It was amended to 0, and not as the count of an empty bank."""

    late: bool = False
    """It was given for a named day, so its time says nothing of when the chips moved."""

    in_break: bool = False
    """A fill or a credit that came between a closing count and an opening one."""


class Sitting(Struct, kw_only=True):
    day: date
    terms: Terms
    is_partial: bool = False
    """It opened before the entries that were read."""

    opened: str
    opened_in: int | None = None
    """The entry of its `open`, if it had one."""

    began_in: int
    closed: str | None = None
    closed_in: int | None = None
    counted_in: float = inf
    """The entry at which the bank was as the closing count says."""

    played_to: int = 0
    """The entry of its last coup."""

    from_turn: bool = False
    to_turn: bool = False
    seconds: float = 0.0
    first_coup: int = 0
    last_coup: int = 0
    figures: list[Figure] = []
    faults: Counter[str] = field(default_factory=Counter)
    corrections: int = 0
    """Those made from its opening to the next, to any coup."""

    losses: list[Entry] = []
    """The restores, gaps and damaged entries that touch it."""

    vouchings: list[Entry] = []
    """Each `vouch` that names any of those."""

    is_cut_short: bool = False
    """It is the last in a journal that has lost its end, and no gap is declared yet."""

    doubts: dict[int, Entry] = {}
    """Its first entry in each stretch for which nothing vouched for the clock."""

    def figure(self, kind: FigureKind) -> Figure | None:
        return next((figure for figure in self.figures if figure.kind == kind), None)

    def count(self, kind: FigureKind) -> Decimal | None:
        """None if it is missing or cancelled, or is a closing count that play has overtaken."""
        figure = self.figure(kind)
        is_overtaken = kind == "closing" and self.played_to > self.counted_in and not self.to_turn
        return None if not figure or figure.cancelled or is_overtaken else figure.amount

    def was_over_by(self, time: str) -> bool:
        return self.closed is not None and wall_of(time) > wall_of(self.closed) + CLOSING_SECONDS

    def precedes_opening_count(self, move: Figure) -> bool:
        return not move.late and move.entry < self.began_in and self.count("opening") is not None

    def follows_closing_count(self, move: Figure) -> bool:
        return not move.late and move.entry > self.counted_in and self.count("closing") is not None

    @property
    def open_losses(self) -> list[Entry]:
        """Those for which nobody has vouched."""
        spans = [vouched_for(entry.command) for entry in self.vouchings]
        return [loss for loss in self.losses if not any(loss.entry in span for span in spans)]

    @property
    def moves(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.kind in MOVES]

    @property
    def is_quiet(self) -> bool:
        """Nothing has changed its bank since it opened."""
        unmoved = all(map(self.precedes_opening_count, self.moves))
        return unmoved and not (self.last_coup or self.losses)

    @property
    def had_bank(self) -> bool:
        """Whether counts are expected of it.

        None are of an empty sitting, or of a new table's first.
        """
        was_played = self.opened_in is not None and not self.is_quiet
        return bool(self.figures or was_played or self.from_turn or self.to_turn or not self.closed)


class Sittings:
    """Takes dated entries in order. The day never goes back within a sitting, but the clock may."""

    def __init__(self, *, practice: bool = False) -> None:
        self.all: list[Sitting] = []
        self.left_out: Counter[date] = Counter()
        """The practice coups of each day."""

        self.withdrawn: set[int] = set()
        self.read_to = 0
        self._practice = practice
        self._open: Sitting | None = None
        self._is_begun = False
        self._timed_from: str | None = None
        self._latest = ""
        self._terms: Terms | None = None
        self._turn = "~"
        self._next_losses: list[Entry] = []
        self._next_moves: list[Figure] = []
        self._figures: dict[int, tuple[Sitting | None, Figure | None]] = {}

    def take(self, entry: Entry) -> None:
        self.read_to = entry.entry
        if is_loss(entry):
            self._take_loss(entry)
        if entry.kind in _WRITTEN_AT_REST:
            self._is_begun = self._is_begun or entry.entry == 1
            return
        self.pass_time(entry)
        if entry.practice == self._practice:
            self._take_play(entry)
        else:
            self._stop_timing(entry.time)
            if self._open and self._practice:
                self._close(self._open, entry)
            if entry.coup and entry.coup.revision == 1 and not self._practice:
                self.left_out[self._open.day if self._open else day_of(entry)] += 1
        self._latest, self._is_begun = entry.time, True

    def pass_time(self, entry: Entry) -> None:
        """Turn the day, if that is due by the time of this entry."""
        if self._open and entry.terms != self._terms and entry.time < self._turn:
            self._set_turn(self._open.day, entry)
        if self._open and entry.time >= self._turn:
            self._turn_day(self._open, entry)

    def finish(self) -> None:
        self._stop_timing(self._latest)

    def _take_play(self, entry: Entry) -> None:
        name = entry.command.command if entry.command else None
        if name == "open" or (entry.phase != "closed" and not self._open):
            self._begin(entry, by_command=name == "open")
        if sitting := self._open:
            self._timed_from = self._timed_from or entry.time
            if entry.coup and entry.coup.revision == 1:
                sitting.first_coup = sitting.first_coup or entry.coup.coup
                sitting.last_coup, sitting.played_to = entry.coup.coup, entry.entry
                _note_terms(sitting, entry)
            elif entry.command and figure_kind(entry.command):
                _note_terms(sitting, entry)
            elif entry.settings and entry.terms:
                sitting.terms = entry.terms
            elif entry.kind == "fault" and entry.code:
                sitting.faults[entry.code] += 1
            if entry.phase == "closed":
                self._close(sitting, entry)
        if self.all and _is_correction(entry):
            self.all[-1].corrections += 1
        self.take_figure(entry)

    def _begin(self, entry: Entry, *, by_command: bool) -> None:
        day = day_of(entry)
        if self._open:  # a new table's first count
            if self._open.day == day and not self._open.is_quiet:
                self._open.opened_in = self._open.began_in = entry.entry
                return
            self._close(self._open, entry, may_merge=False)
        sitting = self._add(day, entry.time, entry)
        sitting.opened_in = entry.entry if by_command else None
        sitting.is_partial = not (by_command or self._is_begun or entry.entry == 1)

    def _add(self, day: date, opened: str, entry: Entry) -> Sitting:
        assert entry.terms
        sitting = self._open = Sitting(
            day=day,
            terms=entry.terms,
            opened=opened,
            began_in=entry.entry,
            figures=self._next_moves,
            losses=self._next_losses,
        )
        self._next_moves, self._next_losses = [], []
        self.all.append(sitting)
        self._set_turn(day, entry)
        return sitting

    def _set_turn(self, day: date, entry: Entry) -> None:
        self._terms = entry.terms
        self._turn = _beginning(day + timedelta(days=1), entry)

    def _turn_day(self, sitting: Sitting, entry: Entry) -> None:
        was_timed, turn = self._timed_from is not None, max(self._turn, self._latest)
        self._stop_timing(turn)
        sitting.closed, sitting.to_turn = turn, True
        self._next_moves = [*filter(sitting.follows_closing_count, sitting.moves)]
        sitting.figures = [each for each in sitting.figures if each not in self._next_moves]
        day = max(day_of(entry), sitting.day + timedelta(days=1))
        began = min(max(_beginning(day, entry), turn), entry.time)
        self._add(day, began, entry).from_turn = True
        self._timed_from = began if was_timed else None

    def _close(self, sitting: Sitting, entry: Entry, *, may_merge: bool = True) -> None:
        self._stop_timing(entry.time)
        self._open = None
        is_empty = sitting.is_quiet and not sitting.figures
        counts = may_merge and entry.command is not None and entry.command.value is not None
        # Earlier releases, which stored no limits, listed a new table's empty first sitting.
        was_on_a_sheet = may_merge and len(self.all) == 1 and sitting.terms.limits is None
        if sitting.from_turn and (is_empty or (may_merge and _ends(self.all[-2], sitting))):
            # Play ended before the turn, so the figures are the day before's.
            morning, sitting = self.all.pop(), self.all[-1]
            sitting.to_turn = False
            sitting.corrections += morning.corrections
            if not may_merge:
                return
            sitting.figures += morning.figures
        elif is_empty and not (counts or sitting.opened_in or was_on_a_sheet):
            # Nobody opened it: the table was new, or an earlier release's practice left it open.
            self.all.pop()
            return
        sitting.closed = entry.time
        if entry.command and entry.command.command == "close":
            sitting.closed_in = entry.entry

    def _stop_timing(self, time: str) -> None:
        if self._open and self._timed_from:
            self._open.seconds += max(wall_of(time) - wall_of(self._timed_from), 0)
        self._timed_from = None

    def _take_loss(self, entry: Entry) -> None:
        """Note a restore or damage on the sittings on both sides, since either may lack data."""
        if self.all:
            self.all[-1].losses.append(entry)
        if not self._open or entry.time >= self._turn:
            self._next_losses.append(entry)

    def sitting_for(self, command: Command, entry: Entry) -> Sitting | None:
        """The sitting to which a new figure belongs.

        It is None for a fill or a credit on a day that has yet to open, which goes to the next
        sitting.
        """
        if entry.sitting:
            begun = (sitting for sitting in self.all[::-1] if sitting.began_in <= entry.sitting)
            return next(begun, None) if entry.sitting <= self.read_to else None
        if command.day:
            of_day = [sitting for sitting in self.all if sitting.day.isoformat() == command.day]
            banked = [sitting for sitting in of_day if sitting.had_bank] or of_day
            return banked[0 if command.kind == "opening" else -1] if banked else None
        if not self.all or (command.kind in MOVES and self.awaits_opening(entry)):
            return None
        return self.all[-1]

    def awaits_opening(self, entry: Entry) -> bool:
        """The last sitting is over and done with, and was of another day than this entry."""
        return self.all[-1].was_over_by(entry.time) and day_of(entry) != self.all[-1].day

    def take_vouching(self, entry: Entry) -> None:
        if span := vouched_for(entry.command):
            for sitting in self.all:
                if any(loss.entry in span for loss in sitting.losses):
                    sitting.vouchings.append(entry)

    def take_figure(self, entry: Entry) -> None:
        command = entry.command
        if not command or not (kind := figure_kind(command)) or entry.entry in self.withdrawn:
            return
        if command.amend:
            sitting, figure = self._figures.get(command.amend, (None, None))
        else:
            sitting, figure = self.sitting_for(command, entry), None
        if not (sitting or figure or (kind in MOVES and not command.amend and not command.day)):
            return  # it is of a sitting that was not read
        if command.command == "close" and sitting and sitting.closed_in != entry.entry:
            return
        if sitting and kind in COUNTS:
            figure = sitting.figure(kind)
        if (amount := amount_of(command)) is not None:
            if sitting and kind == "closing" and _is_new_count(sitting, command):
                sitting.counted_in = _counted_in(sitting, command, entry)
            signed: dict[str, Any] = {"entry": entry.entry, "time": entry.time}
            signed |= {"amount": amount, "by": command.by, "reason": command.reason}
            if figure:
                figure.amendments.append(Amendment(was=figure.amount, **signed))
                figure.amount = amount
                figure.cancelled = command.command == "bank" and not (amount or command.empty)
            else:
                figure = Figure(kind=kind, late=command.day is not None, **signed)
                (sitting.figures if sitting else self._next_moves).append(figure)
        self._figures[entry.entry] = sitting, figure


def _is_correction(entry: Entry) -> bool:
    """Whether the entry corrects a coup's own result, and not only the prison that it inherited."""
    coup = entry.coup
    return bool(coup and coup.correction and coup.correction.coup == coup.coup)


def _beginning(day: date, entry: Entry) -> str:
    assert entry.terms
    return timestamp(day_begins(day, entry.terms.day_starts, entry.terms.zone))


def _note_terms(sitting: Sitting, entry: Entry) -> None:
    assert entry.terms
    sitting.terms = entry.terms
    if entry.terms.doubted_from:
        sitting.doubts.setdefault(entry.terms.doubted_from, entry)


def _ends(night: Sitting, morning: Sitting) -> bool:
    """Whether the only thing after the turn of the day was the closing of the night before."""
    is_own = any(figure.late or figure.kind in COUNTS for figure in morning.figures)
    return not (morning.last_coup or morning.losses or is_own or night.figure("closing"))


def _counted_in(sitting: Sitting, command: Command, entry: Entry) -> int:
    """The entry at which a closing count was true. A late one counts as made at the closing."""
    since = (
        move.entry for move in sitting.moves if not move.late and sitting.was_over_by(move.time)
    )
    return min(since, default=entry.entry) - 1 if command.day or command.amend else entry.entry


def _is_new_count(sitting: Sitting, command: Command) -> bool:
    """Whether the chips were counted afresh. An amendment only puts the old count right."""
    figure = sitting.figure("closing")
    if figure is None or command.command == "close" or sitting.played_to > sitting.counted_in:
        return True
    return figure.cancelled and sitting.counted_in < (sitting.closed_in or inf)
