import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_host.config import parse_config
from hardware.readings import Drawn
from hardware.shoe.barcode import BarcodeSettings
from tests.support.playing import chunks, play

CODES = {b"1010": "AS", b"2100": "TH", b"3020": "2C", b"4130": "KD"}


def scanner(**settings):
    return BarcodeSettings(port="loop://", **settings).decoder()


def cards(*reads, **settings):
    return [reading.card for _, reading in play(scanner(**settings), reads)]


@given(
    st.lists(st.tuples(st.sampled_from(list(CODES)), st.lists(st.integers(0, 5))), max_size=8),
    st.sampled_from([b"\r", b"\n", b"\r\n", b"\n\r", b"\t", b"\x03", b"\x03\r\n", b"\r\x03"]),
    st.sampled_from([b"", b"\x02", b"]C0", b"\x02]E4", b"]d1"]),
    st.floats(0, 0.09),
)
def test_a_read_may_end_anywhere(scans, ending, prefix, gap):
    reads = [
        read
        for n, (code, cuts) in enumerate(scans)
        for read in chunks(prefix + code + ending, cuts, n, gap)
    ]
    assert cards(*reads) == [CODES[code] for code, _ in scans]


@given(st.lists(st.tuples(st.floats(0, 0.3), st.binary(max_size=400)), max_size=20))
def test_the_card_after_any_noise_is_read(noise):
    reads, now = [], 0
    for gap, data in noise:
        now += gap
        reads.append((now, data))
    assert cards(*reads, (now + 0.3, b"3020\r"))[-1] == "2C"


@pytest.mark.parametrize(
    ("reads", "drawn"),
    [
        pytest.param([(n / 5, b"3020\r") for n in range(20)], ["2C"], id="held in view"),
        pytest.param([(0, b"3020\r"), (0.26, b"3020\r")], ["2C", "2C"], id="its twin"),
        pytest.param([(0, b"3020\r4130\r")], ["2C", "KD"], id="a backlog"),
        pytest.param([(0, b"3020\r9999\r4130\r")], ["2C", None, "KD"], id="unknown, in order"),
        pytest.param([(n / 5, b"9999\r") for n in range(9)], [None], id="unknown, held in view"),
        pytest.param([(0, b"9999\r8888\r")], [None, None], id="two unknown"),
        pytest.param([(0, b"30"), (1, b"4130\r")], [None, "KD"], id="a fragment"),
        pytest.param([(0, b"30"), (1, b"20\r")], [None, None], id="fragments never join"),
        pytest.param([(0, b"30"), (0.22, b"20\r")], [None], id="a late tail"),
        pytest.param([(0, b"3020")], [None], id="no terminator"),
        pytest.param([(0, b"3020\r"), (0.1, b"30\r"), (0.3, b"3020\r")], ["2C"], id="torn repeat"),
        pytest.param([(0, b"3020\r"), (0.1, b"30203020\r")], ["2C"], id="merged repeats"),
        pytest.param([(0, b"30"), (0.1, b"3020\r"), (0.2, b"3020\r")], [None], id="torn first"),
        pytest.param([(0, b"1010\r0\r3020\r")], ["AS", "2C"], id="a scrap hides no card"),
        pytest.param([(0, b"0\r1010\r3020\r")], [None, "2C"], id="a scrap is of one card"),
        pytest.param([(0, b"3020\r3p20\r3020\r")], ["2C", None], id="garbled repeat"),
        pytest.param([(0, b"\0"), (1, b"\xff"), (2, b"3020\r")], ["2C"], id="glitches"),
        pytest.param([(0, b"\x98\xe6\x80\xf8\x9e")], [None], id="wrong baud rate"),
        pytest.param([(n / 99, b"x%dxxxx\r" % n) for n in range(500)], [None], id="a flood"),
        pytest.param([(0, b"\x023020\r\n\x03"), (1, b"\x024130\x03\r")], ["2C", "KD"], id="STX"),
    ],
)
def test_each_card_is_drawn_once(reads, drawn):
    assert cards(*reads) == drawn


def test_repeats_can_be_left_in():
    assert cards((0, b"3020\r3020\r"), repeat_ms=0) == ["2C", "2C"]


def test_a_fragment_is_reported_without_waiting_for_the_next_card():
    assert play(scanner(), [(5, b"30")]) == [(5.2, Drawn(None))]


def test_a_fragment_does_not_cross_a_lost_port():
    decoder = scanner()
    decoder.feed(b"30", 0)
    decoder.interrupt()
    assert decoder.feed(b"20\r", 0.01) == [Drawn(None)]


def test_scans_are_counted():
    decoder = scanner()
    play(decoder, [(0, b"3020\r3020\r"), (1, b"9999\r"), (2, b"\0")])
    assert decoder.gauges() == {"lines": 2, "errors": 2}


def test_a_table_replaces_the_studio_codes_and_outlives_its_file(tmp_path):
    (tmp_path / "tags.csv").write_text("code,card\n00aB,10♥\n", encoding="utf-8")
    settings = parse_config(
        {
            "table": {"game": "rouge-et-noir"},
            "shoe": {"driver": "barcode", "port": "loop://", "codes": "tags.csv"},
        },
        tmp_path,
    ).shoe
    (tmp_path / "tags.csv").unlink()
    decoder = msgspec.json.decode(msgspec.json.encode(settings), type=BarcodeSettings).decoder()
    assert decoder.feed(b"00Ab\r3020\r", 0) == [Drawn("TH"), Drawn(None)]


@pytest.mark.parametrize(
    ("codes", "why"), [({"1": "ZZ"}, "not a card"), ({"a": "AS", "A": "2S"}, "both"), ({}, "empty")]
)
def test_a_bad_table_in_the_settings_is_refused(codes, why):
    with pytest.raises(msgspec.ValidationError, match=why):
        msgspec.convert({"driver": "barcode", "port": "p", "codes": codes}, BarcodeSettings)


def test_only_the_scan_that_a_lost_port_tore_is_given_up():
    shoe = scanner()
    shoe.feed(b"21", 0)
    shoe.interrupt()
    heard = shoe.feed(b"41", 0.01) + shoe.feed(b"30\r", 0.02)
    assert (heard, shoe.gauges()) == ([Drawn(None), Drawn("KD")], {"lines": 1, "errors": 1})


def test_a_card_and_a_scrap_of_another_are_two_cards():
    assert cards((0, b"3020\r"), (0.1, b"413\r")) == ["2C", None]
    assert cards((0, b"413\r"), (0.1, b"3020\r")) == [None, "2C"]


@pytest.mark.parametrize("between", [b"", b"\x0b", b"M"], ids=["lost", "control", "letter"])
@pytest.mark.parametrize("run", [b"4130%b3020\r", b"3020%b4130\r"])
def test_a_code_that_runs_into_a_repeat_is_an_unread_card(run, between):
    assert cards((0, b"3020\r"), (0.1, run % between)) == ["2C", None]
    assert cards((0, b"3020\r"), (0.1, b"3020%b3020\r" % between)) == ["2C"]


def test_two_stray_bytes_are_a_glitch_and_three_are_a_card():
    assert cards((0, b"\xff\xfe"), (1, b"\xff\xfe\xfd")) == [None]


@pytest.mark.parametrize("ending", [b"\r", b"\r\n", b"\t", b"\x03"])
def test_anything_but_blank_space_before_a_terminator_is_a_card(ending):
    for byte in (bytes([n]) for n in range(256)):
        drawn = [] if byte in b" \t\r\n\x03" else [None]
        assert cards((0, byte + ending)) == drawn, byte


@pytest.mark.parametrize("failed", [b"\x02\x18\r\n", b"\x15", b"\x18", b"\x02\x15", b"]C0\r", b"?"])
def test_a_failed_read_keeps_its_place_among_the_cards(failed):
    assert cards((0, b"3020\r"), (1, failed), (2, b"4130\r")) == ["2C", None, "KD"]


def test_a_fragment_does_not_join_a_code_that_begins_with_stx():
    assert cards((0, b"\x0221\x024130\x03")) == [None, "KD"]
    assert cards((0, b"\xff\x024130\x03")) == ["KD"]


def test_a_table_may_include_the_aim_identifier():
    codes = {"]C0AB": "AS", "]E0AB": "2S", "CD": "3S"}
    reads = b"]C0AB\r]E0AB\r]C0CD\r]C1AB\r"
    assert cards((0, reads), codes=codes) == ["AS", "2S", "3S", None]


@pytest.mark.parametrize(
    ("reads", "drawn"),
    [
        ([(0, b"30"), (0.1, b"20"), (1, b"]C04130"), (2, b"1010\r")], ["2C", "KD", "AS"]),
        ([(0, b"302"), (1, b"9999"), (2, b"\x15"), (3, b"30204130")], [None] * 4),
        ([(n / 10, b"1010") for n in range(9)], ["AS"]),
        ([(n * 0.22, b"3020") for n in range(9)], ["2C"]),
        ([(0, b"3020"), (0.5, b"3020")], ["2C", "2C"]),
        ([(0, b"\x023020\x024130")], ["2C", "KD"]),
    ],
)
def test_an_unterminated_code_is_whole_once_silence_follows(reads, drawn):
    assert cards(*reads, unterminated=True) == drawn


def test_an_unterminated_code_that_a_lost_port_cut_off_is_unread():
    shoe = scanner(unterminated=True)
    shoe.feed(b"3020", 0)
    shoe.interrupt()
    assert shoe.expire(1) == [Drawn(None)]
