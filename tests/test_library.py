"""The public API, as a program uses it through the shared library."""

import re
from collections import Counter

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import ROOT, entries, fails, hotstack, jstack, run, succeeds
from library_users import build_on_library
from servers import start_debugd

KINDS = {
    "locked": "locked",
    "waiting to lock": "waiting_to_lock",
    "waiting on": "waiting_on",
    "parking to wait for ": "parking_for",
    "": "holds",
}


@pytest.fixture(scope="module")
def user(public):
    source = ROOT / "tests/native/library_user.c"
    return build_on_library(source, ROOT / "include", public / "library-user")


def locks_in(theirs):
    line = r"(?m)^\t- (?:([a-z ]+) )?<(0x\w+)> \(a (\S+?)(?: for (\S+))?\)"
    return Counter(
        (name, KINDS[words], address, kind, mirrored or "-")
        for name, (_, body) in entries(theirs).items()
        for words, address, kind, mirrored in re.findall(line, body)
    )


def assert_two_dumps_like(theirs, output, pid):
    _, first, second = output.split(f"dump of {pid}, with lock data\n")
    rows = [tuple(line.split("\t")) for line in first.splitlines()]
    assert first == second and Counter(row for row in rows if len(row) == 5) == locks_in(theirs)
    waits = {(row[0], row[1], row[5]) for row in rows if len(row) == 6}
    reported = re.findall(
        r'"(.*)":\n  waiting (?:to lock|for ownable) (\w+) .*\n  which is held by "(.*)"', theirs
    )
    assert {kind for _, kind, _ in reported} == {"monitor", "synchronizer"}
    assert waits >= set(reported)


@pytest.mark.parametrize("source", ["pid", "core", "remote"])
def test_an_open_jvm_gives_locks_waits_and_owners(any_jdk, java, start, user, source):
    jvm = java(any_jdk, *SMALL, "Troubles", "deadlock", via=WITH_CORES)
    theirs = jstack(any_jdk, jvm, "-l")
    if source == "pid":
        assert_two_dumps_like(theirs, succeeds(run(user, source, jvm.pid)), jvm.pid)
        return
    if source == "core":
        result, pid = run(user, source, kernel_core(jvm)), jvm.pid
    else:
        port = start_debugd(start, any_jdk, jvm.pid).port
        result, pid = run(user, source, f"127.0.0.1:{port}"), -1
    assert_two_dumps_like(theirs, result.stdout, pid)
    assert result.returncode == 1 and "cannot be asked" in result.stderr


def test_reports_and_locals(any_jdk, java, public):
    source = ROOT / "tests/native/report_user.c"
    program = build_on_library(source, ROOT / "include", public / "report-user")
    lines = succeeds(run(program, java(any_jdk, "-Dsecret=s", "Shelf").pid)).splitlines()
    assert set(lines) > {
        "heap 268435456",
        "flag MaxHeapSize 268435456 command line",
        "field name gate",
        "field cents 7",
        "field next -",
        "class Shelf$Item 4",
        "keeper Shelf.HUGE",
        "local java.lang.String[]",
    }
    masked, unmasked = (it for it in lines if it.startswith("property secret "))
    assert unmasked == "property secret s" != masked


def test_options_reach_a_core(scratch, user):
    (scratch / "core").write_text("")
    fails(run(user, "core", scratch / "core", scratch / "none"), "cannot open the sysroot")


def test_the_program_adds_its_flags_to_a_hint(any_jdk, java, user):
    jvm = java(any_jdk, "-XX:+DisableAttachMechanism", "Idle")
    error = run(user, "pid", jvm.pid).stderr
    assert error.endswith("\nRead it from outside.\nremedy 1 after: Read it from outside\n")
    fails(hotstack("jcmd", jvm.pid, "VM.uptime"), "\n  Read it from outside with -F.\n")


def test_no_hint_of_the_library_names_a_flag():
    """Its notes may: they are a part of the dump, like the rest of its text."""
    calls = [
        call
        for file in ROOT.glob("src/**/*.[ch]")
        for call in re.findall(
            r"(?s)\b(?:hs_fail\w*|hs_advise|hs_add_hint)\(.*?\);\n|\b(?:cure|usage\[\]) =.*?;\n",
            file.read_text(),
        )
    ]
    flag = r'[ "](-F|--(timeout|core|sysroot|virtual|exe|format))\b|`hotstack list'
    assert len(calls) > 100 and [call for call in calls if re.search(flag, call)] == []
