"""Guards, actions and rows that all games share."""

from firmware_host.coup.books import (
    asks_present_mode,
    change_croupier,
    check_figure,
    count_bank,
    is_first_count,
    switch_practice,
)
from firmware_host.coup.commands import Command, Refused
from firmware_host.coup.corrections import correct, has_history, voids_last
from firmware_host.coup.faults import Fault
from firmware_host.coup.record import Coup
from firmware_host.coup.sequence import ANY, BETWEEN, STAY, sequence
from firmware_host.coup.step import Step
from firmware_host.coup.table import ChangedLimits, Play, Table
from firmware_host.games.cards import lay


def in_flight(step: Step) -> bool:
    return step.table.play is not None


def no_coup(step: Step) -> bool:
    return step.table.play is None


def no_strays(step: Step) -> bool:
    return not step.table.strays


def is_restored(step: Step) -> bool:
    return step.table.restored or step.table.dark


def was_unseen(step: Step) -> bool:
    """With no sensor, only the croupier's reason tells that there was a coup to void."""
    return step.table.edition > 1 and step.by_hand and bool(step.command.reason)


def begin_coup(step: Step) -> None:
    if no_coup(step):
        play = Play(
            rules=step.rules,
            confirm=step.house.confirms[step.table.game] or step.table.confirm_next,
            wheel=step.house.wheel if step.rules.roulette else None,
            croupier=step.table.croupier,
        )
        step.change(play=play, spent_on=None, disputed=None, deadline=None, confirm_next=False)


def close_bets(step: Step) -> None:
    step.change(closed_by_sensor=False)


def hold(step: Step, code: str, detail: str) -> None:
    step.change_play(hold=Fault(code, detail))
    step.change(deadline=None)


def hold_restart(step: Step) -> None:
    hold(step, "interrupted", f"the table restarted in the {step.table.phase} phase")


def hold_error(step: Step) -> None:
    step.change_play(confirm=True)  # a reading may have been lost
    if not step.play.hold:
        hold(step, "internal", "an error stopped the coup")


def decide(step: Step) -> None:
    _close(step, None)


def void(step: Step, reason: str, call: str = "") -> None:
    _close(step, reason, call)
    step.change(tags={})


def void_by_hand(step: Step) -> None:
    if no_coup(step):
        begin_coup(step)
        step.change_play(manual=True)
    held = step.play.hold
    why = f"Voided by the croupier ({held.detail})" if held else "Voided by the croupier"
    void(step, step.command.reason or why)


def record(
    table: Table,
    play: Play,
    time: str,
    *,
    void_reason: str | None = None,
    by: str | None = None,
    call: str = "",
) -> Coup:
    """The coup as it would be written down now: decided, unless there is a reason to void it."""
    rows = lay(play.cards) if play.rules.cards else None
    decided = void_reason is None
    return Coup(
        coup=table.coups + 1,
        game=play.rules.game,
        status="decided" if decided else "void",
        source="manual" if play.manual else "sensor",
        number=(play.typed or play.pocket) if decided else None,
        noir=rows.noir if rows else None,
        rouge=rows.rouge if rows else None,
        winners=(),
        call=call,
        prison={},
        time=time,
        reason=void_reason,
        proposed=None if decided else play.typed or play.pocket,
        unplaced=rows.rest if rows and not decided else (),
        by=by,
        prison_before=table.prison,
        settled=table.settled,
        rules=play.rules,
        wheel=play.wheel,
        revision=1,
        croupier=play.croupier or table.croupier,
        shoe=table.shoe_number if rows and table.edition > 1 else None,
        practice=table.practice,
    ).judged()


def _close(step: Step, void_reason: str | None, call: str = "") -> None:
    by = step.event.by if isinstance(step.event, Command) and not step.event.by_login else None
    coup = record(step.table, step.play, step.time, void_reason=void_reason, by=by, call=call)
    used = len((*(coup.noir or ()), *(coup.rouge or ()), *coup.unplaced))
    step.closed.append(coup)
    step.change(
        play=None,
        last=coup,
        prison=coup.prison,
        settled=False,
        shoe=step.table.shoe.without(step.play.cards[:used]),
        strays=step.play.cards[used:],
        deadline=None,
        restored=False,
        dark=False,
    )


def time_result(step: Step) -> None:
    """Let the result go out by itself, unless something about it waits for the croupier."""
    seconds = step.house.result_seconds
    waits = not seconds or step.table.strays or step.table.disputed
    step.change(deadline=None if waits else step.now + seconds)


def put_out(step: Step) -> None:
    table = step.table
    step.change(deadline=None, disputed=None, shoe=table.shoe.without(table.strays))
    step.change(strays=(), tags={})


def relight(step: Step) -> None:
    step.change(dark=False)


def close_table(step: Step) -> None:
    count_bank(step)
    put_out(step)


def void_last(step: Step) -> None:
    correct(step)
    put_out(step)


def change_mode(step: Step) -> None:
    put_out(step)
    switch_practice(step)


def settle_prison(step: Step) -> None:
    step.change(prison={}, settled=True)


def change_game(step: Step) -> None:
    choices = " or ".join(step.house.games)
    game = step.value(f"a game: {choices}")
    if game not in step.house.games:
        raise Refused(f'This table has no device for "{game}". It can play {choices}.')
    put_out(step)
    if game == step.table.game:
        return
    if step.table.prison and not step.command.settled:
        raise Refused(
            f"Stakes are in prison on {', '.join(step.table.prison)}. "
            'Play on until they are out, or settle them and say so with "settle" or --settled.'
        )
    settle_prison(step)
    step.change(game=game, spent_on=None)


def change_limits(step: Step) -> None:
    configured = step.house.limits
    limits = step.table.limits(configured).changed(step.value("a limit, such as minimum=10"))
    step.change(changed_limits=None if limits == configured else ChangedLimits(limits, configured))


# fmt: off
TABLE_COMMANDS = sequence(
    # on         from                           to         if                 do
    ("open",     "closed",                      "betting", None,              count_bank),
    ("open",     ANY,                           STAY,      is_first_count,    count_bank),
    ("close",    "betting no-more-bets result", "closed",  no_coup,           close_table),
    ("settle",   BETWEEN,                       STAY,      no_coup,           settle_prison),
    ("game",     "closed",                      STAY,      None,              change_game),
    ("game",     "betting result",              "betting", no_strays,         change_game),
    ("limits",   "closed betting result",       STAY,      None,              change_limits),
    ("correct",  "result",                      "betting", voids_last,        void_last),
    ("correct",  ANY,                           STAY,      has_history,       correct),
    ("croupier", ANY,                           STAY,      None,              change_croupier),
    ("bank",     ANY,                           STAY,      None,              check_figure),
    ("practice", ANY,                           STAY,      asks_present_mode, None),
    ("practice", "closed",                      STAY,      None,              change_mode),
    ("practice", "betting result",              "betting", no_strays,         change_mode),
)
# fmt: on
