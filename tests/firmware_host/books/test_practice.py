"""Practice leaves the real table as it was, shows on the lamps, and does not go on for ever."""

import pytest

from tests.support.core import Core
from tests.support.night import Timed

pytestmark = pytest.mark.usefixtures("in_paris")

BOTH = {"bets-open", "no-more-bets"}


@pytest.fixture
def books(tmp_path):
    return Timed.after_one_coup(tmp_path, "2026-03-01 20:00", 1000, wheel={"driver": "manual"})


def test_practice_after_the_close_leaves_the_table_closed_and_the_win_known(books):
    table = books.table
    table.give("close", 1100)
    table.give("practice", "on")
    table.give("open")
    books.enter("2")
    table.give("practice", "off")
    assert (table.phase, books.sheet()["win"]) == ("closed", "100")


def test_closing_limits_and_the_croupier_do_not_leak_out(books):
    table = books.table
    table.give("croupier", "Anna")
    table.give("limits", "maximum=500")
    real = table.status
    for words in ("practice", "on"), ("croupier", "Trainee"), ("limits", "maximum=1"), ("close",):
        table.give(*words)
    table.give("practice", "off")
    assert (table.phase, table.status.croupier) == ("betting", "Anna")
    assert (table.status.limits, books.sheet()["closed"]) == (real.limits, None)


@pytest.mark.parametrize("before", [(), ("close",), ("no-more-bets",)])
def test_it_shows_on_the_lamps_for_as_long_as_it_lasts(before):
    table = Core(wheel={"driver": "manual"})
    table.give("practice", "on")
    for command in before:
        table.give(command)
    table.frames.clear()
    table.wait(10.1)
    assert sum(frame >= BOTH for frame in table.frames) == 5
    if before == ("no-more-bets",):
        table.give("next")
    table.give("practice", "off")
    table.frames.clear()
    table.wait(10)
    assert (table.frames, table.lit) == ([], {"bets-open"})


def test_it_ends_after_30_idle_minutes(books):
    table = books.table
    table.give("practice", "on")
    table.wait(29 * 60)
    books.enter("2")
    table.wait(29 * 60)
    assert table.status.practice
    table.wait(62)
    assert not table.status.practice
    books.enter("3")
    assert [coup["number"] for coup in books.json("history")] == ["1", "3"]


def test_a_coup_that_was_left_in_flight_is_a_void_practice_coup(tmp_path):
    books = Timed(tmp_path, "2026-03-01 20:00", game="trente-et-quarante")
    books.table.give("practice", "on")
    books.table.deal("KS QH")
    books.table.wait(35 * 60)
    assert (books.table.status.practice, books.table.phase) == (False, "betting")
    assert [coup["status"] for coup in books.json("history", "--practice")] == ["void"]
    assert books.sheet()["coups"] == 0


def test_it_ends_with_the_gaming_day_once_the_coup_is_over(books):
    table = books.at("2026-03-02 05:59:30")
    table.give("practice", "on")
    table.give("no-more-bets")
    table.wait(60)
    table.give("enter", "2")
    assert (table.status.practice, "2" in table.lit) == (True, True)
    table.wait(8)
    assert (table.status.practice, table.lit) == (False, {"bets-open"})


@pytest.mark.parametrize(
    ("minutes", "clock_doubted", "lasts"), [(1, False, True), (31, False, False), (1, True, False)]
)
def test_it_lasts_only_over_a_restart_that_is_known_to_be_short(
    books, minutes, clock_doubted, lasts
):
    table = books.table
    table.give("practice", "on")
    table.wall += 60 * minutes
    table.clock_doubted = clock_doubted
    table.start()
    assert table.status.practice == lasts
