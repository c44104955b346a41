"""Every catalogue against the English one, and the English one against the pages."""

import json
import re
from typing import get_args

import pytest

from firmware_host.config.screens import Language
from firmware_host.coup.commands import FigureKind, Why
from firmware_host.coup.faults import COUPS
from firmware_host.coup.table import PHASES
from firmware_host.games.cards import rows as cards
from firmware_host.games.roulette import numbers as roulette
from firmware_host.rules.limits import Kind
from firmware_host.rules.payout import Fate
from firmware_host.web.appearance import ASSETS
from firmware_host.web.staff import Role
from hardware.faults import Part, Verdict

LOCALES = ASSETS / "locales"
NAMES = sorted({path.stem for path in LOCALES.glob("*/*.json")})
LITERAL_KEY = r'(?:\b(?:t|spoken)\(\s*|data-text=)"([^"]+)"'


def catalogue(language, name):
    return json.loads((LOCALES / language / f"{name}.json").read_text())


def placeholders(texts):
    return {key: set(re.findall(r"\{\{(.*?)\}\}", text)) for key, text in texts.items()}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("language", get_args(Language))
def test_it_is_complete(language, name):
    texts, english = catalogue(language, name), catalogue("en", name)
    assert placeholders(texts) == placeholders(english)
    assert all(text.strip() for text in texts.values())
    untranslated = [key for key in texts if texts[key] == english[key]]
    assert language == "en" or len(untranslated) < len(texts) / 4


@pytest.mark.parametrize("name", NAMES)
def test_each_key_that_a_page_spells_out_is_there(name):
    sources = [*(ASSETS / name).rglob("*.js"), *ASSETS.glob(f"{name}.html")]
    used = {key for path in sources for key in re.findall(LITERAL_KEY, path.read_text())}
    for_managers = not (ASSETS / f"{name}.html").exists() or name == "manager"
    loaded = ("shared", *(("console", "manager") if for_managers else ()), name)
    known = {key.removesuffix("_other") for part in loaded for key in catalogue("en", part)}
    assert used
    assert used - known == set()


def test_each_of_the_tables_names_has_its_word():
    assert set(catalogue("en", "shared")) >= {
        *(f"phase.{phase}" for phase in PHASES),
        *(f"chance.{chance}" for chance in (*roulette.CHANCES, *cards.CHANCES)),
        *(f"square.{square}" for square in (*roulette.DOZENS, *roulette.COLUMNS)),
        *(f"bet.{kind}" for kind in get_args(Kind)),
    }


def test_the_service_page_has_words_for_whatever_the_doctor_may_send():
    sent = {"part": Part, "status": Verdict}
    keys = {f"{prefix}.{name}" for prefix, names in sent.items() for name in get_args(names)}
    assert keys - set(catalogue("en", "mend")) == set()


def test_the_console_has_words_for_whatever_the_table_may_send():
    sent = {"failed": Why, "fate": Fate, "figure": FigureKind, "role": Role}
    keys = {f"{prefix}.{name}" for prefix, names in sent.items() for name in get_args(names)}
    assert keys - set(catalogue("en", "console")) == set()
    notices = (ASSETS / "console" / "notices.js").read_text()
    assert [code for code in COUPS if code not in notices] == []
