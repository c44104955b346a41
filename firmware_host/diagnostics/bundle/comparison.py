"""Replays a bundle's recordings, and sets their coups against its journal's.

Each recording is replayed from its own header. It answers for the journal's entries from there to
the next recording, or to its own last line if that comes sooner: a kill loses the last seconds.
"""

from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby
from math import inf
from typing import NamedTuple

import msgspec
from msgspec import Struct

from firmware_host.config.drivers import UnloadedDriver
from firmware_host.controller.capture import Header, controller_at, read_capture
from firmware_host.controller.effects import Save
from firmware_host.coup.record import Coup
from firmware_host.diagnostics.bundle.format import Bundle
from firmware_host.errors import BadInput
from firmware_host.journal.entries import Entry, local_time, timestamp
from firmware_host.journal.scratch import ScratchCoups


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
        for side, it in sides.items():
            lines.append(f"  {side + ':':<9}{it.summary() if it else 'no such coup'}")
        if self.journal and self.replay:
            one, other = (msgspec.to_builtins(it) for it in sides.values())
            keys = (key for key in one | other if one.get(key) != other.get(key))
            lines.append(f"  They differ in: {', '.join(keys)}.")
        return lines


class Comparison(Struct):
    agreed: int = 0
    """Coups, counting each correction as one more."""
    differences: list[Difference] = []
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
    """The last entry that the disk was heard to take."""
    coups: dict[int, Coup]
    """By entry. Another version of Tapis adds an entry at start-up, so these may be out by two."""


def compare(bundle: Bundle, history: ScratchCoups, advance: Callable[[int], None]) -> Comparison:
    """The replayed coups are added to `history`."""
    found, manifest = Comparison(), bundle.manifest
    journal = [_slim(entry) for entry in bundle.entries()]
    stretches = [it for name in bundle.recordings if (it := _play(bundle, name, advance, found))]
    covered: set[int] = set()
    for place, stretch in enumerate(stretches):
        end = min((later.after for later in stretches[place + 1 :]), default=inf)
        span = list(_span(journal, stretch, end))
        covered |= {entry.entry for entry in span}
        last = (journal[-1].entry if journal else 0) if manifest.journal_error else inf
        history.add(_match(stretch, span, (manifest.after_entry, last), found))

    if manifest.after_entry:
        found.notes.insert(0, f"The bundle's journal begins at entry {manifest.after_entry + 1}.")
    if manifest.journal_error:
        found.notes.append(f"The journal could not be read to its end: {manifest.journal_error}")
    for is_covered, entries in groupby(journal, lambda entry: entry.entry in covered):
        if not is_covered:
            found.notes.append(_gap(list(entries)))
    return found


def _slim(entry: Entry) -> Entry:
    return msgspec.structs.replace(entry, text="", settings=None, command=None)


def _play(
    bundle: Bundle, name: str, advance: Callable[[int], None], found: Comparison
) -> Stretch | None:
    """As much as can be read, since a power cut may have spoilt the rest."""
    controller, after, latest = None, 0, 0.0
    entries: list[Entry] = []
    try:
        for line in read_capture(bundle.open(name), name, advance):
            if isinstance(line, Header) == bool(controller):
                raise BadInput(f"{name}: a recording has one header, on its first line.")
            if isinstance(line, Header):
                controller, after = controller_at(line), line.state.saves.last_entry
                continue
            assert controller
            for effect in controller.handle(line):
                if isinstance(effect, Save):
                    entries += (entry for entry in effect.entries if entry.coup)
            latest = max(latest, controller.state.wall)
    except UnloadedDriver:
        raise
    except BadInput as error:
        found.notes.append(f"Not replayed from here on: {error}")
    if controller is None:
        return None
    saves = controller.state.saves
    coups = {it.entry: it.coup for it in [*entries, *saves.unsaved] if it.coup and it.entry > after}
    return Stretch(name, after, timestamp(latest), saves.saved.entry, coups)


def _span(journal: list[Entry], stretch: Stretch, end: float) -> Iterator[Entry]:
    for entry in journal[bisect(journal, stretch.after, key=lambda it: it.entry) :]:
        if entry.entry > end or entry.time > stretch.until:
            return
        yield entry


def _match(
    stretch: Stretch, span: list[Entry], held: tuple[int, float], found: Comparison
) -> Iterator[Coup]:
    """Yields the coups that belong in the history. `held` bounds the bundle's entries."""
    journalled = {(it.coup.name(), it.coup.revision): it.coup for it in span if it.coup}
    for number, coup in stretch.coups.items():
        theirs = journalled.pop((coup.name(), coup.revision), None)
        if theirs is None and number > stretch.saved:
            found.notes.append(
                f"{coup.name()} ({coup.summary()}) was still unsaved at the end of "
                f"{stretch.name}, and is not in the journal."
            )
            continue
        yield coup
        if theirs == coup:
            found.agreed += 1
        elif theirs or held[0] < number <= held[1]:
            found.differences.append(Difference(stretch.name, theirs, coup))
    found.differences += (Difference(stretch.name, it, None) for it in journalled.values())


def _gap(entries: list[Entry]) -> str:
    first, last = entries[0], entries[-1]
    coups = sorted({entry.coup.coup for entry in entries if entry.kind == "coup" and entry.coup})
    held = f"coups {coups[0]} to {coups[-1]}" if len(coups) > 1 else "no coup"
    held = f"coup {coups[0]}" if len(coups) == 1 else held
    return (
        f"Not compared, for lack of a recording: entries {first.entry} to {last.entry}, from "
        f"{local_time(first.time)} to {local_time(last.time)}, with {held}."
    )
