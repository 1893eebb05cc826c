import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

interface Stocked {
    String[] BRANDS = {"own"};
}

/** Static fields to inspect. It prints what each collection holds, and hangs if told to exit. */
public class Shelf implements Stocked {
    enum Size { SMALL, LARGE }

    static class Item {
        static int made;
        String name;
        long cents;
        Item next;

        Item(String name, long cents) {
            this.name = name;
            this.cents = cents;
            made++;
        }
    }

    public static class Plugin { public static String owner = "nobody"; }

    static class Unready { static int answer = Integer.parseInt("42"); }

    /** The maps are large enough to be searched by hash or by order. */
    static class Index {
        static final Map<Object, String> HASHED = new HashMap<>(), LINKED = new LinkedHashMap<>(),
                                         SHARED = new ConcurrentHashMap<>();
        static final Map<Object, String> NUMBERS = new TreeMap<>(), WORDS = new TreeMap<>(),
                                         BACKWARDS = new TreeMap<>(Collections.reverseOrder());

        static void fill() {
            for (long i = -1000; i < 1000; i++) {
                for (Map<Object, String> map : Arrays.asList(HASHED, LINKED, SHARED, WORDS))
                    map.put("k" + i + "\"\\\n😀", "word " + i);
                for (Map<Object, String> map :
                     Arrays.asList(HASHED, LINKED, SHARED, NUMBERS, BACKWARDS))
                    map.put(i, "long " + i);
            }
            HASHED.put("7", "text");
            HASHED.put(Size.LARGE, "constant");
        }
    }

    /** Its hash codes collide, which turns a bin into a tree. */
    static String colliding(int bits) {
        String text = "";
        for (int i = 0; i < 4; i++)
            text += (bits >> i & 1) == 0 ? "Aa" : "BB";
        return text;
    }

    static final Item RING = new Item("first", -9);
    static final Item[] ITEMS = {RING, null, new Item("third\u001b[2J\n", 3)};
    static final Map<String, Item> BY_NAME = new HashMap<>();
    static final Map<String, Object> COLLECTIONS = new TreeMap<>();
    static final List<Integer> MANY = new ArrayList<>();
    static final long[] HUGE = new long[1 << 20];
    static final Object GATE = new Item("gate", 7);
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(3_000_000);
    static final List<Class<?>> PLUGINS = new ArrayList<>();
    static double ratio = 0.25, least = Double.MIN_VALUE;

    static void add(Object collection) {
        COLLECTIONS.put(collection.getClass().getName(), collection);
    }

    static void addAll(Collection<String> collection) {
        for (int i = 0; i < 16; i++)
            collection.add(colliding(i));
        if (collection instanceof Queue)
            for (int i = 0; i < 5; i++)
                collection.add(((Queue<String>)collection).poll());
        add(collection);
    }

    static void putAll(Map<String, String> map) {
        for (int i = 0; i < 100; i++)
            map.put("other" + i, "");
        map.clear();
        for (int i = 0; i < 16; i++)
            map.put(colliding(i).intern(), "v" + i);
        add(map);
    }

    static void addImmutable(Class<?> type, Object... elements) throws Exception {
        Class<?>[] parameters = new Class<?>[ elements.length ];
        Arrays.fill(parameters, Object.class);
        try {
            Object made = type.getMethod("of", parameters).invoke(null, elements);
            COLLECTIONS.put(type.getName() + elements.length, made);
        } catch (NoSuchMethodException e) {
            // JDK 8 has none.
        }
    }

    static void makeCollections() throws Exception {
        Arrays
            .<Collection<String>>asList(
                new ArrayList<>(), new LinkedList<>(), new Vector<>(), new ArrayDeque<>(),
                new PriorityQueue<>(), new HashSet<>(), new LinkedHashSet<>(), new TreeSet<>(),
                new CopyOnWriteArrayList<>(), new CopyOnWriteArraySet<>(),
                new ArrayBlockingQueue<>(18), new LinkedBlockingQueue<>(),
                new LinkedBlockingDeque<>(), new PriorityBlockingQueue<>(),
                new ConcurrentLinkedQueue<>(), new ConcurrentLinkedDeque<>(),
                new LinkedTransferQueue<>(), new ConcurrentSkipListSet<>(),
                ConcurrentHashMap.newKeySet(), Collections.synchronizedList(new ArrayList<>()))
            .forEach(Shelf::addAll);
        Arrays
            .<Map<String, String>>asList(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(),
                                         new Hashtable<>(), new IdentityHashMap<>(),
                                         new WeakHashMap<>(), new ConcurrentHashMap<>(),
                                         new ConcurrentSkipListMap<>())
            .forEach(Shelf::putAll);
        add(Arrays.asList("a", "b"));
        add(Collections.emptyList());
        add(Collections.singletonMap("k", "v"));
        add(Collections.unmodifiableSet(Collections.singleton("one")));
        add(EnumSet.of(Size.LARGE));
        add(new EnumMap<>(Collections.singletonMap(Size.LARGE, "l")));
        for (int count = 1; count <= 4; count++) {
            Object[] elements = Arrays.copyOf(new Object[] {"a", "b", "c", "d"}, count);
            addImmutable(List.class, elements);
            addImmutable(Set.class, elements);
            addImmutable(Map.class, elements);
        }
    }

    public static void main(String[] args) throws Exception {
        RING.next = new Item("second", 2);
        RING.next.next = RING;
        BY_NAME.put("a.b]c", RING);
        HUGE[HUGE.length - 1] = 42;
        for (int i = 0; i < 100_000; i++)
            MANY.add(i);
        makeCollections();
        Index.fill();
        Class.forName("Shelf$Unready", false, Shelf.class.getClassLoader());
        least += BRANDS.length - 1;
        URL[] path = {Shelf.class.getProtectionDomain().getCodeSource().getLocation()};
        for (String owner : new String[] {"left", "right"}) {
            PLUGINS.add(new URLClassLoader(path, null).loadClass("Shelf$Plugin"));
            PLUGINS.get(PLUGINS.size() - 1).getField("owner").set(null, owner);
        }
        System.setProperty("set.later", "é\n😀");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.out.println("exiting");
            for (;;)
                LockSupport.park();
        }));
        COLLECTIONS.forEach((name, it) -> System.out.println("holds " + name + " " + it));
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        System.gc();
        synchronized (GATE) {
            System.out.println("ready");
            String line = input.readLine();
            if (line == null)
                Runtime.getRuntime().halt(0);
        }
        System.exit(0);
    }
}
