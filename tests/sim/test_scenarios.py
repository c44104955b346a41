import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from firmware_host.config.examples import example
from sim.bench.expectations import Expectation
from sim.cli import tapis_sim
from sim.scenarios.loading import LIBRARY, load_scenario
from sim.scenarios.running import run_scenario
from sim.scenarios.steps import ScenarioStep

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join((DOCS / page).read_text("utf-8") for page in ("guide/6-bench.md", "scenarios.md"))
HEAD = 'example = "roulette"\n'


def run(*arguments):
    return CliRunner().invoke(tapis_sim, ["run", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def write(tmp_path):
    def write(text, name="mine.toml"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", LIBRARY)
def test_the_library(name):
    outcome = run_scenario(load_scenario(LIBRARY[name]))
    assert outcome.result == "passed", outcome.account()


def test_the_manual_names_every_key():
    keys = [*ScenarioStep.__struct_encode_fields__, *Expectation.__struct_fields__]
    assert [key for key in keys if not re.search(rf"`{key}[` ]|\b{key}=[,)]", MANUAL)] == []


def test_the_manuals_example_passes(write):
    assert run(write(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])).exit_code == 0


def test_the_library_is_listed():
    listed = [json.loads(line) for line in run("--list", "--json").stdout.splitlines()]
    assert [each["scenario"] for each in listed if each["about"]] == list(LIBRARY)


def test_a_failure_shows_its_step_and_timeline_and_goes_into_junit(write, tmp_path):
    path = write(HEAD + 'steps = [{ spin = 17 }, { expect.call = "<\\u001b[2J" }]')
    result = run(path, "apres", "--junit", tmp_path / "out.xml")
    assert result.exit_code == 1
    for part in ("step 2", 'saw "Dix-sept', "a ball is thrown for 17", "1 failed, 1 passed"):
        assert part in result.output
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert [len(case) for case in suite] == [1, 0]


@pytest.mark.parametrize(
    "step", ['give = "confirm", expect.coups = 0', 'give = "close", refused = true']
)
def test_a_command_must_be_answered_as_the_step_says(write, step):
    outcome = json.loads(run(write(HEAD + f"steps = [{{ {step} }}]"), "--json").stdout)
    assert (outcome["result"], outcome["step"]) == ("failed", 1)


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ("spn = 1", 'Did you mean "spin"'),
        ("spin = 37", "not a pocket"),
        ('spin = 1, press = "next"', "a step of its own"),
        ("spin = 1, seconds = 2", 'takes no "seconds"'),
        ('silence = "wheel"', 'needs "seconds"'),
        ('unplug = "shoe"', 'no serial device "shoe"'),
        ('deal = "KS"', 'no device "shoe"'),
        ('press = "open"', 'no button "open"'),
        ('give = "nxt"', 'Did you mean "next"'),
        ("wait = 1e9", "up to 86400"),
        ("wait = nan", "must be a number"),
        ('send = "wheel", text = "♠"', "Latin-1"),
        ('phase = "result"', "expect.phase"),
        ("seconds = 1", "does nothing"),
        ("expect = {}", "cannot fail"),
        ("expect.on = []", "cannot fail"),
        ('expect.off = " "', "cannot fail"),
        ('expect.lit = "Ruoge"', 'Did you mean "rouge"'),
        ('expect.fault = "wheel-silnt"', 'Did you mean "wheel-silent"'),
        ("expect.prisn = {}", 'Did you mean "prison"'),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_step_before_anything_runs(write, step, said):
    path = write(HEAD + f"steps = [{{ expect.coups = 0 }}, {{ {step} }}]")
    result = run("apres", path)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"{path}, step 2: ")
    assert said in result.stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD + "steps = [{ spin = 17 }]", "expects nothing"),
        (HEAD + "steps = []", "expects nothing"),
        (HEAD + "[config.table]\nsteps = []", "above any [config]"),
        (HEAD + "steps = [{ spin = 17 }", "must be TOML"),
        (HEAD + "[[step]]", 'Did you mean "steps"'),
        (HEAD + "steps = []\nconfig.wheel.prot = 1", 'Did you mean "port"'),
        ("steps = [{ expect.coups = 0 }]", "no table"),
        pytest.param("#" * 2**21, "1 MiB", id="too large"),
    ],
)
def test_a_bad_file_is_refused(write, text, said):
    result = run(write(text))
    assert result.exit_code == 2
    assert said in result.stderr


def test_the_library_keeps_its_rules_on_a_tables_own_hardware(write):
    table = write(example("optical").replace('zero = "prison"', 'zero = "lose"'))
    result = run("zero-prison", "wheel-silent", "apres", "-c", table, "--json")
    results = [json.loads(line)["result"] for line in result.stdout.splitlines()]
    assert (result.exit_code, results) == (0, ["passed", "skipped", "skipped"])
    assert run("apres", "-c", table).exit_code == 1


def test_a_scenario_with_no_example_takes_the_tables_rules_too(write):
    scenario = write('[[steps]]\nspin = 0\nexpect.lit = "0"', "zero.toml")
    for zero, status in (("partage", 0), ("prison", 1)):
        table = write(example("roulette").replace('zero = "prison"', f'zero = "{zero}"'))
        assert run(scenario, "-c", table).exit_code == status


def test_only_the_library_leaves_out_lamps_that_a_table_lacks_and_it_says_so(write, tmp_path):
    table = write(example("both").replace('"0", ', '"", '))
    library = run("zero-prison", "-c", table, "--junit", tmp_path / "out.xml")
    assert library.exit_code == 0
    for report in (library.output, (tmp_path / "out.xml").read_text()):
        assert "not checked, for want of a lamp: 0" in report
    copy = run(write(LIBRARY["zero-prison"].read_text(), "copy.toml"), "-c", table)
    assert (copy.exit_code, '"0" cannot light' in copy.output) == (1, True)


def test_a_failure_saves_its_pins_and_lamps(write, tmp_path):
    path = write(
        HEAD + 'steps = [{ launch = 17 }, { wait = "result", timeout = 2, expect.on = 17 }]'
    )
    result = run(path, "apres", "--vcd", tmp_path / "traces")
    [saved] = (tmp_path / "traces").iterdir()
    assert "within 2 s" in result.output
    assert str(saved) in result.output
    assert "board2_17" in saved.read_text()


def test_a_scenario_is_skipped_on_a_table_without_what_it_needs(write):
    table = write(example("roulette").replace("heartbeat_pin", "# ").replace("cammegh", "lines"))
    skipped = run("hung-pi", "lost-ball", "-c", table).output
    assert "no heartbeat" in skipped
    assert 'no driver "cammegh or optical"' in skipped


def test_give_takes_the_figures_of_the_bank(write):
    steps = """steps = [
        { spin = 17 },
        { give = "close", bank = 500 },
        { give = "bank", kind = "drop", value = 20, day = 1999-01-01, refused = true },
        { give = "bank", kind = "drop", value = 20, expect.phase = "closed" },
    ]"""
    assert run(write(HEAD + steps)).exit_code == 0


@pytest.mark.slow
def test_the_library_passes_on_a_strip_and_a_wheel_that_forgets_its_spin(write):
    names = [name for name in LIBRARY if not name.startswith("optical")]
    result = run(*names, "-c", write(example("optical")))
    assert result.exit_code == 0, result.output
