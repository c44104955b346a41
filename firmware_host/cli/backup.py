"""`tapis backup` and `tapis restore`."""

from pathlib import Path

import click

from firmware_host.backup import restoring
from firmware_host.backup.making import back_up
from firmware_host.cli.options import config_path, printable
from firmware_host.config import load_config
from firmware_host.new_zip import unwinding_on_signals


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=Path())
@config_path
def backup(file: Path, config_path: Path) -> None:
    """Copy the configuration and the journal into one file.

    The table may be running. If FILE is a folder, or is left out, the backup is named by the time
    and the table.
    """
    with unwinding_on_signals():
        file, verified = back_up(load_config(config_path), config_path, file)
    click.echo(f"Wrote {file}, with {verified.coups} coups. Head hash: {verified.head}")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Go ahead though there is a journal. It is kept.")
@config_path
def restore(file: Path, replace: bool, config_path: Path) -> None:
    """Put a backup in place, with the table stopped."""
    with unwinding_on_signals():
        verified, notes = restoring.restore(file, config_path, replace=replace)
    click.echo(f"Restored {config_path}, and a journal of {verified.coups} coups.")
    for note in (f"Head hash: {verified.head}", *notes):
        click.echo(printable(note))
    click.echo('The table will start as it was at the backup. Look at "tapis status" before play.')
