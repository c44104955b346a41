import json
import os
import stat

import pytest
from click.testing import CliRunner

from firmware_host.cli import tapis
from firmware_host.web import staff
from firmware_host.web.staff import read_roster
from tests.support.written_journal import WrittenJournal

PASSWORD = "rien ne va plus"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setattr(staff, "_COST", 4)
    config = str(WrittenJournal(tmp_path).config)

    def run(*words, password=PASSWORD):
        flags = ["--password-stdin"] if words[0] in ("add", "password") and password else []
        command = ["staff", *words, *flags, "-c", config]
        return CliRunner().invoke(tapis, command, input=password, catch_exceptions=False)

    return run


def test_staff_are_added_changed_and_removed(run, tmp_path):
    assert "There are none" in run("list").stdout
    run("add", "day")
    run("add", "Night", "--manager")
    assert [json.loads(line) for line in run("list", "--json").stdout.splitlines()] == [
        {"name": "day", "role": "croupier"},
        {"name": "Night", "role": "manager"},
    ]
    day, night = read_roster(tmp_path).staff
    assert day.password.scrypt != night.password.scrypt
    assert PASSWORD not in (tmp_path / "staff.json").read_text()

    run("password", "night", password="faites vos jeux")
    run("remove", "DAY")
    [night] = read_roster(tmp_path).staff
    assert night.role == "manager"
    assert night.password.matches("faites vos jeux")
    assert not night.password.matches(PASSWORD)


@pytest.mark.parametrize("saved", ["très secret\n", "\ufefftrès secret\r\n", "tre\u0300s secret"])
def test_a_password_is_read_as_any_editor_saves_it(run, tmp_path, saved):
    run("add", "day", password=saved.encode())
    assert read_roster(tmp_path).member("day").password.matches("très secret")


@pytest.mark.parametrize(
    ("words", "password", "status", "said"),
    [
        (("add", "DAY"), PASSWORD, 1, "already"),
        (("add", " "), PASSWORD, 2, "A name needs"),
        (("add", "a:b"), PASSWORD, 2, "no colon"),
        (("add", "a\x1b[2J"), PASSWORD, 2, "printable"),
        (("add", "Button"), PASSWORD, 2, "another name"),
        (("add", "night"), "short", 2, "8 to 200"),
        (("add", "night"), "x" * 5000, 2, "8 to 200"),
        (("add", "night"), b"tr\xe8s secret", 2, "UTF-8"),
        (("add", "night"), None, 2, "--password-stdin"),
        (("password", "night"), PASSWORD, 1, "Nobody"),
        (("remove", "night"), None, 1, "Nobody"),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_a_refusal_changes_nothing(run, tmp_path, words, password, status, said):
    run("add", "day")
    before = read_roster(tmp_path)
    refused = run(*words, password=password)
    assert refused.exit_code == status
    assert said in refused.stderr
    assert read_roster(tmp_path) == before


def test_a_damaged_file_is_left_as_it_is(run, tmp_path):
    (tmp_path / "staff.json").write_text("[")
    assert "damaged" in run("add", "day").stderr
    assert (tmp_path / "staff.json").read_text() == "["


def test_the_file_is_for_the_owner_of_the_folder_even_when_root_makes_it(run, tmp_path):
    if os.geteuid() == 0:
        os.chown(tmp_path, 4321, 4322)
    run("add", "day")
    file, folder = (tmp_path / "staff.json").stat(), tmp_path.stat()
    assert (file.st_uid, file.st_gid) == (folder.st_uid, folder.st_gid)
    assert stat.S_IMODE(file.st_mode) == 0o640
