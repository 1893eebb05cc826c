"""histo, beside jcmd GC.class_histogram, on a program that knows what keeps its objects."""

import json

import pytest
from draws import UNLOCK
from harness import hotstack, succeeds, wait_until
from inside import assert_histogram, assert_keeper, report, value_at

COUNT = 100000
# What keeps the objects, the JVM's options, and the first and last release on which they are tried.
SETTINGS = [
    ("thread-local", "-XX:+UseG1GC", 8, 99),
    ("static", "-XX:+UseConcMarkSweepGC", 8, 11),
    ("jni", "-XX:+UseParallelGC -XX:-UseCompressedOops", 8, 17),
    ("soft", "-XX:+UseSerialGC -XX:ObjectAlignmentInBytes=32", 11, 11),
    ("chain", "-XX:+UseG1GC -XX:+UseCompactObjectHeaders", 25, 99),
    ("virtual", "-XX:+UseParallelGC", 25, 25),
    ("virtual", "-XX:+UseZGC", 21, 21),
    ("local", "-XX:+UseZGC", 25, 25),
    ("field", "-XX:+UseShenandoahGC", 17, 21),
]


@pytest.mark.parametrize(
    "keeper, options",
    [pytest.param(*row[:2], marks=pytest.mark.releases(*row[2:])) for row in SETTINGS],
)
def test_beside_jcmd(jdk, java, keeper, options):
    jvm = java(jdk, *UNLOCK, *options.split(), "Leak", keeper, COUNT)
    histogram = assert_histogram(jdk, jvm, keeper, COUNT)
    assert histogram["counts_garbage"] == ("ZGC" not in options and "Shenandoah" not in options)


@pytest.mark.releases(8, 17)
def test_what_keeps_leaked_class_loaders(jdk, java):
    [keeper, *_] = report("histo", java(jdk, "Leak", "loaders", 30).pid)["keepers"]
    assert keeper["root"] == "Leak.PLUGINS" and keeper["kept"]["instances"] == 30000
    assert keeper["path"] == [
        "java.util.ArrayList",
        "Leak$Plugin.getClass()",
        "java.lang.Class.classLoader",
        "30 java.net.URLClassLoader",
        "Leak$Plugin.CACHE",
        "java.util.ArrayList",
    ]


def test_a_running_jvm(any_jdk, java):
    jvm = java(any_jdk, "Leak", "static", COUNT, "churn")
    text = succeeds(hotstack("histo", jvm.pid))
    assert "The counts are approximate. Garbage that has not been collected is counted" in text
    assert "\n  Leak.SESSIONS -> TreeMap -> " in text and " Leak$Session, " in text
    alone = report("histo", "--no-keepers", jvm.pid)
    assert alone["pause_ms"] is None and "keepers" not in alone and not alone["exact"]
    jvm.assert_unharmed()


@pytest.mark.parametrize(
    "collector",
    [
        pytest.param("Serial", marks=pytest.mark.releases(8, 8)),
        pytest.param("G1", marks=pytest.mark.releases(17, 17)),
        pytest.param("Parallel", marks=pytest.mark.releases(21, 21)),
        pytest.param("Z", marks=pytest.mark.releases(25, 25)),
    ],
)
def test_amid_full_collections(jdk, java, collector):
    jvm = java(jdk, "-Xmx40m", "-Xmn4m", f"-XX:+Use{collector}GC", "Leak", "static", 0, "churn")
    vitals = wait_until(lambda: (it := report("info", jvm.pid))["gc"]["recent_percent"] > 50 and it)
    assert vitals["heap"]["used"] > 0.8 * vitals["heap"]["max"]
    count = value_at(jvm.pid, "Leak.SESSIONS.size")
    histogram = report("histo", jvm.pid)
    assert_keeper(histogram, "static")
    counts = {it["name"]: it["instances"] for it in histogram["classes"]}
    assert counts["Leak$Session"] == pytest.approx(count, rel=0.2) and not histogram["exact"]


def test_a_thread_that_works_on_a_moving_map_is_not_its_keeper(any_jdk, java):
    jvm = java(any_jdk, "-XX:+UseParallelGC", "Leak", "static", 2 * COUNT, "replace")
    for _ in range(2):
        histogram = json.loads(hotstack("histo", "--format=json", jvm.pid).stdout)
        roots = {it["root"] for it in histogram["keepers"]} - {"Leak.huge"}
        assert roots == {"Leak.SESSIONS"} or not (roots or histogram["complete"])
