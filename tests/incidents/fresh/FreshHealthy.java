import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.util.concurrent.RateLimiter;
import com.zaxxer.hikari.HikariDataSource;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.HashedWheelTimer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URL;
import java.nio.file.FileSystems;
import java.nio.file.Paths;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.postgresql.PGConnection;

/** Programs that work as designed, however their stacks look. */
public class FreshHealthy {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "events":
            new Events().stage();
            break;
        case "listen":
            new Notifications().stage();
            break;
        case "echo":
            new Echo().stage();
            break;
        case "followers":
            new Followers().stage();
            break;
        case "sidecar":
            new Sidecar().stage();
            break;
        case "throttled":
            new Crawler().stage();
            break;
        case "lockstep":
            new Simulation().stage();
            break;
        case "consumers":
            new Consumers().stage();
            break;
        case "logging":
            new Logging().stage();
            break;
        case "cache":
            new Thumbnails().stage();
            break;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static void drain(InputStream stream) throws IOException {
        try (InputStream in = stream) {
            while (in.read(new byte[256]) >= 0) {
            }
        }
    }

    static void ping(Socket socket) throws IOException {
        socket.getOutputStream().write(1);
        socket.getInputStream().read();
    }

    /** Server-sent events: requests that never end, with a heartbeat. */
    static class Events extends AbstractHandler {
        @Override
        public void handle(String target, Request base, HttpServletRequest request,
                           HttpServletResponse response) throws IOException {
            base.setHandled(true);
            while (target.equals("/events")) {
                response.getOutputStream().print(":\n\n");
                response.flushBuffer();
                FreshKit.pause(5000);
            }
        }

        void stage() throws Exception {
            Server server = new Server(FreshKit.anyPort());
            server.setHandler(this);
            server.start();
            URL root = server.getURI().toURL();
            FreshKit.startMany("subscriber", 6, () -> drain(new URL(root, "events").openStream()));
            FreshKit.start("probe", FreshKit.every(200, () -> drain(root.openStream())));
        }
    }

    /** A LISTEN connection on a quiet channel, beside a small pool that is contended. */
    static class Notifications {
        void stage() throws Exception {
            String url = System.getProperty("db.url");
            Connection listener = DriverManager.getConnection(url);
            listener.createStatement().execute("listen settings_changed");
            PGConnection channel = listener.unwrap(PGConnection.class);
            FreshKit.start("settings-listener",
                           FreshKit.every(0, () -> channel.getNotifications(0)));
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(2);
            FreshKit.startMany("report", 5, FreshKit.every(20, () -> {
                try (Connection db = pool.getConnection()) {
                    db.createStatement().execute("select pg_sleep(0.05)");
                }
            }));
        }
    }

    /** Event loops with many silent connections and one that talks. */
    static class Echo extends ChannelInitializer<Channel> {
        static final Socket[] CLIENTS = new Socket[40];

        @Override
        protected void initChannel(Channel channel) {
            channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                @Override
                public void channelRead(ChannelHandlerContext context, Object message) {
                    context.writeAndFlush(message);
                }
            });
        }

        void stage() throws Exception {
            Channel server = new ServerBootstrap()
                                 .group(new NioEventLoopGroup(1), new NioEventLoopGroup(3))
                                 .channel(NioServerSocketChannel.class)
                                 .childHandler(this)
                                 .bind(FreshKit.anyPort())
                                 .sync()
                                 .channel();
            int port = ((InetSocketAddress)server.localAddress()).getPort();
            for (int i = 0; i < CLIENTS.length; i++)
                CLIENTS[i] = new Socket(FreshKit.LOOPBACK, port);
            new HashedWheelTimer().newTimeout(timeout -> {}, 1, TimeUnit.HOURS);
            FreshKit.start("client", FreshKit.every(100, () -> ping(CLIENTS[0])));
            FreshKit.start("server-main", () -> server.closeFuture().sync());
        }
    }

    /** Idle workers take turns to accept: one holds the monitor, and the rest are BLOCKED. */
    static class Followers {
        synchronized Socket nextClient(ServerSocket server) throws IOException {
            return server.accept();
        }

        void stage() throws Exception {
            ServerSocket server = FreshKit.listen();
            FreshKit.startMany("worker", 8, FreshKit.every(0, () -> {
                try (Socket client = nextClient(server)) {
                    client.getOutputStream().write(client.getInputStream().read());
                }
            }));
            try (Socket client = new Socket(FreshKit.LOOPBACK, server.getLocalPort())) {
                ping(client);
            }
        }
    }

    /** A supervised child that has nothing to say, and a directory that does not change. */
    static class Sidecar {
        void stage() throws Exception {
            Process child = new ProcessBuilder("cat").start();
            FreshKit.start("sidecar-stdout", () -> drain(child.getInputStream()));
            FreshKit.start("sidecar-stderr", () -> drain(child.getErrorStream()));
            FreshKit.start("sidecar-supervisor", child::waitFor);
            WatchService watcher = FileSystems.getDefault().newWatchService();
            Paths.get(System.getProperty("java.home"))
                .register(watcher, StandardWatchEventKinds.ENTRY_MODIFY);
            FreshKit.start("config-watcher", FreshKit.every(0, () -> watcher.take().reset()));
        }
    }

    /** Back pressure: the queue is always full and the permits are always taken. */
    static class Crawler {
        void stage() {
            BlockingQueue<String> frontier = new ArrayBlockingQueue<>(16, true);
            Semaphore perHost = new Semaphore(2, true);
            RateLimiter politeness = RateLimiter.create(5);
            FreshKit.startMany("discover", 3, FreshKit.every(0, () -> frontier.put("/page")));
            FreshKit.startMany("fetch", 6, FreshKit.every(0, () -> {
                perHost.acquire();
                try {
                    politeness.acquire();
                    frontier.take();
                } finally {
                    perHost.release();
                }
            }));
        }
    }

    /** Most parties are at the barrier at any moment, and a coordinator awaits the whole run. */
    static class Simulation {
        void stage() {
            CyclicBarrier step = new CyclicBarrier(5);
            FreshKit.startMany("region", 4, FreshKit.every(1, step::await));
            Future<?> run = FreshKit.pool("clock", 1)
                                .submit(FreshKit.unchecked(FreshKit.every(400, step::await)));
            FreshKit.start("coordinator", run::get);
        }
    }

    /** A pool filled with endless consumer loops that have nothing to consume. */
    static class Consumers {
        final Object mailbox = new Object();

        void awaitMail() throws InterruptedException {
            synchronized (mailbox) {
                while (true)
                    mailbox.wait();
            }
        }

        void stage() {
            BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
            ExecutorService consumers = FreshKit.pool("consumer", 4);
            for (int i = 0; i < 4; i++)
                consumers.execute(FreshKit.unchecked(FreshKit.every(0, () -> inbox.take().run())));
            consumers.shutdown();
            FreshKit.start("service-main", () -> consumers.awaitTermination(365, TimeUnit.DAYS));
            FreshKit.startMany("mailer", 3, this::awaitMail);
        }
    }

    /** The ring's consumer polls in short parks, like a producer at a full ring. */
    static class Logging {
        void stage() {
            Logger log = LogManager.getLogger("jobs");
            log.error("started");
            new Timer("nightly").schedule(new TimerTask() {
                @Override
                public void run() {
                    log.error("nightly run");
                }
            }, TimeUnit.HOURS.toMillis(8));
            FreshKit.start("heartbeat", FreshKit.every(3000, () -> log.error("alive")));
        }
    }

    /** A bounded cache that keeps most of the heap on purpose. */
    static class Thumbnails {
        void stage() {
            Cache<Integer, byte[]> cache = Caffeine.newBuilder().maximumSize(5000).build();
            for (int i = 0; i < 5000; i++)
                cache.put(i, new byte[16 << 10]);
            FreshKit.startMany("render", 3, FreshKit.every(5, () -> {
                cache.get(ThreadLocalRandom.current().nextInt(7000), id -> new byte[16 << 10]);
            }));
        }
    }
}
