import jakarta.servlet.http.*;
import java.util.*;

/** API clients send no cookie, so each request leaves a session for half an hour. */
public class PagedSessions extends PagedKit {
    static class Privilege { final long[] scopes = new long[8]; }

    static class Api extends HttpServlet {
        static final Runtime VM = Runtime.getRuntime();

        protected void doGet(HttpServletRequest in, HttpServletResponse out) {
            try {
                List<Privilege> privileges = new LinkedList<>();
                in.getSession().setAttribute("privileges", privileges);
                boolean isNearlyFull = VM.totalMemory() - VM.freeMemory() > VM.maxMemory() * 0.9;
                for (int i = 0; i < (isNearlyFull ? 1000 : 3000); i++)
                    privileges.add(new Privilege());
            } catch (OutOfMemoryError e) {
                trouble = true;
            }
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] ready = "\nready\n".getBytes();
        java.io.FileOutputStream err = new java.io.FileOutputStream(java.io.FileDescriptor.err);
        err.write(ready, 0, 1);
        PagedTomcat.open(20, new Api());
        boolean said = false;
        for (int fullChecks = 0;;) {
            try {
                Thread.sleep(said ? 3_600_000 : 100);
                // The error may strike in Tomcat's own code, and end its poller.
                long used = Api.VM.totalMemory() - Api.VM.freeMemory();
                fullChecks = used > Api.VM.maxMemory() * 0.95 ? fullChecks + 1 : 0;
                trouble |= fullChecks >= 50;
                if (trouble && !said) {
                    err.write(ready);
                    said = true;
                }
            } catch (OutOfMemoryError e) {
                trouble = true;
            }
        }
    }
}
