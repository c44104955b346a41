"""Pictures and films on the disk, and what a reader makes of one."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import cv2

from hardware.camera import MOST_PIXELS
from hardware.camera.reader import Frame, Image, Reader
from hardware.errors import DeviceError

_HUGE = f"has more than {MOST_PIXELS // 1_000_000} million pixels. Scale it down."
_UNREADABLE = "is no picture or film that can be read. Save it as PNG, JPEG, MP4 or AVI."


def load_picture(path: Path) -> Image:
    _require_file(path)
    try:
        image = cv2.imread(bytes(path))  # type: ignore[call-overload]
    except cv2.error:
        raise DeviceError(f"{path} {_HUGE}") from None
    if image is None:
        raise DeviceError(f"{path} {_UNREADABLE}")
    picture: Image = image
    return picture


def film_frames(path: Path) -> Iterator[Frame]:
    _require_file(path)
    # Given an open file and no name, FFmpeg cannot take the name for a URL or a pattern.
    with path.open("rb") as file:
        film = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
        try:
            if (
                film.get(cv2.CAP_PROP_FRAME_WIDTH) * film.get(cv2.CAP_PROP_FRAME_HEIGHT)
                > MOST_PIXELS
            ):
                raise DeviceError(f"{path} {_HUGE}")
            found, image = film.read()
            if not found:
                raise DeviceError(f"{path} {_UNREADABLE}")
            while found:
                yield Frame(image, film.get(cv2.CAP_PROP_POS_MSEC) / 1000)
                found, image = film.read()
        finally:
            film.release()


def is_picture(path: Path) -> bool:
    """A GIF is taken for a film, since it may be one. An MJPEG film begins as a JPEG does."""
    _require_file(path)
    with path.open("rb") as file:
        is_gif = file.read(3) == b"GIF"
    is_film = is_gif or path.suffix.lower() in (".mjpeg", ".mjpg")
    return not is_film and bool(cv2.haveImageReader(bytes(path)))  # type: ignore[arg-type]


def read_file(reader: Reader, path: Path) -> str | None:
    """The number or the card that a new reader finds in a picture, or the last in a film."""
    if is_picture(path):
        image = load_picture(path)
        _require_fit(reader, image, path)
        return reader.read_still(image)
    answer, frames = None, film_frames(path)
    first = next(frames)
    _require_fit(reader, first.image, path)
    for frame in chain([first], frames):
        for word, value, _ in reader.see(frame):
            if word in ("number", "card"):
                answer = value
            elif word in ("unsure", "unread"):
                answer = None
    return answer


def _require_fit(reader: Reader, image: Image, path: Path) -> None:
    try:
        reader.crop(image)
    except DeviceError as misfit:
        raise DeviceError(f"{path}: {misfit}") from None


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise DeviceError(f"{path} is not a file. Name a picture or a film.")
