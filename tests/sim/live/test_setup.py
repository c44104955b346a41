import tomllib

import pytest
from msgspec.structs import replace

from firmware_host.config import parse_config
from firmware_host.config.examples import EXAMPLES, example
from firmware_host.errors import BadInput
from sim.live.setup import install, with_game


def loaded(name, folder, more=""):
    return parse_config(tomllib.loads(example(name) + more), folder)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_table_keeps_its_settings_but_nothing_that_leads_to_the_real_one(name, tmp_path):
    real = loaded(
        name,
        tmp_path,
        '[web]\nlisten = "0.0.0.0"\n[mqtt]\nhost = "broker"\n[backup]\nfolder = "usb"',
    )
    real = replace(real, table=replace(real.table, name='"Salle" \\ privée\x7f\n🎲'))
    bench = install(real, tmp_path / "table.toml")

    assert bench.state_dir == tmp_path / "state"
    assert (bench.web.listen, bench.mqtt, bench.backup) == ("127.0.0.1", None, None)
    for device, settings in bench.connected_devices().items():
        moved = {"device" if device == "keypad" else "port": str(tmp_path / device)}
        assert settings == replace(getattr(real, device), **moved)
    assert bench.house() == real.house()
    for section in ("lamps", "buttons", "limits"):
        assert getattr(bench, section) == getattr(real, section)
    assert bench.table.name == real.table.name


def test_a_game_needs_its_device(tmp_path):
    with pytest.raises(BadInput, match="no shoe"):
        with_game(loaded("roulette", tmp_path), "rouge-et-noir")
