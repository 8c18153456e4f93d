#include <stdio.h>
#define MAXN 40001

int main(void)
{
    static int degree[MAXN]; /* edges of weight 1 at each node */
    int tests;
    scanf("%d", &tests);
    for (int tc = 0; tc < tests; tc++) {
        int n, m, type, u, v, w;
        scanf("%d %d", &n, &m);
        for (int i = 1; i <= n; i++)
            degree[i] = 0;
        for (int i = 1; i < n; i++) {
            scanf("%d %d %d", &u, &v, &w);
            if (w == 1) {
                degree[u]++;
                degree[v]++;
            }
        }
        for (int i = 0; i < m; i++) {
            scanf("%d", &type);
            if (type == 0) {
                scanf("%d", &u);
                puts(degree[u] % 2 == 0 ? "Boys win!" : "Girls win!");
                continue;
            }
            scanf("%d %d %d", &u, &v, &w);
            if (w == 1) {
                degree[u]++;
                degree[v]++;
            } else {
                degree[u]--;
                degree[v]--;
            }
        }
    }
    return 0;
}
