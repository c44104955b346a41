"""The daemon's end of a camera: it starts the camera's process, and hears its lines."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from select import select
from time import monotonic, sleep
from typing import Any

import msgspec

from hardware.driver import Connection, Site
from hardware.errors import DeviceError
from hardware.port import READ_SIZE

READY = b"ready\n"
"""The first line of a process that has its camera open. Any other is the reason why it has not."""

START_SECONDS = 60.0
"""A small board that is still booting takes many seconds to load OpenCV."""
HUNG_SECONDS = 10.0
RETRY_SECONDS = 3.0
"""Loading OpenCV is costly, so a process that keeps failing is started no oftener than this."""

_started_at: dict[str, float] = {}


class Job(msgspec.Struct, frozen=True):
    """What the process is told, as one line of JSON on its standard input."""

    role: str
    settings: Any
    site: Site


class CameraProcess(Connection):
    def __init__(self, job: Job, device: str) -> None:
        if device in _started_at:
            sleep(max(_started_at[device] + RETRY_SECONDS - monotonic(), 0))
        _started_at[device] = monotonic()
        self._device = device
        # -P keeps the working folder out of the module path. The process ends when its standard
        # input does, so it cannot outlive a daemon that is killed.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "hardware.camera"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            process_group=0,
        )
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        try:
            self._start(job)
        except BaseException:
            self.close()
            raise
        self._heard_at = monotonic()

    def _start(self, job: Job) -> None:
        with suppress(BrokenPipeError):
            self._input.write(msgspec.json.encode(job) + b"\n")
        answered = select([self._output], [], [], START_SECONDS)[0]
        answer = self._output.readline(READ_SIZE) if answered else b""
        if answer != READY:
            raise DeviceError(
                answer.decode(errors="replace").strip()
                or f"The camera {self._device} did not start. Unplug it, and plug it in again."
            )

    def fileno(self) -> int:
        return self._output.fileno()

    def read(self) -> bytes:
        if not (data := self._output.read(READ_SIZE)):
            raise ConnectionError("the camera's process has ended")
        self._heard_at = monotonic()
        return data

    def check(self) -> None:
        if monotonic() - self._heard_at > HUNG_SECONDS:
            raise DeviceError(f"The camera {self._device} has stalled. Check its cable.")

    def close(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with its rpicam-vid, if it has one
        self._input.close()
        self._output.close()
        self._process.wait()
