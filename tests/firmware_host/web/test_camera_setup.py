"""A camera from end to end: set up on a phone, played on the console, and looked up afterwards."""

import json
import subprocess
from math import inf
from time import monotonic
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from firmware_host.config import load_config
from firmware_host.setup.card_camera import save_progress
from hardware.camera.cards.lesson import Lesson
from hardware.shoe.cards import PACK
from sim.camera import live
from sim.camera.cards import SPOT, draw_cloth, draw_face, lay_card
from sim.camera.wheel import RESTING, SEAT, DrawnWheel, Spot
from tests.support.daemon import TAPIS, until
from tests.support.owner import owner_at_new_table

pytestmark = pytest.mark.slow  # the camera films in real time

NUMBERS = ["17"]
DEALS = ["KS KH KD AS QS QH QD 5C"]
SHOWN = 2
"""The rest of the pack was learnt earlier."""


@pytest.fixture
def owner(browser):
    with owner_at_new_table(browser) as owner:
        yield owner


def tap_pixel(owner, pixel):
    box = owner(".still img").bounding_box()
    scale = box["width"] / 640
    owner.photograph()
    owner.page.touchscreen.tap(box["x"] + pixel[0] * scale, box["y"] + pixel[1] * scale)
    owner.taps += 1


def take_picture(owner, game, reader):
    owner.tap(game)
    owner.tap("Next")
    owner.tap(reader)
    owner.tap("Next")
    owner.reads("Which camera?")
    owner.tap("Next")
    expect(owner(".viewfinder img")).to_be_visible()
    owner.tap("Take the picture")


def mark(owner, drawn, turned_by=0):
    owner.reads("Mark five numbers")
    for _ in range(5):
        turns = drawn.turns_of(owner(".prompt .chip").inner_text()) + turned_by
        for ring in (1, 0), (1, 0), (SEAT, RESTING):
            tap_pixel(owner, drawn.pixel(Spot(turns, *ring)))


def give(owner, command):
    owner.tap(owner(f'.slot > [data-command="{command}"]:visible'))


def open_table(owner):
    owner.tap("It reads right")
    expect(owner(".screen h1")).to_contain_text("What reads")
    owner.page.goto(owner.page.url.partition("/setup")[0] + "/console")
    give(owner, "open")
    owner.tap(owner("dialog .primary"))
    owner.reach("betting")


def pictures_of_first_coup(owner):
    owner.tap(owner('[data-coup="1"]:visible button'))
    return owner("dialog .picture img")


def test_a_wheel_is_marked_played_looked_up_and_filmed(owner, tmp_path, monkeypatch):
    drawn, turning = DrawnWheel(38), live.TURNS_A_SECOND
    monkeypatch.setattr(live, "TURNS_A_SECOND", 0)
    take_picture(owner, "American roulette", "A camera over the wheel")
    mark(owner, drawn, turned_by=0.5)  # as if 00 were 0
    expect(owner(".refusal").first).to_contain_text("zero")
    owner.tap("New picture")
    owner.tap("Take the picture")
    mark(owner, drawn)
    owner.tap("Yes, save")
    assert not load_config(owner.table.config_path).wheel.number_marks
    owner.tap("I have looked")
    owner.tap("Yes, save")
    owner.reads("Try the camera")
    until(lambda: owner.table.status.devices["wheel"]["lines"] > 2)
    monkeypatch.setattr(live, "TURNS_A_SECOND", turning)
    owner.table.wheel.spin("00")
    expect(owner(".trial .chip")).to_have_text("00")
    expect(owner(".trial img")).to_be_visible()
    until(lambda: owner.table.status.phase == "no-more-bets")  # from which practice must end too
    open_table(owner)

    for number in NUMBERS:
        give(owner, "no-more-bets")
        owner.table.wheel.spin(number)
        expect(owner('[data-command="confirm"]')).to_contain_text(number)
        expect(owner(".announcement img")).to_be_visible()
        give(owner, "confirm")
        give(owner, "next")
    expect(owner("#score")).to_contain_text(f"{len(NUMBERS)} agreed, 0 corrected")
    expect(pictures_of_first_coup(owner)).to_have_count(1)
    address = owner("dialog .picture img").evaluate("image => image.src")
    owner.tap(owner("dialog footer button"))

    owner.tap(owner('[data-page="day"]'))
    with owner.page.expect_download() as saved:
        owner.tap("Save the last spins")
    with ZipFile(saved.value.path()) as film:
        film.extractall(tmp_path)
    last = json.loads((tmp_path / "labels.json").read_text())["spins"][-1]
    assert (last["camera"], last["number"]) == (NUMBERS[-1],) * 2
    command = [*TAPIS, "camera", last["file"], "--json", "-c", "table.toml"]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path))["number"] == NUMBERS[-1]

    state = owner.table.config.state_dir
    next(state.glob(f"pictures/wheel/{address[-32:]}.jpg")).write_bytes(b"another picture")
    owner.page.reload()  # or the browser would show the picture that it has
    pictures_of_first_coup(owner)
    expect(owner("dialog .picture")).to_have_text("The picture is missing")
    owner.photograph()


def test_a_pack_is_learnt_dealt_and_looked_up(owner):
    table = owner.table
    cloth, begun = draw_cloth()[130:350, 235:405], Lesson(None)
    learnt = PACK[:-SHOWN]
    begun.take_pictures({c: lay_card(cloth, draw_face(c, french=True), (85, 110)) for c in learnt})
    save_progress(table.config.state_dir, begun)

    def show(card):
        table.dealer.reader.show(card, 0)

    give_up_at = monotonic() + 60 + 10 * SHOWN
    take_picture(owner, "Trente et Quarante", "A camera over the cloth")
    owner.reads("Mark the spot")
    for corner in SPOT:
        tap_pixel(owner, corner)
    for known, card in enumerate(PACK[-SHOWN:], len(learnt)):
        expect(owner(".lesson p")).to_have_text(f"{known} of 52 learnt")
        owner.photograph()
        before, shown_at = owner(".lesson p").all_inner_texts(), -inf
        while owner(".lesson p").all_inner_texts() == before:  # a busy machine may miss a showing
            if monotonic() > shown_at + 8:
                assert monotonic() < give_up_at
                show(card)
                shown_at = monotonic()
            owner.page.wait_for_timeout(100)
    owner.reads("The table knows your cards")
    owner.tap("Next")
    owner.reads("Try the camera")
    until(lambda: not table.status.faults)
    show("7D")
    expect(owner(".trial .card")).to_have_attribute("aria-label", "7 of diamonds")
    open_table(owner)

    for deal in DEALS:
        for card in deal.split():
            show(card)
        owner.reach("confirming")
        give(owner, "confirm")
        give(owner, "next")
    expect(pictures_of_first_coup(owner)).to_have_count(len(DEALS[0].split()))
    owner.photograph()
