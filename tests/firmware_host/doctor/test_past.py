"""The doctor judges what it hears now, and tells apart what the journal remembers."""

import os
import time

import pytest

from firmware_host.controller.inputs import Clock, Link, ShoeBytes, Stop
from firmware_host.doctor import machine, past
from tests.support import wire
from tests.support.daemon import SHOE, WHEEL, until
from tests.support.fake_table import ALARM, IDLE, FakeTable
from tests.support.fakepi import needs_fakepi


def said(report, part, *, past=False):
    checks = [check for check in report["checks"] if (check["part"], check["past"]) == (part, past)]
    return {f"{check['status']}: {check['detail']} {check['fix']}" for check in checks}


def test_the_verdict_on_a_line_follows_what_is_heard_now(tmp_path):
    with FakeTable(tmp_path, WHEEL + SHOE, pi=False) as table:
        table.says["wheel"] = IDLE * 100
        table.start()
        until(lambda: table.status().devices["wheel"]["lines"] > 6000)
        table.says["wheel"] = IDLE + "*X;2;0\x7f\r\n"
        assert any(
            text.startswith("warn") and "just now" in text for text in said(table.doctor(), "wheel")
        )

        table.says = {"shoe": IDLE, "wheel": wire.scan("QH")}
        until(lambda: table.faults())
        assert any("swapped" in text for text in said(table.doctor(), "wheel"))
        table.says = {"wheel": IDLE}
        until(lambda: not table.faults())
        report = table.doctor()
    for part in ("wheel", "shoe"):
        assert not [text for text in said(report, part) if text.startswith(("warn", "fail"))]
        assert any("Since the table started" in text for text in said(report, part, past=True))


@pytest.mark.parametrize(("good", "verdict"), [(6, "warn"), (200, "pass")])
def test_a_share_of_spoilt_lines_is_a_warning_though_all_is_well_now(tmp_path, good, verdict):
    with FakeTable(tmp_path, WHEEL, pi=False) as table:
        table.start()
        with table.quiet:
            os.set_blocking(table.wheel.ends[0], True)  # or a full pty would drop the rest
            for _ in range(5):
                table.wheel.send(wire.line(2) * good + "*X;2;0\x7f\r\n")
        until(lambda: table.status().devices["wheel"]["errors"] >= 5)
        earlier = said(table.doctor(), "wheel", past=True)
    assert any(line.startswith(f"{verdict}: Since the table started, 5 of") for line in earlier)


def test_the_torn_line_with_which_a_port_opens_is_not_worth_telling(tmp_path):
    with FakeTable(tmp_path, WHEEL, pi=False) as table:
        table.start()
        with table.quiet:
            table.wheel.send(IDLE + "*X;2;0\x7f\r\n" + IDLE)
            until(lambda: table.status().devices["wheel"]["errors"] == 1)
        assert said(table.doctor(), "wheel", past=True) == set()


def test_a_wheel_that_was_pulled_five_times(tmp_path):
    with FakeTable(tmp_path, WHEEL, pi=False) as table:
        table.start()
        for _ in range(5):
            with table.quiet:
                table.wheel.pull()
                until(lambda: "wheel-port" in table.faults())
                table.wheel.plug()
            until(lambda: not table.faults())
        now, earlier = table.tapis("doctor", "--seconds", 0.3).stdout.split("\nEarlier:\n")
    assert "The wheel talks" in now
    assert "The wheel's port was lost 5 times in the last hour, last at " in earlier


def remembered(books):
    report = books.tapis("doctor", "--seconds", 0.1).stdout
    return report.partition("\nEarlier:\n")[2]


def test_restarts_and_unread_cards_of_the_last_day(books):
    table = books.play("trente-et-quarante")
    for hours_ago in (30, 5, 0.5, 0.2):
        table.wall = time.time() - table.t - hours_ago * 3600
        table.start()
        table.feed(ShoeBytes(table.t, "9999\r"))
        table.give("void")
        table.wait(1)
    earlier = remembered(books)
    often = "2 times in the last hour and 3 times in the last 24 hours"
    assert f"A card was unread {often}" in earlier
    assert f"power cut or a crash {often}" in earlier


def test_a_crash_is_named_however_long_the_table_had_run(books, monkeypatch):
    monkeypatch.setattr(past, "MOST_AT_REST", 3)
    table = books.play()
    table.spin("1", "2", "3")
    table.wall = time.time() - table.t
    table.start()
    assert "power cut or a crash once" in remembered(books)


def test_restarts_that_were_asked_for_and_a_fault_of_last_week_are_no_news(books):
    table = books.play()
    table.feed(Clock(table.t, time.time() - 7 * 86_400))
    table.feed(Link(table.t, "wheel", "unplugged"))
    table.feed(Link(table.t, "wheel"))
    for _ in range(5):
        table.feed(Stop(table.t))
        table.wall = time.time() - table.t
        table.start()
    assert not remembered(books)


@pytest.mark.parametrize(
    ("microvolts", "status"), [(0, "warn"), (2_900_000, "pass"), (None, "pass")]
)
def test_a_pi_5s_clock_needs_its_battery(tmp_path, monkeypatch, microvolts, status):
    (tmp_path / "rtc0").mkdir()
    if microvolts is not None:
        (tmp_path / "rtc0" / "battery_voltage").write_text(f"{microvolts}\n")
    monkeypatch.setattr(machine, "CLOCKS", tmp_path)
    monkeypatch.setattr(machine, "_ask_systemd", lambda *_: {"NTPSynchronized": "no"})
    assert machine.check_clock([]).status == status


@pytest.mark.parametrize(("synchronised", "status"), [("no", "warn"), ("yes", "pass")])
def test_a_clock_that_has_gone_back_since_an_earlier_entry(monkeypatch, synchronised, status):
    monkeypatch.setattr(machine, "_ask_systemd", lambda *_: {"NTPSynchronized": synchronised})
    found = machine.check_clock(["2199-01-01T12:00:00.000Z", "2001-01-01T12:00:00.000Z"])
    assert (found.status, "gone back" in found.detail) == (status, status == "warn")


@needs_fakepi
def test_a_slow_save_and_a_dip_in_the_voltage_that_have_both_passed(tmp_path):
    with FakeTable(tmp_path, WHEEL) as table:
        table.start()
        table.pi.write("slow-disk")
        table.pi.write(ALARM, 1)
        assert table.give("close").ok
        (table.pi.folder / "slow-disk").unlink()
        until(lambda: "under-voltage" in table.log.read_text())
        table.pi.write(ALARM, 0)
        assert table.give("open").ok
        report = table.doctor()
    assert "A save was slow once in the last hour" in said(report, "disk-speed", past=True).pop()
    assert "too low once in the last hour" in said(report, "power", past=True).pop()
    assert said(report, "power").pop().startswith("pass")
