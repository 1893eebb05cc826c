"""-m: native and Java frames in the order of their calls."""

import json
import re
import shutil

import pytest
from harness import PROCESSOR, ROOT, container, entries, hotstack, is_stripped, run, succeeds
from oracle import assert_parity, without_native_frames
from test_running_code import assert_plausible


def threads_of(*arguments, **options):
    dump = json.loads(succeeds(hotstack("-m", "--format", "json", *arguments, **options)))
    return {thread["name"]: thread for thread in dump["threads"]}


def assert_in_order(thread, *names):
    methods = [frame["method"] for frame in thread["frames"]]
    remaining = iter(methods)
    assert all(name in remaining for name in names), methods


def assert_natives(threads):
    waits = ["pause", "inner_wait", "outer_wait"]
    assert_in_order(threads["zoo in jni"], *waits, "Java_Natives_block", "block", "run")
    callback = ["run_task", "Java_Natives_callBack", "callBack"]
    assert_in_order(threads["zoo called back"], "park", "forever", *callback, *callback, "run")
    handler = ["blocking_handler", "<signal handler called>", "raise"]
    assert_in_order(threads["zoo in handler"], *waits, *handler, "blockInHandler", "run")


@pytest.mark.parametrize("mode", ["-Xint", "-Xbatch"])
def test_calls_in_both_directions(jdk, java, mode):
    jvm = java(jdk, mode, "Natives")
    threads = threads_of(jvm.pid)
    assert_natives(threads)
    assert_in_order(threads["plain native"], "outer_wait", "native_thread_body")
    assert len(threads["VM Thread"]["frames"]) > 4
    [frame] = [it for it in threads["zoo in jni"]["frames"] if it["method"] == "outer_wait"]
    source = (ROOT / "tests/native/natives.c").read_text().splitlines()
    assert (frame["library"], frame["file"]) == ("libnatives.so", "natives.c")
    assert source[frame["line"] - 1].strip() == "inner_wait();"


def test_every_java_line_stays(jdk, java):
    jvm = java(jdk, "-Xbatch", "Zoo")
    mixed = lambda: without_native_frames(succeeds(hotstack("-m", "-l", jvm.pid)))  # noqa: E731
    assert_parity(jdk, jvm, "-l", read=mixed)
    assert "below this depth are left out" in hotstack("-m", jvm.pid).stdout


def test_native_frames_are_those_of_eu_stack(jdk, java):
    """It gets as far as the first Java frame, and to the root of the other threads."""
    jvm = java(jdk, "Natives")
    threads = threads_of(jvm.pid)
    listing = run("eu-stack", "-q", "-p", jvm.pid).stdout
    for name in ("zoo in handler", "zoo called back", "zoo sleeping", "plain native", "main"):
        theirs = listing.split(f"TID {threads[name]['nid']}:")[1].split("TID")[0]
        theirs = re.findall(r"0x\w{16}", theirs)
        ours = [frame.get("address") for frame in threads[name]["frames"]]
        ours = ours[: ours.index(None)] if None in ours else ours
        if PROCESSOR == "aarch64" and name == "zoo in handler":  # it cannot pass a signal frame
            methods = [frame["method"] for frame in threads[name]["frames"]]
            ours = ours[: methods.index("<signal handler called>") + 1]
        assert len(ours) > 2 and ours == theirs[: len(ours)]
        assert len(ours) == len(theirs) or threads[name]["java"]
        assert threads[name]["frames"][-1]["library"] == "libc.so.6"


def test_names_are_demangled(any_jdk, java):
    body = entries(succeeds(hotstack("-m", java(any_jdk, "Natives").pid)))["zoo sleeping"][1]
    name = "libjvm.so+0x" if is_stripped(any_jdk) else " JavaCalls::call_helper(JavaValue*,"
    assert name in body


@pytest.mark.parametrize("kept", ["nothing", "debuglink", "build-id", "debugdata", "deleted"])
def test_stripped_library(any_jdk, java, public, scratch, root, kept):
    library, debug = scratch / "libnatives.so", scratch / "natives.debug"
    succeeds(run("objcopy", "--only-keep-debug", public / "libnatives.so", debug))
    succeeds(run("xz", "-k", debug))
    additions = {
        "debuglink": [f"--add-gnu-debuglink={debug}"],
        "debugdata": ["--add-section", f".gnu_debugdata={debug}.xz"],
    }
    succeeds(run("objcopy", "-S", *additions.get(kept, []), public / "libnatives.so", library))
    setup = []
    if kept == "build-id":  # only in the JVM's own view of the file system
        name = re.search(r"Build ID: (\w\w)(\w+)", run("readelf", "-n", library).stdout)
        place = f"/usr/lib/debug/.build-id/{name[1]}"
        setup = ["mkdir -p /usr/lib/debug", "mount -t tmpfs tmpfs /usr/lib/debug"]
        setup += [f"mkdir -p {place}", f"cp {debug} {place}/{name[2]}.debug"]
    jvm = java(any_jdk, f"-Djava.library.path={scratch}", "Natives", via=container(*setup))
    via = []
    if kept == "deleted":
        library.unlink()
        shutil.copy(public / "libagent.so", library)
        via = ["setpriv", "--bounding-set=-sys_admin,-checkpoint_restore"]
    body = entries(succeeds(hotstack("-m", jvm.pid, via=via)))["zoo in jni"][1]
    assert "Java_Natives_block+0x" in body
    has_names = kept not in ("nothing", "deleted")
    assert ("inner_wait+0x" in body) == has_names and ("libnatives.so+0x" in body) != has_names
    assert ("natives.c:" in body) == (kept in ("debuglink", "build-id"))


def test_compressed_debug_data_gives_the_same_lines(any_jdk, java, public, scratch):
    packed = scratch / "libnatives.so"
    succeeds(run("objcopy", "--compress-debug-sections=zlib", public / "libnatives.so", packed))
    jvms = java(any_jdk, "Natives"), java(any_jdk, f"-Djava.library.path={scratch}", "Natives")
    bodies = [entries(succeeds(hotstack("-m", jvm.pid)))["zoo in jni"][1] for jvm in jvms]
    plain, unpacked = (re.findall(r"\S+ \(libnatives\.so, .*\)", body) for body in bodies)
    assert plain and unpacked == plain


@pytest.mark.releases(25, 99)
def test_foreign_calls(jdk, java, public):
    # Compiling the source nearly fills a small eden, and a collection would then change addresses.
    jvm = java(jdk, "-Xmn160m", ROOT / "tests/java21/Foreign.java", public / "libnatives.so")
    names = ["park", "forever", "upcall", "natives_call", "downcall", "run"]
    assert_in_order(threads_of(jvm.pid)["zoo foreign"], *names)
    assert_parity(jdk, jvm)


def test_busy_threads(jdk, java):
    jvm, partial = java(jdk, "Busy"), []
    for _ in range(25):
        dump = json.loads(hotstack("-m", "--format", "json", jvm.pid).stdout)
        partial += [] if dump["complete"] else [dump["notes"]]
        for thread in filter(lambda thread: thread["java"], dump["threads"]):
            if thread["name"].startswith("zoo busy") and thread["complete"]:
                assert thread["frames"][-1]["library"] == "libc.so.6"
            thread["frames"] = [frame for frame in thread["frames"] if frame["kind"] != "native"]
            assert_plausible(thread)
    assert len(partial) <= 1, partial
