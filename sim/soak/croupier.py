"""What the croupier does in either game. She compares the console with the cloth."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from random import Random

from firmware_host.controller.status import Status
from firmware_host.coup.commands import COMMANDS, Reply, Subject
from firmware_host.rules.house import Device, Game
from sim.bench.bench import TO_NOTICE, Bench
from sim.soak.console import check_console
from sim.soak.faults import FaultInjector
from sim.soak.journal import JournalJudge
from sim.soak.lamps import LampJudge
from sim.soak.truth import Facts, Truth, Wrong, facts_of, told

FAULTY = 0.25
"""The share of coups into which faults are injected."""

SLIPPING = 0.15
"""Of the others, the share in which the croupier forgets or mistypes something."""

TAKE_BACK_SECONDS = 120.0

MOST_REMEDIES = 150
"""Commands for one coup. Putting every card of the longest coup right takes fewer."""

REACH_SECONDS = 0.3
"""From one button to the next. Two that come quicker are taken to be pressed together."""

_ATTENDING = ("confirm", "enter", "insert", "replace", "remove", "correct")
_CLEARING = ("next", "close", "game", "keep", "take-back", "practice")
_PRESSED_TWICE = ("next", "no-more-bets", "confirm")
_STALE = ("next", "no-more-bets", "confirm", "void", "take-back", "new-shoe", "discard")


class Croupier(ABC):
    device: Device
    lasting_faults: frozenset[str] = frozenset()
    """Those that may stand through a sound coup."""

    def __init__(
        self,
        bench: Bench,
        journal: JournalJudge,
        lamps: LampJudge,
        faults: FaultInjector,
        rng: Random,
    ) -> None:
        self.bench, self.journal, self.lamps = bench, journal, lamps
        self.faults, self.rng = faults, rng
        self._host = bench.rig.host
        self._first_coup = 1
        """The number that the coup on the cloth should get."""
        self._left_waiting = False
        self._old_screen: tuple[int, dict[Subject, str]] | None = None
        """A console that has stopped following the table: the coups that it knew, and subjects."""

    @abstractmethod
    def play(self, game: Game) -> Truth | None:
        """Play one coup, and return what happened if it should have a result."""

    @abstractmethod
    def play_unannounced(self, game: Game) -> Truth | None:
        """Play one coup at a table that is set for the other device. None if she cannot."""

    @abstractmethod
    def _remedy(self, status: Status, truth: Truth | None) -> bool:
        """Take one step towards a table that agrees with the cloth. False if none is needed."""

    def give(self, command: str, value: str | None = None, **details: object) -> Reply:
        """Now and then she gives it twice, which must do no more than giving it once."""
        about = COMMANDS[command].about
        if about == "nothing" or self.rng.random() > 0.03 or not self._is_still():
            return self._give_once(command, value, details)
        details = {**details, "subject": self.bench.status.subjects[about]}
        reply = self._give_once(command, value, details)
        if reply.ok:
            self.faults.count("given-twice")
            before = self._standing()
            may_press = command in _PRESSED_TWICE and self.bench.status.coup is None
            self._give_once(command, value, {} if may_press else details)
            if self._standing() != before and self._is_still():
                raise Wrong(f'"{command}" was given twice, and the second changed the table.')
        return reply

    def _standing(self) -> object:
        status = self.bench.status
        return status.last, status.phase, status.cards, self.lamps.showing

    def _is_still(self) -> bool:
        """Whether the table will stay as it is, until she does something."""
        timed = self.journal.phase == "result" and self.bench.config.table.result_seconds
        return self.is_quiet() and self._is_saved() and not timed

    def _give_once(self, command: str, value: str | None, details: dict[str, object]) -> Reply:
        """A command that the table takes must be in the journal, once, by the time it answers."""
        journal, result = self.journal, self.lamps.result
        journal.attended |= command in _ATTENDING
        journal.commands.clear()
        corrected = (details.get("coup") or journal.coups) if command == "correct" else None
        if command in _CLEARING or corrected == journal.coups:
            result.may_go_out()
        quiet = self.is_quiet()
        journal.may_revise = command in ("take-back", "correct") or (
            journal.may_revise and not quiet
        )
        if value is None and not details and self._is_still() and self._picks_key(command):
            reply = self._give_blind(command)
        else:
            if command in ("confirm", "discard"):
                result.vouched()
            reply = self.bench.give(command, value, **details)
        if reply.ok and corrected == journal.coups and self.lamps.showing:
            journal.restored = False  # to correct a result that is lit is to vouch for it
        saved = journal.commands.count(command)
        if (reply.ok and not saved) or (quiet and saved != reply.ok):
            answer = "taken" if reply.ok else "refused"
            raise Wrong(f'"{command}" was {answer}, and the journal has it {saved} times.')
        return reply

    def _give_blind(self, command: str) -> Reply:
        """A key or a button does what the console would, and blinks if that is nothing."""
        bench, lamps = self.bench, self.lamps
        bench.wait(REACH_SECONDS)
        status, pressed_at = bench.status, bench.now
        skips_next = command == "no-more-bets" and status.phase == "result"
        if skips_next:
            lamps.result.may_go_out()
        if command == "confirm":
            lamps.result.vouched()
        with lamps.keys_pressed():
            self._press(command)
        fits = command in status.commands or skips_next
        if command == "take-back":  # whose time may have run out since the console last changed
            fits = command in self.journal.commands
        if not fits:
            bench.wait(REACH_SECONDS)
            if lamps.fault_lit_at < pressed_at:
                raise Wrong(f'The key for "{command}" did nothing, and fault did not blink.')
        return Reply(fits, "")

    def _picks_key(self, command: str) -> bool:
        return command in self.bench.config.buttons and self.rng.random() < 0.25

    def _press(self, command: str) -> None:
        bounces = self.rng.choice((0, 1, 5))
        if bounces:
            self.faults.count("bouncing-button")
        self.bench.press(command, bounces=bounces)

    def _tap_old_screen(self) -> None:
        """A command from a console that still shows an earlier coup must be refused."""
        if self.rng.random() > 0.05 or not self._is_still():
            return
        coups, subjects = self._old_screen or (self.journal.coups, {})
        self._old_screen = self.journal.coups, self.bench.status.subjects
        if coups != self.journal.coups:
            self.faults.count("stale-command")
            command = self.rng.choice(_STALE)
            reply = self.bench.give(command, subject=subjects[COMMANDS[command].about])
            if reply.code != "stale":
                raise Wrong(f'"{command}" was meant for an earlier coup, and was not called stale.')

    def is_quiet(self) -> bool:
        """Whether all that was broken has been mended, and the table has had time to see so."""
        return self.bench.now >= self.faults.over_at + TO_NOTICE

    def is_idle(self) -> bool:
        """Whether the last coup was seen to its end."""
        return not self._left_waiting

    def check_vouched(self, event: str) -> None:
        """After this, a sensor that shows the last coup must have kept it lit."""
        self.look()

    def await_repairs(self) -> None:
        while not self.is_quiet():
            self.bench.rig.run(self.faults.over_at + TO_NOTICE)

    def finish_unaided(self, truth: Truth) -> None:
        """With nothing broken, a coup must be lit with no remedy. Holding is no way out."""
        self._tap_old_screen()
        status = self.look()
        if status and status.phase == "confirming" and facts_of(status.proposed) == truth.facts:
            if not self.bench.config.confirms(truth.game):
                raise Wrong("The table asked for a confirmation, though it is set not to.")
            self.give("confirm")
        if not truth.lit or self.journal.faults - self.lasting_faults:
            status = self.bench.status
            raise Wrong(
                f"Nothing was broken, yet the table did not simply light {told(truth.facts)}. "
                f"It is in {status.phase}, with the faults {sorted(self.journal.faults, key=str)}."
            )

    def _check_only_coup(self, truth: Truth) -> None:
        if truth.coup != self._first_coup or self.journal.coups != truth.coup:
            raise Wrong(f"Nothing was broken, yet {told(truth.facts)} left more than its own coup.")

    def _check_on_record(self, truth: Truth) -> None:
        if not (truth.coup or truth.set_aside):
            raise Wrong(f"The table heard {told(truth.facts)}, and that is on no record.")

    def _own_up(self, truth: Truth, enter_again: Callable[[Facts], None]) -> None:
        """She has lit a wrong result by hand, and sees so in time, or too late."""
        bench, journal, rng = self.bench, self.journal, self.rng
        self.faults.count("mistyped-result")
        ending = rng.choice(("mended", "mended", "left", "after-next", "too-late"))
        if bench.config.table.result_seconds or journal.phase != "result":
            ending = "corrected"
        elif ending == "after-next":
            self.give("next")
        else:
            bench.wait(TAKE_BACK_SECONDS + 1 if ending == "too-late" else rng.choice((1, 5, 100)))
        in_time = ending in ("mended", "left")
        if ending != "corrected" and self.give("take-back").ok != in_time:
            raise Wrong(f"A slip was {'not ' * in_time}taken back, though it was {ending}.")
        if in_time:
            self.lamps.result.expect_dark("the croupier had taken it back")
        if ending == "mended":
            enter_again(truth.facts)
            if not self.lamps.showing or journal.last_facts != truth.facts:
                raise Wrong(f"A slip was taken back, and {told(truth.facts)} was then not lit.")
        elif ending == "left":
            journal.may_void = truth.coup
            bench.wait(TAKE_BACK_SECONDS + 1)
            if journal.last_facts:
                raise Wrong("A result was taken back and left, and its coup was not made void.")
            journal.may_void = None
        self._correct(truth)

    def put_right(self, truth: Truth | None) -> None:
        """Apply remedies until the table agrees with the cloth, or cannot be worked."""
        for _ in range(MOST_REMEDIES):
            status = self.look()
            if status is None or not self._remedy(status, truth):
                return
        raise Wrong(f"{MOST_REMEDIES} remedies did not bring the table into line with the cloth.")

    def look(self) -> Status | None:
        """The console, once the disk has caught up. None if the power or the disk is out."""
        host = self._host
        if host.saving:
            self.bench.rig.run(self.bench.now + 60, lambda: not host.saving)
        if not self._is_saved():
            return None
        status = self.bench.status
        check_console(status, self.journal, self.lamps)
        return status

    def _is_saved(self) -> bool:
        """Whether the table is running, and the journal has all that it knows."""
        if not self.lamps.is_awake() or self._host.saving:
            return False
        return self.is_quiet() or not self.faults.disk_was_full()

    def _record_by_hand(self, status: Status, truth: Truth) -> None:
        """The table has no coup in flight, and has voided this one or never saw it."""
        last = status.last
        if last and last.status == "void" and last.coup >= self._first_coup:
            self.give("correct", told(truth.facts))
        elif status.shoe and status.shoe.strays:
            self.give("discard")
        elif status.phase == "result":
            self.give("next")
        elif status.phase == "betting":
            self.give("no-more-bets")
        else:
            self.give("enter", truth.facts[0])

    def _correct(self, truth: Truth | None) -> bool:
        """Put right a coup in which the table was misled, if this was one."""
        records = (record for record in self.journal.records if record.truth is truth)
        record = next(records, None) if truth else None
        if not (truth and record) or facts_of(record.coup) == truth.facts:
            return False
        self.give("correct", told(truth.facts), coup=truth.coup)
        return True

    def _begin(self) -> None:
        self._first_coup, self._left_waiting = self.journal.coups + 1, False
        # What she did for a coup that was left waiting may still be on its way to the disk.
        self.journal.attended &= not self._is_saved()

    def _void(self) -> None:
        """She gives the coup up, so from now on it must not be recorded."""
        for truth in self.journal.unrecorded:
            truth.set_aside = True
        self.journal.unrecorded.clear()
        self.bench.give("void")

    def _is_due(self, truth: Truth | None) -> bool:
        return any(truth is due for due in self.journal.unrecorded)
