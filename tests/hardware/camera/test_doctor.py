"""What the doctor says of a camera, with the table stopped."""

from contextlib import closing
from random import Random

import pytest

from firmware_host.config import parse_config
from firmware_host.doctor.examination import examine
from sim.camera import mishaps
from sim.camera.sender import FrameSender
from sim.camera.wheel import DrawnWheel, Look

pytestmark = pytest.mark.slow  # the camera films in real time


@pytest.mark.parametrize(("shift", "faults"), [(0, []), (9, ["camera-knocked"])])
def test_it_watches_for_long_enough_to_know(tmp_path, shift, faults):
    wheel, rng = DrawnWheel(37, Look((320, 300))), Random(0)
    settings = {
        "table": {"game": "roulette", "state_dir": "."},
        "wheel": {"driver": "camera", "device": "camera", **wheel.marks()},
    }

    def draw(now):
        return mishaps.grain(mishaps.knock(wheel.draw(now * 0.3), (shift, 0)), rng)

    with closing(FrameSender(tmp_path / "camera", draw)):
        checks = examine(parse_config(settings, tmp_path)).checks
    said = [check for check in checks if check.part == "wheel"]
    assert [one.detail.partition(":")[0] for one in said if one.status != "pass"] == faults
    assert said[0].status == ("fail" if faults else "pass")
