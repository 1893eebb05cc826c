import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.util.*;

/** What the Night scenarios share. */
public class Night extends Stage {
    static final String DB = System.getProperty("db.url");
    static final int NEVER = 3_600_000;
    static volatile boolean trouble;
    static int upstream;

    /** Answers /MILLIS/BYTES after that delay, with that many bytes. */
    static final String UPSTREAM = String.join(
        "\n", "import http.server as h, time",
        "class H(h.BaseHTTPRequestHandler):", "    protocol_version = 'HTTP/1.1'",
        "    def do_GET(s):", "        delay, size = map(int, s.path.split('/')[1:3])",
        "        time.sleep(delay / 1000)",
        "        s.send_response(200); s.send_header('Content-Length', size); s.end_headers()",
        "        s.wfile.write(b'x' * size)", "h.ThreadingHTTPServer.request_queue_size = 512",
        "s = h.ThreadingHTTPServer(('127.0.0.1', 0), H)",
        "print(s.server_port, flush=True); s.serve_forever()");

    interface Route {
        String answer(String path) throws Exception;
    }

    static void launch(Class<?> family, String[] args) throws Exception {
        Method run = Class.forName(family.getName() + "$" + args[0]).getDeclaredMethod("run");
        run.invoke(null);
    }

    /** Another process, so that the JVM shows only its own side. */
    static void startUpstream() throws IOException {
        Process server = new ProcessBuilder("/usr/bin/python3", "-c", UPSTREAM)
                             .redirectError(new File("/dev/null"))
                             .start();
        upstream = Integer.parseInt(reader(server.getInputStream()).readLine());
        say("upstream", upstream);
    }

    static String url(int millis, int bytes) {
        return "http://" + HOST + ":" + upstream + "/" + millis + "/" + bytes;
    }

    static BufferedReader reader(InputStream in) {
        return new BufferedReader(new InputStreamReader(in));
    }

    static Socket send(int port, String path) throws IOException {
        Socket socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(HOST, port), 200);
            socket.getOutputStream().write(
                ("GET " + path + " HTTP/1.0\r\nHost: shop\r\n\r\n").getBytes());
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Ordinary requests, each of which must succeed. */
    static void warm(int port, String... paths) throws IOException {
        for (int i = 0; i < 12; i++)
            try (Socket socket = send(port, paths[i % paths.length])) {
                BufferedReader in = reader(socket.getInputStream());
                String status = in.readLine();
                if (!status.contains(" 200"))
                    throw new IOException(status);
                while (in.readLine() != null)
                    ;
            }
    }

    /** Visitors that never wait for an answer, and leave after forty more have come. */
    static void traffic(int port, int pause, String... paths) {
        Deque<Socket> open = new ArrayDeque<>();
        daemon("visitors", () -> {
            for (int i = 0;; i++) {
                try {
                    if (open.size() >= 40)
                        open.remove().close();
                    open.add(send(port, paths[i % paths.length]));
                } catch (IOException | OutOfMemoryError e) {
                    // The next visitor tries again.
                }
                Thread.sleep(pause);
            }
        });
    }

    static void query(java.sql.Connection connection, String sql) throws java.sql.SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Says `ready` without allocating, once `trouble` is set, and stays. */
    static void serveWithoutMemory(Job begin) throws Exception {
        byte[] line = "\nready\n".getBytes();
        FileOutputStream err = new FileOutputStream(FileDescriptor.err);
        err.write(line, 0, 1);
        Thread.sleep(1);
        begin.run();
        while (!trouble)
            nap(100);
        err.write(line, 0, line.length);
        while (true)
            nap(NEVER);
    }

    static void nap(long millis) throws InterruptedException {
        try {
            Thread.sleep(millis);
        } catch (OutOfMemoryError e) {
            // Newer JDKs allocate in sleep.
        }
    }
}
