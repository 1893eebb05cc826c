"""record."""

import json
import os
import re
import signal
import subprocess
import time

import pytest
from harness import BUILD, PATIENCE, fails, hotstack, succeeds, wait_until
from terminal import on_terminal
from test_running_code import assert_plausible


def counts(collapsed):
    return {
        line.rpartition(" ")[0]: int(line.rpartition(" ")[2]) for line in collapsed.splitlines()
    }


def with_frame(stacks, name):
    return sum(count for stack, count in stacks.items() if name in stack.split(";"))


def test_escape_sequences_do_not_reach_a_terminal_from_a_recording(any_jdk, java):
    """Only a thread without Java frames is shown by its name."""
    jvm = java(any_jdk, "Idle", "main", "\033[31mred")
    shown = on_terminal("record", "--wall", "--duration=0.3", jvm.pid)
    assert "\033[31m" not in shown and "[31mred" in shown


def test_record_on_cpu(jdk, java):
    jvm = java(jdk, "Split", "20")
    stacks = counts(succeeds(hotstack("record", "--duration=2", "--rate=500", jvm.pid)))
    seventy, thirty = with_frame(stacks, "Split.seventy"), with_frame(stacks, "Split.thirty")
    assert seventy > thirty > 0 and not with_frame(stacks, "Crowd.standStill")
    assert all(it.startswith("java.lang.Thread.run;") for it in stacks if "Split.work" in it)
    assert with_frame(stacks, "[incomplete]") < sum(stacks.values()) / 20
    jvm.assert_unharmed()


def test_record_stops_only_what_it_samples(jdk, java):
    jvm = java(jdk, "Split", "3")
    [nid] = [
        it["nid"]
        for it in json.loads(succeeds(hotstack("--format=json", "--thread=idle-1", jvm.pid)))[
            "threads"
        ]
    ]
    switches = jvm.proc(f"task/{nid}/status").read_text().split("voluntary", 1)[1]
    stacks = counts(succeeds(hotstack("record", "--wall", "--duration=1", jvm.pid)))
    assert jvm.proc(f"task/{nid}/status").read_text().split("voluntary", 1)[1] == switches
    rounds = with_frame(stacks, "Split.main")
    assert rounds > 0 and with_frame(stacks, "Crowd.standStill") == 3 * rounds
    chosen = counts(
        succeeds(hotstack("record", "--wall", "--thread=main", "--duration=0.3", jvm.pid))
    )
    assert chosen and all(stack.startswith("Split.main;") for stack in chosen)


def test_record_native_frames(jdk, java):
    jvm = java(jdk, "Split", "1")
    stacks = counts(succeeds(hotstack("record", "-m", "--wall", "--duration=0.5", jvm.pid)))
    assert any(
        re.search(r"JavaMain;.*;Split.main;.*;\w*[rR]ead\w*(;libc.so.6)*$", stack)
        for stack in stacks
    )
    assert len([stack for stack in stacks if "Split.main" in stack]) == 1


def test_record_of_busy_threads_has_only_real_stacks(jdk, java):
    jvm = java(jdk, "Busy")
    stacks = counts(
        succeeds(hotstack("record", f"--duration={2 * PATIENCE}", "--rate=1000", jvm.pid))
    )
    assert len([stack for stack in stacks if "Busy.work" in stack]) > 20
    for stack in (it.split(";") for it in stacks if not it.startswith("[")):
        frames = [
            dict(zip(("class", "method"), it.rsplit(".", 1)), kind="compiled")
            for it in reversed(stack)
        ]
        is_worker = any(it in ("Busy.work", "Busy.loop") for it in stack)
        assert_plausible(
            {"name": "zoo busy" if is_worker else "", "complete": True, "frames": frames}
        )
    assert with_frame(stacks, "[incomplete]") < sum(stacks.values()) / 10
    jvm.assert_unharmed()


@pytest.mark.parametrize("steps", [20, 50_000])
@pytest.mark.parametrize(
    "options", ["-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+DebugNonSafepoints"]
)
def test_record_gives_no_inlined_method_the_time_of_another(jdk, java, options, steps):
    jvm = java(jdk, "-XX:+UnlockDiagnosticVMOptions", options, "Twins", steps)
    result = hotstack("record", "--duration=1.5", "--rate=400", "--thread=twins", jvm.pid)
    stacks = counts(succeeds(result))
    total, twins = sum(stacks.values()), [
        with_frame(stacks, f"Twins.{it}") for it in ("castor", "pollux")
    ]
    is_exact = "DebugNonSafepoints" in options
    assert ("-XX:+DebugNonSafepoints" in result.stderr) != is_exact
    # Five standard deviations of a fair split, and a little for what the compiler makes unequal.
    assert abs(twins[0] - twins[1]) < 5 * total**0.5 + total / 10
    has_polls = options == "-XX:+UseG1GC" and jdk.release >= 10 and steps > 1000
    assert sum(twins) > total / 2 or not (is_exact or has_polls)


@pytest.mark.parametrize("ending", ["Ctrl-C", "exit"])
def test_record_keeps_what_it_has(any_jdk, java, scratch, ending):
    jvm = java(any_jdk, "Split", "1")
    file = scratch / "stacks"
    child = subprocess.Popen(
        [BUILD / "hotstack", "record", "--duration=600", "-o", file, str(jvm.pid)]
    )
    wait_until(lambda: len(os.listdir(f"/proc/{child.pid}/task")) > 1)
    time.sleep(0.5)
    child.send_signal(signal.SIGINT) if ending == "Ctrl-C" else jvm.close()
    assert child.wait(30) == 0 and with_frame(counts(file.read_text()), "Split.loop") > 0


def test_record_refuses_bad_values():
    fails(hotstack("record", "--rate=0", os.getpid()), "--rate takes", status=2)
    fails(hotstack("record", "--cpu", "--wall", os.getpid()), "either", status=2)
    fails(hotstack("record", os.getpid()), "not a")


def test_a_recording_and_dumps_at_once(any_jdk, java):
    jvm = java(any_jdk, "Split", "20")
    command = [BUILD / "hotstack", "record", "--duration=2", "--rate=200", str(jvm.pid)]
    child = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    time.sleep(0.5)
    while child.poll() is None:
        assert "Split.loop" in succeeds(hotstack("-F", jvm.pid))
    assert child.returncode == 0 and "ended early" not in child.communicate()[1]


def cpu_seconds(jvm):
    fields = jvm.proc("stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@pytest.mark.parametrize("descriptors", [32, 1024])
def test_counts_are_the_cpu_time_that_was_used(any_jdk, java, descriptors):
    """Its threads are all runnable, but share one processor."""
    processor = min(os.sched_getaffinity(0))
    jvm = java(any_jdk, "Busy", via=["taskset", "-c", str(processor)])
    before = cpu_seconds(jvm)
    via = ["prlimit", f"--nofile={descriptors}"]
    stacks = counts(succeeds(hotstack("record", "--duration=1", "--rate=200", jvm.pid, via=via)))
    used = cpu_seconds(jvm) - before
    assert with_frame(stacks, "Busy.work") > 0
    assert used / 10 < sum(stacks.values()) / 200 < used + 0.05
    jvm.assert_unharmed()


def test_a_thread_on_our_own_processor_is_sampled(any_jdk, java):
    via = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    jvm = java(any_jdk, "Split", "1", via=via)
    words = ["record", "--duration=1", "--rate=200", "--thread=splitter"]
    stacks = counts(succeeds(hotstack(*words, jvm.pid, via=via)))
    assert with_frame(stacks, "Split.loop") > sum(stacks.values()) / 2


def test_record_without_the_schedulers_files(any_jdk, java, root):
    jvm = java(any_jdk, "Split", "1")
    files = jvm.proc("task").glob("*/sched*")
    mounts = [f"mount --bind /dev/null {file} 2>/dev/null" for file in files]
    via = ["unshare", "--mount", "sh", "-c", "; ".join([*mounts, 'exec "$@"']), "sh"]
    result = hotstack("record", "--duration=0.5", "--rate=200", jvm.pid, via=via)
    assert with_frame(counts(succeeds(result)), "Split.loop") > 0
    assert re.search("does not tell which threads|pushed off their processor", result.stderr)
    wall = counts(succeeds(hotstack("record", "--wall", "--duration=0.2", jvm.pid, via=via)))
    assert with_frame(wall, "Split.main") > 0


def test_record_counts_only_the_time_of_what_was_chosen(any_jdk, java):
    jvm = java(any_jdk, "Split", "1")
    for option in ("--thread=idle", "--state=BLOCKED"):
        assert not succeeds(hotstack("record", "--duration=0.2", option, jvm.pid))


def test_record_ends_with_the_hottest_methods_on_a_terminal(any_jdk, java, scratch):
    jvm, file = java(any_jdk, "Split", "1"), scratch / "stacks"
    shown = on_terminal("record", "--wall", "--duration=0.3", "-o", file, jvm.pid)
    stacks = counts(file.read_text())
    rows = re.findall(r"([\d.]+)% +([\d.]+)%  ([^\r]+)", shown.partition("SELF  TOTAL  METHOD")[2])
    assert rows and rows == sorted(rows, key=lambda row: -float(row[0]))
    for own, total, method in rows:
        leaves = sum(count for stack, count in stacks.items() if stack.split(";")[-1] == method)
        for share, count in ((own, leaves), (total, with_frame(stacks, method))):
            assert float(share) == pytest.approx(100 * count / sum(stacks.values()), abs=0.06)
    assert "METHOD" not in hotstack("record", "--duration=0.1", jvm.pid).stderr
