import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.*;
import java.net.*;
import java.sql.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.*;

/** Servers and clients of other protocols. */
public class PagedSockets extends PagedKit {
    public static void main(String[] args) throws Exception { play(PagedSockets.class, args); }

    static class Netty {
        static io.netty.channel.Channel open(Endpoint endpoint) throws Exception {
            return new ServerBootstrap()
                .group(new NioEventLoopGroup(1), new NioEventLoopGroup(4))
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<io.netty.channel.Channel>() {
                    protected void initChannel(io.netty.channel.Channel channel) {
                        channel.pipeline().addLast(new SimpleChannelInboundHandler<ByteBuf>() {
                            protected void channelRead0(ChannelHandlerContext context, ByteBuf in)
                                throws Exception {
                                endpoint.handle();
                                context.writeAndFlush(Unpooled.copiedBuffer("OK\n".getBytes()));
                            }
                        });
                    }
                })
                .bind(HOST, 0)
                .sync()
                .channel();
        }

        static int port(io.netty.channel.Channel server) {
            return ((InetSocketAddress)server.localAddress()).getPort();
        }
    }

    /** Logins are checked by JDBC on the event loop, and one query is very slow. */
    static class Broker {
        static final AtomicBoolean slow = new AtomicBoolean();

        static void authenticate() throws SQLException {
            try (Connection connection = DriverManager.getConnection(System.getProperty("db.url"));
                 Statement statement = connection.createStatement()) {
                statement.execute(trouble && !slow.getAndSet(true) ? "select pg_sleep(900)"
                                                                   : "select 1");
            }
        }

        static void run() throws Exception {
            io.netty.channel.Channel server = Netty.open(Broker::authenticate);
            load(Netty.port(server), 250);
            outage();
            sleep(1000);
            ready();
            server.closeFuture().sync();
        }
    }

    /** The accepting thread does the TLS handshake itself, and a client says nothing. */
    static class Listener {
        static void acceptLoop(ServerSocket server) {
            while (true) {
                try (SSLSocket client = (SSLSocket)server.accept()) {
                    client.startHandshake();
                    client.getOutputStream().write('+');
                } catch (IOException e) {
                    System.err.println("client failed: " + e);
                }
            }
        }

        static void run() throws Exception {
            new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool", "-genkeypair",
                               "-keyalg", "RSA", "-dname", "CN=test", "-keystore", "keys",
                               "-storepass", "changeit", "-keypass", "changeit")
                .inheritIO()
                .start()
                .waitFor();
            for (String store : new String[] {"keyStore", "trustStore"}) {
                System.setProperty("javax.net.ssl." + store, "keys");
                System.setProperty("javax.net.ssl." + store + "Password", "changeit");
            }
            ServerSocket server = SSLServerSocketFactory.getDefault().createServerSocket(
                0, 50, InetAddress.getByName(HOST));
            say("port", server.getLocalPort());
            start("tcp-listener", () -> acceptLoop(server));
            for (int i = 0; i < 5; i++) {
                try (Socket client =
                         SSLSocketFactory.getDefault().createSocket(HOST, server.getLocalPort())) {
                    client.getInputStream().read();
                }
            }
            serve();
        }
    }

    /**
     * The connection calls listeners under its lock. The handler's timer closes it under its own.
     */
    static class Realtime {
        static final CountDownLatch both = new CountDownLatch(2);

        static class Link {
            synchronized void close(Handler listener) {
                meet(both);
                listener.onClose();
            }
        }

        static class Handler {
            synchronized void onClose() {}

            synchronized void onIdleTimeout(Link link) {
                meet(both);
                link.close(this);
            }

            synchronized void publish() {}
        }

        static void run() throws Exception {
            Link link = new Link();
            Handler handler = new Handler();
            PagedJetty.open(100, handler::publish);
            sleep(3000);
            start("connection-checker", () -> link.close(handler));
            start("activity-timer", () -> handler.onIdleTimeout(link));
            serve();
        }
    }

    /** Healthy. Many devices are connected, and few of them talk. */
    static class Gateway {
        static void run() throws Exception {
            io.netty.channel.Channel server = Netty.open(() -> {});
            idleClients(Netty.port(server), 300);
            load(Netty.port(server), 300);
            sleep(2000);
            ready();
            server.closeFuture().sync();
        }
    }

    /** Healthy. A thread for each client, and the clients' pools keep their connections. */
    static class Sessions {
        static void awaitCommands(Socket client) throws IOException {
            try (BufferedReader in =
                     new BufferedReader(new InputStreamReader(client.getInputStream()))) {
                while (in.readLine() != null)
                    client.getOutputStream().write("OK\n".getBytes());
            }
        }

        static void run() throws Exception {
            ServerSocket server = listen();
            idleClients(server.getLocalPort(), 12);
            ready();
            for (int i = 1;; i++) {
                Socket client = server.accept();
                start("session-" + i, () -> awaitCommands(client));
            }
        }
    }

    /** Healthy. Consumers long-poll an empty queue, which answers after 20 s. */
    static class LongPoll {
        static void receiveMessages(String url) throws IOException {
            URLConnection call = new URL(url).openConnection();
            call.setConnectTimeout(10_000);
            call.setReadTimeout(50_000);
            try (InputStream body = call.getInputStream()) {
                body.read(new byte[64]);
            }
        }

        static void run() throws Exception {
            String queue = upstreamUrl(20_000);
            crowd("queue-consumer", 3, forever(0, () -> receiveMessages(queue)));
            serve();
        }
    }

    /** Healthy. `main` downloads a large file at a steady rate. */
    static class Download {
        static void run() throws Exception {
            URL url = new URL("http://" + HOST + ":" + upstream("drip", 200) + "/dump.tar");
            ready();
            try (InputStream body = url.openStream()) {
                java.nio.file.Files.copy(body, java.nio.file.Paths.get("dump.tar"));
            }
        }
    }
}
