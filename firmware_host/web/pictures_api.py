"""The cameras' pictures for the staff, and the wheel's film for a manager."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.books.pictures import seen_of
from firmware_host.bundle.film import film_zip
from firmware_host.coup.record import Seen
from firmware_host.errors import Problem
from firmware_host.journal.reader import Reader
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, saved_as
from firmware_host.web.config_file import ConfigFile
from hardware.camera.pictures import stored_picture
from hardware.errors import DeviceError


class PicturesApi:
    """A picture is found only by its hash. That of a burnt card is told to nobody."""

    def __init__(self, file: ConfigFile, authentication: Authentication) -> None:
        self._file, self._authentication = file, authentication

    def routes(self) -> list[Route]:
        return [
            Route("/api/coups/{number:int}/pictures", self.seen),
            Route("/api/pictures/{name}", self.picture),
            Route("/api/film.zip", self.film),
        ]

    async def seen(self, request: Request) -> Response:
        await self._authentication.require(request)

        def read() -> tuple[Seen, ...]:
            with Reader(self._file.config.state_dir) as journal:
                number, practice = request.path_params["number"], journal.in_practice()
                return seen_of(journal, journal.coup(number, practice=practice))

        try:
            return json_response(await asyncio.to_thread(read))
        except Problem as problem:
            raise HTTPException(422, str(problem)) from None

    async def picture(self, request: Request) -> Response:
        await self._authentication.require(request)
        folder, name = self._file.config.state_dir, request.path_params["name"]
        if jpeg := await asyncio.to_thread(stored_picture, folder, name):
            return Response(jpeg, media_type="image/jpeg")
        raise HTTPException(
            404, "The picture is missing: it was never written, is damaged, or has made room."
        )

    async def film(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        try:
            packed = await asyncio.to_thread(film_zip, self._file.config)
        except (Problem, DeviceError) as problem:
            raise HTTPException(409, str(problem)) from None
        return Response(packed, 200, saved_as("film.zip"), "application/zip")
