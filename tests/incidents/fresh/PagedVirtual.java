import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.*;

/** Services on virtual threads. */
public class PagedVirtual extends PagedKit {
    static final ExecutorService requests =
        Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("request-", 1).factory());

    public static void main(String[] args) throws Exception { play(PagedVirtual.class, args); }

    /** The client's five connections wait on a silent service, and requests pile up behind them. */
    static class Quotes {
        static final CloseableHttpClient client = HttpClients.createDefault();

        static void fetchQuote(String url) throws Exception {
            client.execute(new HttpGet(url), response -> response.getCode());
        }

        static void run() throws Exception {
            String url = upstreamUrl(5);
            fetchQuote(url);
            start("dispatcher", forever(200, () -> submit(requests, 1, () -> fetchQuote(url))));
            outageAndServe();
        }
    }

    /** Spinners take every carrier, so the thread that they wait for never runs again. */
    static class Sink {
        static final AtomicBoolean emitting = new AtomicBoolean();

        static void emitNext() {
            while (!emitting.compareAndSet(false, true))
                Thread.onSpinWait();
            if (trouble)
                sleep(300);
            emitting.set(false);
        }

        static void run() throws Exception {
            start("dispatcher", forever(50, () -> submit(requests, 1, Sink::emitNext)));
            outageAndServe();
        }
    }

    /** Healthy. Each subscriber has a thread that waits for its next message. */
    static class Inboxes {
        static void run() throws Exception {
            java.util.List<BlockingQueue<String>> inboxes = new java.util.ArrayList<>();
            for (int i = 0; i < 2000; i++) {
                BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
                inboxes.add(inbox);
                submit(requests, 1, forever(0, () -> sink = inbox.take()));
            }
            start("publisher",
                  forever(100, () -> inboxes.get((int)(Math.random() * 2000)).add("news")));
            serve();
        }
    }

    /** Healthy. A job starts all its calls at once, and a semaphore lets ten through at a time. */
    static class Crawl {
        static void run() throws Exception {
            String site = upstreamUrl(500);
            Semaphore permits = new Semaphore(10);
            submit(requests, 4000, () -> {
                permits.acquire();
                try {
                    get(site);
                } finally {
                    permits.release();
                }
            });
            ready();
            requests.close();
        }
    }
}
