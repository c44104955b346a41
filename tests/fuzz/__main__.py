"""Fuzzes the decoders and the readers of files: python -m tests.fuzz [--seconds N] [TARGET]..."""

import re
import subprocess
import sys
from tempfile import TemporaryDirectory

import click

from tests.fuzz.targets import FINDS, TARGETS

LIMITS = ("-timeout=20", "-rss_limit_mb=600")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seconds", type=click.IntRange(1), default=600, help="For each target.")
def fuzz(names, seconds):
    """An input that crashes, hangs or fills the memory is saved in tests/fuzz/finds."""
    FINDS.mkdir(exist_ok=True)
    failed = False
    for name in names or TARGETS:
        with TemporaryDirectory() as folder:
            options = (*LIMITS, f"-max_total_time={seconds}", f"-artifact_prefix={FINDS}/{name}.")
            done = subprocess.run(
                [sys.executable, "-m", "tests.fuzz.worker", name, folder, *options],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            )
        if done.returncode:
            failed = True
            click.echo("\n".join([f"{name}: FAILED", *done.stdout.splitlines()[-30:]]))
        else:
            click.echo(f"{name}: {re.findall(r'Done (.*)', done.stdout)[-1]}")
    sys.exit(failed)


if __name__ == "__main__":
    fuzz()
