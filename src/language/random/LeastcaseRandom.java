package leastcase;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** The one generator of a program, as LEASTCASE_RANDOM says. `java.rs` writes the calls of it. */
public final class LeastcaseRandom extends Random {
    private static final long serialVersionUID = 1;
    private static final String[] SETTING =
            System.getenv().getOrDefault("LEASTCASE_RANDOM", "seed:0").split(":");
    /** Null if there is a seed. */
    private static final double[] VALUES = SETTING[0].equals("values")
            ? Arrays.stream(SETTING[1].split(",")).mapToDouble(Double::parseDouble).toArray()
            : null;
    private static final long SEED = VALUES == null ? Long.parseUnsignedLong(SETTING[1]) : 0;
    private static final Set<String> NOTED = new HashSet<>();
    /** It serves the draws that no value settles. */
    private static final Random SPARE = new Random(0);
    private static final LeastcaseRandom SHARED = new LeastcaseRandom();

    private int nextValue;

    private LeastcaseRandom() {
        super.setSeed(SEED);
    }

    public static LeastcaseRandom current() {
        return SHARED;
    }

    public static double random() {
        return SHARED.nextDouble();
    }

    public static Random fixed(Random made) {
        return SHARED;
    }

    /** The compiler picks this one where `Random` is a class of the program's own. */
    public static <T> T fixed(T made) {
        return made;
    }

    public static synchronized <T> T unfixed(String what, T made) {
        if (NOTED.add(what)) {
            System.err.println("\nleastcase-random: " + what);
        }
        return made;
    }

    private synchronized double takeValue() {
        double value = VALUES[nextValue];
        nextValue = (nextValue + 1) % VALUES.length;
        return value;
    }

    private long position(long count) {
        if (count <= 0) {
            throw new IllegalArgumentException("bound must be positive");
        }
        return Math.min((long) (nextDouble() * count), count - 1);
    }

    private static void requireRange(boolean isRange) {
        if (!isRange) {
            throw new IllegalArgumentException("bound must be greater than origin");
        }
    }

    @Override
    public void setSeed(long ignored) {}

    @Override
    protected int next(int bits) {
        return VALUES == null ? super.next(bits) : unfixed("Random, with no range", SPARE).nextInt() >>> (32 - bits);
    }

    @Override
    public double nextDouble() {
        return VALUES == null ? super.nextDouble() : takeValue();
    }

    @Override
    public float nextFloat() {
        return VALUES == null ? super.nextFloat() : Math.min((float) takeValue(), Math.nextDown(1f));
    }

    @Override
    public boolean nextBoolean() {
        return VALUES == null ? super.nextBoolean() : position(2) == 1;
    }

    @Override
    public double nextGaussian() {
        return VALUES == null ? super.nextGaussian() : unfixed("nextGaussian", SPARE).nextGaussian();
    }

    @Override
    public int nextInt(int bound) {
        return VALUES == null ? super.nextInt(bound) : (int) position(bound);
    }

    // `ThreadLocalRandom` has the next five, which `Random` has only since Java 17.

    public int nextInt(int origin, int bound) {
        return (int) nextLong(origin, bound);
    }

    public long nextLong(long bound) {
        return nextLong(0, bound);
    }

    public long nextLong(long origin, long bound) {
        requireRange(origin < bound);
        long count = bound - origin;
        if (count < 0) {
            return (long) nextDouble(origin, bound);
        }
        return origin + (count <= Integer.MAX_VALUE ? nextInt((int) count) : position(count));
    }

    public double nextDouble(double bound) {
        return nextDouble(0, bound);
    }

    public double nextDouble(double origin, double bound) {
        requireRange(origin < bound);
        return Math.min(origin + nextDouble() * (bound - origin), Math.nextDown(bound));
    }

    @Override
    public IntStream ints(int origin, int bound) {
        requireRange(origin < bound);
        return IntStream.generate(() -> nextInt(origin, bound));
    }

    @Override
    public IntStream ints(long count, int origin, int bound) {
        return ints(origin, bound).limit(count);
    }
}
