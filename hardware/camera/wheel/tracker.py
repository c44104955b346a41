"""Follows the pockets from frame to frame, and decides what may be said of the ball."""

from collections import deque
from functools import partial
from math import hypot
from typing import NamedTuple

from hardware.camera.protocol import Word
from hardware.camera.reader import Image
from hardware.camera.wheel.pockets import Patch
from hardware.camera.wheel.stay import BREAK_SECONDS, REST_SECONDS, REST_TURNS, Moment, Stay

MEMORY_SECONDS = 4.0
"""A ball's pocket must have been seen empty within this long before its rest."""
PATIENCE_SECONDS = 6.0
"""A ball that still cannot be read after this long is reported as unsure."""
SAME_SECONDS = 2.0
MOVING_STRENGTH = 0.3
MOVED = 0.4
"""In pockets. A ball that is seen in two places this far apart has moved."""
DRIFT = 4.0
"""In pockets for each turn of the rotor. From one side, a thing at rest sways this fast."""
LEAP = 5.5
"""In pockets: the furthest that a ball is followed from one sighting to the next."""
EMPTY_FRAMES = 3


class View(NamedTuple):
    """What one frame shows."""

    moment: Moment
    patches: list[Patch]
    most_held: Image

    def lacks(self, place: int, strength: float) -> bool:
        """Whether a pocket is seen to be empty of something so pale, and not merely hidden."""
        return bool(self.most_held[place] < 0.6 * strength)


class Event(NamedTuple):
    word: Word
    place: int
    doubt: str | None = None


class Tracker:
    def __init__(self, pockets: int) -> None:
        self._pockets = pockets
        self._views: deque[View] = deque(maxlen=400)
        self._stays: dict[int, Stay] = {}
        self._same_at = 0.0

    def follow(self, view: View) -> list[Event]:
        now = view.moment
        before = self._views[-1].moment if self._views else now
        while self._views and now.time - self._views[0].moment.time > MEMORY_SECONDS:
            self._views.popleft()
        seen = {patch.place: patch for patch in map(self._joined, reversed(view.patches))}
        for place in seen.keys() - self._stays.keys():
            self._stays[place] = Stay(place)
        self._views.append(view)

        for place, stay in self._stays.items():
            sector = round(now.turns * self._pockets + place) % self._pockets
            if place in seen:
                stay.see(now, before, seen[place], sector)
                self._note_arrival(stay)
            elif view.lacks(place, stay.strength):
                stay.see_empty(now, before, sector)
                stay.has_hopped |= self._is_nearby(stay, view)
        events = self._forget([stay for stay in self._stays.values() if stay.is_gone])
        for stay in list(self._stays.values()):
            if stay.lasting and stay.place in self._stays:
                events += self._judge(stay, now)
        return events

    def _joined(self, patch: Patch) -> Patch:
        """A ball at rest that seems to drift over a fret is still in its own pocket."""
        side = 1 if patch.offset > 0 else -1
        stay = self._stays.get((patch.place + side) % self._pockets)
        if not (stay and stay.lasting and abs(patch.offset) > 0.2):
            return patch
        joined = patch._replace(place=stay.place, offset=patch.offset - side)
        return joined if abs(joined.offset - stay.run[-1][1].offset) < 0.25 else patch

    def _is_nearby(self, stay: Stay, view: View) -> bool:
        """Whether something as pale as this ball is within a hop of where it was last seen."""
        least, last = max(stay.strength / 2, MOVING_STRENGTH), stay.run[-1][1]
        return any(
            patch.strength >= least and self._distance(patch, last) <= LEAP
            for patch in view.patches
        )

    def _note_arrival(self, stay: Stay) -> None:
        """A stain on the rotor may come into view, but only a ball rolls into an empty pocket."""
        if stay.lasting or stay.arrived or stay.seconds < BREAK_SECONDS:
            return
        strength, trail = stay.strength, self._trail(stay)
        # Glare can wipe a stain out for a moment, so earlier sightings here count against it.
        held = sum(
            patch.place == stay.place and patch.strength >= strength / 2
            for view in self._views
            if view.moment.time < trail[-1][0].moment.time
            for patch in view.patches
        )
        if sum(view.lacks(stay.place, strength) for view in self._views) < max(EMPTY_FRAMES, held):
            return
        # The most central sighting is the least upset by noise.
        seen_at, rest = min(
            stay.run, key=lambda one: sum(self._distance(one[1], other) for _, other in stay.run)
        )
        stay.arrived = any(
            patch.strength >= MOVING_STRENGTH
            and self._distance(patch, rest)
            > min(max(MOVED, DRIFT * abs(view.moment.turns - seen_at.turns)), 2 * MOVED)
            for view, patch in trail
        )

    def _trail(self, stay: Stay) -> list[tuple[View, Patch]]:
        """Follow a thing back in time, from frame to frame. A glint elsewhere is no part of it."""
        trail, least = [(self._views[-1], stay.run[-1][1])], stay.strength / 2
        for view in list(self._views)[-2::-1]:
            later, patch = trail[-1]
            if later.moment.time - view.moment.time > BREAK_SECONDS:
                break
            # If its own pocket has a patch, it was there, and whatever moved was something else.
            choices = [one for one in view.patches if one.place == stay.place] or [
                one for one in view.patches if one.strength >= least
            ]
            nearest = min(choices, key=partial(self._distance, patch), default=None)
            if nearest and nearest.strength >= least and self._distance(patch, nearest) <= LEAP:
                trail.append((view, nearest))
        return trail

    def _distance(self, one: Patch, other: Patch) -> float:
        along = abs(one.place + one.offset - other.place - other.offset)
        return hypot(min(along, self._pockets - along), one.depth - other.depth)

    def _forget(self, stays: list[Stay]) -> list[Event]:
        for stay in stays:
            del self._stays[stay.place]
        return [Event("empty", stay.place) for stay in stays if stay.was_read or stay.was_doubted]

    def _judge(self, stay: Stay, now: Moment) -> list[Event]:
        if stay.was_read:
            return self._repeat(stay, now)
        if stay.unseen_for(now):
            overdue = stay.arrived and stay.unseen_for(now) > PATIENCE_SECONDS
            return self._doubt(stay, "hidden") if overdue else []
        if not stay.is_steady(REST_SECONDS):
            return []
        overdue = stay.seconds > PATIENCE_SECONDS
        if stay.turns < REST_TURNS:
            return self._doubt(stay, "rotor-stopped") if overdue and stay.arrived else []
        if rivals := self._rivals(stay, now):
            for each in stay, *rivals:
                each.arrived = each.was_read = False
            events = self._doubt(stay, "two-balls")
            for rival in rivals:
                rival.was_doubted = True
            return events
        if not stay.arrived:
            return self._doubt(stay, "no-arrival")
        if not stay.is_centred():
            return self._doubt(stay, "between-pockets") if overdue else []
        # A ball that lay elsewhere a while ago has hopped here, or been thrown again.
        left = [other for other in self._stays.values() if other.arrived and other is not stay]
        events = self._forget(left)
        stay.was_read, self._same_at = True, now.time
        return [*events, Event("number", stay.place)]

    def _rivals(self, stay: Stay, now: Moment) -> list[Stay]:
        """Whatever else has lain in a pocket during this one's rest, and not yet left it."""
        return [
            other
            for other in self._stays.values()
            if other is not stay
            and other.is_steady(0.6)
            and other.unseen_for(now) < REST_SECONDS - 0.5
            and other.strength > stay.strength / 2
        ]

    def _doubt(self, stay: Stay, doubt: str) -> list[Event]:
        said, stay.was_doubted = stay.was_doubted, True
        return [] if said else [Event("unsure", stay.place, doubt)]

    def _repeat(self, stay: Stay, now: Moment) -> list[Event]:
        due = now.time - self._same_at >= SAME_SECONDS
        if not due or stay.unseen_for(now) or not stay.is_steady(0.6):
            return []
        self._same_at = now.time
        return [Event("same", stay.place)]
