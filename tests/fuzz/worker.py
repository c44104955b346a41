"""Runs one target under atheris: python -m tests.fuzz.worker TARGET FOLDER [LIBFUZZER'S OPTIONS]"""

import logging
import re
import sys
from pathlib import Path
from random import Random

import atheris

VALUE = re.compile(rb'(?:(?<=:)|(?<== )|(?<=[\[,]))\s?(?:"[^"\n]*"|[-\d.e]+|true|false|null)')
ODD_VALUES = (
    b'0 -1 37 1e308 -1e308 1e-320 9223372036854775808 nan inf true null [] {} "" "00" "x" "QH"'
).split()


def mutate(data, longest, seed):
    """Changed bytes seldom get past JSON or TOML, so half the changes are to a whole value."""
    chance, values = Random(seed), list(VALUE.finditer(data))
    if not values or seed % 2:
        return atheris.Mutate(data, longest)
    old = chance.choice(values)
    new = chance.choice([*ODD_VALUES, chance.choice(values)[0]])
    return (data[: old.start()] + new + data[old.end() :])[:longest]


def main(name, folder, *options):
    with atheris.instrument_imports(include=["firmware_host", "hardware", "sim.scenarios"]):
        from tests.fuzz.targets import TARGETS

        target = TARGETS[name](name, Path(folder))
        seeds = target.seeds()  # which imports the drivers that are loaded late
    logging.disable()
    (corpus := Path(folder, "corpus")).mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed)
    atheris.Setup([name, str(corpus), *options], target, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
