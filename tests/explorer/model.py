"""What every model table has: coarse time, a disk, a plug, and a judge of the five rules.

A model knows what happened in the room and what the table was told. It shares no logic with the
controller.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import NamedTuple

from firmware_host.coup.commands import Command
from hardware.readings import Pressed
from tests.explorer.keys import since
from tests.explorer.rig import squares

A_WHILE, AN_AGE = 31.0, 130.0
"""The first outlasts a first entry, and the second every timer."""


class Broken(Exception):
    pass


def require(holds, rule):
    if not holds:
        raise Broken(rule)


class Move(NamedTuple):
    name: str
    make: Callable
    """Is given the model and the rig."""

    key: str | None = None
    """The command, or "typed", if the croupier pressed something."""

    is_mishap: bool = False


@dataclass
class Model:
    config = None
    keys_on = "keypad"
    commands = ()
    most_unsaved = 3
    """How many moves a disk may hang for, or None for any number."""

    disk_works: bool = True
    moves_unsaved: int = 0
    waited: bool = False
    """A while has passed since the last coup began or ended, so the next wait is a long one."""

    vouched_at: float | None = None
    """When the last result was last shown to be the latest, unless play has moved on since."""

    def key(self, now):
        return [self.in_key(field.name, getattr(self, field.name), now) for field in fields(self)]

    def in_key(self, name, value, now):
        return since(value, now, 60) if name.endswith("_at") else value

    def canonical(self, key):
        """The same for two keys that differ only in the names of pockets or cards."""
        raise NotImplementedError

    def moves(self, state):
        if self.moves_unsaved == self.most_unsaved:
            yield Move("the disk is back", lambda _, rig: rig.mend_disk())
            yield Move("the power is cut", type(self).cut_power, is_mishap=True)
        else:
            yield from self.all_moves(state)

    def all_moves(self, state):
        for command in self.commands:
            yield Move(
                f"press {command}", lambda model, rig, c=command: model.press(rig, c), command
            )
        if not self.waited:
            yield Move(f"wait {A_WHILE:g} s", lambda model, rig: model.wait(rig, A_WHILE))
        for seconds in self.long_waits(state):
            yield Move(f"wait {seconds:g} s", lambda model, rig, s=seconds: model.wait(rig, s))
        yield Move("the power is cut", type(self).cut_power, is_mishap=True)
        if not self.disk_works:
            yield Move("the disk is back", lambda _, rig: rig.mend_disk())
        elif self.disk_may_fail(state):
            yield Move("the disk hangs", Model.hang_disk, is_mishap=True)

    def long_waits(self, state):
        return [AN_AGE]

    def may_stay_stuck(self):
        return False

    def disk_may_fail(self, state):
        return True

    # The moves

    def press(self, rig, command, on_console=False):
        if on_console:
            rig.give(Command(command=command))
        else:
            rig.hear(self.keys_on, Pressed(command))
        if command in ("next", "no-more-bets"):
            self.moved_on()
        self.may_open = command in ("next", "void", "open", "new-shoe")
        if command == "confirm":
            self.vouch(rig)

    def wait(self, rig, seconds):
        rig.wait(seconds)
        self.waited = True

    def cut_power(self, rig):
        rig.cut_power()
        self.moved_on()
        self.restarted = self.may_open = True

    def hang_disk(self, rig):
        rig.disk_works = False

    def moved_on(self):
        self.vouched_at = None

    def vouch(self, rig):
        before = rig.before.table
        if before.phase != "result" or before.unlit:
            self.vouched_at = rig.now

    # The judge

    def play(self, move, rig):
        """Make the move and judge it. Returns whether it lit a new coup that was sound."""
        self.may_open = self.restarted = False
        move.make(self, rig)
        is_counted = not (self.disk_works or rig.disk_works) and self.most_unsaved
        self.moves_unsaved = self.moves_unsaved + 1 if is_counted else 0
        self.disk_works = rig.disk_works
        decided = [coup for coup in rig.closed if coup.status == "decided"]
        if decided:
            self.vouched_at, self.waited = rig.now, False
        require("internal" not in rig.state.faults, "The controller raised an error.")
        is_sound = self.judge_coups(move, rig, decided)
        if rig.table.phase != "result":
            self.moved_on()
        self.judge_lamps(rig)
        self.judge_refusal(move, rig)
        return bool(is_sound and squares(rig.state.lit))

    def judge_coups(self, move, rig, decided):
        """Rules 2, 3 and 5, which each game has in its own terms."""
        raise NotImplementedError

    def judge_lamps(self, rig):
        for lit, saved in rig.frames:
            shown, won = squares(lit), saved and saved.status == "decided" and set(saved.winners)
            require(not shown or shown - {"apres"} == won, "A result is lit that is not saved.")
            require(
                not shown or not lit & {"bets-open", "no-more-bets"}, "A result is lit in play."
            )
        before, after = rig.before.lit, rig.state.lit
        is_latest = since(self.vouched_at, rig.now, 60) is not None
        require(is_latest or not squares(after), "Rule 1: a result is lit after play has moved on.")
        if is_latest and rig.disk_works:
            require(squares(after), "Rule 1: the latest result is dark.")
        if "bets-open" in after and "bets-open" not in before:
            require(self.may_open, "Rule 1: the bets have opened by themselves.")
        if rig.table.phase == "held":
            require(rig.faults(), "Rule 3: the table holds, and shows no fault.")

    def judge_refusal(self, move, rig):
        if move.key and not rig.blinked:
            before = rig.before
            did_something = rig.table != before.table or "disk" in before.faults
            is_slow_plus = move.key == "open" and self.keys_on == "keypad"
            require(
                did_something or is_slow_plus, "Rule 4: a key did nothing, and nothing blinked."
            )
