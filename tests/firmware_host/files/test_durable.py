"""Private files are for the services' user and its group, whatever the umask."""

import os

import pytest

from firmware_host.files.durable import give_to_owner


@pytest.mark.parametrize("made", [0o600, 0o666])
def test_the_mode_is_set_though_the_sandbox_forbids_chown(tmp_path, monkeypatch, made):
    def forbidden(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", forbidden)
    (file := tmp_path / "backup.zip").touch()
    file.chmod(made)
    give_to_owner(file, tmp_path)
    assert file.stat().st_mode & 0o777 == 0o640
