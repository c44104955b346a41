"""Puts a backup in place."""

import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware_host.backup.format import (
    CODES,
    CONFIG,
    JOURNAL,
    STAFF,
    read_settings,
    unpack,
    unpacked_from,
)
from firmware_host.config.loading import anchored
from firmware_host.daemon.folder import own_folder
from firmware_host.errors import BadInput, Problem
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import Verified, verify
from firmware_host.new_zip import SCRATCH_PREFIX, sync


def restore(archive: Path, config_path: Path, *, replace: bool) -> tuple[Verified, list[str]]:
    """Nothing is overwritten: what was there is renamed. Returns notes for the person, too."""
    _, outline = read_settings(archive)
    state_dir = anchored(outline.table.state_dir, config_path.absolute().parent)
    # It is unpacked on the journal's own disk, since /tmp on a Pi may be memory.
    with own_folder(state_dir), TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=state_dir) as name:
        loose = Path(name)
        unpack(archive, loose, CONFIG, CODES, STAFF)
        if not replace and _has_play(state_dir):
            raise Problem(
                f"{state_dir} has a journal already. With --replace it is renamed, and kept."
            )
        with unpacked_from(archive, loose), Reader(loose) as journal:
            verified = verify(journal)

        moves = {loose / JOURNAL: state_dir / JOURNAL, loose / CONFIG: config_path}
        notes = []
        if (loose / STAFF).exists():
            moves[loose / STAFF] = state_dir / STAFF
        if (codes := outline.codes_file) and (loose / CODES).exists():
            inside = not codes.is_absolute() and ".." not in codes.parts
            target = config_path.parent / (codes if inside else codes.name)
            if target.is_dir() or target.absolute() in map(Path.absolute, moves.values()):
                raise BadInput(
                    f"{archive} would put its card codes over {target}. Give -c in another folder."
                )
            moves[loose / CODES] = target
            if not inside:
                notes.append(f"Move {target} to {codes}, as [shoe] expects.")
        return verified, notes + _move_in(moves)


def _has_play(state_dir: Path) -> bool:
    try:
        with Reader(state_dir) as journal:
            return journal.last_coup() > 0
    except Problem:
        return True


def _move_in(moves: dict[Path, Path]) -> list[str]:
    notes = []
    mark = f".replaced-{datetime.now():%Y%m%d-%H%M%S-%f}"
    for source, target in moves.items():
        if (
            target.name != JOURNAL
            and target.exists()
            and source.read_bytes() == target.read_bytes()
        ):
            continue
        # SQLite would apply an old journal's log to the new one.
        for tail in ("-wal", "-shm", "-journal", ""):
            old = target.with_name(target.name + tail)
            if old.exists():
                old.rename(kept := target.with_name(target.name + mark + tail))
                notes.append(f"Kept {old.name} as {kept}.")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
        sync(target)
        sync(target.parent)
        # Under sudo, the service must still be able to use them.
        folder = target.parent.stat()
        with suppress(PermissionError):
            os.chown(target, folder.st_uid, folder.st_gid)
        target.chmod(0o640 if target.name in (JOURNAL, STAFF) else 0o644)
    return notes
