"""All that a driver asks of the Pi. The bench stands in for it, frame by frame."""

from collections.abc import Callable
from typing import NoReturn, Protocol

from hardware.errors import DeviceError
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

    def close(self) -> None:
        """Release every pin."""


class NoBoard:
    """For a table that claims no pin, and so may run on any computer."""

    label = ""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise DeviceError("The driver uses a pin or SPI that it does not claim. Tell its author.")

    spi = output = watch = _refuse

    def close(self) -> None:
        pass
