"""Datagrams to one host, from a loop that must wait neither for the network nor for a name."""

import socket
from threading import Event, Thread
from typing import Any

from hardware.errors import DeviceError

FIRST_LOOKUP_SECONDS = 1.0
RETRY_SECONDS = 2.0
RENEW_SECONDS = 60.0


class UdpSender:
    def __init__(self, host: str, port: int) -> None:
        self._host, self._port = host, port
        self._target: tuple[socket.AddressFamily, Any] | None = None
        self._looked_up, self._closed = Event(), Event()
        Thread(target=self._look_up, name="lookup", daemon=True).start()
        self._looked_up.wait(FIRST_LOOKUP_SECONDS)

    def send(self, packet: bytes) -> None:
        if self._target is None:
            raise DeviceError(f'{self._host} has no address. Check "host", and the network.')
        family, address = self._target
        try:
            with socket.socket(family, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as line:
                line.sendto(packet, address)
        except OSError as error:
            raise DeviceError(
                f"{self._host} cannot be reached ({error.strerror}). Check the network."
            ) from error

    def close(self) -> None:
        self._closed.set()

    def _look_up(self) -> None:
        while not self._closed.is_set():
            try:
                found = socket.getaddrinfo(self._host, self._port, type=socket.SOCK_DGRAM)
            except OSError:
                pause = RETRY_SECONDS
            else:
                family, *_, address = min(found)  # IPv4 first, since many receivers have no other
                self._target, pause = (family, address), RENEW_SECONDS
            self._looked_up.set()
            self._closed.wait(pause)
