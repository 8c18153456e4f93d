// Computes steps from the leaves up, queueing a node once all its children are done.
#include <stdio.h>

#define MAX_N 100000

static int parent[MAX_N + 1], waiting[MAX_N + 1], queue[MAX_N + 1];
static int max_even[MAX_N + 1], min_odd[MAX_N + 1];
static int step[MAX_N + 1];

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m;
        if (scanf("%d %d", &n, &m) != 2) return 1;
        for (int v = 1; v <= n; v++) {
            waiting[v] = 0;
            max_even[v] = -1;
            min_odd[v] = -1;
        }
        for (int v = 2; v <= n; v++) {
            if (scanf("%d", &parent[v]) != 1) return 1;
            waiting[parent[v]]++;
        }
        int head = 0, tail = 0;
        for (int v = 1; v <= n; v++)
            if (waiting[v] == 0) queue[tail++] = v;
        while (head < tail) {
            int v = queue[head++];
            // A leaf has neither kind of child, and gets -1 + 1.
            step[v] = (max_even[v] >= 0 ? max_even[v] : min_odd[v]) + 1;
            if (v == 1) break;
            int p = parent[v];
            if (step[v] % 2 == 0) {
                if (step[v] > max_even[p]) max_even[p] = step[v];
            } else {
                if (min_odd[p] < 0 || step[v] < min_odd[p]) min_odd[p] = step[v];
            }
            if (--waiting[p] == 0) queue[tail++] = p;
        }
        int longest = 0;
        for (int i = 0; i < m; i++) {
            int v;
            if (scanf("%d", &v) != 1) return 1;
            if (step[v] > longest) longest = step[v];
        }
        puts(longest % 2 == 1 ? "MengMengDa!" : "So sad...");
    }
    return 0;
}
