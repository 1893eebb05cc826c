"""Sleepers are left alone, a dump is still of one instant, and no pause outlasts its limit."""

import json
import re

import pytest
from harness import BUILD, PATIENCE, fails, hotstack, run, succeeds, wait_until

RING = 150
STOPPING_ALL = ["-m", "--locals"]


def dump_of(*arguments):
    return json.loads(succeeds(hotstack("--format=json", *arguments)))


def switches(jvm):
    """How often each worker of a Crowd has been given a processor. Those that wait for a monitor
    are left out: one of them wakes now and then by itself."""
    names = [f"worker-{it}\n" for it in range(100) if it % 4 != 1]
    tasks = [it for it in jvm.proc("task").iterdir() if (it / "comm").read_text() in names]
    return {it.name: (it / "schedstat").read_text().split()[2] for it in tasks}


@pytest.mark.releases(11, 99)
def test_sleepers_are_not_woken(jdk, java):
    jvm = java(jdk, "Crowd", 100, 10)
    before = switches(jvm)
    for command in ("-F", "-F -l", "-m", "--locals", "analyze", "top", "histo", "-F --virtual"):
        assert hotstack(*command.split(), jvm.pid).returncode == 0
    succeeds(hotstack("inspect", jvm.pid, "Crowd.GATE"))
    assert len(before) == 75 and switches(jvm) == before
    succeeds(hotstack(*STOPPING_ALL, jvm.pid))
    assert not before.items() & switches(jvm).items()


def test_sleepers_are_spared_with_few_descriptors(any_jdk, java):
    jvm = java(any_jdk, "Crowd", 100, 10)
    before = switches(jvm)
    text = succeeds(hotstack("-F", jvm.pid, via=["prlimit", "--nofile=24"]))
    assert text.count("Crowd.standStill") == 100 and switches(jvm) == before


@pytest.mark.parametrize("mode", ["-Xint", "-Xbatch"])
def test_a_sleeper_has_the_native_frames_that_a_stop_shows(jdk, java, mode):
    def stacks(*options):
        """A stop may set the pc of the top frame back to its system call."""
        threads = [it for it in dump_of(*options, jvm.pid)["threads"] if it["name"][:3] == "zoo"]
        return {
            it["name"]: [
                (f["method"], at and f.get("address")) for at, f in enumerate(it["frames"])
            ]
            for it in threads
        }

    jvm = java(jdk, mode, "Natives")
    wait_until(lambda: (spared := stacks("-m")) and spared == stacks(*STOPPING_ALL))


def within(dump, method):
    return [it for it in dump["threads"] if any(f["method"] == method for f in it["frames"])]


def assert_one_instant(dump):
    carriers = within(dump, "carry")
    assert len(within(dump, "run")) >= RING and carriers and len(within(dump, "hold")) <= 1
    for thread in within(dump, "run"):
        methods = [frame["method"] or "" for frame in thread["frames"]]
        if any(it.startswith("Unsafe_Park") for it in methods):  # its native frames, with -m
            assert "park" in methods, methods
    for waiter in carriers:
        owner = (waiter.get("waits_for") or {}).get("owner")
        assert owner is None or owner in [it["name"] for it in carriers]


@pytest.mark.parametrize(
    "options", ["Relay 2", "Relay 40", "-Xmn4m -XX:+UseSerialGC Relay 2 litter"], ids=str
)
def test_a_dump_is_of_one_instant(jdk, java, options):
    jvm = java(jdk, *options.replace("Relay", f"Relay {RING}").split())
    for option in ("-F", "-F", "-F", "-m") * 5:
        assert_one_instant(dump_of(option, jvm.pid))


def slowly(scratch, *arguments):
    """Each ptrace request takes 2 ms."""
    delay = ["strace", "-f", f"-o{scratch / 'calls'}", "-etrace=ptrace", "--seccomp-bpf"]
    delay += ["-einject=ptrace:delay_enter=2000", "-EASAN_OPTIONS=detect_leaks=0"]
    return run(*delay, BUILD / "hotstack", *arguments)


def test_what_cannot_fit_overruns_unless_a_limit_is_given(any_jdk, java, scratch):
    jvm = java(any_jdk, "Crowd", 20, 10)
    usual = slowly(scratch, *STOPPING_ALL, jvm.pid)
    assert succeeds(usual).count("Crowd.standStill") == 20
    assert re.search(r"held the JVM for [\d.]+ ms, where the limit is 100\n", usual.stderr)
    strict = slowly(scratch, *STOPPING_ALL, "--max-pause=10", jvm.pid)
    assert strict.returncode == 3 and "stopped and read within 10 ms" in strict.stderr
    assert strict.stdout.count("Crowd.standStill") == 20
    jvm.assert_unharmed()


def test_a_limit_keeps_the_jvm_from_being_asked(any_jdk, java):
    jvm = java(any_jdk, "Idle")
    limit = f"--max-pause={1000 * PATIENCE}"
    assert dump_of(limit, jvm.pid)["source"] == "process"
    assert not jvm.proc(f"root/tmp/.java_pid{jvm.pid}").exists()
    for command in (["--no-fallback", jvm.pid], ["jcmd", jvm.pid, "GC.run"]):
        fails(hotstack(limit, *command), "--max-pause cannot bound", status=2)
    fails(hotstack("--max-pause=0", jvm.pid), "milliseconds", status=2)


def test_waiting_for_a_collection_is_no_pause(any_jdk, java):
    jvm = java(any_jdk, "-Xint", "-XX:+UseSerialGC", "Collector")
    results = [hotstack("-F", "--format=json", jvm.pid) for _ in range(5)]
    waited = [it for it in results if "collection_wait_ms" in json.loads(it.stdout)]
    assert waited and all("waiting for its garbage collector" in it.stderr for it in waited)
