"""One boot of an installed table."""

import json
import time

import pytest

from tests.system.machine import until
from tests.system.table import CONFIG, ENABLE, HEARTBEAT

SEVENTEEN = {"17", "noir", "impair", "manque", "dozen-2", "column-2"}
NO_MORE_BETS_BUTTON, NEXT_BUTTON = 23, 24
OVERRIDES = "/run/systemd/system/tapis.service.d"


@pytest.fixture(scope="module", autouse=True)
def booted(table):
    table.power_on()
    assert table.finish_booting() == "running"


@pytest.fixture(autouse=True)
def mended_after(table):
    """So that one failure does not leave the rest waiting."""
    table.run(f"cp {CONFIG} /root/table.toml")
    yield
    table.run(f"""
        if [ -d {OVERRIDES} ] || ! cmp --silent /root/table.toml {CONFIG}; then
            cp /root/table.toml {CONFIG}; rm -rf {OVERRIDES}
            systemctl daemon-reload; systemctl restart tapis
        fi
        rm -f /filler; systemctl start tapis
        journalctl --quiet --output=short-monotonic --cursor-file=/run/read -u tapis -u tapis-web
    """)


def test_short_the_installer_named_the_port_and_ended_with_the_doctor(installed):
    said = installed.with_suffix(".log").read_text()
    assert "/dev/tapis-wheel is now /dev/ttyUSB0" in said
    assert "No fault found." in said.splitlines()[-1]


@pytest.mark.parametrize("unit", ["tapis", "tapis-web"])
def test_short_it_starts_at_boot_as_its_own_user_and_confined(table, unit):
    assert (table.unit(unit, "ActiveState"), table.unit(unit, "NRestarts")) == ("active", "0")
    pid = table.unit(unit, "MainPID")
    assert table.run(f"ps -o user= {pid}") == "tapis"
    lines = table.run(f"cat /proc/{pid}/status").splitlines()
    status = {name: value.strip() for name, _, value in (line.partition(":") for line in lines)}
    assert (status["NoNewPrivs"], status["Seccomp"], int(status["CapBnd"], 16)) == ("1", "2", 0)

    def inside(command):
        return table.attempt(f"nsenter --mount --target {pid} {command}").status == 0

    assert not inside(f"test -w {CONFIG}")
    assert not inside("test -e /home/pi")
    assert inside("test -w /var/lib/tapis") == (unit == "tapis")
    assert inside("test -e /dev/gpiochip0") == (unit == "tapis")


def test_short_the_first_boot_is_clean(table):
    table.wait_for("bets-open", without=["fault"])
    assert table.doctor() == {}
    assert "Tapis" in table.run("curl --silent --fail http://localhost:8080/console")
    assert table.run("systemctl show --value --property=RuntimeWatchdogUSec") == "14s"
    assert table.run("journalctl --quiet --list-boots | wc -l") == "2"


def test_short_a_coup_lights_its_winners(table):
    assert table.play("17") == SEVENTEEN
    assert table.history()[-1]["number"] == "17"
    assert table.outputs(f"gpio {ENABLE}")[-1] == "0"
    assert table.outputs(f"gpio {HEARTBEAT}").count("1") > 1


def test_short_a_plug_is_pulled_in_mid_spin_and_put_in_another_socket(table):
    table.wheel.spin("5", track=10**6)
    table.wait_for("bets-open", without=["17"])
    until(lambda: table.status()["phase"] == "spinning")
    table.wheel.pull(table)
    table.wait_for("fault", "no-more-bets")
    assert table.doctor()["wheel"].startswith("fail")

    table.wheel.plug(table, socket=2)
    until(lambda: table.status()["faults"] == [])
    table.wheel.spin("5", track=0.5)
    until(lambda: table.status()["phase"] in ("result", "held"))
    if table.status()["phase"] == "held":
        assert "5" not in table.lit()
        table.tapis("confirm")
    table.wait_for("5")
    assert table.history()[-1]["number"] == "5"
    assert table.unit("tapis", "NRestarts") == "0"


def test_buttons(table):
    table.press(NEXT_BUTTON)
    table.wait_for("bets-open")
    table.press(NO_MORE_BETS_BUTTON)
    table.wait_for("no-more-bets")
    table.press(NEXT_BUTTON)
    table.wait_for("bets-open")


def test_a_stop_puts_the_lamps_out_and_the_heartbeat_stays_still(table):
    table.play("17")
    table.run("systemctl stop tapis")
    assert table.lit() == set()
    until(lambda: "No table is running" in table.log("tapis-web"), patience=120, pause=2)
    beats = table.outputs(f"gpio {HEARTBEAT}").count("1")
    table.tapis("lamps off")
    assert table.outputs(f"gpio {HEARTBEAT}").count("1") == beats
    table.run("systemctl start tapis")
    table.wait_for(*SEVENTEEN)


def test_the_watchdog_restarts_a_daemon_that_hangs(table):
    since = len(table.frames())
    table.run("systemctl kill --signal=STOP tapis")
    until(lambda: set() in table.frames()[since:])
    table.wait_for(*SEVENTEEN)
    assert "Watchdog timeout" in table.log()
    assert all(frame <= SEVENTEEN | {"fault"} for frame in table.frames()[since:])
    assert "Restarts after a crash: 1" in table.doctor()["service"]


def test_a_reload(table):
    table.run(f"sed -i 's/Table 1/Salon/' {CONFIG}; systemctl reload tapis")
    assert table.status()["table"] == "Salon"


def test_the_confined_server_can_add_staff_and_command_the_table(table):
    table.run("tapis staff add ana --manager --password-stdin", "a long password\n")

    def post(who, route, **body):
        curl = f"curl --silent --fail-with-body --user '{who}' localhost:8080/api/{route}"
        return table.run(f"{curl} --json @-", json.dumps(body))

    post("ana:a long password", "staff", name="bo", password="another password", role="croupier")
    table.play("17")
    post("bo:another password", "commands", command="next")
    table.wait_for("bets-open")


def override(table, text):
    table.write(f"{OVERRIDES}/test.conf", f"[Service]\n{text}\n")
    table.run("systemctl daemon-reload; systemctl restart --no-block tapis")


class TestTheDoctorExplains:
    @pytest.mark.parametrize(("groups", "lacking"), [("dialout gpio", "spi"), ("spi", "gpio")])
    def test_a_crash_loop_for_want_of_a_group(self, table, groups, lacking):
        override(table, f"SupplementaryGroups=\nSupplementaryGroups={groups}")
        until(lambda: int(table.unit("tapis", "NRestarts")) > 1, pause=2)
        said = table.doctor()["service"]
        assert said.startswith("fail")
        assert f"/dev/{lacking}" in said

    def test_a_bad_configuration(self, table):
        table.run(f"sed -i s/^boards/bords/ {CONFIG}")
        assert table.attempt("systemctl restart tapis").status != 0
        assert table.lit() == set()
        table.run("sleep 3")
        assert table.unit("tapis", "ActiveState") == "failed"
        done = table.attempt("tapis doctor")
        assert done.status == 2
        assert 'Did you mean "boards"' in done.output

    def test_a_full_disk(self, table):
        table.attempt("tapis next")
        table.run("fallocate -l $(( $(stat -f -c '%a * %S' /) - 2**20 )) /filler")
        table.run("cat /dev/zero >>/filler 2>/dev/null || true")
        # The journal's log has room left in its last block.
        while "fault" not in table.lit():
            table.attempt("tapis no-more-bets; tapis next")
        table.wheel.spin("8")
        until(lambda: table.status()["phase"] == "held")
        assert not any("8" in frame for frame in table.frames())
        assert "Only 0 MiB free" in table.doctor()["disk-space"]

        table.run("systemctl is-active tapis; rm /filler")
        until(lambda: "8" in table.lit() or table.attempt("tapis confirm").status == 0, pause=2)
        table.wait_for("8")
        assert table.history()[-1]["number"] == "8"
        table.tapis("verify")


def test_a_clock_that_jumps_moves_no_timer(table):
    table.wheel.spin("21", track=10**6)
    until(lambda: table.status()["phase"] == "spinning")
    table.run("date --set '+3 years'")
    time.sleep(3)
    assert table.status()["phase"] == "spinning"
    table.wheel.spin("21", track=0.5)
    table.wait_for("21")
    *_, before, after = table.history()
    assert int(after["time"][:4]) - int(before["time"][:4]) == 3
    assert table.unit("tapis", "NRestarts") == "0"
