"""`tapis-sim run`."""

from collections import Counter
from pathlib import Path
from textwrap import indent

import click

from firmware_host.cli.options import json_flag, print_json, printable
from firmware_host.config import load_config
from firmware_host.errors import BadInput, Problem
from sim.cli.options import own_table
from sim.scenarios.loading import LIBRARY, Scenario, find, load_scenario
from sim.scenarios.running import Outcome, run_scenario, write_junit

_COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow"}


@click.command()
@click.argument("names", metavar="[SCENARIO]...", nargs=-1)
@click.option("--all", "whole_library", is_flag=True, help="Run the whole library.")
@click.option("--list", "only_list", is_flag=True, help="List the library, and run nothing.")
@own_table("Run on this table's devices, lamps and buttons.")
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Write the results as JUnit XML too.",
)
@json_flag
def run(
    names: tuple[str, ...],
    whole_library: bool,
    only_list: bool,
    config_path: Path | None,
    junit: Path | None,
    as_json: bool,
) -> None:
    """Run scenarios through the real decoders, rules and lamp drivers.

    A SCENARIO is a TOML file, a folder of them, or a name from the library. All are checked before
    any is run.
    """
    paths = [path for name in names for path in find(name)]
    if whole_library or (only_list and not names):
        paths += LIBRARY.values()
    if not paths:
        raise BadInput("Name a scenario, or give --all. --list shows those that come with Tapis.")
    if junit and not junit.parent.is_dir():
        raise BadInput(f"There is no folder {junit.parent} for the JUnit file. Make it first.")
    table = load_config(config_path) if config_path else None
    scenarios = [load_scenario(path, table) for path in paths]
    if only_list:
        _list(scenarios, as_json=as_json)
        return

    outcomes = []
    for scenario in scenarios:
        outcomes.append(run_scenario(scenario))
        (print_json if as_json else _print)(outcomes[-1])
    if junit:
        write_junit(outcomes, junit)
    counts = Counter(outcome.result for outcome in outcomes)
    summary = ", ".join(f"{count} {result}" for result, count in counts.items())
    if "failed" in counts or "passed" not in counts:
        raise Problem(summary if "failed" in counts else f"{summary}, so nothing was tried")
    click.echo(summary, err=as_json)


def _list(scenarios: list[Scenario], *, as_json: bool) -> None:
    width = max(len(scenario.name) for scenario in scenarios)
    for scenario in scenarios:
        if as_json:
            print_json({"scenario": scenario.name, "about": scenario.about})
        else:
            click.echo(printable(f"{scenario.name:{width}}  {scenario.about}"))


def _print(outcome: Outcome) -> None:
    result = click.style(f"{outcome.result:8}", fg=_COLOURS[outcome.result])
    click.echo(result + printable(outcome.scenario), nl=outcome.result != "skipped")
    if outcome.result == "skipped":
        click.echo(f": {outcome.account()}")
    elif outcome.result == "failed":
        click.echo(indent(outcome.account(), "    ") + "\n")
