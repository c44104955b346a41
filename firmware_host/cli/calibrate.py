"""`tapis calibrate`."""

from contextlib import suppress
from time import monotonic

import click

from firmware_host.cli.options import json_flag, print_json, with_config
from firmware_host.config import Config
from firmware_host.controller.inputs import Edge
from firmware_host.diagnostics import calibration
from firmware_host.diagnostics.access import access_table, require_closed
from firmware_host.diagnostics.calibration import SAFE_FRET, Survey
from firmware_host.diagnostics.tap import Tap, open_tap
from firmware_host.errors import BadInput, Problem
from firmware_host.games.notation import parse_pocket
from hardware.wheel.optical.settings import OpticalSettings
from hardware.wheel.pockets import Pocket

SURVEY_SECONDS = 0.5
_SETTINGS = ("index", "ball", "magnet_offset")


@click.command()
@click.option("--pocket", metavar="NUMBER", help="Where the ball is fixed.")
@click.option("--check", is_flag=True, help="With --pocket: end after the check, turning one way.")
@click.option("--empty", is_flag=True, help="With no ball: see whether the frets could fool it.")
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 600),
    default=180.0,
    metavar="N",
    help="Give up waiting for the rotor after so long.  [default: 180]",
)
@json_flag
@with_config
def calibrate(
    config: Config, pocket: str | None, check: bool, empty: bool, seconds: float, as_json: bool
) -> None:
    """Check the optical sensor against a known pocket, and measure its angles.

    The table must be closed or stopped. It exits 1 if the present settings misread the pocket, or
    if a fret could pass for the ball.
    """
    if empty == (pocket is not None) or (empty and check):
        raise click.UsageError("Give --pocket NUMBER with the ball in it, or --empty with no ball.")
    with access_table(config.state_dir) as running:
        if running and (running.config.wheel, running.config.roulette.pockets) != (
            config.wheel,
            config.roulette.pockets,
        ):
            raise Problem("The running table has other settings for its wheel. Restart it first.")
        if not isinstance(config.wheel, OpticalSettings):
            raise BadInput('Only a [wheel] with driver = "optical" is calibrated.')
        pockets = config.roulette.pockets
        known = None if pocket is None else parse_pocket(pocket, pockets)
        with open_tap(config, running) as tap:
            rotor = Rotor(tap, config.wheel, seconds)
            if known is None:
                good = _try_frets(rotor, as_json=as_json)
            else:
                good = _try_pocket(rotor, pockets, known, measure=not check, as_json=as_json)
    if not good:
        raise SystemExit(1)


class Rotor:
    """Gathers the sensors' edges while a person turns it."""

    def __init__(self, tap: Tap, settings: OpticalSettings, seconds: float) -> None:
        for sensor in (*settings.index, *settings.ball):
            if refusal := tap.refusals.get(sensor.pin):
                raise Problem(refusal)
        self._tap, self._settings, self._until = tap, settings, monotonic() + seconds
        self._edges: list[calibration.Edge] = []

    def turned(self, *, both_ways: bool) -> Survey:
        """Say what is wanted until there is enough, the time is up, or Ctrl-C is pressed."""
        said = None
        with suppress(KeyboardInterrupt):
            while (wanted := self._survey().wanted(both_ways=both_ways)) and (
                monotonic() < self._until
            ):
                if wanted != said:
                    click.echo(said := wanted, err=True)
                self._gather(monotonic() + SURVEY_SECONDS)
        return self._survey()

    def _survey(self) -> Survey:
        require_closed(self._tap.mirror.state.table.phase, "Calibration")
        return calibration.survey(self._settings, self._edges)

    def _gather(self, until: float) -> None:
        while monotonic() < until:
            for line in (heard.line for heard in self._tap.take()):
                if isinstance(line, Edge) and not line.initial:
                    self._edges.append((line.at or line.t, line.pin, line.level))


def _try_frets(rotor: Rotor, *, as_json: bool) -> bool:
    frets = calibration.frets(rotor.turned(both_ways=False))
    if as_json:
        widest = {pin: round(width, 2) for pin, width in frets.widest.items()}
        print_json({"ok": not frets.fooled, "widest": widest, "fooled": frets.fooled})
        return not frets.fooled
    for pin, width in frets.widest.items():
        verdict = "could pass for the ball" if pin in frets.fooled else "is harmless"
        click.echo(f"Pin {pin}: the widest glint, of {width:.1f}°, {verdict}.")
    if frets.fooled:
        click.echo(f"Re-aim or turn down each sensor until it sees {SAFE_FRET:g}° or less.")
    return not frets.fooled


def _try_pocket(
    rotor: Rotor, pockets: int, pocket: Pocket, *, measure: bool, as_json: bool
) -> bool:
    check = calibration.check(rotor.turned(both_ways=False), pockets, pocket)
    read = f"read {check.read}" if check.read else "cannot read the pocket"
    verdict = "Right" if check.right else f"WRONG, for a ball in {pocket}"
    out = f"and are out by {abs(check.error):.1f}°"
    click.echo(f"{verdict}: the present settings {read}, {out}.", err=as_json)

    settings = None
    if measure:
        click.echo("That ends the daily check (Ctrl-C). To measure the angles, go on.", err=True)
        found = rotor.turned(both_ways=True)
        if found.wanted(both_ways=True):
            click.echo("The rotor was not turned both ways, so no angle is measured.", err=True)
        else:
            settings = calibration.calibrate(found, pockets, pocket)

    if as_json:
        measured = settings and {it: getattr(settings, it) for it in _SETTINGS}
        report = {"ok": check.right, "pocket": pocket, "read": check.read}
        print_json(report | {"error": round(check.error, 2), "settings": measured})
    elif settings:
        click.echo("Put these in [wheel], and restart the table:\n")
        click.echo(calibration.as_toml(settings), nl=False)
    return check.right
