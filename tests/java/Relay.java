import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Threads hand a baton round a ring, and sleep for the rest of the time. At any instant at least
 * one is in `carry`, and at most one in `hold`. Usage: Relay THREADS MILLISECONDS, the longest for
 * which one holds it. With a third argument, they also fill the heap.
 */
public class Relay extends Thread {
    static final ReentrantLock BATON = new ReentrantLock();
    static Relay[] ring;
    static int longest, litter;
    static volatile Object garbage;
    final Object bell = new Object();
    final int place;
    volatile boolean isCalled, hasTaken;

    Relay(int place) {
        super("relay-" + place);
        this.place = place;
        setDaemon(true);
    }

    void call() {
        hasTaken = false;
        isCalled = true;
        synchronized (bell) { bell.notify(); }
        LockSupport.unpark(this);
    }

    void carry() {
        isCalled = false;
        hasTaken = true;
        BATON.lock();
        hold();
        BATON.unlock();
    }

    void hold() {
        garbage = new byte[litter];
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest * 1_000_000L));
        Relay next = ring[(place + 1) % ring.length];
        for (next.call(); !next.hasTaken;)
            Thread.yield();
    }

    void rest() throws InterruptedException {
        while (place % 2 == 0 && !isCalled)
            LockSupport.park();
        synchronized (bell) {
            while (!isCalled)
                bell.wait();
        }
    }

    public void run() {
        try {
            for (;; carry())
                rest();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        ring = new Relay[Integer.parseInt(args[0])];
        longest = Integer.parseInt(args[1]);
        litter = args.length > 2 ? 100_000 : 0;
        for (int i = 0; i < ring.length; i++)
            ring[i] = new Relay(i);
        for (Relay runner : ring)
            runner.start();
        for (ring[0].call(); !ring[0].hasTaken;)
            Thread.yield();
        Idle.main(null);
    }
}
