"""Listens to every port and pin at once, for no longer than it takes to know."""

from collections import defaultdict
from time import monotonic

import msgspec
from msgspec.structs import replace

from firmware_host.controller.inputs import Bytes, Edge, Input, Link, sender_of
from firmware_host.monitor.tap import DaemonTap, Tap
from firmware_host.monitor.traffic import Traffic, candidates
from hardware.decoder import Decoder
from hardware.driver import InputDriver, Observation
from hardware.drivers import InputRole

USUAL_SECONDS = 1.2
"""A wheel speaks twice in this time, on whichever port it is."""

DOUBTFUL_SECONDS = 3.0
"""Longer than the longest press of a button, and than a wheel is ever silent."""


class Listening:
    def __init__(self, tap: Tap, seconds: float) -> None:
        self.tap, self.mirror, self.config = tap, tap.mirror, tap.mirror.config
        self.edges: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
        self.pins = Observation(decoder=Decoder(), pockets=0, edges=self.edges, levels=tap.levels)
        devices = self.config.connected_devices()
        self.traffic = {
            str(name): Traffic(
                candidates(driver, *devices.values()), opened=isinstance(tap, DaemonTap)
            )
            for name, driver in devices.items()
        }
        self.button_faults: dict[str, str] = {}
        """By name. One that clears while the doctor listens is still a fault."""
        self._counted = self.mirror.gauges()
        if seconds == USUAL_SECONDS and not self.config.inputs() and devices.keys() <= {"keypad"}:
            seconds = 0  # nothing here speaks unless someone presses it
        began, spent = monotonic(), 0.0
        while (
            spent < seconds
            or (spent < DOUBTFUL_SECONDS and self._in_doubt())
            or any(self._is_starting(*device, spent) for device in devices.items())
        ):
            for heard in tap.take():
                self._note(heard.line)
            self._note_buttons()
            spent = monotonic() - began

    def fault(self, code: str) -> str | None:
        """The detail of a fault that stands."""
        standing = self.mirror.state.faults.standing.get(code)
        return standing[1].detail if standing else None

    def counts(self, device: str, *, earlier: bool = False) -> tuple[int, int]:
        """The good lines and the bad: while the doctor listened, or from the start until then."""
        before, now = self._counted.get(device, {}), self.mirror.gauges().get(device, {})
        good, bad = (
            int(
                before.get(gauge, 0)
                if earlier
                else max(now.get(gauge, 0) - before.get(gauge, 0), 0)
            )
            for gauge in ("lines", "errors")
        )
        return good, bad

    def observation(self, device: InputRole) -> Observation:
        pockets, (_, memories) = self.config.roulette.pockets, self.mirror.snapshot()
        decoder = self.config.input_devices()[device].new_decoder(pockets)
        if device in memories:
            decoder.memory = msgspec.convert(memories[device], type(decoder.memory))
        reads = self.traffic[device].reads if device in self.traffic else []
        return replace(self.pins, decoder=decoder, pockets=pockets, reads=reads)

    def _note(self, line: Input) -> None:
        match line:
            case _ if isinstance(line, Bytes):
                self.traffic[sender_of(line)].add(line.bytes.encode("latin-1"), line.t)
            case Link() if line.device in self.traffic:
                self.traffic[line.device].link(line.error)
            case Edge() if not line.initial:
                self.edges[line.pin].append((line.at or line.t, line.level))

    def _note_buttons(self) -> None:
        _, memories = self.mirror.snapshot()
        if "buttons" in memories:
            buttons = memories["buttons"]["buttons"].items()
            self.button_faults |= {
                name: button["fault"] for name, button in buttons if button["fault"]
            }

    def _is_starting(self, device: str, driver: InputDriver, spent: float) -> bool:
        """A camera is slow to open, and must then watch for a while to know that it is covered."""
        if not driver.fault_seconds or self.mirror.state.faults.codes_from(device):
            return False
        if not (reads := self.traffic[device].reads):
            return spent < driver.open_seconds
        was_running = self.counts(device, earlier=True)[0] > 0
        return not was_running and monotonic() < reads[0][0] + driver.fault_seconds

    def _in_doubt(self) -> bool:
        devices = self.config.connected_devices().items()
        return self._buttons_in_doubt() or any(self._device_in_doubt(*device) for device in devices)

    def _device_in_doubt(self, device: str, driver: InputDriver) -> bool:
        if self.fault(f"{device}-port") or self.fault(f"{device}-silent"):
            return False
        traffic = self.traffic[device]
        if traffic.sender() and self.counts(device)[1] == 1:  # a torn line, or the first of many
            return True
        if not (traffic.opened and driver.never_silent):
            return not traffic.opened
        return not (
            traffic.is_telling()
            or any(traffic.sender() is driver for traffic in self.traffic.values())
        )

    def _buttons_in_doubt(self) -> bool:
        return any(
            self.pins.always_on(wire) or len(self.edges[wire.pin]) > 4
            for name, wire in self.config.button_pins().items()
            if name not in self.button_faults
        )
