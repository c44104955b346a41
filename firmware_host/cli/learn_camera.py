"""`tapis learn`, on a table whose cards are read by a camera."""

from collections.abc import Callable
from pathlib import Path

import click

from firmware_host.config import Config
from firmware_host.setup import card_camera
from firmware_host.setup.kept_pack import UNFINISHED_FILE
from firmware_host.setup.learning import card_name
from firmware_host.text import printable
from hardware.camera.cards.lesson import ADVICE, Lesson
from hardware.camera.cards.pack_file import PACK_FILE
from hardware.camera.cards.settings import CardCameraSettings


def learn_by_camera(
    config: Config, camera: CardCameraSettings, folder: Path | None, backs: Callable[[], int]
) -> None:
    """`backs` says how many cards the user has asked to take back since it was last called."""
    if folder:
        for warning in card_camera.learn_pictures(config, camera, folder):
            click.echo(printable(f"Warning: {warning}"), err=True)
    else:
        _ask_for_each(config, camera, backs)
    click.echo(printable(f"Learnt the pack, which is kept in {config.state_dir / PACK_FILE}."))


def _ask_for_each(config: Config, camera: CardCameraSettings, backs: Callable[[], int]) -> None:
    with card_camera.live_frames(config, camera) as frames:
        lesson = card_camera.resume_lesson(config.state_dir, camera)
        if lesson.faces:
            unfinished = config.state_dir / UNFINISHED_FILE
            click.echo(printable(f"Carrying on. To begin again, delete {unfinished}."))
        _ask(lesson, "")
        while lesson.wanted or not _passes(lesson):
            for _ in range(backs()):
                card = lesson.take_back()
                card_camera.save_progress(config.state_dir, lesson)
                _ask(lesson, f"Took back {card}. " if card else "There is none to take back. ")
            if outcome := lesson.see(next(frames)):
                card_camera.save_progress(config.state_dir, lesson)
                said = ADVICE[outcome.advice] if outcome.advice else f"Took {outcome.card}."
                _ask(lesson, f"{said} ")
        card_camera.save_pack(config.state_dir, lesson)


def _passes(lesson: Lesson) -> bool:
    slips = lesson.check()
    for card, key in slips.items():
        click.echo(f"{card}: {ADVICE[key]}")
    if not lesson.checked:
        _ask(lesson, "")
    elif doubted := ", ".join(lesson.checked.doubted):
        click.echo(f"Until the pack is taught again, these will be unread cards: {doubted}.")
    return bool(lesson.checked)


def _ask(lesson: Lesson, said: str) -> None:
    if card := lesson.wanted:
        click.echo(f"{said}Lay the {card_name(card)} on the spot.")
