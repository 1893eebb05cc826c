"""The dumps of other tools. Each has a real JVM's threads, whose ThreadInfo is the oracle."""

import json
import re
from pathlib import Path

import dialects
import pytest
from findings import analysis, expected, found
from harness import fails, hotstack, jstack, require, run, succeeds, wait_until
from test_saved import DISGUISES, TROUBLES, save

JARS = "metrics-jvm metrics-core tomcat10-embed-core intellij-util log4j-api log4j-core"


def describe(java, jdk, scratch, *troubles, options=()):
    jvm = java(jdk, *options, "Troubles", *troubles)
    jvm.tell()
    wait_until(lambda: "written" in jvm.output() or "Exception" in jvm.output())
    assert "written" in jvm.output(), jvm.output()
    return json.loads((scratch / "actuator.json").read_text())["threads"]


def dump_of(file):
    """It must have been read without a complaint."""
    result = hotstack(file, "--format=json")
    assert "understood" not in result.stderr
    return json.loads(succeeds(result))


def places(file):
    """Of the threads that stand still."""
    return {
        it["name"]: (
            it["state"],
            [(call["class"], call["method"], call["line"]) for call in it["frames"]],
            (it.get("waits_for") or {}).get("owner"),
        )
        for it in dump_of(file)["threads"]
        if re.match("left|right|bystander|root|holder|waiter|stalled|idle", it["name"])
    }


def assert_reads_like(file, oracle):
    assert places(file) == places(oracle), file.name
    assert found(file) == expected(*TROUBLES), file.name
    for form in ("json", "text"):
        converted = succeeds(hotstack(file, "--format", form))
        assert found("-", input=converted)[0] == expected("deadlock")[0], (file.name, form)


@pytest.mark.releases(11, 99)
def test_the_real_libraries(jdk, java, public, scratch):
    jars = [Path(f"/usr/share/java/{name}.jar") for name in JARS.split()]
    require(all(it.exists() for it in jars), "needs Debian's Java libraries: run `make deps`")
    options = ["-Dlibraries=true", "-cp", ":".join(map(str, [public, *jars]))]
    describe(java, jdk, scratch, *TROUBLES, options=options)
    for name in ("dropwizard", "tomcat", "intellij", "log4j"):
        file = scratch / f"{name}.txt"
        assert_reads_like(file, scratch / "actuator.json")
        [jvm] = analysis(file)["jvms"]
        assert jvm["dumps"] == 1 and not jvm["keeps_alive"], name
        assert analysis(save(scratch, file.read_text() * 2))["jvms"][0]["dumps"] == 2, name
    unquoted = re.sub(r'(?m)^"(.*)"', r"\1", (scratch / "dropwizard.txt").read_text())
    assert_reads_like(save(scratch, unquoted), scratch / "actuator.json")
    coroutines = (
        '---------- Coroutine dump ----------\n\n- "job":Job{Active}@24d46ca6, state: SUSPENDED\n'
        "\t\tat demo.AppKt$main$1.invokeSuspend(App.kt:7)\n"
    )
    file = save(scratch, (scratch / "intellij.txt").read_text() + coroutines)
    assert "AppKt" not in json.dumps(dump_of(file))
    cpu = [it["cpu_ms"] for it in dump_of(scratch / "tomcat.txt")["threads"]]
    assert 1 < max(cpu) < 60_000


def test_the_tools_that_debian_lacks(jdk, java, scratch):
    threads = describe(java, jdk, scratch, *TROUBLES)
    for write in dialects.WITH_ALL_OWNERS:
        file = scratch / write.__name__
        file.write_text(write(threads))
        assert_reads_like(file, scratch / "actuator.json")
    old = save(scratch, dialects.javacore(threads, is_old=True))
    assert_reads_like(old, scratch / "actuator.json")


def test_each_dialect_within_a_log(any_jdk, java, scratch):
    threads = describe(java, any_jdk, scratch, *TROUBLES)
    for write in [*dialects.WITH_ALL_OWNERS, dialects.hadoop]:
        clean = places(save(scratch, write(threads)))
        for name in ("journald", "kubectl", "docker json", "utf-16", "crlf", "trailing spaces"):
            disguised = DISGUISES[name](write(threads))
            assert places(save(scratch, disguised)) == clean, (write.__name__, name)


def test_json_that_is_not_understood_is_counted(any_jdk, java, scratch):
    threads = describe(java, any_jdk, scratch, "deadlock")
    for change in (
        {"stackTrace": "a.B.c(B.java:1)"},
        {"stackTrace": [{"at": 1}]},
        {"stackTrace": None},
    ):
        result = hotstack(
            "-", input=json.dumps({"threads": [{**threads[0], **change}, *threads[1:]]})
        )
        assert result.returncode == 3 and "1 line of threads, stacks or locks" in result.stderr


def test_several_replies_in_one_file(any_jdk, java, scratch):
    healthy = {"threads": describe(java, any_jdk, scratch)}
    stuck = {"threads": describe(java, any_jdk, scratch, "deadlock")}
    for text in (
        json.dumps(healthy) + json.dumps(stuck),
        json.dumps([healthy, stuck]),
        json.dumps([healthy, stuck], indent=2),
        json.dumps({"a": healthy, "b": stuck}),
        json.dumps(healthy) + "\n" + json.dumps({"request": {}, "value": stuck["threads"]}),
        dialects.flink(healthy["threads"]) + dialects.flink(stuck["threads"]),
    ):
        report = analysis("-", input=text)
        assert sum(it["dumps"] for it in report["jvms"]) == 2
        assert found("-", input=text)[0] == expected("deadlock")[0]


def test_hadoop(jdk, java, scratch):
    threads = describe(java, jdk, scratch, "ladder", "deadlock")
    text = dialects.hadoop(threads)
    logged = (
        f"2026-01-05 10:00:00,123 INFO http.HttpServer2: {text}2026-01-05 10:00:01,000 INFO on\n"
    )
    assert dump_of(save(scratch, logged))["threads"] == dump_of(save(scratch, text))["threads"]
    # It names the owners of monitors only, and half of this deadlock is a ReentrantLock.
    report = analysis(save(scratch, text))
    assert expected("ladder")[0] in found(save(scratch, text))
    assert not report["jvms"][0]["can_see_deadlocks"]
    result = hotstack("-", input=text[: text.rindex("Thread ")])
    assert result.returncode == 3 and "cut short" in result.stderr
    threads[0]["stackTrace"] = threads[0]["stackTrace"][:1] * 30
    assert dump_of(save(scratch, dialects.hadoop(threads)))["threads"][0]["end"] == "depth_limit"


def test_hot_threads(any_jdk, java, scratch):
    threads = describe(java, any_jdk, scratch, "cpu", "contention")
    text = dialects.hot_threads(threads, "node-1", {"burner": "96.0% [cpu=90.0%, other=6.0%]"})
    text += dialects.hot_threads(threads, "node-2", {"root": "80.0% [cpu=0.5%, other=79.5%]"})
    text += dialects.hot_threads(threads, "node-3", {"burner": "55.5%"})
    report = analysis(save(scratch, text))
    assert [it["origin"].split()[0] for it in report["jvms"]] == ["node-1", "node-2", "node-3"]
    assert [it["verdict"] for it in report["jvms"]] == ["findings", "inconclusive", "findings"]
    first, second = report["findings"]
    assert (first["kind"], first["frame"]["method"]) == ("cpu", "burn")
    assert "90%" in first["summary"] and "55%" in second["summary"]
    for damaged in (text.replace(")\n", ") |\n"), "\n".join(reversed(text.split("\n")))):
        assert hotstack("-", input=damaged).returncode == 3
    fails(hotstack("-", input=dialects.hot_threads(threads, "idle", {})), "list no thread")


def test_the_events_of_a_javacore(any_jdk, java, scratch):
    threads = describe(java, any_jdk, scratch, "standstill")
    dump = dump_of(save(scratch, dialects.javacore(threads)))
    assert (dump["pid"], dump["time"]) == (4242, "2026-03-04 10:11:12")
    assert (dump["instant"], dump["vm"]["version"]) == ("2026-03-04T09:11:12.000Z", "17.0.9+9")
    fault = "1XHEXCPCODE    Signal_Number: 0000000B\n1XHEXCPCODE    InaccessibleAddress: 00000010"
    text = dialects.javacore(threads, '"gpf" (00002000)', "main", gp_info=fault)
    [finding] = analysis(save(scratch, text))["findings"]
    assert (finding["kind"], finding["threads"]) == ("crash", ["main"])
    assert "SIGSEGV" in finding["summary"] and "0x0000000000000010" in str(finding["evidence"])
    event = '"systhrow" (00040000) Detail "java/lang/OutOfMemoryError" "{}"'
    text = dialects.javacore(threads, event.format("Java heap space"), "main")
    assert analysis(save(scratch, text))["findings"][0]["kind"] == "full_heap"
    text = dialects.javacore(threads, event.format("native memory exhausted"), "main")
    assert "native memory exhausted" in str(analysis(save(scratch, text))["jvms"][0]["unseen"])
    fails(hotstack("-", input="1LKDEADLOCK    Deadlock detected !!!\n"), "tells of a deadlock")
    result = hotstack("-", input=text[: text.rindex("3XMTHREADINFO ")])
    assert result.returncode == 3 and "cut short" in result.stderr


@pytest.mark.parametrize(
    "tool",
    [
        pytest.param(["jstack", "-m"], marks=pytest.mark.releases(8, 8)),
        pytest.param(["jhsdb", "jstack", "--mixed", "--pid"], marks=pytest.mark.releases(17, 17)),
    ],
)
def test_the_mixed_text_of_the_serviceability_agent(jdk, java, scratch, tool):
    text = succeeds(
        run(jdk.tool(tool[0]), *tool[1:], java(jdk, "Troubles", "deadlock", "ladder").pid)
    )
    file = save(scratch, text)
    assert found(file)[0] == expected("deadlock")[0]
    assert not [it for _, it in found(file) if "bystander-0" in it and "rung-0" in it]
    threads = dump_of(file)["threads"]
    assert [it["nid"] for it in threads] == list(map(int, re.findall(r"(?m)^-+ (\d+) -+$", text)))
    names = [call["method"] for it in threads for call in it["frames"]]
    assert names == [
        java_method or function
        for java_method, function in re.findall(
            r"(?m)^\S*\t+(?:\* \S+\.(\S+?)\(.*|([^<?\t*].*?)(?: \+ 0x\w+)?)$", text
        )
    ]
    unwound = [it for it in threads if any(call["class"] for call in it["frames"])]
    assert len(unwound) > 9 or "could not unwind" in str(analysis(file)["jvms"][0]["unseen"])


def crash(start, public, scratch, jdk, *arguments, limit="true"):
    command = [jdk.tool("java"), "-XX:ErrorFile=hs_err.log", "-cp", public, *arguments]
    jvm = start(
        "sh", "-c", f'ulimit -c 0; {limit}; exec "$@" </dev/null', "sh", *command, wait=False
    )
    jvm.child.wait(120)
    return jvm, scratch / "hs_err.log"


def test_the_log_of_a_crash(jdk, start, public, scratch):
    jvm, log = crash(start, public, scratch, jdk, "-Xbatch", "Fault")
    [finding] = analysis(log)["findings"]
    assert (finding["kind"], finding["threads"], finding["proven"]) == ("crash", ["main"], True)
    assert finding["frame"]["method"] == "store" and "SIGSEGV" in finding["summary"]
    dump = dump_of(log)
    assert (dump["pid"], int(dump["crash"]["address"], 16)) == (jvm.pid, 1 << 20)
    listed = re.findall(r'(?m)^(?:  |=>)0x\w+ JavaThread "(.*)".*id=(\d+)', log.read_text())
    assert {(it["name"], str(it["nid"])) for it in dump["threads"]} == set(listed)
    assert [it["method"] for it in dump["threads"][0]["frames"] if it["class"]][-1] == "main"
    assert analysis(log)["jvms"][0]["idle_count"] == 0
    assert analysis("-", input=json.dumps(dump))["findings"] == [finding]
    assert analysis("-", input=succeeds(hotstack(log)))["jvms"][0]["verdict"] == "inconclusive"
    noisy = re.sub(r"(?m)^(?=j  |=>|  0x\w+ JavaThread)", "10:00:00 INFO tick\n", log.read_text())
    for text in (noisy, noisy[noisy.index("#  SIGSEGV") :], noisy[noisy.index("Current thread") :]):
        other = json.loads(succeeds(hotstack("-", "--format=json", input=text)))
        assert (other["threads"], other["crash"]) == (dump["threads"], dump["crash"])
    # A container's log has only the head.
    for text in (
        jvm.output(),
        DISGUISES["cri"](jvm.output()),
        DISGUISES["docker"](log.read_text()),
    ):
        [finding] = analysis(save(scratch, text))["findings"]
        assert "SIGSEGV in Fault.store" in finding["summary"]


@pytest.mark.parametrize(
    "options, limit, reason",
    [
        (["-Xmx32m", "-XX:+CrashOnOutOfMemoryError"], "true", "Java heap space"),
        (["-Xms16m", "-Xmx2g", "-XX:+UseSerialGC"], "ulimit -d 400000", "Native memory allocation"),
    ],
    ids=["heap", "native"],
)
def test_the_log_of_a_jvm_without_memory(jdk, start, public, scratch, options, limit, reason):
    jvm, log = crash(start, public, scratch, jdk, *options, "Glutton", limit=limit)
    for file in (log, jvm.log):
        [finding] = analysis(file)["findings"]
        assert (finding["kind"], finding["cause"]) == ("crash", "out_of_memory")
        assert "memory ran out" in finding["summary"] and reason in finding["summary"]
        assert "report_" not in json.dumps(finding["frames"])


def test_a_collector_that_crashes_has_no_java_frames(any_jdk, start, public, scratch):
    _, log = crash(
        start, public, scratch, any_jdk, "-XX:+CrashOnOutOfMemoryError", "-Xmx32m", "Glutton"
    )
    text = log.read_text()
    address = re.search(r"Current thread \((\w+)\)", text)[1]
    text = re.sub(r"(?m)^Current thread .*", "Current thread (0x12):  GCTaskThread [id=7]", text)
    text = re.sub(
        r"(?ms)^j  .*?^(?=Java frames)",
        f"JavaThread {address} (nid = 1) was being processed\n",
        text,
        count=1,
    )
    collector, *others = dump_of(save(scratch, text))["threads"]
    assert collector["name"] == "GCTaskThread" and not any(
        it["class"] for it in collector["frames"]
    )
    assert [(it["name"], it["frames"][0]["class"]) for it in others if it["frames"]] == [
        ("main", "Glutton")
    ]


def test_the_headers_and_frames_of_saps_jvm(any_jdk, java, scratch):
    text = jstack(any_jdk, java(any_jdk, "Troubles", *TROUBLES), "-l")
    theirs = re.sub(
        r'(?m)^(".*") #.*? (daemon )?prio', r'\1 \2cpu=1.00 [reset 1.00] ms user="ann" prio', text
    )
    theirs = re.sub(r"(?m)^(\tat [^(]*)", r"\1(J)Ljava/lang/Object;", theirs)
    assert places(save(scratch, theirs)) == places(save(scratch, text))


def test_a_series_without_times_has_no_durations(any_jdk, java, scratch):
    threads = describe(java, any_jdk, scratch, "contention")
    [finding] = analysis(save(scratch, dialects.jenkins(threads) * 3))["findings"][:1]
    assert " ms" not in json.dumps([finding["summary"], finding["evidence"]])


def test_what_is_not_read_is_named(any_jdk, java, scratch):
    jvm = java(any_jdk, "Idle")
    for command in (["GC.heap_dump", "heap"], ["JFR.start"], ["JFR.dump", "filename=recording"]):
        succeeds(hotstack("jcmd", jvm.pid, *command))
    (scratch / "histogram").write_text(succeeds(hotstack("jcmd", jvm.pid, "GC.class_histogram")))
    succeeds(hotstack(jvm.pid, "-o", scratch / "page.html"))
    (scratch / "jrockit").write_text(
        '===== FULL THREAD DUMP ===============\n"Main Thread" id=1 idx=0x4 tid=11648 prio=5\n'
        "    at java/lang/Object.wait(Object.java:474)\n===== END OF THREAD DUMP =====\n"
    )
    (scratch / "kotlin").write_text(
        'Coroutines dump 2026/03/04 10:11:12\n\nCoroutine "a#1":Job{Active}@5a, state: SUSPENDED\n'
    )
    names = {"heap": "heap dump", "recording": "flight recording", "histogram": "class histogram"}
    names |= {"page.html": "report of hotstack", "jrockit": "JRockit", "kotlin": "coroutines"}
    for file, name in names.items():
        fails(hotstack("analyze", scratch / file), name)
