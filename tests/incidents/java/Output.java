import ch.qos.logback.classic.*;
import java.io.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.function.Consumer;

/** Logging, child processes and files. */
public class Output extends Stage {
    static Consumer<String> log = System.out::println;

    static class Logback {
        static Consumer<String> open(boolean isAsync) {
            Logger root = (Logger)org.slf4j.LoggerFactory.getLogger("ROOT");
            if (isAsync) {
                AsyncAppender async = new AsyncAppender();
                async.setContext(root.getLoggerContext());
                async.setName("ASYNC");
                async.addAppender(root.getAppender("console"));
                async.start();
                root.detachAppender("console");
                root.addAppender(async);
            }
            return root::warn;
        }
    }

    static class Log4j1 {
        static Consumer<String> open(boolean isAsync) {
            org.apache.log4j.Appender console =
                new org.apache.log4j.ConsoleAppender(new org.apache.log4j.SimpleLayout());
            org.apache.log4j.Logger root = org.apache.log4j.Logger.getRootLogger();
            if (isAsync) {
                org.apache.log4j.AsyncAppender async = new org.apache.log4j.AsyncAppender();
                async.addAppender(console);
                console = async;
            }
            root.addAppender(console);
            return root::warn;
        }
    }

    static class Log4j2 {
        static Consumer<String> open(boolean isAsync) {
            if (isAsync) {
                System.setProperty(
                    "log4j2.contextSelector",
                    "org.apache.logging.log4j.core.async.AsyncLoggerContextSelector");
                System.setProperty("log4j2.asyncLoggerRingBufferSize", "256");
            }
            return org.apache.logging.log4j.LogManager.getLogger("shop")::error;
        }
    }

    static void open(String library) {
        boolean isAsync = library.endsWith("-async");
        if (library.startsWith("logback"))
            log = Logback.open(isAsync);
        else if (library.startsWith("log4j1"))
            log = Log4j1.open(isAsync);
        else if (library.startsWith("log4j2"))
            log = Log4j2.open(isAsync);
    }

    static void recordOrder() { log.accept("order " + System.nanoTime() + " has been accepted"); }

    /** Java 8 has no Process.pid, so the child tells. */
    static Process spawn(String command) throws IOException {
        return new ProcessBuilder("sh", "-c", "echo child_pid=$$ >&2; exec " + command)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    }

    static void exportArchive(String command) throws Exception { spawn(command).waitFor(); }

    static void readVersion() throws Exception { spawn("sleep 3600").getInputStream().read(); }

    static void feedFilter() throws Exception {
        spawn("cat").getOutputStream().write(new byte[1 << 20]);
    }

    static void openLedger() throws IOException {
        Path path = Paths.get(System.getProperty("lock.file"));
        FileChannel.open(path, StandardOpenOption.WRITE).lock();
    }

    static void readSpool() throws Exception {
        new ProcessBuilder("mkfifo", "orders.spool").start().waitFor();
        new FileInputStream("orders.spool").read();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "flood":
            open(args[1]);
            crowd("api", 6, forever(0, Output::recordOrder));
            sleep(1500);
            break;
        case "chatter":
            // A slow terminal: someone nearly always has the logger's lock, and others want it.
            System.setOut(new PrintStream(new OutputStream() {
                public void write(int b) {}

                public void write(byte[] bytes, int offset, int length) { sleep(2); }
            }));
            open(args[1]);
            crowd("api", 6, forever(1, Output::recordOrder));
            break;
        case "unread":
            ready();
            exportArchive("seq 1000000");
            return;
        case "slow-child":
            start("exporter", () -> exportArchive("sleep 3600"));
            break;
        case "mute-child":
            ready();
            readVersion();
            return;
        case "both-ways":
            start("exporter", Output::feedFilter);
            break;
        case "file":
            ready();
            openLedger();
            return;
        case "spool":
            ready();
            readSpool();
            return;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
