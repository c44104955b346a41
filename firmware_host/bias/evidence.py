"""The e-value: how much better an uneven wheel explains the counts than a fair one does.

It is an average of likelihood ratios, with weights fixed beforehand. On a fair wheel each ratio,
and so their average, is a martingale that starts at 1. By Ville's inequality the chance that it
ever reaches 100 is at most 1 in 100, however long and however often it is watched.

Changing a constant here after seeing a wheel's counts would void that promise.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import exp, lgamma, log, sqrt
from typing import NamedTuple

ALARM = 100

ARC_WEIGHTS = {1: 0.4, 3: 0.2, 5: 0.1, 9: 0.1}
"""The weight of arcs, by their width. A single pocket shows bias most slowly, so has the most."""

EXCESSES = (0.125, 0.25, 0.5, 1.0, 2.0)
"""By how much a hot pocket exceeds its share. An arc's are smaller by the root of its width."""

DIRICHLET_WEIGHT = 1 - sum(ARC_WEIGHTS.values())
CONCENTRATIONS = (4, 16, 64, 256, 1024, 4096)
"""Wheels uneven all round, with pockets typically off by 1/2, 1/4, ... 1/64 of their share."""


class Heat(NamedTuple):
    """One hypothesis of a hot arc: its weight, and each spin's evidence, as logarithms."""

    weight: float
    hit: float
    miss: float


@cache
def _heats(width: int, pockets: int) -> tuple[Heat, ...]:
    share = width / pockets
    weight = log(ARC_WEIGHTS[width] / pockets / len(EXCESSES))
    ratios = (1 + excess / sqrt(width) for excess in EXCESSES)
    return tuple(Heat(weight, log(r), log((1 - r * share) / (1 - share))) for r in ratios)


def arc_hits(counts: Sequence[int], width: int) -> list[int]:
    """The hits in the arc that runs clockwise from each pocket."""
    running = [0, *accumulate([*counts, *counts[:width]])]
    return [running[start + width] - running[start] for start in range(len(counts))]


def log_evidence(counts: Sequence[int]) -> float:
    """The e-value's natural logarithm, from the count of each pocket in the wheel's order."""
    uneven = (_dirichlet_term(counts, concentration) for concentration in CONCENTRATIONS)
    return _log_sum([*_arc_terms(counts), *uneven])


def _arc_terms(counts: Sequence[int]) -> Iterator[float]:
    spins = sum(counts)
    for width in ARC_WEIGHTS:
        arcs = arc_hits(counts, width)
        for weight, hit, miss in _heats(width, len(counts)):
            yield from (weight + hits * hit + (spins - hits) * miss for hits in arcs)


def _dirichlet_term(counts: Sequence[int], concentration: int) -> float:
    pockets, spins = len(counts), sum(counts)
    return (
        log(DIRICHLET_WEIGHT / len(CONCENTRATIONS))
        + sum(lgamma(concentration + count) - lgamma(concentration) for count in counts)
        + lgamma(pockets * concentration)
        - lgamma(pockets * concentration + spins)
        + spins * log(pockets)
    )


def _log_sum(logarithms: Iterable[float]) -> float:
    terms = list(logarithms)
    largest = max(terms)
    return largest + log(sum([exp(term - largest) for term in terms]))
