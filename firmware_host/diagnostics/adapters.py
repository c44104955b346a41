"""The serial adapters of this machine, what is on each, and how to give it a lasting name."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from serial.tools.list_ports import comports
from serial.tools.list_ports_common import ListPortInfo

from firmware_host.config import Config
from firmware_host.diagnostics.access import Running
from firmware_host.diagnostics.holders import rivals
from firmware_host.diagnostics.traffic import DEVICES, Kind, find_speeds, listen
from hardware.settings import SerialSettings

RULES_FILE = "/etc/udev/rules.d/99-tapis.rules"

_PLAIN = re.compile(r"[\w.:-]+", re.ASCII)
"""An adapter chooses its own serial number, and a quote or a star in it would change the rule."""


class Adapter(Struct, kw_only=True):
    """This is printed as JSON. It may gain keys, and may never lose one."""

    port: str
    description: str | None = None
    serial: str | None = None
    configured: str | None = None
    """The device that the configuration puts on it."""
    heard: Kind | None = None
    """None if it was not listened to."""
    baud: int = 9600
    sample: str | None = None
    problem: str | None = None
    settings: str | None = None
    udev_rule: str | None = None


def survey_adapters(
    config: Config | None, running: Running | None, named: Sequence[str], seconds: float
) -> list[Adapter]:
    """Those that are `named`, or else all that the kernel or the configuration knows."""
    config = running.config if running else config
    devices = config.serial_devices() if config else {}
    configured = {_real(settings.port): (name, settings) for name, settings in devices.items()}
    plugged = {_real(info.device): info for info in sorted(comports())}
    ports = named or [*(it.port for it in devices.values()), *plugged]

    adapters: dict[str, Adapter] = {}
    for port in ports:
        adapter = adapters.setdefault(real := _real(port), Adapter(port=port))
        if info := plugged.get(real):
            adapter.description, adapter.serial = info.description, info.serial_number
        if real in configured:
            adapter.configured, adapter.baud = configured[real][0], configured[real][1].baud

    taken = configured if running else {}
    for real, adapter in adapters.items():
        busy = 'The running table has this port. "tapis doctor" asks it what it hears.'
        adapter.problem = busy if real in taken else rivals(adapter.port)
    _identify([it for it in adapters.values() if not it.problem], config, seconds)
    for real, adapter in adapters.items():
        _advise(adapter, _match(plugged[real], [*plugged.values()]) if real in plugged else None)
    return list(adapters.values())


def _real(port: str) -> str:
    return port if "://" in port else os.path.realpath(port)


def _identify(adapters: list[Adapter], config: Config | None, seconds: float) -> None:
    shoe = config.shoe if config else None
    ports = {it.port: SerialSettings(port=it.port, baud=it.baud) for it in adapters}
    heard = listen(ports.values(), seconds, shoe)
    speeds = find_speeds(ports[port] for port, it in heard.items() if it.kind(shoe) == "noise")
    for adapter in adapters:
        traffic = heard[adapter.port]
        if not traffic.opened:
            adapter.problem = traffic.error or f"{adapter.port} did not open in time."
        elif adapter.port in speeds:
            adapter.heard, adapter.baud = "cammegh", speeds[adapter.port]
        else:
            adapter.heard = traffic.kind(shoe)
            adapter.sample = traffic.sample() if traffic.data else None


def _match(info: ListPortInfo, plugged: list[ListPortInfo]) -> str | None:
    """What tells this adapter from the others: its serial number, or else its USB socket."""
    serial = info.serial_number or ""
    if _PLAIN.fullmatch(serial) and sum(it.serial_number == serial for it in plugged) == 1:
        return f'ATTRS{{serial}}=="{serial}"'
    return f'KERNELS=="{info.location}"' if info.location else None


def _advise(adapter: Adapter, match: str | None) -> None:
    # A silent adapter is most likely the shoe's, since a wheel is never silent for long.
    likely = "shoe" if adapter.heard in ("silent", "text") else None
    device = DEVICES.get(adapter.heard or "") or adapter.configured or likely
    if device and match:
        adapter.udev_rule = f'SUBSYSTEM=="tty", {match}, SYMLINK+="tapis-{device}"'
    if adapter.heard in DEVICES:
        port = adapter.port if "://" in adapter.port else str(Path(adapter.port).absolute())
        port = f"/dev/tapis-{device}" if match else port
        baud = f"baud = {adapter.baud}\n" if adapter.baud != 9600 else ""
        adapter.settings = f'[{device}]\ndriver = "{adapter.heard}"\nport = {_quoted(port)}\n{baud}'


def _quoted(text: str) -> str:
    return msgspec.json.encode(text).decode()  # a JSON string is a TOML one too
