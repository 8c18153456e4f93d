// Matches each free node to its parent, children first, then compares k with n/2 - 1.
#include <stdio.h>

#define MAX_N 500

static int parent[MAX_N + 1];
static int matched[MAX_N + 1];

static int has_perfect_matching(int n) {
    for (int v = 1; v <= n; v++) matched[v] = 0;
    for (int v = n; v >= 2; v--) {
        if (matched[v]) continue;
        if (matched[parent[v]]) return 0;
        matched[v] = matched[parent[v]] = 1;
    }
    return matched[1];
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
        puts(has_perfect_matching(n) && k >= n / 2 - 1 ? "Bob" : "Alice");
    }
    return 0;
}
