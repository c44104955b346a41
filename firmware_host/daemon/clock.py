"""Tells the controller of the wall clock: its time, its zone, and whether to believe it."""

import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from firmware_host.books.gaming_day import local_zone, wall_of
from firmware_host.controller.inputs import Clock
from firmware_host.controller.state import State
from firmware_host.daemon.call_queue import CallQueue

STEP = 0.1
SET_STEP = 5.0
"""Seconds. A running clock jumps so far only when it is set, and it is trusted from then on."""
SLACK = 60.0

CLOCKS = Path("/sys/class/rtc")
FLAT_MICROVOLTS = 1_300_000
"""Far below any 3 V cell that still holds a charge."""


def local_clock(t: float, wall: float) -> Clock:
    time.tzset()  # the zone may have been changed
    return Clock(t, wall, local_zone(), time.localtime(wall).tm_gmtoff)


def keeps_time(clock: Path) -> bool:
    """A Pi 5's clock is there with or without a battery. Its driver gives the battery's voltage."""
    try:
        return int((clock / "battery_voltage").read_text()) >= FLAT_MICROVOLTS
    except OSError:
        return True


def has_network_time() -> bool:
    with suppress(OSError, subprocess.SubprocessError):
        answer = subprocess.run(
            ("timedatectl", "show"), capture_output=True, check=True, timeout=10
        )
        return b"NTPSynchronized=yes" in answer.stdout
    return False


class ClockWatch:
    def __init__(
        self, calls: CallQueue, feed: Callable[[Clock], None], *, sure: bool = False
    ) -> None:
        """`sure` says that the clock was vouched for before a restart within this process."""
        self._calls, self._feed = calls, feed
        self._doubted: bool | None = False if sure else None

    @property
    def is_sure(self) -> bool:
        return self._doubted is False

    def check(self, state: State) -> None:
        """Report the clock at first, and then whenever it has changed."""
        clock = local_clock(time.monotonic(), time.time())
        moved = abs(clock.wall - clock.t - state.epoch)
        if self._doubted is None:
            last = state.table.last
            is_behind = last is not None and wall_of(last.time) > clock.wall + SLACK
            self._doubted = is_behind or not any(map(keeps_time, CLOCKS.glob("rtc*")))
        elif moved > SET_STEP:
            self._doubted = False
        known = state.clock.zone, state.clock.offset, state.clock.trust != "sure"
        if moved > STEP or known != (clock.zone, clock.offset, self._doubted):
            self._feed(replace(clock, doubted=self._doubted))
            if self._doubted:
                self._calls.in_background(has_network_time, self._on_network_time, lambda _: None)

    def _on_network_time(self, has_it: bool) -> None:
        if has_it:
            self._doubted = False
            self._feed(local_clock(time.monotonic(), time.time()))
