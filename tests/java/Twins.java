/**
 * Two methods that do equal work, and are inlined into one loop. Their array accesses leave records
 * at the end of the compiled code, far from where the time goes. Usage: Twins STEPS.
 */
public class Twins {
    static int[] numbers = new int[1024];
    static volatile long result;

    static long castor(long value, int steps) {
        for (int i = 0; i < steps; i++)
            value = value * 6364136223846793005L + (value >>> 29) + i;
        return value + numbers[(int)value & 1023];
    }

    static long pollux(long value, int steps) {
        for (int i = 0; i < steps; i++)
            value = value * 2862933555777941757L + (value >>> 31) + i;
        return value + numbers[(int)value & 1023];
    }

    static void both(int steps) {
        for (int i = 0; i < 10; i++)
            result = pollux(castor(result, steps), steps);
    }

    public static void main(String[] args) throws Exception {
        int steps = Integer.parseInt(args[0]);
        for (int i = 0; i < 30_000; i++)
            both(i % 100 == 0 ? steps : 10);
        Zoo.start("twins", () -> {
            for (;;)
                both(steps);
        });
        Thread.sleep(1000);
        Idle.main(null);
    }
}
