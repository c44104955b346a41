"""A wheel or a shoe with no sensor. The croupier gives each number or card."""

from collections.abc import Iterator
from typing import Any

from hardware.decoder import Decoder
from hardware.driver import Observation, ShoeDriver, WheelDriver
from hardware.faults import Finding


class ManualWheelSettings(WheelDriver, frozen=True, kw_only=True, tag="manual"):
    def decoder(self, pockets: int) -> Decoder[Any]:
        return Decoder()

    def check(self, heard: Observation) -> Iterator[Finding]:
        yield Finding("wheel", "pass", "The wheel has no sensor. The croupier gives each number.")


class ManualShoeSettings(ShoeDriver, frozen=True, kw_only=True, tag="manual"):
    def decoder(self) -> Decoder[Any]:
        return Decoder()

    def check(self, heard: Observation) -> Iterator[Finding]:
        yield Finding("shoe", "pass", "The shoe has no reader. The croupier gives each card.")
