"""The optical example: edges through the kernel's GPIO driver, and a strip on SPI."""

import json
from random import Random

from sim.rotor import PlainWheel, Throw
from tests.support.optical import optical
from tests.system.machine import until
from tests.system.table import CONFIG, LAMPS

CONFIRM_BUTTON = 25

SENSORS = """
import json, sys, time
edges, start = json.load(sys.stdin), time.monotonic()
with open("/sys/module/pi/parameters/drive", "wb", buffering=0) as pins:
    for at, pin, level in edges:
        time.sleep(max(start + at - time.monotonic(), 0))
        pins.write(b"%d %d" % (pin, level))
"""


def lit(table):
    frame = bytes.fromhex(table.outputs("spi")[-1])
    return {name for at, name in enumerate(LAMPS, 1) if any(frame[4 * at + 1 : 4 * at + 4])}


def test_edges_give_the_number_and_a_button_lights_it(table):
    table.power_on(kernel="systemd.mask=tapis-web.service")
    # The exact clock skips idle time, so a minute passes between any two of the test's steps.
    table.run(f"tapis init optical -c - | sed '/^.table.$/a lit_seconds = 0' >{CONFIG}")
    table.write("/root/sensors.py", SENSORS)
    table.shut_down()

    table.power_on(kernel="systemd.mask=tapis-web.service", clock="exact")
    table.finish_booting()
    throw = Throw(rpm=33, scatter=0.5, hop=0, turns_after=3)
    edges = PlainWheel(optical(), 37, Random(1)).spin(1.0, "17", throw).edges
    table.run("chrt --fifo 90 python3 /root/sensors.py", json.dumps([*map(tuple, edges)]))
    assert table.status()["phase"] == "confirming"
    assert "17" not in lit(table)
    table.press(CONFIRM_BUTTON)
    until(lambda: {"17", "noir", "impair", "manque", "dozen-2", "column-2"} <= lit(table))
    assert table.history()[-1]["source"] == "sensor"
