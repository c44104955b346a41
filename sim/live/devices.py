"""A wheel and a shoe that play by themselves, to a table that they cannot see."""

from collections.abc import Callable, Iterable, Iterator
from math import inf
from time import monotonic, sleep

from hardware.shoe.cards import Card
from sim import rules
from sim.live.dealer import Dealer, describe
from sim.live.wheels import SerialWheel

Script = Iterator[None]
"""It yields whenever it has to wait."""

Report = Callable[[str], None]

TICK = 0.005
BETS, CARD = 25.0, 1.2
"""Seconds for the bets, and between two cards, at a real table."""

REPEAT = 0.5
"""At any speed, a card waits so long after its twin, or it would pass for a repeated scan."""


def _wait(seconds: float) -> Script:
    end = monotonic() + seconds
    while monotonic() < end:
        yield


def spins(
    wheel: SerialWheel, pockets: Iterator[str], speed: float, coups: Iterable[int], say: Report
) -> Script:
    for coup in coups:
        yield from _wait(BETS / speed / (5 if coup == 1 else 1))
        wheel.spin(pocket := next(pockets))
        while wheel.rolling:
            yield
        say(f"wheel {coup}: {pocket}")
        while not wheel.ready:
            yield


def deals(
    dealer: Dealer, first: Iterator[Card], speed: float, coups: Iterable[int], say: Report
) -> Script:
    """The cards of `first` come before any from the shoe."""
    scanned: dict[Card, float] = {}
    for coup in coups:
        if not dealer.shoe:
            dealer.shoe.shuffle()
            say('shoe: shuffled. Give "new-shoe" at the table.')
        yield from _wait(BETS / speed / (5 if coup == 1 else 1))
        dealer.cards.clear()
        while not dealer.done:
            card = dealer.shoe.draw(next(first, None))
            yield from _wait(max(CARD / speed, scanned.get(card, -inf) + REPEAT - monotonic()))
            dealer.lay(card)
            scanned[card] = monotonic()
        short = "" if rules.is_complete(dealer.cards) else ", and the shoe is empty"
        say(f"shoe {coup}: {describe(dealer.cards)}{short}")


def perform(scripts: list[Script], turns: list[Callable[[], None]]) -> None:
    def turn() -> None:
        for each in turns:
            each()
        sleep(TICK)

    while scripts := [script for script in scripts if next(script, True) is None]:
        turn()
    for _ in _wait(1):  # closing a pty drops what its reader has yet to take
        turn()
