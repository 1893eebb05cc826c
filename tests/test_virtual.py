"""Virtual threads. The oracle is the JVM's own Thread.dump_to_file."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import BUILD, container, entries, hotstack, jstack, run, succeeds, wait_until
from servers import start_debugd, start_serve

pytestmark = pytest.mark.releases(21, 99)
COLLECTORS = ["G1", "Parallel", "Serial", "Shenandoah", "Z"]
CYCLES = [[f"{it}-left", f"{it}-right"] for it in ("crossed", "locks", "mixed", "monitors")]


def their_stacks(jdk, jvm):
    file = jvm.directory / "oracle.json"
    command = ["Thread.dump_to_file", "-overwrite", "-format=json", file]
    succeeds(run(jdk.tool("jcmd"), jvm.pid, *command))
    return {
        (int(thread["tid"]), thread["name"]): [it.split("/")[-1] for it in thread["stack"]]
        for group in json.loads(file.read_text())["threadDump"]["threadContainers"]
        for thread in group["threads"]
        if thread["stack"] and "VirtualThread.run" in thread["stack"][-1]
    }


def spelled(frame):
    place = "Native Method" if frame.get("native_method") else f"{frame['file']}:{frame['line']}"
    return f"{frame['class']}.{frame['method']}({place})"


def virtual_threads(dump):
    return [thread for thread in dump["threads"] if thread["virtual"]]


def our_stacks(dump):
    return {
        (it["id"], it["name"]): list(map(spelled, it["frames"])) for it in virtual_threads(dump)
    }


def read(*arguments):
    return json.loads(succeeds(hotstack("--virtual", "--format=json", *arguments)))


def set_to_work(jvm, letter):
    started = jvm.output().count("started")
    jvm.tell(letter)
    wait_until(lambda: jvm.output().count("started") > started)


def cycles(dump):
    return sorted(sorted(deadlock["threads"]) for deadlock in dump["deadlocks"])


@pytest.mark.parametrize(
    "options",
    [[f"-XX:+Use{name}GC"] for name in COLLECTORS]
    + [["-Xint"], ["-XX:-UseCompressedOops", "-XX:TieredStopAtLevel=1"]],
    ids=lambda options: options[0],
)
def test_same_threads_and_frames(jdk, java, options):
    jvm = java(jdk, *options, "Virtuals")
    before = read("-F", jvm.pid)
    theirs = their_stacks(jdk, jvm)
    assert len(theirs) > 110
    for dump in (before, read("-F", jvm.pid)):
        assert our_stacks(dump) == theirs
        assert cycles(dump) == CYCLES


@pytest.mark.parametrize("collector", COLLECTORS)
def test_while_objects_move(jdk, java, collector):
    generational = ["-XX:+ZGenerational"] if collector == "Z" and jdk.release == 21 else []
    jvm = java(jdk, "-Xmx64m", f"-XX:+Use{collector}GC", *generational, "Virtuals")
    still = their_stacks(jdk, jvm)  # first, for that can crash a JVM whose threads are busy
    set_to_work(jvm, "c")
    whole = 0
    for _ in range(15):
        result = hotstack("-F", "--virtual", "--format=json", jvm.pid)
        ours = our_stacks(json.loads(result.stdout))
        whole += result.returncode == 0
        if result.returncode == 0:
            assert {key: ours.get(key) for key in still} == still
    assert whole >= 10


def assert_many_are_read(jdk, java, collector, rounds):
    generational = ["-XX:+ZGenerational"] if collector == "Z" and jdk.release == 21 else []
    jvm = java(jdk, "-Xmx96m", f"-XX:+Use{collector}GC", *generational, "Virtuals")
    set_to_work(jvm, "m")
    still = their_stacks(jdk, jvm)
    dump = read("-F", "-l", jvm.pid)
    assert our_stacks(dump) == still and len(still) > 2500 and cycles(dump) == CYCLES
    assert "while the JVM ran" in " ".join(dump["notes"])
    [holder] = [it for it in dump["threads"] if it["name"] == "crowd-holder"]
    assert len(holder["synchronizers"]) == 1
    set_to_work(jvm, "cr")
    whole = 0
    for _ in range(rounds):
        result = hotstack("-F", "--virtual", "--format=json", jvm.pid)
        dump = json.loads(result.stdout)
        assert ["rival", "rival"] not in cycles(dump)
        whole += result.returncode == 0
        if result.returncode == 0:
            ours = our_stacks(dump)
            assert {key: ours.get(key) for key in still} == still and cycles(dump) == CYCLES
    assert whole >= rounds / 2


def test_many_are_read_while_the_jvm_runs(jdk, java):
    assert_many_are_read(jdk, java, "G1", 4)


def test_states_waits_and_pins(jdk, java):
    threads = {it["name"]: it for it in read("-F", java(jdk, "Virtuals").pid)["threads"]}
    states = {"compiled": "WAITING", "sleeper": "TIMED_WAITING", "monitors-left": "BLOCKED"}
    assert {name: threads[name]["state"] for name in states} == states
    assert threads["locks-left"]["waits_for"]["owner"] == "locks-right"
    assert threads["mixed-right"]["waits_for"]["owner"] == "mixed-left"
    pinned = threads["in-initializer"]
    assert pinned["pinned"] and pinned["pinned_frame"]["method"] == "<clinit>"
    assert threads[pinned["carrier"]]["mounted"]["id"] == pinned["id"]
    assert threads["in-monitor"]["pinned"] == (jdk.release < 24)
    if jdk.release < 24:
        assert threads["in-monitor"]["pinned_frame"]["method"] == "holding"
    assert not threads["compiled"]["pinned"] and threads["compiled"]["carrier"] is None


def test_the_jvm_is_asked_in_a_container(jdk, java, root):
    jvm = java(jdk, "Virtuals", via=container())
    asked = read("--no-fallback", jvm.pid)
    assert asked["source"] == "attach"
    assert our_stacks(asked) == our_stacks(read("-F", jvm.pid))
    assert not list(jvm.proc("root/tmp").glob("hotstack*"))


@pytest.mark.releases(25, 25)
def test_a_jvm_that_could_crash_is_not_asked(jdk, java):
    jvm = java(jdk, "Virtuals")
    set_to_work(jvm, "y")
    result = hotstack("--no-fallback", "--virtual", jvm.pid)
    assert result.returncode == 3 and "can crash" in result.stderr and '"main"' in result.stdout
    assert '"task-99"' in hotstack("--virtual", jvm.pid).stdout
    jvm.assert_unharmed()


def test_ctrl_c_while_the_jvm_writes_its_file(jdk, java):
    jvm = java(jdk, "Swarm", 20_000, 10)
    command = ["env", "--default-signal", BUILD / "hotstack", "--no-fallback", "--virtual"]
    client = subprocess.Popen([*command, str(jvm.pid)], stdout=subprocess.DEVNULL)
    wait_until(lambda: list(Path("/tmp").glob(f"hotstack-{client.pid}-*/*")))
    jvm.suspend()
    client.send_signal(signal.SIGINT)
    assert client.wait(60) == -signal.SIGINT
    assert not list(Path("/tmp").glob(f"hotstack-{client.pid}-*"))


def test_a_stopped_jvm_and_its_core(jdk, java):
    jvm = java(jdk, *SMALL, "Virtuals", via=WITH_CORES)
    theirs = their_stacks(jdk, jvm)
    jvm.suspend()
    assert our_stacks(read(jvm.pid)) == theirs
    jvm.signal(signal.SIGCONT)
    dump = read("--core", kernel_core(jvm))
    assert our_stacks(dump) == theirs and cycles(dump) == CYCLES


def test_through_both_servers(jdk, java, start):
    jvm = java(jdk, "Virtuals")
    theirs = their_stacks(jdk, jvm)
    address = start_serve(start, jvm.pid).address
    assert our_stacks(read(address)) == theirs
    assert [it["count"] for it in read("--group", "--thread=task-", address)["threads"]] == [100]
    dump = read(f"127.0.0.1:{start_debugd(start, jdk, jvm.pid).port}")
    assert our_stacks(dump) == theirs and cycles(dump) == CYCLES


def test_text_reads_back_and_groups(jdk, java):
    jvm = java(jdk, "Virtuals")
    text = succeeds(hotstack("--virtual", jvm.pid))
    assert "Found 4 deadlocks." in text
    assert re.search(
        r'^"in-initializer" #\d+ virtual\n.*\n   Mounted on .*\n   Pinned ', text, re.M
    )
    converted = json.loads(succeeds(hotstack("-", "--format=json", input=text)))
    assert our_stacks(converted) == our_stacks(read(jvm.pid)) and cycles(converted) == CYCLES
    grouped = succeeds(hotstack("--virtual", "--group", jvm.pid))
    assert "100 threads with the same stack: task-0, task-1, task-2 and 97 more\n" in grouped
    assert grouped.count('\n"task-') == 1


def test_carriers_stay_as_jstack_prints_them(jdk, java):
    jvm = java(jdk, "Virtuals")
    ours, theirs = entries(succeeds(hotstack("-F", jvm.pid))), entries(jstack(jdk, jvm))
    carriers = [name for name in theirs if "Carrying virtual" in theirs[name][1]]
    assert carriers and all(ours[name][1] == theirs[name][1] for name in carriers)


def test_tracking_is_off(jdk, java):
    jvm = java(jdk, "-Djdk.trackAllThreads=false", "Virtuals")
    for way in ([], ["-F"], ["--no-fallback"]):
        result = hotstack(*way, "--virtual", jvm.pid)
        assert result.returncode == 3 and "jdk.trackAllThreads is off" in result.stderr
        assert '"task-99"' in result.stdout
        assert "--no-fallback" in way or '"in-initializer"' in result.stdout


@pytest.mark.releases(8, 17)
def test_the_flag_changes_nothing_on_older_jdks(jdk, java):
    jvm = java(jdk, "Idle")
    result = hotstack("--virtual", jvm.pid)
    assert "JNI global ref" in succeeds(result) and not result.stderr
    assert not virtual_threads(read("-F", jvm.pid))
