package leastcase.warm;

import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Stands in for `System.exit` and `Runtime`, and tells when a run is over. */
public final class Exits {
    private static final Exits RUNTIME = new Exits();
    private static volatile int code;
    private static volatile Thread exited;
    private static volatile Thread server;

    private Exits() {}

    /** The thread is parked and not unwound, since `finally` must not close and flush anything. */
    public static void exit(int status) {
        if (exited == null) {
            code = status;
            exited = Thread.currentThread();
            server.interrupt();
        }
        while (true) {
            Thread.interrupted();
            LockSupport.park();
        }
    }

    public static Exits getRuntime() {
        return RUNTIME;
    }

    public void halt(int status) {
        exit(status);
    }

    static void begin() {
        code = 0;
        exited = null;
        server = Thread.currentThread();
    }

    static void fail() {
        code = 1;
    }

    /** Returns the exit code. The threads in `old` are no part of this run. */
    static int await(Thread main, ThreadGroup group, Set<Thread> old) {
        try {
            for (Thread next = main; next != null; next = newThread(group, old, false)) {
                next.join();
            }
        } catch (InterruptedException exit) {
            old.add(exited);
        }
        // A thread that is left would go on into the next run.
        if (Thread.interrupted() || newThread(group, old, true) != null) {
            Server.giveUp();
        }
        return code;
    }

    private static Thread newThread(ThreadGroup group, Set<Thread> old, boolean daemonsCount) {
        Thread[] threads = new Thread[group.activeCount() + 8];
        for (int left = group.enumerate(threads); left-- > 0; ) {
            if (!old.contains(threads[left]) && (daemonsCount || !threads[left].isDaemon())) {
                return threads[left];
            }
        }
        return null;
    }
}
