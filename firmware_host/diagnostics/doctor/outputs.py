"""The GPIO chip, SPI and the lamps. No lamp is lit."""

from collections.abc import Iterator
from contextlib import closing

from firmware_host.config import Config
from firmware_host.diagnostics.access import Running
from firmware_host.diagnostics.doctor.finding import Finding, failure, reported
from hardware.errors import DeviceError
from hardware.lamps.direct import DirectSettings
from hardware.lamps.drivers import AnyLamps
from hardware.lamps.shift_register import ShiftRegister, ShiftRegisterSettings
from hardware.pi import SPI_DEVICE, PiBoard

_BY_EYE = 'To see that each one lights, run "tapis lamps walk".'
_NO_PINS = Finding("gpio", "not-checked", "The table needs no pins.")


def ask_about_outputs(running: Running) -> Iterator[Finding]:
    lamps, service = running.config.lamps, running.status.service
    if not service or not service.gpio:
        yield _NO_PINS
        return
    yield _chip(service.gpio)
    if not lamps:
        return
    if fault := next((it for it in running.status.faults if it.code == "lamps-output"), None):
        yield failure("lamps", fault.detail)
        return
    if service.gpio != "mock" and not isinstance(lamps, DirectSettings):
        yield Finding("spi", "pass", f"The table is sending on {SPI_DEVICE}.")
    yield _driven(lamps, service.gpio)
    if isinstance(lamps, ShiftRegisterSettings) and lamps.loopback:
        busy = "The chain's length, since the table has the bus."
        yield Finding("lamps", "not-checked", busy, "Stop the table, and run this again.")


def check_outputs(config: Config) -> Iterator[Finding]:
    if not config.lamps and not config.inputs():
        yield _NO_PINS
        return
    try:
        with closing(PiBoard()) as board:
            yield _chip(board.label)
            spi = _check_spi(config.lamps, board)
    except DeviceError as failed:
        yield failure("gpio", failed)
        if config.lamps:
            yield Finding("lamps", "not-checked", "They need the GPIO chip.")
        return
    if spi:
        yield spi
    if spi and spi.status == "fail":
        yield Finding("lamps", "not-checked", "They need SPI.")
    elif config.lamps:
        yield from _check_lamps(config.lamps)


def _chip(label: str) -> Finding:
    if label == "mock":
        return reported("gpio", "warn", "mock-pins", "the pins are not real")
    return Finding("gpio", "pass", f"The chip is {label}.")


def _check_spi(lamps: AnyLamps | None, board: PiBoard) -> Finding | None:
    if lamps is None or isinstance(lamps, DirectSettings) or board.label == "mock":
        return None
    try:
        board.spi(lamps.rate)
    except DeviceError as failed:
        return failure("spi", failed)
    return Finding("spi", "pass", f"{SPI_DEVICE} opens.")


def _driven(lamps: AnyLamps, label: str) -> Finding:
    if label == "mock":
        return Finding("lamps", "not-checked", "None is connected to mock pins.")
    return Finding("lamps", "pass", f"{len(lamps.wiring())} outputs can be driven.", _BY_EYE)


def _check_lamps(settings: AnyLamps) -> Iterator[Finding]:
    try:
        with closing(PiBoard()) as board, closing(settings.open(board)) as lamps:
            yield _driven(settings, board.label)
            if isinstance(settings, ShiftRegisterSettings) and board.label != "mock":
                assert isinstance(lamps, ShiftRegister)
                yield _check_chain(settings, lamps)
    except DeviceError as failed:
        yield failure("lamps", failed)


def _check_chain(settings: ShiftRegisterSettings, lamps: ShiftRegister) -> Finding:
    if not settings.loopback:
        wire = "Wire the last chip back to MISO, and set loopback = true in [lamps]."
        return Finding("lamps", "not-checked", "The chain's length.", wire)
    found, wanted = lamps.count_chips(), settings.chips()
    if found == wanted:
        return Finding("lamps", "pass", f"The chain is whole, with its {wanted} chips.")
    if found is None:
        broken = "Check the chips' power, each link between them, and the wire back to MISO."
        return Finding("lamps", "fail", "Nothing comes back through the chain.", broken)
    return Finding(
        "lamps",
        "fail",
        f"Chips in the chain: {found}, and in [lamps]: {wanted}.",
        'Look for a board that is left out, and check "boards" and "outputs".',
    )
