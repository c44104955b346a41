"""Who may command the table over HTTP. They are kept in one file of the state folder."""

import fcntl
import hashlib
import hmac
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal, Self
from unicodedata import normalize

import msgspec
from msgspec import Meta, Struct

from firmware_host.errors import BadInput, Problem

FILE_NAME = "staff.json"
LONGEST_NAME = 40
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 200

Role = Literal["croupier", "manager"]
Cost = Annotated[int, Meta(ge=1, le=17)]
_COST = 15
"""A hash takes 2 ** cost KiB of memory, which even a Pi Zero 2 can spare once at a time."""


class Password(Struct, frozen=True):
    salt: bytes
    cost: Cost
    scrypt: bytes

    @classmethod
    def of(cls, typed: str) -> Self:
        if not SHORTEST_PASSWORD <= len(typed) <= LONGEST_PASSWORD or not typed.isprintable():
            raise BadInput(
                f"A password needs {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters, "
                "all of which can be typed on the console."
            )
        salt = secrets.token_bytes(16)
        return cls(salt, _COST, _hash(typed, salt, _COST))

    def matches(self, typed: str) -> bool:
        return hmac.compare_digest(self.scrypt, _hash(typed, self.salt, self.cost))


NO_PASSWORD = Password(b"", _COST, b"")
"""Matches nothing, and takes as long as any other to say so."""


def _hash(typed: str, salt: bytes, cost: int) -> bytes:
    # A tablet and a terminal may spell one accented letter in two ways.
    password = normalize("NFKC", typed).encode()
    return hashlib.scrypt(password, salt=salt, n=2**cost, r=8, p=1, maxmem=2**28)


class Member(Struct, frozen=True, kw_only=True):
    name: str
    role: Role
    password: Password


class Roster(Struct):
    """This is stored. It may gain fields with defaults, and may never lose or change one."""

    staff: list[Member]

    def find(self, name: str) -> Member | None:
        return next((it for it in self.staff if folded(it.name) == folded(name)), None)

    def member(self, name: str) -> Member:
        if member := self.find(name):
            return member
        raise Problem(f'Nobody on the staff is called {name!r}. "tapis staff list" names them.')

    def new_name(self, typed: str) -> str:
        """The name, if a newcomer may have it."""
        name = typed.strip()
        # HTTP Basic ends a name at its first colon.
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable() or ":" in name:
            raise BadInput(f"A name needs 1 to {LONGEST_NAME} printable characters, and no colon.")
        if folded(name) == "button":
            raise BadInput('The journal calls the table\'s buttons "button". Choose another name.')
        if member := self.find(name):
            raise Problem(
                f"{member.name} is on the staff already. "
                'Use "tapis staff password", or remove them first.'
            )
        return name


def folded(name: str) -> str:
    """Tablets add capitals and spaces of their own accord, so neither tells two names apart."""
    return normalize("NFKC", name).strip().casefold()


def read_roster(folder: Path) -> Roster:
    path = folder / FILE_NAME
    try:
        return msgspec.json.decode(path.read_bytes(), type=Roster)
    except FileNotFoundError:
        return Roster([])
    except OSError as error:
        raise Problem(
            f"{path} cannot be read ({error.strerror}). Join the group that owns it, or use sudo."
        ) from error
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise Problem(
            f"{path} is damaged ({error}). Put back a copy, or delete it and add the staff again."
        ) from error


@contextmanager
def changing_roster(folder: Path) -> Iterator[Roster]:
    """What is done to the roster is saved whole, or not at all."""
    try:
        folder.mkdir(mode=0o750, parents=True, exist_ok=True)
        # The folder's own lock is the daemon's, and the roster's file is about to be replaced.
        flags = os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW
        with os.fdopen(os.open(folder / "staff.lock", flags, 0o640)) as lock:
            _chown_like(lock.fileno(), folder)
            fcntl.flock(lock, fcntl.LOCK_EX)
            roster = read_roster(folder)
            yield roster
            _save(roster, folder)
    except OSError as error:
        raise Problem(
            f"{folder / FILE_NAME} cannot be written ({error.strerror}). "
            "Use sudo, or check the disk."
        ) from error


def _save(roster: Roster, folder: Path) -> None:
    handle, draft = tempfile.mkstemp(dir=folder, prefix=".staff-")
    try:
        with os.fdopen(handle, "wb") as file:
            _chown_like(handle, folder)
            file.write(msgspec.json.format(msgspec.json.encode(roster)) + b"\n")
            file.flush()
            os.fsync(handle)
        Path(draft).replace(folder / FILE_NAME)
    finally:
        Path(draft).unlink(missing_ok=True)
    # Otherwise a power cut could bring back someone who was removed.
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _chown_like(handle: int, folder: Path) -> None:
    """Give a file to the folder's owner, who runs the service, as far as this user may."""
    owner = folder.stat()
    with suppress(PermissionError):
        os.fchmod(handle, 0o640)
        os.fchown(handle, owner.st_uid if os.geteuid() == 0 else -1, owner.st_gid)
