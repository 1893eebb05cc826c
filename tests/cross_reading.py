"""Each build reads the cores and debug servers of the other processor. scripts/test-arm64 runs this
on x86-64, after guest_cores.py."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import BUILD, ROOT, deadlock_report, entries, fails, hotstack, jstack, run, succeeds
from oracle import assert_same_threads
from servers import free_port, start_debugd
from test_mixed import assert_natives, threads_of
from test_virtual import CYCLES, cycles, our_stacks, read

GUEST = Path(os.environ["HOTSTACK_GUEST"])
CORES = Path(os.environ["HOTSTACK_CORES"])
SYSROOT = f"--sysroot={GUEST}/root"


def left_by_guest(kind):
    names = sorted(folder.name for folder in CORES.glob(f"{kind}-*"))
    assert names
    return names


@pytest.mark.parametrize("name", left_by_guest("crash"))
def test_a_core_of_arm64(name):
    core, theirs = CORES / name / "core", (CORES / name / "oracle").read_text(errors="replace")
    ours = succeeds(hotstack("-l", SYSROOT, core))
    place = ours.split('Thread "zoo crashing" crashed with SIGSEGV:\n')[1].splitlines()
    assert "faulty_store" in place[0] and "Natives.crash" in place[2]
    assert "Found 1 deadlock" in theirs and deadlock_report(ours) == deadlock_report(theirs)
    ours, theirs = entries(ours), entries(theirs)
    waiting = [name for name in theirs if name.startswith("zoo") and "Natives" in theirs[name][1]]
    assert len(waiting) > 3 and all(ours[name][1] == theirs[name][1] for name in waiting)
    assert_natives(threads_of(SYSROOT, core))
    assert "deadlock" in succeeds(hotstack("analyze", SYSROOT, core))
    fails(hotstack(core), "libjvm.so", "is wanted", "--sysroot")


@pytest.mark.parametrize("name", left_by_guest("virtual"))
def test_virtual_threads_in_a_core_of_arm64(name):
    theirs = {tuple(key): stack for key, stack in json.loads((CORES / name / "oracle").read_text())}
    dump = read(SYSROOT, CORES / name / "core")
    assert our_stacks(dump) == theirs and cycles(dump) == CYCLES


def test_a_debug_server_on_arm64():
    port, oracle = free_port(), CORES / "served"
    script = f"""
        java=$(ls -dv /jdk/* | tail -n 1)/bin
        mkfifo /tmp/input
        $java/java -Djava.library.path={BUILD}/aarch64/tests -cp {BUILD}/aarch64/classes Natives \\
            <>/tmp/input >/tmp/output &
        until grep -q ready /tmp/output; do sleep 1; done
        $java/jstack $! >{shlex.quote(str(oracle))}
        $java/jhsdb debugd --pid $! --registryport {port} --rmiport {port} <>/tmp/input"""
    command = [ROOT / "scripts/arm64-guest", "run", GUEST, ROOT, script]
    environment = {**os.environ, "GUEST_PORTS": str(port)}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": environment}
    with subprocess.Popen(command, **options) as guest:
        try:
            assert any(b"services started" in line for line in guest.stdout)
            address = ["--timeout=120", f"127.0.0.1:{port}"]
            assert_same_threads(succeeds(hotstack(*address)), oracle.read_text())
            assert_natives(threads_of(SYSROOT, *address))
            assert "or differs" not in hotstack("-m", SYSROOT, *address).stderr
        finally:
            guest.terminate()


def arm64_build(*arguments):
    return succeeds(run("qemu-aarch64", BUILD / "aarch64/hotstack", *arguments))


def test_the_arm64_build_reads_x86_64(jdk, java, start):
    jvm = java(jdk, *SMALL, "-Xbatch", "Zoo", via=WITH_CORES)
    theirs = jstack(jdk, jvm, "-l")
    core = kernel_core(jvm)
    assert_same_threads(arm64_build("-l", core), theirs)
    for command in (["-m", "-l"], ["--locals"], ["histo"], ["analyze"]):
        assert arm64_build(*command, core) == succeeds(hotstack(*command, core)), command
    address = f"127.0.0.1:{start_debugd(start, jdk, jdk.tool('java'), core).port}"
    assert_same_threads(arm64_build("-l", address), theirs, only_java=jdk.release == 8)
