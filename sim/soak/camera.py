"""The croupiers of tables that a camera watches."""

from functools import partial
from typing import get_args

from firmware_host.rules.house import Game
from hardware.camera.protocol import SILENCE_SECONDS
from sim import rules
from sim.bench.wheels import Camera
from sim.camera_lines import CameraLines, CardCameraLines
from sim.shoe import PACK, CardCamera, Misread
from sim.soak.cards import CardCroupier
from sim.soak.croupier import FAULTY
from sim.soak.faults import Breakage
from sim.soak.manual import ManualRouletteCroupier
from sim.soak.roulette import SAME_BALL_SECONDS
from sim.soak.truth import Truth, Wrong, facts_of

READING_SECONDS = 2.6
_FAILINGS = ("misread", "unsure", "unsure", "covered", "knocked")


class CameraCroupier(ManualRouletteCroupier):
    """She types what she sees in the pocket."""

    _was_practice = False

    @property
    def _camera(self) -> CameraLines:
        wheel = self.bench.rig.wheel
        assert isinstance(wheel, Camera)
        return wheel.lines

    def play(self, game: Game) -> Truth | None:
        bench, rng = self.bench, self.rng
        self._begin()
        if self._was_practice != self.journal.practice:  # the last ball was the other series'
            self._was_practice = self.journal.practice
            bench.wait(SAME_BALL_SECONDS)
        faulty = rng.random() < FAULTY
        if self.journal.phase != "betting":
            self.give("next")
        spin, truth = self._throw(faulty, closes=False)
        failing = rng.choice(_FAILINGS) if truth and faulty and rng.random() < 0.6 else None
        if truth and failing:
            self._fail(failing, truth)
        self._close_bets()
        self.lamps.result.overtaken(spin.launch, "the croupier had closed the bets")
        bench.rig.run(spin.rest)
        self.lamps.expect("no-more-bets", "the croupier had closed the bets")

        with self.lamps.keys_pressed():
            if truth is None:
                self._void_lost_ball()
            elif faulty and not failing:
                self._play_blind(truth)
            elif failing or "camera-corrected" in self.journal.faults:
                self._overrule(truth)
            else:
                self._agree(truth)
        self._camera.trouble = None
        bench.wait(READING_SECONDS)
        self._check_mended()
        self._unchecked.clear()
        self.journal.unrecorded.clear()
        return truth

    def play_unannounced(self, game: Game) -> None:
        """With no launch to go by, she changes the game first."""

    def _fail(self, failing: str, truth: Truth) -> None:
        self.faults.count(f"camera-{failing}")
        if failing == "misread":
            pockets = rules.pockets(self.bench.config.roulette.pockets)
            taken = truth.facts, self.journal.last_facts
            wrong = self.rng.choice([pocket for pocket in pockets if (pocket,) not in taken])
            self._camera.instead = f"number {wrong}"
        elif failing == "unsure":
            self._camera.instead = "unsure hidden"
        else:
            self._camera.trouble = failing

    def _agree(self, truth: Truth) -> None:
        """One entry or one tap is enough, whichever of the two speaks first."""
        bench, rng, (number,) = self.bench, self.rng, truth.facts
        is_first = rng.random() < 0.4
        if not is_first:
            bench.wait(READING_SECONDS + rng.choice((0, 0, 40)))
            bench.type_keys("/" * (rng.random() < 0.3))
            if truth.coup or self.journal.faults or facts_of(bench.status.proposed) != truth.facts:
                raise Wrong(f"The camera read {number}, and that was not simply proposed.")
        self.journal.attended = True
        if is_first or rng.random() < 0.7:
            bench.type_keys(f"{number}=" * rng.choice((1, 1, 2)))
        else:
            self.give("confirm")
        bench.wait(READING_SECONDS)
        if not truth.lit:
            raise Wrong(f"The croupier and the camera agreed on {number}, and it was not lit.")
        self._check_only_coup(truth)

    def _overrule(self, truth: Truth) -> None:
        bench, (number,) = self.bench, truth.facts
        is_first = self.rng.random() < 0.4
        bench.wait(0 if is_first else READING_SECONDS)
        bench.type_keys(f"{number}=")
        bench.wait(READING_SECONDS)
        if truth.coup or not self.journal.faults:
            raise Wrong(f"The camera did not bear {number} out, and the table showed no fault.")
        self.journal.attended = True
        bench.type_keys(f"{number}=")
        if not truth.lit:
            raise Wrong(f"{number} was typed twice, and did not stand.")
        self._check_only_coup(truth)

    def _picks_key(self, command: str) -> bool:
        return command != "confirm" and super()._picks_key(command)


class CardCameraCroupier(CardCroupier):
    """No cable can spoil what the camera says, but it may take one card for another."""

    lasting_faults = frozenset({"camera-corrected"})
    _slips = (*get_args(Misread), "camera-misread", "camera-misread")

    @property
    def _camera(self) -> CardCameraLines:
        assert isinstance(self.bench.rig.reader, CardCamera)
        return self.bench.rig.reader.lines

    def _of_reader(self, seconds: float) -> dict[str, Breakage]:
        set_trouble = partial(setattr, self._camera, "trouble")
        covered = Breakage(partial(set_trouble, "covered"), partial(set_trouble, None))
        return self.faults.of_line("shoe", seconds, SILENCE_SECONDS) | {"camera-covered": covered}

    def _draw(self, card: str, slip: str | None, truth: Truth) -> None:
        self._camera.instead = misread = self.rng.choice(PACK) if slip == "camera-misread" else None
        super()._draw(card, slip, truth)
        if misread:
            truth.scans[-1].append((misread,))

    def _picks_key(self, command: str) -> bool:
        return command != "confirm" and super()._picks_key(command)
