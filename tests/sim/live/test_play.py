import io
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest
from click.testing import CliRunner
from rich.console import Console

from firmware_host.config import parse_config
from firmware_host.config.examples import example
from sim.cli import tapis_sim
from sim.live.keyboard import KEYS, Keyboard
from sim.live.player import Player
from sim.live.table import live_table


class Seat:
    def __init__(self, table):
        self.table, self.keyboard = table, Keyboard(table, Player(table, 1), ())

    def type(self, letters):
        for letter in letters:
            self.keyboard.type(letter)

    def screen(self):
        console = Console(width=80, height=24, file=io.StringIO())
        console.print(self.keyboard.picture())
        return console.file.getvalue()

    def see(self, *texts):
        self.table.until(lambda: all(text in self.screen() for text in texts), str(texts))


@pytest.fixture
def sit():
    with ExitStack() as cleanup:

        def sit(name, speed=1, **changes):
            config = parse_config(tomllib.loads(example(name)) | changes, Path())
            return Seat(cleanup.enter_context(live_table(config, 1, speed)))

        yield sit


def test_a_forced_pocket_outlasts_a_power_cut_and_a_pulled_cable(sit):
    seat = sit("both", speed=50)
    seat.type("p99\r")
    assert "not a pocket" in seat.screen()
    seat.type("p18\x7f7\r")
    seat.see("►17◄", "Dix-sept")
    seat.type("P")
    seat.see("The controller is off")
    assert "►" not in seat.screen()
    seat.type("P")
    seat.see("►17◄", "Dix-sept")
    seat.type("U")
    seat.see("wheel-port", "● fault")
    seat.type("U")
    seat.see("○ fault")
    seat.type("g")
    seat.see("Rouge-et-Noir", "COULEUR")


def test_a_strip_with_its_own_supply_keeps_its_frame_through_a_power_cut(sit):
    seat = sit("roulette", lamps={"driver": "apa102"})
    seat.table.until(lambda: seat.table.lit, "the lamps")
    seat.type("P")
    seat.see("The controller is off")
    assert seat.table.lit == {"bets-open"}


def test_a_missed_scan_shows_and_is_put_right(sit):
    seat = sit("rouge-et-noir")
    seat.type("k8D\rMk5S\rkQH\r")
    seat.see("Noir 18", "Unlike the cloth, the table has noir 8D QH (18)")
    seat.type(":insert 2 5S\r")
    seat.type("".join(f"k{card}\r" for card in ("TC", "9H", "KD", "QD", "8D")))
    seat.table.until(lambda: seat.table.status.proposed, "a result")
    seat.type(" ")
    seat.see("►NOIR◄", "►COULEUR◄", "33-37")
    assert seat.table.status.devices["buttons"]["presses"] == 1
    seat.type("w")
    seat.table.until(lambda: len(seat.table.dealer.shoe) == 312, "a shuffle")
    seat.type("n")
    seat.table.until(lambda: not seat.table.dealer.cards, "the cards to be swept")


@pytest.mark.parametrize("name", ["optical", "trente-et-quarante"])
def test_every_key_is_listed_and_none_breaks_the_simulator(sit, name):
    seat = sit(name)
    seat.type("?")
    listed = seat.screen()
    assert len(listed.splitlines()) <= 24
    assert "tapis status -c" in listed
    keys = {letter: key for section in KEYS.values() for letter, key in section.items()}
    for letter, key in [*keys.items()] * 2:  # the second time, with the power off
        assert key.help in listed
        seat.type(letter + "insert [/x]\r" * bool(key.question))
        seat.table.turn()
    seat.table.until(lambda: seat.table.status, "the daemon to come back")


def test_it_needs_a_terminal():
    result = CliRunner().invoke(tapis_sim, ["play"])
    assert result.exit_code == 2
    assert "terminal" in result.output


def test_the_keypad_table_is_played_by_its_keys(sit):
    seat = sit("keypad", speed=20)
    seat.type("t-18<7=\r")
    seat.see("proposes 17")
    seat.type("t17=\r")
    seat.see("►17◄")
    seat.type("U")
    assert "has no serial line" in seat.screen()
