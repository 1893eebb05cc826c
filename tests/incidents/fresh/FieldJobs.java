import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Batch jobs, builds and start-ups that never end. */
public class FieldJobs extends FieldKit {
    public static void main(String[] args) throws Exception { launch(FieldJobs.class, args); }

    /** skip() gives 0 at the end of a truncated upload, and the loop asks again. */
    static class Truncated implements Job {
        void skipFully(InputStream in, long count) throws IOException {
            while (count > 0)
                count -= in.skip(count);
        }

        void importPlan(int size) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = new java.util.zip.GZIPOutputStream(packed)) {
                out.write(new byte[size]);
            }
            skipFully(
                new java.util.zip.GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())),
                4096);
        }

        public void run() throws Exception {
            ExecutorService importers = pool("importer", 3);
            traffic(Jetty.start(12, path -> submit(importers, 1, () -> importPlan(8192))), "/plan",
                    10);
            submit(importers, 1, () -> importPlan(1000));
            serve();
        }
    }

    /** The job is done, but nobody shut its pool down. */
    static class Report implements Job {
        static final ExecutorService UPLOADS = pool("report-upload", 3);

        public void run() throws Exception {
            int store = upstream("http 0.02");
            for (int i = 0; i < 12; i++)
                UPLOADS.submit(task(() -> get(url(store, "/report")))).get();
            ready();
        }
    }

    /** A tool asks a question on its stdin, which the build never writes to. */
    static class Prompt implements Job {
        void fetchSources() throws Exception {
            Files.write(Paths.get("fetch.sh"),
                        "printf 'Continue (yes/no)? '\nread answer\n".getBytes());
            Process child = new ProcessBuilder("sh", "fetch.sh").redirectErrorStream(true).start();
            ready();
            BufferedReader output =
                new BufferedReader(new InputStreamReader(child.getInputStream()));
            for (String line; (line = output.readLine()) != null;)
                System.out.println(line);
            child.waitFor();
        }

        public void run() throws Exception { fetchSources(); }
    }

    /** Builders poll for a file that another process has locked. */
    static class RepositoryLock implements Job {
        synchronized Object lockArtifact() throws Exception {
            Path path = Paths.get(System.getProperty("lock.file"));
            try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                while (file.tryLock() == null)
                    Thread.sleep(100);
                return path;
            }
        }

        public void run() throws Exception {
            CompletionService<Object> modules =
                new ExecutorCompletionService<>(pool("BuilderThread", 3));
            for (int i = 0; i < 6; i++)
                modules.submit(this::lockArtifact);
            ready();
            modules.take().get();
        }
    }

    /** A bean's initializer waits for background work, which needs the container's lock. */
    static class Singletons implements Job {
        final Map<String, Object> singletons = new HashMap<>();

        Object getBean(String name, Callable<Object> factory) throws Exception {
            synchronized (singletons) {
                if (!singletons.containsKey(name))
                    singletons.put(name, factory.call());
                return singletons.get(name);
            }
        }

        Object warmUpCatalog() {
            ExecutorService background = pool("bootstrap", 1);
            return CompletableFuture.supplyAsync(() -> "catalog", background)
                .thenRunAsync(task(() -> getBean("tracer", Object::new)), background)
                .join();
        }

        public void run() throws Exception {
            ready();
            getBean("catalog", this::warmUpCatalog);
        }
    }
}
