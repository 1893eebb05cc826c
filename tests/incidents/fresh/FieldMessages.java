import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import jakarta.servlet.AsyncContext;
import java.io.*;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.regex.Pattern;

/** Producers, pushed events and logs. */
public class FieldMessages extends FieldKit {
    public static void main(String[] args) throws Exception { launch(FieldMessages.class, args); }

    static String text(int size) { return new String(new char[size]).replace('\0', 'x'); }

    /** A producer like Kafka's: its buffer fills up, while its sender idles in a selector. */
    static class ProducerBuffer implements Job {
        final Lock lock = new ReentrantLock();
        final Condition moreMemory = lock.newCondition();
        final Queue<ByteBuffer> batches = new ConcurrentLinkedQueue<>();
        int free = 16;

        ByteBuffer allocate() throws Exception {
            lock.lock();
            try {
                while (free == 0)
                    if (!moreMemory.await(60, TimeUnit.SECONDS))
                        throw new TimeoutException("no buffer within max.block.ms");
                free--;
                return ByteBuffer.allocate(128 << 10);
            } finally {
                lock.unlock();
            }
        }

        void release() {
            lock.lock();
            free++;
            moreMemory.signal();
            lock.unlock();
        }

        void sendBatches(SocketChannel broker) throws IOException {
            Selector selector = Selector.open();
            SelectionKey key = broker.configureBlocking(false).register(selector, 0);
            while (true) {
                ByteBuffer batch = batches.peek();
                key.interestOps(batch == null ? SelectionKey.OP_READ : SelectionKey.OP_WRITE);
                if (selector.select(batch == null ? 10 : 1000) > 0 && batch != null) {
                    broker.write(batch);
                    if (!batch.hasRemaining() && batches.remove(batch))
                        release();
                }
                selector.selectedKeys().clear();
            }
        }

        void publishTrace() throws Exception { batches.add(allocate()); }

        public void run() throws Exception {
            SocketChannel broker =
                SocketChannel.open(new InetSocketAddress(HOST, upstream("sink")));
            broker.socket().setSendBufferSize(64 << 10);
            daemon("producer-network-thread", () -> sendBatches(broker));
            traffic(Jetty.start(24, path -> publishTrace()), "/rpc", 30);
            peers("stall");
            while (batches.size() < 16)
                sleep(100);
            serve();
        }
    }

    /** One client of a broadcast stops reading, so nobody gets events. */
    static class Broadcast implements Job {
        final List<AsyncContext> clients = new CopyOnWriteArrayList<>();
        volatile long lastRound = System.nanoTime();

        void broadcast(String event) {
            for (AsyncContext client : clients) {
                try {
                    client.getResponse().getOutputStream().print("data: " + event + "\n\n");
                    client.getResponse().flushBuffer();
                } catch (IOException e) {
                    clients.remove(client);
                }
            }
            lastRound = System.nanoTime();
        }

        int open() throws Exception {
            return Tomcat.servlet(20, (request, response) -> {
                AsyncContext client = request.startAsync();
                client.setTimeout(0);
                clients.add(client);
            });
        }

        public void run() throws Exception {
            int port = open();
            String prices = text(60_000);
            ExecutorService broadcaster = pool("sse-broadcaster", 1);
            peers("hold " + port + " /events 4 reading");
            every("price-ticker", 30, () -> broadcaster.execute(() -> broadcast(prices)));
            sleep(1500);
            peers("hold " + port + " /events 1 asleep");
            while (System.nanoTime() - lastRound < 1_000_000_000L)
                sleep(100);
            serve();
        }
    }

    /** The log collector stops reading, and log4j's socket appender blocks every request. */
    static class LogSocket implements Job {
        volatile long lastLine = System.nanoTime();

        public void run() throws Exception {
            String settings =
                "<Configuration><Appenders><Socket name='logstash' host='" + HOST + "' port='" +
                upstream("sink") + "'><PatternLayout pattern='%m%n'/></Socket></Appenders>"
                +
                "<Loggers><Root level='info'><AppenderRef ref='logstash'/></Root></Loggers></Configuration>";
            Files.write(Paths.get("log4j2.xml"), settings.getBytes());
            System.setProperty("log4j.configurationFile", "log4j2.xml");
            org.apache.logging.log4j.Logger log =
                org.apache.logging.log4j.LogManager.getLogger("api");
            String payload = text(60_000);
            traffic(Jetty.start(24, path -> {
                log.info("{} {}", path, payload);
                lastLine = System.nanoTime();
            }), "/api", 40);
            peers("stall");
            while (System.nanoTime() - lastLine < 1_000_000_000L)
                sleep(100);
            serve();
        }
    }

    static class Redactor extends AppenderBase<ILoggingEvent> {
        final Pattern address = Pattern.compile("(\\w+\\s?){1,40}@internal\\.corp");

        String redact(String line) { return address.matcher(line).replaceAll("***"); }

        protected void append(ILoggingEvent event) { sink = redact(event.getFormattedMessage()); }
    }

    /** A masking pattern backtracks on one long message, under the appender's lock. */
    static class Masking implements Job {
        public void run() throws Exception {
            ch.qos.logback.classic.LoggerContext context =
                new ch.qos.logback.classic.LoggerContext();
            Redactor redactor = new Redactor();
            redactor.setContext(context);
            redactor.start();
            ch.qos.logback.classic.Logger log = context.getLogger("api");
            log.addAppender(redactor);
            int port = Jetty.start(24, path -> log.info("GET {}", path));
            traffic(port, "/item/#", 15);
            peers("hold " + port +
                  " /reset/9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f0 1 reading");
            serve();
        }
    }
}
