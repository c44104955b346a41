"""Runs `tapis` in this process, on a journal that was played in virtual time."""

import json

from click.testing import CliRunner

from firmware_host.cli import tapis
from firmware_host.journal.writer import Writer
from tests.support.core import Core
from tests.support.daemon import SHOE, WHEEL


def run_tapis(*arguments, typed=None):
    return CliRunner().invoke(tapis, list(map(str, arguments)), typed, catch_exceptions=False)


class Books:
    """A configuration file and a state folder. `play` gives a table that writes to its journal."""

    def __init__(self, folder, more="", table=""):
        self.state_dir = folder / "state"
        self.state_dir.mkdir(parents=True)
        self.journal = self.state_dir / "journal.sqlite"
        self.config_path = folder / "table.toml"
        self.config_path.write_text(
            f'[table]\ngame = "roulette"\nstate_dir = "state"\n{table}\n{WHEEL}{SHOE}{more}'
        )
        self.writer = Writer(self.state_dir, durable=False)

    def play(self, game="roulette", **settings):
        return Core(game, writer=self.writer, folder=self.state_dir, **settings)

    def tapis(self, *arguments):
        return run_tapis(*arguments, "-c", self.config_path)

    def json(self, *arguments):
        result = self.tapis(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]
