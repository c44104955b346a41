"""Teaching a table's camera the pack, from pictures or from the camera itself.

This loads OpenCV. Call `require_libraries` before importing it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from firmware_host.client.access import access_table, require_closed
from firmware_host.config import Config
from firmware_host.errors import BadInput, Problem
from firmware_host.setup.kept_pack import UNFINISHED_FILE, keep_pack
from hardware.camera.capture import open_camera
from hardware.camera.cards.lesson import ADVICE, Lesson
from hardware.camera.cards.outline import shrink
from hardware.camera.cards.pack_file import StoredPack, read_pack
from hardware.camera.cards.settings import CardCameraSettings
from hardware.camera.cards.spot import crop_spot
from hardware.camera.files import load_picture
from hardware.camera.reader import Frame, Image
from hardware.camera.stream import shared_at, stream_frames
from hardware.shoe.cards import PACK, Card, card_named

SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")
LONGEST_SIDE = 800
"""Pictures are shrunk to this as they are loaded, so that 52 photographs fit in memory."""
MOST_NAMED = 12


def learn_pictures(config: Config, camera: CardCameraSettings, folder: Path) -> list[str]:
    """Returns warnings. The table's pack stays as it was unless the new one passes its check."""
    files = _files_by_card(folder)
    lesson = Lesson(None)
    pictures = {card: _load(file, camera) for card, file in files.items()}
    faults = lesson.take_pictures(pictures) or lesson.check()
    lines = [f"{files[card].name}: {ADVICE[key]}" for card, key in faults.items()]
    if not lesson.checked:
        more = [f"And {len(lines) - MOST_NAMED} more."] if len(lines) > MOST_NAMED else []
        heading = f"Nothing was learnt. Put these right in {folder}, and run this again."
        raise BadInput("\n".join([heading, *lines[:MOST_NAMED], *more]))
    save_pack(config.state_dir, lesson)
    if doubted := ", ".join(lesson.checked.doubted):
        lines.append(f"Until that is put right, these will be unread cards: {doubted}.")
    return lines


def resume_lesson(state_dir: Path, camera: CardCameraSettings) -> Lesson:
    unfinished = read_pack(state_dir / UNFINISHED_FILE, may_be_partial=True)
    return Lesson(camera.spot, unfinished.cards if unfinished else None)


def save_progress(state_dir: Path, lesson: Lesson) -> None:
    keep_pack(state_dir, StoredPack(cards=lesson.faces), finished=False)


def save_pack(state_dir: Path, lesson: Lesson) -> None:
    if not lesson.checked:
        raise Problem("The pack has not passed its check. Show the cards that are still wanted.")
    keep_pack(state_dir, lesson.checked, finished=True)


@contextmanager
def live_frames(config: Config, camera: CardCameraSettings) -> Iterator[Iterator[Frame]]:
    """From the table, which must be closed, or else from the camera itself."""
    with access_table(config.state_dir) as running:
        if running:
            require_closed(running.status.phase, "Learning")
        if running and isinstance(running.config.shoe, CardCameraSettings):
            yield stream_frames(shared_at(config.site(), camera.role))
        else:
            yield open_camera(camera)


def _files_by_card(folder: Path) -> dict[Card, Path]:
    try:
        names = sorted(file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES)
    except OSError as error:
        raise BadInput(f"{folder} cannot be read ({error.strerror}). Name a folder.") from None
    files: dict[Card, Path] = {}
    for file in names:
        try:
            card = card_named(file.stem)
        except ValueError:
            continue  # a joker, or the back
        if (first := files.setdefault(card, file)) != file:
            raise BadInput(f"{first} and {file.name} are both {card}. Remove one.")
    if missing := " ".join(card for card in PACK if card not in files):
        raise BadInput(
            f"{folder} has no picture of {missing if files else 'a card'}. "
            "It needs all 52, named as QH.png or TS.jpg."
        )
    return {card: files[card] for card in PACK}


def _load(file: Path, camera: CardCameraSettings) -> Image:
    """Only a picture of the camera's own size can be one in which the spot was marked."""
    picture = load_picture(file)
    if picture.shape[1::-1] == camera.size:
        picture = crop_spot(picture, camera.spot)
    return shrink(picture, LONGEST_SIDE / max(picture.shape[:2]))
