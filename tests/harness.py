"""Real JVMs to test on, and the program under test."""

import os
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from jdks import find_jdks

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("HOTSTACK_BUILD", "build")
PROCESSOR = os.uname().machine
STRICT = "HOTSTACK_STRICT" in os.environ
IS_SANITIZED = "HOTSTACK_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
# An empty list asks for none, as `make test-quick` does.
JDKS = [] if os.environ.get("HOTSTACK_JDKS") == "" else find_jdks()
# How many times longer to wait, on an emulated machine.
PATIENCE = int(os.environ.get("HOTSTACK_PATIENCE", 1))
WITHOUT_LEAK_CHECK = {"ASAN_OPTIONS": "detect_leaks=0"}
NOBODY = 65534
AS_NOBODY = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def require(condition, reason):
    if not condition:
        (pytest.fail if STRICT else pytest.skip)(reason)


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds * PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01 * PATIENCE)
    return result


def run(*command, timeout=120, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run(
        [str(word) for word in command],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=timeout and timeout * PATIENCE,
        **options,
    )


def hotstack(*arguments, via=(), program=BUILD / "hotstack", **options):
    """Runs it with no JDK on the path. A sanitizer's finding exits with 99."""
    environment = {"ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}
    if via:  # LeakSanitizer needs ptrace, which these wrappers may take away
        environment["ASAN_OPTIONS"] += ":detect_leaks=0"
    assignments = [f"{name}={value}" for name, value in environment.items()]
    result = run(*via, "env", "-i", *assignments, program, *arguments, **options)
    assert result.returncode in (0, 1, 2, 3, 4), result.stderr
    return result


def succeeds(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def fails(result, *phrases, status=1):
    assert result.returncode == status, result.stderr
    for phrase in phrases:
        assert phrase in result.stderr
    assert not result.stdout


class Process:
    """A program that we started. It says "ready", and ends with its input."""

    def __init__(self, command, directory, env=None, wait=True):
        self.directory = directory
        self.log = directory / f"output-{time.monotonic_ns()}"
        with self.log.open("w") as log:
            self.child = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=subprocess.STDOUT,
                cwd=directory,
                env={**os.environ, "LC_ALL": "C.UTF-8", **(env or {})},
            )
        self.pid = self.child.pid
        if wait:
            self.await_ready()

    def await_ready(self):
        wait_until(lambda: "ready\n" in self.output() or self.child.poll() is not None, 120)
        assert "ready\n" in self.output(), self.output()
        # `unshare --fork` stays outside its namespaces, with the real program as its child.
        while self.status("Name") == "unshare":
            self.pid = int(self.proc(f"task/{self.pid}/children").read_text())

    def proc(self, name):
        return Path(f"/proc/{self.pid}/{name}")

    def status(self, field):
        return re.search(rf"^{field}:\t(.*)", self.proc("status").read_text(), re.M)[1]

    def thread_states(self):
        states = {}
        for task in self.proc("task").iterdir():
            try:
                states[int(task.name)] = (task / "stat").read_bytes().rsplit(b") ")[-1][:1].decode()
            except OSError:
                pass  # it has just exited
        return states

    def output(self):
        return self.log.read_text(errors="replace")

    def tell(self, line=""):
        self.child.stdin.write(f"{line}\n".encode())
        self.child.stdin.flush()

    def signal(self, number):
        assert self.pid > 1 and self.child.poll() is None
        os.kill(self.pid, number)

    def suspend(self):
        self.signal(signal.SIGSTOP)
        wait_until(lambda: set(self.thread_states().values()) == {"T"})

    def assert_unharmed(self):
        """It lives, saw no stray SIGQUIT, and has no trigger file."""
        time.sleep(0.1)
        assert self.child.poll() is None
        assert "Full thread dump" not in self.output() and "signalled" not in self.output()
        name = ".attach_pid" + self.status("NSpid").split()[-1]
        for place in (self.proc("root/tmp"), Path("/tmp"), self.directory):
            assert not os.path.isfile(place / name) or (place / name).is_symlink()

    def close(self):
        if self.child.poll() is None:
            self.signal(signal.SIGKILL)
        self.child.stdin.close()
        self.child.wait(30)
        for leftover in Path("/tmp").glob(f"hsperfdata_*/{self.pid}"):
            leftover.unlink(missing_ok=True)
        Path(f"/tmp/.java_pid{self.pid}").unlink(missing_ok=True)


def jstack(jdk, process, *options):
    command = [jdk.tool("jstack"), "-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8"]
    return succeeds(run(*command, "-J-XX:TieredStopAtLevel=1", *options, process.pid))


def is_stripped(jdk):
    return ".symtab" not in run("readelf", "-S", jdk.libjvm).stdout


def entries(dump):
    """Each thread's name, with its header and the lines under it."""
    threads = dump.split("\nFound one Java-level deadlock")[0].split("\nJNI global ref")[0]
    found = re.findall(r'^"((?s:.*?))" (.*(?:tid|nid)=.*)\n((?:[^"\n].*\n|\n)*)', threads, re.M)
    return {name: (header, body.rstrip("\n")) for name, header, body in found}


def deadlock_report(dump):
    return dump.partition("\nFound one Java-level deadlock")[2]


def container(*setup, user=()):
    """A command prefix: pid 1 of new namespaces, with a private /tmp."""
    script = "; ".join(["set -e", "mount -t tmpfs tmpfs /tmp", *setup, 'exec "$@"'])
    namespaces = ["--pid", "--fork", "--kill-child", "--mount", "--mount-proc"]
    return ["unshare", *user, *namespaces, "sh", "-c", script, "sh"]


def private_tmp(options="rw", *setup):
    script = "; ".join(["set -e", f"mount -t tmpfs -o {options} tmpfs /tmp", *setup, 'exec "$@"'])
    return ["unshare", "--mount", "sh", "-c", script, "sh"]
