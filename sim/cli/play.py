"""`tapis-sim play`."""

from pathlib import Path

import click

from firmware_host.config import load_config
from firmware_host.errors import BadInput
from firmware_host.games import GAMES
from firmware_host.rules.house import Game
from sim.cli import options
from sim.live.keyboard import Keyboard
from sim.live.new_table import new_table
from sim.live.player import Player
from sim.live.setup import example_table, with_game
from sim.live.table import live_table
from sim.live.terminal import Terminal, can_draw, has_keyboard, until_quit
from sim.live.web import serve


@click.command()
@click.option("--game", type=click.Choice(GAMES), help="The game to begin with.")
@options.own_table("Try this configuration. Its ports, pins and state_dir are not touched.")
@click.option("--new", is_flag=True, help="With --web: a table that is yet to be set up.")
@options.seed
@options.web
def play(
    game: Game | None, config_path: Path | None, new: bool, seed: int, port: int | None
) -> None:
    """Spin, deal, press the buttons and break things, from the keyboard."""
    if new and (game or config_path or port is None):
        raise BadInput("Give --new with --web, and with no --game or -c: the pages choose those.")
    config = with_game(load_config(config_path) if config_path else example_table(), game)
    if not (can_draw() and has_keyboard()):
        raise BadInput(
            '"play" needs a UTF-8 terminal and its keyboard. '
            'From a script, use "tapis-sim demo" or "tapis-sim run".'
        )
    with until_quit(), new_table(seed) if new else live_table(config, seed) as table:
        click.echo(f"Tapis on a simulated table, with --seed {seed}")
        keyboard = Keyboard(table, Player(table, seed), serve(table, port))
        with Terminal() as terminal:
            while True:
                table.turn()
                for letter in terminal.typed():
                    keyboard.type(letter)
                terminal.show(keyboard.picture)
