"""The devices that send bytes, by what was heard on their connections."""

import os
from collections.abc import Iterator

from firmware_host.doctor.finding import failure
from firmware_host.doctor.listening import Listening
from firmware_host.doctor.machine import pi_model
from firmware_host.monitor.traffic import WORDS, find_speeds, title
from hardware.driver import InputDriver
from hardware.drivers import InputRole, is_outside
from hardware.faults import Finding, Verdict
from hardware.holders import other_readers
from hardware.serial_port import SerialDriver, is_url

NOISY = 0.02
"""The share of unreadable lines at which a cable is suspect."""

_TO_MAKE_IT_SPEAK = {"wheel": "Spin the wheel", "shoe": "Draw a card", "keypad": "Press Enter"}


def check_port(device: InputRole, driver: InputDriver) -> Iterator[Finding]:
    """Check a local serial port for faults that listening to it would not show."""
    if not isinstance(driver, SerialDriver) or is_url(driver.port):
        return
    # On a Pi 5 the name can be moved to the header's UART, which is ttyAMA0.
    on_header = os.path.realpath(driver.port) == "/dev/ttyAMA0"
    pi_5 = (pi_model() or "").startswith("Raspberry Pi 5")
    if driver.port == "/dev/serial0" and pi_5 and not on_header:
        debug = "On a Pi 5, /dev/serial0 is the debug connector, and not GPIO 14 and 15."
        fix = 'For those, add dtoverlay=uart0-pi5 to config.txt, and set port = "/dev/ttyAMA0".'
        yield Finding(device, "warn", debug, fix)
    if os.geteuid():
        unseen = f"Whether another user's program reads {driver.port}, which only root can see."
        yield Finding(device, "not-checked", unseen, 'Run "sudo tapis doctor".')


def check_connection(
    heard: Listening, device: InputRole, driver: InputDriver, daemon: int | None
) -> Finding | None:
    """Why nothing of use comes, if so. With no daemon, the port is reopened at other speeds."""
    traffic, address = heard.traffic[device], str(driver.address())
    error = heard.fault(f"{device}-port")
    if daemon and isinstance(driver, SerialDriver):
        error = error or other_readers(address, daemon)
    if error:
        return failure(device, error)
    if not traffic.opened:
        late = f"{address} did not open in time."
        return Finding(device, "fail", late, "Check the address, and the device server.")
    if _is_idle(heard, device, driver):
        return None
    if sender := traffic.sender():
        return _stranger(heard, device, driver, sender)
    if not driver.never_silent:
        return None
    if traffic.kind() == "silent":
        silence = f"{address} is open, and nothing comes."
        return Finding(device, "fail", silence, driver.remedy(silent=True))

    fix = driver.remedy(silent=False)
    if isinstance(driver, SerialDriver):
        fix = f"Check that this is the {device}, and set to {driver.baud} baud, 8N1."
        if daemon:
            fix += " With the table stopped, the doctor tries other speeds."
        elif found := find_speeds([driver], [driver]).get(address):
            slow = f"The {device} on {address} talks at {found[0]} baud, and not at {driver.baud}."
            return Finding(device, "fail", slow, f"Set baud = {found[0]} in [{device}].")
    return Finding(device, "fail", _unreadable(heard, device, driver), fix)


def _is_idle(heard: Listening, device: InputRole, driver: InputDriver) -> bool:
    """Whether what comes may be the status lines of a device that has no spin or card to tell of.

    An outside driver need not recognise those. Then its own count of good lines decides, and if it
    keeps none, nothing shows that they are unreadable.
    """
    traffic = heard.traffic[device]
    if not is_outside(driver.driver) or traffic.kind() == "silent":
        return False
    if "lines" in heard.mirror.gauges().get(device, {}):
        return heard.counts(device)[0] > 0
    return not traffic.sender() and type(driver).recognises is InputDriver.recognises


def _stranger(
    heard: Listening, device: InputRole, driver: InputDriver, sender: InputDriver
) -> Finding | None:
    if sender.driver == driver.driver:
        return None
    fix = f'Set driver = "{sender.driver}".' if sender.role == device else 'Run "tapis ports".'
    return Finding(device, "fail", f"{driver.address()} has {title(sender)} on it.", fix)


def check_swapped(heard: Listening) -> list[Finding]:
    devices = {
        name: driver
        for name, driver in heard.config.connected_devices().items()
        if name != "keypad"
    }
    senders = {name: sender for name in devices if (sender := heard.traffic[name].sender())}
    both = "wheel" in devices and "shoe" in devices
    if not (both and senders) or any(sender.role == name for name, sender in senders.items()):
        return []
    places = (
        f"{title(sender)} is on {devices[name].address()}" for name, sender in senders.items()
    )
    swapped = f"Wheel and shoe are swapped: {' and '.join(places)}."
    fix = "Exchange the two plugs, or the two ports."
    return [Finding("wheel", "fail", swapped, fix), Finding("shoe", "fail", swapped, fix)]


def check_reading(heard: Listening, device: InputRole, driver: InputDriver) -> Iterator[Finding]:
    """Judge how well a device's lines are read.

    One bad line is allowed: the first is often torn.
    """
    traffic, (good, bad) = heard.traffic[device], heard.counts(device)
    talking, fix = f"The {device} talks on {driver.address()}", driver.remedy(silent=False)
    idle = _is_idle(heard, device, driver)
    if not (traffic.sender() or idle) and traffic.kind() != "silent":
        if traffic.kind() == "noise" and isinstance(driver, SerialDriver):
            fix = f"Check that the {device} is set to {driver.baud} baud, 8N1."
        status: Verdict = "warn" if good else "fail"
        yield Finding(device, status, _unreadable(heard, device, driver), fix)
    elif bad > 1 and bad > NOISY * (good + bad):
        noisy = f"{talking}, but {bad:,} of {good + bad:,} lines were unreadable just now."
        yield Finding(device, "warn" if good else "fail", noisy, fix)
    elif good or traffic.sender():
        yield Finding(
            device, "pass", f"{talking}. Lines read just now: {good:,}." if good else f"{talking}."
        )
    else:
        yield Finding(device, "pass", f"{driver.address()} is open.")
        act = _TO_MAKE_IT_SPEAK.get(device, "Use it")
        fix = f'{act} during "tapis doctor --seconds 10", with the table closed.'
        sent = f"only {traffic.sample()}" if idle else "nothing"
        yield Finding(device, "not-checked", f"Its reading, since it sent {sent}.", fix)


def count_earlier(heard: Listening, device: InputRole) -> Iterator[Finding]:
    """The daemon's totals, which say nothing of how the line is now."""
    good, bad = heard.counts(device, earlier=True)
    if bad > 1:  # the first line after a port is opened is often torn
        totals = f"Since the table started, {bad:,} of {good + bad:,} lines were unreadable."
        if bad > NOISY * (good + bad):
            fix = "Look for a loose plug, and keep the cable away from the lamps' wires."
            yield Finding(device, "warn", totals, fix, past=True)
        else:
            yield Finding(device, "pass", totals, past=True)


def _unreadable(heard: Listening, device: InputRole, driver: InputDriver) -> str:
    traffic = heard.traffic[device]
    return f"{driver.address()} gives {WORDS[traffic.kind()]}: {traffic.sample()}."
