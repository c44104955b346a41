"""The chips and pixels at the far end of each lamp driver, which say what its frames light."""

from collections.abc import Collection, Mapping
from functools import lru_cache, reduce
from itertools import compress, product
from math import ceil, inf
from operator import or_
from typing import Any

import msgspec

from hardware.board import Board
from hardware.lamps.driver import LampDriver, Lamps
from hardware.simulated import SimulatedLamps


class Circuit(SimulatedLamps):
    """What a lamp driver's pins and frames lead to, from the moment that it has power."""

    hold_seconds = inf
    """For how long it shows a frame, if no other comes."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings
        self.stride = len(settings.outputs or ())
        """The outputs of one board."""
        self.rate = 0
        """The SPI clock."""
        self.cut: int | None = None
        """How many chips or pixels the data still reaches, if the chain is cut."""

    def links(self) -> int:
        """How many chips or pixels pass the data along."""
        return 0

    def seconds_without_pi(self) -> float:
        """For how long it shows its last frame, once the Pi has lost power and let its pins go."""
        return self.hold_seconds

    def power_up(self) -> None:
        """The table has been switched on."""

    def go_dark(self) -> None:
        """The heartbeat's relay has cut its power, or its stream has stopped."""


class Transistors(Circuit):
    def seconds_without_pi(self) -> float:
        return 0

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        on = int(self.settings.active == "high")
        return [output for output, pin in enumerate(self.settings.pins) if levels.get(pin) == on]


class Chain(Circuit):
    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.stride = (self.stride + 7) // 8 * 8
        self._chips = bytes(self.links())
        """The far end comes first."""

    def links(self) -> int:
        return int(self.stride * self.settings.boards // 8)

    def seconds_without_pi(self) -> float:
        return inf if self.settings.enable_pin is None else 0

    def power_up(self) -> None:
        self.transfer(b"\xa5" * self.links())  # they wake holding anything at all

    def transfer(self, frame: bytes) -> bytes:
        """Push bytes through the chain, and latch it."""
        lost = 0 if self.cut is None else self.links() - self.cut
        pushed = self._chips[lost:] + frame
        self._chips = self._chips[:lost] + pushed[len(frame) :]
        return pushed[: len(frame)] if self.settings.loopback and not lost else bytes(len(frame))

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        # /OE is pulled high, so the outputs are off until something drives it low.
        if (gate := self.settings.enable_pin) is not None and levels.get(gate) != 0:
            return ()
        return _high_outputs(self._chips)


@lru_cache(maxsize=16)
def _high_outputs(chips: bytes) -> tuple[int, ...]:
    bits = f"{int.from_bytes(chips):b}"
    return tuple(output for output, bit in enumerate(reversed(bits)) if bit == "1")


class Strip(Circuit):
    """Keeps what each pixel was last sent."""

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.output_at = [
            output
            for output, name in enumerate(settings.outputs * settings.boards)
            for _ in range(settings.lamp_pixels.get(name, settings.pixels))
        ]
        self.pixels = [False] * len(self.output_at)
        self._lit: set[int] = set()
        self._taken: tuple[bytes, int | None] | None = None

    def links(self) -> int:
        return len(self.pixels)

    def go_dark(self) -> None:
        self.pixels, self._lit, self._taken = [False] * len(self.pixels), set(), None

    def transfer(self, frame: bytes) -> bytes:
        # Most frames are the daemon's refresh, which would be slow to decode again.
        if (frame, self.cut) != self._taken:
            self.take(frame)
            self._taken = frame, self.cut
        return bytes(len(frame))

    def take(self, frame: bytes) -> None:
        raise NotImplementedError

    def latch(self, first: int, data: bytes, size: int) -> None:
        """Take `size` bytes for each pixel from `first` on, as far as the strip goes."""
        reached = len(self.pixels) if self.cut is None else self.cut
        count = max(min(len(data) // size, reached - first), 0)
        # As whole numbers, each channel of every pixel is combined in one operation.
        channels = (int.from_bytes(data[at : count * size : size]) for at in range(size))
        pixels = [*map(bool, reduce(or_, channels).to_bytes(count))]
        if pixels != self.pixels[first : first + count]:
            self.pixels[first : first + count] = pixels
            self._lit = set(compress(self.output_at, self.pixels))

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        return self._lit


class Apa102Strip(Strip):
    def take(self, frame: bytes) -> None:
        """After four zeros, each pixel takes four bytes: 111 and a brightness, then its colour."""
        if frame[:4] == bytes(4):
            colours = bytearray(frame[4 : len(frame) // 4 * 4])
            for pixel, brightness in enumerate(colours[::4]):
                if brightness <= 0b11100000:
                    colours[4 * pixel : 4 * pixel + 4] = bytes(4)
            del colours[::4]
            self.latch(0, bytes(colours), 3)


# In nanoseconds, from the datasheets. For a 0 and then a 1: how long the line is high, and low.
_TIMES = {
    "ws2812b": (((220, 380), (580, 1000)), ((580, 1000), (580, 1000))),
    "ws2812b-early": (((250, 550), (700, 1000)), ((650, 950), (300, 600))),
    "sk6812": (((150, 450), (750, 1050)), ((450, 750), (450, 750))),
}
_LATCH_NS = 280_000


class Ws2812Strip(Strip):
    """Reads MOSI as the pixels do: by the length of each pulse."""

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self._decoded = lru_cache(maxsize=256)(self.decode)  # an effect repeats its frames

    def take(self, frame: bytes) -> None:
        self.latch(0, self._decoded(frame), len(self.settings.order))

    def decode(self, frame: bytes) -> bytes:
        """The bytes that the pixels take. None, unless a latch comes before and after them."""
        tick = 1e9 / self.rate
        line = f"{int.from_bytes(frame):0{8 * len(frame)}b}"
        data, latch = line.strip("0"), "0" * ceil(_LATCH_NS / tick)
        if not (line.startswith(latch) and line.endswith(latch)) or latch in data:
            return b""

        def lengths(shortest: int, longest: int) -> range:
            return range(ceil(shortest / tick), int(longest / tick) + 1)

        bit_of = {}
        for bit, (high, low) in zip("01", _TIMES[self.settings.chip], strict=True):
            # The last pulse has no low time of its own, since it runs into the latch.
            for ones, zeros in product(lengths(*high), (0, *lengths(*low))):
                bit_of["1" * ones + "0" * zeros] = bit
        pulses = data.replace("01", "0 1").split()
        if strays := set(pulses) - bit_of.keys():
            raise ValueError(
                f"the pulse {min(strays)} is outside the {self.settings.chip}'s timing"
            )
        bits = "".join(map(bit_of.__getitem__, pulses))
        return int(bits, 2).to_bytes(len(bits) // 8)


class SacnReceiver(Strip):
    """It is set, as the manual asks, to go dark when it gives its source up."""

    hold_seconds = 2.5

    def take(self, frame: bytes) -> None:
        """The universe is at byte 113 of a packet, and its slots follow the start code at 125."""
        terminated = frame[112] & 0x40
        if frame[4:13] == b"ASC-E1.17" and frame[125] == 0 and not terminated:
            size = len(self.settings.order)
            universe = int.from_bytes(frame[113:115]) - self.settings.universe
            self.latch(universe * (512 // size), frame[126:], size)


class OutsideCircuit(Circuit):
    """The simulated circuit that an outside lamp driver supplies."""

    def __init__(self, settings: Any) -> None:
        super().__init__(settings)
        self.stride = len(settings.layout()) // settings.boards
        self._own: SimulatedLamps = settings.simulated()

    def transfer(self, frame: bytes) -> bytes:
        return self._own.transfer(frame)

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        return self._own.lit(levels)


class StandIn(LampDriver, frozen=True, kw_only=True, tag="stand-in"):
    """Takes the place of an outside driver, and passes on what `light` is asked for."""

    def open(self, board: Board) -> Lamps:
        return _StandInLamps(self, board)

    def simulated(self) -> SimulatedLamps:
        return _AsAsked()


class _StandInLamps(Lamps):
    def __init__(self, settings: StandIn, board: Board) -> None:
        self._send = board.udp("simulated", 0)
        super().__init__(settings, board)

    def light(self, outputs: Collection[int]) -> None:
        self._send(msgspec.json.encode(list(outputs)))


class _AsAsked(SimulatedLamps):
    _lit: Collection[int] = ()

    def transfer(self, frame: bytes) -> bytes:
        self._lit = msgspec.json.decode(frame)
        return b""

    def lit(self, levels: Mapping[int, int]) -> Collection[int]:
        return self._lit


CIRCUITS: dict[str, type[Circuit]] = {
    "shift-register": Chain,
    "direct": Transistors,
    "apa102": Apa102Strip,
    "ws2812": Ws2812Strip,
    "sacn": SacnReceiver,
}


def as_simulated(driver: LampDriver) -> LampDriver:
    """The driver to open on a simulated table.

    An outside driver that brings no circuit is not opened, since it could reach real lamps.
    """
    if driver.driver in CIRCUITS or driver.simulated():
        return driver
    layout = driver.layout()
    return StandIn(
        outputs=layout[: len(layout) // driver.boards],
        boards=driver.boards,
        heartbeat_pin=driver.heartbeat_pin,
        moved=driver.moved,
    )


def circuit_for(driver: LampDriver) -> Circuit:
    return CIRCUITS.get(driver.driver, OutsideCircuit)(driver)
