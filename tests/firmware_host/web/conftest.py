import pytest

from tests.support.browser import Wheel, chromium
from tests.support.console import Console
from tests.support.daemon import SHOE, WHEEL, RunningTable
from tests.support.web import RunningWeb, add_staff

LIMITS = '[limits]\nminimum = 5\nmaximum = 1000\ncurrency = "EUR"\n'


@pytest.fixture
def settings():
    """What follows the game in [table]. A test may parametrize it."""
    return LIMITS


@pytest.fixture
def table(tmp_path, settings):
    """A table with both devices, a croupier and a manager."""
    with RunningTable(tmp_path, more=settings + WHEEL + SHOE) as table:
        add_staff(table.state_dir, "croupier")
        add_staff(table.state_dir, "manager", "manager")
        yield table


@pytest.fixture
def web(table):
    with RunningWeb(table.config_path) as web:
        yield web
        assert "Traceback" not in web.log.read_text()


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def console(browser, web):
    with Console(browser, web) as console:
        yield console


@pytest.fixture
def wheel(table):
    with Wheel(table.wheel) as wheel:
        yield wheel
