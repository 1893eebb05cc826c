import java.io.BufferedReader;
import java.io.InputStreamReader;

/** One thread that does the kind of Busy's work that was last named on the input. */
public class Turns {
    static volatile String kind = "calls";

    static void loop() throws Throwable {
        byte[] bytes = new byte[4096];
        for (int round = 1;; round = round % 1_000_000 + 1)
            Busy.work(kind, bytes, round);
    }

    public static void main(String[] args) throws Exception {
        Zoo.start("busy", Turns::loop);
        System.out.println("ready");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null;)
            kind = line;
    }
}
