"""The wheel and the shoe, by what was heard on their ports."""

from collections.abc import Iterator

from firmware_host.config.schema import Device
from firmware_host.diagnostics.doctor.finding import Finding, Verdict, failure, reported
from firmware_host.diagnostics.doctor.listening import Listening
from firmware_host.diagnostics.holders import rivals
from firmware_host.diagnostics.traffic import DEVICES, WORDS, find_speeds
from hardware.settings import SerialSettings
from hardware.wheel.cammegh.settings import CammeghSettings

NOISY = 0.02
"""The share of unreadable lines at which a cable is suspect."""

_CABLE = "Check the cable and its screen, and keep it away from motors and the lamps' wires."


def check_ports(heard: Listening, daemon: int | None) -> Iterator[Finding]:
    """With no daemon, the ports must be free again, since other speeds may be tried."""
    for device, settings in heard.config.serial_devices().items():
        error = heard.trouble(f"{device}-port") or (daemon and rivals(settings.port, daemon))
        if error:
            yield failure(device, error)
        elif not heard.traffic[device].opened:
            late = f"{settings.port} did not open in time."
            yield Finding(device, "fail", late, "Check the address, and the device server.")
        elif stranger := _stranger(heard, device, settings):
            yield stranger
        elif isinstance(settings, CammeghSettings):
            yield from _check_wheel(heard, settings, may_reopen=not daemon)
        else:
            yield from _check_shoe(heard, settings)


def _stranger(heard: Listening, device: Device, settings: SerialSettings) -> Finding | None:
    ports = heard.config.serial_devices()
    kinds = {name: heard.traffic[name].kind(heard.config.shoe) for name in ports}
    known = {name: kind for name, kind in kinds.items() if kind in DEVICES}
    if len(ports) == 2 and known and all(DEVICES[kind] != name for name, kind in known.items()):
        where = " and ".join(f"{WORDS[kind]} is on {ports[it].port}" for it, kind in known.items())
        swapped = f"Wheel and shoe are swapped: {where}."
        return Finding(device, "fail", swapped, "Exchange the two plugs, or the two ports.")
    if (kind := known.get(device)) and kind != settings.__struct_config__.tag:
        fix = f'Set driver = "{kind}".' if DEVICES[kind] == device else 'Run "tapis ports".'
        return Finding(device, "fail", f"{settings.port} has {WORDS[kind]} on it.", fix)
    return None


def _check_wheel(
    heard: Listening, settings: CammeghSettings, *, may_reopen: bool
) -> Iterator[Finding]:
    traffic, port = heard.traffic["wheel"], settings.port
    if traffic.kind() == "silent":
        poll = "" if settings.poll_ms else " If its automatic status is off, set poll_ms."
        fix = f"Check the wheel's power, and that the cable is a null-modem one.{poll}"
        yield Finding("wheel", "fail", f"{port} is open, and nothing comes.", fix)
        return
    if not (statuses := traffic.statuses()):
        yield _unreadable_wheel(heard, settings, may_reopen=may_reopen)
        return

    faults = [
        reported("wheel", "fail", code, detail)
        for code in ("wheel-silent", "wheel-garbled", "wheel-sensor", "wheel-fault")
        if (detail := heard.trouble(code))
    ]
    if heard.config.roulette.pockets == 37 and any(it.pocket == "00" for it in statuses):
        double = "It shows a double zero, and the table is set for a single one."
        faults.append(Finding("wheel", "fail", double, "Set pockets = 38 in [roulette]."))
    talking = f"The wheel talks on {port} at {settings.baud} baud"
    yield from faults or [_by_errors(heard, "wheel", talking, _CABLE)]


def _unreadable_wheel(heard: Listening, settings: SerialSettings, *, may_reopen: bool) -> Finding:
    if may_reopen and (baud := find_speeds([settings]).get(settings.port)):
        slow = f"The wheel on {settings.port} talks at {baud} baud, and not at {settings.baud}."
        return Finding("wheel", "fail", slow, f"Set baud = {baud} in [wheel].")
    fix = f"Check that this is the wheel, and set to {settings.baud} baud, 8N1."
    if not may_reopen:
        fix += " With the table stopped, the doctor tries other speeds."
    return Finding("wheel", "fail", _gibberish(heard, "wheel", settings), fix)


def _check_shoe(heard: Listening, settings: SerialSettings) -> Iterator[Finding]:
    kind = heard.traffic["shoe"].kind(heard.config.shoe)
    gauges = heard.mirror.gauges()["shoe"]
    fix = f"Check that the shoe is set to {settings.baud} baud, 8N1."
    if kind != "noise":
        fix = 'Clean the reader. If no card is read, check "driver", "baud" and "codes" in [shoe].'
    if kind in ("text", "noise"):
        status: Verdict = "warn" if gauges["lines"] else "fail"
        yield Finding("shoe", status, _gibberish(heard, "shoe", settings), fix)
    elif gauges["lines"] or gauges["errors"] > 1:
        yield _by_errors(heard, "shoe", f"The shoe talks on {settings.port}", fix)
    else:
        yield Finding("shoe", "pass", f"{settings.port} is open.")
        draw = 'Draw a card during "tapis doctor --seconds 10", with the table closed.'
        yield Finding("shoe", "not-checked", "Its reading, since no card was drawn.", draw)


def _gibberish(heard: Listening, device: Device, settings: SerialSettings) -> str:
    traffic = heard.traffic[device]
    return f"{settings.port} gives {WORDS[traffic.kind(heard.config.shoe)]}: {traffic.sample()}."


def _by_errors(heard: Listening, device: Device, talking: str, fix: str) -> Finding:
    """A daemon has counted since it started. One bad line is no sign: the first is often torn."""
    gauges = heard.mirror.gauges()[device]
    good, bad = int(gauges["lines"]), int(gauges["errors"])
    if bad > 1 and bad > NOISY * (good + bad):
        noisy = f"{talking}, but {bad:,} of {good + bad:,} lines were unreadable."
        return Finding(device, "warn" if good else "fail", noisy, fix)
    return Finding(device, "pass", f"{talking}. Lines read: {good:,}.")
