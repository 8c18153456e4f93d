// Right for the small group, but goes through the rules again for every course that it considers.
#include <stdio.h>

#define MAX_N 50000
#define MAX_M 100000

static int n, m, earlier[MAX_M], later[MAX_M], taken[MAX_N + 1];

static int is_ready(int course) {
    if (taken[course]) return 0;
    for (int rule = 0; rule < m; rule++)
        if (later[rule] == course && !taken[earlier[rule]]) return 0;
    return 1;
}

int main(void) {
    if (scanf("%d %d", &n, &m) != 2) return 1;
    for (int rule = 0; rule < m; rule++)
        if (scanf("%d %d", &earlier[rule], &later[rule]) != 2) return 1;
    for (int place = 1; place <= n; place++) {
        int course = 1;
        while (!is_ready(course)) course++;
        taken[course] = 1;
        printf("%d%c", course, place < n ? ' ' : '\n');
    }
    return 0;
}
