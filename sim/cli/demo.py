"""`tapis-sim demo`."""

from collections import deque
from contextlib import ExitStack

import click
from msgspec.structs import replace

from firmware_host.games import GAMES
from firmware_host.rules.house import Game
from hardware.camera.driver import require_libraries
from hardware.shoe.barcode import BarcodeSettings
from sim.cli import options
from sim.live.demo import WHEEL_SPEED, Demo
from sim.live.drawing.screen import Screen
from sim.live.setup import example_table, with_game
from sim.live.table import live_table
from sim.live.terminal import Quit, Terminal, can_draw, until_quit
from sim.live.web import serve


@click.command()
@click.option("--game", type=click.Choice(GAMES), help="Play this game alone.")
@click.option("--coups", type=click.IntRange(1), default=3, show_default=True, help="Of each game.")
@click.option("--keypad", is_flag=True, help="Show the cheapest table, which has no sensor.")
@click.option("--camera", is_flag=True, help="Read a drawn wheel and cards with cameras.")
@options.speed
@options.seed
@options.web
def demo(
    game: Game | None,
    coups: int,
    keypad: bool,
    camera: bool,
    speed: float,
    seed: int,
    port: int | None,
) -> None:
    """Watch the real daemon play each game on a simulated table.

    It exits with 1 if the lamps or the journal ever differ from what was played.
    """

    if keypad and camera:
        raise click.UsageError("Give --keypad or --camera, and not both.")
    config = with_game(example_table("keypad" if keypad else "both"), game)
    if config.shoe:
        # This scanner never repeats itself, so two equal cards may follow at any speed.
        config = replace(config, shoe=BarcodeSettings(port="-", repeat_ms=0))
    if camera:
        require_libraries()
        from sim.camera.live import wheel_camera  # OpenCV is an extra
        from sim.camera.live_cards import card_camera

        config = replace(config, wheel=wheel_camera(config.roulette.pockets), shoe=card_camera())
    held_back: deque[str] = deque(maxlen=40)
    report = held_back.append if can_draw() else click.echo

    def draw() -> None:
        if "q" in terminal.typed():
            raise Quit
        hints = (*pages, f"{show.progress} · seed {seed} · q quits")
        terminal.show(lambda: Screen(table.scene(show.note, hints)))

    with (
        until_quit(),
        live_table(config, seed, WHEEL_SPEED * speed) as table,
        ExitStack() as screen,
    ):
        click.echo(f"Tapis on a simulated table, with --seed {seed}")
        pages = serve(table, port)
        show = Demo(table, seed, speed, report)
        if can_draw():
            screen.callback(lambda: click.echo("\n".join(held_back)))
            terminal = screen.enter_context(Terminal())
            table.chores.append(draw)
        for each in (game,) if game else config.games():
            show.play(each, coups)
        report(f"Coups played: {show.referee.coups}. The lamps and the journal agreed with each.")
        report('To take the table yourself, run "tapis-sim play".')
