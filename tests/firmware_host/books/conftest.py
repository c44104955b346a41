import time

import pytest


@pytest.fixture(autouse=True)
def in_paris(monkeypatch):
    """The clocks go forward on 29 March 2026, and back on 25 October."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()
