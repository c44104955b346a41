"""Playing cards."""

Card = str
"""A rank and then a suit, such as "QH". The ten is "T"."""

RANKS = "A23456789TJQK"
SUITS = "SHCD"
PACK: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)

# A phone follows a suit's sign with a variation selector, which is dropped along with spaces.
_SIGNS = str.maketrans("♠♥♣♦♤♡♧♢", SUITS * 2, " \ufe0e\ufe0f")


def card_named(text: str) -> Card:
    """The card that a person means: 10H, th and 10♥ are all TH."""
    card = text.strip().upper().translate(_SIGNS).replace("10", "T")
    if card not in PACK:
        raise ValueError(
            f'"{text}" is not a card. Give a rank (A, 2 to 10, J, Q or K) '
            "and then a suit (S, H, C or D), such as QH or 10S."
        )
    return card


def is_red(card: Card) -> bool:
    return card[1] in "HD"
