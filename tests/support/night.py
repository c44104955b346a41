"""Tables that are played by the wall clock, and a night at three of them."""

from datetime import datetime
from unittest.mock import patch

from firmware_host.journal.writer import Writer
from tests.support.commands import Books
from tests.support.core import SHOE, WHEEL
from tests.support.wire import NOIR_WINS, REFAIT


class Timed(Books):
    """A table whose journal begins at `begun`. Times are local, unless they have an offset."""

    def __init__(self, folder, begun, *, name="Table 1", day_starts=None, game="roulette", **more):
        settings = {"name": name, **({"day_starts": day_starts} if day_starts else {})}
        lines = "".join(f"{key} = '{value}'\n" for key, value in settings.items())
        super().__init__(folder, '[limits]\ncurrency = "EUR"\n', lines)
        sections = {"wheel": WHEEL, "shoe": SHOE, "limits": {"currency": "EUR"}}
        with patch("tests.support.core.NOON", datetime.fromisoformat(begun).timestamp() - 10):
            self.table = self.play(game, table=settings, **sections | more)

    @classmethod
    def after_one_coup(cls, folder, begun, bank, **more):
        books = cls(folder, begun, **more)
        books.table.give("open", bank)
        books.enter("1")
        return books

    def at(self, when):
        table = self.table
        table.wall = datetime.fromisoformat(when).timestamp() - table.t
        table.set_clock()
        return table

    def enter(self, *numbers):
        for number in numbers:
            self.table.give("no-more-bets")
            self.table.give("enter", number)
            self.table.give("next")

    def deal(self, *coups):
        for cards in coups:
            self.table.deal(cards)
            self.table.give("confirm")
            self.table.give("next")

    def sheet(self, *arguments):
        [sheet] = self.json("report", *arguments)
        return sheet

    def wins(self):
        return [day["win"] for day in self.sheet("--since", "2026-01-01")["days"]]

    def back_up(self, name):
        file = self.config_path.with_name(name)
        assert self.tapis("backup", file).exit_code == 0
        return file

    def restore(self, *arguments):
        """Stop, restore and start again. Returns what was printed."""
        table = self.table
        self.writer.close()
        with patch("time.time", return_value=table.wall + table.t):
            result = self.tapis("restore", "--replace", *arguments)
        assert result.exit_code == 0, result.output
        self.start()
        return result.stdout

    def start(self):
        self.writer = self.table.writer = Writer(self.state_dir, durable=False)
        self.table.start()


def three_tables(folder):
    """From 20:00 on 24 October 2026, in Paris. At 03:00 the clocks go back to 02:00."""
    one = Timed(folder / "one", "2026-10-24 19:50", name="Roulette 1")
    one.at("2026-10-24 20:00").give("open", "50000", by="Claire")
    one.table.give("croupier", "Anna")
    one.table.spin("17", "5", "32")
    one.at("2026-10-24 23:30").give("bank", "10000", kind="fill", by="Claire", reason="slip 1042")
    one.at("2026-10-25 00:30").give("close")
    one.at("2026-10-25 01:00").give("open")
    one.table.give("croupier", "Bruno")
    one.at("2026-10-25 02:30+02:00").spin("8")
    one.at("2026-10-25 02:10+01:00").spin("21")
    one.table.launch()
    one.table.give("void", reason="the ball left the wheel")
    one.at("2026-10-25 04:00").give("close", "6200", by="Bruno")
    why = "a zero was left out"
    one.at("2026-10-25 04:05").give("bank", "62000", kind="closing", by="Claire", reason=why)
    one.at("2026-10-25 09:00").give("bank", "19500,50", kind="drop", by="Claire")

    two = Timed(folder / "two", "2026-10-24 20:50", name="Roulette 2")
    two.table.give("practice", "on")
    two.enter("0", "1")
    two.table.give("practice", "off")
    two.at("2026-10-24 21:00").give("open", "80000,50", by="Claire")
    two.table.give("croupier", "Chloé")
    two.table.spin("0", "12", "7")
    two.at("2026-10-25 00:10").give("correct", "26", coup=1, by="Claire", reason="misread")
    two.at("2026-10-25 02:45+01:00").give("bank", "5000", kind="credit", by="Claire")
    two.at("2026-10-25 03:00").give("close", "61000", by="Chloé")
    two.table.give("bank", "9000", kind="drop", by="Claire")

    three = Timed(folder / "three", "2026-10-24 21:50", name="Cards", game="trente-et-quarante")
    three.at("2026-10-24 22:00").give("open", "30000", by="Claire")
    three.deal(NOIR_WINS, REFAIT)
    before = three.back_up("before.zip")
    three.at("2026-10-24 23:00")
    three.deal(NOIR_WINS, NOIR_WINS)
    three.at("2026-10-25 00:20")
    three.restore(before, "--last-coup", 4, "--by", "Claire", "--reason", "the card died")
    [restore] = three.sheet()["restores"]
    three.table.give("vouch", restore["entry"], by="Claire")
    three.table.give("new-shoe")
    three.deal(NOIR_WINS)
    three.at("2026-10-25 05:00").give("close", "33250", by="Claire")
    return one, two, three
