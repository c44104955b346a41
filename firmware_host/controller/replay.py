"""Runs a capture through a controller in virtual time."""

from collections.abc import Iterable

from firmware_host.config import Config
from firmware_host.controller.capture import Header, controller_at
from firmware_host.controller.core import Controller
from firmware_host.controller.effects import Effect, Save
from firmware_host.controller.history import with_history
from firmware_host.controller.inputs import CommandInput, Disk, Input, Start
from firmware_host.journal.scratch import ScratchCoups


class Replay:
    """Plays captures one after another, and gathers their coups in `coups`."""

    def __init__(self) -> None:
        self.coups = ScratchCoups()
        self._controller: Controller | None = None
        self._instant_disk = False

    def begin(self, config: Config, t: float) -> None:
        """Set up a new table, for a capture that has no header."""
        self._controller, self._instant_disk = Controller(config, now=t), True
        self._apply(self._controller.handle(Start(t)))

    def play(self, lines: Iterable[Input | Header]) -> None:
        for line in lines:
            if isinstance(line, Header):
                self._controller, self._instant_disk = controller_at(line), False
                continue
            assert self._controller, "a capture with no header needs begin()"
            # Each deadline gets a turn of its own, so that the disk can answer before the next.
            while self._instant_disk and self._controller.next_deadline() <= line.t:
                self._apply(self._controller.expire(line.t))
            if isinstance(line, CommandInput) and not line.history:
                line = with_history(line, self.coups, self._controller.state)
            self._apply(self._controller.handle(line))

    def _apply(self, effects: list[Effect]) -> None:
        assert self._controller
        for effect in effects:
            if isinstance(effect, Save):
                self.coups.add(entry.coup for entry in effect.entries if entry.coup)
                if self._instant_disk:
                    self._apply(self._controller.handle(Disk(self._controller.state.now)))
