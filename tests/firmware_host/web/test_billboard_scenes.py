"""What the billboard says in each state, and that it fits. One page shows them all."""

from decimal import Decimal

import pytest
from playwright.sync_api import expect

from firmware_host.config.screens import ScreenSettings
from firmware_host.rules.lamps import STATUS_LAMPS
from firmware_host.rules.limits import Limits
from firmware_host.web.appearance import ASSETS
from tests.support import wire
from tests.support.billboard import PORTRAIT, SHAPES, Billboard
from tests.support.core import Core
from tests.support.scenes import LONGEST_MESSAGE, scene, scenes
from tests.support.scripted_web import ScriptedWeb


@pytest.fixture(scope="module")
def web():
    with ScriptedWeb() as web:
        yield web


@pytest.fixture(scope="module")
def billboard(browser, web):
    with Billboard(browser, web, PORTRAIT) as billboard:
        yield billboard


@pytest.fixture
def show(web, billboard):
    def show(what, **screens):
        web.screens = ScreenSettings(**screens)
        web.show(scenes()[what] if isinstance(what, str) else what, billboard)
        return billboard

    return show


def texts(billboard, selector):
    return billboard(selector).all_text_contents()


@pytest.mark.parametrize(
    ("shape", "theme", "language", "calls"),
    [
        ("portrait", "1900", "de", "translated"),
        ("landscape", "1900", "es", "translated"),
        ("portrait", "1900", "fr", "french"),
        ("landscape", "modern", "de", "translated"),
        ("portrait", "modern", "it", "translated"),
        ("4x3", "1900", "de", "translated"),
        ("5x4", "1900", "en", "french"),
        ("5x4", "modern", "it", "translated"),
    ],
)
def test_no_text_is_cut_crowded_or_small(billboard, show, shape, theme, language, calls):
    """The scenes have both cloths, and one has every tie."""
    house = {"logo": str(ASSETS / "icon.svg"), "message": LONGEST_MESSAGE}
    billboard.resize(SHAPES[shape])
    faults = {}
    for name in scenes():
        show(name, theme=theme, language=language, calls=calls, **house)
        faults[name] = billboard.layout_faults()
        if name in ("double-zero-corrected", "roulette-betting", "cards-pass", "longest-row"):
            faults |= {(name, panel): billboard.layout_faults() for panel in billboard.panels()}
    assert {name: found for name, found in faults.items() if found} == {}


def test_in_every_state_it_agrees_with_the_lamps(show):
    for name, (status, *_) in scenes().items():
        billboard = show(name)
        is_open = texts(billboard, ".headline") == ["Bets open"]
        assert is_open == ("bets-open" in status.lit), name
        assert not (is_open and "est fait" in billboard("#banner").text_content()), name
        assert "fault" not in billboard("#live").text_content().lower(), name
        squares = {lamp for lamp in status.lit if lamp not in (*STATUS_LAMPS, "apres")}
        if status.phase != "result" or status.dark:
            assert billboard(".lit, .winner, .wins").count() == 0, name
        elif not status.restored:
            assert billboard.lit() == squares, name


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("roulette-betting", ["On zero, stakes on the even chances go to prison"]),
        ("roulette-zero", ["In prison: all even chances"]),
        (
            "roulette-prison-result",
            ["Released from prison: noir, impair, manque", "Taken from prison: rouge, pair, passe"],
        ),
        (
            "double-zero-result",
            ["The last level loses: all even chances", "In prison: all even chances (level 2)"],
        ),
        (
            "double-zero-corrected",
            [
                "This result has been corrected",
                "Level 1 goes free, the rest moves up: rouge, impair, passe",
                "Taken from prison: noir, pair, manque",
            ],
        ),
        (
            "double-zero-betting",
            ["Coup 114 has been corrected: 27", "In prison: rouge, impair, passe"],
        ),
        ("partage-zero", ["On zero, half of each even-chance stake is returned"]),
        ("roulette-void", ["Coup 127 was void: no stake won or lost"]),
        ("cards-result", ["A tie at 31 is a refait: all stakes go to prison"]),
    ],
)
def test_it_says_what_happens_to_the_stakes(show, name, lines):
    assert texts(show(name), "#notices p") == lines


def test_prison_lines_are_drawn_only_where_there_is_a_prison(show):
    assert show("roulette-zero")(".cloth .prison").count() == 6
    assert show("partage-zero")(".cloth .prison").count() == 0


def test_a_fault_is_a_pause_only_while_play_waits(show):
    assert texts(show("roulette-held"), ".headline") == ["Play paused"]
    billboard = show("roulette-fault")
    assert texts(billboard, ".headline") == ["Bets open"]
    assert "pause" not in billboard("#live").text_content()
    table = Core()
    table.wait(60)
    table.give("no-more-bets")
    assert texts(show(scene(table)), "#notices .paused") == ["Play is paused. One moment, please"]


def test_each_cloth_has_its_own_words(show):
    words = ".cloth :is(.column, .dozen, .chance)"
    assert texts(show("american-result"), words) == [
        *["2 to 1"] * 3,
        *("1st 12", "2nd 12", "3rd 12", "1 to 18", "Even", "Red", "Black", "Odd", "19 to 36"),
    ]
    assert " ".join(texts(show("roulette-result"), words)).split() == [
        *("Manque", "Passe", "Impair", "Pair", "Rouge", "Noir"),
        *("12P", "12P", "12M", "12M", "12D", "12D"),
    ]


def test_with_the_calls_in_english_a_coup_is_a_spin_or_a_hand(show):
    for name, word in ("roulette-void", "spin"), ("cards-pass", "hand"):
        billboard = show(name, calls="translated")
        assert texts(billboard, "#notices .void")[0].startswith(word.capitalize())
        for _ in billboard.panels():
            assert "coup" not in billboard("#live").text_content().lower()
        expect(billboard.turn_to("chances")).to_contain_text(f"the next {word}")


def test_a_past_number_is_labelled_and_gone_once_the_ball_is_launched(show):
    assert texts(show("roulette-betting"), ".medallion.past *") == ["Last number", "8", "Noir"]
    for name in "roulette-spinning", "roulette-void", "double-zero-confirming":
        assert show(name)(".medallion").count() == 0


def test_a_restored_result_is_not_shown_as_live(show):
    billboard = show("roulette-restored")
    assert texts(billboard, ".call") == ["The last result before the restart"]
    assert texts(billboard, ".medallion.past .number") == ["36"]
    assert billboard("#marquee .lit").count() == 0


@pytest.mark.parametrize("name", ["roulette-dark", "cards-dark"])
def test_a_result_that_is_not_lit_again_awaits_the_croupier(show, name):
    billboard = show(name)
    assert texts(billboard, ".call") == ["The last result before the restart"]
    assert texts(billboard, "#notices .awaiting")[0].startswith("Awaiting the croupier")
    assert billboard(".lit, .winner, .wins, .cloth").count() == 0


def test_a_result_that_has_gone_dark_with_time_is_the_last_result_and_no_pause(show):
    billboard = show("roulette-faded")
    assert texts(billboard, "#banner p") == ["Bets closed", "Last result"]
    assert texts(billboard, ".medallion.past .number") == ["17"]
    assert texts(billboard, "#notices p")[0] == "Released from prison: noir, impair, manque"
    billboard = show("cards-faded")
    assert texts(billboard, ".past .total") == ["33", "37"]
    assert texts(billboard, ".why") == ["Last result: Rouge perd et couleur"]


def test_a_result_that_is_taken_back_leaves_the_marquee(show):
    assert texts(show("roulette-taken-back"), "#marquee b") == ["0"]


def test_the_marquee_has_noir_left_rouge_right_and_zero_between(show):
    billboard = show("roulette-result")
    assert texts(billboard, "#marquee b")[:4] == ["36", "29", "17", "0"]
    rouge, noir, _, zero, *older = (
        element.bounding_box() for element in billboard("#marquee b").all()
    )
    assert noir["x"] < zero["x"] < rouge["x"]
    assert len(older) == 10


@pytest.mark.parametrize(
    ("rule", "card", "line"),
    [
        ("first-of-coup", "10 of spades", "Inverse: this card is not red"),
        ("first-of-winning-row", "9 of hearts", "Couleur: this card is red too"),
        ("last-of-winning-row", "4 of clubs", "Inverse: this card is not red"),
    ],
)
def test_the_cards_say_why_a_row_and_couleur_won(show, rule, card, line):
    table = Core("trente-et-quarante", table={"confirm": False}, cards={"colour": rule})
    table.deal("TS KD QH 7D 9H JC KH 4C")
    billboard = show(scene(table))
    assert texts(billboard, ".why p") == ["Rouge wins: 33 is lower than 37", line]
    expect(billboard(".deciding")).to_have_accessible_name(card)


@pytest.mark.parametrize(("last", "name"), [("5S", "Refait"), ("5H", "31 = 31")])
def test_a_refait_is_named_and_an_ordinary_tie_at_31_is_not(show, last, name):
    table = Core("rouge-et-noir", table={"confirm": False}, cards={"refait": "homburg"})
    for _ in range(2):  # the second finds the prison full
        table.deal(f"{wire.REFAIT[:-2]}{last}")
        billboard = show(scene(table))
        assert texts(billboard, "#marquee .lit") == [name]
        assert texts(billboard, ".why")[0].startswith("Refait") == (name == "Refait")
        table.give("next")


def test_the_cards_say_what_is_awaited_and_when_they_ran_out(show):
    assert "once the croupier has checked" in texts(show("cards-confirming"), "#stage")[0]
    assert texts(show("cards-pass"), "#stage h2") == ["Les cartes passent"]


def test_the_rows_do_not_vanish_while_a_slow_disk_saves_them(show):
    table = Core("rouge-et-noir", table={"confirm": False})
    table.deal(wire.NOIR_WINS[:-3])
    show(scene(table))
    table.disk = "slow"
    table.deal(wire.NOIR_WINS[-2:])
    assert texts(show(scene(table)), ".total") == ["33", "29"]


def test_statistics_wait_for_enough_coups_and_foretell_nothing(show):
    assert set(show("partage-zero").panels()) == {"pays"}
    table = Core()
    table.spin(*["0", "1", "2", "2"] * 5)
    billboard = show(scene(table))
    assert set(billboard.panels()) == {"chances", "thirds", "pays", "limits"}
    billboard.turn_to("chances")
    assert texts(billboard, ".share:first-of-type b") == ["25%", "50%", "25%"]
    billboard.turn_to("thirds")
    assert texts(billboard, ".pillar b") == ["75%", "0%", "0%", "25%", "25%", "50%", "0%", "25%"]

    billboard = show("roulette-betting")
    caveats = {panel for panel in billboard.panels() if billboard(".caveat").count()}
    assert caveats == {"chances", "thirds", "extremes", "racetrack"}


@pytest.mark.parametrize(
    ("language", "currency", "written"),
    [
        ("en", "€", "€12,000.50"),
        ("en", "CHF", "CHF\xa012,000.50"),
        ("en", "florins", "12,000.50\xa0florins"),
        ("fr", "€", "12\u202f000,50\xa0€"),
        ("de", "", "12.000,50"),
    ],
)
def test_money_is_written_as_the_language_writes_it(show, language, currency, written):
    limits = Limits(maximum=Decimal("12000.5"), currency=currency)
    billboard = show(scene(Core(), limits), language=language)
    billboard.turn_to("limits")
    assert texts(billboard, ".sum") == [written]


def test_the_calls_stay_french_unless_they_are_translated(show):
    french = ["Keine Einsätze", "Trente-six, rouge, pair et passe"]
    assert texts(show("roulette-result", language="de"), "#banner p") == french
    billboard = show("roulette-result", language="de", calls="translated")
    assert texts(billboard, ".call") == ["36, Rot, Gerade und Hoch"]


def test_only_transform_and_opacity_move_and_only_if_motion_is_welcome(show):
    moving = """document.getAnimations().flatMap(
        it => it.effect.getKeyframes().flatMap(Object.keys))"""
    billboard = show("roulette-spinning")
    assert billboard.page.evaluate(moving) == []
    billboard.page.emulate_media(reduced_motion="no-preference")
    # Paused, so that none ends before it is seen.
    billboard.page.context.new_cdp_session(billboard.page).send(
        "Animation.setPlaybackRate", {"playbackRate": 0}
    )
    moved = set()
    for name in "roulette-spinning", "roulette-no-more-bets", "roulette-result", "cards-dealing":
        moved |= set(show(name).page.evaluate(moving))
    billboard.page.emulate_media(reduced_motion="reduce")
    timing = {"offset", "computedOffset", "easing", "composite"}
    assert moved - timing == {"rotate", "scale", "translate", "opacity"}


def test_as_time_passes_the_panels_rotate_and_the_picture_shifts(browser, web, show):
    show("roulette-betting")
    with Billboard(browser, web, PORTRAIT) as billboard:
        billboard.page.clock.install()
        billboard.page.reload()
        billboard.reach("betting")
        expect(billboard(".fact.chances")).to_be_visible()
        billboard.page.clock.fast_forward(10_000)
        expect(billboard(".fact.thirds")).to_be_visible()

        places = set()
        for _ in range(20):
            billboard.page.clock.fast_forward(60_000)
            places.add(tuple(billboard("body").bounding_box()[axis] for axis in "xy"))
        assert len(places) > 8
        assert max(abs(shift) for place in places for shift in place) <= 10
