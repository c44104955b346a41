"""What a camera saw of the play, and its score. It is a witness, and never a judge."""

from collections import Counter

from msgspec.structs import replace

from firmware_host.coup.commands import Refused
from firmware_host.coup.faults import Fault
from firmware_host.coup.record import Coup, Seen
from firmware_host.coup.step import Step
from firmware_host.coup.table import House, Score, Table
from firmware_host.rules.house import DEVICES, Device

LATELY, TOO_OFTEN = 20, 3
"""A camera is at fault while so many of its last coups were corrected."""
MOST_SEEN = 100


def has_camera(step: Step) -> bool:
    return step.table.device in step.house.cameras


def note_seen(step: Step, read: str | None, picture: str | None) -> None:
    if has_camera(step):
        step.change(seen=(*step.table.seen, Seen(read, picture))[-MOST_SEEN:])


def split_seen(
    seen: tuple[Seen, ...], last: tuple[str | None, ...]
) -> tuple[tuple[Seen, ...], tuple[Seen, ...]]:
    """Sets apart the pictures of the `last` cards, if the camera gave those."""
    cut = max(len(seen) - len(last), 0)
    # A card that the camera could not read may have been named since.
    are_theirs = len(seen) >= len(last) and all(
        one.read in (card, None) for one, card in zip(seen[cut:], last, strict=True)
    )
    return (seen[:cut], seen[cut:]) if are_theirs else (seen, ())


def key_would_confirm_camera(step: Step) -> bool:
    has_read = step.play.pocket is not None or any(seen.read for seen in step.table.seen)
    return step.blind and has_camera(step) and has_read


def refuse_key(step: Step) -> None:
    raise Refused("A key shows nothing, so it cannot confirm what the camera has read.")


# The score


def score_of(table: Table, house: House, device: Device) -> Score | None:
    """None where there is no camera. One that has been set up anew starts afresh."""
    if (settings := house.cameras.get(device)) is None:
        return None
    score = table.scores.get(device)
    return score if score and score.settings == settings else Score(settings)


def score_faults(table: Table, house: House, device: Device) -> list[Fault]:
    score = score_of(table, house, device)
    if not score or (count := score.lately.count("x")) < TOO_OFTEN:
        return []
    said = f"it was corrected in {count} of its last {len(score.lately)} coups"
    return [Fault("camera-corrected", said)]


def keep_score(step: Step, coup: Coup, instead_of: Coup | None = None) -> None:
    """Count a coup, or the difference that a correction makes to one. Practice does not count."""
    device = DEVICES[coup.game]
    score = score_of(step.table, step.house, device)
    if not score or coup.practice or not coup.seen:
        return
    tally = _tally(coup, coup.seen)
    tally.subtract(_tally(instead_of, coup.seen) if instead_of else {})
    counts = {name: max(getattr(score, name) + change, 0) for name, change in tally.items()}
    if tally["corrected"] > 0:
        lately = "x" + score.lately
    elif tally["corrected"] < 0:
        lately = score.lately.replace("x", ".", 1)
    else:
        lately = "." * (tally["agreed"] > 0) + score.lately
    score = replace(score, lately=lately[:LATELY], **counts)
    step.change(scores=step.table.scores | {device: score})


def _tally(coup: Coup, seen: tuple[Seen, ...]) -> Counter[str]:
    """A coup that is void, or that no person has seen, shows the camera neither right nor wrong."""
    read = Counter(one.read for one in seen)
    tally = Counter(unsure=read.pop(None, 0))
    if coup.status == "decided" and (coup.source == "manual" or not coup.unattended):
        stood = Counter((coup.number, *(coup.noir or ()), *(coup.rouge or ())))
        tally.update(agreed=(read & stood).total(), corrected=(read - stood).total())
    return tally
