"""Guards and actions of roulette."""

from msgspec.structs import replace

from firmware_host.coup.moves import begin_coup, decide, hold, in_flight, void
from firmware_host.coup.step import Step
from firmware_host.games.notation import parse_pocket
from firmware_host.games.rules import RouletteRules
from hardware.readings import Disputed, MovedOn, NoNumber, NoSpin, Number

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
    return not ball_counts(step)


def ball_of_last_coup(step: Step) -> bool:
    return step.table.spent_on == step.table.coups


def repeats_last_coup(step: Step) -> bool:
    """Once the bets have closed again, any other number may be the next ball's."""
    last = step.table.last
    same = last is not None and last.number in (None, step.heard(Number).pocket)
    return same and ball_of_last_coup(step)


def closed_by_sensor(step: Step) -> bool:
    return step.table.closed_by_sensor


def beyond_doubt(step: Step) -> bool:
    return in_flight(step) and step.heard(Number).doubt is None


def has_number(step: Step) -> bool:
    return step.play.pocket is not None


def awaits_number(step: Step) -> bool:
    return in_flight(step) and not has_number(step)


def result_is_stale(step: Step) -> bool:
    """A number entered by hand while the wheel was unheard may well be its latest."""
    last = step.table.last
    return not (last and last.source == "manual" and last.number == step.heard(MovedOn).pocket)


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


def spend_ball(step: Step) -> None:
    step.change(spent_on=step.table.coups)


def ignore_ball(step: Step) -> None:
    step.change(spent_on=0)


def forget_ball(step: Step) -> None:
    step.change(spent_on=None)


def close_on_sensor(step: Step) -> None:
    step.change(closed_by_sensor=True)


def take_number(step: Step) -> None:
    step.change_play(pocket=step.heard(Number).pocket)
    step.change(deadline=None)


def propose_number(step: Step) -> None:
    number = step.heard(Number)
    if in_flight(step) and has_number(step):
        _abandon(step)
    if not in_flight(step):
        doubt = "no launch was seen for this number"
    elif step.play.hold:
        doubt = step.play.hold.detail
    else:
        doubt = "no-more-bets was never shown"
    begin_coup(step)
    take_number(step)
    hold(step, "doubtful-number", number.doubt or doubt)


def enter_number(step: Step) -> None:
    pocket = parse_pocket(step.value("a number"), _rules(step).pockets)
    begin_coup(step)
    sensed = step.play.pocket
    step.change_play(pocket=pocket, manual=True)
    decide(step)
    if sensed is None:
        spend_ball(step)  # the sensor may yet speak of this ball
    elif sensed != pocket:
        step.closed[-1] = replace(step.closed[-1], proposed=sensed)
        step.change(last=step.closed[-1])


def check_last_number(step: Step) -> None:
    assert isinstance(step.event, Number | Disputed)
    last = step.table.last
    if last and last.number not in (None, step.event.pocket):
        step.change(disputed=step.event.pocket, deadline=None)


def hold_disputed(step: Step) -> None:
    said = f"the wheel said {step.play.pocket}, and then {step.heard(Disputed).pocket}"
    hold(step, "doubtful-number", said)


def hold_unread(step: Step) -> None:
    reading = step.heard(NoNumber)
    hold(step, reading.code, reading.detail)


def hold_overdue(step: Step) -> None:
    hold(step, "no-number", f"no number came within {SPIN_SECONDS:g} s")


def void_no_spin(step: Step) -> None:
    no_spin = step.heard(NoSpin)
    step.change_play(pocket=no_spin.pocket)
    void(step, no_spin.reason)
