"""Writes a camera's pack to the state folder. It needs no OpenCV, so the helper can do it."""

from pathlib import Path

import msgspec

from firmware_host.client.state_folder import require_mounted
from firmware_host.errors import Problem
from firmware_host.files.durable import write_whole
from hardware.camera.cards.pack_file import PACK_FILE, StoredPack

UNFINISHED_FILE = "pack-unfinished.json"
"""The table goes on with its old pack until the new one has been checked."""


def keep_pack(folder: Path, pack: StoredPack, *, finished: bool) -> None:
    """A running table's camera takes a finished one up by itself."""
    require_mounted(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        name = PACK_FILE if finished else UNFINISHED_FILE
        write_whole(folder / name, msgspec.json.encode(pack), private=True)
        if finished:
            (folder / UNFINISHED_FILE).unlink(missing_ok=True)
    except OSError as error:
        raise Problem(
            f"The pack cannot be saved in {folder} ({error.strerror}). "
            "Try with sudo, or check the disk."
        ) from None
