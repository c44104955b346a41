"""Holds every frame of the lamps against the journal and the truth."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import inf

from firmware_host.journal.entries import Entry
from sim import rules
from sim.bench.bench import Bench
from sim.bench.host import Frame, Watcher
from sim.bench.timeline import in_order
from sim.soak.journal import JournalJudge, Record
from sim.soak.latest import ResultJudge
from sim.soak.truth import MOMENT, Wrong

BLINK_SECONDS = 1.5
"""For so long after a refusal, the `fault` lamp may be on or off."""

_REVIVAL_SECONDS = 2.0
"""Lamps that lost their heartbeat in a hang are lit again within this time."""

BETS = frozenset({"bets-open", "no-more-bets"})
_SIGNS = {
    "closed": "nothing",
    "betting": "bets-open",
    "spinning": "bets-open",
    "no-more-bets": "no-more-bets",
    "dealing": "no-more-bets",
    "confirming": "no-more-bets",
    "held": "no-more-bets",
    "result": "a result",
}


class LampJudge(Watcher):
    def __init__(self, bench: Bench, journal: JournalJudge) -> None:
        self.lit = frozenset(bench.status.lit)
        """What the table last meant to light, whether or not it has a lamp for it."""
        self.result = ResultJudge(bench, journal, self.is_awake)
        self.may_be_closed = False
        self.cards_look_doubled = False
        """Two equal cards in a row may have been read, which lights `fault` with no fault."""
        self.bets_closed: str | None = None
        """Why `bets-open` must be dark, if it must."""
        self.fault_lit_at = self.winked_at = -inf
        """When `fault` last came on, and when the two lamps of the bets last signalled practice."""
        self._bench, self._journal = bench, journal
        self._rig, self._host = bench.rig, bench.rig.host
        lamps = bench.config.lamps
        self._wired = frozenset(lamps.outputs or ()) - {"edge"} if lamps else frozenset()
        self._blinks_until = self._hung_until = -inf

    @property
    def showing(self) -> Record | None:
        return self.result.showing

    def is_awake(self) -> bool:
        return self._host.controller is not None and self._rig.now > self._hung_until

    def is_winking(self) -> bool:
        return self.lit >= BETS

    def is_blinking(self) -> bool:
        return self._rig.now < self._blinks_until

    # What the croupier and the faults tell it

    def hangs(self, seconds: float) -> None:
        self._hung_until = max(self._hung_until, self._rig.now + seconds + MOMENT)
        self.may_blink(seconds)

    def may_blink(self, seconds: float = 0) -> None:
        """A key, a button or a card may be refused within these seconds."""
        until = self._rig.now + seconds + BLINK_SECONDS + MOMENT
        self._blinks_until = max(self._blinks_until, until)

    @contextmanager
    def keys_pressed(self) -> Iterator[None]:
        self._blinks_until = inf
        yield
        self._blinks_until = max(self._rig.now, self._hung_until) + BLINK_SECONDS + MOMENT

    def close_bets(self, why: str) -> None:
        self.bets_closed = why
        self.check()

    def expect(self, lamp: str, why: str) -> None:
        if lamp == "fault" and self.is_blinking():
            return
        if self.is_awake() and lamp not in self.lit:
            raise Wrong(f"The table lit {_listed(self.lit)}, with no {lamp}, though {why}.")

    def expect_no_spin(self, why: str) -> None:
        """A table that has lost its wheel cannot tell when the ball slows."""
        if self._journal.phase == "spinning" and not self._host.saving:
            self.expect("no-more-bets", f"a ball was running, and {why}")

    # What the table does

    def saved(self, entries: Sequence[Entry]) -> None:
        journal = self._journal
        before = journal.last
        journal.saved(entries)
        coups = [entry.coup for entry in entries if entry.coup]
        if any(coup.coup == journal.coups for coup in coups):
            self.result.saved(is_new=journal.last is not before)
        if any(coup.status == "void" and coup.source == "manual" for coup in coups):
            self.may_blink()  # an entry that the croupier left unfinished has been given up
        self._rig.at(self._rig.now, self._check_once_saved)

    def started(self, frames: list[Frame]) -> None:
        self.lit, self._hung_until = frozenset(), -inf
        self._check_boards(self.lit, frames)
        self._rig.at(self._rig.now, partial(self._check_start, run_out=self.result.started()))

    def shown(self, lit: frozenset[str], frames: list[Frame]) -> None:
        # Of the changes that one input brings about at one instant, only the last is driven.
        assert self._host.controller
        lit = self._host.controller.state.lit or frozenset()
        self._check_boards(lit, frames)
        if "fault" in lit - self.lit:
            self.fault_lit_at = self._rig.now
        self.lit = lit
        if self.is_winking():
            self.winked_at = self._rig.now
        self.result.shown(self._coup_shown(), with_fault="fault" in lit)
        self.check()

    def drawn(self, frames: list[Frame]) -> None:
        """An effect never lights a dark square, even dimly, and never takes a lit one to dark."""
        self._check_boards(self.lit, frames)

    # The checks

    def check(self) -> None:
        """What holds at every instant."""
        journal, lit, sign = self._journal, self.lit, self._sign()
        self.result.check()
        if self.is_winking() and (journal.practice or journal.is_meant_as_practice):
            return
        may_be_dark = self.may_be_closed or journal.phase == "result"
        if sign not in _SIGNS.values() or (sign == "nothing" and not may_be_dark):
            raise Wrong(f"The table lit {_listed(lit)}, which shows {sign} while it is open.")
        if self.bets_closed and sign == "bets-open":
            raise Wrong(f"The table lit {_listed(lit)}, though {self.bets_closed}.")

    def _check_once_saved(self) -> None:
        """With nothing left to save, the lamps say what the journal does."""
        if not self.is_awake() or self._host.saving:
            return
        journal, sign, warns = self._journal, self._sign(), "fault" in self.lit
        self._coup_shown()
        self.check()
        is_dark = journal.phase == "result" and sign == "nothing"
        sign_is_right = sign == _SIGNS[journal.phase] or is_dark or self.is_winking()
        fault_is_right = warns == bool(journal.faults) or (warns and self.cards_look_doubled)
        if not (sign_is_right and (fault_is_right or self.is_blinking())):
            raise Wrong(
                f"The table lit {_listed(self.lit)} in {journal.phase}, "
                f"with the faults {sorted(map(str, journal.faults))}."
            )

    def _check_start(self, *, run_out: bool) -> None:
        if self._host.controller is None:
            return
        status = self._bench.status
        if run_out and status.phase == "result":
            raise Wrong("A restart brought back a result whose result_seconds had run out.")
        if status.restored != (status.phase == "result"):
            raise Wrong(f"After a restart in {status.phase}, restored was {status.restored}.")

    def _sign(self) -> str:
        signs = [*sorted(self.lit & BETS), *(["a result"] if self.showing else [])]
        return " and ".join(signs) or "nothing"

    def _coup_shown(self) -> Record | None:
        """The squares may show the last coup that is saved, or no coup, and always its prison."""
        journal, last = self._journal, self._journal.last
        squares, prison = self.lit - BETS - {"fault"}, _prison_lamps(journal.prison)
        if squares == prison:
            return None
        # A table that is waking may read its backlog before it hears that a save has landed.
        may_lag = journal.may_revise or not self.is_awake()
        if last and may_lag and squares == _prison_lamps(last.before):
            return None
        if last and last.truth and last.coup.status == "decided":
            freed = {f"prison-{chance}" for chance in rules.released(last.before, last.result)}
            if squares == prison | freed | (last.result.winners or {"apres"}):
                last.truth.lit = True
                return last
        raise Wrong(
            f"The table lit {_listed(self.lit)}. {last or 'No coup'} is the last that is saved, "
            f"and the prison calls for {_listed(prison)}."
        )

    def _check_boards(self, lit: frozenset[str], frames: list[Frame]) -> None:
        """Pins change one by one, so on the way a board may show part of the old or of the new."""
        meant = lit & self._wired
        may_be_cut = self._rig.now < self._hung_until + _REVIVAL_SECONDS
        for frame in frames:
            for number, board in enumerate(frame, 1):
                on_the_way = frame is not frames[-1] and (board <= meant or board <= self.lit)
                if board == meant or on_the_way or (may_be_cut and not board):
                    continue
                if not self._attracts(board, meant, is_now=frame is frames[-1]):
                    raise Wrong(
                        f"Board {number} showed {_listed(board)}, in place of {_listed(meant)}."
                    )

    def _attracts(self, board: frozenset[str], meant: frozenset[str], *, is_now: bool) -> bool:
        """A closed exhibit lights all its squares at once, which nobody can take for a result."""
        squares = {lamp for lamp in self._wired - BETS - {"fault", ""} if "prison-" not in lamp}
        controller = self._host.controller
        is_closed = bool(controller and controller.state.table.phase == "closed")
        if not (self._bench.config.table.unattended and self.may_be_closed and board >= squares):
            return False
        return (is_closed and board - squares == meant) or not is_now


def _prison_lamps(stakes: rules.Stakes) -> frozenset[str]:
    return frozenset(f"prison-{chance}" for chance, _ in stakes)


def _listed(lamps: frozenset[str]) -> str:
    return f"[{' '.join(in_order(lamps))}]"
