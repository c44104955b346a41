"""Where the sensors are. Angles are degrees clockwise, seen from above, from a mark on the bowl."""

from itertools import combinations
from math import remainder
from typing import Annotated

from msgspec import Meta

from hardware.driver import WheelDriver
from hardware.settings import InputPin

Angle = Annotated[float, Meta(ge=-360, le=360)]

INDEX_SPREAD = (15, 150)
"""How far apart the index switches may be. Nearer to 0 or 180, their order proves nothing."""

BALL_SPREAD = 10


class Sensor(InputPin, frozen=True, kw_only=True):
    angle: Angle


class Layout(WheelDriver, frozen=True, kw_only=True):
    """The settings alone, so that the code which reads them need not import the driver."""

    index: tuple[Sensor, ...]
    ball: tuple[Sensor, ...]
    track: InputPin
    serial: str = ""
    magnet_offset: Angle = 0.0
    """From the middle of the zero pocket, clockwise to the magnet."""
    slow_lap_seconds: Annotated[float, Meta(ge=0.8, le=1.2)] = 1.0
    """A slower lap closes the bets. A launch laps in under 1 s, and no ball drops before 1.4 s."""
    rest_seconds: Annotated[float, Meta(ge=2, le=6)] = 3.2
    """How long a ball must stay in one pocket. Any more, and most numbers take over 1.5 turns."""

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


def _apart(one: Sensor, other: Sensor) -> float:
    return abs(remainder(one.angle - other.angle, 360))
