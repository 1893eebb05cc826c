"""Old kernels and sandboxes, by imitation; and what other tools leave behind."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from harness import AS_NOBODY, BUILD, container, fails, hotstack, private_tmp, succeeds, wait_until
from test_outside_safety import WITHOUT_CALL, assert_released, hail_of_signals
from test_record import counts, with_frame

REQUESTS = [f"PTRACE_{it}" for it in ("INTERRUPT", "GETSIGINFO", "GETREGSET", "CONT", "DETACH")]


def without_status_lines(jvm, pattern):
    """A command prefix under which the status files of the JVM and its threads lack some lines."""
    mounts = []
    for number, file in enumerate([jvm.proc("status"), *jvm.proc("task").glob("*/status")]):
        copy = jvm.directory / f"status-{number}"
        copy.write_text(re.sub(rf"(?m)^({pattern}):.*\n", "", file.read_text()))
        mounts.append(f"mount --bind {copy} {file} 2>/dev/null")  # a compiler thread may end
    return ["unshare", "--mount", "sh", "-c", "; ".join([*mounts, 'exec "$@"']), "sh"]


def test_the_oldest_kernel(jdk, java):
    jvm, via = java(jdk, "Natives", "calls", "threads"), [WITHOUT_CALL, "linux-3.10"]
    with hail_of_signals(jvm):
        for option in ("-F", "-m", "--no-fallback", "analyze"):
            assert "zoo jni left" in hotstack(option, jvm.pid, via=via).stdout
        dump = json.loads(hotstack("-F", "--format=json", jvm.pid, via=via).stdout)
        stacks = counts(
            succeeds(hotstack("record", "--duration=1", "--rate=200", jvm.pid, via=via))
        )
    [busy] = [thread for thread in dump["threads"] if thread["name"] == "zoo busy calls"]
    assert busy["complete"] and dump["pause_ms"] is not None
    # A thread that is never let go has one stack.
    assert len([stack for stack in stacks if "Busy.a;" in stack]) > 1
    assert_released(jvm)


@pytest.mark.parametrize("refused", REQUESTS)
def test_no_error_leaves_a_thread_held(any_jdk, java, refused):
    jvm, via = java(any_jdk, "Natives", "calls"), [WITHOUT_CALL, refused]
    stops = refused in ("PTRACE_CONT", "PTRACE_DETACH")
    with hail_of_signals(jvm):
        dump = hotstack("-F", jvm.pid, via=via)
        recording = hotstack("record", "--duration=1", "--rate=200", jvm.pid, via=via)
    assert "Natives.main" in dump.stdout
    if stops:
        assert len([stack for stack in counts(succeeds(recording)) if "Busy.a;" in stack]) > 1
    else:
        assert dump.returncode == 3 and "a ptrace request was refused" in dump.stderr
        # A compiler thread is counted by its name, so the recording may have begun.
        assert recording.returncode == (3 if recording.stdout else 1)
        assert "a ptrace request was refused" in recording.stderr and "Busy" not in recording.stdout
    assert_released(jvm)


def test_a_container_without_nspid(jdk, java, root):
    jvm = java(jdk, "Troubles", "cpu", via=container())
    via = without_status_lines(jvm, r"NS\w+")
    assert '"burner"' in succeeds(hotstack("--no-fallback", jvm.pid, via=via))
    busiest = json.loads(succeeds(hotstack("top", "--format=json", jvm.pid, via=via)))["threads"][0]
    assert busiest["name"] == "burner" and busiest["cpu_percent"] > 0
    stacks = counts(succeeds(hotstack("record", "--wall", "--duration=0.3", jvm.pid, via=via)))
    assert with_frame(stacks, "Troubles.main") > 0
    jvm.assert_unharmed()


def test_a_container_whose_ids_cannot_be_found_gets_no_signal(any_jdk, java, root):
    jvm = java(any_jdk, "Idle", via=["unshare", "--pid", "--fork", "--kill-child", *private_tmp()])
    via = without_status_lines(jvm, r"NS\w+")
    fails(hotstack("--no-fallback", jvm.pid, via=via), "cannot tell which id")
    assert "Idle.main" in succeeds(hotstack(jvm.pid, via=via))
    jvm.assert_unharmed()


def test_a_status_without_signals(jdk, java, root):
    jvm = java(jdk, "Idle")
    via = without_status_lines(jvm, r"Sig\w+|ShdPnd|NS\w+")
    assert "Idle.main" in succeeds(hotstack("--no-fallback", jvm.pid, via=via))
    jvm.assert_unharmed()

    deaf = java(jdk, "-Xrs", "Idle")
    socket = Path(f"/tmp/.java_pid{deaf.pid}")
    wait_until(socket.exists)
    socket.unlink()
    via = without_status_lines(deaf, r"Sig\w+|ShdPnd|NS\w+")
    fails(hotstack("--no-fallback", deaf.pid, via=via), "does not handle SIGQUIT")
    deaf.assert_unharmed()


@pytest.mark.parametrize("level", [1, 2])
def test_hidden_processes(any_jdk, java, public, root, level):
    jvm = java(any_jdk, "Idle")
    script = f'mount -t proc -o hidepid={level} proc /proc && exec "$@"'
    options = {"via": ["unshare", "--mount", "sh", "-c", script, "sh", *AS_NOBODY]}
    options["program"] = public / "hotstack"
    fails(hotstack(jvm.pid, **options), "hidepid")
    assert "hidepid" in hotstack("list", **options).stderr
    fails(hotstack(99999999, **options), "no such process")
    assert "hidepid" not in hotstack("list").stderr


@pytest.mark.parametrize("places", ["cwd", "root/tmp", "cwd root/tmp"])
def test_a_trigger_that_root_has_left(jdk, own_jdk, java, public, root, places):
    jvm = java(own_jdk, "Idle", via=private_tmp() + AS_NOBODY)
    files = [jvm.proc(place) / f".attach_pid{jvm.pid}" for place in places.split()]
    for file in files:
        file.touch(0o600)
    result = hotstack("--no-fallback", jvm.pid, via=AS_NOBODY, program=public / "hotstack")
    if jdk.release < 11 and "cwd" in places:  # it looks there first, and accepts only its own user
        fails(result, "blocks attach")
    else:
        assert "Idle.main" in succeeds(result)
    for file in files:
        file.unlink()
    jvm.assert_unharmed()


def test_the_pause_of_another_hotstack_is_waited_for(any_jdk, java, scratch):
    jvm = java(any_jdk, "Idle")
    # Each of its ptrace requests is slowed down, which makes its pause last.
    delay = ["strace", "-f", "-o/dev/null", "-etrace=ptrace"]
    delay += ["-einject=ptrace:delay_enter=20000", "-EASAN_OPTIONS=detect_leaks=0"]
    for option in ("--no-fallback", "-F"):
        command = [*delay, BUILD / "hotstack", "-F", "-o", scratch / "dump", str(jvm.pid)]
        with subprocess.Popen(command) as other:
            wait_until(lambda: jvm.status("State").startswith("t"))
            listing = hotstack("list")
            assert "Idle.main" in succeeds(hotstack(option, jvm.pid))
        assert other.returncode == 0 and f"process {jvm.pid}" not in listing.stderr
    jvm.assert_unharmed()


def test_a_thread_that_another_hotstack_keeps(any_jdk, java, start, scratch):
    jvm = java(any_jdk, "Split", "3")
    threads = {it.joinpath("comm").read_text().strip(): it for it in jvm.proc("task").iterdir()}
    shutil.copy(shutil.which("strace"), scratch / "hotstack-tracer")
    other = start(
        scratch / "hotstack-tracer", "-o/dev/null", "-p", threads["splitter"].name, wait=False
    )
    wait_until(lambda: f"TracerPid:\t{other.pid}" in (threads["splitter"] / "status").read_text())
    recording = hotstack("record", "--duration=0.5", jvm.pid)
    assert recording.returncode == 3 and "another hotstack had" in recording.stderr

    def stops():
        return int(
            re.search(r"\nvoluntary.*\t(\d+)", (threads["idle-1"] / "status").read_text())[1]
        )

    before = stops()
    with subprocess.Popen([BUILD / "hotstack", "-F", "-o", scratch / "dump", str(jvm.pid)]) as dump:
        time.sleep(1)
        assert stops() - before < 10
        other.close()
    assert dump.returncode == 0
