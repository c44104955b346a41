"""Who is asking: a browser by its cookie, or a script by HTTP Basic."""

from base64 import b64decode
from collections.abc import Awaitable, Callable
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from firmware_host.admin.wifi import is_on_own_wifi
from firmware_host.config.passwords import password_may_cross
from firmware_host.config.services import WebSettings
from firmware_host.web.appearance import page_route
from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.sessions import Sessions
from firmware_host.web.staff import LONGEST_PASSWORD, Member

Typed = Annotated[str, Meta(max_length=LONGEST_PASSWORD)]

IN_CLEAR = (
    "A password may not cross the network in clear. Use https://, on both sides of any proxy, "
    "or, if you trust the network, add clear_passwords = true to [web]."
)


class Credentials(Struct, frozen=True):
    name: Typed
    password: Typed


class Authentication:
    def __init__(self, sessions: Sessions, web: WebSettings) -> None:
        self._sessions, self._web = sessions, web
        self.on_manager: Callable[[Request, Member], Awaitable[None]] | None = None
        """Is told of each request that a manager makes."""

    def staff_page(self, path: str, name: str = "manager.html") -> Route:
        """A page that asks for a password, and so is served only where one may be sent."""
        serve = page_route(path, name).endpoint

        async def page(request: Request) -> Response:
            if self._is_protected(request):
                response: Response = await serve(request)
                return response
            # A proxy that has ended TLS would send the browser round for ever.
            if "x-forwarded-proto" in request.headers or not request.headers["host"].endswith(
                f":{request.scope['server'][1]}"
            ):
                raise HTTPException(403, IN_CLEAR)
            return RedirectResponse(request.url.replace(scheme="https"), 302)

        return Route(path, page)

    async def identify(self, request: Request) -> Member | None:
        """None for one who has not signed in. A wrong password is refused, and counted."""
        member = await self._member(request)
        if member and member.role == "manager" and self.on_manager:
            await self.on_manager(request, member)
        return member

    async def _member(self, request: Request) -> Member | None:
        member = (
            self._sessions.member_of(_session(request)) if self._is_protected(request) else None
        )
        if not _gives_password(request):
            return member
        self.require_protection(request)
        given = _basic(request.headers["authorization"])
        if member and not (given and self._sessions.knows(given.name)):
            return member  # the header is meant for a proxy
        if not given:
            raise HTTPException(401, "Give a name and a password by HTTP Basic, in UTF-8.")
        request.state.by_password = True
        return await self._check(request, given)

    async def require(self, request: Request) -> Member:
        self.require_protection(request)  # since a 401 would invite a password
        if member := await self.identify(request):
            return member
        raise HTTPException(401, "Sign in first, on the console or with HTTP Basic.")

    async def require_manager(self, request: Request) -> Member:
        if (member := await self.require(request)).role == "manager":
            return member
        raise HTTPException(403, "Only a manager may do this.")

    def still_signed_in(self, request: Request, member: Member) -> bool:
        if getattr(request.state, "by_password", False):
            return self._sessions.is_on_staff(member)
        return self._sessions.member_of(_session(request)) == member

    async def current(self, request: Request) -> Response:
        return _identity(await self.identify(request))

    async def sign_in(self, request: Request) -> Response:
        self.require_protection(request)
        member = await self._check(request, await read_body(request, Credentials))
        return await self.open_session(request, member)

    async def open_session(self, request: Request, member: Member) -> Response:
        self._sessions.end_session(_session(request))
        response = _identity(member)
        response.set_cookie(
            _cookie(request),
            self._sessions.open_session(member),
            httponly=True,
            samesite="strict",
            # The origin tells of TLS even where a proxy has ended it.
            secure=request.headers.get("origin", request.scope["scheme"]).startswith("https"),
        )
        await self._sessions.save()
        return response

    async def sign_out(self, request: Request) -> Response:
        self._sessions.end_session(_session(request))
        response = _identity(None)
        response.delete_cookie(_cookie(request))
        await self._sessions.save()
        return response

    def _is_protected(self, request: Request) -> bool:
        """Whether a password may cross the connection, and the one that a proxy reports."""
        peer = request.client.host if request.client else ""
        on_own_wifi = is_on_own_wifi(request.scope["server"][0], peer)
        hops = [(peer, on_own_wifi or request.scope["scheme"] == "https")]
        # These headers are believed only when they make the rule stricter.
        if scheme := request.headers.get("x-forwarded-proto"):
            peer = request.headers.get("x-forwarded-for", "").rpartition(",")[2]
            hops.append((peer.strip(), scheme.partition(",")[0].strip().lower() == "https"))
        return all(
            password_may_cross(peer, encrypted=encrypted, clear_passwords=self._web.clear_passwords)
            for peer, encrypted in hops
        )

    def require_protection(self, request: Request) -> None:
        if not self._is_protected(request):
            raise HTTPException(403, IN_CLEAR)

    async def _check(self, request: Request, given: Credentials) -> Member:
        address = request.client.host if request.client else ""
        return await self._sessions.check(given.name, given.password, address)


def _identity(member: Member | None) -> Response:
    return json_response({"name": member and member.name, "role": member and member.role})


def _cookie(request: Request) -> str:
    """Browsers share cookies between the ports of one host, which may serve several tables."""
    return f"tapis-{request.scope['server'][1]}"


def _session(request: Request) -> str:
    return request.cookies.get(_cookie(request), "")


def _gives_password(request: Request) -> bool:
    """Tapis never asks a browser for HTTP Basic, so what a browser sends is meant for a proxy."""
    from_browser = "sec-fetch-site" in request.headers or "referer" in request.headers
    return "authorization" in request.headers and not from_browser


def _basic(header: str) -> Credentials | None:
    scheme, _, encoded = header.partition(" ")
    try:
        if scheme.lower() == "basic":
            name, password = b64decode(encoded).decode().split(":", 1)
            return Credentials(name, password)
    except ValueError:
        pass
    return None
