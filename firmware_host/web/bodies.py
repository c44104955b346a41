"""JSON bodies, of requests and of responses."""

from collections.abc import Mapping
from typing import TypeVar
from urllib.parse import quote

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from firmware_host.coup.commands import Reply

LARGEST_BODY = 8192

Body = TypeVar("Body")


async def read_body(
    request: Request, kind: type[Body], largest: int = LARGEST_BODY, if_empty: bytes = b""
) -> Body:
    try:
        return msgspec.json.decode(await read_bytes(request, largest) or if_empty, type=kind)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        raise HTTPException(400, f"The request cannot be read: {error}.") from None


async def read_bytes(request: Request, largest: int) -> bytes:
    too_large = HTTPException(413, f"A request may be at most {largest} bytes.")
    if int(request.headers.get("content-length", 0)) > largest:
        raise too_large
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > largest:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    return body


def read_query(request: Request, kind: type[Body]) -> Body:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise HTTPException(400, f"The request cannot be read: {error}.") from None


def json_response(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(value) + b"\n", status, headers, "application/json")


def error_response(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_response(Reply(False, message), status, headers)


def saved_as(name: str) -> dict[str, str]:
    """The header of a download."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}


def event(name: str, value: object) -> bytes:
    """One server-sent event."""
    return b"event: %b\ndata: %b\n\n" % (name.encode(), msgspec.json.encode(value))
