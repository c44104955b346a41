"""Keeps the cards of the shoe in play out of a bundle, since they tell what is left in it.

Its play is bundled with no cards. Once a new shoe has been begun, the old one's cards are of no
use to a player, and are bundled too.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from firmware_host.controller.capture import Header, line_decoder
from firmware_host.controller.inputs import ShoeBytes
from firmware_host.controller.public import public_coup
from firmware_host.coup.commands import Command
from firmware_host.coup.record import Coup
from firmware_host.coup.table import Table
from firmware_host.doctor import Report
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry
from firmware_host.journal.reader import Reader
from firmware_host.replay.bundle_format import MOST_ENTRIES
from firmware_host.replay.player import Replay
from hardware.faults import Finding

WITHHELD = "withheld while the shoe is in play"
_CARD = re.compile(r"\b[A2-9TJQK][SHCD]\b")
_NAME_NO_CARD = ("start", "stop", "version", "configuration", "staff")


class _Moment(NamedTuple):
    entry: int
    table: Table
    after_scan: bool = False


class LiveShoe(NamedTuple):
    number: int
    begun_at: int
    """The entry that began it, or 0 if that is not known."""

    def shows(self, table: Table) -> bool:
        return table.shoe_number >= self.number and _has_cards_out(table)

    def safe_lines(self, recording: Iterable[bytes]) -> int:
        """How many of its first lines show none of this shoe's cards."""
        count, before_scans = 0, None
        for moment in _moments(recording):
            if (
                before_scans is None
                and moment.after_scan
                and moment.table.shoe_number >= self.number
            ):
                before_scans = count  # a card's bytes may come in several lines
            if self.shows(moment.table):
                return count if before_scans is None else before_scans
            count += 1
        return count

    def without_cards(self, entry: Entry) -> Entry:
        """What happened and when. Whatever a person typed or a scanner sent may name a card."""
        if entry.entry <= self.begun_at or entry.kind in _NAME_NO_CARD:
            return entry
        if entry.coup:
            return entry if entry.coup.number else _coup_without_cards(entry, entry.coup)
        text, command = WITHHELD, entry.command
        if command:
            text, command = command.command, Command(command=command.command, by=command.by)
        elif entry.kind == "event":
            text = _CARD.sub("??", entry.text)
        restore = entry.restore and replace(entry.restore, recalled=())
        return replace(entry, text=text, command=command, restore=restore, seen=None, reason=None)


def find_live_shoe(folder: Path, last_recording: Iterable[bytes]) -> tuple[LiveShoe | None, int]:
    """The shoe in play, or None if no card has left it, and the entry as of which that is true."""
    # The journal may be damaged, or behind the recording because its disk is failing.
    known, begun_at = list(deque(_moments(last_recording), maxlen=1)), 0
    with suppress(Problem), Reader(folder) as journal:
        if checkpoint := journal.checkpoint():
            known.insert(0, _Moment(checkpoint.entry, checkpoint.table))
            commands = journal.search(("command",), last=checkpoint.entry, backwards=True)
            begun = (
                entry.entry for entry in islice(commands, MOST_ENTRIES) if _begins_a_shoe(entry)
            )
            begun_at = next(begun, 0)
    if not known:
        return LiveShoe(0, 0), 0
    entry, table, _ = max(known, key=lambda moment: moment.entry)
    return (LiveShoe(table.shoe_number, begun_at) if _has_cards_out(table) else None), entry


def report_without_cards(report: Report) -> Report:
    """The detail of a present fault may name a card, or quote a scan."""

    def withheld(finding: Finding) -> Finding:
        if finding.part not in ("shoe", "play") or finding.past or finding.status == "pass":
            return finding
        code = re.match(r"[\w-]+: ", finding.detail)
        return replace(finding, detail=f"{code[0] if code else 'The detail is '}{WITHHELD}.")

    return replace(report, checks=list(map(withheld, report.checks)))


def _coup_without_cards(entry: Entry, coup: Coup) -> Entry:
    coup = replace(public_coup(coup), noir=None, rouge=None)
    return replace(entry, text=f"{coup.name()}. {coup.call}", coup=coup)


def _begins_a_shoe(entry: Entry) -> bool:
    return entry.command is not None and entry.command.command == "new-shoe"


def _has_cards_out(table: Table) -> bool:
    return bool(table.shoe.gone or table.strays or (table.play and table.play.cards))


def _moments(recording: Iterable[bytes]) -> Iterator[_Moment]:
    """The table after each line, for as far as the recording can be replayed."""
    decoder = line_decoder()
    with closing(Replay()) as replay:
        for place, text in enumerate(recording):
            try:
                line = decoder.decode(text)
                if isinstance(line, Header) != (place == 0):
                    return
                replay.play([line])
            except (msgspec.MsgspecError, ValueError, Problem):
                return
            state = replay.controller.state
            yield _Moment(state.saves.last_entry, state.table, isinstance(line, ShoeBytes))
