import java.sql.*;
import java.util.concurrent.*;
import javax.sql.DataSource;

/** Connection pools on a database. The arguments are the scenario and the pool's library. */
public class Orders extends Stage {
    static final String URL = System.getProperty("db.url");
    static final String SLEEP = ("" + URL).startsWith("jdbc:mariadb") ? "sleep" : "pg_sleep";
    static final int SIZE = 5;
    static final int PATIENCE = 1_800_000;
    static DataSource source;

    static class Hikari {
        static DataSource open(int patience) {
            com.zaxxer.hikari.HikariDataSource pool = new com.zaxxer.hikari.HikariDataSource();
            pool.setJdbcUrl(URL);
            pool.setPoolName("orders-db");
            pool.setMaximumPoolSize(SIZE);
            pool.setConnectionTimeout(patience);
            return pool;
        }
    }

    static class Dbcp {
        static DataSource open() {
            org.apache.commons.dbcp2.BasicDataSource pool =
                new org.apache.commons.dbcp2.BasicDataSource();
            pool.setUrl(URL);
            pool.setMaxTotal(SIZE);
            return pool;
        }
    }

    static class C3p0 {
        static DataSource open() throws Exception {
            com.mchange.v2.c3p0.ComboPooledDataSource pool =
                new com.mchange.v2.c3p0.ComboPooledDataSource();
            pool.setDriverClass("org.postgresql.Driver");
            pool.setJdbcUrl(URL);
            pool.setDataSourceName("orders-db");
            pool.setMaxPoolSize(SIZE);
            return pool;
        }
    }

    static class MariaDb {
        static DataSource open() {
            return new org.mariadb.jdbc.MariaDbPoolDataSource(
                URL + "&poolName=orders-db&maxPoolSize=" + SIZE + "&connectTimeout=" + PATIENCE);
        }
    }

    static void open(String library) throws Exception {
        source = library.equals("dbcp")   ? Dbcp.open()
                 : library.equals("c3p0") ? C3p0.open()
                 : library.equals("mariadb")
                     ? MariaDb.open()
                     : Hikari.open(library.equals("hasty") ? 2000 : PATIENCE);
        listOrders();
    }

    static void execute(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.execute();
        statement.close();
    }

    static void query(String sql) throws SQLException {
        try (Connection connection = source.getConnection()) {
            execute(connection, sql);
        }
    }

    static void listOrders() throws SQLException { query("select " + SLEEP + "(0.01)"); }

    static void sumRevenue() throws SQLException {
        query("select " + SLEEP + "(3600) as yearly_revenue");
    }

    static void countOrders() throws SQLException { execute(source.getConnection(), "select 1"); }

    static void placeOrder(CountDownLatch rush) throws SQLException {
        try (Connection connection = source.getConnection()) {
            meet(rush);
            writeAudit();
            execute(connection, "select 1");
        }
    }

    static void writeAudit() throws SQLException { query("select 2"); }

    static void chargeCard() throws Exception {
        try (Connection connection = source.getConnection()) {
            askPeer();
        }
    }

    static void reserveStock(Connection connection, String table) throws SQLException {
        execute(connection, "update " + table + " set on_hand = on_hand - 1");
    }

    /** Takes every connection, in one of the ways in which that happens. */
    static void drain(String how, Executor pool) throws Exception {
        CountDownLatch rush = new CountDownLatch(SIZE);
        switch (how) {
        case "unclosed":
            for (int i = 0; i < SIZE; i++)
                pool.execute(task(Orders::countOrders));
            break;
        case "slow":
            submit(pool("report", SIZE), SIZE, Orders::sumRevenue);
            break;
        case "twice":
            submit(pool, SIZE, () -> placeOrder(rush));
            break;
        case "remote":
            submit(pool("payment", SIZE), SIZE, Orders::chargeCard);
            break;
        default:
            unknown(how);
        }
        sleep(1500);
    }

    public static void main(String[] args) throws Exception {
        open(args[1]);
        switch (args[0]) {
        case "idle":
            break;
        case "loaded":
            crowd("api", 16, forever(0, Orders::listOrders));
            break;
        case "row":
            String table = "stock_" + System.nanoTime();
            query("create table " + table + " as select 9 as on_hand");
            Connection forgotten = DriverManager.getConnection(URL);
            forgotten.setAutoCommit(false);
            reserveStock(forgotten, table);
            sink = forgotten;
            start("checkout", () -> reserveStock(DriverManager.getConnection(URL), table));
            break;
        default:
            ExecutorService api = pool("api", 30);
            drain(args[0], api);
            submit(api, Integer.parseInt(args[2]), forever(10, () -> {
                       try {
                           listOrders();
                       } catch (SQLTransientConnectionException e) {
                           sink = e;
                       }
                   }));
        }
        serve();
    }
}
