"""Scores `hotstack analyze` on staged incidents and healthy JVMs."""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "scripts"))

import staging  # noqa: E402
from jdks import Jdk, find_jdks  # noqa: E402

SERIES = ["--count", "3", "--interval", "0.5"]


@dataclass
class Trial:
    case: staging.Case
    jdk: Jdk
    faults: list[str] = field(default_factory=list)
    skipped: str = ""
    is_alarm: bool = False
    seconds: float = 0  # of the slowest analyze, series aside; or until a watch had its folder
    text: str = ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="the directory that has hotstack")
    add("--only", default="", metavar="REGEX", help="the cases whose names match")
    add("--set", nargs="+", action="extend", choices=staging.SETS)
    add("--jdk", metavar="RELEASE|all", help="default: one for each case, in rotation")
    add("--seed", type=int, default=0, help="turns the rotation of JDKs")
    add("--repeat", type=int, default=1, metavar="N", help="analyze each healthy JVM N times")
    add("--overload", action="store_true", help="run 4 busy loops per core meanwhile")
    add("--compiled", action="store_true", help="compile all code, which drops dead references")
    add("--stuck-after", type=float, metavar="S", help="is passed on, and shortens the wait")
    add("--core", action="store_true", help="analyze cores, of the cases that a core can tell")
    add("--watch", action="store_true", help="score `hotstack watch`, from when each is staged")
    add("--verbose", action="store_true", help="print what analyze says of each miss")
    add("--jobs", type=int, default=6, metavar="N", help="JVMs at a time, besides a busy one")
    return parser.parse_args()


def choose(case: staging.Case, jdks: list[Jdk], options: argparse.Namespace) -> list[Jdk]:
    suited = [jdk for jdk in jdks if case.suits(jdk)]
    if options.jdk:
        return [jdk for jdk in suited if options.jdk in ("all", str(jdk.release))]
    return suited and [suited[(zlib.crc32(case.name.encode()) + options.seed) % len(suited)]]


def examine(trial: Trial, jvm: staging.Jvm, options: argparse.Namespace) -> None:
    case, program = trial.case, options.build.resolve() / "hotstack"
    jvm.age((10 if options.stuck_after is None else options.stuck_after) + 1)
    arguments = [str(jvm.core() if options.core else jvm.pid)]
    if options.stuck_after is not None:
        arguments = ["--stuck-after", f"{options.stuck_after:g}", *arguments]
    for turn in range(1 if case.says or options.core else options.repeat):
        series = SERIES if turn % 2 else []
        start = time.monotonic()
        report = staging.analyze(program, *series, *arguments)
        if not series:
            trial.seconds = max(trial.seconds, time.monotonic() - start)
        if faults := staging.judge(case, report, jvm.facts, options.core):
            trial.faults = [f"in a series, {it}" if series else it for it in faults]
            trial.is_alarm = not case.says
            arguments = [*series, *arguments]
            break
    if case.values and not trial.faults and not options.core:
        arguments = ["--values", *arguments]
        trial.faults = staging.judge_values(case, staging.analyze(program, *arguments), jvm.facts)
    if trial.faults and options.verbose:
        said = subprocess.run([program, "analyze", *arguments], capture_output=True, timeout=120)
        trial.text = (said.stdout + said.stderr).decode(errors="replace")


def watch(trial: Trial, jvm: staging.Jvm, options: argparse.Namespace) -> None:
    """An incident is due by --stuck-after, and must have its one folder 5 s later."""
    case, program = trial.case, options.build.resolve() / "hotstack"
    stuck_after = 10 if options.stuck_after is None else options.stuck_after
    folder, start = jvm.directory / "incidents", time.time()
    flags = [f"--stuck-after={stuck_after:g}", f"--time-limit={stuck_after + 10:g}"]
    command = [str(program), "watch", "--format=json", "--dir", str(folder), *flags, str(jvm.pid)]
    trial.text = subprocess.run(command, capture_output=True, text=True, timeout=300).stdout
    events = [json.loads(line) for line in trial.text.splitlines()]
    found = {it["folder"]: it["instant"] for it in events if it["event"] == "incident"}
    reports = {it: json.loads(Path(it, "findings.json").read_text()) for it in found}
    trial.is_alarm = not case.says
    trial.faults = [it["message"] for it in events if it["event"] in ("error", "ended", "limited")]
    if case.says and not found:
        trial.faults.append("no incident")
    kinds = [it["kind"] for it in events if it["event"] == "incident"]
    if len(found) > len(set(kinds)):
        trial.faults.append(f"{len(found)} folders, for {kinds}")
    for name, report in reports.items():
        trial.seconds = trial.seconds or datetime.fromisoformat(found[name]).timestamp() - start
        if staging.analyze(program, name)["findings"] != report["findings"]:
            trial.faults.append("analyze finds something else in the folder")
    if trial.seconds > stuck_after + 5:
        trial.faults.append(f"caught after {trial.seconds:.1f} s")
    verdicts = [staging.judge(case, it, jvm.facts, False) for it in reports.values()]
    trial.faults += verdicts[0] if verdicts and all(verdicts) else []
    trial.text *= options.verbose


def attempt(trial: Trial, options: argparse.Namespace) -> Trial:
    case = replace(trial.case, flags=(*staging.COMPILED * options.compiled, *trial.case.flags))
    try:
        with staging.staged(case, trial.jdk, options.build, options.core) as jvm:
            (watch if options.watch else examine)(trial, jvm, options)
    except staging.Unavailable as reason:
        trial.skipped = str(reason)
    except (staging.NotStaged, OSError, subprocess.SubprocessError) as reason:
        trial.faults.append(f"not staged: {reason}")
    return trial


def run(trials: list[Trial], options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        for _ in range(4 * len(os.sched_getaffinity(0)) * options.overload):
            stack.enter_context(staging.process("sh", "-c", "while :; do :; done"))
        sleepers, hungry = ThreadPoolExecutor(options.jobs), ThreadPoolExecutor(1)
        for pool in (sleepers, hungry):
            stack.callback(pool.shutdown, cancel_futures=True)
        futures = [
            (hungry if "cpu" in it.case.needs else sleepers).submit(attempt, it, options)
            for it in trials
        ]
        for trial in (future.result() for future in as_completed(futures)):
            if trial.skipped or trial.faults:
                verdict = "skip" if trial.skipped else "ALARM" if trial.is_alarm else "MISS"
                why = trial.skipped or "; ".join(trial.faults)
                print(f"{verdict} {trial.case.name} (JDK {trial.jdk.release}): {why}", flush=True)
                for line in trial.text.splitlines():
                    print("    " + line)


def summarize(name: str, trials: list[Trial]) -> bool:
    """Prints the score of a set, and tells whether it is good enough."""
    tried = [it for it in trials if not it.skipped]
    right = sum(not it.faults for it in tried)
    slowest = max(trials, key=lambda it: it.seconds)
    print(
        f"{name}: {right} of {len(tried)} {'quiet' if name.endswith('healthy') else 'named'}"
        f" ({right / max(1, len(tried)):.0%}), {len(trials) - len(tried)} skipped;"
        f" slowest {slowest.seconds:.2f} s ({slowest.case.name})"
    )
    return right >= 0.9 * len(tried) and not any(it.faults for it in tried if not it.case.says)


def main() -> int:
    options = parse_arguments()
    jdks = list({jdk.release: jdk for jdk in find_jdks()}.values())
    sets = {
        name: [
            Trial(case, jdk)
            for case in staging.cases(name)
            if re.search(options.only, case.name) and not (options.core and case.in_core is None)
            for jdk in choose(case, jdks, options)
        ]
        for name in options.set or staging.SETS
    }
    if not any(sets.values()):
        sys.exit("No case matches, or no JDK suits.")
    run([trial for trials in sets.values() for trial in trials], options)
    return 0 if all([summarize(name, trials) for name, trials in sets.items() if trials]) else 1


if __name__ == "__main__":
    sys.exit(main())
