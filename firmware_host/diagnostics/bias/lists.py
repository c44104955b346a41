"""Reads a list of winning numbers as people keep one."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from firmware_host.errors import BadInput
from firmware_host.spreadsheet import read_rows
from hardware.wheel.pockets import WHEELS, Pocket

LIMIT_BYTES = 16_000_000

_SAMPLE = 1000
"""The layout of a list is judged by this many rows."""

_LONG_LINE = 5
"""Bare numbers, this many to a line, are one list running on and not columns."""

_HEADINGS = {"number", "numbers", "numéro", "numero", "pocket", "result", "winning number"}

# A spreadsheet may add ".0" to a number, or an apostrophe to keep 00 from becoming 0.
_NUMBER = re.compile(r"'?(-?[0-9]{1,9})(?:[.,]0+)?")

_Row = tuple[int, list[str]]
_Cell = tuple[int, str]


def read_list(
    path: Path, pockets: int | None = None, column: str | None = None
) -> tuple[Counter[Pocket], int]:
    """How often each pocket is in a list, and how many pockets its wheel has."""
    header, rows = _find_body(read_rows(path, LIMIT_BYTES))
    if not rows:
        raise BadInput(f"{path} has no numbers in it. Give one a line, or a column of them.")
    try:
        at = _named(column, header, rows) if column else _likeliest(header, rows[:_SAMPLE])
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None

    written: Counter[str] = Counter()
    first_lines: dict[str, int] = {}
    for line, cell in _cells(rows, at, header):
        number = _number(cell)
        if number is None or not 0 <= int(number) <= 36:
            raise BadInput(
                f"{path}, line {line}: {cell[:40]!r} is not a pocket (0 to 36, or 00). "
                "Put it right, or take it out."
            )
        written[number] += 1
        first_lines.setdefault(number, line)
    if not written:
        raise BadInput(f"{path}: that column has no numbers in it. Name another with --column.")

    try:
        pockets = _wheel_size(written, pockets)
    except BadInput as error:
        raise BadInput(f"{path}, line {first_lines['00']}: {error}") from None
    hits: Counter[Pocket] = Counter()
    for number, count in written.items():
        hits[number if number in WHEELS[pockets] else str(int(number))] += count
    return hits, pockets


@lru_cache(maxsize=1024)
def _number(cell: str) -> str | None:
    """A whole number, with its leading zeros."""
    return match[1] if (match := _NUMBER.fullmatch(cell)) else None


def _find_body(rows: list[_Row]) -> tuple[list[str], list[_Row]]:
    """The header, if there is one, and the rows below it. What is above it is a title."""
    for _, cells in rows:
        if len(cells) == 1 and " " in cells[0] and all(map(_number, words := cells[0].split())):
            cells[:] = words
    shapes = [
        tuple(at for at, cell in enumerate(cells) if _number(cell)) for _, cells in rows[:_SAMPLE]
    ]
    if not any(shapes):
        return [], []
    # A title may have a number in it, but seldom just where the rows below have theirs.
    usual = Counter(filter(None, reversed(shapes))).most_common(1)[0][0]
    wordy = [at for at in range(shapes.index(usual)) if not shapes[at]]
    if not wordy:
        return [], rows
    # A heading that is known keeps a mistyped first number from passing for the header.
    top = ([at for at in wordy if _HEADINGS & set(map(str.casefold, rows[at][1]))] or wordy)[-1]
    return rows[top][1], rows[top + 1 :]


def _named(column: str, header: list[str], rows: list[_Row]) -> int | None:
    """The place of the column that --column names, or None for all of them."""
    name = column.strip().casefold()
    places = [at for at, heading in enumerate(header) if heading.casefold() == name]
    if len(places) == 1:
        return places[0]
    if name == "all":
        return None
    width = max(len(cells) for _, cells in rows[:_SAMPLE])
    if name in map(str, range(1, width + 1)):
        return int(name) - 1
    raise BadInput(f"no one column is called {column!r}. Give {_labels([*range(width)], header)}.")


def _likeliest(header: list[str], rows: list[_Row]) -> int | None:
    """The place of the only column that can be the numbers, or None if they run on in lines."""
    columns: dict[int, list[int]] = {}
    for _, cells in rows:
        for at, cell in enumerate(cells):
            if number := _number(cell):
                columns.setdefault(at, []).append(int(number))

    if _runs_on(header, rows, list(columns.values())):
        return None
    tests: list[Callable[[list[int]], bool]] = [
        lambda numbers: 2 * len(numbers) >= len(rows),
        lambda numbers: 2 * sum(0 <= number <= 36 for number in numbers) >= len(numbers),
        lambda numbers: not _counts_coups(numbers),
        lambda numbers: len(set(numbers)) > 1,
    ]
    places = sorted(columns)
    for test in tests:
        places = [at for at in places if test(columns[at])] or places
    # If the column headed "Number" has been ruled out, what is left over is no safe choice.
    headed = [at for at, heading in enumerate(header) if heading.casefold() in _HEADINGS]
    if header[1:] and set(places).isdisjoint(headed):
        places = sorted(places + [at for at in headed if not _counts_coups(columns.get(at, []))])
    if len(places) > 1:
        everything = "" if header[1:] else ', or "--column all" if all are one list'
        raise BadInput(
            f"the numbers could be in column {_labels(places, header)}. "
            f"Choose one with --column{everything}."
        )
    if _counts_coups(columns[places[0]]) and (header[1:] or rows[0][1][1:]):
        raise BadInput(
            f"column {_labels(places, header)} seems to count the coups, and no other "
            "looks like numbers from 0 to 36. Name the right one with --column."
        )
    return places[0]


def _runs_on(header: list[str], rows: list[_Row], columns: list[list[int]]) -> bool:
    if sum(map(bool, header)) > 1:
        return False
    if len(rows) == 1:
        return True
    if any(len(numbers) > _LONG_LINE and _counts_coups(numbers) for numbers in columns):
        return False
    # With one number to a line, a line with several is still part of the list.
    return len(columns) >= _LONG_LINE or 2 * sum(not any(row[1:]) for _, row in rows) > len(rows)


def _counts_coups(numbers: list[int]) -> bool:
    """Whether they mostly go up or down by one. They may skip, or start again each day."""
    steps = [abs(after - before) for before, after in pairwise(numbers)]
    return 2 * steps.count(1) > len(steps) and numbers.count(0) <= 1


def _labels(places: list[int], header: list[str]) -> str:
    headings = dict(enumerate(header if header[1:] else []))
    return " or ".join(
        f"{at + 1} ({headings[at][:40]!r})" if headings.get(at) else str(at + 1)
        for at in places[:10]
    )


def _cells(rows: list[_Row], at: int | None, header: list[str]) -> Iterator[_Cell]:
    """An empty cell is a coup with no number, and a header may come again on each page."""
    for line, cells in rows:
        if cells != header:
            yield from ((line, it) for it in (cells if at is None else cells[at : at + 1]) if it)


def _wheel_size(written: Counter[str], pockets: int | None) -> int:
    """00 may be a pocket, or zero in a list that writes 5 as 05, or a slip of the finger."""
    if not written["00"] or pockets == 38:
        return pockets or 37
    padded = not written["0"] and any(f"0{digit}" in written for digit in range(1, 10))
    if pockets == 37 and padded:
        return 37
    # One stray 00 must not turn a fair wheel into one with a dead pocket.
    if pockets is None and not padded and 4 * 38 * written["00"] >= written.total():
        return 38
    otherwise = "if 00 stands for zero, give --pockets 37" if padded else "if not, put it right"
    raise BadInput(
        f"there is a 00. If the wheel has a double zero, give --pockets 38; {otherwise}."
    )
