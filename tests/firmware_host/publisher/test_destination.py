from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_host.config import parse_config
from firmware_host.config.services import MqttSettings
from firmware_host.errors import BadInput
from firmware_host.publisher import destination as module
from firmware_host.publisher.credentials import password, tls_context
from firmware_host.publisher.destination import Destination, topic_level
from tests.support.broker import certify


def destination(table="Table 1", folder="/var/lib/tapis", **settings):
    return Destination(MqttSettings(**{"host": "broker", **settings}), table, Path(folder))


def parse(**settings):
    table = {"table": {"game": "roulette"}, "wheel": {"driver": "cammegh", "port": "wheel"}}
    return parse_config({**table, "mqtt": {"host": "broker", **settings}}, Path("/etc")).mqtt


@given(st.text(st.sampled_from("/+#%$2F\0\n\uffff é") | st.characters(codec="utf-8"), min_size=1))
def test_a_name_stays_in_its_level_and_can_be_read_back(name):
    level = topic_level(name)
    assert level.isprintable()
    assert not set(level) & set("/+#")
    assert unquote(level) == name


def test_the_topic_is_the_name_unless_one_is_set():
    assert destination("Salon privé 1/2").root == "tapis/Salon privé 1%2F2"
    assert destination(topic="casino/t1").root == "casino/t1"


def test_tables_share_no_client_id(tmp_path, monkeypatch):
    ids = [destination().client_id, destination("table 1").client_id]
    ids.append(destination(folder="/var/lib/other").client_id)
    assert ids[0] == destination().client_id

    monkeypatch.setattr(module, "_MACHINE_IDS", (tmp_path / "serial",))
    for serial in "ab":
        (tmp_path / "serial").write_text(serial)
        ids.append(destination().client_id)
    assert len(set(ids)) == 5
    assert all(it.isalnum() and len(it) <= 23 for it in ids)


def test_each_broker_and_topic_has_its_own_cursor():
    changes = [{}, {"host": "other"}, {"port": 1884}, {"topic": "t"}, {"table": "Table 2"}]
    assert len({destination(**change).cursor_file for change in changes}) == len(changes)
    assert destination(username="new").cursor_file == destination().cursor_file


def test_the_port_follows_tls():
    assert parse().address() == ("broker", 1883)
    assert parse(tls=True).address() == ("broker", 8883)
    assert parse(tls=True, host="fd00::1", port=9).address() == ("fd00::1", 9)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        *(({"host": it}, "host must be") for it in ("mqtt://b", "b:1883", "b ", "[::1]")),
        *(({"topic": it}, "topic must be") for it in ("a/#", "+", "$SYS", "a/", "/a", "a\n")),
        ({"username": "a\0"}, "control character"),
        ({"password_file": "p"}, "needs a username"),
        ({"tls": True, "key_file": "k"}, "needs the cert_file"),
        ({"ca_file": "ca.pem"}, "Add tls = true"),
        ({"cert_file": "me.pem"}, "Add tls = true"),
    ],
)
def test_bad_settings_are_explained(settings, complaint):
    with pytest.raises(BadInput, match=rf"\[mqtt\].*{complaint}"):
        parse(**settings)


@pytest.mark.parametrize("form", ["{}", "{}\n", "{}\r\n", "\ufeff{}\r\n\r\n"])
def test_a_password_is_read_as_editors_save_it(tmp_path, form):
    (tmp_path / "p").write_bytes(form.format(" sésame ").encode())
    assert password(parse(username="u", password_file=str(tmp_path / "p"))) == " sésame "


@pytest.mark.parametrize(
    "content", [None, b"", b"user\nword\n", b"\xe9", b"x" * 70_000], ids=range(5)
)
def test_a_bad_password_file_is_named(tmp_path, content):
    if content is not None:
        (tmp_path / "p").write_bytes(content)
    with pytest.raises(BadInput, match=f"password_file {tmp_path}/p cannot be"):
        password(parse(username="u", password_file=str(tmp_path / "p")))


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"ca_file": "absent"}, "ca_file .* cannot be read"),
        ({"ca_file": "a.key"}, "ca_file .* PEM"),
        ({"cert_file": "a.pem", "key_file": "absent"}, "key_file .* cannot be read"),
        ({"cert_file": "a.pem", "key_file": "b.key"}, "its own key"),
        ({"cert_file": "a.pem"}, "its own key"),
    ],
)
def test_bad_certificate_files_are_named(tmp_path, files, complaint):
    for name in "ab":
        certify(tmp_path, name)
    paths = {
        setting: str(tmp_path / name) for setting, name in {"ca_file": "a.pem", **files}.items()
    }
    with pytest.raises(BadInput, match=complaint):
        tls_context(parse(tls=True, **paths))
