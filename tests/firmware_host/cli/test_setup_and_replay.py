import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import wire
from tests.support.commands import run_tapis


def test_init_writes_an_example_that_checks_and_overwrites_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_tapis("init", "both").exit_code == 0
    assert run_tapis("init").exit_code == 1
    monkeypatch.setenv("TAPIS_CONFIG", "table.toml")
    assert "shoe: barcode on /dev/tapis-shoe" in run_tapis("check").stdout
    assert run_tapis("init", "both", "-c", "-").stdout == Path("table.toml").read_text()


@pytest.mark.parametrize("command", ["check", "run", "status", "next", "history", "verify"])
def test_a_bad_configuration_exits_2(tmp_path, command):
    result = run_tapis(command, "-c", tmp_path / "none.toml")
    assert (result.exit_code, "none.toml" in result.stderr) == (2, True)


def test_the_first_mistakes_get_a_hint():
    assert "Did you mean 'status'?" in run_tapis("stauts").stderr
    assert "after the command" in run_tapis("-c", "table.toml", "check").stderr


def test_a_message_does_not_pass_on_a_files_escape_codes(tmp_path):
    (tmp_path / "table.toml").write_text('"\\u001b]0;title\\u0007" = 1')
    assert '" ]0;title "' in run_tapis("check", "-c", tmp_path / "table.toml").stderr


def test_commands_say_when_no_table_is_running(books):
    result = books.tapis("next")
    assert (result.exit_code, "tapis run" in result.stderr) == (1, True)
    assert books.tapis("void", "--reason", "x" * 501).exit_code == 2


def test_the_daemon_imports_nothing_that_it_does_not_need():
    script = "import sys, firmware_host.cli.run, firmware_host.daemon.process; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    packages = {name.split(".")[0] for name in loaded.split()}
    assert "transitions" in packages
    assert not packages & {"rich", "asyncio", "starlette", "gpiozero", "lgpio", "sim"}


def capture(folder, *lines):
    path = folder / "capture.jsonl"
    texts = (
        line if isinstance(line, str) else json.dumps({"t": t, **line})
        for t, line in enumerate(lines)
    )
    path.write_text("\n".join(texts))
    return path


def wheel(*lines):
    return [{"from": "wheel", "bytes": line} for line in lines]


def croupier(command, **more):
    return {"from": "croupier", "command": command, **more}


def test_replay_plays_a_new_table_and_leaves_an_open_coup_out(books, tmp_path):
    path = capture(
        tmp_path,
        *wheel(*wire.spin("16")),
        "",
        {"from": "gpio", "pin": 5, "level": 0},
        croupier("confirm"),
        croupier("correct", coup=1, value=17),
        croupier("game", value="rouge-et-noir"),
        *({"from": "shoe", "bytes": wire.scan(card)} for card in wire.REFAIT.split()[:-1]),
        croupier("enter", value="5S"),
        croupier("confirm"),
        croupier("next"),
        croupier("enter", value="QH"),
    )
    calls = [coup["call"] for coup in books.json("replay", path)]
    assert calls == ["Dix-sept, noir, impair et manque", "Un, un après"]
    assert list(books.state_dir.iterdir()) == []


@pytest.mark.parametrize(
    "bad",
    [
        "not json",
        "[" * 100_000,
        '{"t": 9, "from": "moon"}',
        '{"from": "wheel", "bytes": ""}',
        '{"t": 9, "from": "wheel", "bytes": "€"}',
        '{"t": 0, "from": "wheel", "bytes": ""}',
        '{"t": 9, "from": "gpio", "pin": 5, "level": 2}',
        '{"t": 9, "from": "croupier", "command": "dance"}',
        "x" * 5_000_000,
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_line_is_named_by_its_number(books, tmp_path, bad):
    result = books.tapis("replay", capture(tmp_path, *wheel("a", "b"), bad))
    assert (result.exit_code, "capture.jsonl, line 3: " in result.stderr) == (2, True)


@pytest.mark.skipif("TAPIS_CAPTURES" not in os.environ, reason="TAPIS_CAPTURES names no folder")
def test_captures_from_real_wheels(books):
    """The folder holds captures, and an expected.json with the numbers and voids of each."""
    folder = Path(os.environ["TAPIS_CAPTURES"])
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        coups = books.json("replay", folder / name)
        numbers = [coup["number"] for coup in coups if coup["status"] == "decided"]
        assert {"numbers": numbers, "void": len(coups) - len(numbers)} == expected, name
