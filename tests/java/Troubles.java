import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * Gets into each trouble that is named. A line of input has it describe its threads, as Reports
 * does.
 */
public class Troubles {
    static final CountDownLatch NEVER = new CountDownLatch(1);
    static final CountDownLatch BOTH_INITIALIZING = new CountDownLatch(2);
    static volatile long result;

    interface Body {
        void run() throws Exception;
    }

    static class Hen {
        static {
            meet(BOTH_INITIALIZING);
            Egg.use();
        }

        static void use() {}
    }

    static class Egg {
        static {
            meet(BOTH_INITIALIZING);
            Hen.use();
        }

        static void use() {}
    }

    static void meet(CountDownLatch others) {
        others.countDown();
        try {
            others.await();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static Thread start(String name, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void place(String name, Body body) throws Exception {
        Thread thread = start(name, body);
        // On its way it may block for a moment, at a lock of the class loader's.
        for (int still = 0; still < 4;) {
            still = thread.getState() == Thread.State.RUNNABLE ? 0 : still + 1;
            Thread.sleep(5);
        }
    }

    static void holding(Object lock, Body body) throws Exception {
        if (lock instanceof Lock) {
            ((Lock)lock).lock();
            body.run();
        } else {
            synchronized (lock) { body.run(); }
        }
    }

    static void queue(String name, int count, Object lock) throws Exception {
        for (int i = 0; i < count; i++)
            place(name + "-" + i, () -> holding(lock, () -> {}));
    }

    static void cross(String name, Object first, Object second, CountDownLatch both) {
        start(name, () -> holding(first, () -> {
                  meet(both);
                  holding(second, () -> {});
              }));
    }

    static void deadlock(String left, String right) throws Exception {
        Object monitor = new Object(), lock = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(3);
        cross(left, monitor, lock, both);
        cross(right, lock, monitor, both);
        meet(both);
        queue("bystander", 1, monitor);
    }

    /** The notifier keeps the monitor, and wants a lock that the notified thread holds. */
    static void relock() throws Exception {
        Object outer = new Object(), inner = new Object();
        place("notified", () -> holding(outer, () -> holding(inner, inner::wait)));
        place("notifier", () -> holding(inner, () -> {
                  inner.notify();
                  holding(outer, () -> {});
              }));
    }

    static void slowQuery() throws Exception { Thread.sleep(Long.MAX_VALUE); }

    static void contention() throws Exception {
        Object inner = new ReentrantLock(), outer = new Object();
        place("root", () -> holding(inner, Troubles::slowQuery));
        place("holder", () -> holding(outer, () -> holding(inner, () -> {})));
        queue("waiter", 5, outer);
    }

    static void ladder() throws Exception {
        Object[] locks = {new Object(), new Object(), new Object(), new Object()};
        place("ground", () -> holding(locks[0], Troubles::slowQuery));
        for (int i = 0; i < 3; i++) {
            Object below = locks[i], own = locks[i + 1];
            place("rung-" + i, () -> holding(own, () -> holding(below, () -> {})));
        }
    }

    static void orphan() throws Exception {
        Lock lock = new ReentrantLock();
        start("quitter", lock::lock).join();
        queue("heir", 2, lock);
    }

    static void readers() throws Exception {
        ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
        place("slow-reader", () -> holding(lock.readLock(), Troubles::slowQuery));
        queue("writer", 1, lock.writeLock());
        queue("reader", 3, lock.readLock());
    }

    static void pool(String name, boolean stalls) {
        AtomicInteger count = new AtomicInteger();
        ExecutorService pool = Executors.newFixedThreadPool(
            4, task -> new Thread(task, name + "-" + count.getAndIncrement()));
        for (int i = 0; i < 4; i++)
            pool.submit(() -> {
                if (stalls)
                    NEVER.await();
                return null;
            });
    }

    static void burn() {
        for (long i = 0;; i++)
            result += i;
    }

    static void cause(String trouble) throws Exception {
        switch (trouble) {
        case "deadlock":
            deadlock("left", "right");
            break;
        case "names":
            deadlock("say \"hi\" #7\nnext line",
                     "\u0436\u4e2d </script><img src=x onerror=alert(1)> \033[31m");
            break;
        case "contention":
            contention();
            break;
        case "relock":
            relock();
            break;
        case "ladder":
            ladder();
            break;
        case "orphan":
            orphan();
            break;
        case "initializers":
            start("hen", Hen::use);
            start("egg", Egg::use);
            break;
        case "readers":
            readers();
            break;
        case "pool":
            pool("stalled", true);
            break;
        case "cpu":
            start("burner", Troubles::burn);
            break;
        case "runaway":
            for (int i = 0; i < 300; i++)
                start("leak-" + i, NEVER::await);
            break;
        case "standstill":
            start("stuck", NEVER::await);
            start("ticking", () -> {
                while (true)
                    Thread.sleep(1);
            });
            break;
        default:
            throw new IllegalArgumentException(trouble);
        }
    }

    public static void main(String[] args) throws Exception {
        pool("idle", false);
        for (String trouble : args)
            cause(trouble);
        Thread.sleep(500);
        System.out.println("ready");
        for (int next; (next = System.in.read()) >= 0;)
            if (next == '\n')
                Reports.write();
        Runtime.getRuntime().halt(0);
    }
}
