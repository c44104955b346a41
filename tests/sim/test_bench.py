import re
import subprocess
import sys
from math import inf
from pathlib import Path

import msgspec
import pytest
from click.testing import CliRunner

import sim
from firmware_host.cli import tapis
from firmware_host.config import parse_config
from firmware_host.config.examples import example
from firmware_host.errors import BadInput
from sim import Bench, Unmet
from sim.bench import recorder
from sim.lamps import seconds_without_pi
from tests.support.pages import DOCS

PAGES = ("guide/6-bench.md", "bench.md", "scenarios.md")
MANUAL = "".join((DOCS / page).read_text("utf-8") for page in PAGES)


def test_the_manual_names_the_whole_api():
    verbs = [name for name in vars(Bench) if not name.startswith("_")]
    assert [name for name in verbs + sim.__all__ if not re.search(f"`{name}\\b", MANUAL)] == []


def test_the_manuals_examples_run(bench):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    assert blocks
    for block in blocks:
        scope = {}
        exec(block, scope)
        for name, test in scope.items():
            if name.startswith("test_"):
                test(bench)


def test_importing_sim_needs_no_pytest():
    code = "import sys; sys.modules['pytest'] = None; from sim import Bench"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ({"lit": "17"}, 'lit: expected ["17"], saw ["17", "noir"'),
        ({"squares": []}, "squares: expected [], saw"),
        ({"on": 16}, 'expected "16" to be on'),
        ({"off": ["noir"]}, 'expected "noir" to be off'),
        ({"phase": "held"}, 'phase: expected "held", saw "result"'),
        ({"call": "Zéro"}, 'saw "Dix-sept'),
        ({"prison": {"noir": 1}}, "saw {}"),
        ({"fault": "disk"}, 'fault: expected ["disk"], saw []'),
        ({"warning": "shoe-low"}, "warning: expected"),
        ({"proposed": 17}, 'proposed: expected "17", saw ""'),
        ({"coups": 0}, "coups: expected 0, saw 1"),
        ({"last": "void"}, 'saw "decided"'),
        ({"number": 0}, 'number: expected "0", saw "17"'),
        ({"reason": "None"}, "saw null"),
    ],
)
def test_every_expectation_can_fail(bench, expected, said):
    table = bench()
    table.spin(17)
    with pytest.raises(Unmet, match=re.escape(said)) as unmet:
        table.expect(**expected)
    assert "a ball is thrown for 17" in unmet.value.timeline


def test_a_table_with_no_power_is_dark_and_meets_no_other_expectation(bench):
    table = bench()
    table.cut_power()
    table.expect(lit=[])
    assert not table.give("close").ok
    with pytest.raises(Unmet, match="no power"):
        table.expect(fault=[])


def test_a_phase_that_never_comes_is_a_failure(bench):
    with pytest.raises(Unmet, match='saw "betting"'):
        bench().wait_for("result")


@pytest.mark.parametrize(
    ("mistake", "said"),
    [
        (lambda table: table.spin(37), "not a pocket"),
        (lambda table: table.spin(mishap="two-balls"), 'no mishap "two-balls"'),
        (lambda table: table.deal("KS"), 'no device "shoe"'),
        (lambda table: table.press("nxet"), 'Did you mean "next"'),
        (lambda table: table.give("void", resaon="x"), 'Did you mean "reason"'),
        (lambda table: table.wait(float("inf")), "no length of time"),
        (lambda table: table.expect(), "cannot fail"),
        (lambda table: table.expect(off="ruoge"), 'Did you mean "rouge"'),
        (lambda table: Bench("roulete"), 'Did you mean "roulette"'),
        (lambda table: Bench(roulette={"zero": "jail"}), "zero"),
    ],
)
def test_mistakes_are_explained(bench, mistake, said):
    with pytest.raises(BadInput, match=said):
        mistake(bench())


def test_a_tables_own_file_with_its_codes_and_part_of_its_lamps(bench, tmp_path):
    (tmp_path / "cards.csv").write_text("code,card\nAB1,KS\n")
    text = example("rouge-et-noir").replace('"beetek"', '"barcode"\ncodes = "cards.csv"')
    (tmp_path / "table.toml").write_text(text)
    table = bench(tmp_path / "table.toml", lamps={"outputs": ["fault"]})
    table.deal("KS QS")
    assert (table.status.cards.noir, table.status.cards.rest) == (("KS",), (None,))
    assert table.boards == ({"fault"}, {"fault"})


def test_with_no_lamps_the_screen_is_what_is_lit(bench):
    table = bench(lamps=None, roulette={"zero": "lose"})
    table.spin(0)
    assert table.lit == {"0"}


@pytest.mark.parametrize(("cut_after", "coups"), [(0.2, 0), (0.8, 1)])
def test_a_power_cut_in_a_save_loses_it_or_not(bench, cut_after, coups):
    table = bench("trente-et-quarante")
    table.deal()
    table.slow_disk(1)
    table.later(cut_after, table.cut_power)
    assert not table.give("confirm").ok
    assert len(table.history()) == coups


def test_a_clock_step_changes_only_the_labels(bench):
    table = bench()
    table.spin()
    table.step_clock(-86_400)
    table.spin()
    assert [coup.time[:10] for coup in table.history()] == ["2026-03-01", "2026-02-28"]


@pytest.mark.parametrize("reel", [10_000, 40])
def test_a_capture_replays_to_the_same_history(bench, tmp_path, monkeypatch, reel):
    monkeypatch.setattr(recorder, "REEL", reel)
    table = bench(seed=3)
    for upset in (table.restart, table.cut_power, lambda: table.give("correct", 0)) * 2:
        upset()
        table.restore_power()
        table.spin()
    table.save_capture(tmp_path / "capture.jsonl")
    replay = CliRunner().invoke(tapis, ["replay", str(tmp_path / "capture.jsonl"), "--json"])
    replayed = replay.stdout_bytes.splitlines()
    assert replayed == [msgspec.json.encode(coup) for coup in table.history()][-len(replayed) :]
    assert (len(replayed) == 6) == (reel == 10_000)


@pytest.mark.parametrize("key", ["on", "lit", "squares"])
def test_a_lamp_that_the_table_lacks_cannot_pass_for_lit(bench, key):
    table = bench(lamps={"outputs": ["rouge"]})
    table.spin(18)
    table.expect(**{key: "Red"})
    with pytest.raises(Unmet, match='"18" cannot light'):
        table.expect(**{key: "18 rouge"})


def test_a_refusal_is_false(bench):
    table = bench()
    assert not table.give("confirm")
    assert table.give("no-more-bets")


def test_give_takes_the_keywords_of_the_command_line(bench):
    table = bench()
    table.spin(17)
    assert "18" in table.give("correct", 18, coup=1, dry_run=True).message
    assert table.history()[0].number == "17"
    assert table.give("close", bank=4321.5)
    assert table.give("bank", 100, kind="fill")
    assert "4321.5" in table.timeline().replace(",", "")
    with pytest.raises(BadInput, match='take a "bank"'):
        table.give("next", bank=1)


def test_a_path_may_be_a_string(bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(example("rouge-et-noir"))
    assert bench("mine.toml").config.table.game == "rouge-et-noir"
    with pytest.raises(BadInput, match="no such file"):
        bench("yours.toml")


def test_a_wait_for_a_phase_has_a_time_out(bench):
    table = bench()
    table.launch(17)
    with pytest.raises(Unmet, match="within 5 s"):
        table.wait_for("result", timeout=5)
    table.wait_for("result", timeout=10)


def test_any_pocket_and_any_cards_are_asked_for_as_in_a_scenario(bench):
    assert bench("roulette").spin("any") == bench("roulette").spin()
    assert bench("rouge-et-noir").deal("any") == bench("rouge-et-noir").deal()


def test_a_camera_for_cards_proposes_the_deal(bench):
    table = bench("trente-et-quarante", shoe={"driver": "camera"})
    cards, proposed = table.deal(), table.status.proposed
    assert [*proposed.noir, *proposed.rouge] == cards


@pytest.mark.parametrize("mishap", ["with-rotor", "caught-ball"])
def test_a_counter_that_goes_back_after_a_void_spin_invents_no_coups(bench, mishap):
    table = bench("roulette")
    pockets = [table.spin() for _ in range(5)]
    table.spin(mishap=mishap)
    table.reuse_counter()
    table.spin(17)
    assert [coup.number for coup in table.history()] == [*pockets, None, "17"]


@pytest.mark.parametrize(
    "lamps",
    [
        {"driver": "shift-register"},
        {"driver": "shift-register", "enable_pin": 12},
        {"driver": "direct", "outputs": ["bets-open"], "pins": [12]},
        {"driver": "apa102"},
        {"driver": "ws2812", "heartbeat_pin": 12},
        {"driver": "sacn", "host": "127.0.0.1"},
    ],
    ids=str,
)
def test_the_live_table_holds_its_lamps_in_a_power_cut_as_the_bench_does(lamps):
    with Bench(
        parse_config(
            {"table": {"game": "roulette"}, "wheel": {"driver": "manual"}, "lamps": lamps}, Path()
        )
    ) as table:
        held = seconds_without_pi(table.config.lamps)
        table.cut_power()
        assert bool(table.lit) == (held > 0)
        table.wait(min(held, 100))
        assert bool(table.lit) == (held == inf)
