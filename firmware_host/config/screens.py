"""`[screens]`: the language and the look of the pages."""

import os
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta

from firmware_host.config.section import Section

Language = Literal["en", "fr", "de", "it", "es"]

LOGO_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}
LARGEST_FILE = 2 << 20


class ScreenSettings(Section, frozen=True, kw_only=True):
    language: Language = "en"
    calls: Literal["french", "translated"] = "french"
    theme: Literal["1900", "modern"] = "1900"
    logo: str | None = None
    message: Annotated[str, Meta(max_length=120)] = ""
    stylesheet: str | None = None

    def __post_init__(self) -> None:
        # Anyone may fetch these two, so a slip must not publish some other kind of file.
        for setting, path, suffixes in (
            ("logo", self.logo, tuple(LOGO_TYPES)),
            ("stylesheet", self.stylesheet, (".css",)),
        ):
            if path is not None and Path(path).suffix.lower() not in suffixes:
                raise ValueError(f"{setting} must name a file that ends in {' or '.join(suffixes)}")

    def missing_files(self) -> list[str]:
        """The table runs without them, so they are no reason to refuse the configuration."""
        return [
            f"[screens] {setting} will be left out: {why}"
            for setting, path in (("logo", self.logo), ("stylesheet", self.stylesheet))
            if path and (why := unusable(path))
        ]


def unusable(path: str) -> str | None:
    """Why a logo or stylesheet cannot be served, if it cannot."""
    if not (os.access(path, os.R_OK) and Path(path).is_file()):
        return f"{path} cannot be read. Check its name and permissions."
    if Path(path).stat().st_size > LARGEST_FILE:
        return f"{path} is over 2 MiB. Make it smaller."
    return None
