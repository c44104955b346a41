"""The real daemon on the real lgpio. Its SPI bits are read back by the datasheets' timing."""

import json
import re

import pytest

from firmware_host.errors import BadInput
from tests.support import wire
from tests.support.core import configure
from tests.support.daemon import TAPIS, WHEEL, RunningTable, until
from tests.support.fakepi import FakePi, needs_fakepi

TICK = 1e9 / 3_200_000
HIGH = {"ws2812b": ((220, 380), (580, 1000)), "sk6812": ((150, 450), (450, 750))}
BUFFER = "sys/module/spidev/parameters/bufsiz"


def pixels(frame, chip, size):
    line = "".join(f"{byte:08b}" for byte in frame)
    before, data, after = re.fullmatch("(0*)(1.*1)(0*)", line).groups()
    assert min(len(before), len(after)) * TICK >= 280_000
    bits = ""
    for high, low in re.findall("(1+)(0*)", data):
        [bit] = [
            n for n, (least, most) in enumerate(HIGH[chip]) if least <= len(high) * TICK <= most
        ]
        assert not low or 1100 <= len(high + low) * TICK <= 1400
        bits += str(bit)
    data = int(bits, 2).to_bytes(len(bits) // 8)
    return [data[at : at + size].hex() for at in range(0, len(data), size)]


def strip(more):
    return f'{WHEEL}[lamps]\ndriver = "ws2812"\nbrightness = 100\n{more}'


@needs_fakepi
@pytest.mark.parametrize(
    ("chip", "order", "number", "noir"),
    [("ws2812b", "GRB", "80ff10", "ffffff"), ("sk6812", "GRBW", "70ef0010", "000000ff")],
)
def test_a_result_lights_its_pixels_and_a_stop_puts_them_out(tmp_path, chip, order, number, noir):
    pi, size, dark = FakePi(tmp_path / "pi"), len(order), "00" * len(order)
    settings = f"""
        chip = "{chip}"
        order = "{order}"
        outputs = ["16", "17", "rouge", "noir"]
        lamp_pixels = {{ 17 = 2 }}
        lamp_colours = {{ 17 = "#ff8010" }}
    """
    with RunningTable(tmp_path, more=strip(settings), pi=pi) as table:
        table.wheel.send("".join(wire.launch() + wire.drop() + wire.result("17")))
        until(lambda: pixels(pi.frames()[-1], chip, size) == [dark, number, number, dark, noir])
        assert table.stop() == 0
    assert pixels(pi.frames()[0], chip, size) == pixels(pi.frames()[-1], chip, size) == [dark] * 5


@needs_fakepi
def test_a_frame_is_never_split_and_the_doctor_names_the_boot_settings(tmp_path):
    def doctor():
        done = pi.run(*TAPIS, "doctor", "--json", "-c", table.config_path)
        checks = json.loads(done.stdout)["checks"]
        return " ".join(it["fix"] for it in checks if (it["part"], it["status"]) == ("spi", "fail"))

    pi = FakePi(tmp_path / "pi")
    table = RunningTable(tmp_path, more=strip('outputs = ["fault"]\npixels = 322'), pi=pi)
    with table.closing():
        assert table.start(wait=False).process.wait(60) == 1
        assert ("spidev.bufsiz" in table.log.read_text(), pi.frames()) == (True, [])
        pi.program("vcgencmd", "core_freq=500", "core_freq_min=200")
        assert re.search("spidev.bufsiz=.*core_freq_min=500", doctor())

        pi.write(BUFFER, 65536)
        pi.program("vcgencmd", "core_freq=500", "core_freq_min=500")
        table.start()
        assert doctor() == ""
        assert {len(pixels(frame, "ws2812b", 3)) for frame in pi.frames()} == {322}


@pytest.mark.parametrize(
    ("settings", "why"),
    [({"order": "GRG"}, "order is"), ({"rate": 1}, "no setting"), ({"pixels": 94}, "reaches 5441")],
)
def test_a_bad_setting_is_refused(settings, why):
    with pytest.raises(BadInput, match=why):
        configure(lamps={"driver": "ws2812", **settings})
