"""How true a recording is, and what it costs the JVM."""

import re
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from measure import Program

RATE = 50
# The JVM records inlined methods only at safepoints, which is not what is measured here.
EXCHANGE_OPTIONS = ["-XX:CompileCommand=quiet", "-XX:CompileCommand=dontinline,Exchange.price"]


def record(program: Path, jvm: Program, seconds: float, *options: str) -> dict[str, int]:
    """The count of each stack."""
    words = ["record", f"--rate={RATE}", f"--duration={seconds}", *options, str(jvm.pid)]
    output = subprocess.run([program, *words], capture_output=True, text=True, check=True).stdout
    return {stack: int(count) for stack, count in re.findall(r"(?m)^(.*) (\d+)$", output)}


def with_frame(stacks: dict[str, int], method: str) -> int:
    return sum(count for stack, count in stacks.items() if method in stack.split(";"))


def points_off_split(program: Path, split: Program, seconds: float = 20) -> float:
    stacks = record(program, split, seconds)
    seventy, thirty = (with_frame(stacks, f"Split.{it}") for it in ("seventy", "thirty"))
    return abs(100 * seventy / (seventy + thirty) - 70)


def points_off_server(program: Path, exchange: Program, seconds: float = 25) -> float:
    """Between a method's share of the recording, and its share by the threads' CPU clocks."""
    before = exchange.ask()
    stacks = record(program, exchange, seconds)
    method, process = (now - then for now, then in zip(exchange.ask(), before))
    return 100 * abs(with_frame(stacks, "Exchange.price") / sum(stacks.values()) - method / process)


def speed_ratio(
    split: Program, first: Callable[[], object], second: Callable[[], object], turns: int
) -> float:
    """The median of its speed during `first` over that during `second`, which take turns."""
    return median(split.speed(first) / split.speed(second) for _ in range(turns))


def throughput_lost(program: Path, split: Program, turns: int = 15, seconds: float = 2) -> float:
    """In percent. Each turn includes the start of a recording."""
    recorded = partial(record, program, split, seconds)
    return 100 * (1 - speed_ratio(split, recorded, partial(time.sleep, seconds), turns))


def slowdown(program: Path, baseline: Path, split: Program) -> float:
    """The JVM's speed under an earlier build, over that under this one."""
    return speed_ratio(
        split, partial(record, baseline, split, 2), partial(record, program, split, 2), 15
    )


def splitter(jvm: Program) -> Path:
    tasks = Path(f"/proc/{jvm.pid}/task").iterdir()
    return next(it for it in tasks if (it / "comm").read_text() == "splitter\n")


def rate_and_cost(program: Path, split: Program, seconds: float = 10) -> tuple[float, float]:
    """The samples a second of a thread that always runs, and the percent of a core that they take.
    The counts of a recording are CPU time, so the samples are told from that thread's stops."""
    status = splitter(split) / "status"

    def read() -> tuple[float, float]:
        [stops] = re.findall(r"\nvoluntary_ctxt_switches:\s*(\d+)", status.read_text())
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return int(stops), usage.ru_utime + usage.ru_stime

    before = read()
    record(program, split, seconds)
    stops, used = (now - then for now, then in zip(read(), before))
    return stops / seconds, 100 * used / seconds


def wall_clock_rate(program: Path, split: Program, seconds: float = 10) -> float:
    return with_frame(record(program, split, seconds, "--wall"), "Split.main") / seconds
