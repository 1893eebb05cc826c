import com.zaxxer.hikari.HikariDataSource;
import java.io.*;
import java.nio.file.*;
import java.sql.Connection;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Stream;
import javax.servlet.AsyncContext;
import javax.servlet.http.*;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.*;
import org.apache.http.impl.client.*;
import org.apache.http.util.EntityUtils;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Services on Jetty. */
public class NightJetty extends Night {
    static final Queue<AsyncContext> listeners = new ConcurrentLinkedQueue<>();
    static Server server;

    public static void main(String[] args) throws Exception { launch(NightJetty.class, args); }

    static int jetty(int threads, Route route) throws Exception {
        server = new Server(new QueuedThreadPool(threads, 8));
        ServerConnector connector = new ServerConnector(server, 1, 1);
        connector.setHost(HOST);
        server.addConnector(connector);
        server.setHandler(new AbstractHandler() {
            public void handle(String path, Request base, HttpServletRequest in,
                               HttpServletResponse out) {
                base.setHandled(true);
                try {
                    if (path.equals("/updates"))
                        listeners.add(in.startAsync());
                    else
                        out.getWriter().println(route.answer(path));
                } catch (Exception e) {
                    out.setStatus(500);
                }
            }
        });
        server.start();
        say("port", connector.getLocalPort());
        return connector.getLocalPort();
    }

    static void join() throws InterruptedException {
        ready();
        server.join();
    }

    /** One caller takes the first row of a stream and never closes it. */
    static class Settings {
        static final HikariDataSource db = new HikariDataSource();

        static Stream<String> streamRows() throws Exception {
            Connection connection = db.getConnection();
            query(connection, "select 'dark'");
            return Stream.of("dark").onClose(task(connection::close));
        }

        static String answer(String path) throws Exception {
            if (path.equals("/first"))
                return streamRows().findFirst().get();
            try (Stream<String> rows = streamRows()) {
                return "" + rows.count();
            }
        }

        static void run() throws Exception {
            db.setJdbcUrl(DB);
            db.setPoolName("settings-db");
            int port = jetty(40, Settings::answer);
            warm(port, "/all");
            traffic(port, 100, "/first", "/all");
            sleep(2500);
            join();
        }
    }

    /** Reading an image's size leaves its response open. Borrowers give up after five seconds. */
    static class Images {
        static final CloseableHttpClient storage =
            HttpClients.custom()
                .setMaxConnPerRoute(10)
                .setMaxConnTotal(10)
                .setDefaultRequestConfig(RequestConfig.custom()
                                             .setConnectionRequestTimeout(5000)
                                             .setSocketTimeout(50_000)
                                             .build())
                .build();

        static String fetchObject(String path) throws IOException {
            CloseableHttpResponse object = storage.execute(new HttpGet(url(5, 20_000)));
            if (path.equals("/info"))
                return "" + object.getEntity().getContentLength();
            return "" + EntityUtils.toByteArray(object.getEntity()).length;
        }

        static void run() throws Exception {
            startUpstream();
            int port = jetty(60, Images::fetchObject);
            warm(port, "/full");
            traffic(port, 170, "/info", "/info", "/full");
            sleep(3000);
            join();
        }
    }

    /** A page and its tiles are built on one executor, which works until six pages come at once. */
    static class Dashboard {
        static final ExecutorService async = pool("app-async", 6);

        static String buildPage() {
            sleep(80);
            return CompletableFuture
                .allOf(CompletableFuture.runAsync(() -> sleep(5), async),
                       CompletableFuture.runAsync(() -> sleep(5), async))
                .thenApply(done -> "page")
                .join();
        }

        static void run() throws Exception {
            int port =
                jetty(40, path -> CompletableFuture.supplyAsync(Dashboard::buildPage, async).get());
            warm(port, "/");
            traffic(port, 150, "/");
            for (int i = 0; i < 14; i++)
                send(port, "/").close();
            join();
        }
    }

    /** Every upload registers its spool file for deletion at exit. */
    static class Uploads {
        static final String FOLDER =
            "/tmp/night-absent/" + String.join("/", Collections.nCopies(12, "partition"));
        static long count;

        static String spool(String path) {
            new File(FOLDER, "part-" + count++ + ".tmp").deleteOnExit();
            return "stored";
        }

        static void run() throws Exception {
            int port = jetty(16, Uploads::spool);
            warm(port, "/put");
            traffic(port, 100, "/put");
            serveWithoutMemory(() -> start("ingest", () -> {
                                   while (true)
                                       try {
                                           spool("/put");
                                       } catch (OutOfMemoryError e) {
                                           trouble = true;
                                           nap(50);
                                       }
                               }));
        }
    }

    /** Every status page reads a file through a stream that stays open. */
    static class Usage {
        static final Path REPORT = Paths.get("host-usage.txt");

        static String readLoad(String path) throws IOException {
            return Files.lines(REPORT).findFirst().get();
        }

        static void run() throws Exception {
            Files.write(REPORT, "cpu 12\nmemory 40\n".getBytes());
            int port = jetty(16, Usage::readLoad);
            warm(port, "/status");
            traffic(port, 300, "/status");
            Executors.newScheduledThreadPool(1, named("load-report")).scheduleAtFixedRate(() -> {
                try {
                    for (int i = 0; i < 10; i++)
                        readLoad("/status");
                } catch (IOException e) {
                    trouble = true;
                }
            }, 0, 50, TimeUnit.MILLISECONDS);
            while (!trouble)
                Thread.sleep(50);
            join();
        }
    }

    /** The log server stops reading, and the asynchronous appender's queue fills. */
    static class Checkout {
        static void run() throws Exception {
            Files.write(Paths.get("log4j2.xml"),
                        ("<Configuration><Appenders>"
                         + "<Socket name='graylog' host='" + HOST + "' port='" + PEER + "'>"
                         + "<PatternLayout pattern='%d %p %m%n'/></Socket>"
                         + "<Async name='async'><AppenderRef ref='graylog'/></Async></Appenders>"
                         + "<Loggers><Root level='info'><AppenderRef ref='async'/></Root></Loggers>"
                         + "</Configuration>")
                            .getBytes());
            System.setProperty("log4j.configurationFile", "log4j2.xml");
            org.apache.logging.log4j.Logger log =
                org.apache.logging.log4j.LogManager.getLogger("checkout");
            String basket = String.join(",", Collections.nCopies(800, "item"));
            int port = jetty(30, path -> {
                for (int i = 0; i < (trouble ? 500 : 1); i++)
                    log.info("priced {}", basket);
                return "paid";
            });
            warm(port, "/pay");
            trouble = true;
            traffic(port, 80, "/pay");
            sleep(2000);
            join();
        }
    }

    /** Healthy: browsers wait for news in suspended requests, and a debug port is open. */
    static class Inbox {
        static void run() throws Exception {
            int port = jetty(16, path -> "inbox");
            warm(port, "/");
            List<Object> browsers = new ArrayList<>();
            for (int i = 0; i < 150; i++) {
                browsers.add(send(port, "/updates"));
                sleep(5);
            }
            sink = browsers;
            traffic(port, 200, "/");
            join();
        }
    }

    /** Healthy: soft references hold most of the heap, and give way when room is needed. */
    static class Thumbnails {
        static final Map<Integer, java.lang.ref.SoftReference<byte[]>> cache =
            new ConcurrentHashMap<>();
        static int count;

        static synchronized String render(String path) {
            cache.put(count++ % 5000, new java.lang.ref.SoftReference<>(new byte[64 << 10]));
            return "image";
        }

        static void run() throws Exception {
            int port = jetty(16, Thumbnails::render);
            warm(port, "/thumb");
            for (int i = 0; i < 1300; i++)
                render("/thumb");
            traffic(port, 100, "/thumb");
            join();
        }
    }
}
