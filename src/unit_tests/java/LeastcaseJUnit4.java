import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests of JUnit 3 and 4. A method is one test, however many parameters it is run with. */
public final class LeastcaseJUnit4 extends RunListener {
    private final LeastcaseEvents events;
    /** How many runs of each test are still to end. */
    private final Map<String, Integer> left = new LinkedHashMap<>();

    private LeastcaseJUnit4(LeastcaseEvents events) {
        this.events = events;
    }

    public static void main(String[] arguments) throws Exception {
        LeastcaseEvents events = new LeastcaseEvents();
        try {
            new LeastcaseJUnit4(events).run();
        } catch (Throwable error) {
            events.broken(error);
        }
        events.stop("done", "");
    }

    private void run() throws Exception {
        Runner runner = Request.classes(events.classes.toArray(new Class<?>[0])).getRunner();
        count(runner.getDescription(), left);
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        // JUnit reports a class that it cannot load as a test of this name.
        if (left.keySet().stream().anyMatch(id -> id.endsWith("#initializationError"))) {
            events.broken(new JUnitCore().run(runner).getFailures().get(0).getException());
        }
        events.loaded(left.keySet());
        new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.isSuite() || events.wanted.contains(id(test));
            }

            @Override
            public String describe() {
                return "the tests that were asked for";
            }
        }.apply(runner);
        core.run(runner);
    }

    private static void count(Description test, Map<String, Integer> runs) {
        if (test.isTest() && test.getMethodName() != null && test.getAnnotation(Ignore.class) == null) {
            runs.merge(id(test), 1, Integer::sum);
        }
        test.getChildren().forEach(child -> count(child, runs));
    }

    private static String id(Description test) {
        return test.getClassName() + "#" + String.valueOf(test.getMethodName()).split("\\[")[0];
    }

    /** That of the test, or those in the class. */
    private static Iterable<String> ids(Failure failure) {
        Map<String, Integer> runs = new LinkedHashMap<>();
        count(failure.getDescription(), runs);
        return runs.keySet();
    }

    @Override
    public void testStarted(Description test) {
        events.start(id(test));
    }

    @Override
    public void testFailure(Failure failure) {
        ids(failure).forEach(id -> events.fail(id, failure.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        ids(failure).forEach(id -> events.end(id, "skipped"));
    }

    /** Of several reports on a test, the worst counts. */
    @Override
    public void testFinished(Description test) {
        if (left.merge(id(test), -1, Integer::sum) <= 0) {
            events.end(id(test), "passed");
        }
    }
}
