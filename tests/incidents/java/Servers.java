import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import org.eclipse.jetty.server.*;

/** Real servers. The arguments are the scenario and the server. */
public class Servers extends Stage {
    static final List<Socket> CALLERS = new ArrayList<>();
    static volatile Job handler = () -> Thread.sleep(10);
    static int port;

    static void handleRequest() { task(handler).run(); }

    static void fetchRates() throws Exception { askPeer(); }

    static class Catalina extends jakarta.servlet.http.HttpServlet {
        protected void doGet(jakarta.servlet.http.HttpServletRequest request,
                             jakarta.servlet.http.HttpServletResponse response) {
            sink = request.getRequestURI(); // as any framework does
            handleRequest();
        }

        static Job open() throws Exception {
            org.apache.catalina.startup.Tomcat tomcat = new org.apache.catalina.startup.Tomcat();
            tomcat.setSilent(true);
            tomcat.setPort(0);
            tomcat.getConnector().setProperty("address", HOST);
            tomcat.getConnector().setProperty("maxThreads", "10");
            tomcat.addContext("", null);
            tomcat.addServlet("", "shop", new Catalina()).addMapping("/*");
            tomcat.start();
            port = tomcat.getConnector().getLocalPort();
            return tomcat.getServer()::await;
        }
    }

    static class Eclipse extends org.eclipse.jetty.server.handler.AbstractHandler {
        public void handle(String target, Request base, javax.servlet.http.HttpServletRequest in,
                           javax.servlet.http.HttpServletResponse out) {
            handleRequest();
            base.setHandled(true);
        }

        static Job open() throws Exception {
            Server server = new Server(new org.eclipse.jetty.util.thread.QueuedThreadPool(12, 4));
            ServerConnector connector = new ServerConnector(server, 1, 1);
            connector.setHost(HOST);
            server.addConnector(connector);
            server.setHandler(new Eclipse());
            server.start();
            port = connector.getLocalPort();
            return server::join;
        }
    }

    @ChannelHandler.Sharable
    static class Gateway extends SimpleChannelInboundHandler<ByteBuf> {
        protected void channelRead0(ChannelHandlerContext context, ByteBuf request) {
            handleRequest();
            byte[] reply = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n".getBytes();
            context.writeAndFlush(context.alloc().buffer().writeBytes(reply));
        }

        static Job open() throws Exception {
            Channel channel = new ServerBootstrap()
                                  .group(new NioEventLoopGroup(1),
                                         new NioEventLoopGroup(4, new DefaultThreadFactory("edge")))
                                  .channel(NioServerSocketChannel.class)
                                  .childHandler(new Gateway())
                                  .bind(HOST, 0)
                                  .sync()
                                  .channel();
            port = ((InetSocketAddress)channel.localAddress()).getPort();
            return () -> channel.closeFuture().sync();
        }
    }

    static class H2 {
        static Job open() throws Exception {
            System.setProperty("h2.bindAddress", HOST);
            port = org.h2.tools.Server.createTcpServer("-tcpPort", "0").start().getPort();
            return new CountDownLatch(1)::await;
        }
    }

    static void call(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Socket socket = new Socket(HOST, port);
            socket.getOutputStream().write(
                "GET /rates/eur HTTP/1.1\r\nHost: shop\r\n\r\n".getBytes());
            CALLERS.add(socket);
        }
    }

    /** Ends a thread as an error in it would. Tomcat lets ThreadDeath through. */
    @SuppressWarnings("deprecation")
    static void stop(String suffix) throws Exception {
        for (Thread thread : Thread.getAllStackTraces().keySet())
            while (thread.getName().endsWith(suffix) && thread.isAlive()) {
                thread.stop();
                call(1);
                thread.join(200);
            }
    }

    static void verifyToken() throws Exception {
        say("loop", Thread.currentThread().getName());
        if (PEER > 0)
            askPeer();
        Thread.sleep(3_600_000);
    }

    static void acceptOrders(ServerSocket server) throws Exception {
        while (true)
            try (Socket socket = server.accept()) {
                sink = Integer.parseInt("" + (char)socket.getInputStream().read());
            }
    }

    static Job openPlain() throws Exception {
        ServerSocket server = listen();
        port = server.getLocalPort();
        sink = server;
        Thread listener = start("order-listener", () -> acceptOrders(server));
        call(1);
        listener.join();
        return new CountDownLatch(1)::await;
    }

    public static void main(String[] args) throws Exception {
        Job await = args[1].equals("tomcat")  ? Catalina.open()
                    : args[1].equals("jetty") ? Eclipse.open()
                    : args[1].equals("netty") ? Gateway.open()
                    : args[1].equals("h2")    ? H2.open()
                                              : openPlain();
        say("port", port);
        String url = "http://" + HOST + ":" + port + "/";
        switch (args[0]) {
        case "bare":
            break;
        case "idle":
            for (int i = 0; i < 20; i++)
                get(url);
            break;
        case "loaded":
            System.setProperty("http.maxConnections", "32");
            handler = () -> Thread.sleep(args[1].equals("netty") ? 3 : 40);
            crowd("load", 16, forever(args[1].equals("netty") ? 40 : 0, () -> get(url)));
            break;
        case "peer":
            handler = Servers::fetchRates;
            call(30);
            break;
        case "timeouts":
        case "polls":
            handler = () -> {};
            for (int i = 0; i < 500; i++)
                get(url);
            handler =
                args[0].equals("polls") ? Retries::awaitWarmCache : Retries::fetchUntilItWorks;
            call(args[0].equals("polls") ? 1 : 30);
            break;
        case "database":
            Orders.open("hikari");
            handler = Orders::sumRevenue;
            call(30);
            break;
        case "one-loop":
            handler = Servers::verifyToken;
            call(1);
            break;
        case "stop":
            get(url);
            stop(args[2]);
            call(8);
            break;
        default:
            unknown(args[0]);
        }
        ready();
        await.run();
    }
}
