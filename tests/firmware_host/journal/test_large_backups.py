"""A backup copies the whole journal, which must not burden a table that has a large one."""

import pytest

from firmware_host.backup import folder
from firmware_host.journal import reader
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import verify
from tests.support.commands import Books


@pytest.mark.parametrize(("large", "due_in_play"), [(1 << 30, True), (1, False)])
def test_a_fill_waits_for_the_close(tmp_path, monkeypatch, large, due_in_play):
    monkeypatch.setattr(folder, "LARGE_JOURNAL", large)
    books = Books(tmp_path)
    table = books.play()

    def is_due():
        with Reader(books.state_dir) as journal:
            return folder.is_due(journal, None, table.wall + table.t, "06:00")

    table.give("bank", 500, kind="fill")
    assert is_due() == due_in_play
    table.give("close")
    assert is_due()


def test_a_copy_is_of_one_moment_though_play_goes_on_between_its_steps(tmp_path, monkeypatch):
    books = Books(tmp_path / "table")
    table = books.play()
    table.spin(*map(str, range(10)))
    monkeypatch.setattr(reader, "PAGES_AT_ONCE", 1)
    monkeypatch.setattr(reader, "sync", lambda _: table.counter < 30 and table.spin("17"))
    with Reader(books.state_dir) as journal:
        journal.copy_to(tmp_path)
    with Reader(tmp_path) as copy:
        assert verify(copy).coups == 10 < table.last_coup()
