from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

from firmware_host.daemon import requests
from firmware_host.daemon.loop import Daemon
from firmware_host.daemon.reloading import Restart
from hardware.no_board import NoBoard
from tests.support.daemon import RunningTable, until


def test_the_loop_goes_on_while_the_journal_is_read_for_a_correction(tmp_path, monkeypatch):
    reading, disk_answers, looked_up = Event(), Event(), requests.looked_up

    def slowly(*arguments):
        reading.set()
        assert disk_answers.wait(20)
        return looked_up(*arguments)

    def ask(question, *arguments, **more):
        answer = clients.submit(question, *arguments, **more)
        until(lambda: daemon.turn() or answer.done())
        return answer.result()

    monkeypatch.setattr(requests, "looked_up", slowly)
    table = RunningTable(tmp_path)
    table.state_dir.mkdir()
    with table.closing(), ExitStack() as cleanup, ThreadPoolExecutor() as clients:
        daemon = Daemon(Restart(table.config), None, NoBoard(), cleanup, table.config)
        daemon.start()
        daemon.turn()
        ask(table.give, "no-more-bets")
        ask(table.give, "enter", "17")
        correction = clients.submit(table.give, "correct", "4", coup=1)
        until(lambda: daemon.turn() or reading.is_set())
        assert ask(table.status).last.number == "17"
        disk_answers.set()
        until(lambda: daemon.turn() or correction.done())
        assert correction.result().ok
        assert ask(table.status).last.number == "4"
        daemon.stop()
