"""A restore, a gap or damage leaves the win unknown, until a manager vouches for the figures."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.night import Timed

pytestmark = pytest.mark.usefixtures("in_paris")


@pytest.fixture
def books(tmp_path):
    return Timed.after_one_coup(tmp_path, "2026-01-01 20:00", 50_000)


def give(books, *command, **more):
    """Returns the command's entry."""
    books.table.give(*command, **more)
    return books.table.entries[-1].entry


def damage(books, *entries):
    with closing(sqlite3.connect(books.journal)) as journal, journal:
        for entry in entries:
            journal.execute("UPDATE entries SET body = body || ' ' WHERE entry = ?", [entry])


def test_a_fill_that_a_restore_lost_leaves_the_win_unknown(books):
    backup = books.back_up("before.zip")
    books.table.give("bank", 10_000, kind="fill")
    said = books.restore(backup)
    books.table.give("close", 55_000)
    sheet = books.sheet()
    [lack] = sheet["lacks"]
    assert (sheet["win"], lack["what"]) == (None, "lost")
    assert f'"tapis vouch {lack["entry"]}"' in said
    assert f'"tapis vouch {lack["entry"]}"' in sheet["missing"][0]

    books.table.give("bank", 10_000, kind="fill", day="2026-01-01")
    assert books.wins() == [None]
    books.table.give("vouch", lack["entry"], by="Claire", reason="slips checked")
    assert books.wins() == ["-5000"]
    assert "Claire  slips checked" in books.tapis("report").stdout


def test_a_loss_between_two_days_touches_both_and_no_other(books):
    books.table.give("close", 50_001)
    books.at("2026-01-02 20:00").give("open", 50_000)
    books.table.give("close", 50_002)
    backup = books.back_up("before.zip")
    books.table.give("bank", 700, kind="drop")
    books.at("2026-01-03 19:00")
    books.restore(backup)
    for day in (3, 4):
        books.at(f"2026-01-0{day} 20:00").give("open", 50_000)
        books.table.give("close", 50_000 + day)
    assert books.wins() == ["1", None, None, "4"]
    [lack] = books.sheet("--since", "2026-01-01")["lacks"]
    books.table.give("vouch", lack["entry"])
    assert books.wins() == ["1", "2", "3", "4"]
    assert books.sheet("--date", "2026-01-02")["win"] == "2"


def test_a_journal_that_lost_its_end_has_no_win_before_or_after_the_gap(books, tmp_path):
    books.table.give("close", 50_000)
    books.writer.close()
    shutil.copy(books.journal, tmp_path / "old")
    books.start()
    books.table.give("bank", 700, kind="drop")
    books.writer.close()
    shutil.copy(tmp_path / "old", books.journal)
    assert books.wins() == [None]
    books.start()
    books.table.give("open")
    books.table.give("close", 50_000)
    [lack] = books.sheet()["lacks"]
    books.table.give("bank", 700, kind="drop")
    books.table.give("vouch", lack["entry"])
    assert books.wins() == ["700"]


@pytest.mark.parametrize("kind", ["opening", "fill", "closing", "drop"])
def test_a_damaged_figure_is_given_again(books, kind):
    opening = next(entry.entry for entry in books.table.entries if entry.command)
    figures = {
        "opening": (50_000, opening),
        "fill": (3000, give(books, "bank", 3000, kind="fill")),
        "closing": (60_000, give(books, "close", 60_000)),
        "drop": (200, give(books, "bank", 200, kind="drop")),
    }
    books.at("2026-01-02 20:00").give("open", 1)
    amount, entry = figures[kind]
    damage(books, entry)
    assert "again with its --day" in books.table.refuses("bank", amount, kind=kind, amend=entry)
    books.table.give("bank", amount, kind=kind, day="2026-01-01")
    assert books.wins()[0] is None
    books.table.give("vouch", entry)
    assert books.wins()[0] == "7200"


def test_the_amendment_of_a_damaged_figure_cannot_be_amended(books):
    fill = give(books, "bank", 3000, kind="fill")
    amendment = give(books, "bank", 300, kind="fill", amend=fill, reason="slip")
    damage(books, fill)
    refusal = books.table.refuses("bank", 30, kind="fill", amend=amendment, reason="slip")
    assert f"Entry {fill} is damaged" in refusal


def test_a_run_of_damage_is_vouched_for_at_once_and_later_damage_anew(books):
    first, second, third = (give(books, "bank", fill, kind="fill") for fill in (1, 2, 3))
    books.table.give("close", 50_000)
    damage(books, first, second)
    assert f'"tapis vouch {first}-{second}"' in books.sheet()["missing"][0]
    assert f"Entry {third} is no" in books.table.refuses("vouch", f"{first}-{third}")
    books.table.give("vouch", f"{first}-{second}")
    assert books.wins() == ["-3"]
    damage(books, third)
    assert [lack["entry"] for lack in books.sheet()["lacks"]] == [third]


@pytest.mark.parametrize("value", [None, "", "all", "0", "3-2", "1", "1-999999999999", "9999"])
def test_only_a_loss_can_be_vouched_for(books, value):
    assert '"tapis report" names' in books.table.refuses("vouch", value)


@pytest.mark.parametrize("kind", ["fill", "credit", "drop"])
def test_a_figure_that_is_repeated_counts_only_with_a_reason_or_much_later(books, kind):
    entry = give(books, "bank", 500, kind=kind)
    assert f"Entry {entry} has just recorded" in books.table.refuses("bank", "500.00", kind=kind)
    books.table.give("bank", 500, kind=kind, reason="slip 2")
    books.table.wait(601)
    books.table.give("bank", 500, kind=kind)
    assert [figure["kind"] for figure in books.sheet()["figures"]].count(kind) == 3


def test_no_archive_shuts_a_counted_bank_away_without_its_closing_count(books):
    books.writer.close()
    assert "no closing count for 2026-01-01" in books.tapis("archive").stderr
    books.start()
    books.table.give("close", 50_000)
    books.writer.close()
    assert books.tapis("archive").exit_code == 0
