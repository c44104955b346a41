"""What the screens show besides the status: the last coups, their tallies and the pay table."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from firmware_host import __version__
from firmware_host.coup.record import Coup
from firmware_host.games import rulebook
from firmware_host.games.roulette.numbers import RED
from firmware_host.rules.bets import PayLine, pay_table
from firmware_host.rules.cloth import Cloth, ClothName
from firmware_host.rules.house import Game, Rules
from firmware_host.rules.limits import Limits
from firmware_host.web.appearance import Appearance
from hardware.wheel.pockets import Pocket

COUNTED = 200
"""How many decided coups of the game in play the tallies cover."""

LISTED = 24
RESULTS = 14
EXTREMES = 4


class Lost(Struct, frozen=True, tag_field="status", tag="lost"):
    """Stands in a list for the coups from `first` to `coup`, which are lost or damaged."""

    coup: int
    first: int


class Summary(Struct, frozen=True, kw_only=True):
    """It is sent as the `board` event."""

    version: str
    appearance: Appearance
    recent: list[Coup]
    """The latest first, of any game, void ones too."""

    lost: list[Lost]
    """Those that should be among them."""

    results: list[Coup]
    """The latest first, of the decided coups of the game in play."""

    news: Sequence[Coup]
    """The coups that have just been voided or corrected."""

    counted: int
    wins: dict[str, int]
    """By square, over the decided coups of the game in play. A tie counts as `apres`."""

    hot: list[Pocket]
    cold: list[Pocket]
    wheel: tuple[Pocket, ...]
    red: list[Pocket]
    cloth: Cloth
    pay_table: list[PayLine]
    currency: str


def is_result_of(game: Game, coup: Coup) -> bool:
    return coup.status == "decided" and coup.game == game


def lost_among(listed: Sequence[Coup], last: int) -> list[Lost]:
    """The holes in a list of real coups that runs back from the number `last`."""
    numbers = [last + 1, *(coup.coup for coup in listed)]
    if len(listed) < LISTED:
        numbers.append(0)  # a short list should reach the first coup
    return [Lost(later - 1, prior + 1) for later, prior in pairwise(numbers) if later - prior > 1]


def summary_of(
    coups: Sequence[Coup],
    rules: Rules,
    limits: Limits,
    appearance: Appearance,
    cloth: ClothName = "french",
    news: Sequence[Coup] = (),
) -> Summary:
    """`coups` are the last that were played, oldest first."""
    latest_first = list(reversed(coups))
    recent = latest_first[:LISTED]
    results = [coup for coup in latest_first if is_result_of(rules.game, coup)]
    counted = [coup for coup in results if not coup.practice][:COUNTED]
    wins = Counter(square for coup in counted for square in coup.winners or ("apres",))
    game = rulebook(rules)
    wheel = game.pockets

    # Of two numbers that have come equally often, the hotter is the one that came last.
    by_age = dict.fromkeys((*(coup.number for coup in counted if coup.number in wheel), *wheel))
    ranked = sorted(filter(None, by_age), key=lambda pocket: -wins[pocket]) if counted else []
    # Stakes may be left in a prison that the rules no longer have.
    has_prison = bool(rules.prison_levels or (coups and coups[-1].prison))
    return Summary(
        version=__version__,
        appearance=appearance,
        results=results[:RESULTS],
        recent=recent,
        lost=lost_among(recent, recent[0].coup) if recent and not recent[0].practice else [],
        news=news,
        counted=len(counted),
        wins=dict(wins),
        hot=[pocket for pocket in ranked[:EXTREMES] if wins[pocket]],
        cold=ranked[::-1][:EXTREMES],
        wheel=wheel,
        red=[str(number) for number in sorted(RED)],
        cloth=game.cloth(cloth, prison=has_prison),
        pay_table=pay_table(game.bets, limits),
        currency=limits.currency,
    )
