"""What the settings of all devices have in common."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Annotated, Literal

from msgspec import Meta, Struct

Pin = Annotated[int, Meta(ge=0, le=27)]
"""A pin of the header, by its BCM number."""


class DeviceSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One table of the configuration. `__post_init__` raises ValueError for a bad combination."""

    def claims(self) -> list[tuple[str, int]]:
        """Each pin that these settings use, after the name of the setting that takes it."""
        return []


class InputPin(DeviceSettings, frozen=True, kw_only=True):
    pin: Pin
    pull: Literal["up", "down", "none"] = "up"
    active: Literal["low", "high"] = "low"

    def is_active(self, level: int) -> bool:
        return bool(level) == (self.active == "high")


def nearest(name: str, known: Iterable[str]) -> str:
    """A suggestion for a typo, or nothing if no name is near."""
    matches = get_close_matches(name.lower(), list(known), n=1)
    return f'Did you mean "{matches[0]}"?' if matches else ""
