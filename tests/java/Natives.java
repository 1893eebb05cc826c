import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.concurrent.CountDownLatch;

/** Threads that stand still in native code. Then it takes commands, one a line. */
public class Natives {
    static native long countSignals();
    static native void sleepUninterruptibly();
    synchronized native void block();
    static synchronized native void callBack(Runnable task);
    static native void blockInHandler();
    static native void startNativeThread();
    static native void enterMonitor(Object lock);
    static native void crash();

    static void meet(CountDownLatch both) throws InterruptedException {
        both.countDown();
        both.await();
    }

    static void startDeadlock() {
        Object first = new Object(), second = new Object();
        CountDownLatch both = new CountDownLatch(2);
        Zoo.start("jni left", () -> {
            synchronized (first) {
                meet(both);
                enterMonitor(second);
    }
});
Zoo.start("jni right", () -> {
    enterMonitor(second);
    meet(both);
    synchronized (first) { Zoo.sink = null; }
});
}

public static void main(String[] args) throws Exception {
    System.loadLibrary("natives");
    countSignals();
    for (int i = 0; i < 5000; i++)
        callBack(() -> {});
    Zoo.start("in jni", () -> new Natives().block());
    Zoo.start("called back", () -> callBack(() -> callBack(Zoo::forever)));
    Zoo.start("in handler", Natives::blockInHandler);
    Zoo.start("sleeping", () -> Thread.sleep(Long.MAX_VALUE));
    startDeadlock();
    startNativeThread();
    for (String kind : args)
        Zoo.start("busy " + kind, () -> Busy.loop(kind));
    Thread.sleep(400);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("ready");
    for (String command; (command = input.readLine()) != null;)
        if (command.equals("count"))
            System.out.println("signals " + countSignals());
        else if (command.equals("crash"))
            Zoo.start("crashing", Natives::crash);
        else
            Zoo.start("stuck in the kernel", Natives::sleepUninterruptibly);
}
}
