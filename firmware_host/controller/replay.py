"""Runs a capture through a controller in virtual time."""

from collections.abc import Iterable

from firmware_host.config import Config
from firmware_host.controller.capture import Header, controller_at
from firmware_host.controller.core import Controller
from firmware_host.controller.effects import Save
from firmware_host.controller.history import with_history
from firmware_host.controller.inputs import CommandInput, Disk, Input, Start, Tick
from firmware_host.journal.scratch import ScratchCoups


class Replay:
    """Plays captures one after another, and gathers their coups in `coups`."""

    def __init__(self) -> None:
        self.coups = ScratchCoups()
        self._controller: Controller | None = None
        self._instant_disk = False

    def begin(self, config: Config, t: float) -> None:
        """Set up a new table, for a capture that has no header."""
        self._controller, self._instant_disk = Controller(config), True
        self._controller.memory.now = t
        self._feed(Start(t))

    def play(self, lines: Iterable[Input | Header]) -> None:
        for line in lines:
            if isinstance(line, Header):
                self._controller, self._instant_disk = controller_at(line), False
                continue
            assert self._controller, "a capture with no header needs begin()"
            # Each deadline gets a turn of its own, so that the disk can answer before the next.
            while self._instant_disk and (due := self._controller.next_deadline()) <= line.t:
                self._feed(Tick(due))
            if isinstance(line, CommandInput) and not line.history:
                line = with_history(line, self.coups)
            self._feed(line)

    def _feed(self, line: Input) -> None:
        assert self._controller
        for effect in self._controller.handle(line):
            if isinstance(effect, Save):
                self.coups.add(entry.coup for entry in effect.entries if entry.coup)
                if self._instant_disk:
                    self._feed(Disk(line.t))
