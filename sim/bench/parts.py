"""What a table has that can be worked or broken, by the names that the bench gives them."""

from collections.abc import Collection
from typing import Literal, get_args

from firmware_host.config import Config
from firmware_host.config.mistakes import nearest
from firmware_host.errors import BadInput
from hardware.settings import InputPin
from hardware.wheel.cammegh.settings import CammeghSettings
from hardware.wheel.optical.settings import OpticalSettings
from sim import rotor, wheel

DETOURS = ("hopping-ball", "retried-launch")
"""Mishaps after which the ball still ends in its pocket, in plain view."""

Device = Literal["wheel", "shoe"]
Jam = Literal["dead", "stuck"]


def check(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        hint = nearest(name, known) or (f"It has {', '.join(known)}." if known else "It has none.")
        raise BadInput(f'this table has no {what} "{name}". {hint}')


def pins(config: Config) -> dict[str, InputPin]:
    """Its buttons, and the sensors of an optical wheel."""
    named = config.button_pins()
    if isinstance(config.wheel, OpticalSettings):
        named |= {f"index-{n}": each for n, each in enumerate(config.wheel.index, 1)}
        named |= {f"ball-{n}": each for n, each in enumerate(config.wheel.ball, 1)}
        named["track"] = config.wheel.track
    return named


def mendable(config: Config) -> list[str]:
    return [*pins(config), "disk"]


def mishaps(config: Config) -> tuple[str, ...]:
    """All that can befall a spin of its wheel."""
    if isinstance(config.wheel, OpticalSettings):
        return (*get_args(rotor.Mishap), "hopping-ball")
    return (*get_args(wheel.Mishap), *DETOURS) if config.wheel else ()


def powered(config: Config) -> tuple[str, ...]:
    """What has a power switch."""
    return ("table", "wheel") if isinstance(config.wheel, CammeghSettings) else ("table",)


def devices(config: Config) -> list[str]:
    return [name for name in get_args(Device) if getattr(config, name)]
