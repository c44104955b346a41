"""Follows the ball through the wheel's status lines.

Any one line may be corrupt. So a single line can only close the bets, which is safe and can be
undone. Whatever starts, ends or holds a coup takes two.
"""

from msgspec import Struct, field

from hardware.decoder import Bookmark
from hardware.readings import (
    Disputed,
    Launched,
    MovedOn,
    NoNumber,
    NoSpin,
    NotSlowing,
    Number,
    Reading,
    Remark,
    SameSpin,
    Slowing,
)
from hardware.wheel.cammegh.protocol import (
    AT_REST,
    BROKEN,
    CLOSING,
    IDLE,
    IN_PLAY,
    IN_TRACK,
    RESULT,
    STARTING,
    StatusLine,
)
from hardware.wheel.cammegh.spin import Spin
from hardware.wheel.cammegh.votes import Agreement, Votes
from hardware.wheel.pockets import WHEELS, Pocket

BACKLOG = 1.0
"""Bets that close this soon after a silence came out of a backlog, and so closed late."""
BUNCHED = 0.05
"""Lines that come closer together than this were held up on their way, and may be old."""
SAME_SPIN_SECONDS = 5.0

UNHEARD_END = NoNumber("no-number", "the wheel went unheard or lost power before it gave a number")


class SpinTracker(Struct):
    pockets: int
    spin: Spin | None = None
    votes: Votes = field(default_factory=Votes)
    last: StatusLine | None = None
    last_at: float | None = None
    said_slowing: bool = False
    after_gap: bool = False
    """Lines have been missed, and no two have agreed since."""

    silence_ended: float | None = None
    opening: bool = False
    """Fewer than two lines have come since the port opened."""

    restarted: bool = False
    rested_at: float | None = None
    """When two lines last showed the wheel between spins, if no result has come since."""

    same_spin_due: float = 0.0

    def resume(self, bookmark: Bookmark) -> None:
        self.spin = Spin(
            bookmark.counter,
            rolling=bookmark.rolling,
            pocket=bookmark.pocket,
            called_off=bookmark.called_off,
            left=bookmark.left,
        )
        self.after_gap = self.restarted = True

    def bookmark(self) -> Bookmark | None:
        if (spin := self.spin) is None:
            return None
        return Bookmark(spin.counter, spin.rolling, spin.pocket, spin.called_off, spin.left)

    def open(self, now: float) -> None:
        self.opening, self.last_at, self.same_spin_due = True, None, now

    def end_silence(self, now: float) -> None:
        self.after_gap = True
        self.silence_ended = self.same_spin_due = now

    def update(self, line: StatusLine, now: float) -> list[Reading]:
        bunched = self.last_at is not None and now - self.last_at < BUNCHED
        if self.opening and self.last_at is not None:
            self.opening = False
            if bunched:  # a backlog from before the port opened, whose silence nobody could time
                self.end_silence(now)
        before, self.last, self.last_at = self.last, line, now

        readings = self._on_any_line(line, before, now)
        if before is None or not _agree(line, before):
            return readings
        if line.state in IN_PLAY:
            readings += self._catch_up(line, now) + self._in_play(line, before, now)
        elif line.state in AT_REST:
            readings += self._catch_up(line, now) + self._at_rest(line)
            self.rested_at = now
        self.after_gap = self.restarted = False
        readings += self._undo_slowing(line, before)
        return readings if bunched else readings + self._same_spin(line, now)

    def _on_any_line(
        self, line: StatusLine, before: StatusLine | None, now: float
    ) -> list[Reading]:
        readings: list[Reading] = []
        if line.state in CLOSING and not (before and before.state in CLOSING):
            self.said_slowing = True
            readings.append(Slowing())
        if line.state == RESULT:
            readings += self._result(line, before, now)
        elif self.votes.bare or self.votes.lines:
            self.votes.clear()
        if spin := self.spin:
            if self.after_gap and spin.goes_back_in(line):
                spin.doubt = "the wheel went back a state while nobody was listening"
            spin.left = spin.left or spin.is_left_in(line, before)
        return readings

    def _undo_slowing(self, line: StatusLine, before: StatusLine) -> list[Reading]:
        # Result lines that have yet to agree come after the closing, and do not undo it.
        landing = line.state == RESULT and self.spin is not None and self.spin.rolling
        if self.said_slowing and not landing and CLOSING.isdisjoint((line.state, before.state)):
            self.said_slowing = False
            return [NotSlowing()]
        return []

    def _same_spin(self, line: StatusLine, now: float) -> list[Reading]:
        if now < self.same_spin_due or line.state in IN_PLAY or line.warnings & BROKEN:
            return []
        if not (line.pocket and self.spin and self.spin.is_shown_in(line)):
            return []
        self.same_spin_due = now + SAME_SPIN_SECONDS
        return [SameSpin(line.pocket)] if line.pocket in WHEELS[self.pockets] else []

    def _catch_up(self, line: StatusLine, now: float) -> list[Reading]:
        """Account for the results that the line's counter and last number show were missed."""
        spin = self.spin
        if spin is None:
            self.spin = Spin.before(line.counter)
            return []
        if spin.is_forgotten_in(line):
            self.spin = Spin.before(line.counter)
            switched = Remark("The wheel has been switched off and on")
            return [switched, UNHEARD_END if spin.rolling else MovedOn(None, spins=0)]

        missed = spin.missed_before(line.counter)
        other_number = self.after_gap and spin.pocket and line.pocket not in (None, spin.pocket)
        if other_number or line.counter not in (spin.counter, spin.next_counter):
            missed = missed or 1  # a power cycle has hidden the count
        if not missed:
            return []
        if not (spin.rolling or spin.pocket or self.after_gap):
            # No result was due, and the wheel was heard throughout. Only its counter has moved.
            self.spin = Spin.before(line.counter)
            return []

        pocket = line.pocket if line.pocket in WHEELS[self.pockets] else None
        self.spin, self.same_spin_due = Spin.before(line.counter, pocket), now + SAME_SPIN_SECONDS
        self.said_slowing = self.said_slowing and not spin.rolling
        if not (spin.rolling and missed == 1):
            return _moved_on(pocket, missed)
        doubt = "the wheel gave its result while nobody was listening"
        return [Number(pocket, doubt) if pocket else UNHEARD_END]

    def _in_play(self, line: StatusLine, before: StatusLine, now: float) -> list[Reading]:
        readings: list[Reading] = []
        spin = self.spin
        if spin is None or spin.is_replaced_in(line, before):
            spin = self.spin = Spin(line.counter, now, doubt=self._doubt_at_launch(line, before))
            readings += [Launched(), Slowing()] if line.state in CLOSING else [Launched()]
        if not spin.rolling:
            return readings

        warnings = line.warnings & before.warnings
        if warnings & BROKEN:
            spin.doubt = "the wheel reported a fault during the spin"
        if line.state == before.state == IN_TRACK:
            return readings + spin.warned_in_track(warnings, now)
        if line.state in CLOSING:
            spin.dropping = spin.dropping or before.state in CLOSING
            self._doubt_if_backlog(spin, now)
            readings += spin.warned_in_drop(line.warnings, now)
        return readings

    def _doubt_at_launch(self, line: StatusLine, before: StatusLine) -> str | None:
        last = self.spin
        if line.state not in CLOSING:
            return None
        if last and last.pocket and last.counter == line.counter and before.state in CLOSING:
            return "no launch was seen, and the wheel's counter has not moved since the last result"
        if self.restarted:
            return "the table was stopped at the launch, so the bets closed late"
        return None

    def _doubt_if_backlog(self, spin: Spin, now: float) -> None:
        """For a ball that has left the track: was it launched during the last silence?"""
        if self.silence_ended is None or spin.launched_at is None:
            return
        if self.silence_ended <= spin.launched_at and now - self.silence_ended <= BACKLOG:
            spin.doubt = "the wheel was silent at the launch, so the bets closed late"

    def _at_rest(self, line: StatusLine) -> list[Reading]:
        spin = self.spin
        if spin is None or not (spin.rolling or spin.called_off):
            return []
        self.spin = Spin.before(line.counter)
        if spin.called_off:
            return []
        if self.after_gap or line.state == STARTING:
            self.said_slowing = False
            return [UNHEARD_END]
        where = "idle" if line.state == IDLE else "betting"
        return [NoSpin(f"The wheel went back to {where} with no number")]

    def _result(self, line: StatusLine, before: StatusLine | None, now: float) -> list[Reading]:
        spin = self.spin if self.spin and self._is_same_spin(self.spin, line) else None
        # During a gap, a ball that was called off may have been launched again.
        if spin and spin.called_off and not self.after_gap:
            return []
        if spin and spin.pocket:
            return _repeated(spin, line, before)
        rolling = spin if spin and spin.rolling else None
        if rolling:
            self._doubt_if_backlog(rolling, now)
        agreement = self.votes.add(line, expected=rolling is not None)
        if agreement is None:
            return []

        missed = self.spin.missed_before(line.counter) if self.spin else 0
        self.spin = Spin(line.counter, rolling=False, pocket=agreement.pocket)
        self.said_slowing, self.same_spin_due = False, now + SAME_SPIN_SECONDS
        thrown_after, self.rested_at = None if rolling else self.rested_at, None
        if agreement.pocket not in WHEELS[self.pockets]:
            return [NoNumber("wrong-wheel", "the wheel says 00, which this table does not have")]
        if missed:
            return _moved_on(agreement.pocket, missed + 1)
        outvoted = [_outvoted(pocket, agreement.pocket) for pocket in agreement.dissenters]
        return [
            *outvoted,
            Number(agreement.pocket, _doubt_at_result(rolling, agreement), thrown_after),
        ]

    def _is_same_spin(self, spin: Spin, line: StatusLine) -> bool:
        if spin.counter != line.counter or spin.left:
            return False
        # After a power cut, it may not have been saved that the wheel had left its result.
        return not (self.restarted and spin.pocket and line.pocket not in (None, spin.pocket))


def _agree(line: StatusLine, before: StatusLine) -> bool:
    """Whether two lines show one spin, and both show it in play, at rest or at its result."""
    states = {line.state, before.state}
    alike = states <= IN_PLAY or states <= AT_REST or states == {RESULT}
    return alike and (line.counter, line.pocket) == (before.counter, before.pocket)


def _moved_on(pocket: Pocket | None, spins: int) -> list[Reading]:
    unheard = f"The wheel played unheard, and its last number is {pocket or 'blank'}"
    return [Remark(unheard), MovedOn(pocket, spins)]


def _repeated(spin: Spin, line: StatusLine, before: StatusLine | None) -> list[Reading]:
    """Handle a result line for a spin that already has its result.

    It matters only if it disagrees.
    """
    if line.pocket is None or line.pocket == spin.pocket or spin.disputed:
        return []
    if before and (before.state, before.pocket) == (RESULT, line.pocket):
        spin.disputed = True
        return [Disputed(line.pocket)]
    return [_outvoted(line.pocket, spin.pocket)]


def _outvoted(dissenter: Pocket, pocket: Pocket | None) -> Remark:
    return Remark(f"A line that said {dissenter} was outvoted by two that said {pocket}")


def _doubt_at_result(spin: Spin | None, agreement: Agreement) -> str | None:
    if spin is None:
        return "no launch was seen for this number"
    if len(agreement.dissenters) > 1:
        return "the wheel gave several numbers"
    if agreement.unsure:
        return "the wheel gave its number with a warning"
    return spin.doubt
