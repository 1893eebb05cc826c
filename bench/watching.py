"""What a watch costs a JVM and its machine, and how soon it has an incident."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from measure import Program

ROUNDS = 10_000
NOTICEABLE = 1.0  # milliseconds; a shorter gap is the scheduler's


@contextmanager
def watching(program: Path, jvm: Program, *options: str) -> Iterator["subprocess.Popen[bytes]"]:
    words = ["watch", "--format=json", f"--dir={jvm.scratch}/incidents", *options, str(jvm.pid)]
    with subprocess.Popen([program, *words], stdout=subprocess.PIPE) as watch:
        try:
            yield watch
        finally:
            watch.terminate()


def status_number(task: object, field: str) -> int:
    [number] = re.findall(rf"\n{field}:\s*(\d+)", Path(f"/proc/{task}/status").read_text())
    return int(number)


def megabytes(pid: int, field: str) -> float:
    return status_number(pid, field) / 1024


def use_of_machine(program: Path, jvm: Program, seconds: float) -> tuple[float, float]:
    """The percent of a core, from the start on; and the peak of its memory."""
    with watching(program, jvm) as watch:
        start = time.monotonic()
        time.sleep(seconds)
        fields = Path(f"/proc/{watch.pid}/stat").read_text().rpartition(")")[2].split()
        used = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        return 100 * used / (time.monotonic() - start), megabytes(watch.pid, "VmHWM")


def throughput_lost(program: Path, jvm: Program) -> float:
    """In percent. Short windows take turns, since the machine's speed drifts."""
    losses = []
    for _ in range(15):
        before = jvm.speed(lambda: time.sleep(3))
        with watching(program, jvm):
            time.sleep(2)
            watched = jvm.speed(lambda: time.sleep(6))
        losses.append(1 - 2 * watched / (before + jvm.speed(lambda: time.sleep(3))))
    return 100 * median(losses)


def count_rounds(pid: int) -> int:
    """The second thread is the JVM's. It sleeps once for each round, and in few other places."""
    return status_number(
        f"{pid}/task/{os.listdir(f'/proc/{pid}/task')[1]}", "voluntary_ctxt_switches"
    )


def growth(program: Path, jvm: Program) -> float:
    """In megabytes, between the least of the second tenth of the rounds and that of the last."""
    sizes: dict[int, list[float]] = {}
    with watching(program, jvm, "--interval=0.01", "--analyze-every=2") as watch:
        while max(sizes, default=0) < 11:
            time.sleep(0.2)
            tenth = 10 * count_rounds(watch.pid) // ROUNDS
            sizes.setdefault(tenth, []).append(megabytes(watch.pid, "VmRSS"))
    return min(sizes[10]) - min(sizes[1])


def share_paused(program: Path, jvm: Program, seconds: float) -> float:
    """The percent of the time that Crowd stands still, while an analysis is always due."""
    gaps = []
    with watching(program, jvm, "--interval=0.1", "--analyze-every=0.1"):
        end = time.monotonic() + seconds
        jvm.longest_pause()
        while time.monotonic() < end:
            time.sleep(0.05)
            gaps.append(jvm.longest_pause())
    return sum(it for it in gaps if it > NOTICEABLE) / seconds / 10


def time_to_incident(program: Path, jvm: Program, order: str) -> float:
    """The seconds from giving Moods that order to the event."""
    with watching(program, jvm) as watch:
        assert jvm.child.stdin and watch.stdout
        time.sleep(3.5)
        start = time.monotonic()
        print(order, file=jvm.child.stdin, flush=True)
        while json.loads(watch.stdout.readline())["event"] != "incident":
            continue
        return time.monotonic() - start
