// A testlib-style checker that needs no library: check INPUT OUTPUT ANSWER
// An order can be checked against the rules alone, so the answer is not read.
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { RIGHT = 0, WRONG = 1, BROKEN = 3 };
enum { MAX_N = 50000, MAX_WORD = 20 };

// Where each course is in the student's order, from 1; or 0 if it is not there.
static int place_of[MAX_N + 1];

static _Noreturn void quit(int verdict, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    fputc('\n', stderr);
    exit(verdict);
}

// Reads the next course of the output, or returns 0 at its end.
static int read_course(FILE *output, int n) {
    char word[MAX_WORD + 1], *end;
    int next, length = 0;
    do next = getc(output); while (isspace(next));
    if (next == EOF) return 0;
    for (; next != EOF && !isspace(next); next = getc(output)) {
        if (!isgraph(next)) quit(WRONG, "the output has the byte 0x%02X, which is not a digit", next);
        if (length == MAX_WORD) quit(WRONG, "`%.*s...` is too long to be a course", length, word);
        word[length++] = next;
    }
    word[length] = '\0';
    long course = strtol(word, &end, 10);
    if (*end || course < 1 || course > n)
        quit(WRONG, "`%s` is not a course; they are numbered 1 to %d", word, n);
    return course;
}

int main(int argc, char **argv) {
    if (argc < 4) quit(BROKEN, "usage: check INPUT OUTPUT ANSWER");
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r");
    int n, m;
    if (!input || fscanf(input, "%d %d", &n, &m) != 2) quit(BROKEN, "cannot read the input");
    if (!output) quit(BROKEN, "cannot open the output");

    for (int place = 1, course; (course = read_course(output, n)); place++) {
        if (place_of[course]) quit(WRONG, "course %d is in the order twice", course);
        place_of[course] = place;
    }
    for (int course = 1; course <= n; course++)
        if (!place_of[course]) quit(WRONG, "course %d is missing from the order", course);
    while (m--) {
        int earlier, later;
        if (fscanf(input, "%d %d", &earlier, &later) != 2) quit(BROKEN, "cannot read a rule");
        if (place_of[earlier] > place_of[later])
            quit(WRONG, "course %d must come before course %d, but comes after it", earlier, later);
    }
    return RIGHT;
}
