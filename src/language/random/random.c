/* Fixes what the random functions of C and C++ return, as LEASTCASE_RANDOM says. It is both C and C++.
   Each `__wrap_NAME` needs the linker's `--wrap=NAME`. `c.rs` writes the calls of the other functions. */
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

int __real_rand(void);
void __real_srand(unsigned seed);

/* The list of values and the next of them, or null if there is a seed. */
static const char *values, *next_value;
static unsigned long long seed, state48;

static void start(void) {
    static int has_started;
    const char *setting, *rest;
    if (has_started) return;
    has_started = 1;
    setting = getenv("LEASTCASE_RANDOM");
    for (rest = setting ? setting : ""; *rest && *rest++ != ':';) {}
    if (setting && *setting == 'v') values = next_value = rest;
    else seed = strtoul(rest, NULL, 10);
    __real_srand((unsigned)seed);
    state48 = (seed & 0xffffffff) << 16 | 0x330e;
}

static int has_values(void) {
    start();
    return values != NULL;
}

static double take_value(void) {
    char *end;
    double value = strtod(next_value, &end);
    next_value = *end == ',' ? end + 1 : values;
    return value;
}

/* Only the first is written, since a program may draw millions of times. */
static void note(const char *what) {
    static int has_noted;
    if (!has_noted) fprintf(stderr, "\nleastcase-random: %s\n", what);
    has_noted = 1;
}

/* The generator that POSIX lays down for `drand48`. */
static unsigned long long next48(void) {
    start();
    return state48 = (state48 * 0x5deece66dULL + 11) & 0xffffffffffffULL;
}

/* For `rand() % range`. A `long double` holds an integer of any type. */
long leastcase_random_below(long double range) {
    long count = range > RAND_MAX || range < -RAND_MAX ? RAND_MAX + 1L : (long)(range < 0 ? -range : range);
    return (has_values() ? (long)(take_value() * (double)count) : __real_rand()) % count;
}

/* For a `rand()` that is measured against RAND_MAX. Rounding up keeps 0.35 from becoming 34 in 100. */
long leastcase_random_scaled(void) {
    double exact;
    if (!has_values()) return __real_rand();
    exact = take_value() * (RAND_MAX + 1.0);
    return exact >= RAND_MAX ? RAND_MAX : (long)exact + ((double)(long)exact < exact);
}

/* For a source that names an engine of <random>, or a device. */
void leastcase_random_note(const char *what, unsigned is_fixed_by_seed) {
    if (has_values() || !is_fixed_by_seed) note(what);
}

/* No number has the right remainder for every range, and here the range is not known. */
int __wrap_rand(void) {
    if (has_values()) note("rand(), other than as `rand() % n` or with RAND_MAX");
    return __real_rand();
}

/* In glibc they are one generator. */
long __wrap_random(void) {
    return __wrap_rand();
}

double __wrap_drand48(void) {
    return has_values() ? take_value() : (double)next48() / 281474976710656.0;
}

long __wrap_lrand48(void) {
    if (has_values()) note("lrand48");
    return (long)(next48() >> 17);
}

long __wrap_mrand48(void) {
    if (has_values()) note("mrand48");
    return (int)(unsigned)(next48() >> 16);
}

void __wrap_srand(unsigned ignored) {
    (void)ignored;
}

void __wrap_srandom(unsigned ignored) {
    (void)ignored;
}

void __wrap_srand48(long ignored) {
    (void)ignored;
}

/* libstdc++'s `std::random_device`. It gives the seed first, so that an engine starts from that. */
unsigned __wrap__ZNSt13random_device9_M_getvalEv(void *device) {
    static int has_drawn;
    (void)device;
    if (has_values()) note("std::random_device");
    if (has_drawn) return (unsigned)(next48() >> 16);
    has_drawn = 1;
    return (unsigned)seed;
}

#ifdef __cplusplus
}
#endif
