import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;

/** Cycles that pass through a logger or a cache. */
public class FreshLibraries {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "to-string":
            new Session().stage();
            break;
        case "ring":
            new Shipping().stage();
            break;
        case "loaders":
            new Directory().stage();
            break;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static class Session {
        final ReentrantLock state = new ReentrantLock();
        final CountDownLatch both = new CountDownLatch(2);
        final ch.qos.logback.classic.Logger log = new LoggerContext().getLogger("session");

        @Override
        public String toString() {
            FreshKit.meet(both);
            state.lock();
            state.unlock();
            return "session";
        }

        void expire() {
            state.lock();
            try {
                FreshKit.meet(both);
                log.info("expired");
            } finally {
                state.unlock();
            }
        }

        void stage() {
            AppenderBase<ILoggingEvent> appender = new AppenderBase<ILoggingEvent>() {
                @Override
                protected void append(ILoggingEvent event) {
                    System.out.println(event.getFormattedMessage());
                }
            };
            appender.setContext(log.getLoggerContext());
            appender.start();
            log.addAppender(appender);
            FreshKit.start("session-reaper", this::expire);
            FreshKit.start("status-page", () -> log.info("open: {}", this));
            FreshKit.pause(500);
            FreshKit.startMany("request", 8, () -> log.info("served"));
        }
    }

    static class Shipping {
        final Logger log = (Logger)LogManager.getLogger("orders");
        final ExecutorService network = FreshKit.pool("broker-network", 1);

        void sendRecord() {
            FreshKit.pause(300);
            log.error("reconnecting to the broker");
        }

        class BrokerAppender extends AbstractAppender {
            BrokerAppender() { super("broker", null, null, true, null); }

            @Override
            public void append(LogEvent event) {
                FreshKit.unchecked(network.submit(Shipping.this::sendRecord)::get).run();
            }
        }

        void stage() {
            BrokerAppender appender = new BrokerAppender();
            appender.start();
            log.addAppender(appender);
            log.setAdditive(false);
            FreshKit.startMany("request", 4, FreshKit.every(1, () -> log.error("declined")));
            FreshKit.pause(1000);
        }
    }

    static class Directory {
        final CountDownLatch both = new CountDownLatch(2);
        final LoadingCache<String, String> groups =
            CacheBuilder.newBuilder().build(CacheLoader.from(this::expandGroup));

        // Each group is a member of the other.
        String expandGroup(String name) {
            FreshKit.meet(both);
            return name + groups.getUnchecked(name.equals("ops") ? "dev" : "ops");
        }

        void stage() {
            FreshKit.start("login-ops", () -> groups.get("ops"));
            FreshKit.start("login-dev", () -> groups.get("dev"));
            FreshKit.pause(500);
            FreshKit.startMany("request", 6, () -> groups.get("ops"));
        }
    }
}
