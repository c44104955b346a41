"""One connection to the broker, with one message in flight, so that none can overtake another.

It speaks MQTT 5, since under 3.1.1 a broker may acknowledge a message that it has forbidden and
thrown away. A failed connection is not reused: the backlog, and not paho, knows what is owed.
"""

import ssl
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Self

import msgspec
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from firmware_host.errors import Problem
from firmware_host.publisher.credentials import password, tls_context
from firmware_host.publisher.destination import Destination
from firmware_host.publisher.messages import Presence

KEEPALIVE = 10
TIMEOUT = 15.0
STOPPING_TIMEOUT = 2.0

_CREDENTIALS = "Check username, password_file and cert_file in [mqtt]."
_REMEDIES = {
    "Not authorized": _CREDENTIALS,
    "Bad user name or password": _CREDENTIALS,
    "Unsupported protocol version": "Tapis needs a broker that speaks MQTT 5.",
}


class SettingsMismatch(Problem):
    """The broker and the settings do not agree, and waiting is unlikely to help."""


class BrokerConnection:
    """Each method raises a `Problem` once the connection is of no more use."""

    def __init__(self, destination: Destination, stopping: Callable[[], bool]) -> None:
        self._destination, self._stopping = destination, stopping
        self._broker = f"The broker at {destination.broker},"
        self._answer: ReasonCode | None = None
        self._disconnect_reason = ""
        self._accepted = False
        self._retained: dict[str, object] = {}

        settings = destination.settings
        client = self._client = Client(
            CallbackAPIVersion.VERSION2, destination.client_id, protocol=MQTTProtocolVersion.MQTTv5
        )
        client.on_connect = client.on_publish = self._on_answer
        client.on_disconnect = self._on_disconnect
        client.username_pw_set(settings.username, password(settings))
        if settings.tls:
            client.tls_set_context(tls_context(settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # A clean disconnect leaves no socket. Otherwise, this makes the broker send the will.
        if sock := self._client.socket():
            sock.close()
        # They refer back to this connection, and the cycle would keep paho's own sockets open.
        self._client.on_connect = self._client.on_publish = self._client.on_disconnect = None

    def connect(self, will: Presence) -> None:
        topic = f"{self._destination.root}/presence"
        self._client.will_set(topic, self._encode(will), qos=1, retain=True)
        self._open()

    def _open(self, session: Properties | None = None) -> None:
        """With a `session`, the broker takes up the one that it has kept."""
        address = self._destination.settings.address()
        try:
            self._client.connect(*address, KEEPALIVE, clean_start=not session, properties=session)
        except ssl.SSLCertVerificationError as error:
            raise SettingsMismatch(
                f"{self._broker} has a certificate that cannot be trusted "
                f"({error.verify_message.rstrip('.')}). "
                "Check ca_file and host in [mqtt], and this machine's clock."
            ) from None
        except (ssl.SSLError, ConnectionResetError):
            raise self._disconnected() from None
        except (OSError, UnicodeError) as error:
            raise Problem(
                f"{self._broker} cannot be reached ({getattr(error, 'strerror', None) or error}). "
                "Check that it is running, and host and port in [mqtt]."
            ) from None
        if (answer := self._await_answer()).is_failure:
            remedy = _REMEDIES.get(str(answer))
            raise (SettingsMismatch if remedy else Problem)(
                f"{self._broker} refused the connection ({answer}). {remedy or 'Look at its log.'}"
            )
        self._accepted = True

    def send(self, level: str, message: object, *, retain: bool = False) -> None:
        """Return only when the broker has taken it."""
        topic = f"{self._destination.root}/{level}"
        self._client.publish(topic, self._encode(message), qos=1, retain=retain)
        if (answer := self._await_answer()).is_failure:
            raise Problem(
                f'{self._broker} refused a message on "{topic}" ({answer}). '
                "Check its access list and its limits. Nothing is skipped meanwhile."
            )

    def retain(self, level: str, message: object) -> None:
        """Send it, if it differs from the last on this connection."""
        if self._retained.get(level) != message:
            self.send(level, message, retain=True)
            self._retained[level] = message

    def poll(self, seconds: float = 0) -> None:
        """Read from the broker, and keep the connection alive."""
        if self._client.loop(seconds) and self._answer is None:
            raise self._disconnected()

    def disconnect(self, presence: Presence) -> None:
        with suppress(Problem):  # then the will speaks instead
            self.retain("presence", presence)
            self._client.disconnect()

    def _encode(self, message: object) -> bytes:
        return msgspec.json.encode(
            msgspec.to_builtins(message) | {"id": self._destination.table_id}
        )

    def _await_answer(self) -> ReasonCode:
        began = monotonic()
        while self._answer is None:
            if monotonic() - began > (STOPPING_TIMEOUT if self._stopping() else TIMEOUT):
                raise Problem(f"{self._broker} does not answer. Check it, and the network.")
            self.poll(0.25)
        answer, self._answer = self._answer, None
        return answer

    def _disconnected(self) -> Problem:
        if self._accepted:
            return Problem(
                f"{self._broker} was lost{self._disconnect_reason}. Check it, and the network."
            )
        return Problem(
            f"{self._broker} hung up at once. Check that port and tls in [mqtt] agree with it, "
            "and that it accepts the cert_file, or needs none."
        )

    def _on_answer(
        self, _client: Client, _data: None, _id: object, code: ReasonCode, _properties: object
    ) -> None:
        self._answer = code

    def _on_disconnect(
        self, _client: Client, _data: None, _flags: object, code: ReasonCode, _properties: object
    ) -> None:
        if code.is_failure and code != "Unspecified error":
            self._disconnect_reason = f" ({code})"
