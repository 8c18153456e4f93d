// Keeps a queue of the courses that wait for no other (see editorial.md).
#include <stdio.h>

#define MAX_N 50000
#define MAX_M 100000

// The rules that start at a course form a linked list, which ends at rule 0.
static int first_rule[MAX_N + 1], next_rule[MAX_M + 1], later[MAX_M + 1];
static int waits_for[MAX_N + 1], queue[MAX_N];

int main(void) {
    int n, m;
    scanf("%d %d", &n, &m);
    for (int rule = 1; rule <= m; rule++) {
        int earlier;
        scanf("%d %d", &earlier, &later[rule]);
        next_rule[rule] = first_rule[earlier];
        first_rule[earlier] = rule;
        waits_for[later[rule]]++;
    }
    int back = 0;
    for (int course = 1; course <= n; course++)
        if (waits_for[course] == 0) queue[back++] = course;
    for (int front = 0; front < back; front++) {
        int course = queue[front];
        printf("%d%c", course, front + 1 < n ? ' ' : '\n');
        for (int rule = first_rule[course]; rule; rule = next_rule[rule])
            if (--waits_for[later[rule]] == 0) queue[back++] = later[rule];
    }
    return 0;
}
