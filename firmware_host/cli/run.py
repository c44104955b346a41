"""`tapis run`."""

from pathlib import Path

import click

from firmware_host.cli.options import config_path
from firmware_host.cli.service_log import start_logging
from firmware_host.config import load_config
from firmware_host.daemon import process


@click.command()
@config_path
def run(config_path: Path) -> None:
    """Drive the table, until it is stopped."""
    start_logging()
    process.run(load_config(config_path), config_path=config_path)
