"""Who else has a serial port open. Its lock is only advisory, and most programs ignore it."""

import os
from contextlib import suppress
from pathlib import Path


def other_readers(port: str, daemon: int | None = None) -> str | None:
    """A sentence on the programs seen to hold the port, apart from this one and the daemon.

    Only root sees those of other users.
    """
    if not os.path.exists(port):  # noqa: PTH110 (Path's own can raise)
        return None
    device, names = os.path.realpath(port), []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended, or is another user's
            if int(process.name) not in (daemon, os.getpid()) and _reads(process, device):
                name = (process / "comm").read_text(errors="replace").strip()
                names.append(f"{name} (process {process.name})")
    if not names:
        return None
    return f"{port} is in use by {', '.join(names)}. Stop that program: it takes the bytes."


def _reads(process: Path, device: str) -> bool:
    files = set()
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            files.add(str(descriptor.readlink()))
    # A program such as socat holds the pty that it makes, and is the far end of the line.
    makes_it = device.startswith("/dev/pts/") and any(file.endswith("/ptmx") for file in files)
    return device in files and not makes_it
