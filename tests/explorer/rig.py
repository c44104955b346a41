"""The real controller, which can be put in any state and asked what a move does from there."""

from msgspec.structs import replace

from firmware_host.controller.blink import Blink
from firmware_host.controller.core import Controller
from firmware_host.controller.effects import Save, Show
from firmware_host.controller.inputs import CommandInput, Disk, Start, Tick
from firmware_host.coup.result import TOGETHER_SECONDS
from firmware_host.coup.table import Shoe
from firmware_host.rules.lamps import STATUS_LAMPS


def squares(lit):
    return {lamp for lamp in lit if lamp not in STATUS_LAMPS and not lamp.startswith("prison-")}


class Rig:
    """A failing disk hangs. After `load`, it gathers the coups that are closed and the frames."""

    def __init__(self, config):
        self._config, self._controller = config, Controller(config, now=1000.0)
        self.load(self._controller.state, disk_works=True)
        self._take(self._controller.handle(Start(self.now)))

    def load(self, state, *, disk_works):
        self._controller.restore(state, {})
        self.before, self.disk_works = state, disk_works
        self.closed, self.frames = [], []
        self._last_entry = state.saves.last_entry

    @property
    def state(self):
        return self._controller.state

    @property
    def table(self):
        return self.state.table

    @property
    def now(self):
        return self.state.now

    @property
    def blinked(self):
        return self.state.blink.left > 0

    def faults(self):
        return self._controller.view().faults()

    def hear(self, device, *readings):
        self._take(self._controller.hear(device, list(readings), self.now))

    def give(self, command):
        self._take(self._controller.handle(CommandInput.of(command, self.now)))

    def wait(self, seconds):
        end = self.now + seconds
        while (due := self._controller.next_deadline()) < end:
            self._take(self._controller.handle(Tick(due)))
        self._take(self._controller.handle(Tick(end)))

    def mend_disk(self):
        self.disk_works = True
        if self.state.saves.saving:
            self._take(self._controller.handle(Disk(self.now)))

    def cut_power(self):
        fresh = Controller(self._config, self.state.saves.saved, self.now).state
        self._controller.restore(fresh, {})
        self.disk_works, self._last_entry = True, fresh.saves.last_entry
        self._take(self._controller.handle(Start(self.now)))

    def settled_state(self):
        """With the blink over, the shoe full, no score, and the next key apart from the last."""
        state = self.state
        now, table = state.now, state.table
        if table.decided_at == now:
            now += 2 * TOGETHER_SECONDS
        if table.shoe.gone:
            table = replace(table, shoe=Shoe())
        if table.scores:
            table = replace(table, scores={})
        lit = state.lit ^ {"fault"} if state.blink.inverts else state.lit
        return replace(state, now=now, table=table, blink=Blink(), lit=lit)

    def _take(self, effects):
        saves = self.state.saves
        if (count := saves.last_entry - self._last_entry) > 0:
            self.closed += [entry.coup for entry in saves.unsaved[-count:] if entry.coup]
            self._last_entry = saves.last_entry
        for effect in effects:
            if isinstance(effect, Show):
                self.frames.append((effect.lit, saves.saved.table.last))
        if self.disk_works and any(isinstance(effect, Save) for effect in effects):
            self._take(self._controller.handle(Disk(self.now)))
