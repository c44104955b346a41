"""The zip files that a manager can download: a bundle, a backup, and past events' archives."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from firmware_host.admin.running_table import config_in_use
from firmware_host.backup import archiving
from firmware_host.backup.making import back_up
from firmware_host.bundle.packing import USUAL_MEGABYTES, make_bundle
from firmware_host.daemon.recorder import RESERVE
from firmware_host.doctor import Report, config_to_examine
from firmware_host.errors import Problem
from firmware_host.files.scratch import scratch_folder
from firmware_host.journal.format import FILE_NAME, size_of
from firmware_host.web.apart import apart
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, saved_as
from firmware_host.web.config_file import ConfigFile

SCRATCH = Path(os.environ.get("TMPDIR", "/var/tmp"))
"""Not /tmp, which may be in a Pi's small memory."""

_CHUNK = 1 << 18


class Downloads:
    def __init__(
        self,
        file: ConfigFile,
        authentication: Authentication,
        examine: Callable[[], Awaitable[Report]],
    ) -> None:
        self._file, self._authentication, self._examine = file, authentication, examine
        self._one_at_a_time = asyncio.Lock()

    def routes(self) -> list[Route]:
        return [
            Route("/api/bundle", self._bundle),
            Route("/api/backup", self._backup),
            Route("/api/archives", self._archives),
            Route("/api/archives/{name}", self._archive),
        ]

    async def _bundle(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        return await self._made(_bundle_in, await self._examine())

    async def _backup(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        return await self._made(_backup_in)

    async def _made(self, make: Callable[..., Path], *more: object) -> Response:
        async with self._one_at_a_time:
            try:
                with scratch_folder(SCRATCH) as folder:
                    return _attachment(await apart(make, folder, self._file.path, *more))
            except OSError as error:
                raise Problem(f"{SCRATCH} cannot be written ({error.strerror}).") from error

    async def _archives(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        found = ({"name": path.name, "bytes": path.stat().st_size} for path in self._archived())
        return json_response(list(found))

    async def _archive(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        for path in self._archived():
            if path.name == request.path_params["name"]:
                return _attachment(path)
        raise HTTPException(404, "The table has no such archive.")

    def _archived(self) -> list[Path]:
        """The latest first."""
        found = (self._file.config.state_dir / archiving.FOLDER_NAME).glob("*.zip")
        return sorted((path for path in found if os.access(path, os.R_OK)), reverse=True)


def _bundle_in(folder: Path, config_path: Path, report: Report) -> Path:
    _require_room(folder, USUAL_MEGABYTES << 18)  # recordings shrink to well under a quarter
    return make_bundle(config_to_examine(config_path)[0], lambda: report, folder)[0]


def _backup_in(folder: Path, config_path: Path) -> Path:
    config = config_in_use(config_path)
    _require_room(folder, size_of(config.state_dir / FILE_NAME) * 3 // 2)
    return back_up(config, config_path, folder)[0]


def _require_room(folder: Path, size: int) -> None:
    """The folder is probably on the journal's disk, and on a full one no result can be lit."""
    if shutil.disk_usage(folder).free < size + RESERVE:
        raise Problem(f"The table's disk has too little room. Free {(size + RESERVE) >> 20} MiB.")


def _attachment(path: Path) -> Response:
    """The file is opened at once, so it may be deleted before it has been sent."""
    headers = saved_as(path.name) | {"Content-Length": str(path.stat().st_size)}
    file = path.open("rb")

    def chunks() -> Iterator[bytes]:
        with file:
            while chunk := file.read(_CHUNK):
                yield chunk

    return StreamingResponse(chunks(), 200, headers, "application/zip")
