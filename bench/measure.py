"""Times commands against a running JVM."""

import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from typing import Callable, Optional, Sequence

from jdks import Jdk

TIME_LIMIT = 150  # seconds, for one run
SLOW = 4000  # milliseconds; the first run of such a peer is its only one


@dataclass(frozen=True)
class Contender:
    name: str
    command: Sequence[object]
    runs: int
    proof: bytes = b"Crowd.standStill"  # in its output, if it worked
    is_ours: bool = False  # then a failure ends the benchmark


@dataclass(frozen=True)
class Result:
    name: str
    wall: float  # milliseconds, as is the pause
    pause: Optional[float]
    resident: float  # megabytes
    failure: str
    runs: int
    hold: Optional[float]  # the longest that it held any thread, by its own account


class Program:
    """One of the Java programs beside this file. It answers each line, and ends with its input."""

    def __init__(self, jdk: Jdk, scratch: Path, options: Sequence[str], *command: object) -> None:
        here = Path(__file__).parent
        source = here / f"{command[0]}.java"
        subprocess.run([jdk.tool("javac"), "-d", scratch, "-sourcepath", here, source], check=True)
        java = [jdk.tool("java"), *options, "-cp", str(scratch), *map(str, command)]
        self.scratch = scratch
        self.child = subprocess.Popen(
            ["prlimit", "--core=unlimited", *java],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            cwd=scratch,
        )
        self.pid = self.child.pid
        assert self.child.stdout and self.child.stdout.readline() == "ready\n"

    def ask(self) -> list[int]:
        assert self.child.stdin and self.child.stdout
        print(file=self.child.stdin, flush=True)
        return [int(word) for word in self.child.stdout.readline().split()]

    def longest_pause(self) -> float:
        """Milliseconds for which a Java thread could not run, since the last call."""
        return self.ask()[0] / 1000

    def speed(self, work: Callable[[], object]) -> float:
        """The rounds that it does in a nanosecond, during `work`."""
        before = self.ask()
        work()
        after = self.ask()
        return (after[0] - before[0]) / (after[1] - before[1])

    def take_core(self) -> Path:
        """Ends it. The kernel writes a sparse file; gcore serves where cores go elsewhere."""
        if Path("/proc/sys/kernel/core_pattern").read_text().startswith("core"):
            self.child.send_signal(signal.SIGABRT)
            self.child.wait()
        else:
            command = ["gcore", str(self.pid)]
            subprocess.run(command, cwd=self.scratch, capture_output=True, check=True)
        [core] = self.scratch.glob("core*")
        return core

    def __enter__(self) -> "Program":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.communicate()


def run_once(command: Sequence[object], output: Path) -> tuple[float, int]:
    """The wall time, and the wait status."""
    words = [str(word) for word in command]
    with output.open("wb") as file:
        actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), stream) for stream in (1, 2)]
        start = time.perf_counter()
        _, status = os.waitpid(
            os.posix_spawnp(words[0], words, os.environ, file_actions=actions), 0
        )
        return (time.perf_counter() - start) * 1000, status


def first_run(contender: Contender, scratch: Path) -> tuple[float, float, str]:
    """Wall time, peak memory, and any failure. By GNU time: a child would inherit our peak."""
    report, output = scratch / "resident", scratch / "output"
    timed = ["timeout", TIME_LIMIT, "/usr/bin/time", "-f", "%M", "-o", report, *contender.command]
    wall, status = run_once(timed, output)
    if wall > TIME_LIMIT * 1000:
        return wall, 0, "gave up"
    worked = status == 0 and contender.proof in output.read_bytes()
    return wall, int(report.read_text().split()[-1]) / 1024, "" if worked else "fails"


def stated_hold(output: Path) -> float:
    """In milliseconds; 0 if the command does not say. It is among the first or the last lines."""
    with output.open("rb") as file:
        text = file.read(4096)
        file.seek(max(0, output.stat().st_size - 4096))
        stated = re.findall(rb"was paused for ([\d.]+) ms", text + file.read())
    return max(map(float, stated), default=0)


def compare(scratch: Path, program: Optional[Program], *contenders: Contender) -> list[Result]:
    """Medians over runs that take turns, after one run each to warm up."""
    pause: Callable[[], float] = program.longest_pause if program else lambda: 0.0
    samples: list[list[tuple[float, float, float]]] = []
    output = scratch / "output"
    first_runs = []
    for contender in contenders:
        pause()
        wall, resident, failure = first_run(contender, scratch)
        if failure and contender.is_ours:
            raise RuntimeError(f"{contender.name} {failure}")
        is_enough = bool(failure) or (wall > SLOW and not contender.is_ours)
        first_runs.append((resident, failure, 0 if is_enough else contender.runs))
        samples.append([(wall, pause(), stated_hold(output))] if is_enough else [])
    rounds = max(runs for _, _, runs in first_runs)
    chance = Random(1)  # what ran just before warms or chills the JVM, so the order must vary
    for turn in range(rounds):
        for index in chance.sample(range(len(contenders)), len(contenders)):
            if len(samples[index]) * rounds < (turn + 1) * first_runs[index][2]:
                pause()
                wall, _ = run_once(contenders[index].command, output)
                samples[index].append((wall, pause(), stated_hold(output)))
    results = []
    for contender, (resident, failure, _), taken in zip(contenders, first_runs, samples):
        wall, felt, hold = (median(column) for column in zip(*taken))
        paused = felt if program else None
        results.append(
            Result(contender.name, wall, paused, resident, failure, len(taken), hold or None)
        )
    return results
