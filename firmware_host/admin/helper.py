"""`tapis-admin@.service`: the helper that has root's rights.

systemd starts one for each connection to its socket, which is its standard input. It carries out
one action of `actions.py`, answers, and ends.
"""

import socket
import struct
import sys
from pathlib import Path

import msgspec

from firmware_host.admin.allowed import Forbidden
from firmware_host.admin.answer import answer_to
from firmware_host.admin.asking import Request
from firmware_host.admin.machine import system_path
from firmware_host.admin.privileges import set_table_user
from firmware_host.errors import BadInput

LONGEST_REQUEST = 4 << 20
"""Room for a logo, or for the pictures of a pack, in base64."""
REQUEST_SECONDS = 10.0
ASKER = "/system.slice/tapis-web.service"


def main(config: str, user: str) -> None:
    set_table_user(user)
    with socket.socket(fileno=sys.stdin.fileno()) as line:
        line.settimeout(REQUEST_SECONDS)
        line.sendall(answer_to(lambda: _carry_out(line, Path(config))))


def _carry_out(line: socket.socket, path: Path) -> object:
    _check_asker(line)
    request = _read_request(line)
    return request.action.carry_out(path, request.by)


def _check_asker(line: socket.socket) -> None:
    """All of Tapis's services have one user, and only the web service knows who is a manager."""
    pid, _, _ = struct.unpack("3i", line.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    if f"0::{ASKER}" not in system_path(f"/proc/{pid}/cgroup").read_text().splitlines():
        raise Forbidden("Only the table's web service may ask the helper.")


def _read_request(line: socket.socket) -> Request:
    with line.makefile("rb") as file:
        try:
            return msgspec.json.decode(file.readline(LONGEST_REQUEST), type=Request)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise BadInput(f"The request cannot be read: {error}.") from None


if __name__ == "__main__":
    main(*sys.argv[1:])
