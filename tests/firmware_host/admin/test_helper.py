"""The real helper, behind a socket, on a machine of stand-ins."""

import json
import socket
from types import SimpleNamespace

import pytest

from firmware_host.admin import actions, running_table
from firmware_host.admin.allowed import STICK_FOLDER, Forbidden
from firmware_host.admin.asking import ask
from firmware_host.coup.faults import Fault
from firmware_host.errors import BadInput, Problem
from tests.support.daemon import RunningTable
from tests.support.machine import HelperSocket
from tests.support.web import CROUPIER, MANAGER, RunningWeb, add_staff

MANUAL = '[wheel]\ndriver = "manual"\n'
SPY = """
import pathlib
from firmware_host.admin import privileges
from hardware.manual import ManualWheelSettings as Wheel
with open(pathlib.Path(__file__).with_name("state") / "loaded-by", "a") as file:
    print(privileges._is_child, file=file)
"""


@pytest.fixture
def helper(machine, config_path, monkeypatch):
    with HelperSocket(machine, config_path) as helper:
        monkeypatch.setenv("TAPIS_HELPER", helper.path)
        yield helper


def test_it_checks_each_request_itself(helper, machine, config_path):
    before = config_path.read_text()
    for refusal, action in (
        (Forbidden, actions.ChangeSettings({"wheel": {"driver": "os:system"}})),
        (BadInput, actions.ChangeSettings({"roulette": {"pockets": 12}})),
        (BadInput, actions.SetClock(1.8e9, "../../etc/passwd")),
        (BadInput, actions.SetClock(0, "UTC")),
        (BadInput, actions.JoinWifi("two\nlines", "a password")),
        (Forbidden, actions.AdmitManager("a guess", b"{}", "")),
    ):
        with pytest.raises(refusal):
            ask(config_path, action, "ada")
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(helper.path)
        line.sendall(b'{"action": {"action": "Run"}, "by": null}\n')
        assert json.loads(line.recv(1000))["refusal"] == "bad-input"
    helper.unit = "tapis-publish.service"
    with pytest.raises(Forbidden, match="web service"):
        ask(config_path, actions.ShutDown(), "ada")
    assert (config_path.read_text(), machine.calls("")) == (before, [])


def test_it_loads_a_driver_only_in_the_child_that_gives_up_root(
    helper, machine, config_path, monkeypatch
):
    machine.write("spy.py", SPY)
    config_path.write_text(config_path.read_text().replace("manual", "spy:Wheel"))
    monkeypatch.setenv("PYTHONPATH", str(machine.root))
    rename = actions.ChangeSettings({"table": {"name": "Salon"}})
    for action in rename, actions.Restart(), actions.Archive():
        ask(config_path, action, "ada")
    assert set((machine.root / "state/loaded-by").read_text().split()) == {"True"}


@pytest.mark.parametrize(
    ("state", "then"),
    [
        ("NTP=yes NTPSynchronized=no", ["set-ntp false", "set-time @1800000000", "set-ntp true"]),
        ("NTP=no NTPSynchronized=no", ["set-time @1800000000"]),
        ("NTP=yes NTPSynchronized=yes", []),
    ],
)
def test_the_clock(machine, config_path, state, then):
    machine.write("usr/bin/timedatectl.show", state)
    actions.SetClock(1.8e9, "Europe/Paris").carry_out(config_path, "ada")
    assert machine.calls("timedatectl") == ["set-timezone Europe/Paris", "show", *then]


def test_only_a_free_usb_stick_is_mounted(machine, config_path):
    def disk(uuid, tran="usb", fstype="vfat", mountpoint=None):
        part = {"uuid": uuid, "label": "A", "size": 8, "fstype": fstype, "tran": None}
        part["mountpoint"] = mountpoint
        return dict.fromkeys(part) | {"size": 9, "tran": tran, "children": [part]}

    disks = [disk("AB12-CD34"), disk("1111", "mmc"), disk("2222", mountpoint="/")]
    disks += [disk("3333", fstype="ntfs"), disk("4\nUser=x")]
    machine.write("usr/bin/lsblk.--json", json.dumps({"blockdevices": disks}))
    assert [stick.id for stick in actions.FindSticks().carry_out(config_path, None)] == [
        "AB12-CD34"
    ]
    with pytest.raises(BadInput):
        actions.UseStick("2222").carry_out(config_path, "ada")
    actions.UseStick("AB12-CD34").carry_out(config_path, "ada")
    unit = (machine.root / "etc/systemd/system/media-tapis.mount").read_text()
    assert "Options=nosuid,nodev,noexec,uid=" in unit
    assert ",utf8\n" in unit
    assert r"WantedBy=dev-disk-by\x2duuid-AB12\x2dCD34.device" in unit
    assert machine.calls("systemctl") == ["enable --now media-tapis.mount"]
    assert STICK_FOLDER in config_path.read_text()


def test_only_a_manager_shuts_down_and_not_in_a_coup(machine, tmp_path, monkeypatch):
    with (
        RunningTable(tmp_path, more=MANUAL) as table,
        HelperSocket(machine, table.config_path) as helper,
    ):
        add_staff(table.state_dir, "manager", "manager")
        add_staff(table.state_dir, "croupier")
        monkeypatch.setenv("TAPIS_HELPER", helper.path)
        with RunningWeb(table.config_path) as web, web.client(auth=MANAGER) as client:
            for path in ("shutdown", "reboot", "clock", "sticks", "wifi/join", "wifi/password"):
                assert client.post(f"/api/{path}", auth=CROUPIER).status_code == 403
            assert client.get("/api/wifi", auth=CROUPIER).status_code == 403
            table.give("no-more-bets")
            assert client.post("/api/shutdown").status_code == 409
            assert machine.calls("systemctl") == []
            table.give("next")
            assert client.post("/api/shutdown").status_code == 200
        assert machine.calls("systemctl") == ["poweroff --no-block"]
        assert "The machine is shut down" in table.tapis("log").stdout


@pytest.mark.parametrize("action", [actions.Restart(), actions.Reboot(), actions.ShutDown()])
def test_nothing_stops_a_table_whose_disk_has_failed(machine, config_path, monkeypatch, action):
    status = SimpleNamespace(phase="betting", faults=[Fault("disk", "it is full")])
    monkeypatch.setattr(running_table, "ask_status", lambda _: status)
    with pytest.raises(Problem, match="a stop would lose"):
        action.carry_out(config_path, "ada")
    assert machine.calls("systemctl") == []


def test_with_no_helper_a_table_restarts_and_archives_and_the_machine_is_left_alone(tmp_path):
    with RunningTable(tmp_path, more=MANUAL) as table:
        table.give("no-more-bets")
        table.give("enter", "17")
        table.give("confirm")
        archived = ask(table.config_path, actions.Archive("Acme"), "ada")
        assert (table.state_dir / "archives" / archived["file"]).is_file()
        assert (archived["coups"], table.status().last) == (1, None)
        started = table.status().service.started
        ask(table.config_path, actions.Restart(), "ada")
        assert table.status().service.started != started
        with pytest.raises(Problem, match="installed"):
            ask(table.config_path, actions.ShutDown(), "ada")
