"""A simulated Cammegh wheel: the lines that it sends on its serial port."""

from collections import deque
from math import inf
from typing import Literal, NamedTuple

Mishap = Literal["lost-ball", "caught-ball", "with-rotor", "failed-launch", "sensor-fault"]

STARTING, BETTING, IN_TRACK, NO_MORE_BETS, RESULT, IDLE, LEFT_TRACK = range(1, 8)
BALL_UNSEEN, WITH_ROTOR, BROKEN, FAILED_LAUNCH = 1, 2, 4, 8

PERIOD = 0.5
REPLY_DELAY = 0.02
GIVES_UP_AFTER = 75.0


class Pace(NamedTuple):
    """Seconds for which the ball is fast, then slow or bouncing, and then shown as the result."""

    track: float = 6.0
    slow: float = 5.0
    result: float = 2.0


class Spin(NamedTuple):
    """What really happens. A ball that gives no result has no pocket, and may never slow."""

    launch: float
    slowing: float | None
    rest: float
    end: float
    pocket: str | None


class Stage(NamedTuple):
    time: float
    state: int
    warnings: int = 0
    pocket: str | None = None


class CammeghWheel:
    """With `polled`, it speaks only when asked. Without `bare_line`, it is the second port."""

    def __init__(self, now: float = 0.0, *, polled: bool = False, bare_line: bool = True) -> None:
        self.bare_line = bare_line
        self.counter = 1
        self.repeats_counter = False
        """The latest spin has the counter of the result before it."""
        self.powered = True
        self._polled = polled
        self._stage = Stage(now, BETTING)
        self._ahead: deque[Stage] = deque()
        self._last = ""
        self._last_counter: int | None = None
        self._reuse_counter = False
        self._direction = 0
        self._announced = False
        self._due = inf if polled else now

    def spin(
        self, now: float, pocket: str, pace: Pace | None = None, mishap: Mishap | None = None
    ) -> Spin:
        """Launch the ball, to end in `pocket`. Whatever the wheel was about to do is forgotten."""
        pace = pace or Pace()
        slowing = now + pace.track
        rest = slowing + pace.slow
        self._direction ^= 1
        self._reach(now)
        if self._reuse_counter:
            self.counter, self._reuse_counter = self._last_counter or self.counter, False
        self.repeats_counter = self.counter == self._last_counter
        if mishap:
            stages = [Stage(now, IN_TRACK), *_failure(mishap, now, slowing)]
            self._plan(now, stages)
            slowed = any(stage.state == NO_MORE_BETS for stage in stages)
            return Spin(now, slowing if slowed else None, stages[-1].time, stages[-1].time, None)
        end = rest + pace.result
        self._plan(
            now,
            [
                Stage(now, IN_TRACK),
                Stage(slowing, NO_MORE_BETS),
                Stage(rest - min(1.0, pace.slow / 3), LEFT_TRACK, BALL_UNSEEN),
                Stage(rest, RESULT, 0, pocket),
                Stage(end, BETTING),
            ],
        )
        return Spin(now, slowing, rest, end, pocket)

    def retry_launch(self, now: float, seconds: float) -> None:
        """Warn, with the bets open, as an automatic wheel does while its ball will not go up."""
        stages = [Stage(now, BETTING, WITH_ROTOR | FAILED_LAUNCH), Stage(now + seconds, BETTING)]
        self._plan(now, stages)

    def reuse_counter(self) -> None:
        """Give the next spin the counter of the last result, as may happen after a power cycle."""
        self._reuse_counter = True

    def power_off(self, now: float) -> None:
        self._plan(now, [])
        self.powered, self._due = False, inf

    def power_on(self, now: float) -> None:
        """It has forgotten its counter and its last number. It starts, and drops back to idle."""
        self._stage = Stage(now, STARTING)
        self._ahead = deque([Stage(now + 2, IDLE)])
        self.powered, self.counter, self._last = True, 1, ""
        self._last_counter = None
        self._due = inf if self._polled else now + PERIOD

    def due(self) -> float:
        return self._due

    def read(self, now: float) -> bytes:
        data = b""
        while self._due <= now:
            self._reach(self._due)
            data += self._status()
            self._due = inf if self._polled else self._due + PERIOD
        return data

    def write(self, data: bytes, now: float) -> None:
        if self._polled and self.powered and b"*X\r" in data:
            self._due = min(self._due, now + REPLY_DELAY)

    def _plan(self, now: float, stages: list[Stage]) -> None:
        self._reach(now)
        self._ahead = deque(stages)

    def _reach(self, now: float) -> None:
        while self._ahead and self._ahead[0].time <= now:
            if self._stage.state == RESULT:
                self.counter = self.counter % 256 + 1
            self._stage = self._ahead.popleft()
            if self._stage.pocket:
                self._last, self._announced = self._stage.pocket, False
                self._last_counter = self.counter

    def _status(self) -> bytes:
        _, state, warnings, _ = self._stage
        rpm = 0 if state in (STARTING, IDLE) else 177
        text = f"*X;{state};{self.counter:03};{self._last:>2};{warnings:X};{rpm:03};"
        if state == RESULT and self.bare_line and not self._announced:
            text, self._announced = f"{self._last:>2}\r\n{text}", True
        return f"{text}{self._direction}\r\n".encode()


def _failure(mishap: Mishap, launch: float, slowing: float) -> list[Stage]:
    slowed = Stage(slowing, NO_MORE_BETS)
    return {
        "caught-ball": [Stage(slowing, BETTING)],
        "with-rotor": [Stage(launch + 1.5, IN_TRACK, WITH_ROTOR), Stage(launch + 5, BETTING)],
        "failed-launch": [Stage(launch, IN_TRACK, FAILED_LAUNCH), Stage(launch + 7, BETTING)],
        "lost-ball": [
            slowed,
            Stage(slowing + 1, NO_MORE_BETS, BALL_UNSEEN),
            Stage(slowing + GIVES_UP_AFTER, IDLE),
        ],
        "sensor-fault": [
            slowed,
            Stage(slowing + 1, NO_MORE_BETS, BROKEN),
            Stage(slowing + 31, IDLE),
        ],
    }[mishap]
