"""Comparing a dump that was read from outside with jstack's."""

import re
from collections import Counter
from datetime import datetime

from harness import deadlock_report, entries, hotstack, jstack, succeeds

NO_OBJECT = "<no object reference available>"
# These run when they like.
RESTLESS = re.compile(
    r"Attach Listener|C\d CompilerThread|Sweeper|Monitor Deflation|Service Thread|zoo busy"
)


def without_exceptions(ours, theirs):
    """The two bodies, but for the two differences that are allowed."""
    theirs = [line for line in theirs.split("\n") if "Class initialization monitor" not in line]
    ours = ours.split("\n")
    for index, (line, wanted) in enumerate(zip(ours, theirs)):
        if wanted.endswith(NO_OBJECT):
            ours[index] = re.sub(r"<0x\w+> \(a .*\)$", NO_OBJECT, line)
        if "\ufffd" in wanted:  # jstack decodes each block of the reply apart from the next
            ours[index], theirs[index] = (re.sub(r"[^\0-~]+", "?", it) for it in (line, wanted))
    return ours, theirs


def sort_synchronizers(body):
    stack, title, locks = body.partition("Locked ownable synchronizers:")
    return stack + title + "\n".join(sorted(locks.split("\n")))


def without_native_frames(dump):
    return re.sub(r"^\t(0x\w{16} |<native frames).*\n", "", dump, flags=re.M)


def stable_header(header):
    return re.sub(r"(cpu|elapsed|os_prio)=\S+ ", "", header).rstrip()


def java_threads(dump):
    """By their numbers, which jstack does not garble."""
    headers = re.findall(r'(?m)^"?(.*)" (#\d+) .*\btid=', dump.split("\nFound one Java-level")[0])
    return Counter(number for name, number in headers if not RESTLESS.match(name))


def assert_nothing_is_invented(ours, theirs):
    assert java_threads(ours) == java_threads(theirs)
    tids = re.findall(r'(?m)" .*\b(tid=0x\w+) ', ours)
    assert len(tids) == len(set(tids))
    known = set(re.findall(r'(?m)^"(.*)" ', theirs))
    # Workers come and go. Where the VM has no name, the system's stands in, and is cut short.
    own = {
        name
        for name, (header, _) in entries(ours).items()
        if "#" not in header and "tid=" in header
    }
    assert not {name for name in own - known if len(name) != 15 and not re.search(r"\d$", name)}


def assert_same_title(ours, theirs):
    (our_time, *our_title), (time, *title) = (
        it.split("\n\n")[0].split("\n") for it in (ours, theirs)
    )
    assert our_title == title
    gap = datetime.fromisoformat(time) - datetime.fromisoformat(our_time)
    assert abs(gap.total_seconds()) < 600, (our_time, time)


def without_addresses(dump):
    """For objects that move between two dumps: each is called by the first line that has it."""
    names = {}
    for name, (_, body) in sorted(entries(dump).items()):
        stack = body.partition("Locked ownable synchronizers")[0]
        # We name the object of a compiled wait, and jstack does not.
        for address in re.findall(r"- (?!waiting on).*<(0x\w{16})>", stack):
            names.setdefault(address, f"0x{len(names) + 1:016x}")
    return re.sub(
        r"(?<=<)0x\w{16}",
        lambda it: names.get(it[0], "0x0"),
        dump,
    )


def assert_same_threads(ours, theirs, in_order=True, only_java=False, ignored=()):
    assert_nothing_is_invented(ours, theirs)
    # Early updates of JDK 8 keep no name in memory for some threads of the collector.
    only_java |= bool(re.search(r"Full thread dump .*\(25\.1\d\d-b", theirs))
    # jstack garbles some names that are not ASCII.
    ours, theirs = (
        {re.sub(r"[^\0-~].*", "", name): entry for name, entry in entries(dump).items()}
        for dump in (ours, theirs)
    )
    assert len(theirs) > 5
    for name, (header, body) in theirs.items():
        if RESTLESS.match(name) or name.startswith(ignored):
            continue
        if "#" not in header:
            assert name in ours or only_java
            continue
        assert stable_header(ours[name][0]) == stable_header(header), name
        bodies = ours[name][1], body
        got, wanted = without_exceptions(*(bodies if in_order else map(sort_synchronizers, bodies)))
        assert got == wanted, name


def assert_parity(jdk, jvm, *options, in_order=True, read=None):
    """Ours goes first as well as last: jstack brings stale references up to date as it reads."""
    read = read or (lambda: succeeds(hotstack("-F", *options, jvm.pid)))
    before = read()
    theirs = jstack(jdk, jvm, *[option for option in options if option == "-l"])
    for ours in (before, read()):
        assert_same_threads(ours, theirs, in_order)
        assert_same_title(ours, theirs)
        assert deadlock_report(ours) == deadlock_report(theirs)
    return theirs
