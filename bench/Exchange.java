import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.Deflater;

/**
 * A saturated server with a thread for each connection, and its clients. It times one method by
 * its threads' own CPU clocks. Usage: Exchange CONNECTIONS STEPS [DEFLATED_BYTES]. Each line of
 * input is answered with the nanoseconds of CPU that `price` has used, and that the process has.
 */
public class Exchange {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final LongAdder PRICING = new LongAdder();
    static volatile long result;

    interface Talk {
        void run() throws IOException;
    }

    static void start(String name, Talk talk) {
        Crowd.start(name, () -> {
            try {
                talk.run();
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    static long price(int steps) { return Split.work(result, steps); }

    static void timePrice(int steps) {
        long start = THREADS.getCurrentThreadCpuTime();
        result = price(steps);
        PRICING.add(THREADS.getCurrentThreadCpuTime() - start);
    }

    static void serve(Socket socket, int steps, int deflatedBytes) throws IOException {
        byte[] page = new byte[deflatedBytes], packed = new byte[deflatedBytes + 64];
        new Random(1).nextBytes(page);
        Deflater deflater = new Deflater();
        socket.setTcpNoDelay(true);
        while (socket.getInputStream().read() >= 0) {
            timePrice(steps);
            if (deflatedBytes > 0) {
                deflater.reset();
                deflater.setInput(page);
                deflater.finish();
                deflater.deflate(packed);
            }
            socket.getOutputStream().write(1);
        }
    }

    static void order(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        do
            socket.getOutputStream().write(1);
        while (socket.getInputStream().read() >= 0);
    }

    static void answerInput() throws Exception {
        OperatingSystemMXBean system =
            (OperatingSystemMXBean)ManagementFactory.getOperatingSystemMXBean();
        Thread.sleep(2000);
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        while (input.readLine() != null)
            System.out.println(PRICING.sum() + " " + system.getProcessCpuTime());
    }

    public static void main(String[] args) throws Exception {
        int steps = Integer.parseInt(args[1]);
        int deflatedBytes = args.length > 2 ? Integer.parseInt(args[2]) : 0;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerSocket listener = new ServerSocket(0, 1, loopback);
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Socket client = new Socket(loopback, listener.getLocalPort());
            Socket server = listener.accept();
            start("worker-" + i, () -> serve(server, steps, deflatedBytes));
            start("client-" + i, () -> order(client));
        }
        answerInput();
    }
}
