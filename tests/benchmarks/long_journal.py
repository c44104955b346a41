"""Writes the journal of a busy roulette table, by playing one day and repeating it."""

import random
import re
from datetime import date, datetime, time, timedelta
from unittest.mock import patch

import msgspec
from msgspec.structs import replace

from firmware_host.journal.entries import TERMS_EVERY, Checkpoint
from firmware_host.journal.writer import Writer
from tests.support.core import Core

EACH_NUMBER, VOIDS = 10, 5
COUPS_A_DAY = 37 * EACH_NUMBER + VOIDS


def play_a_day(table, day):
    """Two sittings and three croupiers, with the bank's figures, voids and a correction."""

    def at(hour):
        table.wall = datetime.combine(day, time(hour)).timestamp() - table.t
        table.set_clock()

    balls = [str(number) for number in range(37)] * EACH_NUMBER + [None] * VOIDS
    random.Random(1).shuffle(balls)
    at(11)
    table.give("open", "50000", by="Claire")
    for count, ball in enumerate(balls):
        if count % 125 == 0:
            table.give("croupier", ("Anna", "Bruno", "Chloé")[count // 125])
            table.give("bank", "5000", kind="fill", by="Claire", reason=f"slip {count}")
        if count == 200:
            table.give("close")
            at(18)
            table.give("open")
        table.counter %= 256  # as the wheel counts
        table.wall += 80
        table.set_clock()
        if ball is None:
            table.launch()
            table.give("void", reason="the ball left the wheel")
        elif count == 100:
            table.spin("5" if ball != "5" else "6")
            table.give("correct", ball, by="Claire", reason="misread")
        else:
            table.spin(ball)
    table.give("settle")
    table.give("bank", "2000", kind="credit", by="Claire")
    table.give("close", "61000", by="Claire")
    table.give("bank", "9000", kind="drop", by="Claire")


def moved_on(coup, days):
    """The same coup, so many days later."""
    coups = days * COUPS_A_DAY

    def correction(made):
        return made and replace(made, coup=made.coup + coups, time=later(made.time, days))

    return replace(
        coup,
        coup=coup.coup + coups,
        time=later(coup.time, days),
        correction=correction(coup.correction),
        former=tuple(replace(old, correction=correction(old.correction)) for old in coup.former),
    )


def later(stamp, days):
    return f"{date.fromisoformat(stamp[:10]) + timedelta(days)}{stamp[10:]}"


def write_journal(folder, coups):
    """At least that many coups, in whole days, of which the last was yesterday."""
    days = max(-(-coups // COUPS_A_DAY), 2)
    first = date.today() - timedelta(days)
    with patch("tests.support.core.NOON", datetime.combine(first, time(10)).timestamp()):
        table = Core()
    play_a_day(table, first)
    number = len(table.entries)
    play_a_day(table, first + timedelta(1))
    model, terms = table.entries[number:], table.controller.state.terms
    checkpoint = msgspec.json.decode(table.checkpoint, type=Checkpoint)

    folder.mkdir()
    writer = Writer(folder, durable=False)
    writer.append(table.entries, checkpoint)
    number = checkpoint.entry
    for day in range(1, days - 1):

        def renumbered(match, day=day):
            return str(int(match[0]) + day * COUPS_A_DAY)

        entries = [
            replace(
                entry,
                entry=at + 1,
                time=later(entry.time, day),
                text=re.sub(r"(?<=[Cc]oup )\d+", renumbered, entry.text),
                coup=entry.coup and moved_on(entry.coup, day),
                terms=None if at % TERMS_EVERY else terms,
            )
            for at, entry in enumerate(model, number)
        ]
        number += len(entries)
        state = replace(checkpoint.table, last=moved_on(checkpoint.table.last, day))
        writer.append(entries, replace(checkpoint, entry=number, table=state))
    writer.close()
