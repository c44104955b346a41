"""A folder of automatic backups: which are this journal's, when one is due, and which may go."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import islice, pairwise
from pathlib import Path

from msgspec import Struct

from firmware_host.backup.format import Stamp, read_stamp
from firmware_host.books.gaming_day import gaming_date, wall_of
from firmware_host.daemon.backups import PATTERN, calls_for_backup
from firmware_host.errors import BadInput
from firmware_host.files.zip_file import open_zip
from firmware_host.journal.format import size_of
from firmware_host.journal.reader import Reader

KEPT_LATEST, KEPT_DAYS, KEPT_MONTHS = 5, 14, 12
MOST_ON_CARD = 1 << 30
"""Bytes of backups on the journal's own disk, or a tenth of a smaller disk."""

LARGE_JOURNAL = 32 << 20
"""Bytes. A backup writes the whole journal, so past this a change during play awaits the close."""


class Backup(Struct, frozen=True):
    path: Path
    stamp: Stamp
    size: int = 0


def stamped(folder: Path) -> Iterator[tuple[Path, Stamp | None]]:
    """Each backup that this user may read, and its stamp, unless it is torn or was packed again."""
    for path in sorted(folder.glob(PATTERN)):
        if os.access(path, os.R_OK):
            try:
                yield path, read_stamp(path)
            except BadInput:
                yield path, None


def backups_in(folder: Path) -> list[Backup]:
    """Oldest first."""
    found = (Backup(path, stamp, path.stat().st_size) for path, stamp in stamped(folder) if stamp)
    return sorted(found, key=lambda backup: backup.stamp.time)


def backups_of(journal: Reader, folder: Path) -> list[Backup]:
    """Those of which the journal holds every entry, oldest first, whatever the clock has done.

    That leaves out other tables', and any that holds play which a restore has undone.
    """
    ours = (b for b in backups_in(folder) if journal.holds(b.stamp.entry, b.stamp.head))
    return sorted(ours, key=lambda backup: backup.stamp.entry)


def is_whole(path: Path) -> bool:
    """Whether every file in it still matches its checksum."""
    try:
        with open_zip(path, "backup", ()) as zipped:
            return zipped.testzip() is None
    except BadInput:
        return False


def is_due(journal: Reader, last: Stamp | None, now: float, day_starts: str) -> bool:
    """Whether the day has turned, or the books have changed, since the last backup."""
    first = next(journal.entries(), None)
    if first is None:
        return False
    since = last.time if last else wall_of(first.time)
    if gaming_date(since, day_starts) != gaming_date(now, day_starts):
        return True
    commands = journal.entries(last.entry if last else 0, ("command",))
    is_large = size_of(journal.path) > LARGE_JOURNAL
    changes = filter(calls_for_backup, commands)
    return any(entry.phase == "closed" or not is_large for entry in changes)


def surplus(
    backups: Sequence[Backup], day_starts: str, whole: Callable[[Path], bool] = is_whole
) -> list[Path]:
    """The automatic backups to delete.

    A backup is deleted only if the next one kept reads back whole. Damaged backups are kept.
    """
    automatic, whole = [backup for backup in backups if backup.stamp.automatic], cache(whole)
    while True:
        kept = _worth_keeping(automatic, day_starts)
        paths = [backup.path for backup in automatic]
        heirs = (b for a, b in pairwise(paths) if a not in kept and b in kept)
        if not (damaged := {heir for heir in heirs if not whole(heir)}):
            return [path for path in paths if path not in kept]
        automatic = [backup for backup in automatic if backup.path not in damaged]


def _worth_keeping(backups: Sequence[Backup], day_starts: str) -> set[Path]:
    """Only days that have a backup are counted, so a wrong clock or a long rest empties nothing."""
    days: dict[date, Path] = {}
    months: dict[date, Path] = {}
    for backup in reversed(backups):
        day = gaming_date(backup.stamp.time, day_starts)
        days.setdefault(day, backup.path)
        months.setdefault(day.replace(day=1), backup.path)
    kept = {backup.path for backup in backups[-KEPT_LATEST:]} | _last_before_damage(backups)
    return kept.union([*days.values()][:KEPT_DAYS], [*months.values()][:KEPT_MONTHS])


def _last_before_damage(backups: Sequence[Backup]) -> set[Path]:
    """The last backup before each new damage. It holds entries that the journal has since lost."""
    return {a.path for a, b in pairwise(backups) if a.stamp.damaged < b.stamp.damaged}


def room_on_card(folder: Path) -> int:
    return min(MOST_ON_CARD, shutil.disk_usage(folder).total // 10)


def to_free(size: int, ours: Sequence[Backup], others: Sequence[Backup] = ()) -> list[Path]:
    """The oldest that add up to `size` bytes. The latest whole one of each journal is spared."""
    if size <= 0:
        return []
    spared = _last_before_damage(ours)
    for series in (ours, others):
        spared.update(islice(filter(is_whole, (b.path for b in reversed(series))), 1))
    chosen = []
    for backup in (*others, *ours):
        if size > 0 and backup.stamp.automatic and backup.path not in spared:
            chosen.append(backup.path)
            size -= backup.size
    return chosen
