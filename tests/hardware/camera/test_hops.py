"""A ball that hops out of a pocket and back has not rested there in between."""

import numpy as np

from hardware.camera.wheel.pockets import Patch
from hardware.camera.wheel.stay import REST_SECONDS, Moment
from hardware.camera.wheel.tracker import Tracker, View

RATE = 15


def test_a_hop_to_the_next_pocket_and_back_times_the_rest_afresh():
    before = [*[10] * 4, 12, 14, *[16] * 10, *[15] * 4]
    tracker, read_at = Tracker(37), []
    for frame, place in enumerate([*before, *[16] * 40]):
        held = np.zeros(37)
        held[place] = np.inf
        patch = Patch(place=place, offset=0.0, depth=0.0, strength=0.8, column=0, row=0)
        events = tracker.follow(View(Moment(frame / RATE, frame / 45, frame), [patch], held))
        read_at += [frame for event in events if event.word == "number"]
    (frame,) = read_at
    assert (frame - len(before)) / RATE >= REST_SECONDS
