import os
import re
import subprocess
import tomllib
from itertools import groupby
from select import select

import pytest

from firmware_host.config import load_config
from tests.support.daemon import WHEEL
from tests.support.fake_table import FakeTable
from tests.support.fakepi import needs_fakepi

pytestmark = needs_fakepi

CHAIN = '[lamps]\ndriver = "shift-register"\noutputs = ["rouge"]\nboards = 2\n'
FIRST = ["noir", "", "prison-noir", "prison-noir", "17", "", "", "fault"]


def mapped(table, typed, *more):
    done = subprocess.run(
        table.command("lamps", "map", *more), input=typed, capture_output=True, text=True
    )
    return done.returncode, tomllib.loads(done.stdout), done.stderr


def test_each_output_is_lit_in_turn_and_a_slip_is_taken_back(tmp_path):
    typed = "rouge\nback\nNoir\n\nprison noir\n=\nruoge\n17\n\n\nfault\nsame\n"
    with FakeTable(tmp_path, WHEEL + CHAIN) as table:
        status, settings, asked = mapped(table, typed)
        lit = [int.from_bytes(frame) for frame, _ in groupby(table.pi.frames())]
    assert (status, settings) == (0, {"boards": 2, "outputs": FIRST})
    assert [*load_config(table.config_path).lamps.wiring()] == FIRST * 2
    assert lit == [0, 1, 2, *(1 << output for output in range(9)), 0]
    assert 'Did you mean "rouge"?' in asked
    assert "With no output: 0, 1, 2," in asked


def test_through_the_daemon_what_was_answered_is_kept_when_the_input_ends(tmp_path):
    with FakeTable(tmp_path, WHEEL + CHAIN) as table:
        table.start()
        table.give("close")
        assert mapped(table, "noir\n4")[1] == {"boards": 1, "outputs": ["noir", "4", *[""] * 14]}
        assert mapped(table, "", "--count", 24)[0] == 2


def test_a_strip_may_be_longer_than_its_settings(tmp_path):
    strip = '[lamps]\ndriver = "ws2812"\noutputs = ["0"]\nlamp_colours = { 0 = "#00ff00" }\n'
    with FakeTable(tmp_path, WHEEL + strip) as table:
        assert mapped(table, "1\n2\n0\n", "--count", 3)[1]["outputs"] == ["1", "2", "0"]


@pytest.mark.parametrize("typed", ["", "\n\ndone\n", "rouge\nrouge\npair\nimpair\nmanque\npasse\n"])
def test_a_map_that_is_empty_or_plainly_a_slip_is_not_saved(tmp_path, typed):
    with FakeTable(tmp_path, WHEEL + CHAIN) as table:
        before = table.config_path.read_text()
        mapped(table, typed)
        assert table.config_path.read_text() == before


def test_at_a_terminal_a_snake_is_guessed_and_two_swapped_wires_are_found(tmp_path):
    rows = [[str(3 * row + place) for place in (1, 2, 3)] for row in range(12)]
    wiring = ["0", *(lamp for at, row in enumerate(rows) for lamp in row[:: -1 if at % 2 else 1])]
    wiring[13], wiring[15] = wiring[15], wiring[13]
    near, far = os.openpty()
    with FakeTable(tmp_path, WHEEL + '[lamps]\ndriver = "shift-register"\n') as table:
        command = table.command("lamps", "map", "--count", 40)
        with subprocess.Popen(command, stdin=far, stdout=far, stderr=far) as process:
            said, named = "", 0
            while "The map, for" not in said:
                assert select([near], [], [], 20)[0], said
                said += os.read(near, 4096).decode()
                if not re.search(r"(Output \d+, .*|differs): $", said):
                    continue
                frame = int.from_bytes(table.pi.frames()[-1])
                lit = {lamp for output, lamp in enumerate(wiring) if frame >> output & 1}
                if pattern := re.search(r"no others:(.*)Enter if", said, re.DOTALL):
                    lit ^= {*pattern[1].replace(",", " ").split()}
                named += bool(lit)
                os.write(near, f"{min(lit, default='')}\n".encode())
                said = ""
            assert process.wait(20) == 0
    os.close(near)
    os.close(far)
    assert [*load_config(table.config_path).lamps.wiring()] == [*wiring, "", "", ""]
    assert named < 20
