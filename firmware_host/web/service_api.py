"""What the service page reads: the doctor, past faults, timelines, and what the sensors hear."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from firmware_host.admin.actions import Examine
from firmware_host.admin.asking import has_helper
from firmware_host.books.gaming_day import local_zone
from firmware_host.client.access import find_daemon
from firmware_host.config import Config
from firmware_host.doctor import Report, examine_file
from firmware_host.errors import Problem
from firmware_host.journal.checking import LARGEST_NUMBER
from firmware_host.monitor.account import Monitor
from firmware_host.monitor.stories import coup_story, past_faults
from firmware_host.monitor.tap import open_tap
from firmware_host.replay.one_coup import recorded_moments
from firmware_host.web.admin import Admin
from firmware_host.web.apart import apart
from firmware_host.web.api import NOT_RUNNING
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import event, json_response, read_query
from firmware_host.web.broadcaster import Broadcaster
from firmware_host.web.config_file import ConfigFile

MOST_LISTENERS = 3
"""Each has the daemon send it every input, and runs the decoders again."""

FRAME_SECONDS = 0.25
MOST_LINES = 50


class Before(Struct, frozen=True, forbid_unknown_fields=True):
    before: Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)] = LARGEST_NUMBER


class ServiceApi:
    def __init__(
        self,
        file: ConfigFile,
        broadcaster: Broadcaster,
        admin: Admin,
        authentication: Authentication,
        certificate_trouble: str | None,
    ) -> None:
        self._file, self._broadcaster, self._admin = file, broadcaster, admin
        self._authentication, self._certificate_trouble = authentication, certificate_trouble
        self._examination: asyncio.Task[Report] | None = None
        self._replaying = asyncio.Lock()
        # Their threads are always busy, so they do not share those that carry commands.
        self._listeners, self._threads = 0, ThreadPoolExecutor(MOST_LISTENERS)

    def routes(self) -> list[Route]:
        return [
            self._authentication.staff_page("/mend"),
            Route("/api/service", self._condition),
            Route("/api/doctor", self._doctor),
            Route("/api/faults", self._faults),
            Route("/api/sensors", self._sensors),
            Route("/api/coups/{number:int}/timeline", self._timeline),
            Route("/api/coups/{number:int}/recording", self._recording),
        ]

    async def examine(self) -> Report:
        """All who ask meanwhile share one examination. Two would find each other on the ports."""
        if self._examination is None or self._examination.done():
            self._examination = asyncio.create_task(self._examine())
        return await asyncio.shield(self._examination)

    async def _examine(self) -> Report:
        if has_helper():
            return msgspec.convert(await self._admin.ask(Examine(), None), Report)
        return await apart(examine_file, self._file.path)

    async def _doctor(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        return json_response(await self.examine())

    async def _condition(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        status = self._broadcaster.update.status
        return json_response(
            {
                "table": status.table if status else self._file.config.table.name,
                "phase": status and status.phase,
                "mistake": self._file.mistake,
                "certificate": self._certificate_trouble,
                "installed": has_helper(),
                "time": time.time(),
                "zone": local_zone(),
                "clock": status and status.clock,
            }
        )

    async def _faults(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        before = read_query(request, Before).before
        return json_response(await asyncio.to_thread(past_faults, self._file.config, before))

    async def _timeline(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        config, number = self._file.config, request.path_params["number"]
        try:
            return json_response(await asyncio.to_thread(coup_story, config, number))
        except Problem as problem:
            raise HTTPException(422, str(problem)) from None

    async def _recording(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        folder, number = self._file.config.state_dir, request.path_params["number"]
        async with self._replaying:
            return json_response(await apart(recorded_moments, self._file.path, folder, number))

    async def _sensors(self, request: Request) -> Response:
        member = await self._authentication.require_manager(request)
        if self._broadcaster.update.status is None:
            raise HTTPException(503, NOT_RUNNING)

        async def events() -> AsyncIterator[bytes]:
            if self._listeners >= MOST_LISTENERS:
                yield event("crowded", MOST_LISTENERS)
                return
            self._listeners += 1
            frames = _frames(self._file.config)
            in_thread = partial(asyncio.get_running_loop().run_in_executor, self._threads)
            try:
                with suppress(Problem):  # the staff file cannot be read
                    while self._authentication.still_signed_in(request, member):
                        if not (frame := await in_thread(next, frames, b"")):
                            break
                        yield frame
            finally:
                self._listeners -= 1  # the frames close when their thread lets go of them

        return StreamingResponse(events(), 200, {"X-Accel-Buffering": "no"}, "text/event-stream")


def _frames(config: Config) -> Iterator[bytes]:
    """Until the table stops. It only listens to the daemon, and so opens no port."""
    with suppress(Problem):
        if not (running := find_daemon(config.state_dir)):
            return
        connected = running.config.connected_devices()
        drivers = running.config.input_devices().items()
        devices = [name for name, driver in drivers if name in connected or driver.inputs()]
        with open_tap(config, running) as tap:
            monitor = Monitor(tap, running=True)
            while True:
                heard: list[tuple[str, str, bool]] = []
                until = time.monotonic() + FRAME_SECONDS
                while time.monotonic() < until:
                    heard += monitor.events()
                lines = [{"part": part, "text": text, "raw": raw} for part, text, raw in heard]
                # An optical sensor's edges must not push out the number that they gave.
                raw_lines = [line for line in lines if line["raw"]][-MOST_LINES:]
                readings = [line for line in lines if not line["raw"]][-MOST_LINES:]
                frame = {"state": monitor.state(), "lines": raw_lines + readings}
                yield event("heard", frame | {"devices": devices})
