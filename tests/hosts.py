"""Hosts on loopback. Each is a real sshd, in namespaces where it sees only its own JVMs."""

from pathlib import Path

from harness import container, require, run, succeeds, wait_until
from jdks import CACHE
from servers import free_port

USERS = {"root": 0, "app": 1000, "guest": 1001, "admin": 1002}


def find_sshd():
    """The command. Since OpenSSH 9.8 it has helpers, which it looks for where they belong."""
    root = next((it for it in (Path("/"), CACHE / "sshd") if (it / "usr/sbin/sshd").exists()), None)
    require(root, "needs sshd: run `make deps`")
    helpers = {part: root / f"usr/lib/openssh/sshd-{part}" for part in ("session", "auth")}
    paths = [f"-oSshd{part}Path={path}" for part, path in helpers.items() if path.exists()]
    return " ".join([str(root / "usr/sbin/sshd"), *paths])


class Hosts:
    def __init__(self, start, directory):
        self.start, self.directory = start, directory
        self.config = directory / "ssh_config"
        for key in ("host", "user"):
            succeeds(run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", directory / key))
        (directory / "home").mkdir()
        (directory / "home/.bashrc").write_text("printf 'Welcome! {\"schema\": 1'; echo motd >&2\n")
        lines = [f"{name}:*:{it}:{it}::{directory}/home:/bin/bash\n" for name, it in USERS.items()]
        (directory / "passwd").write_text("".join(lines) + "sshd:*:100:100::/run:/bin/false\n")
        (directory / "shadow").write_text("".join(f"{it}:*:::::::\n" for it in USERS))
        (directory / "known").write_text(f"test {(directory / 'host.pub').read_text()}")
        self.config.write_text(
            f"HostName 127.0.0.1\nHostKeyAlias test\nUserKnownHostsFile {directory}/known\n"
            f"IdentityFile {directory}/user\nIdentitiesOnly yes\nKexAlgorithms curve25519-sha256\n"
        )

    def name(self, name, port):
        with self.config.open("a") as config:
            config.write(f"Host {name}\n  Port {port}\n")

    def add(self, name, *command, setup=()):
        """`command` says "ready", and is the host's first process."""
        port, here = free_port(), self.directory
        settings = [f"ListenAddress=127.0.0.1:{port}", f"HostKey={here}/host", "StrictModes=no"]
        settings += [f"AuthorizedKeysFile={here}/user.pub"]
        sshd = f"{find_sshd()} -f /dev/null {' '.join(f'-o{it}' for it in settings)}"
        mounts = ["mount -t tmpfs tmpfs /run", "mkdir -m 755 /run/sshd"]
        mounts += [f"mount --bind {here}/{it} /etc/{it}" for it in ("passwd", "shadow")]
        host = self.start(*container(*mounts, *setup, sshd), *command)
        wait_until(host.proc("root/run/sshd.pid").exists)
        self.name(name, port)
        return host

    def via(self):
        return ["env", "PATH=/usr/bin:/bin", f"HOTSTACK_SSH=ssh -F {self.config}"]
