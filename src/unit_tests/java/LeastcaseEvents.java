import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The request and the events of a run of JUnit's tests. `protocol.rs` gives the format. */
final class LeastcaseEvents {
    private static final int MAX_MESSAGE = 2000;
    private static final int MAX_FRAMES = 40;

    final boolean onlyLists;
    final Set<String> wanted;
    final List<Class<?>> classes = new ArrayList<>();
    private final String token;
    private final FileOutputStream events;

    LeastcaseEvents() throws IOException, ClassNotFoundException {
        Path request = Paths.get(".leastcase-request");
        List<String> lines = Files.readAllLines(request);
        Files.delete(request);
        token = lines.get(0);
        onlyLists = lines.get(1).equals("list");
        wanted = new HashSet<>(lines.subList(3, lines.size()));
        events = new FileOutputStream(".leastcase-events");
        ClassLoader loader = LeastcaseEvents.class.getClassLoader();
        // Build tools run tests with `assert` on.
        loader.setDefaultAssertionStatus(true);
        for (String name : lines.get(2).split(" ")) {
            Class<?> found = Class.forName(name, false, loader);
            if (!Modifier.isAbstract(found.getModifiers())) {
                classes.add(found);
            }
        }
    }

    void loaded(Collection<String> ids) {
        if (onlyLists) {
            List<String> tests = new ArrayList<>();
            ids.forEach(id -> tests.add("{\"id\":" + quoted(id) + "}"));
            stop("listing", ",\"tests\":" + tests);
        }
        tell("loaded", "");
    }

    void start(String id) {
        tell("start", ",\"id\":" + quoted(id));
    }

    void end(String id, String outcome) {
        tell("end", ",\"id\":" + quoted(id) + ",\"outcome\":" + quoted(outcome));
    }

    void fail(String id, Throwable error) {
        String fields = ",\"id\":" + quoted(id) + describe(error);
        // Its thread may still be running, and would use up the time of the tests after it.
        if (isTimeout(error)) {
            stop("end", fields);
        }
        tell("end", fields);
    }

    void broken(Throwable error) {
        stop("broken", describe(error));
    }

    /** The program may have left threads, or hooks that run at exit. */
    void stop(String event, String fields) {
        tell(event, fields);
        Runtime.getRuntime().halt(0);
    }

    private synchronized void tell(String event, String fields) {
        try {
            events.write((token + "{\"event\":\"" + event + "\"" + fields + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static boolean isTimeout(Throwable error) {
        String name = error.getClass().getName();
        return name.endsWith(".TestTimedOutException")
            || name.equals("java.util.concurrent.TimeoutException")
            || String.valueOf(error.getMessage()).contains("execution timed out after");
    }

    private static String describe(Throwable thrown) {
        Throwable error = thrown;
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        boolean isFailure = error instanceof AssertionError;
        String said = error.getMessage() == null ? "" : error.getMessage();
        if (!isFailure) {
            said = error.getClass().getSimpleName() + (said.isEmpty() ? "" : ": " + said);
        }
        List<String> frames = new ArrayList<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            boolean isLibrary = frame.getClassName().matches("(java|jdk|sun|junit|org\\.junit)\\..*");
            if (!isLibrary && frame.getFileName() != null && frame.getLineNumber() > 0 && frames.size() < MAX_FRAMES) {
                frames.add("[" + quoted(frame.getFileName()) + "," + frame.getLineNumber() + "]");
            }
        }
        String outcome = isTimeout(error) ? "timed_out" : isFailure ? "failed" : "raised";
        String message = quoted(said.substring(0, Math.min(said.length(), MAX_MESSAGE)));
        return ",\"outcome\":\"" + outcome + "\",\"message\":" + message + ",\"frames\":" + frames;
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                out.append(String.format("\\u%04x", (int) letter));
            } else {
                out.append(letter);
            }
        }
        return out.append('"').toString();
    }
}
