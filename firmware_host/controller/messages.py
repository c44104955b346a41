"""The controller's sentences: for the journal, and in answer to the croupier."""

from collections.abc import Iterator, Sequence

from firmware_host.coup.bank import COUNTS, FIGURE_NAMES, Given, amount_of, figure_kind
from firmware_host.coup.commands import COMMANDS, Command, FigureKind
from firmware_host.coup.record import Coup
from firmware_host.coup.step import Step
from firmware_host.coup.view import View
from firmware_host.journal.entries import timestamp
from firmware_host.rules.prison import Prison
from hardware.readings import Disputed, Drawn, MovedOn, NoNumber, NoSpin, Number, Reading, Typed

STALE = "The table has moved on since that was sent. Look again, and repeat it."

_EVENTS = {
    "launched": "The ball is launched",
    "slowing": "The ball slows",
    "not-slowing": "The ball had not slowed after all",
    "moved-on": "The wheel has played on unheard",
    "sensor-lost": "The sensor is lost",
    "same-spin": "The wheel shows the same spin",
    "timeout": "Time is up",
    "lapsed": "The entry has lapsed",
    "faded": "The proposal has grown old",
    "other-game": "The other game is being played",
    "idle": "Nobody is playing",
    "visitor": "A visitor has begun to play",
    "stalled": "The table has stood still",
    "then": "The configuration's game is due",
    "practice-over": "Practice is over",
    "restart": "The table has restarted",
    "error": "An internal error",
}


def describe(trigger: str, step: Step) -> str:
    if isinstance(command := step.event, Command):
        amends = command.amend and f"in place of entry {command.amend}"
        day = command.day and f"for {command.day}"
        words = trigger, command.coup, command.position, command.kind, command.value, day, amends
        return " ".join(str(word) for word in words if word is not None)
    reading = step.event_as(Reading) if step.event and trigger != "other-game" else None
    return of_reading(reading) or _EVENTS[trigger]


def of_reading(reading: Reading | None) -> str | None:
    """For a reading that says more than its trigger does."""
    match reading:
        case Number(pocket) | Disputed(pocket):
            return f"The wheel says {pocket}"
        case NoNumber(detail=text) | NoSpin(reason=text):
            return text
        case MovedOn(None, 0):
            return "The last ball is no longer shown"
        case Typed(digits):
            return f"{digits} is typed on the keypad"
        case Drawn(card):
            return f"Card {card or 'unread'}"
    return None


def prison_orders(coup: Coup) -> list[str]:
    """What the croupier must do at the prison line."""
    orders = {"Release": coup.released, "Take": coup.taken}
    return [f"{verb} the prison on {', '.join(on)}." for verb, on in orders.items() if on]


def changes(step: Step) -> list[str]:
    """What a correction changes."""
    old, new = step.found.history[0], step.closed[0]
    cards = " with other cards" * (old.result() == new.result())
    said = [f"{new.name()} was {old.result()}, now {new.result()}{cards}: {new.call}."]
    for old, new in zip(step.found.history, step.closed, strict=False):
        said += _prison_changes(old, new)
    if new.coup == step.table.coups and old.prison != new.prison and not step.table.settled:
        said.append(f"Now in prison: {prison_text(new.prison) or 'nothing'}.")
    return said


def _prison_changes(old: Coup, new: Coup) -> Iterator[str]:
    for verb, was, now in ("taken", old.taken, new.taken), ("released", old.released, new.released):
        undone = [chance for chance in was if chance not in now]
        findings = {
            "were never in prison": [each for each in undone if each not in new.prison_before],
            f"should not have been {verb}": [each for each in undone if each in new.prison_before],
        }
        stakes = f"The stakes {verb} from prison at coup {new.coup}"
        for finding, on in findings.items():
            if on:
                yield f"{stakes} {finding} ({', '.join(on)})."
        if on := [chance for chance in now if chance not in was]:
            yield f"At coup {new.coup}, the stakes in prison are {verb} ({', '.join(on)})."


def prison_text(prison: Prison) -> str:
    return ", ".join(f"{chance} {level}" for chance, level in prison.items())


def _figure(step: Step, kind: FigureKind, entry: int) -> str:
    given, amount = step.found.given or Given(), amount_of(step.command)
    day = f" for {given.day}" if given.day and not given.in_break else ""
    said = f"Entry {entry} records the {FIGURE_NAMES[kind]}{day}: {amount:,}."
    if given.amount is not None:
        said += f" Entry {given.entry} gave it as {given.amount:,}."
        if not (amount or step.command.empty):
            said += " It is cancelled."
            said += " If the bank really held nothing, give it as empty." * (kind in COUNTS)
    if given.in_break:
        said += " It belongs to the break. A slip from an earlier sitting needs its day named."
    return said


def clock_in_doubt(local: float) -> str:
    """`local` is Unix time with the zone's offset added."""
    reads = timestamp(local)[:16].replace("T", " ")
    return f'Nothing vouches for the clock, which says {reads}. Give the time with "tapis clock".'


def outcome(view: View, step: Step | None, entry: int) -> str:
    """What the command that is journalled in `entry` has done, and where it has left the table."""
    closed, table, said = step.closed if step else [], view.table, []
    name = step.command.command if step else None
    if step and step.command.value is not None and (kind := figure_kind(step.command)):
        said.append(_figure(step, kind, entry))
    if name == "croupier" or (name == "open" and table.croupier):
        said.append(f"{table.croupier or 'Nobody'} is on duty.")
    if step and name == "clock":
        said.append(f"Entry {step.command.amend or entry} is now dated {step.command.value}.")
    if step and name == "vouch":
        said.append(f"Entry {entry} records that no figure is missing at {step.command.value}.")
    if name and COMMANDS[name].clerical:
        return " ".join(said)
    if step and step.found.history:
        said += changes(step)
    else:
        for coup in closed:
            said += f"{coup.name()}. {coup.summary()}.", *prison_orders(coup)
    if name == "take-back":
        said.append(f"Coup {table.coups} is taken back.")
    if name == "practice":
        said.append("Practice is on: no coup counts." if table.practice else "Practice is off.")
    now = f"Now {view.phase}"
    said.append(f"{now}: {view.call()}." if view.call() and not closed else f"{now}.")
    if (shoe := view.game.shoe(table)) and shoe.to_burn:
        said.append(f"Cards to burn: {shoe.to_burn}.")
    said += [f"{fault.code}: {fault.detail}." for fault in view.coup_faults()]
    return " ".join(said)


def refusal(command: Command, view: View, fitting: Sequence[str]) -> str:
    already, count = ("closed", "closing") if view.phase == "closed" else ("open", "opening")
    if (command.command, already) in (("open", "open"), ("close", "closed")):
        late = "" if command.value is None else f' For a late count, give "bank {count} AMOUNT".'
        return f"The table is {already} already.{late}"
    because = "".join(f" ({fault.code}: {fault.detail})" for fault in view.coup_faults())
    if view.awaits_disk:
        because = " (the result is not yet recorded)"
    choices = f"What fits: {', '.join(fitting)}." if fitting else "Try again in a moment."
    return (
        f'"{command.command}" does not fit {view.table.game} in the {view.phase} phase{because}. '
        + choices
    )


def not_recorded(error: str) -> str:
    return (
        f"Taken, but not yet recorded: {error}. "
        "No result is lit until the disk is back, and then it is recorded by itself."
    )


def withdrawn(error: str) -> str:
    return f"The figure does not count, since {error}. Give it again once the disk is back."
