/** It is nearly always in a full collection. */
public class Collector {
    static Object[] chain;

    public static void main(String[] args) {
        for (int i = 0; i < 300_000; i++)
            chain = new Object[] {chain};
        System.out.println("ready");
        while (true)
            System.gc();
    }
}
