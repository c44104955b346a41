"""What is pale in one place while the rotor turns: reflections, the turret, a resting thumb."""

from hardware.camera.reader import Image

MEMORY_TURNS = 0.4
"""They are learnt by the angle turned, not by time, so a ball on a stopped rotor is never one."""
LEAST_STEP = 0.004
"""In turns. A smaller movement of the rotor may be noise."""


class Gleams:
    def __init__(self) -> None:
        self._usual: Image | None = None
        self._turns = self._learnt = 0.0

    def taken_from(self, odd: Image) -> Image:
        """Twice their mean is taken off, since a glint that flickers is there half the time."""
        rest: Image = odd * 0 if self._usual is None else odd - 2 * self._usual
        return rest

    def learn(self, odd: Image, turns: float) -> None:
        if self._usual is None:
            self._usual, self._turns, self._learnt = odd / 2, turns, 0.02
        elif (step := abs(turns - self._turns)) > LEAST_STEP:
            self._turns, self._learnt = turns, min(self._learnt + step, MEMORY_TURNS)
            self._usual += (odd - self._usual) * min(step / self._learnt, 0.5)
