"""Which code stands for which card."""

import re
from collections.abc import Iterable

from hardware.shoe.cards import RANKS, SUITS, Card, card_named

LONGEST_CODE = 64

STUDIO_CODES: dict[str, Card] = {
    f"{s}{r:02}0": rank + suit for s, suit in enumerate(SUITS, 1) for r, rank in enumerate(RANKS, 1)
}
"""The four digits printed on live-studio cards."""

# 1.2E+11, 3020.00 or 3,020. A tag such as 12E45678 has no plus sign, and is left alone.
_REFORMATTED = re.compile(r"\d+([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([., ]\d{3})+([.,]0+)?")


def tabulate(entries: Iterable[tuple[str, str, str]]) -> dict[str, Card]:
    """Check each place, code and card. Codes become capitals, since readers of tags use either."""
    table: dict[str, Card] = {}
    for place, text, name in entries:
        try:
            code, card = _parse_code(text), card_named(name)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        if table.setdefault(code, card) != card:
            raise ValueError(
                f'{place}: the code "{text}" is given to both {table[code]} and {card}. '
                "Give each code to one card."
            )
    return table


def _parse_code(text: str) -> str:
    code = text.strip().upper()
    if not code:
        raise ValueError("this card has no code. Give it one, or delete the row.")
    if len(code) > LONGEST_CODE or not (text.isascii() and code.isprintable()):
        raise ValueError(
            f"{text[: LONGEST_CODE + 1]!r} is not a code. "
            f"Give what the scanner sends, in at most {LONGEST_CODE} ASCII characters."
        )
    if _REFORMATTED.fullmatch(code):
        raise ValueError(
            f'a spreadsheet has turned the code "{text}" into a number. '
            "Format the column as text, and enter the codes again."
        )
    return code
