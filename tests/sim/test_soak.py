"""A short soak of every table, and proof that it bites."""

import json
import re
from itertools import cycle
from math import inf
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from firmware_host.cli import tapis
from firmware_host.config import Config
from firmware_host.config.examples import example
from firmware_host.controller.transaction import Transaction
from firmware_host.coup import play, result, unattended
from firmware_host.coup.table import Table
from firmware_host.games.cards import deal
from firmware_host.journal.writer import Writer
from hardware.lamps.driver import Lamps
from hardware.lamps.pixmap import Pixmap
from hardware.shoe.barcode import Barcode
from hardware.wheel.cammegh.votes import Agreement, Votes
from sim import rules
from sim.bench import host
from sim.cli import tapis_sim
from sim.rotor import signals
from sim.soak import cards, roulette, sitting, visitors
from sim.soak.truth import Truth
from sim.soak.wheels import LineProfile
from tests.benchmarks.soak import TABLES, config_of, table_named


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sitting, "WATCHED", 5)


def soak(*arguments):
    arguments = ["soak", "--json", *map(str, arguments)]
    ran = CliRunner().invoke(tapis_sim, arguments, catch_exceptions=False)
    tally = json.loads(ran.stdout)
    assert ran.exit_code == tally["wrong"]
    return tally


@pytest.mark.parametrize(("name", "share", "base", "changes"), TABLES, ids=[t[0] for t in TABLES])
def test_a_short_soak(name, share, base, changes, tmp_path):
    coups = 4 if base in ("optical", "museum") else 25
    tally = sitting.soak(*config_of(base, changes), coups, len(name), tmp_path / "capture.jsonl")
    assert (tally.why, tally.coups) == (None, coups)
    assert tally.void <= coups / 2


def test_a_seed_gives_the_same_counts_over_several_sittings(monkeypatch):
    monkeypatch.setattr(sitting, "SITTING", 25)
    first, again, other = (soak("--coups", 60, "--seed", seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first["coups"] == 60
    assert first["faults"] == sum(first["injected"].values()) > 0


def test_the_croupier_waits_for_the_ball_when_a_sound_spin_is_made_void(monkeypatch, tmp_path):
    def three_laps_missed(spans, noise, rng):
        return [*spans[:-7], *spans[-4:]] if isinstance(spans, list) else spans

    monkeypatch.setattr(signals, "thinned", three_laps_missed)
    monkeypatch.setattr(roulette, "FAULTY", 0)
    tally = sitting.soak(*table_named("optical, double"), 2, 1, tmp_path / "capture.jsonl")
    assert (tally.why, tally.coups) == (None, 2)


def test_one_dim_pixel_in_one_frame_of_an_effect_is_wrong(monkeypatch, tmp_path):
    def leaking(pixmap, picture, seconds):
        pixels = frame(pixmap, picture, seconds)
        return b"\1" + pixels[1:] if 0.12 < seconds < 0.15 else pixels

    frame = Pixmap.frame
    monkeypatch.setattr(Pixmap, "frame", leaking)
    tally = sitting.soak(*table_named("cammegh, ws2812"), 3, 1, tmp_path / "capture.jsonl")
    assert "Board 1 showed [0 " in tally.why


def test_an_exhibit_may_close_itself_over_a_full_prison(monkeypatch):
    monkeypatch.setattr(visitors, "LEFT_ALONE", 1)
    monkeypatch.setattr(rules, "pockets", lambda count: ["0", "1", "2"])
    config = config_of("roulette", {"table": {"unattended": True}, "lamps": {"driver": "apa102"}})
    monkeypatch.setattr(sitting, "WATCHED", 0)
    tally = sitting.soak(*config, 4, 1, Path("capture.jsonl"))
    assert (tally.why, tally.injected["left-alone"]) == (None, 4)


def soak_with_outages(monkeypatch, table, *plans):
    """Each spin in turn has a plan of (fault, start, end), in seconds from the ball's rest."""
    turns = cycle(plans)

    def break_things(croupier, spin, truth):
        faults, rest = croupier.faults, spin.rest - croupier.bench.now
        for name, start, end in next(turns):
            delay = max(rest + start, 0)
            seconds = rest + end - delay
            fault = (faults.of_table(seconds) | faults.of_line("wheel", seconds, None))[name]
            faults.plan({name: fault}, delay, seconds)

    monkeypatch.setattr(roulette.RouletteCroupier, "_break_things", break_things)
    monkeypatch.setattr(roulette, "FAULTY", 1)
    return sitting.soak(*table_named(table), 40, 1, Path("capture.jsonl"))


def test_bets_may_be_open_after_a_spin_whose_calling_off_is_not_yet_saved(monkeypatch):
    plan = ("full-disk", -1, 0.2), ("unplugged", 0.4, 0.8)
    monkeypatch.setattr(LineProfile, "mishap_share", 0.5)
    tally = soak_with_outages(monkeypatch, "lines", plan)
    assert (tally.why, "caught-ball" in tally.injected) == (None, True)


def test_a_ball_launched_in_a_power_cut_puts_out_the_number_entered_before(monkeypatch):
    plans = [("unplugged", -inf, 5)], [("power-cut", -inf, 0.1)]
    tally = soak_with_outages(monkeypatch, "cammegh, prison", *plans)
    assert (tally.why, tally.coups) == (None, 40)


def test_a_spin_that_is_held_back_through_a_restart_is_held(monkeypatch):
    plan = ("backlog", -inf, 3), ("power-cut", -1, 1)
    tally = soak_with_outages(monkeypatch, "cammegh, prison", plan)
    assert (tally.why, tally.coups) == (None, 40)


def test_a_table_that_stood_still_as_the_ball_slowed_must_hold(monkeypatch):
    plan = [("hang", -2.5, 4)]
    assert soak_with_outages(monkeypatch, "cammegh, prison", plan).why is None
    monkeypatch.setattr(host, "STALL_SECONDS", inf)
    assert "stood still" in soak_with_outages(monkeypatch, "cammegh, prison", plan).why


def test_a_kept_card_is_not_scanned_and_so_cannot_be_misread(monkeypatch, tmp_path):
    plan = cards.CardCroupier._break_things

    def first_is_unread_if_kept(croupier, drawn, truth):
        if not truth.scans:
            return plan(croupier, drawn, truth)
        kept.append(drawn[0])
        croupier._broken = 0
        return {0: "unread"}

    kept = []
    monkeypatch.setattr(cards.CardCroupier, "_break_things", first_is_unread_if_kept)
    monkeypatch.setattr(cards, "FAULTY", 1)
    tally = sitting.soak(*table_named("tags"), 100, 1, tmp_path / "capture.jsonl")
    assert (tally.why, bool(kept)) == (None, True)


def test_a_game_that_the_table_cannot_play_is_refused(tmp_path):
    (tmp_path / "table.toml").write_text(example("roulette"))
    ran = CliRunner().invoke(tapis_sim, ["soak", "-c", "table.toml", "--game", "rouge-et-noir"])
    assert ran.exit_code == 2
    assert "has no [shoe]" in ran.stderr


def changing(function, **changes):
    return lambda *arguments, **keywords: replace(function(*arguments, **keywords), **changes)


def do_nothing(*arguments):
    pass


def darken_unless_lost(step, why, darken=result.darken):
    if why != "sensor-lost":
        darken(step, why)


# A table, what is replaced in Tapis, and what the judge must then say.
BROKEN_RULES = {
    "never fades": (
        "wheel by hand",
        Config,
        "house",
        changing(Config.house, lit_seconds=0),
        "for lit_seconds",
    ),
    "lit after a restart": (
        "wheel by hand",
        Table,
        "after_restart",
        changing(Table.after_restart, unlit=None),
        "since the table started",
    ),
    "lit into the next deal": ("bar code", deal, "move_on", do_nothing, "a card of the next coup"),
    "lit with the shoe lost": (
        "bar code",
        result,
        "darken",
        darken_unless_lost,
        '"unplugged" had lasted',
    ),
    "drops a proposal": (
        "lines",
        play,
        "record",
        changing(play.record, proposed=None),
        "on no record",
    ),
    "takes stale commands": ("bar code", Table, "accepts", lambda *_: True, "twice|stale"),
    "refuses in silence": ("keypad", Transaction, "blink", do_nothing, "did not blink"),
    "takes back too late": ("wheel by hand", result, "TAKE_BACK_SECONDS", 1000, "too-late"),
    "waits for nobody": ("unattended, bar", unattended, "PATIENCE_SECONDS", 500, "still waiting"),
    "never sleeps": ("unattended, cammegh", unattended, "IDLE_SECONDS", 6000, "left alone"),
    "hides practice": ("wheel by hand", Transaction, "wink", do_nothing, "in practice"),
}


@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_it_catches_a_table_that_breaks_a_rule(monkeypatch, rule):
    table, owner, name, broken, complaint = BROKEN_RULES[rule]
    monkeypatch.setattr(owner, name, broken)
    tally = sitting.soak(*table_named(table), 1000, 1, Path("capture.jsonl"))
    assert re.search(complaint, tally.why or "")


@pytest.mark.parametrize("game", ["roulette", "trente-et-quarante"])
def test_it_catches_a_swapped_lamp(monkeypatch, game):
    show, swap = Lamps.show, {"rouge": "noir", "noir": "rouge"}
    monkeypatch.setattr(
        Lamps, "show", lambda lamps, lit: show(lamps, {swap.get(n, n) for n in lit})
    )
    assert soak("--game", game)["why"].startswith("Board 1 showed")


def test_it_catches_a_one_witness_reader_and_replay_shows_the_same(monkeypatch):
    def gullible(self, line, expected):
        return line.pocket and Agreement(line.pocket, [], unsure=False)

    def last_replayed():
        replay = CliRunner().invoke(tapis, ["replay", tally["capture"], "--json"])
        return json.loads(replay.stdout.splitlines()[-1])

    with monkeypatch.context() as planted:
        planted.setattr(Votes, "add", gullible)
        tally = soak("--seed", 1)
        coup = last_replayed()
    assert tally["why"].startswith(f"Coup {coup['coup']} was saved as {coup['number']}, but")
    assert last_replayed() != coup


@pytest.mark.parametrize("confirm", ["true", "false"])
def test_it_catches_a_dropped_card(monkeypatch, tmp_path, confirm):
    feed = Barcode.feed
    monkeypatch.setattr(
        Barcode, "feed", lambda self, data, now: [] if data == b"1070\r" else feed(self, data, now)
    )
    text = example("trente-et-quarante").replace("[table]", f"[table]\nconfirm = {confirm}")
    (tmp_path / "table.toml").write_text(text)
    assert "7S" in soak("-c", "table.toml")["why"]


def test_it_catches_a_journal_that_stores_something_else(monkeypatch):
    append = Writer.append

    def forgetful(writer, entries, checkpoint):
        entries = [
            replace(entry, coup=None) if entry.coup and entry.coup.coup == 3 else entry
            for entry in entries
        ]
        append(writer, entries, checkpoint)

    monkeypatch.setattr(Writer, "append", forgetful)
    assert "follows coup 2" in soak("--coups", 6)["why"]


def test_only_the_card_that_was_misread_is_excused():
    truth = Truth("rouge-et-noir", ("AS", "2S", "3S"), 0, [[("AS",)], [("2S",), ()], [("3S",)]])
    assert truth.could_pass_for(("AS", "3S"))
    assert not truth.could_pass_for(("2S", "3S"))
    assert not truth.could_pass_for(("AS", "2S", "2S"))
    assert not truth.could_pass_for(("AS", "2S", "3S", "4S"))
    assert truth.could_pass_for(("AS", "2S"))
    assert not truth.could_pass_for(("AS", "2S"), whole=True)
