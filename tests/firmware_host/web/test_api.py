"""The routes of the real web process, with the real daemon behind them."""

import json
import re
import signal

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from firmware_host.web.staff import changing_roster
from tests.support import wire
from tests.support.daemon import until
from tests.support.pages import DOCS
from tests.support.web import CROUPIER, MANAGER, PASSWORD, events


@pytest.fixture
def client(web):
    with web.client() as client:
        yield client


def give(client, command, auth=CROUPIER, **more):
    return client.post("/api/commands", json={"command": command, **more}, auth=auth)


def play(table, number):
    for command in ("no-more-bets",), ("enter", number), ("next",):
        assert table.give(*command).ok


def figures(client):
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {
        (sample.name, *sample.labels.values()): sample.value
        for each in families
        for sample in each.samples
    }


def next_status(stream):
    return next(data for name, data in stream if name == "status")


def test_commands_are_given_in_the_name_of_whoever_signed_in(table, client):
    assert give(client, "no-more-bets").json()["ok"]
    assert give(client, "enter", value=17, by="someone else").status_code == 200
    seen, told = client.get("/api/status", auth=CROUPIER).json(), table.tapis("status", "--json")
    assert (seen["phase"], seen["last"]["by"]) == ("result", "croupier")
    assert seen.keys() == json.loads(told.stdout).keys()
    assert seen["last"] == json.loads(told.stdout)["last"]

    for refused, status, words in (
        (give(client, "confirm"), 409, "does not fit"),
        (give(client, "next", subject="roulette 0.0"), 409, "moved on"),
        (give(client, "next", tokn="0.0"), 400, "tokn"),
        (give(client, "dance"), 400, "dance"),
        (give(client, "correct", coup=1, value="5"), 403, "manager"),
        (client.post("/api/commands", content=b"\xff{", auth=CROUPIER), 400, "cannot be read"),
        (client.post("/api/commands", content=b" " * 9000, auth=CROUPIER), 413, "8192"),
    ):
        assert (refused.status_code, refused.json()["ok"]) == (status, False)
        assert words in refused.json()["message"]
    assert table.status().subjects == seen["subjects"]

    assert give(client, "correct", MANAGER, coup=1, value="5").status_code == 200
    assert table.coups()[0].correction.by == "manager"

    check = {"stakes": ["5=10.50", "noir=20"]}
    assert client.post("/api/payouts", json=check).status_code == 401
    paid = client.post("/api/payouts", json=check, auth=CROUPIER).json()
    assert paid == json.loads(table.tapis("pay", *check["stakes"], "--json").stdout)
    assert (paid["paid"], paid["taken"]) == ("367.50", "20")
    for bad in {"stakes": ["5=1001"]}, {"stakes": ["5=10"], "coup": 10**18}:
        assert client.post("/api/payouts", json=bad, auth=CROUPIER).status_code == 422


def test_a_stranger_sees_no_rows_that_await_confirmation(table, client):
    table.give("game", "trente-et-quarante")
    table.shoe.send("".join(map(wire.scan, wire.NOIR_WINS.split())))
    until(lambda: client.get("/api/status").json()["phase"] == "confirming")
    assert "QH" not in client.get("/api/status").text

    client.post("/api/session", json={"name": "croupier", "password": PASSWORD})
    assert client.get("/api/status").json()["proposed"]["winners"] == ["noir", "inverse"]
    with client.stream("GET", "/api/staff/events") as response:
        assert next_status(events(response))["cards"]["noir_total"] == 33
    with client.stream("GET", "/api/events") as response:
        assert "QH" not in str(next_status(events(response)))

    table.give("void", reason="QH was exposed")
    with client.stream("GET", "/api/events") as response:
        board = next(data for name, data in events(response) if name == "board" and data["recent"])
    assert "QH" not in str(board)


def test_a_session_ends_with_signing_out_or_with_the_member(table, client):
    def sign_in():
        response = client.post("/api/session", json={"name": "manager", "password": PASSWORD})
        assert response.json() == {"name": "manager", "role": "manager"}
        assert {"httponly", "samesite=strict"} < set(
            response.headers["set-cookie"].lower().split("; ")
        )
        return {"cookie": response.headers["set-cookie"].partition(";")[0]}

    old = sign_in()
    client.delete("/api/session")
    assert client.get("/api/session", headers=old).json()["name"] is None

    sign_in()
    with client.stream("GET", "/api/staff/events") as response:
        stream = events(response)
        assert next_status(stream)["phase"] == "betting"
        with changing_roster(table.state_dir) as roster:
            roster.staff.remove(roster.member("manager"))
        table.give("close")
        assert "closed" not in [data.get("phase") for _, data in stream]
    assert give(client, "open", auth=None).status_code == 401

    (table.state_dir / "staff.json").write_text("{")
    assert "damaged" in give(client, "open").json()["message"]
    assert client.get("/").status_code == 200


def test_scripts_and_the_form_share_one_limit_on_guesses(table, client):
    wrong = {"name": "croupier", "password": "not the password"}
    for _ in range(3):
        assert client.post("/api/session", json=wrong).status_code == 401
    for _ in range(2):
        assert give(client, "close", tuple(wrong.values())).status_code == 401
    refused = give(client, "close")
    assert refused.status_code == 429
    assert 0 < int(refused.headers["retry-after"]) <= 60
    assert table.status().phase == "betting"


def test_metrics_and_the_loss_of_the_daemon(table, client):
    play(table, "17")
    play(table, "0")
    table.wheel.send("noise\r\n")
    until(lambda: figures(client)["tapis_line_errors_total", "wheel"] == 1)
    table.wheel.pull()
    now = until(lambda: (read := figures(client))["tapis_fault", "wheel-port"] and read)
    assert now["tapis_coups_total",] == 2
    assert now["tapis_up",] == now["tapis_faults",] == now["tapis_phase", "betting"] == 1
    assert now["tapis_fault", "disk"] == now["tapis_phase", "held"] == 0
    changes = sum(table.status().service.latency_counts)
    assert now["tapis_lamp_latency_seconds_bucket", "+Inf"] == changes > 0

    # A daemon that has hung is as lost as one that has gone, and is handed no command for later.
    table.process.send_signal(signal.SIGSTOP)
    until(lambda: client.get("/api/status").status_code == 503)
    assert give(client, "close").status_code == 503
    assert figures(client) == {("tapis_up",): 0, ("tapis_screens",): 0, ("tapis_coups_total",): 2}
    table.process.send_signal(signal.SIGCONT)
    until(lambda: client.get("/api/status").status_code == 200)
    assert table.status().phase == "betting"


def firing(client):
    """The manual's alerts of the form `metric == N` that one scrape raises."""
    try:
        scraped = figures(client) | {("up",): 1}
    except httpx.TransportError:
        scraped = {("up",): 0}  # all that Prometheus keeps of a scrape that fails
    alerts = re.findall(r"`(\w+) == (\d)`", (DOCS / "api.md").read_text())
    samples = {(name, value) for (name, *_), value in scraped.items()}
    return [name for name, value in alerts if (name, int(value)) in samples]


def test_one_of_the_manuals_alerts_fires_however_much_of_the_table_is_dead(table, web, client):
    assert not {"up", "tapis_up"} & set(firing(client))
    table.wheel.pull()
    until(lambda: firing(client) == ["tapis_fault"])
    table.process.kill()
    until(lambda: firing(client) == ["tapis_up"])
    web.kill()
    assert firing(client) == ["up"]


def test_a_command_that_has_expired_is_refused_and_blank_space_is_no_reason(table, client):
    now = table.status().service.clock
    late = give(client, "no-more-bets", expires=now - 1)
    assert (late.status_code, late.json()["code"]) == (409, "late")
    assert client.get("/api/status").json()["subjects"] == {}
    play(table, "17")
    assert give(client, "correct", MANAGER, value="void", reason=" \t", expires=1e300).is_success
    [coup] = table.coups()
    assert (coup.reason, coup.correction.reason) == ("Voided by a correction", None)


def test_the_books_and_the_staff_are_the_managers(table, client):
    play(table, "17")
    newcomer = {"name": "Anna", "password": PASSWORD}
    for path in "/api/coups", "/api/coups/1", "/api/coups/1/bets", "/api/staff":
        assert [client.get(path, auth=person).status_code for person in (None, CROUPIER)] == [
            401,
            200,
        ]
    for path in "/api/report", "/api/report.csv", "/api/coups.csv", "/api/days":
        assert [client.get(path, auth=person).status_code for person in (CROUPIER, MANAGER)] == [
            403,
            200,
        ]
    for method in "POST", "PATCH", "DELETE":
        assert client.request(method, "/api/staff", json=newcomer, auth=CROUPIER).status_code == 403
    assert give(client, "limits", value="minimum=1").status_code == 403

    client.post("/api/session", json={"name": "manager", "password": PASSWORD})
    for path, status in {
        f"/api/coups/{10**30}": 422,
        "/api/coups/0": 422,
        f"/api/coups?last={10**18}": 200,
        "/api/coups?last=x": 400,
        "/api/coups?until=0001-01-01T00:00:00Z": 200,
        "/api/coups?until=2026-03-01T12:00:00": 400,
        "/api/report?day=0001-01-01": 404,
        "/api/report?day=9999-12-31": 404,
        "/api/report?date=2026-03-01": 400,
        "/api/days?count=14": 200,
        "/api/days?count=32": 400,
    }.items():
        assert (path, client.get(path).status_code) == (path, status)
    for method, body, status in (
        ("POST", newcomer | {"password": "short"}, 422),
        ("POST", newcomer | {"name": "a:b"}, 422),
        ("PATCH", newcomer, 409),
        ("DELETE", {"name": "Manager"}, 422),
        ("PATCH", {"name": "croupier", "password": "a new password"}, 200),
    ):
        assert client.request(method, "/api/staff", json=body).status_code == status
    assert client.get("/api/coups", auth=CROUPIER).status_code == 401

    table.kill()
    assert client.post("/api/staff", json=newcomer).status_code == 503
    assert len(client.get("/api/staff").json()) == 2
