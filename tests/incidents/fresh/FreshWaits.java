import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;

/** Hangs that need only the JDK's own synchronizers. */
public class FreshWaits {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "permits":
            new Annotator().stage();
            break;
        case "discarded":
            new Quotes().stage();
            break;
        case "piped":
            new Speech().stage();
            break;
        case "initializer":
            FreshKit.start("warmup", () -> Tariffs.lookUp("de"));
            FreshKit.pause(500);
            FreshKit.startMany("checkout", 4, () -> Tariffs.lookUp("fr"));
            break;
        case "barrier":
            new Archive().stage();
            break;
        case "stamped":
            new Settings().stage();
            break;
        case "termination":
            new Store().stage();
            break;
        case "pinned":
            new Tracing().stage();
            break;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static class Annotator {
        final Semaphore slots = new Semaphore(3);

        int annotate(String document) throws InterruptedException {
            slots.acquire();
            int id = Integer.parseInt(document); // Throws past the release.
            slots.release();
            return id;
        }

        void stage() {
            ExecutorService workers = FreshKit.pool("experiment", 5);
            for (int i = 0; i < 60; i++) {
                String document = i % 4 == 0 ? "n/a" : "" + i;
                workers.submit(() -> annotate(document));
            }
        }
    }

    static class Quotes {
        final ExecutorService pricing = new ThreadPoolExecutor(
            2, 2, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(2), FreshKit.named("pricing"),
            new ThreadPoolExecutor.DiscardPolicy());

        void gatherQuotes() throws Exception {
            List<Future<?>> quotes = new ArrayList<>();
            for (int i = 0; i < 8; i++)
                quotes.add(pricing.submit(() -> FreshKit.pause(150)));
            for (Future<?> quote : quotes)
                quote.get();
        }

        void stage() { FreshKit.startMany("request", 3, this::gatherQuotes); }
    }

    static class Speech {
        void synthesize(PipedOutputStream out) throws Exception {
            for (int i = 0; i < 100; i++)
                out.write(new byte[512]);
            out.close();
        }

        void stage() throws Exception {
            ExecutorService voices = FreshKit.pool("voice", 3);
            ExecutorService senders = FreshKit.pool("sender", 1);
            for (int i = 0; i < 10; i++) {
                PipedInputStream in = new PipedInputStream();
                PipedOutputStream out = new PipedOutputStream(in);
                voices.execute(FreshKit.unchecked(() -> synthesize(out)));
                // The reader gives up without closing. Its thread lives on, so no write fails.
                if (i < 3)
                    senders.submit(() -> in.read(new byte[44]));
            }
        }
    }

    static class Tariffs {
        static final Map<String, Integer> RATES = new HashMap<>();

        static {
            ExecutorService loaders = FreshKit.pool("rate-loader", 2);
            // The lambda is a method of this class, which no other thread may enter yet.
            RATES.put("de", CompletableFuture.supplyAsync(() -> 19, loaders).join());
        }

        static Integer lookUp(String country) { return RATES.get(country); }
    }

    static class Archive {
        final CyclicBarrier flushed = new CyclicBarrier(5);

        void writeBatches(int shard) throws Exception {
            for (int batch = 0;; batch++) {
                if (shard == 2 && batch == 3)
                    return;
                Thread.sleep(20);
                flushed.await();
            }
        }

        void stage() {
            for (int i = 0; i < 5; i++) {
                int shard = i;
                FreshKit.start("shard-writer-" + i, () -> writeBatches(shard));
            }
        }
    }

    static class Settings {
        final StampedLock guard = new StampedLock();
        final Map<String, String> values = new HashMap<>();

        String setting(String key) {
            long stamp = guard.readLock();
            try {
                return values.get(key);
            } finally {
                guard.unlockRead(stamp);
            }
        }

        void reloadAll() {
            long stamp = guard.writeLock();
            try {
                values.put("url", setting("host") + "/api");
            } finally {
                guard.unlockWrite(stamp);
            }
        }

        void stage() {
            FreshKit.startMany("request", 6, FreshKit.every(20, () -> setting("url")));
            FreshKit.pause(200);
            FreshKit.start("config-watcher", this::reloadAll);
        }
    }

    static class Store {
        final ExecutorService background = FreshKit.pool("store-io", 3);

        void closeStore() throws InterruptedException {
            background.shutdown();
            background.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        }

        void stage() {
            for (int i = 0; i < 5; i++)
                background.execute(() -> FreshKit.pause(30));
            Future<?> closed = background.submit(FreshKit.unchecked(this::closeStore));
            FreshKit.start("redeploy", closed::get);
        }
    }

    static class Tracing {
        final ReentrantLock reporter = new ReentrantLock(true);

        void report() {
            reporter.lock();
            reporter.unlock();
        }

        void finishSpan(Object span) {
            synchronized (span) { report(); }
        }

        void stage() throws Exception {
            ExecutorService requests =
                (ExecutorService)Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                    .invoke(null);
            CountDownLatch held = new CountDownLatch(1);
            // The holder unmounts, and finds no carrier left when it wakes.
            requests.execute(() -> {
                reporter.lock();
                held.countDown();
                FreshKit.pause(800);
                reporter.unlock();
            });
            held.await();
            for (int i = 0; i < 40; i++)
                requests.execute(() -> finishSpan(new Object()));
        }
    }
}
