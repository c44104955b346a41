"""A table's configuration, journal and staff in one zip file, and back again on another Pi."""

import os
import shutil
import tomllib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from firmware_host.config import load_config
from firmware_host.config.loading import anchored
from firmware_host.config.schema import DEFAULT_STATE_DIR
from firmware_host.daemon.folder import own_folder
from firmware_host.errors import BadInput, Problem
from firmware_host.journal.format import FILE_NAME as JOURNAL
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import Verified, verify

CONFIG, CODES, STAFF = "table.toml", "codes.csv", "staff.json"
LARGEST = {CONFIG: 1 << 20, CODES: 1 << 24, STAFF: 1 << 24, JOURNAL: 1 << 36}


def back_up(config_path: Path, archive: Path) -> Verified:
    """The table may be running. The copy is verified, and appears whole or not at all."""
    state_dir = load_config(config_path).state_dir
    if archive.exists():
        raise Problem(f"{archive} exists, and has been left alone. Give another name.")
    codes, _ = _paths_in(config_path)
    with TemporaryDirectory(dir=archive.parent) as name:
        scratch = Path(name)
        with Reader(state_dir) as journal:
            if not journal.begun:
                raise Problem(f"There is no journal in {state_dir}. Check state_dir in [table].")
            journal.copy_to(scratch)
        verified = _verify(scratch, state_dir / JOURNAL)
        with zipfile.ZipFile(
            scratch / "backup", "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as zipped:
            zipped.write(config_path, CONFIG)
            zipped.write(scratch / JOURNAL, JOURNAL)
            if codes:
                zipped.write(config_path.parent / codes, CODES)
            if (state_dir / STAFF).exists():
                zipped.write(state_dir / STAFF, STAFF)
        _place(scratch / "backup", archive)
    return verified


def restore(archive: Path, config_path: Path, *, replace: bool) -> tuple[Verified, list[str]]:
    """Nothing is overwritten: what was there is renamed. Returns notes for the person, too."""
    with _opened(archive) as zipped, TemporaryDirectory() as name:
        loose = Path(name)
        for member in {CONFIG, CODES, STAFF}.intersection(zipped.namelist()):
            zipped.extract(member, loose)
        codes, state = _paths_in(loose / CONFIG)
        state_dir = anchored(state, config_path.absolute().parent)
        # The journal is unpacked on its own disk, since /tmp on a Pi may be memory.
        with own_folder(state_dir), TemporaryDirectory(dir=state_dir) as name:
            if not replace and _has_play(state_dir):
                raise Problem(
                    f"{state_dir} has a journal already. With --replace it is renamed, and kept."
                )
            zipped.extract(JOURNAL, name)
            verified = _verify(Path(name), archive)

            moves = {Path(name, JOURNAL): state_dir / JOURNAL, loose / CONFIG: config_path}
            notes = []
            if (loose / STAFF).exists():
                moves[loose / STAFF] = state_dir / STAFF
            if codes and (loose / CODES).exists():
                inside = not codes.is_absolute() and ".." not in codes.parts
                moves[loose / CODES] = config_path.parent / (codes if inside else codes.name)
                if not inside:
                    notes.append(f"Move {moves[loose / CODES]} to {codes}, as [shoe] expects.")
            return verified, notes + _move_in(moves)


@contextmanager
def _opened(archive: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(archive) as zipped:
            sizes = {member.filename: member.file_size for member in zipped.infolist()}
            if not {CONFIG, JOURNAL} <= sizes.keys():
                raise zipfile.BadZipFile("it lacks a configuration or a journal")
            for name, largest in LARGEST.items():
                if sizes.get(name, 0) > largest:
                    raise zipfile.BadZipFile(f"its {name} is over {largest >> 20} MiB")
            yield zipped
    except (zipfile.BadZipFile, zlib.error, EOFError, tomllib.TOMLDecodeError) as error:
        raise BadInput(f'{archive}: {error}. Give a file made by "tapis backup".') from error


def _paths_in(config_path: Path) -> tuple[Path | None, str]:
    """The code table and the state folder, as the file names them."""
    settings = tomllib.loads(config_path.read_text(encoding="utf-8-sig"))
    codes = settings.get("shoe", {}).get("codes")
    state_dir = settings.get("table", {}).get("state_dir", DEFAULT_STATE_DIR)
    return Path(codes) if isinstance(codes, str) else None, state_dir


def _verify(folder: Path, origin: Path) -> Verified:
    try:
        with Reader(folder) as journal:
            return verify(journal)
    except Problem as problem:
        raise Problem(str(problem).replace(str(folder / JOURNAL), str(origin))) from problem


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
        _place(source, target)
        # Under sudo, the service must still be able to use them.
        folder = target.parent.stat()
        with suppress(PermissionError):
            os.chown(target, folder.st_uid, folder.st_gid)
        target.chmod(0o640 if target.name in (JOURNAL, STAFF) else 0o644)
    return notes


def _place(source: Path, target: Path) -> None:
    shutil.move(source, target)
    for path in (target, target.parent):
        handle = os.open(path, os.O_RDONLY)
        os.fsync(handle)
        os.close(handle)
