"""Finds a USB stick for backups, and has it mounted whenever it is plugged in."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

import msgspec
from msgspec import Struct

from firmware_host.admin.allowed import STICK_FOLDER
from firmware_host.admin.machine import run, system_path, systemctl
from firmware_host.admin.privileges import table_ids
from firmware_host.errors import BadInput, Problem
from firmware_host.files.durable import write_whole

MOUNT_POINT = str(PurePath(STICK_FOLDER).parent)
UNIT = "media-tapis.mount"

_OWNED = "uid={},gid={},umask=027"
# A backup is named after its table, in any script, and FAT may be ASCII by default.
_OPTIONS = {"vfat": f"{_OWNED},flush,utf8", "exfat": _OWNED, "ext4": "noatime"}
_UUID = re.compile(r"[0-9A-Fa-f-]{4,40}")
_UNIT_TEXT = """\
# Written by Tapis, for the USB stick that a manager chose for backups.
[Mount]
What=/dev/disk/by-uuid/{id}
Where={where}
Type={kind}
Options=nosuid,nodev,noexec,{options}

[Install]
WantedBy=dev-disk-by\\x2duuid-{escaped}.device
"""


class Stick(Struct, frozen=True):
    id: str
    label: str
    bytes: int
    kind: str
    in_use: bool


class _Block(Struct):
    uuid: str | None
    label: str | None
    size: int
    fstype: str | None
    tran: str | None
    mountpoint: str | None
    children: "list[_Block]" = []


def find_sticks() -> list[Stick]:
    columns = "NAME,UUID,LABEL,SIZE,FSTYPE,TRAN,MOUNTPOINT"
    listed = run("/usr/bin/lsblk", "--json", "--bytes", "--output", columns)
    disks = msgspec.json.decode(listed, type=dict[str, list[_Block]])["blockdevices"]
    return [stick for disk in disks if disk.tran == "usb" for stick in _sticks_on(disk)]


def _sticks_on(disk: _Block) -> Iterator[Stick]:
    parts = [disk, *disk.children]
    # A disk that is mounted for anything else, such as the system's own, is not ours to take.
    if all(part.mountpoint in (None, MOUNT_POINT) for part in parts):
        for part in parts:
            if part.uuid and part.fstype in _OPTIONS and _UUID.fullmatch(part.uuid):
                in_use = part.mountpoint is not None
                yield Stick(part.uuid, part.label or "", part.size, part.fstype, in_use)


def mount_stick(wanted: str) -> None:
    """Nothing on the stick is erased."""
    stick = next((stick for stick in find_sticks() if stick.id == wanted), None)
    if stick is None:
        raise BadInput("That stick is not plugged in. Plug in one with FAT, exFAT or ext4.")
    unit, owner = system_path(f"/etc/systemd/system/{UNIT}"), table_ids()
    if unit.exists():
        systemctl("disable", "--now", UNIT)
    text = _UNIT_TEXT.format(
        id=stick.id,
        where=MOUNT_POINT,
        kind=stick.kind,
        options=_OPTIONS[stick.kind].format(*owner),
        escaped=stick.id.replace("-", r"\x2d"),
    )
    write_whole(unit, text.encode())
    systemctl("enable", "--now", UNIT)
    folder = system_path(STICK_FOLDER)
    try:
        folder.mkdir(mode=0o750, exist_ok=True)
    except OSError as error:
        raise Problem(f"The stick cannot be written ({error.strerror}). Try another.") from None
    with suppress(PermissionError):  # FAT has no owners
        os.chown(folder, *owner, follow_symlinks=False)
