"""What was built against a release, or stored by it, goes on working.

tests/released has a folder for each release, with its header, its example and its output."""

import json
import re

import pytest
from harness import BUILD, ROOT, hotstack, run, succeeds
from library_users import build_on_library

RELEASES = sorted((ROOT / "tests/released").iterdir())
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def header_of(release):
    return re.sub(r"(?s)/\*.*?\*/", "", (release / "hotstack.h").read_text())


@each_release
def test_its_example_runs_on_this_library(any_jdk, java, scratch, release):
    program = build_on_library(release / "threads.c", release, scratch / "threads")
    output = succeeds(run(program, java(any_jdk, "Idle").pid))
    assert output.startswith(f"Java {any_jdk.version}") and "Idle.main" in output


@each_release
def test_its_functions_are_there_with_the_same_types(scratch, release):
    declarations = re.findall(r"(?m)^(?!typedef)\w[\w *]*\b(hs_\w+)\([^;]*;", header_of(release))
    again = re.findall(r"(?m)^(?:typedef )?\w[\w *]*\bhs_\w+\([^;]*;", header_of(release))
    addresses = ", ".join(f"(void (*)(void)){name}" for name in declarations)
    (scratch / "all.c").write_text(
        "\n".join(["#include <hotstack.h>", *again, f"void (*all[])(void) = {{{addresses}}};"])
        + "\nint main(void) { return 0; }\n"
    )
    assert len(declarations) > 50
    succeeds(run(build_on_library(scratch / "all.c", ROOT / "include", scratch / "all")))


@each_release
def test_its_structs_and_constants_are_unchanged(scratch, release):
    header = header_of(release)
    values = sorted(set(re.findall(r"\bHS_[A-Z_]+\b", header)))
    for body, name in re.findall(r"typedef struct \{([^}]*)\} (\w+);", header):
        if name != "hs_jvm_info":  # the library allocates it, so it may grow at its end
            values.append(f"sizeof({name})")
        members = re.findall(r"(\w+)[,;]", re.sub(r"\(\*(\w+)\)\(.*\)", r"\1", body))
        for member in members:
            values += [f"offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})"]
    lines = "".join(f'printf("{value} %ld\\n", (long)({value}));\n' for value in values)
    (scratch / "abi.c").write_text(
        f"#include <hotstack.h>\n#include <stdio.h>\nint main(void) {{\n{lines}}}\n"
    )
    then, now = (
        succeeds(run(build_on_library(scratch / "abi.c", include, scratch / "abi")))
        for include in (release, ROOT / "include")
    )
    assert now == then and "sizeof(hs_view) 48" in then and "offsetof(hs_sink, write) 0" in then


def test_the_library_keeps_its_name():
    assert "[libhotstack.so.0]" in succeeds(run("readelf", "-d", BUILD / "libhotstack.so"))


def documents(text):
    decoder, found = json.JSONDecoder(), []
    while text := text.lstrip():
        document, end = decoder.raw_decode(text)
        found.append(document)
        text = text[end:]
    return found


def assert_holds(read, stored, path):
    """Fields may have been added; all that was stored is there, unchanged."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(read[key], value, f"{path}.{key}")
    elif isinstance(stored, list):
        assert len(read) == len(stored), path
        for index, value in enumerate(stored):
            assert_holds(read[index], value, f"{path}[{index}]")
    else:
        assert read == stored, path


@pytest.mark.parametrize(
    "file",
    [file for release in RELEASES for file in sorted(release.glob("*.json"))],
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_its_json_opens_whole(file):
    stored = documents(file.read_text())
    assert_holds(documents(succeeds(hotstack("--format=json", file))), stored, file.name)
    text = succeeds(hotstack(file))
    assert all(f'"{thread["name"]}"' in text for thread in stored[-1]["threads"])
