"""Finds the JDKs that tests and benchmarks run on."""

import contextlib
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

SUPPORTED = (8, 11, 17, 21, 25)
# Moved program headers; two layouts of nmethod that no long-term release has; no compile tasks.
BETWEEN = ("9.0.7", "23.0.2", "24.0.2", "25.0.1")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "hotstack"


@dataclass(frozen=True)
class Jdk:
    home: Path
    version: str

    @property
    def release(self) -> int:
        return int(re.split(r"\D", self.version.removeprefix("1."))[0])

    @property
    def libjvm(self) -> Path:
        return next(self.home.glob("**/server/libjvm.so"))

    def tool(self, name: str) -> str:
        return str(self.home / "bin" / name)


def describe(home: Path) -> Jdk:
    banner = subprocess.run([home / "bin/java", "-version"], capture_output=True, text=True).stderr
    found = re.search(r'version "([\d._]+)', banner)
    if not found:
        raise ValueError(f"{home}/bin/java names no version: {banner}")
    return Jdk(home, found[1])


def oldest_first(jdks: Iterable[Jdk]) -> list[Jdk]:
    return sorted(jdks, key=lambda jdk: (jdk.release, jdk.version, jdk.home))


def usable(compilers: Iterable[Path]) -> list[Jdk]:
    """The HotSpot JDKs, from 8 on and for this machine, to which these copies of javac belong."""
    jdks = []
    for home in {javac.resolve().parents[1] for javac in compilers}:
        with contextlib.suppress(ValueError, OSError):
            if any(home.glob("**/server/libjvm.so")) and not any(home.glob("lib/**/libj9vm*.so")):
                jdks.append(describe(home))
    return oldest_first(jdk for jdk in jdks if jdk.release >= 8)


def find_jdks() -> list[Jdk]:
    """Those of HOTSTACK_JDKS; or else the system's and the long-term ones of `make jdks`."""
    if named := os.environ.get("HOTSTACK_JDKS"):
        return oldest_first(describe(Path(home)) for home in set(named.split(":")))
    on_path = shutil.which("javac")
    installed = [*Path("/usr/lib/jvm").glob("*/bin/javac"), *CACHE.glob("jdks/*/bin/javac")]
    return usable([*installed, *([Path(on_path)] if on_path else [])])


def find_more_jdks(pattern: str = "*") -> list[Jdk]:
    """The further builds that install-jdks has fetched, by the names of their directories."""
    if "HOTSTACK_JDKS" in os.environ:
        return []
    places = (f"more-jdks/{pattern}/bin/javac", f"more-jdks/{pattern}/home/bin/javac")
    return usable(javac for place in places for javac in CACHE.glob(place))
