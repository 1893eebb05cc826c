import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Calls to a peer that has gone quiet. */
public class Peers extends Stage {
    static final Lock SESSION = new ReentrantLock();

    static int fetchRates(Socket socket) throws IOException { return ask(socket); }

    static void fetchRates() throws IOException { fetchRates(new Socket(HOST, PEER)); }

    static synchronized void refreshToken() throws IOException { askPeer(); }

    static void renewSession() throws IOException {
        SESSION.lock();
        try {
            askPeer();
        } finally {
            SESSION.unlock();
        }
    }

    static void uploadReport() throws IOException {
        OutputStream out = new Socket(HOST, PEER).getOutputStream();
        while (true)
            out.write(new byte[65536]);
    }

    static void openFeed() throws IOException { new Socket(HOST, PEER).close(); }

    static void findStock() throws IOException { InetAddress.getByName("stock.test."); }

    static void downloadRates() throws IOException { get(PEER_URL); }

    static void readQuotes() throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(HOST, PEER));
        channel.write(ByteBuffer.wrap("QUOTES\n".getBytes()));
        channel.read(ByteBuffer.allocate(64));
    }

    static void awaitQuotes() throws Exception {
        AsynchronousSocketChannel channel = AsynchronousSocketChannel.open();
        channel.connect(new InetSocketAddress(HOST, PEER)).get();
        channel.write(ByteBuffer.wrap("QUOTES\n".getBytes())).get();
        channel.read(ByteBuffer.allocate(64)).get();
    }

    static synchronized void authenticate(DatagramSocket server) throws IOException {
        DatagramSocket socket = new DatagramSocket(new InetSocketAddress(HOST, 0));
        socket.send(new DatagramPacket(new byte[4], 4, server.getLocalSocketAddress()));
        socket.receive(new DatagramPacket(new byte[64], 64));
    }

    static void greetBank() throws IOException {
        ask(javax.net.ssl.SSLSocketFactory.getDefault().createSocket(HOST, PEER));
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "main":
            ready();
            fetchRates();
            return;
        case "timed":
            Socket patient = new Socket(HOST, PEER);
            patient.setSoTimeout(600_000);
            start("rates-import", () -> fetchRates(patient));
            break;
        case "scheduler":
            ScheduledExecutorService timer = Executors.newScheduledThreadPool(1, named("cron"));
            timer.scheduleAtFixedRate(task(Peers::fetchRates), 0, 1, TimeUnit.SECONDS);
            for (int i = 0; i < 3; i++)
                timer.scheduleAtFixedRate(() -> sink = "beat", 1, 1, TimeUnit.SECONDS);
            break;
        case "compiled":
            // The same method first serves a peer that answers, until it is compiled.
            ServerSocket mirror = listen();
            start("mirror", () -> {
                try (Socket socket = mirror.accept()) {
                    while (socket.getInputStream().read(new byte[64]) > 0)
                        socket.getOutputStream().write('1');
                }
            });
            try (Socket socket = new Socket(HOST, mirror.getLocalPort())) {
                for (int i = 0; i < 30_000; i++)
                    fetchRates(socket);
            }
            mirror.close();
            submit(pool("pricing", 4), 40, Peers::fetchRates);
            break;
        case "monitor":
            start("token-refresher", Peers::refreshToken);
            sleep(300);
            submit(pool("api", 12), 12, Peers::refreshToken);
            break;
        case "reentrant":
            start("session-keeper", Peers::renewSession);
            sleep(300);
            submit(pool("api", 6), 6, Peers::renewSession);
            break;
        case "future":
            Future<?> rates = pool("pricing", 2).submit(task(Peers::fetchRates));
            crowd("checkout", 5, rates::get);
            break;
        case "write":
            start("report-upload", Peers::uploadReport);
            break;
        case "connect":
            start("feed-client", Peers::openFeed);
            break;
        case "resolve":
            submit(pool("api", 4), 4, Peers::findStock);
            break;
        case "url":
            start("rates-import", Peers::downloadRates);
            break;
        case "channel":
            start("quote-client", Peers::readQuotes);
            break;
        case "asynchronous":
            ready();
            awaitQuotes();
            return;
        case "datagram":
            DatagramSocket mute = new DatagramSocket(new InetSocketAddress(HOST, 0));
            start("radius", () -> authenticate(mute));
            sleep(300);
            crowd("login", 3, () -> authenticate(mute));
            break;
        case "tls":
            start("bank-client", Peers::greetBank);
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
