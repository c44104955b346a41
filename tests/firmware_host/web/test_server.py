"""The real web process with no daemon and no staff: starting, stopping, and whom it turns away."""

import shutil
import signal
import socket
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.support.daemon import TAPIS, WHEEL, until
from tests.support.web import CROUPIER, PASSWORD, RunningWeb, add_staff, events


def configure(folder, web=""):
    path = folder / "table.toml"
    path.write_text(f'[table]\ngame = "roulette"\nstate_dir = "state"\n{WHEEL}[web]\n{web}')
    return path


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    config = configure(tmp_path_factory.mktemp("web"), 'hosts = ["Salon.example"]')
    with RunningWeb(config) as web:
        yield web
        assert "Traceback" not in web.log.read_text()


@pytest.fixture(scope="module")
def client(web):
    with web.client() as client:
        yield client


def test_it_serves_on_loopback_without_a_daemon_and_writes_nothing(web, client):
    assert web.url.startswith("http://127.0.0.1:")
    assert client.get("/api/status").status_code == 503
    assert "tapis_coups_total 0.0" in client.get("/metrics").text
    assert not web.config_path.with_name("state").exists()


@pytest.mark.parametrize("path", ["/", "/console", "/assets/shared/dom.js", "/metrics", "/absent"])
def test_every_answer_carries_the_content_policy(client, path):
    policy = client.get(path).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("body", [b'{"command": "next"}', b"", b"\xff", b"x" * 100_000], ids=len)
def test_a_stranger_is_refused_whatever_he_sends(client, body):
    assert client.post("/api/commands", content=body).status_code == 401
    assert client.post("/api/commands", content=body, auth=CROUPIER).status_code == 403


@pytest.mark.parametrize("header", ["", "Basic", "Basic !", "Basic bm9jb2xvbg==", "Bearer abc"])
def test_unreadable_credentials_are_a_strangers(client, header):
    assert client.post("/api/commands", headers={"authorization": header}).status_code == 401


def test_scripts_are_asked_for_a_password_and_browsers_are_not(web, client):
    assert client.post("/api/commands").headers["www-authenticate"].startswith("Basic ")
    from_a_page = client.post("/api/commands", headers={"origin": web.url})
    assert from_a_page.status_code == 401
    assert "www-authenticate" not in from_a_page.headers


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:8080"}, 200),
        ({"host": "[::1]:8080"}, 200),
        ({"host": "[::1]"}, 200),
        ({"host": f"{socket.gethostname()}.local"}, 200),
        ({"host": "salon.EXAMPLE", "origin": "https://salon.example"}, 200),
        ({"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "localhost.other.example"}, 403),
        ({"host": "localhost:80@other.example"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:1"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site", "sec-fetch-mode": "no-cors"}, 403),
    ],
    ids=str,
)
def test_only_its_own_names_and_pages_are_served(client, headers, status):
    assert client.get("/", headers=headers).status_code == status


def test_a_form_on_another_site_cannot_sign_in(client):
    headers = {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}
    assert "other sites" in client.post("/api/session", headers=headers).json()["message"]


def test_an_oversized_body_is_refused_even_with_no_length(client):
    assert client.post("/api/session", content=iter([b" " * 5000] * 2)).status_code == 413


@pytest.mark.parametrize("path", ["/api/coups/{}", "/api/coups/{}/bets"])
def test_a_number_of_thousands_of_digits_is_no_page(client, path):
    assert client.get(path.format("9" * 5000)).status_code == 404


def test_screens_that_come_together_cannot_pass_the_cap(tmp_path):
    with RunningWeb(configure(tmp_path)) as web, ExitStack() as cleanup:
        address = ("127.0.0.1", web.port)
        screens = [cleanup.enter_context(socket.create_connection(address, 30)) for _ in range(600)]
        web.process.send_signal(signal.SIGSTOP)
        for screen in screens:
            screen.sendall(b"GET /api/events HTTP/1.1\r\nHost: localhost\r\n\r\n")
        web.process.send_signal(signal.SIGCONT)
        assert Counter(screen.recv(12)[-3:] for screen in screens) == {b"200": 500, b"503": 100}
        for screen in screens:
            screen.close()
        client = cleanup.enter_context(web.client())
        until(lambda: "tapis_screens 0.0" in client.get("/metrics").text)


def test_it_stops_cleanly_with_screens_connected(tmp_path):
    with (
        RunningWeb(configure(tmp_path)) as web,
        web.client() as client,
        client.stream("GET", "/api/events") as response,
        socket.create_connection(("127.0.0.1", web.port)) as slow_client,
    ):
        stream = events(response)
        assert next(stream) == ("status", None)
        slow_client.sendall(
            b"POST /api/session HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
        )
        assert "tapis_screens 1.0" in client.get("/metrics").text
        assert web.stop() == 0
        assert "Traceback" not in web.log.read_text()


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_tls(tmp_path):
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=table"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*make.split(), *names], cwd=tmp_path, check=True, capture_output=True)
    add_staff(tmp_path / "state", "croupier")
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    config = configure(tmp_path, 'cert_file = "cert.pem"\nkey_file = "key.pem"')
    with RunningWeb(config) as web, web.client(verify=trust) as client:
        assert web.url.startswith("https:")
        response = client.post("/api/session", json={"name": "croupier", "password": PASSWORD})
        assert "; Secure" in response.headers["set-cookie"]
        assert web.stop() == 0


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ("", 1, "Choose another port"),
        # With a mistake in the file it goes on, as far as the port that is taken.
        ('listen = "everywhere"', 1, "must be an IP address"),
        ('hosts = ["http://salon:8080"]', 1, "bare names"),
        ('cert_file = "table.toml"', 1, "go together"),
        ('cert_file = "table.toml"\nkey_file = "table.toml"', 1, "PEM"),
    ],
)
def test_what_stops_it_starting_is_explained(web, tmp_path, settings, status, words):
    command = [*TAPIS, "web", "-c", configure(tmp_path, settings), "--port", web.port]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == status
    assert words in done.stderr
    assert "Traceback" not in done.stderr
