"""Figures that are given in a break, too late, or by mistake."""

import csv
import io

import pytest

from tests.support.night import Timed

pytestmark = pytest.mark.usefixtures("in_paris")


@pytest.fixture
def books(tmp_path):
    return Timed.after_one_coup(tmp_path, "2026-01-01 20:00", 50_000)


def first_day(books):
    sheet = books.sheet("--date", "2026-01-01")
    return {key: value for key, value in sheet.items() if key not in ("entries", "head")}


@pytest.mark.parametrize(("kind", "float_"), [("fill", 50_000), ("credit", 30_000)])
@pytest.mark.parametrize("is_counted_again", [True, False])
def test_a_move_in_a_break_is_not_counted_twice(books, kind, float_, is_counted_again):
    table = books.table
    table.give("close", 40_000)
    table.give("bank", 10_000, kind=kind)
    assert books.wins() == ["-10000"]
    table.give("open", float_ if is_counted_again else None)
    books.enter("2")
    table.give("close", float_)
    assert books.wins() == ["-10000"]
    assert ("in the break" in books.tapis("report").stdout) == is_counted_again


def test_a_credit_before_the_closing_count_is_part_of_the_sitting(books):
    books.table.give("close")
    books.table.give("bank", 3000, kind="credit")
    books.table.give("bank", 50_000, kind="closing")
    assert books.wins() == ["3000"]


@pytest.mark.parametrize("kind", ["fill", "credit"])
def test_a_move_before_the_evenings_opening_leaves_yesterday_alone(books, kind):
    books.table.give("close", 40_000)
    yesterday = first_day(books)
    books.at("2026-01-02 19:00").give("bank", 10_000, kind=kind)
    assert first_day(books) == yesterday
    books.table.give("open", 50_000)
    books.table.give("close", 50_500)
    assert (first_day(books), books.wins()) == (yesterday, ["-10000", "500"])
    assert [figure["in_break"] for figure in books.sheet()["figures"]] == [True, False, False]


def test_a_new_tables_fill_before_its_first_count_is_no_loss(tmp_path):
    books = Timed(tmp_path, "2026-01-01 20:00")
    books.table.give("bank", 50_000, kind="fill")
    books.table.give("open", 50_000)
    books.table.give("close", 50_100)
    assert books.wins() == ["100"]


@pytest.mark.parametrize(
    ("kind", "win"), [("drop", "-9000"), ("credit", "-9000"), ("fill", "-11000")]
)
@pytest.mark.parametrize("is_reopened", [True, False])
def test_a_late_slip_goes_to_its_own_day(books, kind, win, is_reopened):
    books.table.give("close", 40_000)
    table = books.at("2026-01-02 20:00")
    if is_reopened:
        table.give("open", 50_000)
    table.give("bank", 1000, kind=kind, day="2026-01-01")
    if not is_reopened:
        table.give("open", 50_000)
    table.give("close", 50_000)
    assert books.wins() == [win, "0"]


def test_the_drop_and_the_count_go_to_a_day_that_has_turned_on_an_open_table(books):
    table = books.at("2026-01-02 06:05")
    table.give("bank", 700, kind="drop", day="2026-01-01")
    table.give("bank", 49_000, kind="closing", day="2026-01-01")
    table.give("bank", 5, kind="drop", day="2026-01-02")
    books.enter("2")
    table.give("close", 49_100)
    assert books.wins() == ["-300", "105"]


def test_the_paperwork_of_a_close_after_the_turn_belongs_to_the_night(books):
    table = books.at("2026-01-02 06:05")
    table.give("bank", 2000, kind="credit")
    table.give("bank", 700, kind="drop")
    table.give("close", 50_000)
    assert books.wins() == ["2700"]


def test_a_fill_between_a_count_and_the_turn_belongs_to_the_new_day(books):
    table = books.at("2026-01-02 05:50")
    table.give("bank", 40_000, kind="closing")
    table.give("bank", 10_000, kind="fill")
    books.at("2026-01-02 06:30")
    books.enter("2")
    table.give("close", 50_100)
    assert books.wins() == ["-10000", "100"]


def test_a_figure_with_nowhere_to_go_is_refused(books):
    table = books.table
    table.give("close", 40_000)
    books.at("2026-01-03 19:00")
    assert "not opened on 2026-01-02" in table.refuses("bank", 5, kind="drop", day="2026-01-02")
    assert "not opened on 9999" in table.refuses("bank", 5, kind="drop", day="9999-12-31")
    assert "no date" in table.refuses("bank", 5, kind="drop", day="2026-02-30")
    assert "open --bank" in table.refuses("bank", 5, kind="opening", reason="tonight's")
    assert "give a reason" in table.refuses("bank", 5, kind="closing", day="2026-01-01")
    assert "not both" in table.refuses("bank", 5, kind="opening", day="2026-01-01", amend=4)


@pytest.mark.parametrize("kind", ["opening", "closing"])
def test_a_count_that_is_cancelled_leaves_the_win_unknown(books, kind):
    books.table.give("close", 50_000)
    books.table.give("bank", 0, kind=kind, reason="another table's")
    sheet = books.sheet()
    assert (sheet["win"], [lack["what"] for lack in sheet["lacks"]]) == (None, [kind])
    assert "cancelled" in books.tapis("report").stdout
    books.table.give("bank", 50_000, kind=kind, reason="found")
    assert books.wins() == ["0"]


def test_a_bank_that_is_counted_at_0_is_a_count(books):
    books.table.give("close", 0)
    assert books.wins() == ["-50000"]


@pytest.mark.parametrize(("kind", "win"), [("opening", "40000"), ("closing", "-50000")])
def test_a_count_can_be_amended_to_a_true_0(books, kind, win):
    table = books.table
    table.give("close", 40_000)
    for _ in range(2):
        assert "give it as empty" in table.give("bank", 0, kind=kind, reason="cleaned out")
        assert books.wins() == [None]
    assert "cancelled" not in table.give("bank", 0, kind=kind, empty=True, reason="cleaned out")
    assert books.wins() == [win]
    assert "count of 0" in table.refuses("bank", 5, kind=kind, empty=True, reason="slip")
    assert "count of 0" in table.refuses("bank", 0, kind="fill", empty=True)


def test_a_closing_count_that_play_has_overtaken_gives_no_win(books):
    books.table.give("bank", 40_000, kind="closing")
    books.enter("2")
    books.table.give("close")
    assert books.wins() == [None]
    books.table.give("bank", 50_100, kind="closing", reason="the first was yesterday's")
    assert books.wins() == ["100"]


def test_a_fault_after_the_close_changes_no_sheet(books):
    books.table.spin("3")
    books.table.give("close", 40_000)
    closed = first_day(books)
    books.table.wait(60)
    assert books.table.faults == ["wheel-silent"]
    assert first_day(books) == closed


def test_every_form_of_the_sheet_counts_the_same_corrections(books):
    books.enter("0", "3")
    books.table.give("close", 40_000)
    books.at("2026-01-02 12:00").give("correct", "32", coup=2)
    books.at("2026-01-03 20:00").give("open", 40_000)
    books.table.give("correct", "5", coup=1)
    sheet = books.sheet("--since", "2026-01-01")
    text = books.tapis("report", "--csv", "--since", "2026-01-01").stdout
    rows = csv.DictReader(io.StringIO(text))
    assert (sheet["corrections"], [row["corrections"] for row in rows]) == (2, ["1", "1"])
    assert "2026-01-03 20:00 CET" in books.tapis("report", "--date", "2026-01-01").stdout


def test_a_damaged_entry_is_named_and_leaves_the_win_unknown(books):
    books.table.give("bank", 12_345, kind="fill")
    fill = books.table.entries[-1].entry
    books.table.give("close", 40_000)
    books.writer.close()
    books.journal.write_bytes(books.journal.read_bytes().replace(b":12345", b":12346"))
    sheet = books.sheet()
    assert (sheet["win"], sheet["fills"]) == (None, "0")
    [why] = sheet["missing"]
    assert why.startswith(f"Entry {fill} is damaged")
    assert sheet["damage"] == [f"Entry {fill} does not match its hash"]
    [row] = csv.DictReader(books.tapis("report", "--csv").stdout.splitlines())
    assert (row["win"], row["damage"]) == ("", sheet["damage"][0])


def test_a_late_count_does_not_take_in_the_next_evenings_fill(books):
    books.at("2026-01-02 06:10").give("close")
    books.table.give("bank", 300, kind="credit")
    table = books.at("2026-01-02 19:00")
    table.give("bank", 10_000, kind="fill")
    table.give("open", 50_000)
    table.give("bank", 40_000, kind="closing", day="2026-01-01")
    table.give("close", 50_000)
    assert books.wins() == ["-9700", "0"]


def test_the_answer_says_where_a_figure_has_gone(books):
    assert "fill for 2026-01-01: 5" in books.table.give("bank", 5, kind="fill")
    assert "drop for 2026-01-02: 5" in books.at("2026-01-02 06:05").give("bank", 5, kind="drop")
    books.table.give("close", 40_000)
    assert "belongs to the break" in books.table.give("bank", 5, kind="fill")


@pytest.mark.parametrize("disk", ["full", "slow"])
@pytest.mark.parametrize(
    ("kind", "win"), [("fill", "-1000"), ("drop", "1000"), ("closing", "-49000")]
)
def test_a_figure_that_the_disk_refused_does_not_count(books, disk, kind, win):
    table = books.table
    table.give("close", 50_000)
    figure = {"kind": kind, "day": "2026-01-01", "reason": "late"}
    table.disk = disk
    table.ask("bank", 1000, **figure)
    table.wait(11)
    assert (table.replies[-1].ok, table.replies[-1].code) == (False, "withdrawn")
    table.disk = "quick"
    if table.pending:
        table.commit()
    table.wait(2)
    assert books.wins() == ["0"]
    [withdrawn] = (entry.withdraws for entry in table.entries if entry.withdraws)
    assert "is no figure" in table.refuses("bank", 5, kind=kind, amend=withdrawn, reason="slip")
    table.give("bank", 1000, **figure)
    assert books.wins() == [win]
