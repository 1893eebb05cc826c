"""Runs the program on a pseudo-terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios

from harness import BUILD, wait_until

CLEAR = "\033[H\033[J"


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    command = [BUILD / "hotstack", *map(str, arguments)]
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    try:
        while True:
            shown += os.read(ours, 65536)
    except OSError:  # the other end has closed
        os.close(ours)
    assert child.wait() == 0
    return shown.decode()


class Terminal:
    """A command in a session of its own, with a controlling terminal that a test can type on."""

    def __init__(self, *command, rows=24, columns=80):
        self.ours, self.theirs = pty.openpty()
        self.resize(rows, columns)
        self.first_settings = self.settings()
        self.shown = b""
        self.child = subprocess.Popen(
            ["setsid", "--ctty", "env", "--default-signal", *map(str, command)],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.child.kill()
        self.child.wait()
        os.close(self.ours)
        os.close(self.theirs)

    def resize(self, rows, columns):
        fcntl.ioctl(self.ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def settings(self):
        return termios.tcgetattr(self.theirs)

    def is_as_found(self):
        return self.settings() == self.first_settings

    def type(self, keys):
        os.write(self.ours, keys.encode())

    def text(self):
        while select.select([self.ours], [], [], 0.02)[0]:
            self.shown += os.read(self.ours, 65536)
        return self.shown.decode(errors="replace")

    def await_text(self, text, count=1):
        wait_until(lambda: self.text().count(text) >= count)

    def await_exit(self):
        def has_exited():
            self.text()
            return self.child.poll() is not None

        wait_until(has_exited)
        return self.child.returncode

    def screens(self):
        """The lines of each screen, without the row of the cursor."""
        return [part.removesuffix("\r\n").split("\r\n") for part in self.text().split(CLEAR)[1:]]
