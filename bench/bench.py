"""Runs hotstack beside its peers, and holds it to ratios from that same run."""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Optional, Sequence

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))

import recording  # noqa: E402
import watching  # noqa: E402
from jdks import Jdk, find_jdks  # noqa: E402
from measure import Contender, Program, Result, compare, first_run, run_once  # noqa: E402
from report import Report  # noqa: E402

DEPTH = 40
SMALL_HEAP = 200  # megabytes


@dataclass
class Bench:
    build: Path
    jdk: Jdk
    scratch: Path
    report: Report
    baseline: Optional[Path]  # an earlier build of the program

    def start(self, target: str, options: Sequence[str], *command: object) -> Program:
        print(f"JDK {self.jdk.version}: {target}", file=sys.stderr)
        self.report.jdk, self.report.target = self.jdk.version, target
        return Program(self.jdk, self.scratch, options, *command)

    def crowd(self, threads: int, heap_mb: int = 0) -> Program:
        target = f"{threads} threads" + (f", {heap_mb} MB live" if heap_mb else "")
        return self.start(target, [f"-Xmx{256 + heap_mb * 2}m"], "Crowd", threads, DEPTH, heap_mb)

    def compare(self, program: Optional[Program], *contenders: Contender) -> list[Result]:
        """The baseline takes its turns among them, with each of our commands."""
        ours = [it for it in contenders if it.is_ours and self.baseline and self.baseline_can(it)]
        earlier = [
            replace(
                it,
                name=it.name.replace("hotstack", "baseline"),
                command=[self.baseline, *it.command[1:]],
            )
            for it in ours
        ]
        results = compare(self.scratch, program, *contenders, *earlier)
        self.report.add(results)
        for contender, baseline in zip(ours, results[len(contenders) :]):
            result = results[contenders.index(contender)]
            # A JVM's first attach takes more memory than later ones, such as the baseline's.
            result = replace(result, resident=first_run(contender, self.scratch)[1])
            self.report.hold_to_baseline(result, baseline)
        return results[: len(contenders)]

    def baseline_can(self, contender: Contender) -> bool:
        """An earlier build lacks the commands and options that came after it."""
        known = subprocess.run(
            [str(self.baseline), "--help"], capture_output=True, text=True
        ).stdout
        return all(str(word).split("=")[0] in known for word in contender.command[1:-1])

    def ours(
        self, words: str, operand: object, runs: int, proof: bytes = Contender.proof
    ) -> Contender:
        """Words in capitals only name the operand."""
        options = [word for word in words.split() if word[0] == "-" or not word.isupper()]
        command = [self.build / "hotstack", *options, operand]
        return Contender(f"hotstack {words}".strip(), command, runs, proof, is_ours=True)

    def floor(self, pid: int, runs: int) -> Contender:
        return Contender("floor", [self.build / "floor", pid], runs, b"copied")

    def theirs(self, words: str, *rest: object) -> Contender:
        tool, *options = words.split()
        return Contender(words, [self.jdk.tool(tool), *options, *rest], 5)


def dump_crowd(bench: Bench, threads: int, heap_mb: int) -> tuple[Result, Result]:
    """Gives the results of -F and of the core."""
    report, runs = bench.report, 20_000 // threads
    with bench.crowd(threads, heap_mb) as crowd:
        pid = crowd.pid
        asked, jattach, forced, floor, mixed = bench.compare(
            crowd,
            bench.ours("", pid, 2 * runs),
            Contender("jattach", ["jattach", pid, "threaddump"], 2 * runs),
            bench.ours("-F", pid, 2 * runs),
            bench.floor(pid, 2 * runs),
            bench.ours("-m", pid, runs // 2),
        )
        locks, jstack, jstack_locks, _ = bench.compare(
            crowd,
            bench.ours("-F -l", pid, 15),
            bench.theirs("jstack", pid),
            bench.theirs("jstack -l", pid),
            bench.theirs("jcmd", pid, "Thread.print"),
        )
        [jhsdb] = bench.compare(crowd, bench.theirs("jhsdb jstack", "--pid", pid))
        if threads == 200 and not heap_mb:
            # It loses the frames of most threads, but those of main show that it ran.
            peer = replace(bench.theirs("jhsdb jstack --mixed", "--pid", pid), proof=b"Crowd.main")
            [slow] = bench.compare(crowd, peer)
            report.hold_ratio("wall", mixed, slow, 1 / 20)
            report.hold_ratio("wall", asked, jstack, 0.1)
            report.hold("peak MB: `hotstack`", asked.resident, 5)
        core = crowd.take_core()
    read, theirs = bench.compare(
        None,
        bench.ours("CORE", core, 10),
        bench.theirs("jhsdb jstack --core", core, "--exe", bench.jdk.tool("java")),
    )
    core.unlink()
    report.hold_ratio("wall", asked, jattach, 1.15)
    report.hold_ratio("wall", forced, jhsdb, 1 / 100)
    report.hold_ratio("wall", forced, jstack, 1)
    report.hold_ratio("wall", forced, floor, 2)
    report.hold_ratio("wall", mixed, forced, 2)
    report.hold_to_floor(forced, floor, 0.25 if threads > 200 else 1)
    report.hold_ratio("pause", forced, asked, 0.5)
    report.hold_ratio("pause", mixed, floor, 1.5)
    report.hold_ratio("wall", read, theirs, 1 / 30)
    report.hold("peak MB: `hotstack CORE`", read.resident, 100)
    if heap_mb:
        report.hold_ratio("pause", locks, jstack_locks, 1)
        report.hold_ratio("wall", locks, jstack_locks, 0.5)
    if threads == 200:
        report.hold("peak MB: `hotstack -F -l`", locks.resident, 50)
    return forced, read


def local(bench: Bench) -> None:
    few, small_core = dump_crowd(bench, 200, 0)
    many, _ = dump_crowd(bench, 2000, 0)
    bench.report.hold("wall: `hotstack -F` / with 200 threads", many.wall / few.wall, 10)
    bench.report.hold("peak MB: the same", many.resident / few.resident, 10)
    _, large_core = dump_crowd(bench, 200, 2048)
    bench.report.hold("wall: `hotstack CORE` / small heap", large_core.wall / small_core.wall, 1.5)
    dump_crowd(bench, 2000, 2048)


def remote(bench: Bench) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    address, log = f"127.0.0.1:{port}", bench.scratch / "server"
    options = ["--registryport", port, "--rmiport", port, "--hostname", "127.0.0.1"]
    for threads in (200, 2000):
        with bench.crowd(threads) as crowd, log.open("w") as file:
            debugd = [bench.jdk.tool("jhsdb"), "debugd", "--pid", str(crowd.pid), *options]
            with subprocess.Popen(debugd, stdout=file, stderr=file) as server:
                try:
                    while "services started" not in log.read_text() and server.poll() is None:
                        time.sleep(0.1)
                    [ours] = bench.compare(None, bench.ours("DEBUGD", address, 3))
                    if threads == 200:
                        [peer] = bench.compare(
                            None, bench.theirs("jhsdb jstack --connect", address)
                        )
                        bench.report.hold_ratio("wall", ours, peer, 1 / 5)
                finally:
                    server.terminate()


def virtual(bench: Bench) -> None:
    if bench.jdk.release < 21:
        return
    file = bench.scratch / "threads.json"
    with bench.start("100,000 virtual", ["-Xmx1g"], "Swarm", 100_000, 10) as swarm:
        jcmd = [bench.jdk.tool("jcmd"), swarm.pid, "Thread.dump_to_file", "-overwrite"]
        ours, peer = bench.compare(
            swarm,
            bench.ours("-F --virtual", swarm.pid, 5, b"Swarm.park"),
            Contender("jcmd Thread.dump_to_file", [*jcmd, "-format=json", file], 3, b"Created"),
        )
    bench.report.hold_ratio("wall", ours, peer, 1 / 3)
    bench.report.hold("hold ms: `hotstack -F --virtual`", ours.hold or 0, 20)
    with bench.start("1,000,000 virtual", ["-Xmx4g"], "Swarm", 1_000_000, 10) as swarm:
        large, analyzed = bench.compare(
            swarm,
            bench.ours("-F --virtual", swarm.pid, 3, b"Swarm.park"),
            bench.ours("analyze", swarm.pid, 1, b"threads"),
        )
    for result in (large, analyzed):
        bench.report.hold(f"hold ms: `{result.name}`", result.hold or 0, 20)
    bench.report.hold("wall / with 100,000", large.wall / ours.wall, 12)
    bench.report.hold("peak MB", large.resident, 1024)


def record(bench: Bench) -> None:
    program, hold = bench.build / "hotstack", bench.report.hold
    with bench.start("1 busy thread, 200 idle", [], "Split", 200) as split:
        hold("`record`: points off a 70:30 split", recording.points_off_split(program, split), 5)
        if bench.baseline:
            slowdown = recording.slowdown(program, bench.baseline, split)
            hold("throughput: `baseline record` / `hotstack record`", slowdown, 1.02)
    options = recording.EXCHANGE_OPTIONS
    with bench.start("a saturated server", options, "Exchange", 32, 100_000) as server:
        hold("`record`: points off its CPU clocks", recording.points_off_server(program, server), 5)
    with bench.start("1 busy thread, 2000 idle", [], "Readers", 2000, 1) as jvm:
        rate, percent = recording.rate_and_cost(program, jvm)
        hold("`record`: % short of 50 Hz", 100 - 2 * rate, 5)
        hold("`record`: % of throughput lost", recording.throughput_lost(program, jvm), 1)
        hold("`record`: % of a core", percent, 5)


def parse(bench: Bench) -> None:
    log = bench.scratch / "log"
    with bench.crowd(2000) as crowd:
        run_once([bench.jdk.tool("jstack"), "-l", crowd.pid], log)
    dump, crowd_title = log.read_text(), bench.report.target
    chatter = (
        '2026-01-05 10:00:00,123 INFO [exec-{0}] shop.Orders - order "a{0}" shipped in 12 ms\n'
    )
    records = (json.dumps({"log": it, "stream": "stdout"}) + "\n" for it in dump.splitlines(True))
    for name, text, goal in (
        ("20 dumps", dump * 20, 10),
        ("a dump in a log", "".join(map(chatter.format, range(10**6))) + dump, 10),
        ("10 dumps in a JSON log", "".join(records) * 10, 20),
    ):
        log.write_text(text)
        bench.report.target = f"{crowd_title}, {name}, {len(text) // 10**6} MB"
        [ours] = bench.compare(None, bench.ours("analyze FILE", log, 5))
        bench.report.hold(f"ms for each MB: {name}", ours.wall / (len(text) / 1e6), goal)


def scale(bench: Bench) -> None:
    """Inputs on which a careless analysis takes quadratic time."""
    waiter = (
        '"t{0}" #{0} nid={0} in Object.wait()\n   java.lang.Thread.State: RUNNABLE\n'
        "\tat C{0}.<clinit>(C.java:1)\n"
        "\t- waiting on the Class initialization monitor for C{1}\n\n"
    )
    pod = '[pod/p{0}/app] "main" #1 nid=1 runnable\n[pod/p{0}/app] \tat Main.main(Main.java:1)\n'
    for name, entry, count, proof in (
        ("initializers", waiter, 4000, b"thread"),
        ("pods", pod, 1000, b"000 JVMs"),
    ):
        walls = []
        for size in (count, 8 * count):
            log = bench.scratch / "log"
            log.write_text("".join(entry.format(it, it + 1) for it in range(1, size + 1)))
            bench.report.jdk, bench.report.target = "", f"{size:,} {name}"
            walls += [
                it.wall for it in bench.compare(None, bench.ours("analyze FILE", log, 5, proof))
            ]
        bench.report.hold(f"wall: 8 times the {name}", walls[1] / walls[0], 12)


def pauses(bench: Bench) -> None:
    for program, threads, goal in (("Crowd", 200, 1), ("Crowd", 2000, 0.25), ("Bustle", 200, 1)):
        target = f"{threads} {'busy' if program == 'Bustle' else 'idle'} threads"
        with bench.start(target, ["-Xmx256m"], program, threads, DEPTH) as jvm:
            analyzed, forced, floor = bench.compare(
                jvm,
                bench.ours("analyze", jvm.pid, 20, b"threads"),
                bench.ours("-F", jvm.pid, 60, b"Crowd.route"),
                bench.floor(jvm.pid, 60),
            )
        for result in (forced, analyzed):
            bench.report.hold_to_floor(result, floor, goal)
        if threads == 200:
            bench.report.hold("wall ms: `hotstack analyze`", analyzed.wall, 1000)


def count_heap(bench: Bench, megabytes: int) -> tuple[Result, Result]:
    """Gives the results of counting alone, and with the keepers."""
    report = bench.report
    with bench.crowd(200, megabytes) as crowd:
        jcmd = bench.theirs("jcmd", crowd.pid, "GC.class_histogram")
        counted, kept, peer = bench.compare(
            crowd,
            bench.ours("histo --no-keepers", crowd.pid, 9, b"[J"),
            bench.ours("histo", crowd.pid, 5, b"Crowd.LIVE"),
            replace(jcmd, name="jcmd GC.class_histogram", proof=b"[J"),
        )
        if megabytes == SMALL_HEAP:
            jmap = replace(bench.theirs("jhsdb jmap --histo", "--pid", crowd.pid), proof=b"long[]")
            [slow] = bench.compare(crowd, jmap)
            report.hold_ratio("wall", counted, slow, 1 / 100)
    report.hold_ratio("wall", counted, peer, 2)
    report.hold("peak MB: `hotstack histo --no-keepers`", counted.resident, 100)
    report.hold("peak MB: `hotstack histo`", kept.resident, 100 + megabytes / 20)
    return counted, kept


def inside(bench: Bench) -> None:
    report = bench.report
    for threads in (200, 2000):
        with bench.crowd(threads) as crowd:
            runs = 20_000 // threads
            info, floor, with_locals = bench.compare(
                crowd,
                bench.ours("info", crowd.pid, runs, b"MaxHeapSize"),
                bench.floor(crowd.pid, 2 * runs),
                bench.ours("--locals", crowd.pid, 2 * runs, b"- argument int"),
            )
            jinfo = replace(bench.theirs("jhsdb jinfo", "--pid", crowd.pid), proof=b"MaxHeapSize")
            [peer] = bench.compare(crowd, jinfo)
        report.hold_ratio("wall", info, peer, 1 / 30)
        report.hold_ratio("pause", with_locals, floor, 2)
    for small, large in zip(count_heap(bench, SMALL_HEAP), count_heap(bench, 10 * SMALL_HEAP)):
        report.hold(f"wall: `{large.name}` / a tenth of the heap", large.wall / small.wall, 12)


def watch(bench: Bench) -> None:
    program, hold = bench.build / "hotstack", bench.report.hold
    with bench.start("200 busy threads", ["-Xmx256m"], "Mill", 200, DEPTH) as mill:
        lost, percent, peak = watching.costs(program, mill)
        hold("`watch`: % of throughput lost", lost, 0.5)
        hold("`watch`: % of a core", percent, 1)
        hold("peak MB: `hotstack watch`", peak, 30)
    with bench.crowd(20) as crowd:
        hold("`watch`: MB grown over 10,000 rounds", watching.growth(program, crowd), 0.5)
    with bench.crowd(2000) as crowd:
        hold("`watch`: % of the time paused", watching.share_paused(program, crowd, 30), 1)
    for order in ("deadlock", "spin"):
        for idle in (20, 2000):
            with bench.start(f"{idle} idle threads", [], "Moods", f"idle={idle}") as moods:
                seconds = watching.time_to_incident(program, moods, order)
                hold(f"`watch`: seconds from a {order} to its folder", seconds, 5)


def fleet(bench: Bench) -> None:
    file, folder = bench.scratch / "dump", bench.scratch / "replicas"
    with bench.crowd(200) as crowd:
        run_once([bench.build / "hotstack", "analyze", "--raw", crowd.pid], file)
    dump, own_host = file.read_text(), json.dumps(os.uname().nodename)[:-1]
    folder.mkdir()
    for number in range(1000):
        (folder / f"{number}.json").write_text(dump.replace(own_host, f'"web-{number}', 2))
    bench.report.target = f"1,000 JVMs of 200 threads, {len(dump) // 1000} MB"
    formats = [f"analyze --format={it} FOLDER" for it in ("text", "json", "html")]
    proof = b"1000 of 1000 JVMs"
    for result in bench.compare(None, *(bench.ours(it, folder, 2, proof) for it in formats)):
        bench.report.hold(f"wall s: `{result.name}`", result.wall / 1000, 10)
        bench.report.hold(f"peak MB: `{result.name}`", result.resident, 1024)


SUITES: dict[str, Callable[[Bench], None]] = {
    suite.__name__: suite
    for suite in (local, remote, virtual, record, parse, scale, pauses, inside, watch, fleet)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--jdk", type=int, action="append", help="a release; 17 and 25 if none")
    parser.add_argument("--suite", choices=SUITES, action="append")
    parser.add_argument("--strict", action="store_true", help="fail if a goal is missed")
    parser.add_argument("--csv", type=Path, help="where the rows go; BUILD/bench.csv if not given")
    parser.add_argument("--baseline", type=Path, help="an earlier build's program, to compare with")
    arguments = parser.parse_args()
    build, table = arguments.build.resolve(), arguments.csv or arguments.build / "bench.csv"
    baseline = arguments.baseline and arguments.baseline.resolve()
    if baseline and not (baseline.is_file() and os.access(baseline, os.X_OK)):
        parser.error(f"{baseline} is not a program")
    if table.is_dir() or not os.access(table.parent, os.W_OK):
        parser.error(f"cannot write {table}")
    jdks = list({jdk.release: jdk for jdk in reversed(find_jdks())}.values())[::-1]
    report = Report()
    try:
        for jdk in [jdk for jdk in jdks if jdk.release in (arguments.jdk or (17, 25))] or jdks:
            for suite in arguments.suite or SUITES:
                with tempfile.TemporaryDirectory(prefix="hotstack-bench-") as scratch:
                    SUITES[suite](Bench(build, jdk, Path(scratch), report, baseline))
    finally:
        print(report.goals_table())
        report.write_csv(table)
        print(f"The rows are in {table}.", file=sys.stderr)
    return 1 if report.misses and arguments.strict else 0


if __name__ == "__main__":
    sys.exit(main())
