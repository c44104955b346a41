"""Runs a soak, a sitting at a time. Each has a new journal, so the disk never fills."""

from collections import Counter
from collections.abc import Callable
from math import inf
from pathlib import Path
from random import Random
from typing import NamedTuple

from msgspec import Struct, field

from firmware_host.config import Config
from firmware_host.rules.house import DEVICES, Device, Game
from sim.bench.bench import TO_NOTICE, Bench
from sim.soak.camera import CameraCroupier, CardCameraCroupier
from sim.soak.cards import CardCroupier
from sim.soak.chores import between_coups
from sim.soak.croupier import Croupier
from sim.soak.faults import FaultInjector
from sim.soak.journal import JournalJudge
from sim.soak.lamps import LampJudge
from sim.soak.manual import ManualCardCroupier, ManualRouletteCroupier
from sim.soak.roulette import RouletteCroupier
from sim.soak.truth import Truth, Wrong
from sim.soak.visitors import CardVisitor, WheelVisitor

SITTING = 5000
"""Coups: about a week at a busy table."""

WATCHED = 50
"""Coups of each sitting in which every frame of the light effects is drawn, which is slow."""

PRACTICE_IDLE_SECONDS = 30 * 60
_DAY = 86_400


class Croupiers(NamedTuple):
    with_sensor: type[Croupier]
    with_camera: type[Croupier]
    by_hand: type[Croupier]
    visitor: type[Croupier]


CROUPIERS: dict[Device, Croupiers] = {
    "wheel": Croupiers(RouletteCroupier, CameraCroupier, ManualRouletteCroupier, WheelVisitor),
    "shoe": Croupiers(CardCroupier, CardCameraCroupier, ManualCardCroupier, CardVisitor),
}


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
    seed: int | str,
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


def _croupier_for(config: Config, device: Device) -> type[Croupier]:
    house, kinds = config.house(), CROUPIERS[device]
    if device in house.manual:
        return kinds.by_hand
    if device in house.cameras:
        return kinds.with_camera
    return kinds.visitor if house.unattended else kinds.with_sensor


class Sitting:
    def __init__(self, bench: Bench, rng: Random, tally: Tally) -> None:
        self._bench, self._rng, self._tally = bench, rng, tally
        rig = bench.rig
        self._journal = journal = JournalJudge(bench.config, lambda: rig.now)
        lamps = self._lamps = rig.host.watcher = LampJudge(bench, journal)
        self._faults = FaultInjector(bench, journal, lamps, rng)
        self._croupiers = {
            device: _croupier_for(bench.config, device)(bench, journal, lamps, self._faults, rng)
            for device in CROUPIERS
        }

    def play(self, games: tuple[Game, ...], coups: int, advance: Callable[[], None]) -> None:
        rng, journal = self._rng, self._journal
        game = set_for = self._bench.config.table.game
        for played in range(coups):
            self._lamps.watched_seconds = inf if played < WATCHED else 0
            self._tally.coups += 1
            croupier = self._at(game)
            truth = self._play_coup(game, set_for)
            self._tally.void += truth is None or truth.coup is None
            set_for = game
            if not self._bench.config.table.unattended:
                self._do_chores(croupier)
            if len(games) > 1 and rng.random() < 0.05 and self._may_change(croupier):
                game = rng.choice([other for other in games if other != game])
            advance()
        self._at(game).await_repairs()
        with self._bench.rig.host.journal() as stored:
            journal.audit(stored)

    def _at(self, game: Game) -> Croupier:
        return self._croupiers[DEVICES[game]]

    def _do_chores(self, croupier: Croupier) -> None:
        rng, journal = self._rng, self._journal
        if rng.random() < (0.2 if journal.prison else 0.05) and croupier.is_idle():
            between_coups(croupier)
        if rng.random() < (0.3 if journal.practice else 0.01) and self._is_between(croupier):
            self._end_practice(croupier) if journal.practice else self._practise(croupier)

    def _may_change(self, croupier: Croupier) -> bool:
        return self._is_between(croupier) and not self._journal.practice

    def _is_between(self, croupier: Croupier) -> bool:
        journal = self._journal
        return croupier.is_idle() and journal.phase in ("betting", "result") and not journal.faults

    def _play_coup(self, game: Game, set_for: Game) -> Truth | None:
        croupier = self._at(game)
        forgets = croupier is not self._at(set_for) and self._rng.random() < 0.4
        if forgets and (truth := croupier.play_unannounced(game)):
            self._faults.count("forgot-game")
            return truth
        if game != set_for and not self._at(set_for).give("game", game, settled=True).ok:
            raise Wrong(f"Between coups, the game could not be changed to {game}.")
        return croupier.play(game)

    def _practise(self, croupier: Croupier) -> None:
        """Not so near the turn of the gaming day as to be cut short."""
        bench, journal = self._bench, self._journal
        hours, minutes = map(int, bench.config.table.day_starts.split(":"))
        to_turn = (3600 * hours + 60 * minutes - bench.rig.host.epoch - bench.now) % _DAY
        if to_turn > 4 * PRACTICE_IDLE_SECONDS:
            self._faults.count("practice")
            journal.is_meant_as_practice = True
            began = bench.now
            croupier.give("practice", "on")
            bench.wait(TO_NOTICE)
            if self._lamps.winked_at < began:
                raise Wrong("The table was in practice, and its lamps did not show so.")

    def _end_practice(self, croupier: Croupier) -> None:
        bench, journal = self._bench, self._journal
        journal.is_meant_as_practice = False
        if self._rng.random() < 0.03:
            self._faults.count("forgot-practice")
            self._lamps.watched_seconds = 0
            bench.wait(PRACTICE_IDLE_SECONDS + 120)
        else:
            croupier.give("practice", "off")
        if journal.practice:
            raise Wrong("Practice should have ended, and the table was still in it.")

    def count_up(self) -> None:
        tally = self._tally
        tally.injected = dict(sorted((Counter(tally.injected) + self._faults.injected).items()))
        tally.faults = sum(tally.injected.values())
        tally.misled += self._journal.misled
        tally.largest_state = max(tally.largest_state, self._bench.rig.host.recorder.largest_state)
