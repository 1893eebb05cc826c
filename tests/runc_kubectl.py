"""Stands in for kubectl and a cluster where there is none. Its containers are real, and runc's.

Usage: runc_kubectl.py STATE VERB ARGUMENT... It knows what test_pods.py and hotstack ask of
kubectl; `make test-cluster` runs the same tests on Kubernetes itself.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

STATE = Path(sys.argv[1])
RUNC = ["runc", "--root", str(STATE / "runc")]
USUAL_CAPABILITIES = {"CHOWN", "DAC_OVERRIDE", "FOWNER", "KILL", "SETGID", "SETUID", "SYS_CHROOT"}
RESTRICTED = {"runAsNonRoot": True, "capabilities": {"drop": ["ALL"]}}
PROFILES = {"baseline": {}, "restricted": RESTRICTED}
PROFILES["general"] = {"capabilities": {"add": ["SYS_PTRACE"]}}


def file_of(namespace, kind, name):
    return STATE / "objects" / f"{namespace}_{kind[:3].lower()}_{name}"


def load(namespace, kind, name):
    if not file_of(namespace, kind, name).exists():
        sys.exit(f'Error from server (NotFound): {kind} "{name}" not found')
    return json.loads(file_of(namespace, kind, name).read_text())


def store(item):
    file = file_of(item["metadata"]["namespace"], item["kind"], item["metadata"]["name"])
    draft = STATE / f"draft-{os.getpid()}"
    draft.write_text(json.dumps(item))
    draft.replace(file)


def id_of(pod, name):
    return f"{STATE.name}-{pod['metadata']['namespace']}-{pod['metadata']['name']}-{name}"


def pid_of(container_id):
    return json.loads(subprocess.check_output([*RUNC, "state", container_id]))["pid"]


def describe_process(pod, container, config):
    security = pod["spec"].get("securityContext", {}) | container.get("securityContext", {})
    uid, gid = map(int, config.get("User", "0:0").split(":"))
    if "runAsUser" in security:
        uid, gid = security["runAsUser"], 0
    changes = security.get("capabilities", {})
    names = set() if "ALL" in changes.get("drop", []) else USUAL_CAPABILITIES
    names = [f"CAP_{it}" for it in names | set(changes.get("add", []))]
    usual = container.get("args", [] if "command" in container else config.get("Cmd", []))
    return {
        "args": container.get("command", config.get("Entrypoint", [])) + usual,
        "env": config["Env"],
        "cwd": "/",
        "user": {"uid": uid, "gid": security.get("runAsGroup", gid)},
        "capabilities": dict.fromkeys(["bounding", "effective", "permitted"], names),
        "noNewPrivileges": True,
    }


def start(pod, container, beside, shares_processes):
    """`beside` is the name of a container whose network it joins. Gives its status."""
    images = json.loads((STATE / "images.json").read_text())
    image = images.get(container["image"]) or images.get(f"docker.io/library/{container['image']}")
    if not image:
        return {"name": container["name"], "state": {"waiting": {"reason": "ErrImagePull"}}}
    bundle = STATE / "bundles" / id_of(pod, container["name"])
    bundle.mkdir(parents=True)
    subprocess.run(["cp", "-al", image["root"], bundle / "root"], check=True)
    mounts = [{"destination": "/proc", "type": "proc", "source": "proc"}]
    mounts += [{"destination": "/dev", "type": "tmpfs", "source": "tmpfs", "options": ["mode=755"]}]
    shared = {"type": "tmpfs", "source": "shm", "options": ["noexec", "mode=1777"]}
    mounts += [shared | {"destination": "/dev/shm"}]
    mounts += [{"destination": "/sys/fs/cgroup", "type": "cgroup", "options": ["ro"]}]
    for mount in container.get("volumeMounts", []):
        volume = STATE / "bundles" / id_of(pod, f"volume-{mount['name']}")
        volume.mkdir(exist_ok=True)
        volume.chmod(0o777)
        bound = {"type": "bind", "source": str(volume), "options": ["rbind"]}
        mounts.append(bound | {"destination": mount["mountPath"]})
    spaces = {kind: {"type": kind} for kind in ("pid", "network", "mount", "uts", "cgroup")}
    for kind, name in {"network": "net", **({"pid": "pid"} if shares_processes else {})}.items():
        if beside:
            spaces[kind]["path"] = f"/proc/{pid_of(id_of(pod, beside))}/ns/{name}"
    limit = container.get("resources", {}).get("limits", {}).get("memory")
    resources = {"memory": {"limit": int(limit.removesuffix("Mi")) << 20}} if limit else {}
    is_read_only = container.get("securityContext", {}).get("readOnlyRootFilesystem", False)
    config = {
        "ociVersion": "1.0.2",
        "process": describe_process(pod, container, image["config"]),
        "root": {"path": "root", "readonly": is_read_only},
        "hostname": pod["metadata"]["name"],
        "mounts": mounts,
        "linux": {"namespaces": list(spaces.values()), "resources": resources},
    }
    (bundle / "config.json").write_text(json.dumps(config))
    with (bundle / "log").open("w") as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        started = subprocess.run([*RUNC, "run", "-d", "-b", bundle, bundle.name], **streams)
    if started.returncode:
        sys.exit((bundle / "log").read_text())
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    return {"name": container["name"], "state": {"running": {"startedAt": now}}}


def create_pod(pod):
    shares = pod["spec"].get("shareProcessNamespace", False)
    first, *others = pod["spec"].get("initContainers", []) + pod["spec"]["containers"]
    statuses = [start(pod, first, None, shares)]
    statuses += [start(pod, it, first["name"], shares) for it in others]
    pod["status"] = {"phase": "Running", "containerStatuses": statuses}
    pod["status"]["initContainerStatuses"] = statuses
    store(pod)


def create(options):
    item = json.load(sys.stdin)
    item["metadata"].setdefault("namespace", options.namespace)
    if item["kind"] == "Pod":
        return create_pod(item)
    store(item)
    for number in range(item.get("spec", {}).get("replicas", 0)):
        pod = json.loads(json.dumps(item["spec"]["template"])) | {"kind": "Pod"}
        name = f"{item['metadata']['name']}-{number}"
        pod["metadata"] |= {"name": name, "namespace": options.namespace}
        create_pod(pod)


def is_selected(pod, options):
    labels = {f"{key}={value}" for key, value in pod["metadata"].get("labels", {}).items()}
    if options.field_selector:
        return options.field_selector == f"metadata.name={pod['metadata']['name']}"
    return not options.selector or labels >= set(options.selector.split(","))


def get(options):
    if options.name != "pods":
        return print(json.dumps(load(options.namespace, *options.name.split("/"))))
    files = (STATE / "objects").glob(
        f"{'*' if options.all_namespaces else options.namespace}_pod_*"
    )
    pods = [json.loads(it.read_text()) for it in sorted(files)]
    print(json.dumps({"kind": "List", "items": [it for it in pods if is_selected(it, options)]}))


def execute(options, command):
    container = id_of(load(options.namespace, "pod", options.name), options.container)
    stdin = None if options.stdin else subprocess.DEVNULL
    return subprocess.run([*RUNC, "exec", container, *command], stdin=stdin).returncode


def debug(options, command):
    pod = load(options.namespace, "pod", options.name)
    custom = json.loads(Path(options.custom).read_text())["securityContext"]
    security = PROFILES[options.profile] | custom
    namespace = load(options.namespace, "namespace", options.namespace)
    is_restricted = "restricted" in namespace["metadata"]["labels"].values()
    if is_restricted and RESTRICTED | security != security | RESTRICTED:
        sys.exit('Error from server (Forbidden): violates PodSecurity "restricted:latest"')
    container = {"name": options.container, "image": options.image, "command": command}
    container |= {"securityContext": security, "targetContainerName": options.target}
    pod["spec"].setdefault("ephemeralContainers", []).append(container)
    status = start(pod, container, options.target, True)
    pod["status"].setdefault("ephemeralContainerStatuses", []).append(status)
    store(pod)


def logs(options):
    container = id_of(load(options.namespace, "pod", options.name), options.container)
    print((STATE / "bundles" / container / "log").read_text())


def delete(options):
    """All pods of the namespace."""
    for bundle in sorted((STATE / "bundles").glob(f"{STATE.name}-{options.namespace}-*")):
        subprocess.run([*RUNC, "delete", "--force", bundle.name], capture_output=True)
        shutil.rmtree(bundle)
    for file in (STATE / "objects").glob(f"{options.namespace}_pod_*"):
        file.unlink()


def main():
    parser = argparse.ArgumentParser(prog="kubectl", allow_abbrev=False)
    parser.add_argument("verb")
    parser.add_argument("name", nargs="?")
    parser.add_argument("--namespace", default="default")
    for name in "selector field-selector container target image profile custom".split():
        parser.add_argument(f"--{name}")
    for name in "output filename context kubeconfig grace-period".split():
        parser.add_argument(f"--{name}")
    for name in "all-namespaces stdin quiet all force".split():
        parser.add_argument(f"--{name}", action="store_true")
    words = [*sys.argv[2:], "--"]
    options, command = parser.parse_intermixed_args(words[: words.index("--")]), words[:-1]
    command = command[words.index("--") + 1 :]
    if options.context == "viewer" and options.verb != "get":
        sys.exit(f'Error from server (Forbidden): User "viewer" cannot {options.verb}')
    if options.verb in ("exec", "debug"):
        return {"exec": execute, "debug": debug}[options.verb](options, command)
    return {"create": create, "get": get, "logs": logs, "delete": delete}[options.verb](options)


if __name__ == "__main__":
    sys.exit(main())
