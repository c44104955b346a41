"""A journal to read, with the settings that explain it: a table's own, or a backup's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from firmware_host.backup.format import CONFIG, read_settings, unpack, unpacked_from
from firmware_host.config import Config
from firmware_host.config.mistakes import convert
from firmware_host.errors import BadInput

_OF_THE_BOOKS = ("table", "roulette", "cards", "limits")


class Source(Struct, frozen=True):
    config: Config
    """A backup's has the table, its rules and its limits, and no device."""

    serial: str
    """Of the wheel that is fitted."""


def table_source(config: Config) -> Source:
    return Source(config, config.wheel_serial)


@contextmanager
def backup_source(archive: Path) -> Iterator[Source]:
    """Its `state_dir` is a temporary folder that holds the journal."""
    settings, outline = read_settings(archive)
    with TemporaryDirectory(prefix="tapis-") as folder:
        kept = {name: settings[name] for name in _OF_THE_BOOKS if name in settings}
        kept["table"] |= {"state_dir": folder}
        try:
            config = convert(kept, Config)
        except BadInput as error:
            raise BadInput(
                f"{archive}, {CONFIG}: {error} If a newer Tapis made it, upgrade this one."
            ) from None
        unpack(archive, config.state_dir)
        with unpacked_from(archive, config.state_dir):
            yield Source(config, outline.wheel.serial)
