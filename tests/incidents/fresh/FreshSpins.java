import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;

/** Stalls that burn a core. */
public class FreshSpins {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "selector":
            new Gateway().stage();
            break;
        case "exponent":
            new Invoices().stage();
            break;
        case "map":
            new Formats().stage();
            break;
        case "counted":
            new Digest().stage();
            return;
        default:
            throw new IllegalArgumentException(args[0]);
        }
        FreshKit.serve();
    }

    static class Gateway {
        void pump(Selector selector) throws Exception {
            ByteBuffer buffer = ByteBuffer.allocateDirect(256);
            while (true) {
                selector.select();
                // The end of the stream is ignored, so the key stays ready.
                for (SelectionKey key : selector.selectedKeys())
                    ((SocketChannel)key.channel()).read(buffer);
                selector.selectedKeys().clear();
            }
        }

        void stage() throws Exception {
            Selector selector = Selector.open();
            try (ServerSocketChannel server = ServerSocketChannel.open()) {
                server.bind(FreshKit.anyPort());
                for (int i = 0; i < 3; i++) {
                    new Socket(FreshKit.LOOPBACK, server.socket().getLocalPort()).close();
                    server.accept().configureBlocking(false).register(selector,
                                                                      SelectionKey.OP_READ);
                }
            }
            FreshKit.start("gateway-io", () -> pump(selector));
        }
    }

    static class Invoices {
        void roundAmount(String amount) {
            sink = new BigDecimal(amount).setScale(2, RoundingMode.HALF_UP).signum();
        }

        void stage() {
            ExecutorService importer = FreshKit.pool("invoice-import", 1);
            for (int i = 0; i < 200; i++) {
                String amount = i % 10 == 3 ? "1e" + (40_000_000 + i) : "12.5";
                importer.execute(() -> roundAmount(amount));
            }
        }
    }

    static class Formats {
        final Map<Object, String> cache = new WeakHashMap<>();

        String formatFor(String zone) { return cache.get(zone); }

        void stage() throws Exception {
            cache.put("Aa", "yyyyMMdd");
            // Two racing resizes leave such a ring, but too rarely to wait for.
            Field table = WeakHashMap.class.getDeclaredField("table");
            table.setAccessible(true);
            for (Object entry : (Object[])table.get(cache)) {
                if (entry == null)
                    continue;
                Field next = entry.getClass().getDeclaredField("next");
                next.setAccessible(true);
                next.set(entry, entry);
            }
            // "BB" has the hash of "Aa".
            FreshKit.startMany("calendar", 2, () -> sink = formatFor("BB"));
        }
    }

    static class Digest {
        static long mix(long x, long m) { return (x * 31 + 7) % m * 8191 % (m + 2); }

        static long mix4(long x, long m) { return mix(mix(mix(mix(x, m), m), m), m); }

        // Compiled, a counted loop has no safepoint poll under the serial collector.
        static long stretchKey(int rounds, long m) {
            long x = 1;
            for (int i = 0; i < rounds; i++)
                x = mix4(mix4(mix4(mix4(x + i, m), m), m), m);
            return x;
        }

        void stage() {
            long modulus = System.nanoTime() | 1L << 40;
            for (int i = 0; i < 30_000; i++)
                sink = stretchKey(20, modulus);
            FreshKit.startMany("request", 4, FreshKit.every(20, () -> sink = new byte[1 << 18]));
            // Said first, as nothing runs once the next collection is due.
            FreshKit.ready();
            FreshKit.start("key-derivation",
                           () -> sink = stretchKey(Integer.MAX_VALUE - 100, modulus));
        }
    }
}
