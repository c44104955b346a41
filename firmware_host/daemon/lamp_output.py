"""The lamps, as the daemon drives them: from the game, or from a lamp test on a closed table."""

from collections.abc import Callable
from contextlib import suppress

from hardware.errors import DeviceError
from hardware.lamps.driver import Lamps


class LampOutput:
    """Calls `on_link` when the lamps fail, with the reason, and with None when they are back."""

    def __init__(self, lamps: Lamps | None, on_link: Callable[[str | None], None]) -> None:
        self._lamps, self._on_link = lamps, on_link
        self._lit: frozenset[str] = frozenset()
        self._test: tuple[int, ...] | None = None
        self._error: str | None = None

    def show(self, lit: frozenset[str]) -> None:
        self._lit = lit
        self.refresh()

    def test(self, outputs: tuple[int, ...] | None) -> None:
        """Light these outputs in place of the game's. None gives the lamps back."""
        self._test = outputs
        self.refresh()

    def refresh(self) -> None:
        if self._lamps is None:
            return
        error = None
        try:
            self._lamps.show(self._lit) if self._test is None else self._lamps.light(self._test)
        except DeviceError as failed:
            error = str(failed)
        if error != self._error:
            self._error = error
            self._on_link(error)

    def beat(self) -> None:
        # Lamps that cannot be driven may be showing something old: let the monostable cut them.
        if self._lamps and self._error is None:
            with suppress(DeviceError):
                self._lamps.beat()

    def close(self) -> None:
        lamps, self._lamps = self._lamps, None
        if lamps:
            with suppress(DeviceError):
                lamps.close()
