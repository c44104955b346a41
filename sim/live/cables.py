"""Where a simulated device's bytes go: down a pty, or out of a real port."""

import os
import termios
import tty
from contextlib import suppress
from pathlib import Path

from serial import Serial

from firmware_host.errors import BadInput, Problem
from hardware.serial_port import open_serial
from sim.line import Line

_READ_SIZE = 4096
_BAUDS = {getattr(termios, f"B{baud}", None): baud for baud in Serial.BAUDRATES}


class Pty:
    """With a `link`, it comes back under the same name, as udev arranges for an adapter."""

    def __init__(self, link: Path | None = None) -> None:
        self.link = link
        self._ends: tuple[int, ...] = ()
        self.plug()

    def plug(self) -> None:
        self._ends = near, far = os.openpty()
        os.set_blocking(near, False)
        tty.setraw(far)
        self._device = os.ttyname(far)
        self.name = str(self.link or self._device)
        if self.link is None:
            return
        try:
            # A run that was killed leaves a link to a pty that has gone, or is now this one.
            if self._is_linked() or not self.link.exists():
                self.link.unlink(missing_ok=True)
            self.link.symlink_to(self._device)
        except OSError as error:
            self.close()
            raise BadInput(
                f"{self.link} cannot be made a link ({error.strerror}). "
                "Give a new name in a folder that you may write in."
            ) from error

    def close(self) -> None:
        if self.link and self._ends and self._is_linked():
            self.link.unlink()
        for end in self._ends:
            os.close(end)
        self._ends = ()

    def baud(self) -> int:
        """The speed that the far end has set, or 50 if that is not a standard one."""
        return _BAUDS.get(termios.tcgetattr(self._ends[1])[4], 50) if self._ends else 50

    def _is_linked(self) -> bool:
        return self.link is not None and os.path.realpath(self.link) == self._device

    def exchange(self, data: bytes) -> bytes:
        """Send, and return what has come. What nobody reads is lost, as on a real line."""
        if self._ends:
            with suppress(BlockingIOError):
                os.write(self._ends[0], data)
            with suppress(BlockingIOError):
                return os.read(self._ends[0], _READ_SIZE)
        return b""


class SerialPort:
    def __init__(self, port: str, baud: int) -> None:
        self.name = port
        self._port = open_serial(port, baud)

    def close(self) -> None:
        self._port.close()

    def set_baud(self, baud: int) -> None:
        try:
            self._port.baudrate = baud
        except (OSError, ValueError) as error:
            raise Problem(f"{self.name} cannot talk at {baud} baud ({error}).") from error

    def exchange(self, data: bytes) -> bytes:
        try:
            heard = self._port.read(_READ_SIZE)
            self._port.write(data)
        except OSError as error:
            raise Problem(f"{self.name} was lost ({error}). Check its cable.") from error
        return heard


Cable = Pty | SerialPort


def carry(line: Line, cable: Cable, now: float) -> None:
    line.write(cable.exchange(line.read(now)), now)
