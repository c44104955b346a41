"""Payouts by touch."""

import pytest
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
    console.stake("17-20", "13-14-16-17", "16-17-18")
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
    console.stake("noir", tool="chip")
    expect(console("dialog footer .refusal")).to_contain_text("over the table's maximum")
    expect(owed).to_have_count(0)
    expect(lines).to_have_count(0)


def open_payout(table, console):
    table.give("no-more-bets")
    table.give("enter", "32")
    console.sign_in("croupier")("#payout").click()


def point(console, *squares):
    """Midway between the centres of these squares."""
    boxes = [console(f'[data-square="{square}"]').bounding_box() for square in squares]
    centres = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
    return [sum(axis) / len(centres) for axis in zip(*centres, strict=True)]


@pytest.mark.parametrize("settings", ["[roulette]\npockets = 38\n"], ids=["american"])
def test_a_chip_lies_where_the_finger_is_lifted(table, console):
    open_payout(table, console)
    lines, mouse = console("dialog tbody td:first-child"), console.page.mouse
    expect(console(".cloth .column").first).to_have_text("2 to 1")
    for size in (1024, 768), (360, 640):
        console.resize(*size)
        console('[data-square="34"]').scroll_into_view_if_needed()
        (x, y), (next_x, next_y) = point(console, "31"), point(console, "32")
        outer_line = x - (next_x - x) / 2, y - (next_y - y) / 2
        for place in outer_line, point(console, "28", "32"), point(console, "32"):
            console.page.touchscreen.tap(*place)
        expect(lines).to_have_text(["31-32-33wins", "28-29-31-32wins", "32wins"])
        expect(console(".owed dd")).to_have_text(str(11 + 8 + 35))
        assert console.misfits() == []
        console.press("Clear")

    console.resize(1024, 768)
    mouse.move(*point(console, "1"))
    mouse.down()
    mouse.move(*point(console, "17", "20"))
    expect(console(".aim")).to_have_text("Split · 17-20 · 17:1")
    expect(console(".covered")).to_have_text(["17", "20"])
    expect(console(".stake:not(.aimed)")).to_have_count(0)
    mouse.up()
    expect(lines).to_have_text(["17-20loses"])

    # No line is hidden under another.
    hidden = console(".spot").evaluate_all(
        """spots => spots.filter(spot => {
            const { x, y, width, height } = spot.getBoundingClientRect();
            return document.elementFromPoint(x + width / 2, y + height / 2) !== spot;
        }).map(spot => spot.dataset.square)"""
    )
    assert hidden == []


def test_the_dialog_keeps_up_with_the_table(table, console):
    open_payout(table, console)
    console.stake("32")
    expect(console(".owed dd")).to_have_text("EUR\xa0175")
    for command in ("next",), ("limits", "minimum=20"), ("no-more-bets",), ("enter", "4"):
        assert table.give(*command).ok
    expect(console(".later")).to_have_text("This is coup 1. Coup 2 has been played since.")
    expect(console(".chips button").first).to_have_text("20")
