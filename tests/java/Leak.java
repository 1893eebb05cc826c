import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

/**
 * Fills its heap from one root. Usage: Leak ROOT COUNT [churn|replace]. With a count of 0 it fills
 * all of it. With "churn" it then allocates without end; in a full heap, one full collection
 * follows another.
 */
public class Leak {
    static final class Session {
        final long id;
        final byte[] data = new byte[100];

        Session(long id) { this.id = id; }
    }

    static final class Shop { final Map<Long, Session> open = new ConcurrentHashMap<>(); }

    static final class Dropped { Object other; }

    static final class Local {}

    /** Each of many loaders has it. */
    public static class Plugin {
        public static final List<byte[]> CACHE = new ArrayList<>();

        public Plugin() {
            for (int i = 0; i < 1000; i++)
                CACHE.add(new byte[1000]);
        }
    }

    static final List<Object> PLUGINS = new ArrayList<>();

    static final Map<Long, Session> SESSIONS = new TreeMap<>();
    static final List<Session> CHAIN = new LinkedList<>();
    static final Shop SHOP = new Shop();
    static final ThreadLocal<List<Session>> PER_THREAD = ThreadLocal.withInitial(ArrayList::new);
    static SoftReference<List<Session>> soft;
    static volatile Object sink;
    static byte[] reserve;
    static long[] huge = new long[1 << 18];

    static void fill(String root, long count, List<Session> list) {
        for (long id = 0; id < count; id++) {
            // Garbage among the live objects, which a collector may leave where it is.
            if (id % 200 == 0)
                sink = new Dropped();
            if (root.equals("static"))
                SESSIONS.put(id, new Session(id));
            else if (root.equals("field"))
                SHOP.open.put(id, new Session(id));
            else
                list.add(new Session(id));
        }
        sink = null;
    }

    static void work(long count, CountDownLatch filled) {
        fill("thread-local", count, PER_THREAD.get());
        filled.countDown();
        for (;;)
            LockSupport.park();
    }

    static void fillFromThreads(long count) throws InterruptedException {
        CountDownLatch filled = new CountDownLatch(4);
        for (int i = 0; i < 4; i++) {
            Thread worker = new Thread(() -> work(count / 4, filled), "worker-" + i);
            worker.setDaemon(true);
            worker.start();
        }
        filled.await();
    }

    static void leakLoaders(long count) throws Exception {
        java.net.URL[] path = {Leak.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < count; i++)
            PLUGINS.add(new java.net.URLClassLoader(path, null)
                            .loadClass("Leak$Plugin")
                            .getConstructor()
                            .newInstance());
    }

    static native void keepGlobally(Object object);

    static void holdVirtually(long count, CountDownLatch filled) {
        Thread.currentThread().setName("holder");
        List<Session> held = new ArrayList<>();
        fill("virtual", count, held);
        filled.countDown();
        while (held.size() > 0)
            LockSupport.park();
    }

    static void fillFromVirtualThread(long count) throws Exception {
        CountDownLatch filled = new CountDownLatch(1);
        Runnable task = () -> holdVirtually(count, filled);
        Thread holder =
            (Thread)Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task);
        filled.await();
        while (holder.getState() != Thread.State.WAITING)
            Thread.sleep(1);
    }

    /** Each collection then moves the objects that the last one had left at the heap's end. */
    static void replace(long count) {
        for (java.util.Random random = new java.util.Random(1);; System.gc())
            for (int i = 0; i < 10000; i++) {
                long id = random.nextInt((int)count);
                SESSIONS.remove(id);
                SESSIONS.put(id, new Session(id));
            }
    }

    static void churn() {
        Object[] recent = new Object[1024];
        for (int i = 0;; i++)
            try {
                recent[i & 1023] = new byte[1000];
            } catch (OutOfMemoryError e) {
                java.util.Arrays.fill(recent, null);
            }
    }

    public static void main(String[] args) throws Exception {
        String root = args[0];
        long count = Long.parseLong(args[1]);
        Local local = new Local();
        List<Session> pending = root.equals("chain") ? CHAIN : new ArrayList<>();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        Thread churner =
            new Thread(args.length > 2 && args[2].equals("replace") ? ()
                                                                          -> replace(count)
                                                                    : Leak::churn,
                       "churner");
        churner.setDaemon(true);
        System.out.println("filling");
        reserve = new byte[2 << 20];
        try {
            if (root.equals("thread-local"))
                fillFromThreads(count);
            else if (root.equals("loaders"))
                leakLoaders(count);
            else if (root.equals("virtual"))
                fillFromVirtualThread(count);
            else
                fill(root, count == 0 ? Long.MAX_VALUE : count, pending);
        } catch (OutOfMemoryError e) {
            sink = null;
        }
        reserve = null;
        if (root.equals("soft")) {
            soft = new SoftReference<>(pending);
            pending = null;
        }
        if (root.equals("jni")) {
            System.loadLibrary("natives");
            keepGlobally(pending);
            pending = null;
        }
        System.gc();
        System.out.println("ready");
        if (args.length > 2)
            churner.start();
        while (input.readLine() != null)
            sink = pending == null ? local : null;
    }
}
