"""A daemon that never collected again would grow for as long as it ran."""

import gc

import pytest

from firmware_host.daemon.collector import collector_paused


def test_collection_resumes_even_if_the_start_fails():
    def start():
        with collector_paused():
            assert not gc.isenabled()
            raise OSError("no such chip")

    with pytest.raises(OSError, match="no such chip"):
        start()
    gc.unfreeze()
    assert gc.isenabled()
