"""Finds entries by kind and time. SQLite skips the rest, which is most of a long journal."""

from collections.abc import Iterator, Sequence

from firmware_host.journal.entries import Entry, Kind
from firmware_host.journal.reader import LARGEST_NUMBER, PAGE, Reader


def search(
    journal: Reader,
    kinds: Sequence[Kind] = (),
    *,
    since: str = "",
    last: int = LARGEST_NUMBER,
    backwards: bool = False,
) -> Iterator[Entry]:
    """Of the entries up to number `last`. With no `kinds`, all are wanted."""
    sql = "SELECT entry, body FROM entries WHERE entry BETWEEN ? AND ?"
    sql += f" AND kind IN ({','.join('?' * len(kinds))})" if kinds else ""
    sql += " AND json_extract(body, '$.time') >= ?" if since else ""
    sql += f" ORDER BY entry {'DESC' if backwards else 'ASC'} LIMIT {PAGE}"
    first = 1
    while page := journal.query(sql, first, last, *kinds, *filter(None, [since])):
        yield from (journal.decode(body, Entry) for _, body in page)
        first, last = (first, page[-1][0] - 1) if backwards else (page[-1][0] + 1, last)
