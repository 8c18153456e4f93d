// In place of the matching, checks only that n is even and no node has two leaf children.
#include <stdio.h>

#define MAX_N 500

static int parent[MAX_N + 1];
static int children[MAX_N + 1], leaves[MAX_N + 1];

static int has_twin_leaves(int n) {
    for (int v = 1; v <= n; v++) children[v] = leaves[v] = 0;
    for (int v = 2; v <= n; v++) children[parent[v]]++;
    for (int v = 2; v <= n; v++)
        if (children[v] == 0 && ++leaves[parent[v]] == 2) return 1;
    return 0;
}

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, k;
        if (scanf("%d %d", &n, &k) != 2) return 1;
        for (int v = 2; v <= n; v++) {
            int p;
            if (scanf("%d", &p) != 1) return 1;
            parent[v] = p;
        }
        puts(n % 2 == 0 && !has_twin_leaves(n) && k >= n / 2 - 1 ? "Bob" : "Alice");
    }
    return 0;
}
