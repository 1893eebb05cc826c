import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.Promise;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.net.URL;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import javax.mail.MessagingException;
import javax.mail.Session;
import javax.mail.Transport;
import javax.mail.internet.MimeMessage;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** Calls to other services that do not come back. */
public class ReportedCalls {
    public static void main(String[] args) throws Exception {
        ReportedKit.launch(ReportedCalls.class, args);
    }

    static class Mailer {
        static void deliver(String text) throws MessagingException {
            Properties settings = new Properties();
            settings.setProperty("mail.smtp.host", "127.0.0.1");
            settings.setProperty("mail.smtp.port", "" + ReportedKit.port("peer"));
            settings.setProperty("mail.host", "localhost"); // spares a look-up of our own name
            settings.setProperty("mail.from", "app@localhost");
            MimeMessage message = new MimeMessage(Session.getInstance(settings));
            message.setRecipients(MimeMessage.RecipientType.TO, "user@localhost");
            message.setText(text);
            Transport.send(message);
        }
    }

    public static class Digest implements org.quartz.Job {
        @Override
        public void execute(JobExecutionContext context) throws JobExecutionException {
            try {
                Mailer.deliver("digest");
            } catch (MessagingException e) {
                throw new JobExecutionException(e);
            }
        }

        static void run() throws Exception {
            ReportedKit.Jobs.repeat(ReportedKit.Jobs.scheduler("jobs", 3), Digest.class, 1);
            FreshKit.pause(3000);
        }
    }

    static class Signups {
        static void takeSeat(String table) throws Exception {
            try (Connection connection = ReportedKit.database()) {
                connection.setAutoCommit(false);
                ReportedKit.sql(connection, "update " + table + " set amount = amount + 1");
                Mailer.deliver("welcome");
                connection.commit();
            }
        }

        static void run() throws Exception {
            String table;
            try (Connection connection = ReportedKit.database()) {
                table = ReportedKit.table(connection, "seats");
            }
            ReportedKit.traffic(FreshKit.pool("signup", 8), 150, () -> takeSeat(table));
            FreshKit.pause(2000);
        }
    }

    static class Feeds {
        /** The peer has answered in full, but keeps the connection for the next request. */
        static byte[] download() throws IOException {
            try (Socket socket = ReportedKit.connect(ReportedKit.port("echo"))) {
                socket.getOutputStream().write("GET /feed HTTP/1.1\r\n\r\n".getBytes());
                ByteArrayOutputStream body = new ByteArrayOutputStream();
                InputStream in = socket.getInputStream();
                byte[] buffer = new byte[1024];
                for (int count; (count = in.read(buffer)) >= 0;)
                    body.write(buffer, 0, count);
                return body.toByteArray();
            }
        }

        static void run() {
            ExecutorService pool = FreshKit.pool("importer", 4);
            FreshKit.start("nightly-import", () -> {
                for (int i = 0; i < 3; i++)
                    pool.submit(() -> FreshKit.pause(50));
                pool.submit(Feeds::download).get();
            });
        }
    }

    static class Settings {
        /** Each holder times out, so the monitor changes hands while the crowd stays. */
        synchronized int refreshRepository() throws IOException {
            URL url = new URL("http://127.0.0.1:" + ReportedKit.port("peer") + "/info/refs");
            HttpURLConnection connection = (HttpURLConnection)url.openConnection();
            connection.setReadTimeout(5000);
            return connection.getResponseCode();
        }

        static void run() throws Exception {
            Settings settings = new Settings();
            int port = ReportedKit.Web.start(20, 500, (in, out) -> settings.refreshRepository());
            ReportedKit.Web.send(port, 60);
        }
    }

    static class Quotes extends SimpleChannelInboundHandler<ByteBuf> {
        final Queue<Promise<Integer>> outstanding = new ConcurrentLinkedQueue<>();
        Channel channel;

        /** Nothing fails the outstanding promises when the channel closes. */
        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf reply) {
            outstanding.remove().setSuccess(reply.readInt());
        }

        int askPrice() throws Exception {
            Promise<Integer> reply = channel.eventLoop().newPromise();
            outstanding.add(reply);
            channel.writeAndFlush(Unpooled.copyInt(1));
            return reply.get();
        }

        static void run() throws Exception {
            Quotes quotes = new Quotes();
            Bootstrap client = new Bootstrap().group(new NioEventLoopGroup(2));
            client.channel(NioSocketChannel.class).handler(quotes);
            quotes.channel =
                client.connect(FreshKit.LOOPBACK, ReportedKit.port("peer")).sync().channel();
            ReportedKit.traffic(FreshKit.pool("checkout", 6), 100, quotes::askPrice);
            FreshKit.pause(1000);
            quotes.channel.close().sync();
        }
    }

    /** One connection for all callers, and one thread that hands out the replies. */
    static class Link {
        final Map<Integer, CompletableFuture<Integer>> calls = new ConcurrentHashMap<>();
        final AtomicInteger ids = new AtomicInteger();
        final Socket socket = ReportedKit.connect(ReportedKit.port("echo"));

        Link() throws IOException { FreshKit.start("link-reader", this::dispatchReplies); }

        void dispatchReplies() throws IOException {
            DataInputStream in = new DataInputStream(socket.getInputStream());
            while (true) {
                int id = in.readInt();
                calls.remove(id).complete(id);
            }
        }

        CompletableFuture<Integer> send(CompletableFuture<Integer> reply) {
            int id = ids.incrementAndGet();
            calls.put(id, reply);
            FreshKit.unchecked(() -> write(id)).run();
            return reply;
        }

        synchronized void write(int id) throws IOException {
            new DataOutputStream(socket.getOutputStream()).writeInt(id);
        }

        int call() { return send(new CompletableFuture<>()).join(); }

        void confirmOrder(int id) { call(); }

        static void run() throws Exception {
            Link link = new Link();
            ReportedKit.traffic(FreshKit.pool("api", 6), 100, link::call);
            FreshKit.pause(500);
            CompletableFuture<Integer> order = new CompletableFuture<>();
            order.thenAccept(link::confirmOrder);
            link.send(order);
            FreshKit.pause(500);
        }
    }

    static class Loader {
        static void loadBatch(Connection connection, String table) throws SQLException {
            CopyIn copy = connection.unwrap(PGConnection.class)
                              .getCopyAPI()
                              .copyIn("copy " + table + " from stdin");
            try {
                for (String amount : new String[] {"7", "n/a"}) {
                    byte[] row = ("2\t" + Integer.parseInt(amount) + "\n").getBytes();
                    copy.writeToCopy(row, 0, row.length);
                }
                copy.endCopy();
            } catch (NumberFormatException e) {
                recordFailure(connection, table); // the copy still has the connection
            }
        }

        static void recordFailure(Connection connection, String table) throws SQLException {
            ReportedKit.sql(connection, "update " + table + " set amount = -1");
        }

        static void run() throws Exception {
            Connection connection = ReportedKit.database();
            String table = ReportedKit.table(connection, "facts");
            ReportedKit.traffic(FreshKit.pool("etl", 1), 1000, () -> loadBatch(connection, table));
        }
    }

    static class Migrations {
        static void waitForChangelogLock(Connection connection, String table) throws Exception {
            while (!ReportedKit.sql(connection, "select amount from " + table).equals(0))
                Thread.sleep(10_000);
        }

        static void run() throws Exception {
            Connection connection = ReportedKit.database();
            String table = ReportedKit.table(connection, "changelog_lock");
            ReportedKit.sql(connection, "update " + table + " set amount = 1"); // a killed pod's
            FreshKit.ready();
            waitForChangelogLock(connection, table);
        }
    }

    static class Agent {
        static void reportStatus(int port) {
            while (true) {
                try (Socket socket = ReportedKit.connect(port)) {
                    socket.getOutputStream().write(1);
                    Thread.sleep(5000);
                } catch (IOException | InterruptedException e) {
                    // The sleep is skipped with the rest.
                }
            }
        }

        static void run() throws Exception {
            Socket controller = new Socket(); // bound but not listening, so it refuses
            controller.bind(FreshKit.anyPort());
            ReportedKit.KEPT.add(controller);
            FreshKit.tell("port", controller.getLocalPort());
            FreshKit.start("status-monitor", () -> reportStatus(controller.getLocalPort()));
        }
    }
}
