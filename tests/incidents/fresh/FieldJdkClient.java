import java.io.InputStream;
import java.net.URI;
import java.net.http.*;
import java.time.Duration;

/** Needs Java 11. */
public class FieldJdkClient extends FieldKit {
    public static void main(String[] args) throws Exception { launch(FieldJdkClient.class, args); }

    /** The request's timeout ends with the headers, and the body stops halfway. */
    static class HalfBody implements Job {
        final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

        void readFeed(int port) throws Exception {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url(port, "/feed")))
                                      .timeout(Duration.ofSeconds(5))
                                      .build();
            try (InputStream body =
                     client.send(request, HttpResponse.BodyHandlers.ofInputStream()).body()) {
                sink = body.readAllBytes();
            }
        }

        public void run() throws Exception {
            int port = upstream("http 0.02");
            every("feed-poller", 300, () -> readFeed(port));
            sleep(2000);
            peers("stall");
            serve();
        }
    }
}
