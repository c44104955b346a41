import signal
import time

import pytest
from hypothesis import HealthCheck, Phase, settings

from firmware_host.web import staff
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


def pytest_configure():
    # A run that is started with "&" or nohup ignores these, and so would each process it starts.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGHUP, signal.SIGQUIT):
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def _quick_passwords():
    """A password keeps its own cost, so a server in another process checks these quickly too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(staff, "_COST", 4)
        yield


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
