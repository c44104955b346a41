"""Runs a sequence. `transitions` holds the rows and never the state, which stays in a `Table`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from transitions import Machine

from firmware_host.coup import cards, roulette
from firmware_host.coup.commands import COMMANDS, Command, CommandName
from firmware_host.coup.sequence import Row
from firmware_host.coup.step import Step
from firmware_host.coup.table import PHASES, House, Phase, Table
from firmware_host.games.rules import GAMES, Game

SEQUENCES = {"wheel": roulette.SEQUENCE, "shoe": cards.SEQUENCE}


class _Model:
    """Loaded with a phase before each trigger, and read back after it."""

    state: Phase
    may_trigger: Callable[[str, Step], bool]


class CoupMachine:
    def __init__(self, rows: list[Row]) -> None:
        self._model = _Model()
        self._machine = Machine(self._model, PHASES, "closed", auto_transitions=False)
        for row in rows:
            callbacks: dict[str, Any] = {"conditions": row.guard, "before": row.action}
            for trigger in row.triggers:
                self._machine.add_transition(trigger, [*row.sources], row.destination, **callbacks)
        # `may_trigger` would search every row for these, and they never change.
        self._machine.get_triggers = cache(self._machine.get_triggers)  # type: ignore[method-assign]

    def fire(self, trigger: str, step: Step) -> bool:
        """Work out a trigger on `step`, and say whether any row fitted."""
        fitted = self._trigger(trigger, step)
        if fitted:
            self._trigger("then", step)
        return fitted

    def commands(self, table: Table, house: House) -> tuple[CommandName, ...]:
        """The commands that fit now."""
        self._model.state = table.phase
        names = (name for name in COMMANDS if self._has_row(name, table.phase))
        steps = {it: Step(table=table, house=house, event=Command(command=it)) for it in names}
        return tuple(name for name, step in steps.items() if self._model.may_trigger(name, step))

    def _has_row(self, trigger: str, phase: Phase) -> bool:
        event = self._machine.events.get(trigger)
        return event is not None and phase in event.transitions

    def _trigger(self, trigger: str, step: Step) -> bool:
        if not self._has_row(trigger, step.table.phase):
            return False  # which `transitions` would take for a mistake
        self._model.state = step.table.phase
        fitted = self._machine.events[trigger].trigger(self._model, step)
        step.change(phase=self._model.state)
        return fitted


class Machines(dict[Game, CoupMachine]):
    """Each game's machine, built when it is first played."""

    def __missing__(self, game: Game) -> CoupMachine:
        return self.setdefault(game, CoupMachine(SEQUENCES[GAMES[game].device]))
