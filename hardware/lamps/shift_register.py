"""A chain of TPIC6B595 or 74HC595 on SPI0, latched by CE0. Chip 0 is nearest the Pi."""

from collections.abc import Collection, Iterator

from hardware.board import Board
from hardware.faults import Finding
from hardware.lamps.driver import LampDriver, Lamps, SpiRate
from hardware.settings import Pin

MOST_CHIPS = 64

# No shift of it matches it, and no stuck line makes it.
_MARKER = bytes.fromhex("b5c3196f")


class ShiftRegisterSettings(LampDriver, frozen=True, kw_only=True, tag="shift-register"):
    enable_pin: Pin | None = None
    rate: SpiRate = 500_000
    loopback: bool = False

    def __post_init__(self) -> None:
        if self.chips() > MOST_CHIPS:
            raise ValueError(
                f'"outputs" needs {self.chips()} chips, and a chain has at most {MOST_CHIPS}. '
                "List fewer lamps."
            )

    def claims(self) -> list[tuple[str, int]]:
        enable = [] if self.enable_pin is None else [("enable_pin", self.enable_pin)]
        return super().claims() + enable

    def spi_rate(self) -> int:
        return self.rate

    def layout(self) -> tuple[str, ...]:
        """Each board fills its last chip with unused outputs."""
        outputs = self.outputs or ()
        return (outputs + ("",) * (-len(outputs) % 8)) * self.boards

    def chips(self) -> int:
        return len(self.wiring()) // 8

    def where(self, output: int) -> str:
        return f"chip {output // 8}, Q{output % 8}"

    def open(self, board: Board) -> "ShiftRegister":
        return ShiftRegister(self, board)

    def check(self, lamps: Lamps | None) -> Iterator[Finding]:
        if not isinstance(lamps, ShiftRegister):
            if self.loopback:
                busy = "The chain's length, since the table has the bus."
                yield Finding("lamps", "not-checked", busy, "Stop the table, and run this again.")
        elif not self.loopback:
            wire = "Wire the last chip back to MISO, and set loopback = true in [lamps]."
            yield Finding("lamps", "not-checked", "The chain's length.", wire)
        elif (found := lamps.count_chips()) == self.chips():
            yield Finding("lamps", "pass", f"The chain is whole, with its {found} chips.")
        elif found is None:
            broken = "Check the chips' power, each link between them, and the wire back to MISO."
            yield Finding("lamps", "fail", "Nothing comes back through the chain.", broken)
        else:
            counts = f"Chips in the chain: {found}, and in [lamps]: {self.chips()}."
            fix = 'Look for a board that is left out, and check "boards" and "outputs".'
            yield Finding("lamps", "fail", counts, fix)


class ShiftRegister(Lamps):
    def __init__(self, settings: ShiftRegisterSettings, board: Board) -> None:
        self._transfer = board.spi(settings.rate)
        self._frame = bytes(settings.chips())
        super().__init__(settings, board)
        # The chips power up at random, so /OE is not touched until they hold a blank frame.
        pin = settings.enable_pin
        self._enable = None if pin is None else board.output(pin, active_high=False)
        if self._enable:
            self._enable(True)

    def light(self, outputs: Collection[int]) -> None:
        self._frame = sum(1 << output for output in set(outputs)).to_bytes(len(self._frame), "big")
        self._transfer(self._frame)

    def count_chips(self) -> int | None:
        """How many chips lie between MOSI and MISO, or None if nothing comes back.

        Every transfer ends in a latch. So the marker is pushed right through the longest chain,
        with the present frame behind it, and no lamp changes.
        """
        echo = self._transfer(_MARKER + bytes(MOST_CHIPS) + self._frame)
        delay = echo.rfind(_MARKER)
        return None if delay < 0 else delay

    def close(self) -> None:
        try:
            super().close()
        finally:
            if self._enable:
                self._enable(False)
