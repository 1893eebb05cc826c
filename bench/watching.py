"""What a watch costs a JVM and its machine, and how soon it has an incident."""

import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

from measure import Program

ROUNDS = 10_000
TURN = 65  # seconds
TICKS = os.sysconf("SC_CLK_TCK")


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


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / TICKS


def share_of_machine(jvm: Program, seconds: float, *others: int) -> float:
    """What the JVM gets, of the time that it and those others use or leave idle. A count of its
    requests drifts by several percent on a shared machine, which hides half a percent."""

    def read() -> tuple[float, float]:
        idle = sum(map(int, Path("/proc/stat").read_text().split()[4:6])) / TICKS
        return cpu_seconds(jvm.pid), idle + sum(map(cpu_seconds, others))

    before = read()
    time.sleep(seconds)
    own, rest = (now - then for now, then in zip(read(), before))
    return own / (own + rest)


def costs(program: Path, mill: Program) -> tuple[float, float, float]:
    """The percent of throughput lost, and of a core; and the peak in megabytes. Each turn has the
    start of a watch, and one routine analysis."""
    free, turns = [share_of_machine(mill, 10)], []
    for _ in range(3):
        with watching(program, mill) as watch:
            watched = share_of_machine(mill, TURN, watch.pid)
            used, peak = cpu_seconds(watch.pid), megabytes(watch.pid, "VmHWM")
        free.append(share_of_machine(mill, 10))
        turns.append((100 * (1 - watched / mean(free[-2:])), 100 * used / TURN, peak))
    losses, percents, peaks = zip(*turns)
    return median(losses), median(percents), median(peaks)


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
    """The percent of the time for which the kernel shows the one thread of Crowd that runs as
    stopped, while an analysis is always due. Its gaps would include those of a shared machine."""
    tasks = Path(f"/proc/{jvm.pid}/task").iterdir()
    heartbeat = next(it for it in tasks if (it / "comm").read_text() == "heartbeat\n")
    with watching(program, jvm, "--interval=0.1", "--analyze-every=0.1"):
        paused, start = 0.0, time.monotonic()
        last = start
        while last < start + seconds:
            is_stopped = ") t " in (heartbeat / "stat").read_text()
            time.sleep(0.0005)
            before, last = last, time.monotonic()
            paused += (last - before) * is_stopped
    assert paused, "no pause was seen"
    return 100 * paused / seconds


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
