"""The simulated wheel for each driver: what it has, and how its ball is thrown."""

from abc import ABC, abstractmethod
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, cast, get_args

from hardware.driver import WheelDriver
from hardware.settings import InputPin
from hardware.simulated import SimulatedWheel
from sim import rotor, wheel
from sim.camera_lines import CameraLines
from sim.line_wheel import LineWheel
from sim.sender import WheelSender, no_device
from sim.wheel import CammeghWheel, Pace, Spin

if TYPE_CHECKING:
    from sim.bench.rig import Rig

DETOURS = ("hopping-ball", "late-hop", "retried-launch")
"""Mishaps after which the ball still ends in its pocket, in plain view."""

RETRY_SECONDS = 240.0
HOP_SECONDS = {"hopping-ball": 0.9, "late-hop": 2.8}


class BenchWheel(ABC):
    mishaps: ClassVar[tuple[str, ...]] = ()
    has_power_switch: ClassVar[bool] = False
    sender: CammeghWheel | WheelSender | None = None
    """What is at the far end of its port, if it has one."""

    @abstractmethod
    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None: ...

    @staticmethod
    def pins(settings: Any) -> dict[str, InputPin]:
        """Its sensors, by the names that scenarios give them."""
        return {}

    @classmethod
    def mishaps_of(cls, settings: Any) -> tuple[str, ...]:
        return cls.mishaps

    @staticmethod
    def cannot_spin(settings: Any) -> str | None:
        """If this wheel cannot be simulated, the message that says why."""
        return None

    @abstractmethod
    def throw(self, rig: "Rig", pocket: str, mishap: str | None, pace: Pace) -> Spin:
        """Set a spin going now."""


class Cammegh(BenchWheel):
    mishaps = (*get_args(wheel.Mishap), *DETOURS)
    has_power_switch = True
    sender: CammeghWheel

    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None:
        self.sender = CammeghWheel(polled=bool(settings.poll_ms), bare_line=bare_line)

    def throw(self, rig: "Rig", pocket: str, mishap: str | None, pace: Pace) -> Spin:
        if mishap == "retried-launch":
            self.sender.retry_launch(rig.now, RETRY_SECONDS)
            rig.run(rig.now + RETRY_SECONDS)
        if mishap in HOP_SECONDS:
            pace = pace._replace(slow=pace.slow + HOP_SECONDS[mishap])
        failure = cast(wheel.Mishap | None, None if mishap in DETOURS else mishap)
        return self.sender.spin(rig.now, pocket, pace, failure)


class Optical(BenchWheel):
    """An optical wheel. Its spins take the time that their physics needs, whatever the pace."""

    mishaps = (*get_args(rotor.Mishap), *HOP_SECONDS)

    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None:
        self.rotor = rotor.PlainWheel(settings, pockets, rng)
        self.glints = True

    @staticmethod
    def pins(settings: Any) -> dict[str, InputPin]:
        return {
            **{f"index-{n}": each for n, each in enumerate(settings.index, 1)},
            **{f"ball-{n}": each for n, each in enumerate(settings.ball, 1)},
            "track": settings.track,
        }

    def throw(self, rig: "Rig", pocket: str, mishap: str | None, pace: Pace) -> Spin:
        hop = HOP_SECONDS.get(mishap or "")
        failure = cast(rotor.Mishap | None, None if hop else mishap)
        how = rotor.Throw(hop=hop, mishap=failure, glints=self.glints)
        spin = self.rotor.spin(rig.now, pocket, how)
        rig.play(spin.edges)
        # A ball that was caught, or has a twin, may lie in a pocket, but no house would pay on it.
        fair = mishap not in ("caught-ball", "two-balls")
        return Spin(spin.launch, spin.slowing, spin.rest, spin.end, spin.pocket if fair else None)


class OutsideWheel(BenchWheel):
    """The wheel that an outside driver supplies. If it supplies none, the port is silent."""

    sender: WheelSender

    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None:
        self.sender = WheelSender(self._device(settings) or SimulatedWheel())

    @staticmethod
    def _device(settings: WheelDriver) -> SimulatedWheel | None:
        return settings.simulated()

    @classmethod
    def mishaps_of(cls, settings: Any) -> tuple[str, ...]:
        device = cls._device(settings)
        tells = device and type(device).caught is not SimulatedWheel.caught
        return ("lost-ball", "caught-ball") if tells else ("lost-ball",)

    @staticmethod
    def pins(settings: Any) -> dict[str, InputPin]:
        return {f"input-{n}": wire for n, wire in enumerate(settings.inputs(), 1)}

    @staticmethod
    def cannot_spin(settings: Any) -> str | None:
        return None if settings.simulated() else no_device(settings)

    def throw(self, rig: "Rig", pocket: str, mishap: str | None, pace: Pace) -> Spin:
        return self.sender.spin(rig.now, pocket, pace, cast(wheel.Mishap | None, mishap))


class LineReader(OutsideWheel):
    @staticmethod
    def _device(settings: WheelDriver) -> SimulatedWheel:
        return LineWheel()

    @staticmethod
    def cannot_spin(settings: Any) -> str | None:
        if not settings.number:
            return None
        return (
            "the simulated reader sends only SPIN, NMB and a bare number. "
            'Take the patterns out of [wheel], or give it its bytes with "send" or "play".'
        )


class Camera(OutsideWheel):
    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None:
        self.lines = CameraLines()
        self.sender = WheelSender(self.lines)

    @staticmethod
    def cannot_spin(settings: Any) -> str | None:
        return None


class Manual(BenchWheel):
    """Only the croupier sees its ball."""

    mishaps = ("lost-ball",)

    def __init__(self, settings: Any, pockets: int, rng: Random, *, bare_line: bool) -> None:
        pass

    def throw(self, rig: "Rig", pocket: str, mishap: str | None, pace: Pace) -> Spin:
        slowing = rig.now + pace.track
        rest = slowing + pace.slow
        return Spin(rig.now, slowing, rest, rest, None if mishap else pocket)


WHEELS: dict[str, type[BenchWheel]] = {
    "cammegh": Cammegh,
    "optical": Optical,
    "lines": LineReader,
    "camera": Camera,
    "manual": Manual,
}


def wheel_kind(settings: WheelDriver) -> type[BenchWheel]:
    return WHEELS.get(settings.driver, OutsideWheel)
