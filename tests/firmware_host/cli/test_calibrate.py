import json
import subprocess
import sys
import tomllib
from random import Random

import pytest
from click.testing import CliRunner

from firmware_host.cli import tapis
from firmware_host.config import load_config
from firmware_host.monitor import tap
from sim.rotor import Build, PlainWheel, Throw
from tests.support.daemon import WHEEL, until
from tests.support.fake_table import OPTICAL, FakeTable, ScriptedBoard, configured

# The real daemon, on pins that give their edges when a line is typed to it.
DAEMON = """
import json, pathlib, sys, threading
from firmware_host.config import load_config
from firmware_host.daemon.process import run
from tests.support.fake_table import ScriptedBoard

class Board(ScriptedBoard):
    def claimed(self, on_edge):
        play = super().claimed
        threading.Thread(target=lambda: (input(), play(on_edge)), daemon=True).start()

edges = json.loads(input())
boards = [ScriptedBoard([], last_pin=16), Board(edges, last_pin=16)]
path = pathlib.Path(sys.argv[1])
run(load_config(path), path, lambda config: (boards.pop(), config))
"""


def turned(config, *pockets, **build):
    """One run for each pocket given, each the other way from the last."""
    wheel = PlainWheel(config.wheel, 37, Random(1), Build(play=0, mounting=0, **build))
    runs = (wheel.turn(20 * n, 20, pocket, Throw(rpm=22)) for n, pocket in enumerate(pockets))
    return [edge for run in runs for edge in run]


def calibrate(folder, *arguments):
    arguments = ["calibrate", *arguments, "-c", str(folder / "table.toml")]
    return CliRunner().invoke(tapis, arguments, catch_exceptions=False)


@pytest.fixture
def turn(tmp_path, monkeypatch):
    config = configured(tmp_path, OPTICAL)

    def turn(*pockets, **build):
        edges = turned(config, *pockets, **build)
        monkeypatch.setattr(tap, "PiBoard", lambda: ScriptedBoard(edges, last_pin=16))

    return turn


def test_a_slipped_magnet_is_found_and_measured(tmp_path, turn):
    turn("17", "17", slip=9.7)
    done = calibrate(tmp_path, "--pocket", "17")
    said, settings = done.stdout.split("\n\n")
    assert said.startswith("WRONG, for a ball in 17: the present settings read 25")
    assert tomllib.loads(settings)["magnet_offset"] == pytest.approx(9.7, abs=0.3)
    assert done.exit_code == 1
    assert load_config(tmp_path / "table.toml").wheel.magnet_offset == pytest.approx(9.7, abs=0.3)


@pytest.mark.parametrize("ending", [("--check",), ("--seconds", "0.1")])
def test_the_daily_check_needs_only_one_way(tmp_path, turn, ending):
    turn("17")
    done = calibrate(tmp_path, "--pocket", "17", "--json", *ending)
    report = json.loads(done.stdout)
    assert (done.exit_code, report["ok"], report["read"]) == (0, True, "17")
    assert report["settings"] is None


@pytest.mark.parametrize(("frets", "fooled"), [(0.5, []), (2.6, [13, 19, 26])])
def test_an_empty_wheel(tmp_path, turn, frets, fooled):
    turn(None, frets=frets)
    done = calibrate(tmp_path, "--empty", "--json")
    assert (json.loads(done.stdout)["fooled"], done.exit_code) == (fooled, int(bool(fooled)))


def test_a_rotor_that_is_never_turned(tmp_path, turn, monkeypatch):
    monkeypatch.setattr(tap, "PiBoard", lambda: ScriptedBoard([(0, 5, 1)], last_pin=16))
    done = calibrate(tmp_path, "--empty", "--seconds", "0.1")
    assert (done.exit_code, "never saw the magnet" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("wheel", "arguments", "message"),
    [
        (OPTICAL, [], "--pocket NUMBER"),
        (OPTICAL, ["--empty", "--pocket", "1"], "--pocket NUMBER"),
        (OPTICAL, ["--pocket", "00"], "not a pocket"),
        (WHEEL, ["--empty"], "optical"),
    ],
)
def test_bad_usage(tmp_path, wheel, arguments, message):
    configured(tmp_path, wheel)
    done = calibrate(tmp_path, *arguments)
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_through_the_daemon_of_a_closed_table(tmp_path, pytestconfig):
    with FakeTable(tmp_path, OPTICAL, pi=False) as table:
        daemon = [sys.executable, "-c", DAEMON, table.config_path]
        table.process = subprocess.Popen(
            daemon, stdin=subprocess.PIPE, text=True, cwd=pytestconfig.rootpath
        )
        with table.process.stdin as hand:
            print(json.dumps(turned(table.config, "5", "5", frets=0)), file=hand, flush=True)
            until((table.state_dir / "control.sock").exists)
            assert "tapis close" in calibrate(tmp_path, "--pocket", "5").stderr

            table.give("close")
            command = table.command("calibrate", "--pocket", 5, "--json")
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as tool:
                assert b"Push the rotor" in tool.stderr.readline()
                print(file=hand, flush=True)
                report = json.loads(tool.stdout.read())
    assert (tool.returncode, report["read"]) == (0, "5")
    assert report["settings"]["ball"][1]["angle"] == pytest.approx(210, abs=0.3)
