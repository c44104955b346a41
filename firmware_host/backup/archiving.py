"""Puts a journal away in a backup, and begins a new one that names its head."""

from pathlib import Path

from firmware_host.backup.folder import is_whole
from firmware_host.backup.making import back_up
from firmware_host.books.dating import DatedJournal
from firmware_host.books.finding import latest_sittings
from firmware_host.client.notes import write_at_rest
from firmware_host.client.state_folder import own_folder
from firmware_host.config import Config
from firmware_host.controller.messages import prison_text
from firmware_host.coup.books import out_of_practice
from firmware_host.coup.table import new_table
from firmware_host.daemon import recorder
from firmware_host.daemon.recovery import recover
from firmware_host.errors import Problem
from firmware_host.files.durable import give_to_owner, sync
from firmware_host.files.scratch import scratch_folder
from firmware_host.journal.entries import Archive, Checkpoint
from firmware_host.journal.reader import Reader
from firmware_host.journal.replacing import replace_journal
from firmware_host.journal.verify import Verified
from firmware_host.text import counted

FOLDER_NAME = "archives"


def archive_journal(
    config: Config, config_path: Path, place: Path | None, by: str | None, reason: str | None
) -> tuple[Path, Verified]:
    """Whenever the power fails, the old journal is still in place or is safe in its backup."""
    folder = config.state_dir
    with own_folder(folder), scratch_folder(folder) as staged:
        _check_at_rest(folder)
        _check_counted(config)
        file, verified = back_up(config, config_path, place or _archives(folder))
        if not is_whole(file):
            raise Problem(
                f"{file} does not read back whole, so the journal stays. Check that disk."
            )

        old = Archive(
            file=file.name, entries=verified.entries, coups=verified.coups, head=verified.head
        )
        coups = counted(old.coups, "coup")
        text = f"The journal before, of {coups}, is in {old.file}. Its head is {old.head}"
        if verified.damage:
            text += f". It was damaged: {verified.damage_summary}"
        blank = Checkpoint(entry=0, table=new_table(config.table.game))
        write_at_rest(staged, blank, "archive", text, archive=old, by=by, reason=reason)
        # First, since with no witness the old recordings would say that the new journal is behind.
        put_recordings_away(folder, old.head[:12])
        replace_journal(folder, staged, mark=None)
    return file, verified


def put_recordings_away(folder: Path, name: str) -> None:
    """Move the old recordings aside, or a bundle would compare them with the new journal."""
    if (recordings := folder / recorder.FOLDER_NAME).exists():
        recordings.rename(_archives(folder) / f"{recorder.FOLDER_NAME}-{name}")
        sync(folder)


def _archives(folder: Path) -> Path:
    (archives := folder / FOLDER_NAME).mkdir(exist_ok=True)
    give_to_owner(archives, folder, 0o750)
    return archives


def _check_at_rest(folder: Path) -> None:
    checkpoint = recover(folder)
    if checkpoint is None:
        raise Problem(f"There is no journal in {folder}. Check state_dir in [table].")
    if loss := checkpoint.table.loss:
        raise Problem(f'{loss.text}. Start the table, and look at "tapis status".')
    if checkpoint.table.play and not checkpoint.table.practice:
        raise Problem(
            f"Coup {checkpoint.table.coups + 1} is still in flight. "
            "Start the table, end or void the coup, and stop the table again."
        )
    if prison := out_of_practice(checkpoint.table).prison:
        raise Problem(
            f"The prison still holds {prison_text(prison)}, and a new journal begins with none. "
            'Start the table, give "settle" or play on until it is empty, and stop it again.'
        )


def _check_counted(config: Config) -> None:
    """No figure can be added to an archive, so the last day's win would never be known."""
    with Reader(config.state_dir) as journal:
        sittings = latest_sittings(DatedJournal(journal, config)).all
    for last in sittings[-1:]:
        if last.count("opening") is not None and last.count("closing") is None:
            raise Problem(
                f"The bank has no closing count for {last.day}, and none can be added later. "
                "Close the table and give that count, or else amend the opening count to 0."
            )
