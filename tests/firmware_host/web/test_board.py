from firmware_host.games.limits import Limits
from firmware_host.games.rules import CardRules, Rules
from firmware_host.web.board import board_of
from tests.support.written_journal import coup

ROULETTE = coup(1, "0").rules
CARDS = Rules(game="trente-et-quarante", cards=CardRules())
TIE = {"noir": ("KS", "QH", "TD", "2C"), "rouge": ("9H", "9C", "8D", "6S")}


def spins(*numbers):
    return [coup(place, str(number)) for place, number in enumerate(numbers, start=1)]


def test_hot_numbers_came_most_and_cold_ones_least_or_longest_ago():
    board = board_of(spins(*range(1, 37), 7, 9, 7, 2), ROULETTE, Limits())
    assert board.hot == ["7", "2", "9", "36"]
    assert board.cold == ["0", "1", "3", "4"]
    assert (board.counted, board.wins["7"], board.wins["rouge"]) == (40, 3, 21)
    assert [it.number for it in board.recent[:3]] == ["2", "7", "9"]


def test_a_number_that_never_came_is_not_hot():
    assert board_of(spins(5), ROULETTE, Limits()).hot == ["5"]
    assert board_of([], ROULETTE, Limits()).cold == []


def test_only_decided_coups_of_the_game_in_play_are_counted():
    coups = [*spins(1), coup(2, status="void"), coup(3, game=CARDS.game, rules=CARDS, **TIE)]
    assert board_of(coups, ROULETTE, Limits()).counted == 1
    board = board_of(coups, CARDS, Limits())
    assert (board.wins, board.hot, len(board.recent)) == ({"apres": 1}, [], 3)
