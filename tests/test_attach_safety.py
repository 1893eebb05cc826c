"""Attach harms nothing, and each failure names its cause."""

import os
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import (
    AS_NOBODY,
    BUILD,
    NOBODY,
    fails,
    hotstack,
    private_tmp,
    run,
    succeeds,
    wait_until,
)

IMPOSTOR = BUILD / "tests/impostor"
WITHOUT_CALL = BUILD / "tests/without-call"
DISABLE = "-XX:+DisableAttachMechanism"


def attach(process, *options, **settings):
    return hotstack("--no-fallback", *options, process.pid, **settings)


def test_other_programs_are_left_alone(start, any_jdk, scratch):
    shutil.copy(IMPOSTOR, scratch / "java")
    shutil.copy(BUILD / "tests/libdecoy.so", scratch / "libjvm.so")
    for process in (
        start("sleep", "100", wait=False),
        start(IMPOSTOR),
        start(scratch / "java"),
        start(IMPOSTOR, any_jdk.libjvm),
        start(IMPOSTOR, scratch / "libjvm.so"),
    ):
        for command in ([process.pid], ["jcmd", process.pid, "help"]):
            fails(hotstack(*command), "is not a JVM")
        process.assert_unharmed()


def test_other_runtimes_are_named(start, scratch):
    """By the marks that we look for: neither runtime is among the packages that we test with."""
    shutil.copy(BUILD / "tests/libdecoy.so", scratch / "libj9vm29.so")
    succeeds(run("objcopy", "--add-section", f".svm_heap={__file__}", IMPOSTOR, scratch / "image"))
    for process, name in (
        (start(IMPOSTOR, scratch / "libj9vm29.so"), "OpenJ9"),
        (start(scratch / "image"), "native image"),
    ):
        fails(hotstack(process.pid), name, "not a JVM")
        process.assert_unharmed()


def test_no_such_process_and_zombie(start):
    fails(hotstack(99999999), "no such process")
    process = start("true", wait=False)
    wait_until(lambda: process.status("State")[0] == "Z")
    fails(hotstack(process.pid), "zombie")


@pytest.mark.parametrize("option", ["-Xrs", "-XX:-UsePerfData", "-XX:+PerfDisableSharedMem"])
def test_unusual_options(jdk, java, option):
    jvm = java(jdk, option, "Idle")
    assert "Idle.main" in succeeds(attach(jvm))
    jvm.assert_unharmed()


def test_jvm_that_is_starting(jdk, java):
    for options in ([], ["-Xrs"], ["-XX:-UsePerfData"], ["-Xshare:off", "-Xint"]):
        jvm = java(jdk, *options, "Idle", wait=False)
        assert "Full thread dump" in succeeds(attach(jvm))
        jvm.await_ready()
        jvm.assert_unharmed()


@pytest.mark.parametrize("call", ["bind", "/^rename"])  # aarch64 has only renameat
def test_listener_that_is_slow_to_make_its_socket(jdk, java, call):
    delay = ["strace", "-D", "-f", "--seccomp-bpf", "-o/dev/null", f"-etrace={call}"]
    jvm = java(jdk, "-Xrs", "Idle", via=[*delay, f"-einject={call}:delay_enter=900000"])
    assert "Idle.main" in succeeds(attach(jvm))
    jvm.assert_unharmed()


def test_jvm_that_never_finishes_starting(jdk, java, scratch):
    jvm = java(jdk, "-XX:+UnlockDiagnosticVMOptions", "-XX:+PauseAtStartup", "Idle", wait=False)
    wait_until((scratch / f"vm.paused.{jvm.pid}").exists)
    fails(attach(jvm, "--timeout", "0.3"), "still starting")
    jvm.assert_unharmed()


def test_attach_disabled(jdk, java):
    jvm = java(jdk, "-XX:-UsePerfData", "Idle", env={"JAVA_TOOL_OPTIONS": DISABLE})
    fails(attach(jvm), "attach disabled")
    jvm.assert_unharmed()


@pytest.fixture
def blind(root):
    """Runs hotstack where the target's memory cannot be read, as under Yama."""
    script = 'for last; do :; done; mount --bind /dev/null /proc/$last/mem; exec "$@"'
    return {"via": ["unshare", "-m", "sh", "-c", script, "sh", WITHOUT_CALL, "process_vm_readv"]}


@pytest.mark.parametrize(
    "options, env, enabled",
    [
        ([], {}, True),
        ([DISABLE], {}, False),
        ([], {"JAVA_TOOL_OPTIONS": f"-Dx='a b' {DISABLE}"}, False),
        ([], {"_JAVA_OPTIONS": DISABLE}, False),
        (["-XX:-DisableAttachMechanism"], {"JAVA_TOOL_OPTIONS": DISABLE}, True),
        (["-XX:Flags=flags"], {}, False),
        (["-XX:+UsePerfData", "-XX:Flags=flags"], {}, False),
    ],
)
def test_options_are_found_without_memory(any_jdk, java, scratch, blind, options, env, enabled):
    (scratch / "flags").write_text("+DisableAttachMechanism\n")
    jvm = java(any_jdk, "-XX:-UsePerfData", *options, "Idle", DISABLE, env=env)
    if enabled:
        assert "Idle.main" in succeeds(attach(jvm, **blind))
    else:
        fails(attach(jvm, **blind), "attach disabled")
    jvm.assert_unharmed()


@pytest.mark.parametrize("has_socket", [False, True])
def test_stopped_jvm_gets_no_signal(any_jdk, java, has_socket):
    jvm = java(any_jdk, "Idle")
    if has_socket:
        succeeds(attach(jvm))
    jvm.suspend()
    fails(attach(jvm), "is stopped", "kill -CONT")
    assert int(jvm.status("ShdPnd"), 16) == 0 and jvm.status("State")[0] == "T"
    jvm.signal(signal.SIGCONT)
    jvm.assert_unharmed()


def test_frozen_cgroup_gets_no_signal(any_jdk, java, frozen):
    jvm = java(any_jdk, "Idle")
    with frozen(jvm):
        fails(attach(jvm), "frozen")
        assert int(jvm.status("ShdPnd"), 16) == 0
    jvm.assert_unharmed()


def test_deleted_socket_is_made_again(jdk, java):
    jvm = java(jdk, "Idle")
    succeeds(attach(jvm))
    os.unlink(f"/tmp/.java_pid{jvm.pid}")
    if b"check_socket_file" in jdk.libjvm.read_bytes() or jdk.release >= 17:
        assert "Idle.main" in succeeds(attach(jvm))
    else:
        fails(attach(jvm), "/tmp cleaner", "too old")
    jvm.assert_unharmed()


def test_deleted_socket_under_xrs(jdk, java):
    jvm = java(jdk, "-Xrs", "Idle")
    wait_until(Path(f"/tmp/.java_pid{jvm.pid}").exists)
    os.unlink(f"/tmp/.java_pid{jvm.pid}")
    fails(attach(jvm), "/tmp cleaner", "-Xrs")
    jvm.assert_unharmed()


def test_clients_at_once_send_one_signal(jdk, java):
    jvm = java(jdk, "Idle")
    with ThreadPoolExecutor(6) as pool:
        for result in pool.map(attach, [jvm] * 6):
            assert "Idle.main" in succeeds(result)
    jvm.assert_unharmed()


def test_wait_for_the_reply_is_bounded(any_jdk, java, public):
    jvm = java(any_jdk, "Idle")
    fails(
        hotstack("--timeout", "1", "load", jvm.pid, public / "agent.jar", "hang"),
        "within 1 s",
        "may still carry it out",
    )
    fails(attach(jvm, "--timeout", "0.2"), "did not answer within 0.2 s")


def test_no_signal_while_a_safepoint_is_held_up(jdk, spinner):
    jvm = spinner(jdk)
    jvm.signal(signal.SIGQUIT)  # its dump waits for the spinner
    wait_until(lambda: int(jvm.status("ShdPnd"), 16) == 0)
    wait_until(lambda: "get past a safepoint" in attach(jvm, "--timeout", "0.2").stderr)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_interrupt_leaves_no_trigger(any_jdk, java, number):
    jvm = java(any_jdk, "Idle")
    # With its temporary name taken, the JVM never gets its socket, and we keep waiting.
    obstacle = Path(f"/tmp/.java_pid{jvm.pid}.tmp")
    obstacle.mkdir()
    command = ["env", "--default-signal", BUILD / "hotstack", "--timeout", "60", str(jvm.pid)]
    with subprocess.Popen(command) as client:
        wait_until(Path(f"/tmp/.attach_pid{jvm.pid}").exists)
        client.send_signal(number)
    obstacle.rmdir()
    assert client.returncode == -number
    jvm.assert_unharmed()


def test_socket_of_another_process_is_not_trusted(any_jdk, java):
    jvm = java(any_jdk, "Idle")
    with socket.socket(socket.AF_UNIX) as planted:
        planted.bind(f"/tmp/.java_pid{jvm.pid}")
        planted.listen()
        fails(attach(jvm), "served by another process")
        with planted.accept()[0] as connection:
            assert connection.recv(100) == b""
    assert "Idle.main" in succeeds(attach(jvm))  # now it is merely stale
    jvm.assert_unharmed()


def test_planted_links_are_not_followed(jdk, own_jdk, java, scratch, root):
    jvm = java(own_jdk, "Idle", via=private_tmp() + AS_NOBODY)
    victim = scratch / "victim"
    (jvm.proc("root/tmp") / f".attach_pid{jvm.pid}").symlink_to(victim)
    assert "Idle.main" in succeeds(attach(jvm))
    assert not victim.exists()

    other = java(jdk, "Idle", "other")
    succeeds(attach(other))
    link = jvm.proc("root/tmp") / f".java_pid{jvm.pid}"
    link.unlink()
    link.symlink_to(f"/tmp/.java_pid{other.pid}")
    os.lchown(link, NOBODY, NOBODY)
    fails(attach(jvm), "is a link")
    jvm.assert_unharmed()


@pytest.mark.parametrize(
    "mount, phrase", [(["ro"], "read-only"), (["nr_inodes=3", "touch /tmp/a /tmp/b"], "full")]
)
def test_unusable_tmp(any_jdk, java, root, mount, phrase):
    jvm = java(any_jdk, "Idle", via=private_tmp(*mount))
    fails(attach(jvm), f"/tmp is {phrase}")
    jvm.assert_unharmed()


def test_wrong_user(any_jdk, java, public, root):
    jvm = java(any_jdk, "Idle")
    fails(hotstack(jvm.pid, via=AS_NOBODY, program=public / "hotstack"), "belongs to user 0")
    jvm.assert_unharmed()
