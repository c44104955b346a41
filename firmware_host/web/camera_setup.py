"""The camera's steps of set-up. Whole frames are for a manager alone, and stay in memory."""

import asyncio
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from firmware_host.admin.actions import ChangeSettings, FindCameras, KeepPack, MeasureCamera
from firmware_host.admin.asking import ask
from firmware_host.errors import Problem
from firmware_host.rules.house import Device
from firmware_host.setup.choices import Patch
from firmware_host.web.admin import Admin
from firmware_host.web.authentication import Authentication
from firmware_host.web.bodies import read_query
from firmware_host.web.config_file import ConfigFile
from firmware_host.web.lease import Lease
from hardware.camera.cards.pack_file import StoredPack
from hardware.camera.cards.settings import CardCameraSettings, Corners, clockwise
from hardware.camera.driver import PI, CameraDriver, Point, require_libraries
from hardware.errors import DeviceError
from hardware.wheel.pockets import WHEELS

if TYPE_CHECKING:
    from firmware_host.setup.live_lesson import LiveLesson
    from hardware.camera.reader import Image

Taps = Annotated[dict[str, Point], Meta(max_length=38)]

MARKED = 5
CONTROLS = ("focus", "exposure_ms", "gain", "white_balance")


class Shot(Struct, frozen=True):
    role: Device
    still: bool = False
    """It is kept for the marks that will be tapped in it."""

    count: int = 0
    """This only makes each address a new one to the browser."""


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    role: Device
    device: str


class WheelMarks(Struct, frozen=True, forbid_unknown_fields=True):
    number_marks: Taps
    pocket_marks: Taps
    save: bool = False


class Spot(Struct, frozen=True, forbid_unknown_fields=True):
    spot: Corners


class Learn(Struct, frozen=True, forbid_unknown_fields=True):
    do: Literal["watch", "back", "restart"]


class CameraSetup:
    """Each step imports what loads OpenCV, which a table with no camera need not have."""

    def __init__(self, file: ConfigFile, admin: Admin, authentication: Authentication) -> None:
        self._file, self._admin, self._authentication = file, admin, authentication
        self._still: Lease[Image] = Lease(900)
        self._lesson: Lease[LiveLesson] = Lease(5)

    def routes(self, step: Callable[..., Route]) -> list[Route]:
        return [
            Route("/api/setup/camera/picture", self.picture),
            step("camera/find", object, self.cameras),
            step("camera/choose", Choice, self.choose),
            step("camera/marks", WheelMarks, self.marks),
            step("camera/spot", Spot, self.spot),
            step("camera/learn", Learn, self.learn),
        ]

    async def cameras(self, _: object, by: str) -> object:
        require_libraries()
        order = WHEELS[self._file.config.roulette.pockets]
        return {
            "found": await self._admin.ask(FindCameras(), by),
            "to_mark": [order[round(len(order) * each / MARKED)] for each in range(MARKED)],
        }

    async def choose(self, choice: Choice, by: str) -> object:
        """It is left to find its own focus and exposure, until its marks are saved."""
        patch: Patch = {"driver": "camera", "device": choice.device, **dict.fromkeys(CONTROLS)}
        present = getattr(self._file.config, choice.role)
        if Path(getattr(present, "device", None) or "").name != Path(choice.device).name:
            patch |= dict.fromkeys(
                ("number_marks", "pocket_marks") if choice.role == "wheel" else ("spot",)
            )
        return await self._admin.save(ChangeSettings({choice.role: patch}), by)

    async def picture(self, request: Request) -> Response:
        await self._authentication.require_manager(request)
        try:
            jpeg = await asyncio.to_thread(self._take, read_query(request, Shot))
        except (Problem, DeviceError) as problem:
            raise HTTPException(409, str(problem)) from None
        return Response(jpeg, media_type="image/jpeg")

    def _take(self, shot: Shot) -> bytes:
        require_libraries()
        from firmware_host.setup.camera_marks import whole_frame
        from hardware.camera.stream import as_jpeg

        image = whole_frame(self._file.config, shot.role)
        if shot.still:
            self._still.end()
            with self._still.use(lambda: nullcontext(image)):
                pass
        return as_jpeg(image)

    async def marks(self, marks: WheelMarks, by: str) -> object:
        def check() -> dict[str, Point]:
            with self._still.use() as still:
                from firmware_host.setup.camera_marks import places_of_numbers

                pockets = self._file.config.roulette.pockets
                return places_of_numbers(still, marks.number_marks, marks.pocket_marks, pockets)

        places = await asyncio.to_thread(check)
        both = {"number_marks": marks.number_marks, "pocket_marks": marks.pocket_marks}
        return {"places": places, "unfixed": marks.save and await self._save("wheel", both, by)}

    async def spot(self, tapped: Spot, by: str) -> object:
        """Saves it, unless the card that lies in it shows that it will not do."""

        def check() -> str | None:
            with self._still.use() as still:
                from hardware.camera.cards.lesson import check_spot

                return check_spot(still, tapped.spot)

        try:
            clockwise(tapped.spot)
        except ValueError as error:
            raise Problem(f"The {error}.") from None
        if (advice := await asyncio.to_thread(check)) in ("cut", "small"):
            return {"advice": advice}
        return {"unfixed": await self._save("shoe", {"spot": tapped.spot}, by)}

    async def _save(self, role: Device, patch: Patch, by: str) -> str | None:
        """Fixes the focus, exposure and white balance too, or else says why it could not."""
        camera, unfixed = getattr(self._file.config, role), None
        if not isinstance(camera, CameraDriver):
            raise Problem("The table's reader has been changed meanwhile. Start again.")
        if all(getattr(camera, name) is None for name in CONTROLS):
            if camera.device == PI:  # which answers only while nothing is filming
                patch = msgspec.to_builtins(camera) | patch
                await self._admin.save(ChangeSettings({role: {"driver": "manual"}}), by)
            try:
                patch |= await self._admin.ask(MeasureCamera(camera.device), by)
            except HTTPException as refusal:
                unfixed = refusal.detail
        await self._admin.save(
            ChangeSettings({role: msgspec.json.decode(msgspec.json.encode(patch))}), by
        )
        await asyncio.to_thread(self._still.end)
        await asyncio.to_thread(self._lesson.end)  # which was of another spot
        return unfixed

    async def learn(self, asked: Learn, by: str) -> object:
        return await asyncio.to_thread(self._learn, asked, by)

    def _learn(self, asked: Learn, by: str) -> object:
        config = self._file.config
        if not isinstance(camera := config.shoe, CardCameraSettings):
            raise Problem("No camera reads this table's cards. Choose one first.")
        require_libraries()
        from firmware_host.setup.live_lesson import live_lesson

        def keep(pack: StoredPack, finished: bool) -> None:
            ask(self._file.path, KeepPack(pack, finished), by)

        progress = None
        try:
            with self._lesson.use(lambda: live_lesson(config, camera, keep)) as lesson:
                if asked.do != "watch":
                    lesson.take_back(all_of_them=asked.do == "restart")
                progress = lesson.progress()
        finally:
            if not (progress and progress.wanted):
                self._lesson.end()
        return progress
