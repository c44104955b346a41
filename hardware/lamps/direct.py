"""One pin for each lamp, through a transistor or a relay."""

from collections.abc import Collection
from typing import Literal

from hardware.board import Board
from hardware.lamps.driver import LampDriver, Lamps
from hardware.settings import Pin


class DirectSettings(LampDriver, frozen=True, kw_only=True, tag="direct"):
    pins: tuple[Pin, ...]
    active: Literal["low", "high"] = "high"

    def __post_init__(self) -> None:
        if self.outputs is not None and len(self.pins) != len(self.wiring()):
            boards = " on two boards" if self.boards == 2 else ""
            raise ValueError(
                f'"pins" lists {len(self.pins)}, but there are {len(self.wiring())} lamps{boards}. '
                'Give one pin for each name in "outputs", in the same order.'
            )

    def claims(self) -> list[tuple[str, int]]:
        return [("pins", pin) for pin in self.pins] + super().claims()

    def where(self, output: int) -> str:
        return f"GPIO {self.pins[output]}"

    def open(self, board: Board) -> "Direct":
        return Direct(self, board)


class Direct(Lamps):
    def __init__(self, settings: DirectSettings, board: Board) -> None:
        active_high = settings.active == "high"
        self._switches = [board.output(pin, active_high=active_high) for pin in settings.pins]
        super().__init__(settings, board)

    def light(self, outputs: Collection[int]) -> None:
        # Pins change one at a time. Putting out first means that two results are never mixed.
        for output, switch in enumerate(self._switches):
            if output not in outputs:
                switch(False)
        for output in sorted(outputs):
            self._switches[output](True)
