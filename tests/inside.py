"""info, inspect and histo, compared with jcmd, jstat and what the programs say of themselves."""

import json
import re
import signal

from harness import hotstack, is_stripped, run, succeeds
from pytest import approx

MIB = 1 << 20
QUICK_START = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
# How a Leak keeps its sessions: the kind of root, the root, and the steps from there.
KEEPERS = {
    "static": ("static", "Leak.SESSIONS", ["java.util.TreeMap"]),
    "field": (
        "static",
        "Leak.SHOP",
        ["Leak$Shop.open", "java.util.concurrent.ConcurrentHashMap"],
    ),
    "chain": ("static", "Leak.CHAIN", ["java.util.LinkedList"]),
    "soft": ("static", "Leak.soft", ["java.lang.ref.SoftReference", "java.util.ArrayList"]),
    "local": ("thread", "main", ["a local in Leak.main", "java.util.ArrayList"]),
    "jni": ("jni", "JNI global references", ["java.util.ArrayList"]),
    "virtual": (
        "virtual",
        "virtual threads",
        ["a local in Leak.holdVirtually", "java.util.ArrayList"],
    ),
    "thread-local": (
        "thread",
        "worker-*",
        [
            "java.lang.Thread.threadLocals",
            "java.lang.ThreadLocal$ThreadLocalMap",
            "java.util.ArrayList",
        ],
    ),
}


def report(command, *arguments):
    return json.loads(succeeds(hotstack(command, "--format=json", *arguments)))


def jcmd(jdk, jvm, *commands):
    script = jvm.directory / "commands"
    script.write_text("\n".join(commands) + "\n")
    return succeeds(run(jdk.tool("jcmd"), *QUICK_START, jvm.pid, "-f", script))


def their_flags(text):
    """A flag's line ends with its kind in braces; a list of strings goes on after a "+="."""
    found = re.findall(r"(?m)^ *(\w+) (\w+) +:?= (.*?) *\{.*\}$", text)
    convert = {"bool": "true".__eq__, "ccstr": str, "ccstrlist": str, "double": float}
    return {name: convert.get(kind, int)(value) for kind, name, value in found}


def their_properties(text):
    def unescape(escaped):
        def one(match):
            code = match[1]
            return (
                chr(int(code[1:], 16)) if len(code) > 1 else {"n": "\n", "t": "\t"}.get(code, code)
            )

        halves = re.sub(r"\\(u....|.)", one, escaped)
        return halves.encode("utf-16", "surrogatepass").decode("utf-16")

    return {key: unescape(value) for key, value in re.findall(r"(?m)^([a-z][\w.]+)=(.*)$", text)}


def their_heap_use(text):
    units = {"B": 1, "K": 1024, "M": MIB}
    sizes = re.findall(r"used (\d+)([KM])\b|(\d+)([BKM]) used", text)
    return sum(int(first or second) * units[unit or other] for first, unit, second, other in sizes)


def assert_vitals(jdk, jvm):
    """For a JVM that is idle."""
    text = jcmd(jdk, jvm, "VM.system_properties", "VM.uptime")
    tells_usage = jdk.release > 8 or "GC.heap_info" in jcmd(jdk, jvm, "help")  # early builds do not
    commands = ["Compiler.codecache", "GC.heap_info"][jdk.release == 8 :]
    usage = jcmd(jdk, jvm, *commands) if tells_usage else ""
    flags = their_flags(jcmd(jdk, jvm, "VM.flags -all"))  # last: C2 may change one as it compiles
    ours = report("info", "--values", jvm.pid)
    assert (
        ours["pause_ms"] is None and ours["vm"]["version"] == ours["properties"]["java.vm.version"]
    )
    assert 0 < ours["uptime_seconds"] - float(re.search(r"(?m)^([\d.]+) s$", text)[1]) < 60
    assert len(flags) > 400
    # jcmd leaves out the flags that are locked, and shows a double to six places.
    assert {name: ours["flags"].get(name) for name in flags} == approx(flags, abs=1e-6)
    zone = {"user.timezone": ""}  # it is set when jcmd's list gets its date
    assert ours["properties"] | zone == their_properties(text) | zone
    assert ours["heap"]["max"] == flags["MaxHeapSize"]
    heap, _, metaspace = (
        usage.split("full_count")[-1].split("compilation: ")[-1].partition("Metaspace")
    )
    # The JVM counts whole regions where we count up to their tops.
    slack = 2 * max(MIB, flags.get("G1HeapRegionSize") or flags["MaxHeapSize"] // 2048)
    assert not tells_usage or ours["heap"]["used"] == approx(their_heap_use(heap), abs=slack)
    assert ours["heap"]["used"] <= ours["heap"]["committed"] <= ours["heap"]["max"]
    if metaspace and not is_stripped(jdk):  # the counters lag behind
        used, committed = re.search(r"used (\d+)K.* committed (\d+)K", metaspace).groups()
        assert ours["metaspace"]["used"] == approx(int(used) * 1024, rel=0.02)
        assert ours["metaspace"]["committed"] == approx(int(committed) * 1024, rel=0.15)
    if code := re.findall(r"CodeHeap .* used=(\d+)Kb", usage) or re.findall(
        r" used=(\d+)Kb", usage
    ):
        assert ours["code_cache"]["used"] == approx(1024 * sum(map(int, code)), rel=0.15)
    assert ours["threads"]["used"] == approx(len(jvm.thread_states()), abs=1)
    assert ours["descriptors"]["used"] == approx(len(list(jvm.proc("fd").iterdir())), abs=1)
    return ours


def assert_collections(jdk, jvm, ours):
    """jstat counts the pauses of a concurrent collector, and not its cycles."""
    lines = succeeds(run(jdk.tool("jstat"), *QUICK_START, "-gccause", jvm.pid)).splitlines()
    theirs, gc = dict(zip(lines[0].split(), lines[1].split())), ours["gc"]
    assert gc["last_cause"] in lines[1]
    if gc["collector"] != "Shenandoah":
        assert gc["time_ms"] == approx(1000 * float(theirs["GCT"]), abs=2)
    assert gc["collections"] >= 1 and 0 < gc["recent_percent"] < 90
    if not gc["concurrent"]:
        assert gc["full_collections"] == int(theirs["FGC"])
        pauses = gc["collections"] - int(theirs["YGC"]) - int(theirs["FGC"])
        assert 0 <= pauses <= int(theirs.get("CGC", "-").replace("-", "0"))


def value_at(source, path, *options):
    [found] = report("inspect", *options, source, path)["values"]
    return found["value"]


def members(value):
    return {it["name"]: it["value"] for it in value["fields"]}


def as_java_prints(value):
    if "entries" in value:
        return (
            "{" + ", ".join(f"{it['key']['value']}={it['value']}" for it in value["entries"]) + "}"
        )
    return "[" + ", ".join(it["value"] for it in value["elements"]) + "]"


def assert_shelf(jvm, source):
    def words(text):
        return [text[0], *sorted(text[1:-1].split(", "))]

    printed = dict(re.findall(r"(?m)^holds (\S+) (.*)", jvm.output()))
    entries = value_at(source, "Shelf.COLLECTIONS")["entries"]
    ours = {it["key"]["value"]: as_java_prints(it["value"]) for it in entries}
    assert ours.keys() == printed.keys()
    for name, text in printed.items():
        # Set.of and Map.of go round their tables from a place that is drawn at each start.
        is_shuffled = re.fullmatch(r"java.util.(Set|Map)\d", name)
        assert words(ours[name]) == words(text) if is_shuffled else ours[name] == text, name
    assert value_at(source, 'Shelf.BY_NAME["a.b]c"].next.next.cents') == -9
    owners = report("inspect", source, "Shelf$Plugin.owner")["values"]
    assert sorted(it["value"] for it in owners) == ["left", "right"]
    gate = value_at(source, "Shelf.GATE")
    assert members(gate) == {"name": "gate", "cents": 7, "next": None}
    assert value_at(source, gate["address"]) == gate


def their_histogram(jdk, jvm):
    rows = re.findall(r"(?m)^ *\d+: +(\d+) +(\d+) +(\S+)", jcmd(jdk, jvm, "GC.class_histogram"))
    return {name: (int(instances), int(size)) for instances, size, name in rows}


def assert_keeper(histogram, root, count=None):
    keeper = histogram["keepers"][0]
    assert (keeper["kind"], keeper["root"], keeper["path"]) == KEEPERS[root]
    assert (
        keeper["kept"]["name"] == "Leak$Session"
        and keeper["bytes"] > histogram["reached_bytes"] / 2
    )
    assert count is None or keeper["kept"]["instances"] == count


def assert_histogram(jdk, jvm, root, count):
    """jcmd collects first, and we then count what it has left."""
    theirs = their_histogram(jdk, jvm)
    jvm.suspend()
    histogram = report("histo", jvm.pid)
    jvm.signal(signal.SIGCONT)
    ours = {it["name"]: (it["instances"], it["bytes"]) for it in histogram["classes"]}
    assert histogram["exact"] and ours["Leak$Session"][0] == count
    for name in {name for name in (*ours, *theirs) if "Leak$" in name and "Lambda" not in name}:
        assert ours.get(name) == theirs.get(name), name
    assert ours["[B"][0] == approx(theirs["[B"][0], rel=0.05)
    assert_keeper(histogram, root, count)
    return histogram
