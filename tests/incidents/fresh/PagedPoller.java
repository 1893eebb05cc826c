import java.net.URI;
import java.net.http.*;
import java.time.Duration;
import java.util.concurrent.*;

/** A status call has no request timeout, and it holds the scheduler's only thread. */
public class PagedPoller extends PagedKit {
    static final HttpClient client = HttpClient.newBuilder()
                                         .version(HttpClient.Version.HTTP_1_1)
                                         .connectTimeout(Duration.ofSeconds(10))
                                         .build();

    static void checkTaskStatus(String url) throws Exception {
        client.send(HttpRequest.newBuilder(URI.create(url)).build(),
                    HttpResponse.BodyHandlers.ofString());
    }

    public static void main(String[] args) throws Exception {
        String url = upstreamUrl(20);
        ScheduledExecutorService monitor =
            Executors.newScheduledThreadPool(1, named("task-monitor"));
        monitor.scheduleWithFixedDelay(task(() -> checkTaskStatus(url)), 0, 300,
                                       TimeUnit.MILLISECONDS);
        monitor.scheduleAtFixedRate(() -> sink = "alive", 0, 1, TimeUnit.SECONDS);
        outageAndServe();
    }
}
