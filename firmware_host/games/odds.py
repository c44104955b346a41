"""Exact probabilities, and the house's edge, under a table's rules."""

from fractions import Fraction

from msgspec import Struct

from firmware_host.games.bets import PAYS, parse_bet, pay_table
from firmware_host.games.call_bets import call_bets
from firmware_host.games.cards import FULL_ROW
from firmware_host.games.limits import Kind, Limits
from firmware_host.games.rules import CardRules, RouletteRules, Rules
from firmware_host.games.totals import chances_of_totals


class Figure(Struct, frozen=True):
    exact: str
    """A fraction in its lowest terms, such as "19/1369"."""

    value: float
    """The same, rounded, for show."""

    @classmethod
    def of(cls, fraction: Fraction) -> "Figure":
        return cls(str(fraction), float(fraction))


class BetOdds(Struct, frozen=True):
    kind: Kind
    pays: int
    wins: Figure
    edge: Figure
    """The share of a stake that the house expects to keep, once any time in prison is served."""


class CallBetOdds(Struct, frozen=True):
    name: str
    chips: int
    wins: Figure
    """The chance that any of its chips wins."""

    edge: Figure


class CardOdds(Struct, frozen=True, kw_only=True):
    totals: dict[int, Figure]
    tie: Figure
    """At any total, 31 included."""

    refait: Figure
    """A tie that sends the stakes to prison."""

    edge_at_half: Figure
    """The edge as the books give it, with a refait counted as half the stake."""


class Odds(Struct, frozen=True):
    rules: Rules
    bets: list[BetOdds]
    cards: CardOdds | None = None
    call_bets: list[CallBetOdds] = []


def odds(rules: Rules) -> Odds:
    """The odds of every kind of bet. At cards they are those of a full shoe."""
    if rules.roulette:
        called = _call_bet_odds(rules, rules.roulette.pockets)
        return Odds(rules, _roulette_odds(rules, rules.roulette), call_bets=called)
    assert rules.cards
    return _card_odds(rules, rules.cards)


def _roulette_odds(rules: Rules, house: RouletteRules) -> list[BetOdds]:
    zero = Fraction(house.pockets - 36, house.pockets)
    bets = []
    for line in pay_table(rules, Limits()):
        wins = Fraction(line.covers or 0, house.pockets)
        edge = 1 - wins * (line.pays + 1)
        if line.kind == "chance" and house.zero == "partage":
            edge -= zero / 2
        elif line.kind == "chance" and house.zero == "prison":
            edge -= zero * _chance_of_release(wins, zero, house.prison_depth)
        bets.append(BetOdds(line.kind, line.pays, Figure.of(wins), Figure.of(edge)))
    return bets


def _call_bet_odds(rules: Rules, pockets: int) -> list[CallBetOdds]:
    called = []
    for name, places in call_bets(pockets).items():
        chips = [parse_bet(place, rules) for place in places]
        wins = Fraction(len({pocket for chip in chips for pocket in chip.pockets}), pockets)
        returns = sum(len(chip.pockets) * (PAYS[chip.kind] + 1) for chip in chips)
        edge = 1 - Fraction(returns, pockets * len(chips))
        called.append(CallBetOdds(name, len(chips), Figure.of(wins), Figure.of(edge)))
    return called


def _card_odds(rules: Rules, house: CardRules) -> Odds:
    totals, ties = chances_of_totals(house.packs)
    tie = sum(ties.values(), Fraction())
    # Swapping the two rows, or the two colours, turns any deal into another just as likely. So the
    # four chances are level under every colour rule, and half of the ties at 31 end in black.
    wins = (1 - tie) / 2
    refait = ties[FULL_ROW] / (2 if house.refait == "homburg" else 1)
    edge = refait * (1 - _chance_of_release(wins, refait, house.prison_depth))
    cards = CardOdds(
        totals={total: Figure.of(chance) for total, chance in totals.items()},
        tie=Figure.of(tie),
        refait=Figure.of(refait),
        edge_at_half=Figure.of(refait / 2),
    )
    return Odds(rules, [BetOdds("chance", 1, Figure.of(wins), Figure.of(edge))], cards)


def _chance_of_release(wins: Fraction, imprisons: Fraction, depth: int) -> Fraction:
    """The chance that a stake at level 1 goes free, on a chance that loses as often as it wins."""
    # From the bottom up: a stake rises at once, or sinks, comes back and has the same chance again.
    rises = Fraction(0)
    for _ in range(depth):
        rises = wins / (2 * wins + imprisons * (1 - rises))
    return rises
