"""Guards and actions for what the wheel's sensor says."""

from typing import Literal

from firmware_host.coup.play import (
    begin_coup,
    close_bets,
    decide,
    hold,
    hold_stall,
    in_flight,
    is_taken_back,
    start_fading,
    void,
)
from firmware_host.coup.result import SAME_BALL_SECONDS, close_over_result, darken, relight
from firmware_host.coup.step import Step
from firmware_host.coup.table import Ball
from firmware_host.rules.house import RouletteRules
from hardware.readings import Disputed, MovedOn, NoNumber, NoSpin, Number, SameSpin
from hardware.wheel.pockets import WHEELS, Pocket

SPIN_SECONDS = 90.0
ROLL_SECONDS = 45.0
"""For how long a ball may roll on after its coup has been ended."""
BACKLOG_SECONDS = 1.0
"""What is heard so soon after a stall happened during it."""
SIGN_SECONDS = 10.0
"""A sensor that shows that it is alive does so at least this often."""
MOST_MISSED = 20
"""A wheel that plays by itself all night must not fill the history with voids."""


def rules_of(step: Step) -> RouletteRules:
    assert step.rules.roulette
    return step.rules.roulette


def has_number(step: Step) -> bool:
    return step.play.pocket is not None


def awaits_number(step: Step) -> bool:
    return in_flight(step) and not has_number(step)


# The launch, and the closing of the bets


def closes_at_launch(step: Step) -> bool:
    rules = step.house.rules["roulette"].roulette
    return rules is not None and rules.close_bets == "launch"


def came_late(step: Step) -> bool:
    return step.since(step.table.thawed_at) < BACKLOG_SECONDS


def ball_counts(step: Step) -> bool:
    ball = step.table.ball
    return ball is None or ball.fate == "read" or step.since(ball.at) > ROLL_SECONDS


def launch_was_missed(step: Step) -> bool:
    """Whether to believe a slowing with no launch. From a repeating wheel, that is noise."""
    return not step.house.wheel_repeats and ball_counts(step)


def closed_by_sensor(step: Step) -> bool:
    return step.table.closed_by_sensor


def ball_runs_on(step: Step) -> bool:
    return closed_by_sensor(step) and in_flight(step)


def abandon(step: Step) -> None:
    """The wheel cannot be stopped, so a coup that is still waiting has to give way."""
    if in_flight(step):
        held = step.play.hold
        waiting = "it was confirmed" if step.play.number else "it had a number"
        void(step, f"A new spin began before {waiting}" + (f" ({held.detail})" if held else ""))


def launch(step: Step) -> None:
    abandon(step)
    begin_coup(step)
    step.change(deadline=step.now + SPIN_SECONDS, landed=None, unheard=0)


def launch_and_close(step: Step) -> None:
    launch(step)
    close_bets(step)


def launch_late(step: Step) -> None:
    launch(step)
    hold_stall(step)


def ignore_ball(step: Step) -> None:
    step.change(ball=Ball("ignored", step.now))


def forget_ball(step: Step) -> None:
    step.change(ball=None)


def close_on_sensor(step: Step) -> None:
    step.change(closed_by_sensor=True)


def note_stall(step: Step) -> None:
    step.change(thawed_at=step.now)


def hold_stalled_spin(step: Step) -> None:
    note_stall(step)
    hold_stall(step)


# The number


def _weigh(step: Step) -> Literal["old", "sure", "to-confirm", "doubtful"]:
    """Classify a number from the sensor. Each answer has one row in the sequence, in any order."""
    number = step.event_as(Number)
    if _is_accounted_for(step, number):
        return "old"
    # The sensor follows today's settings, and a coup those with which it began.
    on_wheel = number.pocket in WHEELS[rules_of(step).pockets]
    in_turn = step.table.phase == "no-more-bets" and in_flight(step) and not step.play.repeated
    in_turn = in_turn or _needs_no_closing(step, number)
    if number.doubt or not on_wheel or not in_turn:
        return "doubtful"
    return "to-confirm" if in_flight(step) and step.play.confirm else "sure"


def _needs_no_closing(step: Step, number: Number) -> bool:
    """With nothing staked, it does not matter whether the bets were open."""
    play = step.table.play
    is_plain = play is None or not (play.hold or play.number or play.confirm)
    return step.house.unattended and is_plain and number.pocket != step.table.landed


def _is_accounted_for(step: Step, number: Number) -> bool:
    ball = step.table.ball
    if ball is None:
        return False
    if ball.fate == "read":
        return number.pocket == ball.pocket and step.since(ball.at) < SAME_BALL_SECONDS
    if (number.thrown_after or 0) > ball.at:
        return False  # the wheel has been seen at rest since
    if step.since(ball.at) > ROLL_SECONDS and not number.doubt:
        return False  # only a sensor that was cut off, and so has doubts, is as late as that
    if step.table.phase == "no-more-bets":  # for the next ball, so another number may be its own
        return ball.fate == "ended" and ball.pocket in (None, number.pocket)
    return True


def is_old_ball(step: Step) -> bool:
    return _weigh(step) == "old"


def is_sure(step: Step) -> bool:
    return _weigh(step) == "sure"


def needs_confirming(step: Step) -> bool:
    return _weigh(step) == "to-confirm"


def is_doubtful(step: Step) -> bool:
    return _weigh(step) == "doubtful"


def check_old_ball(step: Step) -> None:
    """The sensor has caught up with a ball that is accounted for. Does it agree?"""
    ball, pocket = step.table.ball, step.event_as(Number).pocket
    assert ball
    if ball.fate == "read":
        return
    step.change(ball=Ball("read", step.now, pocket), unheard=0)
    if is_taken_back(step):
        _give_number(step, pocket)
    elif ball.fate == "ended":
        dispute_last(step)


def _give_number(step: Step, pocket: Pocket) -> None:
    # What the sensor contradicts must be typed twice afresh.
    step.change_play(pocket=pocket, typed=pocket if step.play.typed == pocket else None)


def _take(step: Step, pocket: Pocket) -> None:
    _give_number(step, pocket)
    step.change_play(repeated=None)
    step.change(ball=Ball("read", step.now, pocket), deadline=None, landed=None, unheard=0)


def take_number(step: Step) -> None:
    _take(step, step.event_as(Number).pocket)
    start_fading(step)


def decide_number(step: Step) -> None:
    begin_coup(step)
    take_number(step)
    decide(step)


def propose_number(step: Step) -> None:
    number = step.event_as(Number)
    propose(step, number.pocket, number.doubt)


def _make_way(step: Step) -> None:
    """Void a coup in flight that is about an earlier ball."""
    if in_flight(step) and (has_number(step) or is_taken_back(step)):
        abandon(step)


def propose(step: Step, pocket: Pocket, doubt: str | None) -> None:
    _make_way(step)
    doubt = doubt or _why_out_of_turn(step, pocket)
    begin_coup(step)
    if pocket in WHEELS[rules_of(step).pockets]:
        _take(step, pocket)
        hold(step, "doubtful-number", doubt)
    else:
        hold(step, "wrong-wheel", f"the wheel says {pocket}, which this coup cannot have")


def _why_out_of_turn(step: Step, pocket: Pocket) -> str:
    if not in_flight(step):
        return "no launch was seen for this number"
    if step.play.hold:
        return step.play.hold.detail
    if step.play.number:
        return f"{step.play.number} was typed before the wheel said {pocket}"
    return "no-more-bets was never shown"


# No number


def hold_unread(step: Step) -> None:
    reading = step.event_as(NoNumber)
    hold(step, reading.code, reading.detail)


def hold_overdue(step: Step) -> None:
    hold(step, "no-number", f"no number came within {SPIN_SECONDS:g} s")


def void_no_spin(step: Step) -> None:
    void(step, step.event_as(NoSpin).reason)


# What the wheel says of a number afterwards


def dispute_last(step: Step) -> None:
    assert isinstance(step.event, Number | Disputed | MovedOn)
    last, pocket = step.table.last, step.event.pocket
    if pocket and last and last.number not in (None, pocket):
        step.change(disputed=pocket, deadline=None)
        darken(step, "disputed")


def hold_disputed(step: Step) -> None:
    said = f"the wheel said {step.play.pocket}, and then {step.event_as(Disputed).pocket}"
    hold(step, "doubtful-number", said)


def vouches_for_result(step: Step) -> bool:
    last = step.table.last
    same = last is not None and last.number == step.event_as(SameSpin).pocket
    return same and not step.by_hand and not step.table.disputed


def keep_lit(step: Step) -> None:
    relight(step)
    keep_fresh(step)


def vouches_for_proposal(step: Step) -> bool:
    return step.play.pocket == step.event_as(SameSpin).pocket


def keep_fresh(step: Step) -> None:
    start_fading(step, at_least=SIGN_SECONDS)
    step.change(unheard=0)


# Spins that nobody heard


def _missed(step: Step) -> int:
    """How many of the wheel's results are on no record."""
    return step.event_as(MovedOn).spins - step.table.unheard


def missed_spins(step: Step) -> bool:
    return _missed(step) > 0


def missed_latest(step: Step) -> bool:
    """Whether the wheel's latest result is unrecorded.

    It is not if the croupier entered that number.
    """
    pocket, ball = step.event_as(MovedOn).pocket, step.table.ball
    entered = ball is not None and ball.fate == "ended" and ball.pocket == pocket
    return missed_spins(step) and pocket is not None and not entered


def _void_missed(step: Step, count: int) -> None:
    _make_way(step)
    many = f" (one of {count})" if count > 1 else ""
    for _ in range(min(count, MOST_MISSED)):
        begin_coup(step)
        void(step, f"The wheel played a spin that nobody heard{many}")
    step.change(landed=None, unheard=0)


def void_missed(step: Step) -> None:
    _void_missed(step, _missed(step))


def propose_latest(step: Step) -> None:
    pocket = step.event_as(MovedOn).pocket
    assert pocket
    _void_missed(step, _missed(step) - 1)
    propose(step, pocket, "the wheel gave this number while nobody was listening")


def spins_were_entered(step: Step) -> bool:
    return step.event_as(MovedOn).spins > 0


def check_entered(step: Step) -> None:
    """Each spin that the wheel played unheard was entered by hand. The latest can be checked."""
    if not in_flight(step):
        dispute_last(step)
        forget_ball(step)
    step.change(unheard=0)


def close_unlaunched(step: Step) -> None:
    close_over_result(step)
    step.change(landed=None, decided_at=None)
