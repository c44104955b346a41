"""The table round a guest: its wheel, lamps and buttons, and the person who installs it."""

import json
import re
import shlex
import threading
import time
from contextlib import suppress
from pathlib import Path

from sim.wheel import CammeghWheel, Pace
from tests.system.machine import Machine, until

CHECKOUT = Path(__file__).parents[2]
CONFIG = "/etc/tapis/table.toml"
HEARTBEAT, ENABLE = 27, 22

CHANCES = ("rouge", "noir", "pair", "impair", "manque", "passe")
LAMPS = (
    *map(str, range(37)),
    *CHANCES,
    *(f"{kind}-{number}" for kind in ("dozen", "column") for number in (1, 2, 3)),
    *(f"prison-{chance}" for chance in CHANCES),
    *("bets-open", "no-more-bets", "fault"),
)
"""The default wiring of a board, as docs/lamps.md gives it."""


def commands(page, containing):
    """The first block of commands or settings, in a page of the manual, that has this text."""
    return block((CHECKOUT / page).read_text(), containing)


def block(text, containing):
    blocks = re.findall(r"```\w*\n(.*?)```", text, re.DOTALL)
    return next(block for block in blocks if containing in block)


class Wheel:
    """A Cammegh wheel on an FTDI adapter. It plays on while its plug is out."""

    def __init__(self):
        self._wheel, self._lock = CammeghWheel(time.monotonic()), threading.Lock()
        self._cable, self._plugs = None, 0
        self._stopped = threading.Event()
        threading.Thread(target=self._talk, daemon=True).start()

    def _talk(self):
        while not self._stopped.wait(0.05):
            with self._lock, suppress(OSError):
                if (data := self._wheel.read(time.monotonic())) and self._cable:
                    self._cable.send(data)
                # QEMU stands still if what the guest writes is not taken.
                if self._cable:
                    self._wheel.write(self._cable.recv(65536), time.monotonic())

    def plug(self, machine, socket=1):
        self._plugs += 1
        name = f"wheel{self._plugs}"
        address = {"type": "unix", "data": {"path": str(machine.sockets / name)}}
        backend = {"type": "socket", "data": {"addr": address, "server": True, "wait": False}}
        machine.monitor("chardev-add", id=name, backend=backend)
        adapter = {"driver": "usb-serial", "serial": "FTWHEEL1", "port": str(socket)}
        machine.monitor("device_add", id=name, chardev=name, **adapter)
        self._drop()
        self._cable = machine.connect(name)
        self._cable.setblocking(False)

    def pull(self, machine):
        machine.monitor("device_del", id=f"wheel{self._plugs}")
        self._drop()

    def spin(self, pocket, track=3.0, slow=3.0):
        with self._lock:
            return self._wheel.spin(time.monotonic(), pocket, Pace(track, slow))

    def _drop(self):
        with self._lock:
            if self._cable:
                self._cable.close()
            self._cable = None

    def close(self):
        self._stopped.set()
        self._drop()


class TableMachine(Machine):
    """The roulette example: a wheel on USB, shift registers on SPI, and buttons."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.wheel = Wheel()

    def __exit__(self, *_):
        self.wheel.close()
        super().__exit__()

    def power_on(self, *options, **more):
        super().power_on(*options, **more)
        self.wheel.plug(self)

    def as_owner(self, script, folder="tapis"):
        """A command line for the user who installs the table, in a checkout."""
        return f"runuser --login pi --command {shlex.quote(f'set -e; cd {folder}; {script}')}"

    def tapis(self, arguments):
        return self.run(f"runuser --user pi -- tapis {arguments}")

    def status(self):
        return json.loads(self.tapis("status --json"))

    def history(self):
        return [json.loads(line) for line in self.tapis("history --json").splitlines()]

    def doctor(self, *, past=True):
        """What is not well, as a line of text for each part."""
        report = json.loads(self.attempt("runuser --user pi -- tapis doctor --json").output)
        found = {}
        for check in report["checks"]:
            if "on the same card" in check["detail"]:
                continue  # the machine has no second disk for backups
            if check["status"] in ("warn", "fail") and (past or not check["past"]):
                said = f"{check['status']}: {check['detail']} {check['fix']}"
                found[check["part"]] = f"{found.get(check['part'], '')}{said}"
        return found

    def log(self, unit="tapis"):
        return self.run(f"journalctl --boot --output=cat --unit={unit}")

    def outputs(self, prefix):
        """All that this boot has put out, on "spi" or on a pin such as "gpio 27"."""
        *whole, _ = self.pins.read_text().split("\n")
        return [line.split()[-1] for line in whole if line.startswith(f"{prefix} ")]

    def frames(self):
        """The lamps of each frame that the shift registers have latched."""
        bits = (int(frame, 16) for frame in self.outputs("spi"))
        return [{name for at, name in enumerate(LAMPS) if frame >> at & 1} for frame in bits]

    def lit(self):
        return (self.frames() or [set()])[-1]

    def wait_for(self, *lamps, without=()):
        until(lambda: set(lamps) <= (lit := self.lit()) and not lit & set(without), pause=0.02)
        return self.lit()

    def press(self, pin):
        drive = "/sys/module/pi/parameters/drive"
        self.run(f"echo {pin} 0 >{drive}; sleep 0.2; echo {pin} -1 >{drive}")

    def plug_keyboard(self, serial, socket=3):
        self.monitor("device_add", driver="usb-kbd", id=serial, serial=serial, port=str(socket))

    def wait_for_keyboard(self):
        until(lambda: self.status()["faults"] == [], pause=1)
        self.run("sleep 1.5")  # a keypad doubts the digits of its first second

    def type_keys(self, *keys):
        for key in keys:
            for down in (True, False):
                data = {"down": down, "key": {"type": "qcode", "data": key}}
                self.monitor("input-send-event", events=[{"type": "key", "data": data}])
                time.sleep(0.03)

    def console(self):
        """The text on the machine's first terminal."""
        return " ".join(self.run("cat /dev/vcs1").split())

    def play(self, pocket):
        """A coup on a table that is at rest. Returns what it lights."""
        until(lambda: self.lit() and not self.lit() & {"fault", "no-more-bets"})
        time.sleep(2)  # for the wheel to say that the bets are open
        spin = self.wheel.spin(pocket)
        self.wait_for("no-more-bets")
        lit = self.wait_for(pocket)
        time.sleep(max(spin.end - time.monotonic(), 0))
        return lit
