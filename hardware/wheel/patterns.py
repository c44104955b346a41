"""A user's regular expressions, checked so that no line can hold up the table."""

import re
from importlib import import_module
from math import prod
from typing import Any

from hardware.lines import LONGEST_LINE

MOST_WAYS = (LONGEST_LINE + 1) ** 3
"""As in three of `.*`, which cost some milliseconds at the very worst."""

_parser, _compiler = import_module("re._parser"), import_module("re._compiler")
_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)
_CHARACTERS = (_parser.LITERAL, _parser.NOT_LITERAL, _parser.IN, _parser.ANY)

Item = tuple[Any, Any]


def check_pattern(name: str, pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern, re.ASCII)
        ways = _ways(_parser.parse(pattern, re.ASCII), is_whole=True)
    except (re.error, ValueError, OverflowError, RecursionError) as error:
        raise ValueError(f"{name} is no regular expression ({error}). Mend it") from None
    if ways > MOST_WAYS:
        raise ValueError(
            f"{name} could take too long over some lines. Put no repeat or | inside a repeat, "
            r"and use .* sparingly: say what comes, as with \d+ or [^;]*"
        )
    return compiled


def _ways(sequence: Any, *, is_whole: bool = False) -> int:
    """An upper bound on the ways in which a match may be tried."""
    items = _ungrouped(sequence)
    return prod(_ways_of(item, items[at + 1 :], is_whole) for at, item in enumerate(items))


def _ways_of(item: Item, following: list[Item], is_whole: bool) -> int:
    kind, value = item
    if kind not in _REPEATS:
        return max(sum(map(_ways, _sequences_in(value))), 1)
    least, most, body = value
    most = min(most, max(least, LONGEST_LINE))
    if (inner := _ways(body)) > 1 and most > MOST_WAYS.bit_length():
        return MOST_WAYS + 1
    has_one_end = _cannot_overlap(_characters(body), following, is_whole)
    return int(inner**most) * (1 if has_one_end else most - least + 1)


def _cannot_overlap(repeated: set[int] | None, following: list[Item], is_whole: bool) -> bool:
    """Whether a repeated character is sure to differ from whichever comes after it."""
    for kind, value in following:
        least, _, body = value if kind in _REPEATS else (1, 1, [(kind, value)])
        after = _characters(body)
        if repeated is None or after is None or repeated & after:
            return False
        if least:
            return True
    return is_whole and repeated is not None


def _characters(sequence: Any) -> set[int] | None:
    """Those that it matches, if it is a single one, in either case."""
    items = _ungrouped(sequence)
    if len(items) != 1 or items[0][0] not in _CHARACTERS:
        return None
    single = _compiler.compile(_parser.SubPattern(_parser.State(), items), re.ASCII | re.I)
    return {code for code in range(256) if single.match(chr(code))}


def _ungrouped(sequence: Any) -> list[Item]:
    return [
        item
        for kind, value in sequence
        for item in (_ungrouped(value[-1]) if kind is _parser.SUBPATTERN else [(kind, value)])
    ]


def _sequences_in(value: Any) -> list[Any]:
    """The branches of an alternation or a condition, or the body of an assertion."""
    if isinstance(value, _parser.SubPattern):
        return [value]
    parts = value if isinstance(value, list | tuple) else ()
    return [sequence for part in parts for sequence in _sequences_in(part)]
