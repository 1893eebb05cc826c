"""JVMs drawn by chance, each compared with what it says of itself.

A seed and a JDK decide all else. We read first: the JVM's own tools bring stale references up to
date as they go, and so would hide a fault.
"""

import functools
import json
import random
import re
from dataclasses import dataclass

import pytest
from findings import analysis
from harness import deadlock_report, hotstack, jstack, run, succeeds, wait_until
from inside import KEEPERS, assert_histogram, assert_shelf, assert_vitals
from known_values import assert_known_values, values_command
from oracle import assert_parity, assert_same_threads, without_addresses
from runners import assert_runners
from test_running_code import assert_plausible
from test_virtual import CYCLES, cycles, our_stacks, their_stacks

UNLOCK = ["-XX:+UnlockExperimentalVMOptions", "-XX:+UnlockDiagnosticVMOptions"]
# These wake after each collection.
COLLECTORS_HELPERS = (
    "Reference Handler",
    "Finalizer",
    "Common-Cleaner",
    "Surrogate Locker",
    "StringDedup",
    "Notification",
)
COLLECTORS = [
    "-XX:+UseG1GC",
    "-XX:+UseSerialGC",
    "-XX:+UseParallelGC",
    "-XX:+UseConcMarkSweepGC",
    "-XX:+UseZGC",
    "-XX:+UseZGC -XX:+ZGenerational",
    "-XX:+UseZGC -XX:-ZGenerational",
    "-XX:+UseShenandoahGC",
    "-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational",
]
# At most one of each row, where the JVM takes it.
CHOICES = [
    ["-XX:-UseCompressedOops", "-XX:HeapBaseMinAddress=96g", "-XX:ObjectAlignmentInBytes=32"],
    [
        "-XX:-UseCompressedClassPointers",
        "-XX:+UseCompactObjectHeaders",
        "-XX:-UseCompactObjectHeaders",
    ],
    [
        "-XX:LockingMode=0",
        "-XX:LockingMode=1",
        "-XX:LockingMode=2",
        "-XX:+UseObjectMonitorTable",
        "-XX:-UseObjectMonitorTable",
        "-XX:-UseBiasedLocking",
        "-XX:+UseBiasedLocking -XX:BiasedLockingStartupDelay=0",
    ],
    ["-Xshare:off", "-XX:-CompactStrings", "-XX:+UseStringDeduplication", "-XX:-UsePerfData"],
    ["-Xint", "-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation", "-XX:+DebugNonSafepoints"],
    [
        "-XX:+PreserveFramePointer",
        "-XX:-UseTLAB",
        "-XX:-SegmentedCodeCache",
        "-XX:+ExplicitGCInvokesConcurrent",
    ],
]
ZONES = [
    None,
    "UTC",
    "Asia/Tokyo",
    "America/St_Johns",
    ":/usr/share/zoneinfo/Pacific/Kiritimati",
    "EST5EDT",
    "<+0545>-5:45",
    "No/Such_Zone",
]


@functools.cache
def takes(jdk, *options):
    result = run(jdk.tool("java"), *UNLOCK, *options, "-version")
    return result.returncode == 0 and not re.search(
        "Ignoring option|not supported|Unrecognized", result.stderr
    )


def draw_options(chance, jdk):
    collectors = chance.sample(COLLECTORS, len(COLLECTORS))
    options = next(it.split() for it in collectors if takes(jdk, *it.split()))
    megabytes = round(2 ** chance.uniform(7, 16))
    if chance.random() < 0.85:
        options.append(f"-Xmx{megabytes}m")
    if not re.search("ZGC|Shenandoah", options[0]):  # or a large heap would be filled
        options.append(f"-Xmn{chance.randrange(16, 100)}m")
    for row in CHOICES:
        for choice in chance.sample(row, len(row)) if chance.random() < 0.45 else []:
            if takes(jdk, *options, *choice.split()):
                options += choice.split()
                break
    return options


@dataclass
class Draw:
    jdk: object
    chance: random.Random
    options: list
    launch: object
    public: object

    @property
    def in_order(self):
        """jstack lists synchronizers as it happens to reach them under these two."""
        return not re.search("ZGC|Shenandoah", self.options[0])

    def collect(self, jvm, count):
        for done in range(1, count + 1):
            jvm.tell()
            wait_until(lambda: jvm.output().count("collected") == done, 120)

    def zoo(self):
        jvm = self.launch("-Xbatch", "Zoo")
        self.collect(jvm, self.chance.randrange(4))
        assert_parity(self.jdk, jvm, "-l", in_order=self.in_order)

    def deadlocks(self):
        jvm = self.launch("Cycles", "gc")
        kinds = [it["kind"] for it in analysis("-F", jvm.pid)["findings"]]
        assert kinds.count("deadlock") == 3 and "orphaned_lock" in kinds
        assert "Found 3 deadlocks" in assert_parity(self.jdk, jvm)
        if takes(self.jdk, "-XX:AltTempDir=/tmp"):
            other = self.launch(f"-XX:AltTempDir={jvm.directory}", "Idle")
            for _ in range(2):
                assert "Idle.main" in succeeds(hotstack("--no-fallback", other.pid))
            other.assert_unharmed()

    def natives(self):
        assert_parity(self.jdk, self.launch("-Xbatch", "Natives"))

    def restless(self):
        jvm = self.launch("-Xbatch", "Restless")
        results = [between_collections(jvm, *options) for options in (["-l"], []) * 4]
        assert sum(result.returncode != 0 for result in results) <= 1, [it.stderr for it in results]
        for options, some in ((["-l"], results[::2]), ([], results[1::2])):
            theirs = without_addresses(jstack(self.jdk, jvm, *options))
            for ours in (without_addresses(it.stdout) for it in some if it.returncode == 0):
                assert_same_threads(ours, theirs, in_order=False, ignored=COLLECTORS_HELPERS)
                # The JVM makes its report in a pause of its own, when the objects may be elsewhere.
                reports = [re.sub(r"0x\w+", "", deadlock_report(it)) for it in (ours, theirs)]
                assert reports[0] == reports[1]

    def runners(self):
        jvm = self.launch("Runners")
        assert_runners(jvm, 20)
        assert_runners(jvm, 6, "-l")
        jvm.assert_unharmed()

    def busy(self):
        jvm = self.launch("Busy")
        dumps = [json.loads(hotstack("-F", "--format=json", jvm.pid).stdout) for _ in range(20)]
        for thread in (thread for dump in dumps for thread in dump["threads"]):
            assert_plausible(thread)
        assert sum(not it["complete"] for it in dumps) <= 1, [it["notes"] for it in dumps]
        jvm.assert_unharmed()

    def shelf(self):
        jvm = self.launch("Shelf")
        assert_shelf(jvm, jvm.pid)
        assert_vitals(self.jdk, jvm)

    def leak(self):
        # Some collectors clear a soft reference when they are told to collect.
        keeper = self.chance.choice(sorted(KEEPERS.keys() - {"soft", "virtual"}))
        assert_histogram(self.jdk, self.launch("Leak", keeper, 100000), keeper, 100000)

    def values(self):
        jvm = self.launch(*values_command(self.public, "cold"))
        assert_known_values(
            json.loads(succeeds(hotstack("--locals", "--format=json", jvm.pid))), "cold"
        )

    def virtuals(self):
        jvm = self.launch("Virtuals")
        dump = json.loads(succeeds(hotstack("-F", "-l", "--virtual", "--format=json", jvm.pid)))
        assert our_stacks(dump) == their_stacks(self.jdk, jvm)
        assert cycles(dump) == CYCLES
        file = jvm.directory / "plain"
        succeeds(run(self.jdk.tool("jcmd"), jvm.pid, "Thread.dump_to_file", file))
        if ", owner #" in file.read_text():
            assert cycles(json.loads(succeeds(hotstack("--format=json", file)))) == CYCLES
        holders = {it["name"]: len(it["synchronizers"]) for it in dump["threads"] if it["virtual"]}
        expected = {"locks-left": 1, "locks-right": 1, "crossed-left": 1, "acceptor": 1}
        assert {name: count for name, count in holders.items() if count} == expected


def between_collections(jvm, *options):
    """On a loaded machine, a JVM that keeps collecting is often caught at it."""
    for _ in range(4):
        result = hotstack("-F", *options, jvm.pid)
        if "a garbage collection is under way" not in result.stderr:
            break
    return result


def run_draw(seed, jdk, start, public):
    chance = random.Random(seed)
    options, zone = draw_options(chance, jdk), chance.choice(ZONES)
    workloads = [
        Draw.zoo,
        Draw.zoo,
        Draw.deadlocks,
        Draw.natives,
        Draw.restless,
        Draw.runners,
        Draw.busy,
        Draw.shelf,
        Draw.leak,
        Draw.values,
    ]
    drawn = chance.choice(workloads + [Draw.virtuals] * (2 if jdk.release >= 21 else 0))
    command = [jdk.tool("java"), *UNLOCK, *options, f"-Djava.library.path={public}", "-cp", public]

    def launch(*arguments):
        return start(*command, *arguments, env={"TZ": zone} if zone else None)

    print(f"JDK {jdk.version}, {drawn.__name__}, TZ={zone}: {' '.join(options)}")
    print(f"Repeat it with: make sweep SWEEP_SEED={seed} SWEEP_DRAWS=1 SWEEP_JDK={jdk.home}")
    drawn(Draw(jdk, chance, options, launch, public))


def draws(jdks, first_seed, count):
    """Each release is as likely as any other, however many builds it has."""
    if not jdks:
        yield pytest.param(first_seed, None, marks=pytest.mark.skip("needs a JDK"))
        return
    releases = sorted({jdk.release for jdk in jdks})
    for seed in range(first_seed, first_seed + count):
        chance = random.Random(f"jdk {seed}")
        release = chance.choice(releases)
        jdk = chance.choice([it for it in jdks if it.release == release])
        yield pytest.param(seed, jdk, id=f"{seed}-{jdk.version}")
