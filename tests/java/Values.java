import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/**
 * Threads that stand in frames whose values the tests know. With "hot" the methods are compiled
 * first; with "deoptimized" they are thrown back to the interpreter while the threads stand.
 */
public class Values {
    enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "green";
            }
        }
    }

    static class Base {
        long wide;
        byte narrow;
    }

    /** Its declared order is not that of its offsets, and `gap` fills a hole among Base's. */
    static final class Point extends Base {
        short gap;
        double weight;
        String label;
        int x;
        Point self;
    }

    static class Hook {
        int answer() { return 1; }
    }

    static volatile boolean stands, spins;
    static volatile long sink;
    static volatile Object escaped;
    static Hook hook = new Hook();
    static final String LONG = String.join("", Collections.nCopies(500, "ab"));
    static final String HOSTILE =
        "a\"\n\tat Evil.frame(E.java:1)\u001b[2J</script>\0\u00e9\ud83d\ude00";

    /** The tests keep this from being inlined or compiled. */
    static void stand() {
        while (stands)
            LockSupport.park();
    }

    static void use(Object... values) { escaped = values; }

    static void primitives(boolean yes, byte small, char letter, short medium, int count,
                           long cents, float ratio, double price) {
        long big = cents * 1_000_000_007L;
        double half = price / 2;
        int constant = -7;
        long longConstant = 0x1234567890L;
        double doubleConstant = 2.718281828459045;
        float floatConstant = 1e10f;
        stand();
        use(yes, small, letter, medium, count, cents, ratio, price, big, half, constant,
            longConstant, doubleConstant, floatConstant);
    }

    void references(String text, String cut, Integer boxed, Colour colour, Class<?> type,
                    List<String> list, Map<Integer, Integer> map, int[] array, Object nothing) {
        String literal = "literal";
        inlined(list.size() + 39, text);
        use(this, text, cut, boxed, colour, type, list, map, array, nothing, literal);
    }

    static void inlined(int answer, String same) {
        stand();
        sink = answer + same.length();
    }

    static void replaced(int seed, String label) {
        Point point = new Point();
        point.wide = seed * 10_000_000_000L;
        point.narrow = (byte)-seed;
        point.gap = (short)(seed * 100);
        point.weight = seed / 4.0;
        point.label = label;
        point.x = seed;
        long[] pair = new long[2];
        pair[0] = seed;
        pair[1] = -1;
        String copy = new String(label);
        stand();
        sink = point.wide + point.narrow + point.gap + (long)point.weight + point.label.length() +
               point.x + pair[0] + pair[1] + copy.length();
    }

    /** One slot has a reference on one path and a number on the other; another is out of scope. */
    static void scopes(int unused, boolean branch, long kept) {
        if (branch) {
            String stale = new String("stale");
            String staler = new String("staler");
            use(stale, staler);
        } else {
            int number = (int)sink;
            use(number);
        }
        try {
            switch ((int)kept) {
            case 1:
            case 2:
            case 3:
                throw new IllegalStateException();
            default:
                stand();
            }
        } catch (IllegalStateException ignored) {
            sink = 0;
        }
        sink = kept + hook.answer();
    }

    static void spin(int fixed) {
        for (long turn = 0; spins; turn++)
            sink = turn + fixed;
    }

    static List<Runnable> jobs(int seed) {
        Map<Integer, Integer> map = new ConcurrentHashMap<>();
        map.put(1, 2);
        map.put(3, 4);
        List<String> list = new ArrayList<>(Arrays.asList("a", "b", "c"));
        return Arrays.asList(
            ()
                -> primitives(seed > 0, (byte)-seed, (char)(0x20ac + seed), (short)(-300 * seed),
                              7 * seed, -3L * seed, seed / 10f, seed * 19.99),
            ()
                -> new Values().references(HOSTILE, LONG, 1000 + seed, Colour.GREEN, String[].class,
                                           list, map, new int[seed], null),
            () -> replaced(seed, "label"), () -> scopes(11 * seed, seed % 2 == 1, 33L * seed));
    }

    static Thread thread(String kind, Runnable job) throws Exception {
        if (kind.equals("platform"))
            return new Thread(job);
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (Thread)Class.forName("java.lang.Thread$Builder")
            .getMethod("unstarted", Runnable.class)
            .invoke(builder, job);
    }

    static void spell() {
        for (char[] letters = new char[10000];;)
            escaped = new String(letters);
    }

    public static void main(String[] words) throws Exception {
        for (int i = 0; words[0].matches("hot|deoptimized") && i < 30_000; i++)
            jobs(i % 5 + 1).forEach(Runnable::run);
        stands = true;
        String[] names = {"primitives", "references", "replaced", "scopes"};
        for (int i = 0; i < names.length; i++) {
            Thread thread = thread(words[1], jobs(3).get(i));
            thread.setName(names[i]);
            thread.setDaemon(true);
            thread.start();
            while (thread.getState() != Thread.State.WAITING)
                Thread.sleep(1);
        }
        if (words[0].equals("deoptimized"))
            escaped = Class.forName("Values$Other").getDeclaredConstructor().newInstance();
        if (spins = words[0].equals("spinning")) {
            Thread spinner = new Thread(() -> spin(5), "spinner");
            spinner.setDaemon(true);
            spinner.start();
        }
        if (words[0].equals("spelling")) {
            Thread speller = new Thread(Values::spell, "speller");
            speller.setDaemon(true);
            speller.start();
        }
        /* Whatever the frames refer to has moved by now. */
        for (int i = 0; i < 200_000; i++)
            escaped = new byte[200];
        System.gc();
        System.out.println("ready");
        while (System.in.read() >= 0)
            ;
    }

    static class Other extends Hook {
        @Override
        int answer() {
            return 2;
        }
    }
}
