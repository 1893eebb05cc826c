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
        succeeds(hotstack("record", f"--duration={2 * PATIENCE}", "--rate=200", jvm.pid))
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
