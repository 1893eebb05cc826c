"""Read from outside, a thread that stands still has the lines that jstack gives it."""

import json
import os
import re
import shutil
import signal
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from harness import (
    AS_NOBODY,
    BUILD,
    PATIENCE,
    PROCESSOR,
    container,
    entries,
    hotstack,
    jstack,
    require,
    succeeds,
    wait_until,
)
from oracle import assert_parity, assert_same_threads

UNLOCK = ["-XX:+UnlockExperimentalVMOptions", "-XX:+UnlockDiagnosticVMOptions"]
MOVING_COLLECTORS = ["-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC"]
# The options, and the first and last release that has them.
SETTINGS = [
    ("-XX:+UseG1GC", 8, 99),
    ("-XX:+UseSerialGC -Xint", 8, 99),
    ("-XX:+UseParallelGC -XX:TieredStopAtLevel=1", 8, 99),
    ("-XX:+UseG1GC -XX:-UseCompressedOops -XX:-UseCompressedClassPointers -Xshare:off", 8, 99),
    ("-XX:+UseParallelGC -XX:HeapBaseMinAddress=64g -XX:ObjectAlignmentInBytes=16", 8, 99),
    ("-XX:+UseConcMarkSweepGC -XX:-UseBiasedLocking", 8, 11),
    ("-XX:+UseConcMarkSweepGC -XX:-UseCompressedOops", 8, 11),
    ("-XX:+UseSerialGC -XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0", 8, 17),
    ("-XX:+UseZGC", 11 if PROCESSOR == "x86_64" else 13, 99),
    ("-XX:+UseZGC -XX:+ZGenerational", 21, 21),
    ("-XX:+UseShenandoahGC", 17, 99),
    ("-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational", 25, 99),
    ("-XX:+UseG1GC -XX:+UseCompactObjectHeaders", 25, 99),
    ("-XX:+UseZGC -XX:+UseCompactObjectHeaders", 25, 99),
    ("-XX:+UseSerialGC -XX:LockingMode=2", 21, 21),
    ("-XX:+UseSerialGC -XX:LockingMode=1 -XX:-CompactStrings", 25, 25),
    ("-XX:+UseG1GC -XX:MaxJavaStackTraceDepth=7", 8, 99),
]
if PROCESSOR == "aarch64":
    SETTINGS += [("-XX:+UseG1GC -XX:UseBranchProtection=pac-ret", 21, 99)]


@pytest.mark.parametrize(
    "options", [pytest.param(row[0], marks=pytest.mark.releases(*row[1:])) for row in SETTINGS]
)
def test_every_kind_of_wait(jdk, java, options):
    jvm = java(jdk, *UNLOCK, "-Xbatch", *options.split(), "Zoo")
    # jstack lists synchronizers as it happens to reach them under these two.
    in_order = "ZGC" not in options and "Shenandoah" not in options
    assert_parity(jdk, jvm, "-l", in_order=in_order)
    for count in (1, 2):
        jvm.tell()
        wait_until(lambda: jvm.output().count("collected") == count)
    assert_parity(jdk, jvm, "-l", in_order=in_order)


def test_the_zoo_has_what_it_is_meant_to(jdk, java):
    jvm = java(jdk, "-Xbatch", "Zoo")
    assert_parity(jdk, jvm)
    text = succeeds(hotstack("-F", jvm.pid))  # jstack may garble what is not ASCII
    assert "Locked ownable" not in text
    for phrase in (
        "- eliminated",
        "- waiting to lock",
        "java.lang.Class for int",
        "Größe.待つ",
        "Größe.𝒳",
    ):
        assert phrase in text
    dump = json.loads(succeeds(hotstack("-F", "--format", "json", jvm.pid)))
    frames = [frame for thread in dump["threads"] for frame in thread["frames"]]
    assert {frame["kind"] for frame in frames} == {"interpreted", "compiled"}
    assert any(frame.get("inlined") and frame.get("locks") for frame in frames)
    assert "zoo ünïcödé 线程 🧵" in [thread["name"] for thread in dump["threads"]]


@pytest.mark.parametrize(
    "collector", ["-XX:+UseG1GC", pytest.param("-XX:+UseZGC", marks=pytest.mark.releases(17, 99))]
)
def test_deadlocks(jdk, java, collector):
    jvm = java(jdk, collector, "Cycles")
    assert "Found 3 deadlocks" in assert_parity(jdk, jvm)
    for way in ("-F", "--no-fallback"):
        dump = json.loads(succeeds(hotstack(way, "--format", "json", jvm.pid)))
        cycles = [sorted(name[4:] for name in found["threads"]) for found in dump["deadlocks"]]
        sizes = {"monitors": 2, "locks": 2, "mixed": 3}
        assert sorted(cycles) == [
            [f"{name} {i}" for i in range(sizes[name])] for name in sorted(sizes)
        ]


def test_json_is_the_same_from_both_sources(jdk, java):
    jvm = java(jdk, "-Xint", "Zoo")

    def threads(way):
        dump = json.loads(succeeds(hotstack(way, "-l", "--format", "json", jvm.pid)))
        assert (dump["schema"], dump["pid"], dump["complete"]) == (1, jvm.pid, True)
        assert (dump["pause_ms"] is not None) == (way == "-F")
        for thread in dump["threads"]:
            del thread["cpu_ms"], thread["elapsed_s"], thread["host_nid"]
            thread.pop("still_s", None)  # not given for a sleep that is too short to date
            thread.pop("wakes", None)
            thread.get("waits_for", {}).pop("monitor", None)
            for frame in thread["frames"]:
                del frame["kind"]
        return {item["name"]: item for item in dump["threads"] if item["name"].startswith("zoo")}

    asked = threads("--no-fallback")
    assert len(asked) > 20 and asked == threads("-F")


def test_frames_of_a_class_that_was_redefined(jdk, java, public):
    jvm = java(jdk, "-Xbatch", "Zoo")
    succeeds(hotstack("load", jvm.pid, public / "agent.jar", "redefine"))
    assert ("Zoo.forever(Unknown Source)" in assert_parity(jdk, jvm)) == (jdk.release >= 11)


def test_headers_have_times(any_jdk, java):
    header = entries(succeeds(hotstack("-F", java(any_jdk, "Idle").pid)))["main"][0]
    assert re.search(r"os_prio=0 cpu=[1-9]\d*\.\d\dms elapsed=\d+\.\d\ds tid=0x", header)


def test_in_a_container(jdk, own_jdk, java, root):
    jvm = java(own_jdk, "-Xbatch", "Zoo", via=container() + AS_NOBODY)
    theirs = succeeds(hotstack("--no-fallback", "-l", jvm.pid)).replace("\udced", "\ufffd")
    assert_same_threads(succeeds(hotstack("-F", "-l", jvm.pid)), theirs)


def test_after_the_jdk_was_replaced(jdk, own_jdk, java):
    jvm = java(own_jdk, "-Xbatch", "Zoo")
    theirs, libjvm = jstack(jdk, jvm), own_jdk.libjvm
    shutil.rmtree(own_jdk.home)
    libjvm.parent.mkdir(parents=True)
    shutil.copy("/bin/true", libjvm)
    assert_same_threads(succeeds(hotstack("-F", jvm.pid)), theirs)


@pytest.fixture
def jetty(java, public):
    """Its young generation is large enough for nothing to move during the test."""

    def jetty(jdk):
        jars = [
            *Path("/usr/share/java").glob("jetty9-*[a-z].jar"),
            "/usr/share/java/servlet-api.jar",
        ]
        require(len(jars) > 1, "needs Debian's libjetty9-java")
        jvm = java(
            jdk, "-Xms256m", "-Xmn200m", "-cp", ":".join(map(str, [public, *jars])), "Server"
        )
        port = re.search(r"port (\d+)", jvm.output())[1]
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(200):
            with pytest.raises(urllib.error.HTTPError, match="404"):
                opener.open(f"http://127.0.0.1:{port}/")
        return jvm

    return jetty


def test_a_real_server(jdk, jetty):
    assert "org.eclipse.jetty" in assert_parity(jdk, jetty(jdk), "-l")


def assert_hoard_is_found(jvm, rounds):
    results = [hotstack("-F", "-l", "--format", "json", jvm.pid) for _ in range(rounds)]
    if PATIENCE > 1:  # an emulated collection can outlast the time for a pause
        results = [it for it in results if not re.search("is under way|for too long", it.stderr)]
    assert results
    for result in results:
        dump = json.loads(succeeds(result))
        [owner] = [thread for thread in dump["threads"] if thread["name"].endswith("hoarding")]
        locks = [lock["address"] for lock in owner["synchronizers"] if "Fair" in lock["class"]]
        assert len(locks) == len(set(locks)) in (499, 500)


@pytest.mark.parametrize("collector", MOVING_COLLECTORS)
def test_synchronizers_while_objects_move(jdk, java, collector):
    assert_hoard_is_found(java(jdk, collector, "-Xmx96m", "-Xmn4m", "Hoard"), 15)


@pytest.mark.parametrize("collector", MOVING_COLLECTORS)
def test_synchronizers_in_a_second_reading(jdk, java, collector):
    assert_hoard_is_found(java(jdk, collector, "-Xmx96m", "-Xmn4m", "Hoard", "dozers"), 5)


def test_frames_in_the_middle_of_a_full_collection(jdk, java):
    jvm = java(jdk, "-Xint", "-XX:+UseSerialGC", "Collector")

    def caught():
        jvm.suspend()
        dump = json.loads(hotstack("-F", "--format", "json", jvm.pid).stdout)
        jvm.signal(signal.SIGCONT)
        return "collection is under way" in " ".join(dump["notes"]) and dump

    for _ in range(5):
        threads = wait_until(caught)["threads"]
        assert any([it["method"] for it in t["frames"]][-1:] == ["main"] for t in threads)


def test_synchronizers_in_regions_that_were_filled_again(jdk, java, scratch):
    """Between the search of the running JVM and the pause."""
    flags = "+UseG1GC +ExplicitGCInvokesConcurrent MaxTenuringThreshold=0 -ResizePLAB".split()
    jvm = java(jdk, "-Xms256m", *[f"-XX:{flag}" for flag in flags], "Refill")
    calls = scratch / "calls"
    hold = ["strace", "-f", f"-o{calls}", "-etrace=ptrace", "-einject=ptrace:delay_enter=100s"]
    command = [*hold, BUILD / "hotstack", "-F", "-l", "--format=json", str(jvm.pid)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as tracer:
        try:
            wait_until(lambda: calls.exists() and "PTRACE_SEIZE" in calls.read_text())
            jvm.tell()
            wait_until(lambda: "refilled" in jvm.output())
        finally:
            tracer.kill()  # which lets hotstack go on
        dump = json.load(tracer.stdout)
    [main] = [thread for thread in dump["threads"] if thread["name"] == "main"]
    assert sum(lock["class"] == "Refill$Held" for lock in main["synchronizers"]) == 10_000


def test_the_periodic_thread_is_not_named_by_what_lies_behind_it(jdk, java):
    """It stores no name, and ends before the place where the VM's other threads have theirs."""
    jvm = java(jdk, "Idle")
    theirs = jstack(jdk, jvm)
    named, periodic = (
        int(re.search(rf'(?m)^"{it}" .*tid=(\w+)', theirs)[1], 16)
        for it in ("VM Thread", "VM Periodic Task Thread")
    )
    jvm.suspend()
    with jvm.proc("mem").open("r+b", buffering=0) as memory:

        def read(address, size):
            with suppress(OSError, OverflowError):
                return os.pread(memory.fileno(), size, address)

        offset = next(
            it
            for it in range(0, 4096, 8)
            if read(int.from_bytes(read(named + it, 8), "little"), 10) == b"VM Thread\0"
        )
        os.pwrite(memory.fileno(), read(named + offset, 8), periodic + offset)
    ours = succeeds(hotstack("-F", jvm.pid))
    assert re.search(rf'(?m)^"(.*)" .*tid=0x0*{periodic:x} ', ours)[1] == "VM Periodic Task Thread"
