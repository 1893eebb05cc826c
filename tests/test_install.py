"""What `make install` and `make package` give."""

import json
import re

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import BUILD, IS_SANITIZED, ROOT, run, succeeds


SANITIZERS = "-fsanitize=address,undefined" if IS_SANITIZED else ""
EXAMPLE = ROOT / "examples/threads.c"


@pytest.fixture
def prefix(scratch):
    succeeds(run("env", f"DESTDIR={scratch}", "cmake", "--install", BUILD, "--prefix", "/opt/x"))
    return scratch / "opt/x"


def assert_lists_threads(program, jdk, java):
    output = succeeds(run(program, java(jdk, "Idle").pid))
    assert output.startswith(f"Java {jdk.version}") and "Idle.main" in output


def test_pkg_config(any_jdk, java, prefix):
    [description] = prefix.glob("**/hotstack.pc")
    flags = succeeds(run("pkg-config", "--cflags", "--libs", description)).split()
    flags += [*SANITIZERS.split(), f"-Wl,-rpath,{description.parents[1]}"]
    succeeds(run("cc", "-o", prefix / "threads", EXAMPLE, *flags))
    assert_lists_threads(prefix / "threads", any_jdk, java)


@pytest.mark.parametrize("library", ["hotstack", "static"])
def test_cmake_package(any_jdk, java, prefix, library):
    (prefix / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(user C)\nfind_package(hotstack REQUIRED)\n"
        f"add_executable(threads {EXAMPLE})\ntarget_link_libraries(threads hotstack::{library})\n"
    )
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={SANITIZERS}"]
    succeeds(run("cmake", "-S", prefix, "-B", prefix / "user", *options))
    succeeds(run("cmake", "--build", prefix / "user"))
    assert_lists_threads(prefix / "user/threads", any_jdk, java)


@pytest.mark.parametrize("name, table", [("libhotstack.so", "-D"), ("libhotstack.a", "-g")])
def test_only_the_public_symbols_are_exported(prefix, name, table):
    header = (prefix / "include/hotstack.h").read_text()
    declared = set(re.findall(r"(?m)^(?!typedef)\w[\w *]*\b(hs_\w+)\(", header))
    listing = succeeds(run("nm", table, "--defined-only", *prefix.glob(f"**/{name}")))
    assert set(re.findall(r"(?m)^\w{16} \w (\w+)$", listing)) == declared


def test_the_manual_and_the_completions_are_installed(prefix):
    """test_command_line.py looks into them."""
    for installed, built in (
        ("man/man1/hotstack.1", "hotstack.1"),
        ("bash-completion/completions/hotstack", "completion.bash"),
        ("zsh/site-functions/_hotstack", "completion.zsh"),
    ):
        assert (prefix / "share" / installed).read_text() == (BUILD / built).read_text()


def test_completion(any_jdk, java, prefix):
    def complete(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hotstack "$1"'
        script += '; echo "${COMPREPLY[@]}"'
        file = prefix / "share/bash-completion/completions/hotstack"
        return succeeds(run("bash", "-c", script, file, prefix / "bin/hotstack", *words)).split()

    assert complete("--vir") == ["--virtual"] and complete("--format", "j") == ["json"]
    assert str(java(any_jdk, "Idle").pid) in complete("top", "")
    succeeds(run("zsh", "-n", prefix / "share/zsh/site-functions/_hotstack"))


@pytest.mark.static
def test_the_lone_program_in_an_empty_root(any_jdk, java, scratch, root):
    """As in a distroless container: no libraries, no /etc and no /tmp."""
    succeeds(run(ROOT / "packaging/make-package", BUILD))
    assert "GNU LESSER GENERAL PUBLIC" in (BUILD / "package/NOTICES.txt").read_text()
    for name in ("proc", "files"):
        (scratch / "empty" / name).mkdir(parents=True)
    succeeds(run("cp", BUILD / "package/hotstack", scratch / "empty"))
    script = f"cd {scratch}/empty; mount --bind /proc proc; mount --rbind / files"
    script += '; exec chroot . /hotstack "$@"'

    def inside(*arguments):
        return succeeds(run("unshare", "--mount", "sh", "-c", script, "sh", *arguments))

    jvm = java(any_jdk, *SMALL, "Troubles", "deadlock", via=WITH_CORES)
    for options in (
        ["-l"],
        ["-F", "-l"],
        ["-m"],
        ["analyze"],
        ["top", "--thread=left"],
        ["record", "--wall", "--duration=0.2"],
    ):
        assert "Troubles.holding" in inside(*options, jvm.pid), options
    assert "Troubles" in inside("list")
    core = f"/files{kernel_core(jvm)}"
    assert json.loads(inside("--format=json", "--sysroot=/files", core))["deadlocks"]
