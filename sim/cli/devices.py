"""`tapis-sim devices`."""

from contextlib import ExitStack, closing
from itertools import chain, count, islice
from math import inf
from pathlib import Path
from random import Random

import click

from firmware_host.rules.notation import parse_card, parse_pocket
from sim import rules
from sim.cli import options
from sim.live.cables import Cable, Pty, SerialPort
from sim.live.dealer import Dealer
from sim.live.devices import Script, deals, perform, spins
from sim.live.faults import FAULTS, KINDS, ScheduledFault
from sim.live.terminal import until_quit
from sim.live.wheels import SerialWheel
from sim.shoe import BeeTek, Scanner
from sim.wheel import CammeghWheel

_LINK = click.Path(path_type=Path, readable=False)
_SECONDS = click.FloatRange(0, 86_400)


@click.command()
@click.option("--wheel", metavar="PORT", help="Put the wheel on this port or pyserial URL.")
@click.option("--shoe", metavar="PORT", help="Put the shoe on this port or pyserial URL.")
@click.option("--wheel-link", type=_LINK, help="Put the wheel on a pty, with this link to it.")
@click.option("--shoe-link", type=_LINK, help="Put the shoe on a pty, with this link to it.")
@click.option("--baud", type=click.IntRange(300, 1_000_000), default=9600, show_default=True)
@click.option("--pockets", type=click.IntRange(37, 38), default=37, show_default=True)
@click.option("--polled", is_flag=True, help="The wheel speaks only when it is polled.")
@click.option(
    "--shoe-driver", type=click.Choice(["barcode", "beetek"]), default="barcode", show_default=True
)
@click.option("--packs", type=click.IntRange(1, 12), default=6, show_default=True)
@click.option("--coups", type=click.IntRange(1, 10**9), help="Stop after so many of each device.")
@click.option("--number", "numbers", multiple=True, help="The next spin's. It may be repeated.")
@click.option("--cards", default="", metavar="CARDS", help="The first to be drawn: 'KS QH ...'.")
@click.option(
    "--fault",
    "faults",
    type=click.Choice(FAULTS),
    multiple=True,
    metavar="FAULT",
    help=f"swapped, or wheel- or shoe- and one of {', '.join(KINDS)}. It may be repeated.",
)
@click.option("--fault-after", type=_SECONDS, metavar="S", help="Seconds until it begins.")
@click.option("--fault-for", type=_SECONDS, metavar="S", help="How long it lasts, if not for ever.")
@click.option("--fault-every", type=_SECONDS, metavar="S", help="How often it comes again.")
@options.speed
@options.seed
def devices(
    wheel: str | None,
    shoe: str | None,
    wheel_link: Path | None,
    shoe_link: Path | None,
    baud: int,
    pockets: int,
    polled: bool,
    shoe_driver: str,
    packs: int,
    coups: int | None,
    numbers: tuple[str, ...],
    cards: str,
    faults: tuple[str, ...],
    fault_after: float | None,
    fault_for: float | None,
    fault_every: float | None,
    speed: float,
    seed: int,
) -> None:
    """Be a wheel and a shoe for a table that runs elsewhere.

    They play by themselves at a real table's pace, and each coup is printed. Only the devices that
    are named take part. If neither is, both are put on ptys.
    """

    if (wheel and wheel_link) or (shoe and shoe_link):
        raise click.UsageError("Give a device either a port or a link, and not both.")
    if fault_every is not None and not 0 < (fault_for or 0) < fault_every:
        raise click.UsageError("--fault-every needs a shorter --fault-for.")
    chosen = [parse_pocket(number, pockets) for number in numbers]
    first = [parse_card(card) for card in cards.replace(",", " ").split()]
    both = not (wheel or wheel_link or shoe or shoe_link)

    def connect(device: str, port: str | None, link: Path | None) -> Cable:
        cable: Cable = SerialPort(port, baud) if port else Pty(link)
        cleanup.enter_context(closing(cable))
        click.echo(f"The {device} is on {cable.name}")
        return cable

    with until_quit(), ExitStack() as cleanup:
        playing: dict[str, SerialWheel | Dealer] = {}
        scripts: list[Script] = []
        if both or wheel or wheel_link:
            # A table that polls sets the pace of the lines, and would miss a hurried spin.
            hurry = 1 if polled else max(speed, 1)
            cable, rng = connect("wheel", wheel, wheel_link), Random(f"ball {seed}")
            playing["wheel"] = bowl = SerialWheel(cable, rng, hurry, CammeghWheel(polled=polled))
            balls = chain(chosen, (rng.choice(rules.pockets(pockets)) for _ in count()))
            scripts.append(spins(bowl, balls, speed, islice(count(1), coups), click.echo))
        if both or shoe or shoe_link:
            reader = Scanner() if shoe_driver == "barcode" else BeeTek()
            dealer = Dealer(connect("shoe", shoe, shoe_link), reader, packs, Random(f"shoe {seed}"))
            playing["shoe"] = dealer
            scripts.append(deals(dealer, iter(first), speed, islice(count(1), coups), click.echo))
        timing = {"after": fault_after or 0, "lasts": fault_for or inf, "every": fault_every or inf}
        planted = [
            ScheduledFault(name, playing, click.echo, baud=baud, **timing)
            for name in dict.fromkeys(faults)
        ]
        click.echo(f"Playing with --seed {seed}. Ctrl-C stops.")
        perform(scripts, [fault.turn for fault in planted] + [one.turn for one in playing.values()])
