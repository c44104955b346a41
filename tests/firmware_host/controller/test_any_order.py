"""Readings, commands, faults and restarts in any order: no lamp ever disagrees with the journal."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from firmware_host.controller.inputs import Clock, KeypadBytes, Link, ShoeBytes
from firmware_host.coup.commands import COMMANDS
from firmware_host.games import GAMES
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import verify
from firmware_host.journal.writer import Writer
from hardware.shoe.cards import PACK
from tests.support import wire
from tests.support.core import SHOE, WHEEL, Core

NUMBERS = st.sampled_from(["0", "0", "1", "17", "36"])
CARDS = st.sampled_from([*PACK, "??"])
VALUES = NUMBERS | CARDS | st.sampled_from([None, "void", "2", wire.REFAIT, *GAMES])
NOT_SQUARES = ("prison-", "bets-open", "no-more-bets", "fault", "apres")


class Watched(Core):
    """Checks the lamps after every input, and not only after every step of the test."""

    def feed(self, line):
        super().feed(line)
        if isinstance(line, Clock):  # it comes before the start, and so before the first lamps
            assert not self.lit
            return
        squares = {lamp for lamp in self.lit if not lamp.startswith(NOT_SQUARES)}
        status = self.status
        assert "internal" not in self.faults
        assert self.lit == set(status.lit) or not self.lit
        if status.phase == "result" and not status.dark:
            last = self.revisions[self.last_coup()]
            assert (last.status, set(last.winners)) == ("decided", squares)
            assert ("apres" in self.lit) == (not squares)
        else:
            assert not squares


class AnyOrder(RuleBasedStateMachine):
    @initialize(
        game=st.sampled_from([*GAMES]), confirm=st.booleans(), seconds=st.sampled_from([0, 3])
    )
    def set_up(self, game, confirm, seconds):
        self.folder = tempfile.TemporaryDirectory()
        self.table = Watched(
            game,
            writer=Writer(Path(self.folder.name), durable=False),
            table={"confirm": confirm, "result_seconds": seconds},
            roulette={"prison_depth": 2},
            cards={"packs": 2, "burn": 1},
            wheel=WHEEL,
            shoe=SHOE,
            keypad={"device": "keypad"},
        )

    @rule(number=NUMBERS, stages=st.sampled_from(["ldn", "ldn", "l", "ld", "dn", "n", "d"]))
    def play_wheel(self, number, stages):
        table = self.table
        for stage in stages:
            {"l": table.launch, "d": table.drop, "n": lambda: table.land(number)}[stage]()

    @rule(state=st.integers(1, 7), number=NUMBERS, warning=st.sampled_from([0, 0, 1, 2, 4, 8]))
    def hear_two_lines(self, state, number, warning):
        self.table.hear(*[wire.line(state, self.table.counter, number, warning)] * 2)

    @rule(cards=st.sampled_from([wire.REFAIT, wire.NOIR_WINS]) | CARDS)
    def deal(self, cards):
        self.table.deal(cards)

    @rule(number=NUMBERS, times=st.integers(1, 2))
    def type_number(self, number, times):
        table, keys = self.table, "".join(f"+{key} -{key} " for key in (*number, "ENTER"))
        for _ in range(times):
            before = table.controller.state.table
            table.feed(KeypadBytes(table.t, keys))
            after = table.controller.state.table
            if after.coups > before.coups and after.last.status == "decided":
                assert before.play.typed == after.last.number == number

    @rule(noise=st.binary(max_size=12))
    def hear_noise(self, noise):
        self.table.hear(noise.decode("latin-1"))
        self.table.feed(ShoeBytes(self.table.t, noise.decode("latin-1")))

    @rule(name=st.sampled_from([*COMMANDS]), value=VALUES, place=st.none() | st.integers(1, 4))
    def give_any(self, name, value, place):
        table = self.table
        before, fitting = table.controller.state.table, table.status.commands
        reply = table.ask(name, value, position=place, coup=place, settled=True)
        if name not in fitting and name not in ("open", "practice"):  # these go by their value
            assert not reply.ok
        if reply and not reply.ok and "Taken, but" not in reply.message:
            assert table.controller.state.table == before

    @rule(data=st.data(), value=VALUES)
    def give_what_fits(self, data, value):
        if fitting := self.table.status.commands:
            name = data.draw(st.sampled_from(fitting))
            self.give_any(name, None if name in ("open", "close") else value, 1)

    @rule(seconds=st.sampled_from([0.1, 4, 25, 100]))
    def wait(self, seconds):
        self.table.wait(seconds)

    @rule(device=st.sampled_from(["wheel", "shoe"]), error=st.sampled_from([None, "gone"]))
    def plug(self, device, error):
        self.table.feed(Link(self.table.t, device, error))

    @rule(disk=st.sampled_from(["quick", "quick", "slow", "full"]))
    def change_disk(self, disk):
        self.table.disk = disk
        if self.table.pending:
            self.table.commit()

    @rule()
    def cut_the_power(self):
        self.table.start()

    @invariant()
    def the_lamps_of_the_phase_agree(self):
        status, lit = self.table.status, self.table.lit
        assert ("bets-open" in lit) == (status.phase in ("betting", "spinning"))
        if not self.table.controller.state.blink.left and "equal-cards" not in self.table.warnings:
            assert ("fault" in lit) == bool(status.faults)
        assert status.phase != "held" or (status.faults and "no-more-bets" in lit)
        released = status.last.released if status.phase == "result" and not status.dark else ()
        prison = {lamp.removeprefix("prison-") for lamp in lit if lamp.startswith("prison-")}
        assert prison == {*status.prison, *released}
        if status.prison:
            is_taken_back = status.coup == status.last.coup
            assert status.prison == (
                status.last.prison_before if is_taken_back else status.last.prison
            )

    @invariant()
    def a_coup_in_flight_has_a_way_out(self):
        status = self.table.status
        assert status.coup is None or "void" in status.commands

    def teardown(self):
        if hasattr(self, "table"):
            self.table.writer.close()
            with self.folder as folder, Reader(Path(folder)) as journal:
                assert verify(journal).coups == self.table.last_coup()
                assert list(journal.coups()) == list(self.table.coups())


TestAnyOrder = pytest.mark.slow(AnyOrder.TestCase)
TestAnyOrder.settings = settings(max_examples=80, stateful_step_count=60)
