import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.regex.Pattern;

/** Healthy programs, most of which look stuck at any one instant. */
public class Calm extends Stage {
    static final Deque<Runnable> JOBS = new ArrayDeque<>();
    static final Pattern LINE = Pattern.compile("(\\w+)=(\\d+)(, \\w+=\\d+)*");
    static final ThreadLocal<Socket> LINK = new ThreadLocal<>();

    static void lookUpPrice() throws IOException {
        if (LINK.get() == null)
            LINK.set(new Socket(HOST, Integer.getInteger("echo.port")));
        ask(LINK.get());
    }

    static void receive(Object session) throws InterruptedException {
        synchronized (session) { session.wait(); }
    }

    static void nextJob() throws InterruptedException {
        synchronized (JOBS) {
            while (JOBS.isEmpty())
                JOBS.wait();
            JOBS.poll().run();
        }
    }

    static void expireSessions(Object tracker) throws InterruptedException {
        synchronized (tracker) { tracker.wait(60_000); }
    }

    static void readCommands(InputStream in) throws IOException {
        while (in.read() >= 0)
            ;
    }

    static void scoreChunk() {
        double sum = 0;
        for (int i = 1; i < 3_000_000; i++)
            sum += Math.sqrt(i);
        sink = sum;
    }

    static void parseLines() {
        for (int i = 0; i < 5000; i++)
            sink = LINE.matcher("count=" + i + ", total=12, rest=7").matches();
    }

    static void churn(byte[][] recent) {
        for (int i = 0; i < recent.length; i++)
            recent[i] = new byte[1024];
    }

    static synchronized void writeRecord() { sleep(5); }

    static void hold(Lock lock) {
        lock.lock();
        sleep(5);
        lock.unlock();
    }

    /** Keeps a backlog in the pool's queue for ever. */
    static void feed(String name, int size, Job job) {
        ExecutorService pool = pool(name, size);
        Semaphore room = new Semaphore(200);
        start("feeder", forever(0, () -> {
                  room.acquire();
                  submit(pool, 1, () -> {
                      job.run();
                      room.release();
                  });
              }));
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "latch":
            submit(pool("api", 200), 200, () -> {});
            break;
        case "returned":
            submit(pool("api", 4), 4, () -> {});
            ready();
            return;
        case "round-trips":
            feed("pricing", 8, Calm::lookUpPrice);
            break;
        case "consumers":
            submit(pool("jms-listener", 6), 6, () -> receive(new Object()));
            BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
            submit(pool("mailer", 4), 4, forever(0, inbox::take));
            break;
        case "connections":
            ServerSocket server = listen();
            ExecutorService sessions = pool("session", 8);
            start("listener", forever(0, () -> {
                      Socket socket = server.accept();
                      submit(sessions, 1, () -> readCommands(socket.getInputStream()));
                  }));
            break;
        case "command-socket":
            daemon("command-reader", () -> readCommands(new Socket(HOST, PEER).getInputStream()));
            break;
        case "stdin":
            daemon("command-reader", () -> readCommands(System.in));
            break;
        case "prompt":
            ready();
            new BufferedReader(new InputStreamReader(System.in)).readLine();
            return;
        case "timers":
            start("SessionTracker", forever(0, () -> expireSessions(new Object())));
            start("purger", forever(3_600_000, () -> {}));
            sink = new Timer("reminders");
            Executors.newScheduledThreadPool(2, named("cron"))
                .scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.HOURS);
            break;
        case "hand-made":
            crowd("worker", 10, forever(0, Calm::nextJob));
            break;
        case "join":
            ServerSocket quiet = listen();
            Runtime.getRuntime().addShutdownHook(new Thread(task(quiet::close)));
            ready();
            start("listener", forever(0, () -> quiet.accept().close())).join();
            return;
        case "sidecar":
            Process sidecar = new ProcessBuilder("sleep", "3600").start();
            daemon("sidecar-output", () -> readCommands(sidecar.getInputStream()));
            daemon("sidecar-watcher", sidecar::waitFor);
            break;
        case "batch":
            ExecutorService batch = pool("batch", 2);
            List<Callable<Object>> chunks =
                Collections.nCopies(100_000, Executors.callable(Calm::scoreChunk));
            ready();
            batch.invokeAll(chunks);
            return;
        case "parse":
            feed("parser", 1, Calm::parseLines);
            break;
        case "churn":
            byte[][] recent = new byte[1500][];
            feed("mapper", 1, () -> churn(recent));
            break;
        case "big-cache":
            List<byte[]> cache = new ArrayList<>();
            while (cache.size() < Runtime.getRuntime().maxMemory() * 0.7 / 1040)
                cache.add(new byte[1024]);
            start("api", forever(20, () -> sink = cache.get(7).clone()));
            break;
        case "monitor":
            crowd("api", 12, forever(0, Calm::writeRecord));
            break;
        case "read-write":
            ReadWriteLock lock = new ReentrantReadWriteLock();
            crowd("reader", 8, forever(0, () -> hold(lock.readLock())));
            crowd("writer", 2, forever(0, () -> hold(lock.writeLock())));
            break;
        case "back-pressure":
            BlockingQueue<String> queue = new ArrayBlockingQueue<>(10);
            crowd("producer", 6, forever(0, () -> queue.put("event")));
            start("consumer", forever(20, queue::take));
            break;
        case "two-pools":
            ExecutorService backend = pool("backend", 2);
            feed("api", 8, () -> backend.submit(task(Calm::lookUpPrice)).get());
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
