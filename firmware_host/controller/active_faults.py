"""The faults of the table's parts, and which faults the journal has been told of."""

from typing import Literal

from msgspec import Struct

from firmware_host.config.schema import Device
from firmware_host.coup.faults import Fault

REMARKS_A_MINUTE = 10
# Of course a wheel is silent when its port is gone. Only the cause is reported.
_FOLLOWS_FROM = {"wheel-silent": "wheel-port", "wheel-garbled": "wheel-port"}


class ActiveFaults(Struct):
    standing: dict[str, tuple[str, Fault]] = {}
    """By code, each with the part that it came from."""

    journalled: tuple[str, ...] = ()
    remarked_at: list[float] = []

    def __contains__(self, code: str) -> bool:
        return code in self.standing

    def begin(self, part: str, code: str, detail: str) -> bool:
        """Whether this is news."""
        before, self.standing[code] = self.standing.get(code), (part, Fault(code, detail))
        return before != self.standing[code]

    def mend(self, code: str) -> bool:
        """Whether this is news."""
        return self.standing.pop(code, None) is not None

    def faults(self, in_play: Device) -> tuple[Fault, ...]:
        """All but those of the idle device, which decides nothing and so lights no lamp."""
        if not self.standing:
            return ()
        idle = self.of_idle_device(in_play)
        return tuple(fault for _, fault in self._causes() if fault not in idle)

    def of_idle_device(self, in_play: Device) -> list[Fault]:
        idle = "shoe" if in_play == "wheel" else "wheel"
        return [fault for part, fault in self._causes() if part == idle]

    def _causes(self) -> list[tuple[str, Fault]]:
        standing = self.standing
        return [it for code, it in standing.items() if _FOLLOWS_FROM.get(code) not in standing]

    def news(self, faults: list[Fault]) -> list[tuple[Literal["fault", "mended"], Fault]]:
        """What has begun or ended since the journal was last told."""
        if not faults and not self.journalled:
            return []
        before, self.journalled = self.journalled, tuple(fault.code for fault in faults)
        return [
            *(("mended", Fault(code, "Cleared")) for code in before if code not in self.journalled),
            *(("fault", fault) for fault in faults if fault.code not in before),
        ]

    def may_remark(self, now: float) -> bool:
        """A babbling device must not wear out the disk."""
        self.remarked_at = [then for then in self.remarked_at if now - then < 60]
        if len(self.remarked_at) >= REMARKS_A_MINUTE:
            return False
        self.remarked_at.append(now)
        return True
