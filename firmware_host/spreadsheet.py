"""Reads a table of text as people and spreadsheets save it."""

import csv
import io
import re
from pathlib import Path

from firmware_host.errors import BadInput

# In order of preference, since a comma is the likeliest to be part of a cell.
_SEPARATORS = "\t;,"


def read_rows(path: Path, limit_bytes: int) -> list[tuple[int, list[str]]]:
    """Each row that is not blank, as the number of its first line and its stripped cells."""
    text = _read_text(path, limit_bytes)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=_separator(text),
        skipinitialspace=True,
        strict=True,  # or a quote left open would swallow the rest of the file
    )
    rows = []
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadInput(
            f"{path}, line {line}: this is not CSV ({error}). Check its quotation marks."
        ) from None
    return rows


def _read_text(path: Path, limit_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limit_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > limit_bytes:
        raise BadInput(f"{path} is over the limit of {limit_bytes:,} bytes. Is it the right file?")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f'{path} is not UTF-8 text. Save it as "CSV UTF-8".') from None


def _separator(text: str) -> str:
    """The one that is on most lines, so that the punctuation of a title counts for little."""
    lines = re.sub(r'"[^"]*"', "", text).splitlines()
    return max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
