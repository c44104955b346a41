"""Tables for a pit to hear: each a real controller, whose messages are those of its publisher."""

import json
import time
from hashlib import sha256
from urllib.parse import quote

import msgspec
from paho.mqtt.client import CallbackAPIVersion, Client

from firmware_host.controller.inputs import Clock
from firmware_host.pit.floor import Delivery
from firmware_host.publisher.messages import Report, fault_event, presence, steady_status
from tests.support.broker import HOST
from tests.support.core import Core
from tests.support.web import PASSWORD, RunningWeb, add_staff

_ADDED_SINCE_THE_FIRST_RELEASE = {"id", "former", "croupier", "shoe", "practice", "by_hand"}


class HeardTable(Core):
    """With `identity=None`, it speaks as the first release does."""

    def __init__(self, name="Table 1", game="roulette", *, identity="one", topic=None):
        super().__init__(game, table={"name": name, "confirm": False})
        self.name, self.identity = name, identity
        self.topic = topic or f"tapis/{quote(name, safe=' ')}"
        self.rewind()

    def rewind(self):
        """Have the whole journal sent again."""
        self._read = self._previous = 0

    def set_clock(self):
        self.feed(Clock(self.t, time.time()))

    def message(self, level, body):
        if self.identity:
            keys = msgspec.to_builtins(body) | {"id": self.identity}
        else:
            keys = json.loads(msgspec.json.encode(body), object_hook=_as_first_released)
        return Delivery(f"{self.topic}/{level}", msgspec.json.encode(keys))

    def reports(self):
        """Of the entries since the last call."""
        messages = []
        for entry in self.entries[self._read :]:
            if entry.kind in ("coup", "fault", "mended"):
                report = Report(
                    table=self.name,
                    entry=entry.entry,
                    hash=sha256(msgspec.json.encode(entry)).hexdigest(),
                    previous=self._previous,
                    time=entry.time,
                    coup=entry.coup,
                    fault=fault_event(entry),
                )
                messages.append(self.message(report.topic, report))
                self._previous = entry.entry
        self._read = len(self.entries)
        return messages

    def presence(self, reason=None):
        return self.message("presence", presence(self.name, reason))

    def state(self):
        return self.message("status", steady_status(self.status))

    def news(self):
        return [*self.reports(), self.state(), self.presence()]

    def history(self):
        return json.loads(msgspec.json.encode(list(self.coups())))


def _as_first_released(keys):
    return {key: it for key, it in keys.items() if key not in _ADDED_SINCE_THE_FIRST_RELEASE}


def is_retained(delivery):
    return delivery.topic.endswith(("/status", "/presence"))


def publish(broker, deliveries):
    client = Client(CallbackAPIVersion.VERSION2)
    client.connect(HOST, broker.open_port)
    client.loop_start()
    for sent in [client.publish(it.topic, it.payload, 1, is_retained(it)) for it in deliveries]:
        sent.wait_for_publish(20)
    client.disconnect()
    client.loop_stop()


def running_pit(folder, mqtt, more=""):
    """With a croupier and a manager."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pit.toml").write_text(f'[pit]\nstate_dir = "state"\n{mqtt}{more}')
    add_staff(folder / "state", "croupier")
    add_staff(folder / "state", "manager", "manager")
    return RunningWeb(folder / "pit.toml", "pit")


def signed_in(pit):
    client = pit.client()
    client.post("/api/session", json={"name": "manager", "password": PASSWORD}).raise_for_status()
    return client


def sign_in(screen, name, password):
    screen("[name=name]").fill(name)
    screen("[name=password]").fill(password)
    screen("#sign-in button").click()


def busy_floor(cards_name="Trente et Quarante <b>1</b>"):
    """Tables in every state that the page shows, and what they have sent."""
    tables = [HeardTable(f"Roulette {number}") for number in range(1, 11)]
    for at, table in enumerate(tables):
        table.set_clock()
        table.give("croupier", ("Anna", "Bruno", "Chloé")[at % 3])
        for turn in range(30):
            table.spin(str((at * 7 + turn * turn * 3 + turn) % 37))

    tables[0].give("correct", "5", coup=29, by="manager", reason="The ball lay in 5")
    tables[1].wait(30)
    for _ in range(3):
        tables[2].launch()
        tables[2].give("void", reason="No spin")
    tables[3].launch()
    tables[4].give("next")
    tables[5].give("close")
    cards = HeardTable(cards_name, "trente-et-quarante")
    cards.set_clock()
    for deal in ("KS QH TD AC 9H 9C 8D 7S", "KH QD TC 8C 9S 9D 8H 6S", "KD QS TH 4C 9H 9C 8D 8S"):
        cards.deal(deal)
        cards.give("next")
    sent = [message for table in (*tables[:9], cards) for message in table.news()]
    return [*tables, cards], [*sent, *tables[9].news()[5:], tables[6].presence("publisher-lost")]
