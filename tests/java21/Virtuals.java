import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads that stand still in every way. With "churn", others come and go meanwhile. */
public class Virtuals {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final ExecutorService EXECUTOR = Executors.newThreadPerTaskExecutor(named("task-"));
    static final List<Thread> STARTED = new CopyOnWriteArrayList<>();
    static final List<ExecutorService> EXECUTORS = new CopyOnWriteArrayList<>();
    static volatile Object garbage;

    interface Body {
        void run() throws Exception;
    }

    static class SlowClass {
        static { rest(); }

        static void use() {}
    }

    static ThreadFactory named(String prefix) {
        return Thread.ofVirtual().name(prefix, 0).factory();
    }

    static void rest() {
        while (true)
            LockSupport.park();
    }

    static void start(Thread.Builder builder, String name, Body body) {
        STARTED.add(builder.name(name).start(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }));
    }

    /** Some stop on the way, so they must stand still for a while. */
    static void settle() throws InterruptedException {
        for (int calm = 0; calm < 100; Thread.sleep(5))
            calm = STARTED.stream().anyMatch(it -> it.getState() == Thread.State.RUNNABLE)
                       ? 0
                       : calm + 1;
    }

    static void virtual(String name, Body body) { start(Thread.ofVirtual(), name, body); }

    static long descend(int depth, long a, long b, long c, long d, long e, long f, Body leaf)
        throws Exception {
        if (depth == 0)
            leaf.run();
        return depth == 0 ? a : descend(depth - 1, b, c, d, e, f, a, leaf) + 1;
    }

    static void deep(int depth, Body leaf) throws Exception {
        descend(depth, 1, 2, 3, 4, 5, 6, leaf);
    }

    /** Takes `first`, and once the other side has its own, `second`. */
    static void cross(Object first, Object second, CountDownLatch both) throws Exception {
        holding(first, () -> {
            both.countDown();
            both.await();
            holding(second, () -> {});
        });
    }

    static void holding(Object lock, Body body) throws Exception {
        if (lock instanceof ReentrantLock reentrant) {
            reentrant.lock();
            body.run();
        } else {
            synchronized (lock) { body.run(); }
        }
    }

    static void deadlock(String name, Thread.Builder other, Object left, Object right) {
        CountDownLatch both = new CountDownLatch(2);
        virtual(name + "-left", () -> cross(left, right, both));
        start(other, name + "-right", () -> cross(right, left, both));
    }

    /** By reflection, since the API is a preview that differs between releases. */
    static void inScope() throws Exception {
        Class<?> type = Class.forName("java.util.concurrent.StructuredTaskScope");
        Object scope = type.isInterface() ? type.getMethod("open").invoke(null)
                                          : type.getConstructor().newInstance();
        type.getMethod("fork", Callable.class).invoke(scope, (Callable<Object>)() -> {
            Thread.currentThread().setName("forked");
            rest();
            return null;
        });
        type.getMethod("join").invoke(scope);
    }

    static void churn() throws Exception {
        for (ThreadFactory factory = named("churn-");;) {
            try (ExecutorService executor = Executors.newThreadPerTaskExecutor(factory)) {
                for (int i = 0; i < 200; i++)
                    executor.submit(() -> {
                        deep(20, () -> Thread.sleep(1));
                        return garbage = new byte[30_000];
                    });
            }
        }
    }

    /** Too many to be read in a pause, and in each kind of container. */
    static void crowd() throws Exception {
        for (int i = 0; i < 1000; i++) {
            virtual("crowd-" + i, () -> deep(3, Virtuals::rest));
            EXECUTOR.execute(Virtuals::rest);
            if (i % 4 == 0)
                virtual("crowd-scoped", Virtuals::inScope);
        }
        for (int i = 0; i < 30; i++) {
            EXECUTORS.add(Executors.newThreadPerTaskExecutor(named("crowd-task-")));
            EXECUTORS.get(i).execute(Virtuals::rest);
        }
        start(Thread.ofPlatform().daemon(), "platform-scoped", Virtuals::inScope);
        virtual("crowd-holder", () -> holding(new ReentrantLock(), Virtuals::rest));
        settle();
    }

    /** The two of a pair wait for each other's lock again and again, but never both at once. */
    static void rivals() {
        for (int pair = 0; pair < 20; pair++) {
            ReentrantLock[] locks = {new ReentrantLock(), new ReentrantLock()};
            Semaphore turn = new Semaphore(1, true);
            for (int side : new int[] {0, 1})
                virtual("rival", () -> {
                    for (locks[side].lock(); !locks[1 - side].isLocked();)
                        Thread.sleep(1);
                    for (;; turn.release()) {
                        turn.acquire();
                        locks[1 - side].tryLock(2, TimeUnit.MILLISECONDS);
                    }
                });
        }
    }

    static void standStill() throws Exception {
        virtual("interpreted", () -> deep(5, NEVER::await));
        for (int i = 0; i < 30_000; i++)
            deep(5, () -> {});
        Thread.sleep(200);
        virtual("compiled", () -> deep(30, Virtuals::rest));
        virtual("", Virtuals::rest);
        virtual("sleeper", () -> Thread.sleep(Long.MAX_VALUE / 4_000_000));
        virtual("acceptor",
                () -> new ServerSocket(0, 1, InetAddress.getLoopbackAddress()).accept());
        virtual("chunked", () -> deep(300, () -> {
                    Thread.sleep(1);
                    System.gc(); // from here on its first chunk cannot grow
                    Thread.sleep(1);
                    deep(300, Virtuals::rest);
                }));
        virtual("scoped", Virtuals::inScope);
        virtual("in-monitor", () -> holding(new Object(), Virtuals::rest));
        virtual("in-initializer", SlowClass::use);
        virtual("in-wait", () -> {
            Object monitor = new Object();
            holding(monitor, monitor::wait);
        });
        for (int i = 0; i < 100; i++)
            EXECUTOR.execute(Virtuals::rest);
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("jdk.virtualThreadScheduler.parallelism", "12");
        standStill();
        deadlock("locks", Thread.ofVirtual(), new ReentrantLock(), new ReentrantLock());
        deadlock("monitors", Thread.ofVirtual(), new Object(), new Object());
        deadlock("mixed", Thread.ofPlatform().daemon(), new Object(), new ReentrantLock());
        deadlock("crossed", Thread.ofPlatform().daemon(), new ReentrantLock(), new Object());
        settle();
        System.gc();
        System.out.println("ready");
        for (int next; (next = System.in.read()) >= 0;) {
            if (next == 'm')
                crowd();
            if (next == 'r')
                rivals();
            if (next == 'c')
                start(Thread.ofPlatform().daemon(), "churner", Virtuals::churn);
            for (int i = 0; next == 'y' && i < 200; i++)
                virtual("yielding", () -> {
                    while (true)
                        Thread.yield();
                });
            if (next == '\n')
                System.out.println("started");
        }
    }
}
