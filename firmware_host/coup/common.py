"""The rows that every game has. They come after the game's own."""

from firmware_host.coup.books import (
    change_croupier,
    check_figure,
    count_bank,
    is_first_count,
)
from firmware_host.coup.corrections import correct, has_history, voids_last
from firmware_host.coup.game_change import (
    begin_other_coup,
    begins_other_coup,
    change_game,
    game_is_due,
    game_may_change,
    in_other_game,
    name_other_game,
    other_game_is_over,
    prison_delays_game,
    resume_own_game,
    settle_prison,
    take_configured_game,
    void_other_coup,
)
from firmware_host.coup.play import hold_old_proposal, in_flight, no_coup, start_fading
from firmware_host.coup.practice import (
    abandon_coup,
    asks_present_mode,
    change_mode,
    leaves_closed,
    may_leave_closed,
    switch_practice,
)
from firmware_host.coup.result import (
    close_over_result,
    fade,
    lose_sight,
    may_move_on,
    may_take_back,
    move_on,
    no_strays,
    put_away,
    put_out,
    relight,
    sensor_was_sound,
    skips_next,
    take_back,
    time_result,
    undoes_next,
    wants_vouching,
)
from firmware_host.coup.sequence import ANY, BETWEEN, OPEN, OPEN_BETWEEN, STAY, sequence
from firmware_host.coup.step import Step
from firmware_host.coup.table import ChangedLimits
from firmware_host.coup.unattended import (
    clear_table,
    fall_asleep,
    is_asleep,
    is_left_waiting,
    stay_closed,
)


def has_loss(step: Step) -> bool:
    return step.table.loss is not None


def accept_loss(step: Step) -> None:
    step.change(loss=None)
    open_table(step)


def open_table(step: Step) -> None:
    count_bank(step)
    if game_is_due(step):
        take_configured_game(step)


def close_table(step: Step) -> None:
    count_bank(step)
    put_away(step)
    stay_closed(step)


def correct_coup(step: Step) -> None:
    before = step.table
    correct(step)
    last = step.table.last
    if last and last.correction and last.correction.coup == last.coup and last != before.last:
        # An entry that lapsed leaves the bets closed, and its ball may still lie in the pocket.
        may_lie = before.landed or (before.phase == "no-more-bets" and no_coup(step))
        # The croupier may not take back what a manager has put right.
        step.change(decided_at=None, landed=last.number if may_lie else None)
        if before.phase == "result" and before.unlit in (None, "disputed"):
            relight(step)


def void_last(step: Step) -> None:
    correct(step)
    put_away(step)


def change_limits(step: Step) -> None:
    configured = step.house.limits
    limits = step.table.limits(configured).changed(step.value("a limit, such as minimum=10"))
    step.change(changed_limits=None if limits == configured else ChangedLimits(limits, configured))


NO_RESULT = "closed betting no-more-bets"

# fmt: off
RESULT_ROWS = sequence(
    # on             from          to              if                do
    ("lit",          "result",     STAY,           None,             time_result),
    ("next timeout", "result",     "betting",      may_move_on,      put_out),
    ("no-more-bets", "result",     "no-more-bets", skips_next,       close_over_result),
    ("faded",        "result",     STAY,           None,             fade),
    ("error",        "result",     STAY,           None,             lose_sight),
    ("faded",        "confirming", "held",         None,             hold_old_proposal),
    ("sensor-lost",  "confirming", "held",         sensor_was_sound, hold_old_proposal),
    ("sensor-lost",  "result",     STAY,           sensor_was_sound, lose_sight),
    ("restart",      "result",     "betting",      game_is_due,      None),
    ("restart",      "result",     STAY,           None,             start_fading),
    ("confirm",      "result",     STAY,           wants_vouching,   relight),
    ("confirm",      "betting",    "result",       undoes_next,      relight),
    ("take-back",    "result",     "held",         may_take_back,    take_back),
)

GAME_ROWS = sequence(
    # on           from                    to         if                  do
    ("game",       "closed",               STAY,      None,               change_game),
    ("game",       "betting result",       "betting", no_strays,          change_game),
    ("game",       OPEN,                   STAY,      in_other_game,      name_other_game),
    ("other-game", OPEN,                   "betting", in_other_game,      void_other_coup),
    ("other-game", OPEN_BETWEEN,           "held",    begins_other_coup,  begin_other_coup),
    ("other-game", "result",               STAY,      None,               move_on),
    ("other-game", "confirming",           "held",    None,               hold_old_proposal),
    ("then",       NO_RESULT,              STAY,      other_game_is_over, resume_own_game),
    ("then",       "betting no-more-bets", "closed",  prison_delays_game, put_away),
    ("then",       NO_RESULT,              STAY,      game_may_change,    take_configured_game),
)

TABLE_ROWS = sequence(
    # on         from                     to         if              do
    ("open",     "closed",                "betting", has_loss,       accept_loss),
    ("open",     "closed",                "betting", None,           open_table),
    ("open",     ANY,                     STAY,      is_first_count, count_bank),
    ("close",    OPEN_BETWEEN,            "closed",  no_coup,        close_table),
    ("settle",   BETWEEN,                 STAY,      no_coup,        settle_prison),
    ("limits",   "closed betting result", STAY,      None,           change_limits),
    ("correct",  "result",                "betting", voids_last,     void_last),
    ("correct",  ANY,                     STAY,      has_history,    correct_coup),
    ("croupier", ANY,                     STAY,      None,           change_croupier),
    ("bank",     ANY,                     STAY,      None,           check_figure),
    ("vouch",    ANY,                     STAY,      None,           None),
    ("clock",    ANY,                     STAY,      None,           None),
)

PRACTICE_ROWS = sequence(
    # on              from                     to         if                 do
    ("practice",      ANY,                     STAY,      asks_present_mode, None),
    ("practice",      "closed betting result", "closed",  may_leave_closed,  switch_practice),
    ("practice",      "closed betting result", "betting", no_strays,         switch_practice),
    ("practice-over", OPEN,                    "betting", in_flight,         abandon_coup),
    ("practice-over", ANY,                     "closed",  leaves_closed,     change_mode),
    ("practice-over", ANY,                     "betting", None,              change_mode),
)

UNATTENDED_ROWS = sequence(
    # on        from              to         if               do
    ("idle",    OPEN,             "betting", is_left_waiting, clear_table),
    ("idle",    "betting result", "closed",  None,            fall_asleep),
    ("visitor", "closed",         "betting", is_asleep,       None),
    ("close",   "closed",         STAY,      is_asleep,       stay_closed),
)
# fmt: on

COMMON_ROWS = RESULT_ROWS + GAME_ROWS + TABLE_ROWS + PRACTICE_ROWS + UNATTENDED_ROWS
