// Finds a largest matching by recursion on subtrees with no memo: exponential in the depth.
#include <stdio.h>

#define MAX_N 500

static int parent[MAX_N + 1];

// The size of a largest matching in the subtree of v, which may use v only if it is available.
static int largest(int n, int v, int available) {
    int total = 0, gain = 0;
    for (int child = v + 1; child <= n; child++) {
        if (parent[child] != v) continue;
        int apart = largest(n, child, 1);
        total += apart;
        if (available && largest(n, child, 0) + 1 > apart) gain = 1;
    }
    return total + gain;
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
        puts(2 * largest(n, 1, 1) == n && k >= n / 2 - 1 ? "Bob" : "Alice");
    }
    return 0;
}
