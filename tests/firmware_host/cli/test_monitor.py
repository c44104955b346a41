import os
import signal
import subprocess
from contextlib import contextmanager, suppress

from tests.support import wire
from tests.support.daemon import SHOE, WHEEL, until
from tests.support.fake_table import BUTTONS, FakeTable
from tests.support.fakepi import needs_fakepi


@contextmanager
def monitor(table):
    """Yields a function that waits for some words, and returns all so far."""
    path = table.folder / "monitor.txt"
    with path.open("w") as file:
        process = subprocess.Popen(table.command("monitor"), stdout=file)

    def says(words):
        return until(lambda: words in (text := " ".join(path.read_text().split())) and text)

    try:
        says("phase")
        yield says
    finally:
        process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


def test_beside_the_daemon_it_follows_play_and_names_no_burnt_card(tmp_path):
    with FakeTable(tmp_path, SHOE, "trente-et-quarante", pi=False) as table:
        table.start()
        with monitor(table) as says:
            table.give("burn", 1)
            table.shoe.send(wire.scan("KD"))
            says("(a burnt card)")
            table.shoe.send(wire.scan("2C"))
            says('shoe "3020\\r"')
            says("Drawn 2C")
            says("phase dealing")
            text = says("lit no-more-bets")
        assert "KD" not in text
        assert "4130" not in text
        assert table.status().cards.noir == ("2C",)


@needs_fakepi
def test_by_itself_it_shows_pins_and_gives_no_command(tmp_path):
    with FakeTable(tmp_path, WHEEL + BUTTONS + "open = 4\n") as table, monitor(table) as says:
        table.pi.drive(4, 0)
        says("open (GPIO 4) 0 ON")
        says("Pressed open")
        says("rpm 17.0")
        assert "betting" not in says("phase the table is stopped")
        assert not table.state_dir.exists()


def test_on_a_terminal_raw_bytes_stay_text_and_it_ends_by_itself(tmp_path):
    screen, terminal = os.openpty()
    with FakeTable(tmp_path, WHEEL, pi=False) as table:
        table.says["wheel"] = "[/bold]\x1b]0;title\x07\r\n"
        environment = {**os.environ, "TERM": "xterm", "COLUMNS": "100", "LINES": "16"}
        command = table.command("monitor", "--seconds", 0.5)
        with subprocess.Popen(command, stdout=terminal, env=environment) as process:
            os.close(terminal)
            drawn = b""
            with suppress(OSError), open(screen, "rb", buffering=0) as file:  # noqa: PTH123
                while True:
                    drawn += file.read(1 << 16)
    assert process.returncode == 0
    assert b"Raw traffic" in drawn
    assert rb"[/bold]\x1b]0;title\x07" in drawn
    assert b"\x1b]0;" not in drawn


def test_it_measures_a_scanners_repeat(tmp_path):
    with FakeTable(tmp_path, SHOE, "trente-et-quarante", pi=False) as table, monitor(table) as says:
        says("shoe connected")
        table.says["shoe"] = wire.scan("QH")
        says("Set repeat_ms = ")
