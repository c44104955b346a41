import random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.decoder import Bookmark
from hardware.readings import (
    Disputed,
    FaultCleared,
    FaultRaised,
    Launched,
    MovedOn,
    NoNumber,
    NoSpin,
    NotSlowing,
    Number,
    Poll,
    Remark,
    SameSpin,
    Slowing,
)
from hardware.wheel.cammegh.decoder import Cammegh
from hardware.wheel.cammegh.protocol import BareLine, FaultLine, ReplyLine, StatusLine, parse
from hardware.wheel.cammegh.settings import CammeghSettings
from tests.support import mishaps
from tests.support.wire import drop, launch, line, result, spin

SILENCE = 10.0


def hear(*heard, pockets=37, bookmark=None):
    """The readings for lines half a second apart. A number among them is a pause."""
    wheel, now, readings = Cammegh(pockets), 0.0, []
    if bookmark:
        wheel.resume(bookmark)
    for item in heard:
        now += item if isinstance(item, float) else 0.5
        while wheel.deadline() <= now:
            readings += wheel.expire(max(wheel.deadline(), 0))
        if isinstance(item, str):
            readings += wheel.feed(item.encode("latin-1"), now)
    return [reading for reading in readings if reading != FaultCleared("wheel-fault")]


def of_kind(readings, *kinds):
    return [reading for reading in readings if isinstance(reading, kinds)]


def after_drop(*heard, **options):
    return hear(*launch(7, "9"), *drop(7, "9"), *heard, **options)[2:]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (b"*X;5;013; 6;0;177;1", StatusLine(5, 13, "6", 0, 17.7)),
        (b"*X;2;256;00;A;000;0", StatusLine(2, 256, "00", 10, 0)),
        (b"*X;6;001;  ;4;65535;0", StatusLine(6, 1, None, 4, 6553.5)),
        (b"*X;4;02*X;4;021;30;0;150;0", StatusLine(4, 21, "30", 0, 15)),
        (b"*X;7;001;36;f;000;0", StatusLine(7, 1, "36", 15, 0)),
        (b" 0", BareLine("0")),
        (b"00", BareLine("00")),
        (b"*P OK", ReplyLine()),
        *((text, None) for text in (b"1", b"37", b"07", b"170", b"*X;8;013; 6;0;177;1")),
        *((text, None) for text in (b"*X;5;013;6;0;177;1", b"*X;5;013;37;0;177;1", b"*X;5;0")),
    ],
)
def test_parsing(text, meaning):
    assert parse(text) == meaning


def test_a_plain_spin():
    assert hear(*spin("17")) == [Launched(), Slowing(), Number("17")]


def test_the_same_number_wins_twice_running_across_the_counters_wrap():
    readings = hear(*spin("34", 256), *spin("34", 1, "34"))
    assert of_kind(readings, Number) == [Number("34"), Number("34")]


@pytest.mark.parametrize(
    "witnesses",
    [["17\r\n", line(5, 7, "17")], ["17\n\r", line(5, 7, "17")], [line(5, 7, "17")] * 2],
)
def test_two_witnesses_make_a_result(witnesses):
    assert after_drop(*witnesses[:-1]) == []
    assert after_drop(*witnesses) == [Number("17")]


@pytest.mark.parametrize(
    "heard",
    [
        ["17\r\n", "17\r\n"],
        ["17\r\n", line(4, 7, "9"), line(5, 7, "17")],
        [line(5, 7, "9"), line(4, 7, "9"), line(5, 7, "9")],
        ["17\r\n", line(5, 6, "17")],
        [line(5, 7, "17"), line(5, 6, "17")],
        [line(5, 7, "")] * 2,
    ],
)
def test_these_are_not_two_witnesses(heard):
    assert of_kind(after_drop(*heard), Number) == []


@pytest.mark.parametrize("liar", range(3))
def test_a_single_dissenter_is_outvoted_and_remarked_on(liar):
    lines = result("17", 7)
    lines[liar] = lines[liar].replace("17", "16", 1)
    readings = after_drop(*lines)
    assert of_kind(readings, Number) == [Number("17")]
    assert of_kind(readings, Remark) == [
        Remark("A line that said 16 was outvoted by two that said 17")
    ]


def test_two_lines_that_contradict_a_result_dispute_it_once():
    readings = after_drop(*result("17", 7), *[line(5, 7, "16")] * 4)
    assert of_kind(readings, Number, Disputed) == [Number("17"), Disputed("16")]


@pytest.mark.parametrize(
    ("heard", "doubt"),
    [
        (result("17"), "no launch"),
        ([*spin("4"), *drop(1, "4"), *result("17")], "counter has not moved"),
        ([*launch(), *drop(), "15\r\n", line(5, 1, "16"), *[line(5, 1, "17")] * 2], "several"),
        ([*launch(), *drop(), "17\r\n", *[line(5, 1, "17", 1)] * 2], "with a warning"),
        ([*launch(), *[line(4, warnings=4)] * 2, *result("17")], "reported a fault"),
        ([*launch(), *[line(4, warnings=1)] * 12, *result("17")], "lost sight"),
        ([line(2), SILENCE, line(3), line(3), *drop(), *result("17")], "closed late"),
    ],
)
def test_a_number_in_doubt_says_why(heard, doubt):
    number = of_kind(hear(*heard), Number)[-1]
    assert number.pocket == "17"
    assert doubt in number.doubt


@pytest.mark.parametrize(
    "heard",
    [
        [*spin("4"), *[line(6)] * 2, *spin("17")],
        [*launch(), SILENCE, *drop(), *result("17")],
        [*launch(), SILENCE, *result("17")],
        [line(2), SILENCE, *[line(3)] * 3, *drop(), *result("17")],
        [*launch(), *[line(4, warnings=1)] * 11, line(4), line(4, warnings=1), *result("17")],
        [*launch(), *drop(), "17\r\n", line(5, 1, "17", 4), line(5, 1, "17")],
        [*[line(2, warnings=10)] * 500, *spin("17")],
        [*[line(3, warnings=1)] * 20, *drop(), *result("17")],
        [*[line(3, warnings=8)] * 8, *drop(), *result("17")],
        [*launch(), line(3, warnings=2), line(3), line(2), line(3), *drop(), *result("17")],
    ],
)
def test_these_spins_are_good(heard):
    readings = hear(*heard)
    assert of_kind(readings, Number, NoSpin, NoNumber)[-1] == Number("17")
    assert of_kind(readings, NoSpin) == []


def test_one_line_closes_the_bets_and_two_undo_it():
    assert hear(line(2), line(4), line(2)) == [Slowing()]
    assert hear(line(2), line(4), line(2), line(2)) == [Slowing(), NotSlowing()]
    assert hear(*launch(), line(7), line(3), line(3)) == [Launched(), Slowing(), NotSlowing()]


def test_one_line_launches_nothing_and_two_that_close_do():
    assert hear(line(2), line(3), line(2), line(3, 2), line(3, 3)) == []
    assert hear(line(2), line(4), line(7)) == [Slowing(), Launched(), Slowing()]


def test_a_ball_back_in_the_track_is_a_new_launch():
    assert after_drop(line(3, 7, "9"), line(3, 7, "9")) == [Launched(), NotSlowing()]


@pytest.mark.parametrize(("warning", "lines"), [(2, 2), (8, 6)])
def test_a_no_spin_is_said_once_and_its_number_is_ignored(warning, lines):
    heard = [*launch(), *[line(3, warnings=warning)] * lines]
    assert of_kind(hear(*heard[:-1]), NoSpin) == []
    readings = hear(*heard, *heard[-2:], *drop(), *result("17"))
    assert [type(each) for each in of_kind(readings, Launched, NoSpin, Number)] == [
        Launched,
        NoSpin,
    ]
    assert hear(*heard, *spin("4"))[-1] == Number("4")
    assert hear(*heard, *spin("4")[2:])[-1] == Number("4")


def test_a_wheel_that_goes_back_to_rest_calls_the_spin_off():
    idle, betting = (
        f"The wheel went back to {each} with no number" for each in ("idle", "betting")
    )
    assert after_drop(line(6, 7, "9")) == []
    assert after_drop(*[line(6, 7, "9")] * 5)[:1] == [NoSpin(idle)]
    assert after_drop(*[line(2, 7, "9")] * 2)[:1] == [NoSpin(betting)]


def test_a_result_whose_own_lines_were_all_spoilt_is_proposed():
    [number] = after_drop("junk\r", *[line(2, 8, "17")] * 2)
    assert (number.pocket, "nobody was listening" in number.doubt) == ("17", True)


def test_a_result_that_came_during_a_silence_is_proposed():
    [number] = of_kind(after_drop(SILENCE, *[line(2, 8, "17")] * 3), Number, NoSpin)
    assert (number.pocket, "nobody was listening" in number.doubt) == ("17", True)


def test_double_zero_needs_a_double_zero_table():
    assert after_drop(*result("00", 7), pockets=38) == [Number("00")]
    assert [reading.code for reading in after_drop(*result("00", 7))] == ["wrong-wheel"]


def test_silence_and_noise_are_told_apart_and_clear_themselves():
    assert hear(line(2), 2.9) == []
    assert [each.code for each in hear(line(2), 3.0)] == ["wheel-silent"]
    assert [each.code for each in hear(*["\xfe\x80\r"] * 7)] == ["wheel-garbled"]
    assert FaultCleared("wheel-silent") in hear(SILENCE, line(2))


def test_the_wheels_own_faults_begin_and_end():
    broken = line(2, warnings=4)
    assert hear(line(2), broken, line(2)) == []
    readings = hear(broken, broken, line(2), broken, line(2), line(2))
    assert [(type(each), each.code) for each in readings] == [
        (FaultRaised, "wheel-sensor"),
        (FaultCleared, "wheel-sensor"),
    ]
    wheel = Cammegh(37)
    assert "sensor 2 blind" in wheel.feed(b"*F 22\r\n", 0)[0].detail
    assert wheel.feed(b"*F 0\r\n", 0) == [FaultCleared("wheel-fault")]


def test_a_fragment_does_not_outlive_its_port():
    wheel = Cammegh(37)
    wheel.feed("".join([*launch(), *drop(), "1"]).encode(), 0)
    wheel.interrupt()
    assert wheel.feed(f"7\r\n{line(5, 1, '17')}".encode(), 0) == []


def test_polling_is_opt_in_and_evenly_spaced():
    assert of_kind(hear(line(2), SILENCE), Poll) == []
    wheel, times = Cammegh(37, poll_seconds=0.25), []
    while (now := max(wheel.deadline(), 0)) < 5:
        times += [now for reading in wheel.expire(now) if reading == Poll(b"*X\r\n")]
    assert times == [quarter / 4 for quarter in range(20)]


@given(st.lists(st.integers(1, 40), min_size=1))
def test_any_chunking_reads_alike_with_the_memory_through_json(sizes):
    stream = "".join([*spin("17"), "\x00junk\r", *spin("0", 2, "17")]).encode()
    expected = Cammegh(37).feed(stream, 0)
    wheel, readings = Cammegh(37), []
    while stream:
        sizes.append(size := sizes.pop(0))
        readings += wheel.feed(stream[:size], 0)
        stream = stream[size:]
        stored = msgspec.json.encode(wheel.memory)
        wheel.memory = msgspec.json.decode(stored, type=type(wheel.memory))
    assert readings == expected
    assert of_kind(readings, Number) == [Number("17"), Number("0")]


@given(st.lists(st.binary(max_size=3000)))
def test_any_noise_is_survived_in_bounded_memory(noise):
    wheel = Cammegh(37)
    for data in (*noise, b"x" * 5000):
        assert of_kind(wheel.feed(data, 0), Number, Launched) == []
        assert len(msgspec.json.encode(wheel.memory)) < 1000
    assert wheel.feed("".join(["\r", *spin("17")]).encode(), 0)[-1] == Number("17")
    assert wheel.gauges()["errors"] >= 1


def test_no_single_flipped_bit_gives_a_wrong_number():
    lines = [*spin("16", 6), *launch(7, "16"), *drop(7, "16"), *result("17", 7, repeats=2)]
    stream = "".join([*lines, *launch(8, "17")]).encode()
    for at in range(len("".join(spin("16"))), len(stream)):
        for bit in range(8):
            flipped = stream[:at] + bytes([stream[at] ^ 1 << bit]) + stream[at + 1 :]
            numbers = [each.pocket for each in of_kind(Cammegh(37).feed(flipped, 0), Number)]
            assert numbers in (["16", "17"], ["16"]), flipped


def test_a_mishap_in_every_spin_of_thousands():
    read, wrong = mishaps.play(2000, random.Random(1))
    assert wrong == 0
    assert read >= 1980


def test_a_backlog_is_doubted_even_if_it_has_lost_its_closing_lines():
    number = hear(line(2), SILENCE, "".join([*launch(), *result("17")]))[-1]
    assert "closed late" in number.doubt


def test_a_result_that_came_while_the_port_was_out_is_proposed():
    wheel = Cammegh(37)
    wheel.feed("".join([*launch(), *drop()]).encode(), 0)
    wheel.interrupt()
    assert "nobody was listening" in wheel.feed(line(2, 2, "17").encode() * 2, 1)[0].doubt
    assert wheel.bookmark() == Bookmark(1, rolling=False, pocket="17", left=True)


def test_result_lines_that_disagree_do_not_hide_that_the_wheel_played_on():
    missed = line(5, 2, "18"), line(5, 2, "12"), line(2, 3, "12"), line(2, 3, "12")
    assert hear(*launch(), *drop(), *result("18"), SILENCE, *missed)[-1] == MovedOn("12")


def test_a_launch_ends_the_wheels_own_fault():
    assert FaultCleared("wheel-fault") in Cammegh(37).feed(
        "".join(["*F 5\r", *launch()]).encode(), 0
    )


def test_the_gauges_count_lines_and_forget_a_silent_wheel():
    wheel = Cammegh(37, poll_seconds=0.8)
    wheel.feed(f"{line(2, warnings=8)}junk\r*u OK\r".encode(), 0)
    assert wheel.gauges() == {"lines": 2, "errors": 1, "rpm": 17, "state": 2, "warnings": 8}
    said = [[type(each) for each in wheel.expire(now)] for now in (2.5, 3, 3.4)]
    assert said == [[Poll], [FaultRaised], [Poll]]
    assert wheel.gauges() == {"lines": 2, "errors": 1}


def test_the_wheels_fault_numbers():
    meanings = {
        1: "hardware", 2: "no ball (", 3: "position", 4: "direction", 5: "motor", 6: "encoder",
        7: "one way", 8: "one way", 11: "1 stuck", 12: "2 stuck", 13: "3 stuck",
        21: "1 blind", 22: "2 blind", 23: "3 blind", 100: "time-out", 9: "unknown",
    }  # fmt: skip
    assert [n for n, meaning in meanings.items() if meaning not in str(FaultLine(n))] == []


def test_the_bounds_of_polling():
    for milliseconds in (99, 1001):
        with pytest.raises(ValueError, match="from 100 to 1000"):
            CammeghSettings(port="x", poll_ms=milliseconds)
    for milliseconds in (100, 1000):
        wheel = CammeghSettings(port="x", poll_ms=milliseconds).decoder(37)
        wheel.expire(0)
        assert wheel.deadline() == milliseconds / 1000


@pytest.mark.parametrize(
    ("bookmark", "heard", "moved"),
    [
        (Bookmark(256, pocket="17"), [line(2, 1, "17")] * 2, False),
        (Bookmark(255, pocket="17"), [line(2, 256, "17")] * 2, False),
        (Bookmark(9, pocket="17"), [line(2, 1, "17")] * 2, True),
        (Bookmark(9, pocket="17"), [line(2, 10, "")] * 2, False),
        (Bookmark(9, pocket="17"), [line(2, 10, "17"), line(2, 10, "16")], False),
        (Bookmark(9, pocket="17"), [line(5, 9, "17")] * 2 + [line(2, 20, "4")] * 2, True),
        (Bookmark(9), [line(2, 9, "4")] * 2, False),
    ],
)
def test_whether_a_wheel_has_played_on_unheard(bookmark, heard, moved):
    assert bool(of_kind(hear(*heard, bookmark=bookmark), MovedOn)) == moved


@pytest.mark.parametrize(
    "before", [launch(2, "4")[2:], [line(2, 2, "4")] * 2, [line(5, 2, "4"), *launch(2, "4")]]
)
def test_a_restart_casts_no_doubt_on_a_spin_whose_bets_closed_in_time(before):
    readings = hear(*before, *drop(2, "4"), *result("17", 2), bookmark=Bookmark(1, pocket="4"))
    assert of_kind(readings, Number) == [Number("17")]


def test_a_new_table_may_join_a_spin_as_the_ball_drops():
    assert hear(*drop(), *result("17"))[-1] == Number("17")


def test_a_spin_that_was_resumed_can_still_be_called_off():
    heard = [SILENCE, *[line(3, warnings=8)] * 2]
    assert of_kind(hear(*heard, bookmark=Bookmark(1, rolling=True)), NoSpin)
    assert hear(SILENCE, *drop(), *result("4"), bookmark=Bookmark(1, True))[-1] == Number("4")


def test_a_failed_launch_is_believed_after_three_seconds():
    assert of_kind(hear(*[line(3, warnings=8)] * 9), NoSpin)


def test_a_spin_that_failed_leaves_its_counter_for_the_next():
    failed = [*launch(7, "9"), *[line(3, 7, "9", 2)] * 2, *[line(2, 7, "9")] * 2]
    assert hear(*failed, *drop(7, "9"), *result("17", 7))[-1] == Number("17")
    assert "no launch" in hear(*failed, *result("17", 7))[-1].doubt


@pytest.mark.parametrize(
    "ending", [[SILENCE, *[line(2, 7, "9")] * 2], [SILENCE, *[line(6)] * 2], [line(1)] * 2]
)
def test_a_spin_whose_end_was_not_heard_is_left_to_the_croupier(ending):
    [reading] = of_kind(after_drop(*ending), Number, NoSpin, NoNumber, MovedOn)
    assert (type(reading), reading.code) == (NoNumber, "no-number")


@pytest.mark.parametrize(
    ("bookmark", "counter", "spins"),
    [
        (Bookmark(9, pocket="17"), 11, 1),
        (Bookmark(9, pocket="17"), 13, 3),
        (Bookmark(9, rolling=True), 11, 2),
        (Bookmark(254, pocket="17"), 2, 3),
        (Bookmark(90, pocket="17"), 3, 2),  # after a power cycle
        (Bookmark(90, rolling=True), 3, 3),
    ],
)
def test_the_counter_says_how_many_spins_were_missed(bookmark, counter, spins):
    def said(*heard):
        return of_kind(hear(*heard, bookmark=bookmark), MovedOn, Launched, Number, SameSpin)

    assert said(*[line(2, counter, "4")] * 3) == [MovedOn("4", spins)]
    assert said(*[line(3, counter, "4")] * 3) == [MovedOn("4", spins), Launched()]
    assert said(*result("5", counter)) == [MovedOn("5", spins + 1)]


def test_a_new_table_counts_from_the_first_lines_that_it_hears():
    readings = hear(*[line(2, 40, "9")] * 2, SILENCE, *[line(2, 42, "4")] * 2)
    assert of_kind(readings, MovedOn) == [MovedOn("4", 2)]


def test_a_wheel_that_was_switched_off_and_on_no_longer_shows_its_result():
    readings = hear(*spin("17", 7), SILENCE, *[line(6)] * 30)
    assert of_kind(readings, MovedOn, SameSpin) == [MovedOn(None, spins=0)]


def test_a_ball_that_was_called_off_and_thrown_again_unheard_is_proposed():
    called_off = [*launch(), *[line(3, warnings=2)] * 2]
    assert hear(*called_off, SILENCE, *result("4"))[-1].pocket == "4"
    assert of_kind(hear(*called_off, *result("4"), *[line(2, 2, "4")] * 3), Number, MovedOn) == []


def test_the_same_spin_is_said_every_five_seconds_while_the_wheel_can_see():
    def count(*heard):
        return hear(*spin("17"), *heard).count(SameSpin("17"))

    assert count(*[line(2, 2, "17")] * 60) == 6
    assert count(SILENCE, *[line(2, 2, "17")] * 2) == 1
    assert count(*[line(2, 2, "17", 4)] * 60) == 0
    assert count("*F 21\r", *[line(2, 2, "17")] * 60) == 0
    assert count(*[line(3, 2, "17")] * 60) == 0
    assert count(SILENCE, line(2, 2, "17") * 9) == 0  # a backlog shows only what was so


@pytest.mark.parametrize("bookmark", [None, Bookmark(6, pocket="9")])
@pytest.mark.parametrize("delay", [0.0, 2.0])
def test_a_backlog_just_after_a_start_is_doubted(bookmark, delay):
    *_, number = hear(delay, "".join(spin("17", 7, "9")), bookmark=bookmark)
    assert (number.pocket, "closed late" in number.doubt) == ("17", True)


def test_each_thing_is_said_once():
    lost = after_drop(*[line(4, 7, "9", 1)] * 30)
    assert [reading.code for reading in lost] == ["ball-lost"]
    assert hear(line(4), *[line(2)] * 5) == [Slowing(), NotSlowing()]
    assert after_drop(*result("17", 7), line(5, 7, "")) == [Number("17")]


def test_a_ball_that_was_seen_to_drop_is_not_forgiven_by_one_line():
    readings = after_drop(line(3, 7, "9"), line(4, 7, "9"), line(3, 7, "9"), line(3, 7, "9"))
    assert Launched() in readings


def test_witnesses_serve_one_result():
    readings = after_drop(*result("17", 7, repeats=1), line(5, 8, "4"), line(5, 8, "4"))
    assert of_kind(readings, Remark) == []


LEAVINGS = [[line(2, 3, "21")], [line(3, 3, "21")], [line(2, 2, "21")] * 2]


@pytest.mark.parametrize("leaving", LEAVINGS)
@pytest.mark.parametrize("pocket", ["8", "21"])
@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize("seen", [True, False], ids=["launch seen", "result alone"])
def test_a_counter_that_comes_round_again_is_a_new_spin(leaving, pocket, restart, seen):
    first = [*spin("21", 2), *leaving]
    again = spin(pocket, 2, "33") if seen else result(pocket, 2)
    if restart:
        wheel = Cammegh(37)
        wheel.feed("".join(first).encode(), 0)
        readings = hear(*again, bookmark=wheel.bookmark())
    else:
        readings = hear(*first, 600.0, *again)[3:]
    [number] = of_kind(readings, Number, Disputed)
    assert (number.pocket, number.doubt is None) == (pocket, seen)


@pytest.mark.parametrize("corrupt", [line(1, 7, "17"), line(4, 7, "17"), line(5, 8, "17")])
def test_one_corrupt_line_does_not_leave_a_result(corrupt):
    readings = after_drop(*result("17", 7), corrupt, *result("17", 7))
    assert of_kind(readings, Number) == [Number("17")]


def test_after_a_power_cut_another_number_under_the_saved_counter_is_proposed():
    saved = Bookmark(2, pocket="21")
    assert hear(*result("21", 2), bookmark=saved) == [SameSpin("21")]
    [number] = hear(*result("8", 2), bookmark=saved)
    assert (number.pocket, "no launch" in number.doubt) == ("8", True)


def test_a_no_spin_is_forgotten_once_the_counter_has_moved():
    failed = [*launch(), *[line(3, warnings=2)] * 2, *result("4"), line(2, 2, "4")]
    assert hear(*failed, SILENCE, *result("17"))[-1].pocket == "17"


def test_one_corrupt_counter_does_not_revive_a_no_spin():
    failed = [*launch(2), *[line(3, 2, warnings=2)] * 2, line(4, 3), *drop(2), *result("4", 2)]
    assert of_kind(hear(*failed), Number) == []


RUBBISH = "*X;4;0\xff7; 9;0;170;0\r\n"


def test_a_number_from_a_noisy_spin_is_only_proposed():
    """Two lines that are spoilt alike agree, so 17 has become 16 here."""
    noisy = RUBBISH, *drop(7, "9"), RUBBISH, *drop(7, "9")
    (number,) = of_kind(after_drop(*noisy, *result("16", 7)), Number)
    assert "noisy" in number.doubt


def test_one_burst_of_noise_casts_no_doubt():
    burst = RUBBISH, RUBBISH, RUBBISH, *drop(7, "9")
    assert of_kind(after_drop(*burst, *result("17", 7)), Number) == [Number("17")]


def test_noise_before_the_launch_casts_no_doubt():
    noisy = RUBBISH, line(2, 7, "9"), RUBBISH, line(2, 7, "9")
    assert of_kind(hear(*noisy, *spin("17", 7, "9")), Number) == [Number("17")]
