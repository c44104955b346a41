"""The [wheel] table of the configuration, for a camera."""

from typing import TYPE_CHECKING, ClassVar

from hardware.camera.driver import CameraDriver, Point, advice_for
from hardware.camera.protocol import CameraDecoder
from hardware.camera.wheel.marks import fit_marks
from hardware.driver import Site, WheelDriver
from hardware.faults import Advice
from hardware.wheel.pockets import WHEELS, Pocket

if TYPE_CHECKING:
    from hardware.camera.reader import Reader

FAULT_PREFIX = "camera"
BLIND_SECONDS = 5.0
"""An arm across the wheel is no fault. After this long, a whole spin might have been missed."""


class WheelCameraSettings(CameraDriver, WheelDriver, frozen=True, kw_only=True, tag="camera"):
    fault_seconds = 2 * BLIND_SECONDS  # a camera that has moved a little fits now and then
    advice: ClassVar = advice_for(FAULT_PREFIX, "the wheel") | {
        "camera-unsure": Advice(
            "The camera could not be sure of the pocket.",
            'Read the wheel, then "enter" the number, or "void" the coup.',
        )
    }

    serial: str = ""
    number_marks: dict[Pocket, Point] = {}  # noqa: RUF012 (msgspec copies it)
    pocket_marks: dict[Pocket, Point] = {}  # noqa: RUF012

    def validate_wheel(self, pockets: int) -> None:
        if self.number_marks or self.pocket_marks:
            fit_marks(self.number_marks, self.pocket_marks, pockets)

    def decoder(self, pockets: int) -> CameraDecoder:
        return CameraDecoder(FAULT_PREFIX, WHEELS[pockets])

    def reader(self, site: Site) -> "Reader | None":
        from hardware.camera.wheel.reader import WheelReader

        if not self.number_marks:
            return None
        return WheelReader(fit_marks(self.number_marks, self.pocket_marks, site.pockets))
