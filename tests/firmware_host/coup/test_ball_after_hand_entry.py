"""The wheel may yet speak of a ball that was entered by hand, until it is seen at rest."""

import pytest

from tests.support.core import Core
from tests.support.wire import line, result


def entered_by_hand():
    table = Core()
    table.hear(line(2), line(2))
    table.give("no-more-bets")
    table.give("enter", "8")
    return table


@pytest.mark.parametrize("number", ["8", "17"])
def test_a_number_after_the_wheel_has_rested_is_a_new_balls(number):
    table = entered_by_hand()
    table.hear(line(2), line(2), *result(number))
    assert (table.faults, table.status.proposed.number) == (["doubtful-number"], number)


@pytest.mark.parametrize(("number", "faults"), [("8", []), ("17", ["result-disputed"])])
def test_a_number_before_it_has_rested_is_the_same_balls(number, faults):
    table = entered_by_hand()
    table.hear(*result(number))
    assert (table.phase, table.faults, table.results) == ("result", faults, ["8"])
