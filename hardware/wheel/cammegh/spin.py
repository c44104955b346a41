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
    BALL_UNSEEN,
    BROKEN,
    CLOSING,
    FAILED_LAUNCH,
    IDLE,
    IN_PLAY,
    IN_TRACK,
    RESULT,
    WITH_ROTOR,
    StatusLine,
    counter_after,
)
from hardware.wheel.cammegh.votes import Agreement, Votes
from hardware.wheel.pockets import WHEELS, Pocket

# The wheel raises these warnings in good spins too, for a while.
FAILED_LAUNCH_GRACE = 3.0
BALL_UNSEEN_GRACE = 5.0
# Bets that close this soon after a silence came out of a backlog, and so closed late.
BACKLOG = 1.0


class Spin(Struct):
    """One ball, from its launch until the next."""

    counter: int
    launched_at: float | None = None
    rolling: bool = True
    dropping: bool = False
    called_off: bool = False
    lost: bool = False
    disputed: bool = False
    unseen_since: float | None = None
    doubt: str | None = None
    pocket: Pocket | None = None
    left: bool = False
    """The wheel was seen to leave this result, so a later one is new, whatever its counter."""


# Recordings store two fields under the names on the right.
class SpinTracker(Struct, rename={"votes": "witnesses", "silence_ended": "deaf_until"}):
    pockets: int
    spin: Spin | None = None
    votes: Votes = field(default_factory=Votes)
    last: StatusLine | None = None
    said_slowing: bool = False
    after_gap: bool = False
    """Lines have been missed, and no two have agreed since."""

    silence_ended: float | None = None
    restarted: bool = False
    rested_at: float | None = None
    """When two lines last showed the wheel between spins, if no result has come since."""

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

    def end_silence(self, now: float) -> None:
        self.after_gap = True
        self.silence_ended = now

    def update(self, line: StatusLine, now: float) -> list[Reading]:
        before, self.last = self.last, line
        readings: list[Reading] = []
        if line.state in CLOSING and not (before and before.state in CLOSING):
            self.said_slowing = True
            readings.append(Slowing())
        if line.state == RESULT:
            readings += self._result(line, before, now)
        elif self.votes.bare or self.votes.lines:
            self.votes.clear()

        if self.after_gap and self.spin and _went_back(self.spin, line):
            self.spin.doubt = "the wheel went back a state while nobody was listening"

        if self.spin and _has_left(self.spin, line, before):
            self.spin.left = True

        if before is None or before.counter != line.counter:
            return readings
        if line.state in IN_PLAY and before.state in IN_PLAY:
            readings += self._in_play(line, before, now)
        elif line.state in AT_REST and before.state in AT_REST and line.pocket == before.pocket:
            readings += self._at_rest(line)
            self.rested_at = now
        elif not (line.state == before.state == RESULT and line.pocket == before.pocket):
            return readings

        unchanged = self.restarted and not readings
        if unchanged and line.pocket and self.spin and _is_still_shown(self.spin, line):
            readings.append(SameSpin(line.pocket))
        self.after_gap = self.restarted = False
        # Result lines that have yet to agree come after the closing, and do not undo it.
        landing = line.state == RESULT and self.spin is not None and self.spin.rolling
        if self.said_slowing and not landing and CLOSING.isdisjoint((line.state, before.state)):
            self.said_slowing = False
            readings.append(NotSlowing())
        return readings

    def _in_play(self, line: StatusLine, before: StatusLine, now: float) -> list[Reading]:
        readings: list[Reading] = []
        spin = self.spin
        if spin is None or _is_new_ball(spin, line, before):
            spin = self.spin = Spin(line.counter, now, doubt=self._doubt_at_launch(line, before))
            readings += [Launched(), Slowing()] if line.state in CLOSING else [Launched()]
        if not spin.rolling:
            return readings

        warnings = line.warnings & before.warnings
        if warnings & BROKEN:
            spin.doubt = "the wheel reported a fault during the spin"
        if line.state == before.state == IN_TRACK:
            return readings + _in_track(spin, warnings, now)
        if line.state in CLOSING:
            spin.dropping = spin.dropping or before.state in CLOSING
            self._doubt_if_backlog(spin, now)
            readings += _dropping(spin, line, now)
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
        if spin is None:
            return []
        spin.called_off = False
        if not spin.rolling:
            if not (self.after_gap and _has_played_on(spin, line)):
                return []
            unheard = f"The wheel played unheard, and its last number is {line.pocket or 'blank'}"
            return [Remark(unheard), MovedOn(line.pocket)]

        spin.rolling = False
        # The counter rises only after a result, and then the line bears that result.
        pocket = line.pocket if line.counter == counter_after(spin.counter) else None
        if pocket not in WHEELS[self.pockets]:
            pocket = None
        spin.pocket, spin.left = pocket, True
        if pocket and self.after_gap:
            return [Number(pocket, "the wheel gave its result while nobody was listening")]
        where = "idle" if line.state == IDLE else "betting"
        return [NoSpin(f"The wheel went back to {where} with no number", pocket)]

    def _result(self, line: StatusLine, before: StatusLine | None, now: float) -> list[Reading]:
        spin = self.spin if self.spin and self._is_same_spin(self.spin, line) else None
        if spin and spin.called_off:
            return []
        if spin and spin.pocket:
            return _repeated(spin, line, before)
        rolling = spin if spin and spin.rolling else None
        if rolling:
            self._doubt_if_backlog(rolling, now)
        agreement = self.votes.add(line, expected=rolling is not None)
        if agreement is None:
            return []

        self.spin = Spin(line.counter, rolling=False, pocket=agreement.pocket)
        self.said_slowing = False
        thrown_after, self.rested_at = None if rolling else self.rested_at, None
        if agreement.pocket not in WHEELS[self.pockets]:
            return [NoNumber("wrong-wheel", "the wheel says 00, which this table does not have")]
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


def _has_left(spin: Spin, line: StatusLine, before: StatusLine | None) -> bool:
    """It takes two signs: another state with the next counter, or two lines at rest."""
    if spin.rolling or line.state == RESULT:
        return False
    at_rest = line.state in AT_REST
    if line.counter == counter_after(spin.counter):
        return at_rest or not spin.called_off  # a ball that was called off is still in play
    return at_rest and before is not None and before.state in AT_REST


def _is_new_ball(spin: Spin, line: StatusLine, before: StatusLine) -> bool:
    if spin.counter != line.counter or spin.left:
        return True
    in_track = line.state == before.state == IN_TRACK
    if spin.called_off:
        return in_track and not (line.warnings | before.warnings) & (WITH_ROTOR | FAILED_LAUNCH)
    return not spin.rolling or (spin.dropping and in_track)


def _went_back(spin: Spin, line: StatusLine) -> bool:
    return line.state in AT_REST or (spin.dropping and line.state == IN_TRACK)


def _in_track(spin: Spin, warnings: int, now: float) -> list[Reading]:
    overdue = spin.launched_at is None or now - spin.launched_at > FAILED_LAUNCH_GRACE
    if warnings & WITH_ROTOR:
        reason = "No spin: the ball ran with the rotor"
    elif warnings & FAILED_LAUNCH and overdue:
        reason = "No spin: the launch failed"
    else:
        return []
    spin.rolling, spin.called_off = False, True
    return [NoSpin(reason)]


def _dropping(spin: Spin, line: StatusLine, now: float) -> list[Reading]:
    if not line.warnings & BALL_UNSEEN:
        spin.unseen_since = None
    elif spin.unseen_since is None:
        spin.unseen_since = now
    elif now - spin.unseen_since > BALL_UNSEEN_GRACE and not spin.lost:
        spin.lost = True
        spin.doubt = "the wheel lost sight of the ball"
        return [NoNumber("ball-lost", f"the wheel has not seen it for {BALL_UNSEEN_GRACE:g} s")]
    return []


def _has_played_on(spin: Spin, line: StatusLine) -> bool:
    if line.pocket is None and line.counter == 1:
        return False  # only switched off and on
    if line.counter not in (spin.counter, counter_after(spin.counter)):
        return True
    return spin.pocket is not None and line.pocket not in (None, spin.pocket)


def _is_still_shown(spin: Spin, line: StatusLine) -> bool:
    counter = spin.counter if line.state == RESULT else counter_after(spin.counter)
    return (line.counter, line.pocket) == (counter, spin.pocket)


def _repeated(spin: Spin, line: StatusLine, before: StatusLine | None) -> list[Reading]:
    """A result is taken once a spin, so all that a later line can do is disagree."""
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
