"""The two cameras, as the lines that their processes say. Neither draws a frame."""

from hardware.simulated import SimulatedShoe, SimulatedWheel

READING_BEATS = 4
"""A ball must ride in its pocket for so many half seconds."""


class CameraLines(SimulatedWheel):
    period = 0.5

    def __init__(self) -> None:
        self.trouble: str | None = None
        self.instead: str | None = None
        """What it says of the next ball, such as "unsure hidden", in place of the truth."""
        self._said = self._to_say = ""
        self._beats = 0

    def status(self) -> bytes:
        if self.trouble:
            self._said = self._to_say = ""
            return f"fault {self.trouble}\n".encode()
        self._beats += 1
        lines = ["watching"]
        if self._to_say and self._beats >= READING_BEATS:
            self._said, self._to_say, self._beats = self._to_say, "", 0
            lines.append(self._said)
        elif self._said.startswith("number") and self._beats % READING_BEATS == 0:
            lines.append(self._said.replace("number", "same"))
        return "".join(f"{line}\n" for line in lines).encode()

    def launched(self) -> bytes:
        was_read, self._said, self._to_say = self._said.startswith("number"), "", ""
        return b"empty\n" if was_read else b""

    def rested(self, pocket: str) -> bytes:
        self._to_say, self.instead, self._beats = self.instead or f"number {pocket}", None, 0
        return b""


class CardCameraLines(SimulatedShoe):
    period = 0.5

    def __init__(self) -> None:
        self.trouble: str | None = None
        self.instead: str | None = None
        """The card that it takes the next one for."""

    def status(self) -> bytes:
        return f"fault {self.trouble}\n".encode() if self.trouble else b"watching\n"

    def drawn(self, card: str | None) -> bytes:
        seen, self.instead = self.instead or card, None
        if self.trouble:
            return b""
        return f"card {seen}\n".encode() if seen else b"unread\n"
