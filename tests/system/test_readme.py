"""The README's cheapest table, from a blank disk: one command, and then only a phone."""

import re
import subprocess
from contextlib import closing, suppress

import pytest

from tests.system.machine import until
from tests.system.phone import AS_ON_A_PI, Phone
from tests.system.table import CONFIG, commands
from tests.system.terminal import Terminal

ANA = {"name": "ana", "password": "a long password"}
STRIP = ("noir", "26", "fault", "no-more-bets", "bets-open", "rouge")
"""The lamps in the order in which the strip passes them."""


@pytest.fixture(scope="module")
def table(blank):
    with blank("readme") as table:
        table.plug_keyboard("KEYPAD")
        table.run(AS_ON_A_PI)
        yield table
    table.disk.unlink()


@pytest.fixture(scope="module")
def phone(table):
    (phone := Phone(table)).switch_on()
    return phone


@pytest.fixture(autouse=True)
def logged(table):
    yield
    table.attempt("journalctl -q --cursor-file=/run/read -u 'tapis*' -u NetworkManager")


def pixels(table):
    """Those that are lit. Four bytes of SPI carry each of the strip's, between two resets."""
    data = bytes.fromhex(table.outputs("spi")[-1])[120:-120]
    return {at // 12 for at, byte in enumerate(data) if byte != 0b1000_1000}


def lit(table):
    return {STRIP[pixel] for pixel in pixels(table)}


def wait_for_own_wifi(table):
    table.run("timeout 300 sh -c 'until pgrep -f [d]hcp-authoritative; do sleep 1; done'")


def boot_again(table, phone, route):
    with suppress(ConnectionError):  # the guest may be off before its agent can tell the answer
        phone.request("POST", route)
    table.wait_until_off()
    table.power_on()
    table.plug_keyboard("KEYPAD")
    assert table.finish_booting() == "running"
    phone.switch_on()


def test_one_command_and_a_phone_joins_and_becomes_the_manager(table, phone):
    (command,) = commands("README.md", "install.sh").splitlines()
    with closing(Terminal(table)) as terminal:
        terminal.type(command)
        terminal.answer("Is a screen plugged into this machine?", "n")
        status, said = terminal.finish()
    assert status == 0, said
    ssid, password = re.search(r"Wi-Fi: (\S+), with the password (\w+)", said).groups()
    code = re.search(rf"Page: +{phone.site}/welcome#(\w+)", said)[1]
    until(lambda: code in table.console(), 120, pause=2)

    wait_for_own_wifi(table)
    assert re.search(r"gateway: +0\.0\.0\.0", phone.join(ssid, password))
    assert table.run("cat /proc/sys/net/ipv4/conf/wlan0/forwarding") == "0"
    assert phone.request("GET", "/welcome")[0] == 200
    assert phone.ask("POST", "/api/welcome", ANA | {"code": code})["role"] == "manager"
    assert phone.ask("GET", "/api/wifi")["password"] == password
    until(lambda: code not in table.console(), 120, pause=2)


def test_the_helper_sets_the_table_up_and_serves_nobody_else(table, phone):
    keypad = {"device": table.run("ls /dev/input/by-id/*KEYPAD*kbd")}
    lamps = {"driver": "ws2812", "outputs": STRIP, "effects": False}
    patch = {"table": {"name": "Salon"}, "keypad": keypad, "lamps": lamps}
    phone.ask("PATCH", "/api/settings", patch)
    until(lambda: lit(table) == {"bets-open"})
    assert table.run(f"stat -c '%U %a' {CONFIG}") == "root 644"
    assert table.run("find /var/lib/tapis ! -user tapis") == ""

    phone.ask("POST", "/api/clock", {"time": 2e9, "zone": "Europe/Paris"})
    assert table.run("date +%Y%Z") == "2033CEST"
    phone.ask("POST", "/api/restart")
    phone.ask("POST", "/api/archive", {"reason": "Acme"})
    assert phone.ask("GET", "/api/doctor")["checks"]

    script = "from firmware_host.admin import actions, asking; asking.ask(0, actions.Reboot(), '')"
    python = "env TAPIS_HELPER=/run/tapis-admin.sock /opt/tapis/current/bin/python"
    refused = table.attempt(f'runuser --user tapis -- {python} -c "{script}"').output
    assert "Only the table's web service" in refused


def test_a_fat_stick_takes_the_backups(table, phone):
    image = table.folder / "stick.img"
    subprocess.run(["/usr/sbin/mkfs.vfat", "-C", "-F", "32", image, "65536"], check=True)
    file = {"driver": "file", "filename": str(image)}
    table.monitor("blockdev-add", driver="raw", file=file, **{"node-name": "stick"})
    table.monitor("device_add", driver="usb-storage", drive="stick", port="2")
    (stick,) = until(lambda: phone.ask("GET", "/api/sticks"), 120)
    phone.ask("POST", "/api/sticks", {"id": stick["id"]})
    table.run("tapis close; tapis open")
    until(lambda: table.attempt("ls /media/tapis/backups/*.zip").status == 0, 120, pause=2)
    assert "sound" in table.tapis("verify --from $(ls /media/tapis/backups/*.zip | tail -1)")


def test_a_new_password_is_kept_when_the_phone_comes_back(table, phone):
    wifi = phone.ask("POST", "/api/wifi/password")
    table.run("timeout 120 sh -c 'until [ -e /run/tapis-wifi/on-trial ]; do sleep 1; done'")
    phone.join(wifi["ssid"], wifi["password"])
    assert not phone.ask("GET", "/api/wifi")["on_trial"]


def test_the_page_shuts_it_down_and_the_settings_outlive_that(table, phone):
    wifi = phone.ask("GET", "/api/wifi")
    boot_again(table, phone, "/api/shutdown")
    wait_for_own_wifi(table)
    phone.join(wifi["ssid"], wifi["password"])
    phone.ask("POST", "/api/session", ANA)
    assert phone.ask("GET", "/api/settings")["table"]["name"] == "Salon"
    assert "The machine is shut down" in table.tapis("log")


def test_the_keypad_plays_a_coup_and_types_nothing_at_the_console(table):
    table.wait_for_keyboard()
    before = table.console()
    table.type_keys("kp_subtract")
    until(lambda: lit(table) == {"no-more-bets"})
    table.type_keys(*["kp_2", "kp_6", "kp_enter"] * 2)
    until(lambda: lit(table) == {"26", "noir"})
    table.run("sleep 0.5")  # a Next that comes together with the result is refused
    table.type_keys("kp_add")
    until(lambda: lit(table) == {"bets-open"})
    assert table.console() == before


def test_it_joins_another_network_and_there_needs_https(table, phone):
    venue = {"ssid": "The Venue", "password": "back\\slash: 1"}
    phone.ask("POST", "/api/wifi/join", venue)
    phone.serve(**venue)
    phone.site = "http://192.168.7.9:8080"
    until(lambda: phone.request("POST", "/api/session", ANA)[0] == 403, 300, pause=1)
    phone.site = "https://192.168.7.9:8080"
    phone.ask("POST", "/api/session", ANA)
    until(lambda: not phone.ask("GET", "/api/wifi")["on_trial"], 120)
    stored = "nmcli -s -e no -g 802-11-wireless-security.psk connection show 'The Venue'"
    assert table.run(stored) == venue["password"]


def test_the_boot_partitions_file_lets_the_owner_in(table, phone):
    ssid = phone.ask("GET", "/api/wifi")["ssid"]
    table.write("/boot/firmware/tapis-rescue.txt", "open sesame\r\n")
    boot_again(table, phone, "/api/reboot")
    wait_for_own_wifi(table)
    phone.site = "http://10.37.0.1:8080"
    phone.join(ssid, "open sesame")
    phone.ask("POST", "/api/welcome", ANA | {"code": "open sesame", "password": "another one"})
    assert table.run("ls /boot/firmware") == ""
    assert "boot partition" in table.tapis("log")


def test_a_keypad_that_is_pulled_lights_the_fault_until_it_is_back(table):
    table.monitor("device_del", id="KEYPAD")
    until(lambda: "fault" in lit(table))
    table.plug_keyboard("KEYPAD", socket=4)
    table.wait_for_keyboard()
    table.type_keys("kp_subtract")
    until(lambda: lit(table) == {"no-more-bets"})
