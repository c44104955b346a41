"""Works out which lamp is on which output, from the few that the owner has seen lit and named.

From the first output on, it takes the usual runs that fit the answers, and asks about the output
that best tells them apart. The result is only a guess until the owner has passed its `checks`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct

from firmware_host.config import Config
from firmware_host.rules.cloth import Cloth
from firmware_host.setup.wirings import Run, usual_runs

LONGEST_UNSEEN = 12
"""A run is taken only if one of its last so many outputs has been seen."""

Answers = Mapping[int, str]
"""By output, the lamp that lit, or "" if none did."""


class Board(Struct, frozen=True):
    """The lamps that there are to be found."""

    cloths: tuple[Cloth, ...]
    others: Run
    """Those that are on no cloth, such as `bets-open`."""

    default_order: Run

    def lamps(self) -> Counter[str]:
        return Counter((*(s.lamp for cloth in self.cloths for s in cloth.squares), *self.others))


class Guess(Struct, frozen=True):
    names: list[str]
    """The lamp on each output, as far as is known."""

    ask: int | None
    """The output to light next. None if there is nothing left to ask."""


def board_of(config: Config) -> Board:
    # A French cloth has its prisons printed on it, whatever the house now does on zero.
    prison = config.cloth == "french" or config.roulette.zero == "prison"
    books = [*map(config.rulebook, config.games())]
    cloths = tuple(
        dict.fromkeys(book.cloth(config.cloth, prison=prison or not book.pockets) for book in books)
    )
    on_cloth = {square.lamp for cloth in cloths for square in cloth.squares}
    every = dict.fromkeys(lamp for book in books for lamp in book.lamps)
    others = tuple(lamp for lamp in every if lamp not in on_cloth and "prison" not in lamp)
    order = config.rulebook(config.table.game).lamps
    known = {*on_cloth, *others}
    return Board(cloths, others, tuple(lamp if lamp in known else "" for lamp in order))


def work_out(
    board: Board, answers: Answers, end: int, *, more: bool = False, in_turn: bool = False
) -> Guess:
    """There is no lamp from output `end` on. Without `more`, it stops once each has been found.

    With `in_turn` nothing is guessed, and every output is asked about.
    """
    runs = [run for cloth in board.cloths for run in usual_runs(cloth, board.others)]
    runs.append(board.default_order)
    names: list[str] = []
    left = board.lamps()
    while (start := len(names)) < end:
        if not left:
            if not (more or in_turn) and not any(
                lamp for output, lamp in answers.items() if output >= start
            ):
                break
            runs.append(tuple(names))  # a second board is most likely wired as the first
            left = board.lamps()
        if start not in answers:
            return Guess(names, start)
        seen = {output - start: lamp for output, lamp in answers.items() if output >= start}
        fitting = [
            run
            for run in _starting_with(seen[0], [] if in_turn else runs, {*names}, left)
            if len(run) <= end - start and _fits(run, seen)
        ]
        run, ask = _choose(fitting, seen) if fitting else ((seen[0],), None)
        if ask is not None:
            return Guess(names, start + ask)
        names += [seen.get(place, lamp) for place, lamp in enumerate(run)]
        left -= Counter(names[start:])
    while names and not names[-1]:
        names.pop()
    return Guess(names, None)


def _starting_with(
    lamp: str, runs: Sequence[Run], found: set[str], left: Counter[str]
) -> Iterator[Run]:
    """A run may be taken up in its middle, if all its lamps before that have been found."""
    for run in runs if lamp else ():
        with suppress(ValueError):
            place = run.index(lamp)
            done, rest = filter(None, run[:place]), filter(None, run[place:])
            if found.issuperset(done) and Counter(rest) <= left:
                yield run[place:]


def _fits(run: Run, seen: Answers) -> bool:
    """A lamp that did not light is only dead, if one further on is where it should be."""
    right = [place for place, lamp in seen.items() if lamp and run[place : place + 1] == (lamp,)]
    return all(
        run[place] == lamp or (not lamp and place < max(right))
        for place, lamp in seen.items()
        if place < len(run)
    )


def _choose(runs: Sequence[Run], seen: Answers) -> tuple[Run, int | None]:
    """The likeliest run, and the place in it to ask about, if it is still in doubt."""
    longest = max(runs, key=len)
    furthest = max(place for place in seen if place < len(longest) and seen[place])
    rivals = {run for run in runs if len(run) > furthest}

    def worth(place: int) -> tuple[int, int]:
        return len({run[place] for run in rivals if place < len(run)} - {""}), place

    open_places = [
        place
        for place in range(len(longest))
        if place not in seen and len({run[place : place + 1] for run in rivals}) > 1
    ]
    if open_places:
        return longest, max(open_places, key=worth)
    last = len(longest) - 1
    is_sure = last in seen or (furthest > 0 and len(longest) - furthest <= LONGEST_UNSEEN)
    return longest, None if is_sure else last


def checks(names: Sequence[str]) -> list[list[str]]:
    """Patterns to compare at a glance. No two lamps are lit in the same ones, and each in some.

    The numbers make stripes: two patterns tell the column, two the dozen, and two the row in it.
    """
    codes = {}
    for lamp in names:
        if lamp.isdecimal() and int(lamp):
            row, column = divmod(int(lamp) - 1, 3)
            codes[lamp] = (column + 1) | (row // 4) << 2 | (row % 4) << 4
    lamps = [*dict.fromkeys(filter(None, names))]
    patterns = max(len(lamps).bit_length(), 6 if codes else 0)
    free = sorted({*range(1, 1 << patterns)} - {*codes.values()}, key=int.bit_count)
    codes |= zip((lamp for lamp in lamps if lamp not in codes), free, strict=False)
    lit = ([lamp for lamp in lamps if codes[lamp] >> bit & 1] for bit in range(patterns))
    return [*filter(None, lit)]
