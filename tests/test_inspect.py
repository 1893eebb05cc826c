"""inspect: its paths, bounds and refusals. test_info.py has it on each release and collector."""

import re

import pytest
from draws import UNLOCK
from harness import fails, hotstack, succeeds
from inside import members, report, value_at


def test_paths_and_depth(any_jdk, java):
    jvm = java(any_jdk, "Shelf")
    for path, expected in [
        ("Shelf.ratio", 0.25),
        ("Shelf$Item.made", 4),
        ("Shelf.Item.made", 4),
        ("Shelf.ITEMS[1]", None),
        ("Shelf.ITEMS[0].next.name", "second"),
        ("Shelf.HUGE[1048575]", 42),
        ("Shelf.MANY[99999]", 99999),
        ("java.lang.Integer.MAX_VALUE", 2**31 - 1),
        ("java/io/File.separator", "/"),
        ("Shelf.BRANDS[0]", "own"),
        ("Shelf.ITEMS.length", 3),
        ("Shelf.GATE.made", 4),
        ("Shelf.least", 4.9e-324),
        *((f"Shelf.Index.{it}[-777]", "long -777") for it in ("HASHED", "NUMBERS", "BACKWARDS")),
        *((rf'Shelf.Index.{it}["k5\"\\\n😀"]', "word 5") for it in ("LINKED", "SHARED", "WORDS")),
        ("Shelf.Index.HASHED[7]", "long 7"),
        ('Shelf.Index.HASHED["7"]', "text"),
        ("Shelf.Index.HASHED[LARGE]", "constant"),
    ]:
        assert value_at(jvm.pid, path) == expected, path
    assert "fields" not in value_at(jvm.pid, "Shelf.RING", "--depth=0")
    assert "fields" not in members(value_at(jvm.pid, "Shelf.RING", "--depth=1"))["next"]
    ring = value_at(jvm.pid, "Shelf.RING", "--depth=100")
    again = members(members(ring)["next"])["next"]
    assert again == {"class": "Shelf$Item", "address": ring["address"], "repeated": True}
    huge = value_at(jvm.pid, "Shelf.HUGE")
    assert (huge["size"], len(huge["elements"]), huge["cut"]) == (1 << 20, 100, True)
    text = succeeds(hotstack("inspect", jvm.pid, "Shelf"))
    assert "    double ratio = 0.25\n" in text and "... and 99900 more\n" in text
    assert '"third\\u001b[2J\\n"' in succeeds(hotstack("inspect", jvm.pid, "Shelf.ITEMS"))
    assert succeeds(hotstack("inspect", jvm.pid, "Shelf$Plugin")).count("URLClassLoader") == 2
    assert "int ordinal = 1\n" in succeeds(hotstack("inspect", jvm.pid, "Shelf.Size.LARGE"))
    assert 'owner = "left"\n' in succeeds(hotstack("inspect", jvm.pid, "Shelf.PLUGINS[0]"))
    assert "has not been initialized" in report("inspect", jvm.pid, "Shelf.Unready")["notes"][0]
    jvm.assert_unharmed()


def test_what_is_not_there(any_jdk, java):
    jvm = java(any_jdk, "Shelf")
    for path, phrase in [
        ("Shlef.RING", "Did you mean Shelf?"),
        ("java.util.Hashmap", "java.util.HashMap"),
        ("Shelf.RNG", "Did you mean RING?"),
        ("Shelf.RING.cnets", "Did you mean cents?"),
        ("Shelf.ITEMS[3]", "3"),
        ("Shelf.ITEMS[1].name", "null"),
        ("Shelf.ITEMS[", "not understood from here on: ["),
        ('Shelf.BY_NAME["none"]', "none"),
        ("Shelf.Index.NUMBERS[1000]", "has no key 1000"),
    ]:
        fails(hotstack("inspect", jvm.pid, path), phrase)


@pytest.mark.parametrize(
    "collector",
    [
        "G1",
        "Serial",
        *(pytest.param(it, marks=pytest.mark.releases(17, 25)) for it in ("Z", "Shenandoah")),
    ],
)
def test_addresses(jdk, java, collector):
    # At a tenth of the heap, ZGC collects unasked.
    jvm = java(jdk, *UNLOCK, f"-XX:+Use{collector}GC", "-Xmx1g", "Shelf")
    gate = re.search(r"- locked (<\w+>) \(a Shelf\$Item\)", succeeds(hotstack(jvm.pid)))[1]
    assert value_at(jvm.pid, f"{gate}.cents") == 7
    huge = int(value_at(jvm.pid, "Shelf.HUGE")["address"], 16)
    for address in (0, 0x1000, huge + 1, huge + 8, huge + 4096, 2**64 - 8):
        fails(hotstack("inspect", jvm.pid, hex(address)), "there is no object at")


def test_all_that_a_class_leads_to_is_bounded(any_jdk, java):
    jvm = java(any_jdk, "Leak", "chain", 100000)
    assert len(succeeds(hotstack("inspect", "--depth=100", jvm.pid, "Leak"))) < 10_000_000
    assert report("inspect", jvm.pid, "Leak.CHAIN[77777].id")["values"][0]["value"] == 77777
