"""Journals what is done beside the table, whether or not its daemon is running."""

import time
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from firmware_host.client.control import request
from firmware_host.client.protocol import NoteEvent, NoteStaff
from firmware_host.client.state_folder import own_folder
from firmware_host.config import Config
from firmware_host.coup.books import off_duty
from firmware_host.coup.table import new_table
from firmware_host.errors import Problem
from firmware_host.files.locks import InUse
from firmware_host.journal.entries import Checkpoint, Entry, Kind, timestamp
from firmware_host.journal.reader import Reader
from firmware_host.journal.writer import Writer


def journal_staff_change(
    config: Config, text: str, by: str | None, removed: str | None = None
) -> None:
    _note(config, "staff", NoteStaff(text, by, removed), removed)


def journal_event(config: Config, text: str, by: str | None) -> None:
    _note(config, "event", NoteEvent(text, by))


def _note(
    config: Config, kind: Kind, note: NoteStaff | NoteEvent, removed: str | None = None
) -> None:
    folder = config.state_dir
    try:
        with own_folder(folder):
            checkpoint = checkpoint_of(config)
            if removed:
                checkpoint = replace(checkpoint, table=off_duty(checkpoint.table, removed))
            write_at_rest(folder, checkpoint, kind, note.text, by=note.by)
    except InUse:
        if not (reply := request(folder, note)).ok:
            raise Problem(reply.message) from None


def checkpoint_of(config: Config) -> Checkpoint:
    with Reader(config.state_dir) as journal:
        # An entry would rewrite the witness, and the loss would be forgotten.
        shortfall = journal.shortfall()
        if not journal.begun and any(config.state_dir.glob("recordings/*")):
            shortfall = shortfall or "The table has run before, and its journal is gone"
        if shortfall:
            raise Problem(f'{shortfall}. Start the table, and look at "tapis status".')
        return journal.checkpoint() or Checkpoint(entry=0, table=new_table(config.table.game))


def write_at_rest(
    folder: Path, checkpoint: Checkpoint, kind: Kind, text: str, **details: Any
) -> None:
    """Add one entry after `checkpoint`, to a journal that no daemon has."""
    table = checkpoint.table
    entry = Entry(
        entry=checkpoint.entry + 1,
        time=timestamp(time.time()),
        kind=kind,
        text=text,
        phase=table.phase,
        practice=table.practice,
        **details,
    )
    writer = Writer(folder)
    try:
        writer.append([entry], replace(checkpoint, entry=entry.entry))
    finally:
        writer.close()
