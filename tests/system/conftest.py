"""The guest's disk has three layers: blank Debian, Tapis installed, and each test file's own."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.released import released
from tests.system.table import CHECKOUT, TableMachine, commands

PYTHONS = {"12": "3.11", "13": "3.13"}
SHIPPED = ("firmware_host", "hardware", "sim", "systemd", "pyproject.toml", "README.md")

# Only "make system-test" has a guest to give.
collect_ignore_glob = [] if "TAPIS_GUEST" in os.environ else ["*"]


@contextmanager
def locked(path):
    """Of two runs at once, one makes what they share, and the other waits for it."""
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@pytest.fixture(scope="session")
def built():
    """The folder that guest/Makefile filled, which is named after its release."""
    return Path(os.environ["TAPIS_GUEST"]).resolve()


@pytest.fixture(scope="session")
def wheels(built):
    """What pip would fetch, for the guest's Python."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    wanted = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    extras = project["project"]["optional-dependencies"]
    wanted += extras["camera"] + extras["mqtt"]
    folder = built / f"wheels-{hashlib.sha256(repr(wanted).encode()).hexdigest()[:8]}"
    with locked(built / "wheels.lock"):
        if not folder.exists():
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
            pip += ["--python-version", PYTHONS[built.name], "--dest", built / "wheels"]
            subprocess.run([*pip, *wanted], check=True)
            (built / "wheels").rename(folder)
    return folder


@pytest.fixture(scope="session")
def shipped():
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *SHIPPED]
    listed = subprocess.check_output(command, cwd=CHECKOUT)
    return [name for name in sorted(listed.decode().split("\0")) if (CHECKOUT / name).is_file()]


@pytest.fixture(scope="session")
def blank(built, wheels, shipped, tmp_path_factory):
    """Makes a table with nothing installed, which has the checkouts and the wheels on its disk."""
    parcel = tmp_path_factory.mktemp("parcel") / "files.tar"
    with tarfile.open(parcel, "w") as files:
        files.add(wheels, "srv/wheels")
        for name in shipped:
            files.add(CHECKOUT / name, f"home/pi/tapis/{name}")
        with released(*SHIPPED, "docs/install.md") as old:
            for member in old:
                content, member.name = old.extractfile(member), f"home/pi/released/{member.name}"
                files.addfile(member, content)

    def make(name):
        table = TableMachine(built, built / "blank.img", tmp_path_factory.mktemp(name))
        try:
            table.power_on("-drive", f"file={parcel},if=virtio,format=raw,readonly=on")
            table.run("tar -xf /dev/vdb -C / --no-same-owner; chown -R pi: /home/pi")
            table.finish_booting()
        except BaseException:
            table.__exit__()
            raise
        return table

    return make


@pytest.fixture(scope="session")
def installed(built, wheels, shipped, blank):
    """A disk on which the manual's command has been given. It is kept until a file changes."""
    digest = hashlib.sha256(f"{(built / 'blank.img').stat().st_mtime} {wheels}".encode())
    for name in shipped:
        digest.update(name.encode() + (CHECKOUT / name).read_bytes())
    disk = built / f"installed-{digest.hexdigest()[:8]}.qcow2"
    with locked(built / "install.lock"):
        if not disk.exists():
            with blank("install") as table:
                install = commands("docs/install.md", "--example roulette")
                said = table.run(table.as_owner(install))
                table.shut_down()
            for old in built.glob("installed-*"):
                old.unlink()
            disk.with_suffix(".log").write_text(said)
            shutil.move(table.disk, disk)
    return disk


@pytest.fixture(scope="module")
def table(built, installed, tmp_path_factory, request):
    """An installed table that is switched off. The tests of one file share it, in their order."""
    with TableMachine(built, installed, tmp_path_factory.mktemp(request.path.stem)) as table:
        yield table
    table.disk.unlink()
