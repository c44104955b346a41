"""Numbers and cards, as a person types them."""

from firmware_host.errors import BadInput
from hardware.shoe.cards import Card, card_named
from hardware.wheel.pockets import WHEELS, Pocket


def parse_pocket(text: str, pockets: int) -> Pocket:
    """The pocket that a person means, on a wheel of so many pockets."""
    typed = text.strip()
    pocket = typed[1:] if len(typed) == 2 and typed[0] == "0" and typed != "00" else typed
    if pocket not in WHEELS[pockets]:
        choices = "0 to 36" if pockets == 37 else "0 to 36, or 00"
        raise BadInput(f'"{text}" is not a pocket of this wheel. Give {choices}.')
    return pocket


def parse_card(text: str) -> Card:
    try:
        return card_named(text)
    except ValueError as error:
        raise BadInput(str(error)) from None
