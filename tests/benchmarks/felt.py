"""What a user feels: presses for a coup, the wait after the ball rests, and writes to the card."""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from sim import Bench
from tests.benchmarks.rig import show
from tests.support import wire
from tests.support.daemon import RunningTable, until

DAY = 86_400
COUPS_A_DAY = 500
CAMERA = {"wheel": {"driver": "camera"}}
TABLES = {
    # Each with its settings, and the fewest steps from one lit result to the next.
    "A Cammegh wheel": ("roulette", {}, "spin"),
    "The optical sensor": ("optical", {}, "spin confirm"),
    "A wheel's camera": ("keypad", CAMERA, "no-more-bets spin confirm next"),
    "A keypad": ("keypad", {}, "+- spin N=N="),
    "A card scanner": ("trente-et-quarante", {}, "deal confirm next"),
}


def presses(example, changes, steps):
    """Plays 20 coups by these steps, each of which must be lit. N is the number's digits."""
    count = 0
    with Bench(example, **changes) as table:
        table.wait(2)
        for coup in range(1, 21):
            was_lit = False
            for step in steps.split():
                table.wait(1)
                if step == "spin":
                    table.spin(10 + coup)
                elif step == "deal":
                    table.deal()
                elif step.replace("-", "").isalpha():
                    assert table.give(step)
                    count += 1
                else:
                    keys = step.replace("N", str(10 + coup))
                    table.type_keys(keys)
                    count += len(keys)
                table.wait(0.1)
                result = table.status.phase == "result" and table.status.last
                was_lit |= bool(result and result.coup == coup and set(result.winners) <= table.lit)
            assert was_lit, table.timeline()
    return count / 20


def waits(example, phase, spins):
    """The seconds from each ball's rest until the table reaches this phase."""
    with Bench(example) as table:
        for _ in range(spins):
            table.launch()
            rest = table._spin.rest
            table.wait_for("no-more-bets")
            table.wait_for(phase)
            yield table.now - rest
            table.give("confirm")


def card_writes(folder, coups, idle_seconds):
    """The bytes that the daemon writes for a coup, and for a second of the wheel's chatter."""

    def written():
        counts = Path(f"/proc/{table.process.pid}/io").read_text()
        return int(counts.split("write_bytes: ")[1].split()[0])

    with RunningTable(folder) as table:  # with no fake Pi, whose own log would be counted
        table.wheel.send(wire.line(2))
        time.sleep(6)  # for the first backup
        before = written()
        for _ in range(2 * idle_seconds):
            table.wheel.send(wire.line(2))
            time.sleep(0.5)
        a_second, before = (written() - before) / idle_seconds, written()
        for coup in range(1, coups + 1):
            for line in wire.spin(str(coup % 37), coup, str((coup - 1) % 37) if coup > 1 else ""):
                table.wheel.send(line)
                time.sleep(0.06)  # so that each step is a save of its own, as in real play
            until(lambda done=coup: (last := table.status().last) and last.coup == done)
            time.sleep(0.7)  # for the lull in which the journal's log is shortened
        return (written() - before) / coups, a_second


@click.command(help=__doc__)
@click.option("--spins", default=100, help="For the waits.")
@click.option("--coups", default=30, help="For the writes.")
@click.option("--seconds", default=90, help="For the writes of an idle table.")
def main(spins, coups, seconds):
    for name, table in TABLES.items():
        show(f"{name}: presses for a coup", f"{presses(*table):g}")
    for name, example, phase in (
        ("A Cammegh wheel: from rest to the lamps", "roulette", "result"),
        ("The optical sensor: from rest to a proposal", "optical", "confirming"),
    ):
        took = list(waits(example, phase, spins))
        show(name, f"median {statistics.median(took):.2f} s, longest {max(took):.2f} s")
    with TemporaryDirectory() as folder:
        a_coup, a_second = card_writes(Path(folder), coups, seconds)
    a_day = (COUPS_A_DAY * a_coup + DAY * a_second) / 1e6
    figure = f"{a_day:.0f} MB: {a_coup / 1e3:.0f} kB a coup, {a_second:.0f} B a second"
    show(f"Written in a day of {COUPS_A_DAY} coups", figure)


if __name__ == "__main__":
    main()
