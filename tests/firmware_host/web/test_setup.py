"""Set-up in a phone-sized browser, on the simulator's new table. The owner goes by its lamps."""

import pytest
from playwright.sync_api import expect

from firmware_host.config import load_config
from firmware_host.journal.reader import Reader
from hardware.shoe.cards import PACK
from tests.support.daemon import until
from tests.support.owner import owner_at_new_table

SEVENTEEN = {"17", "noir", "impair", "manque", "dozen-2", "column-2"}


@pytest.fixture
def owner(browser):
    with owner_at_new_table(browser) as owner:
        yield owner


def saved(owner):
    return load_config(owner.table.config_path)


def go_to(owner, step):
    owner.tap(owner(f'.steps a[href="#{step}"]'))


def test_from_the_qr_code_to_a_lit_coup_on_a_snaked_strip(owner):
    table = owner.table
    owner.reads("What is played here?")
    owner.tap("Next")
    owner.reads("What reads the number?")
    owner.tap("Next")
    owner.reads("What lights the squares?")
    owner.tap("Next")
    owner.maps_lamps()
    owner.reads("A USB stick for backups")
    owner.tap("Later")
    owner.reads("Try a coup")
    owner.tap("Start")
    owner.tap(owner('button[data-lamp="17"]'))
    until(lambda: table.lit >= SEVENTEEN)
    assert table.lit - {"no-more-bets", "bets-open"} == SEVENTEEN
    print(f"{owner.taps} taps and {owner.fields} typed fields")
    assert owner.taps <= 30
    assert owner.fields <= 3

    assert [*filter(None, saved(owner).lamps.outputs)] == table.wiring
    assert "# the local time at which" in table.config_path.read_text()
    owner.tap("Finish")
    owner.reads("The table is ready")
    owner.photograph()
    until(lambda: not table.status.practice)
    with Reader(table.config.state_dir) as journal:
        assert journal.last_coup() == 0


def test_a_map_outlasts_a_reload_and_a_wrong_tap_and_a_dead_lamp_is_moved(owner):
    table = owner.table
    owner.tap("American roulette")
    owner.tap("Next")
    owner.reads("What reads the number?")
    go_to(owner, "lamps")
    owner.tap("A strip behind WLED")
    owner.fill("host", "127.0.0.1")
    owner.tap("Next")
    owner.reads("WLED needs putting right")
    owner.tap("Put it right")
    assert owner.looks()[1] == {"00"}
    owner.tap_what_is_lit({"0"})
    owner.looks()
    assert not any(saved(owner).lamps.outputs)  # a map that is half done lights nothing in play
    owner.page.reload()
    owner.tap("Carry on")
    owner.maps_lamps()
    expect(owner(".steps [aria-current]")).not_to_have_text("Lamps")
    assert [*filter(None, saved(owner).lamps.outputs)] == table.wiring

    table.replace_lamp("17")
    go_to(owner, "lamps")
    owner.reads("53 of 53 lamps are in place")
    owner.tap("Move a dead lamp")
    owner.tap_what_is_lit(owner.looks()[1])
    expect(owner(".caution")).to_have_text("17 is now on output 53.")
    assert [*saved(owner).lamps.wiring()[:54]] == table.wiring

    assert owner.post("lamps", {"driver": "sacn", "pixels": 1})[0] == 200
    assert [*saved(owner).lamps.wiring()[:54]] == table.wiring
    assert owner.post("lamps", {"driver": "sacn", "pixels": 3})[0] == 200
    assert not any(saved(owner).lamps.wiring())  # the old map would light other squares


def test_a_wheel_and_a_keypad_are_found_and_leaving_ends_practice(owner):
    table = owner.table
    owner.tap("Next")
    owner.tap("Find it")
    owner.reads("Press 5 on the keypad")
    until(lambda: table.config.keypad or table.keypad.type("<"))
    owner.reads("What reads the number?")
    owner.tap("A Cammegh wheel")
    owner.tap("Next")
    expect(owner(".device").first).to_contain_text("Found")
    assert saved(owner).keypad.device == str(table.folder / "keypad")
    assert (saved(owner).wheel.driver, saved(owner).wheel.port) == (
        "cammegh",
        str(table.folder / "wheel"),
    )

    go_to(owner, "practice")
    owner.tap("Start")
    until(lambda: table.status.practice)
    expect(owner(".call")).to_contain_text("Spin the wheel")
    owner.page.goto("about:blank")
    until(lambda: not table.status.practice)


def test_a_scanner_is_found_and_taught_a_pack(owner):
    table = owner.table
    owner.tap("Trente et Quarante")
    owner.tap("Next")
    owner.tap("A scanner or reader on a serial port")
    owner.tap("Next")
    owner.tap("shoe")
    owner.tap("Use it")
    owner.tap("Teach it your cards")
    owner.tap("Start")
    expect(owner(".lesson")).to_contain_text("0 of 52")
    codes = {f"77{place:04}": card for place, card in enumerate(PACK)}
    for known, code in enumerate(codes):
        if known == 20:
            owner.page.reload()
            owner.tap("Teach it your cards")
            owner.tap("Start")
            expect(owner(".lesson")).to_contain_text("20 of 52")
            table.cables["shoe"].exchange(b"770003\r\n")
            expect(owner(".caution")).to_have_text("That was not taken.")
            owner.photograph()
        owner(f'progress[value="{known}"]').wait_for()
        table.cables["shoe"].exchange(f"{code}\r\n".encode())
    owner.reads("The table knows your cards")
    assert (saved(owner).shoe.codes, saved(owner).wheel) == (codes, None)


def test_a_card_table_outlasts_a_power_cut_and_is_given_a_stick_and_a_coup(owner):
    table, chosen = owner.table, []
    stick = {"id": "AB12-CD34", "label": "<b>Blue</b>", "bytes": 16e9}

    def sticks(route):
        chosen.append(route.request.post_data_json)
        route.fulfill(json=[stick])

    owner.page.route("**/api/sticks", sticks)
    owner.tap("Trente et Quarante")
    owner.tap("Next")
    owner.reads("What reads the cards?")
    go_to(owner, "lamps")
    owner.tap("Lamps on shift registers")
    owner.tap("Next")
    owner.looks()
    table.chores.append(lambda: (table.chores.pop(), table.cut_power()))
    expect(owner(".trouble")).to_contain_text("No table is running")
    owner.photograph()
    table.chores.append(lambda: (table.chores.pop(), table.power_on()))
    expect(owner(".trouble")).to_be_hidden()
    owner.maps_lamps()
    expect(owner(".device")).to_contain_text("<b>Blue</b>16 GB")
    owner.tap("Use it")
    owner.reads("Try a coup")
    assert {"id": "AB12-CD34"} in chosen
    owner.tap("Start")
    for name in ("KS", "KH", "KD", "2C", "QS", "QH", "QD", "9C"):
        owner.tap(owner(".cards button").nth(list(PACK).index(name)))
    until(lambda: table.lit >= {"noir", "couleur"})
    owner.tap("Finish")


def test_what_a_page_may_not_choose_changes_nothing(owner):
    owner.reads("What is played here?")
    assert owner.post("lamps", {"driver": "ws2812"})[0] == 200
    before = owner.table.config_path.read_text()
    for name, body, status in [
        ("reader", {"role": "wheel", "driver": "os:system"}, 403),
        ("reader", {"role": "wheel", "driver": "lines", "port": "loop://"}, 403),
        ("game", {"game": "roulette", "pockets": 39}, 422),
        ("map", {"answers": {"0": "0"}}, 409),
        ("guess", {"answers": {"0": "no lamp"}}, 409),
        ("move", {"lamp": "17", "output": 4000}, 409),
        ("pack", {"do": "save"}, 409),
        ("practice", {"do": "enter", "value": "17"}, 409),
    ]:
        assert (name, owner.post(name, body)[0]) == (name, status)
    owner.context.clear_cookies()
    assert owner.post("game", {"game": "trente-et-quarante"})[0] == 401
    assert owner.table.config_path.read_text() == before
    assert owner.table.status.last is None
