import java.io.IOException;
import javax.servlet.http.*;
import org.eclipse.jetty.server.*;
import org.eclipse.jetty.server.handler.AbstractHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** A Jetty with one endpoint, under load. */
public class PagedJetty extends PagedKit {
    static Server open(int pause, Endpoint endpoint) throws Exception {
        Server server = new Server(new QueuedThreadPool(24, 4));
        ServerConnector connector = new ServerConnector(server, 1, 1);
        connector.setHost(HOST);
        server.addConnector(connector);
        server.setHandler(new AbstractHandler() {
            public void handle(String path, Request base, HttpServletRequest in,
                               HttpServletResponse out) throws IOException {
                base.setHandled(true);
                try {
                    endpoint.handle();
                } catch (Exception e) {
                    System.err.println("request failed: " + e);
                    out.setStatus(500);
                }
            }
        });
        server.start();
        say("port", connector.getLocalPort());
        load(connector.getLocalPort(), pause);
        return server;
    }
}
