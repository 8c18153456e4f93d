// Searches depth first and prints the first way found, which need not be a shortest.
#include <stdio.h>

#define MAX_SIDE 100

static int rows, columns;
static char maze[MAX_SIDE][MAX_SIDE + 1], way[MAX_SIDE * MAX_SIDE + 1];

static int search(int row, int column, int moves) {
    static const int DOWN[] = {-1, 1, 0, 0}, RIGHT[] = {0, 0, -1, 1};
    if (row < 0 || row >= rows || column < 0 || column >= columns) return 0;
    if (maze[row][column] == '#') return 0;
    if (maze[row][column] == 'E') {
        way[moves] = '\0';
        return 1;
    }
    maze[row][column] = '#';
    for (int move = 0; move < 4; move++) {
        way[moves] = "UDLR"[move];
        if (search(row + DOWN[move], column + RIGHT[move], moves + 1)) return 1;
    }
    return 0;
}

int main(void) {
    if (scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int row = 0; row < rows; row++)
        if (scanf("%100s", maze[row]) != 1) return 1;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            if (maze[row][column] == 'S') puts(search(row, column, 0) ? way : "impossible");
    return 0;
}
