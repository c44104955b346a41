"""The Wi-Fi's service, in virtual time, against a stand-in for NetworkManager."""

import json
from contextlib import closing

import pytest

from firmware_host.admin import first_manager, wifi
from firmware_host.admin.invitation import open_to_phones, show_invitation
from firmware_host.admin.rescue import take_rescue_file
from firmware_host.admin.wifi_service import Keeper
from firmware_host.journal.reader import Reader
from tests.support.daemon import until
from tests.support.web import add_staff

HOTEL = "Hôtel: bar"


@pytest.fixture
def run(config_path):
    """Start the service, as the helper does after each change, and step it at these times."""

    def run(*times, rescue=False):
        with closing(Keeper(config_path, 0, rescue=rescue)) as keeper:
            return [keeper.step(now) if isinstance(now, int) else now() for now in times]

    return run


def at_home(machine, *, in_reach):
    profiles = {"home": {"connection.id": "Home"}}
    machine.write("nm.json", json.dumps({"on": "home" if in_reach else "", "profiles": profiles}))


def test_a_table_that_was_not_asked_touches_nothing(machine, config_path, run):
    assert (take_rescue_file(config_path), show_invitation(config_path)) == (False, False)
    assert run(0) == [False]
    assert machine.calls("") == []
    assert not (machine.root / "var").exists()


def test_the_profile_suits_a_pi_and_forwards_nothing(machine, run):
    wifi.switch_own(True)
    forwarding = machine.write("proc/sys/net/ipv4/conf/wlan0/forwarding", "1")
    _, (dhcp,) = run(0, lambda: until(lambda: machine.calls("dnsmasq")))
    profile, security = machine.network(), "802-11-wireless-security"
    assert profile.items() >= {
        ("connection.autoconnect", "no"), ("802-11-wireless.mode", "ap"),
        ("802-11-wireless.band", "bg"), (f"{security}.key-mgmt", "wpa-psk"),
        (f"{security}.proto", "rsn"), (f"{security}.pairwise", "ccmp"),
        (f"{security}.group", "ccmp"), (f"{security}.wps-method", "1"),
        (f"{security}.pmf", "disable"), ("ipv4.method", "manual"), ("ipv6.method", "disabled"),
    }  # fmt: skip
    assert {"--port=0", "--dhcp-option=option:router", "--interface=wlan0"} <= set(dhcp.split())
    assert forwarding.read_text() == "0"
    status = wifi.status()
    assert (status.raised, status.password, status.networks) == (True, profile["psk"], [HOTEL])
    assert status.password not in str(machine.calls(""))


def test_only_the_own_network_counts_as_encrypted(run):
    assert not wifi.is_on_own_wifi("10.37.0.1", "10.37.0.20")
    wifi.switch_own(True)
    run(0)
    assert wifi.is_on_own_wifi("10.37.0.1", "10.37.0.20")
    assert not wifi.is_on_own_wifi("10.37.0.1", "192.168.1.20")
    assert not wifi.is_on_own_wifi("192.168.1.5", "10.37.0.20")
    wifi.switch_own(False)
    assert run(0, 5) == [True, False]
    assert not wifi.is_on_own_wifi("10.37.0.1", "10.37.0.20")


def test_a_connection_in_use_is_never_taken_over(machine, run):
    wifi.switch_own(True)
    at_home(machine, in_reach=True)
    run(0, 1000)
    assert machine.network()["connection.id"] == "Home"


def test_a_known_network_is_waited_for_and_is_tried_again_when_nobody_is_on(machine, run):
    wifi.switch_own(True)
    at_home(machine, in_reach=False)
    phone = machine.write("usr/sbin/iw.dump", "Station 02:00:00:00:01:00")

    def raised():
        return machine.network() is not None

    seen = run(40, raised, 45, raised, 2000, raised, phone.unlink, 2600, raised, 2645, raised)
    assert [seen[at] for at in (1, 3, 5, 8, 10)] == [False, True, True, False, True]


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_join_is_undone_unless_a_manager_comes_back(machine, run, comes_back):
    wifi.switch_own(True)
    run(0)
    wifi.join(HOTEL, "let me in")
    assert not wifi.keep()  # the change has not been made yet
    seen = run(0, 299, wifi.status, wifi.keep if comes_back else 299, 300, 305)
    assert seen[2].network == HOTEL
    status = wifi.status()
    assert (status.raised, status.on_trial) == (not comes_back, False)
    assert "let me in" not in (machine.root / "var/lib/tapis-wifi/wifi.json").read_text()


def test_a_wrong_password_is_undone_at_once(run):
    wifi.switch_own(True)
    wifi.join(HOTEL, "let me out")
    run(0, 5)
    assert wifi.status().raised
    assert "undone" in wifi.status().failure


@pytest.mark.parametrize("comes_back", [True, False])
def test_a_new_password_is_undone_even_across_a_reboot(machine, run, comes_back):
    wifi.switch_own(True)
    run(0)
    old, new = wifi.status().password, wifi.renew_password()
    run(0, 200)
    assert machine.network()["psk"] == new != old
    run(0, wifi.keep if comes_back else 5, 300, 305)
    assert machine.network()["psk"] == wifi.status().password == (new if comes_back else old)


def test_the_screen_shows_the_code_until_there_are_staff(machine, config_path):
    folder, screen = machine.root / "state", machine.root / "etc/issue.d/tapis.issue"
    open_to_phones(config_path)
    assert show_invitation(config_path)
    assert f"http://10.37.0.1:8080{first_manager.make_code(folder)}" in screen.read_text()
    assert "mobile data" in screen.read_text()
    assert screen.stat().st_mode & 0o007 == 0
    add_staff(folder, "ada")
    assert not show_invitation(config_path)
    assert not screen.exists()
    assert not (folder / first_manager.FILE_NAME).exists()


@pytest.mark.parametrize("text", ["", "\ufeffopen sesame\r\n"])
def test_the_boot_partitions_file_lets_an_owner_in(machine, config_path, run, text):
    folder, file = machine.root / "state", machine.write("boot/firmware/Tapis-Rescue.txt", text)
    add_staff(folder, "ada")
    at_home(machine, in_reach=True)
    assert take_rescue_file(config_path)
    run(0, rescue=True)
    assert not file.exists()
    assert wifi.status().raised
    assert 'listen = "0.0.0.0"' in config_path.read_text()
    assert show_invitation(config_path) == (not text)
    if text:
        assert machine.network()["psk"] == first_manager.code_in_force(folder).text == "open sesame"
    with Reader(folder) as journal:
        assert "boot partition" in next(iter(journal.search(["event"]))).text
