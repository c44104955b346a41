"""Sends the two frames that people wait for ahead of the steps that would bring them."""

from collections.abc import Callable
from contextlib import suppress

from firmware_host.controller.core import Controller
from hardware.readings import Reading, Slowing


class EarlyFrames:
    """The step still follows, and its own frame stands if that differs."""

    def __init__(self, controller: Controller, show: Callable[[frozenset[str]], None]) -> None:
        self._controller, self._show = controller, show
        self._closing: frozenset[str] | None = None
        self._prepared_at = -1
        controller.on_readings = self._on_readings

    def prepare(self) -> None:
        """Work out the frame for no-more-bets. Call it when the loop has nothing else to do."""
        controller = self._controller
        if self._prepared_at != controller.changes:
            self._prepared_at, self._closing = controller.changes, None
            if "bets-open" in (controller.state.lit or ()):
                with suppress(Exception):  # the step itself will report it
                    self._closing = controller.preview("wheel", Slowing())

    def on_saved(self, now: float) -> None:
        """It is drawn from the present state, and so has no result that a launch has overtaken."""
        controller = self._controller
        if now < controller.next_deadline():  # or else a timer comes first
            self._show(controller.lit_once_saved())

    def _on_readings(self, device: str, readings: list[Reading]) -> list[Reading]:
        is_current = self._prepared_at == self._controller.changes
        if self._closing and is_current and device == "wheel" and readings == [Slowing()]:
            self._show(self._closing)
        return readings
