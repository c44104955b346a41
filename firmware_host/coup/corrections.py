"""Putting a closed coup right, and with it the prison of the coups that followed."""

from itertools import pairwise

from msgspec.structs import replace

from firmware_host.coup.camera import keep_score
from firmware_host.coup.commands import Refused
from firmware_host.coup.record import Correction, Coup
from firmware_host.coup.step import Step

REACH = 200
"""How many coups a correction looks at. Only a run of zeros, ties and voids carries it far."""


def has_history(step: Step) -> bool:
    return step.table.last is not None


def voids_last(step: Step) -> bool:
    command = step.command
    return str(command.value).lower() == "void" and command.coup in (None, step.table.coups)


def correct(step: Step) -> None:
    command, table, history = step.command, step.table, step.found.history
    last = table.last.coup if table.last else 0
    number = command.coup or last
    if number > last or not history or history[0].coup != number:
        lost = " It is lost or damaged." * (number <= table.coups and not table.practice)
        closed = f" The closed coups are 1 to {last}." if last else ""
        raise Refused(f"There is no {'practice ' * table.practice}coup {number}.{lost or closed}")
    if number == table.taken_back:  # it would stay in flight, and lapse into a void coup
        raise Refused(f'Coup {number} has been taken back. "enter" its result, or "void" it.')
    note = Correction(coup=number, time=step.time, by=command.by, reason=command.reason)

    def revise(old: Coup, new: Coup) -> None:
        revised = step.house.rulebook(new.rules).judged(new.revising(old, note))
        step.closed.append(revised)
        if revised.coup == last:
            # A result that is lit anew is timed anew.
            step.change(last=revised, disputed=None, deadline=table.play and table.deadline)

    revise(history[0], _put_right(history[0], step))
    seen_late = table.seen if number == last and not (table.play or table.strays) else ()
    keep_score(step, replace(step.closed[0], seen=history[0].seen or seen_late), history[0])
    for old, later in pairwise(history):
        prison = step.closed[-1].prison
        if later.settled or old.prison == prison:
            return
        if later.coup != old.coup + 1:
            raise Refused(f"This would change the prison of coup {old.coup + 1}, which is damaged.")
        revise(later, replace(later, prison_before=prison))
    if step.closed[-1].coup != last:
        raise Refused(f"This would change the prison of more than {REACH} coups, which is too far.")
    if not table.settled:
        step.change(prison=step.closed[-1].prison)


def _put_right(coup: Coup, step: Step) -> Coup:
    value = step.value('a number, all the cards in the order drawn, or "void"')
    if value.lower() == "void":
        if coup.status == "void":
            raise Refused(f"Coup {coup.coup} is void already.")
        reason = step.command.reason or "Voided by a correction"
        sensed = coup.number if coup.source == "sensor" else coup.proposed
        return replace(coup, status="void", reason=reason, number=None, proposed=sensed)

    decided = replace(coup, status="decided", reason=None, unplaced=())
    decided = step.house.rulebook(coup.rules).with_result(decided, value)
    if coup.source == "sensor" and coup.number and decided.number:
        step.misread = coup.number, decided.number
    if decided == coup:
        raise Refused(f"Coup {coup.coup} stands so already ({coup.summary()}).")
    decided = replace(decided, source="manual")
    return _apart_from_prison(decided, step) if coup.wrong_game else decided


def _apart_from_prison(coup: Coup, step: Step) -> Coup:
    """The prison before and after such a coup is the other game's, which it must not touch."""
    if coup.prison_before or step.house.rulebook(coup.rules).judged(coup).prison:
        raise Refused(
            f"Coup {coup.coup} was played while the table was set for the other game, whose prison "
            "this would change. Leave it as it is, and settle its stakes by hand."
        )
    return replace(coup, settled=True)
