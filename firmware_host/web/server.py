"""Listens, and runs the application until it is stopped."""

import asyncio
import logging
import signal
import socket
import ssl
import sys
from functools import partial
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from firmware_host.config.services import WebSettings
from firmware_host.daemon.notify import notify
from firmware_host.errors import Problem
from firmware_host.web.accepting import Acceptor
from firmware_host.web.app import application
from firmware_host.web.broadcaster import Broadcaster
from firmware_host.web.certificates import context_for
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.subscriber import updates

STALLED_MS = 10_000
SHUTDOWN_SECONDS = 0.2

log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    def __init__(
        self, app: ASGIApp, web: WebSettings, folder: Path, tls: ssl.SSLContext | None = None
    ) -> None:
        self._web, self._tls = web, tls or context_for(web, folder)[0]
        super().__init__(_settings(app))

    def serve_until_stopped(self, announcement: str) -> None:
        """The announcement is logged, with the server's address in place of {0}."""
        web = self._web
        with _listen(web) as listener:
            # Once it has stopped, uvicorn raises the signal again, for whoever had it before.
            for stop in signal.SIGINT, signal.SIGTERM:
                signal.signal(stop, self.handle_exit)
            host = f"[{web.listen}]" if ":" in web.listen else web.listen
            address = f"{'https' if web.cert_file else 'http'}://{host}:{listener.getsockname()[1]}"
            log.info("%s", announcement.format(address))
            self._listener = listener
            self.run([])  # it is given no socket, since an `Acceptor` hands it each connection

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        protocol = partial(H11Protocol, self.config, self.server_state, self.lifespan.state)
        acceptor = Acceptor(protocol, self._tls, plain=not self._web.cert_file)
        self._accepting = asyncio.create_task(acceptor.run(self._listener))
        notify("READY=1")

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Left to itself, uvicorn would wait for the screens to hang up, which they never do."""
        self._accepting.cancel()
        asyncio.get_running_loop().call_later(SHUTDOWN_SECONDS, self._abort_connections)
        await super().shutdown(sockets)

    def _abort_connections(self) -> None:
        for connection in [*self.server_state.connections]:
            connection.transport.abort()


class TableServer(Server):
    def __init__(self, file: ConfigFile) -> None:
        self._table, self._broadcaster = file.config, Broadcaster()
        web, folder = self._table.web, self._table.state_dir
        tls, trouble = context_for(web, folder)
        super().__init__(application(file, self._broadcaster, trouble), web, folder, tls)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._broadcaster.follow(updates(self._table.state_dir))
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._broadcaster.close()
        await super().shutdown(sockets)


def serve(config_path: Path, port: int | None) -> None:
    server = TableServer(ConfigFile(config_path, port))
    server.serve_until_stopped("the billboard is at {0}/ and the console at {0}/console")


def _settings(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        # Anyone could write another's address in a header, and so guess passwords without limit.
        proxy_headers=False,
    )


def _listen(web: WebSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in web.listen else socket.AF_INET
    try:
        listener = socket.create_server((web.listen, web.port), family=family, backlog=2048)
    except OSError as error:
        raise Problem(
            f"Cannot listen on {web.listen}, port {web.port}: {error.strerror}. Choose another "
            "port with --port, or check that listen in [web] is an address of this machine."
        ) from error
    # An event must not wait for the one before it to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # A screen that takes nothing is cut off, and starts again from the present.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_MS)
    return listener
