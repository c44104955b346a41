"""`tapis init` and `tapis check`."""

from pathlib import Path

import click

from firmware_host.cli.options import config_path, printable
from firmware_host.config import load_config
from firmware_host.config.examples import EXAMPLES, example
from firmware_host.errors import Problem


@click.command()
@click.argument("name", type=click.Choice(EXAMPLES), default="roulette")
@click.option(
    "-c",
    "--config",
    "path",
    type=click.Path(path_type=Path, allow_dash=True),
    default=Path("table.toml"),
    metavar="FILE",
    help="Where to write it, or - to print it.  [default: table.toml]",
)
def init(name: str, path: Path) -> None:
    """Write out an example configuration."""
    if str(path) == "-":
        click.echo(example(name), nl=False)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(example(name))
    except FileExistsError:
        raise Problem(f"{path} exists, and has been left alone. Name another with -c.") from None
    click.echo(f'Wrote {path}. Set its ports and pins, then run "tapis check -c {path}".')


@click.command()
@config_path
def check(config_path: Path) -> None:
    """Check the configuration, touching no hardware."""
    config = load_config(config_path)
    click.echo(printable(f"{config_path} is good: {config.table.name}, {config.table.game}."))
    for driver in config.drivers():
        click.echo(printable(f"  {driver.role}: {driver.summary()}"))
    if config.buttons:
        click.echo(f"  buttons: {', '.join(config.buttons)}")
    for warning in config.screens.missing_files():
        click.echo(f"  {warning}")
