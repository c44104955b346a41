"""Signing in: passwords, the limit on guesses, and the sessions that follow."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from math import ceil
from pathlib import Path
from time import monotonic

from msgspec import Struct
from starlette.exceptions import HTTPException

from firmware_host.web.staff import NO_PASSWORD, Member, folded, read_roster

SESSION_SECONDS = 12 * 3600
MOST_SESSIONS = 200
FAILURE_SECONDS = 60
FAILURES_BY_ADDRESS = 5
FAILURES_BY_NAME = 20
"""More than one address may make, so that no single prankster can lock a croupier out."""

log = logging.getLogger(__name__)


class FailedAttempt(Struct, frozen=True):
    at: float
    address: str
    name: str


class Session(Struct, frozen=True):
    member: Member
    ends: float


class Sessions:
    """The roster is read afresh each time, so a change to it takes hold at once."""

    def __init__(self, folder: Path, clock: Callable[[], float] = monotonic) -> None:
        self._folder, self._clock = folder, clock
        self._open: dict[str, Session] = {}
        self._failures: list[FailedAttempt] = []
        self._lock = asyncio.Lock()

    async def check(self, name: str, password: str, address: str) -> Member:
        # One at a time, so that guesses sent together are counted and hashing takes little memory.
        async with self._lock:
            roster = read_roster(self._folder)
            if not roster.staff:
                raise HTTPException(
                    403, 'This table has no staff. Add some with "tapis staff add".'
                )
            self._limit(address, folded(name))
            member = roster.find(name)
            stored = member.password if member else NO_PASSWORD
            if await asyncio.to_thread(stored.matches, password) and member:
                return member
            self._failures.append(FailedAttempt(self._clock(), address, folded(name)))
            log.warning("a wrong name or password came from %s", address)
            raise HTTPException(401, "The name or the password is wrong.")

    def open_session(self, member: Member) -> str:
        if len(self._open) >= MOST_SESSIONS:
            del self._open[next(iter(self._open))]
        key = secrets.token_urlsafe(32)
        self._open[key] = Session(member, self._clock() + SESSION_SECONDS)
        return key

    def member_of(self, key: str) -> Member | None:
        session = self._open.get(key)
        if session and self._clock() < session.ends and self.is_on_staff(session.member):
            return session.member
        self.end_session(key)
        return None

    def end_session(self, key: str) -> None:
        self._open.pop(key, None)

    def is_on_staff(self, member: Member) -> bool:
        """And with the same password and role."""
        return member in read_roster(self._folder).staff

    def _limit(self, address: str, name: str) -> None:
        now = self._clock()
        self._failures = [it for it in self._failures if now - it.at < FAILURE_SECONDS]
        for failures, most in (
            ([it for it in self._failures if it.address == address], FAILURES_BY_ADDRESS),
            ([it for it in self._failures if it.name == name], FAILURES_BY_NAME),
        ):
            if len(failures) >= most:
                wait = ceil(failures[0].at + FAILURE_SECONDS - now)
                message = f"Too many wrong passwords. Try again in {wait} s."
                raise HTTPException(429, message, {"Retry-After": str(wait)})
