"""The [shoe] table of the configuration, for a camera."""

from cmath import phase
from math import isfinite, pi
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from hardware.camera.cards.pack_file import PACK_FILE, read_pack
from hardware.camera.driver import CameraDriver, Point, advice_for
from hardware.camera.protocol import CameraDecoder
from hardware.driver import ShoeDriver, Site
from hardware.faults import Advice

if TYPE_CHECKING:
    from hardware.camera.reader import Reader

FAULT_PREFIX = "card-camera"
COVERED_SECONDS = 10.0
SHORTEST_SIDE = 100
"""Of the spot, in pixels."""

Corners = tuple[Point, Point, Point, Point]


class CardCameraSettings(CameraDriver, ShoeDriver, frozen=True, kw_only=True, tag="camera"):
    fault_seconds = COVERED_SECONDS + 1
    advice: ClassVar = advice_for(FAULT_PREFIX, "the cards' spot") | {
        f"{FAULT_PREFIX}-unset": Advice(
            "The camera has not learnt the pack.",
            'Teach it with "tapis learn". Meanwhile, play goes on by hand.',
        )
    }

    spot: Corners | None = None
    """None is the whole picture."""

    def validate(self) -> None:
        super().validate()
        if self.spot:
            clockwise(self.spot)

    def decoder(self) -> CameraDecoder:
        return CameraDecoder(FAULT_PREFIX)

    def reader(self, site: Site) -> "Reader | None":
        from hardware.camera.cards.pack import Pack  # the daemon must not load OpenCV
        from hardware.camera.cards.reader import CardReader

        stored = read_pack(Path(site.state_dir, PACK_FILE))
        return CardReader(Pack(stored), self.spot) if stored else None

    def revision(self, site: Site) -> object:
        try:
            status = Path(site.state_dir, PACK_FILE).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns


def clockwise(spot: Corners) -> list[Point]:
    """The spot's corners, in whatever order they were given. Raises `ValueError` if unfit."""
    if not all(isfinite(value) and value >= 0 for corner in spot for value in corner):
        raise ValueError("spot needs four corners [x, y], in pixels from the picture's top left")
    middle = sum(complex(*corner) for corner in spot) / 4
    corners = sorted(spot, key=lambda corner: phase(complex(*corner) - middle))
    sides = [complex(*corners[index]) - complex(*corners[index - 1]) for index in range(4)]
    if (shortest := min(map(abs, sides))) < SHORTEST_SIDE:
        raise ValueError(
            f"spot has a side of {shortest:.0f} pixels, and needs {SHORTEST_SIDE}. "
            "Mark a larger spot, or bring the camera nearer"
        )
    if not all(pi / 4 < phase(sides[index] / sides[index - 1]) < 3 * pi / 4 for index in range(4)):
        raise ValueError("spot is far from a rectangle. Mark its four corners again")
    return corners
