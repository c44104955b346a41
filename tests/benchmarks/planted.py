"""Can the soak fail? Plants each fault in a copy of the source, and soaks that copy.

python -m tests.benchmarks.planted [NAME...] [--coups N] [--seed S] [--jobs N]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.plants import PLANTS

ROOT = Path(__file__).parents[2]
COPIED = ("firmware_host", "hardware", "sim", "tests/benchmarks")

# Run in the copy. Were the checkout imported in its place, nothing would have been planted.
SOAK = """
import pathlib, sys, msgspec, firmware_host, hardware
from sim.soak.sitting import soak
from tests.benchmarks.soak import table_named
for package in firmware_host, hardware:
    assert pathlib.Path(package.__file__).is_relative_to(pathlib.Path.cwd())
table, coups, seed = sys.argv[1:]
tally = soak(*table_named(table), int(coups), int(seed), pathlib.Path("capture.jsonl"))
print(msgspec.json.encode(tally).decode())
"""


def soak_copy(table, coups, seed, plant=None):
    """The tally of a soak, which stops at the first thing wrong."""
    with TemporaryDirectory(prefix="tapis-planted-") as folder:
        for part in COPIED:
            shutil.copytree(ROOT / part, Path(folder, part), ignore=lambda *_: ["assets"])
        if plant:
            Path(folder, plant.path).write_text(plant.applied(ROOT))
        command = [sys.executable, "-c", SOAK, table, str(coups), str(seed)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode or "Traceback" in done.stderr:
        # A plant that only makes the code raise would be caught, and prove nothing.
        sys.exit(f"{plant.name if plant else table}: the copy raised an error.\n{done.stderr}")
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the plants whose names hold one of these")
    parser.add_argument("--coups", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    plants = [it for it in PLANTS if any(name in it.name for name in options.names or [""])]
    if not plants:
        parser.error("no plant has such a name")
    for plant in plants:
        plant.applied(ROOT)

    caught, furthest = 0, {}
    with ThreadPoolExecutor(options.jobs) as pool:
        tallies = pool.map(lambda it: soak_copy(it.table, options.coups, options.seed, it), plants)
        for plant, tally in zip(plants, tallies, strict=True):
            verdict = f"{tally['coups']:5}  {tally['why'][:90]}" if tally["wrong"] else "MISSED"
            print(f"{plant.name:52}{verdict}", flush=True)
            if tally["wrong"]:
                caught += 1
                furthest[plant.table] = max(tally["coups"], furthest.get(plant.table, 0))
    # A catch counts only if the same play is clean with nothing planted.
    for table, coups in furthest.items():
        if why := soak_copy(table, coups, options.seed)["why"]:
            sys.exit(f'With nothing planted, "{table}" fails: {why}')
    latest = max(furthest.values(), default=0)
    print(f"Caught {caught} of {len(plants)} in {options.coups:,} coups, the last at {latest:,}.")
    sys.exit(caught < len(plants))


if __name__ == "__main__":
    main()
