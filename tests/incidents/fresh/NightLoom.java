import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.net.http.*;
import java.sql.Connection;
import java.util.*;
import java.util.concurrent.*;

/** Services on virtual threads. */
public class NightLoom extends Night {
    public static void main(String[] args) throws Exception { launch(NightLoom.class, args); }

    static int server(Route route) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(HOST, 0), 500);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", exchange -> {
            try (exchange) {
                route.answer(exchange.getRequestURI().getPath());
                exchange.sendResponseHeaders(200, -1);
            } catch (Exception e) {
                throw new IOException(e);
            }
        });
        server.start();
        say("port", server.getAddress().getPort());
        return server.getAddress().getPort();
    }

    /** Borrowers wait in a monitor on every carrier, so the holders cannot run again. */
    static class Accounts {
        static final ComboPooledDataSource db = new ComboPooledDataSource();

        static String balance(String path) throws Exception {
            try (Connection connection = db.getConnection()) {
                query(connection, "select 1");
                Thread.sleep(200); // a remote check inside the transaction
                return "12.50";
            }
        }

        static void run() throws Exception {
            db.setDriverClass("org.postgresql.Driver");
            db.setJdbcUrl(DB);
            db.setMaxPoolSize(5);
            int port = server(Accounts::balance);
            warm(port, "/balance");
            for (int i = 0; i < 120; i++)
                send(port, "/balance").close();
            traffic(port, 200, "/balance");
            serve();
        }
    }

    /** The agent stops answering, and requests pile up without a bound. */
    static class AgentProxy {
        static String fetchMetrics(String path) throws IOException {
            get(url(trouble ? NEVER : 5, 500));
            return "ok";
        }

        static void run() throws Exception {
            startUpstream();
            int port = server(AgentProxy::fetchMetrics);
            warm(port, "/metrics");
            trouble = true;
            traffic(port, 60, "/metrics");
            serve();
        }
    }

    /** Healthy: each request fans out to a service that takes a second or two. */
    static class Quotes {
        static final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

        static String compare(String path) {
            try (ExecutorService scope = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 1; i <= 4; i++) {
                    URI uri = URI.create(url(path.equals("/ping") ? 1 : 500 * i, 100));
                    scope.submit(()
                                     -> client.send(HttpRequest.newBuilder(uri).build(),
                                                    HttpResponse.BodyHandlers.ofString()));
                }
            }
            return "cheapest";
        }

        static void run() throws Exception {
            startUpstream();
            int port = server(Quotes::compare);
            warm(port, "/ping");
            traffic(port, 300, "/quote");
            serve();
        }
    }
}
