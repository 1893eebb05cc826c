import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A healthy server that gets into trouble when it is told to, by its arguments or by a line of
 * input. With "stay" it outlives its input. The property "name" is given to its stuck threads.
 */
public class Moods {
    interface Work {
        void run() throws Exception;
    }

    static volatile boolean spins;
    static volatile Socket client;
    static int idlers;

    static Runnable quietly(Work work) {
        return () -> {
            try {
                work.run();
            } catch (Exception ended) {
                // That is how each trouble is ended.
            }
        };
    }

    static void start(String name, Work work) {
        Thread thread = new Thread(quietly(work), System.getProperty("name", name));
        thread.setDaemon(true);
        thread.start();
    }

    static void transfer(Object from, Object to, CountDownLatch both) throws Exception {
        synchronized (from) {
            both.countDown();
            both.await();
            synchronized (to) { to.hashCode(); }
        }
    }

    static void swap(ReentrantLock from, ReentrantLock to, CountDownLatch both) throws Exception {
        from.lock();
        both.countDown();
        both.await();
        to.lock();
    }

    static void askPeer(int port) throws Exception {
        client = new Socket(InetAddress.getLoopbackAddress(), port);
        client.getOutputStream().write(1);
        client.getInputStream().read();
    }

    static void spin() {
        while (spins)
            continue;
    }

    /** So many of one name would be a finding. */
    static Thread newIdler(Runnable task) {
        return new Thread(task, "idle-" + (char)('a' + ++idlers % 26) + "-" + idlers);
    }

    static void obey(String order) throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        ReentrantLock left = new ReentrantLock(), right = new ReentrantLock();
        if (order.equals("deadlock")) {
            start("teller-1", () -> transfer(left, right, both));
            start("teller-2", () -> transfer(right, left, both));
        } else if (order.equals("virtual")) {
            ExecutorService virtual = (ExecutorService)Executors
                                          .class.getMethod("newVirtualThreadPerTaskExecutor")
                                          .invoke(null);
            virtual.execute(quietly(() -> swap(left, right, both)));
            virtual.execute(quietly(() -> swap(right, left, both)));
        } else if (order.startsWith("ask=")) {
            ExecutorService pool = Executors.newFixedThreadPool(1);
            pool.execute(quietly(() -> askPeer(Integer.parseInt(order.substring(4)))));
            pool.shutdown();
        } else if (order.equals("spin")) {
            spins = true;
            start("spinner", Moods::spin);
        } else if (order.equals("calm")) {
            spins = false;
            if (client != null)
                client.close();
        } else if (order.startsWith("idle=")) {
            int count = Integer.parseInt(order.substring(5));
            ExecutorService pool = Executors.newFixedThreadPool(count, Moods::newIdler);
            for (int i = 0; i < count; i++)
                pool.execute(() -> {});
        }
    }

    public static void main(String[] args) throws Exception {
        for (String order : args)
            obey(order);
        Thread.sleep(100);
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String order; (order = input.readLine()) != null;)
            obey(order);
        if (java.util.Arrays.asList(args).contains("stay"))
            new CountDownLatch(1).await();
        System.exit(0);
    }
}
