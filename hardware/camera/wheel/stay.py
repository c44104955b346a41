"""The stay of something pale in one pocket, which may prove to be a ball at rest."""

from collections import deque
from math import tau
from statistics import fmean, linear_regression
from typing import NamedTuple

from hardware.camera.wheel.pockets import FULL, Patch

REST_SECONDS = 1.75
"""A ball may sit in a pocket for a second, and then hop on."""
REST_TURNS = 0.2
"""A gleam stays where the lamp puts it, and a ball goes round with the rotor."""
LEAST_SHARE = 0.7
"""It must be seen in this share of the frames of its rest."""
LEAST_STRENGTH = 0.28
WORST_OFFSET = 0.35
"""In pockets, from the middle."""
LASTING_SECONDS = 1.0
"""What stays in a pocket this long is a real thing, and no passing glint."""
BREAK_SECONDS = 0.4
"""After this long unseen, its rest is timed afresh."""


class Moment(NamedTuple):
    time: float
    turns: float
    """The rotor's angle, which counts whole turns too."""
    frame: int
    """Counts the frames in which the rotor was found."""


class Stay:
    def __init__(self, place: int) -> None:
        self.place = place
        self.arrived = self.lasting = self.was_read = self.was_doubted = False
        self.run: deque[tuple[Moment, Patch]] = deque(maxlen=600)
        """The sightings since the last break."""
        self.has_hopped = False
        """It was seen in another pocket, so if it comes back its rest is timed afresh."""
        self._seen_in: set[int] = set()
        self._absence = 0.0

    @property
    def seconds(self) -> float:
        return self.run[-1][0].time - self.run[0][0].time

    @property
    def turns(self) -> float:
        return abs(self.run[-1][0].turns - self.run[0][0].turns)

    @property
    def strength(self) -> float:
        return fmean(patch.strength for _, patch in self.run)

    @property
    def is_gone(self) -> bool:
        return self._absence >= 1

    def unseen_for(self, now: Moment) -> float:
        return now.time - self.run[-1][0].time

    def see(self, now: Moment, before: Moment, patch: Patch, sector: int) -> None:
        if self.run and (self.has_hopped or self.unseen_for(now) > BREAK_SECONDS):
            self.run.clear()
        self.has_hopped = False
        self.run.append((now, patch))
        self.lasting |= self.seconds >= LASTING_SECONDS
        self._absence = max(self._absence - (now.time - before.time) / BREAK_SECONDS, 0)
        if patch.strength >= 1.5 * FULL:
            self._seen_in.add(sector)

    def see_empty(self, now: Moment, before: Moment, sector: int) -> None:
        """A low camera cannot see into the pockets all the way round, and they look empty there.

        So a ball is soon missed where it has been seen before, and elsewhere after most of a turn.
        """
        seconds = min(now.time - before.time, 0.2)
        if not self.lasting:
            self._absence += seconds / BREAK_SECONDS
            # The next thing here may be a stain. Only a steady ball is excused one empty frame.
            self.arrived &= self._absence < 0.4 and self.is_steady(BREAK_SECONDS)
        elif sector in self._seen_in:
            self._absence += seconds / 0.8
        else:
            self._absence += abs(now.turns - before.turns) / 0.75

    def is_steady(self, seconds: float) -> bool:
        """Whether it has been clearly seen for at least `seconds`."""
        frames = self.run[-1][0].frame - self.run[0][0].frame + 1
        often = len(self.run) >= max(LEAST_SHARE * frames, 4 * seconds)
        return self.seconds >= seconds and often and self.strength >= LEAST_STRENGTH

    def is_centred(self) -> bool:
        """Whether it is in this pocket beyond doubt.

        Seen from one side, a ball seems to circle about a point that is off the wheel's centre.
        Where that puts it furthest along the ring, it also drifts fastest across it. So the drift
        measures the error, and the ball must be in the pocket with that taken off too.
        """
        offset = fmean(patch.offset for _, patch in self.run)
        angles = [moment.turns * tau for moment, _ in self.run]
        drift = linear_regression(angles, [patch.depth for _, patch in self.run]).slope
        return abs(offset) <= WORST_OFFSET and abs(offset + drift) < 0.5
