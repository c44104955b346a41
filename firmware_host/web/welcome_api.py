"""The page at which a one-time code makes a manager."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.admin.actions import AdmitManager
from firmware_host.admin.allowed import Forbidden
from firmware_host.admin.first_manager import check_code, code_in_force
from firmware_host.client.kept_files import digest
from firmware_host.errors import BadInput
from firmware_host.web.admin import Admin
from firmware_host.web.authentication import Authentication, Credentials, Typed
from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.staff import Password, with_manager

WRONG_CODE_SECONDS = 1.0


class Claim(Credentials, frozen=True):
    code: Typed


def welcome_routes(file: ConfigFile, admin: Admin, authentication: Authentication) -> list[Route]:
    folder = file.config.state_dir
    one_at_a_time = asyncio.Lock()

    async def is_open(request: Request) -> Response:
        return json_response({"open": code_in_force(folder) is not None})

    async def claim(request: Request) -> Response:
        authentication.require_protection(request)
        asked = await read_body(request, Claim)
        async with one_at_a_time:
            try:
                check_code(folder, asked.code)
                password = await asyncio.to_thread(Password.of, asked.password)
                manager, before, after = with_manager(folder, asked.name, password)
            except Forbidden as wrong:
                await asyncio.sleep(WRONG_CODE_SECONDS)
                raise HTTPException(403, str(wrong)) from None
            except BadInput as mistake:
                raise HTTPException(422, str(mistake)) from None
            await admin.ask(AdmitManager(asked.code, after, digest(before)), manager.name)
        return await authentication.open_session(request, manager)

    return [
        authentication.staff_page("/welcome"),
        Route("/api/welcome", is_open),
        Route("/api/welcome", claim, methods=["POST"]),
    ]
