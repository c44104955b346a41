"""Play with a camera, which is a witness and never a judge."""

import msgspec
import pytest

from firmware_host.controller.public import public_status
from firmware_host.coup.record import Seen
from tests.support.core import configure
from tests.support.watched import CAMERA, A, B, Watched, picture_of

DEAL = "KS KH KD AS QS QH QD 5C"


def seen_of(cards):
    return tuple(Seen(card, picture_of(card)) for card in cards.split())


@pytest.fixture
def table():
    table = Watched()
    table.type("-")
    return table


def test_a_number_after_the_bets_close_is_an_ordinary_proposal(table):
    table.sees(f"number 17 {A}")
    assert (table.phase, table.lit) == ("confirming", {"no-more-bets"})
    assert (table.status.proposed.number, table.status.seen) == ("17", (Seen("17", A),))
    table.give("confirm")
    assert "17" in table.squares
    assert (table.status.last.seen, table.score) == ((Seen("17", A),), (1, 0, 0))


def test_the_same_number_soon_after_is_proposed_once_the_bets_have_closed_again(table):
    table.sees("number 17")
    table.give("confirm")
    table.type("+ -")
    table.sees("empty")
    table.wait(6)
    table.sees("number 17")
    assert (table.phase, table.status.proposed.number) == ("confirming", "17")


def test_a_number_while_the_bets_are_open_is_held():
    table = Watched()
    table.sees(f"number 17 {A}")
    assert (table.faults, table.status.seen) == (["doubtful-number"], (Seen("17", A),))


@pytest.mark.parametrize("camera_first", [True, False])
@pytest.mark.parametrize("typed", ["17", "18"])
def test_typed_once_is_enough_only_if_the_camera_agrees(table, typed, camera_first):
    if camera_first:
        table.sees(f"number 17 {A}")
    table.type(f"{typed}=")
    if not camera_first:
        assert not table.squares
        table.sees(f"number 17 {A}")
    if typed == "18":
        assert (table.phase, table.faults, table.squares) == ("held", ["camera-differs"], set())
        table.type("18=")
    assert typed in table.squares
    assert table.status.last.seen == (Seen("17", A),)
    assert table.score == ((1, 0, 0) if typed == "17" else (0, 1, 0))


def test_a_slip_is_put_right_by_the_number_that_the_camera_read(table):
    table.sees("number 17")
    table.type("18= 17=")
    assert (table.results, table.faults) == (["17"], [])


def test_a_repeat_after_it_is_lit_is_harmless(table):
    table.sees("number 17")
    table.type("17= 17=")
    assert not table.blinks()
    table.sees("empty")
    table.type("17=")
    assert (table.results, "17" in table.squares) == (["17"], True)


@pytest.mark.parametrize("still_seen", [True, False])
def test_the_camera_agrees_only_while_its_word_is_fresh(table, still_seen):
    table.sees("number 17")
    table.wait(20)
    table.sees("same 17" if still_seen else "watching")
    table.type("17=")
    assert bool(table.squares) == still_seen


def test_an_entry_that_has_lapsed_is_no_witness(table):
    table.type("17=")
    table.wait(20)
    table.sees("number 17")
    assert (table.phase, table.voids) == ("confirming", ["17"])


def test_no_key_or_button_confirms_the_camera(table):
    table.sees("number 17")
    table.type("/")
    assert table.blinks()
    table.press("confirm")
    assert table.blinks()
    assert (table.phase, table.results) == ("confirming", [])


def test_an_empty_pocket_puts_the_result_out_and_opens_no_bets(table):
    table.sees("number 17")
    table.type("17=")
    table.sees("empty")
    assert (table.phase, table.lit) == ("result", set())


def test_a_ball_that_cannot_be_read_puts_the_old_result_out(table):
    table.sees("number 17")
    table.type("17=")
    table.sees("unsure hidden")
    assert (table.phase, table.lit) == ("result", set())


def test_an_unsure_camera_holds_the_coup_and_keeps_its_picture(table):
    table.sees(f"unsure two-balls {A}")
    assert table.faults == ["camera-unsure"]
    table.type("17=")
    assert not table.squares
    table.type("17=")
    assert (table.status.last.seen, table.score) == ((Seen(None, A),), (0, 0, 1))


def test_a_camera_that_has_doubts_no_longer_bears_out_its_number(table):
    table.sees("number 17")
    table.type("18=")
    table.sees("unsure two-balls")
    table.type("17=")
    assert not table.squares


@pytest.mark.parametrize(
    ("line", "score", "faults"),
    [
        (f"number 17 {A}", (1, 0, 0), []),
        (f"number 18 {A}", (0, 1, 0), ["result-disputed"]),
        (f"unsure hidden {A}", (0, 0, 1), []),
    ],
)
def test_a_camera_that_is_slower_than_the_croupier_is_journalled(table, line, score, faults):
    table.type("17= 17=")
    table.sees(line)
    assert (table.results, table.score, table.faults) == (["17"], score, faults)
    assert bool(table.squares) != bool(faults)
    assert [entry.seen.picture for entry in table.entries if entry.seen] == [A]


def test_a_ball_that_is_read_long_after_it_was_typed_counts_once(table):
    table.type("17= 17=")
    table.wait(40)
    table.sees("number 17")
    assert (table.phase, table.results, table.faults) == ("result", ["17"], [])


@pytest.mark.parametrize("by_manager", [True, False])
def test_a_camera_that_was_right_after_all_gets_its_due(table, by_manager):
    table.type("18= 18=")
    table.sees(f"number 17 {A}")
    if by_manager:
        table.give("correct", "17", reason="a slip")
    else:
        table.type("[<] 17= 17=")
    assert (table.results, table.score, table.status.score.lately) == (["17"], (1, 0, 0), ".")


def test_a_correction_counts_against_the_camera_and_keeps_the_picture(table):
    table.coup("17", "17")
    table.give("correct", "34", reason="the picture shows 34")
    assert (table.score, table.status.last.seen) == ((0, 1, 0), (Seen("17", A),))


def test_a_spin_is_voided_though_no_launch_was_seen(table):
    table.type("[*]")
    assert (table.phase, table.results) == ("betting", ["void"])
    table.type("-")
    table.sees("number 17")
    assert table.phase == "confirming"


def test_the_ball_of_a_void_spin_is_no_new_coup(table):
    table.type("[*]")
    table.wait(10)
    table.sees("number 17")
    assert (table.phase, table.results) == ("betting", ["void"])


def test_a_proposal_that_is_overtaken_keeps_its_own_picture(table):
    table.sees(f"number 17 {A}")
    table.wait(30)
    table.sees(f"number 5 {B}")
    assert (table.status.last.seen, table.status.seen) == ((Seen("17", A),), (Seen("5", B),))


def test_with_a_faulty_camera_play_goes_on_by_hand(table):
    table.sees("number 17")
    table.trouble = "knocked"
    table.type("17=")
    assert not table.squares
    table.type("17= + - 5= 5=")
    assert (table.results, table.faults) == (["17", "5"], ["camera-knocked"])


def test_a_camera_that_is_often_corrected_is_a_fault_until_it_has_earned_trust():
    table = Watched()
    for _ in range(3):
        assert table.faults == []
        table.coup("17", "34")
    table.start()
    assert table.faults == ["camera-corrected"]
    table.type("-")
    table.sees("number 5")
    table.type("5=")
    assert not table.squares
    table.type("5= +")
    table.wait(20)
    for _ in range(17):
        assert table.faults == ["camera-corrected"]
        table.coup("17", "17")
    assert (table.faults, table.score) == ([], (18, 3, 0))


def test_typed_twice_stands_though_a_camera_at_fault_speaks_in_between():
    table = Watched()
    for _ in range(3):
        table.coup("17", "34")
    table.type("- 5=")
    table.sees("number 24")
    table.type("5=")
    assert "5" in table.squares


def test_a_camera_that_is_set_up_anew_starts_afresh_and_practice_does_not_count():
    table = Watched()
    table.coup("17", "34")
    table.start(configure(wheel=CAMERA | {"exposure_ms": 4}))
    table.give("practice", "on")
    table.coup("17", "34")
    assert table.score == (0, 0, 0)


def test_a_stranger_is_told_of_no_picture(table):
    table.coup("17", "17")
    table.type("-")
    table.sees(f"number 5 {B}")
    staff, public = (
        msgspec.json.encode(status).decode()
        for status in (table.status, public_status(table.status))
    )
    assert [(word in staff, word in public) for word in (A, B, "agreed")] == [(True, False)] * 3


@pytest.fixture
def cards():
    return Watched("trente-et-quarante")


def test_each_card_has_its_picture_and_only_the_console_confirms_them(cards):
    cards.shows(DEAL)
    cards.press("confirm")
    assert cards.blinks()
    cards.give("confirm")
    assert (cards.status.last.seen, cards.score) == (seen_of(DEAL), (8, 0, 0))


def test_cards_that_are_put_right_keep_their_pictures(cards):
    cards.sees(f"unread {A}")
    cards.give("enter", "KS")
    cards.shows(DEAL[3:])
    cards.give("replace", "6C", position=8)
    cards.give("confirm")
    assert (cards.status.last.seen, cards.score) == ((Seen(None, A), *seen_of(DEAL[3:])), (6, 1, 1))


@pytest.mark.parametrize(("fate", "kept"), [("keep", "2H 3H"), ("discard", "")])
def test_the_picture_of_a_stray_goes_where_the_card_does(cards, fate, kept):
    cards.shows(f"{DEAL} 2H")
    cards.give("confirm")
    cards.shows("3H")
    assert cards.status.last.seen == seen_of(DEAL)
    cards.give(fate)
    assert cards.controller.state.table.seen == seen_of(kept)


def test_a_deal_that_overtakes_another_takes_its_own_pictures(cards):
    other = "TS TH TD 2S JS JH JD 4C"
    cards.shows(f"{DEAL} {other}")
    assert (cards.status.last.seen, cards.status.seen) == (seen_of(DEAL), seen_of(other))


def test_the_picture_of_a_burnt_card_is_never_named(cards):
    cards.give("burn", "1")
    cards.shows("9D")
    told = msgspec.json.encode([cards.entries, cards.status]) + cards.checkpoint
    assert picture_of("9D").encode() not in told


def exhibit(game="roulette", **settings):
    return Watched(game, table={"unattended": True}, **settings)


@pytest.mark.parametrize(
    ("close_bets", "phase"), [("slowing", "spinning"), ("launch", "no-more-bets")]
)
def test_unattended_a_sure_word_is_lit_and_a_lifted_ball_is_a_launch(close_bets, phase):
    table = exhibit(roulette={"close_bets": close_bets})
    table.sees(f"number 17 {A}")
    assert "17" in table.squares
    table.sees("empty")
    assert (table.phase, table.squares, table.status.coup) == (phase, set(), 2)
    table.wait(8)
    table.sees(f"number 17 {B}")
    assert [coup.seen for coup in table.coups()] == [(Seen("17", A),), (Seen("17", B),)]


def test_unattended_a_ball_that_never_left_its_pocket_counts_once():
    table = exhibit()
    table.sees("number 17")
    table.wait(20)
    table.sees("number 17")
    assert table.results == ["17"]


def test_unattended_an_unsure_ball_is_a_void_coup_with_its_picture():
    table = exhibit()
    table.sees("number 17", "empty", f"unsure two-balls {A}")
    table.wait(20)
    table.sees("number 5")
    assert table.results == ["17", "void", "5"]
    assert table.revisions[2].seen == (Seen(None, A),)


def test_unattended_a_lifted_ball_wakes_the_table():
    table = exhibit()
    table.sees("number 17")
    table.wait(700)
    assert table.phase == "closed"
    table.sees("empty")
    assert table.phase == "spinning"


def test_unattended_the_cards_are_lit_alone_and_nothing_vouches_for_the_camera():
    table = exhibit("trente-et-quarante")
    table.shows(DEAL)
    assert (table.phase, table.status.last.seen) == ("result", seen_of(DEAL))
    assert table.score == (0, 0, 0)
