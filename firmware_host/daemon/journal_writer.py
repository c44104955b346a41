"""The thread that writes the journal, so that the loop never waits for the disk."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from firmware_host.controller.effects import Save
from firmware_host.errors import Problem
from firmware_host.journal.entries import Checkpoint
from firmware_host.journal.format import LOG_NAME
from firmware_host.journal.reader import Reader
from firmware_host.journal.writer import Writer

TIMEOUT = 10.0


def recover(folder: Path) -> Checkpoint | None:
    """The state to start from."""
    # A kill may have come between a commit's write and its fsync. It will be lit, so it must last.
    with suppress(OSError), (folder / LOG_NAME).open("rb") as log:
        os.fsync(log.fileno())
    with Reader(folder) as journal:
        return journal.checkpoint()


class JournalWriter:
    """Calls `report` on its own thread after each save: with None, or with why it failed."""

    def __init__(self, folder: Path, report: Callable[[str | None], None]) -> None:
        self._saves: SimpleQueue[Save | None] = SimpleQueue()
        self._thread = Thread(target=self._work, args=(Writer(folder), report), daemon=True)
        self._thread.start()

    def save(self, save: Save) -> None:
        self._saves.put(save)

    def close(self) -> None:
        self._saves.put(None)
        self._thread.join(TIMEOUT)

    def _work(self, writer: Writer, report: Callable[[str | None], None]) -> None:
        while save := self._saves.get():
            try:
                writer.append(save.entries, save.checkpoint)
            except Problem as problem:
                report(str(problem))
            except Exception as error:  # a thread that died would leave the table waiting for ever
                report(f"the journal failed ({error!r})")
            else:
                report(None)
        writer.close()
