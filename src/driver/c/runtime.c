/* Makes the calls of one case in a C or a C++ program. `driver/protocol.rs` gives the format.
   It calls none of the string functions that a course may have students write themselves. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "leastcase-runtime.h"

enum { MAX_DEPTH = 500, MAX_NODES = 2000000, MAX_UNIT_MEMBERS = 1000 };

#ifdef LEASTCASE_CHECKED
enum { IS_CHECKED = 1 };
#else
enum { IS_CHECKED = 0 };
#endif

/* It is in `language/memory/leaks.c`. */
#ifdef __cplusplus
extern "C"
#endif
void leastcase_check_and_exit(void);

typedef struct {
    void **items;
    size_t count, room;
} Pointers;

void *leastcase_objects[8];
void (*leastcase_destroy)(void *object);

/* The checker takes what a variable leads to as still in use. */
static Pointers kept, finished_objects;

static char *input;
static char *line;
static size_t line_length, line_room;
static int is_misfit, is_endless;

/* A failure here counts as the program's, since only it can have used up the memory. */
static void *or_abort(void *memory) {
    if (!memory) abort();
    return memory;
}

static void add(Pointers *list, void *pointer) {
    if (!IS_CHECKED || !pointer) return;
    if (list->count == list->room) {
        list->room = 2 * list->room + 64;
        list->items = (void **)or_abort(realloc(list->items, list->room * sizeof pointer));
    }
    list->items[list->count++] = pointer;
}

void leastcase_keep(const void *start, unsigned long long bytes) {
    for (size_t i = 0; IS_CHECKED && i < bytes / sizeof start; i++) add(&kept, ((void *const *)start)[i]);
}

void *leastcase_allocate_object(unsigned long long bytes) {
    return or_abort(calloc(bytes ? bytes : 1, 1));
}

void *leastcase_allocate(unsigned long long bytes) {
    void *memory = leastcase_allocate_object(bytes);
    add(&kept, memory);
    return memory;
}

char *leastcase_string(const leastcase_value *value) {
    unsigned long long room = 2ULL * value->count + 64;
    char *copy = (char *)leastcase_allocate(room);
    leastcase_copy_string(copy, room, value);
    return copy;
}

void leastcase_copy_string(char *place, unsigned long long room, const leastcase_value *value) {
    leastcase_require(value->tag == 's' && (unsigned long long)value->count < room);
    for (int i = 0; !is_misfit && i <= value->count; i++) place[i] = value->text[i];
}

void leastcase_require(int fits) {
    is_misfit |= !fits;
}

int leastcase_all_fit(void) {
    return !is_misfit;
}

static void put(char letter) {
    if (line_length == line_room) line = (char *)or_abort(realloc(line, line_room = 2 * line_room + 256));
    line[line_length++] = letter;
}

void leastcase_start_line(const char *word) {
    for (line_length = 0; *word; word++) put(*word);
}

void leastcase_put_word(const char *word) {
    for (put(' '); *word; word++) put(*word);
}

void leastcase_put_count(char tag, long long count) {
    char word[32];
    snprintf(word, sizeof word, "%c%lld", tag, count);
    leastcase_put_word(word);
}

void leastcase_put_integer(int is_negative, unsigned long long bits) {
    char word[32];
    snprintf(word, sizeof word, is_negative ? "i-%llu" : "i%llu", is_negative ? -bits : bits);
    leastcase_put_word(word);
}

void leastcase_put_decimal(double number) {
    char word[40];
    snprintf(word, sizeof word, "f%.17g", number);
    leastcase_put_word(word);
}

void leastcase_put_bytes(char tag, const char *bytes, long long count) {
    put(' ');
    put(tag);
    for (long long i = 0; i < count; i++) {
        put("0123456789abcdef"[(unsigned char)bytes[i] >> 4]);
        put("0123456789abcdef"[bytes[i] & 15]);
    }
}

void leastcase_put_string(char tag, const char *text) {
    const volatile char *end = text;
    while (end && *end) end++;
    if (text) leastcase_put_bytes(tag, text, end - text);
    else leastcase_put_word("z");
}

int leastcase_may_nest(int depth) {
    return !(is_endless |= depth > MAX_DEPTH);
}

int leastcase_may_follow(long long nodes) {
    return !(is_endless |= nodes > MAX_NODES);
}

/* Each word ends with one space. Empty at the end. */
static char *next_word(void) {
    char *word = input;
    while (*input && *input != ' ') input++;
    if (*input) *input++ = 0;
    return word;
}

static long long next_number(void) {
    return strtoll(next_word(), NULL, 10);
}

static int hex_digit(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static leastcase_value *make_items(leastcase_value *value, int count) {
    value->count = count;
    return value->items = (leastcase_value *)leastcase_allocate(count * sizeof *value);
}

/* `value` is filled with zeros. */
static void read_value(leastcase_value *value) {
    char *word = next_word(), *rest = word + 1;
    switch (value->tag = *word) {
    case 'i': case 'n': case 'b': case 'c':
        errno = 0;
        value->is_negative = *rest == '-';
        value->integer = value->is_negative ? strtoll(rest, NULL, 10) : (long long)strtoull(rest, NULL, 10);
        value->is_huge = errno == ERANGE;
        value->decimal = value->is_negative ? (double)value->integer : (double)(unsigned long long)value->integer;
        break;
    case 'f':
        value->decimal = strtod(rest, NULL);
        break;
    case 's':
        for (value->text = word; *rest; rest += 2) word[value->count++] = (char)(hex_digit(rest[0]) << 4 | hex_digit(rest[1]));
        word[value->count] = 0;
        break;
    case '[': case '(': case '{': case '^':
        make_items(value, value->tag == '^' ? 3 : (int)strtol(rest, NULL, 10));
        for (int i = 0; i < value->count; i++) read_value(&value->items[i]);
        break;
    case ':':
        make_items(value, (int)strtol(rest, NULL, 10));
        for (int i = 0; i < value->count; i++) {
            value->items[i].tag = '(';
            read_value(make_items(&value->items[i], 2));
            read_value(&value->items[i].items[1]);
        }
        break;
    case '>':
        do {
            static leastcase_value empty;
            /* The room doubles whenever the count reaches a power of two. */
            if (!(value->count & (value->count - 1))) {
                value->items = (leastcase_value *)or_abort(realloc(value->items, (2 * value->count + 1) * sizeof *value));
            }
            value->items[value->count] = empty;
            read_value(&value->items[value->count++]);
        } while (*next_word() == '>');
        break;
    }
}

static void release(leastcase_value *value) {
    for (int i = 0; value->items && i < value->count; i++) release(&value->items[i]);
    free(value->items);
}

static void read_input(void) {
    FILE *file = (FILE *)or_abort(fopen(".leastcase-calls", "rb"));
    fseek(file, 0, SEEK_END);
    size_t length = (size_t)ftell(file);
    rewind(file);
    input = (char *)leastcase_allocate(length + 1);
    if (fread(input, 1, length, file) != length) abort();
    fclose(file);
}

static void report(FILE *results, int has_marks) {
    if (has_marks) {
        fputs("\x1e\x1f", stdout);
        fflush(stdout);
    }
    put('\n');
    fwrite(line, 1, line_length, results);
    fflush(results);
}

/* It is destroyed only after the last call, so that the calls go as they do in a normal build. */
static void finish_object(int object) {
    add(&finished_objects, leastcase_objects[object]);
    leastcase_objects[object] = NULL;
}

#ifdef LEASTCASE_CHECKED
static void destroy_objects(void) {
    for (size_t i = 0; i < sizeof leastcase_objects / sizeof *leastcase_objects; i++) finish_object((int)i);
    for (size_t i = finished_objects.count; leastcase_destroy && i-- > 0;) {
        leastcase_destroy(finished_objects.items[i]);
        finished_objects.items[i] = NULL;
    }
}
#endif

static void call(int unit, int may_call) {
    int member = (int)next_number(), object = (int)next_number();
    leastcase_value *given = (leastcase_value *)leastcase_allocate(sizeof *given);
    read_value(given);
    is_misfit = is_endless = 0;
    leastcase_start_line("-");
    if (member == 0) finish_object(object);
    if (may_call && (member == 0 || leastcase_objects[object])) leastcase_call(unit * MAX_UNIT_MEMBERS + member, object, given->items);
    if (is_misfit || is_endless) leastcase_start_line(is_misfit ? "x" : "o");
    release(given);
    free(given);
}

int main(void) {
    static leastcase_value header;
    FILE *results = (FILE *)or_abort(fopen(".leastcase-results", "wb"));
    read_input();
    read_value(&header);
    int has_marks = (int)header.items[1].integer, may_call = 1;
    long long total = 0;
    leastcase_start_line("l");
    report(results, has_marks);
    for (char *word; *(word = next_word());) {
        if (*word == 'c') {
            call((int)header.items[0].integer, may_call);
            report(results, has_marks);
        } else if (*word == 'w') {
            may_call &= line[0] == 'r' && (line[2] == 'i' || line[2] == 'b');
            total += next_number() * (may_call ? strtoll(line + 3, NULL, 10) : 0);
        } else if (*word == 't') {
            long long least = next_number(), most = next_number();
            may_call &= (least <= total && total <= most) == next_number();
            total = 0;
        } else {
            may_call = 1;
        }
    }
#ifdef LEASTCASE_CHECKED
    destroy_objects();
    leastcase_check_and_exit();
#endif
    /* The program's handlers and destructors are no part of any call. */
    _Exit(0);
}
