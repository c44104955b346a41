"""What a change tells the table, and asks of it. The table is named by its configuration's path."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep

from msgspec import Struct

from firmware_host.admin.machine import systemctl
from firmware_host.admin.privileges import as_table_user, is_helper
from firmware_host.backup.archiving import archive_journal
from firmware_host.client.access import access_table
from firmware_host.client.control import Connection, Unreachable, ask_status, request
from firmware_host.client.last_run import config_last_run
from firmware_host.client.notes import journal_event
from firmware_host.client.protocol import PAUSE_FILE, AskReload, AskRestart, Reloaded
from firmware_host.config import Config, load_config
from firmware_host.config.salvage import state_dir_of
from firmware_host.errors import BadInput, Problem
from firmware_host.files.locks import holding, locked_file

RETURN_SECONDS = 30.0
"""A table that is silent for so long after a restart has not come back."""
_POLL_SECONDS = 0.1


class Archived(Struct, frozen=True):
    file: str
    """Its name, in "archives" in the state folder."""

    coups: int


def config_in_use(path: Path) -> Config:
    """The file's settings, or those last run if it has a mistake. It loads drivers."""
    try:
        return load_config(path)
    except BadInput:
        if config := config_last_run(path):
            return config
        raise


def state_dir(path: Path) -> Path:
    """It loads no driver, and can usually tell even from a file that has a mistake."""
    return state_dir_of(path) or Path(
        as_table_user(str, lambda: config_in_use(path).table.state_dir)
    )


def require_nothing_to_lose(path: Path) -> None:
    """Before a stop. A table that does not answer is not refused: a restart may be its cure."""

    def check() -> None:
        try:
            status = ask_status(config_in_use(path).state_dir)
        except Problem:
            return
        if any(fault.code == "disk" for fault in status.faults):
            raise Problem(
                "The disk cannot be written, and a stop would lose what waits for it. "
                "Mend the disk first."
            )
        if status.phase not in ("closed", "betting", "result"):
            raise Problem("A coup is in play. Wait for its end, or void it.")

    as_table_user(type(None), check)


def restart(path: Path, by: str | None) -> None:
    """With the file as it is now. A mistake in that would leave the table stopped."""
    folder = Path(as_table_user(str, lambda: load_config(path).table.state_dir))
    require_nothing_to_lose(path)
    journal(path, "The table is restarted", by)
    if is_helper():
        systemctl("restart", "tapis")
        return
    if not (reloaded := reload(folder, by)):
        raise Problem('The table is not running. Start it with "tapis run".')
    if not reloaded.restart and not (reply := request(folder, AskRestart(by))).ok:
        raise Problem(reply.message)
    if why := await_restart(folder):
        raise Problem(why)


def archive(path: Path, by: str | None, reason: str | None) -> Archived:
    """Put the journal away, while the daemon stands aside."""

    def work() -> Archived:
        config = config_in_use(path)
        with _paused(config.state_dir, by):
            file, verified = archive_journal(config, path, None, by, reason)
        return Archived(file.name, verified.coups)

    return as_table_user(Archived, work)


def _await_socket(folder: Path) -> None:
    """A daemon that is restarting has its folder, and for a moment no socket."""
    with suppress(Problem), access_table(folder):
        pass


def journal(path: Path, text: str, by: str | None) -> bool:
    """Whether it is on record. A journal that is out of order must not prevent a repair."""

    def write() -> bool:
        with suppress(Problem):
            config = config_in_use(path)
            # A missing folder is not made: it might belong to the wrong user.
            if config.state_dir.is_dir():
                _await_socket(config.state_dir)
                journal_event(config, text[:500], by)
                return True
        return False

    return as_table_user(bool, write)


def reload(folder: Path, by: str | None) -> Reloaded | None:
    """Have the table take the file, with a restart if need be. None if it is not running."""

    def ask() -> list[Reloaded]:
        _await_socket(folder)
        with suppress(Unreachable), Connection(folder) as table:
            table.ask(AskReload(by, restart=True))
            return [table.answer(Reloaded)]
        return []

    return next(iter(as_table_user(list[Reloaded], ask)), None)


def await_restart(folder: Path) -> str:
    """Wait for the coup's end and the restart. Gives the reason if the table did not come back."""

    def wait() -> str:
        heard = monotonic()
        while monotonic() - heard < RETURN_SECONDS:
            with suppress(Problem):
                service, heard = ask_status(folder).service, monotonic()
                if service and not service.restart_waits:
                    return service.refused or ""
            sleep(_POLL_SECONDS)
        return "The table did not come back."

    return as_table_user(str, wait)


@contextmanager
def _paused(folder: Path, by: str | None) -> Iterator[None]:
    """Keep the daemon out of its folder. It goes on by itself afterwards, even after a kill."""
    with ExitStack() as afterwards, locked_file(folder / PAUSE_FILE):
        with suppress(Unreachable):
            if not (reply := request(folder, AskRestart(by))).ok:
                raise Problem(reply.message)
            afterwards.callback(await_restart, folder)
        until = monotonic() + RETURN_SECONDS
        while monotonic() < until:
            with suppress(BlockingIOError), holding(folder):
                break
            sleep(_POLL_SECONDS)
        yield
