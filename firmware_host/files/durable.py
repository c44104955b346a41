"""Writes that outlast a power cut."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PRIVATE = 0o640
"""For the services' user and its group."""


def sync(path: Path) -> None:
    """A file's content, or a folder's names."""
    handle = os.open(path, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def write_whole(
    path: Path, content: bytes, *, private: bool = False, like: Path | None = None
) -> None:
    """Replace a file whole, or not at all. A private one goes to its folder's owner.

    With `like`, it has the owner and the mode of that file, if there is one.
    """
    with _replacing(path, private=private) as file:
        if like:
            with suppress(FileNotFoundError, PermissionError):
                model = like.stat()
                os.fchmod(file.fileno(), model.st_mode & 0o777)
                os.fchown(file.fileno(), model.st_uid, model.st_gid)
        file.write(content)


def keep_as(path: Path, name: Path) -> None:
    """Give a file a second name, so that it outlasts being replaced under the first."""
    try:
        name.hardlink_to(path)
    except OSError:  # a FAT disk has no links
        with path.open("rb") as source, _replacing(name, private=True) as copy:
            shutil.copyfileobj(source, copy)
    sync(name.parent)


@contextmanager
def _replacing(path: Path, *, private: bool) -> Iterator[BinaryIO]:
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    try:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with os.fdopen(os.open(draft, flags, 0o600 if private else 0o666), "wb") as file:
            if private:
                give_to_owner(file.fileno(), path.parent)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def give_to_owner(file: Path | int, folder: Path, mode: int = PRIVATE) -> None:
    """Under sudo, a new file must still be usable by the folder's owner, who runs the service."""
    owner = folder.stat()
    with suppress(PermissionError):  # the daemon's unit forbids it, and a USB stick has no owners
        os.chown(file, owner.st_uid if os.geteuid() == 0 else -1, owner.st_gid)
    made = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    with suppress(PermissionError):  # a USB stick has no modes either
        # A file that is left in the wrong group must not be opened to that group.
        os.chmod(file, mode if made.st_gid == owner.st_gid else mode & made.st_mode)  # noqa: PTH101


def give_to_caller(file: Path) -> None:
    """Under sudo a private file would be root's alone, and its maker could not copy it away."""
    user, group = os.environ.get("SUDO_UID", ""), os.environ.get("SUDO_GID", "")
    if os.geteuid() == 0 and user.isdecimal() and group.isdecimal():
        with suppress(OSError):
            os.chown(file, int(user), int(group))
