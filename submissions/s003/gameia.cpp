#include <cstdio>
#include <vector>
using namespace std;

vector<vector<int>> adj;
int pairs;

// true if u is left without a partner
bool single(int u)
{
    bool alone = true;
    for (int v : adj[u])
    {
        if (single(v) && alone)
        {
            alone = false;
            pairs++;
        }
    }
    return alone;
}

int main()
{
    int t;
    scanf("%d", &t);
    while (t--)
    {
        int n, k, p;
        scanf("%d %d", &n, &k);
        adj.assign(n + 1, vector<int>());
        for (int i = 2; i <= n; i++)
        {
            scanf("%d", &p);
            adj[p].push_back(i);
        }
        pairs = 0;
        single(1);
        printf("%s\n", pairs * 2 == n && pairs - 1 <= k ? "Bob" : "Alice");
    }
    return 0;
}
