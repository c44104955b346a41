import pytest

from firmware_host.config.codes import LIMIT_BYTES, read_codes
from firmware_host.errors import BadInput


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "cards.csv").write_bytes(text.encode())
        return read_codes(tmp_path / "cards.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "code,card\n007,TH\n12E45,AS\n",
        "\ufeffCode;CARD\r\n007;10h\r\n;\r\n\r\n12e45;a♠\r\n",
        "code\tcard\r007\t10♥\r12E45\tAS",
        "Our packs; blue, 2nd printing\n\ncode,card\n007,TH\n12E45,AS\n",
        "sep=;\nnote;card;code;\nred, worn;TH;007;\nspare row;;;\n1,5;AS;12E45;\n",
        '"code", "card"\n"007", "TH"\ncode,card\n12E45 , AS\n007,10H\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(read, text):
    assert read(text) == {"007": "TH", "12E45": "AS"}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("", "no header"),
        ("007,TH\n", "no header"),
        ("code,card\n", "lists no cards"),
        ("code,card,code\n1,AS,2\n", "line 1: keep only one"),
        ("code,card\n1,AS\n\n1,KS\n", "line 4: .* both AS and KS"),
        ("code,card\n1.2E+11,AS\n", "line 2: a spreadsheet"),
        ("code;card\n1,2E+11;AS\n", "line 2: a spreadsheet"),
        ("code,card\n3020.0,AS\n", "line 2: a spreadsheet"),
        ("code,card\n,AS\n", "line 2: this card has no code"),
        ("code,card\n1\n", "line 2: .* not a card"),
        ("code,card\né,AS\n", "line 2: .* ASCII"),
        pytest.param("x" * (LIMIT_BYTES + 1), "over the limit", id="huge"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_reason(read, text, why):
    with pytest.raises(BadInput, match=why):
        read(text)
