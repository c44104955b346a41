"""Where the sensors are. Angles are degrees clockwise, seen from above, from a mark on the bowl."""

from collections.abc import Callable, Iterable
from itertools import combinations
from math import remainder
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from hardware.decoder import Decoder
from hardware.driver import Calibration, Observation, WheelDriver
from hardware.faults import Advice, Finding
from hardware.settings import InputPin

Angle = Annotated[float, Meta(ge=-360, le=360)]

INDEX_SPREAD = (15, 150)
"""How far apart the index switches may be. Nearer to 0 or 180, their order proves nothing."""

BALL_SPREAD = 10


class Sensor(InputPin, frozen=True, kw_only=True):
    angle: Angle


class OpticalSettings(WheelDriver, frozen=True, kw_only=True, tag="optical"):
    confirmed = True
    """A slipped magnet shifts every number with no sign, so a person checks each by default."""

    advice: ClassVar = {
        "sensor-dead": Advice(
            "An optical or Hall sensor has lost its power, its wire or its aim.",
            'Check it while watching "tapis monitor".',
        ),
        "sensor-stuck": Advice(
            "An optical or Hall sensor is blocked, dazzled or shorted.",
            'Clean it, and check it while watching "tapis monitor".',
        ),
    }

    index: tuple[Sensor, ...]
    ball: tuple[Sensor, ...]
    track: InputPin
    serial: str = ""
    magnet_offset: Angle = 0.0
    """From the middle of the zero pocket, clockwise to the magnet."""
    slow_lap_seconds: Annotated[float, Meta(ge=0.8, le=1.2)] = 1.0
    """A slower lap closes the bets. A launch laps in 0.7 s at most, and a ball drops at 1.4 s."""

    def __post_init__(self) -> None:
        if len(self.index) != 2:
            raise ValueError(
                f"index needs two switches, whose order gives the direction, not {len(self.index)}"
            )
        if not 1 <= len(self.ball) <= 4:
            raise ValueError(f"ball needs one to four sensors, not {len(self.ball)}")
        least, most = INDEX_SPREAD
        if not least <= (spread := _apart(*self.index)) <= most:
            raise ValueError(
                f"the index switches are {spread:g} degrees apart. Mount them {least} to {most} "
                "degrees apart: side by side or opposite, they cannot tell the direction"
            )
        for one, other in combinations(self.ball, 2):
            if _apart(one, other) < BALL_SPREAD:
                raise ValueError(
                    f"the ball sensors on pins {one.pin} and {other.pin} are less than "
                    f"{BALL_SPREAD} degrees apart. Spread them round the bowl, and give each angle"
                )
        for (name, pin), (other_name, other_pin) in combinations(self.claims(), 2):
            if pin == other_pin:
                raise ValueError(f"{name} and {other_name} both use pin {pin}. Give each its own")

    def claims(self) -> list[tuple[str, int]]:
        return [
            *((f"index[{n}]", switch.pin) for n, switch in enumerate(self.index)),
            *((f"ball[{n}]", sensor.pin) for n, sensor in enumerate(self.ball)),
            ("track", self.track.pin),
        ]

    def inputs(self) -> tuple[InputPin, ...]:
        return (*self.index, *self.ball, self.track)

    def decoder(self, pockets: int) -> Decoder[Any]:
        from hardware.wheel.optical.decoder import OpticalDecoder  # which imports this module

        return OpticalDecoder(self, pockets)

    def check(self, heard: Observation) -> Iterable[Finding]:
        from hardware.wheel.optical.diagnosis import check_sensors

        return check_sensors(self, heard)

    def calibrator(self) -> Callable[[Calibration], dict[str, Any]]:
        from hardware.wheel.optical.procedure import run

        return lambda session: run(self, session)


def _apart(one: Sensor, other: Sensor) -> float:
    return abs(remainder(one.angle - other.angle, 360))
