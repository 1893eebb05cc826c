import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** What the Fresh programs share. */
final class FreshKit {
    interface Job {
        void run() throws Exception;
    }

    static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static Runnable unchecked(Job job) {
        return () -> {
            try {
                job.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        };
    }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(unchecked(job), name);
        thread.start();
        return thread;
    }

    static void startMany(String prefix, int count, Job job) {
        for (int i = 1; i <= count; i++)
            start(prefix + "-" + i, job);
    }

    static Job every(long millis, Job job) {
        return () -> {
            while (true) {
                job.run();
                Thread.sleep(millis);
            }
        };
    }

    static ThreadFactory named(String prefix) {
        AtomicInteger count = new AtomicInteger();
        return task -> new Thread(task, prefix + "-" + count.incrementAndGet());
    }

    static ExecutorService pool(String prefix, int size) {
        return Executors.newFixedThreadPool(size, named(prefix));
    }

    static InetSocketAddress anyPort() { return new InetSocketAddress(LOOPBACK, 0); }

    static ServerSocket listen() throws IOException { return new ServerSocket(0, 50, LOOPBACK); }

    /** Lets racing threads line up, so that the bad interleaving always happens. */
    static void meet(CountDownLatch latch) {
        latch.countDown();
        unchecked(latch::await).run();
    }

    static void pause(long millis) { unchecked(() -> Thread.sleep(millis)).run(); }

    static void tell(String name, Object value) { System.err.println(name + "=" + value); }

    static void ready() {
        pause(1000);
        System.err.println("ready");
    }

    /** Keeps main waiting, as a server's does. */
    static void serve() throws InterruptedException {
        ready();
        new CountDownLatch(1).await();
    }
}
