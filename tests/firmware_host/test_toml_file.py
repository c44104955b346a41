import pytest

from firmware_host.config import load_config
from firmware_host.errors import BadInput
from firmware_host.toml_file import parse_toml
from sim.scenarios.loading import load_scenario

ODD = {
    "open brackets": ("x=" + "[" * 600, "nested"),
    "closed brackets": ("x=" + "[" * 200 + "]" * 200, "nested"),
    "braces": ("x=" + "{a=" * 600, "nested"),
    "dotted key": ("a." * 400_000 + "a=1", "nested"),
    "quoted dotted key": ('\'a\' . "\\"." . ' * 40_000 + "a=1", "nested"),
    "dotted heading": ("[" + "a." * 400_000 + "a]", "nested"),
    "dotted key with no value": ("a." * 400_000 + "a", "nested"),
    "decimal": ("x=" + "9" * 5000, "100 digits"),
    "hexadecimal": ("x=0x" + "f" * 5000, "100 digits"),
    "beyond a float": ("x=[-" + "9" * 400 + "]", "100 digits"),
    "long key": ("k" * 500_000 + "=1", "256 characters"),
}


@pytest.mark.parametrize("load", [load_config, load_scenario])
@pytest.mark.parametrize("kind", ODD)
def test_an_odd_file_is_refused_in_a_short_sentence(tmp_path, kind, load):
    text, reason = ODD[kind]
    (path := tmp_path / "odd.toml").write_text(text)
    with pytest.raises(BadInput, match=reason) as refusal:
        load(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert len(str(refusal.value)) < len(str(path)) + 120


def test_dots_in_values_and_comments_are_no_keys():
    text = "# " + "." * 80 + "\na.b.c = [" + "0.5, " * 50 + "]\nhost = '192.0.2.1'"
    assert parse_toml(text.encode()) == {"a": {"b": {"c": [0.5] * 50}}, "host": "192.0.2.1"}


def table(path, setting="", of_wheel=""):
    path.write_text(
        f'[table]\ngame = "roulette"\n{setting}\n'
        f'[wheel]\ndriver = "cammegh"\nport = "loop://"\n{of_wheel}',
        encoding="utf-8",
    )
    return load_config(path)


@pytest.mark.parametrize("letter", [r"\u001b", r"\n", r"\u009b", r"\u2028"])
def test_a_name_or_a_path_may_hold_no_control_character(tmp_path, letter):
    for settings, blamed in (
        ([f'name = "A{letter}B"'], "name"),
        ([f'state_dir = "A{letter}B"'], "state_dir"),
        (["", f'serial = "A{letter}B"'], "serial"),
    ):
        with pytest.raises(BadInput, match=f"{blamed} has a control character") as refusal:
            table(tmp_path / "table.toml", *settings)
        assert str(refusal.value).isprintable()


def test_a_name_may_be_in_any_script(tmp_path):
    name = "Salon\u00a0privé 二"
    assert table(tmp_path / "table.toml", f'name = "{name}"').table.name == name
