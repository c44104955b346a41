"""A table's configuration, moved onto the bench."""

import tomllib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from firmware_host.config import Config, load_config, parse_config
from firmware_host.config.examples import example
from firmware_host.config.settings import as_toml
from firmware_host.errors import BadInput
from firmware_host.rules.house import DEVICES, Game


def example_table(name: str = "both") -> Config:
    """By default the one with both a wheel and a shoe, so that one daemon plays every game."""
    return parse_config(tomllib.loads(example(name)), Path())


def with_game(config: Config, game: Game | None) -> Config:
    if game and game not in config.games():
        raise BadInput(
            f"This table has no {DEVICES[game]}, so it cannot play {game}. "
            f"Give --game {' or '.join(config.games())}."
        )
    return replace(config, table=replace(config.table, game=game or config.table.game))


def install(config: Config, path: Path) -> Config:
    """Write it out with nothing that leads to the real table: its ports, state or services."""
    settings = msgspec.to_builtins(config) | {"web": None, "mqtt": None, "backup": None}
    settings["table"]["state_dir"] = "state"
    for device in config.connected_devices():
        for key in ("port", "device"):
            if isinstance(settings[device].get(key), str):
                settings[device][key] = device
    path.write_bytes(as_toml(settings))
    return load_config(path)
