import com.codahale.metrics.*;
import java.io.*;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Services that run out of memory, or spend their time collecting it. */
public class FieldMemory extends FieldKit {
    static volatile boolean outOfMemory;

    public static void main(String[] args) throws Exception { launch(FieldMemory.class, args); }

    /**
     * Says `ready` once the heap stays full or memory has run out, and needs no memory for that.
     */
    static void serveWhenFull(Job load) throws Exception {
        FileOutputStream err = new FileOutputStream(FileDescriptor.err);
        byte[] ready = "\nready\n".getBytes();
        Runtime jvm = Runtime.getRuntime();
        err.write(ready, 0, 1);
        pause(1); // links the calls below while there is memory
        sink = jvm.totalMemory() + jvm.freeMemory() + jvm.maxMemory();
        try {
            load.run();
            for (int full = 0; !outOfMemory && full < 15; pause(100))
                full = jvm.totalMemory() - jvm.freeMemory() > 0.92 * jvm.maxMemory() ? full + 1 : 0;
        } catch (OutOfMemoryError e) {
            outOfMemory = true;
        }
        pause(1500);
        err.write(ready, 0, ready.length);
        while (true)
            pause(60_000);
    }

    /** Thread.sleep allocates on some releases. */
    static void pause(long millis) { LockSupport.parkNanos(millis * 1_000_000); }

    static class Privilege {
        final String name;

        Privilege(int id) { name = "privilege-" + id; }
    }

    /** API clients send no cookie, so each request leaves a session behind. */
    static class ApiCalls implements Job {
        List<Privilege> loadPrivileges() {
            List<Privilege> privileges = new ArrayList<>();
            try {
                for (int i = 0; i < 1500; i++)
                    privileges.add(new Privilege(i));
            } catch (OutOfMemoryError e) {
                outOfMemory = true;
                throw e;
            }
            return privileges;
        }

        public void run() throws Exception {
            int port = Tomcat.servlet(
                10,
                (request, response) -> request.getSession().setAttribute("user", loadPrivileges()));
            serveWhenFull(() -> traffic(port, "/api/patients", 100));
        }
    }

    /** Timers are named after the path, which has an id in it. */
    static class Timers implements Job {
        static final MetricRegistry REGISTRY = new MetricRegistry();

        void record(String path) {
            try {
                for (int item = 0; item < 150; item++)
                    REGISTRY.timer("http" + path + "/items/" + item)
                        .update(3, TimeUnit.MILLISECONDS);
            } catch (OutOfMemoryError e) {
                outOfMemory = true;
                throw e;
            }
        }

        public void run() throws Exception {
            int port = Jetty.start(12, this::record);
            serveWhenFull(() -> traffic(port, "/orders/#", 80));
        }
    }

    static class TemplateLoader extends ClassLoader {}

    /** Each request compiles its templates in new loaders, and a registry keeps the classes. */
    static class Templates implements Job {
        static final Set<Class<?>> COMPILED = ConcurrentHashMap.newKeySet();

        void render() {
            try {
                for (int i = 0; i < 12; i++)
                    COMPILED.add(Proxy
                                     .newProxyInstance(new TemplateLoader(),
                                                       new Class<?>[] {List.class},
                                                       (proxy, method, args) -> null)
                                     .getClass());
            } catch (OutOfMemoryError e) {
                outOfMemory = true;
                throw e;
            }
        }

        public void run() throws Exception {
            int port = Jetty.start(12, path -> render());
            serveWhenFull(() -> traffic(port, "/starter.zip", 30));
        }
    }

    /** Closing a document calls System.gc(), over a heap that is half full. */
    static class Exports implements Job {
        final Map<Integer, String> index = new HashMap<>();

        void closeDocument() { System.gc(); }

        public void run() throws Exception {
            for (int i = 0; i < 400_000; i++)
                index.put(i, "term" + i);
            int port = Jetty.start(12, path -> {
                if (path.equals("/export"))
                    closeDocument();
            });
            traffic(port, "/search", 10);
            traffic(port, "/export", 25);
            serve();
        }
    }
}
