"""How often, how soon and how rightly the optical sensor reads simulated spins.

FEW is the number of spins in each lesser case. It exits 1 if a target is missed.
"""

import sys
from collections import Counter
from random import Random
from statistics import median, quantiles
from typing import NamedTuple

import click

from hardware.readings import Disputed, NoNumber, Number
from hardware.wheel.optical.decoder import SLIPPED
from hardware.wheel.pockets import WHEELS
from sim.rotor import Build, Noise, PlainWheel, Throw
from tests.support.optical import hear, optical, verdict

SPINS_A_WHEEL = 20


class Case(NamedTuple):
    """Pairs of numbers in `throw` and `build` are ranges, drawn afresh for each spin or wheel."""

    name: str
    throw: dict = {}  # noqa: RUF012
    build: dict = {}  # noqa: RUF012
    balls: tuple = (1, 2, 3, 4)
    settings: dict = {}  # noqa: RUF012


ENVELOPE = Case("three ball sensors", balls=(3,))
FILMED = Case(
    "laps as filmed",
    {"first_lap": (0.38, 0.93), "last_lap": (2.0, 2.9), "rpm": 60 / 5.2},
)
OTHER_COUNTS = [Case(f"ball sensors: {n}", balls=(n,)) for n in (1, 2, 4)]
OUTSIDE = [
    Case("rotor at 35-70 rpm", {"rpm": (35.0, 70.0)}),
    Case("rotor at 3-10 rpm", {"rpm": (3.0, 10.0)}),
    Case("rotor slowing 3-15% a turn", {"slowing": (0.03, 0.15)}),
    Case("rotor braked by hand", {"mishap": "braked-rotor"}),
    Case("scatter of 3-8 s", {"scatter": (3.0, 8.0)}),
    Case("hop after 1-3 s", {"hop": (1.0, 3.0)}),
    Case("frets 1-5 degrees wide", build={"frets": (1.0, 5.0)}),
    Case("sensors up to 2 degrees off", build={"mounting": 2.0}),
    Case("a tenth of pulses missed", build={"noise": Noise(missed=0.1)}),
    Case("20 glitches a second", build={"noise": Noise(glitches=20, jitter=0.001)}),
]
NO_RESULT = [
    Case("lost ball", {"mishap": "lost-ball"}),
    Case("caught ball", {"mishap": "caught-ball"}),
    Case("two balls", {"mishap": "two-balls"}),
    Case("stopped rotor", {"mishap": "stopped-rotor"}),
    Case("dead index switch", {"dead": (6,)}),
    Case("stuck index switch", {"stuck": (5,)}),
    Case("dead ball sensor", {"dead": (13,)}),
    Case("stuck ball sensor", {"stuck": (13,)}),
]
BEYOND_SIGHT = [
    Case("hop after 2-4 s", {"hop": (2.0, 4.0)}),
    Case("the same, resting 4.5 s", {"hop": (2.0, 4.0)}, settings={"rest_seconds": 4.5}),
    Case("magnet slipped 3-10 degrees", build={"slip": (3.0, 10.0)}),
]
MOST_AFTER_SLIP = 30


def drawn(options, rng):
    return {
        name: rng.uniform(*value) if type(value) is tuple and type(value[0]) is float else value
        for name, value in options.items()
    }


def build_table(case, rng):
    settings, pockets = optical(rng.choice(case.balls), **case.settings), rng.choice((37, 38))
    frets = rng.choice((0, 0, rng.uniform(0.2, 1), 1))
    build = Build(**{"frets": frets} | drawn(case.build, rng))
    return PlainWheel(settings, pockets, rng, build), settings.decoder(pockets), WHEELS[pockets]


def play(case, spins):
    """The count of each outcome, and the rotor's turns from rest to each right number."""
    rng = Random(case.name)
    outcomes, turns = Counter(), []
    for played in range(spins):
        if played % SPINS_A_WHEEL == 0:
            (wheel, decoder, order), now = build_table(case, rng), 0.0
        spin = wheel.spin(now, rng.choice(order), Throw(**drawn(case.throw, rng)))
        slipped = decoder.memory.slip_reported
        time, reading = verdict(decoder, spin.edges)
        outcomes[SLIPPED] += decoder.memory.slip_reported and not slipped
        now = max(spin.end, time or 0)
        outcomes[outcome := judged(reading, spin.pocket)] += 1
        if outcome == "wrong":
            later = [reading for _, reading in hear(decoder, spin.edges)]
            outcomes["then disputed"] += Disputed(spin.pocket) in later
        if outcome == "right":
            turns.append(spin.turns_since_rest(time))
    return outcomes, turns


def slip_in_play(rng):
    """The wrong numbers, doubted or not, from a slip until the fault. Nobody corrects any."""
    (wheel, decoder, order), now, wrong = build_table(Case(""), rng), 0.0, 0
    good = rng.randint(1, 20)
    for played in range(good + MOST_AFTER_SLIP):
        if played == good:
            wheel.slip = rng.choice((1, -1)) * rng.uniform(3, 6.5)
        spin = wheel.spin(now, rng.choice(order))
        time, reading = verdict(decoder, spin.edges)
        now = max(spin.end, time or 0)
        if decoder.memory.slip_reported:
            return wrong
        wrong += isinstance(reading, Number) and reading.pocket != spin.pocket
    return wrong if wrong else None


def report_slips(runs):
    rng = Random("slips")
    counts = Counter(slip_in_play(rng) for _ in range(runs))
    harmless = counts.pop(None, 0)
    print(f"  {runs} runs, by wrong numbers: {dict(sorted(counts.items()))}", end="; ")
    print(f"{harmless} with neither a fault nor a wrong number")
    return sum(count for wrong, count in counts.items() if wrong > 3) <= runs / 20


def judged(reading, pocket):
    match reading:
        case Number() if reading.pocket != pocket:
            return "wrong but doubted" if reading.doubt else "wrong"
        case Number():
            return "doubted" if reading.doubt else "right"
        case NoNumber():
            return reading.code
    return "no spin" if reading else "no launch"


def report(case, spins):
    outcomes, turns = play(case, spins)
    right, wrong = outcomes.pop("right", 0), outcomes.pop("wrong", 0)
    line = f"  {case.name:30}{spins:7} spins {wrong:4} wrong {right / spins:9.3%} read"
    if len(turns) > 1:
        line += f"  turns: median {median(turns):.2f}, p99 {quantiles(turns, n=100)[-1]:.2f}"
    print(line, *(f" {name} {count}" for name, count in (+outcomes).most_common()), flush=True)
    return right, wrong + outcomes["wrong but doubted"], turns, outcomes[SLIPPED]


@click.command(help=__doc__)
@click.argument("spins", default=100_000)
@click.argument("few", default=500)
def main(spins, few):
    print("In the envelope: none wrong, 99.5% read, and with three sensors a median of 1.5 turns")
    print("Under 1 false magnet-slipped in 10,000 spins")
    right, wrong, turns, false_faults = report(ENVELOPE, spins)
    met = not wrong and right >= 0.995 * spins and median(turns) <= 1.5
    met &= false_faults < spins / 10_000
    met &= not sum(report(case, 2 * few)[1] for case in (*OTHER_COUNTS, FILMED))
    print("Outside the envelope, with one to four ball sensors: none wrong")
    met &= not sum(report(case, few)[1] for case in OUTSIDE)
    print("Mishaps: no number at all")
    met &= not sum(sum(report(case, few)[:2]) for case in NO_RESULT)
    print("A slip of 3 to 6.5 degrees in play: at most 3 wrong before the fault, 19 times in 20")
    met &= report_slips(few)
    print("What the sensor cannot always tell, and the croupier must catch: no target")
    for case in BEYOND_SIGHT:
        report(case, few)
    print("Every target is met." if met else "A target is MISSED.")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
