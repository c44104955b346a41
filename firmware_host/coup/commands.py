"""The table's commands. The command line, buttons, API and console are all drawn from this list."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from firmware_host.errors import Problem

Argument = Literal[
    "bank", "ball-or-card", "card", "position", "gap", "count", "game", "coup", "result", "limits",
    "figure", "entries", "name", "on-or-off", "time",
]  # fmt: skip
FigureKind = Literal["opening", "fill", "credit", "drop", "closing"]
Subject = Literal["table", "coup", "rows", "prison", "nothing"]


class Definition(Struct, frozen=True):
    help: str
    arguments: tuple[Argument, ...] = ()
    more_help: str = ""
    role: Literal["croupier", "manager"] = "croupier"
    button: Literal["press", "long-press"] | None = None
    """How a button gives it, if one may."""

    about: Subject = "table"
    """What it refers to. One that is sent with a `subject` is stale only if that has changed."""

    place: Literal["coup", "table", "history", "day"] = "table"
    """On the console: the large buttons, the small, each closed coup, or the manager's page."""

    needs: Literal["coups", "figure", "loss", "time"] | None = None
    """What must be looked up in the journal before it is given."""

    clerical: bool = False
    """It only keeps the books, and so does not show that anyone has looked at the table."""


COMMANDS = {
    "open": Definition(
        "Open a closed table.", ("bank",), button="press", about="coup", place="coup"
    ),
    "no-more-bets": Definition("Close the bets.", button="press", about="coup", place="coup"),
    "next": Definition("Put the result out, and open the bets.", button="press", place="coup"),
    "confirm": Definition(
        "Vouch for the proposed number, or the cards so far.", button="press", place="coup"
    ),
    "enter": Definition(
        "Give a number or a card by hand.",
        ("ball-or-card",),
        "A card (QH, 10S) takes the place of the first unread one, or else comes next.",
        about="rows",
        place="coup",
    ),
    "void": Definition(
        "End the coup in flight with no result.",
        more_help="While no sensor can see the play, it takes a --reason to record a void coup.",
        button="long-press",
        about="coup",
    ),
    "take-back": Definition(
        "Put out a result that was entered by hand, to enter the right one.",
        more_help="It fits until Next, for two minutes. If nothing is entered, the coup is void.",
        button="long-press",
        about="coup",
        place="coup",
    ),
    "insert": Definition(
        "Put in a card that the scanner missed.",
        ("gap", "card"),
        'Positions count from 1 in the order drawn, as "tapis status" shows them.',
        about="rows",
    ),
    "replace": Definition("Put right a card that was misread.", ("position", "card"), about="rows"),
    "remove": Definition("Take out a card that was scanned twice.", ("position",), about="rows"),
    "keep": Definition("Open the next coup with the stray cards.", button="press", place="coup"),
    "discard": Definition(
        "Discard the stray cards.",
        more_help="A lone card that has begun a coup counts as one, and the bets are opened again.",
        button="press",
        place="coup",
    ),
    "new-shoe": Definition("Begin a freshly shuffled shoe.", button="press", about="rows"),
    "burn": Definition(
        "Burn the next cards that are drawn.",
        ("count",),
        "COUNT is 1 if left out. With 0, cards that were due to be burnt are played instead.",
        about="coup",
    ),
    "settle": Definition("Declare the prison settled, as at closing time.", about="prison"),
    "correct": Definition(
        "Put a closed or void coup right.",
        ("coup", "result"),
        'VALUE is the number, or all the cards in the order drawn, or "void". The original stays '
        "in the journal, and the prison of later coups is put right too.",
        role="manager",
        about="nothing",
        place="history",
        needs="coups",
    ),
    "game": Definition("Change the game, between coups.", ("game",), about="prison"),
    "close": Definition(
        "Close the table, between coups.", ("bank",), button="press", about="prison"
    ),
    "croupier": Definition(
        "Put someone on duty.",
        ("name",),
        "Each coup that begins from now on carries the name. With no NAME, nobody is on duty.",
        about="nothing",
        clerical=True,
    ),
    "bank": Definition(
        "Record a fill, a credit, the drop or a count.",
        ("figure",),
        "It is for the latest sitting, or for --day. With --reason, a count that was given "
        "already is amended. With --amend too, any figure is, and 0 cancels it.",
        role="manager",
        about="nothing",
        clerical=True,
        place="day",
        needs="figure",
    ),
    "vouch": Definition(
        "Say that no figure is missing after a restore, a gap or damage.",
        ("entries",),
        'First compare the sheets with the slips, and give what is lost with "bank --day". ENTRY '
        "is as the sheet names it, such as 57 or 57-60. The win is then known again.",
        role="manager",
        about="nothing",
        clerical=True,
        place="day",
        needs="loss",
    ),
    "clock": Definition(
        "Say what time it is, if nothing vouches for the clock.",
        ("time",),
        'TIME is local, such as "2026-03-01 20:15". It dates all that the books hold since the '
        "table started, and leaves the machine's own clock alone.",
        role="manager",
        about="nothing",
        clerical=True,
        place="day",
        needs="time",
    ),
    "limits": Definition(
        "Change the limits, between coups.",
        ("limits",),
        "A LIMIT is minimum=10, maximum=5000, or a kind of bet's own maximum: plein=200, or "
        "plein=none. They stand until [limits] in the configuration changes.",
        role="manager",
        about="nothing",
        place="day",
    ),
    "practice": Definition(
        "Keep the coups that follow out of the books, or stop doing so.",
        ("on-or-off",),
        "They have their own numbers and their own prison. Practice ends by itself with the "
        "gaming day, or after 30 idle minutes.",
        role="manager",
        about="coup",
        place="day",
    ),
}

# msgspec refuses any other name, but a type checker cannot follow a Literal that is computed.
if TYPE_CHECKING:
    CommandName = str
    ButtonName = str
else:
    CommandName = Literal[tuple(COMMANDS)]
    ButtonName = Literal[tuple(name for name, command in COMMANDS.items() if command.button)]

Text = Annotated[str, Meta(max_length=500)]


class Command(Struct, frozen=True, kw_only=True, omit_defaults=True):
    command: CommandName
    value: Text | int | None = None
    """A number, a card, a game, a count of cards, an amount or a name, as the command requires."""

    position: int | None = None
    """Which card of the coup, counting from 1 in the order drawn."""

    coup: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    settled: bool = False
    kind: FigureKind | None = None
    amend: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    """The entry whose figure `bank` puts right, or whose time `clock` does."""

    day: Annotated[str, Meta(pattern=r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\Z")] | None = None
    """The gaming day that a figure of the bank is for, if not the latest."""

    empty: bool = False
    """A count that is amended to 0 really was 0. Otherwise 0 cancels it."""

    by: Text | None = None
    reason: Text | None = None
    subject: Text | None = None
    """From the status that the sender saw. It is refused if what it refers to has changed."""

    def tidied(self) -> "Command":
        """A blank reason is no reason."""
        return replace(self, reason=(self.reason or "").strip() or None)


Why = Literal["late", "stale", "unfit", "unsent", "unrecorded", "withdrawn"]


class Reply(Struct, frozen=True, omit_defaults=True):
    ok: bool
    message: str
    code: Why | None = None
    """For a refusal that is no fault of the command's own arguments."""


class Refused(Problem):
    """The command changed nothing."""

    def __init__(self, message: str, code: Why | None = None) -> None:
        super().__init__(message)
        self.code = code
