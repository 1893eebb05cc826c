"""Properties of the analysis, on seeded random dumps."""

import json
import random

import pytest
from findings import analysis
from harness import hotstack, succeeds

FRAMES = {
    "thread": ("java.lang.Thread", "join"),
    "future": ("java.util.concurrent.FutureTask", "awaitDone"),
    "pool": ("com.zaxxer.hikari.pool.HikariPool", "getConnection"),
    "full_queue": ("java.util.concurrent.ArrayBlockingQueue", "put"),
    "semaphore": ("java.util.concurrent.Semaphore", "acquire"),
    "latch": ("java.util.concurrent.CountDownLatch", "await"),
    "termination": ("java.util.concurrent.ThreadPoolExecutor", "awaitTermination"),
    "executor": ("java.util.concurrent.FutureTask", "awaitDone"),
    "socket": ("sun.nio.ch.NioSocketImpl", "read"),
    "child": ("java.lang.ProcessImpl", "waitFor"),
    "readers": ("java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock", "lock"),
    "class": ("shop.Config", "<clinit>"),
}
SIGNS = "heap metaspace direct_memory descriptors threads processors port stop".split()
HINTS = [
    ("serves", "request"),
    ("fails_with", "failure"),
    ("may_wait_on", "socket"),
    ("may_wait_on", "file_lock"),
]


def thread(number, kind, resource, calls=(), **fields):
    calls = [("jdk.internal.misc.Unsafe", "park"), FRAMES[kind], ("shop.Work", "run"), *calls]
    return {
        "name": f"t-{number}",
        "id": number,
        "nid": number,
        "state": "WAITING",
        "end": "root",
        "frames": [{"kind": "java", "class": owner, "method": name} for owner, name in calls],
        "waits_on": {"kind": kind, **resource},
        **fields,
    }


def dump(threads, **fields):
    vm = {"name": "OpenJDK 64-Bit Server VM", "version": "17.0.1"}
    whole = {"schema": 1, "source": "process", "pid": 9, "vm": vm, "complete": True}
    return json.dumps({**whole, "owners_known": True, "threads": threads, **fields})


@pytest.mark.parametrize("seed", range(20))
def test_each_chain_of_joins_ends_in_one_finding(seed):
    """Thread 1 reads from a socket, and each other one joins any."""
    draw = random.Random(seed)
    count = draw.randint(3, 30)
    joins = {it: draw.randint(1, count) for it in range(2, count + 1)}
    threads = [thread(1, "socket", {"name": "10.0.0.1:80", "timeout_s": 0}, still_s=60, loops=0)]
    for number, other in joins.items():
        resource = {"identity": hex(other * 8), "holder_ids": [other]}
        threads.append(thread(number, "thread", resource, still_s=60))
    draw.shuffle(threads)

    wanted = {}
    for start in range(1, count + 1):
        path = [start]
        while path[-1] != 1 and joins[path[-1]] not in path:
            path.append(joins[path[-1]])
        roots = [1] if path[-1] == 1 else path[path.index(joins[path[-1]]) :]
        victims = wanted.setdefault(frozenset(f"t-{it}" for it in roots), set())
        victims.update({f"t-{start}"} if start not in roots else ())
    findings = analysis("-", input=dump(threads))["findings"]
    assert len(findings) == len(wanted)
    assert {frozenset(it["culprits"]): set(it["victims"]) for it in findings} == wanted


def any_resource(draw, count):
    def number():
        return draw.choice([-1, 0, 1, 3, 5, 1 << 62])

    fields = {
        "identity": hex(draw.randint(0, 6) * 8),
        "name": "orders",
        "holder_ids": [draw.randint(0, count + 1) for _ in range(draw.randint(0, 3))],
        "guessed": True,
        "abandoned": True,
        "state": draw.choice(["stopped", "ESTABLISHED", ""]),
        "share": draw.random(),
        **{name: number() for name in "used limit queued live pid timeout_s silent_s".split()},
    }
    return {name: value for name, value in fields.items() if draw.random() < 0.6}


def add_hints(draw, fields, count):
    def with_counts(resource):
        counts = {it: draw.choice([-1, 0, 1, 3, 5, 1 << 62]) for it in ("age_s", "failures")}
        return resource | {name: value for name, value in counts.items() if draw.random() < 0.6}

    for name, kind in HINTS:
        if draw.random() < 0.2:
            fields[name] = with_counts({"kind": kind, **any_resource(draw, count)})
    if "works_for" in fields:
        fields["works_for"] = with_counts(fields["works_for"])
    fields |= {"wakes": draw.choice([0, 1 << 62]), "wake_period_s": draw.choice([0, 1, 1e300])}
    fields |= {it: draw.random() < 0.3 for it in ("retrying", "service_loop")}
    fields["state"] = draw.choice(["WAITING", "TIMED_WAITING"])


# The hints are drawn last, so that a seed which once found a fault still gives the same graph.
@pytest.mark.parametrize("has_hints", [False, True])
@pytest.mark.parametrize("seed", [*range(40), 435])
def test_any_graph_is_explained_without_telling_of_a_victim_twice(seed, has_hints):
    draw = random.Random(seed)
    count = draw.randint(1, 25)
    threads = []
    for number in range(1, count + 1):
        fields = {"still_s": draw.choice([0, 0.5, 60]), "loops": draw.randint(0, 2)}
        if draw.random() < 0.5:
            fields["calls"] = [("java.util.concurrent.ThreadPoolExecutor", "runWorker")]
            fields["works_for"] = {"kind": "executor", **any_resource(draw, count)}
        kind = draw.choice(list(FRAMES))
        threads.append(thread(number, kind, any_resource(draw, count), **fields))
    signs = [{"kind": it, **any_resource(draw, count)} for it in draw.sample(SIGNS, 2)]
    for it in threads if has_hints else []:
        add_hints(draw, it, count)
    saved = dump(threads, vital_signs=signs)

    findings = analysis("-", input=saved)["findings"]
    victims = [name for it in findings for name in it["victims"]]
    assert len(victims) == len(set(victims))
    assert len({it["key"] for it in findings}) == len(findings)
    for it in findings:
        assert it["summary"] and it["advice"] and not set(it["culprits"]) & set(it["victims"])
    assert "(null)" not in succeeds(hotstack("analyze", "-", input=saved))
    assert succeeds(hotstack("analyze", "--format=html", "-", input=saved)).endswith("</html>\n")


@pytest.mark.parametrize(
    "share, failures, kinds", [(0.97, 0, ["full_heap"]), (0.6, 3, ["full_heap"]), (0.6, 0, [])]
)
def test_a_search_that_reached_too_little_does_not_clear_a_full_heap(share, failures, kinds):
    heap = {"kind": "heap", "name": "G1", "used": 97, "limit": 100, "live": 40}
    signs = [{**heap, "share": share, "failures": failures}]
    saved = dump([thread(1, "latch", {}, still_s=0)], vital_signs=signs)
    findings = analysis("-", input=saved)["findings"]
    assert [it["kind"] for it in findings] == kinds and not any(it["proven"] for it in findings)
