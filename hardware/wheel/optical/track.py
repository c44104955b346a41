"""The ball's laps of the rim: its launch, its slowing and its end."""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

SAME_PASS = 0.1
"""Edges within so many seconds belong to one pass of the ball."""

QUICKEST_LAP, SLOWEST_LAP = 0.2, 2.3
"""The laps that can make a launch."""

SLOWEST_LAUNCH = 1.07
"""A ball that is first seen on a slower lap is not on its first or second."""

SETTLING = 4.5
"""Seconds from the drop in which the ball scatters, hops and comes to rest."""

STEADY = (0.93, 1.45)
"""The ratio of a lap's time to the one before, for a ball that only friction slows."""

HIDDEN = (0.93, 1.25)
"""The same ratio, for the laps into which a long gap may be split if passes were missed."""

EARLY = 0.8
"""A pass after less than this much of a lap is not the same ball's."""

OVERDUE = 3.8
"""After so many laps' time without a pass, the ball has gone. Two passes may just be missed."""

OUT_OF_SIGHT = 20.0
"""Seconds for which a ball that was still fast when the sensor lost it may go on lapping."""

LONG_GAPS = 3
"""So many long gaps in a row are slow laps, however well missed passes would explain them."""


class Flight(Struct):
    """A ball that has been launched."""

    launched: float
    last: float
    """When it last passed the sensor."""
    lap: float
    late: bool
    """It was already slow when first seen."""
    slow: bool = False
    spent: bool = False
    """It slowed gradually, as a real ball does, and as a hand that crosses the sensor does not."""
    long_gaps: int = 0
    strays: int = 0
    steady_lap: float = 0.0
    """The last lap that followed steadily from the one before, so that no missed pass is in it."""
    lost: bool = False
    """Its passes stopped before it had slowed: it was caught, or the sensor has gone blind."""
    unseen: bool = False
    """The sensor never saw it, and it is known only by its landing."""

    @classmethod
    def landed_unseen(cls, now: float) -> "Flight":
        return cls(now, now, lap=0.0, late=True, slow=True, unseen=True)

    def gone(self) -> float:
        return self.last + OVERDUE * self.lap

    def is_over(self, now: float) -> bool:
        """Whether this ball has surely left the track, though its number may be still to come."""
        return self.unseen or (self.spent and now > self.gone())

    def settled(self) -> float:
        """When the ball should be at rest, if it does not pass again."""
        return self.last + self.lap + SETTLING + (OUT_OF_SIGHT if self.lost else 0)

    def is_broken_by(self, found: "Flight") -> bool:
        """Whether three steady laps were found that do not fit the passes counted so far."""
        return found.lap < EARLY * self.lap or found.last > self.gone()

    def rejoined(self, found: "Flight") -> "Flight | None":
        """This flight carried on by the laps found, or None if only a new throw explains them."""
        if self.unseen or found.lap < self.steady_lap:
            return None
        # After a gap that was taken for one long lap, the ball's own passes counted as strays.
        strays = self.strays if self.lap == self.steady_lap else 0
        return replace(found, launched=self.launched, late=self.late, strays=strays)

    def passes(self, now: float, slow_lap: float) -> bool:
        """Take a pass, and say whether it was this ball's."""
        gap = now - self.last
        if gap < EARLY * self.lap:
            self.strays += 1
            return False
        if now > self.gone():
            return False
        # A missed pass must not be taken for a slow lap.
        lap = next((gap / n for n in (2, 3) if _follows(self.lap, gap / n, HIDDEN)), gap)
        self.long_gaps = self.long_gaps + 1 if gap > slow_lap else 0
        if self.long_gaps >= LONG_GAPS:
            self.slow = self.spent = True
        elif lap > slow_lap:
            self.slow = True
            self.spent |= _follows(self.lap, lap, STEADY)
        if _follows(self.lap, lap, STEADY):
            self.steady_lap = lap
        self.last, self.lap = now, lap
        return True


class Track(Struct):
    """The last four passes, which hold three laps."""

    times: list[float] = []

    def passes(self, now: float) -> bool:
        """Take a leading edge, and say whether it begins a new pass."""
        if self.times and now - self.times[-1] < SAME_PASS:
            return False
        self.times = [*self.times[-3:], now]
        return True

    def launch(self, slow_lap: float, *, idle: bool) -> Flight | None:
        """The flight that the last passes show, if they make three steady laps."""
        gaps = [later - earlier for earlier, later in pairwise(self.times)]
        if len(gaps) < 3:
            return None
        # A slow launch has few laps to spare, so one gap may stand for two, round a missed pass.
        # In mid-spin, a second ball's passes could look like that.
        split = [[*gaps[:n], gap / 2, gap / 2, *gaps[n + 1 :]] for n, gap in enumerate(gaps)]
        laps = next(filter(_is_steady, [gaps, *split] if idle else [gaps]), None)
        if laps is None:
            return None
        now, slow = self.times[-1], laps[-1] > slow_lap
        late = laps[0] > max(slow_lap, SLOWEST_LAUNCH)
        return Flight(now, now, laps[-1], late=late, slow=slow, spent=slow, steady_lap=laps[-1])


def _is_steady(laps: list[float]) -> bool:
    steady = all(_follows(*pair, STEADY) for pair in pairwise(laps))
    return steady and QUICKEST_LAP <= laps[0] <= SLOWEST_LAP


def _follows(earlier: float, later: float, ratios: tuple[float, float]) -> bool:
    return ratios[0] * earlier <= later <= ratios[1] * earlier
