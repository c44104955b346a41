"""Someone at a terminal, logged in on the guest's second serial port as the table's owner."""

from tests.system.machine import PATIENCE

PROMPT = "pi@table:~/tapis$ "
LOG_IN = """
    systemd-run --setenv=TERM=dumb --property=TTYPath=/dev/ttyS1 \
        --property=StandardInput=tty --property=StandardOutput=tty runuser --login pi
"""


class Terminal:
    def __init__(self, machine):
        self._line, self._log = machine.connect("uart"), machine.folder / "terminal.log"
        self._line.settimeout(3 * PATIENCE)
        self._unread = b""
        machine.run(LOG_IN)
        self.answer("$ ", "cd tapis")
        self.read_to(PROMPT)

    def close(self):
        self._line.close()

    def read_to(self, text):
        """What is printed before this text, which must come before the shell's prompt."""
        while text.encode() not in self._unread:
            assert PROMPT.encode() not in self._unread, self._unread.decode()
            data = self._line.recv(4096)
            assert data, "QEMU has ended"
            with self._log.open("ab") as log:
                log.write(data)
            self._unread += data
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode().replace("\r", "")

    def type(self, line):
        self._line.sendall(f"{line}\n".encode())

    def interrupt(self):
        self._line.sendall("\N{END OF TEXT}".encode())
        self.read_to(PROMPT)

    def answer(self, question, line=""):
        self.read_to(question)
        self.type(line)

    def finish(self):
        """The exit status of the command, and the rest of what it printed."""
        said = self.read_to(PROMPT)
        self.type("echo $?")
        return int(self.read_to(PROMPT).split()[-1]), said
