"""What the croupier does in either game. She compares the console with the cloth."""

from abc import ABC, abstractmethod
from random import Random

from firmware_host.controller.status import Status
from firmware_host.coup.commands import Reply
from firmware_host.games.rules import Game
from sim.bench.bench import TO_NOTICE, Bench
from sim.soak.judge import REACH, Judge, Wrong
from sim.soak.mischief import Mischief
from sim.soak.truth import Truth, facts_of

FAULTY = 0.25
"""The share of coups into which faults are injected."""

MOST_REMEDIES = 150
"""Commands for one coup. Putting every card of the longest coup right takes fewer."""


class Croupier(ABC):
    def __init__(self, bench: Bench, judge: Judge, mischief: Mischief, rng: Random) -> None:
        self.bench, self.judge, self.mischief, self.rng = bench, judge, mischief, rng
        self._host = bench.rig.host
        self._first_coup = 1
        """The number that the coup on the cloth should get."""
        self._left_waiting = False

    @abstractmethod
    def play(self, game: Game) -> Truth | None:
        """Play one coup, and return what happened if it should have a result."""

    @abstractmethod
    def _remedy(self, status: Status, truth: Truth | None) -> bool:
        """Take one step towards a table that agrees with the cloth. False if none is needed."""

    def give(self, command: str, value: str | None = None, **details: object) -> Reply:
        """By its button, now and then. Never while a fault could move the table under her hand."""
        bench = self.bench
        by_button = value is None and not details and command in bench.config.buttons
        if not (by_button and self.is_quiet() and self.rng.random() < 0.1):
            return bench.give(command, value, **details)
        bounces = self.rng.choice((0, 1, 5))
        if bounces:
            self.mischief.count("bouncing-button")
        bench.press(command, bounces=bounces)
        return Reply(True, "")

    def is_quiet(self) -> bool:
        return self.bench.now > self.mischief.over_at

    def is_idle(self) -> bool:
        """Whether the last coup was seen to its end."""
        return not self._left_waiting

    def do_chores(self) -> None:
        """Between coups: close and open, settle the prison, or void a coup and put it back."""
        rng, judge = self.rng, self.judge
        chore = rng.choice(("close", "settle", "strike", "strike"))
        records = [it for it in list(judge.records)[-REACH:] if facts_of(it.coup)]
        if chore == "close":
            self.give("close")
            self.give("open")
        elif chore == "settle":
            self.give("settle")
        elif records:
            coup = rng.choice(records).coup
            judge.may_void = coup.coup
            for value in ("void", " ".join(facts_of(coup) or ())):
                reply = self.give("correct", value, coup=coup.coup)
                if not reply.ok:
                    raise Wrong(f"A correction of coup {coup.coup} was refused: {reply.message}")
                judge.check_lamps()
            judge.may_void = None

    def await_repairs(self) -> None:
        if self.bench.now <= self.mischief.over_at + TO_NOTICE:
            self.bench.rig.run(self.mischief.over_at + TO_NOTICE)

    def finish_unaided(self, truth: Truth) -> None:
        """With nothing broken, a coup must be lit with no remedy. Holding is no way out."""
        if self.bench.config.confirms(truth.game):
            status = self.bench.status
            if status.phase == "confirming" and facts_of(status.proposed) == truth.facts:
                self.give("confirm")
        if not truth.lit or "fault" in self.bench.lit:
            status = self.bench.status
            raise Wrong(
                f"Nothing was broken, yet the table did not simply light {' '.join(truth.facts)}. "
                f"It is in {status.phase}, with the faults {[it.code for it in status.faults]}."
            )

    def put_right(self, truth: Truth | None) -> None:
        """Apply remedies until the table agrees with the cloth, or cannot be worked."""
        for _ in range(MOST_REMEDIES):
            status = self._look()
            if status is None or not self._remedy(status, truth):
                return
        raise Wrong(f"{MOST_REMEDIES} remedies did not bring the table into line with the cloth.")

    def _look(self) -> Status | None:
        """The console, once the disk has caught up. None if the power or the disk is out."""
        host = self._host
        if host.saving:
            self.bench.rig.run(self.bench.now + 60, lambda: not host.saving)
        if host.controller is None or host.disk_full or host.controller.memory.saves.unsaved:
            return None
        return self.bench.status

    def _record_by_hand(self, status: Status, truth: Truth) -> None:
        """The table has no coup in flight, and has voided this one or never saw it."""
        last = status.last
        if last and last.status == "void" and last.coup >= self._first_coup:
            self.give("correct", " ".join(truth.facts))
        elif status.shoe and status.shoe.strays:
            self.give("discard")
        elif status.phase == "result":
            self.give("next")
        elif status.phase == "betting":
            self.give("no-more-bets")
        else:
            self.give("enter", truth.facts[0])

    def _begin(self) -> None:
        self._first_coup, self._left_waiting = self.judge.coups + 1, False

    def _void(self) -> None:
        """She gives the coup up, so from now on it must not be recorded."""
        self.judge.unrecorded.clear()
        self.bench.give("void")

    def _is_due(self, truth: Truth | None) -> bool:
        return any(truth is it for it in self.judge.unrecorded)
