"""Any bytes and edges, at any pace, for each decoder. Its seeds are a coup played on the bench."""

import json

import msgspec

from hardware.readings import Drawn, Number, Typed
from hardware.shoe.cards import card_named
from hardware.wheel.pockets import WHEELS
from sim import Bench
from sim.bench.tables import configure, settings_of

# The example table, the device, and the settings that are laid over the example's.
DECODERS = {
    "cammegh": ("roulette", "wheel", {}),
    "cammegh-polled": ("roulette", "wheel", {"poll_ms": 500}),
    "optical": ("optical", "wheel", {}),
    "barcode": ("trente-et-quarante", "shoe", {}),
    "lines": ("roulette", "wheel", {"driver": "lines", "port": "loop://"}),
    "rdm6300": ("trente-et-quarante", "shoe", {"driver": "rdm6300", "port": "loop://"}),
    "beetek": ("trente-et-quarante", "shoe", {"driver": "beetek", "port": "loop://"}),
    "keyboard": ("trente-et-quarante", "shoe", {"driver": "keyboard", "device": "scanner"}),
    "keypad": ("keypad", "keypad", {}),
}

# An input is steps, each an action, three bytes of the pause before it, and what it sends.
_BETWEEN, _TICK = b"\xfe\xfe", 1e-5
_FLOOD, _RECONNECT, _RESTART, _RECORD = range(250, 254)
_LARGEST_MEMORY = 1 << 15
_MOST_DEADLINES = 5000
_PLAY = {
    "wheel": lambda bench: bench.spin(17),
    "shoe": lambda bench: bench.deal("KS QH TD AC 9H 9C 8D 7S"),
    "keypad": lambda bench: bench.type_keys("- 18<7= 1!7= 3. 17= / * +"),
}


class DecoderTarget:
    def __init__(self, name, folder):
        example, self._device, changes = DECODERS[name]
        self._config = configure(settings_of(example), {self._device: changes}, folder)
        self._settings, self._folder = getattr(self._config, self._device), folder
        self._pins = [wire.pin for wire in self._settings.inputs()]

    def seeds(self):
        with Bench(self._config) as bench:
            _PLAY[self._device](bench)
            bench.save_capture(capture := self._folder / "seed.jsonl")
        steps, before = [], 0
        for line in map(json.loads, capture.read_bytes().splitlines()):
            if line["from"] == self._device or line.get("pin") in self._pins:
                action = 2 * self._pins.index(line["pin"]) + line["level"] if "pin" in line else 0
                pause, before = round(max(line["t"] - before, 0) / _TICK), line["t"]
                data = line.get("bytes", "").encode("latin-1")
                steps.append(bytes([action]) + pause.to_bytes(3) + data)
        return [_BETWEEN.join(steps), _BETWEEN.join(steps[:3])]

    def __call__(self, data):
        decoder, now = self._settings.new_decoder(37), 0.0
        for step in filter(None, data.split(_BETWEEN)):
            action, sent = step[0], step[4:]
            before, now = now, now + int.from_bytes(step[1:4]) * _TICK
            _run_deadlines(decoder, before, now)
            if action == _RESTART:
                bookmark, decoder = decoder.bookmark(), self._settings.new_decoder(37)
                if bookmark:
                    decoder.resume(_through_json(bookmark))
            elif action == _RECORD:
                decoder.memory = _through_json(decoder.memory)
            elif action == _RECONNECT:
                decoder.interrupt()
                _check(decoder.reconnect(now))
            elif self._pins:
                _check(decoder.edge(self._pins[action // 2 % len(self._pins)], action % 2, now))
            else:
                _check(decoder.feed((sent * 2000)[:40_000] if action == _FLOOD else sent, now))
        assert len(msgspec.json.encode(decoder.memory)) < _LARGEST_MEMORY
        assert _through_json(decoder.memory) == decoder.memory


def _through_json(value):
    return msgspec.json.decode(msgspec.json.encode(value), type=type(value))


def _run_deadlines(decoder, at, now):
    for _ in range(_MOST_DEADLINES):
        if decoder.deadline() > now:
            return
        _check(decoder.expire(at := max(at, decoder.deadline())))
    raise AssertionError("its deadline does not move on")


def _check(readings):
    for reading in readings:
        if isinstance(reading, Number):
            assert reading.pocket in WHEELS[37]
        elif isinstance(reading, Typed):
            assert reading.digits.isdigit()
        elif isinstance(reading, Drawn) and reading.card:
            assert card_named(reading.card) == reading.card
