import com.github.benmanes.caffeine.cache.*;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.config.Configurator;

/** Web services. */
public class PagedWeb extends PagedKit {
    public static void main(String[] args) throws Exception { play(PagedWeb.class, args); }

    /** Nobody reads the container's output any more. */
    static class Console {
        static final String BODY = new String(new char[1500]).replace('\0', 'x');

        static void logRequest() { LogManager.getLogger("access").info("request body {}", BODY); }

        static void run() throws Exception {
            Configurator.setRootLevel(Level.INFO);
            PagedTomcat.open(60, Console::logRequest);
            sleep(7000);
            serve();
        }
    }

    /** A pattern backtracks on one odd header. Other requests are served. */
    static class Agents {
        static final Pattern BROWSER =
            Pattern.compile("^(.*)/(\\d+)\\.?(\\d+)?.?(\\d+)?.?(\\d+)? CFNetwork");
        static final AtomicBoolean sent = new AtomicBoolean();

        static boolean detectBrowser(String agent) { return BROWSER.matcher(agent).find(); }

        static void run() throws Exception {
            String odd = "Mozilla/5.0 AppleWebKit/" + new String(new char[3000]).replace('\0', '1');
            PagedJetty.open(
                100, () -> detectBrowser(trouble && !sent.getAndSet(true) ? odd : "curl/8.1"));
            outageAndServe();
        }
    }

    /** Every request needs the signing keys, whose entry has expired and does not load. */
    static class Keys {
        static String issuer;

        static String fetchSigningKeys(String tenant) throws IOException {
            get(issuer);
            return tenant;
        }

        static void run() throws Exception {
            issuer = upstreamUrl(20);
            LoadingCache<String, String> keys = Caffeine.newBuilder()
                                                    .expireAfterWrite(1, TimeUnit.SECONDS)
                                                    .build(Keys::fetchSigningKeys);
            PagedJetty.open(100, () -> keys.get("default"));
            outageAndServe();
        }
    }

    /** The name server is silent. The client's timeouts do not cover the look-up. */
    static class Names {
        static final okhttp3.OkHttpClient client = new okhttp3.OkHttpClient();

        static void fetchStock(String url) throws IOException {
            client.newCall(new okhttp3.Request.Builder().url(url).build()).execute().close();
        }

        static void run() throws Exception {
            String known = upstreamUrl(10);
            PagedJetty.open(100, () -> fetchStock(trouble ? "http://stock.shop.test/v1" : known));
            outageAndServe();
        }
    }

    /** Background calls without a timeout fill the common pool. Requests need it too. */
    static class Common {
        static String skins;

        static void fetchAvatar() throws IOException { get(skins); }

        static void showProfile() {
            CompletableFuture.runAsync(task(Common::fetchAvatar));
            CompletableFuture.supplyAsync(() -> "profile").join();
        }

        static void run() throws Exception {
            skins = upstreamUrl(10);
            PagedJetty.open(100, Common::showProfile);
            outageAndServe();
        }
    }

    /** One request threw with the read lock held. The next reload stops all readers. */
    static class Routes {
        static final ReadWriteLock lock = new ReentrantReadWriteLock();
        static final AtomicBoolean thrown = new AtomicBoolean();

        static void findRoute() {
            lock.readLock().lock();
            if (trouble && !thrown.getAndSet(true))
                throw new NoSuchElementException("route");
            lock.readLock().unlock();
        }

        static void reloadRoutes() {
            lock.writeLock().lock();
            lock.writeLock().unlock();
        }

        static void run() throws Exception {
            PagedTomcat.open(150, Routes::findRoute);
            Executors.newScheduledThreadPool(1, named("route-reloader"))
                .scheduleWithFixedDelay(Routes::reloadRoutes, 0, 700, TimeUnit.MILLISECONDS);
            outageAndServe();
        }
    }

    /** Password hashes need more than the pod's CPU limit. */
    static class Logins {
        static void hashPassword() throws Exception {
            PBEKeySpec spec = new PBEKeySpec("secret".toCharArray(), new byte[16], 210_000, 256);
            sink = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256").generateSecret(spec);
        }

        static void run() throws Exception {
            PagedJetty.open(150, () -> {
                if (trouble)
                    hashPassword();
            });
            outageAndServe();
        }
    }

    /** Each health check leaves its socket open. */
    static class Checks {
        static final List<Socket> probes = Collections.synchronizedList(new ArrayList<>());

        static void checkRedis(int port) {
            try {
                Socket socket = new Socket(HOST, port);
                probes.add(socket);
                ask(socket);
            } catch (IOException e) {
                trouble = true;
            }
        }

        static void run() throws Exception {
            int redis = upstream("once", 0);
            PagedJetty.open(200, () -> {});
            sleep(2000);
            start("health-check", () -> {
                while (true) {
                    checkRedis(redis);
                    sleep(trouble ? 200 : 10);
                }
            });
            while (!trouble)
                sleep(100);
            serve();
        }
    }

    /** Each request starts a pool and never shuts it down. */
    static class Exports {
        static void exportInParts() throws Exception {
            ExecutorService parts = Executors.newScheduledThreadPool(4, named("export-part"));
            try {
                for (int i = 0; i < 4; i++)
                    parts.submit(() -> {}).get();
            } catch (OutOfMemoryError e) {
                trouble = true;
                throw new IOException(e);
            }
        }

        static void run() throws Exception {
            PagedJetty.open(150, Exports::exportInParts);
            while (!trouble)
                sleep(100);
            System.err.println("ready"); // serve() would need a thread
            new CountDownLatch(1).await();
        }
    }

    /** Each evaluation compiles its rule into a new loader, which a registry keeps. */
    static class Rules {
        static final List<Class<?>> compiled = new ArrayList<>();
        static volatile byte[] code;

        static class Rule {}

        static class RuleLoader extends ClassLoader {
            Class<?> compile() { return defineClass(null, code, 0, code.length); }
        }

        static synchronized void evaluateRules() {
            try {
                for (int i = 0; i < 300; i++)
                    compiled.add(new RuleLoader().compile());
            } catch (OutOfMemoryError e) {
                trouble = true;
            }
        }

        static void run() throws Exception {
            try (InputStream in = Rules.class.getResourceAsStream("/PagedWeb$Rules$Rule.class")) {
                byte[] bytes = new byte[in.available()];
                new DataInputStream(in).readFully(bytes);
                code = bytes;
            }
            CountDownLatch never = new CountDownLatch(1);
            never.await(1, TimeUnit.MILLISECONDS);
            PagedJetty.open(150, () -> {
                if (sink != null)
                    evaluateRules();
            });
            sleep(2000);
            sink = code;
            while (!trouble)
                Thread.sleep(100);
            System.err.println("ready");
            never.await();
        }
    }

    /** Healthy. A small pod with little traffic, and `main` joins the server. */
    static class SmallPod {
        static void run() throws Exception {
            String prices = upstreamUrl(300);
            org.eclipse.jetty.server.Server server = PagedJetty.open(300, () -> get(prices));
            sleep(6000);
            ready();
            server.join();
        }
    }

    /** Healthy. A bounded cache takes about two thirds of the heap, as it was sized to. */
    static class BigCache {
        static void run() throws Exception {
            Cache<Integer, byte[]> pages = Caffeine.newBuilder().maximumSize(10_000).build();
            for (int i = 0; i < 10_000; i++)
                pages.put(i, new byte[8000]);
            PagedJetty.open(50,
                            () -> pages.get(new Random().nextInt(12_000), key -> new byte[8000]));
            sleep(2000);
            serve();
        }
    }

    /** Healthy. Requests take turns at a lock for a few milliseconds each. */
    static class Journal {
        static synchronized void append() { sleep(15); }

        static void run() throws Exception {
            ExecutorService writers = pool("journal", 8);
            PagedJetty.open(200,
                            ()
                                -> writers.invokeAll(
                                    Collections.nCopies(8, Executors.callable(Journal::append))));
            sleep(2000);
            serve();
        }
    }

    /** Healthy. The server has an operator's console on standard input. */
    static class Prompt {
        static void run() throws Exception {
            PagedJetty.open(100, () -> {});
            sleep(2000);
            ready();
            BufferedReader console = new BufferedReader(new InputStreamReader(System.in));
            while (!"stop".equals(console.readLine()))
                System.out.println("unknown command");
        }
    }
}
