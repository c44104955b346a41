"""Listens to every port and pin at once, for no longer than it takes to know."""

from collections import defaultdict
from time import monotonic

from firmware_host.controller.inputs import Edge, Input, Link, ShoeBytes, WheelBytes
from firmware_host.diagnostics.tap import DaemonTap, Tap
from firmware_host.diagnostics.traffic import Traffic
from hardware.settings import InputPin

USUAL_SECONDS = 1.2
"""A wheel speaks twice in this time, on whichever port it is."""

DOUBTFUL_SECONDS = 3.0
"""Longer than the longest press of a button, and than a wheel is ever silent."""


class Listening:
    def __init__(self, tap: Tap, seconds: float) -> None:
        self.tap, self.mirror, self.config = tap, tap.mirror, tap.mirror.config
        self.edges: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
        self.traffic = {
            str(device): Traffic(opened=isinstance(tap, DaemonTap))
            for device in self.config.serial_devices()
        }
        self.button_faults: dict[str, str] = {}
        """By name. One that clears while the doctor listens is still a fault."""
        began, spent = monotonic(), 0.0
        while spent < seconds or (spent < DOUBTFUL_SECONDS and self._in_doubt()):
            for heard in tap.take():
                self._note(heard.line)
            self._note_buttons()
            spent = monotonic() - began

    def trouble(self, code: str) -> str | None:
        """The detail of a fault that stands."""
        standing = self.mirror.state.faults.standing.get(code)
        return standing[1].detail if standing else None

    def always_on(self, wire: InputPin) -> bool:
        level = self.tap.levels.get(wire.pin)
        return level is not None and wire.is_active(level) and not self.edges[wire.pin]

    def _note(self, line: Input) -> None:
        match line:
            case WheelBytes() | ShoeBytes():
                device = "wheel" if isinstance(line, WheelBytes) else "shoe"
                self.traffic[device].add(line.bytes.encode("latin-1"))
            case Link() if line.device in self.traffic:
                self.traffic[line.device].link(line.error)
            case Edge() if not line.initial:
                self.edges[line.pin].append((line.at or line.t, line.level))

    def _note_buttons(self) -> None:
        _, memories = self.mirror.snapshot()
        if "buttons" in memories:
            buttons = memories["buttons"]["buttons"].items()
            self.button_faults |= {name: it["fault"] for name, it in buttons if it["fault"]}

    def _in_doubt(self) -> bool:
        opening = any(
            not (traffic.opened or self.trouble(f"{device}-port"))
            for device, traffic in self.traffic.items()
        )
        return opening or self._wheel_in_doubt() or self._buttons_in_doubt()

    def _wheel_in_doubt(self) -> bool:
        wheel, shoe = self.traffic.get("wheel"), self.traffic.get("shoe")
        if wheel is None or self.trouble("wheel-port") or self.trouble("wheel-silent"):
            return False
        return not (wheel.is_telling(self.config.shoe) or (shoe and shoe.statuses()))

    def _buttons_in_doubt(self) -> bool:
        return any(
            self.always_on(wire) or len(self.edges[wire.pin]) > 4
            for name, wire in self.config.button_pins().items()
            if name not in self.button_faults
        )
