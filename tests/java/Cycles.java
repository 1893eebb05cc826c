import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Deadlocks over monitors, java.util.concurrent locks and both; and some that only look so. */
public class Cycles {
    static void hold(Object lock, Zoo.Body body) throws Throwable {
        if (lock instanceof Lock) {
            ((Lock)lock).lock();
            body.run();
        } else {
            synchronized (lock) { body.run(); }
        }
    }

    static void ring(String name, Object... locks) throws Throwable {
        CountDownLatch placed = new CountDownLatch(locks.length);
        for (int i = 0; i < locks.length; i++) {
            Object own = locks[i], next = locks[(i + 1) % locks.length];
            Zoo.start(name + " " + i, () -> hold(own, () -> {
                          placed.countDown();
                          while (placed.getCount() > 0)
                              Thread.yield();
                          hold(next, () -> {});
                      }));
        }
        Zoo.settle();
    }

    /** With "late", it first waits for a line of input. With "gc", its objects are moved. */
    public static void main(String[] args) throws Throwable {
        String variant = args.length > 0 ? args[0] : "";
        if (variant.equals("late")) {
            System.out.println("ready");
            System.in.read();
        }
        Object first = new Object();
        CountDownLatch closed = new CountDownLatch(1);
        Zoo.start("leads in", () -> {
            closed.await();
            hold(first, () -> {});
        });
        ring("monitors", first, Cycles.class);
        ring("locks", new ReentrantLock(), new ReentrantLock(true));
        ring("mixed", new int[0], new ReentrantLock(), new ReentrantReadWriteLock().writeLock());
        closed.countDown();
        Zoo.start("trails", () -> hold(first, () -> {}));
        Lock abandoned = new ReentrantLock();
        Zoo.start("ended", abandoned::lock).join();
        Zoo.start("orphan", abandoned::lock);
        Thread.sleep(300);
        Zoo.settle();
        if (variant.equals("gc"))
            System.gc();
        Idle.main(null);
    }
}
