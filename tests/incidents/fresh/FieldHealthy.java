import com.github.benmanes.caffeine.cache.*;
import com.google.common.util.concurrent.RateLimiter;
import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.concurrent.*;
import javax.sql.DataSource;
import okhttp3.*;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.*;

/** Healthy JVMs that look like incidents. */
public class FieldHealthy extends FieldKit {
    public static void main(String[] args) throws Exception { launch(FieldHealthy.class, args); }

    /** `main` has returned. At any moment, some requests wait for the database or a service. */
    static class Steady implements Job {
        public void run() throws Exception {
            DataSource pool = FieldData.Db.hikari("shop-db", FieldData.DB, 5);
            int service = upstream("http 0.3");
            traffic(Tomcat.start(30, path -> {
                FieldData.Db.execute(pool, "select pg_sleep(0.15)");
                get(url(service, "/price"));
            }), "/product", 20);
            ready();
        }
    }

    /** Consumers long-poll an empty queue for 20 s, as with SQS. */
    static class LongPoll implements Job {
        final CloseableHttpClient client = HttpClients.createDefault();

        void receiveMessages(int port) throws IOException {
            sink = client.execute(new HttpGet(url(port, "/queue?WaitTimeSeconds=20")),
                                  new BasicHttpClientResponseHandler());
        }

        public void run() throws Exception {
            int queue = upstream("http 20");
            crowd("queue-listener", 3, forever(0, () -> receiveMessages(queue)));
            serve();
        }
    }

    /** Many open event streams, which get a heartbeat now and then. */
    static class Streams implements Job {
        public void run() throws Exception {
            FieldMessages.Broadcast hub = new FieldMessages.Broadcast();
            peers("hold " + hub.open() + " /events 120 reading");
            every("sse-heartbeat", 15_000, () -> hub.broadcast("ping"));
            serve();
        }
    }

    /** A few of many workers hold watch requests open, until a change or for 30 s. */
    static class Watches implements Job {
        final BlockingQueue<String> changes = new LinkedBlockingQueue<>();

        void awaitChange() throws InterruptedException {
            sink = changes.poll(30, TimeUnit.SECONDS);
        }

        public void run() throws Exception {
            int port = Jetty.start(60, path -> {
                if (path.equals("/watch"))
                    awaitChange();
            });
            peers("hold " + port + " /watch 8 reading");
            traffic(port, "/config", 10);
            serve();
        }
    }

    /** A backfill keeps to an API's quota. Its queue is long, and `main` waits for the end. */
    static class Backfill implements Job {
        public void run() throws Exception {
            int api = upstream("http 0.03");
            RateLimiter quota = RateLimiter.create(8);
            ExecutorService workers = pool("backfill", 6);
            submit(workers, 5000, () -> {
                quota.acquire();
                get(url(api, "/contact"));
            });
            workers.shutdown();
            ready();
            workers.awaitTermination(2, TimeUnit.HOURS);
        }
    }

    /** Workers block on an empty Redis list, each on its own connection. */
    static class ListWorkers implements Job {
        void takeJob(Wire redis) throws IOException { sink = redis.call("BRPOP jobs 30"); }

        public void run() throws Exception {
            int server = upstream("redis");
            crowd("job-worker", 4, () -> {
                Wire redis = new Wire(server);
                redis.socket.setSoTimeout(35_000);
                forever(0, () -> takeJob(redis)).run();
            });
            serve();
        }
    }

    /** A bounded cache takes most of the heap, and evicts as it should. */
    static class WarmCache implements Job {
        public void run() throws Exception {
            LoadingCache<String, byte[]> images =
                Caffeine.newBuilder().maximumSize(4400).build(key -> new byte[16 << 10]);
            for (int i = 0; i < 4400; i++)
                images.get("warm" + i);
            traffic(Jetty.start(16, images::get), "/image/#", 40);
            serve();
        }
    }

    /** Hundreds of connected devices with nothing to say. */
    static class Devices implements Job {
        public void run() throws Exception {
            int port = FieldData.Netty.start(4, path -> sink = path);
            peers("hold " + port + " /stay 300 reading");
            traffic(port, "/status", 5);
            serve();
        }
    }

    /** OkHttp reads a quiet WebSocket on a dispatcher thread, without a timeout. */
    static class Socket implements Job {
        public void run() throws Exception {
            Request request =
                new Request.Builder().url(url(upstream("websocket"), "/watch")).build();
            CountDownLatch greeted = new CountDownLatch(1);
            sink = new OkHttpClient().newWebSocket(request, new WebSocketListener() {
                public void onMessage(WebSocket socket, String text) { greeted.countDown(); }
            });
            greeted.await();
            serve();
        }
    }

    /** Each idle LDAP connection has a thread that reads its socket. */
    static class Directory implements Job {
        final BlockingQueue<Object> idle = new LinkedBlockingQueue<>();

        public void run() throws Exception {
            int directory = upstream("ldap");
            for (int i = 0; i < 5; i++)
                idle.add(FieldClients.Ldap.authenticate(directory));
            traffic(Jetty.start(16, path -> sink = idle.peek()), "/home", 10);
            serve();
        }
    }

    /** A build waits for forked tests that report as they go. Their stderr stays silent. */
    static class Fork implements Job {
        void pump(InputStream stream) throws IOException {
            BufferedReader lines = new BufferedReader(new InputStreamReader(stream));
            for (String line; (line = lines.readLine()) != null;)
                System.out.println(line);
        }

        public void run() throws Exception {
            Process tests =
                new ProcessBuilder(
                    "sh", "-c", "for i in $(seq 900); do echo \"test $i passed\"; sleep 0.7; done")
                    .start();
            daemon("fork-stdout", () -> pump(tests.getInputStream()));
            daemon("fork-stderr", () -> pump(tests.getErrorStream()));
            ready();
            tests.waitFor();
        }
    }

    /** The reader is faster than the writers, so its bounded queue is always full. */
    static class Pipeline implements Job {
        public void run() throws Exception {
            DataSource pool = FieldData.Db.hikari("warehouse", FieldData.DB, 3);
            BlockingQueue<Integer> chunks = new ArrayBlockingQueue<>(20);
            crowd("chunk-writer", 3, forever(0, () -> {
                      sink = chunks.take();
                      FieldData.Db.execute(pool, "select pg_sleep(0.4)");
                  }));
            ready();
            for (int chunk = 0; chunk < 100_000; chunk++)
                chunks.put(chunk);
        }
    }

    /** A build's persistent worker locks its cache and waits for the next request on stdin. */
    static class Worker implements Job {
        public void run() throws Exception {
            sink = FileChannel
                       .open(Paths.get("cache.lock"), StandardOpenOption.CREATE,
                             StandardOpenOption.WRITE)
                       .lock();
            ExecutorService compilers = pool("compiler", 2);
            submit(compilers, 4, () -> sleep(50));
            every("memory-check", 5000, Runtime.getRuntime()::freeMemory);
            ready();
            BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
            while (requests.readLine() != null)
                submit(compilers, 1, () -> sleep(50));
        }
    }

    /** Many virtual threads take turns at a semaphore that limits their calls. */
    static class Crawl implements Job {
        public void run() throws Exception {
            int site = upstream("http 0.4");
            Semaphore permits = new Semaphore(5, true);
            ExecutorService pages =
                (ExecutorService)Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
                    .invoke(null);
            submit(pages, 1500, () -> {
                permits.acquire();
                try {
                    get(url(site, "/page"));
                } finally {
                    permits.release();
                }
            });
            pages.shutdown();
            ready();
            pages.awaitTermination(1, TimeUnit.DAYS);
        }
    }
}
