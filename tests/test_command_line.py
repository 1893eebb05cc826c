"""The parser, the help, the manual page and the completions. None of it needs a JVM."""

import os
import pty
import re
import select
import shutil
import subprocess
from functools import cache

import pytest
from harness import BUILD, ROOT, fails, hotstack, succeeds, wait_until

MANUAL = (ROOT / "docs/hotstack.1.scd").read_text()
ROWS = (ROOT / "app/cli/command_rows.h").read_text()
COMMANDS = [name for name in re.findall(r'\.name = "(.*?)"', ROWS) if name != "help"]
OPTION = r"--?[a-zA-Z?][a-z-]*"
NO_PID = "99999999"


@cache
def help_entries(command):
    """The names of each option in a command's help, and whether it takes a value."""
    lines = re.findall(r"(?m)^  (-\S+(?: -\S+)*)( \S+)?  ", succeeds(hotstack("help", command)))
    assert lines
    return {tuple(names.split(", ")): bool(value) for names, value in lines}


def options_of(command):
    return {name for names in help_entries(command) for name in names}


def all_options():
    return {
        name: takes_value
        for command in ("dump", *COMMANDS)
        for names, takes_value in help_entries(command).items()
        for name in names
    }


@pytest.mark.parametrize("option", ["-h", "-help", "--help", "-?", "help"])
def test_help(option):
    assert "hotstack [-l] [-e] <pid>" in succeeds(hotstack(option))


def test_every_row_of_the_option_table_is_in_some_help():
    rows = re.findall(r"(?m)^    {{(.*?)}", (ROOT / "app/cli/option_table.c").read_text())
    names = re.findall(r'"(.*?)"', "".join(rows))
    assert len(names) > 30 and sorted(names) == sorted(all_options())


def test_the_overall_help_has_every_command_and_option():
    overall = succeeds(hotstack("--help"))
    assert re.findall(r"(?m)^  hotstack (\w+)", overall) == [*COMMANDS, "help"]
    for command in COMMANDS:
        for names in help_entries(command):
            assert names[0] in re.findall(OPTION, overall)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_of_a_command(command, tmp_path):
    text = succeeds(hotstack("help", command))
    assert text.startswith(f"Usage: hotstack {command} ") and "(null)" not in text
    assert text == succeeds(hotstack(command, "-h")) == succeeds(hotstack(command, "--help"))
    [example] = re.findall(rf"\nExample:\n  hotstack ({command} .*)\n$", text)
    words = example.replace("4242", NO_PID).split()
    assert hotstack(*words, cwd=tmp_path).returncode == (0 if command == "list" else 1)


@pytest.mark.parametrize("command", ["dump", *COMMANDS])
def test_a_command_takes_just_the_options_of_its_help(command):
    """Each line ends in a usage error, so none is run: the timeout is checked after the rest."""
    listed, words = options_of(command), [command] if command != "dump" else []
    for option, takes_value in all_options().items():
        result = hotstack(*words, option, *["1"] * takes_value, "--timeout=0")
        assert result.returncode == 2 or result.stdout.startswith(("Usage", "hotstack 0."))
        assert "unknown option" not in result.stderr
        assert ("does not apply" not in result.stderr) == (option in listed), option


def test_help_gives_the_defaults_for_that_command():
    record = succeeds(hotstack("help", "record"))
    assert re.search(r"--duration .*default: 10\)", record)
    assert re.search(r"--rate .*default: 50\)", record) and "json" not in record
    assert re.search(r"--count .*3 with --interval", succeeds(hotstack("help", "analyze")))
    assert re.search(r"--count .*until Ctrl-C", succeeds(hotstack("help", "top")))


def manual_entries(*sections):
    """The head and the whole text of each entry in those sections."""
    parts = dict(re.findall(r"(?ms)^# ([^\n]*)\n(.*?)(?=^# |\Z)", MANUAL))
    text = "".join(parts[section] for section in sections)
    return [(head, head + body) for head, body in re.findall(r"(?m)^(\S.*\n)((?:\t.*\n)+)", text)]


def bold_options(text):
    return set(re.findall(rf"\*({OPTION})[* ]", text))


def test_the_manual_has_just_the_commands():
    heads = [head.split("*")[1] for head, _ in manual_entries("COMMANDS")]
    assert heads == [*COMMANDS, "help"]


def test_the_manual_has_just_the_options():
    assert bold_options(MANUAL) == set(all_options())


def test_the_manual_gives_each_option_to_the_commands_that_take_it():
    """A dump's options have entries of their own. Any other is in the entry of its commands."""
    heads = "".join(head for head, _ in manual_entries("WHAT TO TAKE", "WHAT TO SHOW"))
    assert bold_options(heads) == options_of("dump")
    for head, text in manual_entries("COMMANDS"):
        taken = options_of(head.split("*")[1])
        assert taken - options_of("dump") <= bold_options(text) <= taken, head


SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        "source completion.bash",
        "\x1b*",  # inserts all matches
    ),
    "zsh": (
        ["zsh", "-f"],
        "cp completion.zsh _hotstack; fpath=($PWD $fpath); autoload compinit; compinit -D -u;"
        "zle -C all complete-word _generic; bindkey -e; bindkey '^O' all;"
        "zstyle ':completion:all:*' completer _all_matches _complete;"
        "zstyle ':completion:all:*' insert true",
        "\x0f",
    ),
}


@pytest.fixture(params=SHELLS)
def complete(request, tmp_path):
    """Types a line into a shell on a terminal, and gives the matches for its last word."""
    command, setup, key = SHELLS[request.param]
    shutil.copy(BUILD / f"completion.{request.param}", tmp_path)
    (tmp_path / "work").mkdir()
    (tmp_path / "work/saved.txt").touch()
    mock, result = tmp_path / "hotstack", tmp_path / "result"
    mock.write_text(
        '#!/bin/sh\n[ "$*" = list ] && exec printf "PID MAIN\\n4242 Shop\\n4343 Till\\n"\n'
    )
    mock.chmod(0o755)
    ours, theirs = pty.openpty()
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "TERM": "dumb", "HOME": str(tmp_path)}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    shell = subprocess.Popen(
        ["setsid", "--ctty", *command], cwd=tmp_path, env=environment, **streams
    )

    def is_written():
        while select.select([ours], [], [], 0)[0]:
            os.read(ours, 65536)
        return result.exists() and result.read_text().endswith("\n")

    def enter(keys):
        result.unlink(missing_ok=True)
        os.write(ours, f"{keys} >{result}\n".encode())
        wait_until(is_written)
        return result.read_text().split()

    def complete(line):
        *earlier, last = f"hotstack {line}".split(" ")
        # Control-A and Control-E go to the start and the end of the line.
        words = enter(f"hotstack {line}{key}\x01echo \x05")[len(earlier) :]
        return set(words) - {last}

    try:
        enter(f"{setup}; cd work; echo")
        yield complete
    finally:
        shell.kill()
        shell.wait()
        os.close(ours)
        os.close(theirs)


def test_completion_of_options(complete):
    assert complete("-") == options_of("dump") - {"-?"}
    for command in COMMANDS:
        assert complete(f"{command} -") == options_of(command) - {"-?"}, command
    assert complete("--thread top --dur") == set()
    assert complete("--format html record --dur") == {"--duration"}
    assert complete("--format=html record --dur") == {"--duration"}


def test_completion_of_values(complete):
    assert complete("--format ") == {"text", "json", "collapsed", "html"}
    assert complete("record --format ") == {"collapsed", "html"}
    assert complete("top --format=j") == {"--format=json"}
    assert complete("--state ") == {"RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING"}
    assert complete("--state RUNNABLE,B") == {"RUNNABLE,BLOCKED"}
    assert complete("record --mode ") == {"cpu", "wall"}
    assert complete("--children-of ") == {"4242", "4343"}
    assert complete("serve --tls-cert ") == complete("-o s") == {"saved.txt"}
    assert complete("--timeout ") == set()


def test_completion_of_operands(complete):
    assert complete("") - {"saved.txt"} == {*COMMANDS, "help", "4242", "4343"}
    assert complete("-l an") == {"analyze"} and complete("help pro") == {"properties"}
    assert complete("top ") == complete("serve 1 ") == {"4242", "4343"}
    assert complete("sav") == complete("analyze 4242 s") == {"saved.txt"}
    assert complete("load 4242 ") == {"saved.txt"}
    assert complete("top 4242 ") == complete("list ") == complete("4242 an") == set()


def test_a_file_wins_over_a_misspelt_command(tmp_path):
    (tmp_path / "analyse").write_text("text")
    fails(hotstack("analyse", cwd=tmp_path), "no thread dump was found")


def test_version():
    assert succeeds(hotstack("--version")).startswith("hotstack 0.")


@pytest.mark.parametrize(
    "line, phrase",
    [
        ("", "name a process"),
        ("-x 99999999", "unknown option -x"),
        ("analyse 99999999", "Did you mean `hotstack analyze`?"),
        ("recrod --duration 5 99999999", "Did you mean `hotstack record`?"),
        ("props --all", "Did you mean `hotstack properties`?"),
        ("lsit", "Did you mean `hotstack list`?"),
        ("help analyse", "Did you mean `hotstack help analyze`?"),
        ("help tpo", "Did you mean `hotstack help top`?"),
        ("help me", "no command 'me'"),
        ("--virtaul 99999999", "Did you mean --virtual?"),
        ("-1", "unknown option"),
        ("0", "not a process id"),
        ("-- 99999999 -5", "not a process id"),
        ("99999999999999999999", "not a process id"),
        ("--timeout", "needs a value"),
        ("--locks=1 99999999", "--locks takes no value"),
        ("top --count 0 99999999", "a number of dumps, from 1 to 1000"),
        ("top --state asleep 99999999", "--state takes"),
        ("record --cpu --mode wall 99999999", "either --cpu or --wall"),
        ("--children-of x", "not a process id"),
        ("--timeout nan 99999999", "number of seconds"),
        ("--format xml 99999999", "--format takes text, json, collapsed or html, not 'xml'"),
        ("--all 99999999", "one source"),
        ("--exe java", "--exe needs --core"),
        ("jcmd 99999999", "jcmd takes"),
        ("load 99999999 a.jar two words", "quote options"),
        ("properties -l 99999999", "does not apply"),
        ("record --format json 99999999", "collapsed or html"),
        ("top", "top takes"),
        ("analyze", "name a process"),
        ("serve", "serve takes"),
        ("serve 99999999 x", "not a process id"),
        ("--sysroot / 99999999", "only to a core"),
        ("--count 3 99999999", "does not apply"),
    ],
)
def test_usage_errors(line, phrase):
    fails(hotstack(*line.split()), phrase, status=2)
