"""Passwords on a network and behind a proxy, and what strangers are told.

The tests stay on loopback. To stand for a network, the service is told that loopback is none.
"""

import re
import socket
import ssl
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from cryptography import x509

from firmware_host.config.services import WebSettings
from firmware_host.errors import Problem
from firmware_host.web import certificates
from tests.support.daemon import WHEEL, RunningTable, until
from tests.support.web import CROUPIER, MANAGER, PASSWORD, RunningWeb, add_staff

ON_A_NETWORK = [
    sys.executable,
    "-c",
    "from firmware_host.config import passwords; passwords.is_loopback = lambda host: False\n"
    "from firmware_host.cli import tapis; tapis()",
]
SIGN_IN = {"name": "manager", "password": PASSWORD}
FOR_THE_PROXY = ("visitor", "the proxy's password")


def on_a_network(folder, more=""):
    config = folder / "table.toml"
    config.write_text(f'[table]\ngame = "roulette"\nstate_dir = "state"\n{WHEEL}[web]\n{more}')
    add_staff(folder / "state", "manager", "manager")
    return RunningWeb(config, program=ON_A_NETWORK)


def over_tls(web, certificate):
    trust = ssl.create_default_context(cafile=certificate)
    return httpx.Client(base_url=web.url.replace("http:", "https:"), verify=trust, trust_env=False)


def test_on_a_network_only_the_public_pages_are_served_in_clear(tmp_path):
    with on_a_network(tmp_path) as web, web.client() as plain:
        assert [plain.get(path).status_code for path in ("/", "/metrics")] == [200, 200]
        secure_url = web.url.replace("http:", "https:")
        assert plain.get("/console?a=1").headers["location"] == f"{secure_url}/console?a=1"
        for refusal in (
            plain.post("/api/session", json=SIGN_IN),
            plain.get("/api/status", auth=MANAGER),
            plain.post("/api/commands"),
            plain.post("/api/session", json=SIGN_IN, headers={"x-forwarded-proto": "https"}),
            plain.get("/console", headers={"x-forwarded-proto": "https"}),
        ):
            assert (refusal.status_code, refusal.headers.get("www-authenticate")) == (403, None)
            assert "clear_passwords" in refusal.text

        with over_tls(web, tmp_path / "state" / "web.pem") as secure:
            cookie = secure.post("/api/session", json=SIGN_IN).headers["set-cookie"]
            assert "; Secure" in cookie
            assert secure.get("/console").status_code == secure.get("/api/staff").status_code == 200
        sent_in_clear = plain.get("/api/session", headers={"cookie": cookie.partition(";")[0]})
        assert sent_in_clear.json()["name"] is None


def test_an_unusable_certificate_is_named_and_gives_way_to_the_tables_own(tmp_path):
    with on_a_network(tmp_path, 'cert_file = "absent"\nkey_file = "absent"') as web:
        with over_tls(web, tmp_path / "state" / "web.pem") as secure:
            said = secure.get("/api/service", auth=MANAGER).json()["certificate"]
            assert f"cert_file {tmp_path}/absent cannot be read" in said
        with pytest.raises(httpx.TransportError):
            httpx.post(f"http://127.0.0.1:{web.port}/api/session", json=SIGN_IN, trust_env=False)


def test_the_owner_may_allow_passwords_in_clear(tmp_path):
    with on_a_network(tmp_path, "clear_passwords = true") as web, web.client() as plain:
        assert plain.get("/console").status_code == 200
        assert plain.post("/api/session", json=SIGN_IN).json()["name"] == "manager"


def test_a_silent_or_garbled_connection_holds_nobody_up(tmp_path):
    with on_a_network(tmp_path) as web, web.client() as plain:
        address = ("127.0.0.1", web.port)
        with socket.create_connection(address), socket.create_connection(address) as garbled:
            socket.create_connection(address).close()
            garbled.sendall(b"\x16 is not a handshake")
            assert plain.get("/").status_code == 200
            assert web.stop() == 0
        assert "Traceback" not in web.log.read_text()


def test_its_own_certificate_is_private_and_is_made_again_only_for_a_reason(tmp_path, monkeypatch):
    def serial(**settings):
        certificates.own_context(WebSettings(**settings), tmp_path)
        return x509.load_pem_x509_certificate(file.read_bytes()).serial_number

    file = tmp_path / "web.pem"
    first = serial()
    assert file.stat().st_mode & 0o007 == 0
    assert serial() == first
    named = serial(hosts=("salon.example",))
    assert named != first
    file.write_text("spoilt")
    mended = serial()
    monkeypatch.setattr(certificates, "RENEW_WITHIN", certificates.LIFETIME)
    assert serial() != mended


def test_the_daemon_keeps_the_certificate_of_a_service_that_may_not_write(table, monkeypatch):
    def read_only(*_):
        raise Problem("Read-only file system")

    monkeypatch.setattr(certificates, "keep", read_only)
    certificates.own_context(WebSettings(), table.state_dir)
    until((table.state_dir / "web.pem").exists)


def test_a_proxy_that_takes_passwords_in_clear_is_no_way_round(web):
    with web.client() as client:
        for scheme, peer, status in (
            ("http", "192.0.2.7", 403),
            ("http", "127.0.0.1, 192.0.2.7", 403),
            ("http", "127.0.0.1", 200),
            ("https", "192.0.2.7", 200),
        ):
            headers = {"x-forwarded-proto": scheme, "x-forwarded-for": peer}
            assert client.post("/api/session", json=SIGN_IN, headers=headers).status_code == status


def test_a_proxy_may_leave_the_port_out_of_host(web):
    with web.client(headers={"host": "localhost"}) as client:
        for origin, site, status in (
            ("https://localhost:8443", "same-origin", 200),
            ("https://localhost:9443", "same-site", 403),
            ("https://other.example:8443", "same-origin", 403),
        ):
            headers = {"origin": origin, "sec-fetch-site": site}
            assert client.get("/assets/console/main.js", headers=headers).status_code == status


def test_the_proxys_own_password_is_not_taken_for_a_wrong_one(web):
    with web.client(auth=FOR_THE_PROXY) as client:
        for _ in range(6):
            from_browser = client.get("/api/session", headers={"sec-fetch-site": "same-origin"})
            assert from_browser.json()["name"] is None
        client.post("/api/session", json=SIGN_IN).raise_for_status()
        assert client.get("/api/session").json()["name"] == "manager"
        with client.stream("GET", "/api/staff/events") as stream:
            lines = stream.iter_lines()
            assert "event: status" in lines
            with web.client(cookies=client.cookies) as other:
                other.delete("/api/session")
            list(lines)  # it ends with the session
    assert "wrong name or password" not in web.log.read_text()


def test_a_redirection_keeps_the_scheme_and_port_that_the_browser_used(web):
    with web.client() as client:
        assert client.get("/console/?a=1").headers["location"] == "/console?a=1"


def test_a_stranger_is_told_a_faults_code_and_no_detail(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = f"socket://wheel:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        with (
            RunningTable(tmp_path, more=f'[wheel]\ndriver = "cammegh"\nport = "{port}"\n') as table,
            RunningWeb(table.config_path) as web,
            web.client() as client,
        ):
            until(lambda: "wheel-port" in client.get("/api/status").text)
            said = client.get("/api/status")
            assert {fault["detail"] for fault in said.json()["faults"]} == {"withheld"}
            assert "hunter2" not in said.text


def test_staff_who_are_added_together_are_hashed_one_at_a_time(table, web):
    def peak_mib():
        status = Path(f"/proc/{web.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) >> 10

    def add(number):
        return client.post("/api/staff", json={"name": f"new {number}", "password": PASSWORD})

    with web.client() as client, ThreadPoolExecutor(12) as threads:
        client.post("/api/session", json=SIGN_IN).raise_for_status()
        add("alone").raise_for_status()  # at the real cost, which the tests' own password lacks
        after_one_hash = peak_mib()
        assert [added.status_code for added in threads.map(add, range(12))] == [200] * 12
        assert peak_mib() < after_one_hash + 16
        assert len(client.get("/api/staff", auth=CROUPIER).json()) == 15
