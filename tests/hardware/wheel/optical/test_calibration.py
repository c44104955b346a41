import tomllib
from math import remainder
from random import Random

import msgspec
import pytest

from hardware.errors import DeviceError
from hardware.readings import Number
from hardware.wheel.optical.calibration import as_toml, calibrate, check, frets, survey
from hardware.wheel.optical.layout import Sensor
from hardware.wheel.optical.settings import OpticalSettings
from sim.rotor import Build, Noise, PlainWheel, Throw
from tests.support.optical import optical, verdict


def wheel(settings=None, pockets=37, seed=1, **build):
    return PlainWheel(settings or optical(), pockets, Random(seed), Build(**{"play": 0} | build))


def turned(wheel, *pockets, seconds=25, **throw):
    """One run for each pocket given, each the other way from the last."""
    throw = Throw(rpm=22, **throw)
    runs = (wheel.turn(n * seconds, seconds, each, throw) for n, each in enumerate(pockets))
    return [edge for run in runs for edge in run]


@pytest.mark.parametrize(("balls", "pockets", "slip"), [(1, 37, 12), (3, 37, -40), (4, 38, 179)])
def test_a_badly_built_wheel_is_read_once_calibrated(balls, pockets, slip):
    settings = optical(balls)
    real = wheel(settings, pockets, mounting=6, slip=slip)
    edges = turned(real, "17", "17")
    assert not check(survey(settings, edges), pockets, "17").right
    better = calibrate(survey(settings, edges), pockets, "17")
    for group in (better.index, better.ball):
        errors = [remainder(each.angle - real.angles[each.pin], 360) for each in group]
        assert max(errors) - min(errors) < 0.4
    assert check(survey(better, edges), pockets, "17").error == pytest.approx(0, abs=0.3)
    assert verdict(better.decoder(pockets), real.spin(60, "26").edges)[1] == Number("26")


def test_the_magnets_place_is_found():
    found = survey(optical(), turned(wheel(mounting=0, slip=7), "0", "0"))
    assert calibrate(found, 37, "0").magnet_offset == pytest.approx(7, abs=0.2)


def test_a_slow_ball_sensor_does_not_shift_the_result():
    edges = turned(wheel(mounting=0), "0", "0")
    late = sorted((time + 0.008 * (pin == 13), pin, level) for time, pin, level in edges)
    assert calibrate(survey(optical(), late), 37, "0").ball[0].angle == pytest.approx(90, abs=0.2)


def test_the_printed_settings_load_as_they_were():
    ball = (Sensor(pin=13, angle=89.7, pull="none", active="high"),)
    settings = optical(ball=ball, magnet_offset=-2.4)
    loaded = tomllib.loads(as_toml(settings) + "track = { pin = 16 }")
    assert msgspec.convert(loaded, OpticalSettings) == settings


@pytest.mark.parametrize(("slip", "read"), [(0, "17"), (9.7, "25"), (4.9, None)])
def test_the_daily_check_finds_a_slipped_magnet(slip, read):
    found = check(survey(optical(), turned(wheel(mounting=0, slip=slip), "17")), 37, "17")
    assert (found.right, found.read) == (read == "17", read)
    assert found.error == pytest.approx(-slip, abs=0.3)


def test_the_person_is_told_what_is_still_wanted():
    edges = turned(wheel(), "17", "17")

    def wanted(until, both_ways):
        return survey(optical(), [e for e in edges if e[0] < until]).wanted(both_ways=both_ways)

    assert "either way" in wanted(3, both_ways=True)
    assert wanted(25, both_ways=False) is None
    assert "clockwise" in wanted(25, both_ways=True)
    assert wanted(50, both_ways=True) is None


@pytest.mark.parametrize(
    ("pockets", "throw", "message"),
    [
        (["17"], {}, "0 of 3 turns"),
        (["17", "17"], {"seconds": 6}, "did not turn for long enough"),
        (["17", "17"], {"dead": (6,)}, "index switch on pin 6"),
        (["17", "17"], {"dead": (19,)}, "pin 19 did not see a ball"),
        ([None, None], {}, "did not see a ball"),
        (["17", "34"], {}, "different place each way"),
        (["17", "17", "5", "5"], {}, "more than one ball"),
    ],
)
def test_a_recording_that_proves_nothing_is_refused(pockets, throw, message):
    with pytest.raises(DeviceError, match=message):
        calibrate(survey(optical(), turned(wheel(), *pockets, **throw)), 37, "17")


def test_swapped_index_switches_are_found_out():
    swapped = optical(index=(Sensor(pin=6, angle=0), Sensor(pin=5, angle=30)))
    with pytest.raises(DeviceError, match="swapped"):
        calibrate(survey(swapped, turned(wheel(), "17", "17")), 37, "17")


@pytest.mark.parametrize(("width", "fooled"), [(0, []), (1, []), (2.5, [13, 19, 26])])
def test_an_empty_wheel_shows_whether_the_frets_would_fool_the_sensors(width, fooled):
    found = frets(survey(optical(), turned(wheel(frets=width, noise=Noise.none()), None)))
    assert found.fooled == fooled
    assert found.widest[13] == pytest.approx(width, abs=0.05)


def test_ordinary_frets_pass_in_spite_of_glitches():
    for seed in range(5):
        edges = wheel(seed=seed).turn(0, 25, None, Throw(rpm=35))
        assert frets(survey(optical(), edges)).fooled == []
