"""Reads the configuration again, applies what a running table can take, and times any restart."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic

from msgspec import Struct

from firmware_host.client.protocol import AskReload, Reloaded
from firmware_host.config import Config, load_config
from firmware_host.config.settings import changes
from firmware_host.controller.core import Controller
from firmware_host.controller.inputs import Input, Reload
from firmware_host.coup.commands import Reply
from firmware_host.daemon.call_queue import CallQueue

RESULT_SECONDS = 5.0
"""A restart puts the squares out, so a result is first left lit for so long."""

_PLAIN = AskReload()

log = logging.getLogger(__name__)


class Restart(Struct, frozen=True):
    config: Config
    by: str | None = None
    fall_back: Config | None = None
    """What to go on with, if the table cannot start with `config`."""

    refused: str | None = None
    """Why this is such a fall-back."""

    clock_is_sure: bool = False


class Reloader:
    def __init__(
        self,
        path: Path | None,
        controller: Controller,
        calls: CallQueue,
        feed: Callable[[Input], None],
    ) -> None:
        self._path, self._controller, self._calls, self._feed = path, controller, calls, feed
        self.restart: Restart | None = None
        self.refused: str | None = None
        self._last, self._result_at = controller.state.table.last, -inf

    def reload(
        self, answer: Callable[[Reloaded], None] = lambda _: None, asked: AskReload = _PLAIN
    ) -> None:
        def refuse(why: str) -> None:
            log.warning("nothing is reloaded: %s", why)
            answer(Reloaded(False, f"{why} Nothing is changed."))

        if self._path is None:
            refuse("This table was started with no file.")
        else:
            read = partial(load_config, self._path)
            self._calls.in_background(read, lambda new: answer(self._apply(new, asked)), refuse)

    def restart_now(self, by: str | None) -> Reply:
        if self._controller.state.saves.has_unsaved_coup:
            return Reply(False, "A coup is not yet on the disk, and a restart would lose it.")
        if self._in_coup():
            return Reply(False, "A coup is in play. Wait for its end, or void it.")
        self.restart = self.restart or Restart(self._controller.config, by)
        self._result_at = -inf
        return Reply(True, "The table restarts.")

    def restart_is_due(self, now: float) -> bool:
        """Call at every turn of the loop."""
        state = self._controller.state
        if state.table.last is not self._last:
            self._last, self._result_at = state.table.last, now
        if not self.restart or self._in_coup() or state.saves.has_unsaved_coup:
            return False
        return state.table.phase != "result" or now >= self._result_at + RESULT_SECONDS

    def _in_coup(self) -> bool:
        view = self._controller.view()
        return view.table.play is not None or view.phase not in ("closed", "betting", "result")

    def _apply(self, new: Config, asked: AskReload) -> Reloaded:
        before, line = self._controller.config, Reload.of(new, monotonic(), asked.by)
        if line.applied_to(before) != before:
            self._feed(line)
        after = self._controller.config
        applied, waiting = tuple(_changes(before, after)), tuple(_changes(after, new))
        if asked.restart or self.restart:
            can_restart = waiting and new.state_dir == after.state_dir
            self.restart = Restart(new, asked.by, fall_back=after) if can_restart else None
            self.refused = None
        said = [f"Applied from {self._path}: {', '.join(applied) or 'nothing new'}."]
        if waiting:
            said.append(f"These wait for a restart: {', '.join(waiting)}.")
        if new.mqtt and after.table.name != before.table.name:
            said.append("The publisher keeps the old name until it is restarted.")
        log.info("%s", " ".join(said))
        in_play = bool(self.restart and self._in_coup())
        return Reloaded(True, " ".join(said), applied, waiting, in_play)


def _changes(old: Config, new: Config) -> Iterator[str]:
    """By name alone, since a value may be a secret."""
    return (change.setting for change in changes(old, new))
