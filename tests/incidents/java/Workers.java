import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;

/** Executors, queues and semaphores. */
public class Workers extends Stage {
    static final BlockingQueue<String> OUTBOX = new ArrayBlockingQueue<>(50);
    static final Semaphore SLOTS = new Semaphore(3);

    static void renderPage(ExecutorService pool, CountDownLatch rush) throws Exception {
        meet(rush);
        pool.submit(() -> "header").get();
    }

    static void priceBasket(ExecutorService pool, CountDownLatch rush) {
        meet(rush);
        CompletableFuture.supplyAsync(() -> 42, pool).join();
    }

    static void splitBatch(ExecutorService pool, CountDownLatch rush) throws Exception {
        meet(rush);
        CountDownLatch parts = new CountDownLatch(2);
        submit(pool, 2, parts::countDown);
        parts.await();
    }

    static void enrichItem() { task(Stage::askPeer).run(); }

    static void postEvent(String event) throws Exception { OUTBOX.put(event); }

    static void shipEvents() throws Exception {
        while (true)
            Integer.parseInt(OUTBOX.take());
    }

    static void convertImage(boolean isValid) throws Exception {
        SLOTS.acquire();
        if (isValid)
            SLOTS.release();
    }

    static void awaitReply() throws Exception { new CompletableFuture<String>().get(); }

    static class Boss {
        static ExecutorService open() {
            return new org.jboss.threads.EnhancedQueueExecutor.Builder()
                .setCorePoolSize(4)
                .setMaximumPoolSize(4)
                .setThreadFactory(named("render"))
                .build();
        }
    }

    static class Xnio {
        static ExecutorService open() throws Exception {
            return org.xnio.Xnio.getInstance()
                .createWorkerBuilder()
                .setWorkerName("default")
                .setWorkerIoThreads(2)
                .setCoreWorkerPoolSize(4)
                .setMaxWorkerPoolSize(4)
                .build();
        }

        static void onIoThread(Object worker, Job job) {
            ((org.xnio.XnioWorker)worker).getIoThread(0).execute(task(job));
        }
    }

    public static void main(String[] args) throws Exception {
        int size = args.length > 1 ? Integer.parseInt(args[1]) : 4;
        ExecutorService pool = args[0].equals("jboss")      ? Boss.open()
                               : args[0].startsWith("xnio") ? Xnio.open()
                                                            : pool("render", size);
        CountDownLatch rush = new CountDownLatch(size);
        switch (args[0]) {
        case "get":
        case "jboss":
            submit(pool, size + 13, () -> renderPage(pool, rush));
            say("queued", size + 13);
            break;
        case "single":
            ExecutorService single = Executors.newSingleThreadExecutor(named("render"));
            submit(single, 1, () -> renderPage(single, new CountDownLatch(1)));
            break;
        case "join":
            submit(pool, size, () -> priceBasket(pool, rush));
            break;
        case "latch":
            submit(pool, size, () -> splitBatch(pool, rush));
            break;
        case "common":
            for (int i = 0; i < 40; i++)
                CompletableFuture.runAsync(Workers::enrichItem);
            break;
        case "stream":
            start("import", () -> IntStream.range(0, 99).parallel().forEach(i -> enrichItem()));
            break;
        case "xnio":
            submit(pool, 30, Workers::enrichItem);
            break;
        case "xnio-idle":
            submit(pool, 4, () -> {});
            break;
        case "xnio-io":
            Xnio.onIoThread(pool, Workers::enrichItem);
            break;
        case "outbox":
            Thread shipper = start("event-shipper", Workers::shipEvents);
            postEvent("malformed");
            shipper.join();
            crowd("api", size, forever(1, () -> postEvent("1")));
            break;
        case "slots":
            submit(pool, 3, () -> convertImage(false));
            sleep(300);
            submit(pool, 20, () -> convertImage(true));
            break;
        case "promises":
            CompletableFuture<String> config = new CompletableFuture<>();
            CompletableFuture<String> secrets = new CompletableFuture<>();
            start("load-config", () -> config.complete(secrets.get()));
            start("load-secrets", () -> secrets.complete(config.get()));
            break;
        case "promise":
            submit(pool, 20, Workers::awaitReply);
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
