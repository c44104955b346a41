"""Payouts by touch."""

from playwright.sync_api import expect


def test_stakes_are_tapped_onto_the_cloth(table, wheel, console):
    wheel.spin("0")
    wheel.spin("17")
    console.sign_in("croupier")
    expect(console(".announcement .chip")).to_have_text("17")
    console("#payout").click()
    owed, lines = console(".owed dd"), console("dialog tbody td:first-child")

    console.stake("17", "17")
    expect(owed).to_have_text("EUR\xa0350")
    console.stake("17", tool="cheval")
    expect(console('[data-square="21"]')).to_be_disabled()
    console.stake("20")
    console.stake("13", "17", tool="carre")
    console.stake("16", tool="transversale")
    expect(owed).to_have_text("EUR\xa0530")
    console.press("Undo")
    expect(lines).to_have_text(["17wins", "17-20wins", "13-14-16-17wins"])

    console.press("Clear")
    console('.chips [value="10"]').click()
    console.stake("orphelins")
    console.stake("34", tool="neighbours")
    console.stake("27", tool="finale")
    console.stake("rouge", "noir", tool="@1")
    expect(console(".sums dd")).to_have_text(["EUR\xa01,040", "EUR\xa0100", "EUR\xa050"])

    # The same stakes, on the coup as it then stands.
    table.give("correct", "1", coup=2)
    expect(console("dialog h1")).to_have_text("Coup 2 · Un, rouge, impair et manque")
    expect(owed).to_have_text("EUR\xa0350")
    expect(console("dialog .caution")).to_contain_text("the players owe EUR\xa0720")

    console.page.get_by_label("Other chip").fill("2000")
    console.stake("noir", tool="plein")
    expect(console("dialog footer .refusal")).to_contain_text("over the table's maximum")
    expect(owed).to_have_count(0)
    expect(lines).to_have_count(0)
