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
    NotSlowing,
    Number,
    Reading,
    Remark,
    Slowing,
)
from hardware.wheel.optical.health import DEAD, STUCK, Health, describe
from hardware.wheel.optical.layout import Layout
from hardware.wheel.optical.lookout import Arrival, Lookout
from hardware.wheel.optical.pocket import NARROWEST, mean_angle, pocket_at
from hardware.wheel.optical.pulses import SHORTEST, Line, Pulse, keep
from hardware.wheel.optical.rotor import Motion, rough_period
from hardware.wheel.optical.slip import SlipDetector, fret_offset
from hardware.wheel.optical.spin import BALL_LOST, RELAUNCHED, TWO_BALLS, HopWatch, Spin
from hardware.wheel.optical.track import Flight, Track
from hardware.wheel.pockets import WHEELS, Pocket

LATENESS = 0.02
"""Seconds to wait after a pulse, for the rest of it and for other pins' edges to arrive."""

STALLED = 1.0
"""A decoder that is woken so late has stood still, and edges may be waiting for it."""

TIMEOUT, STANDSTILL = 6.0, 2.5
"""Both in turns of the rotor: the wait for a number, and the lack of pulses that means a stop."""

QUICK_TURN, SLOW_TURN = 2.0, 7.0
"""The bounds on a turn's seconds in those waits."""

LAST_LAP_TO_REST = 8.0
"""A sound track sensor sees a thrown ball within so many seconds before it comes to rest."""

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
    watch: HopWatch | None = None
    lookout: Lookout = field(default_factory=Lookout)
    deadline: float | None = None
    backlog_until: float | None = None
    """After a stall, nothing is judged until the edges that were waiting have stopped coming."""
    spins: int = 0
    errors: int = 0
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
        sensors = (*settings.index, *settings.ball)
        angles = [settings.magnet_offset, *(sensor.angle for sensor in sensors)]
        self.memory = Memory([Line(pin) for pin in self._slots], slip=SlipDetector(angles))
        self._bookmarked: tuple[SlipDetector, Pocket | None, Bookmark] | None = None

    def start(self, pin: int, level: int, now: float) -> list[Reading]:
        return self._report_slip() + self.edge(pin, level, now)

    def edge(self, pin: int, level: int, now: float) -> list[Reading]:
        if pin not in self._slots:
            return []
        memory, readings = self.memory, []
        if memory.backlog_until is not None:
            memory.backlog_until = None
            while memory.deadline is not None and memory.deadline <= now:
                readings += self._on_deadline(memory.deadline)
        return readings + self._on_edge(pin, level, now)

    def _on_edge(self, pin: int, level: int, now: float) -> list[Reading]:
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
                readings += self._on_ball(pulse)
        self._schedule(now)
        return readings

    def deadline(self) -> float:
        memory = self.memory
        return inf if memory.deadline is None else memory.backlog_until or memory.deadline

    def expire(self, now: float) -> list[Reading]:
        memory = self.memory
        if memory.backlog_until is None and now > self.deadline() + STALLED:
            memory.backlog_until = now + LATENESS
        if now < self.deadline():
            return []
        memory.backlog_until = None
        return self._on_deadline(now)

    def _on_deadline(self, now: float) -> list[Reading]:
        memory, readings = self.memory, []
        # The wait for a ball that has just been lost from sight may be over too.
        while memory.spin and memory.deadline is not None and memory.deadline <= now:
            spin = memory.spin
            readings += self._judge(spin, now) if spin.flight.slow else self._lose_sight(spin)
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
        # This is asked for after every edge, and changes only a few times a spin.
        slip, number = self.memory.slip, self.memory.lookout.number
        if self._bookmarked is None or self._bookmarked[:2] != (slip, number):
            bookmark = Bookmark(counter=0, pocket=number, learnt=to_builtins(slip))
            self._bookmarked = copy(slip), number, bookmark
        return self._bookmarked[2]

    def resume(self, bookmark: Bookmark) -> None:
        # New angles are a new calibration, and another driver's bookmark has none.
        if bookmark.learnt and bookmark.learnt.get("angles") == self.memory.slip.angles:
            self.memory.slip = convert(bookmark.learnt, SlipDetector)
            self.memory.lookout = Lookout(bookmark.pocket, lies_in=bookmark.pocket)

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
        found = memory.track.launch(slow_lap, idle=spin is None or spin.flight.is_over(now))
        if spin is None:
            return readings + self._launch(found) if found else readings

        was_slow = spin.flight.slow
        if found and spin.flight.is_broken_by(found):
            rejoined = spin.flight.rejoined(found)
            if rejoined is None:
                return readings + self._give_way(spin.flight) + self._launch(found)
            spin.flight = rejoined
            spin.lapped()
        elif spin.flight.passes(now, slow_lap):
            spin.lapped()
        return [*readings, Slowing()] if spin.flight.slow and not was_slow else readings

    def _launch(self, flight: Flight) -> list[Reading]:
        self._begin(Spin(flight))
        return [*self._report_slip(), Launched(), *([Slowing()] if flight.slow else [])]

    def _begin(self, spin: Spin) -> None:
        memory = self.memory
        memory.spin, memory.watch, memory.lookout = spin, None, Lookout()
        memory.spins += 1

    @staticmethod
    def _give_way(flight: Flight) -> list[Reading]:
        """End the last spin, since the ball has been launched again."""
        if flight.unseen:
            return [NotSlowing()]  # that ball was only put in its pocket
        return [RELAUNCHED if flight.spent else NoSpin("the ball was launched again")]

    def _on_index(self, pulse: Pulse) -> list[Reading]:
        memory = self.memory
        new = keep(memory.passes[self._switches.index(pulse.pin)], pulse, 24)
        memory.period = rough_period(memory.passes)
        if memory.spin and memory.spin.pulses:
            memory.spin.due = pulse.end + LATENESS
        readings = memory.health.magnet_passed(memory.passes, memory.lines, self._settings)
        if new and memory.spin is None:
            readings += self._between_spins(pulse)
        return readings

    def _between_spins(self, magnet: Pulse) -> list[Reading]:
        memory, settings, now = self.memory, self._settings, magnet.end
        motion = Motion.of(settings.index, memory.passes)
        memory.lookout.follow(motion)
        readings = self._watch_for_hop(motion) if magnet.pin == self._switches[0] else []
        if motion is None:
            return readings
        suspects = memory.health.suspects_track(settings)
        return readings + memory.lookout.check_empty(motion, settings, now, suspects_track=suspects)

    def _watch_for_hop(self, motion: Motion | None) -> list[Reading]:
        memory, watch = self.memory, self.memory.watch
        if watch is None:
            return []
        watch.turns -= 1
        pocket = motion and watch.hopped_to(motion, self._settings, self._pockets)
        if pocket or not watch.turns:
            memory.watch, memory.hopped = None, bool(pocket)
        if not pocket:
            return []
        memory.lookout.number = pocket
        return [Disputed(pocket)]

    def _on_ball(self, pulse: Pulse) -> list[Reading]:
        memory, period = self.memory, self.memory.period or inf
        # The period is only rough, so this lets through more than the final test of width does.
        wide = 360 * pulse.seconds > 0.8 * NARROWEST * period
        memory.glint = pulse.end
        if memory.spin:
            memory.spin.saw(pulse, wide=wide)
            if wide:
                memory.spin.due = pulse.end + LATENESS
            elif memory.spin.pulses:
                memory.spin.glinted(pulse)
            return []
        if wide and memory.watch:
            memory.watch.spin.saw(pulse, wide=True)
        memory.lookout.saw(pulse, period, wide=wide)
        return self._look_for_ball(pulse.end) if wide else []

    def _look_for_ball(self, now: float) -> list[Reading]:
        memory, lookout, settings = self.memory, self.memory.lookout, self._settings
        motion = Motion.of(settings.index, memory.passes)
        pocket = motion and lookout.find_ball(motion, settings, self._pockets)
        if not (motion and pocket):
            return []
        suspects_track = memory.health.suspects_track(settings)
        arrival = lookout.arrival(pocket, motion, settings, suspects_track=suspects_track)
        if arrival is None:
            return lookout.same_spin(pocket, now)
        is_spin = lookout.expects_spin(suspects_track)
        return lookout.move_on() + self._on_arrival(arrival, now, is_spin=is_spin)

    def _on_arrival(self, arrival: Arrival, now: float, *, is_spin: bool) -> list[Reading]:
        """A ball has come into a pocket with no launch, either by hand or from an unseen spin."""
        memory, health = self.memory, self.memory.health
        no_laps = not any(time > arrival.empty_since for time in memory.track.times)
        health.unexplained += no_laps
        if not is_spin:
            return [Remark(f"A ball seems to have been put in {arrival.pocket} by hand")]
        self._begin(Spin(Flight.landed_unseen(now), pulses=memory.lookout.pulses))
        is_dead = no_laps and (arrival.empty_for > LAST_LAP_TO_REST or health.unexplained > 1)
        return [Slowing(), *(health.track_missed_spin(self._settings) if is_dead else [])]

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

    def _lose_sight(self, spin: Spin) -> list[Reading]:
        """The passes have stopped early. The ball may still be lapping, so close the bets."""
        spin.flight.lost = spin.flight.slow = True
        spin.due = None
        pin = self._settings.track.pin
        stuck = {pin: STUCK} if self._is_on(pin) else {}
        return [Slowing(), *self.memory.health.report(stuck, self._settings)]

    def _judge(self, spin: Spin, now: float) -> list[Reading]:
        memory, settings = self.memory, self._settings
        spin.due = None
        if now < self._limit(spin) and not spin.may_have_rested(settings.rest_seconds):
            return []
        # The track sensor plays no part in reading the pocket.
        faults = {pin: code for pin, code in memory.health.faults if pin != settings.track.pin}
        motion = Motion.of(settings.index, memory.passes)
        verdict = self._read(spin, motion) if motion else None
        if verdict is None and now >= self._limit(spin):
            faults |= self._failed_sensors(spin, motion, now)
            verdict = spin.failure(motion, settings, self._stopped(now))
        readings = self._report_slip()
        if verdict is None:
            return readings
        if faults:
            readings += memory.health.report(faults, settings)
            pin, code = next(iter(faults.items()))
            verdict = NoNumber(code, describe(pin, code, settings))
        return [*readings, self._end(spin, verdict, now)]

    def _read(self, spin: Spin, motion: Motion) -> Number | NoNumber | None:
        """The verdict, if a ball is seen to be at rest."""
        settings, slip, pitch = self._settings, self.memory.slip, 360 / self._pockets
        stayed = spin.resting(motion, settings, settings.rest_seconds)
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

    def _end(self, spin: Spin, verdict: Number | NoNumber, now: float) -> Reading:
        memory, flight = self.memory, spin.flight
        memory.spin = None
        if isinstance(verdict, Number):
            spin.glints = []
            memory.watch, memory.hopped = HopWatch(spin, verdict.pocket), False
            memory.lookout = Lookout.after(verdict.pocket, now, trusts_track=flight.spent)
            return verdict
        memory.lookout = Lookout(seen_at=now if spin.pulses else flight.launched)
        if flight.unseen and verdict == BALL_LOST:
            return NotSlowing()  # the ball was put in a pocket, and taken out again
        memory.errors += 1
        return verdict
