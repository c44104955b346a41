"""Keeps account of what has reached the disk, what is on its way, and who is waiting for it."""

from msgspec import Struct

from firmware_host.controller.effects import Answer, Save
from firmware_host.coup.commands import Reply
from firmware_host.coup.record import Coup
from firmware_host.journal.entries import Checkpoint, Entry

RETRY_SECONDS = 1.0
HUNG_SECONDS = 10.0


class SaveQueue(Struct):
    saved: Checkpoint
    saving: Checkpoint | None = None
    unsaved: list[Entry] = []
    deadline: float | None = None
    """When a save that is under way counts as hung, or one that has failed is tried again."""

    waiting: list[tuple[int, Answer]] = []
    """Each answer, after the entry that must be saved before it is given."""

    @property
    def last_entry(self) -> int:
        return self.saved.entry + len(self.unsaved)

    @property
    def has_unsaved_coup(self) -> bool:
        return any(entry.coup for entry in self.unsaved)

    @property
    def is_due(self) -> bool:
        return bool(self.unsaved) and self.saving is None and self.deadline is None

    @property
    def is_hung(self) -> bool:
        return self.saving is not None and self.deadline is None

    def save(self, checkpoint: Checkpoint, now: float) -> Save:
        self.saving, self.deadline = checkpoint, now + HUNG_SECONDS
        return Save(tuple(self.unsaved), checkpoint)

    def succeeded(self) -> list[Answer]:
        if self.saving:
            del self.unsaved[: self.saving.entry - self.saved.entry]
            self.saved, self.saving, self.deadline = self.saving, None, None
        ready = [answer for entry, answer in self.waiting if entry <= self.saved.entry]
        del self.waiting[: len(ready)]
        return ready

    def failed(self, now: float) -> None:
        self.saving, self.deadline = None, now + RETRY_SECONDS

    def hurry(self) -> None:
        """Someone is waiting, so a disk that has failed is tried again at once."""
        if self.saving is None:
            self.deadline = None

    def apologise(self, error: str) -> list[Answer]:
        """Answer all who are waiting, since the disk may be a long time."""
        reply = Reply(
            False,
            f"Taken, but not yet recorded: {error}. "
            "No result is lit until the disk is back, and then it is recorded by itself.",
        )
        waiting, self.waiting = self.waiting, []
        return [Answer(answer.ticket, reply) for _, answer in waiting]

    def with_unsaved(self, history: tuple[Coup, ...], first: int) -> tuple[Coup, ...]:
        """The unbroken run of coups from `first`, brought up to date with what the disk lacks."""
        coups = {coup.coup: coup for coup in history}
        coups |= {entry.coup.coup: entry.coup for entry in self.unsaved if entry.coup}
        run: list[Coup] = []
        while coup := coups.get(first + len(run)):
            run.append(coup)
        return tuple(run)
