// Searches breadth first from the exit, then walks from the start to ever nearer cells.
#include <stdio.h>
#include <string.h>

// The maze lies inside a border of '\0', and a cell is named by row * WIDTH + column.
enum { WIDTH = 102, CELLS = WIDTH * WIDTH };

static const char LETTER[] = "UDLR";
static const int STEP[] = {-WIDTH, WIDTH, -1, 1};

static char maze[CELLS];
static int distance[CELLS], queue[CELLS];

static int find(char mark) {
    return (char *)memchr(maze, mark, CELLS) - maze;
}

static void search_from(int source) {
    for (int cell = 0; cell < CELLS; cell++) distance[cell] = -1;
    int front = 0, back = 0;
    distance[source] = 0;
    queue[back++] = source;
    while (front < back) {
        int cell = queue[front++];
        for (int move = 0; move < 4; move++) {
            int next = cell + STEP[move];
            if (!maze[next] || maze[next] == '#' || distance[next] >= 0) continue;
            distance[next] = distance[cell] + 1;
            queue[back++] = next;
        }
    }
}

int main(void) {
    int rows;
    scanf("%d %*d", &rows);
    for (int row = 1; row <= rows; row++) scanf("%100s", &maze[row * WIDTH + 1]);
    search_from(find('E'));

    int cell = find('S');
    if (distance[cell] < 0) {
        puts("impossible");
        return 0;
    }
    while (distance[cell] > 0) {
        int move = 0;
        while (distance[cell + STEP[move]] != distance[cell] - 1) move++;
        putchar(LETTER[move]);
        cell += STEP[move];
    }
    putchar('\n');
    return 0;
}
