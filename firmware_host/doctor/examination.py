"""Runs the checks in order, by way of the daemon if there is one."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec import Struct

from firmware_host import __version__
from firmware_host.client.access import Running, access_table
from firmware_host.client.last_run import config_last_run
from firmware_host.config import Config, load_config
from firmware_host.config.salvage import state_dir_of
from firmware_host.config.schema import TableSettings
from firmware_host.coup.faults import COUPS
from firmware_host.doctor.backups import check_backups
from firmware_host.doctor.cameras import check_cameras
from firmware_host.doctor.finding import ask_driver, failure, reported
from firmware_host.doctor.inputs import check_inputs
from firmware_host.doctor.kiosk import check_kiosk
from firmware_host.doctor.listening import USUAL_SECONDS, Listening
from firmware_host.doctor.machine import check_clock, check_pi, check_service
from firmware_host.doctor.outputs import ask_about_outputs, check_map, check_outputs
from firmware_host.doctor.past import check_past
from firmware_host.doctor.storage import check_folder, check_journal
from firmware_host.errors import BadInput, Problem
from firmware_host.journal.entries import timestamp
from firmware_host.monitor.tap import open_tap
from hardware.faults import Finding, Part, Verdict

_BLAMED: dict[str, tuple[Part, Verdict]] = {
    **dict.fromkeys(COUPS, ("play", "warn")),
    "wrong-wheel": ("wheel", "fail"),
    "internal": ("service", "fail"),
    "disk": ("journal", "fail"),
    "journal-damaged": ("journal", "fail"),
    "no-device": ("configuration", "fail"),
    "other-game": ("configuration", "warn"),
    "recorder": ("recorder", "warn"),
    "backup": ("backup", "warn"),
}
"""The daemon's faults and warnings that no other check would come upon."""


class Report(Struct, frozen=True, kw_only=True):
    """This is printed as JSON. It may gain keys, and may never lose one."""

    ok: bool
    """Nothing failed."""
    table: str
    time: str
    version: str
    running: bool
    checks: list[Finding]


def config_to_examine(path: Path) -> tuple[Config, BadInput | None]:
    """The file's settings, or else its mistake and the settings last run.

    A table that has never run has no settings to go by, but it has a machine and a disk.
    """
    try:
        return load_config(path), None
    except BadInput as mistake:
        if not (folder := state_dir_of(path)):
            raise
        bare = Config(table=TableSettings(game="roulette", state_dir=str(folder)))
        return config_last_run(path) or bare, mistake


def examine_file(path: Path) -> Report:
    config, mistake = config_to_examine(path)
    return examine(config, mistake=mistake)


def examine(
    config: Config, seconds: float = USUAL_SECONDS, mistake: BadInput | None = None
) -> Report:
    """With a `mistake` in the file, `config` is what stands in for it."""
    # The disk is read while the devices are listened to, which is mostly waiting.
    with ThreadPoolExecutor(1) as thread:
        records = thread.submit(_check_records, config)
        devices, running = _check_devices(config, seconds)
    checks = [*_check_configuration(config, mistake), *devices, *records.result()]
    if any(check.part == "journal" and check.status == "fail" for check in devices):
        # A journal that takes no more entries must not also pass, however sound it is.
        checks = [check for check in checks if (check.part, check.status) != ("journal", "pass")]
    return Report(
        ok=all(check.status != "fail" for check in checks),
        table=config.table.name,
        time=timestamp(time.time()),
        version=__version__,
        running=running,
        checks=checks,
    )


def _check_configuration(config: Config, mistake: BadInput | None) -> Iterator[Finding]:
    if not mistake:
        yield Finding("configuration", "pass", f"{config.table.name}, {config.table.game}.")
        return
    fix = 'The table cannot start until that is mended. "tapis check" shows what has changed.'
    yield Finding("configuration", "fail", str(mistake)[:2000], fix)
    if not config.drivers():
        yield Finding("configuration", "not-checked", "The devices, whose settings are unknown.")


def _check_devices(config: Config, seconds: float) -> tuple[list[Finding], bool]:
    """The findings on all but the disk, and whether the table is running."""
    running = None
    try:
        with access_table(config.state_dir) as running:
            checks = _check_table(config, running, seconds)
    except Problem as problem:
        barred = isinstance(problem.__cause__, PermissionError)
        checks = [failure("state-folder" if barred else "service", problem)]
        parts = [driver.role for driver in config.drivers()]
        parts += ["button"] if config.buttons else []
        busy = "Not while the table may be using it."
        checks += [Finding(part, "not-checked", busy) for part in parts]
    checks += check_pi(needs_pins=bool(config.claims()))
    for driver in config.drivers():
        checks += ask_driver(driver.role, driver, driver.check_machine)
    return [*checks, *check_map(config), *check_kiosk()], running is not None


def _check_records(config: Config) -> list[Finding]:
    journal, times = check_journal(config)
    checks = [check_clock(times), *check_folder(config.state_dir), *journal]
    return [*checks, *check_cameras(config), *check_backups(config), *check_past(config)]


def _check_table(config: Config, running: Running | None, seconds: float) -> list[Finding]:
    service = running.status.service if running else None
    checks = [*_told_by(running, config)] if running else []
    checks.append(check_service(service))
    checks += ask_about_outputs(running) if running else check_outputs(config)
    with open_tap(config, running) as tap:
        heard = Listening(tap, seconds)
    if not running and (crash := heard.fault("internal")):
        checks.append(reported(*_BLAMED["internal"], "internal", crash, config))
    return [*checks, *check_inputs(heard, service.pid if service else None)]


def _told_by(running: Running, config: Config) -> Iterator[Finding]:
    if running.config != config:
        stale = "It is not the one that the table started with, whose devices are checked here."
        yield Finding("configuration", "warn", stale, "Restart the table between coups.")
    for notice in (*running.status.faults, *running.status.warnings):
        if blamed := _BLAMED.get(notice.code):
            yield reported(*blamed, notice.code, notice.detail, running.config)
