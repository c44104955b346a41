import subprocess
import sys
from uuid import uuid4

import pytest

from firmware_host.config import parse_config
from firmware_host.errors import BadInput
from sim import Bench
from tests.support.fake_table import configured, examined

HEAD = "from hardware.api import *\nclass Mine(WheelDriver, frozen=True):\n    speed: int = 1\n"
GOOD = f"{HEAD}    def decoder(self, pockets): return Decoder()\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(source, more=""):
        module = f"driver_{uuid4().hex}"
        if source:
            (tmp_path / f"{module}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)
        return configured(tmp_path, f'[wheel]\ndriver = "{module}:Mine"\n{more}')

    return load


@pytest.mark.parametrize(
    ("source", "more", "message"),
    [
        ("", "", "cannot be loaded (ModuleNotFoundError"),
        ("x = 1", "", "has no attribute 'Mine'"),
        ("def (", "", "SyntaxError"),
        ("raise SystemExit(0)", "", "SystemExit"),
        ("Mine = 1", "", "not a subclass of hardware.api.WheelDriver"),
        (HEAD, "", "Mine has no decoder()"),
        (GOOD, "sped = 2", '[wheel] has no setting "sped". Did you mean "speed"?'),
        (GOOD, 'speed = "2"', "must be a whole number"),
        (f"{GOOD}    def __post_init__(self): 1 / 0", "", "ZeroDivisionError"),
        (f"{GOOD}    def validate(self): raise ValueError('too fast')", "", "[wheel]: too fast."),
        (f"{GOOD}    def inputs(self): return 5", "", "TypeError"),
        (f"{GOOD}    def address(self): return {{}}[1]", "", "KeyError"),
        (f"{GOOD}    def claims(self): return [('led', 99)]", "", "<= 27"),
        (
            f"{GOOD}    inputs = lambda _: [InputPin(pin=4)]\n    claims = list",
            "",
            "leave out pin 4",
        ),
        (f"{GOOD}    advice = {{'jam': 'Free it'}}", "", "[wheel]: "),
    ],
)
def test_a_missing_or_broken_driver_is_a_mistake_in_the_configuration(load, source, more, message):
    with pytest.raises(BadInput) as refusal:
        load(source, more)
    assert message in str(refusal.value)


def test_a_driver_needs_no_device(load):
    [finding] = examined(load(GOOD), "wheel")["checks"]
    assert finding["status"] == "not-checked"


@pytest.mark.parametrize("check", ["check(self, heard)", "check_machine(self)"])
@pytest.mark.parametrize("body", ["1 / 0", "return [7]"])
def test_a_broken_check_is_a_finding(load, check, body):
    findings = examined(load(f"{GOOD}    def {check}: {body}"), "wheel")["checks"]
    assert [finding["fix"] for finding in findings if finding["status"] == "fail"] == [
        "Tell its author."
    ]


def test_the_simulator_says_that_it_has_no_such_device(load):
    with Bench(load(GOOD)) as table, pytest.raises(BadInput, match="brings no simulated wheel"):
        table.spin(17)


def test_settings_that_are_not_the_users_file_import_nothing(tmp_path):
    with pytest.raises(BadInput, match="only your own configuration"):
        parse_config({"table": {"game": "roulette"}, "wheel": {"driver": "this:s"}}, tmp_path)
    assert "this" not in sys.modules


@pytest.mark.parametrize("port", ["foo://x", "://x"])
def test_a_url_of_no_known_kind(tmp_path, port):
    with pytest.raises(BadInput, match=r"\[wheel\]: port begins .* socket://"):
        configured(tmp_path, f'[wheel]\ndriver = "cammegh"\nport = "{port}"')


def test_the_daemon_imports_only_the_drivers_that_are_configured(tmp_path):
    configured(tmp_path, '[wheel]\ndriver = "cammegh"\nport = "x"')
    script = (
        "import sys, pathlib, firmware_host.cli.run, firmware_host.daemon.process\n"
        "from firmware_host.config import load_config\n"
        "load_config(pathlib.Path('table.toml')).advice(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    names = ("cammegh", "optical", "barcode", "beetek", "apa102", "shift_register", "hardware.key")
    assert [name for name in names if name in loaded] == ["cammegh"]
