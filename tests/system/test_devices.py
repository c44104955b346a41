"""Other tables than the example, under the same unit, and the self-test."""

import base64
import json
import threading

import cv2
import numpy as np
import pytest

from tests.system.machine import until
from tests.system.table import CONFIG

KEYBOARD = "/dev/input/by-id/usb-QEMU_QEMU_USB_Keyboard_{}-event-kbd"
WIRES = "/sys/module/pi/parameters"

RECEIVER = """
import socket
with socket.socket(type=socket.SOCK_DGRAM) as lamps:
    lamps.bind(("127.0.0.1", 5568))
    lamps.settimeout(30)
    print(lamps.recv(1000).hex())
"""


@pytest.fixture(scope="module", autouse=True)
def booted(table):
    table.power_on(kernel="systemd.mask=tapis-web.service")
    table.finish_booting()


def configure(table, game, rest):
    """Start a new table, on a journal of its own."""
    table.write(CONFIG, f'[table]\ngame = "{game}"\nstate_dir = "/srv/tapis"\n{rest}')
    table.run(
        "systemctl stop tapis; rm -rf /srv/tapis; install -d -o tapis -g tapis -m 750 /srv/tapis; "
        "systemctl start tapis"
    )


def test_a_scanner_deals_a_card_and_types_nothing_at_the_console(table):
    device = KEYBOARD.format("SCAN")
    configure(table, "trente-et-quarante", f'[shoe]\ndriver = "keyboard"\ndevice = "{device}"\n')
    table.plug_keyboard("SCAN")
    table.wait_for_keyboard()
    table.type_keys(*"3020", "ret")
    until(lambda: table.status()["phase"] == "dealing", pause=1)
    assert '"2C"' in json.dumps(table.status()["cards"])
    assert "3020" not in table.console()
    assert "LIBINPUT_IGNORE_DEVICE=1" in table.run(f"udevadm info {device}")

    # With the daemon stopped, only the kiosk is spared.
    table.run("systemctl stop tapis")
    table.type_keys(*"3020")
    until(lambda: "3020" in table.console(), pause=1)


def test_another_keyboard_is_left_to_the_screens(table):
    table.plug_keyboard("OTHER", socket=4)
    ask = f"udevadm info {KEYBOARD.format('OTHER')}"
    until(lambda: table.attempt(ask).status == 0, pause=1)
    assert "LIBINPUT_IGNORE" not in table.run(ask)


def test_lamps_on_the_network_and_a_backup_at_the_close(table):
    table.run("install -d -o tapis -g tapis /media/usb")
    lamps = '[lamps]\ndriver = "sacn"\nhost = "127.0.0.1"\noutputs = ["bets-open", "fault"]\n'
    lamps += "wled_port = 0\n"
    configure(
        table, "roulette", f'[wheel]\ndriver = "manual"\n{lamps}[backup]\nfolder = "/media/usb"'
    )
    pixels = bytes.fromhex(table.run("python3 -", RECEIVER))[126:132]
    assert (any(pixels[:3]), any(pixels[3:])) == (True, False)

    table.tapis("no-more-bets")
    table.attempt("tapis enter 9; tapis confirm")
    table.run("tapis close; systemctl stop tapis")
    newest = table.run("ls /media/usb/*.zip | tail -1")
    assert json.loads(table.run(f"tapis history --json --from {newest}"))["number"] == "9"


def test_a_cameras_process_reads_frames_in_the_sandbox_and_its_own_memory(table):
    film = table.folder / "film.avi"
    writer = cv2.VideoWriter(str(film), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
    writer.write(np.full((480, 640, 3), 128, np.uint8))
    writer.release()
    table.run("base64 --decode >/srv/film.avi", base64.b64encode(film.read_bytes()).decode())
    configure(table, "roulette", '[wheel]\ndriver = "camera"\ndevice = "/srv/film.avi"\n')
    # The process says this only once it has decoded a frame.
    until(lambda: "camera-unset" in json.dumps(table.status()["faults"]), 240, pause=2)
    process = f"/proc/{table.run('pgrep --uid tapis --full hardware.camera')}"
    table.run(f"grep -m 1 cv2 {process}/maps; grep -x 'Seccomp:.2' {process}/status")
    assert table.run(f"grep 'data size' {process}/limits").split()[3] == str(512 << 20)


def selftest(table):
    done = table.attempt("tapis selftest --uart /dev/ttyS1 --yes --json")
    found = {}
    for check in json.loads(done.output)["checks"]:
        found.setdefault(check["part"], set()).add(check["status"])
    return done.status, [found[part] for part in ("gpio", "spi", "uart", "disk-speed")]


def test_the_selftest_fails_with_no_jumpers_and_passes_with_them(table):
    table.run("systemctl stop tapis")
    assert selftest(table) == (1, [{"fail"}, {"fail"}, {"fail"}, {"pass"}])

    wire = table.connect("uart")

    def echo():
        with wire:
            while data := wire.recv(4096):
                wire.sendall(data)

    threading.Thread(target=echo, daemon=True).start()
    table.run(f"echo {'-1,' * 21}20 >{WIRES}/jumpers; echo 1 >{WIRES}/loop")
    assert selftest(table) == (0, [{"pass"}] * 4)
