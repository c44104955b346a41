"""The work of a camera's process: frames in, and lines out."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from math import inf
from pathlib import Path
from threading import Thread

import cv2
import msgspec
import numpy as np

from hardware.camera.capture import open_camera
from hardware.camera.connection import READY, Job
from hardware.camera.driver import CameraDriver
from hardware.camera.film import Film, film_at
from hardware.camera.pictures import PictureWriter, picture_hash
from hardware.camera.protocol import Trouble, format_line
from hardware.camera.reader import Frame, Reader, Sighting
from hardware.camera.stream import Sharing, as_jpeg, shared_at
from hardware.camera.wheel.reader import WheelReader
from hardware.drivers import find_driver
from hardware.errors import DeviceError

BEAT_SECONDS = 0.5
FROZEN_SECONDS = 2.0
"""A live sensor has noise, so no two of its frames are quite alike."""


class Narrator:
    """Says what a reader sees, and how the camera is. `keep` is given each picture afterwards."""

    def __init__(
        self,
        reader: Reader | None,
        say: Callable[[bytes], object],
        keep: Callable[[bytes], object] | None = None,
        film: Film | None = None,
    ) -> None:
        self._reader, self._say, self._keep, self._film = reader, say, keep, film
        self._changed: Frame | None = None
        """The last frame that differed from the one before."""
        self._trouble: Trouble | None = None
        self._beat_at = -inf

    def see(self, frame: Frame) -> None:
        if not (self._changed and np.array_equal(frame.image, self._changed.image)):
            self._changed = frame
        frozen = frame.time - self._changed.time > FROZEN_SECONDS
        sightings = self._reader.see(frame) if self._reader and not frozen else []
        trouble = self._reader.trouble if self._reader else "unset"
        if frozen and not trouble:
            trouble = "frozen" if frame.image.any() else "covered"
        if trouble != self._trouble or frame.time - self._beat_at >= BEAT_SECONDS:
            self._trouble, self._beat_at = trouble, frame.time
            self._say(format_line("fault", trouble) if trouble else format_line("watching"))
        for sighting in sightings:
            self._tell(sighting)
        if self._film and self._reader and not trouble and self._film.is_due(frame.time):
            with suppress(cv2.error, MemoryError):
                self._film.add(as_jpeg(self._reader.crop(frame.image)), frame.time)

    def _tell(self, sighting: Sighting) -> None:
        jpeg = None
        if sighting.picture is not None:
            with suppress(cv2.error, MemoryError):
                jpeg = as_jpeg(sighting.picture)
        name = picture_hash(jpeg) if jpeg else None
        self._say(format_line(sighting.word, sighting.value, name))
        if jpeg and self._keep:
            self._keep(jpeg)
        if self._film and sighting.word in ("number", "unsure"):
            self._film.mark(sighting.word, sighting.value, name)


def main() -> None:
    # Whatever a library prints must not pass for a line.
    lines = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    job = msgspec.json.decode(sys.stdin.buffer.readline(), type=Job)
    Thread(target=_end_with_daemon, daemon=True).start()
    try:
        _watch(job, lines.write)
    except DeviceError as error:
        lines.write(" ".join(str(error).split()).encode(errors="replace") + b"\n")
    except BrokenPipeError:
        pass


def _watch(job: Job, say: Callable[[bytes], object]) -> None:
    kind = find_driver("wheel" if job.role == "wheel" else "shoe", job.settings["driver"])
    assert kind
    camera = msgspec.convert(job.settings, kind)
    assert isinstance(camera, CameraDriver)
    revision = camera.revision(job.site)
    reader, frames = camera.reader(job.site), open_camera(camera)
    first = next(frames)
    if reader:
        reader.crop(first.image)  # so that marks outside the picture are the reason for failing
    state_dir, sharing, film = Path(job.site.state_dir), None, None
    keep: Callable[[bytes], object] | None = None
    with suppress(OSError):
        # Files that "sudo tapis doctor" made here would shut the service out.
        if os.geteuid() != 0 or state_dir.stat().st_uid == 0:
            keep = PictureWriter(state_dir, job.role).keep
            sharing = Sharing(shared_at(job.site, job.role))
            if isinstance(reader, WheelReader):
                film = Film(reader.corner(first.image))
                film.share(film_at(job.site))
    say(READY)
    narrator = Narrator(reader, say, keep, film)
    for frame in chain([first], frames):
        if (latest := camera.revision(job.site)) != revision:  # a new pack has been taught
            revision, narrator = latest, Narrator(camera.reader(job.site), say, keep, film)
        narrator.see(frame)
        if sharing:
            sharing.offer(frame)


def _end_with_daemon() -> None:
    while os.read(0, 1):
        pass
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)  # with its rpicam-vid, if it has one
    os._exit(0)
