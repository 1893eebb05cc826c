"""Holds the sources to the shape that docs/internals.md gives them.

Usage: check_layers.py BUILD [ROOT]. Includes are read from the sources, and calls from the symbols
of BUILD's object files, so a function that is declared by hand does not slip through.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

FOLDER_LIMIT = 16  # .c files
EVERYONE_MAY_USE = {"base"}
PUBLIC = "the public API"
SUBFOLDERS = "the rows in its subfolders"
PROCESSOR = re.compile(r"x86_64|aarch64")
PROCESSOR_LISTS = {"arch_list.c", "cpu_list.c"}  # only these may name the files of one processor
# The HotSpot reader and the native unwinder make threads and frames, but know no dump.
KNOW_NO_DUMP = ("hotspot", "native")

Graph = dict[Path, set[Path]]


def folder_of(file: Path) -> str:
    """As an #include spells it; "app" for the files directly in there."""
    return "/".join(file.parts[1:-1]) or file.parts[0]


def read_table(root: Path) -> dict[str, set[str]]:
    """What each folder may use. A row may use only earlier rows, and all that those may use."""
    allowed: dict[str, set[str]] = {}
    text = (root / "docs/internals.md").read_text()
    for folder, uses in re.findall(r"(?m)^\| `(?:src/|app/|(?=app`))([\w/]+)` \|.*\|(.*)\|$", text):
        named = set(re.findall(r"`([\w/]+)`", uses))
        if later := named - set(allowed):
            sys.exit(f"docs/internals.md: the row of {folder} comes before that of {min(later)}")
        allowed[folder] = {folder, *EVERYONE_MAY_USE}.union(*(allowed[name] for name in named))
        allowed[folder].discard(SUBFOLDERS)
        allowed[folder] |= {phrase for phrase in (PUBLIC, SUBFOLDERS) if phrase in uses}
    return allowed


def find_includes(root: Path, files: list[Path]) -> Graph:
    by_name = {"/".join(file.parts[1:]): file for file in files}
    return {
        file: {
            by_name[name]
            for name in re.findall(r'#include "(.+)"', (root / file).read_text())
            if name in by_name
        }
        for file in files
    }


def find_calls(build: Path, sources: list[Path]) -> dict[Path, dict[str, Path]]:
    """For each source, the symbols that it takes from others, and who defines them."""
    objects = {}
    for source in sources:
        target = "hotstack" if source.parts[0] == "app" else "internal"
        objects[str(build / f"CMakeFiles/{target}.dir/{source}.o")] = source
    objects = {name: source for name, source in objects.items() if Path(name).exists()}
    if unbuilt := set(sources) - set(objects.values()):
        sys.exit(f"{min(unbuilt)} has no object file in {build}: run make first")
    listing = subprocess.check_output(["nm", "-A", "-g", "-P", *objects], text=True)
    symbols = [
        (objects[name], symbol, kind)
        for name, symbol, kind in re.findall(r"(?m)^(.*): (\S+) (\w)", listing)
    ]
    definer = {symbol: source for source, symbol, kind in symbols if kind != "U"}
    calls: dict[Path, dict[str, Path]] = {source: {} for source in sources}
    for source, symbol, kind in symbols:
        if kind == "U" and symbol in definer:
            calls[source][symbol] = definer[symbol]
    return calls


def check_folders(files: list[Path], allowed: dict[str, set[str]]) -> Iterator[str]:
    for folder in sorted({folder_of(file) for file in files} ^ set(allowed)):
        yield f"{folder} must be both a folder and a row in docs/internals.md"
    for folder, count in Counter(folder_of(file) for file in files if file.suffix == ".c").items():
        if count > FOLDER_LIMIT:
            yield f"{folder} has {count} source files; the limit is {FOLDER_LIMIT}"
    for name, count in Counter(file.name for file in files).items():
        if count > 1:
            yield f"{count} files are named {name}"


def may_use(allowed: dict[str, set[str]], user: Path, used: Path) -> bool:
    if PROCESSOR.search(str(used)) and not PROCESSOR.search(str(user)):
        return user.name in PROCESSOR_LISTS
    permitted = allowed.get(folder_of(user), set())
    is_below = user.parent in used.parent.parents
    return folder_of(used) in permitted or (is_below and SUBFOLDERS in permitted)


def check_includes(includes: Graph, allowed: dict[str, set[str]]) -> Iterator[str]:
    for file, headers in includes.items():
        for header in sorted(headers):
            is_dump = header.name == "dump.h" or any(it.name == "dump.h" for it in includes[header])
            if not may_use(allowed, file, header) or (
                is_dump and folder_of(file).startswith(KNOW_NO_DUMP)
            ):
                yield f"{file} may not include {header}"


def check_calls(
    calls: dict[Path, dict[str, Path]], allowed: dict[str, set[str]], public: set[str]
) -> Iterator[str]:
    for source, symbols in calls.items():
        has_api = PUBLIC in allowed.get(folder_of(source), set())
        for symbol, definer in symbols.items():
            if not may_use(allowed, source, definer) and not (has_api and symbol in public):
                yield f"{source} may not use {symbol} of {definer}"


def check_circles(graph: Graph, verb: str) -> Iterator[str]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as circle:
        yield f"a circle: {f' {verb} '.join(str(file) for file in reversed(circle.args[1]))}"


def main() -> int:
    build = Path(sys.argv[1])
    root = Path(sys.argv[2]) if len(sys.argv) > 2 else Path(__file__).resolve().parents[1]
    files = sorted(
        file.relative_to(root) for top in ("src", "app") for file in (root / top).rglob("*.[ch]")
    )
    allowed = read_table(root)
    includes = find_includes(root, files)
    calls = find_calls(build, [file for file in files if file.suffix == ".c"])
    public = set(re.findall(r"\b(hs_\w+)\(", (root / "include/hotstack.h").read_text()))
    faults = [
        *check_folders(files, allowed),
        *check_includes(includes, allowed),
        *check_calls(calls, allowed, public),
        *check_circles(includes, "includes"),
        *check_circles({source: set(used.values()) for source, used in calls.items()}, "calls"),
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
