"""From edges on the input pins to the strip's frames, in real time, on the example table."""

import time
from contextlib import ExitStack
from random import Random

import pytest

from firmware_host.config.examples import example
from sim.rotor import PlainWheel, Throw
from tests.support.daemon import RunningTable, until
from tests.support.fakepi import FakePi, needs_fakepi

AHEAD = 2.0
"""Edges are queued early, with the time at which they happen, so that a busy machine skews none."""
CONFIRM_BUTTON = 25
SEVENTEEN = {"17", "noir", "impair", "manque", "dozen-2", "column-2"}


def lit(table):
    frame, wiring = table.pi.frames()[-1], table.config.lamps.wiring()
    return [name for at, name in enumerate(wiring, 1) if any(frame[4 * at + 1 : 4 * at + 4])]


@pytest.mark.slow
@needs_fakepi
def test_edges_and_a_button_light_the_winners_on_either_gpio_chip(tmp_path):
    parts = "[wheel]" + example("optical").partition("[wheel]")[2]
    with ExitStack() as cleanup:
        pis = [FakePi(tmp_path / f"pi-{chip}", chip=chip) for chip in (0, 4)]
        tables = [cleanup.enter_context(RunningTable(pi.folder, more=parts, pi=pi)) for pi in pis]
        wheel = PlainWheel(tables[0].config.wheel, 37, Random(1))
        throw = Throw(rpm=33, scatter=0.5, hop=0, turns_after=3)
        for at, pin, level in wheel.spin(time.monotonic() + AHEAD / 2, "17", throw).edges:
            time.sleep(max(at - AHEAD - time.monotonic(), 0))
            for pi in pis:
                pi.drive(pin, level, at=at)

        for table in tables:
            assert table.reach("confirming").proposed.number == "17"
            assert lit(table) == ["no-more-bets"] * 2
            table.pi.drive(CONFIRM_BUTTON, 0)
            until(lambda table=table: sorted(lit(table)) == sorted([*SEVENTEEN] * 2))
