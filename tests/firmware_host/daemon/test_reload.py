import json
import signal

from firmware_host.daemon.reloading import Reloader, Restart
from firmware_host.journal.reader import Reader
from tests.support.commands import run_tapis
from tests.support.core import keypad_table
from tests.support.daemon import WHEEL, RunningTable, until


def rewrite(table, more):
    table.config_path.write_text(f'[table]\ngame = "roulette"\nstate_dir = "state"\n{more}')


def test_a_reload_applies_what_it_can_names_the_rest_and_replays(tmp_path):
    with RunningTable(tmp_path, more=f"{WHEEL}[limits]\nminimum = 5\n") as table:
        assert table.tapis("limits", "minimum=10").returncode == 0
        table.give("no-more-bets")
        assert "nothing new" in table.tapis("reload").stdout

        changed = f'name = "Salon"\n{WHEEL}[screens]\nlanguage = "fr"\n[roulette]\npockets = 38\n'
        rewrite(table, f"{changed}[limits]\nminimum = 5\n")
        outcome = json.loads(table.tapis("reload", "--json").stdout)
        assert outcome["applied"] == ["[table] name", "[screens] language"]
        assert outcome["restart"] == ["[roulette] pockets"]
        now = table.status()
        assert (now.table, now.screens.language, now.phase) == ("Salon", "fr", "no-more-bets")
        assert (now.limits.minimum, now.rules.roulette.pockets) == (10, 37)

        rewrite(table, f"{changed}[limits]\nminimum = 20\n")
        table.process.send_signal(signal.SIGHUP)
        until(lambda: table.status().limits.minimum == 20)

        rewrite(table, f"{changed}[limits]\nminimum = -1\n")
        assert table.tapis("reload").returncode == 2
        table.process.send_signal(signal.SIGHUP)
        until(lambda: "above 0" in table.log.read_text())
        assert table.give("enter", "17").ok
        assert table.status().limits.minimum == 20
        assert table.stop() == 0

        rewrite(table, changed)
        assert table.tapis("reload").returncode == 1
        [recording] = (table.state_dir / "recordings").iterdir()
        assert recording.read_text().count('"from":"reload"') == 2
        assert json.loads(run_tapis("replay", recording, "--json").stdout) == table.history()[0]
        with Reader(table.state_dir) as journal:
            settings = [entry.settings for entry in journal.entries(kinds=("configuration",))]
        assert [setting["limits"]["minimum"] for setting in settings] == ["5", "5", "20"]


def test_no_restart_comes_while_a_coup_waits_for_the_disk():
    table = keypad_table()
    reloader = Reloader(None, table.controller, None, None)
    table.disk = "slow"
    table.type("- 17= 17=")
    table.wait(1)
    table.type("+")
    assert table.controller.state.table.phase == "betting"
    assert "not yet on the disk" in reloader.restart_now("Ana").message
    reloader.restart = Restart(table.config)
    assert not reloader.restart_is_due(table.t)

    table.disk = "quick"
    table.commit()
    assert reloader.restart_is_due(table.t)
