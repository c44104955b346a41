"""What fuzzing has found stays mended, and its targets keep working. This needs no atheris."""

import pytest

from tests.fuzz.targets import FINDS, TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_takes_its_seeds_and_its_finds(name, tmp_path):
    target = TARGETS[name](name, tmp_path)
    seeds = target.seeds()
    assert all(seeds)
    for data in (*seeds[:5], *(find.read_bytes() for find in FINDS.glob(f"{name}.*"))):
        target(data)


def test_every_find_has_its_target():
    assert {find.name.partition(".")[0] for find in FINDS.glob("*")} <= TARGETS.keys()
