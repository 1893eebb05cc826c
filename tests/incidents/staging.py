"""Stages an incident or a healthy JVM, and judges what `hotstack analyze` says of it."""

import atexit
import fcntl
import functools
import hashlib
import importlib
import json
import os
import re
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jdks import Jdk, find_jdks

HERE = Path(__file__).resolve().parent
CGROUPS = Path("/sys/fs/cgroup")
LOOPBACK = "127.0.0.1"
COMPILED = ("-Xcomp", "-XX:TieredStopAtLevel=1")
# Each was written without sight of the rules.
BLIND = ("fresh", "reported", "field", "paged", "night")
SETS = {
    "known": ("known", "CASES"),
    "healthy": ("healthy", "CASES"),
    **{it: (it, "CASES") for it in BLIND},
    **{f"{it}-healthy": (it, "HEALTHY") for it in BLIND},
}
# Cores are as large as the memory that a JVM has reserved, unless that is kept small.
SMALL = ["-Xss512k", "-XX:CompressedClassSpaceSize=32m", "-XX:ReservedCodeCacheSize=32m"]
WITH_CORES = ["env", "MALLOC_ARENA_MAX=1", "prlimit", "--core=unlimited"]

Json = dict[str, Any]


@dataclass(frozen=True)
class Case:
    name: str  # kebab-case, unique
    program: str  # "MainClass scenario args"
    says: tuple[str, ...] = ()  # regexes that all match the first finding; none if it is healthy
    jars: tuple[str, ...] = ()  # names under /usr/share/java, without .jar
    flags: tuple[str, ...] = ()  # JVM flags
    via: tuple[str, ...] = ()  # command prefix
    releases: tuple[int, int] = (8, 99)
    needs: tuple[str, ...] = ()  # keys of NEEDS
    values: tuple[str, ...] = ()  # regexes that match with --values, and only with it
    in_core: tuple[str, ...] | None = None  # `says` for a core, if a core can tell
    source: str = ""  # for fresh cases: the public report that it is modelled on

    def suits(self, jdk: Jdk) -> bool:
        return self.releases[0] <= jdk.release <= self.releases[1]


class Unavailable(Exception):
    """This machine lacks something that the case needs."""


class NotStaged(Exception):
    """The program did not reach its state."""


def cases(name: str) -> list[Case]:
    module, variable = SETS[name]
    return list(getattr(importlib.import_module(module), variable))


def require(condition: object, what: str) -> None:
    if not condition:
        raise Unavailable(f"needs {what}")


def wait_until(condition: Callable[[], object], what: str, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise NotStaged(f"waited in vain for {what}")
        time.sleep(0.05)


# Compiling


def jar(name: str) -> Path:
    return Path(f"/usr/share/java/{name}.jar")


def compile_all(sources: list[Path], path: list[Path], output: Path) -> str:
    """Compiles each file for the oldest release that takes it. Gives the errors of the rest."""
    jdk = find_jdks()[-1]
    javac = [jdk.tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-nowarn", "-proc:none"]
    javac += ["-encoding", "UTF-8", "-d", str(output), "-cp", ":".join(map(str, [output, *path]))]
    errors = ""
    for release in (it for it in (8, 11, 17, 21) if it <= jdk.release):
        target = ["--release", str(release)] if jdk.release > 8 else []
        batch, sources, errors = sources, [], ""
        while batch:
            result = subprocess.run([*javac, *target, *batch], capture_output=True, text=True)
            if result.returncode == 0:
                break
            errors += result.stderr
            blamed = re.findall(r"^(.*\.java):\d+: error", result.stderr, re.M)
            failed = [it for it in batch if str(it) in blamed] or batch
            sources += failed
            batch = [it for it in batch if it not in failed]
        if not sources:
            break
    return errors


@functools.cache
def classes(build: Path, folder: str) -> Path:
    """The compiled classes of a source folder, beside `errors`, which has what javac said."""
    sets = [name for name, (module, _) in SETS.items() if (module in BLIND) == (folder == "fresh")]
    path = sorted({jar(it) for name in sets for case in cases(name) for it in case.jars})
    path = [it for it in path if it.exists()]
    if folder != "java":
        path.append(classes(build, "java"))  # for Stage
    sources = sorted((HERE / folder).glob("*.java"))
    digest = hashlib.sha256(repr((path, find_jdks()[-1].release)).encode())
    for source in sources:
        digest.update(source.read_bytes())
    output = build / "incidents" / f"{folder}-{digest.hexdigest()[:16]}"
    output.mkdir(parents=True, exist_ok=True)
    with (output / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (output / "errors").exists():
            (output / "errors").write_text(compile_all(sources, path, output))
    return output


def class_path(case: Case, build: Path) -> str:
    main = case.program.split()[0]
    folders = ["fresh", "java", "java21"] if case.source else ["java", "java21", "fresh"]
    home = next((it for it in folders if (HERE / it / f"{main}.java").exists()), folders[0])
    for name in case.jars:
        require(jar(name).exists(), f"{jar(name)}: run `scripts/install-packages incidents`")
    own = classes(build, home)
    if not (own / f"{main}.class").exists():
        raise NotStaged(f"{main} was not compiled: see {own / 'errors'}")
    return ":".join(map(str, dict.fromkeys([own, classes(build, "java"), *map(jar, case.jars)])))


# Staging


def descendants(pid: int) -> list[int]:
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += [int(it) for it in listing.read_text().split()]
    return found + [it for child in found for it in descendants(child)]


@contextmanager
def process(*command: object, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen([str(word) for word in command], **options) as child:
        try:
            yield child
        finally:
            if child.poll() is None:
                for pid in [child.pid, *descendants(child.pid)]:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)


@dataclass
class Jvm:
    """A staged JVM. Before it starts, each need adds to its command and its facts."""

    directory: Path
    cleanup: ExitStack
    via: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    stdout: Any = None
    ready_line: str = "ready"
    ready_at: float = 0
    child: "subprocess.Popen[bytes]" = field(init=False)

    @property
    def pid(self) -> int:
        return self.child.pid

    def log(self) -> str:
        return (self.directory / "log").read_text(errors="replace")

    def offer(self, name: str, value: object) -> None:
        """Gives `a.b` to the program as a property, and to the regexes as `{a_b}`."""
        self.flags.append(f"-D{name}={value}")
        self.facts[name.replace(".", "_")] = str(value)

    def check_alive(self) -> None:
        if self.child.poll() is not None:
            raise NotStaged(f"exited with {self.child.returncode}: {self.log()[-1500:]}")

    def is_ready(self) -> bool:
        self.check_alive()
        return bool(re.search(f"^{self.ready_line}$", self.log(), re.M))

    def age(self, seconds: float) -> None:
        """Returns once the state has lasted that long."""
        time.sleep(max(0, self.ready_at + seconds - time.monotonic()))
        self.check_alive()

    def core(self) -> Path:
        """Ends the JVM, which must have been staged with `core=True`."""
        Path(f"/proc/{self.pid}/coredump_filter").write_text("0x33")  # the JVM widens it
        self.child.send_signal(signal.SIGABRT)
        self.child.wait(120)
        for core in self.directory.glob("core*"):
            return core
        raise NotStaged("left no core")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def start_database(install: list[str], serve: list[str], stop: signal.Signals) -> int:
    """One server for the whole run. `{data}` and `{port}` are filled in. Gives its port."""
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    data = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hotstack-database-"))
    options: Json = {"cwd": data, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if os.geteuid() == 0:  # they refuse to run as root
        os.chown(data, 65534, 65534)
        options |= {"user": 65534, "group": 65534, "extra_groups": []}
    subprocess.run([it.format(data=data) for it in install], check=True, **options)
    port = free_port()
    server = subprocess.Popen([it.format(data=data, port=port) for it in serve], **options)
    cleanup.callback(server.wait)
    cleanup.callback(server.send_signal, stop)
    return port


@functools.cache
def start_postgresql() -> int:
    servers = sorted(Path("/usr/lib/postgresql").glob("*/bin"))
    require(servers, "PostgreSQL: run `scripts/install-packages incidents`")
    install = f"{servers[-1]}/initdb -N -A trust -U postgres --no-locale -E UTF8 {{data}}"
    serve = f"{servers[-1]}/postgres -D {{data}} -k {{data}} -h {LOOPBACK} -p {{port}}"
    # The check ends the slow queries of a JVM that is gone.
    settings = " --max_connections=300 --fsync=off --client_connection_check_interval=1000"
    port = start_database(install.split(), (serve + settings).split(), signal.SIGQUIT)
    probe = f"{servers[-1]}/pg_isready -q -U postgres -h {LOOPBACK} -p {port}".split()
    wait_until(lambda: subprocess.run(probe).returncode == 0, "PostgreSQL")
    return port


@functools.cache
def start_mariadb() -> int:
    server = Path("/usr/sbin/mariadbd")
    require(server.exists(), "MariaDB: run `scripts/install-packages incidents`")
    serve = f"{server} --no-defaults --datadir={{data}} --socket={{data}}/socket --port={{port}}"
    settings = f" --bind-address={LOOPBACK} --skip-grant-tables --innodb-log-file-size=4M"
    port = start_database(["mkdir", "{data}/shop"], (serve + settings).split(), signal.SIGKILL)

    def greets() -> bool:
        with suppress(OSError), socket.create_connection((LOOPBACK, port)) as link:
            return bool(link.recv(1))
        return False

    wait_until(greets, "MariaDB")
    return port


def listen(jvm: Jvm, serve: Callable[[socket.socket], None] | None = None) -> int:
    listener = jvm.cleanup.enter_context(socket.create_server((LOOPBACK, 0), backlog=1024))
    jvm.cleanup.callback(listener.shutdown, socket.SHUT_RDWR)  # wakes the acceptor

    def accept() -> None:
        with ExitStack() as connections, suppress(OSError):
            while True:
                connection = connections.enter_context(listener.accept()[0])
                if serve:
                    threading.Thread(target=serve, args=[connection], daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    return int(listener.getsockname()[1])


def cgroup(jvm: Jvm, controller: str, v1: dict[str, str], v2: dict[str, str]) -> Path:
    """The JVM joins before it starts, so that it sizes itself as it would in a pod."""
    is_v1 = not (CGROUPS / "cgroup.controllers").exists()
    group = (CGROUPS / controller if is_v1 else CGROUPS).resolve() / jvm.directory.name
    require(os.access(group.parent, os.W_OK), f"a writable {controller} cgroup")

    def remove() -> bool:
        with suppress(OSError):  # it is busy until its last thread is gone
            group.rmdir()
        return not group.exists()

    group.mkdir(exist_ok=True)
    jvm.cleanup.callback(wait_until, remove, f"{group} to empty")
    for name, value in (v1 if is_v1 else v2).items():
        require((group / name).exists(), f"{name} in a cgroup")
        (group / name).write_text(value)
    jvm.via += ["sh", "-c", 'echo $$ >"$0" && exec "$@"', str(group / "cgroup.procs")]
    return group


# A need prepares up to its `yield`, and goes on from there when the program is ready.
Need = Iterator[None]
DATABASE_LOCK = threading.Lock()


def database(jvm: Jvm, start: Callable[[], int], scheme: str, path: str) -> Need:
    with DATABASE_LOCK:
        port = start()
    jvm.offer("db.port", port)
    jvm.offer("db.url", f"jdbc:{scheme}://{LOOPBACK}:{port}/{path}")
    yield


def silent_peer(jvm: Jvm) -> Need:
    jvm.offer("peer.port", listen(jvm))
    yield


def echo_peer(jvm: Jvm) -> Need:
    def echo(connection: socket.socket) -> None:
        with suppress(OSError):
            while data := connection.recv(4096):
                time.sleep(0.02)
                connection.sendall(data)

    jvm.offer("echo.port", listen(jvm, echo))
    yield


def full_backlog(jvm: Jvm) -> Need:
    """The kernel drops further SYNs, so a connect hangs for two minutes."""
    listener = jvm.cleanup.enter_context(socket.create_server((LOOPBACK, 0), backlog=0))
    jvm.cleanup.enter_context(socket.create_connection(listener.getsockname()))
    jvm.offer("peer.port", listener.getsockname()[1])
    yield


def silent_dns(jvm: Jvm) -> Need:
    """A name server on loopback, in a resolv.conf that only this JVM sees."""
    can_unshare = subprocess.run(["unshare", "--mount", "true"], capture_output=True)
    require(can_unshare.returncode == 0, "root, with namespaces")
    address = "127.53.{}.{}".format(*os.urandom(2))
    jvm.cleanup.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind((address, 53))
    options = "options timeout:30 attempts:5"
    (jvm.directory / "resolv.conf").write_text(f"nameserver {address}\n{options}\n")
    (jvm.directory / "nsswitch.conf").write_text("passwd: files\nhosts: files dns\n")
    mounts = "for f in resolv.conf nsswitch.conf; do mount --bind $f /etc/$f; done"
    jvm.via += ["unshare", "--mount", "sh", "-ec", f'{mounts}; exec "$@"', "sh"]
    yield


def silent_clients(jvm: Jvm) -> Need:
    """Connections to the `port` that the program has printed."""
    yield
    for _ in range(8):
        jvm.cleanup.enter_context(socket.create_connection((LOOPBACK, int(jvm.facts["port"])), 30))


def full_pipe(jvm: Jvm) -> Need:
    reader = jvm.cleanup.enter_context(process("sleep", 3600, stdin=subprocess.PIPE))
    assert reader.stdin
    jvm.stdout = reader.stdin
    jvm.facts["reader_pid"] = str(reader.pid)
    yield
    reader.stdin.close()  # or we too would have an end of the pipe


def locked_file(jvm: Jvm) -> Need:
    path = jvm.directory / "ledger.db"
    script = "import fcntl, sys; fcntl.lockf(f := open(sys.argv[1], 'w'), fcntl.LOCK_EX); input(1)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    locker = jvm.cleanup.enter_context(process(sys.executable, "-c", script, path, **pipes))
    assert locker.stdout and locker.stdout.read(1)
    jvm.offer("lock.file", path)
    jvm.facts["locker_pid"] = str(locker.pid)
    yield


def quarter_cpu(jvm: Jvm) -> Need:
    cgroup(jvm, "cpu", {"cpu.cfs_quota_us": "25000"}, {"cpu.max": "25000 100000"})
    if (CGROUPS / "cpuacct").is_dir():
        cgroup(jvm, "cpuacct", {}, {})
    yield


def few_pids(jvm: Jvm) -> Need:
    cgroup(jvm, "pids", {"pids.max": "120"}, {"pids.max": "120"})
    yield


def stopped(jvm: Jvm) -> Need:
    yield
    jvm.child.send_signal(signal.SIGSTOP)


def frozen(jvm: Jvm) -> Need:
    group = cgroup(jvm, "freezer", {}, {})
    yield
    if (state := group / "freezer.state").exists():
        state.write_text("FROZEN")
        jvm.cleanup.callback(state.write_text, "THAWED")  # or SIGKILL would wait
    else:
        (group / "cgroup.freeze").write_text("1")


def debug_agent(jvm: Jvm, suspend: str = "n") -> Need:
    jvm.facts["debug_port"] = port = str(free_port())
    options = f"transport=dt_socket,server=y,suspend={suspend},address={LOOPBACK}:{port}"
    jvm.flags.append(f"-agentlib:jdwp={options}")
    if suspend == "y":
        jvm.ready_line = "Listening for transport .*"
    yield


def debugger(jvm: Jvm, is_breakpoint: bool = False) -> Need:
    """Suspends all threads, or each one that enters the `class` that the program has printed."""
    yield from debug_agent(jvm)
    link = socket.create_connection((LOOPBACK, int(jvm.facts["debug_port"])))
    jvm.cleanup.enter_context(link).sendall(b"JDWP-Handshake")
    link.recv(14, socket.MSG_WAITALL)
    command, data = (1, 8), b""  # VirtualMachine.Suspend
    if is_breakpoint:  # EventRequest.Set: METHOD_ENTRY, EVENT_THREAD, one ClassMatch
        name = jvm.facts["class"].encode()
        command, data = (15, 1), struct.pack(">BBIBI", 40, 1, 1, 5, len(name)) + name
    link.sendall(struct.pack(">IIBBB", 11 + len(data), 1, 0, *command) + data)
    link.recv(11, socket.MSG_WAITALL)


NEEDS: dict[str, Callable[[Jvm], Need]] = {
    "cpu": lambda jvm: iter(()),  # only tells the scorer to run one at a time
    "postgresql": lambda jvm: database(
        jvm, start_postgresql, "postgresql", "postgres?user=postgres"
    ),
    "mariadb": lambda jvm: database(jvm, start_mariadb, "mariadb", "shop?user=root"),
    "silent-peer": silent_peer,
    "echo-peer": echo_peer,
    "full-backlog": full_backlog,
    "silent-dns": silent_dns,
    "silent-clients": silent_clients,
    "full-pipe": full_pipe,
    "locked-file": locked_file,
    "quarter-cpu": quarter_cpu,
    "few-pids": few_pids,
    "stopped": stopped,
    "frozen": frozen,
    "debug-agent": debug_agent,
    "awaited-debugger": functools.partial(debug_agent, suspend="y"),
    "debugger": debugger,
    "breakpoint": functools.partial(debugger, is_breakpoint=True),
}


@contextmanager
def staged(case: Case, jdk: Jdk, build: Path, core: bool = False) -> Iterator[Jvm]:
    """A JVM that has just reached the state of the case."""
    path = class_path(case, build.resolve())
    if unknown := set(case.needs) - set(NEEDS):
        raise NotStaged(f"no such need: {sorted(unknown)}")
    with ExitStack() as cleanup:
        directory = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="hotstack-case-"))
        jvm = Jvm(Path(directory), cleanup)
        if core:
            pattern = Path("/proc/sys/kernel/core_pattern").read_text()
            require(pattern.startswith("core"), "a kernel.core_pattern that starts with 'core'")
            jvm.via, jvm.flags = [*WITH_CORES], [*SMALL]
        needs = [NEEDS[name](jvm) for name in case.needs]
        for need in needs:
            next(need, None)
        command = [*jvm.via, *case.via, jdk.tool("java"), "-Xmx128m", *jvm.flags, *case.flags]
        command += ["-cp", path, *case.program.split()]
        log = cleanup.enter_context((jvm.directory / "log").open("a"))
        streams = {"stdin": subprocess.PIPE, "stdout": jvm.stdout or log, "stderr": log}
        cleanup.callback(remove_leftovers, jvm)
        jvm.child = cleanup.enter_context(process(*command, cwd=directory, **streams))
        wait_until(jvm.is_ready, "`ready`")
        jvm.facts |= {"pid": str(jvm.pid), **dict(re.findall(r"^(\w+)=(.*)$", jvm.log(), re.M))}
        for need in needs:
            next(need, None)
        jvm.ready_at = time.monotonic()
        yield jvm


def remove_leftovers(jvm: Jvm) -> None:
    if hasattr(jvm, "child"):
        for pattern in (f"hsperfdata_*/{jvm.pid}", f".java_pid{jvm.pid}"):
            for leftover in Path("/tmp").glob(pattern):
                leftover.unlink(missing_ok=True)


# Judging


def analyze(program: Path, *arguments: object) -> Json:
    """The report. If there is none, `error` says why."""
    command = [str(it) for it in (program, "analyze", "--format", "json", *arguments)]
    try:
        result = subprocess.run(command, capture_output=True, timeout=120)
        return dict(json.loads(result.stdout.decode(errors="replace")))
    except subprocess.TimeoutExpired:
        return {"error": "analyze hangs"}
    except ValueError:
        return {"error": f"exit {result.returncode}: {result.stderr.decode(errors='replace')}"}


def text_of(finding: Json) -> str:
    lines = [finding.get("kind"), finding.get("summary"), *(finding.get("evidence") or [])]
    lines += [*(finding.get("culprits") or []), finding.get("advice")]
    for frame in finding.get("frames") or []:
        is_text = isinstance(frame, str)
        lines.append(frame if is_text else f"{frame.get('class')}.{frame.get('method')}")
    return "\n".join(str(line) for line in lines if line)


def matches(pattern: str, text: str, facts: dict[str, str]) -> bool:
    for name, value in facts.items():
        pattern = pattern.replace(f"{{{name}}}", re.escape(value))
    return bool(re.search(pattern, text, re.I | re.M))


def judge(case: Case, report: Json, facts: dict[str, str], core: bool = False) -> list[str]:
    """What is wrong with a report that was made without --values. Nothing, if it is right."""
    if "findings" not in report:
        return [f"no report: {report.get('error', '').strip()}"]
    findings = [it for it in report["findings"] if not (core and it.get("kind") == "crash")]
    if not case.says:
        return [f"false alarm: {it.get('kind')}: {it.get('summary')}" for it in findings]
    if not findings:
        return ["no finding"]
    first, everything = text_of(findings[0]), "\n".join([str(report), *map(text_of, findings)])
    wanted = (case.in_core or ()) if core else case.says
    kind = findings[0].get("kind")
    lacks = [f"{kind} lacks /{it}/" for it in wanted if not matches(it, first, facts)]
    return lacks + [f"shows /{it}/ unasked" for it in case.values if matches(it, everything, facts)]


def judge_values(case: Case, report: Json, facts: dict[str, str]) -> list[str]:
    """What is missing from a report that was made with --values."""
    if not report.get("findings"):
        return ["no finding with --values"]
    first = text_of(report["findings"][0])
    return [f"--values lacks /{it}/" for it in case.values if not matches(it, first, facts)]
