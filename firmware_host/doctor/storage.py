"""The state folder: its permissions, its disk, and the journal in it."""

import os
import pwd
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from tempfile import TemporaryFile
from time import monotonic

from firmware_host.bias.wheels import assess_wheels
from firmware_host.client.state_folder import require_mounted
from firmware_host.config import Config
from firmware_host.coup.faults import ADVICE, FREE_SPACE, advice_on
from firmware_host.daemon import backups
from firmware_host.daemon.recorder import FOLDER_NAME
from firmware_host.doctor.finding import failure
from firmware_host.errors import Problem
from firmware_host.journal.format import FILE_NAME
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import survey
from hardware.faults import Finding, Verdict

LOW_MEGABYTES, LEAST_MEGABYTES = 250, 20
SLOW_FSYNC, SLOWEST_FSYNC = 0.1, 0.5
MOST_ENTRIES = 10_000
MOST_COUPS = 20_000
SYSTEM_FOLDERS = Path("/var/log"), Path("/var/cache/apt")


def check_folder(folder: Path) -> Iterator[Finding]:
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    try:
        require_mounted(folder)
    except Problem as problem:
        yield failure("state-folder", problem)
    else:
        yield _check_permissions(folder, nearest)
    yield _check_space(nearest)
    yield _check_speed(nearest)


def _check_permissions(folder: Path, nearest: Path) -> Finding:
    elsewhere = "Set state_dir in [table] to a folder that the table's user may write in."
    if not nearest.is_dir():
        return Finding("state-folder", "fail", f"{nearest} is not a folder.", elsewhere)
    if not os.access(nearest, os.R_OK | os.X_OK):
        join = "Join the group that owns it, or use sudo."
        return Finding("state-folder", "fail", f"This user may not read {nearest}.", join)
    if os.statvfs(nearest).f_flag & os.ST_RDONLY:
        remount = 'Look in "dmesg": a card that fails is made read-only. Replace or remount it.'
        return Finding("state-folder", "fail", f"{nearest} is on a read-only disk.", remount)
    if nearest != folder:
        status: Verdict = "pass" if os.access(nearest, os.W_OK) else "warn"
        can = "will make it" if status == "pass" else "cannot make it as this user"
        unmade = f"{folder} is not there yet, and the table {can}."
        return Finding("state-folder", status, unmade, None if status == "pass" else elsewhere)

    owner = folder.stat()
    for path in (folder, folder / FOLDER_NAME, *folder.glob(f"{FILE_NAME}*")):
        with suppress(FileNotFoundError):
            if not _may_write(owner, path.stat()):
                return Finding(
                    "state-folder",
                    "fail",
                    f"{_name(owner.st_uid)}, who owns the folder, may not write {path}.",
                    f'Run "sudo chown -R {_name(owner.st_uid)}: {folder}", and "chmod -R u+w".',
                )
    return Finding("state-folder", "pass", f"{folder} belongs to {_name(owner.st_uid)}.")


def _may_write(owner: os.stat_result, file: os.stat_result) -> bool:
    """The folder's owner is taken to be the daemon's user, whoever runs the doctor."""
    if owner.st_uid == 0:
        return True
    if file.st_uid == owner.st_uid:
        return bool(file.st_mode & stat.S_IWUSR)
    return bool(file.st_mode & (stat.S_IWGRP if file.st_gid == owner.st_gid else stat.S_IWOTH))


def _name(user: int) -> str:
    try:
        return pwd.getpwuid(user).pw_name
    except KeyError:
        return str(user)


def _check_space(folder: Path) -> Finding:
    megabytes = shutil.disk_usage(folder).free >> 20
    if megabytes >= LOW_MEGABYTES:
        return Finding("disk-space", "pass", f"{megabytes:,} MiB free.")
    return Finding(
        "disk-space",
        "warn" if megabytes >= LEAST_MEGABYTES else "fail",
        f"Only {megabytes} MiB free. On a full disk, no result can be lit.",
        f"{_sizes(folder)} {FREE_SPACE}",
    )


def _sizes(folder: Path) -> str:
    """The sizes of the folders that often fill a disk, if they are on this one, largest first."""
    sizes: dict[Path, int] = {}
    # The journal's own files are never named, lest one be taken for something to delete.
    others = (path for path in folder.glob("*.*") if not path.name.startswith(FILE_NAME))
    for place in (folder / FOLDER_NAME, folder / backups.FOLDER_NAME, *others, *SYSTEM_FOLDERS):
        with suppress(OSError):
            if place.stat().st_dev == folder.stat().st_dev:
                files = place.rglob("*") if place.is_dir() else [place]
                sizes[place] = sum(file.lstat().st_size for file in files)
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:5]
    named = [f"{path} ({sizes[path] / 2**20:,.1f} MiB)" for path in largest if sizes[path] >> 20]
    rest = '"sudo du -xh / | sort -h | tail" finds'
    return f"Large: {', '.join(named)}. {rest} the rest." if named else f"{rest} what is large."


def _check_speed(folder: Path) -> Finding:
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        return Finding("disk-speed", "not-checked", "This user cannot write there.", "Use sudo.")
    best = inf
    try:
        with TemporaryFile(dir=folder) as file:  # which has no name, and so leaves nothing
            for _ in range(3):  # even a good card stalls now and then
                began = monotonic()
                os.pwrite(file.fileno(), bytes(4096), 0)
                os.fsync(file.fileno())
                if (best := min(best, monotonic() - began)) < SLOW_FSYNC:
                    return Finding("disk-speed", "pass", f"An fsync takes {best * 1000:.1f} ms.")
    except OSError as error:
        refused = f"A trial write failed ({error.strerror})."
        return Finding("disk-speed", "fail", refused, 'Free some space, or look in "dmesg".')
    return Finding(
        "disk-speed",
        "warn" if best < SLOWEST_FSYNC else "fail",
        f"The best of three fsyncs took {best * 1000:.0f} ms, and each result waits for one.",
        "Stop whatever else is writing, or replace the card.",
    )


def check_journal(config: Config) -> tuple[list[Finding], list[str]]:
    """The findings, and the times of the recent entries."""
    try:
        with Reader(config.state_dir) as journal:
            older = journal.head()[0] - MOST_ENTRIES
            times = [entry.time for entry in journal.entries(older)]  # reading them checks them
            return [*_check_entries(journal, older), *_check_bias(journal, config)], times
    except Problem as problem:
        if isinstance(problem.__cause__, PermissionError):
            return [Finding("journal", "not-checked", "This user may not read it.")], []
        return [failure("journal", problem)], []


def _check_entries(journal: Reader, older: int) -> Iterator[Finding]:
    """The entries after `older` have been read already."""
    if older <= 0:
        whole = survey(journal)
        damage, sound = whole.damage, f"Sound: {whole.summary}."
    else:
        journal.checkpoint()
        damage = tuple(journal.damage)
        sound = f"The last {MOST_ENTRIES:,} entries match their hashes."
    if journal.is_behind:
        fix = advice_on("journal-behind", ADVICE).remedy
        yield Finding("journal", "fail", f"{journal.shortfall()}.", fix)
    elif damage:
        fix = 'Run "tapis verify" for all of it. The card may be failing, so replace it.'
        yield Finding("journal", "fail", f"It is damaged. {damage[0]}.", fix)
    else:
        yield Finding("journal", "pass", sound if journal.begun else "It has not been begun yet.")
    if older > 0:
        rest = f"The {older:,} before them, and the judging of the coups."
        yield Finding("journal", "not-checked", rest, 'Run "tapis verify".')


def _check_bias(journal: Reader, config: Config) -> Iterator[Finding]:
    if not config.wheel:
        return
    # The first coup tested changes only rarely. Moving it daily would multiply false alarms.
    first = max(journal.last_coup() // MOST_COUPS - 1, 0) * MOST_COUPS + 1
    report, *_ = assess_wheels(journal.coups(first), config.wheel_serial, config.roulette.pockets)
    if report.alarm:
        fix = 'Run "tapis bias", and have the wheel and its sensor checked.'
        yield Finding("bias", "fail", report.summary, fix)
    else:
        enough = report.verdict == "no-evidence"
        yield Finding("bias", "pass" if enough else "not-checked", report.summary)
    if first > 1:
        yield Finding("bias", "not-checked", f"Coups before {first:,}.", 'Run "tapis bias".')
