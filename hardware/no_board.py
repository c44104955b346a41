"""A computer with no pins, for a table that claims none."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from typing import NoReturn

from hardware.errors import DeviceError
from hardware.udp import UdpSender


class NoBoard:
    label = ""

    def __init__(self) -> None:
        self._claimed = ExitStack()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise DeviceError("The driver uses a pin or SPI that it does not claim. Tell its author.")

    spi = output = watch = _refuse

    def udp(self, host: str, port: int) -> Callable[[bytes], None]:
        return self._claimed.enter_context(closing(UdpSender(host, port))).send

    def close(self) -> None:
        self._claimed.close()
