"""What the settings of all devices have in common."""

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


class SerialSettings(DeviceSettings, frozen=True, kw_only=True):
    """A device on a serial line, at 8N1 with no flow control."""

    port: Annotated[str, Meta(min_length=1)]
    baud: Annotated[int, Meta(ge=300, le=1_000_000)] = 9600
