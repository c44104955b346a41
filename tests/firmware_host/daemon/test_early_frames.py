import pytest

from firmware_host.daemon.early_frames import EarlyFrames
from tests.support import wire
from tests.support.core import Core

SEVENTEEN = {"17", "noir", "impair", "manque", "dozen-2", "column-2"}


@pytest.fixture
def table():
    return Core()


@pytest.fixture
def shown():
    return []


@pytest.fixture
def early(table, shown):
    return EarlyFrames(table.controller, shown.append)


def decide_on_a_slow_disk(table):
    table.launch()
    table.drop()
    table.disk = "slow"
    table.land("17")


def test_the_bets_close_with_the_frame_that_the_step_brings(table, early, shown):
    table.launch()
    early.prepare()
    assert (shown, table.phase) == ([], "spinning")
    table.drop()
    assert shown == [table.lit] == [{"no-more-bets"}]


def test_a_frame_that_was_prepared_before_a_change_is_not_sent(table, early, shown):
    table.launch()
    early.prepare()
    table.hear("*F 5\r\n")
    table.drop()
    assert (shown, table.lit) == ([], {"no-more-bets", "fault"})


def test_a_ball_that_does_not_count_closes_no_bets(table, early, shown):
    table.launch()
    table.give("void", reason="No spin")
    early.prepare()
    table.hear(*wire.drop(table.counter))
    assert shown == [table.lit] == [{"bets-open"}]


def test_a_saved_result_is_sent_before_its_step(table, early, shown):
    decide_on_a_slow_disk(table)
    early.on_saved(table.t)
    table.commit()
    assert shown == [table.lit] == [SEVENTEEN]


def test_an_earlier_save_does_not_light_a_result(table, early, shown):
    table.disk = "slow"
    table.spin("17")
    early.on_saved(table.t)
    assert shown == [{"no-more-bets"}]


def test_a_result_that_a_launch_has_overtaken_is_not_sent(table, early, shown):
    decide_on_a_slow_disk(table)
    table.launch()
    early.on_saved(table.t)
    assert shown == [{"bets-open"}]


def test_nothing_is_sent_ahead_of_a_timer_that_is_due(table, early, shown):
    decide_on_a_slow_disk(table)
    early.on_saved(table.controller.next_deadline())
    assert shown == []
