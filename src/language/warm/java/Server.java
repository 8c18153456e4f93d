package leastcase.warm;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/**
 * Starts the JVM once, and gives each run of one program new classes, streams and threads.
 * `sandbox/linux/server.rs` gives the protocol. Its arguments are the main class and the two pipes.
 */
public final class Server {
    private static final InputStream STDIN = new FileInputStream(FileDescriptor.in);
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out);
    private static final OutputStream STDERR = new FileOutputStream(FileDescriptor.err);
    /** Each run that exits leaves its thread behind, and a sandbox allows only so many. */
    private static final int MAX_PARKED = 100;

    private Server() {}

    public static void main(String[] arguments) throws Exception {
        DataInputStream requests = new DataInputStream(new FileInputStream(arguments[1]));
        OutputStream replies = new FileOutputStream(arguments[2]);
        ThreadGroup threads = Thread.currentThread().getThreadGroup();
        Set<Thread> old = new HashSet<>(Arrays.asList(Thread.currentThread()));
        while (old.size() < MAX_PARKED) {
            String[] words = nextRequest(requests);
            System.setIn(new BufferedInputStream(new FilterInputStream(STDIN) {
                @Override
                public void close() {}
            }));
            Output stdout = new Output(STDOUT);
            System.setOut(new PrintStream(stdout, true, "UTF-8"));
            System.setErr(new PrintStream(new Output(STDERR), true, "UTF-8"));
            Exits.begin();
            Loader loader = new Loader();
            Thread main = new Thread(() -> callMain(loader, arguments[0], words), "main");
            main.setContextClassLoader(loader);
            main.start();
            int code = Exits.await(main, threads, old);
            // How much of such an output a JVM loses depends on its version.
            boolean isSpoilt = !FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid();
            if (stdout.holdsAny() || isSpoilt) {
                giveUp();
            }
            reply(replies, code);
        }
        Runtime.getRuntime().halt(0);
    }

    static String[] nextRequest(DataInputStream requests) throws IOException {
        byte[] bytes = new byte[requests.readInt()];
        requests.readFully(bytes);
        String[] words = new String(bytes, StandardCharsets.UTF_8).split("\0", -1);
        return Arrays.copyOf(words, words.length - 1);
    }

    static void reply(OutputStream replies, int code) throws IOException {
        replies.write(Integer.toString((code & 0xFF) << 8).concat(" 0 0\n").getBytes(StandardCharsets.UTF_8));
    }

    /** No run of this program can be made here. */
    static void giveUp() {
        try {
            STDERR.write("leastcase: this program needs a process of its own\n".getBytes(StandardCharsets.UTF_8));
        } catch (IOException closed) {
            // The run does not count either way.
        }
        Runtime.getRuntime().halt(0);
    }

    private static void callMain(Loader loader, String name, String[] words) {
        try {
            Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
            if (!Modifier.isStatic(main.getModifiers()) || main.getReturnType() != void.class) {
                giveUp();
            }
            main.setAccessible(true);
            main.invoke(null, (Object) words);
        } catch (InvocationTargetException | ExceptionInInitializerError thrown) {
            Exits.fail();
            System.err.print("Exception in thread \"main\" ");
            (thrown instanceof Error ? thrown : thrown.getCause()).printStackTrace();
        } catch (Throwable other) {
            giveUp();
        }
    }

    /** Closing it leaves the descriptor open for the next run. */
    private static final class Output extends BufferedOutputStream {
        Output(OutputStream descriptor) {
            super(descriptor);
        }

        boolean holdsAny() {
            return count > 0;
        }

        @Override
        public void close() throws IOException {
            flush();
        }
    }
}
