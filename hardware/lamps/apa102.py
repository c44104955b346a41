"""An APA102 or SK9822 strip on SPI0, with a run of pixels for each lamp."""

import re
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import Annotated

from msgspec import Meta, field

from hardware.board import Board
from hardware.lamps.driver import LampDriver, Lamps, SpiRate
from hardware.settings import nearest

MOST_PIXELS = 1006
"""As many as fit in the 4,096 bytes of one transfer."""

LONGEST_FRAME = 0.5
"""Seconds. Nothing else runs during a transfer, and the heartbeat is due as often as this."""

CHANNEL_MILLIAMPS = 20
DARK_MILLIAMPS = 1

# Dimming is left to the colours: an APA102's own five bits flicker on camera.
_PIXEL_HEADER = 0xFF
_START = bytes(4)

Pixels = Annotated[int, Meta(ge=1, le=MOST_PIXELS)]


class Apa102Settings(LampDriver, frozen=True, kw_only=True, tag="apa102"):
    pixels: Pixels = 1
    lamp_pixels: dict[str, Pixels] = field(default_factory=dict)
    colour: str = "#ffffff"
    lamp_colours: dict[str, str] = field(default_factory=dict)
    brightness: Annotated[int, Meta(ge=1, le=100)] = 50
    max_milliamps: Annotated[int, Meta(ge=1)] = 2000
    rate: SpiRate = 4_000_000

    def __post_init__(self) -> None:
        for colour in (self.colour, *self.lamp_colours.values()):
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour) or colour == "#000000":
                raise ValueError(
                    f'"{colour}" is not a colour that a lamp can show. '
                    'Give red, green and blue in hex, such as "#ff8000".'
                )
        if self.outputs is not None:
            _check_names("lamp_pixels", self.lamp_pixels, self.outputs)
            _check_names("lamp_colours", self.lamp_colours, self.outputs)
            self._check_length(sum(map(len, self.runs())))

    def _check_length(self, pixels: int) -> None:
        if pixels > MOST_PIXELS:
            raise ValueError(
                f"the strip has {pixels} pixels, and one SPI transfer reaches {MOST_PIXELS}. "
                'Lower "pixels".'
            )
        frame = len(_START) + 4 * pixels + len(_end_frame(pixels))
        if self.rate < (slowest := int(8 * frame / LONGEST_FRAME)):
            raise ValueError(
                f"at this rate, each frame of {pixels} pixels would hold the table up for over "
                f'{LONGEST_FRAME} s. Raise "rate" to {slowest} or more, and to {10 * slowest} '
                "if the strip allows."
            )
        if self.max_milliamps < (least := 2 * DARK_MILLIAMPS * pixels):
            raise ValueError(
                f"{pixels} pixels draw {DARK_MILLIAMPS * pixels} mA when they are dark. "
                f'Raise "max_milliamps" to {least} or more.'
            )

    def spi_rate(self) -> int:
        return self.rate

    def runs(self) -> list[range]:
        """The pixels of each output. Pixel 0 is nearest the Pi."""
        lengths = (self.lamp_pixels.get(name, self.pixels) for name in self.wiring())
        return [range(*ends) for ends in pairwise(accumulate(lengths, initial=0))]

    def where(self, output: int) -> str:
        run = self.runs()[output]
        return f"pixel {run[0]}" if len(run) == 1 else f"pixels {run[0]}-{run[-1]}"

    def open(self, board: Board) -> "Apa102":
        return Apa102(self, board)


def _end_frame(pixels: int) -> bytes:
    # An SK9822 shows a frame only after 32 more zeros, and each pixel delays the data by half
    # a clock. Ones would do for that, but would light any pixel beyond the last.
    return bytes(4 + (pixels + 15) // 16)


def _check_names(setting: str, names: Collection[str], outputs: tuple[str, ...]) -> None:
    for name in names:
        if name not in outputs:
            fix = nearest(name, outputs) or "Add it there, or remove it here."
            raise ValueError(f'"{setting}" names "{name}", which is not in "outputs". {fix}')


class Apa102(Lamps):
    def __init__(self, settings: Apa102Settings, board: Board) -> None:
        self._transfer = board.spi(settings.rate)
        self._runs = settings.runs()
        self._colours = [
            bytes.fromhex(settings.lamp_colours.get(name, settings.colour)[1:])
            for name in settings.wiring()
        ]
        self._brightness = settings.brightness / 100
        pixels = sum(map(len, self._runs))
        self._spare_milliamps = settings.max_milliamps - DARK_MILLIAMPS * pixels
        self._end = _end_frame(pixels)
        self._dark = bytes([_PIXEL_HEADER, 0, 0, 0]) * pixels
        super().__init__(settings, board)

    def light(self, outputs: Collection[int]) -> None:
        scale = self._scale(outputs)
        strip = bytearray(self._dark)
        for output in outputs:
            colour, run = self._colours[output], self._runs[output]
            # However it is dimmed, a lamp that is lit never rounds down to dark.
            dimmed = max(scale, 1.001 / max(colour))
            red, green, blue = (int(channel * dimmed) for channel in colour)
            pixel = bytes([_PIXEL_HEADER, blue, green, red])
            strip[4 * run.start : 4 * run.stop] = pixel * len(run)
        self._transfer(_START + strip + self._end)

    def _scale(self, outputs: Collection[int]) -> float:
        """The brightness, lowered for all lamps alike if they would overdraw the budget."""
        steps = sum(sum(self._colours[output]) * len(self._runs[output]) for output in outputs)
        milliamps = steps / 255 * CHANNEL_MILLIAMPS
        return min(self._brightness, self._spare_milliamps / milliamps) if steps else 0
