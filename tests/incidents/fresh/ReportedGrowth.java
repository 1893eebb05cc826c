import com.codahale.metrics.MetricRegistry;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hc.client5.http.impl.async.HttpAsyncClients;
import org.apache.hc.core5.reactor.IOReactorConfig;

/** Something grows until it meets a limit. */
public class ReportedGrowth {
    static byte[] reserve;
    static volatile boolean isAnnounced;

    public static void main(String[] args) throws Exception {
        ReportedKit.launch(ReportedGrowth.class, args);
    }

    /** Days of growth at once, then the usual traffic, whose errors a server survives. */
    static void outgrow(String threads, FreshKit.Job request) throws Exception {
        reserve = new byte[2 << 20]; // room in which to say `ready`
        FreshKit.startMany(threads, 3, () -> {
            while (true) {
                try {
                    Thread.sleep(5);
                    for (int i = 0; isAnnounced && i < 5; i++)
                        request.run();
                } catch (OutOfMemoryError e) {
                    // Only this request fails.
                }
            }
        });
        try {
            while (true)
                request.run();
        } catch (OutOfMemoryError e) {
            reserve = null;
        }
        FreshKit.ready();
        isAnnounced = true;
        while (true) {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (OutOfMemoryError e) {
                // On newer JDKs, a sleep allocates.
            }
        }
    }

    /** Repeats the request until it fails, and then at a normal pace. */
    static void exhaust(String thread, FreshKit.Job request) {
        FreshKit.start(thread, () -> {
            for (boolean hasFailed = false;; Thread.sleep(hasFailed ? 500 : 0)) {
                try {
                    request.run();
                } catch (Exception | Error e) {
                    if (!hasFailed)
                        System.err.println(e + "\nready");
                    hasFailed = true;
                }
            }
        });
        FreshKit.pause(Long.MAX_VALUE);
    }

    static class Requests {
        static final MetricRegistry REGISTRY = new MetricRegistry();
        static final AtomicLong IDS = new AtomicLong();

        static void run() throws Exception {
            outgrow("web",
                    () -> REGISTRY.timer("GET /users/" + IDS.incrementAndGet()).time().stop());
        }
    }

    static class Watcher {
        static final ExecutorService CHECKS = FreshKit.pool("checker", 2);

        static class StatusCheck implements Runnable {
            final byte[] snapshot = new byte[600];

            @Override
            public void run() {
                try {
                    Thread.sleep(300);
                } catch (InterruptedException | OutOfMemoryError e) {
                    // The next check will do.
                }
            }
        }

        static void run() throws Exception {
            outgrow("trigger", () -> CHECKS.execute(new StatusCheck()));
        }
    }

    static class Ticker {
        static void pushUpdate(Channel subscriber) {
            subscriber.writeAndFlush(subscriber.alloc().directBuffer(32768).writeZero(32768));
        }

        static void run() throws Exception {
            Bootstrap client = new Bootstrap().group(new NioEventLoopGroup(1));
            client.channel(NioSocketChannel.class).handler(new ChannelInboundHandlerAdapter());
            Channel subscriber =
                client.connect(FreshKit.LOOPBACK, ReportedKit.port("peer")).sync().channel();
            exhaust("ticker", () -> pushUpdate(subscriber));
        }
    }

    static class Push {
        static void notifyDevice() {
            IOReactorConfig config = IOReactorConfig.custom().setIoThreadCount(2).build();
            HttpAsyncClients.custom().setIOReactorConfig(config).build().start();
        }

        static void run() { exhaust("notifier", Push::notifyDevice); }
    }

    static class Reminders {
        static final AtomicLong IDS = new AtomicLong();

        static void run() {
            exhaust("web", () -> ReportedKit.Jobs.scheduler("reminder" + IDS.incrementAndGet(), 5));
        }
    }

    static class Events {
        static void run() throws Exception {
            // Never completed and never timed out, so each keeps its connection.
            int port = ReportedKit.Web.start(10, 40, (in, out) -> in.startAsync().setTimeout(0));
            ReportedKit.Web.send(port, 70);
        }
    }
}
