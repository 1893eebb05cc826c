import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.util.concurrent.*;

/** What the Field programs share: servers, and the peers in field_peers.py. */
public class FieldKit extends Stage {
    interface Route {
        void handle(String path) throws Exception;
    }

    private static PrintStream commands;
    private static BufferedReader answers;

    /** Runs the nested class that the first argument names. */
    static void launch(Class<?> program, String[] args) throws Exception {
        Class<?> scenario = Class.forName(program.getName() + "$" + args[0]);
        ((Job)scenario.getDeclaredConstructor().newInstance()).run();
    }

    static synchronized int peers(String command) throws IOException {
        if (commands == null) {
            Process child =
                new ProcessBuilder("/usr/bin/python3", System.getProperty("field.peers"))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            commands = new PrintStream(child.getOutputStream(), true);
            answers = new BufferedReader(new InputStreamReader(child.getInputStream()));
        }
        commands.println(command);
        return Integer.parseInt(answers.readLine());
    }

    static int upstream(String kind) throws IOException {
        int port = peers("serve " + kind);
        say("upstream", port);
        return port;
    }

    static String url(int port, String path) { return "http://" + HOST + ":" + port + path; }

    /**
     * Starts requests, so many a second, and lets the first ones be served. `#` is their number.
     */
    static void traffic(int port, String path, int rate) throws IOException {
        peers("load " + port + " " + path + " " + rate);
        sleep(1500);
    }

    static ScheduledExecutorService every(String name, int millis, Job job) {
        ScheduledExecutorService scheduler = Executors.newScheduledThreadPool(1, named(name));
        scheduler.scheduleWithFixedDelay(task(job), 0, millis, TimeUnit.MILLISECONDS);
        return scheduler;
    }

    /** A connection that speaks in lines, as Redis does. */
    static class Wire implements Closeable {
        final Socket socket;
        final BufferedReader in;

        Wire(int port) throws IOException {
            socket = new Socket(HOST, port);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
        }

        String call(String command) throws IOException {
            socket.getOutputStream().write((command + "\r\n").getBytes());
            return in.readLine();
        }

        public void close() throws IOException { socket.close(); }
    }

    static class Tomcat {
        interface Servlet {
            void serve(jakarta.servlet.http.HttpServletRequest request,
                       jakarta.servlet.http.HttpServletResponse response) throws Exception;
        }

        static int start(int threads, Route route) throws Exception {
            return servlet(threads, (request, response) -> route.handle(request.getRequestURI()));
        }

        static int servlet(int threads, Servlet servlet) throws Exception {
            org.apache.catalina.startup.Tomcat tomcat = new org.apache.catalina.startup.Tomcat();
            tomcat.setBaseDir(
                Files.createDirectories(Paths.get("tomcat")).toAbsolutePath().toString());
            tomcat.setPort(0);
            tomcat.getConnector().setProperty("address", HOST);
            tomcat.getConnector().setProperty("maxThreads", "" + threads);
            org.apache.catalina.Context context = tomcat.addContext("", null);
            tomcat
                .addServlet("", "app",
                            new jakarta.servlet.http.HttpServlet() {
                                protected void doGet(
                                    jakarta.servlet.http.HttpServletRequest request,
                                    jakarta.servlet.http.HttpServletResponse response) {
                                    try {
                                        servlet.serve(request, response);
                                    } catch (Exception e) {
                                        System.out.println("500: " + e);
                                        response.setStatus(500);
                                    }
                                }
                            })
                .setAsyncSupported(true);
            context.addServletMappingDecoded("/", "app");
            tomcat.start();
            Stage.start("container-0", tomcat.getServer()::await);
            say("port", tomcat.getConnector().getLocalPort());
            return tomcat.getConnector().getLocalPort();
        }
    }

    static class Jetty {
        static int start(int threads, Route route) throws Exception {
            org.eclipse.jetty.server.Server server = new org.eclipse.jetty.server.Server(
                new org.eclipse.jetty.util.thread.QueuedThreadPool(threads));
            org.eclipse.jetty.server.ServerConnector connector =
                new org.eclipse.jetty.server.ServerConnector(server, 1, 1);
            connector.setHost(HOST);
            server.addConnector(connector);
            server.setHandler(new org.eclipse.jetty.server.handler.AbstractHandler() {
                public void handle(String path, org.eclipse.jetty.server.Request base,
                                   javax.servlet.http.HttpServletRequest request,
                                   javax.servlet.http.HttpServletResponse response) {
                    base.setHandled(true);
                    try {
                        route.handle(path);
                    } catch (Exception | OutOfMemoryError e) {
                        response.setStatus(500);
                        System.out.println("500: " + e);
                    }
                }
            });
            server.start();
            say("port", connector.getLocalPort());
            return connector.getLocalPort();
        }
    }
}
