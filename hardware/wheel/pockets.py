"""The pockets of a wheel, clockwise from zero."""

Pocket = str
"""As painted on the wheel: "0" to "36", or "00"."""

_SINGLE_ZERO = """
    0 32 15 19 4 21 2 25 17 34 6 27 13 36 11 30 8 23 10
    5 24 16 33 1 20 14 31 9 22 18 29 7 28 12 35 3 26
"""
_DOUBLE_ZERO = """
    0 28 9 26 30 11 7 20 32 17 5 22 34 15 3 24 36 13 1
    00 27 10 25 29 12 8 19 31 18 6 21 33 16 4 23 35 14 2
"""

WHEELS: dict[int, tuple[Pocket, ...]] = {
    37: tuple(_SINGLE_ZERO.split()),
    38: tuple(_DOUBLE_ZERO.split()),
}
