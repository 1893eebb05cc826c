"""Compiles the Java programs that the tests run. Usage: java_classes.py DIRECTORY"""

import shutil
import sys
import zipfile
from pathlib import Path

from harness import JDKS, ROOT, run, succeeds


def compile_java(directory):
    sources = [*ROOT.glob("tests/java/*.java"), ROOT / "examples/Deadlock.java"]
    options = ["-source", "8", "-target", "8", "-nowarn", "-encoding", "UTF-8", "-d", directory]
    succeeds(
        run(
            JDKS[0].tool("javac"),
            *options,
            *sources,
            *(ROOT / f"bench/{it}.java" for it in ("Crowd", "Split", "Moods")),
        )
    )
    (directory / "with-tables").mkdir()
    source = shutil.copy(ROOT / "tests/java/Values.java", directory)
    succeeds(run(JDKS[0].tool("javac"), "-g", *options[:-1], directory / "with-tables", source))
    if JDKS[-1].release >= 21:
        sources = [ROOT / "tests/java21/Virtuals.java", ROOT / "bench/Swarm.java"]
        options = ["--release", "21", "-cp", directory, "-d", directory]
        succeeds(run(JDKS[-1].tool("javac"), *options, *sources))
    with zipfile.ZipFile(directory / "agent.jar", "w") as jar:
        manifest = "Agent-Class: Agent\nCan-Redefine-Classes: true\n"
        jar.writestr("META-INF/MANIFEST.MF", manifest)
        jar.write(directory / "Agent.class", "Agent.class")
    (directory / "Agent.class").unlink()


if __name__ == "__main__":
    compile_java(Path(sys.argv[1]))
