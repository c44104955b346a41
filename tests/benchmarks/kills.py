"""SIGKILLs of the real daemon at random instants, half in each game."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tests.benchmarks.rig import show
from tests.support import kills


@click.command(help=__doc__)
@click.option("--kills", "count", default=100)
@click.option("--seed", default=1)
def main(count, seed):
    for game in kills.SQUARES:
        with TemporaryDirectory() as folder:
            tally = kills.play(Path(folder), game, count // 2, random.Random(seed))
        show(game, f"{tally['kills']} kills, {tally['coups']} coups, {tally['lit']} lightings")
        for key, meaning in {
            "lost": "kills that lost a lit result",
            "wrong": "kills that left a coup doubled or wrong",
            "unsound": "kills after which the journal did not verify",
        }.items():
            show(f"  {meaning}", str(tally[key]), tally[key] == 0)


if __name__ == "__main__":
    main()
