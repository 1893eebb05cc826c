"""`make soak`: forced dumps of a JVM that churns threads, classes, compiled code and its heap."""

import json
import os
import re
from collections import Counter

import pytest
from harness import BUILD, JDKS, hotstack, run, succeeds
from test_outside_safety import hail_of_signals
from test_parity import MOVING_COLLECTORS, assert_hoard_is_found
from test_pauses import RING, assert_one_instant, dump_of
from test_running_code import assert_plausible
from test_virtual import COLLECTORS, assert_many_are_read

DUMPS = int(os.environ.get("SOAK_DUMPS", 10_000)) // len(JDKS)


def test_soak(jdk, java):
    jvm = java(
        jdk, "-Xmx64m", "Natives", *"calls dispatch allocation exceptions classes threads".split()
    )
    tally = Counter()
    with hail_of_signals(jvm):
        for _ in range(DUMPS // 2):
            result = hotstack("-F", "--format=json", jvm.pid)
            assert result.returncode in (0, 3), result.stderr
            tally["whole dumps"] += result.returncode == 0
            for thread in json.loads(result.stdout)["threads"]:
                assert_plausible(thread)
                tally["stacks"] += thread["java"]
                tally["complete"] += thread["java"] and thread["complete"]
        # A leak shows only in one process that takes many.
        uncached = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"  # that cache counts as in use
        command = ["env", uncached, BUILD / "tests/repeat", jvm.pid, DUMPS - DUMPS // 2]
        report = succeeds(run(*command, timeout=None))
    figures = {name: int(value) for name, value in re.findall(r"(\w[\w ]*): (\d+)", report)}
    assert figures.pop("leaked descriptors") == 0 and figures.pop("leaked bytes") < 16384, report
    tally.update(figures)
    jvm.assert_unharmed()
    share = 100 * tally["complete"] / tally["stacks"]
    print(f"\nJDK {jdk.version}: {tally['whole dumps']} of {DUMPS} dumps whole,", end=" ")
    print(f"{share:.4f}% of {tally['stacks']} stacks complete")
    assert share > 99.5


@pytest.mark.parametrize("collector", MOVING_COLLECTORS)
def test_synchronizers(jdk, java, collector):
    """Old objects move between the two searches of the heap only once in hundreds of dumps."""
    assert_hoard_is_found(java(jdk, collector, "-Xmx96m", "-Xmn4m", "Hoard"), DUMPS // 10)


@pytest.mark.parametrize("options", ["Relay 1", "Relay 30", "-Xmn8m Relay 3 litter"])
def test_one_instant(jdk, java, options):
    jvm = java(jdk, *options.replace("Relay", f"Relay {RING}").split())
    for option in ("-F", "-m") * (DUMPS // 40):
        assert_one_instant(dump_of(option, jvm.pid))


@pytest.mark.releases(21, 99)
@pytest.mark.parametrize("collector", COLLECTORS)
def test_many_virtual_threads(jdk, java, collector):
    assert_many_are_read(jdk, java, collector, DUMPS // 200 + 1)
