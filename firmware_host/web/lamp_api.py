"""The lamp test over HTTP, for a manager."""

import asyncio
from contextlib import suppress
from functools import partial

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.client.lighting import Lighter, daemons_lamps
from firmware_host.coup.commands import Reply
from firmware_host.errors import Problem
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.lease import Lease

LIT_SECONDS = 3.0
"""A test that is not repeated ends, so a phone that goes to sleep leaves nothing lit."""


class Lit(Struct, frozen=True, forbid_unknown_fields=True):
    outputs: tuple[int, ...]


class LampApi:
    def __init__(self, file: ConfigFile, authentication: Authentication) -> None:
        self._file, self._authentication = file, authentication
        self._lighter = Lease[Lighter](LIT_SECONDS)

    def routes(self) -> list[Route]:
        return [Route("/api/lamps", self._wiring), Route("/api/lamps", self._put, methods=["PUT"])]

    async def _wiring(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        lamps = self._file.config.lamps
        return json_response({"outputs": lamps.wiring() if lamps else ()})

    async def _put(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        lit = await read_body(request, Lit)
        try:
            await asyncio.to_thread(self._light, lit.outputs)
        except Problem as problem:
            raise HTTPException(409, str(problem)) from None
        return json_response(Reply(True, "Lit."))

    def _light(self, outputs: tuple[int, ...]) -> None:
        connect = partial(daemons_lamps, self._file.config.state_dir)
        with suppress(Problem), self._lighter.use() as light:
            return light(outputs)
        self._lighter.end()  # it had ended, or the table may have restarted since
        with self._lighter.use(connect) as light:
            return light(outputs)
