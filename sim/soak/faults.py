"""Breaks things at random, mends them a while later, and sees that the fault lamp tells of it."""

from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random
from typing import NamedTuple

from sim.bench import parts
from sim.bench.bench import TO_NOTICE, Bench
from sim.bench.parts import Device
from sim.soak.journal import JournalJudge
from sim.soak.lamps import LampJudge
from sim.soak.truth import MOMENT

BOOTS = ("power-cut", "restart")
LOSSES = ("power-cut", "silence", "unplugged", "camera-covered")
"""While one of these lasts, all that the device sends is lost."""

DELAYS = ("backlog", "hang")
"""While one of these lasts, what the device sends is kept for later."""

_DISKS = ("slow-disk", "full-disk")
_HARMLESS = (*_DISKS, "clock-step", "stuck-button")
"""The table hears its sensor through these."""

RETRY_SECONDS = 1.1
"""A table tries a failed disk again within this time."""

STUCK_SECONDS = 10.0
"""A button that is down for this long counts as stuck."""


class Breakage(NamedTuple):
    begin: Callable[[], None]
    mend: Callable[[], None] | None = None
    shows_after: float | None = None
    """Seconds after which the fault lamp must be lit, if it lasts so long."""
    blinds: bool = False
    """By then the table knows that it cannot see the play."""


@dataclass
class Outage:
    name: str
    start: float
    end: float


class FaultInjector:
    """Each fault is counted under its name."""

    def __init__(self, bench: Bench, journal: JournalJudge, lamps: LampJudge, rng: Random) -> None:
        self.injected: Counter[str] = Counter()
        self.over_at = 0.0
        """When all that has been planned so far is mended."""
        self._bench, self._journal, self._lamps, self._rng = bench, journal, lamps, rng
        self._spoilt_at = -inf
        self._outages: deque[Outage] = deque(maxlen=32)
        # A button that sticks is pressed once, and these are the ones that decide nothing.
        self._buttons = [pin for pin in parts.pins(bench.config) if pin in ("next", "no-more-bets")]

    def count(self, fault: str) -> None:
        self.injected[fault] += 1

    def disturb(self) -> None:
        """A message has been spoilt at this instant, which may be later than was planned."""
        self._spoilt_at = self._bench.now
        self.over_at = max(self.over_at, self._bench.now)
        self._lamps.result.may_go_out(TO_NOTICE)

    def between(self, start: float, end: float, names: Collection[str] = ()) -> list[Outage]:
        """The outages, or those of these names, that have touched this stretch of time."""
        return [
            outage
            for outage in self._outages
            if outage.start <= end and outage.end >= start and (not names or outage.name in names)
        ]

    def was_clear(self, start: float, end: float) -> bool:
        """Whether the table is sure to have heard all that was sent in this time, as it came."""
        outages = self.between(start, end)
        return self._spoilt_at < start and all(outage.name in _HARMLESS for outage in outages)

    def may_have_forgotten(self, heard_at: float) -> bool:
        """Whether the table may have stopped before it could save what it heard then."""
        boots = self.between(heard_at, inf, BOOTS)
        return any(
            boot.start < heard_at + MOMENT or self.between(heard_at - 5, boot.start, _DISKS)
            for boot in boots
        )

    def stands(self, *names: str) -> bool:
        return bool(self.between(self._bench.now, self._bench.now, names))

    def disk_was_full(self) -> bool:
        """So lately that the journal may be behind the table."""
        now = self._bench.now
        return bool(self.between(now - RETRY_SECONDS, now, ("full-disk",)))

    def seconds(self) -> float:
        """How long a fault lasts: a moment, or a long while."""
        rng = self._rng
        usual = rng.choice((0.3, 1, 2.5, 4, 8, 25)) * rng.uniform(0.5, 1.5)
        return usual if rng.random() < 0.98 else 120

    def of_table(self, seconds: float) -> dict[str, Breakage]:
        bench, rng = self._bench, self._rng
        mend_disk = partial(bench.mend, "disk")
        faults = {
            "power-cut": Breakage(self._cut_power, bench.restore_power),
            "restart": Breakage(self._restart),
            "slow-disk": Breakage(partial(bench.slow_disk, rng.uniform(0.05, 3)), mend_disk),
            "full-disk": Breakage(bench.fill_disk, mend_disk),
            "hang": Breakage(partial(self._hang, seconds)),
        }
        if not self._journal.practice:  # which a step forward would end
            faults["clock-step"] = Breakage(partial(self._step_clock, rng.uniform(-1e6, 1e6)))
        if self._buttons:
            button = rng.choice(self._buttons)
            jam, mend = partial(self._jam, button), partial(bench.mend, button)
            faults["stuck-button"] = Breakage(jam, mend, STUCK_SECONDS)
        return faults

    def of_line(self, device: Device, seconds: float, silence: float | None) -> dict[str, Breakage]:
        """`silence` is for how long the device may go unheard before that is a fault."""
        bench = self._bench
        if device not in bench.rig.lines:
            return {}
        unplug, plug = partial(bench.unplug, device), partial(bench.plug, device)
        blinds = device != "keypad"
        return {
            "silence": Breakage(partial(bench.silence, device, seconds), None, silence, blinds),
            "backlog": Breakage(partial(bench.backlog, device, seconds), None, silence, blinds),
            "unplugged": Breakage(unplug, plug, 0, blinds),
        }

    def plan(
        self,
        faults: dict[str, Breakage],
        delay: float,
        seconds: float,
        on_begin: Callable[[str], None] = lambda name: None,
    ) -> None:
        """Have one of these begin after `delay`, and last so many seconds."""
        bench, name = self._bench, self._rng.choice(list(faults))
        fault = faults[name]

        def begin() -> None:
            outage = Outage(name, bench.now, bench.now + (0 if name == "restart" else seconds))
            on_begin(name)
            was_sound = not self._journal.faults and self.was_clear(bench.now - 5, bench.now)
            if name not in (*_HARMLESS, *BOOTS):
                self._lamps.result.may_go_out(seconds + TO_NOTICE)
            self._outages.append(outage)
            fault.begin()
            if fault.shows_after is not None:
                blinds = was_sound and fault.blinds
                check = partial(self._check_lamp, outage, blinds=blinds)
                bench.later(fault.shows_after + MOMENT, check)

        def mend() -> None:
            assert fault.mend
            self._end(name)
            fault.mend()

        self.count(name)
        self.over_at = max(self.over_at, bench.now + delay + seconds)
        bench.later(delay, begin)
        if fault.mend:
            bench.later(delay + seconds, mend)

    def _end(self, name: str) -> None:
        """One repair mends all the faults of its kind."""
        now = self._bench.now
        for outage in self.between(now, now, (name,)):
            outage.end = now

    def _restart(self) -> None:
        self._end("power-cut")
        self._end("hang")
        self._bench.restart()

    def _cut_power(self) -> None:
        self._end("hang")
        self._bench.cut_power()

    def _hang(self, seconds: float) -> None:
        if self._bench.rig.host.controller is None:
            self._end("hang")
        self._lamps.hangs(seconds)
        self._bench.hang(seconds)

    def _step_clock(self, seconds: float) -> None:
        self._lamps.result.clock_set()
        self._bench.step_clock(seconds)

    def _jam(self, button: str) -> None:
        self._lamps.result.may_go_out(MOMENT)
        self._lamps.may_blink()
        self._bench.jam(button)

    def _check_lamp(self, outage: Outage, *, blinds: bool) -> None:
        """A restart times a fault afresh, and so does the burst that ends a backlog."""
        now = self._bench.now
        others = self.between(outage.start, now, (*BOOTS, *DELAYS, "unplugged"))
        if outage.end > now and all(other is outage for other in others):
            why = f'the fault "{outage.name}" had lasted {now - outage.start:.2f} s'
            self._lamps.expect("fault", why)
            if blinds:
                self._lamps.result.expect_dark(why, unless_vouched_since=outage.start)
            if outage.name != "stuck-button" and not self.disk_was_full():
                self._lamps.expect_no_spin(why)
