"""The doctor neither waits nor reads for longer than is of use."""

from firmware_host.config import load_config
from firmware_host.doctor import backups, examine
from firmware_host.monitor.tap import Tap
from tests.support.commands import Books
from tests.support.fake_table import configured


def test_with_no_sensor_or_button_it_does_not_listen(tmp_path, monkeypatch):
    turns = []
    monkeypatch.setattr(Tap, "take", lambda tap: turns.append(tap) or ())
    configured(tmp_path, '[wheel]\ndriver = "manual"\n')
    assert examine(load_config(tmp_path / "table.toml")).ok
    assert not turns


def test_a_backup_that_is_too_large_to_read_back_is_not_said_to_be_whole(tmp_path, monkeypatch):
    books = Books(tmp_path)
    books.play().spin("17")
    books.writer.close()
    (folder := books.state_dir / "backups").mkdir()
    assert books.tapis("backup", folder).exit_code == 0
    monkeypatch.setattr(backups, "MOST_READ", 10)
    unread, age, _ = backups.check_backups(load_config(books.config_path))
    assert (unread.status, age.status) == ("not-checked", "pass")
    assert f"tapis verify --from {folder}/" in unread.fix
