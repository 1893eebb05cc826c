/**
 * Says "ready", and waits for the end of its input. Arguments rename it, and a thread of the VM.
 */
public class Idle {
    public static void main(String[] args) throws Exception {
        if (args != null && args.length > 0)
            Thread.currentThread().setName(args[0]);
        if (args != null && args.length > 1)
            for (Thread thread : Thread.getAllStackTraces().keySet())
                if (thread.getName().equals("Signal Dispatcher"))
                    thread.setName(args[1]);
        System.out.println("ready");
        while (System.in.read() >= 0)
            continue;
    }
}
