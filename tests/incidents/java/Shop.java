import java.io.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.regex.Pattern;

/** A JVM that runs out of something, or burns its CPU. */
public class Shop extends Stage {
    static final Deque<Cart> abandonedCarts = new ArrayDeque<>(250_000);
    static final List<Object> kept = new ArrayList<>();
    static final Pattern ADDRESS = Pattern.compile("^(([a-z]+)+\\.?)+\\1@shop$");

    static class Cart { final long[] items = new long[30]; }

    static class Pricing {
        static void quote() { sink = new byte[512]; }
    }

    /** Keeps the heap nearly full, as a cache that sheds only under pressure does. */
    static void keepCarts() {
        try {
            while (true)
                abandonedCarts.add(new Cart());
        } catch (OutOfMemoryError e) {
            // Enough to say "ready", even where memory comes in pages of 2 MiB.
            for (int i = 0; i < 20000; i++)
                abandonedCarts.poll();
        }
        System.err.println("ready");
        while (true)
            try {
                abandonedCarts.add(new Cart());
                for (int i = 0; i < 20; i++)
                    Pricing.quote();
            } catch (OutOfMemoryError e) {
                for (int i = 0; i < 100; i++)
                    abandonedCarts.poll();
            }
    }

    static void validateAddress(String text) { sink = ADDRESS.matcher(text).matches(); }

    static long nextInvoice(long number) {
        while (number != 0)
            number = number * 6364136223846793005L + 1442695040888963407L | 1;
        return number;
    }

    static void skipBlanks(Map<Integer, String> lines) {
        for (int at = 0; at < lines.size();)
            if (!lines.get(at).trim().isEmpty())
                at++;
    }

    static synchronized void issueInvoice() { sink = nextInvoice(System.nanoTime() | 1); }

    static void hashPasswords() throws Exception {
        java.security.MessageDigest digest = java.security.MessageDigest.getInstance("SHA-256");
        for (int i = 0; i < 200; i++)
            sink = digest.digest(new byte[4096]);
    }

    static void loadPlugin() {
        ClassLoader loader = new URLClassLoader(new URL[0]);
        kept.add(Proxy.newProxyInstance(loader, new Class<?>[] {java.sql.ResultSet.class},
                                        (proxy, method, arguments) -> null));
    }

    /** Takes until no more is given, and goes on trying, as a server's requests would. */
    static void exhaust(Job take) {
        System.err.print(""); // while classes can still be loaded
        for (boolean isFull = false;; isFull = true) {
            try {
                while (true)
                    take.run();
            } catch (Exception | Error e) {
                if (!isFull)
                    System.err.println("ready");
            }
            java.util.concurrent.locks.LockSupport.parkNanos(2_000_000_000L);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "carts":
            start("cart-service", Shop::keepCarts).join();
            return;
        case "address":
            start("signup", () -> validateAddress("wolfeschlegelsteinhausenbergerdorffvoralte!"));
            break;
        case "invoice":
            start("invoicing", () -> nextInvoice(1));
            break;
        case "blanks":
            start("csv-import", () -> skipBlanks(new HashMap<>(Collections.singletonMap(0, " "))));
            break;
        case "invoice-queue":
            start("invoicing", Shop::issueInvoice);
            sleep(300);
            submit(pool("api", 8), 8, Shop::issueInvoice);
            break;
        case "hash":
            ExecutorService logins = pool("login", 4);
            for (int i = 0; i < 8; i++)
                start("client-" + i,
                      forever(0, () -> logins.submit(task(Shop::hashPasswords)).get()));
            break;
        case "files":
            new File("receipt.txt").createNewFile();
            exhaust(() -> kept.add(new FileInputStream("receipt.txt")));
            return;
        case "sockets":
            exhaust(() -> kept.add(new Socket(HOST, PEER)));
            return;
        case "timers":
            exhaust(() -> kept.add(new Timer("reminder-" + kept.size())));
            return;
        case "plugins":
            exhaust(Shop::loadPlugin);
            return;
        case "buffers":
            exhaust(() -> kept.add(ByteBuffer.allocateDirect(65536)));
            return;
        case "quotes":
            say("class", Pricing.class.getName());
            start("quoting", forever(100, Pricing::quote));
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
