package leastcase.warm;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Loads a program's classes anew, unless one could change what the JVM keeps from run to run. */
final class Loader extends ClassLoader {
    private static final String EXITS = "leastcase/warm/Exits";
    private static final ClassLoader CLASS_PATH = ClassLoader.getSystemClassLoader();
    private static final Map<String, byte[]> CHECKED = new ConcurrentHashMap<>();

    private static final Pattern JDK = Pattern.compile("(javax?|jdk|sun|com/sun)/.*");
    private static final Pattern PLAIN = Pattern.compile(
        "java/(lang(/(reflect|invoke|runtime|annotation))?|io|math|text|time(/\\w+)?|nio(/(file|charset))?"
            + "|util(/(function|stream|regex|random|concurrent(/\\w+)?))?)/[\\w$]+");
    private static final Pattern LASTING = Pattern.compile(
        "java/lang/(Process.*|ThreadGroup|SecurityManager|Module.*)|java/util/(ServiceLoader|ResourceBundle)");
    private static final Set<String> LASTING_METHODS = new HashSet<>(Arrays.asList(
        "setDefault", "setProperty", "clearProperty", "setProperties", "getProperties", "deleteOnExit", "load",
        "loadLibrary", "console", "inheritedChannel", "setDefaultUncaughtExceptionHandler", "ofVirtual",
        "startVirtualThread", "newVirtualThreadPerTaskExecutor", "identityHashCode", "getAllStackTraces"));

    Loader() {
        super(CLASS_PATH.getParent());
    }

    @Override
    protected URL findResource(String name) {
        return CLASS_PATH.getResource(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/');
        if (path.equals(EXITS)) {
            return Exits.class;
        }
        byte[] bytes = CHECKED.get(path);
        if (bytes == null) {
            try (InputStream file = CLASS_PATH.getResourceAsStream(path.concat(".class"))) {
                if (file == null) {
                    throw new ClassNotFoundException(name);
                }
                bytes = checked(new DataInputStream(file));
            } catch (IOException | RuntimeException damaged) {
                Server.giveUp();
            }
            CHECKED.put(path, bytes);
        }
        return defineClass(name, bytes, 0, bytes.length);
    }

    /** One entry of a class's constant pool, as section 4.4 of the JVM's specification has it. */
    private static final class Constant {
        static final int TEXT = 1;
        static final int CLASS = 7;
        static final int METHOD = 10;
        static final int INTERFACE_METHOD = 11;
        /** The bytes after each tag. */
        static final int[] SIZES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        final int tag;
        final byte[] bytes;
        String text;

        Constant(DataInputStream in) throws IOException {
            tag = in.readUnsignedByte();
            text = tag == TEXT ? in.readUTF() : null;
            bytes = new byte[SIZES[tag]];
            in.readFully(bytes);
        }

        int index(int which) {
            return (bytes[2 * which] & 0xFF) << 8 | bytes[2 * which + 1] & 0xFF;
        }
    }

    /** The class, with its ways of ending the JVM led to `Exits`. */
    private static byte[] checked(DataInputStream in) throws IOException {
        long header = in.readLong();
        Constant[] pool = new Constant[in.readUnsignedShort()];
        for (int at = 1; at < pool.length; at += pool[at].bytes.length == 8 ? 2 : 1) {
            pool[at] = new Constant(in);
        }
        for (Constant constant : pool) {
            if (constant != null) {
                check(constant, pool);
            }
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeLong(header);
        out.writeShort(pool.length + 2);
        for (Constant constant : pool) {
            if (constant != null) {
                write(constant, pool, out);
            }
        }
        out.writeByte(Constant.CLASS);
        out.writeShort(pool.length + 1);
        out.writeByte(Constant.TEXT);
        out.writeUTF(EXITS);
        byte[] rest = new byte[8192];
        for (int length; (length = in.read(rest)) > 0; ) {
            out.write(rest, 0, length);
        }
        return bytes.toByteArray();
    }

    private static String owner(Constant method, Constant[] pool) {
        return pool[pool[method.index(0)].index(0)].text;
    }

    private static String name(Constant method, Constant[] pool) {
        return pool[pool[method.index(1)].index(0)].text;
    }

    private static void check(Constant constant, Constant[] pool) {
        boolean isLasting = false;
        if (constant.tag == Constant.CLASS) {
            String name = pool[constant.index(0)].text;
            isLasting = JDK.matcher(name).matches() && (!PLAIN.matcher(name).matches() || LASTING.matcher(name).matches());
        } else if (constant.tag == Constant.METHOD || constant.tag == Constant.INTERFACE_METHOD) {
            String owner = owner(constant, pool);
            String name = name(constant, pool);
            isLasting = owner.equals("java/lang/Runtime")
                ? !name.equals("getRuntime") && !name.equals("halt")
                : owner.startsWith("java/") && LASTING_METHODS.contains(name);
        }
        if (isLasting) {
            Server.giveUp();
        }
    }

    private static void write(Constant constant, Constant[] pool, DataOutputStream out) throws IOException {
        out.writeByte(constant.tag);
        if (constant.tag == Constant.TEXT) {
            boolean isRuntime = constant.text.equals("java/lang/Runtime");
            out.writeUTF(isRuntime ? EXITS : constant.text.replace("Ljava/lang/Runtime;", "L" + EXITS + ";"));
        } else if (constant.tag == Constant.METHOD
            && owner(constant, pool).equals("java/lang/System")
            && name(constant, pool).equals("exit")) {
            out.writeShort(pool.length);
            out.writeShort(constant.index(1));
        } else {
            out.write(constant.bytes);
        }
    }
}
