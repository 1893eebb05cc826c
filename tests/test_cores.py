"""A core gives the dump that the live JVM would have given."""

import json
import os
import random
import shutil
import struct

import pytest
from cores import SEGMENT, SMALL, WITH_CORES, gdb_core, kernel_core, patch, segments
from harness import (
    BUILD,
    container,
    deadlock_report,
    fails,
    hotstack,
    jstack,
    run,
    succeeds,
)
from oracle import assert_same_threads, without_native_frames
from test_mixed import assert_natives, threads_of


@pytest.fixture
def small(java):
    def small(jdk, *arguments, via=()):
        return java(jdk, *SMALL, *arguments, via=[*WITH_CORES, *via])

    return small


@pytest.fixture
def core(any_jdk, small):
    return kernel_core(small(any_jdk, "-XX:+UseSerialGC", "Deadlock"))


@pytest.mark.parametrize("take", [kernel_core, gdb_core])
def test_parity(jdk, small, take):
    jvm = small(jdk, "-Xbatch", "-XX:+UseG1GC", "Zoo")
    theirs = jstack(jdk, jvm, "-l")
    core, java = take(jvm), jdk.tool("java")
    for arguments in ([java, core], ["--exe", java, "--core", core], ["--core", core], [core]):
        assert_same_threads(succeeds(hotstack("-l", *arguments)), theirs)
    assert_same_threads(without_native_frames(succeeds(hotstack("-l", "-m", core))), theirs)
    assert ("crashed with SIGABRT" in hotstack(core).stdout) == (take is kernel_core)


@pytest.mark.releases(17, 99)
def test_zgc(jdk, small):
    jvm = small(jdk, "-XX:+UseZGC", "Cycles")
    theirs = jstack(jdk, jvm)
    ours = succeeds(hotstack(kernel_core(jvm)))
    assert_same_threads(ours, theirs)
    assert deadlock_report(ours) == deadlock_report(theirs)


def test_crash_in_native_code(jdk, small):
    core = kernel_core(small(jdk, "Natives"), crash="crash")
    result = hotstack(core)
    assert 'thread "zoo crashing" crashed with SIGSEGV' in result.stderr
    place = succeeds(result).split("crashed with SIGSEGV:\n")[1].splitlines()
    assert "faulty_store" in place[0] and "natives.c:" in place[0] and "Natives.crash" in place[2]
    assert_natives(threads_of(core))


def test_compressed_debug_data_is_unpacked_only_for_mixed(any_jdk, small, public, scratch):
    name = "libnatives.so"
    succeeds(run("objcopy", "--compress-debug-sections", public / name, scratch / name))
    core = kernel_core(small(any_jdk, f"-Djava.library.path={scratch}", "Natives"), crash="crash")
    for options in ([], ["-m"]):
        place = succeeds(hotstack(*options, core)).split("with SIGSEGV:\n")[1].splitlines()[0]
        assert "faulty_store" in place and ("natives.c:" in place) == bool(options)


def test_crash_in_java_code(jdk, small):
    jvm = small(jdk, "-Xbatch", "-XX:-TieredCompilation", "Fault")
    dump = json.loads(succeeds(hotstack("--format", "json", kernel_core(jvm, crash="now"))))
    assert (dump["crash"]["thread"], dump["crash"]["signal"]) == ("main", "SIGSEGV")
    [main] = [thread for thread in dump["threads"] if thread["name"] == "main"]
    assert [frame["method"] for frame in main["frames"]][-2:] == ["store", "main"]


def test_core_of_a_container_taken_from_the_host(any_jdk, small, root):
    jvm = small(any_jdk, "Natives", via=container())
    assert_natives(threads_of(gdb_core(jvm)))


def test_compressed(core, scratch):
    wanted = succeeds(hotstack(core)).split("\n", 1)[1]
    for tool, suffix in (("zstd", "zst"), ("gzip", "gz"), ("xz", "xz"), ("lz4", "lz4")):
        packed = scratch / f"packed.{suffix}"
        with packed.open("wb") as file:
            run(tool, "-0" if tool == "xz" else "-1", "-c", core, stdout=file)
        assert succeeds(hotstack(packed)).split("\n", 1)[1] == wanted
        with packed.open("ab") as file:
            file.write(b"Connection to shop-7d9 closed.\r\n")
        assert succeeds(hotstack(packed)).split("\n", 1)[1] == wanted
        os.truncate(packed, packed.stat().st_size // 2)
        fails(hotstack(packed), "truncated")
    packed.write_bytes(b"\x02\x21\x4c\x18 the legacy format")
    fails(hotstack(packed), "lz4 -d")
    piped = run("sh", "-c", f"cat {core} | {BUILD}/hotstack --core /dev/stdin")
    assert "Found 1 deadlock" in succeeds(piped)


def test_more_than_65535_segments(core):
    """The table moves to the end of the file, and is padded with segments that are empty."""
    table = segments(core)
    taken = sorted((start, start + size) for _, _, _, start, _, _, size, _ in table)
    room = next(end for (_, end), (start, _) in zip(taken, taken[1:]) if start - end > 1 << 30)
    table += [(1, 0, 0, room + 4096 * page, 0, 0, 4096, 4096) for page in range(1, 70000)]

    end = core.stat().st_size
    section = struct.pack("<44xI16x", len(table))
    patch(core, end, section + b"".join(SEGMENT.pack(*segment) for segment in reversed(table)))
    patch(core, 32, struct.pack("<QQ", end + len(section), end))
    patch(core, 56, struct.pack("<HHH", 0xFFFF, 64, 1))
    assert "Found 1 deadlock" in succeeds(hotstack(core))


def test_overlapping_segments_are_named(core):
    table = segments(core)  # the last ones are the kernel's, which no dump needs
    patch(core, 64 + (len(table) - 1) * SEGMENT.size + 16, struct.pack("<Q", table[-2][3]))
    assert "damaged: two of its segments claim the same memory" in hotstack(core).stderr


def test_without_its_list_of_files(any_jdk, small):
    core = kernel_core(small(any_jdk, "-Xshare:off", "Deadlock"))
    with core.open("rb") as file:
        patch(core, file.read(1 << 20).index(b"ELIFCORE"), b"none")
    assert "Found 1 deadlock" in succeeds(hotstack(core))


def test_core_from_another_machine(jdk, own_jdk, small, public, scratch):
    shutil.copy(public / "libnatives.so", scratch)
    jvm = small(own_jdk, f"-Djava.library.path={scratch}", "Natives")
    core, libjvm = kernel_core(jvm), own_jdk.libjvm
    moved = scratch / "sysroot" / own_jdk.home.relative_to("/")
    moved.parent.mkdir(parents=True)
    own_jdk.home.rename(moved)
    fails(hotstack(core), f"{libjvm}", "is wanted", "--sysroot")
    libjvm.parent.mkdir(parents=True)
    shutil.copy(public / "libagent.so", libjvm)
    fails(hotstack(core), f"{libjvm}", "differs")
    for arguments in (["--sysroot", scratch / "sysroot", core], [moved / "bin/java", core]):
        assert_natives(threads_of(*arguments))

    shutil.copy(public / "libagent.so", scratch / "libnatives.so")
    assert "Natives.block" in succeeds(hotstack(moved / "bin/java", core))
    result = hotstack("-m", moved / "bin/java", core)
    assert "libnatives.so with build-id" in result.stderr and "differs" in result.stderr
    assert "libnatives.so+0x" in result.stdout and "JVM_" in result.stdout


@pytest.mark.parametrize("take", [kernel_core, gdb_core])
def test_truncated(any_jdk, small, take):
    core = take(small(any_jdk, "Deadlock"))
    size = max(offset + stored for _, _, offset, _, _, stored, _, _ in segments(core))
    os.truncate(core, size - 100_000)
    result = hotstack(core)
    assert result.returncode == 3 and "truncated: 100000 of" in result.stderr
    assert "Found 1 deadlock" in result.stdout
    for length in (size // 3, 5000, 100, 30):
        os.truncate(core, length)
        fails(hotstack(core), "truncated")


def test_what_is_no_core_of_a_jvm(start, scratch):
    fails(hotstack("--core", scratch / "absent"), "No such file")
    fails(hotstack("--core", scratch), "directory")
    fails(hotstack("--core", "/bin/true"), "not a core file", "program")
    fails(hotstack("--core", __file__), "not a core file")
    core = kernel_core(start(*WITH_CORES, BUILD / "tests/impostor"))
    fails(hotstack(core), "is not a JVM")
    fails(hotstack(scratch / "absent", core), "cannot find the executable")
    for offset, data, phrase in (
        (18, b"\x15\0", "ppc64"),
        (54, b"\1\0", "damaged"),
        (32, b"\xff" * 6, "damaged"),
        (64 + 56 + 32, b"\xff" * 8, "damaged"),
    ):
        before = patch(core, offset, data)
        fails(hotstack(core), phrase)
        patch(core, offset, before)


def test_damage_anywhere_is_survived(core):
    """The words that are changed are ones that look like pointers, or lie in the headers."""
    chance, words = random.Random(4), []
    with core.open("rb") as file:
        for _, flags, offset, _, _, stored, _, _ in segments(core):
            file.seek(offset)
            values = memoryview(file.read(min(stored, 1 << 20) & ~7)).cast("Q")
            words += [offset + 8 * i for i, it in enumerate(values) if it >> 40 in (0x7F, 0xFF)]
    outcomes = set()
    for round in range(60):
        places = (
            chance.sample(range(0, 30000, 4), 3) if round % 3 == 0 else chance.sample(words, 60)
        )
        values = [0, 2**64 - 1, chance.getrandbits(47), chance.getrandbits(20)]
        changes = [(at, patch(core, at, struct.pack("<Q", chance.choice(values)))) for at in places]
        outcomes.add(hotstack("-m", "-l", core, timeout=60).returncode)
        for at, before in reversed(changes):
            patch(core, at, before)
    assert len(outcomes) > 1
