"""That `analyze` names the cause, on a sample of `make incidents`; and how it goes about that."""

import json
import re
import sys
import zlib
from contextlib import contextmanager
from dataclasses import replace

import pytest
import staging
from findings import analysis
from harness import (
    BUILD,
    IS_SANITIZED,
    JDKS,
    ROOT,
    fails,
    hotstack,
    jstack,
    require,
    run,
    succeeds,
)
from library_users import build_on_library
from test_outside_safety import WITHOUT_CALL

CASES = {case.name: case for name in staging.SETS for case in staging.cases(name)}
# One for each library, and for each kind of cause.
INCIDENTS = """read-in-scheduler connect dns java-net-http httpclient4-leak httpclient5-pool
    okhttp-dispatcher guava-loader caffeine-loader mariadb-own-pool hikari-slow-query dbcp-nested
    c3p0-leak own-pool-completable own-pool-jboss common-pool dead-consumer hook-joins-exiting
    read-lock-leaked-by-idle-worker class-init-interface tomcat-dead-poller jetty-peer
    netty-loop-reads nobody-accepts full-pipe-logback-async full-pipe-log4j2-async
    child-output-unread file-lock full-heap-g1 regular-expression descriptors-sockets thread-limit
    metaspace frozen debugger-suspends-one virtual-pool-nested virtual-pinned
    ring-buffer-whose-handler-threw own-pool-latch-compiled futures-await-each-other
    datagram-under-monitor read-from-asynchronous-channel main-retries-a-connect poison-message
    tomcat-request-polls jetty-request-polls workers-poll-after-short-tasks direct-memory
    logins-await-a-silent-directory builders-poll-a-locked-repository
    handshake-on-the-accepting-thread mariadb-greeting""".split()
HEALTHY = """consumers-await-messages silent-clients daemon-reads-command-socket timers
    hand-made-pool netty-idle pool-always-in-io batch-uses-all-workers logback-contended
    followers-wait-to-accept exceptions-and-long-polls config-watches-held-open""".split()
QUICKLY = "--stuck-after=1"


def sample(names):
    return names[::4] if IS_SANITIZED else names


@contextmanager
def staged(name, seconds=0, core=False, **changes):
    case = replace(CASES[name], **changes)
    suited = [jdk for jdk in JDKS if case.suits(jdk)]
    require(suited, f"needs a JDK from {case.releases[0]} to {case.releases[1]}")
    jdk = suited[zlib.crc32(name.encode()) % len(suited)]
    try:
        with staging.staged(case, jdk, ROOT / "build", core) as jvm:
            jvm.jdk = jdk
            jvm.age(seconds)
            yield jvm
    except staging.Unavailable as reason:
        require(False, str(reason))


@pytest.mark.parametrize("name", sample(INCIDENTS))
def test_the_first_finding_names_the_cause(any_jdk, name):
    case = CASES[name]
    with staged(name, 2) as jvm:
        report = staging.analyze(BUILD / "hotstack", QUICKLY, jvm.pid)
        assert staging.judge(case, report, jvm.facts) == [], report["findings"]
        first = report["findings"][0]
        assert first["severity"] in ("critical", "warning") and first["proven"] in (True, False)
        assert first["key"] and first["advice"] and first["evidence"]
        if case.values:
            report = staging.analyze(BUILD / "hotstack", QUICKLY, "--values", jvm.pid)
            assert staging.judge_values(case, report, jvm.facts) == []


@pytest.mark.parametrize("name", sample(HEALTHY))
def test_a_healthy_jvm_has_no_finding(any_jdk, name):
    with staged(name, 3.5) as jvm:
        assert analysis("--stuck-after=3", jvm.pid)["findings"] == []
        assert analysis("--count=2", "--interval=0.5", jvm.pid)["findings"] == []


@pytest.mark.parametrize("name", sample(["hikari-leak", "own-pool", "read-in-main"]))
def test_a_core_tells_too(any_jdk, name):
    with staged(name, 1, core=True) as jvm:
        report = analysis(jvm.core())
        assert staging.judge(CASES[name], report, jvm.facts, core=True) == []


@pytest.mark.parametrize(
    "name, kind",
    [
        ("hook-calls-exit", "deadlock"),
        ("class-init-supertype", "class_initialization"),
        ("holder-joins-waiter", "contention"),
        ("own-pool-of-one", "stalled_pool"),
        ("read-lock-upgrade", "read_write_lock"),
        ("netty-loop-sleeps", "blocked_event_loop"),
    ],
)
def test_saved_text_gives_what_it_can(any_jdk, name, kind):
    with staged(name, 0.5, releases=(17, 17)) as jvm:
        text = jstack(jvm.jdk, jvm)
    [finding] = analysis("-", input=text)["findings"]
    assert finding["kind"] == kind and not finding["proven"]
    assert any("age is unknown" in it for it in finding["evidence"])
    assert analysis("-", input=text + text)["findings"] == [finding]


def test_a_wait_is_a_finding_once_it_has_lasted(any_jdk):
    with staged("read-in-main", 2) as jvm:
        peer = f"127.0.0.1:{jvm.facts['peer_port']}"
        early = succeeds(hotstack("analyze", "--stuck-after=600", "--fail-on=warning", jvm.pid))
        assert re.search(rf"No findings\.\n.*reading from {peer} .*no timeout.*: main", early, re.S)
        # Looking has not made the kernel forget the age, so this needs no further wait.
        reports = [analysis("--stuck-after=2", jvm.pid) for _ in range(2)]
        [first], [second] = (it["findings"] for it in reports)
        assert first["key"] == second["key"] and first["culprits"] == ["main"]
        assert first["cause"] == "socket" and first["resource"]["name"] == peer
        assert first["resource"]["timeout_s"] == 0 and first["resource"]["silent_s"] >= 2
        assert first["frame"]["method"] == "ask" and first["frame"] in first["frames"]
        assert hotstack("analyze", QUICKLY, "--fail-on=critical", jvm.pid).returncode == 4

        assert f"main: reading from {peer}" in succeeds(hotstack("top", "--interval=0.1", jvm.pid))
        assert f"reading from {peer}" in succeeds(hotstack("--format=html", jvm.pid))
        saved = succeeds(hotstack("--format=json", jvm.pid))
        assert analysis(QUICKLY, "-", input=saved)["findings"][0]["key"] == first["key"]
        again = succeeds(hotstack("--format=json", "-", input=saved))
        assert json.loads(again)["threads"] == json.loads(saved)["threads"]
        assert peer not in succeeds(hotstack(jvm.pid))


def test_what_may_be_a_long_poll_gives_no_all_clear(any_jdk):
    with staged("workers-block-on-an-empty-list", 1.5) as jvm:
        report = analysis(QUICKLY, jvm.pid)
    assert not report["findings"] and "long poll" in report["jvms"][0]["unseen"][0]


def test_a_leak_gives_no_all_clear_while_the_waiters_time_out(any_jdk):
    with staged("hikari-leak-waiters-time-out", 2) as jvm:
        # Together these watch a whole period of the timeout.
        reports = [succeeds(hotstack("analyze", jvm.pid)) for _ in range(10)]
    crowded = [text for text in reports if re.search(r"[3-8]\)? (are )?waiting for a conn", text)]
    assert crowded and not any("No findings" in text for text in crowded)


def test_json_keeps_a_loop_whose_turns_take_microseconds(any_jdk):
    """That is how a host's dump comes over ssh."""
    name = "ring-buffer-whose-handler-threw"
    with staged(name, 3) as jvm:
        saved = succeeds(hotstack("analyze", "--raw", jvm.pid))
    assert staging.judge(CASES[name], analysis(QUICKLY, "-", input=saved), jvm.facts) == []


def test_a_stored_exception_message_is_shown_only_with_values(any_jdk):
    with staged("main-retries-a-connect", 2) as jvm:
        saved = succeeds(hotstack("--format=json", "--values", jvm.pid))
    assert "Connection refused" not in succeeds(hotstack("--format=json", "-", input=saved))
    assert "Connection refused" in succeeds(hotstack("analyze", "--values", "-", input=saved))


def test_a_retry_loop_is_found_amid_an_attempt(any_jdk):
    """A quarter of all dumps catch it there. A new TLAB would lose its failures."""
    flags = ("-XX:+UseSerialGC", "-XX:TLABSize=2m", "-XX:-ResizeTLAB")
    with staged("main-retries-a-connect", 2, program="Retries broker 33", flags=flags) as jvm:
        causes = [[it["cause"] for it in analysis(QUICKLY, jvm.pid)["findings"]] for _ in range(12)]
    assert causes.count(["failure"]) >= 11


@pytest.mark.parametrize("options", ["-m", "-m --locals"])
def test_a_stop_of_sleepers_gives_no_all_clear(any_jdk, options):
    """The first stops only a few, among them the one that reads."""
    with staged("read-behind-future", 3) as jvm:
        succeeds(hotstack(*options.split(), jvm.pid))
        [entry] = analysis("--stuck-after=600", jvm.pid)["jvms"]
        assert entry["verdict"] == "inconclusive" and "Try again in" in entry["unseen"][0]


def test_a_warning_fails_only_if_that_is_asked_for(any_jdk, java, scratch):
    arguments = ["analyze", "--stuck-after=0.3", java(any_jdk, "Troubles", "standstill").pid]
    assert "1. warning, likely" in succeeds(hotstack(*arguments, "--fail-on=critical"))
    assert hotstack(*arguments, "--fail-on=warning", "-o", scratch / "out").returncode == 4
    assert '"stuck"' in (scratch / "out").read_text()
    fails(hotstack(*arguments, "--fail-on=any"), "--fail-on takes", status=2)


def test_a_stored_statement_is_shown_only_with_values(any_jdk):
    [statement] = CASES["hikari-slow-query"].values
    with staged("hikari-slow-query", 2) as jvm:
        assert not re.search(statement, succeeds(hotstack("--format=json", jvm.pid)))
        saved = succeeds(hotstack("--format=json", "--values", jvm.pid))
    for command in (["analyze"], ["analyze", "--format=json"], ["--format=json"]):
        assert not re.search(statement, succeeds(hotstack(*command, "-", input=saved)))
        assert re.search(statement, succeeds(hotstack(*command, "--values", "-", input=saved)))


def test_a_spinning_virtual_thread_is_found_where_jstack_shows_only_its_carrier(any_jdk):
    case = CASES["virtual-regular-expression"]
    with staged(case.name, 2, releases=(21, 21)) as jvm:
        report = analysis(QUICKLY, "--values", jvm.pid)
        profile = succeeds(hotstack("record", "--duration=1", "--rate=200", jvm.pid))
    assert report["findings"][0]["culprits"] == ["signup"]
    assert staging.judge_values(case, report, jvm.facts) == []
    assert "Shop.validateAddress" in profile


def test_what_keeps_it_alive(any_jdk):
    with staged("main-has-returned", 0.5) as jvm:
        report = analysis(jvm.pid)
        [name, *_] = report["jvms"][0]["keeps_alive"]
        text = succeeds(hotstack("analyze", jvm.pid))
    assert not report["findings"] and name.rstrip("0123456789") in text.split("keeps the JVM")[1]


def test_in_a_container(any_jdk, root):
    """The child has another pid there."""
    inside = ("unshare", "--pid", "--fork", "--kill-child", "--mount", "--mount-proc")
    with staged("child-output-unread", 2, via=inside) as jvm:
        pid, child = staging.descendants(jvm.pid)[:2]
        [finding] = analysis(pid)["findings"]
        assert finding["proven"] and finding["resource"]["pid"] == child


def test_the_library_gives_findings(any_jdk, public):
    source = ROOT / "tests/native/finding_user.c"
    program = build_on_library(source, ROOT / "include", public / "finding-user")
    with staged("read-under-monitor", 1.5) as jvm:
        lines = succeeds(run(program, jvm.pid)).splitlines()
        [finding] = analysis(QUICKLY, jvm.pid)["findings"]
    assert lines[:3] == ["critical likely", finding["key"], finding["advice"]]
    for lead, wanted in (
        ("culprit ", finding["culprits"]),
        ("victim ", finding["victims"]),
        ("frame ", [it["method"] for it in finding["frames"]]),
    ):
        assert [it.removeprefix(lead) for it in lines if it.startswith(lead)] == wanted
    assert any(it.startswith("evidence The connection is") for it in lines)


OWN_PEER = """
import fcntl, os, socket, struct, sys
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
[port] = (int(it.split("=")[1]) for it in sys.argv if it.startswith("-Dpeer.port="))
peer = socket.create_server(("127.0.0.1", port))
peer.set_inheritable(True)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def test_a_socket_in_another_network_namespace(any_jdk, root):
    inside = ("unshare", "--net", sys.executable, "-c", OWN_PEER)
    with staged("read-in-main", 2, via=inside) as jvm:
        socket = analysis(QUICKLY, jvm.pid)["findings"][0]["resource"]
    assert (socket["state"], socket["last_sender"]) == ("ESTABLISHED", "only_jvm")
    assert socket["silent_s"] >= 2


@pytest.mark.parametrize("name", ["nobody-accepts", "silent-clients"])
def test_connections_that_the_kernel_does_not_date_give_no_all_clear(any_jdk, name):
    with staged(name, 1.5) as jvm:
        report = analysis(QUICKLY, jvm.pid, via=[WITHOUT_CALL, "netlink"])
    [entry] = report["jvms"]
    said = [it for it in entry.get("unseen", []) if f":{jvm.facts['port']}, and the kernel" in it]
    assert not report["findings"] and len(said) == (name == "nobody-accepts")
    assert (entry["verdict"] == "inconclusive") == bool(said)
