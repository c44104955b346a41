"""A coup of the card games: its guards and actions, and at the foot, its sequence."""

from firmware_host.coup.commands import Command, Refused
from firmware_host.coup.common import (
    TABLE_COMMANDS,
    begin_coup,
    close_bets,
    decide,
    hold,
    hold_error,
    hold_restart,
    is_restored,
    no_strays,
    put_out,
    relight,
    time_result,
    void,
    void_by_hand,
    was_unseen,
)
from firmware_host.coup.faults import Fault
from firmware_host.coup.record import CARDS_PASS
from firmware_host.coup.sequence import ANY, BETWEEN, STAY, sequence
from firmware_host.coup.step import Step
from firmware_host.coup.table import Shoe, Table
from firmware_host.games.cards import lay
from firmware_host.games.notation import parse_card
from firmware_host.games.rules import CardRules
from firmware_host.plurals import counted
from hardware.readings import Drawn
from hardware.shoe.cards import Card

CARD_SECONDS = 20.0
MOST_BURNT = 52
# No coup takes more than 62 cards, even all aces. This bounds what a runaway scanner can pile up.
MOST_CARDS = 100


def _rules(step: Step) -> CardRules:
    assert step.rules.cards
    return step.rules.cards


def burning(step: Step) -> bool:
    return step.table.shoe.to_burn > 0


def same_tag(step: Step) -> bool:
    return step.event_as(Drawn).tag in step.table.tags


def has_strays(step: Step) -> bool:
    return bool(step.table.strays)


def has_room(step: Step) -> bool:
    return len(step.table.play.cards if step.table.play else step.table.strays) < MOST_CARDS


def no_cards(step: Step) -> bool:
    return not step.play.cards


def may_be_stray(step: Step) -> bool:
    return step.table.edition > 1 and len(step.play.cards) == 1 and not step.play.kept


def all_read(step: Step) -> bool:
    return None not in step.play.cards


def in_doubt(step: Step) -> bool:
    return doubt(step.table) is not None


def rows_complete(step: Step) -> bool:
    return lay(step.play.cards).complete


def needs_confirming(step: Step) -> bool:
    return rows_complete(step) and step.play.confirm


def rows_short(step: Step) -> bool:
    return not rows_complete(step)


def shoe_is_empty(step: Step) -> bool:
    return step.table.cards_left(_rules(step).packs) == 0


def doubt(table: Table) -> Fault | None:
    """What is wrong with the cards of the coup in flight, if anything."""
    play = table.play
    if not play or not play.rules.cards:
        return None
    packs = play.rules.cards.packs
    rows = lay(play.cards)
    placed = rows.noir + rows.rouge
    if rows.rest and not rows.complete:
        return Fault("unread-card", f"card {len(placed) + 1} could not be read")
    for card in placed:
        copies = table.shoe.copies.get(card, 0) + placed.count(card)
        if copies > packs and card not in play.vouched:
            seen = f"{card} has come {copies} times from {counted(packs, 'pack')}"
            return Fault("too-many-copies", seen)
    return None


def _card(step: Step) -> Card | None:
    if isinstance(step.event, Command):
        return parse_card(step.value("a card"))
    return step.event_as(Drawn).card


def _note_tag(step: Step) -> None:
    if isinstance(step.event, Drawn) and step.event.tag:
        tags = [*step.table.tags.items(), (step.event.tag, step.event.card)]
        step.change(tags=dict(tags[-MOST_CARDS - MOST_BURNT :]))


def _index(step: Step, *, room: int = 0) -> int:
    position, last = step.command.position, len(step.play.cards) + room
    if position is None or not 1 <= position <= last:
        raise Refused(f"Give the card's position, from 1 to {last} in the order drawn.")
    return position - 1


def _splice(step: Step, start: int, end: int, *new: Card | None) -> None:
    cards = step.play.cards
    step.change_play(cards=(*cards[:start], *new, *cards[end:]))


def add_card(step: Step) -> None:
    begin_coup(step)
    step.change_play(cards=(*step.play.cards, _card(step)))
    _note_tag(step)


def deal_card(step: Step) -> None:
    add_card(step)
    await_card(step)


def enter_card(step: Step) -> None:
    """The card takes the place of the first unread one, or else comes next."""
    begin_coup(step)
    cards = step.play.cards
    index = cards.index(None) if None in cards else len(cards)
    _splice(step, index, index + 1, _card(step))
    step.change_play(manual=True)
    await_card(step)


def amend_cards(step: Step) -> None:
    name = step.command.command
    index = _index(step, room=1 if name == "insert" else 0)
    new = () if name == "remove" else (_card(step),)
    before = step.play.cards
    _splice(step, index, index if name == "insert" else index + 1, *new)
    if name == "remove" and (gone := before[index]) not in step.play.cards:
        step.change(tags={tag: card for tag, card in step.table.tags.items() if card != gone})
    # A mend may take several steps, and the rows may look complete between two of them.
    step.change_play(manual=True, confirm=True)
    await_card(step)


def vouch(step: Step) -> None:
    step.change_play(vouched=tuple(dict.fromkeys(filter(None, step.play.cards))))
    await_card(step)


def await_card(step: Step) -> None:
    step.change_play(hold=None)
    if "shoe" not in step.house.manual:  # the wait is for a card that a reader has missed
        step.change(deadline=step.now + CARD_SECONDS)


def stop_timer(step: Step) -> None:
    step.change(deadline=None)


def drop_coup(step: Step) -> None:
    step.change(play=None, deadline=None)


def discard_card(step: Step) -> None:
    # Whatever made this coup need confirming, such as a lost card, holds for the real one too.
    doubted = step.play.confirm and not step.house.confirms[step.table.game]
    step.change(shoe=step.table.shoe.without(step.play.cards), confirm_next=doubted)
    drop_coup(step)


def hold_doubt(step: Step) -> None:
    fault = doubt(step.table)
    assert fault
    hold(step, fault.code, fault.detail)


def hold_stalled(step: Step) -> None:
    hold(step, "no-card", f"no card came for {CARD_SECONDS:g} s")


def hold_shoe_lost(step: Step) -> None:
    hold(step, "shoe-lost", f"the shoe was lost after card {len(step.play.cards)}")


def cards_pass(step: Step) -> None:
    void(step, CARDS_PASS, call=CARDS_PASS)


def pass_and_load(step: Step) -> None:
    cards_pass(step)
    load_shoe(step)


def load_shoe(step: Step) -> None:
    table = step.table
    number = table.shoe_number + bool(table.shoe.gone)  # an unused shoe keeps its number
    step.change(shoe=Shoe(to_burn=_rules(step).burn), shoe_number=number, strays=(), tags={})


def count_card(step: Step) -> None:
    step.change(shoe=step.table.shoe.without((_card(step),)))
    step.unseen_card = "A card is drawn at the closed table"


def burn_card(step: Step) -> None:
    count_card(step)
    _note_tag(step)
    _set_burn(step, step.table.shoe.to_burn - 1)
    step.unseen_card = "A card is burnt"


def order_burn(step: Step) -> None:
    count = "1" if step.command.value is None else str(step.command.value)
    if count not in map(str, range(MOST_BURNT + 1)):
        raise Refused(f'"{count}" is no count of cards. Give 1 to {MOST_BURNT}, or 0 to burn none.')
    _set_burn(step, int(count))


def _set_burn(step: Step, count: int) -> None:
    shoe = step.table.shoe
    step.change(shoe=Shoe(gone=shoe.gone, copies=shoe.copies, to_burn=count))


def add_stray(step: Step) -> None:
    step.change(strays=(*step.table.strays, _card(step)), deadline=None)
    _note_tag(step)


def keep_strays(step: Step) -> None:
    begin_coup(step)
    step.change_play(cards=step.table.strays, kept=True)
    step.change(strays=())
    await_card(step)


def confirm_next(step: Step) -> None:
    step.change(confirm_next=True)


NO_CARD_YET = "betting no-more-bets"
IN_PLAY = "dealing confirming held"

# fmt: off
SEQUENCE = sequence(
    # on               from                  to              if                do
    ("no-more-bets",   NO_CARD_YET,          "no-more-bets", None,             close_bets),
    ("void",           "no-more-bets",       "betting",      was_unseen,       void_by_hand),
    ("next void",      "no-more-bets",       "betting",      None,             None),
    ("drawn",          ANY,                  STAY,           same_tag,         None),
    ("drawn enter",    BETWEEN,              STAY,           burning,          burn_card),
    ("drawn",          "closed",             STAY,           None,             count_card),
    ("drawn",          NO_CARD_YET,          "dealing",      None,             deal_card),
    ("drawn",          "dealing",            STAY,           None,             deal_card),
    ("drawn",          "confirming held",    STAY,           has_room,         add_card),
    ("drawn",          "result",             STAY,           has_room,         add_stray),
    ("enter",          NO_CARD_YET,          "dealing",      None,             enter_card),
    ("enter",          "dealing held",       "dealing",      rows_short,       enter_card),
    ("insert",         IN_PLAY,              "dealing",      has_room,         amend_cards),
    ("replace remove", IN_PLAY,              "dealing",      None,             amend_cards),
    ("then",           "dealing",            "no-more-bets", no_cards,         drop_coup),
    ("then",           "dealing",            "held",         in_doubt,         hold_doubt),
    ("then",           "dealing",            "confirming",   needs_confirming, stop_timer),
    ("then",           "dealing",            "result",       rows_complete,    decide),
    ("then",           "dealing",            "betting",      shoe_is_empty,    cards_pass),
    ("timeout",        "dealing",            "held",         None,             hold_stalled),
    ("sensor-lost",    "dealing",            "held",         None,             hold_shoe_lost),
    ("confirm",        "confirming held",    "result",       rows_complete,    decide),
    ("confirm",        "held",               "dealing",      all_read,         vouch),
    ("void",           IN_PLAY,              "betting",      None,             void_by_hand),
    ("lit",            "result",             STAY,           None,             time_result),
    ("next timeout",   "result",             "betting",      no_strays,        put_out),
    ("keep",           "result",             "dealing",      has_strays,       keep_strays),
    ("discard",        "result",             STAY,           has_strays,       put_out),
    ("discard",        "dealing held",       "betting",      may_be_stray,     discard_card),
    ("new-shoe",       "dealing held",       "betting",      rows_short,       pass_and_load),
    ("new-shoe",       BETWEEN,              STAY,           None,             load_shoe),
    ("burn",           BETWEEN,              STAY,           None,             order_burn),
    ("confirm",        "result",             STAY,           is_restored,      relight),
    ("restart",        "dealing confirming", "held",         None,             hold_restart),
    ("error",          IN_PLAY,              "held",         None,             hold_error),
    ("error",          BETWEEN,              STAY,           None,             confirm_next),
) + TABLE_COMMANDS
# fmt: on
