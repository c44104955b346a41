"""A bundle is sent away, so it must not tell what is left in the shoe in play."""

import json
import re
import zipfile

import pytest

from firmware_host.journal.format import FILE_NAME, LOG_NAME
from tests.support import wire
from tests.support.commands import run_tapis
from tests.support.daemon import SHOE, RunningTable, until

OLD, LIVE = (
    ["KS", "QH", "TD", "AC", "9H", "9C", "8D", "7S"],
    ["KH", "QD", "TC", "8C", "9S", "9D", "8H", "6S"],
)


def deal(table, cards):
    table.shoe.send("".join(map(wire.scan, cards)))
    table.reach("confirming")
    assert table.give("confirm").ok
    assert table.give("next").ok


def bundle(table, name):
    done = run_tapis("bundle", table.folder / name, "-c", table.config_path)
    assert done.exit_code == 0, done.output
    with zipfile.ZipFile(table.folder / name) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    del files["configuration.json"]
    return done.stderr, "".join(files.values())


def shown(cards, text):
    """By name, or by the code that was scanned."""
    scanned = "".join(re.findall(r'"from":"shoe".*"bytes":"(.*)"', text))
    return [
        card
        for card in cards
        if re.search(rf"\b{card}\b", text) or wire.scan(card).strip() in scanned
    ]


@pytest.fixture
def table(tmp_path):
    with RunningTable(tmp_path, "trente-et-quarante", SHOE) as table:
        deal(table, OLD)
        assert table.give("new-shoe").ok
        deal(table, LIVE)
        table.stop()
        table.start()  # so that a recording's header holds the shoe
        table.shoe.send(wire.scan("2D") + wire.scan("3D"))
        until(lambda: (cards := table.status().cards) and len(cards.noir) == 2)
        yield table


def test_the_shoe_is_bundled_only_once_it_has_been_changed(table):
    said, text = bundle(table, "during.zip")
    assert (shown(OLD, text), shown([*LIVE, "2D", "3D"], text)) == (OLD, [])
    assert '"new-shoe"' in said
    replayed = run_tapis("replay", table.folder / "during.zip", "--json")
    assert (replayed.exit_code, json.loads(replayed.stdout)) == (0, table.history()[0])
    log = run_tapis("log", "--from", table.folder / "during.zip").stdout
    assert (log.count("Card ??"), log.count("confirm,") + log.count("confirm\n")) == (10, 2)
    assert f"Coup 2. {table.history()[1]['call']}" in log

    assert table.give("void").ok
    assert table.give("new-shoe").ok
    said, text = bundle(table, "after.zip")
    assert (shown(LIVE, text), "Left out" in said) == (LIVE, False)


def test_no_card_that_a_person_typed_is_bundled(table):
    assert table.give("replace", "4h", position=1, reason="it was 4H").ok
    assert table.give("void", reason="4H was torn").ok
    assert table.give("correct", " ".join([*LIVE[:-1], "5S"]), coup=2, reason="5S").ok
    _, text = bundle(table, "bundle.zip")
    assert shown([*LIVE, "2D", "3D", "4H", "5S"], text) == []
    assert not re.search(r"\b4h\b", text)
    assert "Coup 3. " in text


def test_it_is_withheld_though_the_journal_is_ruined(table):
    table.stop()
    (table.state_dir / LOG_NAME).unlink(missing_ok=True)
    (table.state_dir / FILE_NAME).write_bytes(b"ruined" * 1000)
    _, text = bundle(table, "bundle.zip")
    assert (shown(OLD, text), shown([*LIVE, "2D", "3D"], text)) == (OLD, [])


def test_the_doctors_report_names_a_fault_and_not_its_card(tmp_path):
    with RunningTable(tmp_path, "trente-et-quarante", f"{SHOE}[cards]\npacks = 1\n") as table:
        table.shoe.send("".join(map(wire.scan, ["2D", "3D", "2D"])))
        until(table.faults)
        assert "2D" in table.tapis("doctor", "--json").stdout
        _, text = bundle(table, "bundle.zip")
        assert f"{table.faults()[0]}: withheld" in text
        assert shown(["2D", "3D"], text) == []


def test_other_users_cannot_read_the_recordings(tmp_path):
    (recordings := tmp_path / "state/recordings").mkdir(parents=True)
    recordings.chmod(0o755)
    with RunningTable(tmp_path, "trente-et-quarante", SHOE) as table:
        table.stop()
    assert recordings.stat().st_mode & 0o777 == 0o750
