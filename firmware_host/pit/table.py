"""One table as the pit knows it, and what about it needs a person."""

from math import inf
from typing import Literal

from msgspec import Struct

from firmware_host.controller.public import public_coup
from firmware_host.controller.status import Notice
from firmware_host.coup.faults import COUPS
from firmware_host.coup.record import Coup
from firmware_host.coup.table import Phase
from firmware_host.games.rules import Game
from firmware_host.journal.entries import timestamp
from firmware_host.pit.copy import Copy, Gap, SetAside
from firmware_host.pit.messages import SentPresence, SentStatus, seconds

HOUR, DAY = 3600, 86_400
HELD_SECONDS = 60
CATCH_UP_SECONDS = 10
"""How long a status may be ahead of the entries, before that is called a gap."""

RECENT, RUN = 10, 3
"""So many of the recent coups, void or entered by hand, are a run."""

Alert = Literal[
    "fault", "held", "offline", "same-name", "bias", "correction", "voids", "by-hand", "gap",
    "restored",
]  # fmt: skip
"""The most pressing first."""


class Result(Struct, frozen=True, omit_defaults=True):
    """As much of a coup as a billboard shows."""

    coup: int
    game: Game
    status: Literal["decided", "void"]
    winners: tuple[str, ...]
    number: str | None = None
    noir: tuple[str, ...] | None = None
    rouge: tuple[str, ...] | None = None


class LobbyRow(Struct, frozen=True, kw_only=True):
    table: str
    game: Game
    phase: Phase
    results: list[Result]


class Row(Struct, frozen=True, kw_only=True):
    """An object of /api/tables. It may gain keys, and may never lose one."""

    key: int
    table: str
    id: str | None
    topic: str
    online: bool
    reason: str | None
    heard: str
    game: Game | None
    phase: Phase | None
    practice: bool
    croupier: str | None
    coups: int
    version: int
    """It changes whenever the copy does."""

    coups_an_hour: int | None
    results: list[Result]
    faults: tuple[Notice, ...]
    alerts: list[Alert]
    gaps: list[Gap]
    set_aside: list[SetAside]

    def for_lobby(self) -> LobbyRow | None:
        if (
            not (self.online and self.game and self.phase)
            or self.phase == "closed"
            or self.practice
        ):
            return None
        results = [it for it in self.results if it.game == self.game]
        return LobbyRow(table=self.table, game=self.game, phase=self.phase, results=results)


class Table:
    def __init__(self, key: int, topic: str, identity: str, name: str, heard: float) -> None:
        self.key, self.topic, self.id, self.name, self.heard = key, topic, identity, name, heard
        self.status: SentStatus | None = None
        self.presence: SentPresence | None = None
        """None until it is heard on this connection to the broker."""

        self._held_since = self._behind_since = inf
        self._version = 0

    @property
    def online(self) -> bool:
        return self.presence is not None and self.presence.state == "online"

    def take_status(self, status: SentStatus, now: float) -> None:
        self.status = status
        waits = status.phase in ("held", "confirming") or any(
            fault.code in COUPS for fault in status.faults
        )
        self._held_since = min(self._held_since, now) if waits else inf

    def read(self, copy: Copy) -> None:
        """Keep what a row needs of the copy. Call it whenever that has changed."""
        coups, bias = copy.coups(RECENT), copy.bias()
        self._results = [_result(coup) for coup in coups]
        self._croupier = coups[0].croupier if coups else None
        self._pace = _pace([seconds(coup.time) for coup in coups])
        self._voids = sum(coup.status == "void" for coup in coups)
        self._by_hand = sum(
            (coup.status, coup.source, coup.revision) == ("decided", "manual", 1) for coup in coups
        )
        self._biased = bool(bias and bias.alarm)
        self._count, self._head = copy.count(), copy.head()
        self._gaps, self._set_aside = copy.gaps(), copy.set_aside()
        self._received = copy.last_received() or -inf
        self._corrected = copy.last_received("correction") or -inf
        self._version += 1
        self._behind_since = inf

    def row(self, now: float, *, connected: bool, shares_name: bool) -> Row:
        status, gaps = self.status, self._missing_tail(now) + self._gaps
        faults = status.faults if status else ()
        is_open = bool(status and status.phase != "closed")
        playing = self.online and is_open and now - self._received < HOUR
        restored = seconds(self._set_aside[0].time) if self._set_aside else -inf
        raised: dict[Alert, bool] = {
            "fault": self.online and any(fault.code not in COUPS for fault in faults),
            "held": self.online and now - self._held_since >= HELD_SECONDS,
            # Without the broker every table is offline, and the page says that once.
            "offline": connected and is_open and not self.online and now - self.heard < DAY,
            "same-name": shares_name,
            "bias": self._biased,
            "correction": now - self._corrected < HOUR,
            "voids": playing and self._voids >= RUN,
            "by-hand": playing and self._by_hand >= RUN and not (status and status.by_hand),
            "gap": bool(gaps),
            "restored": now - restored < DAY,
        }
        return Row(
            key=self.key,
            table=self.name,
            id=self.id or None,
            topic=self.topic,
            online=self.online,
            reason=self.presence.reason if self.presence else None,
            heard=timestamp(self.heard),
            game=status.game if status else self._results[0].game if self._results else None,
            phase=status.phase if status else None,
            practice=bool(status and status.practice),
            croupier=self._croupier,
            coups=self._count,
            version=self._version,
            coups_an_hour=self._pace if playing else None,
            results=self._results,
            faults=faults,
            alerts=[alert for alert, is_raised in raised.items() if is_raised],
            gaps=gaps,
            set_aside=self._set_aside,
        )

    def _missing_tail(self, now: float) -> list[Gap]:
        last = self.status.last if self.status and not self.status.practice else None
        behind = last and last.coup > (self._results[0].coup if self._results else 0)
        self._behind_since = min(self._behind_since, now) if behind else inf
        return [Gap(self._head, None)] if now - self._behind_since >= CATCH_UP_SECONDS else []


def _result(coup: Coup) -> Result:
    it = public_coup(coup)
    if it.status == "void":
        return Result(it.coup, it.game, it.status, ())
    return Result(it.coup, it.game, it.status, it.winners, it.number, it.noir, it.rouge)


def _pace(times: list[float]) -> int | None:
    """From the times of the recent coups, the latest first, as far back as an hour before it."""
    times = [time for time in times if 0 <= times[0] - time < HOUR]
    span = times[0] - min(times) if times else 0
    return round(HOUR * (len(times) - 1) / span) if span else None
