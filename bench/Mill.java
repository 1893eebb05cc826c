import java.util.concurrent.locks.LockSupport;

/**
 * A healthy server that uses every processor: each thread computes and allocates for a request, and
 * then waits a moment. Usage: Mill THREADS DEPTH. It ends with its input.
 */
public class Mill {
    static volatile Object reply;

    static void serve() {
        long[] data = new long[64];
        data[0] = Split.work(System.nanoTime(), 200_000);
        reply = data;
        LockSupport.parkNanos(10_000_000);
    }

    public static void main(String[] args) throws Exception {
        int depth = Integer.parseInt(args[1]);
        for (int i = 0; i < Integer.parseInt(args[0]); i++)
            new Thread(() -> {
                for (;;)
                    Crowd.route(depth, Mill::serve);
            }, "worker-" + i).start();
        Thread.sleep(5000);
        System.out.println("ready");
        while (System.in.read() >= 0)
            continue;
        System.exit(0);
    }
}
