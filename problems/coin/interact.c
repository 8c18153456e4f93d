// A Kattis-style interactor: interact INPUT ANSWER FEEDBACK_DIR/
// It reads what the student's program prints, and that program reads what it prints.
#include <ctype.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Any exit code but RIGHT and WRONG puts the blame on the problem.
enum { RIGHT = 42, WRONG = 43, BROKEN = 1 };
enum { MAX_LINE = 100 };

static const char BLANKS[] = " \t\r";
static const char *feedback_dir;
static long long coins, heavy;

static _Noreturn void broken(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(BROKEN);
}

static _Noreturn void wrong(const char *format, ...) {
    char path[4096];
    snprintf(path, sizeof path, "%s/teammessage.txt", feedback_dir);
    FILE *message = fopen(path, "w");
    if (!message) broken("cannot write to the feedback folder");
    va_list values;
    va_start(values, format);
    vfprintf(message, format, values);
    va_end(values);
    fputc('\n', message);
    exit(WRONG);
}

// Reads the next line that is not blank. Returns 0 at the end of the student's output.
static int read_line(char line[MAX_LINE + 1]) {
    int next, length = 0;
    do next = getchar(); while (isspace(next));
    for (; next != EOF && next != '\n'; next = getchar()) {
        if (!isprint(next) && !isspace(next)) wrong("the output has the stray byte 0x%02X", next);
        if (length == MAX_LINE) wrong("a line is longer than %d characters", MAX_LINE);
        line[length++] = next;
    }
    line[length] = '\0';
    return length > 0;
}

// Says whether the line is the sign and then `count` integers, which go to `numbers`.
static int parse(const char *line, const char *sign, int count, long long *numbers) {
    char words[MAX_LINE + 1];
    char *word = strtok(strcpy(words, line), BLANKS), *end;
    if (strcmp(word, sign) != 0) return 0;
    for (int i = 0; i < count; i++) {
        if (!(word = strtok(NULL, BLANKS))) return 0;
        numbers[i] = strtoll(word, &end, 10);
        if (*end) return 0;
    }
    return !strtok(NULL, BLANKS);
}

static const char *weigh(const char *line, long long a, long long b, long long k) {
    if (k < 1) wrong("`%s` puts no coins on the pans; k must be at least 1", line);
    if (a < 1 || b < 1 || a > coins - k + 1 || b > coins - k + 1)
        wrong("`%s` uses a coin that does not exist; they are numbered 1 to %lld", line, coins);
    if (llabs(a - b) < k) wrong("`%s` puts coin %lld on both pans", line, a > b ? a : b);
    if (a <= heavy && heavy < a + k) return "left";
    if (b <= heavy && heavy < b + k) return "right";
    return "equal";
}

int main(int argc, char **argv) {
    if (argc < 4) broken("usage: interact INPUT ANSWER FEEDBACK_DIR/");
    feedback_dir = argv[3];
    FILE *input = fopen(argv[1], "r");
    if (!input || fscanf(input, "%lld %lld", &coins, &heavy) != 2) broken("cannot read the input");
    // Writing to a program that has already ended must not kill the interactor.
    signal(SIGPIPE, SIG_IGN);

    int allowed = 0;
    for (long long told_apart = 1; told_apart < coins; told_apart *= 3) allowed++;
    printf("%lld %d\n", coins, allowed);
    fflush(stdout);

    char line[MAX_LINE + 1];
    long long numbers[3];
    for (int weighing = 1;; weighing++) {
        if (!read_line(line)) wrong("the program ended without naming a coin with `! x`");
        if (parse(line, "!", 1, numbers)) break;
        if (!parse(line, "?", 3, numbers)) wrong("expected `? a b k` or `! x`, got `%s`", line);
        if (weighing > allowed)
            wrong("`%s` is weighing number %d, but the limit for n = %lld is %d", line, weighing,
                  coins, allowed);
        puts(weigh(line, numbers[0], numbers[1], numbers[2]));
        fflush(stdout);
    }
    if (numbers[0] != heavy) wrong("the answer was `%s`, but the heavy coin is %lld", line, heavy);
    if (read_line(line)) wrong("the program printed `%s` after its answer", line);
    return RIGHT;
}
