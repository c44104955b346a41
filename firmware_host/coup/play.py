"""The life of a coup in any game: how it begins, is held, and closes as a result or a void."""

from msgspec.structs import replace

from firmware_host.coup.camera import keep_score, split_seen
from firmware_host.coup.commands import Command, Refused
from firmware_host.coup.faults import Fault
from firmware_host.coup.record import Correction, Coup
from firmware_host.coup.step import Step
from firmware_host.coup.table import House, Play, Table
from firmware_host.rules.house import DEVICES, Game

TAKEN_BACK = "Taken back by the croupier"


def in_flight(step: Step) -> bool:
    return step.table.play is not None


def no_coup(step: Step) -> bool:
    return step.table.play is None


def is_taken_back(step: Step) -> bool:
    return in_flight(step) and step.play.corrects is not None


def says_coup_was_played(step: Step) -> bool:
    """A void says so by its reason, or by the keypad's long press."""
    return bool(step.command.reason) or step.origin == "keypad"


def was_unseen(step: Step) -> bool:
    """With no sensor, only the croupier can say that there was a coup to void."""
    return step.by_hand and says_coup_was_played(step)


def begin_coup(step: Step) -> None:
    if in_flight(step):
        return
    end_dispute(step)
    table = step.table
    play = Play(
        rules=step.rules,
        confirm=step.house.confirms[table.game] or table.confirm_next or bool(table.own_game),
        wheel=step.house.wheel if step.house.rulebook(step.rules).pockets else None,
        croupier=table.croupier,
    )
    step.change(play=play, ball=None, seen=(), confirm_next=False)
    step.change(deadline=None, fades_at=None, decided_at=None)


def drop_coup(step: Step) -> None:
    """There turns out to have been no coup, so nothing is recorded."""
    if is_taken_back(step):
        void(step, TAKEN_BACK)
    else:
        step.change(seen=())
        _leave_play(step)


def close_bets(step: Step) -> None:
    step.change(closed_by_sensor=False)


def start_fading(step: Step, at_least: float = 0) -> None:
    seconds = step.house.lit_seconds
    step.change(fades_at=step.now + max(seconds, at_least) if seconds else None)


def hold(step: Step, code: str, detail: str) -> None:
    step.change_play(hold=Fault(code, detail))
    step.change(deadline=None)


def hold_restart(step: Step) -> None:
    hold(step, "interrupted", f"the table restarted in the {step.table.phase} phase")


def hold_stall(step: Step) -> None:
    hold(step, "interrupted", "the table stood still during the coup, so the bets closed late")


def hold_old_proposal(step: Step) -> None:
    hold(step, "old-proposal", "play may have moved on since this was proposed")


def hold_error(step: Step) -> None:
    step.change_play(confirm=True)  # a reading may have been lost
    if not step.play.hold:
        hold(step, "internal", "an error stopped the coup")


def decide(step: Step) -> None:
    corrects = step.play.corrects
    if step.table.own_game:
        _keep_other_game(step)
    _close(step, None)
    assert step.table.last
    step.change(landed=step.table.last.number)
    if not corrects:  # or else each taking back would give two minutes more
        step.change(decided_at=step.now)
    start_fading(step)


def void(step: Step, reason: str, call: str = "") -> None:
    _close(step, reason, call)
    step.change(tags={}, decided_at=None)


def void_by_hand(step: Step) -> None:
    if no_coup(step):
        begin_coup(step)
        step.change_play(manual=True)
    who = "on the keypad" if step.origin == "keypad" else "by the croupier"
    held = step.play.hold
    void(step, step.command.reason or f"Voided {who}" + (f" ({held.detail})" if held else ""))


def end_dispute(step: Step) -> None:
    """The wheel's number did not stand, but it may be another ball's, so it goes on record."""
    number, last = step.table.disputed, step.table.last
    if number and last:
        step.change(seen=tuple(seen for seen in step.table.seen if seen.read == number))
        step.change(play=Play(rules=last.rules, confirm=True, wheel=last.wheel, pocket=number))
        void(step, f"The wheel said {number} after coup {last.coup}, which stands as {last.number}")
        step.change(disputed=None)


def usual_game(table: Table, house: House, device: str) -> Game | None:
    """The game that is played with this device, if only one can be meant."""
    choices = [game for game in house.games if DEVICES[game] == device]
    known = (table.former_game, house.game, *(choices if len(choices) == 1 else ()))
    return next((game for game in known if game in choices), None)


def _keep_other_game(step: Step) -> None:
    table = step.table
    if table.prison:
        raise Refused(f'Stakes are in prison from {table.own_game}. Give "game" first.')
    if not usual_game(table, step.house, table.device):
        raise Refused('The card games differ on couleur. Give "game" first, to say which this is.')
    step.change(former_game=table.own_game, own_game=None, settled=True)


def record(
    table: Table,
    house: House,
    play: Play,
    time: str,
    *,
    void_reason: str | None = None,
    by: str | None = None,
    call: str = "",
) -> Coup:
    """The coup as it would be written down now: decided, unless there is a reason to void it."""
    before = table.last if play.corrects else None
    blank = Coup(
        coup=play.corrects or table.coups + 1,
        game=play.rules.game,
        status="decided" if void_reason is None else "void",
        source="manual" if play.manual or play.typed or play.repeated else "sensor",
        winners=(),
        call=call,
        prison={},
        time=before.time if before else time,
        reason=void_reason,
        by=by,
        prison_before=before.prison_before if before else table.prison,
        settled=before.settled if before else table.settled,
        rules=play.rules,
        revision=1,
        croupier=play.croupier or table.croupier,
        practice=table.practice,
        seen=table.seen,
        unattended=house.unattended,
        wrong_game=void_reason is not None and table.own_game is not None,
    )
    game = house.rulebook(play.rules)
    return game.judged(game.with_play(blank, play, table))


def _close(step: Step, void_reason: str | None, call: str = "") -> None:
    table, play = step.table, step.play
    by = step.event.by if isinstance(step.event, Command) else None
    coup = record(table, step.house, play, step.time, void_reason=void_reason, by=by, call=call)
    used = len((*(coup.noir or ()), *(coup.rouge or ()), *coup.unplaced))
    seen, of_strays = split_seen(table.seen, play.cards[used:])
    coup = replace(coup, seen=seen)
    keep_score(step, coup, table.last if play.corrects else None)
    if play.corrects:
        _replace_last(step, coup)
    else:
        step.closed.append(coup)
        step.change(last=coup, prison=coup.prison, settled=False)
    step.change(shoe=table.shoe.without(play.cards[:used]), strays=play.cards[used:])
    step.change(restored=False, unlit=None, swept=False, seen=of_strays, sighted_at=None)
    _leave_play(step)


def _replace_last(step: Step, coup: Coup) -> None:
    """A coup that was taken back is recorded as a correction, unless it is as it was."""
    old = step.table.last
    assert old
    is_same = (coup.number, coup.noir, coup.rouge) == (old.number, old.noir, old.rouge)
    if is_same and not coup.reason:
        return
    note = Correction(coup=old.coup, time=step.time, by=coup.by or coup.croupier, reason=TAKEN_BACK)
    coup = coup.revising(old, note)
    step.closed.append(coup)
    step.change(last=coup, prison=step.table.prison if step.table.settled else coup.prison)


def _leave_play(step: Step) -> None:
    step.change(play=None, deadline=None, lapses_at=None, fades_at=None)
