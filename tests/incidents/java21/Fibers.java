import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Virtual threads. */
public class Fibers extends Stage {
    static final ExecutorService REQUESTS =
        Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("request-", 1).factory());

    static void virtual(String name, Job job) { Thread.ofVirtual().name(name).start(task(job)); }

    static void transfer(Lock from, Lock to) {
        from.lock();
        meet(Ledger.BOTH);
        to.lock();
    }

    static void fetchRates() throws Exception { askPeer(); }

    static void priceItem() throws Exception {
        synchronized (new Object()) { askPeer(); }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
        case "database":
            Orders.open("hikari");
            Orders.drain(args[1], REQUESTS);
            submit(REQUESTS, 2000, Orders::listOrders);
            sleep(1000);
            break;
        case "locks":
            Lock accounts = new ReentrantLock(), journal = new ReentrantLock();
            virtual("billing", () -> transfer(accounts, journal));
            virtual("reporting", () -> transfer(journal, accounts));
            break;
        case "monitors":
            virtual("billing", () -> Ledger.transfer(Ledger.ACCOUNTS, Ledger.JOURNAL));
            start("reporting", () -> Ledger.transfer(Ledger.JOURNAL, Ledger.ACCOUNTS));
            break;
        case "peer":
            submit(REQUESTS, 100, Fibers::fetchRates);
            break;
        case "holder":
            virtual("session-keeper", Peers::renewSession);
            sleep(300);
            submit(REQUESTS, 500, Peers::renewSession);
            break;
        case "carriers":
            submit(REQUESTS, 50, Fibers::priceItem);
            break;
        case "address":
            virtual("signup",
                    () -> Shop.validateAddress("wolfeschlegelsteinhausenbergerdorffvoralte!"));
            break;
        case "idle":
            for (int i = 0; i < 2000; i++) {
                BlockingQueue<String> mailbox = new LinkedBlockingQueue<>();
                Shop.kept.add(mailbox);
                submit(REQUESTS, 1, forever(0, mailbox::take));
            }
            break;
        case "loaded":
            Semaphore limit = new Semaphore(20);
            submit(REQUESTS, 500, forever(0, () -> {
                       limit.acquire();
                       Thread.sleep(20);
                       limit.release();
                       Thread.sleep(20);
                   }));
            break;
        case "loaded-database":
            Orders.open("hikari");
            submit(REQUESTS, 100, forever(20, Orders::listOrders));
            break;
        default:
            unknown(args[0]);
        }
        serve();
    }
}
