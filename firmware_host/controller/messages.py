"""The controller's sentences: for the journal, and in answer to the croupier."""

from collections.abc import Sequence

from firmware_host.coup.commands import Command
from firmware_host.coup.record import Coup
from firmware_host.coup.step import Step
from firmware_host.coup.view import View
from hardware.readings import Disputed, Drawn, NoNumber, NoSpin, Number

STALE = "The table has moved on since that was sent. Look again, and repeat it."

_EVENTS = {
    "launched": "The ball is launched",
    "slowing": "The ball slows",
    "not-slowing": "The ball had not slowed after all",
    "moved-on": "The wheel has played on unheard",
    "sensor-lost": "The sensor is lost",
    "timeout": "Time is up",
    "restart": "The table has restarted in mid-coup",
    "error": "An internal error",
}


def describe(trigger: str, step: Step) -> str:
    match step.event:
        case Command(position=position, coup=coup, value=value):
            words = (trigger, coup, position, value)
            return " ".join(str(word) for word in words if word is not None)
        case Number(pocket) | Disputed(pocket):
            return f"The wheel says {pocket}"
        case NoNumber(detail=text) | NoSpin(reason=text):
            return text
        case Drawn(card):
            return f"Card {card or 'unread'}"
    return _EVENTS[trigger]


def prison_orders(coup: Coup) -> list[str]:
    """What the croupier must do at the prison line."""
    orders = {"Release": coup.released, "Take": coup.taken}
    return [f"{verb} the prison on {', '.join(on)}." for verb, on in orders.items() if on]


def outcome(view: View, closed: Sequence[Coup]) -> str:
    """Where a command has left the table."""
    said = [
        " ".join((f"Coup {coup.coup}. {coup.summary()}.", *prison_orders(coup))) for coup in closed
    ]
    now = f"Now {view.phase}"
    said.append(f"{now}: {view.call()}." if view.call() and not closed else f"{now}.")
    if view.table.shoe.to_burn and view.table.device == "shoe":
        said.append(f"Cards to burn: {view.table.shoe.to_burn}.")
    said += [f"{fault.code}: {fault.detail}." for fault in view.coup_faults()]
    return " ".join(said)


def refusal(command: Command, view: View, fitting: Sequence[str]) -> str:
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
