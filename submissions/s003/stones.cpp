// Sprague-Grundy: every stone is a separate game, xor them together
#include <cstdio>
#include <vector>
using namespace std;

vector<vector<int>> adj;
vector<int> sg;

void calc(int u)
{
    bool used[20] = {};
    for (int v : adj[u])
    {
        calc(v);
        used[sg[v]] = true;
    }
    while (used[sg[u]])
        sg[u]++;
}

int main()
{
    int t;
    scanf("%d", &t);
    while (t--)
    {
        int n, m, x;
        scanf("%d %d", &n, &m);
        adj.assign(n + 1, vector<int>());
        sg.assign(n + 1, 0);
        for (int i = 2; i <= n; i++)
        {
            scanf("%d", &x);
            adj[x].push_back(i);
        }
        calc(1);
        int total = 0;
        for (int i = 0; i < m; i++)
        {
            scanf("%d", &x);
            total ^= sg[x];
        }
        printf("%s\n", total ? "MengMengDa!" : "So sad...");
    }
    return 0;
}
