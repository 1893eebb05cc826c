import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stalls whose cause lies at the JVM's edge: a peer, a process or a limit. */
public class FreshSystem {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "write":
            new Publisher().stage();
            break;
        case "grandchild":
            new Launcher().stage();
            break;
        case "directories":
            new Spool().stage();
            break;
        case "direct":
            new Frames().stage();
            break;
        case "row":
            new Ledger().stage();
            break;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static class Publisher {
        Socket broker;

        synchronized void publish(byte[] message) throws IOException {
            OutputStream out = broker.getOutputStream();
            out.write(message);
        }

        void stage() throws Exception {
            broker = new Socket(FreshKit.LOOPBACK, Integer.getInteger("peer.port"));
            broker.setSoTimeout(2000); // Bounds reads only.
            FreshKit.start("snapshot-export", () -> publish(new byte[32 << 20]));
            FreshKit.pause(500);
            FreshKit.startMany("order", 5, FreshKit.every(50, () -> publish(new byte[100])));
        }
    }

    static class Launcher {
        void runStartScript() throws Exception {
            // The daemon inherits the pipe, and ends when this JVM does.
            Process script =
                new ProcessBuilder("sh", "-c", "tail --pid=$PPID -f /dev/null & echo $!; sleep 0.5")
                    .start();
            BufferedReader out = new BufferedReader(new InputStreamReader(script.getInputStream()));
            for (String line; (line = out.readLine()) != null;)
                FreshKit.tell("daemon_pid", line);
            script.waitFor();
        }

        void stage() {
            Thread step = FreshKit.start("deploy-step", this::runStartScript);
            FreshKit.start("pipeline", step::join);
            FreshKit.pause(1000);
        }
    }

    static class Spool {
        final List<Socket> clients = new CopyOnWriteArrayList<>();
        final List<Socket> sessions = new CopyOnWriteArrayList<>();

        long countFiles(Path directory) throws IOException {
            return Files.list(directory).count(); // Never closed.
        }

        void acceptUploads(ServerSocket server) throws Exception {
            while (true) {
                try {
                    server.accept().close();
                } catch (IOException e) {
                    Thread.sleep(100);
                }
            }
        }

        void stage() throws Exception {
            Path directory = Paths.get(System.getProperty("java.home"), "bin").toRealPath();
            ServerSocket server = FreshKit.listen();
            for (int i = 0; i < 3; i++)
                clients.add(new Socket(FreshKit.LOOPBACK, server.getLocalPort()));
            FreshKit.start("spool-scan", FreshKit.every(2, () -> {
                try {
                    countFiles(directory);
                } catch (IOException e) {
                    // A listing takes two descriptors, so a socket takes the odd one.
                    acceptOnce(server);
                    Thread.sleep(500);
                }
            }));
            FreshKit.pause(2000);
            FreshKit.start("upload-acceptor", () -> acceptUploads(server));
            FreshKit.tell("directory", directory);
        }

        void acceptOnce(ServerSocket server) {
            try {
                if (sessions.isEmpty())
                    sessions.add(server.accept());
            } catch (IOException e) {
                // There was no odd one.
            }
        }
    }

    static class Frames {
        final List<ByteBuffer> retained = new CopyOnWriteArrayList<>();

        void encodeFrame() {
            try {
                retained.add(ByteBuffer.allocateDirect(1 << 20));
            } catch (OutOfMemoryError e) {
                // The request fails after a full collection and half a second; the next one too.
            }
        }

        void stage() { FreshKit.startMany("encoder", 3, FreshKit.every(10, this::encodeFrame)); }
    }

    static class Ledger {
        final String table = "ledger_" + System.nanoTime();

        Connection open() throws Exception {
            return DriverManager.getConnection(System.getProperty("db.url"));
        }

        void writeAudit() throws Exception {
            try (Connection db = open()) {
                db.createStatement().execute("update " + table + " set audited = true");
            }
        }

        void postEntry() throws Exception {
            try (Connection db = open()) {
                db.createStatement().execute("create table " + table +
                                             " as select 1 as amount, false as audited");
                db.setAutoCommit(false);
                db.createStatement().execute("update " + table + " set amount = 2");
                // The server sees no cycle: half of it is this join.
                FreshKit.start("audit-writer", this::writeAudit).join();
                db.commit();
            }
        }

        void stage() {
            FreshKit.start("posting", this::postEntry);
            FreshKit.pause(2000);
        }
    }
}
