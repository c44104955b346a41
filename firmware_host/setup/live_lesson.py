"""A lesson in the pack that watches the spot on its own thread, however seldom a page asks.

This loads OpenCV. Call `require_libraries` before importing it.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

from msgspec import Struct

from firmware_host.config import Config
from firmware_host.errors import Problem
from firmware_host.setup.card_camera import live_frames, resume_lesson
from hardware.camera.cards.pack_file import StoredPack
from hardware.camera.cards.settings import CardCameraSettings
from hardware.camera.reader import Frame
from hardware.errors import DeviceError
from hardware.shoe.cards import Card

Keep = Callable[[StoredPack, bool], object]
"""Saves a pack, and is told whether it is finished. The web service may not write one itself."""

log = logging.getLogger(__name__)


class Progress(Struct, frozen=True):
    wanted: Card | None
    """None once the pack has been saved."""

    known: int
    advice: dict[Card, str]
    """For the cards that were last refused, a key of the lesson's advice."""


class LiveLesson:
    def __init__(self, config: Config, camera: CardCameraSettings, keep: Keep) -> None:
        self._keep, self._lesson = keep, resume_lesson(config.state_dir, camera)
        self._advice: dict[Card, str] = {}
        self._failure: Problem | DeviceError | None = None
        self._lock = Lock()

    def progress(self) -> Progress:
        with self._lock:
            if self._failure:
                raise self._failure
            wanted = None if self._lesson.checked else self._lesson.wanted
            return Progress(wanted, len(self._lesson.faces), self._advice)

    def take_back(self, *, all_of_them: bool) -> None:
        with self._lock:
            while self._lesson.take_back() and all_of_them:
                pass
            self._advice = {}

    def keep_progress(self) -> None:
        with self._lock:
            if self._failure or not self._lesson.checked:
                self._keep(StoredPack(cards=self._lesson.faces), False)

    def watch(self, frames: Iterator[Frame], ended: Event) -> None:
        try:
            for frame in frames:
                with self._lock:
                    if ended.is_set() or self._lesson.checked:
                        return
                    self._see(frame)
        except DeviceError as failure:
            self._failure = failure

    def _see(self, frame: Frame) -> None:
        lesson = self._lesson
        if outcome := lesson.see(frame):
            self._advice = {outcome.card: outcome.advice} if outcome.advice else {}
        if not lesson.wanted:
            self._advice = lesson.check()
        try:
            if lesson.checked:
                self._keep(lesson.checked, True)
        except Problem as failure:  # under the lock, or the pack might be reported as saved
            self._failure = failure


@contextmanager
def live_lesson(config: Config, camera: CardCameraSettings, keep: Keep) -> Iterator[LiveLesson]:
    lesson, ended = LiveLesson(config, camera, keep), Event()
    with live_frames(config, camera) as frames:
        Thread(target=lesson.watch, args=(frames, ended), daemon=True).start()
        try:
            yield lesson
        finally:
            ended.set()
            try:
                lesson.keep_progress()
            except Problem as problem:  # the page has gone, so there is nobody else to tell
                log.warning("%s", problem)
