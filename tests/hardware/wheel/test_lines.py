import pytest

from firmware_host.errors import BadInput
from hardware.readings import Disputed, Launched, NoNumber, NoSpin, Number, Slowing
from hardware.wheel.lines import LinesSettings
from hardware.wheel.patterns import check_pattern
from tests.support.core import Core, configure

WHEEL = {"driver": "lines", "port": "/dev/reader"}
OTHER_MAKER = {"launched": "EVT GO", "slowing": "EVT CLOSE", "number": r"WIN=(\d+) .*"}


def heard(*reads, apart=3, pockets=37, **patterns):
    decoder = LinesSettings(port="", **patterns).decoder(pockets)
    return [it for n, data in enumerate(reads) for it in decoder.feed(data, n * apart)]


def test_the_plain_protocol_in_any_case_and_among_other_talk():
    assert heard(b"ready\r\nSpin\r\n", b" nmb \n", b"07\r", b"SPIN\nvoid\n") == [
        *(Launched(), Slowing(), Number("7")),
        *(Launched(), NoSpin("The reader called the spin off")),
    ]


def test_patterns_replace_the_plain_protocol_and_match_whole_lines():
    reads = b"SPIN\n17\nEVT GONE\n", b"EVT GO\n", b"EVT CLOSE\n", b"xWIN=4 \nWIN=17 rpm=20\n"
    assert heard(*reads, **OTHER_MAKER) == [Launched(), Slowing(), Number("17")]


def test_a_repeat_is_one_event_and_the_same_number_may_win_twice():
    spin = [b"SPIN\n"] * 9 + [b"NMB\n"] * 3 + [b"17\n"] * 9
    assert heard(*spin * 2, apart=0.5) == [Launched(), Slowing(), Number("17")] * 2
    assert heard(b"SPIN\n", b"17\n", b"17\n") == [Launched(), Number("17")]
    assert heard(b"17\n", b"17\n") == [Number("17")] * 2
    assert heard(b"17\n16\n") == [Number("17"), Disputed("16")]


@pytest.mark.parametrize(("text", "code"), [(b"37", "no-number"), (b"00", "wrong-wheel")])
def test_a_number_that_the_wheel_lacks_is_none(text, code):
    [reading] = heard(text + b"\n")
    assert (type(reading), reading.code) == (NoNumber, code)
    assert heard(b"00\n", b"0\n", pockets=38) == [Number("00"), Number("0")]


@pytest.mark.parametrize("spoilt", [b"1", b"\xff\xfe\n", b"0" * 1_000_000 + b"4\n"], ids=len)
def test_a_torn_or_overlong_line_is_no_number_and_puts_the_next_in_doubt(spoilt):
    doubt = "a line from the reader could not be read"
    assert heard(b"SPIN\n", spoilt, b"7\n") == [Launched(), Number("7", doubt)]


@pytest.mark.parametrize(
    ("before", "held_back"),
    [(b"\n", b"SPIN\nNMB\n7\n"), (b"SPIN\n", b"NMB\n7\n"), (b"\n", b"SPIN\n4\nSPIN\n7\n")],
)
def test_a_number_out_of_a_backlog_is_in_doubt_and_the_next_is_not(before, held_back):
    readings = heard(before, held_back, b"SPIN\n", b"NMB\n", b"9\n")
    *late, live = (it for it in readings if isinstance(it, Number))
    assert (late[-1].pocket, live) == ("7", Number("9"))
    assert all("came late" in it.doubt for it in late)


def test_a_spin_that_was_entered_by_hand_is_not_lit_again_when_its_lines_arrive():
    table = Core(wheel=WHEEL, table={"confirm": False})
    table.give("no-more-bets")
    table.give("enter", "17")
    table.wait(20)
    table.hear("SPIN\nNMB\n17\n")
    assert (table.phase, table.faults) == ("held", ["doubtful-number"])


def test_it_is_confirmed_by_default_and_its_silence_is_no_fault():
    table = Core(wheel=WHEEL)
    table.wait(1000)
    table.hear("SPIN\n", "NMB\n", "17\n")
    assert (table.phase, table.faults) == ("confirming", [])
    table.give("confirm")
    assert "17" in table.lit


@pytest.mark.parametrize(
    "pattern",
    [
        r"\s*WIN\s*=\s*(\d+)\s*.*",
        r"(?:RED|BLACK|ZERO)?\s*(\d{1,2})(?:;.*)?",
        r"[^;]*;[^;]*;[^;]*;[^;]*;(\d+);[^;]*;.*",
        r".*number=(\d+).*",
    ],
)
def test_an_everyday_pattern_is_taken(pattern):
    assert check_pattern("number", pattern).groups == 1


@pytest.mark.parametrize(
    ("patterns", "why"),
    [
        ({"number": "(17"}, "no regular expression"),
        ({"number": "(a{99999999999})"}, "no regular expression"),
        ({"number": r"\d+"}, "one group"),
        ({"launched": "GO"}, "number needs"),
        ({"number": r"(\d+)+x"}, "too long"),
        ({"number": r"(?:a|a)*(\d)"}, "too long"),
        ({"number": r"(?:a?){30}a{30}(\d)"}, "too long"),
        ({"number": r"(?=(?:\w+\s?)*$)(\d)"}, "too long"),
        ({"number": r".*.*.*.*.*(\d)"}, "too long"),
        ({"number": r"(?i)a*A*a*A*a*(\d)"}, "too long"),
    ],
)
def test_a_bad_pattern_is_refused(patterns, why):
    with pytest.raises(BadInput, match=why):
        configure(wheel=WHEEL | patterns)
