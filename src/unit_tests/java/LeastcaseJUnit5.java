import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests of JUnit 5. A method is one test, however many tests it makes as it runs. */
public final class LeastcaseJUnit5 implements TestExecutionListener {
    private final LeastcaseEvents events;
    private TestPlan plan;
    /** The method that is running. */
    private TestIdentifier method;

    private LeastcaseJUnit5(LeastcaseEvents events) {
        this.events = events;
    }

    public static void main(String[] arguments) throws Exception {
        LeastcaseEvents events = new LeastcaseEvents();
        try {
            new LeastcaseJUnit5(events).run();
        } catch (Throwable error) {
            events.broken(error);
        }
        events.stop("done", "");
    }

    private void run() {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        events.classes.forEach(own -> request.selectors(DiscoverySelectors.selectClass(own)));
        PostDiscoveryFilter isWanted = test ->
            FilterResult.includedIf(events.onlyLists || id(test.getSource()).map(events.wanted::contains).orElse(true));
        request.filters(isWanted).configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        Launcher launcher = LauncherFactory.create();
        plan = launcher.discover(request.build());
        Set<String> ids = new LinkedHashSet<>();
        plan.getRoots().forEach(root -> collect(root, ids));
        events.loaded(ids);
        launcher.execute(plan, this);
    }

    private static Optional<String> id(Optional<TestSource> source) {
        return source
            .filter(MethodSource.class::isInstance)
            .map(MethodSource.class::cast)
            .map(own -> own.getClassName() + "#" + own.getMethodName());
    }

    private Set<String> collect(TestIdentifier test, Set<String> ids) {
        id(test.getSource()).ifPresent(ids::add);
        plan.getChildren(test).forEach(child -> collect(child, ids));
        return ids;
    }

    /** That of the method that is running, or else those in a class. */
    private Set<String> ids(TestIdentifier test) {
        Set<String> ids = new LinkedHashSet<>();
        if (method == null) {
            return collect(test, ids);
        }
        id(method.getSource()).ifPresent(ids::add);
        return ids;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (method == null && id(test.getSource()).isPresent()) {
            method = test;
        }
        if (method != null) {
            ids(test).forEach(events::start);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        ids(test).forEach(id -> events.end(id, "skipped"));
    }

    /** Of several reports on a test, the worst counts. */
    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            executionSkipped(test, "");
        } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            ids(test).forEach(id -> events.fail(id, result.getThrowable().orElseGet(AssertionError::new)));
        }
        if (test.equals(method)) {
            ids(test).forEach(id -> events.end(id, "passed"));
            method = null;
        }
    }
}
