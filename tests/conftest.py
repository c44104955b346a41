import time

import pytest
from hypothesis import HealthCheck, Phase, settings

from tests.support.commands import Books

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.explicit, Phase.generate],  # shrinking a long game takes minutes
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def books(tmp_path):
    books = Books(tmp_path / "books")
    yield books
    books.writer.close()


@pytest.fixture
def in_paris(monkeypatch):
    """The clocks go forward on 29 March 2026, and back on 25 October."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()
