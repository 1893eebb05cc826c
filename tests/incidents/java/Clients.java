import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.cache.*;
import java.sql.DriverManager;
import java.util.Map;
import java.util.concurrent.*;
import okhttp3.*;

/** Libraries in front of a peer that has gone quiet. Each has its own class, as it has its jars. */
public class Clients extends Stage {
    static class Apache4 {
        final org.apache.http.client.HttpClient client =
            org.apache.http.impl.client.HttpClients.createDefault();

        void fetchRates(String url) throws Exception {
            sink = client.execute(new org.apache.http.client.methods.HttpGet(url));
        }
    }

    static class Apache5 {
        final org.apache.hc.client5.http.classic.HttpClient client =
            org.apache.hc.client5.http.impl.classic.HttpClients.createDefault();

        void fetchRates() throws Exception {
            client.execute(new org.apache.hc.client5.http.classic.methods.HttpGet(PEER_URL),
                           response -> response.getCode());
        }
    }

    static class Square implements Callback {
        final OkHttpClient client =
            new OkHttpClient.Builder().readTimeout(0, TimeUnit.SECONDS).build();

        Call call() { return client.newCall(new Request.Builder().url(PEER_URL).build()); }

        void fetchRates() throws Exception { call().execute().close(); }

        void order() { call().enqueue(this); }

        public void onFailure(Call call, java.io.IOException e) {}

        public void onResponse(Call call, Response response) { response.close(); }
    }

    static class Guava extends CacheLoader<String, Integer> {
        final LoadingCache<String, Integer> cache = CacheBuilder.newBuilder().build(this);

        public Integer load(String key) { return loadRate(key); }

        void lookUp() throws Exception { cache.get("EUR"); }
    }

    static class Manes {
        final com.github.benmanes.caffeine.cache.LoadingCache<String, Integer> cache =
            Caffeine.newBuilder().maximumSize(100).build(Clients::loadRate);

        void lookUp() { cache.get("EUR"); }
    }

    static Integer loadRate(String key) {
        try {
            return askPeer();
        } catch (java.io.IOException e) {
            throw new java.io.UncheckedIOException(e);
        }
    }

    static void openDatabase(String url) throws Exception { DriverManager.getConnection(url); }

    static String startCatalog() throws Exception {
        com.sun.net.httpserver.HttpServer server =
            com.sun.net.httpserver.HttpServer.create(new java.net.InetSocketAddress(HOST, 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 2);
            exchange.getResponseBody().write("ok".getBytes());
            exchange.close();
        });
        server.start();
        return "http://" + HOST + ":" + server.getAddress().getPort() + "/";
    }

    public static void main(String[] args) throws Exception {
        ExecutorService api = pool("api", 12);
        switch (args[0]) {
        case "apache4":
            Apache4 four = new Apache4();
            submit(api, 12, () -> four.fetchRates(PEER_URL));
            break;
        case "apache4-unread":
            Apache4 careless = new Apache4();
            String url = startCatalog();
            for (int i = 0; i < 2; i++)
                careless.fetchRates(url);
            sink = null;
            submit(api, 6, () -> careless.fetchRates(url));
            break;
        case "apache5":
            submit(api, 12, new Apache5()::fetchRates);
            break;
        case "okhttp":
            submit(api, 3, new Square()::fetchRates);
            break;
        case "okhttp-async":
            submit(api, 25, new Square()::order);
            break;
        case "guava":
            submit(api, 8, new Guava()::lookUp);
            break;
        case "caffeine":
            submit(api, 8, new Manes()::lookUp);
            break;
        case "map":
            Map<String, Integer> rates = new ConcurrentHashMap<>();
            submit(api, 8, () -> rates.computeIfAbsent("EUR", Clients::loadRate));
            break;
        case "mariadb":
            ready();
            openDatabase("jdbc:mariadb://" + HOST + ":" + PEER + "/shop?connectTimeout=0");
            return;
        case "postgresql":
            ready();
            openDatabase("jdbc:postgresql://" + HOST + ":" + PEER + "/shop?sslmode=disable");
            return;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
