import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URL;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import okhttp3.Call;
import okhttp3.Callback;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.http.HttpResponse;
import org.apache.http.client.HttpClient;
import org.apache.http.client.methods.HttpGet;
import org.apache.http.impl.client.HttpClients;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** HTTP servers and clients that stop making progress. */
public class FreshHttp {
    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "uploads":
            new Uploads().stage();
            break;
        case "self-call":
            new Login().stage();
            break;
        case "token":
            new Tokens().stage();
            break;
        case "unread":
            new Proxy().stage();
            break;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static String answering(int status) throws IOException {
        HttpServer server = HttpServer.create(FreshKit.anyPort(), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, 64);
            exchange.getResponseBody().write(new byte[64]);
            exchange.close();
        });
        server.start();
        FreshKit.tell("port", server.getAddress().getPort());
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    static class Uploads extends AbstractHandler {
        Process clients;

        @Override
        public void handle(String target, org.eclipse.jetty.server.Request base,
                           javax.servlet.http.HttpServletRequest request,
                           javax.servlet.http.HttpServletResponse response) throws IOException {
            storeUpload(request.getInputStream());
            base.setHandled(true);
        }

        void storeUpload(InputStream body) throws IOException {
            while (body.read(new byte[4096]) >= 0) {
            }
        }

        void stage() throws Exception {
            QueuedThreadPool threads = new QueuedThreadPool(10, 4);
            threads.setReservedThreads(0);
            Server server = new Server(threads);
            ServerConnector connector = new ServerConnector(server, 1, 1);
            connector.setHost("127.0.0.1");
            connector.setIdleTimeout(3_600_000);
            server.addConnector(connector);
            server.setHandler(this);
            server.start();
            FreshKit.tell("port", connector.getLocalPort());
            // The clients send part of a body, and leave when this JVM closes their input.
            String script = "for i in $(seq 14); do exec {fd}<>/dev/tcp/127.0.0.1/$0; "
                            + "printf 'POST / HTTP/1.1\\r\\nHost: a\\r\\n"
                            + "Content-Length: 9000\\r\\n\\r\\npart' >&$fd; done; read";
            clients =
                new ProcessBuilder("bash", "-c", script, "" + connector.getLocalPort()).start();
            FreshKit.pause(1000);
        }
    }

    @SuppressWarnings({"serial", "deprecation"})
    static class Login extends jakarta.servlet.http.HttpServlet {
        final CountDownLatch burst = new CountDownLatch(4);

        @Override
        protected void doGet(jakarta.servlet.http.HttpServletRequest request,
                             jakarta.servlet.http.HttpServletResponse response) throws IOException {
            if (request.getRequestURI().equals("/login")) {
                FreshKit.meet(burst);
                fetchProfile(request.getLocalPort());
            }
        }

        void fetchProfile(int port) throws IOException {
            new URL("http://127.0.0.1:" + port + "/profile").openStream().close();
        }

        void stage() throws Exception {
            Tomcat tomcat = new Tomcat();
            tomcat.setSilent(true);
            tomcat.setBaseDir(Files.createTempDirectory("tomcat").toString());
            tomcat.setPort(0);
            Connector connector = tomcat.getConnector();
            connector.setProperty("address", "127.0.0.1");
            connector.setProperty("minSpareThreads", "2");
            connector.setProperty("maxThreads", "4");
            Context context = tomcat.addContext("", null);
            Tomcat.addServlet(context, "login", this);
            context.addServletMappingDecoded("/*", "login");
            tomcat.start();
            FreshKit.tell("port", connector.getLocalPort());
            for (int i = 0; i < 4; i++) {
                // The users give up, which the workers never notice.
                try (Socket user = new Socket(FreshKit.LOOPBACK, connector.getLocalPort())) {
                    user.getOutputStream().write(
                        "GET /login HTTP/1.1\r\nHost: a\r\n\r\n".getBytes());
                    FreshKit.pause(300);
                }
            }
        }
    }

    static class Tokens {
        final CountDownLatch burst = new CountDownLatch(5);
        OkHttpClient client;
        String url;

        CompletableFuture<Integer> send(String path) {
            CompletableFuture<Integer> status = new CompletableFuture<>();
            client.newCall(new Request.Builder().url(url + path).build()).enqueue(new Callback() {
                @Override
                public void onFailure(Call call, IOException e) {
                    status.completeExceptionally(e);
                }

                @Override
                public void onResponse(Call call, Response response) {
                    response.close();
                    status.complete(response.code());
                }
            });
            return status;
        }

        // Five calls to one host are the dispatcher's limit, so this sixth never starts.
        Request refreshToken() {
            FreshKit.meet(burst);
            send("token").join();
            return null;
        }

        void stage() throws Exception {
            url = answering(401);
            client = new OkHttpClient.Builder()
                         .proxy(java.net.Proxy.NO_PROXY)
                         .authenticator((route, response) -> refreshToken())
                         .build();
            for (int i = 0; i < 12; i++)
                send("orders");
            burst.await();
        }
    }

    static class Proxy {
        final HttpClient client = HttpClients.createDefault();

        void forward(String url) throws IOException {
            HttpResponse response = client.execute(new HttpGet(url));
            // An error's body is neither read nor closed.
            if (response.getStatusLine().getStatusCode() == 200)
                response.getEntity().getContent().close();
        }

        void stage() throws Exception {
            String url = answering(404);
            FreshKit.startMany("proxy", 5, FreshKit.every(50, () -> forward(url)));
            FreshKit.pause(1000);
        }
    }
}
