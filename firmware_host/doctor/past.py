"""What has gone wrong lately, from the journal, though all may be well now."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice, takewhile

from firmware_host.config import Config
from firmware_host.coup.faults import COUPS, advice_on
from firmware_host.errors import Problem
from firmware_host.journal.entries import Entry, Kind, timestamp
from firmware_host.journal.reader import Reader
from firmware_host.monitor.log import Log, duration
from hardware.faults import Finding, Part

HOUR, DAY = 3600, 86_400
MOST_ENTRIES = 200_000
MOST_AT_REST = 1000
"""No more entries than this are written between a stop and the next start."""

_TOLD: dict[str, tuple[Part, str, str]] = {
    "wheel-port": ("wheel", "The wheel's port was lost", "Look for a loose plug or a weak supply."),
    "shoe-port": ("shoe", "The shoe's port was lost", "Look for a loose plug or a weak supply."),
    "unread-card": ("shoe", "A card was unread", "Clean the reader, and look for worn cards."),
    "disk": ("journal", "The journal could not be written", 'Look in "dmesg", and at the space.'),
    "slow-save": ("disk-speed", "A save was slow", "Stop what else writes, or replace the card."),
    "under-voltage": ("power", "The voltage was too low", "Use the Pi's own supply."),
    "lamps-output": ("lamps", "The lamps could not be driven", "Check their wiring."),
    "internal": ("service", "Tapis had an internal error", 'Send us a "tapis bundle".'),
}


def check_past(config: Config) -> Iterator[Finding]:
    now = time.time()
    try:
        with Reader(config.state_dir) as journal:
            entries = _last_day(journal, now)
            unclean = [
                entry
                for entry in entries
                if entry.time >= timestamp(now - DAY) and _is_unclean_start(journal, entry)
            ]
    except Problem:
        return  # which the check of the journal reports
    log, by_code = Log(entries), defaultdict(list)
    lines = [log.line(entry) for entry in entries if entry.time >= timestamp(now - DAY)]
    for line in lines:
        if line.code and line.kind != "mended":
            by_code[line.code].append(line)
    for code, found in by_code.items():
        if len(found) == 1 and log.stands(found[0]):
            continue  # it is a present fault, if it is one at all
        cause = advice_on(code, config.advice()).cause
        part, what, fix = _TOLD.get(code) or (_part(code, config), f"The fault {code} came", cause)
        longest = max(line.seconds or 0 for line in found)
        said = f"{what} {_how_often(found, now)}."
        said += f" It lasted {'up to ' * (len(found) > 1)}{duration(longest)}." if longest else ""
        yield Finding(part, "warn", said, f'{fix} See "tapis log --code {code}".', past=True)

    if unclean:
        said = f"The table restarted after a power cut or a crash {_how_often(unclean, now)}."
        fix = 'Check its supply, and read "journalctl -u tapis".'
        yield Finding("service", "warn", said, fix, past=True)


def _last_day(journal: Reader, now: float) -> list[Entry]:
    """The last day's faults, their mendings and its starts, in order."""
    latest = islice(journal.search(backwards=True), MOST_ENTRIES)
    # A Pi with no clock starts in the past, so an old time at a start does not end the day.
    day = takewhile(
        lambda entry: entry.time >= timestamp(now - DAY) or entry.kind != "coup", latest
    )
    return [entry for entry in day if entry.code or entry.kind == "start"][::-1]


def _is_unclean_start(journal: Reader, entry: Entry) -> bool:
    """A table writes "stop" only when it is asked to, so a start that follows one is no fault."""
    if entry.kind != "start":
        return False
    runs: tuple[Kind, ...] = "start", "stop", "restore"
    first = entry.entry - MOST_AT_REST
    before = next(journal.search(runs, first=first, last=entry.entry - 1, backwards=True), None)
    return before.kind == "start" if before else first > 0


def _part(code: str, config: Config) -> Part:
    if code.startswith("button-"):
        return "button"
    owners = (
        driver.role
        for driver in config.drivers()
        if code in driver.advice or code.startswith(f"{driver.role}-")
    )
    return "play" if code in COUPS else next(owners, "play")


def _how_often(entries: Sequence[Entry], now: float) -> str:
    def times(count: int) -> str:
        return "once" if count == 1 else f"{count:,} times"

    recent = sum(entry.time >= timestamp(now - HOUR) for entry in entries)
    spans = [f"{times(recent)} in the last hour"] if recent else []
    spans += [f"{times(len(entries))} in the last 24 hours"] if recent < len(entries) else []
    last = datetime.fromisoformat(entries[-1].time).astimezone()
    return f"{' and '.join(spans)}, {'last ' * (len(entries) > 1)}at {last:%H:%M}"
