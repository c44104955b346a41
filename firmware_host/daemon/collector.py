"""Keeps the garbage collector out of the daemon's start, where it would find next to nothing."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making what lasts as long as the process. Later collections pass over it too."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
