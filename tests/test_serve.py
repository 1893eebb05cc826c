"""hotstack serve, and its client."""

import json
import resource
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from cores import SMALL, WITH_CORES, kernel_core
from harness import BUILD, WITHOUT_LEAK_CHECK, fails, hotstack, run, succeeds, wait_until
from servers import get, listening, start_serve, tunnel

TOKEN = "s3cret-token"


@pytest.fixture
def jvm(any_jdk, java):
    return java(any_jdk, "Deadlock")


@pytest.fixture
def token_file(scratch):
    (scratch / "token").write_text(f"{TOKEN}\n")
    return scratch / "token"


def make_certificate(path, names):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
    subject = ["-subj", "/CN=test", "-addext", f"subjectAltName={names}"]
    succeeds(run("openssl", "req", "-x509", *key, *subject, "-keyout", f"{path}.key", "-out", path))
    return ["--cert", path, "--key", f"{path}.key"]


def test_routes_and_client(jvm, any_jdk, java, start):
    server = start_serve(start, "--id", "shop", jvm.pid)
    [listed] = json.loads(get(server, "/v1/jvms").text)["jvms"]
    assert (listed["id"], listed["pid"], listed["main_class"]) == ("shop", jvm.pid, "Deadlock")
    url = f"http://{server.address}/v1/jvms/shop/dump?format=json&locks=1&mixed=1&force=1"
    dump = json.loads(succeeds(run("curl", "-sSf", "--noproxy", "*", url)))
    assert dump["source"] == "process" and len(dump["deadlocks"]) == 1
    assert "synchronizers" in dump["threads"][0] and dump["threads"][0]["frames"][0]["library"]
    for address in (server.address, f"shop@localhost:{server.port}", f"http://{server.address}/"):
        assert "Found 1 deadlock" in succeeds(hotstack(address))
    result = hotstack("-F", "-l", "--format", "json", f"{jvm.pid}@{server.address}")
    assert "synchronizers" in json.loads(succeeds(result))["threads"][0]
    assert "paused for" in result.stderr and json.loads(succeeds(hotstack(url)))

    for limit, source in ((["--max-pause=60000"], "process"), ([], "attach")):
        dump = json.loads(succeeds(hotstack(*limit, "--format=json", server.address)))
        assert dump["source"] == source
    fails(hotstack(f"other@{server.address}"), "no JVM of that server id", "shop")
    other = java(any_jdk, "Idle")
    for path in (f"/v1/jvms/{other.pid}/dump", "/v1/jvms/shop/jcmd", "/", "/v1/jvmsx"):
        assert get(server, path).status == 404
    for query in ("format=xml", "locks=2", "max-pause=0", "max-pause=nan", "load=x", "&&="):
        assert get(server, f"/v1/jvms/shop/dump?{query}").status == 400
    assert get(server, "/v1/jvms/shop/dump?max-pause=5&no-fallback=1").status == 403
    assert get(server, "/v1/jvms", method="POST").status == 405
    with tunnel(server.port, limit=1500) as address:
        fails(hotstack(f"http://{address}"), "in the middle of its reply")
    jvm.assert_unharmed()


def test_several_jvms_and_one_that_ends(jvm, any_jdk, java, start):
    other = java(any_jdk, "Idle")
    server = start_serve(start, jvm.pid, other.pid)
    listed = [
        {"id": str(it.pid), "pid": it.pid, "version": any_jdk.version, "main_class": name}
        for it, name in ((jvm, "Deadlock"), (other, "Idle"))
    ]
    assert json.loads(get(server, "/v1/jvms").text) == {"schema": 1, "jvms": listed}
    fails(hotstack(server.address), "several", str(other.pid))
    assert "Idle.main" in succeeds(hotstack(f"{other.pid}@{server.address}"))
    other.close()
    assert get(server, f"/v1/jvms/{other.pid}/dump").status == 410
    assert get(server, f"/v1/jvms/{jvm.pid}/dump").status == 200


def listed_ids(server):
    return [it["id"] for it in json.loads(get(server, "/v1/jvms").text)["jvms"]]


def test_it_stops_once_its_jvm_has_gone(jvm, start):
    server = start_serve(start, jvm.pid)
    jvm.close()
    assert listed_ids(server) == [] and get(server, "/v1/jvms/-/findings").status == 410
    assert server.child.wait(30) == 0 and "no JVM is left" in server.output()


def test_it_follows_restarts(any_jdk, java, start, scratch):
    name = f"follow-{scratch.name}"
    server = start_serve(start, "--id", "shop", "--name", name)
    assert listed_ids(server) == [] and get(server, "/v1/jvms/shop/dump").status == 503
    for orders, kinds in ((["deadlock"], ["deadlock"]), ([], [])):
        jvm = java(any_jdk, "Moods", *orders, name)
        wait_until(lambda: listed_ids(server) == ["shop"])
        report = json.loads(get(server, "/v1/jvms/shop/findings").text)
        assert [it["kind"] for it in report["findings"]] == kinds
        assert report["jvms"][0]["pid"] == jvm.pid and report["jvms"][0]["vital_signs"]
        jvm.close()
        assert listed_ids(server) == []
    pair = [java(any_jdk, "Moods", name) for _ in range(2)]
    wait_until(lambda: listed_ids(server) == [f"shop-{it.pid}" for it in pair])
    assert "No findings." in get(server, f"/v1/jvms/{pair[0].pid}/findings?format=text").text
    for query, status in (("values=1", 403), ("stuck-after=x", 400), ("stuck-after=2", 200)):
        assert get(server, f"/v1/jvms/{pair[1].pid}/findings?{query}").status == status


def test_a_reused_pid_is_not_served(any_jdk, public, start, root):
    script = f"""mkfifo input; java() {{ test $2 && echo $2 > /proc/sys/kernel/ns_last_pid
            {any_jdk.tool('java')} -cp {public} Idle <> input > $1 &
            until grep -q ready $1; do sleep 0.05; done; }}
        java first; pid=$!
        {public}/hotstack serve --listen 127.0.0.1:0 $pid &
        sleep 0.5; kill -9 $pid; wait $pid
        java second $((pid - 1)); test $! = $pid && echo "reused $pid" && echo ready; sleep 100"""
    namespace = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
    server = start(*namespace, "bash", "-c", script, env=WITHOUT_LEAK_CHECK)
    server.port = int(server.output().split("127.0.0.1:")[1].split()[0])
    for query in ("", "?force=1"):
        pid = server.output().split("reused ")[1].split()[0]
        assert get(server, f"/v1/jvms/{pid}/dump{query}").status == 410


def test_a_core(any_jdk, java, start):
    core = kernel_core(java(any_jdk, *SMALL, "Deadlock", via=WITH_CORES))
    server = start_serve(start, "--core", core)
    assert "Found 1 deadlock" in succeeds(hotstack(server.address))
    listed = {"id": "core", "pid": None, "version": None, "main_class": None}
    assert json.loads(get(server, "/v1/jvms").text) == {"schema": 1, "jvms": [listed]}


def test_unsafe_settings_are_refused(jvm, token_file, start):
    everywhere = ["serve", "--listen", "0.0.0.0:0", jvm.pid]
    fails(hotstack(*everywhere, "--no-tls"), "needs a token", status=2)
    fails(hotstack(*everywhere, "--token-file", token_file), "needs TLS", status=2)
    fails(hotstack("serve", "--token-file", "/dev/null", jvm.pid), "token")
    fails(run("env", "HOTSTACK_TOKEN= ", BUILD / "hotstack", "serve", jvm.pid), "token")
    fails(hotstack("serve", "--cert", token_file, jvm.pid), "cannot use the certificate")
    fails(hotstack("serve", start("sleep", "100", wait=False).pid), "is not a JVM")


def test_token_is_required_on_loopback_too(jvm, start, token_file, scratch):
    server = start_serve(start, jvm.pid, env={"HOTSTACK_TOKEN": TOKEN})
    for given in ("", "Bearer ", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", TOKEN):
        assert get(server, "/v1/jvms", Authorization=given).status == 401
    assert get(server, "/v1/jvms", Authorization=f"Bearer {TOKEN}").status == 200
    fails(hotstack(server.address), "token is required")
    (scratch / "wrong").write_text("guess")
    fails(hotstack("--token-file", scratch / "wrong", server.address), "wrong token")
    assert "deadlock" in succeeds(hotstack("--token-file", token_file, server.address))
    assert TOKEN not in server.output()


def test_tls(jvm, start, token_file, scratch):
    ours, other = scratch / "ours.pem", scratch / "other.pem"
    make_certificate(other, "IP:127.0.0.1")
    token = ["--token-file", token_file]
    server = start_serve(start, *token, *make_certificate(ours, "IP:127.0.0.1"), jvm.pid)
    for address in (server.address, f"https://{server.address}"):
        assert "Found 1 deadlock" in succeeds(hotstack(*token, "--cacert", ours, address))
        fails(hotstack(*token, address), "is not trusted")
        fails(hotstack(*token, "--cacert", other, address), "is not trusted")
    fails(hotstack(*token, "--cacert", ours, f"localhost:{server.port}"), "hostname mismatch")
    fails(hotstack(*token, f"http://{server.address}"), "another protocol")
    curl = ["curl", "-sSf", "--noproxy", "*", "--cacert", ours, "--oauth2-bearer", TOKEN]
    assert "Deadlock" in succeeds(run(*curl, f"https://{server.address}/v1/jvms"))


def test_a_web_page_cannot_read_a_dump(jvm, start):
    server, path = start_serve(start, jvm.pid), f"/v1/jvms/{jvm.pid}/dump"
    for header in (
        {"Host": f"rebound.example:{server.port}"},
        {"Host": "localhost.example"},
        {"Origin": "http://localhost:8080"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert get(server, path, **header).status == 403
    response = get(server, path, Sec_Fetch_Site="none")
    assert response.status == 200 and not response.getheader("Access-Control-Allow-Origin")


def test_many_clients_share_dumps(jvm, start):
    server = start_serve(start, jvm.pid)
    paths = [f"/v1/jvms/-/dump?format=json&force={i % 2}" for i in range(200)]
    started = time.monotonic()
    with ThreadPoolExecutor(200) as pool:
        responses = list(pool.map(lambda path: get(server, path), paths))
    assert {response.status for response in responses} <= {200, 429}
    dumps = {response.text for response in responses if response.status == 200}
    assert 2 <= len(dumps) <= 1 + (time.monotonic() - started) / 0.25
    jvm.assert_unharmed()


def test_bad_requests_are_refused(jvm, start):
    server = start_serve(start, jvm.pid)

    def connect():
        return socket.create_connection(("127.0.0.1", server.port), timeout=30)

    for request in (
        b"nonsense\r\n\r\n",
        b"GET /" + b"a" * 20000,
        b"GET /v1/jvms HTTP/1.1\r\n" + b"A: b\r\n" * 9000,
        b"POST /v1/jvms HTTP/1.1\r\nContent-Length: 99999999\r\n\r\n",
    ):
        with connect() as connection, suppress(ConnectionError):
            connection.sendall(request)
            assert connection.recv(10)[9:] in (b"4", b"")
    with ExitStack() as idle:
        for _ in range(800):
            idle.enter_context(connect())
        assert get(server, "/v1/jvms").status == 200
    with connect() as slow, pytest.raises(ConnectionError):
        slow.sendall(b"GET /v1/jvms HTTP/1.1\r\nA: ")
        for _ in range(300):
            slow.sendall(b"a")
            time.sleep(0.1)


def test_a_jvm_that_did_not_answer_is_not_asked_again(any_jdk, spinner, start):
    server = start_serve(start, "--timeout", "0.3", spinner(any_jdk).pid)
    first, second = (hotstack(server.address) for _ in range(2))
    assert "Spin.spin" in first.stdout and "read from outside, because" in first.stderr
    assert "Spin.spin" in second.stdout and "because" not in second.stderr


def test_a_long_queue_is_refused(jvm, start):
    server = start_serve(start, jvm.pid)
    query = "force=1&locks={}&mixed={}&virtual={}&extended={}&no-fallback={}"
    paths = [f"/v1/jvms/-/dump?{query.format(*f'{i:05b}')}" for i in range(32)]
    with ThreadPoolExecutor(32) as pool:
        assert set(pool.map(lambda path: get(server, path).status, paths)) == {200, 429}


def test_few_descriptors(jvm, start):
    server = start_serve(start, jvm.pid)
    resource.prlimit(server.pid, resource.RLIMIT_NOFILE, (128, 128))
    with ExitStack() as idle:
        for _ in range(300):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=30))
        assert get(server, "/v1/jvms").status == 200
    assert server.output().count("\n") == 1


def test_a_jvm_that_is_only_just_starting(any_jdk, java, start):
    jvm = java(any_jdk, "Idle", via=["sh", "-c", 'sleep 0.05; exec "$@"', "sh"], wait=False)
    assert "Full thread dump" in succeeds(hotstack(start_serve(start, jvm.pid).address))


def test_it_stops_cleanly(any_jdk, spinner, start):
    jvm = spinner(any_jdk)
    server = start_serve(start, "--timeout", "1", jvm.pid)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(get, server, "/v1/jvms/-/dump")
        time.sleep(0.4)
        server.signal(signal.SIGTERM)
        assert waiting.result().status in (200, 503)
    assert server.child.wait(30) == 0, server.output()
    jvm.assert_unharmed()


def test_a_servers_hint_stays_text():
    """The library marks the places for flags in its own hints with these bytes."""

    def refuse(connection):
        connection.recv(4096)
        head = b"HTTP/1.1 502 No\r\nHotstack-Complete: false\r\nContent-Length: 12\r\n\r\n"
        connection.sendall(head + b"why\nhint\x01\x03..")

    with listening(refuse) as address:
        result = hotstack(f"http://{address}")
    fails(result, "answered 502: why\n  hint")
    assert "-F" not in result.stderr and "--timeout" not in result.stderr
