"""Holds the table to "lit means latest": when a result must be lit, and when it must be dark."""

from collections.abc import Callable
from functools import partial
from math import inf

from sim.bench.bench import Bench
from sim.soak.journal import JournalJudge, Record
from sim.soak.models import model_of
from sim.soak.truth import MOMENT, Wrong


class ResultJudge:
    def __init__(self, bench: Bench, journal: JournalJudge, is_awake: Callable[[], bool]) -> None:
        self.showing: Record | None = None
        """The coup whose squares are lit."""
        self.wheel_may_vouch: Callable[[float], bool] = lambda since: False
        """Whether a wheel can have shown, since then, that it would see the next launch."""
        self._rig, self._journal, self._is_awake = bench.rig, journal, is_awake
        self._table = table = bench.config.table
        self._lit_seconds = table.lit_seconds or inf
        self._owed: Record | None = None
        """The coup whose squares must be lit, since nothing has yet happened to put them out."""
        self._owed_until = self._timed_from = self._saved_at = inf
        self._may_go_out_until = self._clock_set_at = self._started_at = -inf
        self._vouched_at = -inf
        """When the last result was saved, or the croupier last stood by it."""
        self._overtaken = -inf, ""
        """When the latest coup began of which the table has had a sign, and what that was."""

    # What the croupier and the faults tell it

    def may_go_out(self, seconds: float = 0) -> None:
        """The result may go out from now on, and so may that of a coup played in these seconds."""
        self._owed, self._timed_from = None, inf
        if seconds:
            self._may_go_out_until = max(self._may_go_out_until, self._rig.now + seconds)

    def overtaken(self, began: float, sign: str) -> None:
        """The table has had a sign of a coup that began then, so no earlier one may be lit."""
        self._overtaken = began, sign
        self.check()

    def vouched(self) -> None:
        now = self._vouched_at = self._rig.now
        self._rig.at(now + self._lit_seconds + MOMENT, partial(self._check_faded, now))

    def clock_set(self) -> None:
        self._clock_set_at = self._rig.now

    def expect_dark(self, why: str, *, unless_vouched_since: float = inf) -> None:
        if self.showing and self._is_awake() and self._vouched_at < unless_vouched_since:
            raise Wrong(f"{self.showing} was lit, though {why}.")

    # What the table does

    def saved(self, *, is_new: bool) -> None:
        """The last coup has been saved, or revised."""
        last, now = self._journal.last, self._rig.now
        self._saved_at, self._timed_from = now, inf
        self.vouched()
        if is_new and last and last.truth and self._journal.phase == "result":
            known_at = min(last.truth.known_at, now)
            self._owed = last if known_at > self._may_go_out_until else None
            self._owed_until = known_at + self._lit_seconds - MOMENT

    def started(self) -> bool:
        """The table has started again. Say whether its result has outlasted `result_seconds`."""
        journal, now, seconds = self._journal, self._rig.now, self._table.result_seconds
        self.showing, self._timed_from = None, inf
        if self._table.relight:
            if self._rig.host.lost_entries:  # which may have told of the next coup
                self._overtaken = -inf, ""
            self.vouched()
        else:
            self._owed, self._started_at = None, now
        if not (seconds and journal.last and (truth := journal.last.truth)):
            return False
        # While the table is down, only the wall clock can time a result.
        clock_is_true = self._clock_set_at < truth.known_at <= now
        until = truth.known_at + seconds - MOMENT if clock_is_true else now
        self._owed_until = min(self._owed_until, until)
        waits = not journal.faults.isdisjoint(("stray-card", "result-disputed"))
        return clock_is_true and not waits and now > self._saved_at + seconds + MOMENT

    def shown(self, coup: Record | None, *, with_fault: bool) -> None:
        before, self.showing = self.showing, coup
        if coup is not before or with_fault:
            self._time_result(with_fault=with_fault)

    # The checks

    def check(self) -> None:
        """What holds at every instant."""
        shown, owed = self.showing, self._owed
        if owed and shown is not owed and self._rig.now < self._owed_until:
            raise Wrong(f"{owed} was not lit, though nothing had happened to put it out.")
        if not (shown and shown.truth):
            return
        began, sign = self._overtaken
        if shown.truth.known_at <= began:
            self.expect_dark(sign)
        if self._vouched_at < self._started_at and not self._has_witness(self._started_at):
            self.expect_dark("nothing had vouched for it since the table started")

    def _has_witness(self, since: float) -> bool:
        shown = self.showing
        return bool(
            shown and model_of(shown.coup.game).sensor_vouches and self.wheel_may_vouch(since)
        )

    def _check_faded(self, vouched_at: float) -> None:
        if self._vouched_at == vouched_at and not self._has_witness(vouched_at):
            self.expect_dark("nothing had vouched for it for lit_seconds")

    def _time_result(self, *, with_fault: bool) -> None:
        """A result goes out after `result_seconds`, unless a fault keeps it for the croupier."""
        now, seconds, self._timed_from = self._rig.now, self._table.result_seconds, inf
        if self.showing and seconds:
            self._owed_until = min(self._owed_until, now + seconds - MOMENT)
            if not with_fault:
                self._timed_from = now
                self._rig.at(now + seconds + MOMENT, partial(self._check_out, now))

    def _check_out(self, lit_at: float) -> None:
        if self._timed_from == lit_at:
            self.expect_dark("its result_seconds were up")
