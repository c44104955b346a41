"""When one gaming day ends and the next begins."""

from datetime import date, datetime, time, timedelta

from firmware_host.journal.entries import Entry


def gaming_date(wall: float, day_starts: str | None) -> date:
    """The date on which the gaming day began, by the local clock. With no hour it is midnight's."""
    now = datetime.fromtimestamp(wall)
    early = now.time() < time.fromisoformat(day_starts or "00:00")
    return now.date() - timedelta(days=early)


def closes_table(entry: Entry) -> bool:
    return (
        entry.kind == "command" and entry.command is not None and entry.command.command == "close"
    )
