"""The console while the daemon or the web process is stopped, frozen or restarted."""

import signal
import time

import pytest
from playwright.sync_api import expect

from firmware_host.client.control import COMMAND_SECONDS
from tests.support.daemon import until


def press_before_it_notices(console, command, mishap):
    """The request is held back until the mishap, however slow this machine is."""
    held = []
    console.page.route("**/api/commands", lambda route: held.append(route), times=1)
    console.tap(command)
    expect(console("#progress")).to_contain_text("Sending")
    until(lambda: console.page.wait_for_timeout(5) or held)
    mishap()
    held[0].continue_()


def test_a_press_is_carried_out_now_or_visibly_not_at_all(table, web, wheel, console):
    console.sign_in("manager").reach("betting")
    outcome = console("#failed")

    for process in table.process, web.process:
        press_before_it_notices(
            console, "no-more-bets", lambda stopped=process: stopped.send_signal(signal.SIGSTOP)
        )
        expect(console("#lost")).to_be_visible()
        time.sleep(COMMAND_SECONDS)
        process.send_signal(signal.SIGCONT)
        expect(outcome).to_contain_text("No more bets")
        console.reach("betting")
        assert table.status().phase == "betting"
        console.press("Understood")
        expect(outcome).to_be_empty()

    press_before_it_notices(console, "no-more-bets", table.kill)
    expect(console("#lost")).to_be_visible()
    expect(outcome).to_contain_text("Not carried out: the table was out of reach.")
    table.start()
    console.reach("betting")
    console.tap("close")
    console.submit()
    console.reach("closed")
    expect(outcome).to_be_visible()

    console.sign_out()
    console.sign_in("manager").reach("closed")
    expect(outcome).to_be_empty()


def test_a_dialog_and_its_session_outlive_the_web_process(table, web, wheel, console):
    wheel.launch()
    console.sign_in("croupier").tap("void")
    console.fill_in(reason="Half typed")
    until(lambda: (table.state_dir / "sessions.json").exists())
    web.kill()
    expect(console("dialog .lost")).to_be_in_viewport()
    expect(console("dialog footer .primary")).to_be_disabled()
    web.start()
    console.submit()
    console.reach("betting")
    assert [(coup.reason, coup.by) for coup in table.coups()] == [("Half typed", "croupier")]

    [cookie] = console.context.cookies()
    table.stop()
    kept = [path.read_bytes() for path in table.state_dir.rglob("*") if path.is_file()]
    assert not any(cookie["value"].encode() in content for content in kept)


def test_signing_out_works_in_an_outage(table, web, console):
    console.sign_in("manager").reach("betting")
    [cookie] = console.context.cookies()
    web.kill()
    table.kill()
    console.sign_out()
    expect(console("#sign-in")).to_be_visible()
    with console.page.expect_response(lambda response: response.request.method == "DELETE"):
        web.start()
    table.start()
    until(lambda: (table.state_dir / "sessions.json").read_text() == "{}")
    console.page.reload()
    expect(console("#sign-in")).to_be_visible()
    with web.client(cookies={cookie["name"]: cookie["value"]}) as client:
        assert client.get("/api/session").json()["name"] is None


@pytest.mark.parametrize("settings", ["relight = false\n"], ids=["dark"])
def test_a_result_from_before_a_restart_is_labelled_and_lit_on_confirm(table, console):
    table.give("no-more-bets")
    table.give("enter", "17")
    console.sign_in("croupier").reach("result")
    table.kill()
    expect(console("#live")).to_be_hidden()
    table.start()
    expect(console(".announcement h2")).to_have_text("The last result before the restart, not lit")
    assert "17" not in table.status().lit
    console.press("Confirm, and light it")
    expect(console(".announcement h2")).to_have_count(0)
    assert "17" in table.status().lit
