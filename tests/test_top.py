"""top."""

import json
import re
import signal
import unicodedata

import pytest
from harness import BUILD, hotstack, succeeds, wait_until
from terminal import CLEAR, Terminal, on_terminal
from test_outside_safety import WITHOUT_CALL

# Its first screen comes soon, and no test waits for its second.
SLOW_TOP = [BUILD / "hotstack", "top", "--interval=600"]


def test_top_into_a_pipe(jdk, java):
    jvm = java(jdk, "Troubles", "cpu", "deadlock")
    text = succeeds(hotstack("top", jvm.pid))
    assert re.search(r"THREAD\n *[\d.]+% +\d+ +RUNNABLE +burner\n\tat Troubles.burn", text)
    assert "\033" not in text and "left" not in text
    threads = json.loads(succeeds(hotstack("top", "--format=json", jvm.pid)))["threads"]
    assert threads[0]["name"] == "burner" and threads[0]["cpu_percent"] > 0


def test_top_names_the_threads_of_the_vm(jdk, java):
    jvm = java(jdk, "-XX:+UseSerialGC", "Busy")
    assert "VM Thread" in succeeds(hotstack("top", "--thread=VM Thread", jvm.pid))


def test_top_refreshes_on_a_terminal(any_jdk, java):
    jvm = java(any_jdk, "Troubles", "cpu")
    screens = on_terminal("top", "--count=3", "--interval=0.2", jvm.pid).split(CLEAR)
    assert len(screens) == 4 and all("burner" in screen for screen in screens[1:])
    assert max(len(line.expandtabs()) for line in screens[1].split("\r\n")) < 80


@pytest.mark.parametrize("command", ["-F", "--group", "analyze", "top"])
def test_escape_sequences_do_not_reach_a_terminal(any_jdk, java, command):
    jvm = java(any_jdk, "Troubles", "names")
    extra = ["--count=1", "--thread=script"] if command == "top" else []
    shown = on_terminal(*command.split(), *extra, jvm.pid)
    assert "\033[31m" not in shown and "[31m" in shown


def test_a_pipe_gets_vital_signs_and_pools_above_the_threads(any_jdk, java):
    jvm = java(any_jdk, "Pools")
    above = succeeds(hotstack("top", "--interval=0.2", jvm.pid)).split("THREAD\n")[0]
    vitals = above.splitlines()[1]
    assert re.search(r"heap [\d.]+ .iB of 2\d\d MiB, GC [\d.]+%, resident [1-9]", vitals)
    assert len(vitals) < 80
    assert re.search(r"\n +[\d.]+% +40 +\d+ +\d+ +0  http-8080-exec-\*\n", above)
    assert re.search(r"\n +0.00% +6 +0 +1 +5  db-\*-writer-\*\n", above)
    assert "\033" not in above
    narrowed = succeeds(hotstack("top", "--interval=0.01", "--state=BLOCKED", jvm.pid))
    assert re.search(r" 5 +0 +0 +5  db-", narrowed) and "http" not in narrowed


def test_what_is_alarming_comes_first(any_jdk, java):
    jvm = java(any_jdk, "Troubles", "deadlock")
    jvm.child.send_signal(signal.SIGSTOP)
    try:
        wait_until(lambda: set(jvm.thread_states().values()) == {"T"})
        lines = hotstack("top", "--interval=0.01", jvm.pid).stdout.splitlines()
    finally:
        jvm.child.send_signal(signal.SIGCONT)
    assert lines[1].startswith("DEADLOCK, STOPPED, heap ") and len(lines[1]) < 80


def test_an_incomplete_dump_is_no_all_clear(any_jdk, java):
    jvm = java(any_jdk, "Idle")
    command = [
        "env",
        "ASAN_OPTIONS=detect_leaks=0",
        WITHOUT_CALL,
        "ptrace",
        *SLOW_TOP,
        "-F",
        "--count=1",
        "--interval=0.01",
    ]
    with Terminal(*command, jvm.pid) as terminal:
        assert terminal.await_exit() == 3
        assert "INCOMPLETE DUMP, " in terminal.text() and "read while it ran" in terminal.text()


def width(line):
    return sum(1 + (unicodedata.east_asian_width(char) == "W") for char in line.expandtabs())


def test_each_size_of_screen_is_used_and_none_scrolls(any_jdk, java):
    jvm = java(any_jdk, "Pools")
    with Terminal(*SLOW_TOP, "--thread=deep|odd", jvm.pid) as terminal:

        def resized(rows, columns):
            count = len(terminal.screens())
            terminal.resize(rows, columns)
            terminal.await_text(CLEAR, count + 1)
            wait_until(lambda: terminal.text().endswith("\r\n") or rows == 1)
            lines = terminal.screens()[-1]
            assert len(lines) <= max(rows - 1, 1) and max(map(width, lines)) <= columns
            assert not re.search(r"[\0-\x08\n-\x1f\x7f-\x9f]", "".join(lines))
            return lines

        terminal.await_text(CLEAR)
        for size in (1, 1), (2, 5), (3, 20), (6, 9), (11, 40):
            resized(*size)
        lines = resized(24, 80)
        assert len(lines) == 23
        gap = r"deep.*\n(\t-.*\n)?\tat .*Unsafe.park.*\n(\tat .*\n)*\t\.\.\. \d+ frames\n"
        assert re.search(gap + r"(\tat .*\n)*\tat Pools.descend\(Pools.java:", "\n".join(lines))
        lines = resized(120, 200)
        assert sum("Pools.descend" in line for line in lines) == 21


def test_a_tiny_screen_still_reaches_the_application(any_jdk, java):
    jvm = java(any_jdk, "Pools")
    quick = ["--count=1", "--interval=0.01", "--thread=deep"]
    with Terminal(*SLOW_TOP, *quick, jvm.pid, rows=5) as terminal:
        assert terminal.await_exit() == 0 and terminal.is_as_found()
        *_, top, own = terminal.screens()[0]
    assert "Unsafe.park" in top and own.startswith("    ... at Pools.")


def test_each_way_out_puts_the_terminal_back(any_jdk, java):
    jvm = java(any_jdk, "Idle")
    for way in "xq", "\x03", signal.SIGTERM, signal.SIGHUP:
        with Terminal(*SLOW_TOP, "--count=1", jvm.pid) as terminal:
            wait_until(lambda: not terminal.is_as_found())
            (terminal.type if isinstance(way, str) else terminal.child.send_signal)(way)
            assert terminal.await_exit() == 0 and terminal.is_as_found(), way
    with Terminal(*SLOW_TOP, "--interval=0.1", jvm.pid) as terminal:
        terminal.await_text(CLEAR)
        jvm.child.kill()
        assert terminal.await_exit() == 1 and terminal.is_as_found()


def test_job_control(any_jdk, java):
    """dash, unlike bash, leaves the terminal as a stopped job has left it."""
    jvm = java(any_jdk, "Idle")
    script = '"$@" & read line; fg; echo suspended; read line; fg'
    with Terminal("dash", "-mc", script, "dash", *SLOW_TOP, jvm.pid) as terminal:
        terminal.await_text(CLEAR)
        assert terminal.is_as_found()
        terminal.type("\n")
        wait_until(lambda: not terminal.is_as_found())
        terminal.type("\x1a")
        terminal.await_text("suspended\r\n")
        assert terminal.is_as_found()
        terminal.type("\n")
        wait_until(lambda: not terminal.is_as_found())
        terminal.type("q")
        assert terminal.await_exit() == 0 and terminal.is_as_found()


def test_input_that_is_no_terminal_is_left_alone(any_jdk, java):
    jvm = java(any_jdk, "Idle")
    script = '"$@" <&- && "$@" </dev/null && echo q | { "$@" && cat; }'
    quick = ["--count=2", "--interval=0.01"]
    with Terminal("sh", "-c", script, "sh", *SLOW_TOP, *quick, jvm.pid) as terminal:
        assert terminal.await_exit() == 0 and terminal.is_as_found()
        assert len(terminal.screens()) == 6 and terminal.text().endswith("q\r\n")
