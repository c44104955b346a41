"""`tapis lamps map`: lights an output, and asks which lamp it is, as set-up does on a phone."""

import json
import os
import textwrap
from collections.abc import Sequence
from select import select

import click

from firmware_host.client.lighting import REFRESH_SECONDS, Lighter
from firmware_host.config import Config
from firmware_host.config.wiring import without_lamps
from firmware_host.games import ALL_LAMPS
from firmware_host.rules.notation import lamp_name
from firmware_host.setup.choices import Patch
from firmware_host.setup.mapping import Guess, board_of, checks, work_out
from firmware_host.setup.outputs import map_patch, with_the_rest
from firmware_host.text import printable
from hardware.lamps.driver import LampDriver
from hardware.lamps.effects import EDGE
from hardware.settings import nearest

KEYBOARD = 0
LONGEST_ANSWER = 100

_HOW = """\
Type the name of the lamp that is lit, such as 17, rouge, dozen-2, prison-noir or bets-open.
  Enter   nothing is lit        =      the same lamp as the last
  back    take one back         same   the second board is wired as the first
  done    there are no more"""


def map_lamps(config: Config, lamps: LampDriver, light: Lighter) -> Patch | None:
    """The settings to save, unless it is interrupted. However it ends, they are printed."""
    assert config.lamps
    dialogue = _Dialogue(config, lamps, light)
    click.echo(_HOW, err=True)
    try:
        dialogue.run()
    except KeyboardInterrupt:
        click.echo("\nStopped, so nothing is saved.", err=True)
        return None
    finally:
        names, count = dialogue.guess.names, len(lamps.wiring())
        patch = _printed_patch(config, with_the_rest(config.lamps, names + [""] * count)[:count])
    return patch if any(names) else None


class _Dialogue:
    """At a terminal most of the map is guessed, and then checked. A pipe names every output."""

    def __init__(self, config: Config, lamps: LampDriver, light: Lighter) -> None:
        self._board, self._lamps, self._light = board_of(config), lamps, light
        self._has_two_boards = bool(config.lamps and config.lamps.boards == 2)
        self._in_turn = not os.isatty(KEYBOARD)
        self._count = self._end = len(lamps.wiring())
        self._answers: dict[int, str] = {}
        self.guess = Guess([], 0)

    def run(self) -> None:
        while True:
            more, in_turn = self._has_two_boards, self._in_turn
            self.guess = work_out(self._board, self._answers, self._end, more=more, in_turn=in_turn)
            if self.guess.ask is not None:
                self._ask_about(self.guess.ask)
            elif in_turn or self._passes_checks():
                return

    def _ask_about(self, output: int) -> None:
        answer = self._ask(f"Output {output}, {self._lamps.where(output)}: ", [output])
        names = self.guess.names
        if answer is None or answer == "done":
            self._end = output
        elif answer == "back":
            self._take_back()
        elif answer == "=" and self._answers:
            self._answers[output] = [*self._answers.values()][-1]
        elif answer == "same" and 2 * len(names) >= self._count:
            self._answers = dict(enumerate(names[: self._count // 2] * 2))
        elif answer in ("", EDGE, *ALL_LAMPS):
            self._answers[output] = answer
        else:
            hint = nearest(answer, ALL_LAMPS) or "The names are in docs/lamps.md."
            click.echo(f'"{printable(answer)}" is no lamp. {hint}', err=True)

    def _take_back(self) -> None:
        if self._end == self._count and self._answers:
            self._answers.popitem()
        self._end = self._count

    def _passes_checks(self) -> bool:
        for pattern in checks(self.guess.names):
            listed = textwrap.fill(", ".join(sorted(pattern, key=_numbers_first)), 96)
            click.echo(f"\nThese should be lit, and no others:\n{listed}", err=True)
            answer = self._ask("Enter if so, or one that differs: ", self._outputs_of(pattern))
            if answer is None:
                raise KeyboardInterrupt  # a guess that nobody has checked must not be saved
            if answer == "back":
                self._take_back()
            elif answer and answer not in self.guess.names:
                click.echo(
                    f'"{printable(answer)}" has no output. Name another, or go "back".', err=True
                )
            if answer:
                for output in self._outputs_of([answer]):
                    self._ask_about(output)
                return False
        return True

    def _outputs_of(self, lamps: Sequence[str]) -> list[int]:
        return [output for output, lamp in enumerate(self.guess.names) if lamp in lamps]

    def _ask(self, question: str, outputs: list[int]) -> str | None:
        """The outputs are lit until a line is typed. None at the end of the input."""
        self._light(outputs)
        click.echo(question, nl=False, err=True)
        line = b""
        while True:
            if not select([KEYBOARD], [], [], REFRESH_SECONDS)[0]:
                self._light(outputs)
            elif (key := os.read(KEYBOARD, 1)) not in (b"\n", b""):
                line = (line + key)[:LONGEST_ANSWER]
            else:
                return lamp_name(line.decode(errors="replace").strip()) if key or line else None


def _numbers_first(lamp: str) -> tuple[int, str]:
    return int(lamp) if lamp.isdecimal() else 100, lamp


def _printed_patch(config: Config, names: list[str]) -> Patch:
    assert config.lamps
    if missing := without_lamps(config, names):
        click.echo(f"\nWith no output: {', '.join(missing)}.", err=True)
    patch = map_patch(config.lamps, names)
    listed = ", ".join(map(json.dumps, patch["lamps"]["outputs"]))
    rows = textwrap.indent(textwrap.fill(listed, 96, break_on_hyphens=False), "    ")
    click.echo("\nThe map, for [lamps]:", err=True)
    click.echo(f"boards = {patch['lamps']['boards']}\noutputs = [\n{rows},\n]")
    return patch
