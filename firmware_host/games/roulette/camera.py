"""The rows of a wheel that a camera watches. It sees no launch, and a person vouches for it."""

from msgspec.structs import replace

from firmware_host.coup.camera import (
    has_camera,
    keep_score,
    key_would_confirm_camera,
    refuse_key,
    score_faults,
)
from firmware_host.coup.play import (
    begin_coup,
    decide,
    hold,
    in_flight,
    is_taken_back,
    no_coup,
    says_coup_was_played,
)
from firmware_host.coup.record import Seen
from firmware_host.coup.result import ENTRY_SECONDS, SAME_BALL_SECONDS, move_on, relight
from firmware_host.coup.sequence import ANY, OPEN, STAY, WAITING, sequence
from firmware_host.coup.step import Step
from firmware_host.games.roulette.by_hand import (
    decide_typed,
    is_same_ball,
    propose_typed,
    typed_again,
    typed_pocket,
    void_spin,
)
from firmware_host.games.roulette.sensor import (
    ROLL_SECONDS,
    abandon,
    awaits_number,
    check_old_ball,
    closes_at_launch,
    has_number,
    keep_fresh,
    launch,
    launch_and_close,
    propose,
    rules_of,
    take_number,
    vouches_for_proposal,
)
from hardware.readings import NoNumber, Number
from hardware.wheel.pockets import WHEELS


def _seen(step: Step) -> Seen:
    assert isinstance(step.event, Number | NoNumber)
    return Seen(step.event.pocket if isinstance(step.event, Number) else None, step.event.picture)


def _is_trusted(step: Step) -> bool:
    is_sound = not (step.by_hand or score_faults(step.table, step.house, "wheel"))
    return has_camera(step) and is_sound


def _fits_wheel(step: Step) -> bool:
    return _seen(step).read in WHEELS[rules_of(step).pockets]


def _is_sure(step: Step) -> bool:
    return _is_trusted(step) and _fits_wheel(step) and not step.event_as(Number).doubt


def _note_number(step: Step) -> None:
    step.change(seen=(_seen(step),), sighted_at=step.now)


# The camera speaks of a ball that is accounted for


def sees_old_ball(step: Step) -> bool:
    ball, table, read = step.table.ball, step.table, _seen(step).read
    if not ball or not has_camera(step):
        return False
    if read and read == ball.pocket:
        is_still_there = ball.fate == "ended" and table.landed == read
        # The camera names a ball once, so after a person closes the bets again it is the next.
        is_next = (
            ball.fate == "read" and table.phase == "no-more-bets" and not step.house.unattended
        )
        return is_still_there or (step.since(ball.at) < SAME_BALL_SECONDS and not is_next)
    # Once the bets have closed again, it is the next ball's.
    is_late = step.since(ball.at) < (SAME_BALL_SECONDS if ball.pocket else ROLL_SECONDS)
    return ball.fate != "read" and is_late and table.phase != "no-more-bets"


def note_late(step: Step) -> None:
    """The coup is closed, so the picture goes into an entry of its own."""
    ball, last, seen = step.table.ball, step.table.last, _seen(step)
    if ball and ball.fate == "ended" and last and not (last.seen or step.table.seen):
        step.seen_late = seen
        step.change(seen=(seen,))
        keep_score(step, replace(last, seen=(seen,)))
    if seen.read:
        check_old_ball(step)


# The camera gives a number


def _meets_typed(step: Step) -> bool:
    return awaits_number(step) and step.play.typed is not None and not is_taken_back(step)


def sees_what_was_typed(step: Step) -> bool:
    return _is_sure(step) and _meets_typed(step) and step.play.typed == _seen(step).read


def sees_another_number(step: Step) -> bool:
    differs = step.play.typed != _seen(step).read
    return has_camera(step) and _fits_wheel(step) and _meets_typed(step) and differs


def sees_in_turn(step: Step) -> bool:
    return _is_sure(step) and no_coup(step)


def propose_seen(step: Step) -> None:
    begin_coup(step)
    take_number(step)
    _note_number(step)


def decide_agreed(step: Step) -> None:
    propose_seen(step)
    decide_typed(step)


def contradict_typed(step: Step) -> None:
    typed = step.play.typed
    propose_seen(step)
    step.change_play(typed=typed)  # typed once more, it stands
    _hold_difference(step)


def _hold_difference(step: Step) -> None:
    said = f"{step.play.typed} was typed, and the camera read {step.play.pocket}"
    hold(step, "camera-differs", said)


def hold_seen(step: Step) -> None:
    number = step.event_as(Number)
    if not _is_trusted(step):
        doubt = "the camera is at fault"
    elif no_coup(step):
        doubt = "the bets were not closed for this ball"
    else:
        doubt = "the camera read this ball while the coup was waiting"
    propose(step, number.pocket, number.doubt or doubt)
    _note_number(step)


# The camera is unsure, or still sees the ball


def note_unsure(step: Step) -> None:
    begin_coup(step)
    step.change(seen=step.table.seen or (_seen(step),), sighted_at=None)


def hold_unsure(step: Step) -> None:
    note_unsure(step)
    reading = step.event_as(NoNumber)
    hold(step, reading.code, reading.detail)


def sees_same_ball(step: Step) -> bool:
    return has_camera(step) and vouches_for_proposal(step)


def keep_sighted(step: Step) -> None:
    keep_fresh(step)
    step.change(sighted_at=step.now)


# The croupier types, or calls the spin off


def repeats_result(step: Step) -> bool:
    """She cannot know that once was enough, so the second entry is no slip."""
    return has_camera(step) and is_same_ball(step)


def camera_agrees(step: Step) -> bool:
    is_fresh = step.since(step.table.sighted_at) < ENTRY_SECONDS
    return _is_trusted(step) and is_fresh and step.play.pocket == typed_pocket(step)


def camera_differs(step: Step) -> bool:
    if not (has_camera(step) and has_number(step)) or is_taken_back(step):
        return False
    return step.play.pocket != typed_pocket(step) and not typed_again(step)


def decide_typed_once(step: Step) -> None:
    propose_typed(step)
    decide_typed(step)


def contradict_camera(step: Step) -> None:
    propose_typed(step)
    _hold_difference(step)


def voids_unseen_spin(step: Step) -> bool:
    """The camera saw no launch, so only the croupier can say that there was a coup."""
    return has_camera(step) and says_coup_was_played(step) and no_coup(step)


# With no croupier


def sees_for_visitor(step: Step) -> bool:
    """The last number needs its pocket to have been seen empty, or it may be the same ball."""
    is_new = _seen(step).read != step.table.landed
    return step.house.unattended and _is_sure(step) and is_new and not step.table.own_game


def decide_seen(step: Step) -> None:
    if in_flight(step) and (step.play.hold or step.play.number):
        abandon(step)
    propose_seen(step)
    decide(step)


def visitor_lifts_ball(step: Step) -> bool:
    return step.house.unattended and has_camera(step)


def lifts_and_closes(step: Step) -> bool:
    return visitor_lifts_ball(step) and closes_at_launch(step)


ANY_WORD = "number no-number"
UNREAD = "spinning no-more-bets confirming"

# fmt: off
CAMERA_ROWS = sequence(
    (ANY_WORD, ANY,            STAY,           sees_old_ball,            note_late),
    # on          from            to              if                        do
    ("number",    OPEN,           "result",       sees_for_visitor,         decide_seen),
    ("number",    WAITING,        "result",       sees_what_was_typed,      decide_agreed),
    ("number",    WAITING,        "held",         sees_another_number,      contradict_typed),
    ("number",    "no-more-bets", "confirming",   sees_in_turn,             propose_seen),
    ("number",    OPEN,           "held",         has_camera,               hold_seen),
    ("no-number", UNREAD,         "held",         has_camera,               hold_unsure),
    ("no-number", "held",         STAY,           has_camera,               note_unsure),
    ("no-number", "result",       STAY,           has_camera,               move_on),
    ("same-spin", WAITING,        STAY,           sees_same_ball,           keep_sighted),
    ("moved-on",  OPEN,           "no-more-bets", lifts_and_closes,         launch_and_close),
    ("moved-on",  OPEN,           "spinning",     visitor_lifts_ball,       launch),
    ("typed",     "result",       STAY,           repeats_result,           relight),
    ("typed",     WAITING,        "result",       camera_agrees,            decide_typed_once),
    ("typed",     WAITING,        "held",         camera_differs,           contradict_camera),
    ("confirm",   WAITING,        STAY,           key_would_confirm_camera, refuse_key),
    ("void",      "no-more-bets", "betting",      voids_unseen_spin,        void_spin),
)
# fmt: on
