"""An error is raised in each function that a step calls, in turn. The step must leave no trace."""

import sys
from collections import Counter
from random import Random

import pytest

from firmware_host.controller.inputs import Link
from tests.support.core import Core
from tests.support.wire import NOIR_WINS, REFAIT

STEP = {"work", "_dispatch", "on_timer", "finish"}
NOT_SQUARES = ("prison-", "bets-open", "no-more-bets", "fault", "apres")


class Failing(Core):
    """Raises at the given call of one function, and checks lamps, journal and reply throughout."""

    def __init__(self, game, function=None, call=0):
        self.target, self.calls, self.failed = (function, call), Counter(), False
        super().__init__(game, table={"confirm": False, "result_seconds": 5})

    def trace(self, frame, event, _):
        code, caller = frame.f_code, frame
        if event != "call" or not {"firmware_host", "hardware"} & {*code.co_filename.split("/")}:
            return
        while caller and caller.f_code.co_name not in STEP:
            caller = caller.f_back
        if caller and "<" not in code.co_name and not self.failed:
            self.calls[code.co_qualname] += 1
            if (code.co_qualname, self.calls[code.co_qualname]) == self.target:
                self.failed = True
                raise RuntimeError("planted")

    def handle(self, line):
        had_failed = self.failed
        sys.setprofile(None if had_failed else self.trace)
        try:
            effects = super().handle(line)
        finally:
            sys.setprofile(None)
        if self.failed and not had_failed:
            assert {"internal"} <= {*self.faults}
            assert "fault" in self.controller.state.lit
        return effects

    def feed(self, line):
        super().feed(line)
        if squares := {lamp for lamp in self.lit if not lamp.startswith(NOT_SQUARES)}:
            assert squares == set(self.revisions[self.last_coup()].winners)
        assert not self.frames or self.lit == set(self.status.lit)

    def attempt(self, command, value=None, **more):
        before, coups = len(self.entries), dict(self.revisions)
        reply = self.ask(command, value, **more)
        journalled = [entry for entry in self.entries[before:] if entry.command]
        assert len(journalled) == reply.ok
        assert reply.ok or self.revisions == coups


def roulette(table):
    table.spin("0", "17")
    table.attempt("correct", "4", coup=2)
    table.attempt("next")
    table.launch()
    table.feed(Link(table.t, "wheel", "it is gone"))
    table.attempt("enter", "32")
    table.feed(Link(table.t, "wheel"))
    table.wait(6)
    return {"0", "17", "4", "32", "void"}


def cards(table):
    table.deal(REFAIT)
    table.attempt("next")
    table.attempt("new-shoe")
    table.deal(NOIR_WINS)
    table.wait(30)
    return {"tie", "noir", "void"}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "play"), [("roulette", roulette), ("trente-et-quarante", cards)])
def test_a_step_that_raises_anywhere_leaves_no_trace(game, play):
    play(Failing(game))  # fills the caches, so that every later run makes the same calls
    sound, rng = Failing(game), Random(1)
    play(sound)
    assert len(sound.calls) > 50
    for function, calls in sound.calls.items():
        for call in {rng.randint(1, calls), calls}:
            table = Failing(game, function, call)
            possible = play(table)
            assert table.failed, (function, call)
            assert set(table.results) <= possible, (function, call)
            assert [entry.entry for entry in table.entries] == list(
                range(1, len(table.entries) + 1)
            )
            assert table.last_coup() == table.controller.state.table.coups
