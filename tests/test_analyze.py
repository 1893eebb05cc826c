"""Findings about live JVMs, cores and the JDK's own dumps."""

import json
import os
import re
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from findings import EXPECTED, analysis, expected, found, numbered
from harness import fails, hotstack, jstack, require, run, succeeds, wait_until

JARS = Path("/usr/share/java")
SERVERS = {
    "Server": ["jetty9-server", "jetty9-util", "jetty9-http", "jetty9-io", "servlet-api"],
    "Catalina": ["tomcat10-embed-core"],
}


def test_each_trouble_from_each_source(jdk, java):
    jvm = java(jdk, *SMALL, "Troubles", *EXPECTED, via=WITH_CORES)
    wanted = sorted(expected(*EXPECTED))
    assert sorted(found("--stuck-after=0.3", jvm.pid)) == wanted
    assert sorted(found("--stuck-after=0.3", "--no-fallback", "-l", jvm.pid)) == wanted
    assert sorted(found("-", input=jstack(jdk, jvm, "-l"))) == wanted
    for form in ("json", "text"):  # the latter wakes every thread
        saved = succeeds(hotstack("-F", "-l", f"--format={form}", jvm.pid))
        assert sorted(found("--stuck-after=0.3", "-", input=saved)) == wanted
    core = kernel_core(jvm)
    assert sorted(found(core)) == wanted and analysis(core)["findings"][0]["kind"] == "crash"


def test_the_chain_leads_to_the_root(any_jdk, java):
    jvm = java(any_jdk, "Troubles", "contention", "orphan")
    orphan, contention = analysis(jvm.pid)["findings"]
    assert '"quitter", has ended' in orphan["summary"]
    assert contention["chain"] == ["holder", "root"]
    assert contention["frame"]["method"] == "slowQuery"
    assert '"root", which is sleeping in Troubles.slowQuery' in contention["summary"]
    text = succeeds(hotstack("analyze", jvm.pid))
    assert "It holds up 6 threads: waiter-* (5) and" in text
    assert "4 like idle-0" in text and text.count("\n") < 30


def test_stuck_requests_are_not_taken_for_idle(jdk, java):
    jvm = java(jdk, "Requests")
    assert [(kind, sorted(threads)) for kind, threads in found("--stuck-after=0.3", jvm.pid)] == [
        ("contention", numbered("writer", 3)),
        ("stalled_pool", numbered("exhausted", 8)[1:]),
        ("stalled_pool", numbered("selecting", 4)),
    ]
    text = succeeds(hotstack("analyze", "--stuck-after=0.3", jvm.pid))
    assert "7 of the 8 workers" in text and "cannot tell" in text
    assert "borrower" in text and "consumer" not in text


def test_cpu(jdk, java):
    jvm = java(jdk, "Troubles", "cpu")
    [finding] = wait_until(lambda: analysis(jvm.pid)["findings"], 90)  # other tests take CPU too
    assert finding["threads"] == ["burner"] and finding["frame"]["method"] == "burn"


def test_cpu_that_is_short(any_jdk, java, start):
    pinned = ["taskset", "-c", min(os.sched_getaffinity(0))]
    jvm = java(any_jdk, "Troubles", "cpu", via=pinned)
    for _ in range(4):
        start(*pinned, "sh", "-c", "while :; do :; done", wait=False)
    wait_until(lambda: "all that it is given" in succeeds(hotstack("analyze", jvm.pid)), 90)


def test_no_progress(jdk, java, scratch):
    jvm = java(jdk, "Troubles", "standstill")
    wanted = [("no_progress", ["stuck"])]
    assert found(jvm.pid) == []
    assert found("--count=3", "--interval=0.4", jvm.pid) == wanted
    files = [scratch / name for name in "abc"]
    for file in files:
        file.write_text(jstack(jdk, jvm))
        # Within one second, those of JDK 8 cannot be told from copies.
        time.sleep(1 if jdk.release == 8 else 0)
    assert found(*files) == wanted
    assert found("-", input="".join(file.read_text() for file in files)) == wanted


def test_two_jvms_are_no_series(jdk, java):
    dumps = [jstack(jdk, java(jdk, "Troubles", "standstill")) for _ in range(2)]
    result = analysis("-", input="".join(dumps))
    assert len(result["jvms"]) == 2 and not result["findings"]


@pytest.mark.releases(11, 99)
@pytest.mark.parametrize("server", SERVERS)
def test_an_idle_server_has_no_finding(jdk, java, public, server):
    jars = [JARS / f"{name}.jar" for name in SERVERS[server]]
    require(all(jar.exists() for jar in jars), "needs Jetty and Tomcat: run `make deps`")
    jvm = java(jdk, "-cp", ":".join(map(str, [public, *jars])), server)
    port = re.search(r"port (\d+)", jvm.output())[1]
    with pytest.raises(urllib.error.HTTPError):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"http://127.0.0.1:{port}"
        )
    time.sleep(0.5)
    assert found("--count=3", "--interval=0.3", jvm.pid) == []
    assert found("-", input=jstack(jdk, jvm, "-l") + jstack(jdk, jvm)) == []
    assert [it["name"] for it in analysis(jvm.pid)["jvms"][0]["groups"]] == ["main"]


@pytest.mark.releases(21, 99)
def test_virtual_threads(jdk, java):
    findings = found("--stuck-after=0.3", java(jdk, "Virtuals").pid)
    assert ("deadlock", ["locks-left", "locks-right"]) in findings
    assert any(kind == "pinned" and "in-initializer" in threads for kind, threads in findings)


@pytest.mark.releases(21, 21)
@pytest.mark.parametrize("form", ["plain", "json"])
def test_without_lock_data_it_cannot_tell(jdk, java, scratch, form):
    jvm = java(jdk, "Troubles", "deadlock")
    file = scratch / "threads"
    succeeds(run(jdk.tool("jcmd"), jvm.pid, "Thread.dump_to_file", f"-format={form}", file))
    text = succeeds(hotstack("analyze", file))
    assert "cannot tell" in text and "no deadlock" not in text.lower()


def test_a_hung_jvm(jdk, spinner):
    jvm = spinner(jdk)
    hotstack("jcmd", "--timeout=1", jvm.pid, "GC.run")
    assert ("safepoint", ["spinner"]) in found(jvm.pid)


def test_narrowing(any_jdk, java):
    jvm = java(any_jdk, "Troubles", "deadlock", "contention")

    def names(*options):
        dump = json.loads(succeeds(hotstack("--format=json", *options, jvm.pid)))
        return {thread["name"]: thread["nid"] for thread in dump["threads"]}

    [nid] = names("--thread=left").values()
    for pattern in (nid, hex(nid), "le*", "^l.ft$"):
        assert names("--thread", pattern) == {"left": nid}
    assert len(names("--state=blocked")) == 7
    assert list(names("--state=BLOCKED,NEW", "--thread=r-4")) == ["waiter-4"]
    assert found("--thread=root", jvm.pid) == expected("contention")
    assert "deadlock" not in succeeds(hotstack("--thread=root", jvm.pid))
    stack = succeeds(hotstack("--thread=root", "--format=collapsed", jvm.pid))
    assert re.fullmatch(r"java.lang.Thread.run;.*;Troubles.slowQuery;[^ ]* 1\n", stack)
    for command in ([], ["analyze"], ["top"]):
        for pattern, is_said in (("left", False), ("nobody", True)):
            result = hotstack(*command, "--thread", pattern, jvm.pid)
            assert succeeds(result)
            assert (f"no thread matches --thread {pattern}" in result.stderr) == is_said
    fails(hotstack("--state=ASLEEP", jvm.pid), "--state takes", status=2)
