"""top."""

import json
import re

import pytest
from harness import hotstack, succeeds
from terminal import on_terminal


def test_top_into_a_pipe(jdk, java):
    jvm = java(jdk, "Troubles", "cpu", "deadlock")
    text = succeeds(hotstack("top", jvm.pid))
    assert re.search(r"THREAD\n +[\d.]+% +\d+ +RUNNABLE +burner\n\tat Troubles.burn", text)
    assert "\033" not in text and "left" not in text
    threads = json.loads(succeeds(hotstack("top", "--format=json", jvm.pid)))["threads"]
    assert threads[0]["name"] == "burner" and threads[0]["cpu_percent"] > 0


def test_top_names_the_threads_of_the_vm(jdk, java):
    jvm = java(jdk, "-XX:+UseSerialGC", "Busy")
    assert "VM Thread" in succeeds(hotstack("top", "--thread=VM Thread", jvm.pid))


def test_top_refreshes_on_a_terminal(any_jdk, java):
    jvm = java(any_jdk, "Troubles", "cpu")
    screens = on_terminal("top", "--count=3", "--interval=0.2", jvm.pid).split("\033[H\033[J")
    assert len(screens) == 4 and all("burner" in screen for screen in screens[1:])
    assert max(len(line.expandtabs()) for line in screens[1].split("\r\n")) < 80


@pytest.mark.parametrize("command", ["-F", "--group", "analyze", "top"])
def test_escape_sequences_do_not_reach_a_terminal(any_jdk, java, command):
    jvm = java(any_jdk, "Troubles", "names")
    extra = ["--count=1", "--thread=script"] if command == "top" else []
    shown = on_terminal(*command.split(), *extra, jvm.pid)
    assert "\033[31m" not in shown and "[31m" in shown
