"""Holds every journal entry and every lamp frame against the truth, by the simulator's rules."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from firmware_host.config import Config
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import verify
from sim import rules
from sim.bench.host import Frame, Watcher
from sim.bench.timeline import in_order
from sim.soak.truth import Facts, Truth, facts_of

REACH = 8
"""How many coups are kept in mind, and so how far back the croupier may correct."""

_SIGNALS = frozenset({"bets-open", "no-more-bets", "fault"})


class Wrong(Exception):
    """The table has broken a promise."""


@dataclass
class Record:
    coup: Coup
    """Its latest revision."""
    truth: Truth | None
    settled: bool
    result: rules.Result | None = None
    before: rules.Stakes = frozenset()
    after: rules.Stakes = frozenset()


class Judge(Watcher):
    def __init__(self, config: Config, clock: Callable[[], float], lit: frozenset[str]) -> None:
        self.unrecorded: list[Truth] = []
        """What has happened, or is about to, and may yet be recorded. Oldest first."""
        self.records: deque[Record] = deque()
        self.may_void: int | None = None
        """The closed coup that the croupier is striking out."""
        self.deal_recorded = False
        """The journal has heard of a card since the croupier last cleared this."""
        self.misled = 0
        self._config, self._clock, self._lit = config, clock, lit
        self._wired = frozenset(config.lamps.outputs or ()) if config.lamps else frozenset()
        self._settled = False
        self._forgotten = sha256()

    @property
    def coups(self) -> int:
        return self.records[-1].coup.coup if self.records else 0

    def saved(self, entries: Sequence[Entry]) -> None:
        changed = []
        for entry in entries:
            if entry.coup:
                (self._revise if entry.coup.revision > 1 else self._add)(entry.coup)
                changed.append(entry.coup.coup)
            elif entry.code == "internal":
                raise Wrong(f"The table had an internal error: {entry.text}")
            elif entry.command and entry.command.command in ("settle", "game"):
                self._settled = True
            self.deal_recorded |= entry.phase == "dealing"
        if changed:
            self._check_from(min(changed))

    def started(self, frames: list[Frame]) -> None:
        self._lit = frozenset()
        self._check_boards(self._lit, frames)

    def shown(self, lit: frozenset[str], frames: list[Frame]) -> None:
        self._check_boards(lit, frames)
        self._lit = lit
        self.check_lamps()

    def check_lamps(self) -> None:
        """The lamps may show the last coup that is saved, or no coup, and always its prison."""
        lit, last = self._lit, self.records[-1] if self.records else None
        stakes = last.after if last and not self._settled else ()
        prison = {f"prison-{chance}" for chance, _ in stakes}
        if lit - _SIGNALS == prison:
            return
        if last and last.result and "bets-open" not in lit:
            winners = last.result.winners
            freed = {f"prison-{chance}" for chance, _ in last.before if chance in winners}
            if lit - _SIGNALS == prison | freed | (winners or {"apres"}):
                assert last.truth
                last.truth.lit = True
                return
        latest = _told(facts_of(last.coup)) if last else "none"
        raise Wrong(
            f"The table lit {_listed(lit)}. The last coup that is saved is {latest}, "
            f"and the prison calls for {_listed(frozenset(prison))}."
        )

    def audit(self, journal: Reader) -> None:
        """Read the file back: it must hold each coup once, just as it was last judged."""
        judged, stored = self._forgotten.copy(), sha256()
        for record in self.records:
            judged.update(_gist(record.coup))
        try:
            verify(journal)
            for coup in journal.coups():
                stored.update(_gist(coup))
        except Problem as problem:
            raise Wrong(str(problem)) from None
        if stored.digest() != judged.digest():
            raise Wrong(f"The journal does not hold the {self.coups} coups that were saved to it.")

    def _check_boards(self, lit: frozenset[str], frames: list[Frame]) -> None:
        """Pins change one by one, so on the way a board may show part of the old or of the new."""
        meant = lit & self._wired
        for frame in frames:
            for number, board in enumerate(frame, 1):
                on_the_way = frame is not frames[-1] and (board <= meant or board <= self._lit)
                if board != meant and not on_the_way:
                    raise Wrong(
                        f"Board {number} showed {_listed(board)}, in place of {_listed(meant)}."
                    )

    def _add(self, coup: Coup) -> None:
        if coup.coup != self.coups + 1:
            raise Wrong(f"Coup {coup.coup} was saved after coup {self.coups}.")
        truth = self._claim(coup) if coup.status == "decided" else None
        self.records.append(Record(coup, truth, self._settled))
        self._settled = False

    def _revise(self, coup: Coup) -> None:
        record = next((it for it in self.records if it.coup.coup == coup.coup), None)
        facts = facts_of(coup)
        if record is None:
            raise Wrong(f"Coup {coup.coup} was revised, though nobody corrected it.")
        if facts is None:
            if record.coup.status != "void" and coup.coup != self.may_void:
                raise Wrong(f"Coup {coup.coup} was made void, though nobody asked.")
        elif record.truth is None:
            record.truth = self._claim(coup)
        elif facts not in (record.truth.facts, facts_of(record.coup)):
            raise Wrong(f"Coup {coup.coup} was revised to {_told(facts)}, which did not happen.")
        record.coup = coup

    def _claim(self, coup: Coup) -> Truth:
        """Each thing that happened may be recorded once, in order, and only after it happened."""
        facts, now = facts_of(coup), self._clock()
        assert facts
        for index, truth in enumerate(self.unrecorded):
            happened = (truth.game, truth.facts) == (coup.game, facts) and truth.known_at <= now
            unchecked = coup.source == "sensor" and not self._config.confirms(coup.game)
            if happened or (unchecked and truth.could_pass_for(facts)):
                self.misled += truth.facts != facts
                del self.unrecorded[: index + 1]
                truth.coup = coup.coup
                return truth
        due = [_told(truth.facts) for truth in self.unrecorded if truth.known_at <= now]
        truly = f"what happened is {', then '.join(due)}" if due else "no result was due"
        raise Wrong(f"Coup {coup.coup} was saved as {_told(facts)}, but {truly}.")

    def _check_from(self, first: int) -> None:
        """Work the winners and the prison out afresh, from this coup on."""
        stakes: rules.Stakes = frozenset()
        for record in self.records:
            if record.coup.coup >= first:
                record.before = frozenset() if record.settled else stakes
                self._check(record)
            stakes = record.after
        while len(self.records) > REACH + 1:
            self._forgotten.update(_gist(self.records.popleft().coup))

    def _check(self, record: Record) -> None:
        coup, config = record.coup, self._config
        record.result, record.after = None, record.before
        if facts := facts_of(coup):
            if coup.game == "roulette":
                result = rules.of_number(facts[0], config.roulette)
                depth = config.roulette.prison_depth
            elif rules.is_complete(facts) and not rules.is_complete(facts[:-1]):
                result = rules.of_cards(facts, coup.game, config.cards)
                depth = config.cards.prison_depth
            else:
                raise Wrong(f"Coup {coup.coup} was decided on {_told(facts)}: not two whole rows.")
            record.result, record.after = result, rules.after(record.before, result, depth)
        winners = record.result.winners if record.result else frozenset()
        if (frozenset(coup.winners), coup.prison) != (winners, rules.deepest(record.after)):
            raise Wrong(
                f"Coup {coup.coup} ({_told(facts)}) was saved with the winners "
                f"{_listed(frozenset(coup.winners))} and the prison {coup.prison}, in place of "
                f"{_listed(winners)} and {rules.deepest(record.after)}."
            )


def _gist(coup: Coup) -> bytes:
    return repr((coup.coup, facts_of(coup), coup.winners, coup.prison)).encode()


def _told(facts: Facts | None) -> str:
    return " ".join(facts) if facts else "void"


def _listed(lamps: frozenset[str]) -> str:
    return f"[{' '.join(in_order(lamps))}]"
