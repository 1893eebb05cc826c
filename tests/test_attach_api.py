"""load, jcmd and properties."""

import os
import shutil
import subprocess

import pytest
from harness import AS_NOBODY, BUILD, NOBODY, container, fails, hotstack, succeeds

AGENTS = ["agent.jar", "libagent.so"]


@pytest.mark.parametrize("agent", AGENTS)
def test_load(jdk, java, public, scratch, agent):
    jvm = java(jdk, "Idle")
    (scratch / "two words").mkdir()
    shutil.copy(public / agent, scratch / "two words")
    options = "-x a=b, c=\"d\" 'e'"
    result = hotstack("load", jvm.pid, agent, options, cwd=scratch / "two words")
    assert (succeeds(result), result.stderr) == ("", "")
    assert f"agent:{options}\n" in jvm.output()
    fails(hotstack("load", jvm.pid, public / agent, "fail"), "failed")
    assert "agent:fail\n" in jvm.output()


def test_agents_that_cannot_load(jdk, java, scratch):
    jvm = java(jdk, "Idle")
    for name in ("broken.jar", "broken.so"):
        fails(hotstack("load", jvm.pid, scratch / name), "No such file")
        (scratch / name).write_text("nonsense")
        fails(hotstack("load", jvm.pid, scratch / name), "failed")
    fails(hotstack("load", jvm.pid, "nosuchlibrary"), "failed")
    jvm.assert_unharmed()


@pytest.mark.parametrize("agent", AGENTS)
def test_hidden_agent_is_copied_in(jdk, own_jdk, java, public, scratch, root, agent):
    (scratch / "secret").mkdir(mode=0o700)
    path = shutil.copy(public / agent, scratch / "secret")
    jvm = java(own_jdk, "Idle", via=container() + AS_NOBODY)
    fails(hotstack("load", jvm.pid, path, "fail"))
    assert not list(jvm.proc("root/tmp").glob("hotstack-*"))
    for options in ("first", "second"):
        succeeds(hotstack("load", jvm.pid, path, options))
        assert f"agent:{options}\n" in jvm.output()
    [copy] = jvm.proc("root/tmp").glob("hotstack-*")
    copy.unlink()  # the JVM has it mapped
    copy.write_text("a copy that was cut short")
    os.chown(copy, NOBODY, NOBODY)
    succeeds(hotstack("load", jvm.pid, path, "third"))
    assert "agent:third\n" in jvm.output()


def test_long_argument_is_whole_or_refused(jdk, java, public):
    jvm = java(jdk, "Idle")
    for size in (1024, 1025, 50_000):
        result = hotstack("load", jvm.pid, public / "libagent.so", "x" * size)
        if size <= 1024 or jdk.release >= 25:
            succeeds(result)
            assert jvm.output().endswith(f"agent:{'x' * size}\n")
        else:
            fails(result, "too long", "1024")
            assert jvm.output().count("agent:") == 1


def test_jcmd(jdk, java):
    jvm = java(jdk, "Idle")
    assert jdk.version.removeprefix("1.") in succeeds(hotstack("jcmd", jvm.pid, "VM.version"))
    assert "Locked ownable" in succeeds(hotstack("jcmd", jvm.pid, "Thread.print", "-l"))
    fails(hotstack("jcmd", jvm.pid, "No.such"), "Unknown diagnostic command")
    address = "com.sun.management.jmxremote.localConnectorAddress=service:jmx:rmi://"
    assert address not in succeeds(hotstack("properties", "--agent", jvm.pid))
    succeeds(hotstack("jcmd", jvm.pid, "ManagementAgent.start_local"))
    assert address in succeeds(hotstack("properties", "--agent", jvm.pid))


def test_an_answer_that_breaks_off(any_jdk, java):
    jvm = java(any_jdk, "Crowd", "300", "100")
    command = [BUILD / "hotstack", "jcmd", str(jvm.pid), "Thread.print"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as client:
        assert client.stdout.read(10)
        jvm.close()
        assert b"has exited" in client.communicate()[1] and client.returncode == 1


def test_properties(jdk, java):
    jvm = java(jdk, "-Dodd key=a:b=c\\d \u00e9\u65e5\U0001f600\nend", "Idle")
    lines = succeeds(hotstack("properties", jvm.pid)).splitlines()
    assert "odd key=a:b=c\\d \u00e9\u65e5\U0001f600\\nend" in lines
    assert "sun.java.command=Idle" in lines and all("=" in line for line in lines)
