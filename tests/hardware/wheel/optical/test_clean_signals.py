"""Pulses worked out by hand: a steady rotor, no noise, and nothing before or after the spin."""

from itertools import accumulate
from math import inf

import pytest

from hardware.readings import Launched, NoNumber, NoSpin, Number, Slowing
from hardware.settings import InputPin
from hardware.wheel.optical.layout import Sensor
from hardware.wheel.pockets import WHEELS
from tests.support.optical import TRACK_PIN, hear, optical

LAPS = [0.5 * 1.12**n for n in range(10)]
REST = sum(LAPS) + 2


def pulse(pin, middle, seconds):
    return [(middle - seconds / 2, pin, 0), (middle + seconds / 2, pin, 1)]


def track(laps, start=0.0):
    return [e for t in accumulate(laps, initial=start) for e in pulse(TRACK_PIN, t + 0.001, 0.002)]


def passing(sensors, place, rpm, start, end):
    """A mark at `place`, on a rotor whose magnet is at angle 0 at time 0."""
    period = 60 / abs(rpm)
    firsts = {each.pin: (each.angle - place) / (6 * rpm) % period for each in sensors}
    times = [(pin, first + n * period) for pin, first in firsts.items() for n in range(60)]
    return [e for pin, t in times if start <= t <= end for e in pulse(pin, t, period * 5 / 360)]


def spin(settings, place, rpm=20, laps=LAPS, turns=3.5):
    rest = sum(laps) + 2
    end = rest + turns * 60 / abs(rpm)
    index = passing(settings.index, 0, rpm, 0, end)
    return track(laps) + index + passing(settings.ball, place, rpm, rest, end)


def said(settings, edges, pockets=37):
    return [reading for _, reading in hear(settings.decoder(pockets), sorted(edges))]


@pytest.mark.parametrize("pockets", [37, 38])
@pytest.mark.parametrize("balls", [1, 2, 3, 4])
@pytest.mark.parametrize("rpm", [10, -10, 35, -35])
def test_every_pocket_is_read(pockets, balls, rpm):
    settings = optical(balls)
    for k, pocket in enumerate(WHEELS[pockets]):
        edges = spin(settings, k * 360 / pockets, rpm)
        assert said(settings, edges, pockets) == [Launched(), Slowing(), Number(pocket)]


def test_the_magnet_offset_is_clockwise_from_zero():
    settings = optical(magnet_offset=360 / 37)
    assert said(settings, spin(settings, 0))[-1] == Number("32")


def test_inputs_may_be_active_high():
    settings = optical(
        index=(Sensor(pin=5, angle=0, active="high"), Sensor(pin=6, angle=-100, active="high")),
        ball=(Sensor(pin=13, angle=90, active="high"),),
        track=InputPin(pin=TRACK_PIN, active="high"),
    )
    edges = [(time, pin, 1 - level) for time, pin, level in spin(settings, 0)]
    assert said(settings, edges)[-1] == Number("0")


@pytest.mark.parametrize("slow_lap", [0.8, 1.0, 1.2])
@pytest.mark.parametrize("missed", [None, 4, 5])
def test_the_first_slow_lap_closes_the_bets_and_a_missed_pass_does_not(slow_lap, missed):
    edges = track(LAPS)
    if missed:
        del edges[2 * missed : 2 * missed + 2]
    heard = list(hear(optical(slow_lap_seconds=slow_lap).decoder(37), edges))
    slow = next(n for n, lap in enumerate(LAPS) if lap > slow_lap)
    assert heard[0] == (pytest.approx(sum(LAPS[:3])), Launched())
    assert heard[1] == (pytest.approx(sum(LAPS[: slow + 1])), Slowing())


@pytest.mark.parametrize("laps", [[0.5, 0.7, 0.9, 1.1, 1.3], [0.5] * 4 + [1.1, 1.3, 1.5]])
def test_a_ball_that_slows_steeply_is_read(laps):
    assert said(optical(), spin(optical(), 0, laps=laps)) == [Launched(), Slowing(), Number("0")]


@pytest.mark.parametrize("laps", [[0.5, 0.5], [0.5, 1.4, 0.3, 0.9, 0.4], [3, 3, 3, 3]])
def test_a_ball_that_was_not_launched_gives_no_sure_number(laps):
    heard = said(optical(), spin(optical(), 0, laps=laps))
    assert Launched() not in heard
    assert all("saw no launch" in each.doubt for each in heard if isinstance(each, Number))


def test_laps_that_stop_early_close_the_bets_and_leave_the_number_in_doubt():
    launched, slowing, number = said(optical(), spin(optical(), 0, laps=LAPS[:5]))
    assert (launched, slowing, number.pocket) == (Launched(), Slowing(), "0")
    assert "may have been caught" in number.doubt


def test_a_caught_ball_that_is_thrown_again_is_no_spin():
    heard = said(optical(), track(LAPS[:5]) + track(LAPS, start=10))
    assert [type(each) for each in heard[:4]] == [Launched, Slowing, NoSpin, Launched]


def test_a_hand_across_the_track_sensor_does_not_vouch_for_a_caught_ball():
    assert "caught" in said(optical(), spin(optical(), 0, laps=[0.5] * 4 + [1.3]))[-1].doubt


def test_a_spin_first_seen_when_slow_is_doubted():
    assert "already slow" in said(optical(), spin(optical(), 0, laps=[1.1, 1.2, 1.3]))[-1].doubt


@pytest.mark.parametrize("missed", [1, 2, 3])
@pytest.mark.parametrize("slow_lap", [0.8, 1.0])
def test_a_slow_launch_is_read_though_a_pass_is_missed(missed, slow_lap):
    settings = optical(slow_lap_seconds=slow_lap)
    edges = spin(settings, 0, laps=[0.95, 1.06, 1.19, 1.33])
    del edges[2 * missed : 2 * missed + 2]
    assert said(settings, edges) == [Launched(), Slowing(), Number("0")]


def test_a_ball_far_off_its_pockets_middle_is_doubted():
    number = said(optical(), spin(optical(), 3.5))[-1]
    assert (number.pocket, "off its pocket's middle" in number.doubt) == ("0", True)


def test_a_second_launch_ends_the_first_spin():
    heard = said(optical(), track(LAPS) + track(LAPS[:4], start=REST))
    assert [type(each) for each in heard[:4]] == [Launched, Slowing, NoNumber, Launched]


def test_a_ball_that_lay_there_through_the_spin_is_not_the_result():
    settings = optical()
    edges = spin(settings, 0) + passing(settings.ball, 0, 20, 0, REST)
    assert said(settings, edges)[-1].code == "two-balls"


def test_a_second_ball_is_not_forgotten_when_it_is_missed_twice():
    settings = optical(balls=1)
    other = passing(settings.ball, 263, 20, REST, REST + 30)
    del other[2:6]
    assert said(settings, spin(settings, 0, turns=10) + other)[-1].code == "two-balls"


def test_another_balls_laps_are_noticed():
    edges = spin(optical(), 0) + track(LAPS[4:], start=sum(LAPS[:4]) + 0.3)
    assert said(optical(), edges)[-1].code == "two-balls"


def test_a_ball_over_a_fret_is_unclear():
    assert said(optical(), spin(optical(), 4.5, turns=12))[-1].code == "pocket-unclear"


@pytest.mark.parametrize("moved", ["index", "ball"])
def test_a_sensor_knocked_round_by_a_pocket_gives_no_number(moved):
    first, *others = getattr(optical(), moved)
    true = optical(**{moved: (Sensor(pin=first.pin, angle=first.angle + 9.7), *others)})
    ending = said(optical(), spin(true, 0, turns=12))[-1]
    assert (ending.code, moved in ending.detail) == ("pocket-unclear", True)


def test_edges_may_arrive_after_a_later_expiry():
    decoder, heard = optical().decoder(37), []
    for time, pin, level in sorted(spin(optical(), 0)):
        if decoder.deadline() <= time + 0.008:
            heard += decoder.expire(time + 0.008)
        heard += decoder.edge(pin, level, time)
    assert heard[:3] == [Launched(), Slowing(), Number("0")]


def test_an_idle_wheel_sets_no_deadline_and_shows_its_speed():
    settings = optical()
    decoder = settings.decoder(37)
    levels = [(0.0, each.pin, 1) for each in settings.inputs()]
    for time, pin, level in levels + sorted(passing(settings.inputs()[:-1], 0, 24, 1, 60)):
        assert (decoder.edge(pin, level, time), decoder.deadline()) == ([], inf)
    assert decoder.gauges() == {"rpm": pytest.approx(24), "spins": 0, "errors": 0}


def test_a_missed_pass_does_not_delay_a_launch_after_a_spin_that_gave_no_number():
    """The croupier may have entered that spin by hand, and its squares are still lit."""
    settings, start = optical(), sum(LAPS) + 12
    again = track([0.87, 0.94 + 1.0, 1.11], start)
    edges = track(LAPS) + passing(settings.index, 0, 20, 0, start + 4) + again
    assert said(settings, edges).count(Launched()) == 2
