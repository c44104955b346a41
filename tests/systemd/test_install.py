"""The installer, always in a scratch root. One test builds for real; the rest stand in for pip."""

import fcntl
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from firmware_host.config import examples
from tests.support.daemon import TAPIS, until
from tests.support.fakepi import FakePi, needs_fakepi
from tests.systemd.programs import SYSTEMD, UNITS, needs, setting

pytestmark = needs("systemctl", "systemd-sysusers")

CONFIG = "etc/tapis/table.toml"
WIFI, CODE = "var/lib/tapis-wifi/wifi.json", "var/lib/tapis/welcome.json"
OWNERS_FILES = (
    CONFIG,
    "etc/udev/rules.d/99-tapis.rules",
    "etc/systemd/system.conf.d/90-tapis.conf",
    "etc/systemd/journald.conf.d/90-tapis.conf",
    "var/lib/tapis/journal.sqlite",
)

# `python -m venv OPTION DIR`. Its pip ends with $PIP_STATUS, and its tapis is this checkout's.
QUICK_PYTHON = f"""#!/bin/sh
mkdir "$4/bin" && cd "$4/bin"
echo '#!/bin/sh
[ "$1" != -c ] || exec {shlex.quote(sys.executable)} "$@"
echo "$*" >"$0.arguments"
exit ${{PIP_STATUS:-0}}' >python
cat >tapis <<'END'
#!/bin/sh
case $1 in
  status) echo "{{\\"phase\\":\\"$PHASE\\"}}" ;;
  init | check | staff) exec {shlex.join(TAPIS)} "$@" ;;
esac
END
chmod +x python tapis
"""

# The daemon and the screens are running. With $ONLY_STARTS, no other release will start.
SYSTEMCTL = """#!/bin/sh
cd "$(dirname "$0")/../.."
release=$(readlink opt/tapis/current)
case $1 in
  is-active) [ "$3" = tapis ] || [ "$3" = tapis-web ] ;;
  restart) echo "$* on $release" >>restarts && [ "${ONLY_STARTS:-$release}" = "$release" ] ;;
esac
"""

# Two adapters, of which the second has no serial number.
UDEVADM = """#!/bin/sh
case $3$5 in
  *=ID_SERIAL/*0) echo FTDI_US232R_FT4ZK2QA ;;
  *=ID_SERIAL_SHORT/*0) echo FT4ZK2QA ;;
  *=ID_USB_INTERFACE_NUM/*) echo 00 ;;
  *=ID_PATH/*1) echo platform-xhci-hcd.0-usb-0:2:1.0 ;;
esac
"""


# Two cheap adapters, with one serial number. A rule for that number fits both.
TWINS = """#!/bin/sh
rules=$(dirname "$0")/../../etc/udev/rules.d/99-tapis.rules
case $2$3$5 in
  *symlink*) ! grep -Eq "ID_SERIAL|socket-${3##*USB}" "$rules" || echo tapis-wheel ;;
  *=ID_SERIAL/*) echo "CP2102_$SERIAL" ;;
  *=ID_SERIAL_SHORT/*) echo "$SERIAL" ;;
  *=ID_PATH/*) echo "socket-${5##*USB}" ;;
esac
"""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


class Root:
    def __init__(self, folder, python):
        self.path, self.python, self.installer = folder / "root", python, SYSTEMD / "install.sh"

    def __truediv__(self, name):
        return self.path / name

    def install(self, *options, status=0, answers=None, same_version=False, **environment):
        """`answers` are typed at a terminal. Without them, there is none."""
        if not same_version:
            (self / "opt/tapis/current/source").unlink(missing_ok=True)
        keyboard, terminal = os.openpty()
        os.write(keyboard, "".join(f"{answer}\n" for answer in answers or ()).encode())
        result = subprocess.run(
            [self.installer, "--root", self.path, *options],
            env={**os.environ, "PYTHON": str(self.python), **environment},
            stdin=terminal if answers else subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )
        os.close(keyboard), os.close(terminal)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def current(self):
        return str((self / "opt/tapis/current").readlink())

    def releases(self):
        return {f"releases/{path.name}" for path in (self / "opt/tapis/releases").iterdir()}

    def unit(self, name):
        return self / "usr/local/lib/systemd/system" / name

    def command(self, key):
        """What the daemon's unit runs, moved into this root."""
        program, *arguments = setting(self.unit("tapis.service"), key).lstrip("-/").split()
        return [self / program, *arguments]

    def boot(self):
        (self / "run/systemd/system").mkdir(parents=True)
        script(self / "usr/bin/systemctl", SYSTEMCTL)
        (self / "restarts").touch()

    def plug_in(self, *ports):
        script(self / "usr/bin/udevadm", UDEVADM)
        for port in ports:
            script(self / "dev" / port, "")

    def rules(self):
        lines = (self / "etc/udev/rules.d/99-tapis.rules").read_text().splitlines()
        return [line for line in lines if "SYMLINK" in line and not line.startswith("#")]

    def restarts(self):
        return (self / "restarts").read_text().splitlines()


@pytest.fixture
def root(tmp_path):
    return Root(tmp_path / "with a space", script(tmp_path / "python", QUICK_PYTHON))


@needs("shellcheck")
def test_shellcheck_finds_nothing():
    scripts = (SYSTEMD / name for name in ("install.sh", "kiosk/pages", "kiosk/keyboard"))
    result = subprocess.run(["shellcheck", *scripts], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_first_installation_makes_the_user_and_enables_the_table_and_its_screens(root):
    root.install("--example", "optical")
    assert 'driver = "optical"' in (root / CONFIG).read_text()
    assert all(root.unit(name).is_file() for name in UNITS)
    enabled = (root / "etc/systemd/system/multi-user.target.wants").iterdir()
    assert {link.name for link in enabled} == {"tapis.service", "tapis-web.service"}
    assert (root / "etc/passwd").read_text().startswith("tapis:")
    groups = {line.split(":")[0] for line in (root / "etc/group").read_text().splitlines()}
    assert groups == {"tapis", *setting(root.unit("tapis.service"), "SupplementaryGroups").split()}


def test_a_new_table_asks_for_the_country_and_ends_with_the_codes(root):
    script(root / "usr/bin/raspi-config", '#!/bin/sh\necho "$2 $3" >>"$0.calls"\n')
    config_txt = script(root / "boot/firmware/config.txt", "")
    script(root / "proc/device-tree/model", "Raspberry Pi 4 Model B\0")
    root.install(status=1, PIP_STATUS="1")
    said = root.install(answers=["France", "fr", "n"]).stdout
    calls = (root / "usr/bin/raspi-config.calls").read_text().splitlines()
    assert calls[-2:] == ["do_wifi_country FR", "do_spi 0"]
    assert "core_freq" in config_txt.read_text()
    wifi = json.loads((root / WIFI).read_text())
    address = f"http://10.37.0.1:8080/welcome#{json.loads((root / CODE).read_text())['text']}"
    assert wifi["own"]
    assert all(words in said for words in (wifi["password"], address, "mobile data", "█"))
    assert (root / WIFI).parent.stat().st_mode & 0o077 == 0
    assert address not in root.install(same_version=True).stdout  # with no terminal


def test_an_example_or_an_upgrade_opens_nothing(root):
    script(root / "usr/bin/raspi-config", '#!/bin/sh\necho "$2 $3" >>"$0.calls"\n')
    said = root.install("--example", "roulette", answers=["n", "n", ""]).stdout
    said += root.install(answers=[""]).stdout
    assert "Wi-Fi" not in said
    assert "wifi" not in (root / "usr/bin/raspi-config.calls").read_text()
    assert "listen" not in (root / CONFIG).read_text()
    assert not (root / WIFI).exists()
    assert not (root / CODE).exists()


def test_a_table_with_no_camera_gets_the_libraries_for_one(root):
    root.install()
    assert "[camera,mqtt]" in (root / "opt/tapis/current/bin/python.arguments").read_text()


def test_an_upgrade_leaves_the_owners_files_and_choices_alone(root):
    root.install()
    for name in OWNERS_FILES:
        with (root / name).open("a") as file:
            file.write("# the owner's\n")
    before = [(root / name).read_text() for name in OWNERS_FILES]
    screens = root / "etc/systemd/system/multi-user.target.wants/tapis-web.service"
    screens.unlink()
    root.install("--example", "both")
    assert [(root / name).read_text() for name in OWNERS_FILES] == before
    assert not screens.is_symlink()


def test_with_an_example_it_asks_for_the_screens_and_each_port(root):
    root.plug_in("ttyUSB0", "ttyUSB1")
    editor = script(root / "editor", '#!/bin/sh\nsed -i "s/Table 1/Salon/" "$1"\n')
    done = root.install("--example", "both", answers=["y", "y", "2", "1", ""], EDITOR=str(editor))
    assert "is good: Salon" in done.stdout
    assert root.rules() == [
        'SUBSYSTEM=="tty", ENV{ID_PATH}=="platform-xhci-hcd.0-usb-0:2:1.0", SYMLINK+="tapis-wheel"',
        'SUBSYSTEM=="tty", ENV{ID_SERIAL}=="FTDI_US232R_FT4ZK2QA", '
        'ENV{ID_USB_INTERFACE_NUM}=="00", SYMLINK+="tapis-shoe"',
    ]
    assert (root / "etc/systemd/system/multi-user.target.wants/tapis-kiosk.service").is_symlink()
    assert done.stdout.endswith('Run "sudo reboot", for the screens.\n')


@pytest.mark.parametrize(("ports", "example"), [(2, "roulette"), (1, "both"), (0, "roulette")])
def test_with_no_terminal_it_does_not_guess_a_port(root, ports, example):
    root.plug_in(*(f"ttyUSB{number}" for number in range(ports)))
    assert "again" in root.install("--example", example).stdout
    assert all("SERIAL-OF-THE" in rule for rule in root.rules())


@pytest.mark.parametrize(
    ("example", "port", "wanted"),
    [
        ("optical", "", ["do_spi 0"]),
        ("trente-et-quarante", "/dev/tapis-shoe", []),
        ("trente-et-quarante", "/dev/ttyAMA0", ["do_serial_cons 1", "do_serial_hw 0"]),
    ],
)
def test_it_switches_on_just_what_the_table_needs(root, example, port, wanted):
    script(root / "usr/bin/raspi-config", '#!/bin/sh\necho "$2 $3" >>"$0.calls"\n')
    calls = script(root / "usr/bin/raspi-config.calls", "")
    script(root / CONFIG, examples.example(example).replace("/dev/tapis-shoe", port))
    assert ("sudo reboot" in root.install().stdout) == bool(wanted)
    assert calls.read_text().splitlines() == wanted


def socket_rule(number, role):
    return f'SUBSYSTEM=="tty", ENV{{ID_PATH}}=="socket-{number}", SYMLINK+="tapis-{role}"'


@pytest.mark.parametrize(("serial", "at_first"), [("0001", "ID_PATH"), ("A50285BI", "ID_SERIAL")])
def test_adapters_with_one_serial_number_are_told_apart_by_socket(root, serial, at_first):
    root.plug_in("ttyUSB0")
    script(root / "usr/bin/udevadm", TWINS)
    root.install("--example", "roulette", SERIAL=serial)
    assert at_first in root.rules()[0]
    script(root / "dev/ttyUSB1", "")
    script(root / CONFIG, examples.example("both"))
    root.install(same_version=True, answers=["1", "1"], SERIAL=serial)
    assert root.rules() == [socket_rule(0, "wheel"), socket_rule(1, "shoe")]


@pytest.mark.parametrize(
    ("model", "lines"),
    [
        ("4 Model B", ["[all]", "[pi4]", "core_freq=500", "core_freq_min=500", "[all]"]),
        ("Zero 2 W", ["[all]", "[pi0]", "core_freq=250", "[all]"]),
        ("5 Model B", []),
    ],
)
def test_a_strip_gets_its_clock_and_its_buffer_once(root, model, lines):
    script(root / "proc/device-tree/model", f"Raspberry Pi {model}\0")
    config_txt = script(root / "boot/firmware/config.txt", "[cm5]\ncore_freq_min=500")
    cmdline = script(root / "boot/firmware/cmdline.txt", "spidev.bufsiz=4096 rootwait\n")
    script(root / CONFIG, examples.example("keypad").replace("pixels = 1", "pixels = 6"))
    assert "the SPI buffer" in root.install().stdout
    assert "reboot" not in root.install(same_version=True).stdout
    assert config_txt.read_text().splitlines()[3:] == lines
    assert cmdline.read_text().split() == ["rootwait", "spidev.bufsiz=65536"]


def test_a_32_bit_system_is_refused(root, tmp_path):
    script(tmp_path / "bin/dpkg", "#!/bin/sh\necho armhf\n")
    done = root.install(status=1, PATH=f"{tmp_path}/bin:{os.environ['PATH']}")
    assert ("32-bit" in done.stderr, root.path.exists()) == (True, False)


def test_the_policy_is_the_kiosks_alone_and_the_kiosk_can_be_removed(root):
    shared = script(root / "etc/chromium/policies/managed/tapis.json", "{}")
    root.install("--kiosk")
    own, mounted_on = setting(root.unit("tapis-kiosk.service"), "BindReadOnlyPaths").split(":")
    assert "URLBlocklist" in (root / own[1:] / "tapis.json").read_text()
    assert (root / mounted_on[1:], list(shared.parent.iterdir())) == (shared.parent, [])
    root.install("--no-kiosk", same_version=True)
    root.install(same_version=True)
    assert [path.name for path in root.path.rglob("*kiosk*")] == ["kiosk.conf"]
    assert root.unit("tapis.service").exists()


def test_a_checkout_made_on_windows_installs_with_no_cr(root, tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(SYSTEMD, checkout / "systemd")
    for path in filter(Path.is_file, checkout.rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for name in ("firmware_host", "hardware", "sim", "pyproject.toml"):
        (checkout / name).symlink_to(SYSTEMD.parent / name)
    root.installer = checkout / "systemd/install.sh"
    root.install("--kiosk")
    assert not [
        path for path in root.path.rglob("*") if path.is_file() and b"\r" in path.read_bytes()
    ]


def test_the_services_wait_for_a_state_folder_on_another_disk(root):
    script(root / CONFIG, examples.example("roulette").replace("/var/lib/tapis", "/srv/50% a"))
    root.install()
    drop_in = root.unit("tapis-web.service.d/state-folder.conf")
    assert setting(drop_in, "RequiresMountsFor") == '"/srv/50%% a"'
    root.install("--uninstall")
    assert not drop_in.parent.exists()


def test_the_same_version_is_not_built_again_and_the_table_plays_on(root):
    root.install("--example", "roulette")
    root.boot()
    root.plug_in("ttyUSB0")
    root.install(same_version=True, PHASE="spinning", PIP_STATUS="1")
    assert "FT4ZK2QA" in root.rules()[0]
    assert (len(root.releases()), root.restarts()) == (1, [])


def test_an_outside_driver_is_put_in_each_release(root):
    root.install()
    listed = script(root / "etc/tapis/requirements.txt", "/srv/toy-driver\n")
    root.install(same_version=True)
    assert str(listed) in (root / "opt/tapis/current/bin/python.arguments").read_text()


def test_uninstalling_leaves_only_the_owners_data(root):
    root.install("--kiosk")
    root.install("--uninstall")
    left = {str(path.relative_to(root.path)) for path in root.path.rglob("*tapis*")}
    assert left == {"etc/tapis", "var/lib/tapis", "etc/udev/rules.d/99-tapis.rules"}


def test_only_the_previous_release_is_kept(root):
    root.install()
    root.install()
    previous = root.current()
    root.install()
    assert root.releases() == {previous, root.current()}
    assert str((root / "opt/tapis/previous").readlink()) == previous != root.current()


class TestUpgradeOfARunningTable:
    @pytest.fixture
    def old(self, root):
        root.install()
        root.boot()
        return root.current()

    def test_it_restarts_just_what_was_running(self, root, old):
        root.install(PHASE="closed")
        assert root.current() != old
        assert root.restarts() == [f"restart tapis tapis-web on {root.current()}"]

    def test_it_is_refused_while_the_table_is_open(self, root, old):
        assert "tapis close" in root.install(status=1, PHASE="spinning").stderr
        assert root.releases() == {old}

    def test_a_failed_build_changes_nothing(self, root, old):
        assert "still in use" in root.install(status=1, PHASE="closed", PIP_STATUS="1").stderr
        assert root.releases() == {old} == {root.current()}
        assert root.restarts() == []

    def test_a_refused_configuration_changes_nothing(self, root, old):
        (root / CONFIG).write_text('[table]\ngame = "roulete"\n')
        assert "roulete" in root.install(status=1, PHASE="closed").stderr
        assert root.releases() == {old} == {root.current()}
        assert root.restarts() == []

    @pytest.mark.parametrize("name", [CONFIG, "etc/tapis/pit.toml"])
    def test_a_password_in_clear_is_refused_beforehand_until_it_is_allowed(self, root, old, name):
        (root / "etc/tapis/word").write_text("sesame")
        before = (root / name).read_text() if name == CONFIG else "[pit]\n"
        mqtt = '[mqtt]\nhost = "broker.invalid"\nusername = "u"\npassword_file = "word"\n'
        (root / name).write_text(before + mqtt)
        assert "clear_passwords = true" in root.install(status=1, PHASE="closed").stderr
        assert (root.current(), root.restarts()) == (old, [])

        (root / name).write_text(f"{before}{mqtt}clear_passwords = true\n")
        script(root / "opt/tapis" / old / "bin/tapis", "#!/bin/sh\nexit 2\n")  # an unknown setting
        assert "tapis close" in root.install(status=1, PHASE="spinning").stderr
        root.install(PHASE="closed")
        assert root.current() != old

    def test_a_version_that_does_not_start_gives_way_to_the_old_one(self, root, old):
        (root / "opt/tapis" / old / "units/tapis.service").write_text("the old unit")
        assert "still in use" in root.install(status=1, PHASE="closed", ONLY_STARTS=old).stderr
        assert root.releases() == {old} == {root.current()}
        assert root.unit("tapis.service").read_text() == "the old unit"
        assert root.restarts()[1:] == [f"restart tapis tapis-web on {old}"]


def test_two_installers_cannot_run_at_once(root):
    (root / "opt/tapis").mkdir(parents=True)
    folder = os.open(root / "opt/tapis", os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        assert "under way" in root.install(status=1).stderr
    finally:
        os.close(folder)


@pytest.mark.parametrize("options", [["--example", "craps"], ["--example"], ["--force"]])
def test_bad_usage_is_refused_before_anything_is_made(root, options):
    assert "--help" in root.install(*options, status=2).stderr
    assert not root.path.exists()


@pytest.mark.slow
@needs_fakepi
def test_what_is_installed_twice_starts_and_keeps_its_journal(tmp_path):
    root, pi = Root(tmp_path, sys.executable), FakePi(tmp_path / "pi")
    apt = tmp_path / "apt"  # stands in for python3-lgpio
    apt.mkdir()
    for module in ("lgpio", "_lgpio"):
        file = Path(find_spec(module).origin)
        (apt / file.name).symlink_to(file)
    environment = {
        **os.environ,
        "PYTHONPATH": str(apt),
        "TAPIS_CONFIG": str(root / CONFIG),
        "NOTIFY_SOCKET": f"@{tmp_path}"[:100],
    }

    def tapis(*arguments):
        result = pi.run(root / "usr/local/bin/tapis", *arguments, env=environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def serve_until_killed(*commands):
        """Do as systemd would, and return the frame that the dead daemon left lit."""
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
            systemd.bind("\0" + environment["NOTIFY_SOCKET"][1:])
            systemd.settimeout(60)
            daemon = pi.start(*root.command("ExecStart"), env=environment)
            try:
                until(lambda: systemd.recv(100) == b"READY=1")
                until(lambda: systemd.recv(100) == b"WATCHDOG=1")
                for command in commands:
                    tapis(*command.split())
                until(lambda: '"17"' in tapis("status", "--json"))
            finally:
                daemon.kill()
                daemon.wait()
        lit = pi.frames()[-1]
        assert pi.run(*root.command("ExecStopPost"), env=environment).returncode == 0
        assert not any(pi.frames()[-1])
        return int.from_bytes(lit, "big")

    root.install("--example", "roulette")
    config = root / CONFIG
    config.write_text(config.read_text().replace("/dev/tapis-wheel", "unplugged"))
    first = root.current()
    assert serve_until_killed("no-more-bets", "enter 17") & 1 << 17
    assert any((root / "var/lib/tapis").iterdir())

    root.install()
    assert root.current() != first
    assert serve_until_killed("confirm") & 1 << 17
