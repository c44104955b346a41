"""The options that the commands share."""

from collections.abc import Callable
from functools import wraps
from math import isnan
from pathlib import Path
from random import randrange
from typing import Any

import click

WEB_PORT = 8080


def _a_number(context: click.Context, option: click.Parameter, value: float) -> float:
    if isnan(value):
        raise click.BadParameter("nan is not a speed.")
    return value


speed = click.option(
    "--speed",
    type=click.FloatRange(0.1, 1_000_000),
    default=1.0,
    callback=_a_number,
    help="Play so many times faster.",
)
seed = click.option(
    "--seed",
    type=int,
    default=lambda: randrange(10_000),
    help="The same seed gives the same balls and cards.",
)


def web(command: Callable[..., None]) -> Callable[..., None]:
    """Pass the command a `port`, which is None if no pages are wanted."""

    @click.option("--web", is_flag=True, help="Serve the billboard and the console, on loopback.")
    @click.option(
        "--port", type=click.IntRange(0, 65535), help=f"In place of {WEB_PORT}. 0 takes any."
    )
    @wraps(command)
    def serving(web: bool, port: int | None, **options: Any) -> None:
        command(port=WEB_PORT if web and port is None else port, **options)

    return serving


def own_table(purpose: str) -> Callable[[Any], Any]:
    """-c, with no default: the simulator takes a real table's configuration only when told to."""
    path = click.Path(path_type=Path, readable=False)
    return click.option("-c", "--config", "config_path", type=path, metavar="FILE", help=purpose)
