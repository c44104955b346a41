"""The croupier at the shoe."""

from collections import Counter
from functools import cached_property, partial
from math import inf
from operator import eq
from typing import cast, get_args

from firmware_host.controller.status import Status
from firmware_host.rules.house import Game
from sim import rules
from sim.line import Damage
from sim.shoe import PACK, Framing, Misread, Scanner, reader_for
from sim.soak.croupier import FAULTY, MOST_REMEDIES, SLIPPING, Croupier
from sim.soak.faults import BOOTS, DELAYS, LOSSES, Breakage
from sim.soak.truth import MOMENT, Facts, Truth, Wrong, told

_MISREADS, _DAMAGE = get_args(Misread), get_args(Damage)

AMPLE = 40
"""So many cards are enough for any coup that a shuffle will bring."""


class CardCroupier(Croupier):
    device = "shoe"
    _slips: tuple[str, ...] = _MISREADS + _DAMAGE
    """What may befall one card on its way to the table."""
    _overdrawn: str | None = None
    _shuffle_due = True
    """The table may have counted a card that never left the shoe, and would hold for it later."""
    _counted = False
    """Nothing was broken in the coup before, so the table must know how many cards are left."""
    _broken = 0
    """How many outages the last faulty coup had."""
    _untold = 0
    """For how many more coups she will not remember that New shoe was never given."""

    @cached_property
    def _drawn(self) -> Counter[str]:
        """Since the shuffle."""
        return Counter()

    def play(self, game: Game) -> Truth | None:
        rng, journal = self.rng, self.journal
        if self._left_waiting or self._untold or self._forgets():
            return self._play_unprepared(game)
        kept = self._prepare()
        self._begin()
        faulty = rng.random() < FAULTY
        extra = self._one_copy_too_many(kept) if not faulty and rng.random() < 0.03 else []
        cards = self.bench.rig.shoe.draw_coup(*kept, *extra)
        truth = Truth(game, tuple(cards), inf, [[(card,)] for card in kept])
        truth.doubt = f"the shoe held no more of {extra[-1]}" if extra else None
        whole = rules.is_complete(cards)
        journal.unrecorded = [truth]

        slips = self._break_things(cards, truth) if faulty else {}
        if kept:
            slips.pop(0, None)  # it was scanned in the coup before
        self._deal(truth, cards, slips, is_sound=not faulty)

        self._counted = not (faulty or extra)
        self.await_repairs()
        if self._counted and not whole:
            self._check_cards_pass()
        elif self._counted and self._forgets_confirm():
            return truth
        elif self._counted:
            self.finish_unaided(truth)
            self._check_only_coup(truth)
        else:
            if [*slips.values()] == ["unread"] and whole and not (self._broken or self._overdrawn):
                self._check_count(cards)
            self._check_unheld(truth, overdrawn_only=not (slips or self._broken))
            self.put_right(truth if whole else None)
        if not whole and truth.coup:  # a double scan made two rows of too few cards
            journal.may_void = truth.coup
            self.give("correct", "void", coup=truth.coup)
        journal.unrecorded.clear()
        return truth if whole else None

    def _deal(
        self, truth: Truth, cards: list[str], slips: dict[int, str], *, is_sound: bool
    ) -> None:
        """Draw those of the cards that are not yet on the cloth."""
        bench, lamps, began = self.bench, self.lamps, self.bench.now
        assert bench.rig.reader
        last, seconds = len(truth.facts) - 1, bench.rig.reader.card_seconds
        lamps.cards_look_doubled = not is_sound or any(map(eq, cards, cards[1:]))
        lamps.result.may_go_out()
        for position, card in enumerate(cards[len(truth.scans) :], len(truth.scans)):
            if position == last:
                lamps.bets_closed = None
                truth.known_at = bench.now if rules.is_complete(truth.facts) else inf
            if not is_sound:  # the rows may be complete already, and then this is a stray
                lamps.result.may_go_out(seconds)
            self._draw(card, slips.get(position), truth)
            if position not in slips and self.faults.was_clear(bench.now - seconds - 2, bench.now):
                lamps.result.overtaken(began - MOMENT, "a card of the next coup had been read")
            if is_sound and position < last:
                lamps.close_bets("cards were being dealt")

    # What she forgets

    def _can_deal_on(self) -> bool:
        return len(self.bench.rig.shoe) >= AMPLE and not self._shuffle_due

    def _forgets(self) -> bool:
        """Whether she deals over the last result, or from a shoe that she has just shuffled."""
        shoe = self.bench.rig.shoe
        if not self._counted or self._shuffle_due or self.journal.faults:
            return False
        if len(shoe) < AMPLE and self.rng.random() < SLIPPING:
            self.faults.count("forgot-new-shoe")
            shoe.shuffle()
            self._untold = self.rng.randint(3, 10)
            return True
        if self.lamps.showing and self._can_deal_on() and self.rng.random() < SLIPPING / 3:
            self.faults.count("forgot-next")
            return True
        return False

    def _forgets_confirm(self) -> bool:
        waits = self.journal.phase == "confirming" and self._can_deal_on()
        self._left_waiting = waits and self.rng.random() < SLIPPING / 3
        if self._left_waiting:
            self.faults.count("forgot-confirm")
        return self._left_waiting

    def play_unannounced(self, game: Game) -> Truth | None:
        return self._play_unprepared(game) if self._can_deal_on() else None

    def _play_unprepared(self, game: Game) -> Truth:
        """The table may ask her to look, but must keep each coup, and void none but one left."""
        bench, journal, left = self.bench, self.journal, self.journal.unrecorded[:]
        if self._untold and journal.phase == "result":
            self.give("next")
        self._begin()
        self._first_coup += len(left)
        cards = bench.rig.shoe.draw_coup()
        truth = Truth(game, tuple(cards), inf)
        journal.unrecorded.append(truth)
        # After a shuffle, an RFID card may pass for one that is being swept away.
        self.lamps.may_blink(len(cards) * 2 * bool(self._untold))
        self._deal(truth, cards, {}, is_sound=not (self._untold or left))
        if "wrong-game" in journal.faults:
            self.give("game", game, settled=True)
        self._answer(truth)
        self._check_only_coup(truth)
        for unconfirmed in left:
            self._check_on_record(unconfirmed)
        if self._untold:
            self._untold = self._untold - 1 if len(bench.rig.shoe) >= AMPLE else 0
            self._shuffle_due, self._counted = True, False
        return truth

    def _answer(self, truth: Truth) -> None:
        for _ in range(MOST_REMEDIES):
            status = self.look()
            assert status
            if truth.coup:
                return
            if "played-card" in self.journal.faults:
                self.give("new-shoe")
            elif status.cards is None:
                self._record_by_hand(status, truth)
            elif self._untold or _rows_of(status) == list(truth.facts):
                self._amend(_rows_of(status), truth)
            else:
                raise Wrong(
                    f"The table heard {told(truth.facts)}, and had {told(_rows_of(status))}."
                )
        raise Wrong(f"{MOST_REMEDIES} answers did not make the table take {told(truth.facts)}.")

    # An ordinary coup, and what breaks in it

    def _prepare(self) -> list[str]:
        """Clear the last coup away, and return the card that is kept from it, if any."""
        bench, status = self.bench, self.look()
        assert status
        assert status.shoe
        left, strays = status.shoe.left, status.shoe.strays
        if self._counted and left != len(bench.rig.shoe):
            raise Wrong(f"The table had {left} cards left, and the shoe {len(bench.rig.shoe)}.")
        codes = [fault.code for fault in status.faults if fault.code not in self.lasting_faults]
        if codes != ["stray-card"] * bool(strays):
            raise Wrong(f"All was mended, with {len(strays)} stray cards. The faults were {codes}.")
        shuffle = self._shuffle_due or not left or left != len(bench.rig.shoe)
        overdrawn, self._overdrawn = self._overdrawn, None
        if strays:
            if overdrawn and strays == (overdrawn,) and not shuffle and self.rng.random() < 0.5:
                self.give("keep")
                return [overdrawn]
            self.give("discard")
            shuffle |= strays != (overdrawn,)
        if status.phase == "result":
            self.give("next")
        if shuffle:
            self._shuffle()
        if isinstance(bench.rig.reader, Scanner) and self.rng.random() < 0.05:
            self.faults.count("new-framing")
            unterminated = getattr(bench.config.shoe, "unterminated", False)
            framings = [each for each in get_args(Framing) if each != "none" or unterminated]
            bench.frame_scans(self.rng.choice(framings))
        if self.rng.random() < 0.3:
            self.give("no-more-bets")
        return []

    def _shuffle(self) -> None:
        self._shuffle_due = False
        self._drawn.clear()
        self.give("new-shoe")
        for _ in range(self.bench.config.cards.burn):
            self._show(self.bench.rig.shoe.draw())

    def _one_copy_too_many(self, kept: list[str]) -> list[str]:
        """A coup's first cards, the last of which the shoe has run out of."""
        shoe, packs = self.bench.rig.shoe, self.bench.config.cards.packs
        spent = [card for card, copies in self._drawn.items() if copies == packs]
        if kept or not spent or len(shoe) < 30:
            return []
        self.faults.count("extra-copy")
        self._shuffle_due = True
        return [*(shoe.draw() for _ in range(self.rng.randint(1, 5))), self.rng.choice(spent)]

    def _break_things(self, cards: list[str], truth: Truth) -> dict[int, str]:
        """Plan the faults, and return those that befall a card, by its position."""
        bench, rng, faults, shoe = self.bench, self.rng, self.faults, self.bench.rig.shoe
        assert bench.rig.reader
        self._broken = rng.choice((0, 0, 1, 1, 2))
        for _ in range(self._broken):
            seconds = faults.seconds()
            choices = faults.of_table(seconds) | self._of_reader(seconds)
            delay = rng.uniform(0, len(cards) * bench.rig.reader.card_seconds)
            faults.plan(choices, delay, seconds, partial(self._on_fault, truth))
        if shoe and rng.random() < 0.15:
            faults.count("overdraw")
            self._overdrawn = shoe.draw()
            cards.append(self._overdrawn)
        count = rng.choice((0, 0, 1) if self._broken else (1, 1, 2))
        return {rng.randrange(len(cards)): rng.choice(self._slips) for _ in range(count)}

    def _of_reader(self, seconds: float) -> dict[str, Breakage]:
        return self.faults.of_line("shoe", seconds, None)

    def _on_fault(self, truth: Truth, name: str) -> None:
        if name not in (*BOOTS, "unplugged"):
            return
        if self.journal.phase == "dealing" and self._is_saved():
            truth.doubt = f'the deal was cut by the fault "{name}"'
            return
        # Cards that were still on their way to the table, or to its disk, are lost with no sign.
        # So is the latest, if the table was waiting for the end of its code.
        on_their_way = not self._is_saved() or self.faults.stands(*DELAYS)
        for scans in truth.scans if on_their_way else truth.scans[-1:]:
            scans.append(())

    def _draw(self, card: str, slip: str | None, truth: Truth) -> None:
        """Show a card to the reader, and note all that a sound table may take it for."""
        faults, line, start = self.faults, self.bench.rig.lines.get("shoe"), self.bench.now
        scans: list[Facts] = [(card,)]
        burst = self._in_burst(truth)
        if slip == "missed" or card in burst or faults.stands(*LOSSES):
            scans.append(())
        if slip == "double":
            scans.append((card, card))
        if slip:
            faults.count(slip)
        if line and slip in _DAMAGE:
            self.bench.damage("shoe", cast(Damage, slip))
            line.on_damage = lambda message: scans.extend(self._taken_for(message, burst))
        truth.scans.append(scans)
        self._show(card, cast(Misread, slip) if slip in _MISREADS else None)
        # A backlog that begins between the repeats of one scan parts them, as two cards would be.
        if slip == "repeated" and faults.between(start, self.bench.now, DELAYS):
            scans.append((card, card))

    def _in_burst(self, truth: Truth) -> set[str]:
        """The cards that reach the table at once with the next, which may pass for their repeat."""
        assert self.bench.rig.reader
        now, pace = self.bench.now, self.bench.rig.reader.card_seconds
        backlogs = self.faults.between(now - pace, now, DELAYS)
        # Backlogs that overlap end in one burst.
        since = min((each.start for each in backlogs), default=now)
        since = min((each.start for each in self.faults.between(since, now, DELAYS)), default=now)
        burst = truth.scans[-1 - int((now - since) / pace) :] if backlogs else []
        return {card for scans in burst for scan in scans for card in scan}

    def _taken_for(self, message: bytes, burst: set[str]) -> list[Facts]:
        """What a spoilt message says, if it bears no sign of it: nothing, or some other card."""
        assert self.bench.config.shoe
        reader, real = reader_for(self.bench.config.shoe), self.bench.rig.reader
        if isinstance(reader, Scanner) and isinstance(real, Scanner):
            reader.framing = real.framing
        message = message.upper()
        scans: list[Facts] = [] if message else [()]
        for card in PACK:
            reader.show(card, 0)
            clean = reader.read(1e6).upper()
            if clean == message:
                scans.append((card,))
            elif card in burst and clean.startswith(message):
                scans.append(())
        return scans

    def _check_cards_pass(self) -> None:
        """The count never overrules the cloth, so it is her New shoe that ends the coup."""
        self._shuffle()
        last = self.journal.last
        if not last or (last.coup.coup, last.coup.call) != (self._first_coup, rules.CARDS_PASS):
            raise Wrong("The shoe ran out in mid-coup, and the table did not say so.")

    def _check_count(self, drawn: list[str]) -> None:
        """A card that is not read is still one card."""
        status = self.look()
        assert status
        rows = status.cards
        if not rows or len((*rows.noir, *rows.rouge, *rows.rest)) != len(drawn):
            raise Wrong(f"One of {len(drawn)} cards was unread, and the table had {rows}.")

    def _check_unheld(self, truth: Truth, *, overdrawn_only: bool) -> None:
        """Cards that the table does not hold for must be those drawn, or have left no sign."""
        status = self.look()
        assert status
        if overdrawn_only and self._overdrawn:
            self.lamps.expect("fault", "a card was drawn after both rows were complete")
        if status.cards is None or status.phase == "held" or truth.coup:
            return
        dealing = status.phase == "dealing"
        cards = (*status.cards.noir, *status.cards.rouge, *(status.cards.rest if dealing else ()))
        if truth.doubt or not truth.could_pass_for(cards, whole=dealing):
            why = truth.doubt or f"the cards drawn were {told(truth.facts)}"
            raise Wrong(f"The table had no doubt of {told(cards)}, though {why}.")

    def _show(self, card: str, misread: Misread | None = None) -> None:
        rig = self.bench.rig
        assert rig.reader
        self._drawn[card] += 1
        rig.reader.show(card, rig.now, misread)
        rig.run(rig.now + rig.reader.card_seconds)

    def _remedy(self, status: Status, truth: Truth | None) -> bool:
        due = truth if self._is_due(truth) else None
        if status.cards and due is None:
            self._void()
        elif status.cards and due:
            if status.phase == "held" and self.rng.random() < 0.05:
                self._void()
            elif "played-card" in self.journal.faults:
                self.give("confirm")  # the shoe was not shuffled, so go on without that card
            else:
                self._amend(_rows_of(status), due)
        elif due:
            self._shuffle_due = True
            self._record_by_hand(status, due)
        elif self._correct(truth):
            self._shuffle_due = True
        else:
            return False
        return True

    def _void(self) -> None:
        self._shuffle_due = True
        super()._void()

    def _amend(self, console: list[str | None], truth: Truth) -> None:
        """Put the first difference between the console and the cloth right, or else confirm."""
        cloth = list(truth.facts)
        at = next((n for n, card in enumerate(cloth) if console[n : n + 1] != [card]), len(cloth))
        if at == len(cloth) and len(console) > at + 2:  # so many would pass for the next deal
            self.give("remove", position=at + 1)
        elif at == len(cloth):
            self.give("confirm")
        elif console[at:] == [] or (console[at] is None and console[at + 1 :] == cloth[at + 1 :]):
            self.give("enter", cloth[at])
        elif console[at + 1 : at + 2] == [cloth[at]]:
            self.give("remove", position=at + 1)
        elif cloth[at + 1 : at + 2] == [console[at]]:
            self.give("insert", cloth[at], position=at + 1)
        else:
            self.give("replace", cloth[at], position=at + 1)


def _rows_of(status: Status) -> list[str | None]:
    assert status.cards
    return [*status.cards.noir, *status.cards.rouge, *status.cards.rest]
