import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.readings import Drawn, Remark
from hardware.shoe.beetek import Beetek
from tests.support.playing import chunks, play

CARD = b"[Game]<Card:4S>"
BLANK = b"[Game]<Game>"
ALARM = b"[Game]<Alarm:E3 Card Not Read>"
MODE_ALARM = b"[GameAlarm]<Alarm:E3 Card Not Read>"
FRAMES = {
    CARD: Drawn("4S"),
    b"[Game]<Card:10H>": Drawn("TH"),
    b"[Manual Burn Cards]<Card:TD>": Drawn("TD"),
    BLANK: Drawn(None),
    ALARM: Drawn(None),
    MODE_ALARM: Drawn(None),
    b"[Game]<Alarm:E1 Cover Open>": Remark("The shoe reports 'Alarm:E1 Cover Open'."),
    b"<W0x01>": Remark("The shoe reports 'W0x01'."),
}


def readings(*reads):
    return [reading for _, reading in play(Beetek(), reads)]


@given(
    st.lists(st.tuples(st.sampled_from(list(FRAMES)), st.lists(st.integers(0, 40))), max_size=8),
    st.sampled_from([b"", b"\r", b"\r\n", b"\0", b"\x03"]),
    st.floats(0, 0.09),
)
def test_a_read_may_end_anywhere(frames, ending, gap):
    reads = [
        read
        for n, (frame, cuts) in enumerate(frames)
        for read in chunks(frame + ending, cuts, 9 * n, gap)
    ]
    assert readings(*reads) == [FRAMES[frame] for frame, _ in frames]


@given(st.lists(st.binary(max_size=600) | st.text("[]<>Card:4S").map(str.encode), max_size=20))
def test_the_card_after_any_noise_is_read(noise):
    assert readings(*((0, data) for data in noise), (0, CARD))[-1] == Drawn("4S")


@pytest.mark.parametrize(
    ("reads", "drawn"),
    [
        pytest.param([(0, CARD + CARD)], ["4S", "4S"], id="twins"),
        pytest.param([(0, BLANK), (0.4, ALARM), (0.8, MODE_ALARM)], [None], id="one failed read"),
        pytest.param([(0, BLANK + ALARM), (0.6, BLANK + ALARM)], [None, None], id="two"),
        pytest.param([(0, BLANK + CARD + ALARM)], [None, "4S", None], id="two round a card"),
        pytest.param([(0, b"[Game]<Card:" + CARD)], [None, "4S"], id="torn, then whole"),
        pytest.param([(0, b"[Game]" + CARD)], [None, "4S"], id="only a mode"),
        pytest.param([(0, b"[Game]<Card:4"), (0.7, b"H>")], [None], id="a late tail"),
        pytest.param([(0, b"[Game]<Card:1S>")], [None], id="no such card"),
        pytest.param([(0, b"Shoe v1.0\r\n"), (1, CARD)], ["4S"], id="a banner"),
    ],
)
def test_each_card_is_drawn_once(reads, drawn):
    assert readings(*reads) == list(map(Drawn, drawn))


@pytest.mark.parametrize("frame", [CARD, BLANK])
def test_no_lost_byte_or_flipped_bit_loses_a_card_or_adds_one(frame):
    for at, byte in enumerate(frame):
        for damage in [b"", *(bytes([byte ^ 1 << bit]) for bit in range(8))]:
            damaged = frame[:at] + damage + frame[at + 1 :]
            assert [type(reading) for reading in readings((0, damaged))] == [Drawn], damaged


def test_a_fragment_does_not_cross_a_lost_port():
    shoe = Beetek()
    shoe.feed(b"[Game]<Card:4", 0)
    shoe.interrupt()
    assert shoe.feed(b"H>", 0.01) == [Drawn(None)]


def test_frames_are_counted_and_their_endings_are_not():
    shoe = Beetek()
    play(shoe, [(0, CARD + b"\r\n"), (1, CARD + b"\0"), (2, CARD + b"\x03"), (3, BLANK)])
    assert shoe.gauges() == {"lines": 3, "errors": 1}


@pytest.mark.parametrize("scrap", [b"<Card:4X>", b"<Card:4"])
def test_what_is_left_of_a_card_is_an_unread_card(scrap):
    assert readings((0, scrap)) == [Drawn(None)]


def test_a_frame_that_was_never_a_card_is_only_counted():
    shoe = Beetek()
    assert shoe.feed(b"<Hello>junk" + CARD, 0) == [Drawn("4S")]
    assert shoe.gauges() == {"lines": 1, "errors": 2}


def test_reports_of_one_failed_read_are_timed_from_each_other():
    assert readings((100, BLANK), (100.9, ALARM), (101.8, MODE_ALARM)) == [Drawn(None)]
    assert readings((100, BLANK), (101.1, ALARM)) == [Drawn(None)] * 2


def test_frames_may_be_split_again_after_a_lost_port():
    shoe = Beetek()
    shoe.interrupt()
    assert shoe.feed(CARD[:9], 0) + shoe.feed(CARD[9:], 0.01) == [Drawn("4S")]


@pytest.mark.parametrize(
    "failed",
    [b"\x02\x18\r\n", b"\x15\r", b"\x15", b"\x07\x03", b"\xff\r", b"<\x18>", b"NoRead\r\n", b"?\r"],
)
@pytest.mark.parametrize("gap", [0, 1])
def test_a_failed_read_outside_any_frame_keeps_its_place(failed, gap):
    heard = readings((0, CARD + b"\r\n"), (gap, failed), (2 * gap, CARD))
    assert heard == [Drawn("4S"), Drawn(None), Drawn("4S")]


def test_a_control_byte_and_its_alarm_are_one_card_and_a_glitch_is_none():
    assert readings((0, b"\x15\r"), (0.6, MODE_ALARM), (5, b"\xff")) == [Drawn(None)]
