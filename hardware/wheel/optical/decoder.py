"""Hands each edge to the part that understands it, and keeps the time."""

from copy import copy
from math import inf, remainder

from msgspec import Struct, convert, field, to_builtins

from hardware.decoder import Bookmark, Decoder
from hardware.readings import (
    Disputed,
    FaultCleared,
    FaultRaised,
    Launched,
    NoNumber,
    NoSpin,
    Number,
    Reading,
    Slowing,
)
from hardware.wheel.optical.health import DEAD, STUCK, Health, describe
from hardware.wheel.optical.layout import Layout
from hardware.wheel.optical.pocket import LEAST_REST, NARROWEST, mean_angle, pocket_at
from hardware.wheel.optical.pulses import SHORTEST, Line, Pulse, keep
from hardware.wheel.optical.rotor import Motion, rough_period
from hardware.wheel.optical.slip import SlipDetector, fret_offset
from hardware.wheel.optical.spin import TWO_BALLS, HopWatch, Spin
from hardware.wheel.optical.track import EARLY, Track
from hardware.wheel.pockets import WHEELS, Pocket

LATENESS = 0.02
"""Seconds to wait after a pulse, for the rest of it and for other pins' edges to arrive."""

TIMEOUT, STANDSTILL = 6.0, 2.5
"""Turns to wait for a number, and turns' time without an index pulse that mean a stopped rotor."""

QUICK_TURN, SLOW_TURN = 2.0, 7.0
"""The bounds on a turn's seconds in those waits."""

SLIPPED = "magnet-slipped"


class Memory(Struct):
    lines: list[Line]
    passes: tuple[list[Pulse], list[Pulse]] = field(default_factory=lambda: ([], []))
    period: float | None = None
    glint: float | None = None
    """When a ball sensor last saw anything."""
    track: Track = field(default_factory=Track)
    health: Health = field(default_factory=Health)
    spin: Spin | None = None
    watch: HopWatch | None = field(default=None, name="vigil")  # as recordings store it
    deadline: float | None = None
    spins: int = 0
    errors: int = 0
    rest_seconds: float = LEAST_REST
    """A recording that lacks this was made with the shortest wait, and must replay with it."""
    slip: SlipDetector = field(default_factory=SlipDetector)
    slip_reported: bool = False
    hopped: bool = False
    """The last ball moved after its number, which explains a correction."""


class OpticalDecoder(Decoder[Memory]):
    def __init__(self, settings: Layout, pockets: int) -> None:
        self._settings = settings
        self._pockets = pockets
        self._active_level = {each.pin: int(each.is_active(1)) for each in settings.inputs()}
        self._slots = {each.pin: slot for slot, each in enumerate(settings.inputs())}
        self._switches = [switch.pin for switch in settings.index]
        angles = [settings.magnet_offset, *(it.angle for it in (*settings.index, *settings.ball))]
        self.memory = Memory(
            [Line(pin) for pin in self._slots],
            rest_seconds=settings.rest_seconds,
            slip=SlipDetector(angles),
        )
        self._bookmarked: tuple[SlipDetector, Bookmark] | None = None

    def start(self, pin: int, level: int, now: float) -> list[Reading]:
        return self._report_slip() + self.edge(pin, level, now)

    def edge(self, pin: int, level: int, now: float) -> list[Reading]:
        if pin not in self._slots:
            return []
        line = self.memory.lines[self._slots[pin]]
        active = level == self._active_level[pin]
        on_track = pin == self._settings.track.pin
        # The ball crosses the track sensor too quickly for a width to mean anything.
        crossed = on_track and active and not line.active
        pulse = line.change(active, now, shortest=0)
        if crossed:
            readings = self._on_track(now)
        elif pulse is None:
            return []
        elif pulse.seconds < SHORTEST:
            spin = self.memory.spin
            if spin and spin.pulses and not on_track and pin not in self._switches:
                spin.glinted(pulse)
            return []
        else:
            readings = self.memory.health.clear(pin, self._settings)
            if pin in self._switches:
                readings += self._on_index(pulse)
            elif not on_track:
                self._on_ball(pulse)
        self._schedule(now)
        return readings

    def deadline(self) -> float:
        deadline = self.memory.deadline
        return inf if deadline is None else deadline

    def expire(self, now: float) -> list[Reading]:
        spin = self.memory.spin
        if spin is None or now < self.deadline():
            return []
        readings = self._judge(spin, now) if spin.flight.slow else self._vanished()
        self._schedule(now)
        return readings

    def gauges(self) -> dict[str, float]:
        memory = self.memory
        gauges = {"rpm": 60 / memory.period if memory.period else 0.0}
        return gauges | {"spins": memory.spins, "errors": memory.errors}

    def corrected(self, sensed: Pocket, actual: Pocket, now: float) -> list[Reading]:
        order = WHEELS[self._pockets]
        if sensed in order and actual in order and not self.memory.hopped:
            pockets = remainder(order.index(actual) - order.index(sensed), len(order))
            self.memory.slip.corrected(round(pockets))
        return self._report_slip()

    def bookmark(self) -> Bookmark:
        # This is asked for after every edge, and changes once a spin.
        if self._bookmarked is None or self._bookmarked[0] != self.memory.slip:
            slip = copy(self.memory.slip)
            self._bookmarked = slip, Bookmark(counter=0, learnt=to_builtins(slip))
        return self._bookmarked[1]

    def resume(self, bookmark: Bookmark) -> None:
        # New angles are a new calibration, and another driver's bookmark has none.
        if bookmark.learnt and bookmark.learnt.get("angles") == self.memory.slip.angles:
            self.memory.slip = convert(bookmark.learnt, SlipDetector)

    def _report_slip(self) -> list[Reading]:
        memory, evidence = self.memory, self.memory.slip.evidence
        if memory.slip_reported == bool(evidence):
            return []
        memory.slip_reported = bool(evidence)
        detail = f'{evidence}. Check that the magnet is fixed, and run "tapis calibrate".'
        return [FaultRaised(SLIPPED, detail) if evidence else FaultCleared(SLIPPED)]

    def _on_track(self, now: float) -> list[Reading]:
        memory, slow_lap = self.memory, self._settings.slow_lap_seconds
        if not memory.track.passes(now):
            return []
        readings = memory.health.clear(self._settings.track.pin, self._settings)
        spin = memory.spin
        flight = memory.track.launch(slow_lap, idle=spin is None)
        if flight and spin and (flight.lap < EARLY * spin.flight.lap or now > spin.flight.gone()):
            readings += self._end(NoSpin("the ball was launched again"))
            spin = None
        if spin:
            was_slow = spin.flight.slow
            if spin.flight.passes(now, slow_lap):
                spin.lapped()
            if spin.flight.slow and not was_slow:
                readings.append(Slowing())
        elif flight:
            memory.spin, memory.watch = Spin(flight), None
            memory.spins += 1
            readings += self._report_slip()
            readings += [Launched(), Slowing()] if flight.slow else [Launched()]
        return readings

    def _on_index(self, pulse: Pulse) -> list[Reading]:
        memory = self.memory
        new = keep(memory.passes[self._switches.index(pulse.pin)], pulse, 24)
        new_turn = new and pulse.pin == self._switches[0]
        memory.period = rough_period(memory.passes)
        if memory.spin and memory.spin.pulses:
            memory.spin.due = pulse.end + LATENESS
        readings = memory.health.magnet_passed(memory.passes, memory.lines, self._settings)
        if new_turn:
            readings += memory.health.rotor_turned(self._settings) + self._watch_for_hop()
        return readings

    def _watch_for_hop(self) -> list[Reading]:
        memory, watch = self.memory, self.memory.watch
        if watch is None:
            return []
        watch.turns -= 1
        motion = Motion.of(self._settings.index, memory.passes)
        pocket = motion and watch.hopped_to(motion, self._settings, self._pockets)
        if pocket or not watch.turns:
            memory.watch, memory.hopped = None, bool(pocket)
        return [Disputed(pocket)] if pocket else []

    def _on_ball(self, pulse: Pulse) -> None:
        memory = self.memory
        # The period is only rough, so this lets through more than the final test of width does.
        wide = memory.period is not None and 360 * pulse.seconds > 0.8 * NARROWEST * memory.period
        if memory.spin:
            memory.spin.saw(pulse, wide=wide)
            if wide:
                memory.spin.due = pulse.end + LATENESS
            elif memory.spin.pulses:
                memory.spin.glinted(pulse)
        if wide and memory.watch:
            memory.watch.spin.saw(pulse, wide=True)
        if wide:
            memory.health.arrivals.saw(pulse)
        memory.glint = pulse.end

    def _schedule(self, now: float) -> None:
        memory, spin = self.memory, self.memory.spin
        if spin is None:
            memory.deadline = None
        elif spin.flight.slow:
            due = inf if spin.due is None else spin.due
            memory.deadline = max(now, min(due, self._limit(spin)))
        else:
            memory.deadline = spin.flight.gone()

    def _limit(self, spin: Spin) -> float:
        """When to give up on a number: sooner if the rotor has stopped."""
        turn = min(max(self.memory.period or SLOW_TURN, QUICK_TURN), SLOW_TURN)
        settled = spin.flight.settled()
        moved = max([settled, *(each[-1].end for each in self.memory.passes if each)])
        return min(moved + STANDSTILL * turn, settled + TIMEOUT * turn)

    def _vanished(self) -> list[Reading]:
        pin = self._settings.track.pin
        if self._is_on(pin):
            return self._fail({pin: STUCK})
        return self._end(NoSpin("the ball left the track before it had slowed"))

    def _judge(self, spin: Spin, now: float) -> list[Reading]:
        memory, settings = self.memory, self._settings
        spin.due, faults = None, dict(memory.health.faults)
        if now < self._limit(spin) and not spin.may_have_rested(memory.rest_seconds):
            return []
        motion = Motion.of(settings.index, memory.passes)
        verdict = self._read(spin, motion) if motion else None
        if verdict is None and now >= self._limit(spin):
            faults |= self._failed_sensors(spin, motion, now)
            verdict = spin.failure(motion, settings, self._stopped(now))
        ending = (self._fail(faults) or self._end(verdict)) if verdict else []
        return self._report_slip() + ending

    def _read(self, spin: Spin, motion: Motion) -> Number | NoNumber | None:
        """The verdict, if a ball is seen to be at rest."""
        settings, slip, pitch = self._settings, self.memory.slip, 360 / self._pockets
        stayed = spin.resting(motion, settings, self.memory.rest_seconds)
        if not stayed:
            return None
        if spin.has_second_ball(stayed[0], motion, settings):
            return TWO_BALLS
        places = [sighting.place for sighting in stayed]
        if not spin.measured:
            frets = fret_offset(spin.glint_places(motion, settings), pitch)
            spin.off_grid = slip.observe(remainder(mean_angle(places), pitch), frets, pitch)
            spin.measured = True
        pocket = pocket_at(places, self._pockets)
        if pocket is None:
            return None
        return Number(pocket, "the magnet may have slipped" if slip.evidence else spin.doubt())

    def _stopped(self, now: float) -> bool:
        period, passes = self.memory.period or SLOW_TURN, self.memory.passes
        return all(now - each[-1].end > 2 * min(period, SLOW_TURN) for each in passes if each)

    def _failed_sensors(self, spin: Spin, motion: Motion | None, now: float) -> dict[int, str]:
        """The sensors that have plainly failed in this spin."""
        memory = self.memory
        pins = spin.blind(motion, self._settings)
        counts = [sum(p.end > spin.flight.launched for p in each) for each in memory.passes]
        settled = spin.flight.settled()
        ball_goes_round = (memory.glint or settled) > max(settled, now - SLOW_TURN)
        if max(counts) >= 3 or (ball_goes_round and not any(counts)):
            pins += [pin for pin, count in zip(self._switches, counts, strict=True) if not count]
        return {pin: STUCK if self._is_on(pin) else DEAD for pin in pins}

    def _is_on(self, pin: int) -> bool:
        return self.memory.lines[self._slots[pin]].active

    def _fail(self, faults: dict[int, str]) -> list[Reading]:
        """End the spin for these faults, if there are any."""
        if not faults:
            return []
        readings = self.memory.health.report(faults, self._settings)
        pin, code = next(iter(faults.items()))
        return readings + self._end(NoNumber(code, describe(pin, code, self._settings)))

    def _end(self, verdict: Number | NoNumber | NoSpin) -> list[Reading]:
        spin, self.memory.spin = self.memory.spin, None
        if spin and isinstance(verdict, Number):
            spin.glints = []
            self.memory.watch, self.memory.hopped = HopWatch(spin, verdict.pocket), False
        self.memory.errors += isinstance(verdict, NoNumber)
        return [verdict]
