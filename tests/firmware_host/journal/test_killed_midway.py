"""`backup`, `restore` and `archive` are killed at each of their file operations in turn."""

import json
import os
import shutil
import sqlite3
import sys
from itertools import count

import pytest

from firmware_host.daemon.recovery import recover
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import verify
from tests.support.commands import Books, run_tapis

KILLED = 9
NUMBERS = ["17", "4", "32", "9"]
CHANGES = ("os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir", "os.chown", "os.chmod")


def killed_at(step, work):
    """Whether a child that does `work` got as far as that many file operations, and died there."""
    if child := os.fork():
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert code in (0, KILLED)
        return code == KILLED
    steps, connect, fsync = count(1), sqlite3.connect, os.fsync

    def operation(counts=True):
        if counts and next(steps) == step:
            os._exit(KILLED)

    def audit(event, details):
        operation(event in CHANGES or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)))

    def traced(*arguments, **more):
        connection = connect(*arguments, **more)
        connection.set_trace_callback(
            lambda sql: operation(any(word in sql for word in ("COMMIT", "_mode", "wal_")))
        )
        return connection

    try:
        sqlite3.connect, os.fsync = traced, lambda handle: operation() or fsync(handle)
        sys.addaudithook(audit)
        os._exit(work().exit_code)
    finally:
        os._exit(1)


@pytest.fixture
def books(tmp_path):
    """A table that was killed with its last coups still in the log, and an earlier backup."""
    books = Books(tmp_path / "table")
    table = books.play()
    table.spin(*NUMBERS[:2])
    books.writer.shorten_log()
    assert books.tapis("backup", tmp_path / "early.zip").exit_code == 0
    table.spin(*NUMBERS[2:])
    (books.state_dir / "recordings").mkdir()
    (tmp_path / "table" / "usb").mkdir()
    books.config_path.write_text(books.config_path.read_text() + "# changed since\n")
    shutil.copytree(tmp_path / "table", tmp_path / "killed")
    books.writer.close()
    return books


def each_kill(books, *command):
    """Yields after each kill, and once the command has run to its end."""
    folder = books.config_path.parent
    for step in count(1):
        shutil.rmtree(folder)
        shutil.copytree(folder.with_name("killed"), folder)
        was_killed = killed_at(step, lambda: books.tapis(*command))
        yield
        if not was_killed:
            assert step > 8
            return


def numbers_at_start(folder):
    """The coups of a table that starts with no fault, and the last number that it has used."""
    checkpoint = recover(folder)
    assert not checkpoint.table.loss
    with Reader(folder) as journal:
        verify(journal)
        return [coup.number for coup in journal.coups()], checkpoint.coups


def numbers_in(backup):
    done = run_tapis("history", "--json", "--from", backup)
    assert done.exit_code == 0, done.output
    return [json.loads(line)["number"] for line in done.stdout.splitlines()]


def test_backup(books):
    usb, made = books.config_path.with_name("usb"), set()
    for _ in each_kill(books, "backup", usb):
        assert numbers_at_start(books.state_dir) == (NUMBERS, 4)
        assert all(numbers_in(backup) == NUMBERS for backup in usb.glob("*.zip"))
        made.add(len([*usb.glob("*.zip")]))
        assert books.tapis("backup", usb).exit_code == 0
        assert list(usb.parent.glob("*/.*/*")) == []
    assert made == {0, 1}


@pytest.mark.slow
def test_restore(books, tmp_path):
    outcomes = set()
    for _ in each_kill(books, "restore", tmp_path / "early.zip", "--replace"):
        numbers, last = numbers_at_start(books.state_dir)
        assert (numbers in (NUMBERS, NUMBERS[:2]), last) == (True, 4)
        assert any("since" in path.read_text() for path in books.state_dir.parent.glob("table.*"))
        if numbers != NUMBERS:
            [kept] = books.state_dir.glob("journal.sqlite.replaced-*")
            shutil.copy(kept, tmp_path / "journal.sqlite")
            assert numbers_at_start(tmp_path) == (NUMBERS, 4)
        outcomes.add(len(numbers))
    assert outcomes == {2, 4}


@pytest.mark.slow
def test_archive(books):
    outcomes = set()
    for _ in each_kill(books, "archive"):
        found = numbers_at_start(books.state_dir)
        if found != (NUMBERS, 4):
            [archived] = books.state_dir.glob("archives/*.zip")
            assert (found, numbers_in(archived)) == (([], 0), NUMBERS)
        outcomes.add(found[1])
    assert outcomes == {0, 4}
