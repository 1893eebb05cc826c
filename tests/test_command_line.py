import re

import pytest
from harness import fails, hotstack, succeeds


@pytest.mark.parametrize("option", ["-h", "-help", "--help", "-?", "help"])
def test_help(option):
    assert "hotstack [-l] [-e] <pid>" in succeeds(hotstack(option))


@pytest.mark.parametrize("command", "analyze top record list jcmd load properties serve".split())
def test_help_of_a_command(command):
    text = succeeds(hotstack("help", command))
    assert text.startswith(f"Usage: hotstack {command} ") and text == succeeds(
        hotstack(command, "-h")
    )
    for option in re.findall(r"(?m)^  (-[-\w]+)", text):
        assert not re.search(
            "unknown option|does not apply", hotstack(command, "x", option, "-").stderr
        )


def test_a_file_wins_over_a_misspelt_command(scratch):
    (scratch / "analyse").write_text("text")
    fails(hotstack("analyse", cwd=scratch), "no thread dump was found")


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
        ("help me", "no command 'me'"),
        ("--virtaul 99999999", "Did you mean --virtual?"),
        ("-1", "unknown option"),
        ("0", "not a process id"),
        ("-- 99999999 -5", "not a process id"),
        ("99999999999999999999", "not a process id"),
        ("--timeout", "needs a value"),
        ("--timeout nan 99999999", "number of seconds"),
        ("--format xml 99999999", "--format takes"),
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
