"""Other releases, heaps and flags than the rest of the tests use; and JVMs that nobody has seen."""

import json
import re

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from draws import UNLOCK, draws, run_draw
from findings import analysis
from harness import JDKS, entries, hotstack, jstack, require, run, succeeds
from jdks import BETWEEN, find_more_jdks
from oracle import assert_parity, assert_same_threads
from runners import assert_runners
from test_running_code import ROUNDS

OTHERS = {version: find_more_jdks(f"conda-{version}") for version in BETWEEN}
CONCURRENT_COLLECTORS = [
    pytest.param("-XX:+UseZGC", marks=pytest.mark.releases(17, 99)),
    pytest.param("-XX:+UseShenandoahGC", marks=pytest.mark.releases(17, 99)),
]


@pytest.fixture(params=BETWEEN)
def other_jdk(request):
    require(OTHERS[request.param], f"needs JDK {request.param}: run `make jdks`")
    return OTHERS[request.param][0]


@pytest.mark.parametrize("seed, build", list(draws(JDKS + sum(OTHERS.values(), []), 1, 12)))
def test_a_few_draws_of_the_sweep(seed, build, start, public):
    run_draw(seed, build, start, public)


def test_releases_between(other_jdk, java):
    assert_parity(other_jdk, java(other_jdk, "-Xbatch", "Zoo"), "-l")
    assert_runners(java(other_jdk, "Runners"), ROUNDS)


def test_cores_of_releases_between(other_jdk, java):
    jvm = java(other_jdk, *SMALL, "-Xbatch", "Natives", via=WITH_CORES)
    theirs = jstack(other_jdk, jvm)
    assert "JVM_Sleep" in succeeds(hotstack("-m", jvm.pid))
    assert_same_threads(succeeds(hotstack(kernel_core(jvm))), theirs)


@pytest.mark.releases(21, 99)
@pytest.mark.parametrize("heap", ["-Xmx300m", "-Xmx3g", "-Xmx6g", "-XX:MaxRAMPercentage=23"])
def test_zgc_heaps_of_any_size(jdk, start, public, heap):
    generational = ["-XX:+ZGenerational"] if jdk.release < 23 else []
    jvm = start(jdk.tool("java"), "-XX:+UseZGC", *generational, heap, "-cp", public, "Cycles", "gc")
    assert [it["kind"] for it in analysis("-F", jvm.pid)["findings"]].count("deadlock") == 3


@pytest.mark.parametrize(
    "options", ["", "-XX:BiasedLockingStartupDelay=0 -XX:+UseCompactObjectHeaders"]
)
def test_running_frames_have_only_their_own_locks(jdk, java, options):
    jvm = java(jdk, "-XX:+IgnoreUnrecognizedVMOptions", *UNLOCK, *options.split(), "Runners")
    assert_runners(jvm, 2 * ROUNDS)


@pytest.mark.parametrize("collector", CONCURRENT_COLLECTORS)
def test_synchronizers_of_running_threads(jdk, java, collector):
    assert_runners(java(jdk, collector, "Runners"), 20, "-l")


def test_synchronizers_without_allocation_buffers(other_jdk, java):
    assert_runners(java(other_jdk, "-XX:+UseParallelGC", "-XX:-UseTLAB", "Runners"), 10, "-l")


@pytest.mark.parametrize("collector", CONCURRENT_COLLECTORS)
def test_synchronizers_in_a_heap_that_is_traced_ahead(jdk, java, collector):
    jvm = java(jdk, collector, "-Xms1g", "-Xmx1g", "Crowd", 8, 5, 150)
    results = [hotstack("-F", "-l", jvm.pid) for _ in range(4)]
    whole = [result.stdout for result in results if "may be missing" not in result.stderr]
    theirs = jstack(jdk, jvm, "-l").count("\t- <0x")
    assert theirs and {dump.count("\t- <0x") for dump in whole} == {theirs}


@pytest.mark.releases(11, 99)
def test_synchronizers_on_a_page_that_zgc_has_handed_out_again(jdk, java):
    jvm = java(jdk, "-XX:+UnlockExperimentalVMOptions", "-XX:+UseZGC", "Successors", 2000)
    assert hotstack("-F", "-l", jvm.pid).stdout.count("(a Successors$Token)") == 2000


@pytest.mark.releases(11, 99)
def test_old_copies_of_locks_that_zgc_has_moved_are_not_listed(jdk, java):
    jvm = java(jdk, *UNLOCK, "-XX:+UseZGC", "-Xmx256m", "Cycles", "gc")
    ours = succeeds(hotstack("-F", "-l", jvm.pid)).count("\t- <0x")
    assert ours == jstack(jdk, jvm, "-l").count("\t- <0x") > 0


def rename(jdk, old, new):
    """Makes a JVM that no test has seen, by changing a string of its libjvm."""
    libjvm = jdk.libjvm
    content = libjvm.read_bytes()
    assert old in content and len(old) == len(new)
    libjvm.unlink()
    libjvm.write_bytes(content.replace(old, new))


def remove_from_tables(jdk, name):
    """Respells the field, in every type that has one of that name."""
    field = name.split("::")[1].encode()
    rename(jdk, field + b"\0", field[:-1] + b"#\0")


def test_an_unknown_vendor_is_read_and_named_as_untested(jdk, own_jdk, java, scratch):
    assert "untested" not in hotstack("-F", java(jdk, "Idle").pid).stderr
    rename(own_jdk, b"OpenJDK 64-Bit Server VM", b"NovelVM 64-Bit Server VM")
    jvm = java(own_jdk, "-Xshare:off", "Cycles")
    assert_parity(jdk, jvm)
    result = hotstack("-F", "-o", scratch / "saved", jvm.pid)
    assert "this release is untested (NovelVM" in result.stderr
    for source in (["-F", jvm.pid], [scratch / "saved"]):
        assert json.loads(succeeds(hotstack("--format=json", *source)))["vm"]["untested"]


def test_an_unknown_release_is_named_as_untested(any_jdk, java):
    jvm = java(any_jdk, "Cycles")
    symbols = run("nm", any_jdk.libjvm).stdout
    found = re.search(r"(\w+) . _ZN19Abstract_VM_Version17_vm_major_versionE", symbols)
    require(found, "needs a libjvm that has its symbols")
    base = re.search(r"(?m)^(\w+)-.*libjvm.so", jvm.proc("maps").read_text())[1]
    with jvm.proc("mem").open("r+b") as memory:
        memory.seek(int(base, 16) + int(found[1], 16))
        memory.write(bytes([99]))
    result = hotstack("-F", jvm.pid)
    assert "Found 3 deadlocks" in succeeds(result) and "untested" in result.stdout


@pytest.mark.releases(25, 99)
def test_a_failed_check_loses_only_what_depends_on_it(jdk, own_jdk, java, scratch):
    rename(own_jdk, b"\0_page_table\0", b"\0_page_tablE\0")
    jvm = java(own_jdk, "-Xshare:off", "-XX:+UseZGC", "Cycles", "gc")
    result = hotstack("-F", jvm.pid)
    assert result.returncode == 3 and "\tat Cycles.hold(" in result.stdout
    assert "tables lack ZHeap::_page_table, so objects that have moved" in result.stderr
    (scratch / "saved").write_text(result.stdout)
    for source in (["-F", jvm.pid], [scratch / "saved"]):
        report = hotstack("analyze", *source).stdout
        assert "some objects could not be found" in report and "No findings" not in report
    findings = analysis(jvm.pid)
    assert [it["kind"] for it in findings["findings"]].count("deadlock") == 3
    assert any("the JVM was asked, because" in note for note in findings["notes"])


@pytest.mark.parametrize(
    "collector, name",
    [
        ("-XX:+UseParallelGC", "PSOldGen::_object_space"),
        ("-XX:+UseSerialGC", "DefNewGeneration::_eden_space"),
        ("-XX:+UseG1GC", "G1CollectedHeap::_hrm"),
    ],
)
def test_a_name_that_the_heap_needs_is_missed_only_by_its_search(
    jdk, own_jdk, java, collector, name
):
    remove_from_tables(own_jdk, name)
    jvm = java(own_jdk, "-Xshare:off", collector, "Cycles")
    assert "Found 3 deadlocks" in succeeds(hotstack("-F", jvm.pid))
    result = hotstack("-F", "-l", jvm.pid)
    assert result.returncode == 3 and "Found 3 deadlocks" in result.stdout
    assert result.stderr.count(f"tables lack {name}, so the heap cannot be searched") == 1


@pytest.mark.releases(9, 99)
def test_compiler_threads_are_not_called_idle_for_lack_of_a_name(jdk, own_jdk, java):
    assert "No compile task" in hotstack("-F", java(jdk, "Idle").pid).stdout
    remove_from_tables(own_jdk, "CompileTask::_comp_level")
    result = hotstack("-F", java(own_jdk, "-Xshare:off", "Idle").pid)
    assert result.returncode == 3 and "No compile task" not in result.stdout
    assert "tables lack CompileTask::_comp_level" in result.stderr


@pytest.mark.parametrize("other_jdk", ["25.0.1"], indirect=True)
def test_a_release_that_lists_no_compile_tasks_gives_a_whole_dump(other_jdk, java):
    dump = succeeds(hotstack("-F", java(other_jdk, "Idle").pid))
    assert '"C2 CompilerThread0"' in dump and "No compile task" not in dump


@pytest.mark.releases(11, 99)
def test_stacks_are_read_without_the_masks_of_zgc(jdk, own_jdk, java):
    remove_from_tables(own_jdk, "ZGlobalsForVMStructs::_instance_p")
    jvm = java(own_jdk, "-Xshare:off", *UNLOCK, "-XX:+UseZGC", "Cycles")
    result = hotstack("-F", "-l", jvm.pid)
    assert result.returncode == 3 and "\tat Cycles.hold(" in result.stdout
    assert "GlobalsForVMStructs::_instance_p, so no object can be read" in result.stderr


def test_a_jvm_that_lacks_a_name_that_all_reading_needs_is_refused(jdk, own_jdk, java):
    remove_from_tables(own_jdk, "JavaThread::_threadObj")
    result = hotstack("-F", java(own_jdk, "-Xshare:off", "Idle").pid)
    assert result.returncode == 1 and "its tables lack JavaThread::_threadObj" in result.stderr


@pytest.mark.releases(8, 24)
def test_a_running_frame_that_cannot_be_read_says_so(jdk, own_jdk, java):
    rename(own_jdk, b"_metadata_offset\0", b"_metadata_offseT\0")
    jvm = java(own_jdk, "-Xshare:off", "Runners")
    for _ in range(3):
        result = hotstack("-F", jvm.pid)
        assert result.returncode == 3
        assert "<stack incomplete: " in entries(result.stdout)["zoo spinning"][1]
