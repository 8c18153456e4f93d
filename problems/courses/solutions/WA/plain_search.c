// Searches breadth first, taking a course as soon as one of those before it is taken.
#include <stdio.h>

#define MAX_N 50000
#define MAX_M 100000

static int first_rule[MAX_N + 1], next_rule[MAX_M + 1], later[MAX_M + 1];
static int waits[MAX_N + 1], queue[MAX_N];

int main(void) {
    int n, m, back = 0;
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int rule = 1; rule <= m; rule++) {
        int earlier;
        if (scanf("%d %d", &earlier, &later[rule]) != 2) return 1;
        next_rule[rule] = first_rule[earlier];
        first_rule[earlier] = rule;
        waits[later[rule]] = 1;
    }
    for (int course = 1; course <= n; course++)
        if (!waits[course]) queue[back++] = course;
    for (int front = 0; front < back; front++) {
        printf("%d\n", queue[front]);
        for (int rule = first_rule[queue[front]]; rule; rule = next_rule[rule]) {
            if (waits[later[rule]]) queue[back++] = later[rule];
            waits[later[rule]] = 0;
        }
    }
    return 0;
}
