import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** Threads that never stand still, and whose frames and locks are known at every instant. */
public class Runners {
    static final int KEPT = 8;
    static final Object SPIN_LOCK = new Object();
    static final CountDownLatch PLACED = new CountDownLatch(4);
    static volatile boolean stop;
    static volatile Object sink;
    static volatile long number;

    /** Its owner is the thread that made it, until that lets go. */
    static class Token extends AbstractQueuedSynchronizer {
        Token() { setExclusiveOwnerThread(Thread.currentThread()); }
        void drop() { setExclusiveOwnerThread(null); }
    }

    /** Each frame locks an object of its own. */
    static long nest(int depth, long value) {
        Object lock = new int[1];
        sink = lock;
        for (int i = 0; i < 20; i++)
            value = value * 31 + (value >>> 7);
        synchronized (lock) { return depth == 0 ? value : nest(depth - 1, value) + 1; }
    }

    static void spin() {
        for (long value = 1; !stop;)
            number = value = value * 31 + (value >>> 7);
    }

    static void middle() {
        synchronized (SPIN_LOCK) {
            PLACED.countDown();
            spin();
        }
    }

    /** Holds KEPT tokens, or for a moment one more, to which only this frame refers. */
    static void keep() throws InterruptedException {
        Token[] tokens = new Token[KEPT - 1];
        Token local = new Token();
        for (int i = 0; i < tokens.length; i++)
            tokens[i] = new Token();
        PLACED.countDown();
        for (int round = 0;; round++) {
            Token fresh = new Token(), old = round % KEPT == 0 ? local : tokens[round % KEPT - 1];
            if (round % KEPT == 0)
                local = fresh;
            else
                tokens[round % KEPT - 1] = fresh;
            number = round;
            old.drop();
            for (int i = 0; i < 50_000; i++)
                number = i;
            sink = new byte[2000];
        }
    }

    /** Garbage among objects that live a while, so that collections have something to move. */
    static void churn() throws InterruptedException {
        Object[] survivors = new Object[2000];
        for (int round = 1;; round++) {
            for (int i = 0; i < 1000; i++)
                survivors[(round * 7 + i * 13) % survivors.length] = new byte[200];
            if (round % 40 == 0)
                System.gc();
            Thread.sleep(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Zoo.start("spinning", Runners::middle);
        Zoo.start("nesting", () -> {
            PLACED.countDown();
            for (int round = 0;; round++) {
                number = nest(round % 7, round);
                if (round % 20_000 == 0)
                    Thread.sleep(1);
            }
        });
        Zoo.start("keeping 0", Runners::keep);
        Zoo.start("keeping 1", Runners::keep);
        Zoo.start("churning", Runners::churn);
        PLACED.await();
        Thread.sleep(700);
        Idle.main(null);
    }
}
