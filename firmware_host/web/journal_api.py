"""The journal over HTTP: past coups and what they pay, and for a manager, the days' sheets."""

import asyncio
from bisect import bisect_right
from collections.abc import Callable
from datetime import UTC, date, datetime
from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from firmware_host.books.payouts import check_played
from firmware_host.books.sheet import NotOpened, Sheet, coups_on, recent_days, sheet_of
from firmware_host.books.spreadsheets import coups_csv, csv_line, sheet_csv
from firmware_host.config import Config
from firmware_host.coup.commands import Text
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.games import rulebook
from firmware_host.journal.reader import Reader
from firmware_host.rules.bets import PAYS
from firmware_host.rules.cloth import spots
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import error_response, json_response, read_body, read_query
from firmware_host.web.broadcaster import Broadcaster
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.summary import LISTED, Lost, lost_among

CoupNumber = Annotated[int, Meta(ge=1)]


class PayoutRequest(Struct, frozen=True, forbid_unknown_fields=True):
    stakes: Annotated[list[Text], Meta(min_length=1, max_length=200)]
    coup: CoupNumber | None = None


class Search(Struct, frozen=True, forbid_unknown_fields=True):
    last: CoupNumber | None = None
    until: Annotated[datetime, Meta(tz=True)] | None = None


class Day(Struct, frozen=True, forbid_unknown_fields=True):
    day: date | None = None


class Days(Struct, frozen=True):
    count: Annotated[int, Meta(ge=1, le=31)] = 31


class JournalApi:
    """While the table is in practice, the coups are the practice ones."""

    def __init__(
        self, file: ConfigFile, broadcaster: Broadcaster, authentication: Authentication
    ) -> None:
        self._file, self._broadcaster = file, broadcaster
        self._authentication = authentication

    async def coups(self, request: Request) -> Response:
        await self._authentication.require(request)
        return json_response(await asyncio.to_thread(self._search, read_query(request, Search)))

    async def coup(self, request: Request) -> Response:
        return json_response(await self._named_coup(request))

    async def bets(self, request: Request) -> Response:
        game = rulebook((await self._named_coup(request)).rules)
        status = self._broadcaster.update.status
        drawn = game.cloth(status.cloth if status else self._config.cloth, prison=False)
        places = {"cloth": drawn, "spots": list(spots(drawn, game.bets)), "pays": PAYS}
        return json_response({"bets": game.bets, "call_bets": game.call_bets, **places})

    async def payouts(self, request: Request) -> Response:
        await self._authentication.require(request)
        asked, config = await read_body(request, PayoutRequest), self._config
        try:
            _, check = await asyncio.to_thread(
                check_played, config, config.limits, asked.stakes, asked.coup
            )
        except Problem as problem:
            return error_response(422, str(problem))
        return json_response(check)

    async def days(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        count = read_query(request, Days).count
        return json_response(await asyncio.to_thread(recent_days, self._config, count))

    async def report(self, request: Request) -> Response:
        return json_response(await self._sheet(request))

    async def report_csv(self, request: Request) -> Response:
        return await self._download(request, "day", sheet_csv)

    async def coups_csv(self, request: Request) -> Response:
        return await self._download(request, "coups", self._coups_of)

    @property
    def _config(self) -> Config:
        """With the name and the limits that are in force."""
        config, status = self._file.config, self._broadcaster.update.status
        if status is None:
            return config
        return replace(config, table=replace(config.table, name=status.table), limits=status.limits)

    async def _named_coup(self, request: Request) -> Coup:
        await self._authentication.require(request)

        def read() -> Coup:
            with Reader(self._config.state_dir) as journal:
                return journal.coup(request.path_params["number"], practice=journal.in_practice())

        try:
            return await asyncio.to_thread(read)
        except Problem as problem:
            raise HTTPException(422, str(problem)) from None

    async def _sheet(self, request: Request) -> Sheet:
        await self._authentication.require_manager(request)
        try:
            return await asyncio.to_thread(sheet_of, self._config, read_query(request, Day).day)
        except NotOpened as problem:
            raise HTTPException(404, str(problem)) from None

    async def _download(self, request: Request, name: str, csv: Callable[[Sheet], str]) -> Response:
        sheet = await self._sheet(request)
        saved_as = {"Content-Disposition": f'attachment; filename="{name}-{sheet.first_day}.csv"'}
        return Response(await asyncio.to_thread(csv, sheet), 200, saved_as, "text/csv")

    def _search(self, search: Search) -> list[Coup | Lost]:
        with Reader(self._config.state_dir) as journal:
            practice = journal.in_practice()
            last = journal.last_coup(practice=True) if practice else _last_played(journal)

            def time_of(number: int) -> datetime:
                coup = next(journal.coups(number, practice=practice), None)  # it may be damaged
                return datetime.fromisoformat(coup.time) if coup else datetime.now(UTC)

            if search.until:
                last = bisect_right(range(1, last + 1), search.until, key=time_of)
            last = min(last, search.last or last)
            coups = [*islice(journal.coups_back(last, practice=practice), LISTED)]
        listed: list[Coup | Lost] = [*coups, *([] if practice else lost_among(coups, last))]
        return sorted(listed, key=lambda each: -each.coup)

    def _coups_of(self, sheet: Sheet) -> str:
        with Reader(self._config.state_dir) as journal:
            rows = "".join(coups_csv(coups_on(sheet, journal), sheet.table, sheet.zone))
        return rows + "".join(csv_line([sentence]) for sentence in sheet.damage)


def _last_played(journal: Reader) -> int:
    """The last real coup's number, whether or not the journal still holds it."""
    witness = journal.witness if journal.is_behind else None
    checkpoints = journal.checkpoint(), witness and witness.checkpoint
    return max((checkpoint.coups for checkpoint in checkpoints if checkpoint), default=0)
