"""info, beside jcmd and jstat; and on JVMs that those cannot reach."""

import json
import os
import re
from pathlib import Path

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from debugger import DEBUG_AGENT, Jdb, debug_port
from draws import UNLOCK
from harness import PATIENCE, hotstack, is_stripped, require, run, succeeds, wait_until
from inside import MIB, assert_collections, assert_shelf, assert_vitals, report
from servers import start_debugd

# The JVM's options, and the first and last release on which they are tried.
SETTINGS = [
    ("-XX:+UseG1GC", 8, 99),
    ("-XX:+UseConcMarkSweepGC", 8, 11),
    ("-XX:+UseParallelGC -XX:-UseCompressedOops", 21, 21),
    ("-XX:+UseSerialGC -XX:+UseCompactObjectHeaders", 25, 99),
    # At a tenth of the heap, ZGC collects unasked and would move the objects under test.
    ("-XX:+UseZGC -Xmx1g", 17, 25),
    ("-XX:+UseShenandoahGC", 21, 21),
]


@pytest.mark.parametrize(
    "options", [pytest.param(row[0], marks=pytest.mark.releases(*row[1:])) for row in SETTINGS]
)
def test_info_and_inspect_beside_the_jdk(jdk, java, options):
    limits = ["-XX:MaxMetaspaceSize=80m", "-XX:MaxDirectMemorySize=8m"]
    jvm = java(jdk, *UNLOCK, *options.split(), *limits, "Shelf", "an argument")
    assert_shelf(jvm, jvm.pid)
    ours = assert_vitals(jdk, jvm)
    assert_collections(jdk, jvm, ours)
    assert ours["gc"]["collector"].removesuffix("GC") in options.replace("ConcMarkSweep", "CMS")
    assert ours["command"] == "Shelf an argument" and set(limits) < set(ours["arguments"])
    assert ours["metaspace"]["max"] == 80 * MIB and ours["direct_memory"]["max"] == 8 * MIB
    assert 3_000_000 <= ours["direct_memory"]["used"] < 3_100_000
    assert ours["properties"]["set.later"] == "é\n😀"
    assert ours["flag_origins"]["MaxMetaspaceSize"] == "command line"
    assert ours["state"] == {
        "stopped": False,
        "frozen": False,
        "tracer": None,
        "suspended_threads": 0,
        "awaits_debugger": False,
        "shutting_down": False,
        "safepoint": ours["state"]["safepoint"] or (None if is_stripped(jdk) else "known"),
        "awaited_thread": None,
    }


def unknown_in(value, path=""):
    if isinstance(value, dict):
        return {found for key, it in value.items() for found in unknown_in(it, f"{path}.{key}")}
    return {path} if value is None else set()


def test_without_a_perf_data_file(jdk, java):
    usual, private, none = (
        report("info", java(jdk, f"-XX:{it}", "Shelf").pid)
        for it in ("+UsePerfData", "+PerfDisableSharedMem", "-UsePerfData")
    )
    assert unknown_in(private) == unknown_in(usual)
    assert unknown_in(none) - unknown_in(usual) == {".gc.last_cause", ".gc.time_ms"}
    assert none["gc"]["full_collections"] == 1 and 0 < none["uptime_seconds"] < 100
    assert none["metaspace"]["used"] == pytest.approx(usual["metaspace"]["used"], rel=0.15)


def test_the_text_fits_a_screen_and_starts_no_listener(any_jdk, java):
    jvm = java(any_jdk, "-Dlong=" + "x" * 5000, "-Dloud=\x1b[2J", "Shelf")
    signs, flags, defaults, properties = succeeds(hotstack("info", jvm.pid)).split("\n\n")
    assert len(signs.splitlines()) <= 24 and max(map(len, signs.splitlines())) < 500
    assert "Direct memory  2.9 MiB of 256 MiB (1.1%)\n" in signs
    assert "  MaxHeapSize=268435456  (command line)\n" in flags and "  UseTLAB=true\n" in defaults
    assert "  loud=\\u001b[2J\n" in properties and "\x1b" not in signs
    assert not Path(f"/tmp/.java_pid{jvm.pid}").exists()


def test_secrets_are_masked(any_jdk, java):
    secrets = [
        "-Ddb.password=hunter2",
        "-Durl=jdbc:postgresql://me:hunter2@db/shop?ssl=true",
        "-XX:OnError=notify --token hunter2",
    ]
    jvm = java(any_jdk, *secrets, "Shelf", "--api-key=hunter2", "--port=80")
    for form in ("text", "json"):
        text = succeeds(hotstack("info", f"--format={form}", jvm.pid))
        assert "hunter2" not in text and "@db/shop?ssl=true" in text and "--port=80" in text
    assert set(secrets) < set(report("info", "--values", jvm.pid)["arguments"])


def test_a_stopped_jvm_and_one_that_shuts_down(jdk, java):
    jvm = java(jdk, "-XX:+DisableAttachMechanism", "Shelf")
    jvm.tell()
    wait_until(lambda: "exiting" in jvm.output())
    result = hotstack("properties", jvm.pid)
    assert "\njava.class.path=" in succeeds(result) and "from outside" in result.stderr
    jvm.suspend()
    assert "\nState          stopped; shutting down\n" in succeeds(hotstack("info", jvm.pid))
    properties = json.loads(succeeds(hotstack("properties", "--format=json", jvm.pid)))
    assert properties["properties"]["set.later"] == "é\n😀"
    assert set(jvm.thread_states().values()) == {"T"}


def alarms_of_top(jvm, seconds=0.01):
    return hotstack("top", f"--interval={seconds}", jvm.pid).stdout.splitlines()[1]


def test_a_frozen_jvm(any_jdk, java, frozen):
    jvm = java(any_jdk, "Idle")
    with frozen(jvm):
        assert report("info", jvm.pid)["state"]["frozen"]
        assert alarms_of_top(jvm).startswith("FROZEN, ")


def test_a_jvm_that_a_debugger_holds(jdk, java, start):
    jvm = java(jdk, DEBUG_AGENT, "Idle", wait=False)
    debug_port(jvm)
    wait_until(lambda: report("info", jvm.pid)["state"]["awaits_debugger"])
    assert alarms_of_top(jvm).startswith("AWAITS A DEBUGGER, ")
    jdb = Jdb(start, jdk, jvm)
    jdb.process.tell("run")
    jvm.await_ready()
    for command, answer, least, most in [
        ("suspend", "All threads suspended", 3, 20),
        ("resume", "All threads resumed", 0, 0),
    ]:
        jdb.ask(command, answer, "> ")
        state = report("info", jvm.pid)["state"]
        assert least <= state["suspended_threads"] <= most and not state["awaits_debugger"]
        assert (" SUSPENDED, " in alarms_of_top(jvm)) == (command == "suspend")


def test_a_safepoint_that_is_not_reached(jdk, spinner):
    jvm = spinner(jdk)
    hotstack("--no-fallback", "--timeout=0.2", jvm.pid)
    state = wait_until(lambda: (it := report("info", jvm.pid)["state"])["awaited_thread"] and it)
    assert (state["safepoint"], state["awaited_thread"]) == ("synchronizing", "spinner")


@pytest.fixture
def limited(root):
    """A command prefix for a group with a fifth of a processor, 700 MiB and 300 tasks."""
    base, name = Path("/sys/fs/cgroup"), f"hotstack-test-limits-{os.getpid()}"
    if (base / "memory").is_dir():
        files = {
            f"cpu/{name}/cpu.cfs_quota_us": 20000,
            f"memory/{name}/memory.limit_in_bytes": 700 * MIB,
            f"pids/{name}/pids.max": 300,
        }
    else:
        files = {f"{name}/cpu.max": 20000, f"{name}/memory.max": 700 * MIB, f"{name}/pids.max": 300}
    groups = {(base / file).parent for file in files}
    require(all(os.access(it.parent, os.W_OK) for it in groups), "needs writable cgroups")
    try:
        for file, value in files.items():
            (base / file).parent.mkdir(exist_ok=True)
            require((base / file).exists(), "needs the cpu, memory and pids controllers")
            (base / file).write_text(str(value))
        joins = "".join(f"echo $$ > {it}/cgroup.procs; " for it in groups)
        yield ["prlimit", "--nofile=500", "sh", "-ec", joins + 'exec "$@"', "sh"]
    finally:
        for group in filter(Path.exists, groups):
            group.rmdir()


def test_limits(limited, any_jdk, java):
    ours = report("info", java(any_jdk, "Shelf", via=limited).pid)
    cgroup = ours["cgroup"]
    assert cgroup["cpu_quota"] == 0.2 and 0 < cgroup["throttled_periods"] <= cgroup["cpu_periods"]
    assert 5 * MIB < cgroup["memory"]["used"] < cgroup["memory"]["max"] == 700 * MIB
    assert cgroup["tasks"] == {"used": pytest.approx(ours["threads"]["used"], abs=2), "max": 300}
    assert ours["descriptors"]["max"] == 500


def test_a_throttled_jvm_is_read_within_the_limit(limited, any_jdk, java):
    """Its threads cannot stop until the next period, and its sleepers hardly before the others."""
    jvm = java(any_jdk, "-Xint", "Busy", *["calls"] * 16, via=limited)
    results = [hotstack("-F", f"--max-pause={400 * PATIENCE}", jvm.pid) for _ in range(5)]
    assert sum("could not be stopped" in it.stderr for it in results) <= 1


def test_top_shows_throttling_and_a_near_limit(limited, any_jdk, java):
    jvm = java(any_jdk, "-Xint", "Troubles", "cpu", via=limited)
    in_use = len(list(jvm.proc("fd").iterdir()))
    succeeds(run("prlimit", f"--nofile={in_use}", f"--pid={jvm.pid}"))
    wait_until(lambda: re.match(r"THROTTLED [\d.]+%, DESCRIPTORS 100%, ", alarms_of_top(jvm, 0.5)))


@pytest.mark.parametrize(
    "source", ["core", pytest.param("server", marks=pytest.mark.releases(11, 11))]
)
def test_a_core_and_a_debug_server_say_what_the_process_said(jdk, java, start, source):
    jvm = java(jdk, *SMALL, "Shelf", via=WITH_CORES)
    live = report("info", jvm.pid)
    if source == "core":
        other = kernel_core(jvm)
    else:
        other = f"127.0.0.1:{start_debugd(start, jdk, jvm.pid).port}"
    ours = report("info", other)
    for key in ("vm", "command", "arguments", "heap", "direct_memory", "flags", "properties"):
        assert ours[key] == live[key], key
    # This core lacks the counters, and their file must not stand in for them.
    assert ours["gc"]["last_cause"] == ("System.gc()" if source == "server" else None)
    assert ours["gc"]["full_collections"] == 1 and ours["cgroup"] is None
    if source == "server" or not is_stripped(jdk):
        assert ours["metaspace"]["used"] == pytest.approx(live["metaspace"]["used"], rel=0.1)
    assert_shelf(jvm, other)
    histogram = report("histo", other)
    counts = {it["name"]: it["instances"] for it in histogram["classes"]}
    assert histogram["exact"] and counts["Shelf$Item"] == 4
    assert histogram["keepers"][0]["root"] == "Shelf.HUGE"
