"""How other threads, and signals, get work done on the loop's thread."""

import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from selectors import EVENT_READ, BaseSelector
from threading import Thread
from typing import TypeVar

from firmware_host.errors import Problem

Found = TypeVar("Found")


class CallQueue:
    def __init__(self, selector: BaseSelector) -> None:
        self._calls: deque[Callable[[], None]] = deque()
        self._read_fd, self.wakeup_fd = os.pipe()
        os.set_blocking(self.wakeup_fd, False)
        selector.register(self._read_fd, EVENT_READ, self._run)

    def post(self, call: Callable[[], None]) -> None:
        self._calls.append(call)
        with suppress(BlockingIOError):  # the loop is being woken already
            os.write(self.wakeup_fd, b"!")

    def in_background(
        self,
        work: Callable[[], Found],
        done: Callable[[Found], None],
        failed: Callable[[str], None],
    ) -> None:
        """Do what may block on a thread of its own, and then go on from the loop's."""

        def job() -> None:
            try:
                self.post(partial(done, work()))
            except Exception as error:
                self.post(
                    partial(failed, str(error) if isinstance(error, Problem) else repr(error))
                )

        Thread(target=job, daemon=True).start()

    def _run(self) -> None:
        os.read(self._read_fd, 1 << 16)
        # Only those here now, so that a flood of edges cannot keep the loop from its other work.
        for _ in range(len(self._calls)):
            self._calls.popleft()()
