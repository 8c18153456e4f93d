// Tries every way, giving one up only at a cell that another has reached in as few moves.
// Slow in large open mazes.
#include <stdio.h>
#include <string.h>

#define MAX_SIDE 100

static int rows, columns;
static char maze[MAX_SIDE][MAX_SIDE + 1];
static int seen[MAX_SIDE][MAX_SIDE], fewest[MAX_SIDE][MAX_SIDE];
static char way[MAX_SIDE * MAX_SIDE + 1], best[MAX_SIDE * MAX_SIDE + 1] = "impossible";

static void walk(int row, int column, int moves) {
    if (row < 0 || row >= rows || column < 0 || column >= columns) return;
    if (maze[row][column] == '#' || (seen[row][column] && fewest[row][column] <= moves)) return;
    seen[row][column] = 1;
    fewest[row][column] = moves;
    if (maze[row][column] == 'E') {
        way[moves] = '\0';
        strcpy(best, way);
        return;
    }
    way[moves] = 'R';
    walk(row, column + 1, moves + 1);
    way[moves] = 'D';
    walk(row + 1, column, moves + 1);
    way[moves] = 'L';
    walk(row, column - 1, moves + 1);
    way[moves] = 'U';
    walk(row - 1, column, moves + 1);
}

int main(void) {
    scanf("%d %d", &rows, &columns);
    for (int row = 0; row < rows; row++) scanf("%100s", maze[row]);
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            if (maze[row][column] == 'S') walk(row, column, 0);
    puts(best);
    return 0;
}
