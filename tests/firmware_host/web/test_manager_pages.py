"""The pages Run and Mend, on a phone."""

import socket
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from firmware_host.admin.actions import KeepPack
from firmware_host.admin.asking import ask
from firmware_host.config import load_config
from hardware.camera.cards.pack_file import StoredPack, read_pack
from hardware.shoe.cards import PACK
from tests.support.browser import Screen, Wheel
from tests.support.console import Console
from tests.support.daemon import WHEEL, RunningTable, until
from tests.support.machine import HelperSocket, StandInMachine
from tests.support.web import RunningWeb, add_staff

PHONE = (360, 700)

# A photograph that is too large to upload as it is.
PHOTOGRAPH = """async (input) => {
  const canvas = new OffscreenCanvas(3000, 2000);
  const noise = Uint8ClampedArray.from({ length: 4e6 * 6 }, (_, at) => (at * at * 7) % 251);
  canvas.getContext("2d").putImageData(new ImageData(noise, 3000), 0, 0);
  const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: 1 });
  const chosen = new DataTransfer();
  chosen.items.add(new File([blob], "photo.jpg", { type: blob.type }));
  input.files = chosen.files;
  input.dispatchEvent(new Event("change"));
  return blob.size;
}"""


class Phone(Console):
    def __init__(self, browser, web, page, **options):
        Screen.__init__(self, browser, web.url + page, PHONE, has_touch=True, **options)
        self.sign_in("manager")

    def save(self, label):
        with self.page.expect_download() as download:
            self.press(label)
        return download.value


@pytest.fixture
def receiver():
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(10)
        yield receiver


@pytest.fixture
def table(tmp_path, receiver):
    port = receiver.getsockname()[1]
    lamps = f'[lamps]\ndriver = "sacn"\nhost = "127.0.0.1"\nwled_port = 0\nport = {port}\n'
    with RunningTable(tmp_path, more=WHEEL + lamps) as table:
        add_staff(table.state_dir, "manager", "manager")
        yield table


@pytest.fixture
def machine(table, monkeypatch):
    """The real helper, with stand-ins for the machine's programs. Name it before `web`."""
    with TemporaryDirectory() as root:
        monkeypatch.setenv("TAPIS_ROOT", root)
        with HelperSocket(machine := StandInMachine(Path(root)), table.config_path) as helper:
            monkeypatch.setenv("TAPIS_HELPER", helper.path)
            yield machine


def lit(table, receiver):
    frame, wiring = receiver.recv(1000)[126:], table.config.lamps.wiring()
    return {name for at, name in enumerate(wiring) if any(frame[3 * at : 3 * at + 3])}


def test_the_look_changes_at_once(table, web, browser):
    with Screen(browser, web.url, (800, 450)) as billboard, Phone(browser, web, "/run") as phone:
        phone('[name="table.name"]').fill("<b>Anna & Tom")
        phone('[name="screens.message"]').fill("Welcome")
        phone('[value="modern"]').check()
        phone('[name="lamps.brightness"]').fill("20")
        phone('[name="lamps.effects"]').uncheck()
        assert phone('[type="file"]').evaluate(PHOTOGRAPH) > 2 << 20
        expect(phone("#preview img")).to_have_js_property("naturalWidth", 1000)
        expect(billboard("html")).to_have_attribute("data-theme", "modern")
        expect(billboard("body")).to_contain_text("<b>Anna & Tom")

        notes = {"name": "notes.png", "mimeType": "image/png", "buffer": b"no picture"}
        phone('[type="file"]').set_input_files(notes)
        expect(phone("#house .refusal")).to_contain_text("not a picture")
        phone('[value="de"]').click()
        expect(phone("#screens h2")).to_have_text("Bildschirme")
        assert phone.misfits() == []
    config = load_config(table.config_path)
    assert (config.lamps.brightness, config.lamps.effects) == (20, False)
    assert (config.screens.message, config.screens.logo[-4:]) == ("Welcome", ".jpg")


def test_a_new_event_puts_the_last_one_away(table, wheel, web, browser):
    wheel.spin(17)
    table.reach("result")
    with Phone(browser, web, "/run") as phone:
        phone('[name="screens.message"]').fill("For the last client")
        phone('[name="screens.message"]').press("Enter")
        expect(phone("#preview")).to_contain_text("For the last client")
        table.give("next")
        table.give("no-more-bets")
        phone.press("New event")
        phone.submit(name="Salón")
        expect(phone("dialog .refusal")).to_contain_text("coup")
        assert (len(table.coups()), table.status().table) == (1, "Table 1")

        table.give("void", reason="the night is over")
        phone.submit()
        expect(phone("#preview")).to_have_text("Salón")
        archive = phone.save("Download the archive")
        assert archive.suggested_filename.endswith("-table-1.zip")
        assert ZipFile(archive.path()).read("journal.sqlite")
        assert phone.misfits() == []
    assert (table.coups(), table.status().table) == ([], "Salón")


def test_the_clock_is_set_and_the_table_shut_down(table, machine, web, browser):
    with Phone(browser, web, "/run", timezone_id="Pacific/Chatham") as phone:
        expect(phone("#clock .warning")).to_contain_text("differ")
        phone.press("Set it from this phone")
        expect(phone("#clock .done")).to_contain_text("are set")
        assert "set-timezone Pacific/Chatham" in machine.calls("timedatectl")
        assert table.status().clock != "doubted"

        phone.press("Shut down")
        assert machine.calls("systemctl") == []
        phone.press("Shut down")
        expect(phone("#power .done")).to_contain_text("Unplug it")
        assert machine.calls("systemctl") == ["poweroff --no-block"]


@pytest.mark.parametrize(
    ("host", "hours", "clock"),
    [
        ("table.localhost", 1, "set"),
        ("table.localhost", -1, "doubted"),
        ("127.0.0.1", 1, "doubted"),
    ],
)
def test_a_phone_gives_a_doubted_clock_its_time_unasked(
    table, machine, browser, host, hours, clock
):
    """The table's own browser does not, nor one whose clock is behind the table's."""
    if table.status().clock != "doubted":
        pytest.skip("this machine's clock is vouched for")
    with table.config_path.open("a") as file:
        file.write('[web]\nhosts = ["table.localhost"]\n')
    with RunningWeb(table.config_path) as web:
        url = web.url.replace("127.0.0.1", host) + "/setup"
        with Screen(browser, url, PHONE, timezone_id="Pacific/Chatham") as phone:
            phone.page.clock.set_system_time(time.time() + 3600 * hours)
            Console.sign_in(phone, "manager")
            expect(phone(".screen h1")).to_have_text("What is played here?")
    assert table.status().clock == clock
    assert ("set-timezone Pacific/Chatham" in machine.calls("timedatectl")) == (clock == "set")


def test_an_installed_table_is_examined_by_its_helper_and_started(table, machine, web, browser):
    table.stop()
    with Phone(browser, web, "/mend") as phone:
        expect(phone("#doctor")).to_contain_text("The table is stopped.")
        phone.press("Start the table")
        until(lambda: machine.calls("systemctl") == ["restart tapis"])
        logo = b"\x89PNG\r\n\x1a\n".ljust(2 << 20)  # the largest must fit a request to the helper
        assert phone.page.request.put(f"{web.url}/api/logo", data=logo).ok
        assert phone.page.request.get(f"{web.url}/house/logo").body() == logo


def test_the_helper_keeps_a_pack_for_a_service_that_may_not_write(table, machine):
    pack = StoredPack(cards=dict.fromkeys(PACK, bytes(20_000)))  # larger than any real one
    ask(table.config_path, KeepPack(StoredPack(cards={"AS": b"ace"}), finished=False), "Ada")
    assert [path.name for path in table.state_dir.glob("pack*")] == ["pack-unfinished.json"]
    ask(table.config_path, KeepPack(pack, finished=True), "Ada")
    assert [*map(read_pack, table.state_dir.glob("pack*"))] == [pack]


def test_findings_lead_to_past_faults_and_to_the_sensors(table, web, browser):
    table.wheel.pull()
    until(lambda: "wheel-port" in table.faults())
    with Phone(browser, web, "/mend") as phone:
        expect(phone('.finding.fail[data-part="wheel"] .fix')).to_be_visible()
        assert phone.misfits() == []
        assert ZipFile(phone.save("Bundle").path()).read("doctor.json")

        phone('.views [href="#faults"]').click()
        phone(".fault summary").first.click()
        expect(phone(".fault").first).to_contain_text("serial adapter is unplugged")
        expect(phone(".fault .fix").first).to_have_text("Check the USB cable, then go to Set up.")
        expect(phone(".fault .fix a").first).to_have_attribute("href", "/setup#sensors")
        phone.page.go_back()

        phone('.views [href="#sensors"]').click()
        expect(phone("#sensor-wheel .pulse")).to_have_text("Quiet")
        table.wheel.plug()
        until(lambda: "wheel-port" not in table.faults())
        with Wheel(table.wheel) as wheel:
            expect(phone("#sensor-wheel .pulse")).to_have_text("Sending")
            wheel.spin(17)
            expect(phone("#sensor-wheel")).to_contain_text("The ball lies in 17")
        table.stop()
        expect(phone("#stopped")).to_be_visible()
        expect(phone("#sensor-wheel")).to_have_count(0)


def test_the_lamp_test_needs_a_closed_table_and_ends_with_the_page(table, web, browser, receiver):
    with Phone(browser, web, "/mend#lamps") as phone:
        phone.press("Close the table")
        phone('[data-lamp="17"]').click()
        until(lambda: lit(table, receiver) == {"17"})
        assert phone.misfits() == []
        phone.press("One by one")
        until(lambda: lit(table, receiver) == {"1"})
        phone.press("All on")
        until(lambda: len(lit(table, receiver)) > 50)
    until(lambda: not lit(table, receiver) & {*map(str, range(37))})


def test_the_consoles_history_opens_a_timeline(table, wheel, web, browser):
    wheel.spin(17)
    table.reach("result")
    assert table.give("correct", "5", coup=1, reason="misread", by="Ada").ok
    with Phone(browser, web, "/console") as phone:
        phone.open_coup(1)
        phone.page.get_by_role("link", name="Timeline").click()
        told = ["The ball is launched", "The ball lies in 17", "Recorded: Dix", "Ada · misread"]
        expect(phone("#story li")).to_contain_text(told)
        table.stop()
        phone("#recording button").click()
        expect(phone("#recording")).to_contain_text("17, Noir, Impair, Manque")
        assert phone.misfits() == []


@pytest.mark.parametrize(("page", "content"), [("/run", "#house"), ("/setup", ".screen")])
def test_a_broken_file_is_named_and_put_back(table, browser, page, content):
    table.stop()
    table.config_path.write_text(table.config_path.read_text().replace("wled_port", "wled_prot"))
    with RunningWeb(table.config_path) as web, Phone(browser, web, page) as phone:
        expect(phone("#mistake")).to_contain_text('Did you mean "wled_port"?')
        expect(phone(content)).to_have_count(0)
        phone.press("Go back to the settings last run")
        expect(phone("#stopped")).to_be_visible()
        expect(phone(content)).to_be_visible()
        table.start()
        expect(phone("#trouble")).to_be_empty()
        web.kill()
        expect(phone("#unreached")).to_be_visible()
