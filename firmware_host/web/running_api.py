"""What the page Run needs besides the settings: a logo, and a new event."""

import asyncio
from pathlib import Path

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.admin.actions import Archive, ChangeSettings, SetLogo
from firmware_host.admin.asking import ask
from firmware_host.admin.editing import Patch, patched
from firmware_host.admin.logo import UNKNOWN, suffix_of
from firmware_host.config import load_config
from firmware_host.config.screens import LARGEST_FILE
from firmware_host.errors import Problem
from firmware_host.web.admin import Admin
from firmware_host.web.apart import apart
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, read_body, read_bytes
from firmware_host.web.config_file import ConfigFile


class NewEvent(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    clear: bool = True
    """Take the last client's logo and message off the screens."""

    def patch(self) -> Patch:
        cleared = {"screens": {"logo": None, "message": None}} if self.clear else {}
        return {"table": {"name": self.name}, **cleared}


def running_routes(file: ConfigFile, admin: Admin, authentication: Authentication) -> list[Route]:
    one_at_a_time = asyncio.Lock()

    async def set_logo(request: Request) -> Response:
        manager = await authentication.require_manager(request)
        content = await read_bytes(request, LARGEST_FILE)
        if not suffix_of(content):
            raise HTTPException(415, UNKNOWN)
        async with one_at_a_time:  # each upload deletes the one before
            return json_response(await admin.save(SetLogo(content), manager.name))

    async def begin_event(request: Request) -> Response:
        manager = await authentication.require_manager(request)
        event = await read_body(request, NewEvent)
        async with one_at_a_time:
            try:
                archive = await apart(_archive, file.path, event.patch(), manager.name)
            except Problem as problem:
                raise HTTPException(409, str(problem)) from None
            await admin.save(ChangeSettings(event.patch()), manager.name)
        return json_response({"ok": True, "archive": archive})

    return [
        authentication.staff_page("/run"),
        Route("/api/logo", set_logo, methods=["PUT"]),
        Route("/api/event", begin_event, methods=["POST"]),
    ]


def _archive(path: Path, patch: Patch, by: str) -> str:
    """The next event's settings are tried first, so that a refusal leaves the last one in place."""
    load_config(path, patched(path.read_bytes(), patch))
    return str(ask(path, Archive("New event"), by)["file"])
