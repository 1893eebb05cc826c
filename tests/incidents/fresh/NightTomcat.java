import com.github.benmanes.caffeine.cache.*;
import com.zaxxer.hikari.HikariDataSource;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.*;
import java.net.Socket;
import java.sql.Connection;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.pool2.*;
import org.apache.commons.pool2.impl.*;

/** Services on Tomcat. */
public class NightTomcat extends Night {
    public static void main(String[] args) throws Exception { launch(NightTomcat.class, args); }

    static int tomcat(int threads, Route route) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", HOST);
        tomcat.getConnector().setProperty("maxThreads", "" + threads);
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "app", new HttpServlet() {
            protected void doGet(HttpServletRequest in, HttpServletResponse out)
                throws ServletException {
                try {
                    out.getWriter().println(route.answer(in.getRequestURI()));
                } catch (Exception e) {
                    throw new ServletException(e);
                }
            }
        });
        context.addServletMappingDecoded("/", "app");
        tomcat.start();
        say("port", tomcat.getConnector().getLocalPort());
        return tomcat.getConnector().getLocalPort();
    }

    /** After a failover, the store accepts connections and answers nothing. */
    static class SessionStore extends BasePooledObjectFactory<Socket> {
        static final GenericObjectPool<Socket> links = new GenericObjectPool<>(new SessionStore());

        public Socket create() throws Exception {
            return new Socket(HOST, trouble ? PEER : Integer.getInteger("echo.port"));
        }

        public PooledObject<Socket> wrap(Socket link) { return new DefaultPooledObject<>(link); }

        public void destroyObject(PooledObject<Socket> link) throws Exception {
            link.getObject().close();
        }

        static String lookUp(String id) throws Exception {
            Socket link = links.borrowObject();
            try {
                link.getOutputStream().write(("GET " + id + "\r\n").getBytes());
                return reader(link.getInputStream()).readLine();
            } finally {
                links.returnObject(link);
            }
        }

        static void run() throws Exception {
            int port = tomcat(30, SessionStore::lookUp);
            warm(port, "/cart");
            trouble = true;
            links.clear();
            traffic(port, 60, "/cart");
            sleep(1000);
            serve();
        }
    }

    /** Joining and leaving take the same two monitors in opposite orders. */
    static class Lobby {
        static final Map<String, String> games = new TreeMap<>(), users = new HashMap<>();

        static String joinGame() {
            synchronized (games) {
                sleep(30);
                synchronized (users) { return "" + users.put("ann", "table 1"); }
            }
        }

        static String removeUser() {
            synchronized (users) {
                sleep(30);
                synchronized (games) { return "" + games.remove("table 1"); }
            }
        }

        static String listGames() {
            synchronized (games) { return games.toString(); }
        }

        static void run() throws Exception {
            int port = tomcat(30,
                              path
                              -> path.equals("/join")    ? joinGame()
                                 : path.equals("/leave") ? removeUser()
                                                         : listGames());
            warm(port, "/join", "/leave", "/list");
            traffic(port, 100, "/list");
            for (int i = 0; i < 5; i++) {
                send(port, "/join");
                send(port, "/leave");
                sleep(150);
            }
            serve();
        }
    }

    /** The query of a cache's loader has got a bad plan, and every page needs the entry. */
    static class Menu {
        static final HikariDataSource db = new HikariDataSource();
        static final Cache<String, String> cache = Caffeine.newBuilder().maximumSize(100).build();

        static String loadCategories(String key) {
            try (Connection connection = db.getConnection()) {
                query(connection, "select pg_sleep(" + (trouble ? 900 : 0) + ")");
                return "books, games";
            } catch (java.sql.SQLException e) {
                throw new IllegalStateException(e);
            }
        }

        static void run() throws Exception {
            db.setJdbcUrl(DB);
            int port = tomcat(25, path -> cache.get("menu", Menu::loadCategories));
            warm(port, "/home");
            trouble = true;
            cache.invalidateAll();
            traffic(port, 80, "/home");
            serve();
        }
    }

    /** Searches of many minutes take all eight connections, and quick pages wait without limit. */
    static class Catalogue {
        static final BasicDataSource db = new BasicDataSource();

        static String searchObjects() throws Exception {
            try (Connection connection = db.getConnection()) {
                query(connection, "select pg_sleep(" + (trouble ? 900 : 0.01) + ")");
                return "hits";
            }
        }

        static String showRecord() throws Exception {
            try (Connection connection = db.getConnection()) {
                query(connection, "select 1");
                return "record";
            }
        }

        static void run() throws Exception {
            db.setUrl(DB);
            int port = tomcat(40, path -> path.equals("/search") ? searchObjects() : showRecord());
            warm(port, "/search", "/record");
            trouble = true;
            traffic(port, 70, "/search", "/record", "/record");
            sleep(2000);
            serve();
        }
    }

    /** One address makes the check backtrack, and its owner submits it twice. */
    static class Signup {
        static final Pattern ADDRESS =
            Pattern.compile("^(([a-z0-9]+[._-]?){1,64})+@([a-z0-9-]+\\.)+[a-z]{2,6}$");

        static String checkAddress(String path) {
            return "" + ADDRESS.matcher(path.substring(1)).matches();
        }

        static void run() throws Exception {
            int port = tomcat(20, Signup::checkAddress);
            warm(port, "/ann@shop.test");
            traffic(port, 100, "/bob@shop.test");
            for (int i = 0; i < 2; i++)
                sink = send(port,
                            "/309d4696df38ff12c023600e3bc2bd4b309d4696df38ff12c023+news@shop.test");
            serve();
        }
    }

    /** Healthy: a small pool is in full use, and each borrower waits for a moment. */
    static class Orders {
        static void run() throws Exception {
            HikariDataSource db = new HikariDataSource();
            db.setJdbcUrl(DB);
            db.setMaximumPoolSize(4);
            int port = tomcat(20, path -> {
                try (Connection connection = db.getConnection()) {
                    query(connection, "select pg_sleep(0.15)");
                    return "ok";
                }
            });
            warm(port, "/orders");
            daemon("visitors", forever(600, () -> {
                       for (int i = 0; i < 12; i++)
                           send(port, "/orders").close();
                   }));
            serve();
        }
    }

    /** Healthy: every download is held to a rate, so its worker sleeps in one method for long. */
    static class Downloads {
        static void run() throws Exception {
            com.sun.net.httpserver.HttpServer files = com.sun.net.httpserver.HttpServer.create(
                new java.net.InetSocketAddress(HOST, 0), 0);
            files.setExecutor(pool("download", 8));
            files.createContext("/", exchange -> {
                exchange.sendResponseHeaders(200, 0);
                for (int i = 0; i < 10_000; i++) {
                    exchange.getResponseBody().write(new byte[8192]);
                    exchange.getResponseBody().flush();
                    sleep(200);
                }
                exchange.close();
            });
            files.start();
            for (int i = 0; i < 4; i++)
                new ProcessBuilder("curl", "-s", "--noproxy", "*", "-o", "/dev/null",
                                   "http://" + HOST + ":" + files.getAddress().getPort() + "/video")
                    .start();
            int port = tomcat(20, path -> "index");
            warm(port, "/");
            traffic(port, 200, "/");
            serve();
        }
    }
}
