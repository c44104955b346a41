"""The parts of the docs that are drawn from the source. `make docs` brings them up to date."""

import re
from collections import defaultdict
from pathlib import Path

import click

from firmware_host.cli import SECTIONS, tapis
from firmware_host.coup import cards, faults, roulette
from hardware.drivers import known_advice
from sim.cli import tapis_sim

DOCS = Path(__file__).parents[2] / "docs"

EXPLAINED_IN = {
    "screens.md": "web",
    "bench.md#the-soak": "soak",
    "bias.md": "bias",
    "books.md": "croupier correct bank practice report archive",
    "captures.md": "bundle replay",
    "configuration.md": "init check reload",
    "console.md#staff": "staff",
    "diagnostics.md": "doctor log ports lamps monitor",
    "journal.md": "history verify",
    "mqtt.md": "publish",
    "optical-sensor.md#calibration": "calibrate",
    "payouts.md": "pay limits odds",
    "recovery.md#backups": "backup restore",
    "shoes.md#teaching-the-cards": "learn",
    "simulator.md": "demo play devices",
    "system-tests.md#on-a-real-pi": "selftest",
}


def diagram(rows, absent):
    """Every row that changes the phase, in Mermaid. `absent` is the other game's phase."""
    arrows = defaultdict(dict)
    for row in rows:
        for source in row.sources:
            if row.destination not in (None, source) and source != absent:
                arrows[source, row.destination].update(dict.fromkeys(row.triggers))
    lines = ['state "no-more-bets" as no_more_bets', "[*] --> betting"]
    lines += [
        f"{source.replace('-', '_')} --> {target.replace('-', '_')}: {', '.join(triggers)}"
        for (source, target), triggers in arrows.items()
    ]
    return "\n".join(["```mermaid", "stateDiagram-v2", *(f"    {line}" for line in lines), "```"])


def fault_table(advice):
    def code(text):
        return re.sub(r'"([^"]+)"', r"`\1`", text)

    rows = [f"| `{name}` | {code(it.cause)} | {code(it.remedy)} |" for name, it in advice.items()]
    return "\n".join(["| Code | Likely cause | Remedy |", "|---|---|---|", *rows])


def command_row(command):
    pieces = command.collect_usage_pieces(click.Context(command))[1:]
    usage = " ".join([command.name, *pieces]).replace("|", r"\|")
    pages = (page for page, names in EXPLAINED_IN.items() if command.name in names.split())
    title = f"[`{usage}`]({page})" if (page := next(pages, None)) else f"`{usage}`"
    return f"| {title} | {command.get_short_help_str(200).rstrip('.')} |"


def command_tables():
    sections = {heading: (tapis, names) for heading, names in SECTIONS.items()}
    sections["For the bench: `tapis-sim`"] = tapis_sim, tapis_sim.list_commands(None)
    return "\n\n".join(
        f"## {heading}\n\n| Command | Does |\n|---|---|\n"
        + "\n".join(command_row(group.get_command(None, name)) for name in names)
        for heading, (group, names) in sections.items()
    )


DRAWN = {
    "commands.md": {"commands": command_tables()},
    "coups.md": {
        "roulette": diagram(roulette.SEQUENCE, "dealing"),
        "cards": diagram(cards.SEQUENCE, "spinning"),
    },
    "faults.md": {
        "parts": fault_table(known_advice() | faults.PARTS),
        "coups": fault_table(faults.COUPS),
        "warnings": fault_table(faults.WARNINGS),
    },
}


def current(page):
    text = (DOCS / page).read_text()
    for name, drawn in DRAWN[page].items():
        before, opening, rest = text.partition(f"<!-- drawn: {name} -->\n")
        _, closing, after = rest.partition("<!-- end -->")
        assert closing, f"{page} has no place for {name}"
        text = f"{before}{opening}{drawn}\n{closing}{after}"
    return text


if __name__ == "__main__":
    for page in DRAWN:
        (DOCS / page).write_text(current(page))
