"""What is owed on a coup's stakes, since it has been corrected."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from firmware_host.coup.record import Coup
from firmware_host.games.bets import Stake
from firmware_host.games.limits import Limits
from firmware_host.games.payout import Settlement, settle
from firmware_host.journal.reader import Reader


class Repayment(Struct, frozen=True, kw_only=True):
    """How the stakes were settled under one former revision."""

    revision: int
    result: str
    paid: Decimal
    taken: Decimal
    returned: Decimal
    imprisoned: Decimal
    difference: Decimal
    """What the players are to be handed now, less what they were then. If negative, they owe it."""


def played(journal: Reader, number: int | None) -> list[Coup]:
    """Each revision of a coup, or of the last. In practice, it is a practice coup."""
    practice = journal.in_practice()
    number = (journal.last_coup(practice=practice) or 1) if number is None else number
    return journal.revisions(journal.coup(number, practice=practice).coup, practice=practice)


def owed(stakes: Sequence[Stake], now: Settlement, former: Sequence[Coup]) -> dict[str, Any]:
    """The keys of a payout check. The coup was paid as it was first recorded."""
    repaid = [_repayment(stakes, now, coup) for coup in former]
    return {"difference": repaid[0].difference if repaid else None, "former": repaid}


def _repayment(stakes: Sequence[Stake], now: Settlement, coup: Coup) -> Repayment:
    # A stake that only the correction has put in prison was not on the table then.
    there = [it for it in stakes if it.level <= coup.prison_before.get(it.bet.name, 0)]
    then = settle(there, coup.outcome(), coup.rules, Limits(), coup.prison_before)
    return Repayment(
        revision=coup.revision,
        result=coup.result(),
        paid=then.paid,
        taken=then.taken,
        returned=then.returned,
        imprisoned=then.imprisoned,
        difference=now.paid + now.returned - then.paid - then.returned,
    )
