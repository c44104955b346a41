"""Every route. Their paths may never change."""

import logging
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from firmware_host.config import Config
from firmware_host.errors import Problem
from firmware_host.web.api import Api
from firmware_host.web.callers import Callers
from firmware_host.web.door import Door
from firmware_host.web.feed import Feed
from firmware_host.web.guard import Guard, refusal

ASSETS = Path(__file__).with_name("assets")

log = logging.getLogger(__name__)


def application(config: Config, feed: Feed) -> ASGIApp:
    callers = Callers(Door(config.state_dir))
    api = Api(config, feed, callers)
    routes = [
        _page("/", "billboard.html"),
        _page("/console", "console.html"),
        Mount("/assets", StaticFiles(directory=ASSETS)),
        Route("/metrics", api.metrics),
        Route("/api/status", api.status),
        Route("/api/events", api.events),
        Route("/api/staff/events", api.staff_events),
        Route("/api/commands", api.command, methods=["POST"]),
        Route("/api/payouts", api.payouts, methods=["POST"]),
        Route("/api/session", callers.who),
        Route("/api/session", callers.sign_in, methods=["POST"]),
        Route("/api/session", callers.sign_out, methods=["DELETE"]),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _refuse, Problem: _regret})
    return Guard(app, (config.web.listen, *config.web.hosts))


def _page(path: str, name: str) -> Route:
    async def page(request: Request) -> Response:
        return FileResponse(ASSETS / name)

    return Route(path, page)


async def _refuse(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    headers = dict(error.headers or {})
    # Some scripts wait to be asked for a password. A browser, which gives its origin with every
    # POST, is never asked: it would put up a box of its own, and could not be signed out again.
    if error.status_code == 401 and request.method == "POST" and "origin" not in request.headers:
        headers["WWW-Authenticate"] = 'Basic realm="Tapis", charset="UTF-8"'
    return refusal(error.status_code, error.detail, headers)


async def _regret(request: Request, problem: Exception) -> Response:
    log.warning("%s", problem)
    return refusal(503, str(problem))
