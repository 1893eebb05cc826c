import com.github.benmanes.caffeine.cache.*;
import java.io.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import javax.naming.Context;
import javax.naming.directory.*;
import okhttp3.*;
import org.apache.commons.pool2.*;
import org.apache.commons.pool2.impl.*;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.*;

/** Services whose calls to other services go wrong. */
public class FieldClients extends FieldKit {
    public static void main(String[] args) throws Exception { launch(FieldClients.class, args); }

    /** The request's socket timeout does not cover the handshake. */
    static class SyncJob implements Job {
        final CloseableHttpClient client =
            HttpClients.custom()
                .setDefaultRequestConfig(RequestConfig.custom().setSocketTimeout(5000).build())
                .build();

        void syncDirectory(String url) throws IOException {
            sink = client.execute(new HttpGet(url), new BasicResponseHandler());
        }

        public void run() throws Exception {
            traffic(Jetty.start(16, path -> sleep(5)), "/users", 10);
            every("directory-sync", 1000,
                  () -> syncDirectory("https://" + HOST + ":" + PEER + "/"));
            sleep(1000);
            serve();
        }
    }

    /** The default of two connections a route serves 4 calls a second, and 20 arrive. */
    static class Texts implements Job {
        final CloseableHttpClient client = HttpClients.createDefault();

        void sendText(int port) throws IOException {
            sink = client.execute(new HttpGet(url(port, "/sms")), new BasicResponseHandler());
        }

        public void run() throws Exception {
            int gateway = upstream("http 0.5"), port = Tomcat.start(40, path -> sendText(gateway));
            traffic(port, "/notify", 2);
            traffic(port, "/notify", 18);
            serve();
        }
    }

    /** Five calls that hang take the host's slots, and the others wait in the dispatcher. */
    static class Webhooks implements Job {
        final OkHttpClient client =
            new OkHttpClient.Builder().readTimeout(5, TimeUnit.MINUTES).build();

        void postWebhook(int port) {
            client.newCall(new Request.Builder().url(url(port, "/hook")).build())
                .enqueue(new Callback() {
                    public void onResponse(Call call, Response response) { response.close(); }

                    public void onFailure(Call call, IOException e) { System.out.println(e); }
                });
        }

        public void run() throws Exception {
            int receiver = upstream("http 0.02");
            traffic(Jetty.start(16, path -> postWebhook(receiver)), "/events", 30);
            peers("stall");
            sleep(500);
            serve();
        }
    }

    /** JNDI has no read timeout by default. */
    static class Ldap implements Job {
        static DirContext authenticate(int port) throws Exception {
            Hashtable<String, String> settings = new Hashtable<>();
            settings.put(Context.INITIAL_CONTEXT_FACTORY, "com.sun.jndi.ldap.LdapCtxFactory");
            settings.put(Context.PROVIDER_URL, "ldap://" + HOST + ":" + port);
            settings.put(Context.SECURITY_PRINCIPAL, "uid=ann");
            settings.put(Context.SECURITY_CREDENTIALS, "example");
            return new InitialDirContext(settings);
        }

        public void run() throws Exception {
            int directory = upstream("ldap");
            traffic(Jetty.start(20, path -> authenticate(directory).close()), "/login", 15);
            peers("stall");
            sleep(1000);
            serve();
        }
    }

    /** The name server is silent. One thread asks it, and the others wait for that one. */
    static class Billing implements Job {
        void locateBilling() throws IOException {
            sink = InetAddress.getByName("billing.shop.test");
        }

        public void run() throws Exception {
            int port = Jetty.start(24, path -> {
                if (path.equals("/invoice"))
                    locateBilling();
            });
            traffic(port, "/home", 10);
            traffic(port, "/invoice", 15);
            serve();
        }
    }

    /** A firewall drops the SYNs of a client that connects on first use, under its lock. */
    static class DroppedSyn implements Job {
        Wire wire;

        synchronized Wire cacheConnection() throws IOException {
            if (wire == null)
                wire = new Wire(PEER);
            return wire;
        }

        public void run() throws Exception {
            int port = Tomcat.start(25, path -> {
                if (path.equals("/cart"))
                    cacheConnection().call("GET cart");
            });
            traffic(port, "/home", 10);
            traffic(port, "/cart", 15);
            serve();
        }
    }

    /** Requests fan out on the common pool, whose three workers cannot keep up with the calls. */
    static class FanOut implements Job {
        void fetchQuote(int port) throws IOException { get(url(port, "/quote")); }

        void compareQuotes(int port) {
            List<CompletableFuture<?>> quotes = new ArrayList<>();
            for (int i = 0; i < 6; i++)
                quotes.add(CompletableFuture.runAsync(task(() -> fetchQuote(port))));
            quotes.forEach(CompletableFuture::join);
        }

        public void run() throws Exception {
            int vendor = upstream("http 0.8");
            int port = Tomcat.start(30, path -> {
                if (path.equals("/compare"))
                    compareQuotes(vendor);
            });
            traffic(port, "/home", 10);
            traffic(port, "/compare", 12);
            serve();
        }
    }

    /** Each subscription keeps a pooled connection, until none is left for commands. */
    static class Subscribers implements Job {
        GenericObjectPool<Wire> redis;

        void subscribe() throws Exception {
            Wire wire = redis.borrowObject();
            for (String line = wire.call("SUBSCRIBE orders"); line != null;
                 line = wire.in.readLine())
                sink = line;
        }

        void readSetting() throws Exception {
            Wire wire = redis.borrowObject();
            try {
                wire.call("GET setting");
            } finally {
                redis.returnObject(wire);
            }
        }

        public void run() throws Exception {
            int server = upstream("redis");
            redis = new GenericObjectPool<>(new BasePooledObjectFactory<Wire>() {
                public Wire create() throws IOException { return new Wire(server); }

                public PooledObject<Wire> wrap(Wire wire) {
                    return new DefaultPooledObject<>(wire);
                }
            });
            traffic(Jetty.start(24, path -> readSetting()), "/orders", 15);
            crowd("order-router", 8, this::subscribe);
            sleep(500);
            serve();
        }
    }

    /** A load hangs inside the map. Readers of that key block, and so does its invalidation. */
    static class CacheLoad implements Job {
        String loadPermissions(int port) throws IOException {
            get(url(port, "/permissions"));
            return "read";
        }

        public void run() throws Exception {
            int service = upstream("http 0.02");
            LoadingCache<String, String> cache = Caffeine.newBuilder()
                                                     .maximumSize(1000)
                                                     .expireAfterWrite(500, TimeUnit.MILLISECONDS)
                                                     .build(key -> loadPermissions(service));
            every("permission-events", 700, cache::invalidateAll);
            traffic(Tomcat.start(30, path -> cache.get("tenant" + path.hashCode() % 2)), "/doc/#",
                    20);
            peers("stall");
            sleep(1000);
            serve();
        }
    }

    /** Connections that the peer has closed stay in a list, until no descriptor is left. */
    static class CloseWait implements Job {
        final List<Wire> opened = new CopyOnWriteArrayList<>();

        void scanUpload(int port) throws IOException {
            Wire wire = new Wire(port);
            opened.add(wire);
            wire.call("SCAN");
        }

        public void run() throws Exception {
            int scanner = upstream("once");
            traffic(Jetty.start(16, path -> scanUpload(scanner)), "/upload", 70);
            for (int before = -1; opened.size() != before || before < 150; sleep(700))
                before = opened.size();
            serve();
        }
    }
}
