"""What all strips share: a run of pixels for each lamp, their colours and a current budget."""

import re
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import Annotated, Self

from msgspec import Meta, field
from msgspec.structs import replace

from hardware.lamps.driver import LampDriver
from hardware.settings import nearest

CHANNEL_MILLIAMPS = 20
DARK_MILLIAMPS = 1

Pixels = Annotated[int, Meta(ge=1, le=1006)]


class StripDriver(LampDriver, frozen=True, kw_only=True):
    pixels: Pixels = 1
    lamp_pixels: dict[str, Pixels] = field(default_factory=dict)
    colour: str = "#ffffff"
    lamp_colours: dict[str, str] = field(default_factory=dict)
    brightness: Annotated[int, Meta(ge=1, le=100)] = 50
    max_milliamps: Annotated[int, Meta(ge=1)] = 2000

    def __post_init__(self) -> None:
        for colour in (self.colour, *self.lamp_colours.values()):
            if not re.fullmatch("#[0-9a-fA-F]{6}", colour) or colour == "#000000":
                raise ValueError(
                    f'"{colour}" is not a colour that a lamp can show. '
                    'Give red, green and blue in hex, such as "#ff8000".'
                )
        if self.outputs is None:
            return
        _check_names("lamp_pixels", self.lamp_pixels, self.outputs)
        _check_names("lamp_colours", self.lamp_colours, self.outputs)
        if (pixels := self.length()) > self.most_pixels():
            raise ValueError(
                f"the strip has {pixels} pixels, and one frame reaches {self.most_pixels()}. "
                'Lower "pixels".'
            )
        if self.max_milliamps < (least := 2 * DARK_MILLIAMPS * pixels):
            raise ValueError(
                f"{pixels} pixels draw {DARK_MILLIAMPS * pixels} mA when they are dark. "
                f'Raise "max_milliamps" to {least} or more.'
            )

    def most_pixels(self) -> int:
        raise NotImplementedError

    def runs(self) -> list[range]:
        """The pixels of each output. Pixel 0 is nearest the Pi."""
        lengths = (self.lamp_pixels.get(name, self.pixels) for name in self.layout())
        return [range(*ends) for ends in pairwise(accumulate(lengths, initial=0))]

    def length(self) -> int:
        return sum(map(len, self.runs()))

    def where(self, output: int) -> str:
        run = self.runs()[output]
        return f"pixel {run[0]}" if len(run) == 1 else f"pixels {run[0]}-{run[-1]}"

    def rewired(self, outputs: tuple[str, ...]) -> Self:
        if self.lamp_pixels:
            raise ValueError(
                '"lamp_pixels" ties the runs to their names. Take it out, and give a longer lamp '
                "several runs of the same name."
            )
        return replace(self, outputs=outputs, boards=1, lamp_colours={}, moved={})


def _check_names(setting: str, names: Collection[str], outputs: tuple[str, ...]) -> None:
    for name in names:
        if name not in outputs:
            fix = nearest(name, outputs) or "Add it there, or remove it here."
            raise ValueError(f'"{setting}" names "{name}", which is not in "outputs". {fix}')


def check_order(order: str) -> None:
    if sorted(order.upper()) not in (sorted("RGB"), sorted("RGBW")):
        raise ValueError(
            f'order is "{order}". Give R, G and B, and W if the pixels have a white, '
            'in the order that the strip takes them, such as "GRB" or "GRBW".'
        )


class Pixmap:
    """Turns lit outputs into each pixel's channels, in `order` and each after `prefix`."""

    def __init__(self, settings: StripDriver, order: str, prefix: bytes = b"") -> None:
        self._runs, self._prefix = settings.runs(), prefix
        self._colours = [
            _channels(settings.lamp_colours.get(name, settings.colour), order.upper())
            for name in settings.wiring()
        ]
        self._brightness = settings.brightness / 100
        self._spare_milliamps = settings.max_milliamps - DARK_MILLIAMPS * settings.length()
        self._dark = (prefix + bytes(len(order))) * settings.length()

    def draw(self, outputs: Collection[int]) -> bytes:
        scale, strip = self._scale(outputs), bytearray(self._dark)
        for output in outputs:
            colour, run = self._colours[output], self._runs[output]
            # However it is dimmed, a lamp that is lit never rounds down to dark.
            dimmed = max(scale, 1.001 / max(colour))
            pixel = self._prefix + bytes(int(channel * dimmed) for channel in colour)
            strip[len(pixel) * run.start : len(pixel) * run.stop] = pixel * len(run)
        return bytes(strip)

    def _scale(self, outputs: Collection[int]) -> float:
        """The brightness, lowered for all lamps alike if they would overdraw the budget."""
        steps = sum(sum(self._colours[output]) * len(self._runs[output]) for output in outputs)
        milliamps = steps / 255 * CHANNEL_MILLIAMPS
        return min(self._brightness, self._spare_milliamps / milliamps) if steps else 0


def _channels(colour: str, order: str) -> bytes:
    """Where there is a white, it takes over what red, green and blue have in common."""
    rgb = bytes.fromhex(colour[1:])
    white = min(rgb) if "W" in order else 0
    return bytes(white if name == "W" else rgb["RGB".index(name)] - white for name in order)
