"""Runs on the emulated arm64 machine, and leaves cores in HOTSTACK_CORES for cross_reading.py. With
each goes what the JDK's own tools said of that JVM."""

import json
import os
from pathlib import Path

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import BUILD, jstack, run, succeeds
from test_virtual import their_stacks


def leave(name, core, oracle):
    folder = Path(os.environ["HOTSTACK_CORES"], name)
    folder.mkdir()
    succeeds(run("cp", "--sparse=always", core, folder / "core"))
    (folder / "oracle").write_text(oracle, errors="surrogateescape")


def signing(jdk):
    return ["-XX:UseBranchProtection=pac-ret"] if jdk.release >= 21 else []


def test_a_crash(jdk, java):
    options = [*SMALL, *signing(jdk), f"-Djava.library.path={BUILD}/tests", "-Xbatch"]
    jvm = java(jdk, *options, "Natives", via=WITH_CORES)
    theirs = jstack(jdk, jvm, "-l")
    leave(f"crash-{jdk.release}", kernel_core(jvm, crash="crash"), theirs)


@pytest.mark.releases(21, 99)
def test_virtual_threads(jdk, java):
    generational = ["-XX:+ZGenerational"] if jdk.release == 21 else []
    jvm = java(jdk, *SMALL, *signing(jdk), "-XX:+UseZGC", *generational, "Virtuals", via=WITH_CORES)
    theirs = json.dumps(list(their_stacks(jdk, jvm).items()))
    leave(f"virtual-{jdk.release}", kernel_core(jvm), theirs)
