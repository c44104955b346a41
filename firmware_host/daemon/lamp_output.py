"""The lamps, as the daemon drives them: from the game, or from a lamp test on a closed table."""

from collections.abc import Callable
from contextlib import suppress

from hardware.board import Board
from hardware.errors import DeviceError, explain_failure
from hardware.lamps.driver import LampDriver, Lamps


class LampOutput:
    """Calls `on_link` when the lamps fail, with the reason, and with None when they are back."""

    def __init__(
        self, driver: LampDriver | None, board: Board, on_link: Callable[[str | None], None]
    ) -> None:
        self._driver, self._board, self._on_link = driver, board, on_link
        self._lamps: Lamps | None = None
        self._lit: frozenset[str] = frozenset()
        self._test: tuple[int, ...] | None = None
        self._error: str | None = None
        if driver:
            try:
                self._lamps = driver.open(board)
            except Exception as error:
                # Waiting will not mend a pin or a bus that is refused, so the table cannot start.
                if isinstance(error, DeviceError) and driver.claims():
                    raise
                self._report(explain_failure(driver.driver, error))

    def show(self, lit: frozenset[str]) -> None:
        if lit != self._lit:
            self._lit = lit
            self.refresh()

    def test(self, outputs: tuple[int, ...] | None) -> None:
        """Light these outputs in place of the game's. None gives the lamps back."""
        self._test = outputs
        self.refresh()

    def refresh(self) -> None:
        if self._driver is None:
            return
        try:
            lamps = self._lamps = self._lamps or self._driver.open(self._board)
            lamps.show(self._lit) if self._test is None else lamps.light(self._test)
        except Exception as error:
            self._report(explain_failure(self._driver.driver, error))
        else:
            self._report(None)

    def beat(self) -> None:
        # Lamps that cannot be driven may be showing something old: let the monostable cut them.
        if self._lamps and self._error is None:
            with suppress(Exception):
                self._lamps.beat()

    def close(self) -> None:
        lamps, self._lamps, self._driver = self._lamps, None, None
        if lamps:
            with suppress(Exception):
                lamps.close()

    def _report(self, error: str | None) -> None:
        if error != self._error:
            self._error = error
            self._on_link(error)
