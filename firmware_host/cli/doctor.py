"""`tapis doctor`."""

from collections import Counter

import click

from firmware_host.cli.options import json_flag, print_json, printable, with_config
from firmware_host.config import Config
from firmware_host.diagnostics.doctor import Report, examine
from firmware_host.diagnostics.doctor.listening import USUAL_SECONDS

_LOOKS = {
    "pass": ("pass", "green"),
    "warn": ("WARN", "yellow"),
    "fail": ("FAIL", "red"),
    "not-checked": ("not checked", None),
}


@click.command()
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 600),
    default=USUAL_SECONDS,
    metavar="N",
    help="Listen for at least so long, while you draw a card or turn the rotor.",
)
@json_flag
@with_config
def doctor(config: Config, seconds: float, as_json: bool) -> None:
    """Check every part of the table, and name what is broken.

    Beside a running table it only asks, and does not disturb play. A failure exits 1.
    """
    print_report(examine(config, seconds), as_json=as_json)


def print_report(report: Report, *, as_json: bool) -> None:
    """Exits 1 if a check has failed."""
    print_json(report) if as_json else _describe(report)
    if not report.ok:
        raise SystemExit(1)


def _describe(report: Report) -> None:
    for check in report.checks:
        label, colour = _LOOKS[check.status]
        label = click.style(f"{label:<12}", fg=colour)
        click.echo(f"{label} {check.part:<14} {printable(check.detail)}")
        if check.fix:
            click.echo(f"{'':<27} {printable(check.fix)}")
    click.echo(f"\n{verdict(report)}")


def verdict(report: Report) -> str:
    counts = Counter(check.status for check in report.checks)
    said = [
        f"{heading}: {', '.join(parts)}."
        for heading, status in (("Failed", "fail"), ("Warnings", "warn"))
        if (parts := dict.fromkeys(it.part for it in report.checks if it.status == status))
    ]
    tally = f"{counts['pass']} passed, {counts['not-checked']} not checked."
    return " ".join([*(said or ["No fault found."]), tally])
