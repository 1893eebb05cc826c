import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/** Holds new locks, which lie where its old ones lay before a collection moved them. */
public class Successors {
    static class Token extends AbstractQueuedSynchronizer {
        Token() { setExclusiveOwnerThread(Thread.currentThread()); }
        void drop() { setExclusiveOwnerThread(null); }
    }

    static volatile Object garbage;

    public static void main(String[] arguments) throws Exception {
        Token[] tokens = new Token[Integer.parseInt(arguments[0])];
        for (int round = 0; round < 3; round++) {
            System.gc();
            for (int i = 0; i < tokens.length; i++) {
                if (tokens[i] != null)
                    tokens[i].drop();
                tokens[i] = new Token();
                garbage = new byte[4000];
            }
        }
        Idle.main(null);
        garbage = tokens;
    }
}
