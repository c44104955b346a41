"""The units, and the system's programs that these tests need."""

import os
import shutil
from pathlib import Path

import pytest

SYSTEMD = Path(__file__).parents[2] / "systemd"
UNITS = ("tapis.service", "tapis-web.service", "tapis-publish.service", "tapis-pit.service")


def needs(*programs):
    """CI must not pass by skipping."""
    missing = [program for program in programs if not shutil.which(program)]
    skip = bool(missing) and os.environ.get("CI") != "true"
    return pytest.mark.skipif(skip, reason=f"{' and '.join(missing)} must be installed")


def setting(unit, key):
    """The last value that a unit gives to a key, or None."""
    pairs = (line.partition("=") for line in unit.read_text().splitlines())
    return {name: value for name, _, value in pairs}.get(key)
