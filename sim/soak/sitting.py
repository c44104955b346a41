"""Runs a soak, a sitting at a time. Each has a new journal, so the disk never fills."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from msgspec import Struct, field

from firmware_host.config import Config
from firmware_host.games.rules import Game
from sim.bench.bench import Bench
from sim.soak.cards import CardCroupier
from sim.soak.faults import FaultInjector
from sim.soak.journal import JournalJudge
from sim.soak.lamps import LampJudge
from sim.soak.manual import ManualCardCroupier, ManualRouletteCroupier
from sim.soak.roulette import RouletteCroupier
from sim.soak.truth import Wrong

SITTING = 5000
"""Coups: about a week at a busy table."""


class Tally(Struct, kw_only=True):
    """What `tapis-sim soak --json` prints. It may gain keys, and may never lose one."""

    coups: int = 0
    void: int = 0
    faults: int = 0
    wrong: int = 0
    misled: int = 0
    """Coups in which a sensor was wrong without a sign, on a table that has no `confirm`."""
    injected: dict[str, int] = field(default_factory=dict)
    largest_state: int = 0
    why: str | None = None
    capture: str | None = None


def soak(
    config: Config,
    games: tuple[Game, ...],
    coups: int,
    seed: int,
    capture: Path,
    advance: Callable[[], None] = lambda: None,
) -> Tally:
    """Play until so many coups are done, or one is wrong. Then `capture` is written."""
    tally = Tally()
    while tally.coups < coups and not tally.wrong:
        name = f"{seed}, from {tally.coups}"
        rng = Random(f"{name}, in play")
        with Bench(config, seed=name, bare_line=rng.random() < 0.8) as bench:
            sitting = Sitting(bench, rng, tally)
            try:
                sitting.play(games, min(SITTING, coups - tally.coups), advance)
            except Wrong as wrong:
                bench.save_capture(capture)
                tally.wrong, tally.why, tally.capture = 1, str(wrong), str(capture)
            sitting.count_up()
    return tally


class Sitting:
    def __init__(self, bench: Bench, rng: Random, tally: Tally) -> None:
        self._bench, self._rng, self._tally = bench, rng, tally
        rig = bench.rig
        self._journal = journal = JournalJudge(bench.config, lambda: rig.now)
        lamps = rig.host.watcher = LampJudge(bench, journal)
        self._faults = FaultInjector(bench, lamps, rng)
        manual = bench.config.house().manual
        at_wheel = ManualRouletteCroupier if "wheel" in manual else RouletteCroupier
        at_shoe = ManualCardCroupier if "shoe" in manual else CardCroupier
        self._at_wheel = at_wheel(bench, journal, lamps, self._faults, rng)
        self._at_shoe = at_shoe(bench, journal, lamps, self._faults, rng)

    def play(self, games: tuple[Game, ...], coups: int, advance: Callable[[], None]) -> None:
        rng, game = self._rng, self._bench.config.table.game
        for _ in range(coups):
            croupier = self._at_wheel if game == "roulette" else self._at_shoe
            self._tally.coups += 1
            truth = croupier.play(game)
            self._tally.void += truth is None or truth.coup is None
            if rng.random() < (0.2 if self._journal.prison else 0.04) and croupier.is_idle():
                croupier.between_coups()
            if len(games) > 1 and rng.random() < 0.05 and croupier.is_idle():
                other = rng.choice([it for it in games if it != game])
                game = other if croupier.give("game", other, settled=True).ok else game
            advance()
        self._at_wheel.await_repairs()
        with self._bench.rig.host.journal() as journal:
            self._journal.audit(journal)

    def count_up(self) -> None:
        tally = self._tally
        tally.injected = dict(sorted((Counter(tally.injected) + self._faults.injected).items()))
        tally.faults = sum(tally.injected.values())
        tally.misled += self._journal.misled
        tally.largest_state = max(tally.largest_state, self._bench.rig.host.recorder.largest_state)
