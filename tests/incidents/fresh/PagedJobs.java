import com.google.common.util.concurrent.RateLimiter;
import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import javax.xml.parsers.DocumentBuilderFactory;

/** Batch jobs, builds, start-up and shutdown. */
public class PagedJobs extends PagedKit {
    public static void main(String[] args) throws Exception { play(PagedJobs.class, args); }

    /** The command is done, but an executor was never shut down. */
    static class Finished {
        static final ExecutorService checker = Executors.newSingleThreadExecutor();

        static void run() throws Exception {
            checker.submit(() -> "1.2.3").get();
            System.out.println("BUILD SUCCESS");
            ready();
        }
    }

    /** The child asks whether to overwrite a file, and nobody answers. */
    static class Overwrite {
        static void installBundle() throws Exception {
            new ProcessBuilder("cp", "-i", "bundle.new", "bundle")
                .redirectErrorStream(true)
                .redirectOutput(new File("install.log"))
                .start()
                .waitFor();
        }

        static void run() throws Exception {
            Files.write(Paths.get("bundle.new"), new byte[100]);
            installBundle();
            ready();
            installBundle();
        }
    }

    /** Only the child's output is read. Its warnings fill the other pipe. */
    static class Convert {
        static void extractText(int warnings) throws Exception {
            Process child =
                new ProcessBuilder(
                    "awk", "BEGIN { for (i = 0; i < " + warnings +
                               "; i++) print \"bad glyph\" > \"/dev/stderr\"; print \"text\" }")
                    .start();
            try (BufferedReader out =
                     new BufferedReader(new InputStreamReader(child.getInputStream()))) {
                while (out.readLine() != null)
                    ;
            }
            child.waitFor();
        }

        static void run() throws Exception {
            ExecutorService workers = pool("extract", 3);
            List<Future<?>> documents = new ArrayList<>();
            for (int i = 0; i < 20; i++) {
                int warnings = i == 11 ? 50_000 : 3;
                documents.add(workers.submit(task(() -> extractText(warnings))));
            }
            sleep(1000);
            ready();
            for (Future<?> document : documents)
                document.get();
        }
    }

    /** The parser fetches a DTD at start-up, and a firewall drops the packets. */
    static class Dtd {
        static void readMappings() throws Exception {
            String xml =
                "<!DOCTYPE mappings SYSTEM 'http://" + HOST + ":" + PEER + "/m.dtd'><mappings/>";
            DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(
                new ByteArrayInputStream(xml.getBytes()));
        }

        static void run() throws Exception {
            ready();
            readMappings();
        }
    }

    /** A class has a constant of its subclass, and two workers begin at either end. */
    static class Types {
        static final CountDownLatch begun = new CountDownLatch(1);

        static class TypeRef {
            static {
                begun.countDown();
                sleep(300);
            }

            static final TypeRef OBJECT = new ClassRef();
        }

        static class ClassRef extends TypeRef {
            static final Map<String, ClassRef> KNOWN = new HashMap<>();
        }

        static void run() throws Exception {
            ExecutorService workers = pool("codegen", 4);
            Future<?> first = workers.submit(() -> TypeRef.OBJECT);
            begun.await();
            submit(workers, 10, () -> sink = ClassRef.KNOWN);
            ready();
            first.get();
        }
    }

    /** A failed check exits while the context starts. The hook needs the context's lock. */
    static class Exit {
        static final Object startupMonitor = new Object();

        static void checkLicence() { System.exit(1); }

        static void closeContext() {
            synchronized (startupMonitor) { System.out.println("closed"); }
        }

        static void run() {
            Runtime.getRuntime().addShutdownHook(new Thread(Exit::closeContext, "context-closer"));
            synchronized (startupMonitor) {
                ready();
                checkLicence();
            }
        }
    }

    /** The only writer has thrown, and the generators wait for room. */
    static class Seed {
        static final BlockingQueue<Integer> rows = new ArrayBlockingQueue<>(100);

        static void generateRows() throws InterruptedException {
            for (int i = 0; i < 100_000; i++)
                rows.put(i);
        }

        static void writeRows() throws Exception {
            while (rows.take() != 500)
                ;
            throw new IOException("duplicate key");
        }

        static void run() throws Exception {
            Thread writer = start("row-writer", Seed::writeRows);
            ExecutorService generators = pool("generator", 4);
            submit(generators, 4, Seed::generateRows);
            generators.shutdown();
            writer.join();
            ready();
            generators.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        }
    }

    /** A loop skips bytes that a truncated upload does not have. */
    static class Truncated {
        static void skipHeader(InputStream in, long left) throws IOException {
            while (left > 0)
                left -= in.skip(left);
        }

        static void importFile(int size) throws IOException {
            skipHeader(new BufferedInputStream(new ByteArrayInputStream(new byte[size])), 1024);
        }

        static void run() throws Exception {
            ExecutorService importer = pool("importer", 1);
            submit(importer, 10, () -> importFile(4096));
            submit(importer, 1, () -> importFile(300));
            submit(importer, 10, () -> importFile(4096));
            serve();
        }
    }

    /** Healthy. The reader is faster than the writers, so their queue is always full. */
    static class Pipeline {
        static void run() throws Exception {
            BlockingQueue<Integer> batches = new ArrayBlockingQueue<>(20);
            crowd("batch-writer", 3, forever(900, batches::take));
            Thread reader = start("batch-reader", forever(0, () -> batches.put(1)));
            ready();
            reader.join();
        }
    }

    /** Healthy. Workers share a rate limit, and `main` awaits their long list. */
    static class Backfill {
        static void run() throws Exception {
            String api = upstreamUrl(30);
            RateLimiter limit = RateLimiter.create(5);
            ExecutorService workers = pool("backfill", 10);
            ready();
            workers.invokeAll(Collections.nCopies(5000, Executors.callable(task(() -> {
                limit.acquire();
                get(api);
            }))));
        }
    }

    /**
     * Healthy. The service keeps a quiet helper process, drains its output and watches for its
     * end.
     */
    static class Helper {
        static void drain(InputStream stream) throws IOException {
            BufferedReader lines = new BufferedReader(new InputStreamReader(stream));
            for (String line; (line = lines.readLine()) != null;)
                System.out.println(line);
        }

        static void run() throws Exception {
            Process helper = python(UPSTREAM, "http", 10)
                                 .redirectOutput(ProcessBuilder.Redirect.PIPE)
                                 .redirectError(ProcessBuilder.Redirect.PIPE)
                                 .start();
            int port = new Scanner(helper.getInputStream()).nextInt();
            daemon("helper-stdout", () -> drain(helper.getInputStream()));
            daemon("helper-stderr", () -> drain(helper.getErrorStream()));
            daemon("helper-watchdog", () -> System.exit(helper.waitFor()));
            PagedJetty.open(200, () -> get("http://" + HOST + ":" + port + "/render"));
            sleep(2000);
            serve();
        }
    }
}
