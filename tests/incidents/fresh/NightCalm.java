import com.mchange.v2.c3p0.ComboPooledDataSource;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.io.*;
import java.net.*;
import java.sql.Connection;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import okhttp3.*;

/** Healthy JVMs that wait a lot. */
public class NightCalm extends Night {
    public static void main(String[] args) throws Exception { launch(NightCalm.class, args); }

    /** Main awaits a long batch, whose workers get through their queue. */
    static class Reindex {
        static void run() throws Exception {
            startUpstream();
            ExecutorService workers = pool("reindex", 6);
            CompletableFuture<?>[] parts = new CompletableFuture<?>[ 20_000 ];
            for (int i = 0; i < parts.length; i++)
                parts[i] = CompletableFuture.runAsync(task(() -> get(url(300, 2000))), workers);
            ready();
            CompletableFuture.allOf(parts).join();
        }
    }

    /** A service keeps a helper process, whose two outputs are read and are quiet. */
    static class Sidecar {
        static void run() throws Exception {
            Process helper = new ProcessBuilder(
                                 "/usr/bin/python3", "-c",
                                 UPSTREAM.replace("    def do_GET",
                                                  "    def log_message(*a): pass\n    def do_GET"))
                                 .start();
            BufferedReader out = reader(helper.getInputStream()),
                           err = reader(helper.getErrorStream());
            upstream = Integer.parseInt(out.readLine());
            daemon("helper-stdout", () -> out.lines().forEach(System.out::println));
            daemon("helper-stderr", () -> err.lines().forEach(System.out::println));
            daemon("helper-watchdog", () -> say("exit", helper.waitFor()));
            Executors.newScheduledThreadPool(1, named("render"))
                .scheduleWithFixedDelay(task(() -> get(url(30, 500))), 0, 500,
                                        TimeUnit.MILLISECONDS);
            serve();
        }
    }

    /** Main awaits a child that writes a backup to a file, bit by bit. */
    static class Backup {
        static void run() throws Exception {
            String dump =
                "import os, time\nwhile True: os.write(1, b'row\\n' * 2000); time.sleep(0.05)";
            Process child = new ProcessBuilder("/usr/bin/python3", "-c", dump)
                                .redirectErrorStream(true)
                                .redirectOutput(new File("backup.sql"))
                                .start();
            ready();
            child.waitFor();
        }
    }

    /** At night: an idle pool, a timer, workers in Object.wait, and a quiet UDP port. */
    static class BackOffice {
        static final Deque<String> mail = new ArrayDeque<>();

        static void nextMail() throws InterruptedException {
            synchronized (mail) {
                while (mail.isEmpty())
                    mail.wait();
                sink = mail.remove();
            }
        }

        static void run() throws Exception {
            ComboPooledDataSource db = new ComboPooledDataSource();
            db.setDriverClass("org.postgresql.Driver");
            db.setJdbcUrl(DB);
            db.setIdleConnectionTestPeriod(5);
            crowd("mailer", 6, forever(0, BackOffice::nextMail));
            for (int i = 0; i < 10; i++) {
                try (Connection connection = db.getConnection()) {
                    query(connection, "select 1");
                }
                synchronized (mail) {
                    mail.add("invoice");
                    mail.notifyAll();
                }
            }
            DatagramSocket traps = new DatagramSocket(0, InetAddress.getByName(HOST));
            start("trap-receiver",
                  forever(0, () -> traps.receive(new DatagramPacket(new byte[512], 512))));
            ready();
            synchronized (db) { db.wait(); }
        }
    }

    /** Main blocks on an endless flow, which polls an API. */
    static class Poller {
        static void run() throws Exception {
            startUpstream();
            OkHttpClient client = new OkHttpClient();
            ready();
            Flowable.interval(0, 3, TimeUnit.SECONDS)
                .observeOn(Schedulers.io())
                .map(tick -> {
                    try (Response response =
                             client.newCall(new Request.Builder().url(url(1500, 300)).build())
                                 .execute()) {
                        return response.body().string();
                    }
                })
                .ignoreElements()
                .blockingAwait();
        }
    }

    /** Workers share one connection under a fair lock, and all get their turns. */
    static class Meters {
        static void run() throws Exception {
            Socket bus = new Socket(HOST, Integer.getInteger("echo.port"));
            Lock turn = new ReentrantLock(true);
            crowd("meter", 16, forever(50, () -> {
                      turn.lock();
                      try {
                          ask(bus);
                      } finally {
                          turn.unlock();
                      }
                  }));
            serve();
        }
    }

    /** A loader's queue is always full, so main runs some inserts itself. */
    static class Loader {
        static final ThreadLocal<Connection> connections = new ThreadLocal<>();

        static void insertChunk() throws Exception {
            if (connections.get() == null)
                connections.set(java.sql.DriverManager.getConnection(DB));
            query(connections.get(), "select pg_sleep(1.2)");
        }

        static void run() throws Exception {
            Executor writers =
                new ThreadPoolExecutor(4, 4, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(20),
                                       named("writer"), new ThreadPoolExecutor.CallerRunsPolicy());
            insertChunk();
            ready();
            submit(writers, 100_000, Loader::insertChunk);
        }
    }

    /** A chat bot's long poll returns every 25 seconds, within its read timeout. */
    static class Bot {
        static void getUpdates(OkHttpClient client, int millis) throws IOException {
            try (Response response =
                     client.newCall(new Request.Builder().url(url(millis, 20)).build()).execute()) {
                sink = response.body().string();
            }
        }

        static void run() throws Exception {
            startUpstream();
            OkHttpClient client =
                new OkHttpClient.Builder().readTimeout(35, TimeUnit.SECONDS).build();
            for (int i = 0; i < 5; i++)
                getUpdates(client, 10);
            start("bot-long-poll", forever(0, () -> getUpdates(client, 25_000)));
            serve();
        }
    }
}
