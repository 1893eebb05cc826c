"""`make fuzz`: runs each libFuzzer target, from seeds that real JVMs give."""

import gzip
import json
import os
import random
import re
import socket
import threading
from pathlib import Path

import dialects
import pytest
from cores import SMALL, WITH_CORES, kernel_core, segments
from harness import BUILD, JDKS, hotstack, run, succeeds, wait_until
from servers import free_port, listening, start_debugd
from test_saved import DISGUISES
from test_wrappers import WRAPPERS, tarred, zipped

FUZZERS = BUILD / "fuzz/tests"
SECONDS = os.environ.get("FUZZ_SECONDS")


@pytest.fixture
def fuzz(scratch):
    """Without FUZZ_SECONDS, so many runs from a fixed seed. What it finds stays in the build."""

    def fuzz(name, seeds, runs, size, **environment):
        corpus = FUZZERS / f"corpus-{name}" if SECONDS else scratch / "corpus"
        corpus.mkdir(exist_ok=True)
        for number, seed in enumerate(seeds):
            (corpus / f"seed-{number}").write_bytes(seed[:size])
        length = [f"-max_total_time={SECONDS}"] if SECONDS else ["-seed=1", f"-runs={runs}"]
        limits = [f"-max_len={size}", "-timeout=30", "-rss_limit_mb=3072", "-print_final_stats=1"]
        command = [
            FUZZERS / f"fuzz-{name}",
            *length,
            *limits,
            f"-artifact_prefix={FUZZERS}/{name}-",
        ]
        result = run(*command, corpus, timeout=None, env={**os.environ, **environment})
        assert result.returncode == 0, result.stderr[-5000:]
        print(name, next(line for line in result.stderr.splitlines() if "DONE" in line))

    return fuzz


def program_for(jdk):
    return ["Virtuals"] if jdk.release >= 21 else ["Troubles", "names", "contention", "readers"]


def test_saved(java, scratch, fuzz):
    seeds = []
    for jdk in JDKS:
        jvm = java(jdk, *program_for(jdk))
        for options in (["-l"], ["-m"], ["--virtual", "--group"], ["--virtual", "--format=json"]):
            seeds.append(
                hotstack(
                    *options, "--thread=-left|-right|hi|script|in-|r-0|main|root", jvm.pid
                ).stdout
            )
        seeds.append(hotstack(jvm.pid).stdout)
        for form in ("plain", "json") if jdk.release >= 21 else ():
            succeeds(
                hotstack(
                    "jcmd", jvm.pid, "Thread.dump_to_file", "-overwrite", f"-format={form}", "it"
                )
            )
            seeds.append((scratch / "it").read_text())
    jvm = java(JDKS[0], "Troubles", "deadlock")
    jvm.tell()
    wait_until(lambda: "written" in jvm.output())
    seeds += [
        (scratch / name).read_text() for name in ("mxbean.txt", "visualvm.txt", "actuator.json")
    ]
    seeds += [disguise(seeds[0]) for disguise in DISGUISES.values()]
    seeds += [wrap(seeds[0]) for wrap in WRAPPERS.values()]
    members = {"a/b.txt": seeds[0].encode(), "c.gz": gzip.compress(seeds[1].encode())}
    seeds += [zipped(members), tarred(members), tarred(members, "bz2")]
    threads = json.loads((scratch / "actuator.json").read_text())["threads"][-4:]
    seeds += [write(threads) for write in (*dialects.WITH_ALL_OWNERS, dialects.hadoop)]
    seeds.append(dialects.hot_threads(threads, "node", {"left": "96.0%"}))
    crashing = java(
        JDKS[-1], "-Xbatch", "-XX:ErrorFile=crash", "-XX:-CreateCoredumpOnCrash", "Fault"
    )
    crashing.tell()
    crashing.child.wait(60)
    seeds.append(re.sub(r"(?s)Registers:.*?(?=Java Threads)", "", (scratch / "crash").read_text()))
    seeds.append(
        "Deadlock Detection:\nThread 7: (state = IN_JAVA)\n - A.b() @bci=1, line=2 (Compiled)\n"
    )
    fuzz("saved", [it if isinstance(it, bytes) else it.encode() for it in seeds], 3000, 16384)


def test_attach(java, fuzz):
    jvm = java(JDKS[-1], "Troubles", "deadlock")
    succeeds(hotstack(jvm.pid))
    seeds = [next(Path("/tmp").glob(f"hsperfdata_*/{jvm.pid}")).read_bytes()]
    for command in ("threaddump", "properties", "unknown"):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(f"/tmp/.java_pid{jvm.pid}")
            connection.sendall(f"1\0{command}\0\0\0\0".encode())
            seeds.append(connection.makefile("rb").read())
    fuzz("attach", seeds, 3000, 16384)


def take_core(java, jdk, *arguments):
    jvm = java(jdk, *SMALL, *arguments, via=WITH_CORES)
    return kernel_core(jvm).rename(jvm.directory / f"of-{jvm.pid}")


def test_core(java, fuzz):
    core = take_core(java, JDKS[0], "-XX:+UseSerialGC", "-Xint", "Idle")
    notes = segments(core)[0]
    with core.open("rb") as file:
        start = file.read(notes[2] + notes[5] + 8192)
    fuzz("core", [start, start[:20000], gzip.compress(start)], 3000, len(start))


def test_lines(scratch, fuzz):
    library, packed, plain = BUILD / "tests/libnatives.so", scratch / "packed", scratch / "plain"
    succeeds(run("objcopy", "--only-keep-debug", "--compress-debug-sections=zlib", library, packed))
    succeeds(run("objcopy", f"--dump-section=.debug_line={plain}", library, scratch / "unused"))
    fuzz("lines", [packed.read_bytes(), plain.read_bytes()], 3000, 32768)


def test_memory(java, fuzz):
    collectors = {8: "Parallel", 11: "G1", 17: "Shenandoah", 21: "Serial", 25: "G1"}
    cores = [
        take_core(java, jdk, f"-XX:+Use{collectors.get(jdk.release, 'G1')}GC", *program_for(jdk))
        for jdk in JDKS[:7]
    ]
    seeds = [random.Random(number).randbytes(8 << number % 9) for number in range(200)]
    shelves = [
        take_core(java, jdk, f"-XX:+Use{collectors.get(jdk.release, 'G1')}GC", "Shelf")
        for jdk in JDKS[:7:2]
    ]
    lists = {"HOTSTACK_FUZZ_CORES": cores, "HOTSTACK_FUZZ_SHELVES": shelves}
    fuzz("memory", seeds, 300, 2056, **{name: ":".join(map(str, it)) for name, it in lists.items()})


@pytest.mark.releases(17, 17)
def test_rmi(jdk, java, start, fuzz):
    port = free_port()
    options = ["--registryport", port, "--rmiport", port]
    start_debugd(start, jdk, java(jdk, "Idle").pid, options=options)
    answers = []

    def ask(near, far):
        while data := near.recv(65536):
            far.sendall(data)
        far.shutdown(socket.SHUT_RDWR)

    def record(near):
        with socket.create_connection(("127.0.0.1", port)) as far:
            threading.Thread(target=ask, args=(near, far), daemon=True).start()
            while data := far.recv(65536):
                answers.append(data)
                near.sendall(data)

    with listening(record) as address:
        succeeds(hotstack(address))
    talk = b"".join(answers)
    fuzz("rmi", [talk, talk[:2000]], 10000, 32768)
