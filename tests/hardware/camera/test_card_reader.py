from random import Random

import numpy as np
import pytest

from hardware.camera.cards.reader import CardReader
from hardware.camera.cards.settings import CardCameraSettings
from hardware.camera.reader import Frame
from hardware.errors import DeviceError
from hardware.shoe.cards import PACK
from sim.camera.cards import CLOTH as CLOTH_COLOUR
from sim.camera.cards import MIDDLE, PAPER, SPOT, draw_face, lay_card, lay_chip
from sim.camera.mishaps import blur, glare, grain, hand, knock
from tests.support.card_camera import CLOTH, showing, taught_pack

EMPTY = [CLOTH] * 3
PALM = hand(CLOTH, (320, -300), 1.57, 70)


@pytest.fixture
def reader():
    return CardReader(taught_pack(), SPOT)


def watch(reader, *images, seconds=0.1):
    frames = (Frame(image, count * seconds) for count, image in enumerate(images))
    return [seen.value or seen.word for frame in frames for seen in reader.see(frame)]


@pytest.mark.parametrize("french", [False, True])
def test_cards_are_read_at_any_angle_and_size(french):
    reader, rng = CardReader(taught_pack(french=french), SPOT), Random(0)
    for card in PACK[french::7]:
        laid = showing(card, french=french, degrees=rng.uniform(0, 360), width=rng.uniform(80, 160))
        assert reader.read_still(grain(blur(laid, 0.7), rng)) == card


@pytest.mark.parametrize(("card", "like"), [("5H", "4H"), ("3S", "2S"), ("3D", "2D")])
def test_a_hidden_middle_pip_does_not_make_another_card(reader, card, like):
    wiped = draw_face(card).copy()
    wiped[150:200, 102:148] = PAPER
    assert reader.read_still(lay_card(CLOTH, wiped)) is None
    for spoilt in glare(showing(card), MIDDLE, 20), hand(showing(card), (305, 240), 0, 28):
        assert reader.read_still(spoilt) in (card, None)
    assert reader.read_still(showing(like)) == like


@pytest.mark.parametrize("corner", [np.s_[:56, :44], np.s_[-56:, -44:]])
def test_each_corner_must_agree(reader, corner):
    forged = draw_face("5H").copy()
    forged[corner] = draw_face("6H")[corner]
    assert reader.read_still(lay_card(CLOTH, forged)) is None


def test_a_card_is_read_while_it_is_held_by_its_edge(reader):
    assert reader.read_still(hand(showing("7D"), (372, 220), 0, 22)) == "7D"


def test_a_box_printed_on_the_cloth_is_no_card():
    reader = CardReader(taught_pack(), None)
    assert watch(reader, *EMPTY, *[showing("QH")] * 3, *EMPTY) == ["QH"]


def test_two_cards_or_a_back_are_no_card(reader):
    two = lay_card(showing("7D", place=(245, 240)), draw_face("8D"), (395, 240))
    assert [reader.read_still(one) for one in (two, showing("back"), CLOTH)] == [None] * 3


def test_a_card_needs_several_frames_and_is_said_once(reader):
    assert watch(reader, *EMPTY, *[showing("QH")] * 2) == []
    assert watch(reader, *[showing("QH")] * 4, *EMPTY) == ["QH"]


def test_the_same_card_counts_again_after_an_empty_spot(reader):
    first, second = [showing("QH")] * 3, [showing("QH", degrees=8)] * 3
    assert watch(reader, *EMPTY, *first, *EMPTY, *second) == ["QH", "QH"]


def test_a_card_that_a_hand_hides_for_a_while_counts_once(reader):
    first, nudged = [showing("QH")] * 3, [showing("QH", degrees=8)] * 3
    assert watch(reader, *EMPTY, *first, *[PALM] * 5, *nudged, *EMPTY) == ["QH"]


def test_a_card_under_a_sleeve_like_the_cloth_does_not_count_twice(reader):
    card, sleeve = [showing("QH")] * 3, [np.full_like(CLOTH, CLOTH_COLOUR)] * 4
    assert watch(reader, *EMPTY, *card, *sleeve, *card) == ["QH", "unread"]


def test_a_second_card_with_no_empty_spot_between_is_unread(reader):
    assert watch(reader, *EMPTY, *[showing("QH")] * 3, *[showing("2S")] * 5) == ["QH", "unread"]


def test_a_card_that_lies_there_from_the_start_is_unread(reader):
    assert watch(reader, *[showing("QH")] * 4, *EMPTY) == ["unread"]


@pytest.mark.parametrize("image", [showing("back"), blur(showing("8S"), 4)])
def test_what_cannot_be_read_is_unread_when_it_goes_or_has_rested_long(reader, image):
    assert watch(reader, *EMPTY, *[image] * 3) == []
    assert watch(reader, *EMPTY) == ["unread"]
    assert watch(reader, *[image] * 4, seconds=1) == ["unread"]
    assert watch(reader, *EMPTY) == []


def test_a_hand_or_a_chip_is_nothing(reader):
    chip, finger = lay_chip(CLOTH, (300, 200)), hand(CLOTH, (300, 200), 1, 26)
    at_the_edge = lay_chip(CLOTH, (180, 90))
    things = [image for thing in (chip, at_the_edge, finger, PALM) for image in [thing] * 4 + EMPTY]
    assert watch(reader, *EMPTY, *things, seconds=1) == []


def test_a_chip_left_on_the_spot_does_not_stop_the_deal(reader):
    chip = lay_chip(CLOTH, (215, 130))
    cards = [[lay_card(chip, draw_face(card), (360, 270))] * 3 for card in ("AS", "KD")]
    assert watch(reader, *[chip] * 3, *cards[0], *[chip] * 3, *cards[1]) == ["AS", "KD"]


def test_cards_that_keep_landing_across_the_edge_mean_a_knock(reader):
    astray = [knock(showing("9H"), (130, 0))] * 2 + [knock(CLOTH, (130, 0))] * 3
    assert watch(reader, *EMPTY, *astray * 3, seconds=0.5) == ["unread"] * 3
    assert reader.trouble == "knocked"
    assert watch(reader, *[showing("9H")] * 3) == ["9H"]
    assert reader.trouble is None


def test_a_covered_camera_is_trouble_and_a_new_light_is_not(reader):
    watch(reader, *EMPTY, *[CLOTH // 10] * 4, seconds=4)
    assert reader.trouble == "covered"
    watch(reader, *[(CLOTH * (0.4, 0.9, 1.4)).astype(np.uint8)] * 6, seconds=4)
    assert reader.trouble is None


def test_a_camera_that_is_covered_from_the_start_is_trouble(reader):
    watch(reader, *[CLOTH // 10] * 4, seconds=4)
    assert reader.trouble == "covered"


def test_the_picture_shows_nothing_beyond_the_spot(reader):
    image = showing("QH")
    image[:78] = image[403:] = image[:, :168] = image[:, 473:] = (255, 0, 255)
    frames = [*EMPTY, *[image] * 3]
    (seen,) = [seen for count, one in enumerate(frames) for seen in reader.see(Frame(one, count))]
    assert (seen.picture[..., 1] > 10).all()
    assert CardReader(taught_pack(), None).read_still(seen.picture) == "QH"


def test_a_spot_outside_the_picture_is_named(reader):
    with pytest.raises(DeviceError, match="outside the picture, which is 400 by 300"):
        reader.read_still(CLOTH[:300, :400])


@pytest.mark.parametrize(
    ("spot", "reason"),
    [
        (((0, 0), (50, 0), (50, 200), (0, 200)), "side of 50 pixels"),
        (((0, 0), (200, 0), (400, 10), (600, 0)), "far from a rectangle"),
        (((0, 0), (200, 0), (200, float("nan")), (0, 200)), "four corners"),
    ],
)
def test_an_unfit_spot_is_refused(spot, reason):
    with pytest.raises(ValueError, match=reason):
        CardCameraSettings(spot=spot).validate()
