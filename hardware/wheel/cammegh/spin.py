"""One ball on a Cammegh wheel, and what the wheel's status lines say about it."""

from msgspec import Struct

from hardware.readings import NoNumber, NoSpin, Reading
from hardware.wheel.cammegh.protocol import (
    AT_REST,
    BALL_UNSEEN,
    COUNTER_WRAPS_AT,
    FAILED_LAUNCH,
    IN_TRACK,
    RESULT,
    WITH_ROTOR,
    StatusLine,
    counter_after,
    counter_before,
)
from hardware.wheel.pockets import Pocket

# The wheel raises these warnings in good spins too, for a while.
FAILED_LAUNCH_GRACE = 3.0
BALL_UNSEEN_GRACE = 5.0

MOST_ACROSS_WRAP = 20
"""A counter that has gone down has either wrapped or been reset by a power cycle. It is taken to
have wrapped if that needs no more than so many spins."""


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

    @classmethod
    def before(cls, counter: int, pocket: Pocket | None = None) -> "Spin":
        """A placeholder for the unheard last spin of a wheel that is now at `counter`."""
        own = counter_before(counter) if pocket else counter
        return cls(own, rolling=False, pocket=pocket, left=True)

    @property
    def next_counter(self) -> int:
        """The counter of the next result to come. It rises only after a result."""
        return counter_after(self.counter) if self.pocket else self.counter

    def missed_before(self, counter: int) -> int:
        """How many spins have ended unheard, this one included, if the wheel is at `counter`."""
        repeats_last_result = not self.pocket and counter == counter_before(self.counter)
        if counter == self.counter or repeats_last_result:
            return 0
        ahead = (counter - self.next_counter) % COUNTER_WRAPS_AT
        if counter >= self.next_counter or ahead <= MOST_ACROSS_WRAP:
            return ahead
        since_power_cycle = counter - 1
        return since_power_cycle + self.rolling

    def is_forgotten_in(self, line: StatusLine) -> bool:
        """Whether the wheel has been switched off and on since, and has given no result yet."""
        is_fresh = line.counter == 1 and line.pocket is None
        return is_fresh and (self.pocket is not None or self.counter != 1)

    def is_shown_in(self, line: StatusLine) -> bool:
        counter = self.counter if line.state == RESULT else self.next_counter
        return not self.disputed and (line.counter, line.pocket) == (counter, self.pocket)

    def is_left_in(self, line: StatusLine, before: StatusLine | None) -> bool:
        """Whether the wheel has left this result.

        That takes a line in another state with the next counter, or else two lines at rest.
        """
        if self.rolling or line.state == RESULT:
            return False
        at_rest = line.state in AT_REST
        if line.counter == counter_after(self.counter):
            return at_rest or not self.called_off  # a ball that was called off is still in play
        return at_rest and before is not None and before.state in AT_REST

    def is_replaced_in(self, line: StatusLine, before: StatusLine) -> bool:
        """Whether two lines of a ball in play are about a new ball."""
        if self.counter != line.counter or self.left:
            return True
        in_track = line.state == before.state == IN_TRACK
        if self.called_off:
            return in_track and not (line.warnings | before.warnings) & (WITH_ROTOR | FAILED_LAUNCH)
        return not self.rolling or (self.dropping and in_track)

    def goes_back_in(self, line: StatusLine) -> bool:
        return line.state in AT_REST or (self.dropping and line.state == IN_TRACK)

    def warned_in_track(self, warnings: int, now: float) -> list[Reading]:
        overdue = self.launched_at is None or now - self.launched_at > FAILED_LAUNCH_GRACE
        if warnings & WITH_ROTOR:
            reason = "No spin: the ball ran with the rotor"
        elif warnings & FAILED_LAUNCH and overdue:
            reason = "No spin: the launch failed"
        else:
            return []
        self.rolling, self.called_off = False, True
        return [NoSpin(reason)]

    def warned_in_drop(self, warnings: int, now: float) -> list[Reading]:
        if not warnings & BALL_UNSEEN:
            self.unseen_since = None
        elif self.unseen_since is None:
            self.unseen_since = now
        elif now - self.unseen_since > BALL_UNSEEN_GRACE and not self.lost:
            self.lost = True
            self.doubt = "the wheel lost sight of the ball"
            return [NoNumber("ball-lost", f"the wheel has not seen it for {BALL_UNSEEN_GRACE:g} s")]
        return []
