import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.dsl.*;
import com.zaxxer.hikari.*;
import java.io.*;
import java.lang.reflect.Field;
import java.net.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.time.*;
import java.time.temporal.ChronoUnit;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.IntStream;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.*;

/** Batch jobs, builds, schedulers, start-up and shutdown. */
public class NightJobs extends Night {
    public static void main(String[] args) throws Exception { launch(NightJobs.class, args); }

    /** A fetch without a timeout takes the scheduler's only thread. */
    static class MetricsBot {
        static void refreshMetrics() throws IOException {
            try (CloseableHttpClient client = HttpClients.createDefault()) {
                sink = client.execute(new HttpGet(url(trouble ? NEVER : 5, 200)),
                                      new BasicResponseHandler());
            }
        }

        static void run() throws Exception {
            startUpstream();
            refreshMetrics();
            ScheduledExecutorService jobs = Executors.newScheduledThreadPool(1);
            jobs.scheduleWithFixedDelay(task(MetricsBot::refreshMetrics), 0, 200,
                                        TimeUnit.MILLISECONDS);
            jobs.scheduleWithFixedDelay(() -> sink = "swept", 0, 1, TimeUnit.SECONDS);
            sleep(1000);
            trouble = true;
            serve();
        }
    }

    /** The database's proxy accepts the first connection and sends no greeting. */
    static class Plugin {
        static void openDatabase() {
            HikariConfig config = new HikariConfig();
            config.setJdbcUrl("jdbc:mariadb://" + HOST + ":" + PEER +
                              "/app?user=app&connectTimeout=0");
            config.setConnectionTimeout(600_000);
            daemon("stage", () -> {
                Thread.sleep(1500);
                ready();
            });
            sink = new HikariDataSource(config);
        }

        static void run() { openDatabase(); }
    }

    /** All providers but one are done, and main awaits the last. */
    static class Harvest {
        static void listRecords(int provider) throws IOException {
            get(url(provider == 17 ? NEVER : 20, 3000));
        }

        static void run() throws Exception {
            startUpstream();
            ExecutorService workers = pool("harvester", 4);
            for (int i = 0; i < 30; i++) {
                int provider = i;
                workers.execute(task(() -> listRecords(provider)));
            }
            workers.shutdown();
            workers.awaitTermination(1500, TimeUnit.MILLISECONDS);
            ready();
            workers.awaitTermination(1, TimeUnit.DAYS);
        }
    }

    /** One part fails before it counts down, and its future hides the exception. */
    static class Profiler {
        static void profileTables(ExecutorService workers, String... sizes) throws Exception {
            CountDownLatch done = new CountDownLatch(sizes.length);
            for (String size : sizes)
                workers.submit(() -> {
                    sleep(Integer.parseInt(size));
                    done.countDown();
                });
            done.await();
        }

        static void run() throws Exception {
            ExecutorService workers = pool("analysis", 4);
            profileTables(workers, "10", "20", "30");
            ready();
            profileTables(workers, "10", "20", "n/a", "30", "40", "50");
        }
    }

    /** Racing puts have left a ring in a shared TreeMap. The stage makes the ring by hand. */
    static class Items {
        static final TreeMap<Integer, String> derived = new TreeMap<>();

        static void derive(int id) { derived.put(id, "item " + id); }

        static Field field(Object owner, String name) throws Exception {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return field;
        }

        static void run() throws Exception {
            IntStream.range(0, 1000).forEach(Items::derive);
            Object root = field(derived, "root").get(derived), last = root;
            Field right = field(root, "right");
            while (right.get(last) != null)
                last = right.get(last);
            right.set(last, root);
            ExecutorService workers = pool("derive", 2);
            List<Callable<Object>> parts = new ArrayList<>();
            IntStream.range(1000, 1200)
                .forEach(id -> parts.add(Executors.callable(() -> derive(id))));
            ready();
            workers.invokeAll(parts);
        }
    }

    /** On a day without a midnight, the step back to the day before stays where it is. */
    static class Cron {
        static ZonedDateTime previousRun(ZonedDateTime time, DayOfWeek day) {
            while (time.getDayOfWeek() != day)
                time = time.truncatedTo(ChronoUnit.DAYS).plusDays(1).minusSeconds(1).minusDays(1);
            return time;
        }

        static void run() throws Exception {
            ZoneId zone = ZoneId.of("America/Santiago");
            ScheduledExecutorService clock = Executors.newScheduledThreadPool(2, named("triggers"));
            clock.scheduleAtFixedRate(
                ()
                    -> sink = previousRun(
                           ZonedDateTime.of(2018, 8, trouble ? 12 : 8, 3, 0, 0, 0, zone),
                           DayOfWeek.MONDAY),
                0, 200, TimeUnit.MILLISECONDS);
            clock.scheduleAtFixedRate(() -> sink = "alive", 0, 1, TimeUnit.SECONDS);
            sleep(1000);
            trouble = true;
            serve();
        }
    }

    /** Each worker keeps every document that it has seen in a ThreadLocal. */
    static class Indexer {
        static class ParsedDocument {
            final long[] terms = new long[60];
            ParsedDocument previous;
        }

        static final ThreadLocal<ParsedDocument> context = new ThreadLocal<>();

        static void index() {
            ParsedDocument document = new ParsedDocument();
            document.previous = context.get();
            context.set(document);
        }

        static void run() throws Exception {
            serveWithoutMemory(() -> submit(pool("indexer", 3), 3, () -> {
                                   nap(300);
                                   while (true)
                                       try {
                                           index();
                                       } catch (OutOfMemoryError e) {
                                           trouble = true;
                                           nap(50);
                                       }
                               }));
        }
    }

    /** At exit, a hook drains the log's ring, whose reader cannot reach its server. */
    static class LogShipper {
        static void deliver() throws Exception {
            while (true)
                try (Socket socket =
                         new Socket(HOST, trouble ? upstream : Integer.getInteger("echo.port"))) {
                    ask(socket);
                    return;
                } catch (IOException e) {
                    Thread.sleep(30_000);
                }
        }

        static void run() throws Exception {
            Socket refusing = new Socket(); // bound, and not listening
            refusing.bind(new InetSocketAddress(HOST, 0));
            sink = refusing;
            upstream = refusing.getLocalPort();
            Disruptor<long[]> ring = new Disruptor<>(()
                                                         -> new long[1],
                                                     256, named("log-shipper"), ProducerType.MULTI,
                                                     new BlockingWaitStrategy());
            ring.handleEventsWith((event, sequence, last) -> deliver());
            ring.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> ring.shutdown(), "context-stop"));
            for (int i = 0; i < 20; i++) {
                trouble = i >= 10;
                ring.publishEvent((event, sequence) -> event[0] = sequence);
                sleep(50);
            }
            ready();
            System.exit(0);
        }
    }

    /** A crashed consumer exits from its handler, and the hook joins all consumers. */
    static class Archiver {
        static volatile boolean stopping;

        static void consume(int partition) {
            for (int offset = 0; !stopping; offset++) {
                if (partition == 2 && offset == 30)
                    throw new IllegalStateException("cannot parse message");
                sleep(20);
            }
        }

        static void run() throws Exception {
            Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
                ready();
                System.exit(1);
            });
            List<Thread> consumers = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                int partition = i;
                consumers.add(start("consumer-" + i, () -> consume(partition)));
            }
            Runtime.getRuntime().addShutdownHook(new Thread(task(() -> {
                stopping = true;
                for (Thread consumer : consumers)
                    consumer.join();
            })));
            for (Thread consumer : consumers)
                consumer.join();
        }
    }

    /** All input is written to a filter before any of its output is read. */
    static class Attachments {
        static void encode(byte[] content) throws Exception {
            Process filter = new ProcessBuilder("base64").start();
            try (OutputStream in = filter.getOutputStream()) {
                in.write(content);
            }
            sink = reader(filter.getInputStream()).lines().count();
            filter.waitFor();
        }

        static void run() throws Exception {
            encode(new byte[2000]);
            ready();
            encode(new byte[4 << 20]);
        }
    }

    /** A build asks git for a remote's branches, and the remote says nothing. */
    static class Versioning {
        static void runTool(String... command) throws Exception {
            Process tool = new ProcessBuilder(command).redirectErrorStream(true).start();
            tool.getOutputStream().close();
            daemon("output-pump",
                   () -> reader(tool.getInputStream()).lines().forEach(System.out::println));
            tool.waitFor();
        }

        static void run() throws Exception {
            runTool("git", "--version");
            ready();
            runTool("git", "ls-remote", "--heads", "git://" + HOST + ":" + PEER + "/app.git");
        }
    }

    /** Another process has locked the cache that the launcher must unpack into. */
    static class Launcher {
        static void prepareAppCache() throws IOException {
            Path path = Paths.get(System.getProperty("lock.file"));
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.WRITE)) {
                sink = channel.lock();
            }
        }

        static void run() throws Exception {
            ready();
            prepareAppCache();
        }
    }

    /** Two modules start side by side, and their constants need each other. */
    static class Modules {
        static class Codecs {
            static final List<String> ALL = new ArrayList<>();

            static {
                sleep(300);
                ALL.addAll(Schemas.ALL);
            }
        }

        static class Schemas {
            static final List<String> ALL = new ArrayList<>();

            static {
                sleep(300);
                ALL.addAll(Codecs.ALL);
            }
        }

        static void run() throws Exception {
            ExecutorService starters = pool("module-start", 3);
            Future<?> codecs = starters.submit(() -> Codecs.ALL.size());
            Future<?> schemas = starters.submit(() -> Schemas.ALL.size());
            ready();
            codecs.get();
            schemas.get();
        }
    }
}
