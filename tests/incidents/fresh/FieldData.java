import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.sql.*;
import java.util.concurrent.*;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** Services and their databases. */
public class FieldData extends FieldKit {
    static final String DB = System.getProperty("db.url");

    public static void main(String[] args) throws Exception { launch(FieldData.class, args); }

    static class Db {
        static HikariDataSource hikari(String name, String url, int size) {
            HikariDataSource pool = new HikariDataSource();
            pool.setPoolName(name);
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(size);
            execute(pool, "select 1");
            return pool;
        }

        /** The database behind a relay that can stall or crash. */
        static String relayed() throws Exception {
            String port = System.getProperty("db.port");
            return DB.replace(":" + port, ":" + upstream("relay " + port));
        }

        static void execute(Connection connection, String sql) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        }

        static void execute(DataSource pool, String sql) {
            try (Connection connection = pool.getConnection()) {
                execute(connection, sql);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static class Netty {
        static int start(int loops, Route route) throws Exception {
            Channel server = new ServerBootstrap()
                                 .group(new NioEventLoopGroup(1), new NioEventLoopGroup(loops))
                                 .channel(NioServerSocketChannel.class)
                                 .childHandler(new ChannelInitializer<Channel>() {
                                     protected void initChannel(Channel channel) {
                                         channel.pipeline().addLast(new Session(route));
                                     }
                                 })
                                 .bind(HOST, 0)
                                 .sync()
                                 .channel();
            return ((InetSocketAddress)server.localAddress()).getPort();
        }
    }

    /** Answers and closes, except on `/stay`. */
    static class Session extends SimpleChannelInboundHandler<ByteBuf> {
        final Route route;

        Session(Route route) { this.route = route; }

        protected void channelRead0(ChannelHandlerContext context, ByteBuf data) throws Exception {
            String path = data.toString(java.nio.charset.StandardCharsets.UTF_8).split(" ")[1];
            route.handle(path);
            ChannelFuture sent = context.writeAndFlush(Unpooled.wrappedBuffer("OK\n".getBytes()));
            if (!path.equals("/stay"))
                sent.addListener(ChannelFutureListener.CLOSE);
        }
    }

    /**
     * The index waits for the transaction that the same thread keeps open on another connection.
     */
    static class ConcurrentIndex implements Job {
        void applyMigration(String table) throws SQLException {
            try (Connection connection = DriverManager.getConnection(DB)) {
                Db.execute(connection, "create index concurrently on " + table + " (id)");
            }
        }

        public void run() throws Exception {
            String table = "orders_" + System.nanoTime();
            try (Connection history = DriverManager.getConnection(DB)) {
                Db.execute(history, "create table " + table + " (id int)");
                history.setAutoCommit(false);
                Db.execute(history, "insert into " + table + " values (1)");
                ready();
                applyMigration(table);
            }
        }
    }

    /**
     * An audit in its own transaction needs a second connection. A burst takes all the first ones.
     */
    static class RequiresNew implements Job {
        DataSource pool;

        void placeOrder() throws SQLException {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                Db.execute(connection, "select pg_sleep(0.15)");
                writeAudit();
                connection.commit();
            }
        }

        void writeAudit() { Db.execute(pool, "select 1"); }

        public void run() throws Exception {
            pool = Db.hikari("orders-db", DB, 6);
            int port = Tomcat.start(30, path -> placeOrder());
            traffic(port, "/order", 5);
            peers("hold " + port + " /order 40 reading");
            sleep(500);
            serve();
        }
    }

    /** The old primary goes silent, and the driver has no socket timeout. */
    static class Failover implements Job {
        void findCustomer(DataSource pool) { Db.execute(pool, "select pg_sleep(0.03)"); }

        public void run() throws Exception {
            DataSource pool = Db.hikari("customers-db", Db.relayed(), 5);
            traffic(Jetty.start(30, path -> findCustomer(pool)), "/customer", 30);
            peers("stall");
            sleep(500);
            serve();
        }
    }

    /** The database refuses connections. c3p0 retries, and callers wait without a timeout. */
    static class DatabaseDown implements Job {
        void listStock(DataSource pool) { Db.execute(pool, "select 1"); }

        public void run() throws Exception {
            ComboPooledDataSource pool = new ComboPooledDataSource();
            pool.setDriverClass("org.postgresql.Driver");
            pool.setJdbcUrl(Db.relayed());
            pool.setAcquireRetryAttempts(300);
            pool.setTestConnectionOnCheckout(true);
            pool.setPreferredTestQuery("select 1");
            listStock(pool);
            traffic(Jetty.start(24, path -> listStock(pool)), "/stock", 15);
            peers("crash");
            sleep(1000);
            serve();
        }
    }

    /** Open transactions queue their next step behind workers that wait for a connection. */
    static class Transfers implements Job {
        final ExecutorService steps = pool("db-executor", 2);
        final BasicDataSource pool = new BasicDataSource();

        void beginTransfer() throws SQLException {
            Connection connection = pool.getConnection();
            connection.setAutoCommit(false);
            Db.execute(connection, "select pg_sleep(0.02)");
            steps.execute(task(() -> finishTransfer(connection)));
        }

        void finishTransfer(Connection connection) throws SQLException {
            connection.commit();
            connection.close();
        }

        public void run() throws Exception {
            pool.setUrl(DB);
            Db.execute(pool, "select 1");
            traffic(Jetty.start(16, path -> submit(steps, 1, this::beginTransfer)), "/transfer", 5);
            submit(steps, 30, this::beginTransfer);
            sleep(1000);
            serve();
        }
    }

    /** Each login runs a query on its event loop, and the query has become slow. */
    static class QueryOnLoop implements Job {
        volatile String query = "select 1";

        void checkLogin(DataSource pool) { Db.execute(pool, query); }

        public void run() throws Exception {
            DataSource pool = Db.hikari("auth-db", DB, 8);
            traffic(Netty.start(4, path -> checkLogin(pool)), "/connect", 15);
            query = "select pg_sleep(1.5)";
            serve();
        }
    }
}
