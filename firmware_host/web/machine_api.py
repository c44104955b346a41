"""The table's machine over HTTP, for a manager: its power, clock, backup stick and Wi-Fi."""

import asyncio
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.admin import actions, wifi
from firmware_host.admin.actions import AnyAction
from firmware_host.admin.asking import has_helper
from firmware_host.admin.invitation import wifi_qr
from firmware_host.config.passwords import is_loopback
from firmware_host.web.admin import Admin
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.staff import Member


def machine_routes(admin: Admin, authentication: Authentication, port: int) -> list[Route]:
    def route(
        method: str,
        path: str,
        kind: type[AnyAction],
        ask: Callable[[AnyAction, str], Awaitable[Any]] = admin.ask,
    ) -> Route:
        """The request's body holds the action's fields."""

        async def endpoint(request: Request) -> Response:
            manager = await authentication.require_manager(request)
            action = await read_body(request, kind, if_empty=b"{}")
            result = await ask(action, manager.name)
            return json_response({"ok": True} if result is None else result)

        return Route(path, endpoint, methods=[method])

    async def and_catch_up(action: AnyAction, by: str) -> Any:
        result = await admin.ask(action, by)
        time.tzset()  # the zone may have changed
        await admin.catch_up()
        return result

    async def show_wifi(action: AnyAction, by: str) -> Any:
        return await with_qr(action, by) if has_helper() else {"available": False}

    async def with_qr(action: AnyAction, by: str) -> Any:
        """The code comes with the answer, since a new password cuts the page off."""
        status = await admin.ask(action, by)
        rows = wifi_qr(status["ssid"], status["password"]).matrix
        address = f"https://{socket.gethostname()}.local:{port}/wifi"
        return status | {"qr": ["".join(map(str, row)) for row in rows], "address": address}

    authentication.on_manager = _TrialEnder(admin)
    return [
        authentication.staff_page("/wifi"),
        route("POST", "/api/restart", actions.Restart, and_catch_up),
        route("POST", "/api/archive", actions.Archive, and_catch_up),
        route("POST", "/api/reboot", actions.Reboot),
        route("POST", "/api/shutdown", actions.ShutDown),
        route("POST", "/api/clock", actions.SetClock, and_catch_up),
        route("GET", "/api/sticks", actions.FindSticks),
        route("POST", "/api/sticks", actions.UseStick, admin.save),
        route("GET", "/api/wifi", actions.ShowWifi, show_wifi),
        route("PATCH", "/api/wifi", actions.SwitchWifi, with_qr),
        route("POST", "/api/wifi/password", actions.RenewWifiPassword, with_qr),
        route("POST", "/api/wifi/join", actions.JoinWifi),
        route("POST", "/api/wifi/keep", actions.KeepWifi),
    ]


class _TrialEnder:
    """A change of Wi-Fi is kept as soon as a manager reaches the table over a network again."""

    def __init__(self, admin: Admin) -> None:
        self._admin, self._asking = admin, asyncio.Lock()

    async def __call__(self, request: Request, manager: Member) -> None:
        if has_helper() and request.client and not is_loopback(request.client.host):
            async with self._asking:
                if wifi.flag("on-trial").exists():
                    with suppress(HTTPException):
                        await self._admin.ask(actions.KeepWifi(), manager.name)
