import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.zaxxer.hikari.HikariDataSource;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.schedulers.Schedulers;
import jakarta.servlet.AsyncContext;
import java.io.File;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.lang.ref.ReferenceQueue;
import java.net.Socket;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;

/** Programs that work as they should, though their threads wait. */
public class ReportedHealthy {
    public static void main(String[] args) throws Exception {
        ReportedKit.launch(ReportedHealthy.class, args);
    }

    public static class Housekeeping implements org.quartz.Job {
        @Override
        public void execute(JobExecutionContext context) {
            FreshKit.pause(700);
        }

        static void run() throws Exception {
            Scheduler scheduler = ReportedKit.Jobs.scheduler("jobs", 10);
            ReportedKit.Jobs.repeat(scheduler, Housekeeping.class, 2);
            ReportedKit.Jobs.repeat(ReportedKit.Jobs.scheduler("hourly", 2), Housekeeping.class,
                                    3600);
        }
    }

    static class Pipeline {
        static void run() {
            FreshKit.start("sink", () -> {
                Observable.interval(200, TimeUnit.MILLISECONDS)
                    .observeOn(Schedulers.io())
                    .doOnNext(tick -> FreshKit.pause(60))
                    .ignoreElements()
                    .blockingAwait();
            });
        }
    }

    static class Rings {
        static RingBuffer<long[]> ring(String name) {
            Disruptor<long[]> disruptor =
                new Disruptor<>(() -> new long[1], 64, FreshKit.named(name));
            EventHandler<long[]> stage = (entry, sequence, isLast) -> entry[0]++;
            disruptor.handleEventsWith(stage);
            return disruptor.start();
        }

        static void run() {
            ring("refunds");
            RingBuffer<long[]> orders = ring("orders");
            FreshKit.startMany("request", 3,
                               FreshKit.every(50, () -> orders.publish(orders.next())));
        }
    }

    static class Clients {
        static void run() {
            ReportedWork.Sessions sessions = new ReportedWork.Sessions();
            sessions.clients.setMaxTotal(3);
            sessions.clients.setTimeBetweenEvictionRuns(Duration.ofSeconds(5));
            FreshKit.startMany("request", 8, FreshKit.every(25, () -> sessions.lookUp(1)));
        }
    }

    static class Watchers {
        static void run() throws Exception {
            WatchService files = FileSystems.getDefault().newWatchService();
            Files.createDirectory(Paths.get("conf"))
                .register(files, StandardWatchEventKinds.ENTRY_MODIFY);
            ReferenceQueue<Object> dropped = new ReferenceQueue<>();
            DelayQueue<?> retries = new DelayQueue<>();
            FreshKit.pool("reload", 1)
                .submit(FreshKit.unchecked(FreshKit.every(0, () -> files.take().reset())));
            FreshKit.start("tracker", FreshKit.every(0, dropped::remove));
            FreshKit.start("redelivery", FreshKit.every(0, retries::take));
        }
    }

    static class LongPolls {
        static void run() throws Exception {
            ScheduledExecutorService timer = Executors.newScheduledThreadPool(1);
            int port = ReportedKit.Web.start(10, 500, (in, out) -> {
                AsyncContext poll = in.startAsync();
                timer.schedule(poll::complete, 7, TimeUnit.SECONDS);
            });
            OkHttpClient client = new OkHttpClient();
            Request poll = new Request.Builder().url("http://127.0.0.1:" + port).build();
            FreshKit.startMany("config-watch", 6,
                               FreshKit.every(0, () -> client.newCall(poll).execute().close()));
        }
    }

    static class Subscriber {
        static void run() throws Exception {
            Socket broker = ReportedKit.connect(ReportedKit.port("echo"));
            FreshKit.start("subscriber", () -> {
                InputStream in = broker.getInputStream();
                while (in.read() >= 0)
                    System.err.println("pong");
            });
            FreshKit.start("heartbeat",
                           FreshKit.every(30_000, () -> broker.getOutputStream().write(1)));
        }
    }

    static class Multiplexer {
        static void run() throws Exception {
            ReportedCalls.Link link = new ReportedCalls.Link();
            FreshKit.startMany("api", 12, FreshKit.every(5, link::call));
        }
    }

    static class Leader {
        static void run() throws Exception {
            HikariDataSource source = new HikariDataSource();
            source.setJdbcUrl(System.getProperty("db.url"));
            source.setMaximumPoolSize(2);
            Connection lease = source.getConnection(); // the advisory lock lasts as long as it
            ReportedKit.sql(lease, "select pg_advisory_lock(pg_backend_pid())");
            FreshKit.start("lease", FreshKit.every(20_000, () -> lease.isValid(5)));
            FreshKit.startMany("request", 3, FreshKit.every(60, () -> {
                try (Connection connection = source.getConnection()) {
                    ReportedKit.sql(connection, "select pg_sleep(0.02)");
                }
            }));
        }
    }

    static class Journal {
        static void run() throws Exception {
            BlockingQueue<CountDownLatch> commits = new LinkedBlockingQueue<>();
            RandomAccessFile file = new RandomAccessFile("journal", "rw");
            file.getChannel().lock();
            FreshKit.start("group-commit", FreshKit.every(100, () -> {
                List<CountDownLatch> batch = new ArrayList<>();
                batch.add(commits.take());
                commits.drainTo(batch);
                file.writeInt(batch.size());
                file.getFD().sync();
                batch.forEach(CountDownLatch::countDown);
            }));
            FreshKit.startMany("transaction", 24, FreshKit.every(0, () -> {
                CountDownLatch durable = new CountDownLatch(1);
                commits.put(durable);
                durable.await();
            }));
        }
    }

    static class Burst {
        static void run() {
            ExecutorService pool = Executors.newCachedThreadPool();
            CountDownLatch peak = new CountDownLatch(400);
            for (int i = 0; i < 400; i++)
                pool.execute(() -> FreshKit.meet(peak));
            ReportedKit.traffic(pool, 100, () -> FreshKit.pause(20));
        }
    }

    static class Export {
        static void exportRows() throws Exception {
            try (Connection connection = ReportedKit.database();
                 Statement statement = connection.createStatement()) {
                connection.setAutoCommit(false);
                statement.setFetchSize(5);
                ResultSet rows =
                    statement.executeQuery("select generate_series(1, 1000000), pg_sleep(0.05)");
                while (rows.next())
                    FreshKit.pause(10);
            }
        }

        static void run() {
            ExecutorService pool = FreshKit.pool("export", 1);
            FreshKit.start("batch",
                           () -> pool.submit(FreshKit.unchecked(Export::exportRows)).get());
        }
    }

    static class Converter {
        static void convert() throws Exception {
            new ProcessBuilder("sleep", "2")
                .redirectErrorStream(true)
                .redirectOutput(new File("converter.log"))
                .start()
                .waitFor();
        }

        static void run() {
            ReportedKit.traffic(FreshKit.pool("convert", 3), 800, Converter::convert);
        }
    }

    static class Nightly {
        /** The monitor keeps a second loop from starting, and nobody asks for it. */
        synchronized void rotateDaily() throws InterruptedException {
            while (true) {
                System.err.println("rotated");
                TimeUnit.DAYS.sleep(1);
            }
        }

        static void run() throws Exception {
            ExecutorService pool = FreshKit.pool("rotation", 1);
            pool.execute(FreshKit.unchecked(new Nightly()::rotateDaily));
            pool.shutdown();
            FreshKit.ready();
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.DAYS);
        }
    }
}
