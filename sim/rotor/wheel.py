"""A wheel, its ball and the sensors round it, played spin after spin on one time line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from heapq import merge
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple

from hardware.wheel.optical.settings import OpticalSettings
from hardware.wheel.pockets import WHEELS, Pocket
from sim.rotor import signals
from sim.rotor.motion import Rotor
from sim.rotor.signals import Edge, Noise, Span

Mishap = Literal["lost-ball", "caught-ball", "two-balls", "stopped-rotor", "braked-rotor"]

PAUSE = 0.01
"""Seconds at each end of a run in which no pulse begins, so that runs never overlap."""


@dataclass(frozen=True)
class Build:
    """How a wheel differs from its settings. All in degrees."""

    mounting: float = 1.0
    """The most by which a sensor is off its set angle."""
    frets: float = 1.0
    """The width of their glint; 0 for none."""
    slip: float = 0.0
    """How far clockwise of its set place the magnet is."""
    play: float = 1.5
    """The most by which a ball rests off its pocket's middle."""
    noise: Noise = field(default_factory=Noise)


@dataclass(frozen=True)
class Throw:
    """How a spin goes. What is left as None is drawn from the sensor's envelope."""

    rpm: float | None = None
    slowing: float | None = None
    """The share of its speed that the rotor loses in a turn."""
    scatter: float | None = None
    """Seconds for which the ball bounces about."""
    hop: float | None = None
    """Seconds for which it then sits in a wrong pocket; 0 for none."""
    mishap: Mishap | None = None
    dead: tuple[int, ...] = ()
    stuck: tuple[int, ...] = ()
    """Pins that stay off, or on, until the next run begins."""
    turns_after: float = 6.0
    """How long the rotor is left to turn once the ball rests."""
    glints: bool = True
    """Whether the frets catch the light. They make nine edges in ten."""
    first_lap: float | None = None
    last_lap: float | None = None
    """Seconds. The ball drops in its first lap that would take longer than this."""


@dataclass(frozen=True)
class Spin:
    """What really happened, and the edges that it made. The next run may start at `end`."""

    launch: float
    slowing: float | None
    """The end of the first slow lap, but not before the third lap's. A caught ball has none."""
    rest: float
    end: float
    pocket: Pocket | None
    """None if the ball was lost."""
    rotor: Rotor
    edges: Iterator[Edge]

    def turns_since_rest(self, time: float) -> float:
        return (self.rotor.travel_at(time) - self.rotor.travel_at(self.rest)) / 360


class Stay(NamedTuple):
    """A ball in a pocket."""

    place: float
    during: Span


class PlainWheel:
    """Each run starts from a standstill and turns the other way from the last.

    A run's edges begin with the level of every pin, so those of the last need not be used up.
    """

    def __init__(
        self, settings: OpticalSettings, pockets: int, rng: Random, build: Build | None = None
    ) -> None:
        self._settings, self._order, self._rng = settings, WHEELS[pockets], rng
        self._build = build = build or Build()
        self.angles = {
            sensor.pin: sensor.angle + rng.uniform(-build.mounting, build.mounting)
            for sensor in (*settings.index, *settings.ball)
        }
        """Where each sensor really is, by its pin."""
        self.slip = build.slip
        """How far clockwise of its set place the magnet is, from the next run on."""
        self._widths = {switch.pin: rng.uniform(3, 6) for switch in settings.index}
        self._widths |= {sensor.pin: rng.uniform(4.5, 5.5) for sensor in settings.ball}
        self._angle, self._sign = rng.uniform(0, 360), rng.choice((1, -1))
        self._lying: float | None = None

    def spin(self, start: float, pocket: Pocket, throw: Throw | None = None) -> Spin:
        """Push the rotor at `start`, pick up the last ball, and launch it to end in `pocket`."""
        rng, throw = self._rng, throw or Throw()
        rotor = self._push(start, throw)
        lifted = rotor.released + rng.uniform(0, 1.5)
        launch = lifted + rng.uniform(0.3, 1)
        stays = [] if self._lying is None else [Stay(self._lying, (start + PAUSE, lifted))]
        passes, slowing, drop = self._laps(launch, throw)
        hops, rest = self._bounce(drop, pocket, throw)
        if throw.mishap == "braked-rotor":
            rotor.brake(rest + rng.uniform(-3, 3), rng.uniform(0.01, 0.5), rng.uniform(5, 400))
        end = rotor.time_at(rotor.travel_at(rest) + 360 * throw.turns_after)
        if throw.mishap == "stopped-rotor":
            rotor.stop(rng.uniform(launch, rest))
        if throw.mishap == "two-balls":
            other = rng.choice([other for other in self._order if other != pocket])
            stays.append(Stay(self._place(other), (rng.choice((lifted, rest)), end)))
        lost = throw.mishap == "lost-ball"
        self._lying = None if lost else self._place(pocket)
        stays += hops if self._lying is None else [*hops, Stay(self._lying, (rest, end))]
        flying = [(a, b) for a, b in _between(drop, [stay.during for stay in hops], rest) if a < b]
        edges = self._run(rotor, (start, end), throw, stays, passes, flying)
        return Spin(launch, slowing, rest, end + PAUSE, None if lost else pocket, rotor, edges)

    def turn(
        self, start: float, seconds: float, pocket: Pocket | None, throw: Throw | None = None
    ) -> Iterator[Edge]:
        """Turn the rotor with the ball put in `pocket`, or with no ball, as for calibration."""
        throw, end = throw or Throw(), start + seconds - PAUSE
        self._lying = None if pocket is None else self._place(pocket)
        stays = [] if self._lying is None else [Stay(self._lying, (start + PAUSE, end))]
        return self._run(self._push(start, throw), (start, end), throw, stays, [], [])

    def _push(self, start: float, throw: Throw) -> Rotor:
        self._sign = -self._sign
        rpm, slowing = self._drawn(throw.rpm, 10, 35), self._drawn(throw.slowing, 0, 0.03)
        return Rotor(start, self._angle, self._sign, rpm, slowing)

    def _laps(self, launch: float, throw: Throw) -> tuple[list[Span], float | None, float]:
        """The ball's passes of the track sensor, when it became slow, and when it left."""
        rng, slow_lap = self._rng, self._settings.slow_lap_seconds
        caught = throw.mishap == "caught-ball"
        lap = self._drawn(throw.first_lap, 0.35, 0.5 if caught else 0.95)
        growth = rng.uniform(1.05, 1.12)
        last_lap = self._drawn(throw.last_lap, *((0.72, slow_lap) if caught else (1.4, 2.9)))
        time, passes, slowing = launch + rng.uniform(0, lap), [], None
        while True:
            passes.append((time, time + lap * 0.002 / 0.35))
            if lap > last_lap:
                return passes, slowing, time + rng.uniform(0.1, lap)
            time += lap
            if slowing is None and lap > slow_lap and len(passes) >= 3:
                slowing = time
            lap *= growth

    def _bounce(self, drop: float, pocket: Pocket, throw: Throw) -> tuple[list[Stay], float]:
        """Where the ball sits on its way to `pocket`, and when it gets there."""
        rng = self._rng
        landed = drop + self._drawn(throw.scatter, 0.2, 3)
        hop = max(0, self._drawn(throw.hop, -1, 1))
        if not hop:
            return [], landed
        near = self._order.index(pocket) + rng.choice((-5, -3, -2, -1, -1, 1, 1, 2, 3, 5))
        perch = Stay(self._place(self._order[near % len(self._order)]), (landed, landed + hop))
        return [perch], landed + hop + rng.uniform(0.05, 0.4)

    def _run(
        self,
        rotor: Rotor,
        during: Span,
        throw: Throw,
        stays: list[Stay],
        passes: list[Span],
        flying: list[Span],
    ) -> Iterator[Edge]:
        settings, noise = self._settings, self._build.noise
        # The edges have their own generator, so how many are taken changes no later spin.
        rng = Random(self._rng.getrandbits(64))
        start, during = during[0], (during[0] + PAUSE, during[1])
        rotor.stop(during[1])
        self._angle = rotor.final_angle()
        magnet = settings.magnet_offset + self.slip
        spans: dict[int, Iterable[Span]] = {settings.track.pin: signals.thinned(passes, noise, rng)}
        for pin in (switch.pin for switch in settings.index):
            sweeps = rotor.sweeps(self.angles[pin], magnet, self._widths[pin], during)
            spans[pin] = signals.thinned(sweeps, noise, rng)
        for pin in (sensor.pin for sensor in settings.ball):
            spans[pin] = self._sights(pin, rotor, during, stays, flying, rng)
            if throw.glints and (width := self._build.frets):
                pitch = 360 / len(self._order)
                frets = rotor.sweeps(self.angles[pin], pitch / 2, width, during, every=pitch)
                spans[pin] = merge(spans[pin], frets)
        pins: list[Iterable[Edge]] = []
        for each in settings.inputs():
            on = int(each.active == "high")
            pins.append([(start, each.pin, on if each.pin in throw.stuck else 1 - on)])
            if each.pin not in throw.dead + throw.stuck:
                pins.append(signals.edges(spans[each.pin], each.pin, on, noise, rng))
        return merge(*pins)

    def _sights(
        self,
        pin: int,
        rotor: Rotor,
        during: Span,
        stays: list[Stay],
        flying: list[Span],
        rng: Random,
    ) -> list[Span]:
        """All that one ball sensor sees, other than the frets."""
        build, angle = self._build, self.angles[pin]
        spans = list(signals.flashes(during, build.noise.glitches, signals.GLITCH, rng))
        for flight in flying:
            spans += signals.flashes(flight, 1.5, 0.08, rng)
        for stay in stays:
            sweeps = rotor.sweeps(angle, stay.place, self._widths[pin], stay.during)
            spans += signals.broken(signals.thinned(sweeps, build.noise, rng), build.noise, rng)
        return sorted(spans)

    def _place(self, pocket: Pocket) -> float:
        play = self._rng.uniform(-self._build.play, self._build.play)
        return 360 * self._order.index(pocket) / len(self._order) + play

    def _drawn(self, given: float | None, least: float, most: float) -> float:
        return self._rng.uniform(least, most) if given is None else given


def _between(start: float, spans: list[Span], end: float) -> list[Span]:
    """The gaps that spans leave between two times."""
    return list(pairwise([start, *(time for span in spans for time in span), end]))[::2]
