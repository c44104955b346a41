"""Runs programs on the fake Pi of tests/fakepi, watches its outputs and drives its inputs."""

import os
import shutil
import struct
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pytest

SCRIPT = Path(__file__).parents[1] / "fakepi" / "fakepi"

_AVAILABLE = sys.platform == "linux" and bool(shutil.which("cc") and find_spec("lgpio"))
# lgpio has no wheel for Python 3.13. Anywhere else, CI must not pass by skipping these tests.
_REQUIRED = os.environ.get("CI") == "true" and sys.version_info < (3, 13)

needs_fakepi = pytest.mark.skipif(
    not _AVAILABLE and not _REQUIRED, reason="fakepi needs Linux, cc and lgpio"
)


class Output(NamedTuple):
    ns: int
    """By `time.monotonic_ns`."""
    device: str
    """Such as "spi0.0", "gpio22" or "sync"."""
    value: bytes | int | None
    """A frame, a level, or nothing."""


class FakePi:
    def __init__(self, folder, *, chip=0, spi=True):
        assert _AVAILABLE, "fakepi needs Linux, cc and lgpio"
        self.folder = Path(folder).absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.prefix = [
            *("env", "-u", "GPIOZERO_PIN_FACTORY"),
            f"FAKEPI_CHIP={chip}",
            f"FAKEPI_NO_SPI={'' if spi else 1}",
            str(SCRIPT),
            str(self.folder),
        ]
        """Goes before a command, which keeps the process's id and so gets its signals."""
        self._outputs = []
        self._offset = 0
        subprocess.run([*self.prefix, "true"], check=True)

    def run(self, *command, **options):
        """Run a command to its end, and capture its text."""
        options = {"capture_output": True, "text": True, "timeout": 60, **options}
        return subprocess.run([*self.prefix, *command], **options)

    def start(self, *command, **options):
        return subprocess.Popen([*self.prefix, *command], **options)

    def outputs(self):
        """Everything so far, oldest first. Only what is new is parsed."""
        with (self.folder / "outputs").open("rb") as file:
            file.seek(self._offset)
            whole, newline, _ = file.read().rpartition(b"\n")
        self._offset += len(whole + newline)
        self._outputs += map(_parse, whole.decode().splitlines())
        return self._outputs

    def frames(self):
        return [output.value for output in self.outputs() if output.device == "spi0.0"]

    def levels(self):
        """The last level of each output pin."""
        pins = (output for output in self.outputs() if output.device.startswith("gpio"))
        return {int(output.device.removeprefix("gpio")): output.value for output in pins}

    def wait_for(self, wanted, *, since=0, timeout=10):
        """The first output, from the index `since` on, for which `wanted(output)` is true."""
        deadline = time.monotonic() + timeout
        while time.monotonic() < deadline:
            fresh = self.outputs()[since:]
            if found := next(filter(wanted, fresh), None):
                return found
            since += len(fresh)
            time.sleep(0.001)
        raise TimeoutError(f"No such output in {timeout} s. The last were {self._outputs[-5:]}")

    def drive(self, pin, level, *, at=None, timeout=10):
        """Set an input's level, now or at a monotonic time. Waits until some input is claimed."""
        deadline = time.monotonic() + timeout
        while True:
            try:
                inputs = os.open(self.folder / "inputs", os.O_WRONLY | os.O_NONBLOCK)
                break
            except OSError:
                if time.monotonic() > deadline:
                    raise TimeoutError("The program has claimed no input") from None
                time.sleep(0.001)
        with os.fdopen(inputs, "w") as file:
            file.write(f"{pin} {level} {round((at or time.monotonic()) * 1e9)}\n")

    def plug_keyboard(self, name):
        """Returns the path by which programs know it."""
        (folder := self.folder / "input" / "by-id").mkdir(parents=True, exist_ok=True)
        os.mkfifo(folder / name)
        return f"/dev/input/by-id/{name}"

    def unplug_keyboard(self, name):
        (self.folder / "input" / "by-id" / name).unlink()

    def send_keys(self, name, events):
        """Each event is a type, a code and a value. Some program must have the keyboard open."""
        fifo = os.open(self.folder / "input" / "by-id" / name, os.O_WRONLY | os.O_NONBLOCK)
        with os.fdopen(fifo, "wb") as file:
            file.write(b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))

    def flag(self, name, on=True):
        """Set or clear a flag of the README, such as "busy-17" or "slow-disk"."""
        if on:
            (self.folder / name).touch()
        else:
            (self.folder / name).unlink(missing_ok=True)

    def write(self, name, text=""):
        """Make a file of the README, such as "sys/class/thermal/thermal_zone0/temp"."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{text}\n")
        return path

    def program(self, name, *lines):
        """Install a program that prints these lines."""
        self.write(f"bin/{name}", "\n".join(("#!/bin/sh", "cat <<END", *lines, "END"))).chmod(0o755)

    def loop_back(self, chips):
        """Wire MISO to the end of a chain of shift registers."""
        (self.folder / "chain").write_text(str(chips))


def _parse(line):
    ns, device, *value = line.split()
    if device.startswith("spi"):
        return Output(int(ns), device, bytes.fromhex("".join(value)))
    return Output(int(ns), device, int(value[0]) if value else None)
