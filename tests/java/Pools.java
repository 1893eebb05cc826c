import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Pools for top: a large one that is slightly busy, and a small one that is blocked. */
public class Pools {
    static final Object LOCK = new Object();
    static final List<Thread> STARTED = new ArrayList<>();

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
        STARTED.add(thread);
    }

    static void tick(long nanoseconds) {
        while (true)
            LockSupport.parkNanos(nanoseconds);
    }

    static void enter() {
        synchronized (LOCK) { tick(Long.MAX_VALUE); }
    }

    /** Sleeps under dozens of the JDK's frames, with none of ours above them. */
    static void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        List<Long> times = Collections.singletonList(Long.MAX_VALUE);
        for (int i = 0; i < 30; i++)
            times = Collections.synchronizedList(times);
        while (true)
            times.forEach(LockSupport::parkNanos);
    }

    public static void main(String[] args) throws Exception {
        int size = args.length > 0 ? Integer.parseInt(args[0]) : 40;
        for (int i = 0; i < size; i++)
            start("http-8080-exec-" + i, () -> tick(size * 1000000L));
        for (int i = 0; i < 6; i++)
            start("db-" + i % 2 + "-writer-" + i, Pools::enter);
        start("deep", () -> descend(20));
        String wide = String.join("", Collections.nCopies(30, "\u4e2d\u007f\u009b"));
        for (int i = 0; i < 2; i++)
            start("odd\n\033[31m" + wide + i, () -> tick(Long.MAX_VALUE));
        for (Thread thread : STARTED)
            while (thread.getState() == Thread.State.RUNNABLE)
                Thread.sleep(1);
        Thread.sleep(100);
        Idle.main(null);
    }
}
