"""--locals, on a program that knows its own values, and beside jdb."""

import json
import re

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from debugger import DEBUG_AGENT, Jdb
from draws import UNLOCK
from harness import hotstack, succeeds, wait_until
from known_values import EXPECTED, HOSTILE, assert_known_values, locals_of, values_command
from servers import get, start_serve

# How the methods run, the JVM's options, and the first and last release that has those.
SETTINGS = [
    ("cold", "-XX:+UseSerialGC", 8, 99),
    ("hot", "-XX:+UseG1GC -XX:-TieredCompilation", 8, 99),
    ("hot", "-XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:-UseCompressedOops", 11, 21),
    ("deoptimized", "-XX:+UseParallelGC", 8, 99),
    ("hot", "-XX:+UseZGC", 17, 25),
    ("cold", "-XX:+UseShenandoahGC -XX:+UseCompactObjectHeaders", 25, 99),
]


def dump_of(*arguments):
    return json.loads(succeeds(hotstack("--locals", "--format=json", *arguments)))


@pytest.mark.parametrize(
    "mode, options",
    [pytest.param(*row[:2], marks=pytest.mark.releases(*row[2:])) for row in SETTINGS],
)
def test_known_values(jdk, java, public, mode, options):
    jvm = java(jdk, *UNLOCK, *options.split(), *values_command(public, mode))
    dump = dump_of(jvm.pid)
    assert_known_values(dump, mode)
    point = locals_of(dump, "replaced", "replaced")["point"]["value"]
    if "-TieredCompilation" in options:
        assert point["scalar_replaced"] and "address" not in point
        assert locals_of(dump, "replaced", "replaced")["copy"]["scalar_replaced"]
        [thread] = [it for it in dump["threads"] if it["name"] == "references"]
        assert [it["method"] for it in thread["frames"] if it.get("inlined")][:1] == ["inlined"]


@pytest.mark.releases(21, 99)
@pytest.mark.parametrize("mode, collector", [("cold", "G1"), ("hot", "Z")])
def test_virtual_threads(jdk, java, public, mode, collector):
    jvm = java(jdk, f"-XX:+Use{collector}GC", *values_command(public, mode, "virtual"))
    assert_known_values(dump_of("--virtual", jvm.pid), mode)


def test_without_a_table_and_while_running(any_jdk, java):
    jvm = java(any_jdk, "-Xint", "Values", "spinning", "platform")
    dump = dump_of(jvm.pid)
    found = locals_of(dump, "primitives", "primitives").values()
    expected = EXPECTED["primitives", "primitives"].values()
    assert [it["value"] for it in found] == list(expected)
    assert [(it["name"], it["type"]) for it in found][5:7] == [
        ("slot5", "long"),
        ("slot7", "float"),
    ]
    # The two strings are still in their slots, but out of scope.
    assert list(locals_of(dump, "scopes", "scopes")) == ["slot0", "slot1", "slot2"]
    assert {name: it["value"] for name, it in locals_of(dump, "spinner", "spin").items()} == {
        "slot0": 5
    }


def test_a_running_compiled_frame_has_no_values(any_jdk, java, public):
    jvm = java(any_jdk, *values_command(public, "spinning"))

    def running_frame():
        [thread] = [it for it in dump_of(jvm.pid)["threads"] if it["name"] == "spinner"]
        top = thread["frames"][0]
        return top["kind"] == "compiled" and top.get("approximate") and top

    values = wait_until(running_frame)["locals"]
    assert values and all("unavailable" in it and "value" not in it for it in values)


@pytest.mark.releases(17, 17)
def test_beside_jdb_at_a_breakpoint(jdk, java, public, start):
    jvm = java(jdk, DEBUG_AGENT, *values_command(public, "cold"), wait=False)
    jdb = Jdb(start, jdk, jvm)
    source = (public / "Values.java").read_text().splitlines()
    line = next(number for number, text in enumerate(source, 1) if "float floatConstant" in text)
    jdb.ask(f"stop at Values:{line}", "Deferring", "main[1] ")
    jdb.ask("run", "Breakpoint hit", "primitives[1] ")
    answer = jdb.ask("locals", "Local variables:", "primitives[1] ")
    theirs = dict(re.findall(r"(?m)^(\w+) = (\S+)", answer))
    text = succeeds(hotstack("--locals", "--thread=primitives", jvm.pid))
    ours = dict(re.findall(r"- \w+ \w+ (\w+) = (\S+)", text.split("lambda$")[0]))
    assert len(theirs) == 13 and "floatConstant" not in theirs
    assert ours == {**theirs, "letter": "'₯'"}


def test_values_appear_only_when_they_are_asked_for(any_jdk, java, public, scratch, start):
    jvm = java(any_jdk, *SMALL, *values_command(public, "cold"), via=WITH_CORES)
    for arguments in (["-F"], ["-m", "--format=json"], ["analyze", "--format=html"], ["histo"]):
        assert "Evil" not in succeeds(hotstack(*arguments, jvm.pid))

    stored = scratch / "stored.json"
    succeeds(hotstack("--locals", "-o", stored, jvm.pid))
    for arguments in ([], ["--format=json"], ["--format=html"], ["analyze", "--format=json"]):
        result = hotstack(*arguments, stored)
        assert "Evil" not in succeeds(result) and "--values shows them" in result.stderr
    for option in ("--locals", "--values"):
        again = json.loads(succeeds(hotstack(option, "--format=json", stored)))
        assert again["threads"] == json.loads(stored.read_text())["threads"]

    closed, opened = start_serve(start, jvm.pid), start_serve(start, "--values", jvm.pid)
    refusal = get(closed, "/v1/jvms/-/dump?locals=1")
    assert refusal.status == 403 and "--values" in refusal.text
    assert "Evil" not in get(opened, "/v1/jvms/-/dump?force=1").text
    assert_known_values(dump_of(opened.address), "cold")
    assert_known_values(dump_of(kernel_core(jvm)), "cold")


def test_values_stay_text(any_jdk, java, public, scratch):
    jvm = java(any_jdk, *values_command(public, "cold"))
    text = succeeds(hotstack("--locals", jvm.pid))
    assert r'text = "a\"\n\tat Evil.frame(E.java:1)\u001b[2J</script>\u0000é😀"' in text
    assert '"... (cut; 1000 characters in all)\n' in text
    stacks = [
        succeeds(hotstack("--format=collapsed", "-", input=it))
        for it in (text, succeeds(hotstack("-F", jvm.pid)))
    ]
    assert stacks[0] == stacks[1]
    page = succeeds(hotstack("--locals", "--format=html", jvm.pid))
    assert "Evil" in page and "[2J</script>" not in page
    assert locals_of(dump_of(jvm.pid), "references", "references")["text"]["value"] == HOSTILE


def test_threads_with_other_values_are_not_folded(any_jdk, java):
    jvm = java(any_jdk, "-Xint", "Crowd", 6, 3, 0)

    def largest_group(option):
        dump = json.loads(succeeds(hotstack(option, "--group", "--format=json", jvm.pid)))
        return max(it["count"] for it in dump["threads"] if it["frames"])

    assert largest_group("-F") > 1 and largest_group("--locals") == 1


def test_a_string_that_is_being_made_is_no_loss(any_jdk, java):
    jvm = java(any_jdk, "-Xint", "Values", "spelling", "platform")

    def is_caught():
        [thread] = [it for it in dump_of(jvm.pid)["threads"] if it["name"] == "speller"]
        values = [it for frame in thread["frames"] for it in frame.get("locals", [])]
        return any(it["type"] == "java.lang.String" and it.get("kind") == "object" for it in values)

    wait_until(is_caught)
