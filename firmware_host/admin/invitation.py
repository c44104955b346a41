"""The two QR codes that lead a phone to a new table, as text for a terminal or its own screen."""

import os
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

import msgspec
import segno
from segno.helpers import make_wifi

from firmware_host.admin import network_manager
from firmware_host.admin.first_manager import (
    code_in_force,
    drop_spent_code,
    make_code,
    welcome_path,
)
from firmware_host.admin.machine import run, system_path
from firmware_host.admin.network_manager import OWN_ADDRESS
from firmware_host.admin.privileges import as_table_user
from firmware_host.admin.running_table import config_in_use, state_dir
from firmware_host.admin.wifi import changing_plan, read_plan
from firmware_host.errors import Problem
from firmware_host.files.durable import write_whole

SCREEN = "/etc/issue.d/tapis.issue"
_BORDER = 2
_COLUMN = 40
_BLACK_ON_WHITE, _PLAIN = "\x1b[30;107m", "\x1b[0m"


def open_to_phones(path: Path) -> None:
    """For the installer, on a table that is new."""
    make_code(config_in_use(path).state_dir)
    with changing_plan() as plan:
        plan.own = True


def wifi_qr(ssid: str, password: str) -> segno.QRCode:
    return make_wifi(ssid, password, security="WPA")


def invitation(path: Path) -> str:
    """It is empty unless there is a code to show."""
    if not (found := as_table_user(list[str], lambda: _scheme_and_rest(path))):
        return ""
    (scheme, rest), plan, other = found, read_plan(), _other_address()
    address = f"https://{other}:{rest}" if other else f"{scheme}://{OWN_ADDRESS.ip}:{rest}"
    drawn = zip_longest(
        _drawn(wifi_qr(plan.ssid, plan.password), _COLUMN),
        _drawn(segno.make_qr(address), 0),
        fillvalue=" " * _COLUMN,
    )
    first = "Where there is no other network:" if other else "1. Join the table's Wi-Fi:"
    then = "On this network, open:" if other else "2. Then open:"
    lines = [
        "Set this table up from a phone.\n",
        f"{first:{_COLUMN}}{then}",
        *map("".join, drawn),
        f"Wi-Fi: {plan.ssid}, with the password {plan.password}",
        f"Page:  {address}",
        "If the page does not open, switch the phone's mobile data off.",
    ]
    if other:
        lines.append("The browser warns once of the table's own certificate. Go on to the page.")
        lines.append(f"On the table's own Wi-Fi: {scheme}://{OWN_ADDRESS.ip}:{rest}")
    return "\n".join(lines) + "\n\n"


def show_invitation(path: Path) -> bool:
    """Keep the text above the login prompt true. Says whether there is a code to show."""
    screen, text = system_path(SCREEN), b""
    with suppress(Problem):
        folder = state_dir(path)
        as_table_user(type(None), lambda: drop_spent_code(folder))
        text = invitation(path).encode()
    if text != (screen.read_bytes() if screen.exists() else b""):
        if screen.exists():
            _clear_screen()
        if text:
            write_whole(screen, text, private=True)
        else:
            screen.unlink()
        with suppress(Problem):
            run("/usr/sbin/agetty", "--reload")
    return bool(text)


def _clear_screen() -> None:
    """The new login prompt would come below the old text, which has the Wi-Fi's password."""
    with suppress(OSError):
        terminal = os.open(system_path("/dev/tty1"), os.O_WRONLY | os.O_NOCTTY)
        with os.fdopen(terminal, "wb") as screen:
            screen.write(b"\x1b[H\x1b[2J\x1b[3J")


def _scheme_and_rest(path: Path) -> list[str]:
    """The scheme on the table's own Wi-Fi, and all of the address that follows the host."""
    config = config_in_use(path)
    code = code_in_force(config.state_dir)
    if not (code and code.shown):
        return []
    return ["https" if config.web.cert_file else "http", f"{config.web.port}{welcome_path(code)}"]


def _other_address() -> str | None:
    """The table's address on another network, unless its radio is free for its own."""
    with suppress(Problem):
        radio = network_manager.radio()
        if radio and (radio.is_own or radio.state == "disconnected"):
            return None
    with suppress(Problem):
        links = msgspec.json.decode(run("/usr/bin/ip", "-json", "-4", "address", "show", "up"))
        addresses = (address for link in links for address in link.get("addr_info", ()))
        return next((each["local"] for each in addresses if each["scope"] == "global"), None)
    return None


def _drawn(code: segno.QRCode, width: int) -> list[str]:
    """Two rows to a line, in colours of its own, since a terminal may be light or dark."""
    rows = [[bool(dark) for dark in row] for row in code.matrix_iter(border=_BORDER)]
    rows.append([False] * len(rows))
    lines = [
        "".join(" ▄▀█"[2 * top + bottom] for top, bottom in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]
    return [f"{_BLACK_ON_WHITE}{line}{_PLAIN}{' ' * (width - len(line))}" for line in lines]
