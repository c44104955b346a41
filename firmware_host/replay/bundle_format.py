"""What a bundle holds, and how one is opened without trusting it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, TypeVar
from zipfile import BadZipFile, ZipFile

import msgspec
from msgspec import Struct

from firmware_host.controller.capture import LONGEST_LINE
from firmware_host.errors import BadInput
from firmware_host.files.zip_file import open_zip
from firmware_host.journal.entries import Entry

FORMAT = 1
SIGNATURE = b"PK"
MANIFEST, JOURNAL, RECORDINGS = "bundle.json", "journal.jsonl", "recordings/"
CONFIGURATION, REPORT = "configuration.json", "doctor.json"

LARGEST_BUNDLE = 256 << 20
LARGEST_UNPACKED = 512 << 20
MOST_ENTRIES = 100_000

Part = TypeVar("Part")


class Manifest(Struct, frozen=True, kw_only=True):
    """This is stored. It may gain fields with defaults, and may never lose one."""

    format: int
    table: str
    time: str
    versions: dict[str, str]
    after_entry: int
    """The journal's entries are those that follow this one."""
    journal_error: str | None = None
    """Why they stop short of the journal's end."""
    shows_cards: bool = False
    """Only an earlier release made one that tells which cards have left the shoe in play."""
    withheld_after: int | None = None
    """The entry after which the cards are left out, since they are from the shoe in play."""
    left_out: tuple[str, ...] = ()


class Bundle:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self.name = archive, name
        files = archive.infolist()
        if sum(file.file_size for file in files) > LARGEST_UNPACKED:
            raise BadZipFile(f"unpacked it is over {LARGEST_UNPACKED >> 20} MiB, the limit")
        self.manifest = self.read(MANIFEST, Manifest)
        if self.manifest.format > FORMAT:
            raise BadInput(f"{name} was made by a newer Tapis. Upgrade this one.")
        self.recordings = {
            file.filename: file.file_size
            for file in sorted(files, key=lambda file: file.filename)
            if file.filename.startswith(RECORDINGS) and not file.is_dir()
        }
        """The size of each, by its name, oldest first."""

    def open(self, name: str) -> IO[bytes]:
        # Its own readline is slow when it is given a limit.
        return BufferedReader(self._archive.open(name))  # type: ignore[type-var]

    def read(self, name: str, kind: type[Part]) -> Part:
        if name not in self._archive.namelist():
            raise BadZipFile(f"it has no {name}")
        return msgspec.json.decode(self.open(name).read(LONGEST_LINE), type=kind)

    def settings(self) -> dict[str, Any]:
        """As plain values, so that no driver's name is looked up."""
        return self.read(CONFIGURATION, dict[str, Any])

    def entries(self) -> Iterator[Entry]:
        file = self.open(JOURNAL)
        for count, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), b""), start=1):
            if count > MOST_ENTRIES:
                raise BadZipFile(f"its journal has over {MOST_ENTRIES:,} entries, the limit")
            yield msgspec.json.decode(line, type=Entry)


def is_bundle(path: Path) -> bool:
    """Any zip file counts, so that one that is cut short is refused as a bundle."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SIGNATURE)) == SIGNATURE


def has_manifest(path: Path) -> bool:
    """Tells a bundle from a backup. Whoever opens it next says what is wrong with it."""
    with suppress(BadInput), open_zip(path, "bundle", (MANIFEST,)):
        return True
    return False


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    """Nothing is extracted."""
    with open_zip(path, "bundle", (MANIFEST, JOURNAL)) as archive:
        if path.stat().st_size > LARGEST_BUNDLE:
            raise BadZipFile(f"it is over {LARGEST_BUNDLE >> 20} MiB, the limit")
        yield Bundle(archive, str(path))
