"""The optical driver. Its parts are imported when they are used, so the daemon starts quickly."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from hardware.decoder import Decoder
from hardware.driver import Calibration, Observation
from hardware.faults import Advice, Finding
from hardware.wheel.optical.layout import Layout


class OpticalSettings(Layout, frozen=True, kw_only=True, tag="optical"):
    confirmed = True
    """A magnet that slips by whole pockets leaves no sign, so a person checks each number."""

    advice: ClassVar = {
        "sensor-dead": Advice(
            "An optical or Hall sensor has lost its power, its wire or its aim.",
            'Check it while watching "tapis monitor".',
        ),
        "sensor-stuck": Advice(
            "An optical or Hall sensor is blocked, dazzled or shorted.",
            'Clean it, and check it while watching "tapis monitor".',
        ),
        "magnet-slipped": Advice(
            "The magnet or the sensors have moved, so numbers may be a pocket or two out.",
            'Check each number against the wheel. Fix the magnet, and run "tapis calibrate".',
        ),
    }

    def decoder(self, pockets: int) -> Decoder[Any]:
        from hardware.wheel.optical.decoder import OpticalDecoder

        return OpticalDecoder(self, pockets)

    def check(self, heard: Observation) -> Iterable[Finding]:
        from hardware.wheel.optical.diagnosis import check_sensors

        return check_sensors(self, heard)

    def calibrator(self) -> Callable[[Calibration], dict[str, Any]]:
        from hardware.wheel.optical.procedure import run

        return lambda session: run(self, session)
