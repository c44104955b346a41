"""Gives a correction the past that it needs. Every shell does this before it passes an order on."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from msgspec.structs import replace

from firmware_host.controller.inputs import CommandInput
from firmware_host.coup.corrections import REACH
from firmware_host.coup.record import Coup


class Past(Protocol):
    def last_coup(self) -> int: ...

    def coups(self, first: int = 1) -> Iterator[Coup]: ...


def with_history(order: CommandInput, past: Past) -> CommandInput:
    if order.command != "correct":
        return order
    first = order.coup or past.last_coup() or 1
    return replace(order, history=tuple(islice(past.coups(first), REACH)))
