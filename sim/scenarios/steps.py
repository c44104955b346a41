"""The steps of a scenario. Each is checked against the table, and becomes a call on the bench."""

import os
from collections.abc import Callable, Collection
from datetime import date, datetime
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from firmware_host.config import Config
from firmware_host.coup.commands import CommandName, FigureKind, Text
from firmware_host.coup.table import Phase
from firmware_host.errors import BadInput
from firmware_host.rules.notation import parse_card, parse_pocket
from sim.bench import parts
from sim.bench.bench import Bench
from sim.bench.expectations import Expectation, Names, Unmet, names
from sim.bench.parts import Device
from sim.bench.tables import converted, reconfigured
from sim.keyboards import Habit, check_keys
from sim.shoe import Framing, Misread

Seconds = Annotated[float, Meta(ge=0, le=86_400)]


class ScenarioStep(
    Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="kebab"
):
    """One verb with its details, an expectation, or the one and then the other."""

    spin: str | int | None = None
    launch: str | int | None = None
    deal: Names | None = None
    play: str | None = None
    press: str | None = None
    type: Annotated[str, Meta(max_length=500)] | None = None
    give: CommandName | None = None
    wait: Seconds | Phase | None = None
    unplug: Device | None = None
    plug: Device | None = None
    silence: Device | None = None
    backlog: Device | None = None
    noise: Device | None = None
    flip: Device | None = None
    tear: Device | None = None
    send: Device | None = None
    dead: str | None = None
    stuck: str | None = None
    dead_lamp: str | int | None = None
    stuck_lamp: str | int | None = None
    set_baud: Device | None = None
    swap: Literal["cables"] | None = None
    reuse_counter: Literal["wheel"] | None = None
    slip_magnet: Annotated[float, Meta(ge=-360, le=360)] | None = None
    frame_scans: Framing | None = None
    repeat_scans: Seconds | None = None
    keypad_habit: Habit | None = None
    cut_chain: int | None = None
    hang: Seconds | None = None
    slow: Literal["disk"] | None = None
    fill: Literal["disk"] | None = None
    mend: str | None = None
    step_clock: Annotated[float, Meta(ge=-1e10, le=1e10)] | None = None
    cut_power: str | None = None
    restore_power: str | None = None
    restart: Literal["table"] | None = None

    mishap: str | None = None
    misread: Misread | None = None
    seconds: Seconds | None = None
    bounces: Annotated[int, Meta(ge=0, le=1000)] | None = None
    value: Text | int | None = None
    position: int | None = None
    coup: Annotated[int, Meta(ge=1, le=10**12)] | None = None
    settled: bool | None = None
    bank: Text | int | None = None
    kind: FigureKind | None = None
    amend: int | None = None
    day: date | None = None
    timeout: Seconds | None = None
    by: Text | None = None
    reason: Text | None = None
    refused: bool | None = None
    byte: Annotated[int, Meta(ge=0)] | None = None
    bit: Annotated[int, Meta(ge=0, le=7)] | None = None
    text: str | None = None
    board: Literal[1, 2] | None = None
    baud: Annotated[int, Meta(ge=300, le=4_000_000)] | None = None
    since: datetime | None = None
    until: datetime | None = None
    commands: bool | None = None
    config: dict[str, Any] | None = None

    expect: dict[str, Any] | None = None

    def written(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    def __str__(self) -> str:
        return ", ".join(
            f"{key} = {msgspec.json.encode(value).decode()}"
            for key, value in self.written().items()
        )


class Verb(NamedTuple):
    act: Callable[..., object]
    """Takes the bench, the verb's value, and the details by name."""
    takes: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    known: Callable[[Config], Collection[str]] | None = None
    what: str = ""
    """The table's parts that the value may name, and what to call one."""
    part: str | None = None
    """What the table's devices must have inside, whatever the value."""


def _on_line(act: Callable[..., object], *takes: str, needs: tuple[str, ...] = ()) -> Verb:
    return Verb(act, takes, needs, Config.connected_devices, "serial device")


def _on_pin(how: parts.Jam) -> Verb:
    return Verb(lambda b, value: b.jam(value, how), known=parts.pins, what="sensor or button")


def _on_lamp(how: parts.Jam) -> Verb:
    return Verb(
        lambda b, value, **at: b.break_lamp(value, how, **at), ("board",), (), parts.lamps, "lamp"
    )


def _restart(bench: Bench, _: str, config: dict[str, Any] | None = None) -> None:
    bench.restart(**config or {})


def _give(bench: Bench, command: str, *, refused: bool = False, **details: Any) -> None:
    reply = bench.give(command, **details)
    if reply.ok == refused:
        wanted = "refused" if refused else "taken"
        raise Unmet(f'expected "{command}" to be {wanted}, saw: {reply.message}', bench.timeline())


def _wait(bench: Bench, awaited: str | float, **limit: float) -> None:
    bench.wait_for(awaited, **limit) if isinstance(awaited, str) else bench.wait(awaited)


_COMMAND_DETAILS = ("value", "position", "coup", "settled", "by", "reason")
_FIGURE_DETAILS = ("bank", "kind", "amend", "day")

VERBS = {
    "spin": Verb(Bench.spin, ("mishap",)),
    "launch": Verb(Bench.launch, ("mishap",)),
    "deal": Verb(Bench.deal, ("misread",)),
    "play": Verb(Bench.play, ("since", "until", "coup", "commands")),
    "press": Verb(Bench.press, ("seconds", "bounces"), known=Config.button_pins, what="button"),
    "type": Verb(Bench.type_keys, ("seconds",), part="keypad"),
    "give": Verb(_give, (*_COMMAND_DETAILS, *_FIGURE_DETAILS, "refused")),
    "wait": Verb(_wait, ("timeout",)),
    "unplug": _on_line(Bench.unplug),
    "plug": _on_line(Bench.plug),
    "silence": _on_line(Bench.silence, needs=("seconds",)),
    "backlog": _on_line(Bench.backlog, needs=("seconds",)),
    "noise": _on_line(lambda b, value, **at: b.damage(value, "noise", **at), "byte"),
    "flip": _on_line(lambda b, value, **at: b.damage(value, "flip", **at), "byte", "bit"),
    "tear": _on_line(lambda b, value, **at: b.damage(value, "tear", **at), "byte"),
    "send": _on_line(lambda b, value, text: b.send(value, text.encode("latin-1")), needs=("text",)),
    "dead": _on_pin("dead"),
    "stuck": _on_pin("stuck"),
    "dead-lamp": _on_lamp("dead"),
    "stuck-lamp": _on_lamp("stuck"),
    "cut-chain": Verb(Bench.cut_chain),
    "hang": Verb(Bench.hang),
    "set-baud": Verb(Bench.set_baud, (), ("baud",), parts.with_baud, "serial device"),
    "swap": Verb(lambda b, _: b.swap_cables()),
    "reuse-counter": Verb(lambda b, _: b.reuse_counter(), part="counter"),
    "slip-magnet": Verb(Bench.slip_magnet, part="magnet"),
    "frame-scans": Verb(Bench.frame_scans, part="scanner"),
    "repeat-scans": Verb(Bench.repeat_scans, part="scanner"),
    "keypad-habit": Verb(Bench.keypad_habit, part="keypad"),
    "slow": Verb(lambda b, _, seconds: b.slow_disk(seconds), needs=("seconds",)),
    "fill": Verb(lambda b, _: b.fill_disk()),
    "mend": Verb(Bench.mend, known=parts.mendable, what="part"),
    "step-clock": Verb(Bench.step_clock),
    "cut-power": Verb(Bench.cut_power, known=parts.powered, what="power switch for"),
    "restore-power": Verb(Bench.restore_power, known=parts.powered, what="power switch for"),
    "restart": Verb(_restart, ("config",)),
}


def parse_step(written: dict[str, Any]) -> ScenarioStep:
    """Check all that does not depend on the table."""
    if stray := sorted(written.keys() & (set(Expectation.__struct_fields__) - {"reason"})):
        raise BadInput(f'"{stray[0]}" is an expectation. Write expect.{stray[0]} = ...')
    step = converted(written, ScenarioStep, "step")
    verbs = [key for key in written if key in VERBS]
    if len(verbs) > 1:
        raise BadInput(f'it has both "{verbs[0]}" and "{verbs[1]}". Give each a step of its own.')
    details = [key for key in written if key not in (*verbs, "expect")]
    if verbs:
        _check_details(verbs[0], details)
    elif details or step.expect is None:
        raise BadInput('it does nothing. Give it a verb, such as spin = 17, or "expect".')
    if step.text and max(step.text) > "\xff":
        raise BadInput('"text" is sent as Latin-1. Write other bytes as "\\u0080" to "\\u00ff".')
    if step.timeout is not None and not isinstance(step.wait, str):
        raise BadInput('"timeout" is for a phase, as in wait = "result". Take it out.')
    check_keys(step.type or "")
    if step.expect is not None:
        Expectation.of(step.expect)
    return step


def _check_details(name: str, details: list[str]) -> None:
    verb = VERBS[name]
    for detail in details:
        if detail not in (allowed := verb.takes + verb.needs):
            raise BadInput(
                f'"{name}" takes no "{detail}". It takes {", ".join(allowed) or "none"}.'
            )
    for detail in verb.needs:
        if detail not in details:
            raise BadInput(f'"{name}" needs "{detail}". Add it to the step.')


def check_step(step: ScenarioStep, config: Config) -> Config:
    """Check that the table has what the step names, and return its settings after the step."""
    for name, value in step.written().items():
        if name in ("spin", "launch"):
            _check_throw(config, value)
        elif name == "cut-chain":
            parts.check_cut(config, value)
        elif name == "mishap":
            parts.check(value, parts.mishaps(config), "mishap")
        elif name == "deal":
            _check_deal(config, value)
        elif name == "play" and not os.path.isfile(value):  # noqa: PTH113 (Path's own can raise)
            raise BadInput(f"there is no file {value}. Name a capture or a bundle.")
        elif name == "swap":
            for device in ("wheel", "shoe"):
                parts.check(device, parts.with_baud(config), "serial device")
        elif name in VERBS and (known := VERBS[name].known):
            parts.check(str(value), known(config), VERBS[name].what)
        elif name in VERBS and (part := VERBS[name].part):
            parts.check(part, parts.internals(config), "part")
    return reconfigured(config, step.config) if step.config else config


def _check_throw(config: Config, pocket: str | int) -> None:
    parts.check_playable(config, "wheel")
    if pocket != "any":
        parse_pocket(str(pocket), config.roulette.pockets)


def _check_deal(config: Config, cards: Names) -> None:
    parts.check_playable(config, "shoe")
    if cards != "any" and not [parse_card(card) for card in names(cards)]:
        raise BadInput('"deal" names no card. Give some, such as "QH 7C", or "any".')


def take_step(step: ScenarioStep, bench: Bench) -> None:
    details = step.written()
    expected = details.pop("expect", None)
    for name in details.keys() & VERBS:
        VERBS[name].act(bench, details.pop(name), **details)
    if expected:
        bench.expect(**expected)
