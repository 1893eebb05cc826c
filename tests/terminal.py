"""Runs the program on a pseudo-terminal."""

import os
import pty
import subprocess

from harness import BUILD


def on_terminal(*arguments):
    ours, theirs = pty.openpty()
    command = [BUILD / "hotstack", *map(str, arguments)]
    child = subprocess.Popen(command, stdout=theirs, stderr=theirs)
    os.close(theirs)
    shown = b""
    try:
        while True:
            shown += os.read(ours, 65536)
    except OSError:  # the other end has closed
        os.close(ours)
    assert child.wait() == 0
    return shown.decode()
