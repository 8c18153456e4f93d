// Makes the calls of one case in a Java program. `driver/protocol.rs` gives the format.
// It has a package of its own, so that no class of the program can hide one of the library's.
// It uses no lambda and joins no strings with `+`, since those make a JVM slow to start.
package leastcase;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

public final class LeastcaseDriver {
    static final int MAX_DEPTH = 500;
    static final int MAX_ITEMS = 10_000_000;
    static final byte[] MARK = {0x1e, 0x1f};

    static Value header;
    static final Object[] OBJECTS = new Object[8];
    static Executable[][] found;

    private LeastcaseDriver() {}

    /** A parameter's type cannot hold its argument. */
    static final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** A value has a cycle, or nests too deeply. */
    static final class Endless extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** A value as it was read. A map's entries are pairs, and a linked list has its values as items. */
    static final class Value {
        static final Value[] NONE = {};
        char tag;
        String text;
        Value[] items = NONE;
    }

    static final class Reader {
        private final String all;
        private int position;

        Reader(String all) {
            this.all = all;
        }

        /** Null at the end. */
        String word() {
            int end = all.indexOf(' ', position);
            if (end < 0) return null;
            String word = all.substring(position, end);
            position = end + 1;
            return word;
        }

        Value value() {
            String word = word();
            Value value = new Value();
            value.tag = word.charAt(0);
            value.text = word.substring(1);
            if (value.tag == 's') {
                byte[] bytes = new byte[value.text.length() / 2];
                for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) Integer.parseInt(word.substring(2 * i + 1, 2 * i + 3), 16);
                value.text = new String(bytes, StandardCharsets.UTF_8);
            } else if (value.tag == '>') {
                List<Value> items = new ArrayList<>();
                do items.add(value()); while (word().equals(">"));
                value.items = items.toArray(Value.NONE);
            } else if ("[({:^".indexOf(value.tag) >= 0) {
                value.items = new Value[value.tag == '^' ? 3 : Integer.parseInt(value.text)];
                for (int i = 0; i < value.items.length; i++) value.items[i] = value.tag == ':' ? pair() : value();
            }
            return value;
        }

        private Value pair() {
            Value pair = new Value();
            pair.tag = '(';
            pair.items = new Value[] {value(), value()};
            return pair;
        }
    }

    // From values to the types that the program asks for.

    static Class<?> erased(Type type) {
        if (type instanceof ParameterizedType) return erased(((ParameterizedType) type).getRawType());
        if (type instanceof GenericArrayType) return Array.newInstance(erased(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
        if (type instanceof WildcardType) return erased(((WildcardType) type).getUpperBounds()[0]);
        if (type instanceof Class) return (Class<?>) type;
        return erased(((java.lang.reflect.TypeVariable<?>) type).getBounds()[0]);
    }

    static Type argument(Type type, int index) {
        if (!(type instanceof ParameterizedType)) return Object.class;
        Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
        return index < arguments.length ? arguments[index] : Object.class;
    }

    static Object convert(Value value, Type type) throws ReflectiveOperationException {
        Class<?> raw = erased(type);
        if (raw == Optional.class) return Optional.ofNullable(convert(value, argument(type, 0)));
        if (raw == OptionalInt.class) return value.tag == 'z' ? OptionalInt.empty() : OptionalInt.of((Integer) convert(value, int.class));
        switch (value.tag) {
            case 'z': return fitting(null, raw, null);
            case 'b': return fitting(value.text.equals("1"), raw, boolean.class);
            case 'i': case 'n': return integer(value, raw);
            case 'f': return raw == float.class || raw == Float.class ? (Object) Float.valueOf(value.text) : fitting(Double.valueOf(value.text), raw, double.class);
            case 'c': {
                char[] units = Character.toChars(Integer.parseInt(value.text));
                return units.length == 1 && raw != String.class ? fitting(units[0], raw, char.class) : fitting(new String(units), raw, null);
            }
            case 's': return raw == char[].class ? value.text.toCharArray() : raw == StringBuilder.class ? new StringBuilder(value.text) : fitting(value.text, raw, null);
            case ':': return map(value, type, raw);
            case '^': return node(raw, header.items[6], value.items[0], convert(value.items[1], type), convert(value.items[2], type));
            case '>': {
                Object head = null;
                for (int i = value.items.length - 1; i >= 0; i--) head = node(raw, header.items[5], value.items[i], head);
                return head;
            }
            default: return sequence(value, type, raw);
        }
    }

    static Object fitting(Object value, Class<?> raw, Class<?> primitive) {
        if (raw == primitive || raw.isInstance(value) || (value == null && !raw.isPrimitive())) return value;
        throw new Misfit();
    }

    static Object integer(Value value, Class<?> raw) {
        try {
            if (raw == int.class || raw == Integer.class) return Integer.valueOf(value.text);
            if (raw == long.class || raw == Long.class) return Long.valueOf(value.text);
            if (raw == short.class || raw == Short.class) return Short.valueOf(value.text);
            if (raw == byte.class || raw == Byte.class) return Byte.valueOf(value.text);
            if (raw == double.class || raw == Double.class) return Double.valueOf(value.text);
            if (raw == BigInteger.class) return new BigInteger(value.text);
            return fitting(value.tag == 'i' ? (Object) Integer.valueOf(value.text) : (Object) Long.valueOf(value.text), raw, null);
        } catch (NumberFormatException tooLarge) {
            throw new Misfit();
        }
    }

    /** The first of `usual` that is of this class, or else a new one of the class itself. */
    @SuppressWarnings("unchecked")
    static <T> T container(Class<?> raw, Class<?> kind, Object... usual) throws ReflectiveOperationException {
        for (Object empty : usual) if (raw.isInstance(empty)) return (T) empty;
        if (!kind.isAssignableFrom(raw) || Modifier.isAbstract(raw.getModifiers())) throw new Misfit();
        return (T) instance(raw);
    }

    static Object map(Value value, Type type, Class<?> raw) throws ReflectiveOperationException {
        Map<Object, Object> map = container(raw, Map.class, new LinkedHashMap<>(), new TreeMap<>());
        for (Value entry : value.items) map.put(convert(entry.items[0], argument(type, 0)), convert(entry.items[1], argument(type, 1)));
        return map;
    }

    static Object sequence(Value value, Type type, Class<?> raw) throws ReflectiveOperationException {
        Value[] items = value.items;
        if (raw.isArray()) {
            Type item = type instanceof GenericArrayType ? ((GenericArrayType) type).getGenericComponentType() : raw.getComponentType();
            if (item == int.class) {
                int[] numbers = new int[items.length];
                for (int i = 0; i < items.length; i++) numbers[i] = (Integer) convert(items[i], int.class);
                return numbers;
            }
            Object array = Array.newInstance(raw.getComponentType(), items.length);
            for (int i = 0; i < items.length; i++) Array.set(array, i, convert(items[i], item));
            return array;
        }
        if (value.tag == '(' && raw == Map.Entry.class && items.length == 2) {
            return new AbstractMap.SimpleEntry<>(convert(items[0], argument(type, 0)), convert(items[1], argument(type, 1)));
        }
        if (value.tag == '(' && raw.getClassLoader() != null) {
            List<Field> fields = fieldsOf(raw);
            if (fields.size() != items.length) throw new Misfit();
            for (Constructor<?> constructor : raw.getDeclaredConstructors()) {
                constructor.setAccessible(true);
                if (constructor.getParameterCount() == items.length) return constructor.newInstance(convertAll(items, constructor));
            }
            Object made = instance(raw);
            for (int i = 0; i < items.length; i++) fields.get(i).set(made, convert(items[i], fields.get(i).getGenericType()));
            return made;
        }
        Collection<Object> collection = value.tag == '{'
            ? container(raw, Collection.class, new LinkedHashSet<>(), new TreeSet<>())
            : container(raw, Collection.class, new ArrayList<>(), new ArrayDeque<>());
        for (Value item : items) collection.add(convert(item, argument(type, 0)));
        return collection;
    }

    static Object[] convertAll(Value[] items, Executable target) throws ReflectiveOperationException {
        Type[] types = target.getGenericParameterTypes();
        if (types.length != items.length) throw new Misfit();
        Object[] converted = new Object[items.length];
        for (int i = 0; i < items.length; i++) converted[i] = convert(items[i], types[i]);
        return converted;
    }

    /** From the constructor with the fewest parameters, each of which gets zero or null. */
    static Object instance(Class<?> raw) throws ReflectiveOperationException {
        Constructor<?> best = null;
        for (Constructor<?> own : raw.getDeclaredConstructors()) {
            if (best == null || own.getParameterCount() < best.getParameterCount()) best = own;
        }
        if (best == null) throw new Misfit();
        Object[] zeros = new Object[best.getParameterCount()];
        for (int i = 0; i < zeros.length; i++) zeros[i] = Array.get(Array.newInstance(best.getParameterTypes()[i], 1), 0);
        best.setAccessible(true);
        return best.newInstance(zeros);
    }

    static List<Field> fieldsOf(Class<?> raw) {
        List<Field> fields = new ArrayList<>();
        for (Field field : raw.getDeclaredFields()) {
            if (Modifier.isStatic(field.getModifiers()) || field.isSynthetic()) continue;
            field.setAccessible(true);
            fields.add(field);
        }
        return fields;
    }

    /** `names` are those of a node's class and of its fields. Null if `raw` is no such node. */
    static Field[] nodeFields(Class<?> raw, Value names) {
        if (raw.getClassLoader() == null) return null;
        Field[] fields = new Field[names.items.length - 1];
        for (Field field : fieldsOf(raw)) {
            for (int i = 0; i < fields.length; i++) if (field.getName().equals(names.items[i + 1].text)) fields[i] = field;
        }
        return Arrays.asList(fields).contains(null) ? null : fields;
    }

    static Object node(Class<?> raw, Value names, Value value, Object... links) throws ReflectiveOperationException {
        Field[] fields = nodeFields(raw, names);
        if (fields == null) throw new Misfit();
        Object node = instance(raw);
        fields[0].set(node, convert(value, fields[0].getGenericType()));
        for (int i = 0; i < links.length; i++) fields[i + 1].set(node, links[i]);
        return node;
    }

    // From the program's objects to words.

    static void writeText(char tag, String text, StringBuilder out) {
        out.append(' ').append(tag);
        for (byte unit : text.getBytes(StandardCharsets.UTF_8)) out.append(Character.forDigit(unit >> 4 & 15, 16)).append(Character.forDigit(unit & 15, 16));
    }

    static void writeAll(char tag, Iterable<?> parts, int perItem, StringBuilder out, int depth) throws IllegalAccessException {
        List<Object> all = new ArrayList<>();
        for (Object part : parts) if (all.add(part) && all.size() > MAX_ITEMS) throw new Endless();
        out.append(' ').append(tag).append(all.size() / perItem);
        for (Object part : all) write(part, out, depth + 1);
    }

    static void write(Object value, StringBuilder out, int depth) throws IllegalAccessException {
        if (depth > MAX_DEPTH) throw new Endless();
        if (value == null) out.append(" z");
        else if (value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte || value instanceof BigInteger) out.append(" i").append(value);
        else if (value instanceof Boolean) out.append((Boolean) value ? " b1" : " b0");
        else if (value instanceof Character) out.append(" c").append((int) (Character) value);
        else if (value instanceof String || value instanceof StringBuilder) writeText('s', value.toString(), out);
        else if (value instanceof int[]) {
            out.append(" [").append(((int[]) value).length);
            for (int item : (int[]) value) out.append(" i").append(item);
        } else if (value.getClass().isArray()) {
            out.append(" [").append(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) write(Array.get(value, i), out, depth + 1);
        } else if (value instanceof Number && value.getClass().getClassLoader() == null) out.append(" f").append(value);
        else if (value instanceof Optional) write(((Optional<?>) value).orElse(null), out, depth + 1);
        else if (value instanceof OptionalInt) write(((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null, out, depth);
        else if (value instanceof OptionalLong) write(((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null, out, depth);
        else if (value instanceof OptionalDouble) write(((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null, out, depth);
        else if (value instanceof Iterable) writeAll(value instanceof Set ? '{' : '[', (Iterable<?>) value, 1, out, depth);
        else if (value instanceof Map.Entry) writeAll('(', Arrays.asList(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue()), 1, out, depth);
        else if (value instanceof Map) {
            List<Object> parts = new ArrayList<>();
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) Collections.addAll(parts, entry.getKey(), entry.getValue());
            writeAll(':', parts, 2, out, depth);
        } else writeObject(value, out, depth);
    }

    static void writeObject(Object value, StringBuilder out, int depth) throws IllegalAccessException {
        Class<?> raw = value.getClass();
        Field[] tree = nodeFields(raw, header.items[6]);
        Field[] linked = nodeFields(raw, header.items[5]);
        if (tree != null) {
            out.append(" ^");
            for (Field field : tree) write(field.get(value), out, depth + 1);
        } else if (linked != null) {
            Map<Object, Object> seen = new IdentityHashMap<>();
            for (; raw.isInstance(value); value = linked[1].get(value)) {
                if (seen.put(value, value) != null) throw new Endless();
                write(linked[0].get(value), out.append(" >"), depth + 1);
            }
            write(value, out, depth + 1);
        } else if (raw.getClassLoader() != null && fieldsOf(raw).size() > 1) {
            List<Object> parts = new ArrayList<>();
            for (Field field : fieldsOf(raw)) parts.add(field.get(value));
            writeAll('(', parts, 1, out, depth);
        } else {
            writeText('?', "an object of type ".concat(raw.getSimpleName()), out);
        }
    }

    // Calls.

    /** The constructors or the methods that a member may mean, the likeliest first. */
    static Executable[] candidates(int member) throws ClassNotFoundException {
        List<Executable> all = new ArrayList<>();
        for (Value className : header.items[7].items) {
            Class<?> owner = Class.forName(className.text, false, LeastcaseDriver.class.getClassLoader());
            if (member == 0 && header.items[3].tag == 's') Collections.addAll(all, owner.getDeclaredConstructors());
            else for (Value name : header.items[4].items[member].items[0].items) addMethods(owner, name.text, all);
        }
        for (Executable own : all) if (own.getDeclaringClass().getClassLoader() != null) own.setAccessible(true);
        return all.toArray(new Executable[0]);
    }

    static void addMethods(Class<?> owner, String plainName, List<Executable> all) {
        // The order of overloads differs between runs, unless they are sorted.
        Map<String, Method> methods = new TreeMap<>();
        for (Method[] some : new Method[][] {owner.getMethods(), owner.getDeclaredMethods()}) {
            for (Method method : some) {
                if (method.isBridge() || !method.getName().replace("_", "").toLowerCase(Locale.ROOT).equals(plainName)) continue;
                methods.put((Modifier.isPrivate(method.getModifiers()) ? "1" : "0").concat(Arrays.toString(method.getParameterTypes())), method);
            }
        }
        all.addAll(methods.values());
    }

    static String call(int member, int slot, Value[] given) throws ReflectiveOperationException {
        if (member > 0 && OBJECTS[slot] == null) return "-";
        if (member == 0) OBJECTS[slot] = null;
        if (found[member] == null) found[member] = candidates(member);
        for (Executable target : found[member]) {
            Object[] arguments;
            try {
                arguments = convertAll(given, target);
            } catch (Misfit | IllegalArgumentException other) {
                continue;
            }
            return invoke(member, slot, target, arguments);
        }
        return found[member].length == 0 ? "m" : "x";
    }

    static String invoke(int member, int slot, Executable target, Object[] arguments) throws ReflectiveOperationException {
        Object result = null;
        if (target instanceof Constructor) {
            if (Modifier.isAbstract(target.getDeclaringClass().getModifiers())) return "x";
            OBJECTS[slot] = ((Constructor<?>) target).newInstance(arguments);
        } else {
            boolean needsObject = member == 0 && !Modifier.isStatic(target.getModifiers());
            result = ((Method) target).invoke(needsObject ? instance(target.getDeclaringClass()) : OBJECTS[slot], arguments);
        }
        Value[] about = header.items[4].items[member].items;
        StringBuilder out = new StringBuilder("r");
        write(about[1].text.equals("1") ? result : null, out, 0);
        for (int i = 0; i < arguments.length; i++) {
            if (about[2].items[i].text.equals("1")) write(arguments[i], out, 0);
            else out.append(" -");
        }
        return out.toString();
    }

    static String errorLine(Throwable error) {
        while ((error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError) && error.getCause() != null) error = error.getCause();
        if (error instanceof OutOfMemoryError) throw (OutOfMemoryError) error;
        StringBuilder names = new StringBuilder();
        for (Class<?> own = error.getClass(); own != Object.class; own = own.getSuperclass()) names.append(own.getSimpleName()).append(' ');
        StringBuilder frames = new StringBuilder();
        StackTraceElement[] trace = error.getStackTrace();
        for (int i = 0; i < Math.min(trace.length, 20); i++) {
            if (!trace[i].getClassName().startsWith("java.")) frames.append(trace[i].getFileName()).append(':').append(trace[i].getLineNumber()).append('\n');
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        StringBuilder out = new StringBuilder("e");
        for (String text : new String[] {names.toString(), message.substring(0, Math.min(message.length(), 500)), frames.toString()}) writeText('s', text, out);
        return out.toString();
    }

    static String tryCall(int member, int slot, Value[] given) {
        try {
            return call(member, slot, given);
        } catch (Misfit unfit) {
            return "x";
        } catch (Endless endless) {
            return "o";
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | StackOverflowError error) {
            return errorLine(error);
        }
    }

    static void report(String line, PrintStream stdout, FileOutputStream results) throws IOException {
        if (header.items[1].text.equals("1")) {
            stdout.write(MARK);
            stdout.flush();
        }
        results.write(line.concat("\n").getBytes(StandardCharsets.ISO_8859_1));
    }

    public static void main(String[] unused) throws IOException {
        PrintStream stdout = System.out;
        try (FileInputStream calls = new FileInputStream(".leastcase-calls"); FileOutputStream results = new FileOutputStream(".leastcase-results")) {
            Reader reader = new Reader(new String(calls.readAllBytes(), StandardCharsets.ISO_8859_1));
            header = reader.value();
            found = new Executable[header.items[4].items.length][];
            String line = "l";
            report(line, stdout, results);
            boolean mayCall = true;
            long total = 0;
            for (String word = reader.word(); word != null; word = reader.word()) {
                if (word.equals("call")) {
                    int member = Integer.parseInt(reader.word());
                    int slot = Integer.parseInt(reader.word());
                    Value[] given = reader.value().items;
                    line = mayCall ? tryCall(member, slot, given) : "-";
                    report(line, stdout, results);
                } else if (word.equals("weigh")) {
                    mayCall &= line.startsWith("r i") || line.startsWith("r b");
                    total += Long.parseLong(reader.word()) * (mayCall ? Long.parseLong(line.split(" ")[1].substring(1)) : 0);
                } else if (word.equals("test")) {
                    boolean isInside = Long.parseLong(reader.word()) <= total & total <= Long.parseLong(reader.word());
                    mayCall &= isInside == reader.word().equals("1");
                    total = 0;
                } else {
                    mayCall = true;
                }
            }
        }
        // The program may have left threads.
        Runtime.getRuntime().halt(0);
    }
}
