"""A coup of roulette: its guards and actions, and at the foot, its sequence."""

from msgspec.structs import replace

from firmware_host.coup.common import (
    TABLE_COMMANDS,
    begin_coup,
    close_bets,
    decide,
    hold,
    hold_error,
    hold_restart,
    in_flight,
    is_restored,
    no_coup,
    put_out,
    relight,
    time_result,
    void,
    void_by_hand,
    was_unseen,
)
from firmware_host.coup.sequence import BETWEEN, STAY, sequence
from firmware_host.coup.step import Step
from firmware_host.games.notation import parse_pocket
from firmware_host.games.rules import RouletteRules
from hardware.readings import Disputed, MovedOn, NoNumber, NoSpin, Number, SameSpin, Typed
from hardware.wheel.pockets import WHEELS, Pocket

SPIN_SECONDS = 90.0


def _rules(step: Step) -> RouletteRules:
    assert step.rules.roulette
    return step.rules.roulette


def closes_at_launch(step: Step) -> bool:
    rules = step.house.rules["roulette"].roulette
    return rules is not None and rules.close_bets == "launch"


def ball_counts(step: Step) -> bool:
    return step.table.spent_on is None


def ball_is_spent(step: Step) -> bool:
    """A number is another ball's if the wheel has been seen at rest since."""
    thrown_after = step.event_as(Number).thrown_after or 0
    return not ball_counts(step) and thrown_after <= step.table.spent_at


def last_coups_ball(step: Step) -> bool:
    return ball_is_spent(step) and step.table.spent_on == step.table.coups


def repeats_last(step: Step) -> bool:
    """Once the bets have closed again, any other number may be the next ball's."""
    last = step.table.last
    same = last is not None and last.number in (None, step.event_as(Number).pocket)
    return same and last_coups_ball(step)


def closed_by_sensor(step: Step) -> bool:
    return step.table.closed_by_sensor


def ball_runs_on(step: Step) -> bool:
    return closed_by_sensor(step) and in_flight(step)


def _is_on_wheel(step: Step) -> bool:
    """The sensor follows today's settings, and a coup those with which it began."""
    return step.event_as(Number).pocket in WHEELS[_rules(step).pockets]


def beyond_doubt(step: Step) -> bool:
    return in_flight(step) and step.event_as(Number).doubt is None and _is_on_wheel(step)


def needs_confirming(step: Step) -> bool:
    return beyond_doubt(step) and step.play.confirm


def is_last_number(step: Step) -> bool:
    last = step.table.last
    return last is not None and last.number == step.event_as(SameSpin).pocket


def has_number(step: Step) -> bool:
    return step.play.pocket is not None


def _typed(step: Step) -> Pocket:
    return parse_pocket(step.event_as(Typed).digits, _rules(step).pockets)


def was_typed(step: Step) -> bool:
    return step.play.typed is not None


def typed_again(step: Step) -> bool:
    return step.play.typed == _typed(step)


def awaits_number(step: Step) -> bool:
    return in_flight(step) and not has_number(step)


def result_is_old(step: Step) -> bool:
    """A number entered by hand while the wheel was unheard may well be its latest."""
    last = step.table.last
    return not (last and last.source == "manual" and last.number == step.event_as(MovedOn).pocket)


def _abandon(step: Step) -> None:
    """The wheel cannot be stopped, so a coup that is still waiting has to give way."""
    if in_flight(step):
        held = step.play.hold
        waiting = "it was confirmed" if has_number(step) else "it had a number"
        void(step, f"A new spin began before {waiting}" + (f" ({held.detail})" if held else ""))


def launch(step: Step) -> None:
    _abandon(step)
    begin_coup(step)
    step.change(deadline=step.now + SPIN_SECONDS)


def launch_and_close(step: Step) -> None:
    launch(step)
    close_bets(step)


def void_spin(step: Step) -> None:
    void_by_hand(step)
    spend_ball(step)


def spend_ball(step: Step) -> None:
    step.change(spent_on=step.table.coups, spent_at=step.now)


def ignore_ball(step: Step) -> None:
    step.change(spent_on=0, spent_at=step.now)


def forget_ball(step: Step) -> None:
    step.change(spent_on=None)


def close_on_sensor(step: Step) -> None:
    step.change(closed_by_sensor=True)


def take_number(step: Step) -> None:
    pocket = step.event_as(Number).pocket
    # What the sensor contradicts must be typed twice afresh.
    step.change_play(pocket=pocket, typed=pocket if step.play.typed == pocket else None)
    step.change(deadline=None)


def decide_number(step: Step) -> None:
    take_number(step)
    decide(step)


def propose_number(step: Step) -> None:
    number = step.event_as(Number)
    if in_flight(step) and has_number(step):
        _abandon(step)
    if not in_flight(step):
        doubt = "no launch was seen for this number"
    elif step.play.hold:
        doubt = step.play.hold.detail
    elif step.play.typed:
        doubt = f"{step.play.typed} was typed before the wheel said {number.pocket}"
    else:
        doubt = "no-more-bets was never shown"
    begin_coup(step)
    if _is_on_wheel(step):
        take_number(step)
        hold(step, "doubtful-number", number.doubt or doubt)
    else:
        hold(step, "wrong-wheel", f"the wheel says {number.pocket}, which this coup cannot have")


def propose_typed(step: Step) -> None:
    begin_coup(step)
    step.change_play(typed=_typed(step), manual=True)
    step.change(deadline=None)


def decide_typed(step: Step) -> None:
    assert step.play.typed
    _decide_by_hand(step, step.play.typed)


def enter_number(step: Step) -> None:
    _decide_by_hand(step, parse_pocket(step.value("a number"), _rules(step).pockets))


def _decide_by_hand(step: Step, pocket: Pocket) -> None:
    begin_coup(step)
    sensed = step.play.pocket
    step.change_play(pocket=pocket, typed=None, manual=True)
    decide(step)
    if sensed is None:
        spend_ball(step)  # the sensor may yet speak of this ball
    elif sensed != pocket:
        step.misread = sensed, pocket
        step.closed[-1] = replace(step.closed[-1], proposed=sensed)
        step.change(last=step.closed[-1])


def check_last(step: Step) -> None:
    assert isinstance(step.event, Number | Disputed)
    last = step.table.last
    if last and last.number not in (None, step.event.pocket):
        step.change(disputed=step.event.pocket, deadline=None)


def check_last_ball(step: Step) -> None:
    forget_ball(step)
    check_last(step)


def mark_live(step: Step) -> None:
    step.change(restored=False)


def hold_disputed(step: Step) -> None:
    said = f"the wheel said {step.play.pocket}, and then {step.event_as(Disputed).pocket}"
    hold(step, "doubtful-number", said)


def hold_unread(step: Step) -> None:
    reading = step.event_as(NoNumber)
    hold(step, reading.code, reading.detail)


def hold_overdue(step: Step) -> None:
    hold(step, "no-number", f"no number came within {SPIN_SECONDS:g} s")


def void_no_spin(step: Step) -> None:
    no_spin = step.event_as(NoSpin)
    step.change_play(pocket=no_spin.pocket)
    void(step, no_spin.reason)


OPEN = "betting spinning no-more-bets confirming result held"
ROLLING = "spinning no-more-bets"
IN_PLAY = "spinning no-more-bets confirming held"
BETS_CLOSED = "no-more-bets confirming held"

# fmt: off
SEQUENCE = sequence(
    # on             from                to              if                do
    ("launched",     "closed",           STAY,           None,             ignore_ball),
    ("launched",     OPEN,               "no-more-bets", closes_at_launch, launch_and_close),
    ("launched",     "no-more-bets",     STAY,           no_coup,          launch),
    ("launched",     OPEN,               "spinning",     None,             launch),
    ("slowing",      "betting spinning", "no-more-bets", ball_counts,      close_on_sensor),
    ("not-slowing",  "no-more-bets",     "spinning",     ball_runs_on,     None),
    ("not-slowing",  "no-more-bets",     "betting",      closed_by_sensor, None),
    ("sensor-lost",  "spinning",         "no-more-bets", None,             close_bets),
    ("no-more-bets", "betting spinning", "no-more-bets", None,             close_bets),
    ("no-more-bets", "no-more-bets",     STAY,           None,             close_bets),
    ("void",         "no-more-bets",     "betting",      was_unseen,       void_spin),
    ("next void",    "no-more-bets",     "betting",      no_coup,          None),
    ("number",       "betting result",   STAY,           last_coups_ball,  check_last_ball),
    ("number",       "closed betting",   STAY,           ball_is_spent,    forget_ball),
    ("number",       "result",           STAY,           ball_is_spent,    forget_ball),
    ("number",       "no-more-bets",     STAY,           repeats_last,     forget_ball),
    ("number",       "no-more-bets",     "confirming",   needs_confirming, take_number),
    ("number",       "no-more-bets",     "result",       beyond_doubt,     decide_number),
    ("number",       OPEN,               "held",         None,             propose_number),
    ("no-number",    ROLLING,            "held",         in_flight,        hold_unread),
    ("timeout",      ROLLING,            "held",         None,             hold_overdue),
    ("no-spin",      IN_PLAY,            "betting",      awaits_number,    void_no_spin),
    ("no-spin",      BETWEEN,            STAY,           None,             forget_ball),
    ("disputed",     "confirming held",  "held",         has_number,       hold_disputed),
    ("disputed",     "betting result",   STAY,           None,             check_last),
    ("typed",        "no-more-bets",     "confirming",   None,             propose_typed),
    ("typed",        "confirming held",  "result",       typed_again,      decide_typed),
    ("typed",        "confirming held",  STAY,           None,             propose_typed),
    ("confirm",      "confirming held",  "result",       was_typed,        decide_typed),
    ("confirm",      "confirming held",  "result",       has_number,       decide),
    ("enter",        BETS_CLOSED,        "result",       None,             enter_number),
    ("void",         IN_PLAY,            "betting",      awaits_number,    void_spin),
    ("void",         "confirming held",  "betting",      None,             void_by_hand),
    ("lit",          "result",           STAY,           None,             time_result),
    ("next timeout", "result",           "betting",      None,             put_out),
    ("moved-on",     "result",           "betting",      result_is_old,    put_out),
    ("same-spin",    "result",           STAY,           is_last_number,   mark_live),
    ("confirm",      "result",           STAY,           is_restored,      relight),
    ("restart",      ROLLING,            "held",         in_flight,        hold_restart),
    ("restart",      "confirming",       "held",         None,             hold_restart),
    ("error",        IN_PLAY,            "held",         in_flight,        hold_error),
) + TABLE_COMMANDS
# fmt: on
