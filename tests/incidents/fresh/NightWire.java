import io.netty.bootstrap.*;
import io.netty.buffer.*;
import io.netty.channel.*;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.*;
import java.io.IOException;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.bootstrap.HttpServer;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnectionFactory;

/** Services on Netty and HttpCore. */
public class NightWire extends Night {
    static Channel listener;

    public static void main(String[] args) throws Exception { launch(NightWire.class, args); }

    interface Reader {
        void read(ChannelHandlerContext context, ByteBuf bytes) throws Exception;
    }

    static int netty(Reader reader) throws Exception {
        listener = new ServerBootstrap()
                       .group(new NioEventLoopGroup(1), new NioEventLoopGroup(4))
                       .channel(NioServerSocketChannel.class)
                       .childHandler(new ChannelInitializer<Channel>() {
                           protected void initChannel(Channel channel) {
                               channel.pipeline().addLast(new ChannelInboundHandlerAdapter() {
                                   public void channelRead(ChannelHandlerContext context,
                                                           Object bytes) throws Exception {
                                       reader.read(context, (ByteBuf)bytes);
                                   }

                                   public void exceptionCaught(ChannelHandlerContext context,
                                                               Throwable e) {
                                       if (e instanceof OutOfMemoryError && !trouble) {
                                           trouble = true;
                                           System.err.println(e);
                                       }
                                       context.close();
                                   }
                               });
                           }
                       })
                       .bind(HOST, 0)
                       .sync()
                       .channel();
        int port = ((InetSocketAddress)listener.localAddress()).getPort();
        say("port", port);
        return port;
    }

    static void reply(ChannelHandlerContext context) {
        context.writeAndFlush(Unpooled.wrappedBuffer("HTTP/1.0 200 OK\r\n\r\n".getBytes()))
            .addListener(ChannelFutureListener.CLOSE);
    }

    static void join() throws InterruptedException {
        ready();
        listener.closeFuture().sync();
    }

    /**
     * In a burst, a handler runs on the I/O thread, and awaits a reply that this thread must read.
     */
    static class Cluster {
        static final Executor handlers =
            new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(2),
                                   named("packets"), new ThreadPoolExecutor.CallerRunsPolicy());

        static void queryNode(ChannelHandlerContext context) throws Exception {
            CompletableFuture<String> answer = new CompletableFuture<>();
            context.executor().schedule(() -> answer.complete("up"), 40, TimeUnit.MILLISECONDS);
            answer.get();
            reply(context);
        }

        static void run() throws Exception {
            int port = netty((context, bytes) -> {
                bytes.release();
                handlers.execute(task(() -> queryNode(context)));
            });
            warm(port, "/node");
            List<Socket> burst = new ArrayList<>();
            for (int i = 0; i < 12; i++)
                burst.add(send(port, "/node"));
            sink = burst;
            traffic(port, 200, "/node");
            join();
        }
    }

    /** The handler of publications never releases the copy that it makes. */
    static class Broker {
        static void publish(ChannelHandlerContext context, ByteBuf bytes) {
            context.alloc().directBuffer(256 << 10).writeBytes(bytes);
            bytes.release();
            reply(context);
        }

        static void run() throws Exception {
            int port = netty(Broker::publish);
            warm(port, "/topic");
            while (!trouble) {
                send(port, "/topic").close();
                sleep(10);
            }
            traffic(port, 200, "/topic");
            join();
        }
    }

    /** Each reconnection makes a new group, and the old one is never shut down. */
    static class Ticker {
        static void reconnect() throws Exception {
            Channel feed = new Bootstrap()
                               .group(new NioEventLoopGroup(1))
                               .channel(NioSocketChannel.class)
                               .handler(new ChannelInboundHandlerAdapter())
                               .connect(HOST, Integer.getInteger("echo.port"))
                               .sync()
                               .channel();
            feed.writeAndFlush(Unpooled.wrappedBuffer("subscribe\n".getBytes())).sync();
            feed.close().sync();
        }

        static void run() throws Exception {
            while (true) {
                try {
                    reconnect();
                } catch (Exception | OutOfMemoryError e) {
                    if (!trouble)
                        System.err.println(e + "\nready");
                    trouble = true;
                }
                Thread.sleep(trouble ? 1000 : 10);
            }
        }
    }

    /** One failed connection ends HttpCore's listener. The port stays open. */
    static class Callbacks {
        static void run() throws Exception {
            DefaultBHttpServerConnectionFactory plain =
                new DefaultBHttpServerConnectionFactory("http", Http1Config.DEFAULT, null);
            HttpServer server =
                org.apache.hc.core5.http.impl.bootstrap.ServerBootstrap.bootstrap()
                    .setLocalAddress(InetAddress.getByName(HOST))
                    .setCanonicalHostName("shop")
                    .setConnectionFactory(socket -> {
                        if (trouble) {
                            socket.close();
                            throw new IOException("Unrecognized SSL message");
                        }
                        return plain.createConnection(socket);
                    })
                    .register("*", (in, out, context) -> out.setHeader("Connection", "close"))
                    .create();
            server.start();
            int port = server.getLocalPort();
            say("port", port);
            warm(port, "/hook");
            trouble = true;
            traffic(port, 300, "/hook");
            sleep(1000);
            serve();
        }
    }

    /** Healthy: pooled direct chunks take much of the limit, and main awaits the channel's end. */
    static class Relay {
        static void run() throws Exception {
            int port = netty((context, bytes) -> {
                context.alloc().directBuffer(256 << 10).writeBytes(bytes).release();
                bytes.release();
                reply(context);
            });
            warm(port, "/");
            traffic(port, 100, "/");
            join();
        }
    }
}
