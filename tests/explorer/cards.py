"""A model card table, with a scanner and buttons and no screen."""

from collections import Counter
from dataclasses import dataclass

from hardware.readings import Drawn, FaultCleared, FaultRaised
from tests.explorer.model import Model, Move, require
from tests.support.core import configure

DEALS = (
    (["KS"], ["QS", "JS", "9S", "KH", "QH", "9H"], ["3H"]),
    (["KC"], ["QC", "JC", "9C", "KD", "QD", "9D"], ["3D"]),
)
"""They differ only in their suits. Each comes as its first card, its middle and its last."""


def on_cloth(table):
    return Counter((*(table.play.cards if table.play else ()), *table.strays))


@dataclass
class CardTable(Model):
    config = configure("trente-et-quarante")
    keys_on = "buttons"
    commands = ("no-more-bets", "next", "confirm", "void", "new-shoe")
    reader, reader_fault = "scanner", "shoe-port"
    may_double = True

    deal: int = 0
    drawn: int = 0
    """How many parts of that deal are on the cloth."""

    reader_works: bool = True
    has_slipped: bool = False
    """Something has gone wrong since the table last had no cards. One such thing is enough."""

    was_warned: bool = False
    """The croupier has pressed a button with `fault` lit, and gone on with the same cards."""

    dealt_over: bool = False

    def in_key(self, name, value, now):
        return None if name == "deal" else super().in_key(name, value, now)

    def canonical(self, key):
        return key.translate(bytes.maketrans(b"SHCD", b"CDSH")) if self.deal else key

    def all_moves(self, state):
        yield from super().all_moves(state)
        # She deals one more coup over cards that the table still holds, and no third.
        if self.drawn < 3 or (self.waited and not self.dealt_over):
            yield Move("deal on" if self.drawn < 3 else "deal the next coup", CardTable.draw)
            if self.reader_works and not self.has_slipped and self.drawn != 1:
                if self.may_double:
                    yield Move("deal a card, which is read twice", CardTable.double, is_mishap=True)
                yield Move("deal a card, which is not read", CardTable.smudge, is_mishap=True)
        if not self.reader_works:
            yield Move(f"the {self.reader} is back", CardTable.revive)
        elif not self.has_slipped:
            yield Move(f"the {self.reader} fails", CardTable.die, is_mishap=True)

    def disk_may_fail(self, state):
        return not self.has_slipped and state.table.phase == "confirming"

    def play(self, move, rig):
        self.heard, self.replaced = [], []
        return super().play(move, rig)

    def draw(self, rig, scan=lambda cards: cards):
        if self.drawn == 3:
            self.deal, self.drawn = 1 - self.deal, 0
            self.dealt_over = bool(on_cloth(rig.table))
        cards = DEALS[self.deal][self.drawn]
        self.drawn += 1
        self.waited = self.waited and self.drawn < 3
        if self.reader_works:
            self.heard = scan(cards)
            rig.hear("shoe", *map(self.reading, self.heard))
            self.moved_on()
            require("bets-open" not in rig.state.lit, "The bets are open as the cards come.")

    def reading(self, card):
        return Drawn(card)

    def double(self, rig):
        self.draw(rig, lambda cards: cards * 2)
        self.has_slipped = True

    def smudge(self, rig):
        self.draw(rig, lambda cards: [None])
        self.has_slipped = True

    def die(self, rig):
        rig.hear("shoe", FaultRaised(self.reader_fault, "it is gone"))
        self.reader_works, self.has_slipped = False, True
        self.moved_on()

    def revive(self, rig):
        rig.hear("shoe", FaultCleared(self.reader_fault))
        self.reader_works = True

    def cut_power(self, rig):
        super().cut_power(rig)
        if not self.reader_works:
            self.die(rig)

    def press(self, rig, command, on_console=False):
        vouched_at, before = self.vouched_at, rig.before.table
        super().press(rig, command, on_console)
        if before.strays and rig.table.phase == "result":
            if rig.table.strays and command != "confirm":
                self.vouched_at = vouched_at  # it was refused
            elif command == "void" and before.unlit == "moved-on":
                self.vouched_at = rig.now
        if command == "confirm" and rig.table.play and "fault" in rig.before.lit:
            self.was_warned = True

    def judge_coups(self, move, rig, decided):
        before, after = rig.before.table, rig.table
        recorded = Counter(
            card for coup in rig.closed for card in (*coup.noir, *coup.rouge, *coup.unplaced)
        )
        lost = on_cloth(before) + Counter(self.heard) - on_cloth(after) - recorded
        lost -= Counter(self.replaced)
        is_discarded = move.key in ("void", "new-shoe") and lost == Counter(before.strays)
        is_unsaved = self.restarted and rig.before.saves.saving
        require(not lost or is_discarded or is_unsaved, f"Rule 2: {[*lost]} are on no record.")
        if move.key == "new-shoe":
            require(not rig.closed, "Rule 3: one tap has voided a deal.")
        dealt = [card for part in DEALS[self.deal][: self.drawn] for card in part]
        is_true = any([*coup.noir, *coup.rouge] == dealt for coup in decided)
        if decided:
            require(move.key == "confirm", "Rule 3: cards are lit unconfirmed.")
            in_doubt = self.was_warned or "fault" in rig.before.lit
            require(is_true or in_doubt, "Rule 3: a button confirms the wrong rows unwarned.")
        if not on_cloth(after):
            self.was_warned = self.dealt_over = False
            self.has_slipped = not self.reader_works
        return is_true
