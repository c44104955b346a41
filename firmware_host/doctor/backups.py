"""The automatic backups: whether they read back, their age, and if they would outlive the card."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from firmware_host.backup.folder import Backup, backups_of, is_whole, stamped
from firmware_host.config import Config
from firmware_host.daemon.backups import PATTERN, backup_folder, own_backup_folder
from firmware_host.errors import Problem
from firmware_host.files.mounts import same_disk
from firmware_host.journal.reader import Reader
from hardware.faults import Finding, Verdict

OLDEST_HOURS = 26
"""A day, the hour that a change of the clocks adds, and time to make the next."""

MOST_READ = 8 << 20
"""Bytes of backups that are read back, the latest first. The table itself reads back its last."""

_ANOTHER_DISK = "Choose a USB stick in set-up, or set folder in [backup] to another disk."


def check_backups(config: Config) -> Iterator[Finding]:
    folder = backup_folder(config)
    is_own = folder == own_backup_folder(config)
    exists = os.path.isdir(folder)  # noqa: PTH112 (Path's own can raise)
    if not exists and not is_own:
        yield Finding("backup", "warn", f"There is no folder {folder}.", "Mount its disk.")
        return
    if exists and not os.access(folder, os.R_OK | os.X_OK):
        yield Finding("backup", "not-checked", f"This user may not read {folder}.", "Use sudo.")
        return
    try:
        with Reader(config.state_dir) as journal:
            backups, has_play = backups_of(journal, folder), bool(journal.last_coup())
    except Problem:
        yield Finding("backup", "not-checked", "Its age, since the journal cannot be read.")
        return
    if is_own and not (backups or has_play):
        return  # there is nothing to lose yet
    if not is_own or any(folder.glob(PATTERN)):
        yield from _check_files(folder, backups)
    if is_own or (os.path.exists(config.state_dir) and same_disk(folder, config.state_dir)):  # noqa: PTH110
        yield Finding(
            "backup",
            "warn",
            f"Backups go to {folder}, on the same card or disk as the journal, "
            "and would be lost with it.",
            _ANOTHER_DISK if is_own else "Mount another disk there.",
        )


def _check_files(folder: Path, backups: list[Backup]) -> Iterator[Finding]:
    damaged = [path for path, stamp in stamped(folder) if not stamp and not is_whole(path)]
    made, read = None, 0
    for backup in reversed(backups):
        if (read := read + backup.size) > MOST_READ:
            if made is None:
                made, fix = backup.stamp.time, f'Run "tapis verify --from {backup.path}".'
                yield Finding("backup", "not-checked", "Whether the last one reads back.", fix)
            break
        if not is_whole(backup.path):
            damaged.append(backup.path)
        elif made is None:
            made = backup.stamp.time
    if damaged:
        names = ", ".join(path.name for path in damaged)
        fix = "The disk may be failing. Replace it, or delete them and make a new backup."
        status: Verdict = "fail" if made is None else "warn"
        yield Finding("backup", status, f"Damaged in {folder}: {names}.", fix)
    yield _check_age(folder, made)


def _check_age(folder: Path, made: float | None) -> Finding:
    fix = f'Close the table, or run "tapis backup {folder}".'
    if made is None:
        return Finding("backup", "warn", f"{folder} holds no backup of this journal yet.", fix)
    hours = max(time.time() - made, 0) / 3600
    age = f"{hours * 60:.0f} min" if hours < 2 else f"{hours:.0f} h"
    said = f"The last backup in {folder} is {age if hours < 48 else f'{hours // 24:.0f} days'} old."
    if hours > OLDEST_HOURS:
        return Finding("backup", "warn", said, fix)
    return Finding("backup", "pass", said)
