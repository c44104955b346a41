"""Something that a page holds open only for as long as it goes on asking."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import RLock, Timer
from typing import Generic, TypeVar

from firmware_host.errors import Problem

Held = TypeVar("Held")


class Lease(Generic[Held]):
    """Its methods block, so they are for threads."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._lock, self._cleanup = seconds, RLock(), ExitStack()
        self._held: Held | None = None
        self._timer: Timer | None = None

    @contextmanager
    def use(
        self, opener: Callable[[], AbstractContextManager[Held]] | None = None
    ) -> Iterator[Held]:
        """Without an `opener`, it must be open already."""
        with self._lock:
            if self._held is None:
                if opener is None:
                    raise Problem("It has ended, since the page was away. Start it again.")
                self._held = self._cleanup.enter_context(opener())
            if self._timer:
                self._timer.cancel()
            try:
                yield self._held
            finally:
                self._timer = Timer(self._seconds, self.end)
                self._timer.daemon = True
                self._timer.start()

    def end(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            self._held = None
            self._cleanup.close()
