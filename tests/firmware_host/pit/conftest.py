import pytest

from tests.support.broker import Broker
from tests.support.daemon import until
from tests.support.pit import running_pit


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path / "broker") as broker:
        yield broker.start()


@pytest.fixture
def screens():
    return ""


@pytest.fixture
def pit(tmp_path, broker, screens):
    with running_pit(tmp_path / "pit", broker.settings(), screens) as pit:
        until(lambda: "Listening" in pit.log.read_text())
        yield pit
        assert "Traceback" not in pit.log.read_text()
