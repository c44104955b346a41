"""The billboard in Chromium, on the real daemon and the real web process."""

import signal

import pytest
from playwright.sync_api import expect

from firmware_host.games.lamps import STATUS_LAMPS
from tests.support import wire
from tests.support.browser import deal

MARKUP = '<img src=x onerror="alert(1)">'


def squares(table):
    return set(table.status().lit) - set(STATUS_LAMPS)


def test_roulette_with_a_held_coup_and_a_correction(table, wheel, billboard):
    wheel.spin("0")
    expect(billboard(".medallion .number")).to_have_text("0")
    assert billboard.lit() == squares(table) > {"0", "prison-rouge"}

    # A number that comes before no-more-bets is only proposed, and only to the croupier.
    wheel.launch()
    wheel.land("32")
    billboard.reach("held")
    expect(billboard(".medallion, .square.lit, .pocket.winner")).to_have_count(0)
    table.give("enter", "17")
    expect(billboard(".call")).to_have_text("Dix-sept, noir, impair et manque")
    assert billboard.lit() == squares(table) > {"17", "noir", "dozen-2", "column-2"}

    table.give("correct", "32", coup=2, reason="Misread")
    expect(billboard(".medallion .number")).to_have_text("32")
    expect(billboard("#results .chip")).to_have_text(["32", "0"])
    assert billboard.lit() == squares(table)


def test_rows_are_withheld_until_they_are_confirmed(table, billboard):
    table.give("game", "trente-et-quarante")
    deal(table, wire.NOIR_WINS)
    billboard.reach("confirming")
    expect(billboard('#stage [role="img"], .square.lit')).to_have_count(0)
    table.give("confirm")
    expect(billboard(".call")).to_have_text("Rouge perd et couleur")
    expect(billboard(".wins .total")).to_have_text("33")
    assert billboard.lit() == {"noir", "inverse"}


def test_it_says_when_it_loses_the_table_and_comes_back(table, web, billboard):
    table.give("no-more-bets")
    table.give("enter", "17")

    def signalling(number):
        return lambda: web.process.send_signal(number)

    for lose, find in (
        (table.kill, table.start),
        (signalling(signal.SIGSTOP), signalling(signal.SIGCONT)),
        (web.kill, web.start),
    ):
        expect(billboard(".medallion .number")).to_be_visible()
        lose()
        expect(billboard("#lost")).to_be_visible()
        expect(billboard("#live")).to_be_hidden()
        find()
        billboard.reach("result")
        expect(billboard("#lost")).to_be_hidden()
        expect(billboard(".medallion .number")).to_have_text("17")


@pytest.mark.parametrize(
    "settings", [f"name = '{MARKUP}'\n[limits]\nminimum = 5\ncurrency = '<b>$</b>'\n"], ids=[""]
)
def test_typed_text_stays_text(billboard):
    expect(billboard("#heading .table")).to_have_text(MARKUP)
    expect(billboard(".pays p")).to_have_text("Minimum 5 <b>$</b>")
    assert billboard("img").count() == 0
