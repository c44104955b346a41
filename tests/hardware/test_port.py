import errno
import os
import selectors
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from fcntl import ioctl
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from hardware import serial_port
from hardware.errors import DeviceError
from hardware.port import Port
from hardware.serial_port import SerialDriver, open_serial


class Loop:
    """One port in a loop, with all that it has said."""

    def __init__(self, name):
        self.selector = selectors.DefaultSelector()
        self.data, self.links, self.threads = bytearray(), [], set()
        self.port = Port(
            SerialDriver(port=str(name)), self.selector, self.data.extend, self.on_link
        )

    def on_link(self, reason):
        self.links.append(reason)
        self.threads.add(threading.current_thread())

    def until(self, done, reopen=False):
        deadline = time.monotonic() + 10
        while not done():
            assert time.monotonic() < deadline, (self.links, self.data)
            if reopen:
                self.port.check()
            for key, _ in self.selector.select(0.01):
                key.data()


@pytest.fixture
def attach():
    loops = []

    def attach(name, wait=True):
        loops.append(loop := Loop(name))
        loop.until(lambda: loop.port.tried or not wait)
        return loop

    yield attach
    for loop in loops:
        loop.port.close()
        assert not loop.selector.get_map()
        assert loop.threads <= {threading.current_thread()}


@pytest.fixture
def name(tmp_path):
    return tmp_path / "wheel"


@pytest.fixture
def plug(name):
    """Gives the name to a new pty, and returns its far end."""
    ends = []

    def plug():
        far, near = os.openpty()
        name.unlink(missing_ok=True)
        name.symlink_to(os.ttyname(near))
        os.close(near)
        ends.append(os.fdopen(far, "r+b", buffering=0))
        return ends[-1]

    yield plug
    for end in ends:
        end.close()


def test_a_missing_port_is_said_once_and_opened_when_it_comes(attach, name, plug):
    loop = attach(name)
    loop.port.check()
    loop.port.write(b"dropped")
    [reason] = loop.links
    assert f"{name} is not there" in reason
    far = plug()
    loop.until(lambda: loop.links[-1] is None, reopen=True)
    far.write(b"+\xff\r\n")
    loop.until(lambda: loop.data == b"+\xff\r\n")
    loop.port.write(b"*X\r\n")
    assert far.read(99) == b"*X\r\n"
    assert loop.links == [reason, None]


@pytest.mark.parametrize("how", ["hung up", "removed", "replaced"])
def test_a_lost_port_is_noticed_and_reopened(attach, name, plug, how):
    far = plug()
    loop = attach(name)
    if how == "hung up":
        far.close()
    else:
        name.unlink() if how == "removed" else plug()
    loop.until(lambda: loop.links[-1])
    assert "was lost" in loop.links[-1]
    far = plug()
    loop.until(lambda: loop.links[-1] is None, reopen=True)
    far.write(b"again")
    loop.until(lambda: loop.data == b"again")
    assert loop.links[::2] == [None, None]


def test_writing_to_a_device_that_never_reads_does_not_block(attach, name, plug):
    plug()
    loop = attach(name)
    for _ in range(100):
        loop.port.write(bytes(4096))
    assert loop.links == [None]


def test_a_port_has_one_reader(attach, name, plug):
    plug()
    attach(name)
    with pytest.raises(DeviceError, match="in use by another program"):
        open_serial(str(name), 9600)


def test_a_forbidden_port_names_the_group(attach, name, monkeypatch):
    def refuse(*_):  # the tests may be run by root, who is refused nothing
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        loop = attach(name)
    assert "dialout" in loop.links[0]


def test_a_plain_file_is_no_port(attach, name):
    name.touch()
    assert "is not a serial port" in attach(name).links[0]


@pytest.mark.parametrize("url", ["nonsense://", "socket://127.0.0.1:port", "loop://?what"])
def test_a_bad_url_is_a_reason(attach, url):
    loop = attach(url)
    loop.until(lambda: loop.port.tried)
    assert loop.links[0].startswith(f"{url} cannot be reached")


def test_a_socket_is_refused_found_lost_and_found_again(attach):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        server.settimeout(10)
        loop = attach(f"socket://127.0.0.1:{server.getsockname()[1]}")
        loop.until(lambda: loop.links)
        assert "refused" in loop.links[0]
        server.listen()
        for _ in range(2):
            loop.data.clear()
            loop.until(lambda: loop.links[-1] is None, reopen=True)
            with server.accept()[0] as far:
                loop.port.write(b"*X")
                assert far.recv(9) == b"*X"
                far.sendall(b"+last words")
            loop.until(lambda: loop.links[-1])
            assert loop.data == b"+last words"
            assert "was lost" in loop.links[-1]


@pytest.mark.parametrize("local", [True, False])
def test_a_port_that_is_slow_to_open_does_not_hold_the_loop(attach, monkeypatch, name, plug, local):
    far = plug()
    allowed, real = threading.Event(), serial.serial_for_url
    monkeypatch.setattr(
        serial, "serial_for_url", lambda *given, **named: allowed.wait(9) and real(*given, **named)
    )
    others = set(threading.enumerate())
    loop = attach(name if local else "loop://", wait=False)
    loop.port.check()
    [thread] = set(threading.enumerate()) - others
    assert not loop.port.tried
    allowed.set()
    loop.until(lambda: loop.links == [None])
    (far if local else loop.port).write(b"echo")
    loop.until(lambda: loop.data == b"echo")
    loop.port.close()
    thread.join(10)
    assert not thread.is_alive()


@pytest.mark.filterwarnings("ignore::DeprecationWarning:serial.rfc2217")
def test_an_rfc2217_server_is_read_and_missed(attach):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(10)
        loop = attach(f"rfc2217://127.0.0.1:{server.getsockname()[1]}", wait=False)
        with server.accept()[0] as far:
            far.setblocking(False)
            telnet = PortManager(serial.serial_for_url("loop://"), SimpleNamespace(write=far.send))

            def served():
                with suppress(BlockingIOError):
                    list(telnet.filter(far.recv(999)))
                return True

            loop.until(lambda: served() and loop.links == [None])
            far.send(b"3020\r")
            loop.until(lambda: served() and loop.data == b"3020\r")
        loop.until(lambda: loop.links[-1])
    assert "was lost" in loop.links[-1]


@pytest.mark.parametrize("pty", [True, False])
def test_the_kernel_keeps_others_out_of_a_real_port(name, plug, monkeypatch, pty):
    plug()
    if not pty:
        monkeypatch.setattr(serial_port, "is_pty", lambda _: False)
    with closing(SerialDriver(port=str(name)).connect()) as port:
        get_exclusive = 0x80045440  # TIOCGEXCL, which Python does not name
        assert any(ioctl(port.fileno(), get_exclusive, bytes(4))) != pty


def test_a_second_reader_is_named_until_it_goes(attach, name, plug):
    plug()
    loop = attach(name)
    with os.fdopen(os.open(name, os.O_RDONLY | os.O_NOCTTY)) as port:
        other = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdin=port)
    try:
        loop.until(lambda: loop.links[-1], reopen=True)
        assert f"(process {other.pid})" in loop.links[-1]
    finally:
        other.kill()
        other.wait()
    loop.until(lambda: loop.links[-1] is None, reopen=True)
    assert len(loop.links) == 3


def test_bytes_that_vanish_are_blamed_on_another_program_and_not_the_cable(name, plug):
    plug()
    with (
        closing(SerialDriver(port=str(name)).connect()) as port,
        pytest.raises(DeviceError, match="another program"),
    ):
        port.read()
