"""The console with a tired croupier, two managers, and whatever browser the house has."""

import msgspec
import pytest
from playwright.sync_api import expect

from tests.support import wire
from tests.support.browser import deal
from tests.support.core import keypad_table

NOTE_WAKE_LOCKS = """
    window.locks = [];
    navigator.wakeLock.request = async (kind) => (locks.push(kind), { released: false });
"""


def play(table, *numbers):
    for number in numbers:
        for command in ("no-more-bets",), ("enter", number), ("next",):
            assert table.give(*command).ok


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_press_arrives_with_many_tabs_open(table, web, wheel, console):
    console.sign_in("manager").reach("betting")
    tabs = [console.context.new_page() for _ in range(7)]
    for tab in tabs:
        tab.goto(f"{web.url}/console")
        expect(tab.locator("#live")).to_be_visible()
    console.tap("no-more-bets")
    for tab in tabs:
        expect(tab.locator("#phase")).to_have_text("No more bets")

    tabs.pop().close()  # the one that held the stream
    table.give("enter", "17")
    for tab in console.page, *tabs:
        expect(tab.locator(".announcement .chip")).to_have_text("17")


def test_an_old_browser_is_told_so_and_a_new_one_stays_awake(console):
    console.page.add_init_script(NOTE_WAKE_LOCKS)
    console.page.add_init_script("delete Map.groupBy")
    console.page.reload()
    console.sign_in("croupier").reach("betting")
    assert console.page.evaluate("locks") == ["screen"]

    console.page.add_init_script("delete Array.prototype.toSorted")
    console.page.reload()
    expect(console("body")).to_contain_text("This browser is too old for Tapis")


def test_no_second_tap_reopens_the_bets(table, wheel, console):
    console.sign_in("manager").reach("betting")
    place = centre(console('[data-command="no-more-bets"]'))
    console.tap("no-more-bets")
    expect(console('#of-table [data-command="next"]')).to_be_enabled()
    console.page.touchscreen.tap(*place)
    expect(console("dialog h1")).to_have_text("Where does the ball lie?")

    console.fill_in(value="17")
    expect(console("dialog footer .primary .chip")).to_have_text("17")
    place = centre(console("dialog").get_by_role("button", name="Cancel"))
    under = console.page.evaluate(
        """([x, y]) => {
            document.elementFromPoint(x, y).click();
            return document.elementFromPoint(x, y).tagName;
        }""",
        place,
    )
    assert (under, table.status().phase) == ("BODY", "no-more-bets")
    console.give("next")
    console.reach("betting")


@pytest.mark.parametrize("settings", ["lit_seconds = 1\n"], ids=["brief"])
def test_a_dark_result_is_lit_again_or_taken_back(table, console):
    table.give("no-more-bets")
    table.give("enter", "17")
    console.sign_in("croupier")
    expect(console(".announcement h2")).to_have_text("The last result, no longer lit")
    expect(console("#of-coup .primary")).to_have_text("Next coup")
    expect(console('[data-command="confirm"]')).to_have_text("Confirm, and light it")
    expect(console('#of-result [data-command="take-back"]')).to_be_visible()
    console.tap("take-back")
    expect(console(".fault summary").first).to_contain_text("The result is taken back")
    console.give("enter", value="18")
    expect(console('[data-coup="1"]')).to_contain_text("corrected by croupier")
    assert [coup.number for coup in table.coups()] == ["18"]


def test_the_question_of_the_same_ball_has_both_its_answers(console):
    asking = keypad_table()
    asking.type("17= 17=")
    asking.wait(20)
    asking.type("17=")
    console.sign_in("croupier").reach("betting")
    words = console.page.evaluate(
        """async (status) => {
            (await import("/assets/console/state.js")).update({ status });
            const parts = document.querySelectorAll(".fault summary, #of-coup button");
            return [...parts].map((part) => part.textContent);
        }""",
        msgspec.to_builtins(asking.status),
    )
    assert "Is it the same ball?" in words[0]
    assert {"It is a new ball", "It is the same ball"} <= set(words)


def test_a_void_coup_and_a_tie_say_that_nothing_is_paid(table, console):
    table.give("game", "trente-et-quarante")
    console.sign_in("croupier")
    table.give("enter", "2S")
    table.give("new-shoe")
    expect(console(".voided")).to_contain_text("Coup 1 was void, so pay and take nothing")
    expect(console('[data-coup="1"]')).to_contain_text("Void: Les cartes passent")
    deal(table, wire.REFAIT)
    table.reach("confirming")
    table.give("confirm")
    expect(console(".orders dd").first).to_have_text("nothing: it is a tie")
    expect(console(".voided")).to_have_count(0)

    console.resize(360, 640)
    expect(console('[data-coup="2"] .totals')).to_be_in_viewport(ratio=1)
    assert console.misfits() == []


def test_a_standing_warning_about_backups_is_for_the_manager_alone(table, console):
    play(table, "17")
    table.give("close")  # which makes a backup
    console.sign_in("manager").go_to("day")
    expect(console("#day .notice summary")).to_contain_text("The backups would be lost")
    console.go_to("play")
    expect(console("#situation .call")).to_be_visible()
    expect(console("#situation .notice.warning")).to_have_count(0)


def test_a_correction_says_what_it_did_and_what_it_replaces(table, console):
    play(table, "5", "17", "0")
    console.sign_in("manager").open_coup(1)
    console.press("Correct")
    console.submit(value="0", reason="Misread")
    expect(console("dialog h1")).to_have_text("Coup 1 is corrected")
    expect(console(".correction h2")).to_have_text(["Coup 1", "Coup 2"])
    expect(console(".correction").last).to_contain_text("Take from prisonrouge, pair, passe")
    console.escape()
    expect(console('.revised[data-coup="2"]')).to_contain_text("prison revised with coup 1")

    console.open_coup(3)
    console.press("Correct")
    console.fill_in(value="9", reason="Misread")
    table.give("correct", "8", coup=3, by="Anna", reason="Misread")
    console.submit()
    expect(console("dialog footer")).to_contain_text("someone else has just corrected this coup")
    assert table.coups()[2].number == "8"
    console.escape()
    expect(console('[data-coup="3"] .chip')).to_have_text("8")
    console.open_coup(3)
    console.press("Correct")
    expect(console("dialog .caution")).to_contain_text("It was corrected already, by Anna")
    console.submit(value="0", reason="It was zero after all")
    expect(console("dialog .caution")).to_contain_text("It held: nothing. It now holds: rouge")


def test_a_manager_on_duty_puts_another_on_and_sets_no_blank_password(table, console):
    console.sign_in("manager").give("croupier")
    expect(console(".counts")).to_have_text("On duty: manager")
    console.give("croupier", value="Anna")
    expect(console(".counts")).to_have_text("On duty: Anna")

    console.go_to("staff")
    console.press("Add someone")
    console.fill_in(name="Anna", password=" " * 9)
    expect(console("dialog")).to_contain_text("A password needs more than spaces.")
    expect(console("dialog footer .primary")).to_be_disabled()
    console.escape()
    console("#member").click()
    expect(console('dialog [value="croupier"]')).to_have_count(1)
    console.submit(name="croupier", password=" " * 9)
    expect(console("dialog")).to_contain_text("The name or the password is wrong.")


@pytest.mark.parametrize("settings", ['[screens]\ncalls = "translated"\n'], ids=["english"])
def test_with_the_calls_in_english_no_page_says_coup(table, console):
    play(table, "17")
    console.sign_in("manager")
    for page in "play", "coups", "day":
        console.go_to(page)
        expect(console(f"#{page}")).to_contain_text("Spin")
        assert "coup" not in console("body").inner_text().lower()
