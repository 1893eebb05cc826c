import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.*;

/** Clients and upstreams. They are other processes, so their threads are not in the JVM. */
public class PagedKit extends Stage {
    static volatile boolean trouble;

    interface Endpoint {
        void handle() throws Exception;
    }

    static final String LOAD = String.join(
        "\n", "import os, select, socket, sys, time",
        "port, pause, parent, live = int(sys.argv[1]), int(sys.argv[2]), os.getppid(), []",
        "while os.getppid() == parent:", "    try:",
        "        s = socket.create_connection(('127.0.0.1', port), 1)",
        "        s.sendall(b'GET /api HTTP/1.1\\r\\nHost: shop\\r\\nConnection: close\\r\\n\\r\\n')",
        "        live.append(s)", "    except OSError: pass", "    time.sleep(pause / 1000)",
        "    for s in select.select(live, [], [], 0)[0]:", "        try: s.recv(65536)",
        "        except OSError: pass", "        live.remove(s); s.close()",
        "    if len(live) > 200: live.pop(0).close()");

    static final String IDLE =
        String.join("\n", "import os, socket, sys, time", "parent = os.getppid()",
                    "live = [socket.create_connection(('127.0.0.1', int(sys.argv[1])))",
                    "        for _ in range(int(sys.argv[2]))]",
                    "for s in live: s.sendall(b'PING\\n'); s.recv(64)",
                    "while os.getppid() == parent: time.sleep(1)");

    static final String UPSTREAM = String.join(
        "\n", "import os, select, socket, sys, threading, time",
        "mode, number, parent = sys.argv[1], int(sys.argv[2]), os.getppid()",
        "down = lambda: os.path.exists('outage')",
        "head = b'HTTP/1.1 200 OK\\r\\nContent-Length: %d\\r\\n\\r\\n'", "def http(c):",
        "    while c.recv(65536):", "        time.sleep(3600 if down() else number / 1000)",
        "        c.sendall(head % 2 + b'ok')",
        "def drip(c):", "    c.recv(65536); c.sendall(head % 2000000000)",
        "    while True: c.sendall(b'x' * 16384); time.sleep(number / 1000)",
        "def once(c): c.recv(64); c.sendall(b'+PONG\\n')",
        "def proxy(c):", "    if down(): time.sleep(3600)",
        "    with socket.create_connection(('127.0.0.1', number)) as d:",
        "        while not down():", "            for s in select.select([c, d], [], [], 0.1)[0]:",
        "                data = s.recv(65536)", "                if not data: return",
        "                (d if s is c else c).sendall(data)",
        "def serve(c):", "    try: globals()[mode](c)", "    except OSError: pass", "    c.close()",
        "server = socket.create_server(('127.0.0.1', 0), backlog=512)",
        "print(server.getsockname()[1], flush=True)",
        "while os.getppid() == parent:", "    if select.select([server], [], [], 1)[0]:",
        "        threading.Thread(target=serve, args=[server.accept()[0]], daemon=True).start()");

    static ProcessBuilder python(String script, Object first, Object second) {
        return new ProcessBuilder("/usr/bin/python3", "-c", script, "" + first, "" + second)
            .inheritIO();
    }

    /** One request every `pause` ms, whether or not the last was answered. */
    static void load(int port, int pause) throws IOException { python(LOAD, port, pause).start(); }

    static void idleClients(int port, int count) throws IOException {
        python(IDLE, port, count).start();
    }

    /** Gives the port. `number` is a delay in ms, or the port behind a proxy. */
    static int upstream(String mode, int number) throws IOException {
        Process child =
            python(UPSTREAM, mode, number).redirectOutput(ProcessBuilder.Redirect.PIPE).start();
        try (BufferedReader out =
                 new BufferedReader(new InputStreamReader(child.getInputStream()))) {
            int port = Integer.parseInt(out.readLine());
            say("upstream", port);
            return port;
        }
    }

    static String upstreamUrl(int delay) throws IOException {
        return "http://" + HOST + ":" + upstream("http", delay) + "/v1";
    }

    /** Lets ordinary traffic run, then begins the trouble. Upstreams fall silent. */
    static void outage() throws IOException {
        sleep(3000);
        trouble = true;
        Files.createFile(Paths.get("outage"));
    }

    static void outageAndServe() throws Exception {
        outage();
        sleep(1500);
        serve();
    }

    /** Runs the static `run` of the nested class that the first argument names. */
    static void play(Class<?> outer, String[] args) throws Exception {
        Class.forName(outer.getName() + "$" + args[0]).getDeclaredMethod("run").invoke(null);
    }
}
