"""Makes a port that can block, such as one across a network, look like one that cannot."""

import socket
from collections.abc import Callable
from contextlib import closing, suppress
from select import select
from threading import Thread

import serial

from hardware.errors import DeviceError

_READ_SIZE = 4096
_POLL_SECONDS = 0.05

# A device server that loses power says nothing. With these, it is missed within five seconds.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 2, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}


class Relay:
    """One connection, served by a thread through a pair of sockets, which is its bounded queue.

    The near end reads `GREETING` once the port is open, then its bytes, then the end of the file.
    """

    GREETING = b"+"

    def __init__(self, connect: Callable[[], serial.Serial]) -> None:
        self.refusal: str | None = None
        """Why the port did not open."""
        self._near, self._far = socket.socketpair()
        self._near.setblocking(False)
        Thread(target=self._serve, args=(connect,), name="port", daemon=True).start()

    def fileno(self) -> int:
        return self._near.fileno()

    def close(self) -> None:
        """The thread sees this, and closes the port in its own time."""
        self._near.close()

    def _serve(self, connect: Callable[[], serial.Serial]) -> None:
        with self._far:
            try:
                port = connect()
            except DeviceError as problem:
                self.refusal = str(problem)
                return
            # The far end is closed first, since closing a port can sleep.
            with suppress(OSError), closing(port), self._far:
                self._far.sendall(self.GREETING)
                self._carry(port)

    def _carry(self, port: serial.Serial) -> None:
        if connection := getattr(port, "_socket", None):
            _keep_alive(connection)
        try:
            sources, wait = [self._far.fileno(), port.fileno()], None
        except OSError:  # it has no descriptor, so the waiting is done in `read`
            sources, wait = [self._far.fileno()], 0
            port.timeout = _POLL_SECONDS
        while True:
            ready, _, _ = select(sources, [], [], wait)
            if self._far.fileno() in ready:
                if not (request := self._far.recv(_READ_SIZE)):
                    return
                port.write(request)
            if data := port.read(_READ_SIZE if wait is None else port.in_waiting or 1):
                self._far.sendall(data)


def _keep_alive(connection: socket.socket) -> None:
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for name, value in _KEEP_ALIVE.items():
        if hasattr(socket, name):
            connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
