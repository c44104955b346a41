"""A model card table whose cards are read by a camera. It has buttons and a console."""

from dataclasses import dataclass

from firmware_host.coup.commands import Command
from hardware.readings import Drawn
from tests.explorer.cards import DEALS, CardTable
from tests.explorer.model import Move, require
from tests.support.core import configure


def have_their_pictures(cards, seen):
    """In this model, a picture is named after the card that it really shows."""
    return len(cards) == len(seen) and all(
        card in (None, one.picture) for card, one in zip(cards, seen, strict=True)
    )


@dataclass
class CardCameraTable(CardTable):
    config = configure("trente-et-quarante", shoe={"driver": "camera"})
    commands = ("next", "void")
    reader, reader_fault = "camera", "card-camera-covered"
    may_double = False

    def disk_may_fail(self, state):
        return False

    def all_moves(self, state):
        yield from super().all_moves(state)
        yield Move("press confirm", CardCameraTable.press_confirm, "button")
        yield Move("confirm on the console", CardCameraTable.confirm, "confirm")
        if state.table.play and None in state.table.play.cards:
            yield Move("enter the unread card from its picture", CardCameraTable.enter)

    def reading(self, card):
        return Drawn(card, picture=card or DEALS[self.deal][self.drawn - 1][0])

    def press_confirm(self, rig):
        """Beside a result it only lights that again. It can never vouch for a card."""
        self.press(rig, "confirm")
        before, after = rig.before.table, rig.table
        if before.play and any(one.read for one in before.seen):
            require(after.play == before.play, "Rule 3: a button has vouched for the camera.")

    def confirm(self, rig):
        self.press(rig, "confirm", on_console=True)

    def enter(self, rig):
        table = rig.table
        position = table.play.cards.index(None)
        card = table.seen[position].picture
        rig.give(Command(command="replace", value=card, position=position + 1))
        self.heard, self.replaced = [card], [None]
        self.was_warned = True

    def judge_coups(self, move, rig, decided):
        for coup in rig.closed:
            cards = (*coup.noir, *coup.rouge, *coup.unplaced)
            require(have_their_pictures(cards, coup.seen), "A coup has the wrong pictures.")
        table = rig.table
        cards = table.play.cards if table.play else table.strays
        require(have_their_pictures(cards, table.seen), "The cloth has the wrong pictures.")
        return super().judge_coups(move, rig, decided)

    def judge_refusal(self, move, rig):
        """The console says why, and needs no blink."""
        if move.key != "confirm":
            super().judge_refusal(move, rig)
