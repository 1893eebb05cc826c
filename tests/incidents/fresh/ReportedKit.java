import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import org.apache.catalina.Context;
import org.apache.catalina.Wrapper;
import org.apache.catalina.startup.Tomcat;
import org.quartz.JobBuilder;
import org.quartz.Scheduler;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** What the Reported programs share. A library has its own class, as its jar may be absent. */
final class ReportedKit {
    static final List<Object> KEPT = new CopyOnWriteArrayList<>();

    /** Runs the nested class that the first argument names. */
    static void launch(Class<?> program, String[] args) throws Exception {
        Class.forName(program.getName() + "$" + args[0]).getDeclaredMethod("run").invoke(null);
        FreshKit.serve();
    }

    static int port(String need) { return Integer.getInteger(need + ".port"); }

    static Socket connect(int port) throws IOException {
        return new Socket(FreshKit.LOOPBACK, port);
    }

    /** Requests keep arriving, whether or not the earlier ones were served. */
    static void traffic(ExecutorService pool, long millis, FreshKit.Job request) {
        FreshKit.start("dispatcher",
                       FreshKit.every(millis, () -> pool.submit(FreshKit.unchecked(request))));
    }

    static Connection database() throws SQLException {
        return DriverManager.getConnection(System.getProperty("db.url"));
    }

    /** The first value of the result, if there is one. */
    static Object sql(Connection connection, String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            if (!statement.execute(text))
                return null;
            ResultSet rows = statement.getResultSet();
            return rows.next() ? rows.getObject(1) : null;
        }
    }

    /** The server is shared between cases, so each table has a name of its own. */
    static String table(Connection connection, String name) throws SQLException {
        String unique = name + "_" + System.nanoTime();
        sql(connection, "create table " + unique + " as select 1 as id, 0 as amount");
        return unique;
    }

    static final class Web {
        interface Handler {
            void handle(HttpServletRequest request, HttpServletResponse response) throws Exception;
        }

        static int start(int threads, int connections, Handler handler) throws Exception {
            Tomcat tomcat = new Tomcat();
            tomcat.setPort(0);
            tomcat.getConnector().setProperty("address", "127.0.0.1");
            tomcat.getConnector().setProperty("maxThreads", "" + threads);
            tomcat.getConnector().setProperty("maxConnections", "" + connections);
            Context context = tomcat.addContext("", null);
            Wrapper servlet = Tomcat.addServlet(context, "app", new HttpServlet() {
                @Override
                protected void doGet(HttpServletRequest request, HttpServletResponse response)
                    throws IOException {
                    try {
                        handler.handle(request, response);
                    } catch (Exception e) {
                        response.sendError(500);
                    }
                }
            });
            servlet.setAsyncSupported(true);
            context.addServletMappingDecoded("/", "app");
            tomcat.start();
            FreshKit.tell("port", tomcat.getConnector().getLocalPort());
            return tomcat.getConnector().getLocalPort();
        }

        /** Clients without threads, so that every stack is the server's. */
        static void send(int port, int count) throws IOException {
            for (int i = 0; i < count; i++) {
                Socket client = connect(port);
                client.getOutputStream().write("GET / HTTP/1.1\r\nHost: app\r\n\r\n".getBytes());
                KEPT.add(client);
            }
        }
    }

    static final class Jobs {
        static Scheduler scheduler(String name, int threads) throws Exception {
            Properties settings = new Properties();
            settings.setProperty("org.quartz.scheduler.instanceName", name);
            settings.setProperty("org.quartz.threadPool.threadCount", "" + threads);
            Scheduler scheduler = new StdSchedulerFactory(settings).getScheduler();
            scheduler.start();
            return scheduler;
        }

        static void repeat(Scheduler scheduler, Class<? extends org.quartz.Job> job, int seconds)
            throws Exception {
            SimpleScheduleBuilder schedule = SimpleScheduleBuilder.repeatSecondlyForever(seconds);
            scheduler.scheduleJob(JobBuilder.newJob(job).build(),
                                  TriggerBuilder.newTrigger().withSchedule(schedule).build());
        }
    }
}
