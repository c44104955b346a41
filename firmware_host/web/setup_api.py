"""The steps of set-up over HTTP, for a manager. Only the page uses these, so they may change."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.admin.actions import ChangeSettings, FindKeyboard, FindPorts
from firmware_host.config import Config
from firmware_host.controller.status import Status
from firmware_host.errors import Problem
from firmware_host.games.roulette.numbers import RED
from firmware_host.rules.house import Device
from firmware_host.setup import choices, mapping, outputs
from firmware_host.setup.choices import GameChoice, LampChoice, Patch
from firmware_host.setup.codes import slips_in
from firmware_host.setup.learning import Lesson, Scanner, listen_to_shoe, new_lesson
from firmware_host.setup.rehearsal import Rehearsal, rehearse
from firmware_host.setup.surroundings import receiver_of
from firmware_host.web.admin import Admin
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import json_response, read_body
from firmware_host.web.camera_setup import CameraSetup
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.lease import Lease
from firmware_host.web.settings_api import LARGEST_PATCH, shown_settings
from hardware.errors import DeviceError
from hardware.lamps.driver import LampDriver

Body = TypeVar("Body")
Output = Annotated[int, Meta(ge=0, lt=4096)]


class Nothing(Struct):
    pass


class Reader(Struct, frozen=True, forbid_unknown_fields=True):
    role: Device
    driver: str
    port: str | None = None
    baud: int | None = None
    device: str | None = None
    unterminated: bool | None = None


class Taps(Struct, frozen=True, forbid_unknown_fields=True):
    answers: dict[Output, str]
    end: Output | None = None
    more: bool = False


class Spare(Struct, frozen=True, forbid_unknown_fields=True):
    tried: Output
    """How many of the spares have been passed over."""


class Move(Struct, frozen=True, forbid_unknown_fields=True):
    lamp: str
    output: Output


class Mend(Struct, frozen=True, forbid_unknown_fields=True):
    mend: bool = False


class Teach(Struct, frozen=True, forbid_unknown_fields=True):
    do: Literal["listen", "back", "restart", "save"]


class Practise(Struct, frozen=True, forbid_unknown_fields=True):
    do: Literal["start", "watch", "enter", "confirm", "await-ball", "end"]
    value: Annotated[str, Meta(max_length=3)] = ""


class SetupApi:
    """Each step is a method that takes a request's body and the manager's name."""

    def __init__(self, file: ConfigFile, admin: Admin, authentication: Authentication) -> None:
        self._file, self._admin, self._authentication = file, admin, authentication
        self._lesson: tuple[object, Lesson] | None = None
        """With the shoe that it is for. It waits here while the page is away."""
        self._scanner = Lease[Scanner](5)
        self._rehearsal = Lease[Rehearsal](60)

    def routes(self) -> list[Route]:
        return [
            self._authentication.staff_page("/setup"),
            self._route("state", Nothing, self.state),
            self._route("game", GameChoice, self.game),
            self._route("ports", Nothing, lambda _, by: self._admin.ask(FindPorts(), by)),
            self._route("keyboard", Nothing, lambda _, by: self._admin.ask(FindKeyboard(), by)),
            self._route("reader", Reader, self.reader),
            self._route("pack", Teach, self.pack),
            self._route("lamps", LampChoice, self.lamps),
            self._route("receiver", Mend, self.receiver),
            self._route("guess", Taps, self.guess),
            self._route("map", Taps, self.map),
            self._route("spare", Spare, self.spare),
            self._route("move", Move, self.move),
            self._route("practice", Practise, self.practice),
            *CameraSetup(self._file, self._admin, self._authentication).routes(self._route),
        ]

    def _route(
        self, name: str, kind: type[Body], step: Callable[[Body, str], Awaitable[object]]
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            manager = await self._authentication.require_manager(request)
            body = await read_body(request, kind, LARGEST_PATCH)
            if self._file.mistake:
                raise HTTPException(409, self._file.mistake)
            try:
                return json_response(await step(body, manager.name))
            except (Problem, DeviceError) as problem:
                raise HTTPException(409, str(problem)) from None

        return Route(f"/api/setup/{name}", endpoint, methods=["POST"])

    @property
    def _config(self) -> Config:
        return self._file.config

    @property
    def _lamps(self) -> LampDriver:
        if self._config.lamps is None:
            raise Problem("This table has no [lamps]. Choose them first.")
        return self._config.lamps

    async def _save(self, patch: Patch, by: str) -> object:
        return await self._admin.save(ChangeSettings(patch), by) if patch else None

    async def state(self, _: Nothing, by: str) -> object:
        config = self._config
        board, wired = mapping.board_of(config), config.lamps.wiring() if config.lamps else ()
        return {
            "settings": shown_settings(config),
            "cloth": config.cloth,
            "presets": choices.PRESETS,
            "board": board,
            "red": [*map(str, RED)],
            "lamps": len(board.lamps()),
            "mapped": len(board.lamps().keys() & wired),
        }

    async def game(self, choice: GameChoice, by: str) -> object:
        return await self._save(choices.game_patch(self._config, choice), by)

    async def reader(self, reader: Reader, by: str) -> object:
        settings = {name: getattr(reader, name) for name in Reader.__struct_fields__[2:]}
        patch = choices.reader_patch(self._config, reader.role, reader.driver, **settings)
        return await self._save(patch, by)

    async def lamps(self, choice: LampChoice, by: str) -> object:
        return await self._save(choices.lamps_patch(self._config, choice, blank=True), by)

    async def receiver(self, asked: Mend, by: str) -> object:
        receiver = receiver_of(self._config.lamps)
        return await asyncio.to_thread(receiver.mend if asked.mend else receiver.hazards)

    async def guess(self, taps: Taps, by: str) -> object:
        guess = await self._work_out(taps)
        reach = len(guess.names) - 1 if guess.ask is None else guess.ask
        grown = await self._save(outputs.reaching_patch(self._lamps, reach), by)
        checks = mapping.checks(guess.names) if guess.ask is None else None
        return {"names": guess.names, "ask": guess.ask, "checks": checks, "grown": bool(grown)}

    async def map(self, taps: Taps, by: str) -> object:
        guess = await self._work_out(taps)
        if guess.ask is not None or not any(guess.names):
            raise Problem("The map is not finished, so it has not been saved.")
        names = outputs.with_the_rest(self._lamps, guess.names)
        return await self._save(outputs.map_patch(self._lamps, names), by)

    async def _work_out(self, taps: Taps) -> mapping.Guess:
        outputs.unnamed(self._lamps)  # which refuses lamps that cannot be mapped
        board, most = mapping.board_of(self._config), outputs.capacity(self._lamps)
        _check_names(board, *filter(None, taps.answers.values()))
        end = most if taps.end is None else min(taps.end, most)
        more = taps.more or self._lamps.boards == 2
        return await asyncio.to_thread(mapping.work_out, board, taps.answers, end, more=more)

    async def spare(self, asked: Spare, by: str) -> object:
        if not (left := outputs.spares(self._lamps)[asked.tried :]):
            return {"ask": None}
        grown = await self._save(outputs.reaching_patch(self._lamps, left[0]), by)
        return {"ask": left[0], "grown": bool(grown)}

    async def move(self, move: Move, by: str) -> object:
        _check_names(mapping.board_of(self._config), move.lamp)
        return await self._save(outputs.move_patch(self._lamps, move.lamp, move.output), by)

    async def pack(self, asked: Teach, by: str) -> object:
        config = self._config
        if asked.do == "restart" or not self._lesson or self._lesson[0] != config.shoe:
            self._lesson = config.shoe, new_lesson(config)
        lesson = self._lesson[1]
        if asked.do == "save":
            if lesson.wanted():
                raise Problem("The pack is not finished, so it has not been saved.")
            lesson.check()
            await asyncio.to_thread(self._scanner.end)
            return await self._save(lesson.patch(), by)
        return await asyncio.to_thread(self._listen, config, lesson, back=asked.do == "back")

    def _listen(self, config: Config, lesson: Lesson, *, back: bool) -> dict[str, Any]:
        try:
            with self._scanner.use(partial(listen_to_shoe, config, lesson)) as scanner:
                if back:
                    lesson.take_back()
                outcomes = [*filter(None, map(lesson.take, scanner.scans()))]
        except Problem:
            self._scanner.end()
            raise
        wanted = lesson.wanted()
        return {
            "wanted": wanted,
            "packs": lesson.packs,
            "known": len(lesson.codes),
            "refusal": outcomes[-1].text if outcomes and not outcomes[-1].taken else None,
            "slips": [] if wanted else [*slips_in(lesson.codes)],
        }

    async def practice(self, asked: Practise, by: str) -> Status | None:
        def carry_out() -> Status | None:
            if asked.do in ("start", "end"):
                self._rehearsal.end()
            if asked.do == "end":
                return None
            opener = partial(rehearse, self._config.state_dir, by) if asked.do == "start" else None
            with self._rehearsal.use(opener) as rehearsal:
                if asked.do == "enter":
                    rehearsal.enter(asked.value)
                elif asked.do == "confirm":
                    rehearsal.give("confirm")
                elif asked.do == "await-ball":
                    rehearsal.await_ball()
                return rehearsal.status()

        return await asyncio.to_thread(carry_out)


def _check_names(board: mapping.Board, *lamps: str) -> None:
    if unknown := {*lamps} - board.lamps().keys():
        raise Problem(f"This table has no lamp {min(unknown)[:30]!r}. Start the map again.")
