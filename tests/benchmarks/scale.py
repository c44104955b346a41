"""Times the commands, pages and routes on a new table and on one with a long journal.

What a person does daily is marked *, and must take under half a second on both. Those are medians
of several rounds, and the rest are run once. The CPU time is that of the command, the daemon and
the web server together. Automatic backups are held off, and the cost of one is measured apart.
"""

import os
import resource
import shlex
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from firmware_host.cli import SECTIONS
from firmware_host.daemon.backups import own_backup_folder
from tests.benchmarks.long_journal import write_journal
from tests.support import wire
from tests.support.browser import Wheel
from tests.support.daemon import SHOE, TAPIS, WHEEL, RunningTable, until
from tests.support.fakepi import FakePi
from tests.support.web import PASSWORD, RunningWeb, add_staff

DAILY_SECONDS = 0.5
LAMPS = f'[lamps]\ndriver = "shift-register"\noutputs = {[*map(str, range(37)), "rouge", "noir"]}\n'
PAGES = "/", "/console", "/run", "/mend", "/setup", "/welcome", "/wifi"
DAILY_READS = (
    "status", "session", "commands", "appearance", "staff", "coups", "coups/N", "coups/N/bets",
    "coups/N/pictures", "coups/N/timeline", "report", "report.csv", "coups.csv", "days?count=14",
    "settings", "service", "faults", "archives", "lamps", "wifi", "welcome",
)  # fmt: skip


class Timer:
    """Does things at one table, and keeps their seconds by the clock and of CPU."""

    def __init__(self, table):
        self.table, self.web, self.manager = table, None, None
        self.times, self.daily, self.is_daily = defaultdict(list), set(), False

    @contextmanager
    def timing(self, name):
        cpu, wall = self._cpu(), time.perf_counter()
        yield
        self.times[name].append((time.perf_counter() - wall, max(self._cpu() - cpu, 0)))
        if self.is_daily:
            self.daily.add(name)

    def _cpu(self):
        servers = (each.process for each in (self.table, self.web) if each and each.process)
        stats = (Path(f"/proc/{each.pid}/stat") for each in servers if each.returncode is None)
        ticks = sum(sum(map(int, stat.read_text().split()[13:17])) for stat in stats)
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return ticks / os.sysconf("SC_CLK_TCK") + children.ru_utime + children.ru_stime

    def tapis(self, *lines, may_fail=False, **filled):
        """A capital word in a line is replaced by the argument of that name."""
        for line in lines:
            words = [str(filled.get(word, word)) for word in shlex.split(line)]
            config = [] if line == "--help" else ["-c", self.table.config_path]
            with self.timing(f"tapis {line}"):
                done = subprocess.run(
                    [*TAPIS, *words, *config], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                )
            assert done.returncode in (0, may_fail), (line, done.stderr)

    def route(self, method, path, coup=None, note="", **body):
        with self.timing(f"{method} {path} {note}"):
            response = self.manager.request(method, path.replace("N", str(coup)), **body)
        assert response.is_success, (path, response.text)


def a_sitting(timer, wheel, pocket):
    table = timer.table
    timer.tapis("open --bank 50000", "croupier Anna", "limits minimum=5", "no-more-bets")
    timer.tapis("enter 4", "take-back", "enter 5", "next")
    wheel.spin(pocket)
    coup = table.reach("result").last.coup
    timer.tapis("status", "pay 17=10", "next", "bank fill 5000", "correct N 8", N=coup)
    wheel.launch()
    until(lambda: table.status().coup)
    timer.tapis("void --reason test", "settle")

    timer.tapis("game trente-et-quarante", "new-shoe", "burn 0", "enter QH", "insert 1 2C")
    timer.tapis("replace 1 3C", "remove 1")
    table.give("void")
    table.shoe.send("".join(map(wire.scan, wire.NOIR_WINS.split())))
    table.reach("confirming")
    timer.tapis("confirm", "next", "game roulette", "practice on", "practice off")

    timer.route("POST", "/api/session", json={"name": "manager", "password": PASSWORD})
    for path in (*PAGES, "/metrics", *(f"/api/{name}" for name in DAILY_READS)):
        timer.route("GET", path, coup)
    timer.route("POST", "/api/payouts", json={"stakes": ["17=10"], "coup": coup})
    for command in {"command": "croupier"}, {"command": "bank", "kind": "fill", "value": 5}:
        timer.route("POST", "/api/commands", note=command["command"], json=command)

    timer.tapis("close --bank 52000", "bank drop 900", "report", "report --html")
    timer.tapis("history --last 20", "history --since 12h", "history --coup N", N=coup)
    timer.tapis("log --last 20", "log --since 2h --kind fault")
    return coup


def rarer_things(timer, coup):
    folder, today = timer.table.folder, date.today()
    timer.tapis("--help", "check", "reload", "odds", "staff list", "verify", "bias")
    timer.tapis("report --since YEAR_AGO", YEAR_AGO=today - timedelta(365))
    timer.tapis("history --json", "history --csv", "history --held", "history --corrected")
    timer.tapis("log --code slow-save", "log --kind start")
    timer.tapis("doctor", may_fail=True)
    timer.tapis("bundle FILE", "replay FILE", FILE=folder / "bundle.zip")
    for name in "days", "coups/N/recording", "doctor", "bundle", "backup":
        timer.route("GET", f"/api/{name}", coup)
    anna = {"name": "Anna", "password": PASSWORD}
    timer.route("POST", "/api/staff", json=anna | {"role": "croupier"})
    timer.route("PATCH", "/api/staff", json=anna)
    timer.route("DELETE", "/api/staff", json={"name": "Anna"})
    timer.route("PUT", "/api/lamps", json={"outputs": [1]})
    timer.route("PUT", "/api/logo", content=b"\x89PNG\r\n\x1a\n" + bytes(2_000_000))
    timer.route("PATCH", "/api/settings", json={"screens": {"theme": "modern"}})
    timer.route("POST", "/api/setup/state", json={})
    timer.route("POST", "/api/restart")


def a_backup(timer, file):
    """Returns what it wrote to the disk, and how long it kept a journalled command waiting."""
    blocks, waits = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock, []
    with ThreadPoolExecutor() as pool:
        making = pool.submit(timer.tapis, "backup FILE", FILE=file)
        while not (waits and making.done()):
            began = time.perf_counter()
            assert timer.table.give("croupier").ok
            waits.append(time.perf_counter() - began)
            time.sleep(0.1)
        making.result()
    blocks = resource.getrusage(resource.RUSAGE_CHILDREN).ru_oublock - blocks
    return (
        f"a backup of {file.stat().st_size / 1e6:.1f} MB writes {blocks * 512 / 1e6:.1f} MB, "
        f"and a command meanwhile takes up to {max(waits):.3f} s"
    )


def measure(folder, coups, rounds):
    table = RunningTable(folder, more=WHEEL + SHOE + LAMPS, pi=FakePi(folder / "pi"))
    if coups:
        write_journal(table.state_dir, coups)
    add_staff(table.state_dir, "manager", "manager")
    own_backup_folder(table.config).touch()  # a file in the folder's place holds backups off
    timer, backup = Timer(table), folder / "backup.zip"
    timer.is_daily = True
    with table.closing():
        for _ in range(rounds):
            table.kill()
            with timer.timing("tapis run (to READY=1, with fakepi)"):
                table.start()
        with (
            Wheel(table.wheel) as wheel,
            RunningWeb(table.config_path) as timer.web,
            timer.web.client(timeout=600) as timer.manager,
        ):
            for at in range(rounds):
                coup = a_sitting(timer, wheel, 1 + at % 7)
            timer.is_daily = False
            rarer_things(timer, coup)
            cost = a_backup(timer, backup)
            timer.route("POST", "/api/event", json={"name": "The next"})
        table.stop()
        timer.tapis("restore FILE --replace --last-coup N", FILE=backup, N=coup + 10)
        timer.tapis("archive")
    return timer, cost


@click.command(help=__doc__)
@click.option("--coups", default=200_000, help="In the long journal.")
@click.option("--rounds", default=3)
def main(coups, rounds):
    with TemporaryDirectory() as name:
        (new, new_cost), (long, long_cost) = (
            measure(Path(name, str(count)), count, rounds) for count in (0, coups)
        )
    print(f"{'Seconds, and of CPU':<48}{'A new table':>16}{f'{coups:,} coups':>18}")
    missed = False
    for name in new.times:
        pairs = [
            [statistics.median(column) for column in zip(*timer.times[name], strict=True)]
            for timer in (new, long)
        ]
        is_slow = name in new.daily and any(wall > DAILY_SECONDS for wall, _ in pairs)
        missed |= is_slow
        figures = "".join(f"{wall:11.3f}{cpu:7.2f}" for wall, cpu in pairs)
        print(f"{'*' if name in new.daily else ' '} {name:<44}{figures}{'  MISSED' * is_slow}")
    print(f"On the new table, {new_cost}.\nOn the other, {long_cost}.")
    timed = {name.split()[1] for name in new.times if name.startswith("tapis")}
    rest = (name for section in SECTIONS.values() for name in section if name not in timed)
    print(f"Not timed: {', '.join(rest)}.")
    sys.exit(missed)


if __name__ == "__main__":
    main()
