"""hotstack watch, on JVMs that get into trouble while it looks on."""

import json
import os
import pty
import signal
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import (
    AS_NOBODY,
    BUILD,
    WITHOUT_LEAK_CHECK,
    fails,
    hotstack,
    run,
    succeeds,
    wait_until,
)
from servers import listening

FILES = {"report.html", "findings.json", "vitals.json", "dump-before-1.json", "dump-event.json"}
QUICK = ["--interval", "0.2"]


class Watch:
    def __init__(self, start, directory, *arguments, via=(), program=BUILD / "hotstack"):
        self.directory = directory
        options = ["--dir", directory, "--format", "json"]
        env = WITHOUT_LEAK_CHECK if via else None
        self.process = start(*via, program, "watch", *options, *arguments, wait=False, env=env)

    def events(self, name):
        lines = self.process.output().split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        return [event for event in events if event["event"] == name]

    def awaited(self, name, count=1):
        wait_until(lambda: len(self.events(name)) >= count or self.process.child.poll(), 60)
        assert len(self.events(name)) >= count, self.process.output()
        return self.events(name)[count - 1]

    def folders(self):
        return sorted(self.directory.iterdir())

    def capture(self):
        count = len(self.events("capture")) + 1
        self.process.signal(signal.SIGUSR1)
        return Path(self.awaited("capture", count)["folder"])

    def stop(self):
        self.process.signal(signal.SIGTERM)
        assert self.process.child.wait(60) == 0, self.process.output()


@pytest.fixture
def watch(start, scratch):
    def watch(*arguments, awaits="watching", **options):
        watching = Watch(start, scratch / "new/incidents", *arguments, **options)
        watching.awaited(awaits)
        return watching

    return watch


@pytest.fixture
def silent_port():
    with listening(lambda connection: connection.recv(1) and connection.recv(1)) as address:
        yield address.split(":")[1]


def findings_in(folder):
    return json.loads((Path(folder) / "findings.json").read_text())["findings"]


def is_gone(pid):
    return not Path(f"/proc/{pid}").exists()


def test_a_deadlock_gives_one_folder(jdk, java, watch):
    jvm = java(jdk, "Moods")
    watching = watch(*QUICK, "--analyze-every", "0.5", jvm.pid, jvm.pid)
    before = watching.capture()
    assert findings_in(before) == [] and before.name.endswith(f"-{jvm.pid}-capture")
    jvm.tell("deadlock")
    event = watching.awaited("incident")
    folder = Path(event["folder"])
    assert (event["pid"], event["kind"], event["severity"]) == (jvm.pid, "deadlock", "critical")
    assert {it.name for it in folder.iterdir()} - {"dump-before-2.json"} == FILES
    for path in (watching.directory, folder, *folder.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
    assert json.loads((folder / "dump-before-1.json").read_text())["deadlocks"] == []
    assert json.loads((folder / "vitals.json").read_text())["heap"]["max"] > 0
    [finding] = findings_in(folder)
    assert sorted(finding["culprits"]) == ["teller-1", "teller-2"]
    assert finding["key"] == event["key"]
    again = json.loads(succeeds(hotstack("analyze", "--format", "json", folder)))
    assert again["findings"] == [finding]
    assert findings_in(watching.capture())[0]["key"] == event["key"]
    jvm.assert_unharmed()
    jvm.close()
    assert watching.process.child.wait(30) == 0
    assert len(watching.folders()) == 3 and len(watching.events("watching")) == 1
    assert [it["key"] for it in watching.events("ended")] == [event["key"]]
    assert len(watching.events("incident")) == len(watching.events("exited")) == 1


@pytest.mark.parametrize(
    "order, kind", [("ask={port}", "socket"), ("spin", "cpu"), ("stop", "stopped")]
)
def test_probes_alone_notice_a_trouble_and_its_end(any_jdk, java, watch, silent_port, order, kind):
    jvm = java(any_jdk, "Moods", "idle=300")
    watching = watch("--stuck-after", "1.5", "--analyze-every", "1000", jvm.pid)
    jvm.suspend() if order == "stop" else jvm.tell(order.format(port=silent_port))
    event = watching.awaited("incident")
    [finding] = findings_in(event["folder"])
    assert finding["cause"] == kind
    # The folder keeps --stuck-after, without which this wait would be too young.
    again = json.loads(succeeds(hotstack("analyze", "--format", "json", event["folder"])))
    assert again["findings"] == [finding]
    jvm.signal(signal.SIGCONT) if order == "stop" else jvm.tell("calm")
    assert watching.awaited("ended")["key"] == event["key"]
    watching.stop()
    assert len(watching.folders()) == 1


@pytest.mark.releases(21, 99)
def test_a_deadlock_of_virtual_threads(jdk, java, watch):
    jvm = java(jdk, "Moods")
    watching = watch("--analyze-every", "1000", jvm.pid)
    jvm.tell("virtual")
    assert watching.awaited("incident")["kind"] == "deadlock"


def test_a_healthy_jvm_is_paused_once(any_jdk, java, scratch):
    jvm, log = java(any_jdk, "Moods", "idle=20"), scratch / "calls"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", log, "-e", "trace=prctl,connect,kill"]
    options = ["--dir", scratch / "incidents", "--interval", "0.02", "--time-limit", "3"]
    result = hotstack("watch", *options, jvm.pid, via=strace)
    assert succeeds(result) == "" and result.stderr.endswith(f"pid {jvm.pid}: watching Moods\n")
    assert log.read_text().count("hotstack-tracer") == 1 and "connect" not in log.read_text()
    assert list((scratch / "incidents").iterdir()) == []


@pytest.mark.static
def test_memory_and_descriptors_do_not_grow(any_jdk, java, watch):
    jvm = java(any_jdk, "Restless")
    watching = watch("--interval", "0.01", "--analyze-every", "0.3", jvm.pid)

    def least_use():
        samples = []
        for _ in range(30):
            time.sleep(0.1)
            resident = int(watching.process.status("VmRSS").split()[0])
            samples.append((resident, len(os.listdir(watching.process.proc("fd")))))
        return map(min, zip(*samples))

    list(least_use())
    (resident, descriptors), (later_resident, later_descriptors) = least_use(), least_use()
    assert later_resident < resident + 3000 and later_descriptors < descriptors + 20


def test_it_follows_restarts(any_jdk, java, watch, scratch):
    name = f"follow-{scratch.name}"
    watching = watch(*QUICK, "--name", name, awaits="waiting")
    java(any_jdk, "Moods", "deadlock")
    for count in (1, 2):
        jvm = java(any_jdk, "Moods", "deadlock", name)
        assert watching.awaited("incident", count)["pid"] == jvm.pid
        jvm.close()
        assert watching.awaited("exited", count)["pid"] == jvm.pid
    watching.stop()
    assert len(watching.folders()) == len(watching.events("watching")) == 2


def test_the_oldest_incidents_make_room(any_jdk, java, watch):
    watching = watch("--max-size", "0.7", java(any_jdk, "Moods").pid)
    foreign = watching.directory / "notes"
    foreign.mkdir()
    (foreign / "mine").write_text("kept")
    (watching.directory / ".hotstack-draft-killed").mkdir()
    made = [watching.capture() for _ in range(5)]
    kept = [it for it in watching.folders() if it != foreign]
    assert 0 < len(kept) < 5 and set(kept) == set(made[-len(kept) :])
    assert sum(file.stat().st_size for it in kept for file in it.iterdir()) <= 0.7 * 2**20
    assert (foreign / "mine").read_text() == "kept"
    assert len(watching.events("removed")) == 5 - len(kept)


def test_an_incident_that_cannot_fit(any_jdk, java, watch):
    watching = watch(*QUICK, "--max-size", "0.01", java(any_jdk, "Moods", "deadlock").pid)
    assert "--max-size" in watching.awaited("error")["message"]
    assert watching.awaited("found")["kind"] == "deadlock" and watching.folders() == []


def test_a_full_disk_is_reported_and_the_folder_comes_later(any_jdk, java, watch, scratch, root):
    (scratch / "new").mkdir()
    script = f"mount -t tmpfs -o size=1m tmpfs {scratch}/new; head -c 990k /dev/zero >new/ballast"
    via = ["unshare", "--mount", "sh", "-c", f'{script}; exec "$@"', "sh"]
    watching = watch(*QUICK, java(any_jdk, "Moods", "deadlock").pid, via=via)
    disk = watching.process.proc(f"root{scratch}/new")
    assert "No space left" in watching.awaited("error")["message"]
    assert watching.awaited("found")["kind"] == "deadlock"
    assert os.listdir(disk / "incidents") == []
    (disk / "ballast").unlink()
    name = Path(watching.awaited("incident")["folder"]).name
    assert os.listdir(disk / "incidents") == [name]
    assert set(os.listdir(disk / "incidents" / name)) >= FILES


def test_a_hook_that_hangs_and_a_hostile_name(any_jdk, java, watch, scratch):
    jvm = java(any_jdk, "-Dname=$(touch owned)`touch owned`';\x1b[2J\nx", "Moods", "deadlock")
    hook = 'env >>seen; sleep 1000 & echo $! >>sleepers; cat "$HOTSTACK_INCIDENT"/nothing; wait'
    watching = watch(*QUICK, "--exec", hook, jvm.pid)
    folders = [watching.awaited("incident")["folder"], watching.capture()]
    sleepers = scratch / "sleepers"
    wait_until(lambda: sleepers.exists() and len(sleepers.read_text().split()) == 2)
    watching.stop()
    seen = (scratch / "seen").read_text()
    assert all(f"HOTSTACK_INCIDENT={it}\n" in seen for it in folders)
    assert f"HOTSTACK_INCIDENT_PID={jvm.pid}\n" in seen and "_KIND=deadlock\n" in seen
    assert "owned" not in seen and not (scratch / "owned").exists()
    assert all(is_gone(pid) for pid in sleepers.read_text().split())
    assert len(watching.events("hook")) == 2


def test_events_are_lines_of_plain_text(any_jdk, java, scratch):
    jvm = java(any_jdk, "-Dname=a\x1b[2J\nb", "Moods", "deadlock")
    result = hotstack("watch", "--dir", scratch, *QUICK, "--fail-on", "warning", jvm.pid)
    assert result.returncode == 4 and not result.stdout and "\x1b" not in result.stderr
    assert "critical [deadlock]" in result.stderr.split("\n")[1]
    jvm.assert_unharmed()


def test_a_jvm_that_cannot_be_read_is_asked(any_jdk, java, watch, public):
    jvm = java(any_jdk, "Moods")
    via = [public / "without-call", "process_vm_readv,ptrace", "unshare", "--mount", "sh", "-c"]
    via += [f'mount --bind /dev/null /proc/{jvm.pid}/mem; exec "$@"', "sh"]
    watching = watch(*QUICK, jvm.pid, via=via)
    assert "cannot be probed" in watching.awaited("limited")["message"]
    jvm.tell("deadlock")
    assert watching.awaited("incident")["kind"] == "deadlock"


def test_what_cannot_be_watched_is_refused_at_once(any_jdk, java, scratch, public, root):
    jvm = java(any_jdk, "Moods")
    fails(hotstack("watch", jvm.pid), "--dir", status=2)
    fails(hotstack("watch", "--dir", scratch), "-- COMMAND", status=2)
    fails(hotstack("watch", "--dir", scratch, "--"), "-- COMMAND", status=2)
    fails(hotstack("watch", "--dir", scratch, jvm.pid, "--", "true"), status=2)
    fails(hotstack("watch", "--dir", jvm.log, jvm.pid), "cannot keep incidents", "Not a dir")
    fails(hotstack("watch", "--dir", scratch, os.getpid()), "not a")
    as_nobody = {"via": AS_NOBODY, "program": public / "hotstack"}
    fails(hotstack("watch", "--dir", scratch, jvm.pid, **as_nobody), str(jvm.pid))
    briefly = ["watch", "--dir", scratch, *QUICK, "--time-limit", "1.5", "--name", scratch.name]
    fails(hotstack(*briefly), "no JVM has matched")
    unreadable = java(any_jdk, "Moods", scratch.name)
    fails(hotstack(*briefly, **as_nobody), f"pid {unreadable.pid}: ")


def around(scratch, *words, options=(), **more):
    return run(
        BUILD / "hotstack", "watch", "--dir", scratch / "out", *options, "--", *words, **more
    )


def test_a_command_keeps_its_streams_and_status(scratch):
    script = "cat; echo out $1; echo err >&2; grep Sig[BI] /proc/self/status | cut -c 18-; exit 7"
    result = around(scratch, "/bin/sh", "-c", script, "sh", "--all", input="in\n")
    direct = run("/bin/sh", "-c", script, "sh", "--all", input="in\n")
    assert (result.returncode, result.stdout, result.stderr) == (7, direct.stdout, "err\n")
    assert around(scratch, "sh", "-c", "kill -9 $$").returncode == 128 + 9
    missing = around(scratch, "no-such-program")
    assert missing.returncode == 127 and "cannot run no-such-program" in missing.stderr


COUNTER = """import signal, sys, time
got = []
signal.signal(int(sys.argv[1]), lambda *_: got.append(1))
print("ready", flush=True)
while not got: time.sleep(0.01)
time.sleep(0.3)
sys.exit(10 + len(got))"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGHUP, signal.SIGQUIT])
def test_a_signal_is_passed_on(start, scratch, number):
    command = [sys.executable, "-c", COUNTER, int(number)]
    watching = start(BUILD / "hotstack", "watch", "--dir", scratch, "--", *command)
    watching.signal(number)
    assert watching.child.wait(30) == 11


def test_ctrl_c_reaches_the_command_once(scratch):
    master, terminal = pty.openpty()
    command = ["setsid", "--ctty", BUILD / "hotstack", "watch", "--dir", scratch, "--"]
    command += [sys.executable, "-c", COUNTER, "2"]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE) as child:
        assert child.stdout.readline() == b"ready\n"
        os.write(master, b"\x03")
        assert child.wait(30) == 11
    os.close(master)
    os.close(terminal)


def test_a_hung_job_is_ended_with_its_cause(any_jdk, java, public, scratch):
    bystander = java(any_jdk, "Moods", "deadlock")
    moods = f"{any_jdk.tool('java')} -cp {public} Moods stay"
    script = f"trap '' TERM; (setsid {moods} deadlock </dev/null & echo $! >hung); sleep 1000"
    options = ["--fail-on", "critical", "--exec", 'ls "$HOTSTACK_INCIDENT" >listed']
    result = around(scratch, "sh", "-c", script, options=options, cwd=scratch)
    assert result.returncode == 4 and result.stdout == "ready\n", result.stderr
    assert "critical, proved [deadlock]" in result.stderr and "Moods.transfer" in result.stderr
    assert is_gone((scratch / "hung").read_text().strip())
    assert "report.html" in (scratch / "listed").read_text()
    assert f"pid {bystander.pid}" not in result.stderr
    bystander.assert_unharmed()


def test_a_time_limit_shows_where_the_job_was(any_jdk, public, scratch):
    moods = [any_jdk.tool("java"), "-cp", public, "Moods", "stay"]
    result = around(scratch, *moods, options=["--time-limit", "4"], stdin=subprocess.DEVNULL)
    assert result.returncode == 4 and "Moods.main" in result.stderr, result.stderr
    assert "ending the command" in result.stderr and len(os.listdir(scratch / "out")) == 1
