"""A list of coups names those that are lost or damaged."""

from playwright.sync_api import expect

from tests.support.commands import Books
from tests.support.console import Console
from tests.support.web import CROUPIER, RunningWeb, add_staff


def damaged(folder, *numbers):
    """Thirty coups, each of which is its own number."""
    books = Books(folder)
    books.play().spin(*map(str, range(1, 31)))
    books.writer.close()
    data = books.journal.read_bytes()
    for number in numbers:
        assert b"Coup %d. " % number in data
        data = data.replace(b"Coup %d. " % number, b"Coup %d, " % number)
    books.journal.write_bytes(data)
    add_staff(books.state_dir, "croupier")
    return books


def test_the_api_puts_a_stand_in_at_each_hole(tmp_path):
    with RunningWeb(damaged(tmp_path, 1, 20, 21, 30).config_path) as web, web.client() as client:
        latest, earliest = (
            client.get(f"/api/coups{query}", auth=CROUPIER).json() for query in ("", "?last=3")
        )
    assert [each["coup"] for each in latest] == [*range(30, 20, -1), *range(19, 3, -1)]
    assert [each for each in latest if each["status"] != "decided"] == [
        {"status": "lost", "first": 30, "coup": 30},
        {"status": "lost", "first": 20, "coup": 21},
    ]
    assert [each["status"] for each in earliest] == ["decided", "decided", "lost"]


def test_both_of_the_consoles_lists_name_them_and_a_manager_vouches_for_the_sheet(
    table, wheel, browser
):
    for number in 17, 5, 8:
        assert table.give("no-more-bets").ok
        wheel.spin(number)
        table.reach("result")
        assert table.give("next").ok
    table.stop()
    journal = table.state_dir / "journal.sqlite"
    journal.write_bytes(journal.read_bytes().replace(b"Coup 2. ", b"Coup 2, "))
    table.start()
    with RunningWeb(table.config_path) as web, Console(browser, web) as console:
        console.sign_in("croupier")
        told = ["Coup 3", "Coup 2 is lost or damaged", "Coup 1"]
        expect(console("#history li")).to_contain_text(told)
        console.go_to("coups")
        expect(console("#coups li")).to_contain_text(told)
        console.sign_out()
        console.sign_in("manager").go_to("day")
        console(".bank .doubt button").click()
        console.submit(reason="the slips agree")
        expect(console(".sheet")).to_contain_text("manager · the slips agree")
        expect(console(".bank .doubt")).to_have_count(0)
