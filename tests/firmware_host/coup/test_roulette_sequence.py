import pytest

from firmware_host.controller.inputs import Link
from hardware.readings import Disputed, NoNumber, NoSpin, Number
from tests.support.core import Core
from tests.support.wire import line, result

SEVENTEEN = {"17", "noir", "impair", "manque", "dozen-2", "column-2"}
PRISON = {f"prison-{chance}" for chance in ("rouge", "noir", "pair", "impair", "manque", "passe")}


def test_a_coup_from_betting_to_betting():
    table = Core()
    assert (table.status.call, table.lit) == ("Faites vos jeux", {"bets-open"})
    table.launch()
    assert (table.phase, table.status.call, table.lit) == (
        "spinning",
        "Le jeu est fait",
        {"bets-open"},
    )
    table.drop()
    assert (table.status.call, table.lit) == ("Rien ne va plus", {"no-more-bets"})
    table.land("17")
    assert (table.status.call, table.lit) == ("Dix-sept, noir, impair et manque", SEVENTEEN)
    table.give("next")
    assert (table.phase, table.lit, table.results) == ("betting", {"bets-open"}, ["17"])


def test_a_result_stays_until_the_next_launch():
    table = Core()
    table.spin("17")
    table.hear(*[line(2, 2, "17")] * 400)
    assert table.lit == SEVENTEEN
    table.launch()
    assert table.lit == {"bets-open"}


def test_result_seconds_run_from_the_lighting():
    table = Core(table={"result_seconds": 2})
    table.launch()
    table.drop()
    table.disk = "slow"
    table.land("17")
    table.hear(*[line(5, 1, "17")] * 10)
    table.disk = "quick"
    table.commit()
    table.wait(1.99)
    assert table.lit == SEVENTEEN
    table.wait(0.02)
    assert table.lit == {"bets-open"}


def test_timers_invent_no_coup():
    table = Core(table={"result_seconds": 1})
    table.give("no-more-bets")
    table.wait(10_000)
    assert (table.phase, table.results) == ("no-more-bets", [])


@pytest.mark.parametrize("command", ["next", "void"])
def test_bets_closed_before_any_launch_can_be_reopened(command):
    table = Core()
    table.give("no-more-bets")
    table.give(command)
    assert (table.phase, table.results) == ("betting", [])


def test_bets_that_the_croupier_closed_stay_closed_through_the_launch():
    table = Core()
    table.give("no-more-bets")
    table.launch()
    table.hear(line(7), line(3), line(3))
    assert table.phase == "no-more-bets"
    assert "What fits: no-more-bets, enter, void" in table.refuses("next")
    table.drop()
    table.land("5")
    assert table.results == ["5"]


def test_close_bets_at_launch():
    table = Core(roulette={"close_bets": "launch"})
    table.launch()
    table.hear(line(7), line(3), line(3))
    assert table.lit == {"no-more-bets"}


def test_the_croupier_makes_the_wheels_closing_final():
    table = Core()
    table.launch()
    table.hear(line(4))
    table.give("no-more-bets")
    table.hear(line(3), line(3))
    assert table.phase == "no-more-bets"


def test_prison_lamps_stay_through_the_result_that_releases_them():
    table = Core()
    table.spin("0")
    assert table.lit == {"0"} | PRISON
    table.launch()
    assert table.lit == {"bets-open"} | PRISON
    table.drop()
    table.land("17")
    assert table.lit == SEVENTEEN | {"prison-noir", "prison-impair", "prison-manque"}
    assert table.status.last.taken == ("rouge", "pair", "passe")
    table.give("next")
    assert table.lit == {"bets-open"}


def test_a_void_coup_leaves_the_prison():
    table = Core()
    table.spin("0")
    table.launch()
    table.give("void", reason="ball on the floor", by="A")
    coup = table.status.last
    assert (coup.reason, coup.by, coup.winners) == ("ball on the floor", "A", ())
    assert table.lit == {"bets-open"} | PRISON


def test_the_ball_of_a_voided_coup_decides_nothing():
    table = Core()
    table.launch()
    table.give("void")
    table.drop()
    table.land("17")
    assert (table.phase, table.results, table.faults) == ("betting", ["void"], [])
    table.spin("4")
    assert table.results == ["void", "4"]


def test_confirming_keeps_the_number_off_the_lamps():
    table = Core(table={"confirm": True})
    table.spin("17")
    assert (table.phase, table.lit) == ("confirming", {"no-more-bets"})
    assert table.status.proposed.number == "17"
    table.hear(*[line(2, 2, "17")] * 200)
    table.give("confirm")
    assert (table.lit, table.status.last.source) == (SEVENTEEN, "sensor")


def test_a_proposed_number_can_be_overruled():
    table = Core(table={"confirm": True})
    table.spin("16")
    table.give("enter", "17")
    coup = table.status.last
    assert (coup.number, coup.source, coup.proposed, table.lit) == ("17", "manual", "16", SEVENTEEN)


def test_a_new_launch_voids_a_waiting_coup_and_keeps_its_number():
    table = Core(table={"confirm": True})
    table.spin("17")
    table.launch()
    coup = table.status.last
    assert (table.phase, coup.status, coup.proposed, coup.number) == (
        "spinning",
        "void",
        "17",
        None,
    )
    assert coup.reason == "A new spin began before it was confirmed"


def test_a_number_with_the_bets_still_open_is_only_proposed():
    table = Core()
    table.launch()
    table.land("17")
    assert (table.phase, table.lit) == ("held", {"no-more-bets", "fault"})
    assert table.status.faults[0].detail == "no-more-bets was never shown"
    table.give("confirm")
    assert table.lit == SEVENTEEN


def test_no_number_for_ninety_seconds_holds_and_a_late_one_is_proposed():
    table = Core()
    table.launch()
    table.hear(*[line(4)] * 178)
    assert table.phase == "no-more-bets"
    table.hear(line(4), line(4))
    assert table.faults == ["no-number"]
    table.refuses("confirm")
    table.land("17")
    assert (table.phase, table.status.proposed.number) == ("held", "17")


def test_a_table_with_a_dead_wheel_is_run_by_hand():
    table = Core()
    table.feed(Link(table.t, "wheel", "it is gone"))
    for number in ("0", "07", 17):
        assert "no-more-bets" in table.refuses("enter", number)
        table.give("no-more-bets")
        table.give("enter", number)
        table.give("next")
        table.wait(60)
    assert (table.results, table.faults) == (["0", "7", "17"], ["wheel-port"])


@pytest.mark.parametrize("value", ["37", "00", "-1", "", "QH", "1.0", None])
def test_a_number_that_is_not_on_the_wheel_is_refused(value):
    table = Core()
    table.give("no-more-bets")
    assert "number" in (message := table.refuses("enter", value)) or "0 to 36" in message


def test_the_wheel_does_not_score_a_ball_that_was_entered_by_hand():
    table = Core()
    table.launch()
    table.drop()
    table.give("enter", "17")
    table.give("next")
    table.land("17")
    assert (table.phase, table.results, table.faults) == ("betting", ["17"], [])


def test_the_wheel_disputes_a_number_entered_by_hand():
    table = Core(table={"result_seconds": 1})
    table.launch()
    table.drop()
    table.give("enter", "17")
    table.hear(*result("16"), apart=0.1)
    table.wait(2)
    assert (table.phase, table.results, table.faults) == ("result", ["17"], ["result-disputed"])
    table.give("correct", "16")
    assert (table.results, table.faults) == (["16"], [])


def test_a_lost_port_closes_the_bets_and_the_result_still_stands():
    table = Core()
    table.launch()
    table.feed(Link(table.t, "wheel", "it is gone"))
    assert table.lit == {"no-more-bets", "fault"}
    table.wait(10)
    assert table.faults == ["wheel-port"]
    table.feed(Link(table.t, "wheel"))
    table.hear(line(3), line(3))
    assert table.lit == {"no-more-bets"}
    table.drop()
    table.land("17")
    assert table.lit == SEVENTEEN


def test_a_closed_table_decides_nothing_and_writes_nothing():
    table = Core()
    table.give("close")
    entries = len(table.entries)
    table.spin("17", "0")
    assert (table.lit, table.results, len(table.entries)) == (set(), [], entries)


def test_a_ball_launched_before_the_opening_is_no_coup():
    table = Core()
    table.give("close")
    table.launch()
    table.give("open")
    table.drop()
    table.land("17")
    assert (table.phase, table.results) == ("betting", [])


def test_the_table_does_not_close_on_a_coup():
    table = Core()
    table.launch()
    table.refuses("close")
    table.drop()
    table.refuses("close")
    table.refuses("settle")


def test_a_coup_carries_its_wheels_serial():
    table = Core(wheel={"driver": "cammegh", "port": "/dev/wheel", "serial": "W-7"})
    table.spin("3")
    assert table.status.last.wheel == "W-7"


def test_balls_that_are_no_coup_dispute_no_coup():
    table = Core()
    table.spin("17")
    table.give("close")
    table.spin("4")
    table.launch()
    table.give("open")
    table.drop()
    table.land("5")
    assert (table.phase, table.results, table.faults) == ("betting", ["17"], [])
    assert not any(entry.code for entry in table.entries)


def test_a_wheel_that_comes_back_during_play_by_hand_proposes_its_number():
    table = Core()
    for command in (["no-more-bets"], ["enter", "17"], ["next"], ["no-more-bets"]):
        table.give(*command)
    table.hear(*result("4", 9))
    assert (table.faults, table.status.proposed.number) == (["doubtful-number"], "4")


@pytest.mark.parametrize("state", [2, 3])
def test_bets_that_one_line_closed_are_reopened_by_two(state):
    table = Core()
    table.hear(line(state), line(state))
    before = table.phase
    table.hear(line(4))
    assert table.lit == {"no-more-bets"}
    table.hear(line(state), line(state))
    assert (table.phase, table.results) == (before, [])


def test_one_line_puts_out_no_result():
    table = Core()
    table.spin("17")
    table.hear(line(4, 1, "17"), line(5, 1, "17"), line(3, 1, "17"), line(2, 2, "17"))
    assert all(frame == SEVENTEEN for frame in table.frames[table.frames.index(SEVENTEEN) :])


@pytest.mark.parametrize("closer", ["croupier", "launch", "fault"])
def test_an_earlier_closing_by_the_wheel_does_not_let_it_reopen_these_bets(closer):
    table = Core(roulette={"close_bets": "launch" if closer == "launch" else "slowing"})
    table.hear(line(2), line(4), line(2), line(2))
    table.launch()
    if closer == "croupier":
        table.give("no-more-bets")
    elif closer == "fault":
        table.hear("*F 5\r\n")
    table.hear(line(4), line(3), line(3))
    assert table.phase == "no-more-bets"


@pytest.mark.parametrize("held", [False, True])
def test_a_number_whose_result_lines_were_spoilt_is_proposed(held):
    table = Core()
    table.launch()
    table.drop()
    table.hear(*[line(4, warnings=1)] * 12 * held)
    assert table.faults == ["ball-lost"] * held
    table.hear(line(5, 1, "17"), line(2, 2, "17"), line(2, 2, "17"))
    assert (table.phase, table.status.proposed.number, table.status.last) == ("held", "17", None)


def test_a_second_unexplained_number_does_not_replace_the_first():
    table = Core()
    table.hear(*result("17", 5), *result("4", 6))
    assert (table.status.last.proposed, table.status.proposed.number) == ("17", "4")
    assert table.status.last.reason.endswith("(no launch was seen for this number)")


def test_a_proposal_says_why_it_is_doubted_and_keeps_saying_so():
    table = Core()
    table.hear(line(2))
    table.wait(5)
    table.spin("17")
    table.hear(*[line(2, 2, "17")] * 200)
    assert table.results == ["17"]
    table.wait(5)
    table.hear(line(4, 2), line(4, 2), *result("4", 2), *[line(2, 3, "4")] * 200)
    assert "bets closed late" in table.status.faults[0].detail
    table.give("void")
    assert table.status.last.reason.startswith("Voided by the croupier (the wheel was silent")
    table.hear(*result("5", 9))
    assert table.status.proposed.number == "5"


def test_the_wheel_disputes_its_own_number():
    table = Core(table={"confirm": True})
    table.spin("17")
    table.hear(*[line(5, 1, "16")] * 2)
    assert table.status.faults[0].detail == "the wheel said 17, and then 16"
    table.give("confirm")
    table.spin("4")
    table.give("confirm")
    table.hear(*[line(5, 2, "5")] * 2)
    assert table.status.faults[0].detail == "coup 2 is 4, but the wheel says 5"
    table.give("next")
    assert table.lit == {"bets-open"}


def test_a_dispute_ends_with_the_next_launch():
    table = Core()
    table.spin("17")
    table.hear(*[line(5, 1, "16")] * 2)
    table.launch()
    assert table.faults == []


def test_no_timer_outlives_its_coup():
    table = Core(table={"result_seconds": 200})
    table.launch()
    table.drop()
    table.give("enter", "17")
    table.wait(199)
    assert table.phase == "result"
    table.give("correct", "4")
    table.wait(199)
    assert table.phase == "result"
    table.give("next")
    table.give("no-more-bets")
    table.wait(1000)
    assert (table.phase, table.faults) == ("no-more-bets", ["wheel-silent"])


@pytest.mark.parametrize("ending", [result("17"), [line(2)] * 2])
def test_once_a_spent_ball_is_over_the_wheel_is_heeded_again(ending):
    table = Core()
    table.launch()
    table.give("void")
    table.hear(*ending, line(4, 2))
    assert table.phase == "no-more-bets"


@pytest.mark.parametrize("bank", ["1,000", "-5", "1e3", "NaN", "1.234", ""])
def test_a_bank_is_an_amount_in_figures(bank):
    table = Core()
    assert "not an amount" in table.refuses("close", bank)
    table.give("close", 80000)
    assert "not an amount" in table.refuses("open", bank)


def test_the_prison_is_settled_once():
    table = Core()
    table.spin("0")
    assert not table.status.last.settled
    table.give("settle")
    table.spin("4")
    assert (table.status.last.settled, table.status.last.taken) == (True, ())
    table.spin("5")
    assert not table.status.last.settled


@pytest.mark.parametrize(
    ("closing", "phase"), [("slowing", "spinning"), ("launch", "no-more-bets")]
)
def test_a_second_launch_voids_a_ball_that_never_landed(closing, phase):
    table = Core(roulette={"close_bets": closing})
    table.launch()
    table.drop()
    table.hear(line(3), line(3))
    assert (table.phase, table.status.coup) == (phase, 2)
    assert table.status.last.reason == "A new spin began before it had a number"


def test_bets_closed_with_no_coup_are_not_held_by_a_restart():
    table = Core()
    table.give("no-more-bets")
    table.start()
    assert (table.phase, table.faults) == ("no-more-bets", [])
    assert "correct" not in table.status.commands


def test_a_ball_that_was_ignored_does_not_hide_the_next_unexplained_number():
    table = Core()
    table.give("close")
    table.spin("17")
    table.give("open")
    table.hear(*result("4", 9))
    assert table.phase == "held"


def test_a_pulled_cable_is_one_fault_and_still_casts_doubt_on_a_backlog():
    table = Core()
    table.hear(line(2))
    table.feed(Link(table.t, "wheel", "it is gone"))
    table.wait(10)
    table.feed(Link(table.t, "wheel"))
    table.wait(2.9)
    assert [entry.code for entry in table.entries if entry.kind == "fault"] == ["wheel-port"]
    table.hear(line(4), line(4), *result("17"), apart=0.01)
    assert table.faults == ["doubtful-number"]


def test_a_port_that_opens_on_a_dead_wheel_is_silent_three_seconds_later():
    table = Core()
    table.wait(10)
    table.feed(Link(table.t, "wheel"))
    table.wait(3)
    assert table.faults == ["wheel-silent"]


def test_readings_that_fit_no_coup_change_nothing():
    table = Core()
    table.give("no-more-bets")
    table.say("wheel", NoNumber("ball-lost", "it is lost"))
    assert (table.phase, table.faults) == ("no-more-bets", [])
    table.launch()
    table.say("wheel", NoNumber("ball-lost", "it is lost"))
    table.say("wheel", Disputed("4"))
    assert table.faults == ["ball-lost"]
    table.say("wheel", Number("17"))
    table.say("wheel", NoSpin("it is off"))
    assert table.status.proposed.number == "17"


@pytest.mark.parametrize("way_out", ["game", "correct", "-"])
def test_every_way_out_of_a_result_stops_its_timer(way_out):
    table = Core(table={"result_seconds": 50})
    table.spin("17")
    if way_out == "-":
        table.type("-")
    else:
        table.give(way_out, "roulette" if way_out == "game" else "void")
    table.give("no-more-bets")
    table.wait(100)
    assert (table.phase, table.faults) == ("no-more-bets", ["wheel-silent"])


def test_a_new_ball_is_heeded_though_the_last_was_spent():
    table = Core()
    table.launch()
    table.give("void")
    table.launch()
    table.hear(line(4, 2))
    assert table.phase == "no-more-bets"


@pytest.mark.parametrize("numbers", [("16", "17", "17"), ("17", "16", "17"), ("", "", "17", "17")])
def test_result_lines_that_have_yet_to_agree_do_not_reopen_the_bets(numbers):
    table = Core()
    table.launch()
    table.drop()
    table.frames.clear()
    table.hear(*(line(5, 1, number) for number in numbers))
    assert table.frames == [SEVENTEEN]


@pytest.mark.parametrize("ending", [["enter", "17"], ["void"]])
def test_a_spent_ball_is_not_proposed_for_the_next_coup(ending):
    table = Core()
    table.launch()
    table.wait(20)
    table.give(*ending)
    table.ask("next")
    table.give("no-more-bets")
    table.hear(*[line(2, 2, "17")] * 2)
    assert (table.phase, table.status.coup, table.faults) == ("no-more-bets", None, [])


def test_a_spin_that_nobody_heard_is_remarked_on():
    table = Core()
    table.spin("17")
    table.give("next")
    table.wait(60)
    table.hear(*[line(2, 3, "0")] * 3)
    remarks = [entry.text for entry in table.entries if entry.kind == "remark"]
    assert remarks == ["The wheel played unheard, and its last number is 0"]


@pytest.mark.parametrize("state", [2, 3])
def test_an_earlier_state_after_a_silence_casts_doubt(state):
    table = Core()
    table.launch()
    table.drop()
    table.wait(10)
    table.hear(line(state), *result("7"))
    assert table.faults == ["doubtful-number"]


def test_a_second_opening_or_closing_says_how_to_give_its_count():
    table = Core()
    table.give("close")
    assert table.refuses("close") == "The table is closed already."
    assert '"bank closing AMOUNT"' in table.refuses("close", "48200")
    table.give("open")
    assert '"bank opening AMOUNT"' in table.refuses("open", "50000")
