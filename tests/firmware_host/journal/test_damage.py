"""Whatever befalls a file of the state folder, each coup that was lit is there, or is named."""

import faulthandler
import os
import pickle
import random
import re
import shutil
from contextlib import suppress

import pytest

from firmware_host.controller.capture import encode_line
from firmware_host.daemon.recorder import Recorder
from firmware_host.errors import Problem
from firmware_host.journal.reader import Reader
from firmware_host.journal.verify import survey
from firmware_host.journal.writer import Writer
from tests.support.commands import Books
from tests.support.core import Core

FILES = ["journal.sqlite", "journal.sqlite-wal", "journal.sqlite-shm", "witness", "recordings"]
ROUNDS = int(os.environ.get("DAMAGE_ROUNDS", "2"))


def flip(path, rng):
    size = path.stat().st_size
    at = rng.randrange(size)
    if rng.random() < 0.5:  # a page's header, where one bit does the most harm
        at = min(at // 4096 * 4096 + rng.randrange(40), size - 1)
    with path.open("r+b") as file:
        byte = os.pread(file.fileno(), 1, at)[0]
        os.pwrite(file.fileno(), bytes([byte ^ 1 << rng.randrange(8)]), at)


HARMS = {
    "flip": flip,
    "cut": lambda path, rng: os.truncate(path, rng.randrange(path.stat().st_size)),
    "empty": lambda path, _: os.truncate(path, 0),
    "move": lambda path, _: path.rename(path.with_name("aside")),
    "move and back": lambda path, _: path.rename(path.with_name("aside")),
    "delete": lambda path, _: path.unlink(),
}


class Recorded(Core):
    """It keeps recordings, and tells `tell` of each result as it is lit."""

    def __init__(self, folder, tell=lambda coup: None):
        self.recorder, self.tell = None, tell
        settings = {"state_dir": str(folder)}
        super().__init__(writer=Writer(folder, durable=False), folder=folder, table=settings)

    def handle(self, line):
        self.recorder = self.recorder or Recorder(self.config, self.controller)
        effects = super().handle(line)
        self.recorder.record(encode_line(line))
        if result := self.controller.view().result:
            self.tell(result)
        return effects

    def play(self, rng, coups):
        for _ in range(coups):
            self.spin(str(rng.choice([0, *range(37)])))
            if rng.random() < 0.3:
                self.writer.shorten_log()


def harm_file(folder, name, harm, rng):
    path = folder / name
    path = max(path.glob("*"), default=path) if name == "recordings" else path
    if path.is_file() and path.stat().st_size:
        HARMS[harm](path, rng)
    return path


def put_back(path, harm):
    if harm == "move and back" and path.with_name("aside").exists():
        path.with_name("aside").replace(path)


def a_night(folder, state, name, harm, rng):
    """Plays in a child, which damage may crash. Returns each coup that was lit, by its number."""
    told = folder.with_name("lit")
    if child := os.fork():
        os.waitpid(child, 0)
        if state != "running":
            put_back(harm_file(folder, name, harm, rng), harm)
        lit = {}
        with told.open("rb") as file, suppress(EOFError):
            while coup := pickle.load(file):
                lit[coup.coup] = coup
        return lit
    try:
        faulthandler.disable()  # a log's index that is cut under SQLite is a bus error
        with told.open("wb", buffering=0) as file:
            table = Recorded(folder, lambda coup: file.write(pickle.dumps(coup)))
            table.play(rng, rng.randint(3, 12))
            if state == "running":
                path = harm_file(folder, name, harm, rng)
                with suppress(Problem):
                    table.play(rng, 2)
                put_back(path, harm)
            table.recorder.close()
            if state == "stopped" or (state == "running" and rng.random() < 0.5):
                table.writer.close()
    finally:
        os._exit(0)


def named_in(text):
    spans = re.findall(r"[Cc]oups? (\d+)(?: to (\d+))?", text)
    return {n for first, last in spans for n in range(int(first), int(last or first) + 1)}


def check(folder, lit):
    """Returns what became of the table."""
    try:
        table = Recorded(folder)
    except Problem as refusal:
        table = str(refusal)
    if isinstance(table, str):
        assert "newer Tapis" in table or named_in(table) >= set(lit), table
        return "refused"
    try:
        lacks = "".join(f.detail for f in table.status.faults if f.code == "journal-behind")
        if lacks:
            assert (table.phase, table.lit - {"fault"} <= prison_lamps(table)) == ("closed", True)
            table.give("open")
        table.give("void") if table.controller.state.table.play else None
        table.give("next") if table.phase == "result" else None
        table.give("no-more-bets")
        table.give("enter", "7")
        assert table.status.last.coup > max(lit)
    finally:
        table.recorder.close()
        table.writer.close()
    with Reader(folder) as journal:
        held = {coup.coup: coup for coup in journal.coups()}
        said = " ".join([*journal.damage, *survey(journal).notes])
    for number, coup in lit.items():
        assert held[number] == coup if number in held else number in named_in(said), said
    return "gap" if lacks else "whole" if held.keys() >= lit.keys() else "damaged"


def prison_lamps(table):
    return {f"prison-{chance}" for chance in table.status.prison}


@pytest.mark.slow
@pytest.mark.parametrize("state", ["running", "stopped", "killed"])
@pytest.mark.parametrize("name", FILES)
def test_each_coup_that_was_lit_is_there_or_is_named(tmp_path, state, name):
    outcomes = set()
    for harm in HARMS:
        for seed in range(ROUNDS * (3 if harm in ("flip", "cut") else 1)):
            (folder := tmp_path / "state").mkdir()
            lit = a_night(folder, state, name, harm, random.Random(f"{state} {name} {harm} {seed}"))
            assert len(lit) >= 3
            print(harm, seed, end=": ")
            outcomes.add(outcome := check(folder, lit))
            print(outcome)
            shutil.rmtree(folder)
    if name in ("witness", "recordings"):
        assert outcomes == {"whole"}
    elif name == "journal.sqlite" or (name, state) == ("journal.sqlite-wal", "killed"):
        assert "gap" in outcomes


@pytest.fixture
def books(tmp_path):
    books = Books(tmp_path)
    table = books.play()
    table.spin(*(str(number % 36 + 1) for number in range(10, 40)))
    table.give("correct", "5", coup=3)
    books.writer.close()
    return books


def spoil(books, old, new):
    data = books.journal.read_bytes()
    assert data.count(old) == 1
    books.journal.write_bytes(data.replace(old, new))


def test_a_changed_coup_is_named_and_is_neither_shown_nor_paid(books):
    spoil(books, b'"number":"17"', b'"number":"16"')
    for words in (["history"], ["history", "--csv"], ["verify"], ["pay", "--coup", 7, "16=10"]):
        done = books.tapis(*words)
        assert (done.exit_code, "It held coup 7" in done.stderr) == (1, True), words
        assert "Dix-sept" not in done.stdout
    assert len(books.tapis("history").stdout.splitlines()) == 29
    assert books.tapis("pay", "--coup", 8, "16=10").exit_code == 0


def test_a_damaged_correction_does_not_bring_back_the_former_result(books):
    spoil(books, b"Coup 3. 5:", b"Coup 3. 4:")
    with Reader(books.state_dir) as journal:
        assert 3 not in [coup.coup for coup in journal.coups()]
        with pytest.raises(Problem, match="Coup 3 is damaged"):
            journal.coup(3)


def test_a_damaged_hash_costs_one_entry(books):
    with Reader(books.state_dir) as journal:
        digest = bytes.fromhex(journal.hash_of(20))
    spoil(books, digest, digest[::-1])
    with Reader(books.state_dir) as journal:
        assert [entry.entry for entry in journal.entries() if entry.kind == "damaged"] == [20]


@pytest.mark.parametrize("page", [2, 3, 4], ids=["the tree's root", "the index", "the checkpoint"])
def test_a_page_that_holds_no_entry_costs_none(books, page):
    before = books.json("history")
    with books.journal.open("r+b") as file:
        os.pwrite(file.fileno(), bytes(4096), (page - 1) * 4096)
    assert books.tapis("verify").exit_code == 1
    books.play().spin("9")
    books.writer.close()
    assert books.json("history")[:-1] == before
    assert books.json("verify")[0]["coups"] == 31
    assert len(list(books.state_dir.glob("journal.sqlite.damaged-*"))) == 1


def test_no_bit_of_the_index_hides_a_coup_or_a_correction(books):
    sound, rng = books.journal.read_bytes(), random.Random(26)
    with Reader(books.state_dir) as journal:
        coups = list(journal.coups())
    for at in (*range(2 * 4096, 2 * 4096 + 12), *range(3 * 4096 - 200, 3 * 4096, 3)):
        spoilt = bytearray(sound)
        spoilt[at] ^= 1 << rng.randrange(8)
        books.journal.write_bytes(spoilt)
        with Reader(books.state_dir) as forwards, Reader(books.state_dir) as backwards:
            assert list(forwards.coups()) == coups == list(backwards.coups_back())[::-1], at
