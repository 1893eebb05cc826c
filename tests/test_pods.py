"""--pods, the image, the plugin, and the recipes for containers."""

import hashlib
import json
import os
import re
import shlex
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest
from clusters import NODE, on_kubernetes, on_runc
from harness import BUILD, JDKS, ROOT, fails, require, run, succeeds, wait_until
from images import BUSYBOX, DISTROLESS, HOTSTACK, PROXY, WITH_SHELL, make_images

pytestmark = pytest.mark.static
GUEST = os.environ.get("HOTSTACK_CLUSTER")
RESTRICTED = {
    "runAsNonRoot": True,
    "allowPrivilegeEscalation": False,
    "readOnlyRootFilesystem": True,
    "capabilities": {"drop": ["ALL"]},
    "seccompProfile": {"type": "RuntimeDefault"},
}
ON_NODE = []


@pytest.fixture(scope="session")
def site():
    directory = Path(tempfile.mkdtemp(prefix="hotstack-pods-", dir="/var/tmp"))
    directory.chmod(0o755)
    yield directory
    shutil.rmtree(directory)


@pytest.fixture(scope="session")
def kubectl(site, public):
    require(GUEST or os.geteuid() == 0, "needs root, for runc")
    system = [it for it in JDKS if it.home.is_relative_to("/usr") and (it.home / "jmods").exists()]
    require(system, "needs a JDK of the system's, with jlink")
    images = make_images(site, system[0], public)
    with on_kubernetes(site, images, Path(GUEST), ON_NODE) if GUEST else on_runc(
        site, images
    ) as it:
        yield it


class Namespace:
    def __init__(self, kubectl, name, level):
        self.command, self.name = kubectl, name
        labels = {"pod-security.kubernetes.io/enforce": level}
        self.create("Namespace", name, labels=labels)

    def kubectl(self, verb, *words, **options):
        return run(*self.command, verb, f"--namespace={self.name}", *words, **options)

    def create(self, kind, name, labels={}, **members):
        item = {"apiVersion": "apps/v1" if kind == "Deployment" else "v1", "kind": kind, **members}
        item["metadata"] = {"name": name, "labels": labels}
        succeeds(self.kubectl("create", "--filename=-", input=json.dumps(item)))

    def add_pod(self, name, *containers, **spec):
        self.create("Pod", name, {"app": "shop"}, spec=pod_spec(*containers, **spec))

    def pods(self):
        items = json.loads(succeeds(self.kubectl("get", "pods", "--output=json")))["items"]
        return {it["metadata"]["name"]: it for it in items}

    def log(self, pod, container):
        return self.kubectl("logs", pod, f"--container={container}").stdout

    def await_jvms(self, count):
        def count_ready():
            pods = self.pods().items()
            names = [(pod, it["name"]) for pod, item in pods for it in item["spec"]["containers"]]
            return sum("ready" in self.log(*it) for it in names if it[1].startswith("app"))

        wait_until(lambda: count_ready() == count, 60)

    def helpers(self, pod):
        return self.pods()[pod]["spec"].get("ephemeralContainers", [])

    def shell(self, pod, container, script):
        return self.kubectl("exec", pod, f"--container={container}", "--", "sh", "-c", script)

    def hotstack(self, *words, program=BUILD / "hotstack"):
        # Longer than the time for which an ephemeral container is there to be used again.
        patience = ["--timeout=1000", *["--parallel=2"] * bool(GUEST)]
        stand_in = f"HOTSTACK_KUBECTL={shlex.join(self.command)}"
        return run("env", stand_in, program, *words, "-n", self.name, *patience)

    def analyze(self, pods, *words):
        result = self.hotstack("analyze", "--pods", pods, "--format=json", *words)
        assert result.stdout, result.stderr
        return result, json.loads(result.stdout)


@pytest.fixture
def namespace(kubectl):
    made = []

    def namespace(level):
        made.append(Namespace(kubectl, f"test-{os.urandom(3).hex()}", level))
        return made[-1]

    yield namespace
    for it in made:
        if GUEST:
            it.kubectl("delete", "deployments", "--all")
        succeeds(it.kubectl("delete", "pods", "--all", "--grace-period=1"))


def pod_spec(*containers, **spec):
    volumes = [{"name": it, "emptyDir": {}} for it in ("tmp", "incidents")]
    return {"nodeName": NODE, "containers": containers, "volumes": volumes, **spec}


def container(name, image, *orders, tmp=False, **security):
    mounts = [{"name": "tmp", "mountPath": "/tmp"}] if tmp else []
    described = {"name": name, "image": image, "imagePullPolicy": "Never", "volumeMounts": mounts}
    return described | {"securityContext": security, **({"args": orders} if orders else {})}


def kinds(report):
    return {report["jvms"][it["jvm"]]["origin"]: it["kind"] for it in report["findings"]}


def test_exec_into_the_pods_of_a_deployment(namespace, site):
    pods = namespace("baseline")
    labels = {"app": "shop", "tier": "web"}
    spec = pod_spec(container("app", WITH_SHELL, "deadlock"), container("proxy", PROXY))
    template = {"metadata": {"labels": labels}, "spec": spec}
    replicas = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    pods.create("Deployment", "shop", spec=replicas)
    user = {"runAsUser": 4000, "runAsGroup": 4000, **RESTRICTED}
    small = container("logs", BUSYBOX) | {"resources": {"limits": {"memory": "24Mi"}}}
    pods.add_pod("canary", small, container("app", WITH_SHELL, tmp=True, **user))
    pods.add_pod("broken", container("main", "localhost/absent:1"))
    pods.await_jvms(3)
    names = sorted(set(pods.pods()) - {"canary", "broken"})

    result, report = pods.analyze("deploy/shop")
    assert result.returncode == 0 and kinds(report) == {f"{it}: pid 1": "deadlock" for it in names}
    assert "the container proxy was not looked into" in result.stderr
    result = pods.hotstack("analyze", "--pods", "app=shop")
    summary = (
        "2 of 4 pods have a deadlock in Moods.transfer; 1 is healthy; 1 pod could not be read."
    )
    assert result.stdout.startswith(summary) and result.returncode == 3, result.stderr
    assert "broken: the container main is not running: ErrImage" in result.stderr
    assert not any(pods.helpers(it) for it in pods.pods())
    assert "hotstack" not in succeeds(pods.shell("canary", "app", "ls -A /tmp"))

    plugin = site / "bundles/kubectl-hotstack"
    assert "Moods.main" in succeeds(pods.hotstack("canary", "-c", "app", program=plugin))
    table = succeeds(pods.hotstack("list", "-l", "tier=web", "-A", program=plugin))
    assert f"\n{names[0]}.{pods.name} 1 " in table
    assert "canary:\n" in succeeds(pods.hotstack("info", "pod/canary", program=plugin))
    fails(pods.hotstack("--pods", "canary", "-c", "other"), "canary: it has no container other")
    fails(pods.hotstack("--pods", "app=none"), "no running pod matches app=none")
    fails(pods.hotstack("--pods", "deploy/none"), "cannot find the pods", "not found")
    fails(pods.hotstack("--pods", "canary", "--context", "viewer"), "viewer")
    assert not pods.helpers("canary")


def test_a_restricted_distroless_pod(namespace):
    """It has no shell, capabilities or writable folder, and only its image names its user."""
    pods = namespace("restricted")
    pods.add_pod("shop", container("app", DISTROLESS, "deadlock", **RESTRICTED))
    pods.await_jvms(1)
    fails(pods.hotstack("--pods", "shop", "--no-ephemeral"), "it has no shell", "--no-ephemeral")
    fails(pods.hotstack("--pods", "shop", "--ptrace"), "PodSecurity")
    assert not pods.helpers("shop")
    for _ in range(2):
        fails(pods.hotstack("--pods", "shop", "--image=localhost/absent:1"), "ImagePull", "--image")
    assert len(pods.helpers("shop")) == 1

    result, report = pods.analyze("shop")
    assert result.returncode == 0 and kinds(report) == {"shop: pid 1": "deadlock"}
    assert "cannot be removed" in result.stderr.split("\n")[0]
    helpers = pods.helpers("shop")
    security = helpers[-1]["securityContext"]
    [jvm] = json.loads(succeeds(pods.hotstack("list", "--pods=shop", "--format=json")))["jvms"]
    assert (security["runAsUser"], security["runAsGroup"]) == (1000, jvm["gid"])
    assert security["capabilities"] == {"drop": ["ALL"]}
    again, report = pods.analyze("shop")
    assert kinds(report) and pods.helpers("shop") == helpers and "removed" not in again.stderr
    assert "Full thread dump" not in pods.log("shop", "app") + pods.log("shop", helpers[-1]["name"])


def test_our_own_image_beside_root_and_with_ptrace(namespace):
    pods = namespace("privileged")
    pods.add_pod("root", container("app", DISTROLESS, "deadlock", runAsUser=0))
    closed = container("app", WITH_SHELL, "deadlock", runAsUser=4000, **RESTRICTED)
    pods.add_pod("two", container("app-2", WITH_SHELL), closed)
    pods.await_jvms(3)
    result, report = pods.analyze("root", "--image", HOTSTACK)
    assert result.returncode == 0 and kinds(report) == {"root: pid 1": "deadlock"}
    [helper] = pods.helpers("root")
    assert "SYS_PTRACE" not in json.dumps(helper)
    result, report = pods.analyze("two", "--ptrace", "-c", "app", "--image", HOTSTACK)
    assert kinds(report) == {"two: pid 1": "deadlock"}
    assert pods.helpers("two")[0]["securityContext"]["capabilities"] == {"add": ["SYS_PTRACE"]}
    result, report = pods.analyze("two")
    assert kinds(report) == {"two/app: pid 1": "deadlock"}
    assert report["fleet"]["summary"].startswith("1 of 2 JVMs is healthy; two/app: pid 1 alone")


def test_containers_of_two_users_that_share_their_processes(namespace):
    pods = namespace("privileged")
    other, own = ({"runAsUser": it, "runAsGroup": it} for it in (3000, 4000))
    containers = container("logs", BUSYBOX, **other), container("app", WITH_SHELL, **own)
    pods.add_pod("shop", *containers, shareProcessNamespace=True)
    pods.add_pod("agent", container("logs", BUSYBOX), hostPID=True)
    pods.await_jvms(1)
    result, report = pods.analyze("shop")
    assert result.returncode == 0 and [it["verdict"] for it in report["jvms"]] == ["clear"]
    fails(pods.hotstack("--pods", "agent"), "hostPID", "--name")


def test_a_container_at_its_memory_limit_is_left_alone(namespace):
    pods = namespace("baseline")
    limited = container("app", WITH_SHELL) | {"resources": {"limits": {"memory": "40Mi"}}}
    pods.add_pod("shop", limited)
    pods.await_jvms(1)
    fails(pods.hotstack("analyze", "--pods", "shop"), "of its memory limit")
    assert not pods.helpers("shop")


def recipe(name):
    """The arguments of a container in the manual's pod."""
    manual = (ROOT / "docs/containers.md").read_text()
    return json.loads(re.search(rf"(?s)name: {name}\n.*?args: (\[.*?\])\n", manual)[1])


def test_the_sidecars_of_the_manual(namespace):
    pods = namespace("restricted")
    sidecars = []
    for name in ("hotstack-watch", "hotstack-serve"):
        sidecars.append(container(name, HOTSTACK, *recipe(name), **RESTRICTED))
        sidecars[-1]["volumeMounts"] = [{"name": "incidents", "mountPath": "/incidents"}]
    app = container("app", WITH_SHELL, "deadlock", tmp=True, **RESTRICTED)
    app["volumeMounts"] += sidecars[0]["volumeMounts"]
    user = {"runAsUser": 4000, "runAsGroup": 4000}
    pods.add_pod("shop", *sidecars, app, shareProcessNamespace=True, securityContext=user)
    pods.await_jvms(1)
    wait_until(lambda: "[deadlock]" in pods.log("shop", "hotstack-watch"))
    pids = succeeds(pods.shell("shop", "app", "pidof hotstack")).split()
    assert len(pids) == 2
    succeeds(pods.shell("shop", "app", f"kill -USR1 {' '.join(pids)}"))
    wait_until(lambda: "captured in /incidents/" in pods.log("shop", "hotstack-watch"))
    url = "http://127.0.0.1:1099/v1/jvms/-/findings"
    findings = json.loads(wait_until(lambda: pods.shell("shop", "app", f"wget -qO- {url}").stdout))
    assert findings["findings"][0]["kind"] == "deadlock"
    result, report = pods.analyze("shop")
    assert result.returncode == 0 and len(report["jvms"]) == 1 and not pods.helpers("shop")


def where_yama_forbids_reading(namespace):
    pods = namespace("restricted")
    user = {"runAsUser": 1000, "runAsGroup": 1000, **RESTRICTED}
    pods.add_pod("shop", container("app", DISTROLESS, "deadlock", tmp=True, **user))
    pods.add_pod("sealed", container("app", DISTROLESS, **user))
    pods.await_jvms(2)
    succeeds(run(*ON_NODE, "echo 1 >/proc/sys/kernel/yama/ptrace_scope"))
    try:
        result, report = pods.analyze("app=shop", "--image", HOTSTACK)
    finally:
        succeeds(run(*ON_NODE, "echo 0 >/proc/sys/kernel/yama/ptrace_scope"))
    assert kinds(report) == {"shop: pid 1": "deadlock"} and "could only be asked" in result.stderr
    assert "--ptrace" in report["fleet"]["unreached"][0]["cause"]


if GUEST:  # only there may a test change a setting of the kernel
    test_where_yama_forbids_reading = where_yama_forbids_reading


def test_the_plugins_manifest(kubectl, site):
    bundles = site / "bundles"
    manifest = (bundles / "hotstack.krew.yaml").read_text()
    [(name, checksum)] = re.findall(r"uri: https://\S*/(\S+)\n +sha256: (\w+)\n", manifest)
    assert hashlib.sha256((bundles / name).read_bytes()).hexdigest() == checksum
    with tarfile.open(bundles / name) as archive:
        assert {"./kubectl-hotstack", "./LICENSE"} <= set(archive.getnames())
    fails(run(bundles / "kubectl-hotstack", "analyze"), "name pods", status=2)
    if GUEST:
        path = f"PATH={bundles}:{os.environ['PATH']}"
        assert succeeds(run("env", path, kubectl[0], "hotstack", "--version")).startswith(
            "hotstack"
        )
