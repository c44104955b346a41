"""A closed day does not change by itself, and one whose date may be wrong says so."""

import time

import pytest
from msgspec.structs import replace

from firmware_host.books.gaming_day import gaming_date, local_zone
from firmware_host.rules.limits import Limits
from tests.support.night import Timed


@pytest.fixture
def move_to(monkeypatch):
    with monkeypatch.context() as patch:

        def move(zone):
            patch.setenv("TZ", zone)
            time.tzset()

        move("UTC")
        yield move
    time.tzset()


def night(books, day, win, hours=("20:00", "23:30")):
    books.at(f"2026-03-{day:02} {hours[0]}").give("open", 1000)
    books.enter("1")
    books.at(f"2026-03-{day:02} {hours[1]}").give("close", 1000 + win)


def days(books):
    sheet = books.sheet("--since", "2026-01-01")
    return [(day["first_day"][-2:], day["win"]) for day in sheet["days"]]


def printed(books):
    lines = books.tapis("report", "--since", "2026-03-01", "--until", "2026-03-03").stdout
    return [line for line in lines.splitlines() if "hash" not in line]


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "PST8PDT,M3.2.0,M11.1.0"])
def test_two_nights_are_the_same_under_another_zone_turn_and_currency(tmp_path, move_to, zone):
    move_to(zone)
    books = Timed(tmp_path, "2026-03-01 19:00")
    night(books, 1, 10)
    night(books, 2, 20)
    before = printed(books)
    move_to("UTC")
    text = books.config_path.read_text().replace("EUR", "USD")
    books.config_path.write_text(text.replace("[table]", '[table]\nday_starts = "21:00"'))
    assert printed(books) == before

    config = books.table.config
    settings = replace(config.table, day_starts="21:00")
    books.at("2026-03-04 12:00").start(
        replace(config, table=settings, limits=Limits(currency="USD"))
    )
    night(books, 5, 30, ("10:00", "12:00"))
    assert printed(books) == before
    assert "Bank (EUR)" in before
    assert days(books) == [("01", "10"), ("02", "20"), ("04", "30")]
    assert (
        "The currency changed on 2026-03-04"
        in books.tapis("report", "--since", "2026-03-01").stdout
    )


def test_an_earlier_releases_days_keep_the_zone_of_the_upgrade(tmp_path, move_to, monkeypatch):
    move_to("America/Los_Angeles")
    with monkeypatch.context() as patch:
        patch.setattr("firmware_host.controller.transaction.Setup.terms", lambda *_: None)
        books = Timed(tmp_path, "2026-03-01 19:00")
        night(books, 1, 10)
        night(books, 2, 20)
    before = printed(books)
    books.at("2026-07-01 12:00").start(replace(books.table.config, limits=Limits(currency="USD")))
    move_to("UTC")
    assert (printed(books), days(books)) == (before, [("01", "10"), ("02", "20")])


@pytest.mark.parametrize("zone", ["Asia/Kolkata", ":Europe/Paris", "<-03>3", "", "No/Such_Zone"])
def test_the_zone_that_is_stored_is_the_machines(move_to, zone):
    move_to(zone)
    for wall in range(1_774_700_000, 1_774_900_000, 900):
        assert gaming_date(wall, "06:00", local_zone()) == gaming_date(wall, "06:00")


@pytest.fixture
def stale(tmp_path, move_to):
    """The second night begins at the time at which the first ended, as with no clock battery."""
    books = Timed(tmp_path, "2026-03-01 19:00")
    night(books, 1, 10)
    books.table.clock_doubted = True
    books.at("2026-03-01 23:40").start()
    return books


def test_a_clock_that_nothing_vouches_for_is_named_and_set_right(stale):
    table = stale.table
    assert stale.sheet()["clock_doubts"] == []
    assert "Nothing vouches for the clock, which says 2026-03-01 23:40" in table.give("open", 1000)
    stale.enter("2")
    assert table.status.clock == "doubted"
    assert "may have been wrong" in stale.tapis("report", "--html").stdout
    assert stale.tapis("report", "--csv").stdout.rstrip().endswith(",yes,0,")

    assert "not a date and time" in table.refuses("clock", "2026-03-02")
    table.give("clock", "2026-03-09 20:00")
    table.give("clock", "2026-03-02 20:00")
    stale.enter("3")
    table.give("close", 1020)
    assert days(stale) == [("01", "10"), ("02", "20")]
    assert (table.status.clock, stale.sheet()["clock_doubts"]) == ("set", [])
    assert table.status.last.time.startswith("2026-03-02T20:00")
    assert "clock" not in table.give("open")


def test_a_night_is_dated_afterwards_from_its_sheet(stale):
    table = stale.table
    night(stale, 1, 20, ("23:45", "23:55"))
    table.give("bank", 5, kind="drop", day="2026-03-01")
    table.clock_doubted = False
    stale.at("2026-03-05 12:00").start()
    assert days(stale) == [("01", "35")]
    [doubt] = stale.sheet()["clock_doubts"]
    assert "vouches for the time" in table.refuses("clock", "2026-03-02 20:00")
    for entry in 4, 10**9:
        assert "not in doubt" in table.refuses("clock", "2026-03-02 20:00", amend=entry)
    table.give("clock", "2026-03-02 20:00", amend=doubt["entry"])
    assert days(stale) == [("01", "10"), ("02", "25")]
    assert stale.sheet()["opened"] == "2026-03-02T20:00:00.000Z"
    assert table.status.clock == "sure"


def test_a_new_table_that_is_closed_unplayed_has_had_no_sitting(tmp_path):
    books = Timed(tmp_path, "2026-03-01 12:00")
    books.table.give("close")
    books.writer.close()
    books.start()
    books.at("2026-03-01 20:00").give("open", 100)
    books.enter("1")
    assert [sitting["opening"] for sitting in books.sheet()["sittings"]] == ["100"]
