import java.net.URI;
import java.net.http.*;

/** The HTTP client of Java 11, whose callers wait on a future while a selector has the socket. */
public class Modern extends Stage {
    static final HttpClient CLIENT = HttpClient.newHttpClient();

    static void fetchRates(String url) throws Exception {
        CLIENT.send(HttpRequest.newBuilder(URI.create(url)).build(),
                    HttpResponse.BodyHandlers.ofString());
    }

    public static void main(String[] args) throws Exception {
        submit(pool("api", 4), 4, () -> fetchRates(PEER_URL));
        serve();
    }
}
