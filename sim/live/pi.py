"""What runs on the simulated Pi, each in a process of its own: the daemon, and the web pages.

The daemon's header is a `LampBoard`. Edges on its pins come as lines on standard input, and what
its frames light goes out as lines on standard output. Either process stops when its input ends,
so that none outlives the simulator, however that dies.
"""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import msgspec
from msgspec.structs import replace

from firmware_host.cli import tapis
from firmware_host.config import Config, load_config
from firmware_host.daemon import process
from firmware_host.errors import Problem
from firmware_host.setup import surroundings
from hardware.camera.driver import CameraDriver
from hardware.errors import DeviceError
from hardware.lamps.driver import LampDriver
from hardware.serial_port import SerialDriver
from sim.circuits import as_simulated
from sim.lamps import LampBoard
from sim.live.workshop import WIRING_FILE, Workshop


class _Header(LampBoard):
    def __init__(self, wiring: LampDriver | None, folder: Path) -> None:
        self._own_wiring = folder / WIRING_FILE
        super().__init__(wiring, self._tell)
        self._tell()  # in place of what the lamps held through a power cut

    def _update(self) -> None:
        if self._own_wiring.exists():
            lamps = msgspec.json.decode(self._own_wiring.read_bytes())
            self.places = {output: (0, lamp) for output, lamp in enumerate(lamps) if lamp}
            self._outputs = None
        super()._update()

    def _tell(self) -> None:
        with suppress(BrokenPipeError):
            os.write(1, msgspec.json.encode(self.boards) + b"\n")


def _stop_when_input_ends(on_line: Callable[[bytes], None]) -> None:
    def listen() -> None:
        # Not sys.stdin, whose lock this thread would still hold when the interpreter exits.
        for line in os.fdopen(0, "rb", closefd=False):
            on_line(line)
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=listen, daemon=True).start()


def _on_the_bench(config: Config, folder: Path) -> Config:
    """Every device is a pty in `folder`. Even a keyboard is, since only root can make one.

    A camera is a socket there.
    """
    ports = {
        device: replace(driver, device=str(folder / device))
        if isinstance(driver, CameraDriver)
        else SerialDriver(port=str(folder / device), baud=getattr(driver, "baud", 9600))
        for device, driver in config.connected_devices().items()
    }
    return replace(config, lamps=config.lamps and as_simulated(config.lamps), **ports)


def _run_daemon(config_path: Path) -> None:
    boards: list[_Header] = []

    def simulate(config: Config) -> tuple[_Header, Config]:
        wired = _on_the_bench(config, config_path.parent)
        boards.append(_Header(wired.lamps, config_path.parent))
        if len(boards) == 1:
            _stop_when_input_ends(lambda line: boards[-1].drive(*msgspec.json.decode(line)))
        return boards[-1], wired

    process.run(load_config(config_path), config_path, simulate)


def main(command: str, *arguments: str) -> None:
    if command != "run":
        _stop_when_input_ends(lambda _: None)
        surroundings.here = Workshop(Path(arguments[arguments.index("-c") + 1]).parent)
        tapis([command, *arguments], prog_name="tapis")
    try:
        _run_daemon(Path(arguments[0]))
    except (Problem, DeviceError) as problem:
        sys.exit(str(problem))


if __name__ == "__main__":
    main(*sys.argv[1:])
