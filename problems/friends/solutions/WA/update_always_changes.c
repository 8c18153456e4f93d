// Keeps only a counter per node, assuming that each update changes the weight.
#include <stdio.h>

static int ones[40001];

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 1;
    while (cases--) {
        int n, m, kind, x, y, z;
        if (scanf("%d %d", &n, &m) != 2) return 1;
        for (int v = 1; v <= n; v++) ones[v] = 0;
        for (int i = 1; i < n; i++) {
            if (scanf("%d %d %d", &x, &y, &z) != 3) return 1;
            ones[x] += z;
            ones[y] += z;
        }
        while (m--) {
            if (scanf("%d %d", &kind, &x) != 2) return 1;
            if (kind == 0) {
                puts(ones[x] % 2 ? "Girls win!" : "Boys win!");
            } else {
                if (scanf("%d %d", &y, &z) != 2) return 1;
                ones[x] += z ? 1 : -1;
                ones[y] += z ? 1 : -1;
            }
        }
    }
    return 0;
}
