"""`tapis replay`."""

import sys
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import IO

import click

from firmware_host import __version__
from firmware_host.cli.history import print_coups
from firmware_host.cli.options import config_path, json_flag, printable
from firmware_host.cli.progress import progress
from firmware_host.config import load_config
from firmware_host.config.drivers import import_drivers
from firmware_host.controller.capture import LARGEST_CAPTURE, Header, read_capture
from firmware_host.controller.replay import Replay
from firmware_host.diagnostics.bundle.comparison import compare
from firmware_host.diagnostics.bundle.format import SIGNATURE, open_bundle
from firmware_host.errors import BadInput
from firmware_host.journal.scratch import ScratchCoups
from firmware_host.toml_file import read_toml


@click.command()
@click.argument("capture", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_flag
@config_path
def replay(capture: Path, config_path: Path, as_json: bool) -> None:
    """Run a capture or a bundle through the real decoders, and list its coups.

    A recording brings its own configuration and state. Any other capture is played on a new table,
    as configured. A bundle is compared with the journal in it, and a difference exits 1. No
    hardware and no journal is touched.
    """
    # The only outside drivers that a recording may use. Most need no configuration at all.
    with suppress(OSError, BadInput):
        import_drivers(read_toml(config_path))
    with capture.open("rb") as file:
        if file.peek().startswith(SIGNATURE):
            _replay_bundle(capture, as_json=as_json)
        else:
            _replay_capture(capture, file, config_path, as_json=as_json)


def _replay_capture(capture: Path, file: IO[bytes], config_path: Path, *, as_json: bool) -> None:
    size = capture.stat().st_size
    if size > LARGEST_CAPTURE:
        raise BadInput(f"{capture} is over 1 GiB, the limit for a capture. Split it.")
    player = Replay()
    with closing(player.coups):
        with progress("Replaying", size) as advance:
            lines = read_capture(file, str(capture), advance)
            if first := next(lines, None):
                if not isinstance(first, Header):
                    player.begin(load_config(config_path), first.t)
                player.play(chain([first], lines))
            else:
                click.echo(f"{capture} is empty.", err=True)
        print_coups(player.coups.coups(), as_json=as_json)


def _replay_bundle(path: Path, *, as_json: bool) -> None:
    with closing(ScratchCoups()) as history:
        with (
            open_bundle(path) as bundle,
            progress("Replaying", sum(bundle.recordings.values())) as advance,
        ):
            found = compare(bundle, history, advance)
        print_coups(history.coups(), as_json=as_json)

    sys.stdout.flush()
    said = [*found.notes, *(line for it in found.differences for line in it.lines())]
    if (made_by := bundle.manifest.versions.get("tapis")) != __version__:
        said.insert(0, f"The bundle is from Tapis {made_by}, and this is {__version__}.")
    tally = f"{found.agreed} the same, {len(found.differences)} different"
    for line in (*said, f"Coups and corrections, against the journal: {tally}."):
        click.echo(printable(line), err=True)
    if found.differences:
        raise SystemExit(1)
