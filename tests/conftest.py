import os
import shutil
import subprocess
import tempfile
import zlib
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import (
    BUILD,
    IS_SANITIZED,
    JDKS,
    STRICT,
    Process,
    require,
    run,
    wait_until,
)
from java_classes import compile_java
from jdks import SUPPORTED, Jdk

JDK_FIXTURES = {"jdk", "any_jdk", "java"}


def pytest_addoption(parser):
    parser.addoption(
        "--sample",
        type=int,
        default=1,
        help="run each test on one JDK in N, or for a large N, one case in N",
    )
    parser.addoption(
        "--one-per-release",
        action="store_true",
        help="let several builds of one release share its tests",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "releases(first, last): the JDKs that the test is for")
    config.addinivalue_line("markers", "static: for the static program, which is not sanitized")
    missing = set(SUPPORTED) - {jdk.release for jdk in JDKS}
    if STRICT and missing and "HOTSTACK_JDKS" not in os.environ:
        raise pytest.UsageError(f"JDK {sorted(missing)} not found: run `make deps jdks`")


def pytest_generate_tests(metafunc):
    if JDKS and "jdk" in metafunc.fixturenames:
        metafunc.parametrize("jdk", JDKS, ids=lambda jdk: jdk.version)


def releases_of(item):
    marker = item.get_closest_marker("releases")
    first, last = marker.args if marker else (8, 99)
    return range(first, last + 1)


def has_turn(jdk, turn):
    builds = [it for it in JDKS if it.release == jdk.release]
    return jdk not in builds or jdk == builds[turn % len(builds)]


def pytest_collection_modifyitems(config, items):
    """Keeps each test on the JDKs that it is for, or says that there is none."""
    groups = {}
    for item in items:
        if IS_SANITIZED and item.get_closest_marker("static"):
            continue
        if not JDKS and JDK_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.skip("needs a JDK: run `make test`, which installs one"))
        parameters = dict(item.callspec.params) if hasattr(item, "callspec") else {}
        jdk = parameters.pop("jdk", None)
        values = [getattr(value, "__name__", value) for value in parameters.values()]
        case = "" if jdk and config.getoption("sample") > len(JDKS) else values
        groups.setdefault(f"{item.path.name} {item.originalname} {case}", []).append((item, jdk))
    items.clear()
    for name, group in groups.items():
        turn = zlib.crc32(name.encode())
        if config.getoption("one_per_release"):
            group = [(item, jdk) for item, jdk in group if not jdk or has_turn(jdk, turn)]
        suited = [item for item, jdk in group if not jdk or jdk.release in releases_of(item)]
        if not suited:
            wanted = releases_of(group[0][0])

            group[0][0].add_marker(
                pytest.mark.skip(f"needs a JDK from {wanted[0]} to {wanted[-1]}")
            )
        step = min(config.getoption("sample"), len(suited) or 1)
        items += suited[turn % step :: step] or [group[0][0]]


@pytest.fixture(scope="session")
def public():
    """A directory that every user can read, outside /tmp, which containers replace."""
    directory = Path(tempfile.mkdtemp(prefix="hotstack-test-", dir="/var/tmp"))
    directory.chmod(0o755)
    if "HOTSTACK_CLASSES" in os.environ:  # an emulated machine is spared the compiling
        shutil.copytree(os.environ["HOTSTACK_CLASSES"], directory, dirs_exist_ok=True)
    elif JDKS:
        compile_java(directory)
    for program in (BUILD / "hotstack", BUILD / "tests/without-call", *BUILD.glob("tests/*.so")):
        shutil.copy(program, directory)
    yield directory
    shutil.rmtree(directory)


@pytest.fixture
def scratch(public):
    directory = Path(tempfile.mkdtemp(dir=public))
    directory.chmod(0o777)
    yield directory
    shutil.rmtree(directory)


@pytest.fixture
def start(scratch):
    started = []

    def start(*command, wait=True, **options):
        started.append(Process(command, scratch, wait=False, **options))
        if wait:
            started[-1].await_ready()
        return started[-1]

    yield start
    for process in reversed(started):  # a tracer must end before what it traces
        process.close()


@pytest.fixture
def java(start, public):
    def java(jdk, *arguments, via=(), **options):
        return start(
            *via,
            jdk.tool("java"),
            "-Xmx256m",
            f"-Djava.library.path={public}",
            "-cp",
            public,
            *arguments,
            **options,
        )

    return java


@pytest.fixture
def any_jdk():
    return JDKS[-1]


@pytest.fixture
def root():
    can_unshare = subprocess.run(["unshare", "--mount", "true"], capture_output=True)
    require(os.geteuid() == 0 and can_unshare.returncode == 0, "needs root, with namespaces")


def copy_of(jdk, directory):
    """Hard links where that is possible. Whoever changes a file must replace it."""
    if run("cp", "-rlL", jdk.home, directory).returncode and not (directory / "bin/java").exists():
        shutil.rmtree(directory, ignore_errors=True)
        run("cp", "-rL", jdk.home, directory)  # Debian's JDK has dangling links, so this may fail
    assert (directory / "bin/java").exists()
    return Jdk(directory, jdk.version)


@pytest.fixture
def own_jdk(jdk, scratch):
    """A copy of the JDK that the test may damage, and that every user can run."""
    return copy_of(jdk, scratch / "jdk")


@pytest.fixture
def spinner(java):
    """Starts a JVM that cannot reach a safepoint."""
    options = [
        "-Xbatch",
        "-XX:+UseSerialGC",
        "-XX:-TieredCompilation",
        "-XX:-UseOnStackReplacement",
    ]
    return lambda jdk: java(jdk, *options, "-XX:-UseCountedLoopSafepoints", "Spin")


@pytest.fixture
def frozen(root):
    """Holds a process in a cgroup of its own, as `docker pause` does."""
    base = Path("/sys/fs/cgroup")
    is_v1 = (base / "freezer").is_dir()
    parent = base / "freezer" if is_v1 else base
    control, stop, go = (
        ("freezer.state", "FROZEN", "THAWED") if is_v1 else ("cgroup.freeze", "1", "0")
    )
    require(os.access(parent, os.W_OK), "needs a writable cgroup file system")

    @contextmanager
    def frozen(process):
        group = parent / f"hotstack-test-{process.pid}"
        group.mkdir()
        try:
            (group / "cgroup.procs").write_text(str(process.pid))
            (group / control).write_text(stop)
            report, done = (control, "FROZEN") if is_v1 else ("cgroup.events", "frozen 1")
            wait_until(lambda: done in (group / report).read_text())
            yield
        finally:
            (group / control).write_text(go)
            (parent / "cgroup.procs").write_text(str(process.pid))
            group.rmdir()

    return frozen
