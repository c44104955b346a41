"""The parts of the docs that are drawn from the source. `make docs` brings them up to date."""

from itertools import pairwise
from pathlib import Path

from firmware_host.cli import SECTIONS
from firmware_host.coup import faults
from firmware_host.games.cards import sequence as cards
from firmware_host.games.roulette import sequence as roulette
from hardware.drivers import known_advice
from sim.cli import tapis_sim

DOCS = Path(__file__).parents[2] / "docs"

EXPLAINED_IN = {
    "screens.md": "web",
    "bench.md#the-soak": "soak",
    "bias.md": "bias",
    "books.md": "croupier correct bank vouch clock practice report archive",
    "camera.md#trying-it-on-files": "camera",
    "captures.md": "bundle replay",
    "configuration.md": "init check reload",
    "console.md#staff": "staff",
    "diagnostics.md": "doctor log ports lamps monitor",
    "journal.md": "history verify",
    "mqtt.md": "publish",
    "pit.md": "pit",
    "optical-sensor.md#calibration": "calibrate",
    "payouts.md": "pay limits odds",
    "recovery.md#backups": "backup restore",
    "shoes.md#teaching-the-cards": "learn",
    "simulator.md": "demo play devices",
    "system-tests.md#on-a-real-pi": "selftest",
}


ORDINARY = [
    "open",
    "launched",
    "slowing",
    "no-more-bets",
    "number",
    "typed",
    "drawn",
    "enter",
    "then",
    "confirm",
    "next",
]


def diagram(rows, *paths):
    """The ordinary triggers along each path of phases. Every row would make a tangle."""
    lines = ['state "no-more-bets" as no_more_bets']
    for source, target in (step for path in paths for step in pairwise(path.split())):
        triggers = {
            trigger
            for row in rows
            if source in row.sources and row.destination == target
            for trigger in row.triggers
        }
        labels = [trigger for trigger in ORDINARY if trigger in triggers]
        assert labels, f"nothing ordinary leads from {source} to {target}"
        arrow = " --> ".join(phase.replace("-", "_") for phase in (source, target))
        lines.append(f"{arrow}: {', '.join(labels)}")
    return "\n".join(["```mermaid", "stateDiagram-v2", *(f"    {line}" for line in lines), "```"])


def fault_table(advice):
    """Without the remedies, which the table gives with each fault."""
    rows = [f"| `{name}` | {told.cause} |" for name, told in advice.items()]
    return "\n".join(["| Code | Likely cause |", "|---|---|", *rows])


def command_table():
    links = {name: page for page, names in EXPLAINED_IN.items() for name in names.split()}
    sections = {**SECTIONS, "For the bench, after `tapis-sim`": tapis_sim.list_commands(None)}
    rows = [
        f"| {heading} | "
        + ", ".join(
            f"[`{name}`]({links[name]})" if name in links else f"`{name}`" for name in names
        )
        + " |"
        for heading, names in sections.items()
    ]
    return "\n".join(["| Who | Commands |", "|---|---|", *rows])


DRAWN = {
    "commands.md": {"commands": command_table()},
    "coups.md": {
        "roulette": diagram(
            roulette.SEQUENCE,
            "closed betting spinning no-more-bets confirming result betting",
            "no-more-bets result",
        ),
        "cards": diagram(
            cards.SEQUENCE,
            "closed betting no-more-bets dealing confirming result betting",
            "betting dealing result",
        ),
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
