"""From edges recorded while the rotor is turned by hand, to the optical sensor's true settings."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import remainder
from statistics import median
from typing import Any

from msgspec.structs import asdict, replace

from hardware.errors import DeviceError
from hardware.settings import InputPin
from hardware.wheel.optical import pocket as reading
from hardware.wheel.optical.layout import Layout, Sensor
from hardware.wheel.optical.pocket import NARROWEST, WIDEST, Sighting, mean_angle
from hardware.wheel.optical.pulses import SHORTEST, Line, Pulse
from hardware.wheel.optical.rotor import SKEW, Motion
from hardware.wheel.pockets import WHEELS, Pocket

Edge = tuple[float, int, int]
"""A time, a pin and its electrical level."""

TURNS = 3
"""The free turns to be measured each way."""

WAYS = {1: "clockwise", -1: "anticlockwise"}

SAFE_FRET = 2.0
"""Degrees. With a glitch beside it, a wider glint could pass for a ball."""

ROUGHLY = 15.0
"""Degrees within which anyone can judge a sensor's angle by eye."""


@dataclass(frozen=True)
class Turn:
    """One free turn of the rotor, and all that the ball sensors saw in it."""

    direction: int
    skew: float
    seen: list[Sighting]


@dataclass(frozen=True)
class Survey:
    """A recording, measured by the present settings."""

    settings: Layout
    turns: list[Turn]
    silent: list[int]
    """The pins of the index switches that never saw the magnet."""

    def count(self, direction: int) -> int:
        return sum(turn.direction == direction for turn in self.turns)

    def wanted(self, *, both_ways: bool) -> str | None:
        """What the person at the wheel has yet to do, or None once there is enough."""
        short = [way for way in WAYS if self.count(way) < TURNS]
        if len(short) < (1 if both_ways else 2):
            return None
        way = max(short, key=self.count)
        which = WAYS[way] if len(short) == 1 or self.count(way) else "either way"
        return (
            f"Push the rotor {which} and let it turn freely, at 10 to 35 rpm: "
            f"{self.count(way)} of {TURNS} turns measured."
        )


@dataclass(frozen=True)
class Check:
    """What the present settings make of a ball in a known pocket."""

    right: bool
    read: Pocket | None
    error: float
    """Degrees clockwise of the known pocket's middle, by the sensor that is furthest out."""


@dataclass(frozen=True)
class Frets:
    widest: dict[int, float]
    """The degrees of each ball sensor's widest glint, by its pin."""

    @property
    def fooled(self) -> list[int]:
        """The pins of the sensors that could take a fret for the ball."""
        return [pin for pin, width in self.widest.items() if width > SAFE_FRET]


def survey(settings: Layout, edges: Iterable[Edge]) -> Survey:
    """Measure every free turn in a recording. Pushes, stops and reversals are passed over."""
    pulses = _pulses(settings, edges)
    first, second = (pulses[switch.pin] for switch in settings.index)
    glints = sorted((p for sensor in settings.ball for p in pulses[sensor.pin]), key=_middle)
    turns = []
    for count, (began, ended) in enumerate(pairwise(first), start=2):
        passes = first[:count][-5:], _during(second, began.middle - 60, ended.middle)[-5:]
        if motion := Motion.of(settings.index, passes):
            during = _during(glints, began.middle, ended.middle)
            seen = [each for p in during if (each := reading.sight(p, motion, settings))]
            turns.append(Turn(motion.direction, motion.skew, seen))
    return Survey(settings, turns, [each.pin for each in settings.index if not pulses[each.pin]])


def check(found: Survey, pockets: int, pocket: Pocket) -> Check:
    """The daily check, for which the rotor may turn either way."""
    _require(found, both_ways=False)
    places = list(_places(found, found.turns).values())
    errors = [remainder(place - _middle_of(pocket, pockets), 360) for place in places]
    skewed = abs(median(turn.skew for turn in found.turns)) > SKEW
    apart = max(abs(remainder(one - other, 360)) for one in places for other in places)
    read = None if skewed or apart > reading.AGREEMENT else reading.pocket_at(places, pockets)
    return Check(read == pocket, read, max(errors, key=abs))


def calibrate(found: Survey, pockets: int, pocket: Pocket) -> Layout:
    """The settings under which every sensor sees the ball in the middle of `pocket`.

    The first index switch keeps its angle, and so is the mark on the bowl. What all the ball
    sensors are out by together cannot be told from a misplaced magnet, and is put down to that.
    """
    _require(found, both_ways=True)
    settings, skew = found.settings, median(turn.skew for turn in found.turns)
    # A sensor's delay shifts the ball forwards one way and backwards the other, and so cancels.
    ways = [_places(found, [turn for turn in found.turns if turn.direction == way]) for way in WAYS]
    errors = {}
    for pin in ways[0]:
        there, back = ways[0][pin], ways[1][pin]
        if abs(remainder(there - back, 360)) > reading.AGREEMENT:
            raise DeviceError(
                f"The ball sensor on pin {pin} saw the ball in a different place each way. "
                "Fix the ball in the middle of its pocket, and try again."
            )
        errors[pin] = mean_angle([there, back]) - skew / 2 - _middle_of(pocket, pockets)
    _refuse_mirror(settings, errors)
    common = mean_angle(list(errors.values()))
    measured: dict[str, Any] = {
        "index": (settings.index[0], _moved(settings.index[1], skew)),
        "ball": tuple(_moved(sensor, common - errors[sensor.pin]) for sensor in settings.ball),
        "magnet_offset": round(remainder(settings.magnet_offset - common, 360), 1),
    }
    try:
        return type(settings)(**asdict(settings) | measured)
    except ValueError as error:
        raise DeviceError(f"As measured, {error}.") from None


def frets(found: Survey) -> Frets:
    """What the ball sensors see of a wheel with no ball in it."""
    _require(found, both_ways=False)
    seen = [sighting for turn in found.turns for sighting in turn.seen]
    return Frets(
        {
            sensor.pin: max((each.width for each in seen if each.pin == sensor.pin), default=0.0)
            for sensor in found.settings.ball
        }
    )


def as_toml(settings: Layout) -> str:
    """The lines of `[wheel]` that calibration changes."""
    index, ball = (", ".join(map(_inline, each)) for each in (settings.index, settings.ball))
    return f"index = [{index}]\nball = [{ball}]\nmagnet_offset = {settings.magnet_offset:zg}\n"


def _inline(sensor: Sensor) -> str:
    usual = InputPin(pin=sensor.pin)
    unusual = "".join(
        f', {name} = "{value}"'
        for name in ("pull", "active")
        if (value := getattr(sensor, name)) != getattr(usual, name)
    )
    return f"{{ pin = {sensor.pin}, angle = {sensor.angle:g}{unusual} }}"


def _pulses(settings: Layout, edges: Iterable[Edge]) -> dict[int, list[Pulse]]:
    """Each sensor's pulses. Unlike the decoder, this keeps the briefest glint of a fret."""
    sensors = {sensor.pin: sensor for sensor in (*settings.index, *settings.ball)}
    lines = {pin: Line(pin) for pin in sensors}
    by_start: dict[int, dict[float, Pulse]] = {pin: {} for pin in sensors}
    for time, pin, level in edges:
        if sensor := sensors.get(pin):
            shortest = SHORTEST if sensor in settings.index else 0
            if pulse := lines[pin].change(sensor.is_active(level), time, shortest):
                by_start[pin][pulse.start] = pulse
    return {pin: list(pulses.values()) for pin, pulses in by_start.items()}


def _require(found: Survey, *, both_ways: bool) -> None:
    if found.silent:
        raise DeviceError(
            f"The index switch on pin {found.silent[0]} never saw the magnet. "
            "Turn the rotor, and check the switch's wiring and its gap to the magnet."
        )
    if wanted := found.wanted(both_ways=both_ways):
        raise DeviceError(f"The rotor did not turn for long enough. {wanted}")


def _places(found: Survey, turns: Sequence[Turn]) -> dict[int, float]:
    """Where on the rotor each ball sensor saw the ball, by its pin."""
    balls = [each for turn in turns for each in turn.seen if NARROWEST <= each.width <= WIDEST]
    places = {}
    for pin in (sensor.pin for sensor in found.settings.ball):
        seen = [each for each in balls if each.pin == pin]
        agreed = max(([b for b in seen if b.agrees(a)] for a in seen), key=len, default=[])
        if len(agreed) < 2:
            raise DeviceError(
                f"The ball sensor on pin {pin} did not see a ball at rest, {NARROWEST:g} to "
                f"{WIDEST:g} degrees wide. Put the ball in, and check the sensor's aim and wiring."
            )
        if len(agreed) < 0.7 * len(seen):
            raise DeviceError(
                f"The ball sensor on pin {pin} saw more than one ball. Leave just one, in one "
                'pocket, and try the frets with "tapis calibrate --empty".'
            )
        places[pin] = mean_angle([each.place for each in agreed])
    return places


def _refuse_mirror(settings: Layout, errors: dict[int, float]) -> None:
    """Swapped index switches show the wheel in a mirror, where only one pocket would be right."""
    mirrored = [errors[sensor.pin] - 2 * sensor.angle for sensor in settings.ball]
    if _scatter(mirrored) < ROUGHLY < _scatter(list(errors.values())):
        raise DeviceError(
            "The rotor seems to turn the wrong way. Check that the index switches' pins are not "
            "swapped, and that all angles are clockwise, seen from above."
        )


def _scatter(angles: list[float]) -> float:
    return max(abs(remainder(angle - mean_angle(angles), 360)) for angle in angles)


def _moved(sensor: Sensor, degrees: float) -> Sensor:
    return replace(sensor, angle=round((sensor.angle + degrees) % 360, 1))


def _middle_of(pocket: Pocket, pockets: int) -> float:
    return WHEELS[pockets].index(pocket) * 360 / pockets


def _middle(pulse: Pulse) -> float:
    return pulse.middle


def _during(pulses: list[Pulse], start: float, end: float) -> list[Pulse]:
    return pulses[bisect(pulses, start, key=_middle) : bisect(pulses, end, key=_middle)]
