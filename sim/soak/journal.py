"""Holds every journal entry against the truth, by the simulator's rules."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256

from firmware_host.config import Config
from firmware_host.coup.commands import Command
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import verify
from sim import rules
from sim.soak.models import model_of
from sim.soak.truth import Facts, Truth, Wrong, facts_of, facts_set_aside, told

REACH = 8
"""How many coups are kept in mind, and so how far back the croupier may correct."""

_PHASE_AFTER = {
    "open": "betting",
    "close": "closed",
    "no-more-bets": "no-more-bets",
    "next": "betting",
    "void": "betting",
}
_NO_RESULT = rules.Result(frozenset(), "Coup nul", tie=True)


@dataclass
class Record:
    coup: Coup
    """Its latest revision."""
    truth: Truth | None
    settled: bool
    result: rules.Result = _NO_RESULT
    before: rules.Stakes = frozenset()
    after: rules.Stakes = frozenset()

    def __str__(self) -> str:
        return f"Coup {self.coup.coup} ({told(facts_of(self.coup))})"


@dataclass
class Series:
    """The real coups, or those of practice. Each has its own numbers and its own prison."""

    records: deque[Record] = field(default_factory=deque)
    numbered_to: int = 0
    settled: bool = False


class JournalJudge:
    def __init__(self, config: Config, clock: Callable[[], float]) -> None:
        self.unrecorded: list[Truth] = []
        """What has happened, or is about to, and may yet be recorded. Oldest first."""
        self.practice = self.is_meant_as_practice = False
        """Whether the journal is in practice, and whether it should be."""
        self.may_revise = False
        """The last coup is being taken back or corrected, and its prison need not be lit."""
        self.may_void: int | None = None
        """The closed coup that the croupier is striking out."""
        self.attended = False
        """The croupier has confirmed, entered or amended something in the coup on the cloth."""
        self.phase = "betting"
        self.unswept: Facts | None = None
        """The last result, until the bets have been opened since."""
        self.restored = False
        """The result is from before a restart, and the croupier has not vouched for it."""
        self.faults: set[str | None] = set()
        """The codes of those that the journal has begun and not ended."""
        self.commands: list[str] = []
        """Those that were saved since the croupier last cleared this."""
        self.misled = 0
        self._config, self._clock = config, clock
        self._real, self._practice = Series(), Series()
        self._game: object = config.table.game
        self._is_taken_back = False
        self._forgotten = sha256()

    @property
    def records(self) -> deque[Record]:
        return self._series.records

    @property
    def last(self) -> Record | None:
        return self.records[-1] if self.records else None

    @property
    def last_facts(self) -> Facts | None:
        return facts_of(self.last.coup) if self.last else None

    @property
    def coups(self) -> int:
        return self._series.numbered_to

    @property
    def prison(self) -> rules.Stakes:
        if not self.last or self._is_settled():
            return frozenset()
        return self.last.before if self._is_taken_back else self.last.after

    @property
    def _series(self) -> Series:
        return self._practice if self.practice else self._real

    def _is_settled(self) -> bool:
        return self._series.settled or bool(self.last and self.last.coup.game != self._game)

    def saved(self, entries: Sequence[Entry]) -> None:
        changed = []
        for entry in entries:
            if entry.practice != self.practice:
                self._change_series()
            if entry.coup:
                (self._revise if entry.coup.revision > 1 else self._add)(entry.coup)
                changed.append(entry.coup.coup)
            elif entry.code == "internal":
                raise Wrong(f"The table had an internal error: {entry.text}")
            elif entry.code:
                (self.faults.add if entry.kind == "fault" else self.faults.discard)(entry.code)
            elif entry.command:
                self._command(entry.command, entry.phase)
            elif entry.phase == "closed" and self._config.table.unattended:
                self._series.settled = True  # it has closed itself, which empties the prison
            self.phase = entry.phase
            if entry.coup and entry.coup.coup == self.coups:
                self.unswept = facts_of(entry.coup) or self.unswept
            if entry.phase == "betting" or (entry.command and entry.command.command == "next"):
                self.unswept = None
            self._is_taken_back &= entry.phase in ("held", "confirming", "dealing")
            self.restored |= entry.kind == "start"
            vouched = entry.command and entry.command.command == "confirm"
            is_new = entry.coup and entry.coup.revision == 1
            self.restored &= entry.phase == "result" and not (vouched or is_new)
        if changed:
            self._check_from(min(changed))

    def audit(self, journal: Reader) -> None:
        """Read the file back: it must hold each coup once, just as it was last judged."""
        judged, stored = self._forgotten.copy(), sha256()
        for record in self._real.records:
            judged.update(_gist(record.coup))
        try:
            verify(journal)
            for coup in journal.coups():
                stored.update(_gist(coup))
        except Problem as problem:
            raise Wrong(str(problem)) from None
        if stored.digest() != judged.digest():
            raise Wrong("The journal does not hold just the real coups that were saved to it.")

    def _change_series(self) -> None:
        if self.practice == self.is_meant_as_practice:
            raise Wrong(f"Practice {'ended' if self.practice else 'began'}, though nobody asked.")
        self.practice = not self.practice
        self._practice = Series(numbered_to=self._practice.numbered_to)

    def _command(self, command: Command, phase: str) -> None:
        name = command.command
        answers = name == "next" and "same-number" in self.faults
        if _PHASE_AFTER.get(name, phase) != phase and not answers:
            raise Wrong(f'"{name}" left the table in {phase}.')
        self.commands.append(name)
        self._is_taken_back |= name == "take-back"
        self._series.settled |= name == "settle" or (name == "game" and bool(self.prison))
        self._game = command.value if name == "game" else self._game

    def _add(self, coup: Coup) -> None:
        if coup.coup != self.coups + 1:
            raise Wrong(f"Coup {coup.coup} was saved after coup {self.coups}.")
        if coup.practice != self.practice:
            raise Wrong(f"Coup {coup.coup} was saved with practice = {coup.practice}.")
        for lost in self.unrecorded:
            lost.set_aside |= lost.facts == facts_set_aside(coup)
        truth = self._claim(coup) if coup.status == "decided" else None
        self.records.append(Record(coup, truth, self._is_settled()))
        self._series.numbered_to, self._series.settled = coup.coup, False

    def _revise(self, coup: Coup) -> None:
        record = next((each for each in self.records if each.coup.coup == coup.coup), None)
        facts = facts_of(coup)
        if record is None:
            raise Wrong(f"Coup {coup.coup} was revised, though nobody corrected it.")
        if facts is None:
            if record.coup.status != "void" and coup.coup != self.may_void:
                raise Wrong(f"Coup {coup.coup} was made void, though nobody asked.")
        elif record.truth is None:
            record.truth = self._claim(coup)
        elif facts not in (record.truth.facts, facts_of(record.coup)):
            raise Wrong(f"Coup {coup.coup} was revised to {told(facts)}, which did not happen.")
        if not any(facts_of(record.coup) == facts_of(former) for former in coup.former):
            raise Wrong(f"{record} was revised, and the journal does not keep what it was.")
        record.coup = coup

    def _claim(self, coup: Coup) -> Truth:
        """Each thing that happened may be recorded once, in order, and only after it happened."""
        facts, now = facts_of(coup), self._clock()
        assert facts
        saved = f"Coup {coup.coup} was saved as {told(facts)}"
        for index, truth in enumerate(self.unrecorded):
            is_due = truth.game == coup.game and truth.known_at <= now
            happened = is_due and facts in (truth.facts, truth.mistyped)
            if not happened and (self.attended or not truth.could_pass_for(facts)):
                continue
            if not self.attended and (truth.doubt or self._config.confirms(coup.game)):
                why = truth.doubt or "this table confirms every coup"
                raise Wrong(f"{saved} without the croupier, though {why}.")
            self.misled += not happened
            del self.unrecorded[: index + 1]
            truth.coup = coup.coup
            return truth
        due = [told(truth.facts) for truth in self.unrecorded if truth.known_at <= now]
        truly = f"what happened is {', then '.join(due)}" if due else "no result was due"
        raise Wrong(f"{saved}, but {truly}.")

    def _check_from(self, first: int) -> None:
        """Work the winners and the prison out afresh, from this coup on."""
        stakes: rules.Stakes = frozenset()
        for record in self.records:
            if record.coup.coup >= first:
                record.before = frozenset() if record.settled else stakes
                self._check(record)
            stakes = record.after
        while len(self.records) > REACH + 1:
            oldest = self.records.popleft()
            if not self.practice:
                self._forgotten.update(_gist(oldest.coup))

    def _check(self, record: Record) -> None:
        coup, before, config = record.coup, record.before, self._config
        depth = model_of(coup.game).prison_depth(config)
        record.result = result = self._result_of(coup)
        record.after = rules.after(before, result, depth)
        for name, said, right in (
            ("winners", sorted(coup.winners), sorted(result.winners)),
            ("prison", coup.prison, rules.deepest(record.after)),
            ("released", sorted(coup.released), sorted(rules.released(before, result))),
            ("taken", sorted(coup.taken), sorted(rules.taken(before, result, depth))),
            ("call", coup.call, result.call),
        ):
            if said != right:
                raise Wrong(f"{record} was saved with {name} {said!r}, in place of {right!r}.")

    def _result_of(self, coup: Coup) -> rules.Result:
        model = model_of(coup.game)
        if (facts := facts_of(coup)) is not None:
            return model.result(coup, facts, self._config)
        is_own = coup.call in model.own_void_calls
        return _NO_RESULT._replace(call=coup.call) if is_own else _NO_RESULT


def _gist(coup: Coup) -> bytes:
    judged = coup.winners, coup.call, coup.prison, coup.released, coup.taken
    return repr((coup.coup, facts_of(coup), judged)).encode()
