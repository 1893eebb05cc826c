"""Where the pods of the tests run: on Kubernetes with `make test-cluster`, and else on runc.

Each yields the command for kubectl.
"""

import json
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from harness import ROOT, require, run, succeeds, wait_until
from images import ARCHITECTURE, BUSYBOX, HOTSTACK
from servers import free_port

NODE = "localhost"  # the API server reaches the kubelet by this name, through the guest's sshd

CONTAINERD = f"""version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX}"
disable_apparmor = true
cni.bin_dir = "/usr/lib/cni"
"""
NETWORK = {"cniVersion": "0.4.0", "name": "pods", "type": "ptp"}
NETWORK["ipam"] = {"type": "host-local", "subnet": "198.51.100.0/24"}


@contextmanager
def on_runc(directory, images):
    require(shutil.which("runc"), "needs runc: run `make deps`")
    (directory / "objects").mkdir()
    described = {name: {"root": str(it.root), "config": it.config} for name, it in images.items()}
    (directory / "images.json").write_text(json.dumps(described))
    yield [sys.executable, "-S", str(ROOT / "tests/runc_kubectl.py"), str(directory)]


def kubeconfig(port):
    server = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    names = ("admin", "viewer")
    config = {
        "kind": "Config",
        "apiVersion": "v1",
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": it, "user": {"token": f"{it}-token"}} for it in names],
        "contexts": [{"name": it, "context": {"cluster": "test", "user": it}} for it in names],
        "current-context": "admin",
    }
    return json.dumps(config)


def start_control_plane(background, guest, directory, port):
    etcd, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
    options = [f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"]
    options += [f"--listen-peer-urls={peer}", f"--data-dir={directory}/etcd", "--unsafe-no-fsync"]
    background("etcd", guest / "etcd/usr/bin/etcd", *options)
    key, tools = directory / "accounts.key", guest / "tools/bin"
    succeeds(run("openssl", "genrsa", "-out", key))
    (directory / "tokens").write_text("admin-token,admin,1,system:masters\nviewer-token,viewer,2\n")
    options = [f"--etcd-servers={etcd}", "--bind-address=127.0.0.1", f"--secure-port={port}"]
    options += ["--advertise-address=192.0.2.2", "--endpoint-reconciler-type=none"]
    options += [f"--cert-dir={directory}", f"--token-auth-file={directory}/tokens"]
    options += ["--authorization-mode=RBAC", "--kubelet-preferred-address-types=Hostname"]
    options += [f"--service-account-{it}-file={key}" for it in ("key", "signing-key")]
    options += ["--service-account-issuer=test", "--disable-admission-plugins=ServiceAccount"]
    background("apiserver", tools / "kube-apiserver", *options)
    kubectl = [str(tools / "kubectl"), f"--kubeconfig={directory}/kubeconfig"]
    kubectl.append(f"--cache-dir={directory}/cache")
    wait_until(lambda: run(*kubectl, "get", "--raw=/readyz").returncode == 0)
    options = [kubectl[1], "--secure-port=0", "--leader-elect=false"]
    options.append("--controllers=deployment,replicaset,garbagecollector")
    background("controllers", tools / "kube-controller-manager", *options)
    succeeds(run(*kubectl, "create", "clusterrole", "see", "--verb=get,list", "--resource=pods"))
    succeeds(
        run(*kubectl, "create", "clusterrolebinding", "see", "--clusterrole=see", "--user=viewer")
    )
    return kubectl


def start_node(background, guest, directory, port, images):
    boot = shlex.join(
        map(str, [ROOT / "scripts/cluster-guest", "boot", guest, directory / "console"])
    )
    ssh = ["ssh", "-F", "/dev/null", "-S", directory / "link", f"-oProxyCommand={boot}"]
    ssh += ["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null", "root@guest"]
    kubelet_port = free_port()
    forwards = [f"-R127.0.0.1:{port}:127.0.0.1:{port}"]
    forwards.append(f"-L127.0.0.1:{kubelet_port}:127.0.0.1:{kubelet_port}")
    background("guest", *ssh, "-M", "-N", *forwards)
    wait_until((directory / "link").exists)

    def put(path, text):
        succeeds(run(*ssh, f"mkdir -p $(dirname {path}) && cat >{path}", input=text))

    kubelet = {
        "kind": "KubeletConfiguration",
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "address": "127.0.0.1",
        "port": kubelet_port,
        "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        "makeIPTablesUtilChains": False,
        "runtimeRequestTimeout": "10m",
    }
    put("/etc/kubelet.json", json.dumps(kubelet))
    put("/etc/kubeconfig", kubeconfig(port))
    put("/etc/containerd/config.toml", CONTAINERD)
    put("/etc/cni/net.d/pods.conf", json.dumps(NETWORK))
    background("containerd", *ssh, "containerd")
    for name, image in images.items():
        archive = directory / "image.tar"
        layer = f"{ARCHITECTURE}={image.root}"
        succeeds(run(ROOT / "packaging/make-image", archive, name, json.dumps(image.config), layer))
        if name == HOTSTACK:
            archive = next(directory.glob("bundles/*_oci.tar"))
        with archive.open("rb") as file:
            succeeds(run(*ssh, "ctr --connect-timeout 2m -n k8s.io images import -", stdin=file))
    options = "--config /etc/kubelet.json --kubeconfig /etc/kubeconfig --node-ip 192.0.2.1"
    background("kubelet", *ssh, f"kubelet {options} --hostname-override {NODE}")
    return ssh


@contextmanager
def on_kubernetes(directory, images, guest, on_node):
    """Adds to the list `on_node` the words that run a command on the node."""
    with ExitStack() as stack:

        def background(name, *command):
            log = stack.enter_context((directory / f"{name}.log").open("w"))
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            child = stack.enter_context(subprocess.Popen(list(map(str, command)), **streams))
            stack.callback(child.terminate if name == "guest" else child.kill)

        port = free_port()
        (directory / "kubeconfig").write_text(kubeconfig(port))
        kubectl = start_control_plane(background, guest, directory, port)
        on_node += start_node(background, guest, directory, port, images)
        wait_until(lambda: " Ready" in run(*kubectl, "get", "nodes").stdout, 60)
        yield kubectl
