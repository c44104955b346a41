"""From the last release to this checkout, to a new card, and away again."""

import pytest

from tests.system.machine import until
from tests.system.table import CONFIG, TableMachine, block, commands

RULES = "/etc/udev/rules.d/99-tapis.rules"
PUBLISHING = """
[mqtt]
host = "broker.example.org"
username = "roulette-1"
password_file = "mqtt-password"
"""


@pytest.fixture(scope="module")
def old(blank):
    """The last release, installed by its own manual, with a coup in its journal."""
    with blank("upgrade") as table:
        manual = table.run("cat /home/pi/released/docs/install.md")
        table.run(table.as_owner(block(manual, "install.sh"), "released"))
        table.play("17")
        yield table
    table.disk.unlink()


def release(table):
    """The one that the running daemon was started from, and the one that is linked."""
    started = table.run(f"cat /proc/{table.unit('tapis', 'MainPID')}/cmdline")
    linked = table.run("readlink /opt/tapis/current")
    assert linked in started
    return linked


def numbers(table):
    return [coup["number"] for coup in table.history()]


def open_ports(table):
    """Those of TCP and UDP that wait for anyone, as the kernel writes them."""
    return table.run("awk '$3 ~ /:0000$/ { print FILENAME, $2 }' /proc/net/{tcp,udp}{,6}")


def test_an_open_table_is_not_upgraded(old):
    done = old.attempt(old.as_owner("sudo systemd/install.sh"))
    assert (done.status, "tapis close" in done.output) == (1, True)
    assert "17" in old.lit()


def test_a_version_that_fails_to_start_gives_way_to_the_old_one(old):
    before = release(old)
    # It fails as late as it can, when it has had the journal open.
    spoil = """cp -r . ../broken; cd ../broken
        sed -i '/^ExecStart=/a ExecStartPost=/bin/false' systemd/tapis.service
        sed -i 's/^camera = .*/camera = []/' pyproject.toml  # only to save time
    """
    done = old.attempt(old.as_owner(f"{spoil} tapis close; sudo systemd/install.sh"))
    assert (done.status, "The old version is still in use" in done.output) == (1, True)
    assert "Job for tapis.service failed" in done.output
    assert release(old) == before
    old.tapis("open")
    old.play("4")
    assert numbers(old) == ["17", "4"]


def test_the_changelogs_steps_keep_the_journal_and_open_nothing(old):
    old.run("install -m 640 -g tapis /dev/stdin /etc/tapis/mqtt-password", "a long password")
    old.run(f"cp {CONFIG} /root/table.toml; cat >>{CONFIG}", PUBLISHING)
    before, ports = release(old), open_ports(old)
    close, backup, install, reopen = commands("docs/install.md", "tapis backup").splitlines()
    old.run(old.as_owner(f"{close}; {backup}"))
    old.run(f"echo 'clear_passwords = true' >>{CONFIG}")
    said = old.run(old.as_owner(f"{install}; {reopen}; tapis check"))
    assert "Upgraded to" in said
    assert release(old) != before
    old.play("30")
    assert numbers(old) == ["17", "4", "30"]
    assert old.doctor(past=False) == {}  # it tells of the restarts

    until(lambda: old.unit("tapis-wifi", "ActiveState") == "inactive", 120, pause=2)
    assert open_ports(old) == ports == "/proc/net/tcp 0100007F:1F90"  # 127.0.0.1:8080
    assert "phone" not in said
    assert old.run("find /etc/issue.d /var/lib/tapis* -name tapis.issue -o -name 'w*.json'") == ""


def test_the_manuals_way_back_needs_no_installer(old):
    newer = release(old)
    back = commands("docs/install.md", "readlink /opt/tapis/previous")
    old.run(f"sed -i /clear_passwords/d {CONFIG}")
    old.run(old.as_owner(back))
    assert release(old) != newer
    assert (old.status()["last"]["number"], numbers(old)) == ("30", ["17", "4", "30"])
    old.run(f"cp /root/table.toml {CONFIG}")
    old.run(old.as_owner(back.replace("$(readlink /opt/tapis/previous)", newer)))
    assert release(old) == newer


def test_a_backup_is_restored_on_a_new_card(old, built, installed, tmp_path, request):
    old.run(f"sed -i 's/Table 1/Table 7/' {CONFIG}; tapis backup /root/backup.zip")
    backup = old.run("base64 /root/backup.zip")
    old.monitor("stop")
    request.addfinalizer(lambda: old.monitor("cont"))
    with TableMachine(built, installed, tmp_path) as new:
        new.power_on()
        new.finish_booting()
        new.run("base64 --decode >/home/pi/backup.zip", backup)
        restore = "sudo tapis restore ~/backup.zip --last-coup 3 --with-staff"
        new.run(new.as_owner(f"sudo systemctl stop tapis; {restore}; sudo systemctl start tapis"))
        assert new.status()["last"]["number"] == "30"
        new.tapis("next")
        new.play("11")
        assert not any("30" in frame for frame in new.frames()), "this wheel never showed it"
        assert numbers(new) == ["17", "4", "30", "11"]
        assert "Table 7" in new.tapis("check")
        assert new.doctor(past=False) == {}


def test_the_doctor_warns_until_backups_go_to_another_disk(old):
    assert "on the same card" in old.tapis("doctor")
    old.run("mkdir /media/usb; mount -t tmpfs -o uid=tapis,gid=tapis,mode=750 usb /media/usb")
    old.run(f"cat >>{CONFIG}; systemctl restart tapis", '[backup]\nfolder = "/media/usb"\n')
    old.tapis("close")
    until(lambda: old.attempt("ls /media/usb/*.zip").status == 0, 120, pause=2)
    assert "on the same card" not in old.tapis("doctor")
    old.tapis("open")


def test_uninstalling_leaves_the_data(old):
    old.run(old.as_owner(commands("docs/install.md", "--uninstall")))
    assert old.lit() == set()
    assert old.attempt("pgrep --uid tapis").status == 1
    left = old.run("find /etc /opt /usr/local -iname '*tapis*' -prune").split()
    assert sorted(left) == ["/etc/tapis", RULES]
    count = "select count(*) from entries"
    read = (
        f"import sqlite3; print(*sqlite3.connect('journal.sqlite').execute('{count}').fetchone())"
    )
    assert int(old.run(f'cd /var/lib/tapis; python3 -c "{read}"')) > 3
