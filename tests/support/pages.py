"""The parts of the docs that are drawn from the source. `make docs` brings them up to date."""

import re
from collections import defaultdict
from pathlib import Path

from firmware_host.coup import cards, faults, roulette
from hardware.drivers import known_advice

DOCS = Path(__file__).parents[2] / "docs"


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


DRAWN = {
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
