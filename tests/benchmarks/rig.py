"""What the benchmarks of the real daemon share."""

import statistics
import time
from pathlib import Path

from tests.support import wire
from tests.support.daemon import WHEEL, RunningTable
from tests.support.fakepi import FakePi

PINS = """
[lamps]
driver = "shift-register"
boards = 2
enable_pin = 22
heartbeat_pin = 27
[buttons]
no-more-bets = 23
next = 24
"""
QUIET = 0.015
"""Between lines, so that each finds the program at rest, as it would at two lines a second."""


def table_in(folder):
    """The example roulette table, on a fake Pi, not yet started."""
    return RunningTable(folder, more=WHEEL + PINS, pi=FakePi(folder / "pi"))


class Stopwatch:
    """Spins a wheel, and times two of its lines from their last byte to the frame that follows."""

    def __init__(self, cable, pi):
        self.cable, self.pi = cable, pi
        self.closing, self.result = [], []

    def spin(self):
        counter, number = len(self.result) % 256 + 1, str(len(self.result) % 36 + 1)
        self._send("".join(wire.launch(counter)))
        self.closing.append(self._time(wire.line(4, counter)))
        self._send(f"{number:>2}\r\n")
        self.result.append(self._time(wire.line(5, counter, number)))

    def _send(self, text):
        self.cable.send(text)
        time.sleep(QUIET)

    def _time(self, line):
        outputs = self.pi.outputs()
        before = next(output.value for output in reversed(outputs) if output.device == "spi0.0")
        mark, data = len(outputs), line.encode()
        sent = time.monotonic_ns()
        self._send(data)
        frame = self.pi.wait_for(
            lambda output: output.device == "spi0.0" and output.value != before, since=mark
        )
        return (frame.ns - sent) / 1e6


def median_and_99th(samples):
    return statistics.median(samples), statistics.quantiles(samples, n=100)[98]


def resident_mib(pid):
    pages = Path(f"/proc/{pid}/statm").read_text().split()[1]
    return int(pages) * 4096 / 2**20


def show(measure, figure, met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"{measure:<52}{figure:<54}{verdict}", flush=True)
