"""The real command, against a real broker."""

import json
import re
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest
from click.testing import CliRunner

from firmware_host.cli import tapis
from firmware_host.pit.database import FILE_NAME
from tests.support.broker import Broker, program
from tests.support.daemon import TAPIS, WHEEL, RunningTable, until
from tests.support.outages import survive
from tests.support.pages import DOCS
from tests.support.pit import HeardTable, publish, running_pit, signed_in
from tests.support.web import CROUPIER, MANAGER, PASSWORD, events
from tests.support.written_journal import WrittenJournal, coup


def reach(client, *expected):
    def seen():
        return [
            (row["table"], row["online"], row["coups"]) for row in client.get("/api/tables").json()
        ]

    until(lambda: seen() == list(expected))


def test_real_tables_of_one_name_are_copied_apart(tmp_path, broker, pit):
    with ExitStack() as cleanup:
        tables = []
        for number in "12":
            more = WHEEL + broker.settings()
            tables.append(
                table := cleanup.enter_context(RunningTable(tmp_path / number, more=more))
            )
            for command in (("no-more-bets",), ("enter", number)):
                assert table.give(*command).ok
            publisher = subprocess.Popen([*TAPIS, "publish", "-c", table.config_path])
            cleanup.callback(publisher.wait)
            cleanup.callback(publisher.kill)
            reach(signed_in(pit), *[("Table 1", True, 1)] * len(tables))
        client = signed_in(pit)
        for table, row in zip(tables, client.get("/api/tables").json(), strict=True):
            said = CliRunner().invoke(tapis, ["history", "--json", "-c", str(table.config_path)])
            assert client.get(f"/api/tables/{row['key']}/coups").json() == [json.loads(said.stdout)]
            assert "same-name" in row["alerts"]
        publisher.kill()
        reach(client, ("Table 1", True, 1), ("Table 1", False, 1))


def test_nothing_is_lost_to_a_killed_pit_or_a_restarted_broker(broker, pit):
    table, client = HeardTable(), signed_in(pit)
    table.spin("1")
    publish(broker, table.news())
    reach(client, ("Table 1", True, 1))
    broker.stop()
    reach(client, ("Table 1", False, 1))
    pit.kill()
    table.spin("2")
    publish(broker.start(), table.news())
    pit.start()
    reach(client, ("Table 1", True, 2))  # and the session has lasted
    assert client.get("/api/tables/1/coups").json()[::-1] == table.history()
    with client.stream("GET", "/api/events"):
        assert pit.stop() == 0


@pytest.mark.slow
def test_the_pit_ends_equal_to_its_table_whatever_is_killed(tmp_path):
    kills, coups, seconds = survive(tmp_path, seed=5, tables=1, rounds=2)
    assert kills > 4
    assert coups > 4
    assert seconds < 30


def test_an_access_list_that_forbids_requests_and_heads_costs_no_connection(tmp_path):
    levels = ("coups", "presence")
    (tmp_path / "acl").write_text("".join(f"topic readwrite tapis/+/{end}\n" for end in levels))
    guard = f"allow_anonymous true\nacl_file {tmp_path}/acl"
    with Broker(tmp_path / "broker", guard) as broker, ExitStack() as cleanup:
        config = WrittenJournal(tmp_path, [coup(1, "17")], more=broker.start().settings()).config
        command = [*TAPIS, "publish", "-c", config]
        publisher = cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
        cleanup.callback(publisher.kill)
        assert any(b"Publishing to" in line for line in publisher.stderr)
        pit = cleanup.enter_context(running_pit(tmp_path / "pit", broker.settings()))
        assert b'refused a message on "tapis/Table 1/head"' in publisher.stderr.readline()
        assert "Listening" in pit.log.read_text()
        assert broker.log.read_text().count("New client connected") == 2


def test_what_cannot_be_stored_is_not_acknowledged(broker, pit):
    table, client = HeardTable(), signed_in(pit)
    publish(broker, table.news())
    reach(client, ("Table 1", True, 0))
    with closing(sqlite3.connect(pit.config_path.parent / "state" / FILE_NAME)) as file:
        file.execute(
            "CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT raise(FAIL, 'full'); END"
        )
        table.spin("1")
        publish(broker, table.news())
        until(lambda: "cannot be used (full)" in pit.log.read_text())
        reach(client, ("Table 1", False, 0))
        file.execute("DROP TRIGGER full")
    reach(client, ("Table 1", True, 1))


def test_all_but_the_lobby_needs_a_manager(broker, pit):
    table, client = HeardTable(), pit.client()
    table.spin("1")
    publish(broker, table.news())
    reach(signed_in(pit), ("Table 1", True, 1))
    for path in ("tables", "tables/1", "tables/1/coups", "tables/1/bias.svg", "events"):
        for who, status in ((None, 401), (CROUPIER, 403), (MANAGER, 200)):
            with client.stream("GET", f"/api/{path}", auth=who) as response:
                assert response.status_code == status
    assert client.get("/api/tables/2", auth=MANAGER).status_code == 404
    assert client.get(f"/api/tables/1/coups?last={2**64}", auth=MANAGER).status_code == 400
    with client.stream("GET", "/api/lobby/events") as response:
        status = next(data for name, data in events(response) if name == "status")
    assert set(status["tables"]["1"]) == {"table", "game", "phase", "results", "lit"}


def test_the_manuals_recipe_keeps_each_table_to_its_topics_and_lets_the_copy_heal(tmp_path):
    manual = (DOCS / "pit.md").read_text()
    settings = re.search(r"```\n(# /etc/mosquitto/conf.d.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "tapis.acl").write_text(re.search(r"```\n(user .*?)```", manual, re.DOTALL)[1])
    (tmp_path / "tapis.passwords").touch()
    (tmp_path / "password").write_text(PASSWORD)
    for user in ("pit", "roulette-1"):
        adding = [program("mosquitto_passwd"), "-b", tmp_path / "tapis.passwords", user, PASSWORD]
        subprocess.run(adding, check=True)
    (tmp_path / "certs").mkdir()
    certify = re.search(r"sudo (openssl req.*?)\nsudo", manual, re.DOTALL)[1]
    certify = certify.replace("/etc/mosquitto", ".").replace("broker.example.org", "localhost")
    subprocess.run(certify, shell=True, cwd=tmp_path, check=True, capture_output=True)
    guard = re.sub(r"(?m)^listener .*", "", settings)
    guard = re.sub(r"/(etc|var/lib)/mosquitto", str(tmp_path), guard)

    def login(user):
        files = 'password_file = "../password"\ntls = true\nca_file = "../certs/broker.crt"\n'
        return broker.settings(f'username = "{user}"\n{files}').replace("127.0.0.1", "localhost")

    def start_table(name):
        more = f'name = "{name}"\n{WHEEL}{login("roulette-1")}'
        table = cleanup.enter_context(RunningTable(tmp_path / name, more=more))
        assert table.give("no-more-bets").ok
        assert table.give("enter", "5").ok
        command = [*TAPIS, "publish", "-c", table.config_path]
        publisher = cleanup.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE))
        cleanup.callback(publisher.kill)
        return publisher

    with ExitStack() as cleanup:
        broker = cleanup.enter_context(Broker(tmp_path / "broker", guard)).start()
        assert any(b"Publishing to" in line for line in start_table("Roulette 1").stderr)
        pit = cleanup.enter_context(running_pit(tmp_path / "pit", login("pit")))
        assert any(b"Not authorized" in line for line in start_table("Roulette 2").stderr)
        reach(signed_in(pit), ("Roulette 1", True, 1))


def run(*words, **more):
    return CliRunner().invoke(tapis, [*map(str, words)], catch_exceptions=False, **more)


def test_staff_takes_the_pits_file(pit):
    added = run(
        "staff",
        "add",
        "Eve",
        "--manager",
        "--password-stdin",
        "-c",
        pit.config_path,
        input=PASSWORD,
    )
    assert (added.exit_code, added.stderr) == (0, "")
    assert pit.client().get("/api/tables", auth=("Eve", PASSWORD)).json() == []
    assert not list(pit.config_path.parent.rglob("journal*"))


def test_a_second_pit_is_refused_the_folder(pit):
    second = subprocess.run([*TAPIS, "pit", "-c", pit.config_path], capture_output=True, text=True)
    assert second.returncode == 1
    assert "in use by another pit" in second.stderr


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "no such file"),
        ('[table]\ngame = "roulette"', "a table's configuration"),
        ('[pit]\nstate_dir = "s"', "needs [mqtt]"),
        ('[pit]\nstate_dri = "s"\n[mqtt]\nhost = "127.0.0.1"', 'Did you mean "state_dir"'),
        ('[pit]\nstate_dir = "s"\n[mqtt]\nhost = "127.0.0.1"\ntopic = "tapis/#"', "no + or #"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, said):
    if text:
        (tmp_path / "pit.toml").write_text(text)
    result = run("pit", "-c", tmp_path / "pit.toml")
    assert result.exit_code == 2
    assert said in result.stderr
