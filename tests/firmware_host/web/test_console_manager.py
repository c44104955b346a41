"""The manager's day, on the tablet alone."""

import csv
import io
import signal
from contextlib import closing
from datetime import datetime, timedelta

from playwright.sync_api import expect

from firmware_host.journal.reader import Reader
from firmware_host.journal.writer import Writer
from tests.support import wire
from tests.support.browser import deal
from tests.support.console import Console
from tests.support.core import Core
from tests.support.daemon import RunningTable
from tests.support.web import PASSWORD, RunningWeb, add_staff


def play(table, *numbers):
    for number in numbers:
        for command in ("no-more-bets",), ("enter", number), ("next",):
            assert table.give(*command).ok


def download(console, label):
    with console.page.expect_download() as saved:
        console.page.get_by_role("link", name=label).click()
    return list(csv.DictReader(io.StringIO(saved.value.path().read_text())))


def test_a_day_from_opening_to_the_printed_sheet(table, console):
    console.sign_in("manager").go_to("day")
    console.tap("bank")
    console.fill_in(kind="opening", value="80.000")
    expect(console("dialog footer .primary")).to_be_disabled()
    console.fill_in(value="80000")
    expect(console("dialog output")).to_have_text("EUR\xa080,000")
    console.submit()
    expect(console("dialog")).to_have_count(0)
    play(table, "17", "4")
    console.give("bank", kind="fill", value="50000")
    console(".sheet tr").filter(has_text="Fill").get_by_role("button", name="Amend").click()
    console.submit(value="5000", reason="A nought too many")
    expect(console(".sheet")).to_contain_text("Amended from EUR\xa050,000")
    console.give("bank", kind="credit", value="1000")
    console.give("bank", kind="drop", value="7000,50")

    console.give("practice")
    expect(console("#practice")).to_be_visible()
    play(table, "9")
    console.give("practice")

    console.tap("limits")
    console('[data-limit="minimum"]').fill("2000")
    expect(console("dialog footer .primary")).to_be_disabled()
    console('[data-limit="minimum"]').fill("10")
    console('[data-limit="plein"]').fill("200")
    table.give("no-more-bets")
    expect(console("dialog footer")).to_contain_text(
        "wait until the coup is over", use_inner_text=True
    )
    table.give("next")
    console.submit()
    expect(console("dialog")).to_have_count(0)
    table.kill()
    limits = table.start().status().limits
    assert (limits.minimum, limits.maximum, limits.maxima) == (10, 1000, {"plein": 200})

    console.go_to("play")
    console.give("close", value="79000")
    console.go_to("day")
    expect(console(".bank tr").last).to_have_text("=WinEUR\xa02,000.50")
    [day] = download(console, "The day as CSV")
    assert (day["win"], day["coups"]) == ("2000.50", "2")
    assert [row["number"] for row in download(console, "Its coups as CSV")] == ["17", "4"]

    console.page.emulate_media(media="print")
    expect(console(".sheet footer")).to_be_visible()
    expect(console("button:visible")).to_have_count(0)
    console.page.emulate_media(media="screen")
    console.page.get_by_label("Another day").fill("2020-01-01")
    expect(console("#day .refusal")).to_have_text("The table was not opened on that day.")


def test_an_earlier_day_is_chosen_from_the_list(browser, tmp_path):
    (tmp_path / "state").mkdir()
    with closing(Writer(tmp_path / "state")) as writer:
        core = Core(writer=writer)
        for bank in "900", "1250":
            core.give("open", "1000")
            core.spin("17")
            core.give("close", bank)
            core.wall += 86_400
            core.start()
    with (
        RunningTable(tmp_path) as table,
        RunningWeb(table.config_path) as web,
        Console(browser, web) as console,
    ):
        add_staff(table.state_dir, "manager", "manager")
        console.sign_in("manager").go_to("day")
        expect(console(".bank td").last).to_have_text("250")
        console("#day > section button").last.click()
        expect(console(".bank td").last).to_have_text("-100")
        assert [row["win"] for row in download(console, "The day as CSV")] == ["-100"]
        table.give("bank", "50", kind="drop")
        expect(console("#day > section td.amount")).to_have_text(["1", "300", "1", "-100"])
        console.resize(360, 640)
        assert console.misfits() == []


def test_any_coup_is_found_with_its_cards_and_its_correction(table, console):
    table.give("game", "trente-et-quarante")
    deal(table, wire.NOIR_WINS)
    table.reach("confirming")
    table.give("confirm", by="Anna")
    table.give("game", "roulette")
    play(table, *map(str, range(1, 26)))

    console.sign_in("manager").go_to("coups")
    console.press("Earlier coups")
    expect(console("#coups li")).to_have_count(2)
    console.open_coup(1)
    expect(console("dialog .card")).to_have_count(10)
    console.press("Correct")
    console.page.get_by_label("Make it void instead").check()
    console.submit(reason="A marked card")
    expect(console("dialog h1")).to_have_text("Coup 1 is corrected")
    console.escape()
    expect(console('#coups [data-coup="1"] small')).to_contain_text("corrected by manager")
    expect(console('#coups [data-coup="1"]')).not_to_contain_text("Anna")
    console.open_coup(1)
    expect(console(".correction h2")).to_have_text("corrected by manager")
    expect(console(".correction dd").nth(1)).to_have_text("A marked card")
    expect(console(".correction .totals span")).to_have_text(["33", "37"])
    console.escape()

    console.page.get_by_label("Coup number").fill("12")
    expect(console("#coups li").first).to_have_attribute("data-coup", "12")
    for days, listed in (-1, 0), (1, 24):
        then = datetime.now().astimezone() + timedelta(days)
        console.page.get_by_label("Or played at").fill(f"{then:%Y-%m-%dT%H:%M}")
        expect(console("#coups li")).to_have_count(listed)


def test_staff_are_changed_and_croupiers_change_over(table, console):
    console.sign_in("manager").go_to("staff")
    console.press("Add someone")
    console.submit(name="CROUPIER", password="rien ne va plus ")
    expect(console("dialog")).to_contain_text("has that name already")
    console.submit(name="Anna")
    expect(console('[data-member="Anna"]')).to_be_visible()
    expect(console('[data-member="manager"] .danger')).to_have_count(0)

    console("#member").click()
    expect(console('dialog [value="Anna"]')).to_have_count(1)
    for _ in range(5):
        with console.page.expect_response("**/api/session"):
            console.submit(name="croupier", password="a wrong guess")
    console.submit(password=PASSWORD)
    expect(console("dialog")).to_contain_text("Too many wrong passwords")
    console.submit(name="Anna", password="rien ne va plus ")
    expect(console(".counts")).to_have_text("On duty: Anna")
    expect(console("#staff")).to_be_empty()
    play(table, "17")
    assert table.coups()[0].croupier == "Anna"

    console.sign_out()
    console.sign_in("manager").go_to("staff")
    console('[data-member="Anna"] .danger').click()
    console.submit()
    expect(console("[data-member]")).to_have_count(2)
    with Reader(table.state_dir) as journal:
        noted = [(entry.text, entry.by) for entry in journal.entries(kinds=("staff",))]
    assert noted == [("Anna is added, as a croupier", "manager"), ("Anna is removed", "manager")]


def test_a_reload_reaches_the_console_and_signs_nobody_out(table, console):
    console.sign_in("manager").reach("betting")
    settings = table.config_path.read_text().replace("[table]", '[table]\nname = "Salon"')
    table.config_path.write_text(f'{settings}[screens]\nlanguage = "fr"\ntheme = "modern"\n')
    table.process.send_signal(signal.SIGHUP)
    expect(console("nav button").last).to_have_text("Personnel")
    expect(console("html")).to_have_attribute("data-theme", "modern")
    console.go_to("day")
    expect(console(".sheet h1")).to_contain_text("Salon")
