"""The croupier at the wheel."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property, partial
from math import inf

from firmware_host.controller.status import Status
from firmware_host.rules.house import Game
from sim import rules
from sim.bench import parts
from sim.bench.bench import TO_NOTICE
from sim.soak.croupier import FAULTY, SLIPPING, Croupier
from sim.soak.faults import BOOTS
from sim.soak.truth import MOMENT, Facts, Truth, Wrong, facts_of, told
from sim.soak.wheels import PROFILES, OutsideProfile, WheelProfile
from sim.wheel import Pace, Spin

MOST_COUPS = 3
"""Extra for one ball. A sensor that is cut off in mid-spin may take its return for a new launch."""

LATE_SECONDS = 3.0
"""Bets that close so much too late call for a hold."""

SAME_BALL_SECONDS = 15.0
"""The soak's spins are brisk, but no real wheel gives two results in so short a time."""


class RouletteCroupier(Croupier):
    device = "wheel"
    _calm = True
    """Nothing was broken in the spin before."""
    _closed_by_hand = False
    _spin: Spin | None = None

    @cached_property
    def _wheel(self) -> WheelProfile:
        assert self.bench.config.wheel
        profile = PROFILES.get(self.bench.config.wheel.driver, OutsideProfile)
        wheel = profile(self.bench, self.journal, self.faults, self.rng)
        self.lamps.result.wheel_may_vouch = wheel.may_vouch
        return wheel

    @cached_property
    def _unchecked(self) -> list[tuple[Spin, Truth]]:
        """The balls since she last saw a coup to its end."""
        return []

    @cached_property
    def _unread(self) -> Counter[str]:
        """For each kind of spin, how many in a row have needed a remedy with nothing broken."""
        return Counter()

    def play(self, game: Game) -> Truth | None:
        bench, rng = self.bench, self.rng
        faulty = rng.random() < FAULTY
        after_whole_coup = self.is_idle()
        self._begin()
        spin, truth = self._throw(faulty, closes=rng.random() < 0.1)
        if faulty:
            self._break_things(spin, truth if after_whole_coup else None)
        calm = self._watch_spin(spin, truth, faulty=faulty, may_hurry=after_whole_coup)
        manner = self._manner(faulty=faulty)
        if manner == "careless":
            self._left_waiting = True  # the next ball is thrown, whatever the table is waiting for
            return truth
        if manner == "hasty":
            self.put_right(truth)
            self.lamps.result.may_go_out(self.faults.over_at + TO_NOTICE - bench.now)
        if truth and calm and self._wheel.is_sound() and self._must_be_read(truth):
            self.finish_unaided(truth)
            if after_whole_coup:
                self._check_only_coup(truth)
        else:
            self.await_repairs()
            if truth and after_whole_coup and manner == "careful":
                self._check_not_lost(spin, truth)
            self.put_right(truth)
            self._check_mended()
        self._check_none_dropped()
        self.journal.unrecorded.clear()
        if rng.random() < 0.3:
            self.give("next")
        return truth

    def _watch_spin(
        self, spin: Spin, truth: Truth | None, *, faulty: bool, may_hurry: bool = True
    ) -> bool:
        """Wait for its end, and say whether nothing was broken in it or in the spin before."""
        bench = self.bench
        calm, self._calm = self._calm and not faulty, not faulty and self.is_quiet()
        if calm:
            self._watch_bets(spin)
        # A plain wheel's rotor need not be left to run down, once the ball has been read.
        cut_short = calm and may_hurry and self._wheel.may_be_cut_short()
        bench.rig.run(spin.end, partial(self._is_read, truth) if cut_short else None)
        if truth:
            truth.doubt = truth.doubt or self._wheel.doubt(spin) or self._slept_through(spin)
            self._check_doubt(truth)
        if faulty:
            bench.wait(TO_NOTICE)
            if self._wheel.called_off(spin) and self.journal.phase != "betting":
                raise Wrong("The wheel called the spin off, and the bets did not open again.")
        self._check_count()
        return calm

    def _manner(self, *, faulty: bool) -> str:
        rng = self.rng
        if faulty:
            return rng.choice(("careless", "hasty", "careful", "careful"))
        if self.journal.phase == "confirming" and rng.random() < SLIPPING / 2:
            self.faults.count("forgot-confirm")
            self.bench.wait(rng.choice((0, 0, 70)))
            return "careless"
        return "careful"

    def play_unannounced(self, game: Game) -> Truth | None:
        if self._wheel.most_unread != 0:
            return None
        self._begin()
        spin, truth = self._throw(faulty=False, closes=False)
        assert truth
        self.bench.rig.run(spin.end)
        self.give("game", game, settled=True)
        self.give("confirm")
        self._check_only_coup(truth)
        return truth

    def _throw(self, faulty: bool, *, closes: bool) -> tuple[Spin, Truth | None]:
        bench, rng = self.bench, self.rng
        # Zeros and repeats come far oftener than by chance, since they have rules of their own.
        last = self.journal.last_facts
        pockets = rules.pockets(bench.config.roulette.pockets)
        pocket = rng.choice(pockets) if rng.random() < 0.85 else "0"
        if last and last[0] in pockets and rng.random() < 0.1:
            pocket = last[0]
        # Were two balls that await the journal alike, nobody could say which had been recorded.
        while any(due.facts == (pocket,) for due in self.journal.unrecorded):
            pocket = rng.choice(pockets)
        if last == (pocket,):
            bench.wait(SAME_BALL_SECONDS)
        mishaps = parts.mishaps(bench.config)
        unlucky = mishaps and faulty and rng.random() < self._wheel.mishap_share
        mishap = rng.choice(mishaps) if unlucky else None
        if mishap:
            self.faults.count(mishap)

        self._wheel.prepare(faulty=faulty)
        # Brisk, but with time for two or more lines in each state.
        line = self._wheel.notice or 0.5
        bench.wait(line * rng.uniform(1, 3))
        self._closed_by_hand = closes and self.is_quiet() and self.give("no-more-bets").ok
        pace = Pace(*(line * rng.uniform(least, least + 2) for least in (3, 3, 2.2)))
        spin = self._spin = bench.rig.throw(pocket, mishap, pace)
        self.lamps.result.may_go_out(MOMENT)
        self._await_sign(spin)
        truth = Truth("roulette", (spin.pocket,), spin.rest) if spin.pocket else None
        if truth:
            truth.scans = [[(number,) for number in (pocket, *self._wheel.may_misread(pocket))]]
            self.journal.unrecorded.append(truth)
            self._unchecked.append((spin, truth))
        return spin, truth

    def _await_sign(self, spin: Spin) -> None:
        """Tell the judge as soon as the wheel is sure to have shown the table this ball."""
        if spin is not self._spin:
            return
        if self._wheel.has_shown(spin):
            self.lamps.result.overtaken(spin.launch, "the wheel had shown the next ball")
        elif self.bench.now < max(spin.end, self.faults.over_at) + 2 * TO_NOTICE:
            self.bench.later(0.6, partial(self._await_sign, spin))

    def _break_things(self, spin: Spin, truth: Truth | None) -> None:
        rng, faults, wheel = self.rng, self.faults, self._wheel

        def on_begin(name: str) -> None:
            in_flight = self.journal.phase == "spinning" and self._is_saved()
            if truth and name in BOOTS and in_flight and not wheel.finds_ball_again:
                truth.doubt = "the table restarted during the spin"

        for _ in range(rng.choice((0, 1, 1, 2))):
            span, seconds = spin.end - self.bench.now, faults.seconds()
            delay = rng.uniform(0, span)
            if rng.random() < 0.2:  # from the launch, and often so that the whole spin is missed
                delay, seconds = 0, seconds + rng.choice((0, span))
            choices = faults.of_line("wheel", seconds, wheel.silence) | wheel.own_faults()
            faults.plan(faults.of_table(seconds) | choices, delay, seconds, on_begin)
        wheel.spoil(spin)

    def _slept_through(self, spin: Spin) -> str | None:
        if self._closed_by_hand or self.bench.config.roulette.close_bets == "launch":
            return None
        outages, slowing = self.faults.between(spin.launch, spin.end), spin.slowing or inf
        if [outage.name for outage in outages] != ["hang"]:
            return None
        late = outages[0].start < slowing and slowing + LATE_SECONDS < outages[0].end
        return "the table stood still, with the bets open, as the ball slowed" if late else None

    def _watch_bets(self, spin: Spin) -> None:
        """With nothing broken, the bets are open until the ball slows, and from then on closed."""
        rig, lamps, notice = self.bench.rig, self.lamps, self._wheel.notice
        if notice is None or spin.slowing is None:
            return
        early = self._closed_by_hand or self.bench.config.roulette.close_bets == "launch"
        rig.run(spin.launch + 2 * notice)
        lamps.expect("no-more-bets" if early else "bets-open", "a ball had just been launched")
        if not early:
            rig.run(spin.slowing + notice)
        lamps.close_bets("the ball was too far gone for bets")
        rig.run(spin.rest)
        lamps.bets_closed = None

    def _is_read(self, truth: Truth | None) -> bool:
        return self.journal.phase == "confirming" or bool(truth and truth.coup)

    def _must_be_read(self, truth: Truth) -> bool:
        most, kind = self._wheel.most_unread, self._wheel.kind_of_spin
        if most and not (truth.lit or self.journal.phase == "confirming"):
            self._unread[kind] += 1
            return self._unread[kind] > most
        self._unread[kind] = 0
        return most == 0

    def _check_doubt(self, truth: Truth) -> None:
        if truth.doubt and truth.coup and not self.journal.attended:
            raise Wrong(f"Coup {truth.coup} was decided unaided, though {truth.doubt}.")

    def _check_count(self) -> None:
        if self.journal.coups - self._first_coup > MOST_COUPS + len(self._unchecked):
            raise Wrong("The journal has gained many more coups than there were balls.")

    def _check_none_dropped(self) -> None:
        for spin, truth in self._unchecked:
            if self._wheel.was_heard(spin):
                self._check_on_record(truth)
        self._unchecked.clear()

    def _check_not_lost(self, spin: Spin, truth: Truth) -> None:
        if truth.coup is None and self._wheel.was_heard(spin):
            status = self.look()
            # With its launch hidden, it may be taken to dispute a number that was entered by hand.
            disputes = "result-disputed" in self.journal.faults
            if status and facts_of(status.proposed) != truth.facts and not disputes:
                raise Wrong(
                    f"The wheel gave {told(truth.facts)}, and the table made nothing of it."
                )

    def check_vouched(self, event: str) -> None:
        status, last = self.look(), self.journal.last
        unaided = self._calm and last and last.coup.source == "sensor"
        if (
            status
            and unaided
            and self._wheel.shows_last_number
            and (status.dark or status.restored)
        ):
            raise Wrong(f"The wheel showed the same spin, and it was not lit once {event}.")

    def _check_mended(self) -> None:
        if standing := self.journal.faults - self._wheel.lasting_faults():
            raise Wrong(f"All was mended, yet the table still had the faults {standing}.")

    def _remedy(self, status: Status, truth: Truth | None) -> bool:
        due = truth if self._is_due(truth) else None
        proposed = facts_of(status.proposed)
        if status.phase == "confirming":
            unrecorded = self.journal.unrecorded
            doubts = [ball.doubt for ball in unrecorded if ball.could_pass_for(proposed or ("",))]
            if doubt := doubts[0] if doubts else "it was not due":
                raise Wrong(f"The table had no doubt of {told(proposed)}, though {doubt}.")
        if status.coup is None:
            if due:
                self._record_by_hand(status, due)
            return due is not None or self._correct(truth)
        if due is None or (status.phase == "held" and self.rng.random() < 0.15):
            self._void()
        elif proposed == due.facts:
            self.give("confirm")
        elif status.phase == "spinning":
            self.give("no-more-bets")
        elif proposed is None and self._is_still() and self.rng.random() < SLIPPING:
            self._mistype(due, self._enter)
        else:
            self._enter(due.facts)
        return True

    def _enter(self, facts: Facts) -> None:
        self.give("enter", facts[0])

    def _mistype(self, truth: Truth, enter: Callable[[Facts], None]) -> None:
        """She gives a number that no ball has lately had, and often zero."""
        journal, pockets = self.journal, rules.pockets(self.bench.config.roulette.pockets)
        taken = journal.last_facts, journal.unswept, *(ball.facts for ball in journal.unrecorded)
        others = [(pocket,) for pocket in (*pockets, *"0" * 10) if (pocket,) not in taken]
        truth.mistyped = self.rng.choice(others)
        enter(truth.mistyped)
        self._own_up(truth, enter)
