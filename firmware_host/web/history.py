"""The coups that the screens need, kept up to date by reading only what the journal has gained."""

import logging
from itertools import islice
from pathlib import Path

from firmware_host.controller.status import Status
from firmware_host.coup.record import Coup
from firmware_host.errors import Problem
from firmware_host.games.rules import Game
from firmware_host.journal.reader import PAGE, Reader
from firmware_host.web.summary import COUNTED, LISTED, counts_for

KEPT = 2 * COUNTED
"""More than are counted, since a correction may make some of them void."""

LOOKBACK = 5000
"""How many coups are searched for those of the game in play. It bounds the wait at a change."""

log = logging.getLogger(__name__)


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._coups: dict[int, Coup] = {}
        self._game: Game | None = None
        self._entries = 0

    def coups(self, status: Status) -> list[Coup]:
        """The last few of any game, and the counted ones of this game, oldest first."""
        if status.last is None:
            return []
        try:
            with Reader(self._folder) as journal:
                if status.game == self._game and status.entries >= self._entries:
                    self._read_on(journal, status)
                else:
                    self._read_back(journal, status.game, status.last.coup)
            self._game, self._entries = status.game, status.entries
        except Problem as problem:
            log.warning("%s", problem)
            self._coups, self._game = {}, None
        # The journal may have run ahead of this status.
        older = (coup for number, coup in sorted(self._coups.items()) if number < status.last.coup)
        coups = [*older, status.last]
        counted = [coup for coup in coups if counts_for(status.game, coup)]
        self._coups = {coup.coup: coup for coup in (*counted[-KEPT:], *coups[-LISTED:])}
        return coups

    def _read_on(self, journal: Reader, status: Status) -> None:
        for entry in journal.entries(self._entries, ("coup",)):
            if entry.coup and entry.entry <= status.entries:
                self._coups[entry.coup.coup] = entry.coup

    def _read_back(self, journal: Reader, game: Game, last: int) -> None:
        self._coups, found = {}, 0
        for end in range(last, max(last - LOOKBACK, 0), -PAGE):
            page = list(islice(journal.coups(end - PAGE + 1), min(PAGE, end)))
            self._coups |= {coup.coup: coup for coup in page}
            found += sum(counts_for(game, coup) for coup in page)
            if found >= KEPT:
                break
