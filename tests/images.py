"""The images that the pods of the tests run, each as a folder and its settings."""

import json
import shutil
import tarfile
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, PROCESSOR, ROOT, require, run, succeeds

ARCHITECTURE = {"x86_64": "amd64", "aarch64": "arm64"}[PROCESSOR]
HOTSTACK = "localhost/hotstack:" + succeeds(run(BUILD / "hotstack", "--version")).split()[1]
BUSYBOX = "docker.io/library/busybox:1.37"  # the name that hotstack asks for by default
DISTROLESS, WITH_SHELL, PROXY = (f"localhost/{it}:1" for it in ("shop", "shop-full", "proxy"))


@dataclass
class Image:
    root: Path
    config: dict


def add_busybox(root):
    busybox = shutil.which("busybox")
    require(busybox and "not a dynamic" in run("ldd", busybox).stderr, "needs busybox-static")
    (root / "bin").mkdir(parents=True)
    shutil.copy(busybox, root / "bin")
    for name in set(succeeds(run(busybox, "--list")).split()) - {"busybox"}:
        (root / "bin" / name).symlink_to("busybox")


def add_java(root, jdk, classes):
    """java.base, and the libraries that it needs."""
    jlink = [jdk.tool("jlink"), "-J-XX:TieredStopAtLevel=1", "--add-modules", "java.base"]
    succeeds(run(*jlink, "--output", root / "jre"))
    needed = run("ldd", root / "jre/bin/java", *root.glob("jre/lib/**/*.so")).stdout.split()
    for library in {it for it in needed if it.startswith(("/lib", "/usr/lib"))}:
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    (root / "app").mkdir()
    for file in classes.glob("Moods*.class"):
        shutil.copy(file, root / "app")


def make_bundles(directory):
    """What `make package` adds, from the program under test."""
    directory.mkdir()
    for name in ("hotstack", f"hotstack-{PROCESSOR}"):
        succeeds(run("strip", "-o", directory / name, BUILD / "hotstack"))
    shutil.copy(ROOT / "LICENSE", directory / f"NOTICES-{PROCESSOR}.txt")
    succeeds(run(ROOT / "packaging/make-bundles", directory))
    return directory


def unpack_own_image(bundles, root):
    """skopeo checks every digest on the way."""
    require(shutil.which("skopeo"), "needs skopeo: run `make deps`")
    archive, copy = f"oci-archive:{next(bundles.glob('*_oci.tar'))}", bundles / "copy"
    succeeds(run("skopeo", "--insecure-policy", "copy", archive, f"dir:{copy}"))
    manifest = json.loads((copy / "manifest.json").read_text())
    config, layer = (copy / it["digest"][7:] for it in (manifest["config"], *manifest["layers"]))
    with tarfile.open(layer) as files:
        files.extractall(root)
    return Image(root, json.loads(config.read_text())["config"])


def make_images(directory, jdk, classes):
    roots = {name: directory / name for name in ("java", "full", "busybox", "own")}
    for name in ("java", "busybox"):
        (roots[name] / "tmp").mkdir(parents=True)
        (roots[name] / "tmp").chmod(0o1777)
    add_java(roots["java"], jdk, classes)
    succeeds(run("cp", "-al", roots["java"], roots["full"]))
    add_busybox(roots["full"])
    add_busybox(roots["busybox"])
    options = ["-Xmx32m", "-Xint", "-XX:+UseSerialGC", "-cp", "/app"]
    java = {"Entrypoint": ["/jre/bin/java", *options, "Moods", "stay"], "Env": ["PATH=/bin"]}
    own = unpack_own_image(make_bundles(directory / "bundles"), roots["own"])
    proxy = {"Entrypoint": ["/usr/bin/sleep", "100000"], "Env": ["PATH=/none"], "User": "1337:1337"}
    return {
        DISTROLESS: Image(roots["java"], java | {"User": "1000:1001"}),
        WITH_SHELL: Image(roots["full"], java),
        PROXY: Image(own.root, proxy),
        BUSYBOX: Image(roots["busybox"], {"Cmd": ["sleep", "100000"], "Env": ["PATH=/bin"]}),
        HOTSTACK: own,
    }
