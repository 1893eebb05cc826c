"""Threads stopped at any instruction are walked to their root, and no frame is invented."""

import json
import os
import re
import time
from collections import Counter

import pytest
from harness import BUILD, PATIENCE, PROCESSOR, WITHOUT_LEAK_CHECK, hotstack, run, succeeds

ROUNDS = int(os.environ.get("HOTSTACK_ROUNDS", 60))
STEPS = int(os.environ.get("HOTSTACK_STEPS", 2000))
STEPPED_SETTINGS = [
    "-XX:+UseG1GC",
    "-XX:+UseSerialGC -Xint",
    # Calls between interpreted and compiled code, in both directions.
    "-XX:+UseParallelGC -XX:CompileCommand=exclude,Busy::b -XX:CompileCommand=exclude,Busy::raise",
    pytest.param("-XX:+UseZGC -XX:TieredStopAtLevel=1", marks=pytest.mark.releases(17, 99)),
]
if PROCESSOR == "aarch64":
    SIGNING = "-XX:UseBranchProtection=pac-ret -XX:CompileCommand=exclude,Busy::b"
    STEPPED_SETTINGS += [pytest.param(SIGNING, marks=pytest.mark.releases(25, 99))]
NATIVE_REFLECTION = [
    "-Dsun.reflect.inflationThreshold=2000000000",
    "-Djdk.reflect.useNativeAccessorOnly=true",
]
# Who may call each method of Busy.
CALLERS = {
    "a": {"d", "work", "invokeStatic", "lambda$work$"},
    "b": {"a"},
    "c": {"b"},
    "d": {"c"},
    "raise": {"raise", "work"},
    "reload": {"work"},
    "work": {"loop"},
    "loop": {"lambda$main$"},
}


def assert_plausible(thread):
    frames = thread["frames"]
    for frame, caller in zip(frames, frames[1:]):
        if frame["class"] == "Busy" and frame["method"] in CALLERS:
            allowed = CALLERS[frame["method"]]
            assert caller["method"].rstrip("0123456789").split("_")[0] in allowed, frames
    assert not any(frame.get("approximate") for frame in frames[1:] if frame["kind"] != "compiled")
    if thread["complete"] and thread["name"].startswith("zoo busy"):
        methods = [frame["method"] for frame in frames if frame["class"] == "Busy"]
        assert "loop" in methods and frames[-1]["class"] == "java.lang.Thread", frames


@pytest.mark.parametrize(
    "options",
    [
        "-XX:+UseG1GC",
        "-XX:+UseSerialGC -Xint",
        "-XX:+UseParallelGC -XX:TieredStopAtLevel=1",
        pytest.param("-XX:+UseZGC", marks=pytest.mark.releases(17, 99)),
        pytest.param("-XX:+UseShenandoahGC", marks=pytest.mark.releases(17, 99)),
    ],
)
def test_busy_threads(jdk, java, options):
    jvm = java(jdk, "-Xmx64m", *options.split(), "Busy")
    partial, approximate = [], 0
    for _ in range(ROUNDS):
        result = hotstack("-F", "--format", "json", jvm.pid)
        dump = json.loads(result.stdout)
        assert result.returncode == (0 if dump["complete"] else 3)
        partial += [] if dump["complete"] else [dump["notes"]]
        assert sum(thread["name"].startswith("zoo busy") for thread in dump["threads"]) == 9
        for thread in dump["threads"]:
            assert_plausible(thread)
            approximate += any(frame.get("approximate") for frame in thread["frames"])
    assert len(partial) <= 1 + ROUNDS // 100, partial
    assert approximate > 0
    jvm.assert_unharmed()


def walks_of(jvm, kind):
    """Runs of walks at one instruction after another. Each is a pc, its place, and the frames."""
    jvm.tell(kind)
    time.sleep(0.1 * PATIENCE)  # for the compilers to get going
    threads = json.loads(hotstack("-F", "--format", "json", jvm.pid).stdout)["threads"]
    [nid] = [it["nid"] for it in threads if it["name"] == "zoo busy"]
    listing = succeeds(run(BUILD / "tests/stepper", jvm.pid, nid, STEPS, env=WITHOUT_LEAK_CHECK))
    return [[line.split("\t") for line in it.splitlines() if line] for it in listing.split("\n\n")]


@pytest.mark.parametrize("options", STEPPED_SETTINGS)
def test_at_every_instruction(jdk, java, options):
    """One instruction can enter or leave one method, or pass a call on; so more is a wrong walk."""
    jvm = java(jdk, "-Xmx64m", *options.split(), *NATIVE_REFLECTION, "Turns")
    failed, count = Counter(), 0
    for kind in ("calls", "dispatch", "intrinsics", "allocation", "exceptions", "locks", "upcalls"):
        for walks in walks_of(jvm, kind):
            count += len(walks)
            failed.update((pc, place) for pc, place, *frames in walks if frames == ["failed"])
            for before, after in zip(walks, walks[1:]):
                if "failed" not in before + after:
                    shared = len(os.path.commonprefix([before[2:], after[2:]]))
                    assert max(len(before), len(after)) - 2 - shared <= 1, f"{before} {after}"
                    assert after[2] == "java.lang.Thread.run", after
    print(f"{failed.total()} of {count} walks failed", failed.most_common(12))
    # A dump has further ways: it lets the thread run on, or unwinds native code by its rules.
    generated = sum(times for (_, place), times in failed.items() if place != "native code")
    assert count > STEPS and generated <= count / 30
    jvm.assert_unharmed()


def figures_of_dumps(jvm, count):
    report = succeeds(run(BUILD / "tests/repeat", jvm.pid, count, env=WITHOUT_LEAK_CHECK))
    return {name: int(value) for name, value in re.findall(r"(\w[\w ]*): (\d+)", report)}


def test_a_jvm_at_rest_is_walked_on_a_copy(jdk, java):
    figures = figures_of_dumps(java(jdk, "Zoo"), 20)
    assert figures["whole dumps"] == 20 and figures["from the copy"] >= 15


def test_a_copy_that_lacks_a_page_is_not_used(jdk, java):
    jvm = java(jdk, "-XX:+UseSerialGC", "-Xms256m", "-Xmn200m", "Renamer")
    for option in ("-F", "-m", "--locals") * 2:
        assert re.search(r'^"renamed \d+" #', succeeds(hotstack(option, jvm.pid)), re.M)
    figures = figures_of_dumps(jvm, 20)
    assert figures["whole dumps"] == 20 and figures["paused twice"] > 0
