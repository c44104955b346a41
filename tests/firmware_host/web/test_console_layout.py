"""Every page and dialog at every size, in the longest language, with the largest amounts."""

import pytest
from playwright.sync_api import expect

from tests.support import wire
from tests.support.browser import deal

SIZES = (360, 640), (1024, 768), (1280, 800)
WITH_KEYBOARD = (360, 330), (1024, 360)
HOUSE = """name = "A table whose name is as long as the name of a table may be"
[screens]
language = "de"
[limits]
minimum = 1000000.50
currency = "Gulden"
"""
LONG_ROWS = "AS 2S AH 2H AD 2D AC 2C 3S 3H 3D 3C 4S 4H KS QS JS TS"


def check(console, sizes=SIZES):
    for size in sizes:
        console.resize(*size)
        assert (size, console.misfits()) == (size, [])


def check_dialog(console, command, **fields):
    console.tap(command)
    console.fill_in(**fields)
    check(console, (*WITH_KEYBOARD, *SIZES))
    console.escape()


@pytest.mark.parametrize("settings", [HOUSE], ids=["german"])
def test_nothing_is_cut_broken_or_too_small(table, wheel, console):
    expect(console("#sign-in button")).to_have_text("Anmelden")
    check(console, (*WITH_KEYBOARD, *SIZES))
    wheel.spin("0")
    wheel.spin("17")
    console.sign_in("manager")
    expect(console(".announcement .chip")).to_have_text("17")
    check(console)
    console("#payout").click()
    console.stake("17", "17", "voisins", "noir")
    expect(console(".owed dd")).to_have_text("71.000.035,50\xa0Gulden")
    check(console, (*WITH_KEYBOARD, *SIZES))
    console.escape()
    check_dialog(console, "close", value="999999999,99")

    table.give("bank", "999999999.99", kind="fill", by="manager", reason="W" * 100)
    table.give("correct", "5", coup=2, reason="W" * 100)
    for page, part in ("coups", "li"), ("staff", "li"), ("day", ".sheet"):
        console.go_to(page)
        expect(console(f"#{page} {part}").first).to_be_visible()
        check(console)
    check_dialog(console, "bank", kind="fill", value="999999999,99")
    check_dialog(console, "limits")

    console.go_to("play")
    wheel.launch()
    wheel.land("32")
    console.reach("held")
    check(console)
    check_dialog(console, "enter")
    check_dialog(console, "void")

    table.give("void")
    table.give("game", "trente-et-quarante")
    deal(table, f"{LONG_ROWS} 7S")
    expect(console(".extra .card")).to_have_count(1)
    check(console)
    check_dialog(console, "insert")


def test_confirm_is_never_offered_without_the_cards_in_view(table, console):
    table.give("game", "trente-et-quarante")
    deal(table, wire.NOIR_WINS)
    console.sign_in("croupier").reach("confirming")
    confirm, rows = console('[data-command="confirm"]'), console("#situation .deal")
    for size in SIZES:
        console.resize(*size)
        expect(confirm).to_be_in_viewport(ratio=1)
        expect(confirm).to_be_visible()
        expect(rows).to_be_in_viewport(ratio=1)

    console.resize(360, 220)
    console("#of-table").scroll_into_view_if_needed()
    expect(rows).not_to_be_in_viewport(ratio=1)
    expect(confirm).to_be_hidden()
