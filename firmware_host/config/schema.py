"""Every setting, with its default. A device's settings stand beside its driver."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, field
from msgspec.structs import replace

from firmware_host.config.section import Section
from firmware_host.config.services import MqttSettings, RecorderSettings, WebSettings
from firmware_host.coup.table import House
from firmware_host.games.limits import Limits
from firmware_host.games.rules import GAMES, CardRules, Game, RouletteRules, Rules, colour_rule
from hardware.lamps.drivers import AnyLamps
from hardware.settings import InputPin, Pin, SerialSettings
from hardware.shoe.drivers import AnyShoe
from hardware.wheel.drivers import AnyWheel

DEFAULT_STATE_DIR = "/var/lib/tapis"

Button = Literal[
    "open", "close", "no-more-bets", "next", "confirm", "void", "new-shoe", "keep", "discard"
]
Device = Literal["wheel", "shoe"]


def device_for(game: Game) -> Device:
    return "wheel" if game == "roulette" else "shoe"


class TableSettings(Section, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=60)] = "Table 1"
    game: Game
    state_dir: Annotated[str, Meta(min_length=1)] = DEFAULT_STATE_DIR
    result_seconds: Annotated[float, Meta(ge=0, le=3600)] = 0.0
    confirm: bool | None = None


class Config(Section, frozen=True, kw_only=True):
    """Once loaded it stands alone: paths are absolute, and lists and code tables are filled in."""

    table: TableSettings
    roulette: RouletteRules = field(default_factory=RouletteRules)
    cards: CardRules = field(default_factory=CardRules)
    limits: Limits = field(default_factory=Limits)
    wheel: AnyWheel | None = None
    shoe: AnyShoe | None = None
    lamps: AnyLamps | None = None
    buttons: dict[Button, Pin | InputPin] = field(default_factory=dict)
    recorder: RecorderSettings = field(default_factory=RecorderSettings)
    web: WebSettings = field(default_factory=WebSettings)
    mqtt: MqttSettings | None = None

    @property
    def state_dir(self) -> Path:
        return Path(self.table.state_dir)

    def games(self) -> tuple[Game, ...]:
        """The games for which the table has a device."""
        return tuple(game for game in GAMES if getattr(self, device_for(game)))

    def rules_of(self, game: Game) -> Rules:
        if game == "roulette":
            return Rules(game=game, roulette=self.roulette)
        return Rules(game=game, cards=replace(self.cards, colour=colour_rule(game, self.cards)))

    def confirms(self, game: Game) -> bool:
        """Whether a result waits for the croupier before it is lit."""
        if self.table.confirm is not None:
            return self.table.confirm
        return self.wheel.confirmed if game == "roulette" and self.wheel else True

    def house(self) -> House:
        return House(
            rules={game: self.rules_of(game) for game in GAMES},
            confirms={game: self.confirms(game) for game in GAMES},
            games=self.games(),
            wheel=(self.wheel.serial or None) if self.wheel else None,
            result_seconds=self.table.result_seconds,
        )

    def serial_devices(self) -> dict[Device, SerialSettings]:
        devices: dict[Device, object] = {"wheel": self.wheel, "shoe": self.shoe}
        return {name: it for name, it in devices.items() if isinstance(it, SerialSettings)}

    def button_pins(self) -> dict[str, InputPin]:
        return {
            name: InputPin(pin=pin) if isinstance(pin, int) else pin
            for name, pin in self.buttons.items()
        }

    def inputs(self) -> tuple[InputPin, ...]:
        """Every pin that is read."""
        return (*(self.wheel.inputs() if self.wheel else ()), *self.button_pins().values())

    def claims(self) -> list[tuple[str, int]]:
        sections = {"wheel": self.wheel, "lamps": self.lamps}
        return [
            (f"[{name}] {setting}", pin)
            for name, section in sections.items()
            for setting, pin in (section.claims() if section else ())
        ] + [(f"[buttons] {name}", button.pin) for name, button in self.button_pins().items()]
