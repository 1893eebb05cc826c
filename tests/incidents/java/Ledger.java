import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Locks, joins, shutdown and class initialization. */
public class Ledger extends Stage {
    static final Object ACCOUNTS = new Object(), JOURNAL = new Object();
    static final ReentrantLock BOOKS = new ReentrantLock();
    static final ReadWriteLock RATES = new ReentrantReadWriteLock();
    static final CountDownLatch BOTH = new CountDownLatch(2);

    static void transfer(Object from, Object to) {
        synchronized (from) {
            meet(BOTH);
            synchronized (to) { sink = to; }
        }
    }

    static void flush() {
        synchronized (JOURNAL) { sink = JOURNAL; }
    }

    static void closeBooks() {
        BOOKS.lock();
        meet(BOTH);
        flush();
    }

    static void bookEntry(String amount) {
        BOOKS.lock();
        sink = Integer.parseInt(amount);
        BOOKS.unlock();
    }

    static void audit() {
        synchronized (JOURNAL) {
            meet(BOTH);
            bookEntry("1");
        }
    }

    static void stopWriter() throws Exception {
        synchronized (JOURNAL) { start("journal-writer", Ledger::flush).join(); }
    }

    static void awaitFlush(ExecutorService pool) throws Exception {
        synchronized (JOURNAL) { pool.submit(Ledger::flush).get(); }
    }

    static void abort() {
        synchronized (JOURNAL) { System.exit(1); }
    }

    static void refreshRate() {
        RATES.readLock().lock();
        replaceRates();
    }

    static void replaceRates() {
        RATES.writeLock().lock();
        RATES.writeLock().unlock();
    }

    static void readRate(Job job) throws Exception {
        RATES.readLock().lock();
        job.run();
        RATES.readLock().unlock();
    }

    static void awaitApproval() throws Exception {
        synchronized (JOURNAL) {
            synchronized (ACCOUNTS) { ACCOUNTS.wait(); }
        }
    }

    static void hook(Job job) {
        Runtime.getRuntime().addShutdownHook(new Thread(task(job), "journal-closer"));
    }

    /** Gives the other thread the time to begin with its own class. */
    static <T> T later(java.util.function.Supplier<T> value) {
        meet(BOTH);
        sleep(400);
        return value.get();
    }

    static class Currency { static final Object DEFAULT = later(() -> Country.DEFAULT); }

    static class Country { static final Object DEFAULT = later(() -> Currency.DEFAULT); }

    static class Money { static final Object ZERO = later(() -> new Euro()); }

    static class Euro extends Money {}

    interface Tax {
        Object NONE = later(() -> new FlatTax());

        // Only an interface with a default method is initialized along with its classes.
        default int percent() { return 0; }
    }

    static class FlatTax implements Tax {}

    static class Settings {
        static final Object ALL = later(() -> {
            flush();
            return "";
        });
    }

    static class Tariffs { static final Object ALL = Clients.loadRate("EUR"); }

    static void race(Job first, Job second) {
        start("billing", first);
        start("reporting", () -> {
            meet(BOTH);
            second.run();
        });
    }

    static class Handle {
        final byte[] buffer = new byte[256];

        protected void finalize() throws Exception { askPeer(); }
    }

    public static void main(String[] args) throws Exception {
        ExecutorService api = pool("api", 4), batch = pool("batch", 1);
        switch (args[0]) {
        case "monitors":
            start("billing", () -> transfer(ACCOUNTS, JOURNAL));
            start("reporting", () -> transfer(JOURNAL, ACCOUNTS));
            sleep(300);
            submit(api, 4, Ledger::flush);
            break;
        case "mixed":
            start("billing", Ledger::closeBooks);
            start("reporting", Ledger::audit);
            break;
        case "join":
            start("billing", Ledger::stopWriter);
            break;
        case "future":
            start("billing", () -> awaitFlush(batch));
            break;
        case "exit-monitor":
            hook(Ledger::flush);
            start("billing", Ledger::abort);
            break;
        case "exit-join":
            Thread billing = new Thread(() -> System.exit(1), "billing");
            hook(billing::join);
            billing.start();
            break;
        case "exit-twice":
            hook(() -> System.exit(2));
            start("billing", () -> System.exit(1));
            break;
        case "exit-peer":
            hook(Stage::askPeer);
            start("billing", () -> System.exit(1));
            break;
        case "refresh":
            start("billing", Ledger::refreshRate);
            sleep(300);
            submit(api, 4, () -> readRate(() -> {}));
            break;
        case "reader":
            // The first reader has left, so the lock does not name the one that stays.
            RATES.readLock().lock();
            start("reporting", () -> readRate(Stage::askPeer));
            sleep(300);
            api.submit(task(() -> readRate(() -> {}))).get();
            RATES.readLock().unlock();
            start("billing", Ledger::replaceRates);
            sleep(300);
            submit(api, 4, () -> readRate(() -> {}));
            break;
        case "idle-holder":
            batch.submit(() -> bookEntry("n/a"));
            sleep(300);
            submit(api, 4, () -> bookEntry("1"));
            break;
        case "idle-reader":
            batch.submit(task(() -> readRate(() -> Integer.parseInt("n/a"))));
            sleep(300);
            start("billing", Ledger::replaceRates);
            break;
        case "gone-holder":
            start("importer", () -> bookEntry("n/a")).join();
            submit(api, 4, () -> bookEntry("1"));
            break;
        case "nested-wait":
            start("billing", Ledger::awaitApproval);
            sleep(300);
            submit(api, 4, Ledger::flush);
            break;
        case "init-cycle":
            start("billing", () -> sink = Currency.DEFAULT);
            start("reporting", () -> sink = Country.DEFAULT);
            break;
        case "init-super":
            race(() -> sink = Money.ZERO, () -> sink = new Euro());
            break;
        case "init-interface":
            race(() -> sink = Tax.NONE, () -> sink = new FlatTax());
            break;
        case "init-monitor":
            race(() -> sink = Settings.ALL, () -> {
                synchronized (JOURNAL) { sink = Settings.ALL;
        }
    });
    break;
case "init-peer":
    submit(api, 4, () -> sink = Tariffs.ALL);
    break;
case "handles":
    for (int i = 0; i < 50_000; i++)
        sink = new Handle();
    System.gc();
    break;
default:
    unknown(args[0]);
}
serve();
}
}
