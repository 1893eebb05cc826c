import java.io.*;
import java.net.*;
import java.util.concurrent.*;

/** Threads that keep moving and get nowhere; and some that only look so. */
public class Retries extends Stage {
    static volatile boolean isWarm;
    static long keyMillis;

    static void fetchRates() throws IOException {
        URLConnection connection = new URL(PEER_URL).openConnection();
        connection.setReadTimeout(1000);
        connection.getInputStream().close();
    }

    static void fetchUntilItWorks() {
        while (true)
            try {
                fetchRates();
                return;
            } catch (IOException e) {
                sink = e;
            }
    }

    static void awaitWarmCache() throws InterruptedException {
        while (!isWarm)
            Thread.sleep(100);
    }

    /** Bound, but not listening. */
    static int refusingPort() throws IOException {
        Socket socket = new Socket();
        socket.bind(new InetSocketAddress(HOST, 0));
        sink = socket;
        return socket.getLocalPort();
    }

    static void deriveKey() {
        for (long end = System.nanoTime() + keyMillis * 1_000_000; System.nanoTime() < end;)
            continue;
    }

    static void awaitBroker(int port) throws InterruptedException {
        while (true) {
            try {
                deriveKey();
                new Socket(HOST, port).close();
                return;
            } catch (IOException e) {
                System.err.println("no broker yet");
            }
            Thread.sleep(100);
        }
    }

    static void bookOrder(String amount) { sink = Integer.parseInt(amount); }

    static void redeliverOrder() throws IOException {
        PrintStream log = new PrintStream("/dev/null");
        while (true)
            try {
                bookOrder("12,50");
                return;
            } catch (NumberFormatException e) {
                e.printStackTrace(log);
            }
    }

    /** Some rows are bad, each in its own way. */
    static void importRows() throws InterruptedException {
        for (int row = 0;; row++) {
            try {
                bookOrder(row % 3 == 0 ? "x" + row : "1");
            } catch (NumberFormatException e) {
                e.printStackTrace();
            }
            Thread.sleep(20);
        }
    }

    /** The timeout is there so that it can look at a flag. */
    static void readFeed(Socket socket) throws IOException {
        socket.setSoTimeout(50);
        while (!isWarm)
            try {
                socket.getInputStream().read();
            } catch (SocketTimeoutException e) {
                sink = e;
            }
    }

    static void awaitFile() throws Exception {
        while (!java.nio.file.Files.exists(java.nio.file.Paths.get("stop")))
            Thread.sleep(50);
    }

    static void pollConfiguration() throws IOException {
        while (true) {
            URLConnection connection = new URL(PEER_URL).openConnection();
            connection.setReadTimeout(110_000);
            connection.getInputStream().close();
        }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService api = pool("api", 4);
        switch (args[0]) {
        case "timeouts":
            submit(api, 20, Retries::fetchUntilItWorks);
            break;
        case "polls":
            submit(api, 5000, () -> {});
            submit(api, 4, Retries::awaitWarmCache);
            start("traffic", forever(20, () -> submit(api, 1, () -> {})));
            break;
        case "broker":
            keyMillis = args.length > 1 ? Long.parseLong(args[1]) : 0;
            ready();
            awaitBroker(refusingPort());
            break;
        case "poison":
            start("order-consumer", Retries::redeliverOrder);
            break;
        case "tolerant":
            int port = refusingPort();
            daemon("metrics", () -> awaitBroker(port));
            start("importer", Retries::importRows);
            start("feed", () -> readFeed(new Socket(HOST, PEER)));
            start("stopper", Retries::awaitFile);
            start("config", Retries::pollConfiguration);
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
