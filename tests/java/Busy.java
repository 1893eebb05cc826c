import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;

/**
 * Threads that never stand still. Each "busy" one runs Busy.work under Busy.loop, and the names of
 * the methods a to d say who may call whom: a frame that is lost or invented shows.
 */
public class Busy {
    static volatile Object sink;
    static volatile int number;
    static final Object SHARED = new Object();
    static final IntUnaryOperator[] OPERATORS = {x -> x + 1, x -> x * 3, x -> x ^ 5, x -> x >> 1};
    static final MethodHandle HANDLE = handle();

    static MethodHandle handle() {
        try {
            return MethodHandles.lookup().findStatic(Busy.class, "a",
                                                     MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException(failure);
        }
    }

    static int a(int n) { return n <= 0 ? 1 : b(n - 1) + b(n - 2); }
    static int b(int n) { return n <= 0 ? 2 : c(n - 1, n, n, n, n, n, n, n, n); }
    static int c(int n, long o, long p, long q, long r, long s, long t, long u, double v) {
        return d(n) + (int)(o + p + q + r + s + t + u + v);
    }
    static int d(int n) { return a(n) + 1; }

    static void raise(int depth) {
        if (depth == 0)
            throw new IllegalStateException();
        raise(depth - 1);
    }

    /** Loaded again and again; compiled for one branch, it then takes the other. */
    public static class Fickle implements Callable<Object> {
        static int step(int i) { return i < 25_000 ? i : Integer.toString(i).length(); }
        public Object call() {
            int sum = 0;
            for (int i = 0; i < 30_000; i++)
                sum += step(i);
            return sum;
        }
    }

    static final Method UPCALL = Arrays.stream(Busy.class.getDeclaredMethods())
                                     .filter(it -> it.getName().equals("upcall"))
                                     .findAny()
                                     .get();

    static void upcall(int depth) throws Exception {
        if (depth > 0)
            UPCALL.invoke(null, depth - 1);
    }

    static void reload() throws Exception {
        URL home = Busy.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {home}, null)) {
            sink = ((Callable<?>)loader.loadClass("Busy$Fickle").getConstructor().newInstance())
                       .call();
        }
    }

    static void work(String kind, byte[] bytes, int round) throws Throwable {
        switch (kind) {
        case "calls":
            number = a(12);
            break;
        case "dispatch":
            for (int i = 0; i < 1000; i++)
                round = OPERATORS[i & 3].applyAsInt(round);
            number = round + (int)HANDLE.invokeExact(3);
            break;
        case "intrinsics":
            System.arraycopy(bytes, 0, bytes, 1, 4000);
            Arrays.fill(bytes, (byte)round);
            sink = MessageDigest.getInstance("SHA-256").digest(bytes);
            number =
                (int)(Math.pow(round, 1.5) + Math.sin(round) + Math.log(round) + System.nanoTime());
            sink = new BigInteger(1, Arrays.copyOf(bytes, 200)).pow(2);
            break;
        case "allocation":
            sink = round % 2 == 0 ? new Object[round % 500] : new int[3][round % 50];
            break;
        case "exceptions":
            try {
                raise(5);
            } catch (IllegalStateException expected) {
                number = new Object().hashCode();
            }
            break;
        case "locks":
            synchronized (SHARED) { number = a(4); }
            break;
        case "upcalls": // through the VM, if reflection is told not to generate code
            upcall(round % 5);
            break;
        case "classes":
            reload();
            break;
        default:
            Thread child = new Thread(() -> number = a(6), "child");
            child.start();
            child.join();
        }
    }

    static void loop(String kind) throws Throwable {
        byte[] bytes = new byte[4096];
        for (int round = 1;; round = round % 1_000_000 + 1)
            work(kind, bytes, round);
    }

    public static void main(String[] args) throws Exception {
        String all = "calls dispatch intrinsics allocation exceptions locks locks classes threads";
        for (String kind : args.length > 0 ? args : all.split(" "))
            Zoo.start("busy " + kind, () -> loop(kind));
        Thread.sleep(500);
        Idle.main(null);
    }
}
