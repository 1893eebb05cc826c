import jakarta.servlet.http.*;
import org.apache.catalina.Context;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;

/** A Tomcat with one endpoint, under load. */
public class PagedTomcat extends PagedKit {
    static Tomcat open(int pause, Endpoint endpoint) throws Exception {
        return open(pause, new HttpServlet() {
            protected void doGet(HttpServletRequest in, HttpServletResponse out) {
                try {
                    endpoint.handle();
                } catch (Exception e) {
                    System.err.println("request failed: " + e);
                    out.setStatus(500);
                }
            }
        });
    }

    static Tomcat open(int pause, HttpServlet servlet) throws Exception {
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir("tomcat");
        tomcat.setPort(0);
        Connector connector = tomcat.getConnector();
        connector.setProperty("address", HOST);
        connector.setProperty("maxThreads", "20");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "api", servlet);
        context.addServletMappingDecoded("/*", "api");
        tomcat.start();
        say("port", connector.getLocalPort());
        load(connector.getLocalPort(), pause);
        return tomcat;
    }
}
