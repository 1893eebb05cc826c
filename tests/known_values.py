"""What the frames of Values.java hold."""

HOSTILE = 'a"\n\tat Evil.frame(E.java:1)\x1b[2J</script>\0é😀'
POINT = {
    "wide": 30_000_000_000,
    "narrow": -3,
    "gap": 300,
    "weight": 0.75,
    "label": "label",
    "x": 3,
    "self": None,
}
# By thread and method. An object is its class and its size.
EXPECTED = {
    ("primitives", "primitives"): {
        "yes": True,
        "small": -3,
        "letter": "₯",
        "medium": -900,
        "count": 21,
        "cents": -9,
        "ratio": 0.3,
        "price": 59.97,
        "big": -9_000_000_063,
        "half": 29.985,
        "constant": -7,
        "longConstant": 0x1234567890,
        "doubleConstant": 2.718281828459045,
        "floatConstant": 1e10,
    },
    ("references", "references"): {
        "this": ("Values", None),
        "text": HOSTILE,
        "cut": "ab" * 128,
        "boxed": 1003,
        "colour": "GREEN",
        "type": "java.lang.String[]",
        "list": ("java.util.ArrayList", 3),
        "map": ("java.util.concurrent.ConcurrentHashMap", 2),
        "array": ("int[]", 3),
        "nothing": None,
        "literal": "literal",
    },
    ("references", "inlined"): {"answer": 42, "same": HOSTILE},
    ("replaced", "replaced"): {
        "seed": 3,
        "label": "label",
        "point": ("Values$Point", None),
        "pair": ("long[]", 2),
        "copy": "label",
    },
    ("scopes", "scopes"): {"unused": 33, "branch": True, "kept": 99},
}
# These are not used again, so a compiler may drop them.
DEAD = {("replaced", "seed"), ("replaced", "label"), ("scopes", "unused"), ("scopes", "branch")}


def values_command(public, mode, kind="platform"):
    commands = ["quiet", "exclude,Values::stand", "dontinline,Values::use"]
    options = [f"-XX:CompileCommand={it}" for it in commands]
    return ["-Xbatch", *options, "-cp", public / "with-tables", "Values", mode, kind]


def locals_of(dump, name, method):
    [thread] = [it for it in dump["threads"] if it["name"] == name]
    [frame] = [it for it in thread["frames"] if (it["class"], it["method"]) == ("Values", method)]
    return {it["name"]: it for it in frame["locals"]}


def assert_known_values(dump, mode):
    for (thread, method), expected in EXPECTED.items():
        found = locals_of(dump, thread, method)
        assert list(found) == list(expected)
        for name, local in found.items():
            if "unavailable" in local and mode != "cold" and (method, name) in DEAD:
                continue
            value = local["value"]
            shown = (value["class"], value.get("size")) if isinstance(value, dict) else value
            assert (name, shown, type(shown)) == (name, expected[name], type(expected[name]))
    replaced = locals_of(dump, "replaced", "replaced")
    if "scalar_replaced" in replaced["point"]["value"]:
        assert {it["name"]: it["value"] for it in replaced["point"]["value"]["fields"]} == POINT
    if "scalar_replaced" in replaced["pair"]["value"]:
        assert [it["value"] for it in replaced["pair"]["value"]["elements"]] == [3, -1]
    if mode == "deoptimized":
        assert "unavailable" in locals_of(dump, "scopes", "scopes")["unused"]
