"""A serial port in a loop that must never block. It reopens itself when it is lost."""

import errno
import os
import termios
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from selectors import EVENT_READ, BaseSelector

import serial

from hardware.errors import DeviceError
from hardware.relay import Relay
from hardware.settings import SerialSettings

_READ_SIZE = 4096
_BUSY = 'is in use by another program. Stop that program ("fuser" names it).'
_MISSING = 'is not there. Plug it in, or look for its name with "ls /dev/serial/by-id".'
_FORBIDDEN = 'may not be opened by this user. Run "sudo adduser $USER dialout" and log in again.'
_REASONS: dict[int | None, str] = {
    errno.ENOENT: _MISSING,
    errno.ENODEV: _MISSING,
    errno.ENXIO: _MISSING,
    errno.EACCES: _FORBIDDEN,
    errno.EPERM: _FORBIDDEN,
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}


def open_serial(settings: SerialSettings) -> serial.Serial:
    """Open a device or a URL, which can take seconds. Reads do not wait until `timeout` is set."""
    try:
        port = serial.serial_for_url(settings.port, settings.baud, timeout=0, exclusive=True)
    except Exception as error:  # by the URL: OSError, termios.error, ValueError, TypeError...
        raise DeviceError(f"{settings.port} {_why_not(settings, error)}") from error
    # An FTDI adapter would sit on bytes for 16 ms. Other ports refuse, or lack the method.
    with suppress(ValueError, AttributeError, NotImplementedError):
        port.set_low_latency_mode(True)
    return port


def _why_not(settings: SerialSettings, error: Exception) -> str:
    cause = error.__context__ or error
    detail = getattr(cause, "strerror", None) or cause
    if _is_url(settings):
        return f"cannot be reached ({detail}). Check the address, and the device server."
    if isinstance(cause, termios.error):
        return 'is not a serial port. Look for its name with "ls /dev/serial/by-id".'
    other = f'cannot be opened ({detail}). Check "port" and "baud".'
    return _REASONS.get(getattr(error, "errno", None), other)


def _is_url(settings: SerialSettings) -> bool:
    return "://" in settings.port


class Port:
    """Calls `on_link` with None when it opens and with the reason when it cannot, on each change.

    Everything is called on the loop's thread. The loop calls the `data` of each ready key.
    """

    _selector: BaseSelector

    def __init__(
        self,
        settings: SerialSettings,
        on_bytes: Callable[[bytes], None],
        on_link: Callable[[str | None], None],
    ) -> None:
        self._settings = settings
        self._on_bytes = on_bytes
        self._on_link = on_link
        self._line: serial.Serial | Relay | None = None
        self._said: str | None = ""

    @property
    def tried(self) -> bool:
        """Whether `on_link` has been called yet. For a URL, that is some time after `attach`."""
        return self._said != ""

    def attach(self, selector: BaseSelector) -> None:
        """Join the loop, and make a first attempt to open."""
        self._selector = selector
        self.check()

    def check(self) -> None:
        """Open the port if it is shut, and notice if it has gone. Call about twice a second."""
        if self._line is None:
            self._open()
        elif not isinstance(self._line, Relay) and not self._still_there(self._line):
            self._lose()

    def write(self, data: bytes) -> None:
        """Send a few bytes. They are dropped if the port cannot take them now."""
        if self._line is not None and self._said is None:
            # Reading will find any fault, so `on_link` is never called from inside a write.
            with suppress(OSError):
                os.write(self._line.fileno(), data)

    def close(self) -> None:
        line, self._line = self._line, None
        if line is None:
            return
        self._selector.unregister(line.fileno())
        if not isinstance(line, Relay):
            with suppress(OSError, termios.error):
                line.reset_output_buffer()  # or closing waits for it to drain
        with suppress(OSError):
            line.close()

    def _open(self) -> None:
        connect = partial(open_serial, self._settings)
        try:
            line = Relay(connect) if _is_url(self._settings) else connect()
        except DeviceError as problem:
            self._say(str(problem))
            return
        self._line = line
        self._selector.register(line.fileno(), EVENT_READ, lambda: self._read(line))
        if not isinstance(line, Relay):
            self._say(None)

    def _read(self, line: serial.Serial | Relay) -> None:
        if line is not self._line:
            return  # it was closed earlier in this turn of the loop
        try:
            data = os.read(line.fileno(), _READ_SIZE)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._lose(line.refusal if isinstance(line, Relay) else None)
            return
        if self._said is not None:
            data = data.removeprefix(Relay.GREETING)
            self._say(None)
        if data:
            self._on_bytes(data)

    def _still_there(self, line: serial.Serial) -> bool:
        """An adapter can be pulled out, or its name given to another, with no error at all."""
        try:
            return os.path.samestat(Path(self._settings.port).stat(), os.fstat(line.fileno()))
        except OSError:
            return False

    def _lose(self, reason: str | None = None) -> None:
        self.close()
        self._say(reason or f"{self._settings.port} was lost. Check its cable and its power.")

    def _say(self, reason: str | None) -> None:
        if reason != self._said:
            self._said = reason
            self._on_link(reason)
