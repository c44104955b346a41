"""What keeps the books: the bank, the croupier, and all that practice sets aside."""

from msgspec.structs import asdict, replace

from firmware_host.coup.bank import COUNTS, FIGURE_NAMES, Given, amount_of, parse_figure
from firmware_host.coup.commands import Refused
from firmware_host.coup.step import Step
from firmware_host.coup.table import RealPlay, Table
from firmware_host.text import folded, parse_name

_OWN = ("day_ends", "ends")
_SINCE_SECOND_RELEASE = ("croupier", "changed_limits", "former_game", "resumes")


def is_first_count(step: Step) -> bool:
    """A new table starts open, so its first `open` comes only to give the bank."""
    return step.table.new and step.command.value is not None


def count_bank(step: Step) -> None:
    if step.command.value is not None:
        _refuse_in_practice(step)
        amount_of(step.command)
    step.change(new=step.table.new and step.table.practice)


def check_figure(step: Step) -> None:
    command, given = step.command, step.found.given or Given()
    if command.kind is None:
        raise Refused(f'"bank" needs a kind: {", ".join(FIGURE_NAMES)}.')
    amount = parse_figure(step.value("an amount"))
    if command.empty and (amount or command.kind not in COUNTS):
        raise Refused("Only an opening or a closing count of 0 can be given as empty.")
    _refuse_in_practice(step)
    if command.amend and command.day:
        raise Refused("An amended figure stays in its day. Give --amend or --day, and not both.")
    if command.amend and given.entry != command.amend:
        raise Refused(f'Entry {command.amend} is no figure. "tapis report" gives their entries.')
    if given.kind and given.kind != command.kind:
        raise Refused(
            f"Entry {given.entry} is the {FIGURE_NAMES[given.kind]}, "
            f"and no {FIGURE_NAMES[command.kind]}."
        )
    if given.kind and not (command.reason or "").strip():
        stands = "was left out" if given.amount is None else f"was given as {given.amount:,}"
        raise Refused(
            f"The {FIGURE_NAMES[given.kind]} {stands} in entry {given.entry}. "
            "To amend it, give a reason."
        )
    if command.kind == "opening":
        step.change(new=False)


def _refuse_in_practice(step: Step) -> None:
    if step.table.practice:
        raise Refused("The table is in practice, which has no bank. Turn practice off first.")


def change_croupier(step: Step) -> None:
    value = step.command.value
    step.change(croupier=None if value is None else parse_name(str(value)))


def off_duty(table: Table, name: str) -> Table:
    """The table without this person on duty, whether in practice or for real."""

    def unless_named(croupier: str | None) -> str | None:
        return None if croupier and folded(croupier) == folded(name) else croupier

    real = table.real and replace(table.real, croupier=unless_named(table.real.croupier))
    return replace(table, croupier=unless_named(table.croupier), real=real)


def in_practice(table: Table) -> Table:
    kept = {name: getattr(table, name) for name in RealPlay.__struct_fields__ if name not in _OWN}
    return replace(
        table,
        real=RealPlay(**kept),
        last=None,
        prison={},
        settled=True,
        resumes=None,
        numbered_to=table.practice_coups,
    )


def out_of_practice(table: Table) -> Table:
    if not (real := table.real):
        return table
    left_out = (*_OWN, "phase", *(() if real.phase else _SINCE_SECOND_RELEASE))
    kept = {name: value for name, value in asdict(real).items() if name not in left_out}
    if real.phase and not table.play:
        kept["phase"] = "closed" if real.phase == "closed" else "betting"
    return replace(table, real=None, practice_coups=table.coups, **kept)
