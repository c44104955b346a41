"""Every target, by its name. One is called with an input, and raises if it finds a fault."""

from pathlib import Path

from tests.fuzz.decoders import DECODERS, DecoderTarget
from tests.fuzz.readers import READERS, ReaderTarget

TARGETS = dict.fromkeys(DECODERS, DecoderTarget) | dict.fromkeys(READERS, ReaderTarget)

FINDS = Path(__file__).with_name("finds")
"""Inputs that once failed, each named TARGET.ANYTHING. The tests run them all."""
