"""What the soak knows of each kind of wheel: what it promises, and how it can go wrong."""

from functools import partial
from math import copysign, inf
from random import Random
from typing import Any

from hardware.wheel.pockets import WHEELS
from sim.bench import parts
from sim.bench.bench import TO_NOTICE, Bench
from sim.bench.wheels import Cammegh, Optical
from sim.line import Damage
from sim.soak.faults import BOOTS, DELAYS, LOSSES, Breakage, FaultInjector
from sim.soak.journal import JournalJudge
from sim.soak.truth import MOMENT, Wrong
from sim.wheel import Spin


class WheelProfile:
    """A wheel that promises nothing, so that the croupier may have to enter every number."""

    most_unread: int | None = None
    """Spins in a row that may need a remedy, with nothing broken."""

    kind_of_spin = ""
    """Each kind is counted apart, so that easy spins do not hide that a rare kind is never read."""

    mishap_share = 0.1
    """Of the faulty spins, those in which something befalls the ball or the rotor."""

    notice: float | None = None
    """Seconds in which a sound table hears that the ball slows. A launch takes twice as long."""

    silence: float | None = None
    """Seconds for which the wheel may go unheard before that is a fault."""

    shows_last_number = False
    """Between spins, so that a table which missed one learns of it."""

    finds_ball_again = False
    """After a restart it may take a ball that is still fast for a new launch, and read it."""

    def __init__(
        self, bench: Bench, journal: JournalJudge, faults: FaultInjector, rng: Random
    ) -> None:
        self.bench, self.journal, self.faults, self.rng = bench, journal, faults, rng

    def prepare(self, *, faulty: bool) -> None:
        """Set the wheel up for the next throw."""

    def may_be_cut_short(self) -> bool:
        """Whether the next ball may be thrown as soon as this one is read."""
        return False

    def may_misread(self, pocket: str) -> list[str]:
        """The other numbers that it may give for this pocket, with no sign."""
        return []

    def is_sound(self) -> bool:
        """Whether it is free of any fault that lasts from spin to spin."""
        return True

    def may_vouch(self, since: float) -> bool:
        """Whether it can have told the table, since then, that it would see the next launch."""
        return False

    def has_shown(self, spin: Spin) -> bool:
        """Whether the table is sure to have had a sign of this ball by now."""
        return False

    def was_heard(self, spin: Spin) -> bool:
        """Whether the table was told this spin's number, and so must at least propose it."""
        return False

    def called_off(self, spin: Spin) -> bool:
        """Whether the table was told that this was no spin."""
        return False

    def lasting_faults(self) -> set[str]:
        """Fault codes that may outlast their repair, until the wheel has been seen to work."""
        return set()

    def own_faults(self) -> dict[str, Breakage]:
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

    def __init__(
        self, bench: Bench, journal: JournalJudge, faults: FaultInjector, rng: Random
    ) -> None:
        super().__init__(bench, journal, faults, rng)
        self._spoilt_at = self._reused_at = -inf
        self.notice = max(0.5, getattr(bench.config.wheel, "poll_ms", 0) / 1000) + 0.05
        # Damage waits for the next message, and a polled wheel sends none while it is cut off.
        bench.rig.lines["wheel"].on_damage = self._on_damage

    def _on_damage(self, message: bytes) -> None:
        self._spoilt_at = self.bench.now
        self.faults.disturb()

    def prepare(self, *, faulty: bool) -> None:
        """A counter may come round again only once the wheel has been seen to leave its result."""
        bench, faults = self.bench, self.faults
        if self.rng.random() < (0.25 if faulty else 0.02) and bench.now > faults.over_at + 10:
            bench.wait(TO_NOTICE)
            faults.count("reused-counter")
            bench.reuse_counter()
            self._reused_at = bench.now

    def may_vouch(self, since: float) -> bool:
        now = self.bench.now
        outages = self.faults.between(now, now, LOSSES)
        return all(outage.start > since for outage in outages)

    def has_shown(self, spin: Spin) -> bool:
        """It takes two lines, and a torn line may spoil the next. Later, the counter tells."""
        wheel = self.bench.rig.wheel
        assert isinstance(wheel, Cammegh)
        assert self.notice
        now = self.bench.now
        since = now - 3 * self.notice
        leaves_trace = spin.pocket and not wheel.sender.repeats_counter
        if since < spin.launch or not (now < spin.rest or leaves_trace):
            return False
        forgot = self.faults.between(spin.launch, now, ("wheel-power-cut",))
        return self.faults.was_clear(since, now) and not forgot

    def was_heard(self, spin: Spin) -> bool:
        faults = self.faults
        lost = faults.between(spin.launch, spin.end, (*BOOTS, "wheel-power-cut", *DELAYS))
        lost += faults.between(spin.rest, spin.end, LOSSES)
        return not (lost or self._spoilt_at > spin.rest or faults.may_have_forgotten(spin.rest))

    def spoil(self, spin: Spin) -> None:
        bench, rng, faults = self.bench, self.rng, self.faults
        span = spin.end - bench.now
        if self._reused_at > spin.launch - 5 and rng.random() < 0.7:
            # Then all that the table hears is a result, under a counter that it has had.
            seconds = spin.rest - bench.now - 0.01
            faults.plan({"silence": Breakage(partial(bench.silence, "wheel", seconds))}, 0, seconds)
            return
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
            cut = Breakage(partial(bench.cut_power, "wheel"), partial(bench.restore_power, "wheel"))
            faults.plan({"wheel-power-cut": cut}, rng.uniform(0, span), rng.uniform(0.2, 2))

    def doubt(self, spin: Spin) -> str | None:
        outages = self.faults.between(spin.rest, spin.rest, (*LOSSES, "backlog"))
        for outage in outages:
            if outage.start <= spin.launch:
                return "the table heard nothing of the ball until it was at rest"
            lost = outage.name in LOSSES and outage.end >= spin.end
            if lost and not self.faults.between(spin.rest, spin.end, DELAYS):
                return "the wheel gave its result while the table could not hear"
        return None


class OpticalProfile(WheelProfile):
    most_unread = 3
    mishap_share = 0.5
    finds_ball_again = True

    GLINTING = 0.05
    """The share of spins in which the frets glint. Each costs as much as eight without."""
    TO_DETECT, TO_CLEAR = 12, 60
    """Spins with nothing else broken in which a slip must be reported, and its end."""
    SLOWEST_LAP = 3.0
    """Seconds. It takes a few laps to know a launch, and a weak throw has hardly more."""

    _slip = 0.0
    _waited = 0
    """Spins for which the fault has not said what is true of the magnet."""
    _reported = False
    """The fault stood when the ball was thrown."""

    def prepare(self, *, faulty: bool) -> None:
        rng, wheel = self.rng, self.bench.rig.wheel
        assert isinstance(wheel, Optical)
        wheel.glints = rng.random() < self.GLINTING
        self.kind_of_spin = "glinting" if wheel.glints else ""
        self._reported = reported = "magnet-slipped" in self.journal.faults
        self._waited = 0 if reported == bool(self._slip) else self._waited + (not faulty)
        if self._waited > (self.TO_CLEAR if reported else self.TO_DETECT):
            said = "still reported" if reported else "not reported"
            raise Wrong(f"For {self._waited} spins, a slip of {self._slip:.1f} degrees was {said}.")
        if self._slip and reported and rng.random() < 0.3:
            self._slip = 0
        elif not (self._slip or reported) and rng.random() < 0.01:
            self.faults.count("slipped-magnet")
            self._slip = rng.choice((-1, 1)) * rng.uniform(3, 6.5)
        self.bench.slip_magnet(self._slip)

    def may_vouch(self, since: float) -> bool:
        return True

    def has_shown(self, spin: Spin) -> bool:
        seen_by = (spin.slowing or spin.rest) + self.SLOWEST_LAP
        return self.bench.now > seen_by and self.faults.was_clear(spin.launch - 5, seen_by)

    def may_be_cut_short(self) -> bool:
        return self.rng.random() < 0.85

    def may_misread(self, pocket: str) -> list[str]:
        order = WHEELS[self.bench.config.roulette.pockets]
        shifted = order[(order.index(pocket) - int(copysign(1, self._slip))) % len(order)]
        return [shifted] if self._slip else []

    def is_sound(self) -> bool:
        return not (self._slip or self._reported or "magnet-slipped" in self.journal.faults)

    def doubt(self, spin: Spin) -> str | None:
        return "the magnet was known to have slipped" if self._slip and self._reported else None

    def lasting_faults(self) -> set[str]:
        now, lasting = self.bench.now, {"sensor-dead", "sensor-stuck", "magnet-slipped"}
        # A ball whose launch is missed looks like the last one, hopping on.
        blind = self.faults.between(now - 300, now, ("dead-sensor", "stuck-sensor"))
        return lasting | {"result-disputed"} if blind else lasting

    def own_faults(self) -> dict[str, Breakage]:
        bench = self.bench
        sensors = [pin for pin in parts.pins(bench.config) if pin not in bench.config.buttons]
        sensor = self.rng.choice(sensors)
        mend = partial(bench.mend, sensor)
        return {
            "dead-sensor": Breakage(partial(bench.jam, sensor, "dead"), mend),
            "stuck-sensor": Breakage(partial(bench.jam, sensor, "stuck"), mend),
        }


class OutsideProfile(WheelProfile):
    """An outside driver's wheel. With nothing broken, it must read every ball."""

    most_unread = 0

    def may_vouch(self, since: float) -> bool:
        return True

    def lasting_faults(self) -> set[str]:
        """With no spin counter, a number out of a backlog may dispute one entered meanwhile."""
        return {"result-disputed"}


class LineProfile(OutsideProfile):
    notice = 0.5

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self.bench.rig.lines["wheel"].on_damage = lambda message: self.faults.disturb()

    def may_vouch(self, since: float) -> bool:
        return False

    def has_shown(self, spin: Spin) -> bool:
        lines = spin.launch, spin.slowing, spin.rest if spin.pocket else None
        return any(self._was_read(sent) for sent in lines if sent)

    def was_heard(self, spin: Spin) -> bool:
        return self._was_read(spin.rest) and not self.faults.may_have_forgotten(spin.rest)

    def _was_read(self, sent: float) -> bool:
        return self.bench.now > sent + MOMENT and self.faults.was_clear(sent - 1, sent + MOMENT)

    def called_off(self, spin: Spin) -> bool:
        return spin.slowing is None and not self.faults.between(spin.launch - 10, inf)

    def doubt(self, spin: Spin) -> str | None:
        outages = self.faults.between(spin.launch, inf)
        if outages and all(
            outage.name == "unplugged" and spin.launch < outage.start and outage.end < spin.rest
            for outage in outages
        ):
            return "the reader's port was lost during the spin"
        return None

    def spoil(self, spin: Spin) -> None:
        """Only tears: a flipped digit is another number, which is why this reader is confirmed."""
        when = self.rng.uniform(self.bench.now, spin.rest)
        if spin.pocket and self.rng.random() < 0.6:
            self.faults.count("tear")
            self.bench.later(when - self.bench.now, partial(self.bench.damage, "wheel", "tear"))


class CameraProfile(WheelProfile):
    def may_vouch(self, since: float) -> bool:
        return True

    def lasting_faults(self) -> set[str]:
        return {"camera-corrected"}


PROFILES: dict[str, type[WheelProfile]] = {
    "cammegh": CammeghProfile,
    "optical": OpticalProfile,
    "lines": LineProfile,
    "camera": CameraProfile,
    "manual": WheelProfile,
}
"""By the name of the driver. Any other is an `OutsideProfile`."""
