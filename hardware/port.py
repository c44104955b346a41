"""A driver's connection, in a loop that must never block. It is reopened when it is lost."""

import socket
from collections.abc import Callable
from contextlib import closing, suppress
from select import select
from selectors import EVENT_READ, BaseSelector
from threading import Thread
from time import monotonic

from hardware.driver import Connection, InputDriver, Site
from hardware.errors import explain_failure

READ_SIZE = 4096
CHECK_SECONDS = 0.5
OPEN_SECONDS = 6.0
"""Nothing waits longer than this for a port to open."""

_OPENED = b"+"


class Port:
    """Calls `on_link` with None when it opens and with the reason when it cannot, on each change.

    Everything is called on the loop's thread. The loop calls the `data` of each ready key.
    """

    def __init__(
        self,
        driver: InputDriver,
        selector: BaseSelector,
        on_bytes: Callable[[bytes], None],
        on_link: Callable[[str | None], None],
        site: Site | None = None,
    ) -> None:
        self._driver, self._selector, self._site = driver, selector, site
        self._on_bytes, self._on_link = on_bytes, on_link
        self._reported: str | None = ""
        self._open()

    @property
    def tried(self) -> bool:
        """Whether `on_link` has been called yet, or the port has been waited for long enough."""
        return self._reported != "" or monotonic() > self._began + OPEN_SECONDS

    def wait(self, until: float) -> None:
        """Give the first attempt to open so long. It blocks, so it is for before the loop runs."""
        if select([self._relay.near], [], [], max(until - monotonic(), 0))[0]:
            self._read()

    def check(self) -> None:
        """Open it again if it is shut. Call about twice a second."""
        if not self._attached and not self._relay.is_alive():
            self._open()
        elif self._reported == "" and monotonic() > self._began + self._driver.open_seconds:
            self._report(f"{self._driver.address()} is slow to open. Unplug it, and plug it in.")

    def write(self, data: bytes) -> None:
        """Send a few bytes. They are dropped if the port cannot take them now."""
        if self._reported is None:
            with suppress(OSError):  # reading will find any fault
                self._relay.near.send(data)

    def close(self) -> None:
        """Close the port for good, and wait a moment for the device to be free for others."""
        self._detach()
        if self._reported is None:
            self._relay.join(1)

    def _open(self) -> None:
        self._relay = _Relay(self._driver, self._site)
        self._began, self._attached = monotonic(), True
        self._selector.register(self._relay.near, EVENT_READ, self._read)
        self._relay.start()

    def _detach(self) -> None:
        if self._attached:
            self._attached = False
            self._selector.unregister(self._relay.near)
            self._relay.near.close()

    def _read(self) -> None:
        if not self._attached:
            return  # it was closed earlier in this turn of the loop
        data = b""
        with suppress(ConnectionError):
            data = self._relay.near.recv(READ_SIZE)
        if not data:
            self._detach()
            self._report(self._relay.failure)
            return
        if self._reported is not None:
            data = data.removeprefix(_OPENED)
            self._report(None)
        if data:
            self._on_bytes(data)

    def _report(self, reason: str | None) -> None:
        if reason != self._reported:
            self._reported = reason
            self._on_link(reason)


class _Relay(Thread):
    """Serves one connection through a pair of sockets, which is its bounded queue.

    `near` reads `_OPENED`, then the device's bytes, then the end of the file. Closing it ends this.
    """

    def __init__(self, driver: InputDriver, site: Site | None) -> None:
        super().__init__(name="port", daemon=True)
        self._driver, self._site = driver, site
        self.failure = f"{driver.address()} was lost. Check its cable and its power."
        self.near, self._far = socket.socketpair()
        self.near.setblocking(False)

    def run(self) -> None:
        with self._far:
            try:
                driver = self._driver
                connection = driver.connect_at(self._site) if self._site else driver.connect()
            except Exception as error:
                self.failure = explain_failure(self._driver.driver, error)
                return
            # The socket is closed first, since closing a device can sleep.
            with suppress(Exception), closing(connection), self._far:
                try:
                    self._carry(connection)
                except Exception as error:
                    if not isinstance(error, OSError):  # which is how a lost device shows
                        self.failure = explain_failure(self._driver.driver, error)

    def _carry(self, connection: Connection) -> None:
        far, device = self._far.fileno(), connection.fileno()
        sources = [far] if device is None else [far, device]
        wait = 0.0 if device is None else CHECK_SECONDS
        self._far.sendall(_OPENED)
        checked = monotonic()
        while True:
            ready, _, _ = select(sources, [], [], wait)
            if far in ready:
                if not (request := self._far.recv(READ_SIZE)):
                    return
                connection.write(request)
            if (device is None or device in ready) and (data := connection.read()):
                self._far.sendall(data)
            if monotonic() - checked >= CHECK_SECONDS:
                checked = monotonic()
                connection.check()
