"""The files that every page loads, and the house's own logo and stylesheet."""

import logging
import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from string import Template
from zlib import crc32

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from firmware_host.config.screens import LOGO_TYPES, ScreenSettings, unusable
from firmware_host.web.bodies import json_response

ASSETS = Path(__file__).with_name("assets")

log = logging.getLogger(__name__)


class Appearance(Struct, frozen=True, kw_only=True):
    """`[screens]` as a page needs it, with addresses in place of paths."""

    language: str
    calls: str
    theme: str
    message: str | None
    logo: str | None
    stylesheet: str | None


def appearance_of(settings: ScreenSettings) -> Appearance:
    return Appearance(
        language=settings.language,
        calls=settings.calls,
        theme=settings.theme,
        message=settings.message or None,
        logo=_address("logo", settings.logo),
        stylesheet=_address("stylesheet", settings.stylesheet),
    )


def page_route(path: str, name: str) -> Route:
    """manager.html is the frame of several pages, whose files are in the folder of that path."""
    own = f"{path}{path}.css"
    link = f'<link rel="stylesheet" href="/assets{own}">' if Path(f"{ASSETS}{own}").exists() else ""
    text = Template((ASSETS / name).read_text("utf-8")).substitute(page=path[1:], stylesheet=link)

    async def page(request: Request) -> Response:
        return HTMLResponse(text)

    return Route(path, page)


def appearance_routes(current: Callable[[], ScreenSettings]) -> list[BaseRoute]:
    async def appearance(request: Request) -> Response:
        return json_response(appearance_of(current()))

    async def logo(request: Request) -> Response:
        path = _usable(current().logo)
        # An SVG may hold script, which must not run even if the logo is opened as a page.
        sandbox = {"content-security-policy": "sandbox"}
        return FileResponse(path, headers=sandbox, media_type=LOGO_TYPES[path.suffix.lower()])

    async def stylesheet(request: Request) -> Response:
        return FileResponse(_usable(current().stylesheet), media_type="text/css")

    return [
        Mount("/assets", StaticFiles(directory=ASSETS)),
        Route("/api/appearance", appearance),
        Route("/house/logo", logo),
        Route("/house/stylesheet", stylesheet),
    ]


def _address(setting: str, path: str | None) -> str | None:
    """It changes with the file, so that the pages see that they must load it again."""
    if path is None:
        return None
    try:
        if not (why := unusable(path)):
            version = crc32(b"%d %b" % (Path(path).stat().st_mtime_ns, os.fsencode(path)))
            return f"/house/{setting}?v={version}"
    except OSError:
        return None  # it has only just gone
    _warn_once(f"[screens] {setting} is left out: {why}")
    return None


@lru_cache(maxsize=2)
def _warn_once(message: str) -> None:
    log.warning("%s", message)


def _usable(path: str | None) -> Path:
    if path is None or unusable(path):
        raise HTTPException(404, "The house has no such file.")
    return Path(path)
