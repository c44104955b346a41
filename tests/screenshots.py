"""Photographs every phase of both games, on the real daemon: python -m tests.screenshots FOLDER

With --manual, it also renews the pictures in docs/images, which needs the drawings extra.
"""

import argparse
import random
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import expect

from hardware.shoe.cards import PACK
from tests.support import wire
from tests.support.browser import TABLET, Billboard, Console, Wheel, chromium, deal
from tests.support.daemon import SHOE, WHEEL, RunningTable, until
from tests.support.web import RunningWeb, add_staff

WALL = (1920, 1080)
SALON = f"""name = "Salon Privé"
{WHEEL}{SHOE}
[limits]
minimum = 5
maximum = 10000
maxima = {{ plein = 300, cheval = 600, transversale = 900, carre = 1200, sixain = 1800 }}
currency = "€"
"""
EXTREME = f"""name = "A table whose name is as long as the name of a table may be"
confirm = true
{WHEEL}{SHOE}
[roulette]
pockets = 38
prison_depth = 2
[limits]
minimum = 2.50
maximum = 1000000
currency = "florins"
"""
MANUAL = {
    "billboard-roulette": "roulette-result.landscape",
    "billboard-cards": "cards-result.landscape",
    "billboard-portrait": "roulette-zero.portrait",
    "console": "cards-confirming.console",
}


class Studio:
    def __init__(self, table, screens, folder):
        self.table, self.screens, self.folder = table, screens, folder
        self.console = screens["console"]

    def shoot(self, name, phase, only=None):
        self.table.reach(phase)
        for screen in self.screens.values():
            screen.reach(phase)
        self.shoot_as_it_is(name, only)

    def shoot_as_it_is(self, name, only=None):
        for view, screen in self.screens.items():
            if only in (None, view):
                screen.page.wait_for_timeout(500 if view == "console" else 100)
                screen.page.screenshot(path=self.folder / f"{name}.{view}.png")

    def shoot_dialog(self, name, phase):
        self.shoot(name, phase, only="console")
        self.console.page.keyboard.press("Escape")


def roulette(studio, wheel, chance):
    table, console = studio.table, studio.console
    studio.shoot("roulette-new", "betting")
    for coup in range(1, 121):
        wheel.spin(str(chance.randrange(37)))
        until(lambda coup=coup: (last := table.status().last) and last.coup == coup)
    table.give("next")
    studio.shoot("roulette-betting", "betting")
    wheel.launch()
    studio.shoot("roulette-spinning", "spinning")
    wheel.slow()
    studio.shoot("roulette-no-more-bets", "no-more-bets")
    wheel.land("0")
    studio.shoot("roulette-zero", "result")
    wheel.spin("17")
    expect(console(".announcement .chip")).to_have_text("17")
    studio.shoot("roulette-result", "result")
    console.tap_on_coup(122, "Payout")
    console.submit(stakes="17=10 17-20=5 dozen-1=20 noir=100 rouge@1=50")
    studio.shoot_dialog("roulette-payout", "result")
    console.tap_on_coup(122, "Correct")
    console.fill_in(value="34")
    studio.shoot_dialog("roulette-correct", "result")
    wheel.launch()
    wheel.land("32")
    studio.shoot("roulette-held", "held")
    console.tap("void")
    studio.shoot_dialog("roulette-void", "held")
    table.give("void", reason="No spin")
    studio.shoot("roulette-voided", "betting")
    table.give("close")
    studio.shoot("roulette-closed", "closed")


def cards(studio, chance):
    table, console = studio.table, studio.console
    table.give("game", "trente-et-quarante")
    table.give("open")
    shoe = chance.sample(PACK * 3, 3 * len(PACK))
    for _ in range(11):
        while table.status().phase != "confirming":
            table.give("enter", shoe.pop())
        table.give("confirm")
        table.give("next")
    studio.shoot("cards-betting", "betting")
    table.give("no-more-bets")
    studio.shoot("cards-no-more-bets", "no-more-bets")
    deal(table, wire.REFAIT)
    table.reach("confirming")
    table.give("confirm")
    studio.shoot("cards-refait", "result")
    table.give("next")
    deal(table, "8D 5S QH TC 9H 4D")
    studio.shoot("cards-dealing", "dealing")
    table.shoe.send("????\r")
    studio.shoot("cards-held", "held")
    console.tap("replace")
    console.fill_in(position=7, value="AC")
    studio.shoot_dialog("cards-replace", "held")
    table.give("remove", position=7)
    deal(table, "AC 5C KD 8D")
    studio.shoot("cards-confirming", "confirming")
    table.give("confirm")
    studio.shoot("cards-result", "result")
    console.tap_on_coup(table.status().last.coup, "Correct")
    studio.shoot_dialog("cards-correct", "result")
    deal(table, "7S")
    studio.shoot("cards-stray", "result")
    table.give("discard")
    table.give("close")
    studio.shoot("cards-closed", "closed")


def extremes(studio, wheel):
    """Two zeros, a deep prison, a number to confirm, and rows as long as they come."""
    table = studio.table
    for number in "0", "00":
        wheel.spin(number)
        studio.shoot("double-zero-confirming", "confirming")
        table.give("confirm")
    studio.shoot("double-zero-result", "result")
    table.give("game", "rouge-et-noir", settled=True)
    deal(table, "AS AH AC AD 2S 2H 2C 2D 3S 3H 3C 3D 4S TH 5S 4D 6H 3C 2S 7D 4C")
    table.reach("confirming")
    table.give("confirm")
    studio.shoot("long-rows", "result")
    table.stop()
    for screen in studio.screens.values():
        expect(screen("#lost")).to_be_visible()
    studio.shoot_as_it_is("lost")


@contextmanager
def open_studio(browser, settings, folder, tablet):
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        table = stack.enter_context(RunningTable(scratch, more=settings))
        add_staff(table.state_dir, "salon", "manager")
        wheel = stack.enter_context(Wheel(table.wheel))
        web = stack.enter_context(RunningWeb(table.config_path))
        screens = {
            "console": stack.enter_context(Console(browser, web, tablet)),
            "landscape": stack.enter_context(Billboard(browser, web, WALL, "no-preference")),
            "portrait": stack.enter_context(Billboard(browser, web, WALL[::-1], "no-preference")),
        }
        studio = Studio(table, screens, folder)
        expect(studio.console("#sign-in")).to_be_visible()
        studio.shoot_as_it_is("sign-in", only="console")
        studio.console.sign_in("salon")
        yield studio, wheel


def photograph(folder):
    chance = random.Random(31)
    with chromium() as browser:
        with open_studio(browser, SALON, folder, TABLET) as (studio, wheel):
            roulette(studio, wheel, chance)
            cards(studio, chance)
        with open_studio(browser, EXTREME, folder, TABLET[::-1]) as (studio, wheel):
            extremes(studio, wheel)


def illustrate_manual(folder):
    from PIL import Image

    images = Path(__file__).parents[1] / "docs" / "images"
    for name, shot in MANUAL.items():
        # With a palette, a picture is a third of the size.
        picture = Image.open(folder / f"{shot}.png").quantize(method=Image.Quantize.MAXCOVERAGE)
        picture.save(images / f"{name}.png", optimize=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--manual", action="store_true")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    photograph(options.folder)
    if options.manual:
        illustrate_manual(options.folder)


if __name__ == "__main__":
    main()
