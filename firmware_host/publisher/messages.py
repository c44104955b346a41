"""What is published. A message may gain keys, and may never lose one."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from firmware_host.controller.public import public_status
from firmware_host.controller.status import Status
from firmware_host.coup.faults import ADVICE, COUPS
from firmware_host.coup.record import Coup
from firmware_host.journal.entries import Entry
from hardware.drivers import known_advice

OfflineReason = Literal["daemon-lost", "journal-unreadable", "publisher-stopped", "publisher-lost"]


class Presence(Struct, frozen=True, kw_only=True, omit_defaults=True):
    table: str
    state: Literal["online", "offline"]
    reason: OfflineReason | None = None


class FaultEvent(Struct, frozen=True, kw_only=True, omit_defaults=True):
    code: str
    state: Literal["begun", "mended"]
    detail: str | None = None
    cause: str | None = None
    remedy: str | None = None


class Report(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One entry of the journal."""

    table: str
    entry: int
    hash: str
    """It tells a repeat from an entry that has taken the number since a restore."""

    previous: int
    """The entry that was published before this one, by which a consumer can see a gap."""

    time: str
    coup: Coup | None = None
    fault: FaultEvent | None = None

    @property
    def topic(self) -> str:
        if self.coup is None:
            return "faults"
        return "corrections" if self.coup.revision > 1 else "coups"


def presence(table: str, reason: OfflineReason | None) -> Presence:
    return Presence(table=table, state="offline" if reason else "online", reason=reason)


def steady_status(status: Status) -> Status:
    """The public status, less the gauges that move while nothing happens at the table."""
    return replace(public_status(status), devices={}, service=None)


def fault_event(entry: Entry) -> FaultEvent | None:
    if entry.code is None:
        return None
    if entry.kind == "mended":
        return FaultEvent(code=entry.code, state="mended")
    advice = (ADVICE | known_advice()).get(entry.code)
    return FaultEvent(
        code=entry.code,
        state="begun",
        # The detail of a held coup may name a number that nobody has confirmed.
        detail=None if entry.code in COUPS else entry.text,
        cause=advice.cause if advice else None,
        remedy=advice.remedy if advice else None,
    )
