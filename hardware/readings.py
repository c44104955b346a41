"""What a sensor has to say, in words that name no device."""

from msgspec import Struct

from hardware.shoe.cards import Card
from hardware.wheel.pockets import Pocket


class Reading(Struct, frozen=True):
    pass


class Launched(Reading, frozen=True):
    """A ball is running in the track."""


class Slowing(Reading, frozen=True):
    """The ball is about to drop."""


class NotSlowing(Reading, frozen=True):
    """The last `Slowing` was noise on the line."""


class Number(Reading, frozen=True):
    """The ball is at rest. With a `doubt`, a person must vouch for the number."""

    pocket: Pocket
    doubt: str | None = None
    thrown_after: float | None = None
    """If its launch was missed: when the wheel was last seen with no ball in play."""


class NoNumber(Reading, frozen=True):
    """The sensor cannot say where the ball is, so a person must. `code` names the fault."""

    code: str
    detail: str


class NoSpin(Reading, frozen=True):
    """The spin is off. `pocket` is a number seen too faintly to count, kept for a correction."""

    reason: str
    pocket: Pocket | None = None


class Disputed(Reading, frozen=True):
    """The sensor now gives another number for the same spin."""

    pocket: Pocket


class MovedOn(Reading, frozen=True):
    """The wheel has played while nobody was listening, and `pocket` is its latest number."""

    pocket: Pocket | None


class SameSpin(Reading, frozen=True):
    """After a restart, the wheel still shows the spin that it last gave, with this number."""

    pocket: Pocket


class Drawn(Reading, frozen=True):
    """A card has left the shoe. It is None if its face could not be read."""

    card: Card | None
    tag: str | None = None
    """What tells this physical card from every other, if the reader knows."""


class Pressed(Reading, frozen=True):
    button: str


class Typed(Reading, frozen=True):
    """Digits and then Enter, on the keypad. They need not be a pocket."""

    digits: str


class FaultRaised(Reading, frozen=True):
    """It stands until `FaultCleared`, and raising it again changes nothing."""

    code: str
    detail: str


class FaultCleared(Reading, frozen=True):
    code: str


class Remark(Reading, frozen=True):
    """Worth a line in the journal, and nothing more."""

    text: str


class Poll(Reading, frozen=True):
    """The device speaks only when asked: send it these bytes."""

    request: bytes
