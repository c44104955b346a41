"""What a driver declares. A driver is the class of its table in the configuration."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Protocol

from msgspec import Struct
from msgspec.structs import replace

from hardware.decoder import Decoder
from hardware.faults import Advice, Finding, Part
from hardware.readings import Drawn, Launched, Number, Slowing
from hardware.settings import DeviceSettings, InputPin
from hardware.shoe.repeats import check_repeats
from hardware.simulated import SimulatedShoe, SimulatedWheel
from hardware.wheel.pockets import Pocket

Edges = list[tuple[float, int, int]]
"""The time, the pin and the electrical level of each."""


class Driver(DeviceSettings, frozen=True, kw_only=True, tag_field="driver"):
    """Its fields are its settings. Making one touches no hardware."""

    role: ClassVar[Part]
    """The table of the configuration that it is for."""
    advice: ClassVar[Mapping[str, Advice]] = {}
    """The cause and the remedy of each fault code that is its own."""

    @property
    def driver(self) -> str:
        """Its name in the configuration."""
        return str(self.__struct_config__.tag)

    def summary(self) -> str:
        """For "tapis check"."""
        return self.driver

    def validate(self) -> None:
        """Raise ValueError to refuse a user's file. The settings in a recording skip this."""

    def check_machine(self) -> Iterable[Finding]:
        """For the doctor: what it needs of this computer. A table may be using the device."""
        return ()


class Connection:
    """An open source of bytes. It has a thread to itself, and any exception has it reopened."""

    def fileno(self) -> int | None:
        """With a descriptor, `read` is called when that is ready. Without, again and again."""
        return None

    def read(self) -> bytes:
        """What has come, if anything. With no descriptor, wait for up to a tenth of a second."""
        raise NotImplementedError

    def write(self, data: bytes) -> None:
        """Send the request of a `Poll`."""

    def check(self) -> None:
        """Raise if the device has gone without a sign. It is called twice a second."""

    def close(self) -> None:
        pass


class Site(Struct, frozen=True):
    """What a device may need to know of its table."""

    state_dir: str
    pockets: int


class Observation(Struct, kw_only=True):
    """What the doctor has heard from one device."""

    decoder: Decoder[Any]
    """In step with the table's, if one is running."""
    pockets: int
    reads: list[tuple[float, bytes]] = []
    """The time and the bytes of each read."""
    edges: Mapping[int, list[tuple[float, int]]] = {}
    """By pin, the time and the level of each edge."""
    levels: Mapping[int, int] = {}
    """The present level of each pin that could be claimed."""

    @property
    def data(self) -> bytes:
        return b"".join(data for _, data in self.reads)

    def always_on(self, wire: InputPin) -> bool:
        level = self.levels.get(wire.pin)
        return level is not None and wire.is_active(level) and not self.edges.get(wire.pin)


class InputDriver(Driver, frozen=True, kw_only=True):
    """A device that is read: through a connection, on pins, both or neither."""

    title: ClassVar[str] = ""
    """What "tapis ports" says that it heard, such as "a Cammegh wheel"."""
    never_silent: ClassVar[bool] = False
    """It sends a line at least every 0.7 s, so silence is a fault and its speed can be found."""
    open_seconds: ClassVar[float] = 6.0
    """To take longer to open is a fault. This is more than pyserial waits for a device server."""
    fault_seconds: ClassVar[float] = 0.0
    """Once it is open, it may take so long to notice a fault of its own."""
    only_proposes: ClassVar[bool] = False
    """A person must vouch for all that it reads, so `confirm = false` is refused."""
    device_words: ClassVar[tuple[str, ...]] = ()
    """Values of its setting `device` that are no paths."""

    def address(self) -> str | None:
        """Where `connect` finds the device, or None if it sends no bytes."""
        return None

    def connect(self) -> Connection:
        """Open the device, which may block. Raise `DeviceError` if it cannot be had."""
        raise NotImplementedError

    def connect_at(self, site: Site) -> Connection:
        """In place of `connect`, for a device that needs to know its table."""
        return self.connect()

    def inputs(self) -> tuple[InputPin, ...]:
        """The pins whose edges its decoder takes."""
        return ()

    def claims(self) -> list[tuple[str, int]]:
        return [("input", wire.pin) for wire in self.inputs()]

    def summary(self) -> str:
        return f"{self.driver} on {self.address()}" if self.address() else self.driver

    def new_decoder(self, pockets: int) -> Decoder[Any]:
        """A decoder for any kind of device. Only a wheel's needs the table's `pockets`."""
        raise NotImplementedError

    def recognises(self, data: bytes) -> bool:
        """Whether these bytes come from such a device."""
        return any(
            isinstance(reading, Launched | Slowing | Number)
            or (isinstance(reading, Drawn) and reading.card)
            for reading in self.new_decoder(38).feed(data, 0.0)
        )

    def remedy(self, *, silent: bool) -> str:
        """What to do if it sends nothing, or else if what it sends cannot be read."""
        return "Check its power and its cable." if silent else 'Check "driver" and its settings.'

    def check(self, heard: Observation) -> Iterable[Finding]:
        """For the doctor: what it makes of what was heard. The connection is judged for it."""
        return ()


class Calibration(Protocol):
    """A person at the wheel, who has given "tapis calibrate"."""

    pockets: int
    pocket: Pocket | None
    """Where the ball is fixed, or None if there is no ball."""
    check_only: bool

    def gather(self, wanted: Callable[[Edges], str | None]) -> Edges:
        """All edges so far, once `wanted` asks no more of the person, or they have given up."""

    def say(self, text: str, *, aside: bool = False) -> None:
        """Print a result, or with `aside`, a word on progress."""


class WheelDriver(InputDriver, frozen=True, kw_only=True):
    role = "wheel"
    confirmed: ClassVar[bool] = True
    """Whether, by default, a number waits for the croupier before it is lit."""
    unconfirmed_defaults: ClassVar[dict[str, Any]] = {}
    """More careful defaults for its settings, on a table where nobody checks its numbers."""

    def validate_wheel(self, pockets: int) -> None:
        """Raise ValueError if the settings do not fit a wheel of so many pockets."""

    def decoder(self, pockets: int) -> Decoder[Any]:
        raise NotImplementedError

    def new_decoder(self, pockets: int) -> Decoder[Any]:
        return self.decoder(pockets)

    def calibrator(self) -> Callable[[Calibration], dict[str, Any]] | None:
        """What "tapis calibrate" runs, if anything. It returns a report whose "ok" is a bool."""
        return None

    def simulated(self) -> SimulatedWheel | None:
        """For the bench, if the driver is from outside Tapis: a new wheel that speaks its bytes."""
        return None


class ShoeDriver(InputDriver, frozen=True, kw_only=True):
    role = "shoe"
    tagged: ClassVar[bool] = False
    """Each physical card has a code of its own."""

    def decoder(self) -> Decoder[Any]:
        raise NotImplementedError

    def new_decoder(self, pockets: int) -> Decoder[Any]:
        return self.decoder()

    def simulated(self) -> SimulatedShoe | None:
        """For the bench, if the driver is from outside Tapis: a new shoe that speaks its bytes."""
        return None

    def remedy(self, *, silent: bool) -> str:
        return 'Clean the reader. If no card is read, check "driver" and its settings in [shoe].'

    def check(self, heard: Observation) -> Iterable[Finding]:
        """If it has the setting `repeat_ms`, whether that covers the repeats that were heard."""
        if (repeat_ms := getattr(self, "repeat_ms", None)) is None:
            return ()
        return check_repeats(replace(self, repeat_ms=0).decoder(), heard.reads, repeat_ms)
