"""`tapis run` as a process with no pins, and the commands that talk to it."""

import json
import random
import signal
import socket
import stat
from contextlib import ExitStack
from getpass import getuser

import pytest

from firmware_host.client.control import Connection, watch
from firmware_host.client.protocol import Listen, Watch
from tests.support import kills, wire
from tests.support.commands import run_tapis
from tests.support.daemon import SHOE, WHEEL, RunningTable, until
from tests.support.fakepi import needs_fakepi


@pytest.fixture
def table(tmp_path):
    with RunningTable(tmp_path, more=WHEEL + SHOE) as table:
        yield table


def connect(table):
    line = socket.socket(socket.AF_UNIX)
    line.settimeout(20)
    line.connect(str(table.state_dir / "control.sock"))
    return line


def test_every_command_reaches_the_table(table):
    script = f"""
        no-more-bets | enter 0 --by Ann | correct 1 17 --reason slip | next | settle
        close --bank 10 | game Rouge-et-Noir --settled | open --bank 10 | new-shoe | burn
        enter 2C | enter 8D | enter 9S | replace 2 5S | insert 3 QH | insert 1 AS | remove 1
        void --reason test | correct 2 {wire.REFAIT}
    """
    for command in script.strip().replace("\n", "|").split("|"):
        result = run_tapis(*command.split(), "-c", table.config_path)
        assert result.exit_code == 0, (command, result.output)
    assert [(coup["call"], coup.get("by")) for coup in table.history()] == [
        ("Dix-sept, noir, impair et manque", "Ann"),
        ("Un, un après", getuser()),
    ]

    table.shoe.send("".join(map(wire.scan, f"{wire.NOIR_WINS} 3C".split())))
    until(lambda: "stray-card" in table.faults())
    shown = run_tapis("status", "-c", table.config_path).stdout
    assert "Noir       1:8D  2:5S  3:QH  4:TC  = 33\n" in shown
    assert "FAULT      stray-card: 3C came after both rows were complete.\n" in shown
    for command in ("confirm", "keep"):
        assert run_tapis(command, "-c", table.config_path).exit_code == 0
    refused = table.tapis("discard", "--json")
    assert (refused.returncode, json.loads(refused.stdout)["ok"]) == (1, False)
    status = json.loads(table.tapis("status", "--json").stdout)
    assert (status["phase"], status["game"], status["lit"], status["prison"], status["faults"]) == (
        "dealing",
        "rouge-et-noir",
        ["no-more-bets"],
        {},
        [],
    )


def test_a_missing_port_is_a_fault_and_is_found_by_itself(tmp_path):
    table = RunningTable(tmp_path)
    table.wheel.pull()
    with table:
        assert table.faults() == ["wheel-port"]
        table.wheel.plug()
        until(lambda: "wheel-port" not in table.faults())
        table.wheel.send("".join(wire.spin("17")))
        table.reach("result")
    assert "wheel-port: " in table.log.read_text()


def test_one_daemon_to_a_folder_however_deep(tmp_path):
    with RunningTable(tmp_path / ("deep" * 40)) as table:
        second = table.tapis("run")
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert table.status().phase == "betting"
        assert stat.S_IMODE((table.state_dir / "control.sock").stat().st_mode) == 0o660
        assert table.stop() == 0
    assert sorted(path.name for path in table.state_dir.iterdir()) == [
        "backups",
        "journal.sqlite",
        "recordings",
        "witness",
    ]


@pytest.mark.parametrize("request_", [b"x" * 20_000, b"nonsense\n", b'{"ask": "\xff"}\n', b"[]\n"])
def test_a_bad_request_is_refused_and_the_table_carries_on(table, request_):
    with connect(table) as line:
        line.sendall(request_)
        assert json.loads(line.makefile().readline())["ok"] is False
    assert table.give("no-more-bets").ok


def test_silent_and_stalled_clients_hold_nothing_up(table):
    with ExitStack() as clients:
        stalled = clients.enter_context(Connection(table.state_dir))
        stalled.ask(Watch())
        stalled.file.readline()
        table.process.send_signal(signal.SIGSTOP)  # so that they all queue
        for _ in range(150):
            clients.enter_context(connect(table)).sendall(b'{"ask":')
        table.process.send_signal(signal.SIGCONT)
        for _ in range(200):
            assert table.give("no-more-bets").ok
            assert table.give("next").ok
        table.give("close")
        phases = (json.loads(line)["phase"] for line in stalled.file)
        backlog = next(count for count, phase in enumerate(phases) if phase == "closed")
        assert backlog < 400


def test_watchers_hear_of_changes_and_listeners_get_a_capture(table, tmp_path):
    statuses = watch(table.state_dir)
    assert next(statuses).phase == "betting"
    with Connection(table.state_dir) as tap:
        tap.ask(Listen())
        header = tap.file.readline()
        table.wheel.send("".join(wire.spin("17")))
        assert next(status for status in statuses if status.phase == "result").last.number == "17"
        table.stop()
        (tmp_path / "heard.jsonl").write_bytes(header + tap.file.read())
    assert table.tapis("replay", tmp_path / "heard.jsonl").stdout == table.tapis("history").stdout


@pytest.mark.slow
@needs_fakepi
def test_kills_at_random_instants_lose_and_double_nothing(tmp_path):
    for game in ("roulette", "trente-et-quarante"):
        tally = kills.play(tmp_path / game, game, 6, random.Random(1))
        assert (tally["kills"], tally["lost"], tally["wrong"], tally["unsound"]) == (6, 0, 0, 0)
        assert tally["lit"] > 0
