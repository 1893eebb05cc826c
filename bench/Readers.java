import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/**
 * Split among idle threads of two kinds: half of them sleep, and half read from a silent socket,
 * which the JVM cannot tell from native code at work. Usage: Readers IDLE_THREADS BUSY_THREADS.
 */
public class Readers {
    static final List<Socket> SILENT = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        int half = Integer.parseInt(args[0]) / 2;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        ServerSocket listener = new ServerSocket(0, 1, loopback);
        for (int i = 0; i < half; i++) {
            SILENT.add(new Socket(loopback, listener.getLocalPort()));
            Socket socket = listener.accept();
            Exchange.start("reader-" + i, () -> socket.getInputStream().read());
        }
        for (int i = 1; i < Integer.parseInt(args[1]); i++)
            Crowd.start("splitter-" + i, () -> Crowd.route(30, Split::loop));
        Split.main(new String[] {String.valueOf(half)});
    }
}
