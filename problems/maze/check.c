// A Kattis-style checker: check INPUT ANSWER FEEDBACK_DIR/ < OUTPUT
// It walks the student's way through the maze. Of the answer it uses only the length.
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Any exit code but RIGHT and WRONG puts the blame on the problem.
enum { RIGHT = 42, WRONG = 43, BROKEN = 1 };
enum { MAX_SIDE = 100, MAX_MOVES = MAX_SIDE * MAX_SIDE };

static const char *feedback_dir;
static int rows, columns;
static char maze[MAX_SIDE][MAX_SIDE + 1];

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

// Reads the whole output, which must be one word.
static void read_output(char word[MAX_MOVES + 1]) {
    int next, length = 0;
    do next = getchar(); while (isspace(next));
    for (; next != EOF && !isspace(next); next = getchar()) {
        if (!isgraph(next)) wrong("the output has the byte 0x%02X, which is not a move", next);
        if (length == MAX_MOVES) wrong("the way has more moves than the maze has cells");
        word[length++] = next;
    }
    word[length] = '\0';
    while (isspace(next)) next = getchar();
    if (length == 0) wrong("the output is empty; print the moves, or `impossible`");
    if (next != EOF) wrong("the output goes on after `%.20s`; it must be a single word", word);
}

// Returns only if the way leads from the start to the exit.
static void walk(const char *way) {
    if (way[strspn(way, "UDLR")])
        wrong("`%.20s` is neither `impossible` nor a word of the letters U, D, L and R", way);
    int row = 0;
    while (!strchr(maze[row], 'S')) row++;
    int column = strchr(maze[row], 'S') - maze[row];
    for (int i = 0; way[i]; i++) {
        row += (way[i] == 'D') - (way[i] == 'U');
        column += (way[i] == 'R') - (way[i] == 'L');
        if (row < 0 || row >= rows || column < 0 || column >= columns)
            wrong("move %d (%c) leaves the maze", i + 1, way[i]);
        if (maze[row][column] == '#')
            wrong("move %d (%c) hits the wall in row %d, column %d", i + 1, way[i], row + 1,
                  column + 1);
    }
    if (maze[row][column] != 'E')
        wrong("the way ends in row %d, column %d, which is not the exit", row + 1, column + 1);
}

int main(int argc, char **argv) {
    static char answer[MAX_MOVES + 1], output[MAX_MOVES + 1];
    if (argc < 4) broken("usage: check INPUT ANSWER FEEDBACK_DIR/ < OUTPUT");
    feedback_dir = argv[3];
    FILE *input = fopen(argv[1], "r"), *answer_file = fopen(argv[2], "r");
    if (!input || fscanf(input, "%d %d", &rows, &columns) != 2) broken("cannot read the input");
    for (int row = 0; row < rows; row++) fscanf(input, "%100s", maze[row]);
    if (!answer_file || fscanf(answer_file, "%10000s", answer) != 1) broken("cannot read the answer");
    int possible = strcmp(answer, "impossible") != 0;

    read_output(output);
    if (strcmp(output, "impossible") == 0) {
        if (possible) wrong("the output is `impossible`, but the exit can be reached");
        return RIGHT;
    }
    walk(output);
    size_t moves = strlen(output), fewest = strlen(answer);
    if (!possible || moves < fewest) broken("the output is a better way than the answer");
    if (moves > fewest) wrong("the way takes %zu moves, but the shortest takes %zu", moves, fewest);
    return RIGHT;
}
