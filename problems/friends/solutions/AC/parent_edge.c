// Roots the tree at node 1, stores each weight at the edge's lower end, and keeps a parity per node.
#include <stdio.h>

#define MAX_N 40000

static int head[MAX_N + 1], to[2 * MAX_N], cost[2 * MAX_N];
static int next_arc[2 * MAX_N];
static int parent[MAX_N + 1];
static int weight[MAX_N + 1], odd[MAX_N + 1], arcs;

static void add_arc(int a, int b, int c) {
    arcs++;
    to[arcs] = b;
    cost[arcs] = c;
    next_arc[arcs] = head[a];
    head[a] = arcs;
    odd[a] ^= c;
}

static void hang(int v, int above) {
    parent[v] = above;
    for (int arc = head[v]; arc > 0; arc = next_arc[arc]) {
        if (to[arc] == above) continue;
        weight[to[arc]] = cost[arc];
        hang(to[arc], v);
    }
}

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m;
        if (scanf("%d %d", &n, &m) != 2) return 1;
        arcs = 0;
        for (int v = 1; v <= n; v++) head[v] = 0;
        for (int v = 1; v <= n; v++) odd[v] = 0;
        for (int i = 1; i < n; i++) {
            int a, b, c;
            if (scanf("%d %d %d", &a, &b, &c) != 3) return 1;
            add_arc(a, b, c);
            add_arc(b, a, c);
        }
        hang(1, 0);
        while (m--) {
            int kind, x, y, z;
            if (scanf("%d %d", &kind, &x) != 2) return 1;
            if (kind == 0) {
                puts(odd[x] ? "Girls win!" : "Boys win!");
                continue;
            }
            if (scanf("%d %d", &y, &z) != 2) return 1;
            int lower = parent[x] == y ? x : y;
            if (weight[lower] != z) {
                weight[lower] = z;
                odd[x] ^= 1;
                odd[y] ^= 1;
            }
        }
    }
    return 0;
}
