"""All that a driver asks of the Pi. The bench stands in for it, frame by frame."""

from collections.abc import Callable
from typing import Protocol

from hardware.settings import InputPin

Transfer = Callable[[bytes], bytes]
"""Sends one SPI frame, and returns what came back on MISO."""

Switch = Callable[[bool], None]
"""Turns an output on or off."""

OnEdge = Callable[[int, int, float], None]
"""Hears a pin, its electrical level and the kernel's monotonic time, on any thread."""


class Board(Protocol):
    """Whatever goes wrong, here or in the callables returned, is raised as a `DeviceError`."""

    label: str
    """Which GPIO chip this is."""

    def spi(self, rate: int) -> Transfer:
        """Claim SPI0, with CE0 as its select line."""

    def output(self, pin: int, *, active_high: bool = True) -> Switch:
        """Claim an output, which starts off."""

    def watch(self, sensor: InputPin, on_edge: OnEdge) -> int:
        """Claim an input, and return its present level."""

    def udp(self, host: str, port: int) -> Callable[[bytes], object]:
        """A way to send datagrams that never waits. A simulated table's go nowhere."""

    def close(self) -> None:
        """Release every pin."""
