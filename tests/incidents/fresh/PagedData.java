import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import java.sql.*;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** Services and their databases. */
public class PagedData extends PagedKit {
    static final String DB = System.getProperty("db.url");

    public static void main(String[] args) throws Exception { play(PagedData.class, args); }

    static void sql(Connection connection, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }

    static void query(DataSource pool, String text) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            sql(connection, text);
        }
    }

    static class Pools {
        static DataSource hikari(String name, String url) throws SQLException {
            HikariDataSource pool = new HikariDataSource();
            pool.setPoolName(name);
            pool.setJdbcUrl(url);
            pool.setMaximumPoolSize(5);
            query(pool, "select 1");
            return pool;
        }
    }

    /**
     * The audit row has a transaction of its own. A slow moment brings all holders there at once.
     */
    static class Orders {
        static final BasicDataSource pool = new BasicDataSource();

        static void placeOrder() throws SQLException {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                sql(connection, trouble ? "select pg_sleep(1)" : "select 1");
                writeAudit();
                connection.commit();
            }
        }

        static void writeAudit() throws SQLException { query(pool, "select 2"); }

        static void run() throws Exception {
            pool.setUrl(DB);
            query(pool, "select 1");
            PagedTomcat.open(80, Orders::placeOrder);
            outageAndServe();
        }
    }

    /** The payment provider is called inside the transaction, and stops answering. */
    static class Checkout {
        static DataSource pool;
        static String provider;

        static void confirm() throws Exception {
            try (Connection connection = pool.getConnection()) {
                connection.setAutoCommit(false);
                sql(connection, "select 1");
                chargeCard();
                connection.commit();
            }
        }

        static void chargeCard() throws Exception { get(provider); }

        static void run() throws Exception {
            pool = Pools.hikari("checkout-db", DB);
            provider = upstreamUrl(20);
            PagedTomcat.open(100, Checkout::confirm);
            outageAndServe();
        }
    }

    /** Another session has altered a table and not committed. */
    static class Catalog {
        static final String TABLE = "products_" + System.nanoTime();
        static DataSource pool;

        static void findProduct() throws SQLException { query(pool, "select * from " + TABLE); }

        static void run() throws Exception {
            pool = Pools.hikari("catalog-db", DB);
            query(pool, "create table " + TABLE + " (id int)");
            PagedJetty.open(100, Catalog::findProduct);
            sleep(3000);
            Process psql = new ProcessBuilder("psql", "-Xq", "-h", HOST, "-p",
                                              System.getProperty("db.port"), "-U", "postgres")
                               .start();
            psql.getOutputStream().write(
                ("begin; alter table " + TABLE + " add note text;\n").getBytes());
            psql.getOutputStream().flush();
            sink = psql;
            sleep(2000);
            serve();
        }
    }

    /** After a failover the old connections are cut, and a new one gets no answer to its login. */
    static class Failover {
        static DataSource pool;

        static void loadAccount() throws SQLException { query(pool, "select 1"); }

        static void run() throws Exception {
            int port = upstream("proxy", Integer.getInteger("db.port"));
            pool = Pools.hikari("accounts-db",
                                "jdbc:postgresql://" + HOST + ":" + port +
                                    "/postgres?user=postgres&sslmode=disable&loginTimeout=0");
            PagedJetty.open(100, Failover::loadAccount);
            outageAndServe();
        }
    }

    /** A report that fails does not give its connection back. */
    static class Reports {
        static final ComboPooledDataSource pool = new ComboPooledDataSource();

        static void renderReport() throws SQLException {
            Connection connection = pool.getConnection();
            sql(connection, trouble ? "select 1 / 0" : "select 1");
            connection.close();
        }

        static void run() throws Exception {
            pool.setDriverClass("org.postgresql.Driver");
            pool.setJdbcUrl(DB);
            pool.setMaxPoolSize(6);
            PagedJetty.open(100, Reports::renderReport);
            outageAndServe();
        }
    }

    /** Healthy. As in Spring Boot, `main` returns and one thread awaits the server. */
    static class Boot {
        static void run() throws Exception {
            DataSource pool = Pools.hikari("HikariPool-1", DB);
            org.apache.catalina.Server server =
                PagedTomcat.open(100, () -> query(pool, "select pg_sleep(0.05)")).getServer();
            start("container-0", server::await);
            sleep(3000);
            ready();
        }
    }
}
