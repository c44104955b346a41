"""Turns lit outputs, or a scene at some time, into a strip's pixels, within the current budget."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from hardware.board import Board
from hardware.lamps import effects
from hardware.lamps.driver import Lamps
from hardware.lamps.effects import EDGE, Scene, Wave
from hardware.lamps.strip import CHANNEL_MILLIAMPS, DARK_MILLIAMPS, StripDriver

LONGEST_MOVING_FRAME = 0.02
"""Seconds on the wire. A strip that takes longer stays still, or it would delay no-more-bets."""


class Paint(NamedTuple):
    channels: bytes
    scale: float


class Picture(NamedTuple):
    """All that one scene's frames have in common."""

    still: bytes
    pulsing: Mapping[int, Paint]
    """By output."""
    waving: list[tuple[Wave, Paint, list[int]]]
    """Each wave runs on from one of its outputs to the next."""

    @property
    def moves(self) -> bool:
        return bool(self.pulsing or self.waving)


class Pixmap:
    """Each pixel is `prefix`, and then its channels in `order`."""

    def __init__(self, settings: StripDriver, order: str, prefix: bytes = b"") -> None:
        self._settings, self._order, self._prefix = settings, order.upper(), prefix
        self._runs, self._wiring = settings.runs(), settings.wiring()
        self._colours = [
            self._channels(settings.colour_of(name, effects.default_colour(name)))
            for name in self._wiring
        ]
        self._edge = [output for output, name in enumerate(self._wiring) if name == EDGE]
        self._squares = [
            output
            for output, name in enumerate(self._wiring)
            if name not in ("", EDGE, *effects.STATUS_COLOURS) and not name.startswith("prison-")
        ]
        self._spare_milliamps = settings.max_milliamps - DARK_MILLIAMPS * settings.length()
        self._dark = (prefix + bytes(len(order))) * settings.length()

    def draw(self, outputs: Collection[int]) -> bytes:
        """A frame with these outputs lit steadily, and no effects."""
        return self._paint(self._dark, self._paints(outputs))

    def compose(self, scene: Scene, outputs: Collection[int], *, moving: bool) -> Picture:
        """The budget is shared out here, for the brightest instant, so it holds in every frame.

        The lit lamps come first, and glows have what is left.
        """
        paints = self._paints(outputs)
        numbers = [output for output in outputs if self._wiring[output] in effects.NUMBERS]
        pulsing = {output: paints[output] for output in numbers if moving}
        spare = self._spare_milliamps - sum(
            self._milliamps(paint.channels, [output]) * paint.scale
            for output, paint in paints.items()
        )
        glows = self._glows(scene, moving)
        wanted = sum(self._milliamps(channels, over) for channels, _, over in glows)
        # Rounding up from dark adds at most one step to each channel of each pixel.
        spare -= self._milliamps(b"\1" * len(self._order), range(len(self._runs)))
        scale = self._scale(wanted, spare)
        waving = []
        for channels, wave, over in glows if scale > 0 else ():
            if wave and moving:
                waving.append((wave, Paint(channels, scale), over))
            else:
                paints |= dict.fromkeys(over, Paint(channels, scale))
        return Picture(self._paint(self._dark, paints), pulsing, waving)

    def frame(self, picture: Picture, seconds: float) -> bytes:
        level, size = effects.pulse(seconds), len(self._prefix) + len(self._order)
        strip = bytearray(self._paint(picture.still, picture.pulsing, level))
        for wave, paint, outputs in picture.waving:
            crest = b"".join(self._pixel(paint, level) for level in wave.levels(seconds))
            pixels, taken = crest * (len(strip) // len(crest) + 1), 0
            for run in map(self._runs.__getitem__, outputs):
                strip[size * run.start : size * run.stop] = pixels[taken : taken + size * len(run)]
                taken += size * len(run)
        return bytes(strip)

    def _glows(self, scene: Scene, moving: bool) -> list[tuple[bytes, Wave | None, list[int]]]:
        glows, colour_of = [], self._settings.colour_of
        if self._edge and (glow := effects.edge_glow(scene)):
            lamp = effects.winner(scene)
            colour = colour_of(EDGE, colour_of(lamp, glow.colour) if lamp else glow.colour)
            if moving or glow.wave != effects.ATTRACT:
                glows.append((self._channels(colour), glow.wave, self._edge))
        if moving and effects.attracts(scene):
            colour = self._settings.colour or effects.VIOLET
            glows.append((self._channels(colour), effects.ATTRACT, self._squares))
        return glows

    def _paints(self, outputs: Collection[int]) -> dict[int, Paint]:
        wanted = sum(self._milliamps(self._colours[output], [output]) for output in outputs)
        scale = self._scale(wanted, self._spare_milliamps)
        return {output: Paint(self._colours[output], scale) for output in outputs}

    def _scale(self, wanted: float, spare: float) -> float:
        """The brightness, lowered for all alike if they would overdraw the budget."""
        return min(self._settings.brightness / 100, spare / wanted) if wanted else 0

    def _milliamps(self, channels: bytes, outputs: Iterable[int]) -> float:
        pixels = sum(len(self._runs[output]) for output in outputs)
        return sum(channels) / 255 * CHANNEL_MILLIAMPS * pixels

    def _paint(self, under: bytes, paints: Mapping[int, Paint], level: float = 1) -> bytes:
        strip = bytearray(under)
        for output, paint in paints.items():
            pixel, run = self._pixel(paint, level), self._runs[output]
            strip[len(pixel) * run.start : len(pixel) * run.stop] = pixel * len(run)
        return bytes(strip)

    def _pixel(self, paint: Paint, level: float) -> bytes:
        # However it is dimmed, a lamp that is lit never rounds down to dark.
        dimmed = max(paint.scale * level, 1.001 / max(paint.channels))
        return self._prefix + bytes([int(channel * dimmed) for channel in paint.channels])

    def _channels(self, colour: str) -> bytes:
        """Where there is a white, it takes over what red, green and blue have in common."""
        rgb = bytes.fromhex(colour[1:])
        white = min(rgb) if "W" in self._order else 0
        return bytes(
            white if name == "W" else rgb["RGB".index(name)] - white for name in self._order
        )


class StripLamps(Lamps):
    """A driver claims what `send` needs, and then calls this constructor."""

    def __init__(self, settings: StripDriver, board: Board, pixmap: Pixmap) -> None:
        self._pixmap = pixmap
        self._moving = settings.effects and settings.frame_seconds() <= LONGEST_MOVING_FRAME
        self._scene: Scene | None = None
        self._pixels, self._seconds = b"", 0.0
        super().__init__(settings, board)

    @abstractmethod
    def send(self, pixels: bytes, outputs: Collection[int]) -> None:
        """Send one frame, in which `outputs` are the lit lamps."""

    def light(self, outputs: Collection[int]) -> None:
        self.send(self._pixmap.draw(outputs), outputs)

    def play(self, scene: Scene, seconds: float, *, again: bool = True) -> bool:
        before, is_new = self._pixels, scene != self._scene
        if is_new:
            self._scene, self._lit_outputs = scene, self.outputs_of(scene.lit)
            self._picture = self._pixmap.compose(scene, self._lit_outputs, moving=self._moving)
        if is_new or (self._picture.moves and seconds != self._seconds):
            self._pixels, self._seconds = self._pixmap.frame(self._picture, seconds), seconds
        if again or self._pixels != before:
            self.send(self._pixels, self._lit_outputs)
        return self._picture.moves
