"""Plays a short evening on the real daemon, and keeps its files under this version's name.

Run it once for each release: `python -m tests.compatibility.make_sample`.
"""

import json
import shutil
from contextlib import ExitStack
from pathlib import Path

from firmware_host import __version__
from firmware_host.daemon.recorder import recordings
from tests.support import wire
from tests.support.daemon import SHOE, WHEEL, RunningTable, until
from tests.support.web import add_staff

FOLDER = Path("/tmp/table")
"""Its name is recorded in the sample, so it is a plain one."""

PARTS = f"""
{WHEEL}serial = "W-1"

{SHOE}
[roulette]
prison_depth = 2

[cards]
burn = 1

[limits]
minimum = 5
maxima = {{ plein = 180 }}
"""


def play(table):
    def give(command, value=None, **more):
        reply = table.give(command, value, **more)
        assert reply.ok, reply.message

    def deal(cards, phase):
        table.shoe.send("".join(map(wire.scan, cards.split())))
        table.reach(phase)

    give("close")
    give("open", "80000")
    for counter, number in enumerate(("0", "5", "17"), start=1):
        table.wheel.send("".join(wire.spin(number, counter)))
        until(lambda counter=counter: len(table.coups()) == counter)
    table.wheel.send("".join(wire.launch(4)))
    table.reach("spinning")
    give("void", by="croupier", reason="ball on the floor")
    give("correct", "0", coup=2, by="manager", reason="misread")
    give("game", "trente-et-quarante", settled=True)
    give("new-shoe")
    deal(f"2C {wire.REFAIT}", "confirming")
    give("confirm")
    give("next")
    deal("8D", "dealing")
    table.shoe.send("9999\r")
    table.reach("held")


def main():
    sample = Path(__file__).with_name(__version__)
    (sample / "state").mkdir(parents=True)
    with ExitStack() as cleanup:
        FOLDER.mkdir()
        cleanup.callback(shutil.rmtree, FOLDER)
        table = cleanup.enter_context(RunningTable(FOLDER, more=PARTS))
        add_staff(table.state_dir, "manager", "manager")
        play(table)
        status = json.loads(table.tapis("status", "--json").stdout)
        table.stop()
        for command in ("backup", "bundle"):
            table.tapis(command, sample / f"{command}.zip").check_returncode()
        expected = {
            "status": {key: status[key] for key in ("game", "phase", "prison", "cards", "shoe")},
            "history": table.history(),
            "verify": [json.loads(table.tapis("verify", "--json").stdout)],
        }
        (sample / "expected.json").write_text(json.dumps(expected) + "\n")
        shutil.copy(table.config_path, sample)
        shutil.copy(table.state_dir / "journal.sqlite", sample / "state")
        shutil.copy(recordings(table.state_dir)[0], sample / "recording.jsonl")


if __name__ == "__main__":
    main()
