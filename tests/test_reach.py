"""JVMs of other users, in containers and in other programs; and `hotstack list`."""

import json
import os
import shutil

import pytest
from harness import AS_NOBODY, BUILD, container, fails, hotstack, private_tmp, run, succeeds

WITHOUT_PTRACE = ["setpriv", "--bounding-set=-sys_ptrace,-sys_admin"]
PLACES = {
    "another user": AS_NOBODY,
    "private tmp": private_tmp(),
    "pid 1": container(),
    "pid 1 of another user": container() + AS_NOBODY,
    "rootless container": AS_NOBODY + container(user=["--user", "--map-root-user"]),
}


def row(process, **options):
    rows = succeeds(hotstack("list", **options)).splitlines()
    assert rows[0].split() == ["PID", "USER", "VERSION", "DUMP", "MAIN"]
    return next(line.split()[1:] for line in rows if line.split()[0] == str(process.pid))


@pytest.mark.parametrize("place", PLACES)
def test_from_the_host(jdk, own_jdk, java, root, place):
    jvm = java(own_jdk, "Idle", via=PLACES[place])
    user, version, ways, main = row(jvm)
    assert user == ("root" if place in ("private tmp", "pid 1") else "nobody")
    assert version.startswith(jdk.version) and (ways, main) == ("attach,-F", "Idle")
    assert "Idle.main" in succeeds(hotstack("--no-fallback", jvm.pid))
    jvm.assert_unharmed()


def test_from_a_debug_container(jdk, own_jdk, java, public, root):
    """It shares only the pid namespace, where the JVM is pid 1, and has few privileges."""
    jvm = java(own_jdk, "Idle", via=container() + AS_NOBODY)
    enter = ["nsenter", f"--target={jvm.pid}", "--pid", "unshare", "--mount", "--mount-proc"]
    via = [*enter, *WITHOUT_PTRACE, public / "without-call", "setns,pidfd_send_signal"]
    assert "Idle.main" in succeeds(hotstack("--no-fallback", "--all", via=via))
    jvm.assert_unharmed()


def test_tmp_that_is_a_link_stays_in_the_container(any_jdk, start, public, scratch, root):
    home = "/usr/lib/hotstack-test-jdk"
    (scratch / "jail/real").mkdir(parents=True)
    (scratch / "jail/tmp").symlink_to("/../real")
    script = f"""set -e; cd jail; mkdir -p proc classes .{home}; mount -t proc proc proc
        for d in etc lib lib64; do mkdir $d; mount --rbind /$d $d; done
        mount --bind {any_jdk.home} .{home}; mount --bind {public} classes
        exec chroot . {home}/bin/java -cp /classes Idle"""
    jvm = start("unshare", "--mount", "sh", "-c", script)
    assert "Idle.main" in succeeds(hotstack("--no-fallback", jvm.pid))
    assert (scratch / f"jail/real/.java_pid{jvm.pid}").is_socket()


@pytest.mark.parametrize("option", ["-XX:+UsePerfData", "-XX:-UsePerfData"])
def test_embedded_jvm(jdk, start, public, option):
    jvm = start(BUILD / "tests/embedder", jdk.libjvm, f"-Djava.class.path={public}", option)
    assert row(jvm)[2:] == ["attach,-F", "embedder"]
    assert "Idle.main" in succeeds(hotstack("--no-fallback", jvm.pid))
    jvm.assert_unharmed()


def test_embedded_jvm_with_attach_disabled(any_jdk, start, public):
    options = [f"-Djava.class.path={public}", "-XX:-UsePerfData", "-XX:+DisableAttachMechanism"]
    jvm = start(BUILD / "tests/embedder", any_jdk.libjvm, *options)
    fails(hotstack("--no-fallback", jvm.pid), "attach disabled")
    jvm.assert_unharmed()


def test_jvm_with_added_capabilities(jdk, own_jdk, java, public, root):
    granted = ["--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service"]
    jvm = java(own_jdk, "Idle", via=AS_NOBODY + granted)
    as_its_user = {"via": AS_NOBODY, "program": public / "hotstack"}
    assert run(*AS_NOBODY, shutil.which("cat"), jvm.proc("maps")).returncode != 0
    assert row(jvm, **as_its_user)[2:] == ["attach", "Idle"]
    assert "Idle.main" in succeeds(hotstack(jvm.pid, **as_its_user))
    jvm.assert_unharmed()


def test_list_disturbs_none(jdk, java, start):
    bare = java(jdk, "-XX:-UsePerfData", "Idle", "argument")
    closed = java(jdk, "-XX:+DisableAttachMechanism", "Deadlock")
    other = start(BUILD / "tests/impostor", jdk.libjvm)
    assert row(bare)[1].startswith(jdk.version) and row(bare)[2:] == ["attach,-F", "Idle"]
    assert row(closed)[2:] == ["-F", "Deadlock"]
    assert row(bare, via=[BUILD / "tests/without-call", "ptrace"])[2] == "attach"
    assert len(succeeds(hotstack("list", "--children-of", os.getpid())).splitlines()) == 3
    listed = json.loads(succeeds(hotstack("list", "--format=json", "--children-of", os.getpid())))
    assert {
        it["pid"]: (it["main_class"], it["can_attach"], it["can_read"]) for it in listed["jvms"]
    } == {
        bare.pid: ("Idle", True, True),
        closed.pid: ("Deadlock", False, True),
    }
    for process in (bare, closed, other):
        process.assert_unharmed()
        assert not os.path.exists(f"/tmp/.java_pid{process.pid}")
