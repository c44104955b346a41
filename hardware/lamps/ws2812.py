"""A WS2812B or SK6812 strip on MOSI alone, with four SPI bits to each of the strip's."""

import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Literal

from hardware.board import Board
from hardware.faults import Finding
from hardware.lamps.driver import Lamps
from hardware.lamps.strip import Pixmap, StripDriver, check_order
from hardware.pi import SPI_BUFFER_DEFAULT, check_spi_buffer

RATE = 3_200_000
"""Three bits at 2.4 MHz would do for old parts, but are outside the newer ones' limits."""
LARGEST_TRANSFER = 65_536
"""lgpio's limit. A frame is never split: a pause between two transfers would latch half of it."""

_ZERO, _ONE = "1000", {"ws2812b": "1110", "sk6812": "1100"}
# 300 µs low. After the data it latches them, and before, it covers a MOSI that idled high.
_RESET = bytes(120)

_MODEL = Path("/proc/device-tree/model")
# The SPI clock follows the core's, which otherwise changes with the load. A Pi 5's does not.
_CORE_CLOCKS = {
    "Raspberry Pi 5": {},
    "Raspberry Pi 4": {"core_freq": 500, "core_freq_min": 500},
    "Raspberry Pi 3": {"core_freq": 250},
    "Raspberry Pi Zero": {"core_freq": 250},
}


class Ws2812Settings(StripDriver, frozen=True, kw_only=True, tag="ws2812"):
    chip: Literal["ws2812b", "sk6812"] = "ws2812b"
    order: str = "GRB"

    def __post_init__(self) -> None:
        check_order(self.order)
        super().__post_init__()

    def most_pixels(self) -> int:
        return (LARGEST_TRANSFER - 2 * len(_RESET)) // (4 * len(self.order))

    def frame_size(self) -> int:
        return 4 * len(self.order) * self.length() + 2 * len(_RESET)

    def spi_rate(self) -> int:
        return RATE

    def summary(self) -> str:
        size = self.frame_size()
        needs = f", needing spidev.bufsiz={size} or more" if size > SPI_BUFFER_DEFAULT else ""
        return super().summary() + needs

    def open(self, board: Board) -> "Ws2812":
        return Ws2812(self, board)

    def check_machine(self) -> Iterator[Finding]:
        yield check_spi_buffer(self.frame_size())
        yield _check_core_clock()


class Ws2812(Lamps):
    def __init__(self, settings: Ws2812Settings, board: Board) -> None:
        self._transfer = board.spi(RATE)
        self._pixmap = Pixmap(settings, settings.order)
        patterns = product((_ZERO, _ONE[settings.chip]), repeat=8)
        self._encoded = [int("".join(bits), 2).to_bytes(4) for bits in patterns]
        super().__init__(settings, board)

    def light(self, outputs: Collection[int]) -> None:
        data = b"".join(map(self._encoded.__getitem__, self._pixmap.draw(outputs)))
        self._transfer(_RESET + data + _RESET)


def _check_core_clock() -> Finding:
    with suppress(OSError, subprocess.SubprocessError):
        model = _MODEL.read_text().replace("Compute Module ", "")
        for name, wanted in _CORE_CLOCKS.items():
            if model.startswith(name):
                return _compare_clock([f"{key}={value}" for key, value in wanted.items()])
    return Finding("spi", "not-checked", "The core clock, which needs a known Pi and vcgencmd.")


def _compare_clock(wanted: list[str]) -> Finding:
    command = ["vcgencmd", "get_config", "int"]
    if wanted and not {*wanted} <= {
        *subprocess.check_output(command, text=True, timeout=5).split()
    }:
        return Finding(
            "spi",
            "fail",
            "The core clock is not fixed, so the strip's timing will drift and light wrong pixels.",
            f"Add {' and '.join(wanted)} to /boot/firmware/config.txt, a line each, and reboot.",
        )
    return Finding("spi", "pass", "The SPI clock is steady.")
