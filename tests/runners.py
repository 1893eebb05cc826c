"""What must hold for each dump of Runners, at whatever instruction it is stopped."""

import json

from harness import hotstack

KEPT = 8


def own_frames(thread):
    return [frame for frame in thread["frames"] if frame["class"] == "Runners"]


def locks_of(frame):
    return [lock for lock in frame.get("locks", []) if lock["kind"] == "locked"]


def assert_spinning(thread):
    frames = own_frames(thread)
    assert [frame["method"] for frame in frames] == ["spin", "middle"], thread
    assert [len(locks_of(frame)) for frame in frames] == [0, 1], thread


def assert_nesting(thread):
    frames = [frame for frame in own_frames(thread) if frame["method"] == "nest"]
    locks = [lock for frame in frames for lock in locks_of(frame)]
    assert len({lock["address"] for lock in locks}) == len(locks), thread
    assert all(lock["class"] == "[I" for lock in locks), thread
    assert len(frames) <= 8, thread
    for index, frame in enumerate(frames):
        may_lack_it = index == 0 or frame.get("approximate")
        assert len(locks_of(frame)) in ((0, 1) if may_lack_it else (1,)), thread


def assert_keeping(thread):
    tokens = [it["address"] for it in thread["synchronizers"] if it["class"] == "Runners$Token"]
    assert len(tokens) == len(set(tokens)) in (KEPT, KEPT + 1), thread["synchronizers"]


def assert_runners(jvm, rounds, *options):
    """A dump may be partial now and then, but only if it says so."""
    partial = []
    for _ in range(rounds):
        result = hotstack("-F", "--format=json", *options, jvm.pid)
        assert result.returncode in (0, 3), result.stderr
        dump = json.loads(result.stdout)
        assert dump["complete"] == (result.returncode == 0)
        if not dump["complete"]:
            partial.append(dump["notes"])
            continue
        threads = {thread["name"]: thread for thread in dump["threads"]}
        assert_spinning(threads["zoo spinning"])
        assert_nesting(threads["zoo nesting"])
        for number in range(2 if "-l" in options else 0):
            assert_keeping(threads[f"zoo keeping {number}"])
    assert len(partial) <= 1 + rounds // 20, partial
