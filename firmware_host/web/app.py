"""Every route. Their paths may never change."""

import logging
from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp

from firmware_host.config.screens import ScreenSettings
from firmware_host.config.services import WebSettings
from firmware_host.errors import Problem
from firmware_host.web.admin import Admin
from firmware_host.web.api import Api
from firmware_host.web.appearance import appearance_routes, page_route
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import error_response
from firmware_host.web.broadcaster import Broadcaster
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.downloads import Downloads
from firmware_host.web.journal_api import JournalApi
from firmware_host.web.lamp_api import LampApi
from firmware_host.web.machine_api import machine_routes
from firmware_host.web.middleware import SecurityMiddleware
from firmware_host.web.pictures_api import PicturesApi
from firmware_host.web.running_api import running_routes
from firmware_host.web.service_api import ServiceApi
from firmware_host.web.sessions import Sessions
from firmware_host.web.settings_api import settings_routes
from firmware_host.web.setup_api import SetupApi
from firmware_host.web.staff_api import StaffApi
from firmware_host.web.welcome_api import welcome_routes

log = logging.getLogger(__name__)


class _BoundedInteger(IntegerConvertor):
    regex = "[0-9]{1,100}"  # int() raises an error for thousands of digits


register_url_convertor("int", _BoundedInteger())


def application(
    file: ConfigFile, broadcaster: Broadcaster, certificate_trouble: str | None = None
) -> ASGIApp:
    config, admin = file.config, Admin(file, broadcaster)
    authentication = Authentication(Sessions(config.state_dir), config.web)
    api = Api(config, broadcaster, authentication)
    journal = JournalApi(file, broadcaster, authentication)
    staff = StaffApi(config.state_dir, authentication)
    service = ServiceApi(file, broadcaster, admin, authentication, certificate_trouble)

    def screens() -> ScreenSettings:
        status = broadcaster.update.status
        return (status and status.screens) or file.config.screens

    routes = [
        page_route("/", "billboard.html"),
        authentication.staff_page("/console", "console.html"),
        *appearance_routes(screens),
        Route("/metrics", api.metrics),
        Route("/api/status", api.status),
        Route("/api/events", api.events),
        Route("/api/staff/events", api.staff_events),
        Route("/api/commands", api.commands),
        Route("/api/commands", api.command, methods=["POST"]),
        Route("/api/payouts", journal.payouts, methods=["POST"]),
        Route("/api/coups", journal.coups),
        Route("/api/coups/{number:int}", journal.coup),
        Route("/api/coups/{number:int}/bets", journal.bets),
        Route("/api/coups.csv", journal.coups_csv),
        Route("/api/days", journal.days),
        Route("/api/report", journal.report),
        Route("/api/report.csv", journal.report_csv),
        Route("/api/staff", staff.names),
        Route("/api/staff", staff.add, methods=["POST"]),
        Route("/api/staff", staff.set_password, methods=["PATCH"]),
        Route("/api/staff", staff.remove, methods=["DELETE"]),
        *settings_routes(file, admin, authentication),
        *running_routes(file, admin, authentication),
        *service.routes(),
        *PicturesApi(file, authentication).routes(),
        *LampApi(file, authentication).routes(),
        *Downloads(file, authentication, service.examine).routes(),
        *SetupApi(file, admin, authentication).routes(),
        *machine_routes(admin, authentication, config.web.port),
        *welcome_routes(file, admin, authentication),
        *session_routes(authentication),
    ]
    return application_of(routes, config.web)


def session_routes(authentication: Authentication) -> list[Route]:
    return [
        Route("/api/session", authentication.current),
        Route("/api/session", authentication.sign_in, methods=["POST"]),
        Route("/api/session", authentication.sign_out, methods=["DELETE"]),
    ]


def application_of(routes: Sequence[BaseRoute], web: WebSettings) -> ASGIApp:
    app = Starlette(
        routes=routes, exception_handlers={HTTPException: _on_http_error, Problem: _on_problem}
    )
    return SecurityMiddleware(app, (web.listen, *web.hosts))


async def _on_http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = dict(error.headers or {})
    # Some scripts wait to be asked for a password. A browser, which gives its origin with every
    # POST, is never asked: it would put up a box of its own, and could not be signed out again.
    if error.status_code == 401 and request.method == "POST" and "origin" not in request.headers:
        headers["WWW-Authenticate"] = 'Basic realm="Tapis", charset="UTF-8"'
    return error_response(error.status_code, error.detail, headers)


async def _on_problem(request: Request, problem: Exception) -> Response:
    log.warning("%s", problem)
    return error_response(503, str(problem))
