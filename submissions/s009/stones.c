#include <stdio.h>
#define MAXN 100001

int child[MAXN], sibling[MAXN];

/* how many turns a stone on this node lasts */
int turns(int node)
{
    int longest_win = 0, shortest_loss = MAXN;
    if (child[node] == 0)
        return 0;
    for (int c = child[node]; c != 0; c = sibling[c]) {
        int t = turns(c) + 1;
        if (t % 2 == 1 && t > longest_win)
            longest_win = t;
        if (t % 2 == 0 && t < shortest_loss)
            shortest_loss = t;
    }
    return longest_win > 0 ? longest_win : shortest_loss;
}

int main(void)
{
    int tests;
    scanf("%d", &tests);
    for (int tc = 0; tc < tests; tc++) {
        int n, m, node, result = 0;
        scanf("%d %d", &n, &m);
        for (int i = 1; i <= n; i++)
            child[i] = 0;
        for (int i = 2; i <= n; i++) {
            scanf("%d", &node);
            sibling[i] = child[node];
            child[node] = i;
        }
        for (int i = 0; i < m; i++) {
            scanf("%d", &node);
            int t = turns(node);
            if (t > result)
                result = t;
        }
        puts(result % 2 == 1 ? "MengMengDa!" : "So sad...");
    }
    return 0;
}
