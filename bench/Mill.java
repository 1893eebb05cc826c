import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/**
 * A healthy server that uses every processor: each thread computes and allocates for a request, and
 * then waits a moment. Usage: Mill THREADS DEPTH. It answers input as Split does.
 */
public class Mill {
    static final LongAdder REQUESTS = new LongAdder();
    static volatile Object reply;

    static void serve() {
        long[] data = new long[64];
        data[0] = Split.work(System.nanoTime(), 200_000);
        reply = data;
        REQUESTS.increment();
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
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        while (input.readLine() != null)
            System.out.println(REQUESTS.sum() + " " + System.nanoTime());
        System.exit(0);
    }
}
