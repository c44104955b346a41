"""The long soak, spread over every driver and house rule.

python -m tests.benchmarks.soak [COUPS] [--jobs N] [--seed S] [--table NAME] [--frames]
"""

import argparse
import multiprocessing
import os
import sys
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path

from firmware_host.games.cards.rulebook import CARD_LAMPS
from firmware_host.games.roulette.rulebook import ROULETTE_LAMPS
from hardware.lamps.strip import StripDriver
from sim.bench.tables import configure, settings_of
from sim.shoe import PACK
from sim.soak import sitting

COUNTS = ("coups", "void", "faults", "misled", "wrong")
MOST_WRONG = 20
"""After a failure, a table goes on with the next seed, unless it has failed so often."""

STRIP = {"driver": "apa102", "boards": 2, "pixels": 2}
EDGED = {
    "driver": "ws2812",
    "boards": 2,
    "outputs": [*ROULETTE_LAMPS, "edge"],
    "lamp_pixels": {"edge": 12},
}
NETWORK = {"driver": "sacn", "host": "127.0.0.1", "boards": 2, "pixels": 3}
CHAIN = {"driver": "shift-register", "loopback": True}
RELAYS = {
    "driver": "direct",
    "active": "low",
    "outputs": CARD_LAMPS,
    "pins": [5, 6, 13, 16, 17, 18, 19, 20, 21, 22, 26, 27],
}
TYPING = {"driver": "keyboard", "device": "scanner"}
TAGS = {f"E200{number:04X}": card for number, card in enumerate(PACK)}
RFID = {
    "driver": "rdm6300",
    "port": "loop://",
    "codes": {f"1F{number:08X}": card for number, card in enumerate(PACK * 6)},
}

# A name, a share of the coups in thousandths, an example table, and what is changed in it.
TABLES = [
    ("cammegh, prison", 25, "roulette", {}),
    (
        "cammegh, prison 2, automatic, strip",
        25,
        "roulette",
        {"roulette": {"prison_depth": 2}, "table": {"result_seconds": 1.5}, "lamps": STRIP},
    ),
    (
        "cammegh, partage, closes at launch, confirmed",
        25,
        "roulette",
        {"roulette": {"zero": "partage", "close_bets": "launch"}, "table": {"confirm": True}},
    ),
    (
        "cammegh, double zero, lose, polled, relit",
        25,
        "roulette",
        {
            "roulette": {"pockets": 38, "zero": "lose"},
            "table": {"relight": True},
            "wheel": {"poll_ms": 600},
            "lamps": CHAIN,
        },
    ),
    ("optical, prison", 25, "optical", {}),
    (
        "optical, double zero, unconfirmed",
        25,
        "optical",
        {"roulette": {"pockets": 38, "prison_depth": 3}, "table": {"confirm": False}},
    ),
    ("bar code, today's rules, direct", 50, "trente-et-quarante", {}),
    (
        "tags, first of winning row, burn, unconfirmed",
        50,
        "trente-et-quarante",
        {
            "cards": {"colour": "first-of-winning-row", "burn": 5, "prison_depth": 2},
            "shoe": {"codes": TAGS, "unterminated": True},
            "table": {"confirm": False},
            "lamps": STRIP,
        },
    ),
    ("bee-tek, Homburg", 50, "rouge-et-noir", {}),
    (
        "bee-tek, two packs, unconfirmed, relays, relit",
        50,
        "rouge-et-noir",
        {
            "cards": {"packs": 2, "refait": "always", "prison_depth": 3},
            "table": {"confirm": False, "result_seconds": 3, "relight": True},
            "lamps": RELAYS,
        },
    ),
    ("cammegh, ws2812", 10, "roulette", {"lamps": EDGED}),
    ("cammegh, sacn in three universes", 10, "roulette", {"lamps": NETWORK}),
    ("lines", 90, "roulette", {"wheel": {"driver": "lines", "port": "loop://"}, "lamps": NETWORK}),
    ("rdm6300", 80, "trente-et-quarante", {"shoe": RFID}),
    ("keypad, no sensor", 70, "keypad", {}),
    ("camera, keypad", 50, "keypad", {"wheel": {"driver": "camera"}}),
    ("scanner that types", 80, "trente-et-quarante", {"shoe": TYPING}),
    ("wheel by hand", 70, "keypad", {"keypad": None, "lamps": STRIP}),
    ("shoe by hand", 50, "trente-et-quarante", {"shoe": {"driver": "manual"}}),
    ("camera, cards", 50, "trente-et-quarante", {"shoe": {"driver": "camera"}}),
    ("unattended, optical, ws2812", 10, "museum", {}),
    ("unattended, cammegh", 30, "roulette", {"table": {"unattended": True}}),
    ("unattended, bar code", 30, "trente-et-quarante", {"table": {"unattended": True}}),
    ("both devices, changing game", 20, "both", {}),
]


def config_of(example, changes):
    config = configure(settings_of(example), changes, Path.cwd())
    return config, config.games() if example == "both" else (config.table.game,)


def table_named(start):
    """The configuration and games of the first table whose name begins so."""
    return next(config_of(*row[2:]) for row in TABLES if row[0].startswith(start))


def resident_mib():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def sit(row, coups, seed, options, advance):
    """One sitting. A failure is printed at once, with the command that repeats it."""
    name, _, example, changes = row
    capture = options.captures / f"soak-table-{TABLES.index(row)}-seed-{seed}.jsonl"
    sitting.WATCHED = sitting.SITTING if options.frames else sitting.WATCHED
    try:
        tally = sitting.soak(
            *config_of(example, changes), coups, f"{name} {seed}", capture, advance
        )
    except Exception:
        tally = sitting.Tally(coups=1, wrong=1, why=traceback.format_exc())
    if tally.wrong:
        again = f'{coups} --table "{name}" --seed {seed}' + " --frames" * options.frames
        print(
            f"WRONG in coup {tally.coups}: {tally.why}\n  capture: {tally.capture}\n"
            f"  again: python -m tests.benchmarks.soak {again}",
            flush=True,
        )
    return tally


def run(job):
    """One table, in a process of its own. Memory is averaged over its second and last fifths."""
    row, coups, options = job
    fifths, played = [[] for _ in range(5)], 0

    def advance():
        nonlocal played
        if played % max(coups // 500, 1) == 0:
            fifths[min(5 * played // coups, 4)].append(resident_mib())
        played += 1

    counts, injected, largest_state = Counter(), Counter(), 0
    began = time.process_time()
    for seed in count(options.seed):
        tally = sit(row, min(coups - counts["coups"], sitting.SITTING), seed, options, advance)
        counts.update({key: getattr(tally, key) for key in COUNTS})
        injected.update(tally.injected)
        largest_state = max(largest_state, tally.largest_state)
        if counts["coups"] >= coups or counts["wrong"] >= MOST_WRONG:
            break
    counts["seconds"] = time.process_time() - began
    early, late = (sum(fifth) / len(fifth) if fifth else float("nan") for fifth in fifths[1::3])
    return counts, injected, f"{line(row[0], counts)}{early:10.1f}{late:6.1f}{largest_state:9}"


def line(name, counts):
    rate = counts["coups"] / counts["seconds"]
    return f"{name:48}" + "".join(f"{counts[key]:8}" for key in COUNTS) + f"{rate:8.0f}"


def has_effects(row):
    return isinstance(config_of(*row[2:])[0].lamps, StripDriver)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coups", nargs="?", type=int, default=200_000)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=1, help="of each table's first sitting")
    parser.add_argument("--table", default="", help="only those whose names begin so")
    parser.add_argument("--frames", action="store_true", help="only strips, with every frame drawn")
    parser.add_argument("--captures", type=Path, default=Path(), help="where failures are saved")
    options = parser.parse_args()
    rows = [row for row in TABLES if row[0].startswith(options.table)]
    rows = list(filter(has_effects, rows)) if options.frames else rows
    if not rows:
        parser.error("no table fits")
    options.captures.mkdir(parents=True, exist_ok=True)
    shares = [options.coups * row[1] // sum(row[1] for row in rows) for row in rows]
    shares[0] += options.coups - sum(shares)
    jobs = [(row, coups, options) for row, coups in zip(rows, shares, strict=True) if coups]

    columns = "".join(f"{key:>8}" for key in (*COUNTS, "a CPU s"))
    print(f"{'table':48}{columns}{'MiB early':>10}{'late':>6}{'state, B':>9}", flush=True)
    totals, all_injected = Counter(), Counter()
    with multiprocessing.Pool(options.jobs, maxtasksperchild=1) as pool:
        for counts, injected, told in pool.imap_unordered(run, jobs):
            totals.update(counts)
            all_injected.update(injected)
            print(told, flush=True)
    print(line("all", totals))
    print("Injected:", ", ".join(f"{name} {times}" for name, times in sorted(all_injected.items())))
    sys.exit(1 if totals["wrong"] else 0)


if __name__ == "__main__":
    main()
