"""What the wheel's camera and the cards' camera have in common as drivers."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from hardware.camera.connection import RETRY_SECONDS, START_SECONDS, CameraProcess, Job
from hardware.camera.protocol import CameraDecoder, fault_code
from hardware.driver import Connection, InputDriver, Site
from hardware.errors import DeviceError
from hardware.faults import Advice

if TYPE_CHECKING:
    from hardware.camera.reader import Reader

PI = "pi"
"""As `device`, the Pi's camera module."""

Point = tuple[float, float]
"""Pixels from the left and from the top."""
Side = Annotated[int, Meta(ge=120, le=1920)]


class CameraDriver(InputDriver, frozen=True, kw_only=True):
    """A driver inherits this before `WheelDriver` or `ShoeDriver`."""

    title = "a camera"
    never_silent = True
    open_seconds = RETRY_SECONDS + START_SECONDS + 1
    only_proposes = True
    device_words = (PI,)

    device: Annotated[str, Meta(min_length=1)] = PI
    size: tuple[Side, Side] = (640, 480)
    frame_rate: Annotated[int, Meta(ge=10, le=60)] = 30
    focus: Annotated[float, Meta(ge=0, le=1023)] | None = None
    """In a webcam's own steps, or in dioptres for a camera module. None leaves it automatic."""
    exposure_ms: Annotated[float, Meta(ge=0.1, le=100)] | None = None
    gain: Annotated[float, Meta(ge=0, le=1023)] | None = None
    white_balance: Annotated[int, Meta(ge=2000, le=10_000)] | None = None
    """In kelvin."""

    def reader(self, site: Site) -> "Reader | None":
        """None until it has been set up. This imports OpenCV, so the daemon never calls it."""
        raise NotImplementedError

    def revision(self, site: Site) -> object:
        """Changes when a file that `reader` loads has, so that a new reader is due."""
        return None

    def validate(self) -> None:
        if self.device == PI and (self.size[0] % 128 or self.size[1] % 2):
            raise ValueError(  # or its rows would come padded
                "size needs, for a camera module, a width that is a multiple of 128 and an even "
                "height, such as [640, 480]"
            )

    def address(self) -> str:
        return self.device

    def connect_at(self, site: Site) -> Connection:
        require_libraries()
        if self.device != PI and not Path(self.device).exists():
            raise DeviceError(
                f"There is no camera at {self.device}. "
                'Plug it in, or look for its name with "ls /dev/v4l/by-id".'
            )
        return CameraProcess(Job(self.role, self, site), self.device)

    def recognises(self, data: bytes) -> bool:
        decoder = self.new_decoder(38)
        decoder.feed(data, 0.0)
        return isinstance(decoder, CameraDecoder) and decoder.memory.good > 0

    def remedy(self, *, silent: bool) -> str:
        return "Check the camera's cable, and that no other program has it open."


def require_libraries() -> None:
    if not (find_spec("cv2") and find_spec("numpy")):
        raise DeviceError(
            "A camera needs OpenCV and numpy. Run \"pip install 'tapis-vert[camera]'\"."
        )


def advice_for(prefix: str, subject: str) -> dict[str, Advice]:
    """For each trouble of a camera that looks at `subject`."""
    by_hand = "Meanwhile, play goes on by hand."
    advice = {
        "knocked": Advice(
            f"The camera or {subject} has moved.",
            f"Put it back, or set the camera up again. {by_hand}",
        ),
        "covered": Advice(
            f"The camera cannot see {subject}.", f"Uncover it, and check the light. {by_hand}"
        ),
        "frozen": Advice(
            "The camera has stalled, or the computer is too busy to read it.",
            f"Unplug the camera, and plug it in again. {by_hand}",
        ),
        "unset": Advice(
            f"The camera has not been shown {subject}.", f"Set the camera up. {by_hand}"
        ),
    }
    return {fault_code(prefix, trouble): entry for trouble, entry in advice.items()}
