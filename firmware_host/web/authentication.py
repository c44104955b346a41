"""Who is asking: a browser by its cookie, or a script by HTTP Basic."""

from base64 import b64decode
from typing import Annotated

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.sessions import Sessions
from firmware_host.web.staff import LONGEST_PASSWORD, Member

Typed = Annotated[str, Meta(max_length=LONGEST_PASSWORD)]


class Credentials(Struct, frozen=True):
    name: Typed
    password: Typed


class Authentication:
    def __init__(self, sessions: Sessions) -> None:
        self._sessions = sessions

    async def identify(self, request: Request) -> Member | None:
        """None for one who has not signed in. A wrong password is refused, and counted."""
        if "authorization" in request.headers:
            return await self._check(request, _basic(request.headers["authorization"]))
        return self._sessions.member_of(_session(request))

    async def require(self, request: Request) -> Member:
        if member := await self.identify(request):
            return member
        raise HTTPException(401, "Sign in first, on the console or with HTTP Basic.")

    async def require_manager(self, request: Request) -> Member:
        if (member := await self.require(request)).role == "manager":
            return member
        raise HTTPException(403, "Only a manager may do this.")

    def still_signed_in(self, request: Request, member: Member) -> bool:
        if "authorization" in request.headers:
            return self._sessions.is_on_staff(member)
        return self._sessions.member_of(_session(request)) == member

    async def current(self, request: Request) -> Response:
        return _identity(await self.identify(request))

    async def sign_in(self, request: Request) -> Response:
        member = await self._check(request, await read_body(request, Credentials))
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


def _basic(header: str) -> Credentials:
    scheme, _, encoded = header.partition(" ")
    try:
        if scheme.lower() == "basic":
            name, password = b64decode(encoded).decode().split(":", 1)
            return Credentials(name, password)
    except ValueError:
        pass
    raise HTTPException(401, "Give a name and a password by HTTP Basic, in UTF-8.")
