"""The console in Chromium, on the real daemon and the real web process."""

import signal

import pytest
from playwright.sync_api import expect

from firmware_host.journal.reader import Reader
from tests.support import wire
from tests.support.browser import deal
from tests.support.daemon import until
from tests.support.web import add_staff

MARKUP = '<img src=x onerror="alert(1)">'


def cards_on(screen, row):
    return screen(f'#live [data-row="{row}"] [role="img"]')


def test_roulette_with_a_held_coup_and_a_correction(table, wheel, console):
    console.sign_in("croupier", "a wrong guess")
    expect(console("#sign-in .refusal")).to_have_text("The name or the password is wrong.")
    console.sign_in("Croupier").reach("betting")
    assert console.offered() == ["no-more-bets", "game", "close"]

    wheel.launch()
    expect(console(".call")).to_have_text("Le jeu est fait")
    console.tap("no-more-bets")
    expect(console(".call")).to_have_text("Rien ne va plus")
    wheel.slow()
    wheel.land("0")
    expect(console(".announcement .chip")).to_have_text("0")

    # A number that comes before no-more-bets is only proposed, and only to the croupier.
    wheel.launch()
    wheel.land("32")
    expect(console('[data-command="confirm"]')).to_have_text("Confirm 32")
    expect(console(".notice.fault")).to_contain_text("Compare it with the wheel")
    console.reach("held")
    console.give("enter", value="17")
    expect(console(".call")).to_have_text("Dix-sept, noir, impair et manque")
    expect(console(".orders dd").nth(1)).to_have_text("noir, impair, manque")
    expect(console(".orders dd").nth(2)).to_have_text("rouge, pair, passe")

    console.tap_on_coup(2, "Payout")
    console.submit(stakes="17 = 10 rouge@1=50")
    totals = ["Total", "EUR", "", "350", "50", "10", "\N{EN DASH}"]
    expect(console(".payout tfoot td")).to_have_text(totals)
    console.submit(stakes="17-21=10")
    expect(console("dialog .refusal")).to_contain_text("not on the cloth")
    expect(console(".payout")).to_have_count(0)
    console.page.keyboard.press("Escape")

    expect(console.page.get_by_role("button", name="Correct")).to_have_count(0)
    console("#sign-out").click()
    console.sign_in("manager").tap_on_coup(2, "Correct")
    console.submit(value="32", reason="Misread")
    expect(console(".announcement .chip")).to_have_text("32")
    coup = table.coups()[-1]
    assert (coup.by, coup.correction.by, coup.correction.reason) == (
        "croupier",
        "manager",
        "Misread",
    )


def test_cards_with_every_mend(table, console):
    console.sign_in("manager").give("game", value="trente-et-quarante")
    console.give("burn", value="1")
    deal(table, "2C 8D 5S 5S TC")
    table.shoe.send("????\r")
    console.reach("held")
    console.give("enter", value="9H")
    console.give("replace", position=3, value="QH")
    expect(console(".total")).to_have_text(["33", "9"])
    deal(table, "4D 4D 5C KD")
    console.reach("confirming")
    expect(console(".total")).to_have_text(["33", "32"])

    console.give("remove", position=7)
    console.give("insert", position=7, value="AC")
    deal(table, "8D")
    console.reach("confirming")
    console.tap("confirm")
    expect(console(".call")).to_have_text("Rouge perd et couleur")
    expect(console(".wins .total")).to_have_text("33")
    expect(cards_on(console, "rouge")).to_have_count(6)
    [coup] = table.coups()
    assert " ".join(coup.noir + coup.rouge) == wire.NOIR_WINS

    console.tap_on_coup(1, "Correct")
    console.page.get_by_role("button", name="Take back the last").click()
    console("dialog").get_by_role("button", name="2 of hearts").click()
    console.submit(reason="The last card was a two")
    expect(console(".wins .total")).to_have_text("31")


def test_strays_the_prison_and_closing_time(table, console):
    table.give("game", "rouge-et-noir")
    console.sign_in("manager")

    def tie_with_a_stray(remedy):
        deal(table, f"{wire.REFAIT} 7S")
        table.reach("confirming")
        table.give("confirm")
        console.tap(remedy)
        until(lambda: not table.faults())

    tie_with_a_stray("discard")
    console.tap("next")
    table.reach("betting")
    tie_with_a_stray("keep")
    expect(cards_on(console, "noir")).to_have_accessible_name("7 of spades")
    console.give("new-shoe")
    console.give("settle")
    console.give("close", value="80000.50")
    console.tap("open")
    console.submit(value="plenty")
    expect(console("dialog .refusal")).to_contain_text("not an amount")
    console.submit(value="80000")
    console.reach("betting")
    console.tap_on_coup(2, "Correct")
    console.page.get_by_label("Make it void instead").check()
    console.submit(reason="Misdeal")
    expect(console('[data-coup="2"] p')).to_have_text("Misdeal")

    assert [coup.reason for coup in table.coups()] == [None, "Misdeal", "Les cartes passent"]
    with Reader(table.state_dir) as journal:
        given = [entry.text for entry in journal.entries(kinds=("command",)) if entry.command.by]
    assert ", ".join(given) == (
        "discard, next, keep, new-shoe, settle, close 80000.50, open 80000, correct 2 void"
    )


def test_a_tap_meant_for_one_coup_does_not_land_on_the_next(table, wheel, console):
    wheel.launch()
    wheel.slow()
    console.sign_in("croupier").reach("no-more-bets")
    console.tap("enter")
    wheel.land("5")
    wheel.launch()
    wheel.slow()
    expect(console(".facts")).to_contain_text("Coup 2")
    console.reach("no-more-bets")
    console.submit(value="17")
    expect(console("dialog .refusal")).to_contain_text("The table has moved on")
    assert [coup.number for coup in table.coups()] == ["5"]


@pytest.mark.parametrize("settings", ['[roulette]\nzero = "partage"\n'], ids=["partage"])
def test_the_croupier_is_told_to_take_half_on_zero(table, wheel, console):
    wheel.spin("0")
    console.sign_in("croupier")
    expect(console(".orders dt")).to_have_text(["Pay", "Take half"])


def test_it_says_when_it_loses_the_table_and_comes_back(table, web, console):
    console.sign_in("croupier").tap("no-more-bets")
    console.reach("no-more-bets")
    console.give("enter", value="17")

    def lose_and_find(lose, find):
        expect(console(".announcement .chip")).to_be_visible()
        lose()
        expect(console("#lost")).to_be_visible()
        expect(console("#live")).to_be_hidden()
        find()
        console.reach("result")
        expect(console("#lost")).to_be_hidden()
        expect(console(".announcement .chip")).to_have_text("17")

    def signalling(number):
        return lambda: web.process.send_signal(number)

    lose_and_find(table.kill, table.start)
    lose_and_find(signalling(signal.SIGSTOP), signalling(signal.SIGCONT))
    web.kill()
    web.start()
    expect(console("#sign-in")).to_be_visible()


@pytest.mark.parametrize(
    "settings", [f"name = '{MARKUP}'\n[limits]\nminimum = 5\ncurrency = '<b>$</b>'\n"], ids=[""]
)
def test_typed_text_stays_text(table, wheel, console):
    add_staff(table.state_dir, MARKUP)
    wheel.launch()
    console.sign_in(MARKUP).give("void", reason=MARKUP)
    expect(console('[data-coup="1"] p')).to_have_text(MARKUP)
    for place in "#reply", "#member", "#heading", '[data-coup="1"] small':
        expect(console(place)).to_contain_text(MARKUP)
    assert console("img").count() == 0
