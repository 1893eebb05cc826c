"""When a dump was taken and where; and that "No findings" is said only of a JVM read whole."""

import json
import re
import socket
from datetime import datetime, timezone

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from findings import analysis
from harness import ROOT, entries, hotstack, jstack, run, succeeds, wait_until

ZONES = {"Asia/Tokyo": 9, ":/usr/share/zoneinfo/Asia/Kolkata": 5.5, "XYZ+3": -3, "No/Such": 0}


def taken(*arguments, **options):
    return json.loads(succeeds(hotstack("--format=json", *arguments, **options)))


def hours_ahead(dump):
    local = datetime.fromisoformat(dump["time"]).replace(tzinfo=timezone.utc)
    return round((local - datetime.fromisoformat(dump["instant"])).total_seconds() / 3600, 1)


def assert_inconclusive(phrase, *sources):
    report = hotstack("analyze", *sources).stdout
    assert "Inconclusive" in report and phrase in report and "No findings" not in report
    [jvm] = json.loads(hotstack("analyze", "--format=json", *sources).stdout)["jvms"]
    assert jvm["verdict"] == "inconclusive" and phrase in " ".join(jvm["unseen"])
    assert "No findings" not in hotstack("analyze", "--format=html", *sources).stdout
    return jvm


@pytest.mark.parametrize("zone", ZONES)
def test_every_way_has_the_clock_of_the_jvm(any_jdk, java, zone):
    jvm = java(any_jdk, *SMALL, "Idle", env={"TZ": zone}, via=WITH_CORES)
    dumps = [taken(way, jvm.pid) for way in ("-F", "--no-fallback")]
    assert {it["origin"] for it in dumps} == {f"{socket.gethostname()}: pid {jvm.pid}"}
    core = kernel_core(jvm)
    dumps.append(taken(core))
    assert dumps[-1]["origin"] == f"{core}: pid {jvm.pid}"
    assert [hours_ahead(it) for it in dumps] == [ZONES[zone]] * 3
    age = datetime.now(timezone.utc) - datetime.fromisoformat(dumps[0]["instant"])
    assert 0 <= age.total_seconds() < 600


def test_a_zone_does_not_lead_to_a_file_of_ours(any_jdk, java):
    jvm = java(any_jdk, "Idle", env={"TZ": "::/usr/share/zoneinfo/Asia/Tokyo"})
    assert hours_ahead(taken("-F", jvm.pid)) == 0


def test_the_zone_of_a_container(any_jdk, java, root):
    script = 'mount -t tmpfs tmpfs /usr/share/zoneinfo/Asia; cp "$0" /usr/share/zoneinfo/Asia/Tokyo'
    via = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        script + '; exec "$@"',
        "/usr/share/zoneinfo/Etc/GMT+7",
    ]
    for zone, hours in (("Asia/Tokyo", -7), ("Asia/Seoul", 0)):
        jvm = java(any_jdk, "Idle", env={"TZ": zone}, via=via)
        assert [hours_ahead(taken(way, jvm.pid)) for way in ("-F", "--no-fallback")] == [hours] * 2


@pytest.mark.parametrize("format", ["text", "json"])
def test_a_series_is_in_order_whatever_took_it(jdk, java, scratch, format):
    jvm = java(jdk, "Cycles", "late", env={"TZ": "Asia/Tokyo"})
    healthy, deadlocked = scratch / "healthy", scratch / "deadlocked"
    healthy.write_text(jstack(jdk, jvm))
    jvm.tell()
    wait_until(lambda: jvm.output().count("ready") == 2)
    succeeds(hotstack("-F", f"--format={format}", "-o", deadlocked, jvm.pid))
    for files in ((healthy, deadlocked), (deadlocked, healthy)):
        result = analysis(*files)
        assert result["findings"][0]["kind"] == "deadlock"
        assert [(it["dumps"], it["origin"].split(":")[0]) for it in result["jvms"]] == [
            (2, str(deadlocked))
        ]
    assert f"from {deadlocked}" in succeeds(hotstack("analyze", healthy, deadlocked))


@pytest.mark.releases(8, 8)  # later releases give the threads' ages
def test_a_deadlock_is_not_hidden_by_a_dump_of_the_same_second(jdk, java, scratch):
    jvm = java(jdk, "Cycles", "late")
    before = jstack(jdk, jvm)
    jvm.tell()
    wait_until(lambda: jvm.output().count("ready") == 2)
    after = jstack(jdk, jvm)
    healthy, deadlocked = scratch / "healthy", scratch / "deadlocked"
    healthy.write_text(before.replace(before.splitlines()[0], after.splitlines()[0]))
    deadlocked.write_text(after)
    for files in ((healthy, deadlocked), (deadlocked, healthy)):
        assert [it["kind"] for it in analysis(*files)["findings"]].count("deadlock") == 3


@pytest.mark.releases(11, 99)
def test_ages_outrank_a_clock_that_was_put_back(jdk, java, scratch):
    jvm = java(jdk, "Cycles", "late")
    healthy = re.sub(r"^\d{4}", "2999", jstack(jdk, jvm))
    jvm.tell()
    wait_until(lambda: jvm.output().count("ready") == 2)
    (scratch / "log").write_text(jstack(jdk, jvm) + healthy)
    assert analysis(scratch / "log")["findings"][0]["kind"] == "deadlock"


@pytest.mark.parametrize(
    "options",
    ["--thread=main", "--state=RUNNABLE --format=json", "top --thread=Signal --format=json"],
)
def test_a_narrowed_dump_is_not_cleared(any_jdk, java, scratch, options):
    jvm, file = java(any_jdk, "Cycles"), scratch / "narrowed"
    succeeds(hotstack(*options.split(), "-o", file, jvm.pid))
    verdict = assert_inconclusive("narrowed the dump to", file)
    assert not verdict["complete"] and not verdict["can_see_deadlocks"]
    assert hotstack("analyze", file).returncode == 3


def test_top_keeps_only_the_busiest(any_jdk, java):
    dump = json.loads(succeeds(hotstack("top", "--format=json", java(any_jdk, "Cycles").pid)))
    assert not dump["complete"] and dump["gaps"][0].startswith("top narrowed the dump to 20 of")


def test_a_whole_dump_is_cleared(jdk, java, scratch):
    jvm = java(jdk, "Idle")
    assert taken("--thread=*", jvm.pid)["complete"]
    (scratch / "saved").write_text(jstack(jdk, jvm))
    for source in ([jvm.pid], ["--no-fallback", jvm.pid], [scratch / "saved"]):
        assert "\nNo findings.\n" in succeeds(hotstack("analyze", *source))
        assert [(it["verdict"], it["unseen"]) for it in analysis(*source)["jvms"]] == [
            ("clear", [])
        ]


@pytest.mark.releases(21, 99)
def test_virtual_threads_that_are_not_shown(jdk, java, scratch):
    jvm = java(jdk, "Swarm", 3, 1)
    outside = succeeds(hotstack("-F", "--format=json", jvm.pid))
    assert json.loads(outside)["virtual_threads"] == "left_out"
    assert taken("-F", java(jdk, "Idle").pid)["virtual_threads"] == "listed"
    for dump in (jstack(jdk, jvm), outside):
        (scratch / "saved").write_text(dump)
        [saved] = analysis(scratch / "saved")["jvms"]
        assert not saved["can_see_deadlocks"] and "virtual threads" in saved["unseen"][0]
    assert analysis(jvm.pid)["jvms"][0]["unseen"] == []


def test_an_excerpt_is_not_cleared(jdk, java, scratch):
    text = jstack(jdk, java(jdk, "Idle"))
    [main] = re.findall(r'(?ms)^"main".*?\n\n', text)
    for excerpt in (main, text.split("\n\n")[0] + "\n\n" + main, text[text.index('"Finalizer') :]):
        (scratch / "saved").write_text(excerpt)
        assert_inconclusive("cannot tell", scratch / "saved")


@pytest.mark.releases(21, 99)
@pytest.mark.parametrize("format", ["plain", "json"])
def test_a_whole_dump_to_file_has_no_cut_stack(jdk, java, scratch, format):
    pid, file = java(jdk, "Idle").pid, scratch / "saved"
    succeeds(run(jdk.tool("jcmd"), pid, "Thread.dump_to_file", f"-format={format}", file))
    dump = taken(file)
    assert all(it["complete"] for it in dump["threads"]) and dump["instant"] and dump["pid"] == pid


def test_a_cut_that_does_not_show_is_written_down(any_jdk, java, scratch):
    jvm = java(any_jdk, "Idle")
    dump = taken("-F", jvm.pid)
    for thread in dump["threads"]:
        thread["frames"] = thread["frames"][:1] * (thread["name"] == "main")
        thread["end"] = "depth_limit" if thread["frames"] else "root"
        for frame in thread["frames"]:
            frame["method"] = "run"
    (scratch / "json").write_text(json.dumps(dump))
    succeeds(hotstack("-o", scratch / "text", scratch / "json"))
    assert [it["name"] for it in taken(scratch / "text")["threads"] if not it["complete"]] == [
        "main"
    ]


@pytest.mark.parametrize("limit", [4, 9, 1024])
def test_cut_stacks_are_not_whole(jdk, java, scratch, limit):
    jvm = java(jdk, f"-XX:MaxJavaStackTraceDepth={limit}", "Zoo")
    (scratch / "saved").write_text(jstack(jdk, jvm))
    dumps = [taken("-F", jvm.pid), taken("--no-fallback", jvm.pid), taken(scratch / "saved")]
    outside, *others = (
        {it["name"] for it in dump["threads"] if it["end"] == "depth_limit"} for dump in dumps
    )
    assert "zoo deep" in outside
    for dump in dumps:
        assert all(it["complete"] == (it["end"] != "depth_limit") for it in dump["threads"])
    for cut in others:
        assert {it for it in outside if it.isascii()} <= cut
        assert limit < 1024 or cut == outside
    assert "MaxJavaStackTraceDepth" in " ".join(analysis(jvm.pid)["jvms"][0]["unseen"])


@pytest.mark.releases(11, 99)
def test_allocations_are_kept(jdk, java):
    jvm = java(jdk, "Idle")
    sizes = re.compile(r"allocated=(\d+)([BKM]) defined_classes=(\d+)")
    theirs = sizes.search(entries(jstack(jdk, jvm, "-e"))["main"][0])
    assert sizes.search(succeeds(hotstack("-e", "--thread=main", jvm.pid)))[0] == theirs[0]
    asked, read = (
        taken("-e", "--thread=main", *way, jvm.pid)["threads"][0] for way in ([], ["-F"])
    )
    unit = 1024 ** "BKM".index(theirs[2])
    assert (asked["allocated_bytes"], asked["defined_classes"]) == (
        int(theirs[1]) * unit,
        int(theirs[3]),
    )
    assert read["allocated_bytes"] // unit == int(theirs[1])
    assert "allocated_bytes" not in taken("--thread=main", jvm.pid)["threads"][0]


def test_a_thousand_pods(any_jdk, java, scratch):
    """Replicas without address randomization have the very same dump."""
    jvm = java(any_jdk, "Cycles", "late")
    healthy = jstack(any_jdk, jvm).splitlines()
    jvm.tell()
    wait_until(lambda: jvm.output().count("ready") == 2)
    deadlocked = jstack(any_jdk, jvm).splitlines()
    with (scratch / "log").open("w") as log:
        for minute, lines in enumerate((healthy, deadlocked)):
            for index, line in enumerate(lines):
                for pod in range(1000):
                    own = (
                        line
                        if pod % 100 == 99 or minute == 0
                        else "".join(healthy[index : index + 1])
                    )
                    log.write(f"[pod/shop-{pod}/app] 2026-01-05T19:0{minute}:00.25+09:00 {own}\n")
    result = analysis(scratch / "log")
    jvms = {it["origin"]: (it["dumps"], it["instant"]) for it in result["jvms"]}
    assert jvms == {
        f"shop-{pod}/app in {scratch}/log": (2, "2026-01-05T10:01:00.250Z") for pod in range(1000)
    }
    stuck = {
        result["jvms"][it["jvm"]]["origin"] for it in result["findings"] if it["kind"] == "deadlock"
    }
    assert stuck == {f"shop-{pod}/app in {scratch}/log" for pod in range(99, 1000, 100)}


def test_a_series_of_a_thousand_jvms(any_jdk, java, scratch):
    text = jstack(any_jdk, java(any_jdk, "Idle"))
    dumps = [text.replace("tid=0x0000", f"tid=0x{number:04x}") for number in range(1000)]
    (scratch / "log").write_text("".join(dumps * 3))
    assert [it["dumps"] for it in analysis(scratch / "log")["jvms"]] == [3] * 1000


def test_what_release_0_1_stored_still_opens(scratch):
    file = ROOT / "tests/released/0.1/outside.json"
    stored, read = json.loads(file.read_text()), taken(file)
    assert stored["deadlocks"] and {key: read[key] for key in stored} == stored
    stored["threads"] = [it for it in stored["threads"] if it["name"] == "main"]
    (scratch / "narrowed").write_text(json.dumps(stored))
    assert_inconclusive("only some of the JVM's threads", scratch / "narrowed")
