"""The rows of a run, and the goals that it is held to."""

import csv
import os
import platform
import re
import subprocess
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from measure import Result

COLUMNS = ["jdk", "target", "command", "wall_ms", "hold_ms", "pause_ms", "peak_mb", "failure"]
RUN_COLUMNS = ["date", "commit", "machine"]

# How far a figure may exceed the baseline's: a factor, and on top of it milliseconds or megabytes,
# since small figures jitter by more than a fixed share.
NOISE = {"wall": (1.1, 1.0), "pause": (1.25, 0.5), "resident": (1.05, 0.5)}
# A median of fewer runs than this gets twice the allowance.
FEW_RUNS = 5


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    processor = model[1] if model else platform.machine()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 30
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{len(os.sched_getaffinity(0))} cores of {processor}; {memory} GB; {system}"


def describe_commit() -> str:
    command = ["git", "-C", str(Path(__file__).parent), "describe", "--always", "--dirty"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


@dataclass
class Report:
    rows: list[list[str]] = field(default_factory=list)  # by COLUMNS
    goals: list[str] = field(default_factory=list)
    misses: int = 0
    jdk: str = ""
    target: str = ""
    # By RUN_COLUMNS; taken at the start, as the tree may change during a long run.
    run: list[str] = field(
        default_factory=lambda: [date.today().isoformat(), describe_commit(), describe_machine()]
    )

    def add(self, results: list[Result]) -> None:
        for result in results:
            pause = "" if result.pause is None or result.failure else f"{result.pause:.1f}"
            peak = "" if result.failure else f"{result.resident:.1f}"
            hold = "" if result.hold is None else f"{result.hold:.2f}"
            figures = [f"{result.wall:.1f}", hold, pause, peak, result.failure]
            self.rows.append([self.jdk, self.target, result.name, *figures])

    def hold(self, what: str, value: float, limit: float) -> None:
        self.misses += value > limit
        verdict = "met" if value <= limit else "**missed**"
        cells = [self.jdk, self.target, what, f"{value:.3g}", f"{limit:.3g}", verdict]
        self.goals.append(f"| {' | '.join(cells)} |")

    def hold_ratio(self, what: str, ours: Result, peer: Result, limit: float) -> None:
        """A peer that gave up would have taken longer still; one that fails proves nothing."""
        if peer.failure != "fails":
            ratio = getattr(ours, what) / getattr(peer, what)
            label = "peak MB" if what == "resident" else what
            self.hold(f"{label}: `{ours.name}` / `{peer.name}`", ratio, limit)

    def hold_to_floor(self, ours: Result, floor: Result, limit: float) -> None:
        """Our longest hold of any thread, against the pause of one that the floor stops last."""
        assert ours.hold is not None and floor.pause
        self.hold(f"hold: `{ours.name}` / pause: `floor`", ours.hold / floor.pause, limit)

    def hold_to_baseline(self, ours: Result, baseline: Result) -> None:
        for what, (factor, margin) in NOISE.items():
            if before := getattr(baseline, what):
                allowance = factor - 1 + margin / before
                if min(ours.runs, baseline.runs) < FEW_RUNS:
                    allowance *= 2
                self.hold_ratio(what, ours, baseline, 1 + allowance)

    def write_csv(self, path: Path) -> None:
        with path.open("w", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(COLUMNS + RUN_COLUMNS)
            writer.writerows(row + self.run for row in self.rows)

    def goals_table(self) -> str:
        head = ["| JDK | Target | Goal | Measured | At most | |", "|--|--|--|--:|--:|--|"]
        return "\n".join([*head, *self.goals])
