#include <stdio.h>
#define MAXN 501

int main(void)
{
    int tests;
    scanf("%d", &tests);
    for (int tc = 0; tc < tests; tc++) {
        int n, k, bob = 1;
        int father[MAXN] = {0}, paired[MAXN] = {0};
        scanf("%d %d", &n, &k);
        for (int i = 2; i <= n; i++)
            scanf("%d", &father[i]);
        paired[0] = 1; /* the root has no father to pair with */
        for (int i = n; i >= 1; i--) {
            if (paired[i])
                continue;
            if (paired[father[i]])
                bob = 0;
            paired[father[i]] = 1;
        }
        if (k < n / 2 - 1)
            bob = 0;
        puts(bob ? "Bob" : "Alice");
    }
    return 0;
}
