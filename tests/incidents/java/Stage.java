import java.io.*;
import java.net.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

/** What the scenarios share. */
public class Stage {
    static final String HOST = "127.0.0.1";
    static final int PEER = Integer.getInteger("peer.port", 0);
    static final String PEER_URL = "http://" + HOST + ":" + PEER + "/rates";
    static volatile Object sink;

    interface Job {
        void run() throws Exception;
    }

    /** Not a lambda, so that a stack says plainly which frames are the stage's. */
    static class Task implements Runnable {
        final Job job;

        Task(Job job) { this.job = job; }

        public void run() {
            try {
                job.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static Runnable task(Job job) { return new Task(job); }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(task(job), name);
        thread.start();
        return thread;
    }

    static Thread daemon(String name, Job job) {
        Thread thread = new Thread(task(job), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void crowd(String prefix, int count, Job job) {
        for (int i = 1; i <= count; i++)
            start(prefix + "-" + i, job);
    }

    static Job forever(int pause, Job job) {
        return () -> {
            while (true) {
                job.run();
                if (pause > 0)
                    Thread.sleep(pause);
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

    static void submit(Executor pool, int count, Job job) {
        for (int i = 0; i < count; i++)
            pool.execute(task(job));
    }

    static void sleep(long millis) { task(() -> Thread.sleep(millis)).run(); }

    /** Returns when as many threads have come as the latch counts. */
    static void meet(CountDownLatch latch) {
        latch.countDown();
        task(latch::await).run();
    }

    static void say(String name, Object value) { System.err.println(name + "=" + value); }

    /** Says so in a moment, by when the caller and its threads have gone to their places. */
    static void ready() {
        daemon("stage", () -> {
            Thread.sleep(700);
            System.err.println("ready");
        });
    }

    /** Keeps `main` as a server would. */
    static void serve() throws InterruptedException {
        ready();
        new CountDownLatch(1).await();
    }

    static ServerSocket listen() throws IOException {
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getByName(HOST));
        say("port", server.getLocalPort());
        return server;
    }

    static int ask(Socket socket) throws IOException {
        socket.getOutputStream().write("RATE EUR\n".getBytes());
        return socket.getInputStream().read(new byte[64]);
    }

    static int askPeer() throws IOException {
        try (Socket socket = new Socket(HOST, PEER)) {
            return ask(socket);
        }
    }

    static void get(String url) throws IOException {
        try (InputStream body = new URL(url).openStream()) {
            while (body.read() >= 0)
                ;
        }
    }

    static void unknown(String scenario) { throw new IllegalArgumentException(scenario); }
}
