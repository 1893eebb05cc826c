"""The layer check, on a small tree of its own: each rule must be able to fail."""

import sys

import pytest
from harness import ROOT, run, succeeds

TABLE = """
| `src/base` | | |
| `src/model` | | the rows in its subfolders |
| `src/model/rows` | | `model` |
| `src/arch` | | |
| `src/arch/x86_64` | | `arch` |
| `src/hotspot` | | `model`, `arch` |
| `src/jvm` | | `hotspot` |
| `app/cli` | | the public API |
"""
TREE = {
    "include/hotstack.h": "void hs_open(void);",
    "docs/internals.md": TABLE,
    "src/base/text.c": "void text(void) {}",
    "src/model/table.h": '#include "model/rows/row.h"',
    "src/model/rows/row.h": "",
    "src/model/dump.h": "",
    "src/model/thread.h": "",
    "src/arch/arch_list.c": '#include "arch/x86_64/decode_x86_64.h"',
    "src/arch/x86_64/decode_x86_64.h": "",
    "src/hotspot/vm.c": '#include "model/thread.h"\nvoid vm(void) {}',
    "src/jvm/jvm.h": '#include "model/dump.h"',
    "src/jvm/jvm.c": "void vm(void); void hs_open(void) { vm(); } void inner(void) {}",
    "app/cli/main.c": "void hs_open(void), text(void); int main(void) { hs_open(); text(); }",
}


def calling(callee, name="other"):
    return f"void {callee}(void); void {name}(void) {{ {callee}(); }}"


def check(scratch, changes):
    for name, text in {**TREE, **changes}.items():
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_text(text + "\n")
    for source in scratch.glob("*/**/*.c"):
        name = source.relative_to(scratch)
        target = "hotstack" if name.parts[0] == "app" else "internal"
        output = scratch / f"build/CMakeFiles/{target}.dir/{name}.o"
        output.parent.mkdir(parents=True, exist_ok=True)
        succeeds(run("cc", "-c", f"-I{scratch}/src", "-o", output, source))
    return run(sys.executable, ROOT / "scripts/check_layers.py", scratch / "build", scratch)


def test_a_tree_in_order_passes(scratch):
    assert succeeds(check(scratch, {})) == ""


FAULTS = {
    "may not include src/jvm/jvm.h": {"src/base/a.h": '#include "jvm/jvm.h"'},
    "may not use inner of src/jvm/jvm.c": {"app/cli/a.c": calling("inner")},
    "may not use hs_open of": {"src/model/a.c": calling("hs_open")},
    "may not include src/model/dump.h": {"src/hotspot/a.h": '#include "model/dump.h"'},
    "may not include src/arch/x86_64": {"src/jvm/a.h": '#include "arch/x86_64/decode_x86_64.h"'},
    "may not include src/model/rows": {"src/jvm/a.h": '#include "model/rows/row.h"'},
    "a circle: src/jvm": {"src/jvm/a.c": calling("b", "a"), "src/jvm/b.c": calling("a", "b")},
    "a.h includes": {"src/jvm/a.h": '#include "jvm/b.h"', "src/jvm/b.h": '#include "jvm/a.h"'},
    "2 files are named jvm.h": {"src/base/jvm.h": ""},
    "query must be both": {"src/query/a.h": ""},
    "base has 17 source files": {f"src/base/a{number}.c": "" for number in range(16)},
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found(scratch, fault):
    result = check(scratch, FAULTS[fault])
    [line] = result.stdout.splitlines()
    assert result.returncode == 1 and fault in line
