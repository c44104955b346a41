import pytest

from tests.support.night import Timed

pytestmark = pytest.mark.usefixtures("in_paris")


@pytest.fixture
def books(tmp_path):
    return Timed.after_one_coup(tmp_path, "2026-03-01 20:00", 1000)


def days(books, *span):
    sheet = books.sheet(*span or ("--since", "1970-01-01"))
    return [(each["first_day"][5:], each["coups"], each["win"]) for each in sheet["days"]], sheet[
        "win"
    ]


@pytest.mark.parametrize(
    ("day_starts", "expected"),
    [(None, [("03-01", 2, "200")]), ("00:45", [("03-01", 1, None), ("03-02", 1, None)])],
)
def test_a_break_after_midnight(tmp_path, day_starts, expected):
    books = Timed(tmp_path, "2026-03-01 20:00", day_starts=day_starts)
    books.table.give("open", 1000)
    books.enter("1")
    books.at("2026-03-02 00:30").give("close")
    books.at("2026-03-02 01:00").give("open")
    books.enter("2")
    books.table.give("close", 1200)
    assert days(books)[0] == expected


def test_the_day_turns_on_an_open_table_and_one_count_serves_both(books):
    books.at("2026-03-02 05:59:59")
    books.enter("2")
    books.at("2026-03-02 06:00")
    books.enter("3")
    assert days(books) == ([("03-01", 2, None), ("03-02", 1, None)], None)
    books.table.give("bank", 1100, kind="opening")
    books.at("2026-03-02 08:00").give("close", 1400)
    assert days(books) == ([("03-01", 2, "100"), ("03-02", 1, "300")], "400")
    first, second = books.sheet("--date", "2026-03-01"), books.sheet()
    assert (first["win"], first["hours_open"], second["hours_open"]) == ("100", 10, 2)
    assert days(books, "--until", "2026-03-02") == ([("03-01", 2, "100")], "100")


def test_with_no_count_at_the_turn_only_both_days_have_a_win(books):
    books.at("2026-03-02 06:30")
    books.enter("2")
    books.table.give("close", 1400)
    assert days(books) == ([("03-01", 1, None), ("03-02", 1, None)], "400")
    assert "not counted when the day turned" in books.tapis("report").stdout


def test_a_late_close_with_no_play_belongs_to_the_night(books):
    books.at("2026-03-02 06:10").give("close", 1400)
    books.table.give("bank", 50, kind="drop")
    books.at("2026-03-02 20:00").give("open", 1000)
    books.enter("2")
    books.table.give("close", 900)
    assert days(books) == ([("03-01", 1, "450"), ("03-02", 1, "-100")], "350")


@pytest.mark.parametrize("night", ["2026-03-29", "2026-10-25"])
def test_a_turn_at_an_hour_that_is_skipped_or_comes_twice(tmp_path, night):
    books = Timed(tmp_path, f"{night} 00:00+01:00", day_starts="02:30")
    for minutes in range(0, 240, 20):
        books.at(f"{night} {minutes // 60:02}:{minutes % 60:02}+01:00")
        books.enter("1")
    sheet = books.sheet("--since", "2026-01-01")
    assert (len(sheet["days"]), len(sheet["sittings"]), sheet["coups"]) == (2, 2, 12)


def test_a_clock_that_is_wrong_after_a_restart_loses_nothing(books):
    books.at("1999-01-01 12:00").give("bank", 30, kind="fill")
    books.enter(*"123456789" * 10)
    books.at("2026-03-01 23:00").give("close", 1100)
    assert days(books, "--date", "2026-03-01") == ([("03-01", 91, "70")], "70")


def test_any_day_of_a_long_journal_is_found_with_its_late_amendment(books):
    books.table.give("bank", 7, kind="fill")
    fill = books.table.entries[-1].entry
    for day in range(2, 30):
        books.table.give("close", 1000 + day)
        books.at(f"2026-03-{day:02} 20:00").give("open", 1000)
        books.enter(*"12345678")
    assert books.sheet("--date", "2026-03-15")["win"] == "16"
    books.table.give("bank", 1, kind="fill", amend=fill, reason="misread")
    assert books.sheet("--date", "2026-03-01")["win"] == "1"
    assert books.sheet()["fills"] == "0"


def test_a_count_is_amended_only_with_a_reason(books):
    table = books.table
    table.give("close")
    closed = table.entries[-1].entry
    assert books.sheet()["missing"] == [
        f"There is no closing count for 2026-03-01 20:00:00 (entry {closed})."
    ]
    assert "was given as 1,000" in table.refuses("bank", 900, kind="opening")
    table.refuses("bank", 900, kind="opening", reason="  ")
    table.give("bank", 900, kind="opening", reason="recounted")
    books.at("2026-03-02 20:00").give("open", 5)
    table.refuses("bank", 950, kind="closing", amend=closed)
    assert "no fill" in table.refuses("bank", 950, kind="fill", amend=closed, reason="late")
    for entry in (1, 10**9):
        assert "is no figure" in table.refuses("bank", 9, kind="fill", amend=entry, reason="late")
    table.give("bank", 950, kind="closing", amend=closed, reason="late")
    table.give("bank", 960, kind="closing", amend=table.entries[-1].entry, reason="again")
    assert books.sheet("--date", "2026-03-01")["win"] == "60"


def test_commissioning_and_training_spoil_no_win(tmp_path):
    books = Timed(tmp_path, "2026-03-01 10:00")
    table = books.table
    books.enter("1")
    table.give("close")
    books.at("2026-03-01 20:00").give("open", 1000)
    table.give("close", 1100)
    for command in (("practice", "on"), ("open",), ("no-more-bets",), ("enter", "3")):
        table.give(*command)
    table.give("practice", "off")
    table.give("bank", 10, kind="drop")
    sheet = books.sheet()
    assert (sheet["coups"], sheet["win"], len(sheet["sittings"])) == (1, "110", 2)
    assert books.sheet("--practice")["coups"] == 1


@pytest.mark.parametrize(
    "words",
    [
        "--date 2026-03-01 --since 2026-03-01",
        "--since 2026-03-01 --until 2026-03-01",
        "--until 0001-01-01",
        "--html --json",
    ],
)
def test_bad_usage(books, words):
    assert books.tapis("report", *words.split()).exit_code == 2
