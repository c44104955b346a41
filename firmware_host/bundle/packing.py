"""Makes a bundle. Only what is named here goes in, so no password, key or staff file can."""

import platform
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from importlib.metadata import PackageNotFoundError, version
from io import BufferedWriter
from itertools import islice, zip_longest
from os import fstat
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from firmware_host import __version__
from firmware_host.bundle.live_shoe import LiveShoe, find_live_shoe, report_without_cards
from firmware_host.config import Config
from firmware_host.controller.capture import LONGEST_LINE, Header
from firmware_host.daemon.recorder import recordings
from firmware_host.doctor import Report
from firmware_host.doctor.machine import pi_model
from firmware_host.errors import Problem
from firmware_host.files.new_zip import NewZip
from firmware_host.files.secrets import scrubbed
from firmware_host.journal.checking import LARGEST_NUMBER
from firmware_host.journal.entries import timestamp
from firmware_host.journal.reader import Reader
from firmware_host.replay.bundle_format import (
    CONFIGURATION,
    FORMAT,
    JOURNAL,
    MANIFEST,
    MOST_ENTRIES,
    RECORDINGS,
    REPORT,
    Manifest,
)

LEAST_ENTRIES = 5000
USUAL_MEGABYTES = 64
_SHOE_LEFT_OUT = (
    "The cards and recordings of the shoe in play, which would tell what is left in it. To include "
    'them, shuffle, give "new-shoe", and make the bundle again before a card is drawn.'
)
_LIBRARIES = ("click", "gpiozero", "lgpio", "msgspec", "pyserial", "transitions")


class Recording(NamedTuple):
    name: str
    file: IO[bytes]
    """Held open, since the recorder may delete it."""
    size: int
    """Taken before the journal is read, so that nothing recorded is newer than the journal."""

    def lines(self) -> Iterator[bytes]:
        """The complete lines. A torn last line is of no use, and may hold half of a password."""
        self.file.seek(0)
        while (left := self.size - self.file.tell()) > 0 and (line := self.file.readline(left)):
            if line.endswith(b"\n"):
                yield line

    def header(self) -> Header | None:
        self.file.seek(0)
        with suppress(msgspec.MsgspecError, ValueError):
            return msgspec.json.decode(self.file.readline(LONGEST_LINE), type=Header)
        return None


def make_bundle(
    config: Config, examine: Callable[[], Report], place: Path, megabytes: int = USUAL_MEGABYTES
) -> tuple[Path, Report, Manifest]:
    """`place` is the bundle's name, or its folder. It is checked before the table is examined."""
    with NewZip(place, "bundle", config.table.name) as new:
        with new.draft.open("wb") as target:
            manifest = pack(config, report := examine(), target, megabytes)
        return new.publish(), report, manifest


def pack(config: Config, report: Report, target: IO[bytes], megabytes: int) -> Manifest:
    """A table that is broken needs a bundle most, so what cannot be read is only left out."""
    left_out: list[str] = []
    with ExitStack() as cleanup, ZipFile(target, "w", ZIP_DEFLATED) as archive:
        recent = _recent(config.state_dir, megabytes << 20, cleanup, left_out)
        shoe, until = None, LARGEST_NUMBER
        if config.shoe:
            shoe, until = find_live_shoe(config.state_dir, recent[-1].lines() if recent else ())
        if shoe:
            report = report_without_cards(report)
            left_out.append(_SHOE_LEFT_OUT)
        headers = [recording.header() for recording in recent]
        earliest = min((head.state.saves.last_entry for head in headers if head), default=None)
        after, error = _add_journal(archive, config.state_dir, earliest, until, shoe)
        for recording, header, following in zip_longest(recent, headers, headers[1:]):
            count = None
            # A recording needs no replay if the shoe in play is untouched at its start and the
            # next's.
            if shoe and any(not end or shoe.shows(end.state.table) for end in (header, following)):
                count = shoe.safe_lines(recording.lines())
            if count != 0:
                _add(archive, RECORDINGS + recording.name, islice(recording.lines(), count))
        manifest = Manifest(
            format=FORMAT,
            table=config.table.name,
            time=timestamp(time.time()),
            versions=_versions(),
            after_entry=after,
            journal_error=error,
            withheld_after=shoe.begun_at if shoe else None,
            left_out=tuple(left_out),
        )
        parts = {CONFIGURATION: config, REPORT: report, MANIFEST: manifest}
        for name, part in parts.items():
            text = msgspec.json.format(scrubbed(msgspec.json.encode(part)))
            archive.writestr(_dated(name), text + b"\n")
    return manifest


def _recent(folder: Path, budget: int, cleanup: ExitStack, left_out: list[str]) -> list[Recording]:
    """The latest that fit, oldest first. The very latest always goes in."""
    chosen: list[Recording] = []
    try:
        for older, path in reversed(list(enumerate(recordings(folder), start=1))):
            file = cleanup.enter_context(path.open("rb"))
            size = fstat(file.fileno()).st_size
            budget -= size
            if chosen and budget < 0:
                left_out.append(f"Older recordings: {older}. A larger --megabytes takes more.")
                break
            chosen.insert(0, Recording(path.name, file, size))
    except OSError as error:
        left_out.append(f"Recordings that cannot be read ({error}).")
    return chosen


def _add_journal(
    archive: ZipFile, folder: Path, earliest: int | None, until: int, shoe: LiveShoe | None
) -> tuple[int, str | None]:
    """Returns the entry after which it begins, and why it stops short, if it does."""
    after = 0

    def lines() -> Iterator[bytes]:
        nonlocal after
        with Reader(folder) as journal:
            last = min(journal.head()[0], until)
            wanted = min(last - LEAST_ENTRIES, last if earliest is None else earliest)
            after = max(wanted, last - MOST_ENTRIES, 0)
            for entry in islice(journal.entries(after), last - after):
                yield msgspec.json.encode(shoe.without_cards(entry) if shoe else entry) + b"\n"

    try:
        _add(archive, JOURNAL, lines())
    except Problem as problem:
        return after, str(problem)
    return after, None


def _add(archive: ZipFile, name: str, lines: Iterable[bytes]) -> None:
    with BufferedWriter(archive.open(_dated(name), "w"), 1 << 16) as file:
        file.writelines(map(scrubbed, lines))


def _dated(name: str) -> ZipInfo:
    # A Pi that has lost its clock says 1970, and a zip file's dates begin in 1980.
    info = ZipInfo(name, max(time.localtime()[:6], (1980, 1, 1, 0, 0, 0)))
    info.compress_type, info.external_attr = ZIP_DEFLATED, 0o600 << 16
    return info


def _versions() -> dict[str, str]:
    versions = {
        "tapis": __version__,
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "system": platform.platform(),
        "machine": pi_model() or platform.machine(),
    }
    with suppress(OSError):
        versions["distribution"] = platform.freedesktop_os_release()["PRETTY_NAME"]
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
