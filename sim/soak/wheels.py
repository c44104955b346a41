"""What the soak knows of each kind of wheel: what it promises, and how it can go wrong."""

from functools import partial
from math import inf
from random import Random

from sim.bench import parts
from sim.bench.bench import Bench
from sim.line import Damage
from sim.soak.faults import BOOTS, LOSSES, Fault, FaultInjector
from sim.wheel import Spin


class WheelProfile:
    """A wheel that promises nothing, so that the croupier may have to enter every number."""

    most_unread: int | None = None
    """Spins in a row that may need a remedy, with nothing broken."""

    notice: float | None = None
    """Seconds in which a sound table hears that the ball slows. A launch takes twice as long."""

    silence: float | None = None
    """Seconds for which the wheel may go unheard before that is a fault."""

    shows_last_number = False
    """Between spins, so that a table which missed one learns of it."""

    lasting_faults: tuple[str, ...] = ()
    """Fault codes that may outlast their repair, until the wheel has been seen to work."""

    def __init__(self, bench: Bench, faults: FaultInjector, rng: Random) -> None:
        self.bench, self.faults, self.rng = bench, faults, rng

    def own_faults(self) -> dict[str, Fault]:
        """Those that it has beyond the faults of the table and of a serial line."""
        return {}

    def spoil(self, spin: Spin) -> None:
        """Plan damage to what it says of this spin."""

    def doubt(self, spin: Spin) -> str | None:
        """Once a spin is over: why its number must not be decided unaided, if it must not."""
        return None


class CammeghProfile(WheelProfile):
    most_unread = 0
    silence = 3.0
    shows_last_number = True

    # Where one flipped bit does the most harm: a status line's state and number, and the bare line.
    _STATE, _NUMBER, _BARE = (3,), (9, 10), (0, 1, 13, 14)
    _GARBLES: tuple[Damage, ...] = ("noise", "tear")

    def __init__(self, bench: Bench, faults: FaultInjector, rng: Random) -> None:
        super().__init__(bench, faults, rng)
        self.notice = max(0.5, getattr(bench.config.wheel, "poll_ms", 0) / 1000) + 0.05
        # Damage waits for the next message, and a polled wheel sends none while it is cut off.
        bench.rig.lines["wheel"].on_damage = lambda message: faults.disturb()

    def spoil(self, spin: Spin) -> None:
        bench, rng, faults = self.bench, self.rng, self.faults
        span = spin.end - bench.now
        for _ in range(rng.choice((0, 0, 1, 4))):
            kind = rng.choice(self._GARBLES)
            faults.count(kind)
            bench.later(rng.uniform(0, span), partial(bench.damage, "wheel", kind))
        # One flip to a spin. The same flip in two lines is two witnesses, and no reader can tell.
        if rng.random() < 0.6:
            faults.count("flip")
            when, places = rng.choice(
                (
                    (rng.uniform(bench.now, spin.end), range(22)),
                    (rng.uniform(spin.slowing or spin.launch, spin.rest), self._STATE),
                    (rng.uniform(spin.rest, spin.end), self._NUMBER),
                    (spin.rest, self._BARE),
                )
            )
            byte, bit = rng.choice(places), rng.choice((0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 7))
            bench.later(
                when - bench.now, partial(bench.damage, "wheel", "flip", byte=byte, bit=bit)
            )
        if rng.random() < 0.05:
            cut = Fault(partial(bench.cut_power, "wheel"), partial(bench.restore_power, "wheel"))
            faults.plan({"wheel-power-cut": cut}, rng.uniform(0, span), rng.uniform(0.2, 2))

    def doubt(self, spin: Spin) -> str | None:
        for outage in self.faults.between(spin.rest, spin.rest, (*LOSSES, "backlog")):
            # A table that has just started cannot tell that a burst was long held back.
            rebooted = outage.name == "backlog" and self.faults.between(outage.start, inf, BOOTS)
            if outage.start <= spin.launch and not rebooted:
                return "the table heard nothing of the ball until it was at rest"
            lost = outage.name in LOSSES and outage.end >= spin.end
            if lost and not self.faults.between(spin.rest, spin.end, ("backlog",)):
                return "the wheel gave its result while the table could not hear"
        return None


class OpticalProfile(WheelProfile):
    most_unread = 3
    lasting_faults = ("sensor-dead", "sensor-stuck")

    def own_faults(self) -> dict[str, Fault]:
        bench = self.bench
        sensors = [it for it in parts.pins(bench.config) if it not in bench.config.buttons]
        sensor = self.rng.choice(sensors)
        mend = partial(bench.mend, sensor)
        return {
            "dead-sensor": Fault(partial(bench.jam, sensor, "dead"), mend),
            "stuck-sensor": Fault(partial(bench.jam, sensor, "stuck"), mend),
        }


PROFILES: dict[str, type[WheelProfile]] = {"cammegh": CammeghProfile, "optical": OpticalProfile}
"""By the name of the driver. Any other is taken to promise nothing."""


def profile_of(bench: Bench, faults: FaultInjector, rng: Random) -> WheelProfile:
    driver = bench.config.wheel.driver if bench.config.wheel else ""
    return PROFILES.get(driver, WheelProfile)(bench, faults, rng)
