// What ordinary programs do with Java's standard library. Prints each check that fails, then "done".
import java.io.File;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.security.SecureRandom;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.logging.FileHandler;
import java.util.stream.IntStream;

public class Ordinary {
    static void check(String name, Callable<Boolean> test) {
        try {
            if (!test.call()) System.out.println(name);
        } catch (Throwable error) {
            System.out.println(name + ": " + error);
        }
    }

    public static void main(String[] arguments) {
        Path file = Paths.get("file");
        check("temporary file", () -> {
            File temporary = File.createTempFile("ordinary", ".txt");
            temporary.deleteOnExit();
            return Files.readAllBytes(Files.write(temporary.toPath(), new byte[2])).length == 2;
        });
        check("temporary folder", () -> Files.exists(Files.createTempFile(Files.createTempDirectory("a"), "b", "")));
        check("attributes", () -> {
            Files.write(file, new byte[5]);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
            Files.setLastModifiedTime(file, FileTime.fromMillis(2000));
            Path copy = Files.copy(file, Paths.get("copy"), StandardCopyOption.COPY_ATTRIBUTES);
            return Files.getLastModifiedTime(copy).toMillis() == 2000 && copy.toFile().setExecutable(true);
        });
        check("move", () -> Files.size(Files.move(Paths.get("copy"), Files.createDirectories(Paths.get("a/b")).resolve("c"))) == 5);
        check("channels", () -> {
            FileChannel from = new RandomAccessFile("file", "rw").getChannel();
            FileChannel to = new RandomAccessFile("other", "rw").getChannel();
            return from.lock().isValid() && from.transferTo(0, 5, to) == 5 && to.map(FileChannel.MapMode.READ_ONLY, 0, 5).get() == 0;
        });
        check("watching", () -> Paths.get(".").register(FileSystems.getDefault().newWatchService(), StandardWatchEventKinds.ENTRY_CREATE).isValid());
        check("selector", () -> Selector.open().selectNow() == 0 && Pipe.open().sink().isOpen());
        check("log", () -> new FileHandler("%t/ordinary.log").getFormatter() != null);
        check("home", () -> !System.getProperty("user.name").equals("?") && Files.getOwner(file).getName().equals(System.getProperty("user.name")));
        check("host", () -> InetAddress.getByName("localhost").isLoopbackAddress());
        check("children", () -> {
            Process child = new ProcessBuilder("sleep", "5").start();
            child.destroy();
            return child.waitFor() != 0 && new ProcessBuilder("true").start().waitFor() == 0;
        });
        check("threads", () -> IntStream.range(0, 99).parallel().count() == 99 && CompletableFuture.supplyAsync(() -> true).get());
        check("random", () -> new SecureRandom().generateSeed(2).length == 2 && UUID.randomUUID().version() == 4);
        check("time", () -> ZonedDateTime.now().withZoneSameInstant(ZoneId.of("Asia/Tokyo")).getOffset().getTotalSeconds() == 9 * 3600);
        check("management", () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() > 0 && ManagementFactory.getRuntimeMXBean().getName() != null);
        System.out.println("done");
    }
}
