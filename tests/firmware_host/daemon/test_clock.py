"""When the daemon believes the wall clock."""

from types import SimpleNamespace

import pytest

from firmware_host.daemon import clock
from tests.support.core import NOON, Core


class Machine:
    def __init__(self, monkeypatch, folder, *, microvolts=None, network=False, sure=False):
        if microvolts is not None:
            (folder / "rtc0").mkdir()
            (folder / "rtc0" / "battery_voltage").write_text(f"{microvolts}\n")
        self.table, self.wall = Core(), NOON + 100
        self.table.spin("1")
        monkeypatch.setattr(clock, "CLOCKS", folder)
        monkeypatch.setattr(clock, "has_network_time", lambda: network)
        times = {"monotonic": lambda: self.table.t, "time": lambda: self.wall}
        monkeypatch.setattr(clock, "time", SimpleNamespace(**vars(clock.time) | times))
        calls = SimpleNamespace(in_background=lambda work, done, _: done(work()))
        self.watch = clock.ClockWatch(calls, self.table.feed, sure=sure)

    def trust(self):
        self.watch.check(self.table.controller.state)
        return self.table.status.clock


@pytest.mark.parametrize(
    ("has", "trust"),
    [
        ({}, "doubted"),
        ({"microvolts": 0}, "doubted"),
        ({"microvolts": 3_000_000}, "sure"),
        ({"network": True}, "sure"),
        ({"sure": True}, "sure"),
    ],
)
def test_a_battery_the_network_or_the_last_start_vouches(monkeypatch, tmp_path, has, trust):
    assert Machine(monkeypatch, tmp_path, **has).trust() == trust


def test_a_clock_that_is_behind_the_last_coup_is_doubted_though_it_has_a_battery(
    monkeypatch, tmp_path
):
    machine = Machine(monkeypatch, tmp_path, microvolts=3_000_000)
    machine.wall -= 3600
    assert machine.trust() == "doubted"


def test_setting_the_machines_clock_ends_the_doubt(monkeypatch, tmp_path):
    machine = Machine(monkeypatch, tmp_path)
    machine.trust()
    machine.wall += 0.5
    assert (machine.trust(), machine.watch.is_sure) == ("doubted", False)
    machine.wall += 3600
    assert (machine.trust(), machine.watch.is_sure) == ("sure", True)
