"""All that the table knows, as one frozen value.

This is stored as the checkpoint. Each record may gain fields with defaults, and never lose one.
"""

from typing import Literal, get_args
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from firmware_host.coup.commands import COMMANDS, Command, Subject
from firmware_host.coup.faults import Fault
from firmware_host.coup.record import Coup
from firmware_host.games.limits import Limits
from firmware_host.games.prison import Prison
from firmware_host.games.rules import GAMES, Device, Game, Rules
from hardware.shoe.cards import PACK, Card
from hardware.wheel.pockets import Pocket

Phase = Literal[
    "closed", "betting", "spinning", "no-more-bets", "dealing", "confirming", "result", "held"
]
PHASES: tuple[Phase, ...] = get_args(Phase)

EDITION = 2
"""Of the sequences. It rises when an old input gains a new effect, which a guard then tests."""


class House(Struct, frozen=True, kw_only=True):
    """What the configuration lays down. It is no part of the state: a restart may change it."""

    rules: dict[Game, Rules]
    confirms: dict[Game, bool]
    games: tuple[Game, ...]
    """Those for which the table has a device."""

    manual: tuple[Device, ...] = ()
    """The devices that have no sensor."""

    wheel: str | None
    result_seconds: float
    limits: Limits


class Play(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The coup in flight. It ends under the rules with which it began."""

    rules: Rules
    confirm: bool
    wheel: str | None = None
    pocket: Pocket | None = None
    cards: tuple[Card | None, ...] = ()
    vouched: tuple[Card, ...] = ()
    """Cards that the croupier has confirmed, though the shoe should hold no more of them."""

    kept: bool = False
    """It was opened with stray cards, on the croupier's word."""

    manual: bool = False
    hold: Fault | None = None
    typed: Pocket | None = None
    """From the keypad, and not yet vouched for. `pocket` is still the sensor's, if it gave one."""
    croupier: str | None = None


class Shoe(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What has left the shoe, other than the cards in play and the strays."""

    gone: int = 0
    copies: dict[Card, int] = {}
    to_burn: int = 0

    def without(self, cards: tuple[Card | None, ...]) -> "Shoe":
        copies = dict(self.copies)
        for card in filter(None, cards):
            copies[card] = copies.get(card, 0) + 1
        return replace(self, gone=self.gone + len(cards), copies=copies)


class ChangedLimits(Struct, frozen=True):
    limits: Limits
    instead_of: Limits
    """The configuration's, when the change was made."""


class RealPlay(Struct, frozen=True, kw_only=True):
    """What is set aside during practice. Each field is a `Table`'s."""

    game: Game
    last: Coup | None
    prison: Prison
    settled: bool
    numbered_to: int


class Table(Struct, frozen=True, kw_only=True, omit_defaults=True):
    phase: Phase
    game: Game
    moves: int = 0
    play: Play | None = None
    last: Coup | None = None
    prison: Prison = {}
    settled: bool = False
    closed_by_sensor: bool = False
    """Only the wheel has closed the bets, so the wheel may take it back."""

    spent_on: int | None = None
    """The ball on the wheel decides nothing: the croupier ended this coup, or (0) it had none."""

    spent_at: float = 0.0
    disputed: Pocket | None = None
    shoe: Shoe = Shoe()
    strays: tuple[Card | None, ...] = ()
    deadline: float | None = None
    tags: dict[str, Card | None] = {}
    """The RFID tags of this coup, and of the cards that were burnt before it."""

    restored: bool = False
    """The result is from before a restart, and coups may have been played by hand since."""

    dark: bool = False
    """The restored result is not lit until the croupier confirms it."""

    confirm_next: bool = False
    """An error may have lost a card, so the next coup is confirmed whatever the house's rule."""

    changed_limits: ChangedLimits | None = None
    croupier: str | None = None
    shoe_number: int = 1
    new: bool = False
    """It has been open since its journal began, and its bank has not been counted."""

    numbered_to: int = 0
    """The next coup's number follows this, if it is beyond the last coup's."""

    real: RealPlay | None = None
    practice_coups: int = 0
    """How many there were when practice last ended."""

    edition: int = 1
    """Only a replay runs an old one, so that a recording gives the coups that it gave then."""

    @property
    def device(self) -> Device:
        return GAMES[self.game].device

    @property
    def coups(self) -> int:
        """The last number that has been used."""
        return max(self.last.coup if self.last else 0, self.numbered_to)

    @property
    def practice(self) -> bool:
        return self.real is not None

    @property
    def token(self) -> str:
        return f"{self.coups}.{self.moves}"

    def subject(self, about: Subject) -> str:
        """Changes whenever that part of the table does."""
        coup, cards = f"{self.game} {self.coups}", self.play.cards if self.play else ()
        match about:
            case "table":
                return self.token
            case "coup":
                return coup
            case "rows":
                return f"{coup} {crc32(repr(cards).encode()):x}"
            case "prison":
                return f"{self.game} {crc32(repr(sorted(self.prison.items())).encode()):x}"
            case "nothing":
                return ""

    def limits(self, configured: Limits) -> Limits:
        """Those in force."""
        changed = self.changed_limits
        return changed.limits if changed and changed.instead_of == configured else configured

    def accepts(self, command: Command) -> bool:
        """Whether the sender saw the table as it is. To close the bets, the coup is enough."""
        if command.subject not in (None, self.subject(COMMANDS[command.command].about)):
            return False
        if command.token is None:
            return True
        if command.command == "no-more-bets":
            return command.token.startswith(f"{self.coups}.")
        return command.token == self.token

    def cards_left(self, packs: int) -> int:
        in_play = len(self.play.cards) if self.play else 0
        return packs * len(PACK) - self.shoe.gone - in_play - len(self.strays)

    def same_as(self, other: "Table") -> bool:
        """Whether they differ in nothing that is worth a write to the disk."""
        fleeting = "deadline", "spent_on", "spent_at", "restored"
        return other == replace(self, **{name: getattr(other, name) for name in fleeting})

    def after_restart(self, *, relight: bool) -> "Table":
        restored = self.phase == "result"
        dark = restored and not relight
        # The times were set by a clock that has since been reset.
        return replace(
            self, deadline=None, spent_at=0.0, restored=restored, dark=dark, edition=EDITION
        )


def new_table(game: Game) -> Table:
    return Table(phase="betting", game=game, new=True)
