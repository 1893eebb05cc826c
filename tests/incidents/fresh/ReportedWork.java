import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.zaxxer.hikari.HikariDataSource;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.io.IOException;
import java.net.Socket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericObjectPool;

/** Threads that wait for something inside their own JVM. */
public class ReportedWork {
    public static void main(String[] args) throws Exception {
        ReportedKit.launch(ReportedWork.class, args);
    }

    static class Sessions extends BasePooledObjectFactory<Socket> {
        final GenericObjectPool<Socket> clients = new GenericObjectPool<>(this);

        @Override
        public Socket create() throws IOException {
            return ReportedKit.connect(ReportedKit.port("echo"));
        }

        @Override
        public PooledObject<Socket> wrap(Socket socket) {
            return new DefaultPooledObject<>(socket);
        }

        boolean lookUp(int key) throws Exception {
            Socket client = clients.borrowObject();
            client.getOutputStream().write(key);
            if (client.getInputStream().read() == 0)
                return false; // a miss does not give the client back
            clients.returnObject(client);
            return true;
        }

        static void run() throws Exception {
            Sessions sessions = new Sessions();
            AtomicInteger keys = new AtomicInteger();
            int port = ReportedKit.Web.start(
                20, 500, (in, out) -> sessions.lookUp(keys.incrementAndGet() % 2));
            ReportedKit.Web.send(port, 50);
        }
    }

    static class Columns {
        final BlockingQueue<Socket> available = new ArrayBlockingQueue<>(4);

        Socket borrowClient() throws InterruptedException {
            Socket client;
            do
                client = available.poll(100, TimeUnit.MILLISECONDS);
            while (client == null);
            return client;
        }

        void readRow() throws Exception {
            Socket client = borrowClient();
            try {
                client.setSoTimeout(100);
                client.getInputStream().read();
                available.add(client);
            } catch (IOException e) {
                client.close(); // and none is made in its place
            }
        }

        static void run() throws Exception {
            Columns columns = new Columns();
            for (int i = 0; i < 4; i++)
                columns.available.add(ReportedKit.connect(ReportedKit.port("peer")));
            ReportedKit.traffic(FreshKit.pool("query", 10), 80, columns::readRow);
            FreshKit.pause(1000);
        }
    }

    static class Orders {
        static void searchOrders(HikariDataSource source) throws SQLException {
            try (Connection connection = source.getConnection()) {
                ReportedKit.sql(connection, "select pg_sleep(4)");
            }
        }

        static void run() {
            HikariDataSource source = new HikariDataSource();
            source.setJdbcUrl(System.getProperty("db.url"));
            source.setPoolName("orders-db");
            source.setMaximumPoolSize(4);
            ReportedKit.traffic(FreshKit.pool("rpc", 60), 25, () -> searchOrders(source));
            FreshKit.pause(2000);
        }
    }

    static class Previews {
        final Map<String, byte[]> images = new HashMap<>();

        byte[] previewOf(String name) throws Exception {
            synchronized (this) {
                if (images.containsKey(name)) {
                    while (images.get(name) == null)
                        wait();
                    return images.get(name);
                }
                images.put(name, null);
            }
            byte[] image = render(name); // a failure leaves the mark in place
            synchronized (this) {
                images.put(name, image);
                notifyAll();
            }
            return image;
        }

        byte[] render(String name) throws IOException { throw new IOException("bad " + name); }

        static void run() throws Exception {
            Previews previews = new Previews();
            int port = ReportedKit.Web.start(16, 500, (in, out) -> previews.previewOf("logo"));
            ReportedKit.Web.send(port, 30);
        }
    }

    static class Audit {
        static void publishEntry(RingBuffer<long[]> ring) {
            ring.publishEvent((entry, sequence) -> entry[0] = sequence);
        }

        static void run() {
            Disruptor<long[]> disruptor =
                new Disruptor<>(() -> new long[1], 64, FreshKit.named("audit-writer"));
            EventHandler<long[]> writer = (entry, sequence, isLast) -> {
                if (entry[0] == 20) // by default, an exception ends the consumer
                    throw new IllegalArgumentException("malformed entry");
            };
            disruptor.handleEventsWith(writer);
            RingBuffer<long[]> ring = disruptor.start();
            FreshKit.startMany("request", 4, FreshKit.every(10, () -> publishEntry(ring)));
        }
    }

    static class Buckets {
        static String openBucket(String name) {
            return Single.just(name).subscribeOn(Schedulers.computation()).blockingGet();
        }

        static void storeDocument() {
            Single.just("archive")
                .observeOn(Schedulers.computation())
                .map(Buckets::openBucket)
                .blockingGet();
        }

        static void run() {
            System.setProperty("rx3.computation-threads", "2");
            FreshKit.startMany("writer", 8, FreshKit.every(1, Buckets::storeDocument));
        }
    }

    static class Devices {
        static void logInUntilAccepted() throws Exception {
            try (Socket device = ReportedKit.connect(ReportedKit.port("echo"))) {
                while (true) {
                    device.getOutputStream().write(0);
                    if (device.getInputStream().read() == 1)
                        return;
                    Thread.sleep(1000);
                }
            }
        }

        static void run() {
            ExecutorService pool = FreshKit.pool("device", 2);
            for (int i = 0; i < 2; i++)
                pool.execute(FreshKit.unchecked(Devices::logInUntilAccepted));
            ReportedKit.traffic(pool, 50, () -> FreshKit.pause(5));
        }
    }

    static class World {
        final ReentrantReadWriteLock objects = new ReentrantReadWriteLock(true);
        final ReentrantLock party = new ReentrantLock();
        final CountDownLatch race = new CountDownLatch(2);

        void broadcastMove() {
            objects.readLock().lock();
            FreshKit.meet(race);
            party.lock();
            party.unlock();
            objects.readLock().unlock();
        }

        void leaveParty() {
            party.lock();
            FreshKit.meet(race);
            objects.writeLock().lock();
            objects.writeLock().unlock();
            party.unlock();
        }

        void look() {
            objects.readLock().lock();
            objects.readLock().unlock();
        }

        static void run() {
            World world = new World();
            ExecutorService pool = FreshKit.pool("packet", 12);
            FreshKit.start("world-timer", world::broadcastMove);
            pool.execute(world::leaveParty);
            ReportedKit.traffic(pool, 50, world::look);
        }
    }

    static class Reaper {
        static void reclaimAbandoned(BlockingQueue<Runnable> abandoned) {
            while (true) {
                try {
                    abandoned.take().run();
                } catch (InterruptedException e) {
                    // Taken for spurious, so shutdownNow has no effect.
                }
            }
        }

        static void stopWorkers(ExecutorService pool) throws InterruptedException {
            pool.shutdownNow();
            while (!pool.awaitTermination(10, TimeUnit.SECONDS))
                System.err.println("still stopping");
        }

        static void run() {
            ExecutorService pool = FreshKit.pool("reclaimer", 1);
            pool.execute(() -> reclaimAbandoned(new LinkedBlockingQueue<>()));
            Runtime.getRuntime().addShutdownHook(
                new Thread(FreshKit.unchecked(() -> stopWorkers(pool)), "closer"));
            FreshKit.start("announcer", FreshKit::ready);
            System.exit(0);
        }
    }
}
