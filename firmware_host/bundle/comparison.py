"""Replays a bundle's recordings, and sets their coups against its journal's.

Each recording is replayed from its own header. It answers for the journal's entries from there to
the next recording, or to its own last line if that comes sooner: a kill loses the last seconds.
"""

from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, groupby
from math import inf
from typing import NamedTuple

import msgspec
from msgspec import Struct

from firmware_host.controller.capture import Header
from firmware_host.controller.inputs import Input
from firmware_host.coup.record import Coup
from firmware_host.journal.entries import Entry, local_time, timestamp
from firmware_host.replay.bundle_format import Bundle
from firmware_host.replay.player import EntryWatcher, Replay, ReplayWatcher
from firmware_host.replay.recordings import Advance, recording
from firmware_host.replay.scratch import ScratchCoups


class Difference(NamedTuple):
    recording: str
    journal: Coup | None
    replay: Coup | None

    def lines(self) -> list[str]:
        coup = self.journal or self.replay
        assert coup
        revision = f", revision {coup.revision}" if coup.revision > 1 else ""
        lines = [f"{coup.name()}{revision} differs, in {self.recording}:"]
        sides = {"journal": self.journal, "replay": self.replay}
        for side, version in sides.items():
            lines.append(f"  {side + ':':<9}{version.summary() if version else 'no such coup'}")
        if self.journal and self.replay:
            one, other = (msgspec.to_builtins(version) for version in sides.values())
            keys = (key for key in one | other if one.get(key) != other.get(key))
            lines.append(f"  They differ in: {', '.join(keys)}.")
        return lines


class Comparison(Struct):
    agreed: int = 0
    """Coups, counting each correction as one more."""
    differences: list[Difference] = []
    outside: int = 0
    """Coups whose entries are older or newer than those in the bundle."""
    notes: list[str] = []
    """What could not be compared, and why."""


class Stretch(Struct):
    """One recording, replayed."""

    name: str
    after: int
    """The journal's last entry when it began."""
    until: str
    """The time of its last line."""
    saved: int
    """The last entry that the recording shows to have been saved."""
    coups: dict[int, Coup]
    """The replayed coups, by entry number. Under another version, the numbers may be out by two."""


def compare(
    bundle: Bundle, history: ScratchCoups, watcher: ReplayWatcher, advance: Advance
) -> Comparison:
    """The replayed coups are added to `history`."""
    found, manifest = Comparison(), bundle.manifest
    with_cards = inf if manifest.withheld_after is None else manifest.withheld_after
    journal = [_slim(entry) for entry in bundle.entries() if entry.entry <= with_cards]
    recordings = {name: recording(bundle, name, found.notes, advance) for name in bundle.recordings}
    played = (_play(name, lines, watcher) for name, lines in recordings.items())
    stretches = [stretch for stretch in played if stretch]
    covered: set[int] = set()
    for place, stretch in enumerate(stretches):
        end = min((later.after for later in stretches[place + 1 :]), default=inf)
        span = list(_span(journal, stretch, end))
        covered |= {entry.entry for entry in span}
        last = (journal[-1].entry if journal else 0) if manifest.journal_error else inf
        history.add(_match(stretch, span, (manifest.after_entry, min(last, with_cards)), found))

    if manifest.after_entry:
        found.notes.insert(0, f"The bundle's journal begins at entry {manifest.after_entry + 1}.")
    if manifest.withheld_after is not None:
        found.notes.append("The shoe that was in use cannot be replayed. The log has its play.")
    if found.outside:
        found.notes.append(f"Coups outside its part of the journal, not compared: {found.outside}.")
    if manifest.journal_error:
        found.notes.append(f"The journal could not be read to its end: {manifest.journal_error}")
    for is_covered, entries in groupby(journal, lambda entry: entry.entry in covered):
        if not is_covered:
            found.notes.append(_gap(list(entries)))
    return found


def _slim(entry: Entry) -> Entry:
    return msgspec.structs.replace(entry, text="", settings=None, command=None)


def _play(name: str, lines: Iterator[Input | Header], watcher: ReplayWatcher) -> Stretch | None:
    header = next(lines, None)
    if not isinstance(header, Header):
        return None
    with closing(replay := Replay(watcher, written := _Coups())):
        replay.play(chain([header], lines))
    after, saved = header.state.saves.last_entry, replay.controller.state.saves.saved.entry
    return Stretch(name, after, timestamp(written.latest), saved, written.coups)


class _Coups(EntryWatcher):
    def __init__(self) -> None:
        self.coups: dict[int, Coup] = {}
        self.latest = 0.0

    def step(self, line: Input | None) -> None:
        self.coups |= {entry.entry: entry.coup for entry in self.new_entries() if entry.coup}
        self.latest = max(self.latest, self.controller.state.wall)


def _span(journal: list[Entry], stretch: Stretch, end: float) -> Iterator[Entry]:
    for entry in journal[bisect(journal, stretch.after, key=lambda entry: entry.entry) :]:
        if entry.entry > end or entry.time > stretch.until:
            return
        yield entry


def _match(
    stretch: Stretch, span: list[Entry], held: tuple[int, float], found: Comparison
) -> Iterator[Coup]:
    """Yields the coups that belong in the history. `held` bounds the bundle's entries."""
    journalled = {
        (entry.coup.name(), entry.coup.revision): entry.coup for entry in span if entry.coup
    }
    for number, coup in stretch.coups.items():
        theirs = journalled.pop((coup.name(), coup.revision), None)
        in_bundle = held[0] < number <= held[1]
        if theirs is None and in_bundle and number > stretch.saved:
            found.notes.append(
                f"{coup.name()} ({coup.summary()}) was still unsaved at the end of "
                f"{stretch.name}, and is not in the journal."
            )
            continue
        yield coup
        if theirs and _agree(theirs, coup):
            found.agreed += 1
        elif theirs or in_bundle:
            found.differences.append(Difference(stretch.name, theirs, coup))
        else:
            found.outside += 1
    found.differences += (Difference(stretch.name, coup, None) for coup in journalled.values())


def _agree(journalled: Coup, replayed: Coup) -> bool:
    """The first release stored neither `former` nor `shoe`, so its coups cannot differ in them."""
    absent = {"former": (), "shoe": None}
    absent = {name: empty for name, empty in absent.items() if getattr(journalled, name) == empty}
    return journalled == msgspec.structs.replace(replayed, **absent)


def _gap(entries: list[Entry]) -> str:
    first, last = entries[0], entries[-1]
    coups = sorted({entry.coup.coup for entry in entries if entry.kind == "coup" and entry.coup})
    held = f"coups {coups[0]} to {coups[-1]}" if len(coups) > 1 else "no coup"
    held = f"coup {coups[0]}" if len(coups) == 1 else held
    return (
        f"Not compared, for lack of a recording: entries {first.entry} to {last.entry}, from "
        f"{local_time(first.time)} to {local_time(last.time)}, with {held}."
    )
