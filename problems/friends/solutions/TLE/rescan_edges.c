// Scans a node's edges on every operation: quadratic on a star.
#include <stdio.h>

#define MAX_N 40000

static int head[MAX_N + 1], next_arc[2 * MAX_N], to[2 * MAX_N], weight[2 * MAX_N], arcs;

static void add_arc(int a, int b, int c) {
    arcs++;
    to[arcs] = b;
    weight[arcs] = c;
    next_arc[arcs] = head[a];
    head[a] = arcs;
}

static void set_arc(int a, int b, int c) {
    for (int arc = head[a]; arc; arc = next_arc[arc])
        if (to[arc] == b) weight[arc] = c;
}

static int sum_at(int v) {
    int sum = 0;
    for (int arc = head[v]; arc; arc = next_arc[arc]) sum += weight[arc];
    return sum;
}

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m, kind, x, y, z;
        if (scanf("%d %d", &n, &m) != 2) return 1;
        arcs = 0;
        for (int v = 1; v <= n; v++) head[v] = 0;
        for (int i = 1; i < n; i++) {
            if (scanf("%d %d %d", &x, &y, &z) != 3) return 1;
            add_arc(x, y, z);
            add_arc(y, x, z);
        }
        while (m--) {
            if (scanf("%d %d", &kind, &x) != 2) return 1;
            if (kind == 0) {
                puts(sum_at(x) % 2 ? "Girls win!" : "Boys win!");
            } else {
                if (scanf("%d %d", &y, &z) != 2) return 1;
                set_arc(x, y, z);
                set_arc(y, x, z);
            }
        }
    }
    return 0;
}
