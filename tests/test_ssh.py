"""--ssh, through the real ssh and sshd; and hosts that lie, through a command in ssh's place."""

import json
import os
import pty
import random
import shutil
from pathlib import Path

import pytest
from harness import BUILD, PROCESSOR, ROOT, fails, require, run, succeeds, wait_until
from hosts import Hosts
from servers import free_port, listening

OTHER = {"x86_64": ("aarch64", 183), "aarch64": ("x86_64", 62)}[PROCESSOR]


def remote(via, *arguments, program=BUILD / "hotstack", **options):
    result = run(*via, "ASAN_OPTIONS=exitcode=99", program, *arguments, **options)
    assert result.returncode in range(5), result.stderr
    return result


@pytest.fixture
def hosts(start, scratch, root):
    return Hosts(start, scratch)


@pytest.fixture
def moods(any_jdk, public):
    return lambda *orders: [any_jdk.tool("java"), "-Xmx256m", "-cp", public, "Moods", *orders]


def as_user(uid):
    return ["setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]


def documents(text):
    decoder, found, text = json.JSONDecoder(), [], text.strip()
    while text:
        document, end = decoder.raw_decode(text)
        found.append(document)
        text = text[end:].strip()
    return found


@pytest.mark.static
def test_replicas_are_folded_and_a_failure_costs_only_itself(hosts, moods):
    with listening(lambda connection: connection.recv(1) and connection.recv(1)) as peer:
        ask = f"ask={peer.split(':')[1]}"
        for name, orders in {"a": [ask], "b": [ask], "c": [], "d": ["deadlock"]}.items():
            last = hosts.add(f"web-{name}", *moods(*orders))
        hosts.name("gone", free_port())
        names = ["--ssh", "web-a,web-b, gone,web-c\r\nweb-d,web-a,", "--stuck-after", "0.5"]
        result = remote(hosts.via(), "analyze", *names)
        report = json.loads(remote(hosts.via(), "analyze", *names, "--format", "json").stdout)
    assert result.returncode == 3 and "hotstack: gone: ssh: connect to host" in result.stderr
    summary = f"2 of 5 hosts wait for {peer}; 1 is healthy; web-d alone has a deadlock in "
    summary += "Moods.transfer; 1 host could not be read."
    assert result.stdout.startswith(summary + "\n") and report["fleet"]["summary"] == summary
    assert result.stdout.count("Moods.askPeer(") == 1 and "No findings in web-c." in result.stdout
    assert [it["origin"] for it in report["jvms"]] == [f"web-{it}: pid 1" for it in "abcd"]
    troubles = {it["cause"]: it["jvms"] for it in report["fleet"]["troubles"]}
    assert troubles == {"socket": [0, 1], "cycle": [3]} and report["fleet"]["healthy"] == [2]
    [unreached] = report["fleet"]["unreached"]
    assert unreached["origin"] == "gone" and "refused" in unreached["cause"]
    failing = remote(hosts.via(), "analyze", "--ssh", "web-d,gone", "--fail-on", "critical")
    assert failing.returncode == 4
    assert [it for it in os.listdir(last.proc("root/tmp")) if "hsperfdata" not in it] == []


@pytest.mark.static
def test_each_command(hosts, moods, scratch):
    pattern = "it's $(touch owned) `touch owned`"
    host = hosts.add("web", *moods("deadlock", pattern))
    hosts.add("bare", "sh", "-c", "echo ready; exec cat")
    via = hosts.via()
    text = succeeds(remote(via, "--ssh", "web", "-l", "--name", pattern))
    assert text.startswith("web: pid 1:\n") and "Found 1 deadlock" in text
    assert "Locked ownable synchronizers" in text and not list(scratch.rglob("owned"))
    [dump] = documents(succeeds(remote(via, "--ssh", "root@web", "-F", "--format=json", "1")))
    assert (dump["origin"], dump["source"]) == ("root@web: pid 1", "process")
    table = succeeds(remote(via, "list", "--ssh", "web,bare")).splitlines()
    assert [it.split()[:3] for it in table] == [["HOST", "PID", "USER"], ["web", "1", "root"]]
    [listed] = json.loads(succeeds(remote(via, "list", "--ssh=web", "--format=json")))["jvms"]
    assert (listed["origin"], listed["main_class"]) == ("web: pid 1", "Moods")
    result = remote(via, "info", "--ssh", "web,bare", "--format", "json")
    [info] = documents(result.stdout)
    assert (info["origin"], info["flags"]["MaxHeapSize"]) == ("web: pid 1", 256 << 20)
    assert result.returncode == 3 and "bare: no JVM" in result.stderr
    assert succeeds(remote(via, "info", "--ssh", "web")).startswith("web:\n  1:\n")
    fails(remote(via, "analyze", "--ssh", "web", "--name", "Other"), "web: no JVM matches")
    series = ["--count", "2", "--interval", "0.1", "--format", "json"]
    report = json.loads(succeeds(remote(via, "analyze", "--ssh", "web", *series)))
    assert report["jvms"][0]["dumps"] == 2 and "fleet" not in report
    host.assert_unharmed()


@pytest.mark.static
def test_a_host_with_little_room_and_few_rights(hosts, moods, scratch):
    """Its /tmp is noexec, and its /var/tmp is full. One user owns the JVM, and one may use sudo."""
    require(shutil.which("sudo"), "needs sudo: run `make deps`")
    (scratch / "sudoers").write_text("Defaults !fqdn\nadmin ALL=(ALL) NOPASSWD: ALL\n")
    (scratch / "sudoers").chmod(0o440)
    (scratch / "small").mkdir()
    setup = ["mount -o remount,noexec /tmp", "mount -t tmpfs tmpfs /dev/shm"]
    setup += [f"mount -t tmpfs -o size=1m,mode=1777 tmpfs {scratch}/small"]
    setup += [f"mount --bind {scratch}/sudoers /etc/sudoers"]
    (scratch / "home/.bashrc").write_text(f"export TMPDIR={scratch}/small\n")
    java = shutil.which("java", path="/usr/bin")  # one that every user may run
    host = hosts.add("web", *as_user(1000), java, *moods("deadlock")[1:], setup=setup)
    result = remote(hosts.via(), "analyze", "--ssh", "app@web,guest@web")
    assert result.returncode == 3 and "[deadlock]" in result.stdout
    assert "guest@web could not be read" in result.stdout and "guest@web: " in result.stderr
    fails(remote(hosts.via(), "--ssh", "guest@web", "--sudo"), "a password is required")
    assert "[deadlock]" in succeeds(remote(hosts.via(), "analyze", "--ssh=admin@web", "--sudo"))
    for place in (f"{scratch}/small", "/tmp", "/var/tmp", "/dev/shm"):
        assert not list(host.proc(f"root{place}").glob(".hotstack*"))


def stand_in(scratch, script):
    """The command for ssh. `script` finds the host in $host."""
    (scratch / "ssh").write_text(f"for word; do host=$last last=$word; done\n{script}\n")
    return ["env", f"HOTSTACK_SSH=sh {scratch}/ssh"]


def replying(scratch, replies):
    """Hosts that go through the motions, and then give those replies."""
    for name, reply in replies.items():
        (scratch / name).write_bytes(reply)
    script = f"""echo "hotstack-visit: wants {PROCESSOR}"; cat >/dev/null
        cat {scratch}/$host; echo "hotstack-visit: end 0" """
    return stand_in(scratch, script)


def saved_dump():
    return documents(min((ROOT / "tests/released").glob("*/*.json")).read_text())[0]


def test_the_other_processor_gets_its_own_program(scratch):
    name, machine = OTHER
    via = stand_in(scratch, f'echo "hotstack-visit: wants $host"; cat >{scratch}/$host.got')
    program = Path(shutil.copy(BUILD / "hotstack", scratch))
    result = remote(via, "list", "--ssh", f"{name},s390x", program=program)
    fails(result, f"Put hotstack-{name}", "s390x: its architecture is s390x")
    foreign = bytearray(program.read_bytes()[:4096])
    foreign[18] = machine
    (scratch / f"hotstack-{name}").write_bytes(foreign)
    fails(remote(via, "list", "--ssh", name, program=program), "breaks off")
    assert (scratch / f"{name}.got").read_bytes().endswith(foreign)


def test_a_host_that_hangs_or_floods(scratch):
    script = f"""case $host in hang) sleep 1000 & echo $! >{scratch}/sleeper; wait;;
        flood) echo "hotstack-visit: wants {PROCESSOR}"; exec cat /dev/zero;; chatter) yes;; esac"""
    via = stand_in(scratch, script)
    fails(remote(via, "--ssh", "hang", "--timeout", "1"), "hang: it timed out", "--timeout")
    assert not Path(f"/proc/{(scratch / 'sleeper').read_text().strip()}").exists()
    fails(remote(via, "--ssh", "flood,chatter,mute"), "256 MiB", "1 MiB", "mute: it did not start")


def test_dumps_that_came_before_a_break_are_kept(scratch):
    (scratch / "dump").write_text(json.dumps(saved_dump()) + "\n")
    script = f"""echo "hotstack-visit: wants {PROCESSOR}"; cat >/dev/null; cat {scratch}/dump
        [ $host = broken ] || echo "hotstack-visit: end 0" """
    result = remote(stand_in(scratch, script), "analyze", "--ssh", "broken,whole")
    assert result.returncode == 3 and "broken: its reply breaks off" in result.stderr
    assert result.stdout.startswith("2 of 2 JVMs ")
    assert "; 1 host could not be read whole." in result.stdout


def test_a_program_that_breaks_off_is_not_run(scratch):
    """All of it but the last byte would work."""
    size = (BUILD / "hotstack").stat().st_size
    script = "{ sed -u '/^}$/q'; head -c $host; } | sh"
    result = remote(stand_in(scratch, script), "list", f"--ssh={size - 1},{size}", "--name=^$")
    assert result.returncode == 3 and f"{size}: " not in result.stderr
    assert f"{size - 1}: the program did not arrive whole" in result.stderr


def test_a_series_ends_with_its_reader(any_jdk, java):
    series = f"{BUILD}/hotstack analyze --raw --count 1000 --interval 1 {java(any_jdk, 'Idle').pid}"
    assert succeeds(run("sh", "-c", f"{series} | head -c 1")) == "{"


def test_no_more_run_at_a_time_than_allowed(scratch):
    """Each of them waits until three are there, so they do run side by side."""
    (scratch / "running").mkdir()
    script = f"""cd {scratch}; touch running/$host $host.began; ls running | wc -l >>counts
        until [ $(ls *.began | wc -l) -ge 3 ]; do sleep 0.05; done; sleep 0.1; rm running/$host"""
    names = ",".join(f"h{number}" for number in range(9))
    fails(remote(stand_in(scratch, script), "list", "--ssh", names, "--parallel", "3"), "h8: ")
    counts = [int(it) for it in (scratch / "counts").read_text().split()]
    assert len(counts) == 9 and max(counts) == 3


def test_progress_is_shown_on_a_terminal(scratch):
    master, terminal = pty.openpty()
    via = stand_in(scratch, "[ $host = a ] || sleep 1")
    run("sh", "-c", '"$@" 2>&1', "sh", *via, BUILD / "hotstack", "--ssh=a,b", stdout=terminal)
    shown = b""
    while b"b: it" not in shown:
        shown += os.read(master, 65536)
    assert b"1 of 2 hosts" in shown
    os.close(master)
    os.close(terminal)


def test_names_stay_text(scratch):
    via = stand_in(scratch, f"touch {scratch}/ran")
    names = "-oProxyCommand=x,a;b,$(c),d e,u@-v,\x1b[2J"
    result = remote(via, f"--ssh={names}")
    assert result.stderr.count("that is not the name of a host") == 6
    assert "\x1b" not in result.stderr and not (scratch / "ran").exists()
    for words in (["--ssh", "a", "--pods", "b"], ["-n", "x", "1"], ["--ssh", "a", "core"]):
        fails(remote(via, *words), status=2)


def test_a_host_cannot_speak_for_another(scratch):
    dump = saved_dump() | {"origin": "honest: pid 1", "host": "honest", "pid": 1}
    forged = json.dumps(dump).encode()
    via = replying(scratch, {"liar": forged, "honest": forged, "cut": forged[:900], "odd": b"\0"})
    result = remote(via, "analyze", "--ssh", "liar,honest,odd", "--format", "json")
    origins = [it["origin"] for it in json.loads(result.stdout)["jvms"]]
    assert origins == ["liar: pid 1", "honest: pid 1"] and result.returncode == 3
    assert remote(via, "analyze", "--ssh", "cut").returncode in (1, 3)
    fails(remote(via, "info", "--ssh", "liar", "--format", "json"), "not the JSON")


@pytest.mark.parametrize("command", ["list", "info"])
def test_damaged_replies_give_errors_or_valid_json(scratch, command):
    row = {"pid": 7, "user": "a\nb", "version": "\x1b[2J", "main_class": "</script>\u00e9"}
    whole = json.dumps({"pid": 7, "jvms": [row, row]}, ensure_ascii=False).encode()
    draw, replies = random.Random(17), {"whole": whole, "deep": b'{"a":' * 100000}
    for number in range(40):
        reply = bytearray(whole)
        for _ in range(draw.randrange(1, 4)):
            place = draw.randrange(len(reply))
            reply[place : place + draw.randrange(3)] = draw.choice([b"", b"\xff", b"}", b'"', b"0"])
        replies[f"h{number}"] = bytes(reply)
    result = remote(
        replying(scratch, replies), command, "--ssh", ",".join(replies), "--format=json"
    )
    found = documents(result.stdout.encode().decode())
    origins = {it["origin"] for it in (found[0]["jvms"] if command == "list" else found)}
    assert "whole: pid 7" in origins and result.returncode == 3 and "deep: " in result.stderr


def test_its_tools_end_with_it(start, scratch):
    via = stand_in(scratch, f"sleep 1000 & echo $! >{scratch}/new; mv new sleeper; wait")
    process = start(*via, BUILD / "hotstack", "--ssh", "a", wait=False)
    wait_until((scratch / "sleeper").exists)
    process.close()
    wait_until(lambda: not Path(f"/proc/{(scratch / 'sleeper').read_text().strip()}").exists())
