"""The visitors of an unattended table. They give no command, so it must recover by itself."""

from math import inf
from operator import eq

from firmware_host.rules.house import Game
from sim import rules
from sim.bench.bench import TO_NOTICE
from sim.soak.cards import AMPLE, CardCroupier
from sim.soak.croupier import FAULTY, Croupier
from sim.soak.roulette import RouletteCroupier
from sim.soak.truth import Truth, Wrong

PATIENCE_SECONDS = 60.0
"""The table gives up a coup that nobody finishes in this time."""
IDLE_SECONDS = 600.0
"""It closes when nothing has happened for this long."""
LEFT_ALONE = 0.01
"""The share of coups after which nobody comes for that long."""


def _stand_back(visitor: Croupier) -> None:
    """Wait until the table is ready for the next coup. Now and then, leave it until it closes."""
    bench, journal, lamps = visitor.bench, visitor.journal, visitor.lamps
    visitor.await_repairs()
    lamps.may_be_closed = journal.phase == "closed"

    def is_ready() -> bool:
        is_between = journal.phase in ("betting", "result", "closed")
        return is_between and "result-disputed" not in journal.faults

    if not is_ready():
        lamps.result.may_go_out()
        # A hold may begin late, when a sensor gives its ball up, and the wait starts again then.
        if not bench.rig.run(bench.now + 2 * PATIENCE_SECONDS + TO_NOTICE, is_ready):
            raise Wrong(f"Nobody came, and the table was still waiting in {journal.phase}.")
    if visitor.rng.random() < LEFT_ALONE:
        visitor.faults.count("left-alone")
        lamps.may_be_closed = True
        lamps.result.may_go_out()
        bench.wait(IDLE_SECONDS + TO_NOTICE)
        if journal.phase != "closed" or lamps.lit - {"fault"}:
            raise Wrong("The table was left alone, and did not close with its prison empty.")
    visitor.look()


class WheelVisitor(RouletteCroupier):
    def play(self, game: Game) -> Truth | None:
        faulty = self.rng.random() < FAULTY
        self._begin()
        spin, truth = self._throw(faulty, closes=False)
        if faulty:
            self._break_things(spin, truth)
        calm = self._watch_spin(spin, truth, faulty=faulty)
        if truth and calm and self._wheel.is_sound() and self._must_be_read(truth):
            self.finish_unaided(truth)
            self._check_only_coup(truth)
        _stand_back(self)
        self._check_mended()
        self._check_none_dropped()
        self.journal.unrecorded.clear()
        return truth

    def play_unannounced(self, game: Game) -> None:
        """A change of game is left to the tables that have a croupier."""


class CardVisitor(CardCroupier):
    def play(self, game: Game) -> Truth | None:
        shoe, faulty = self.bench.rig.shoe, self.rng.random() < FAULTY
        if len(shoe) < AMPLE:
            shoe.shuffle()
        self._begin()
        cards = shoe.draw_coup()
        truth = Truth(game, tuple(cards), inf)
        self.journal.unrecorded = [truth]
        slips = self._break_things(cards, truth) if faulty else {}
        is_plain = not (faulty or any(map(eq, cards, cards[1:]))) and rules.is_complete(cards)
        self._deal(truth, cards, slips, is_sound=is_plain)
        if is_plain:
            self.finish_unaided(truth)
            self._check_only_coup(truth)
        _stand_back(self)
        if not faulty:
            self._check_on_record(truth)
        if self.journal.faults:
            raise Wrong(f"All was mended, yet the table had the faults {self.journal.faults}.")
        self.journal.unrecorded.clear()
        return truth

    def play_unannounced(self, game: Game) -> None:
        """A change of game is left to the tables that have a croupier."""
